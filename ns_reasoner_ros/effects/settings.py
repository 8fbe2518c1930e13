"""Where actions come from, and how far a plan is looked for."""

from pydantic import Field

from ns_reasoner_ros.schema import Schema


class EffectSettings(Schema):
    """The `effects.*` settings."""

    actions_file: str = Field(
        "", description="A YAML file of actions that add to or replace the shipped ones."
    )
    hands: int = Field(
        0, ge=0, le=2, description="How many things the robot can hold at once; 0 for no limit."
    )
    plan_timeout_sec: float = Field(
        10.0, gt=0, description="The time limit of a plan request that brings none."
    )
    max_steps: int = Field(
        24, ge=1, le=100, description="The longest plan that is looked for. Raising it slows every plan."
    )
    planner: str = Field(
        "clingo", description="The unified-planning engine: the shipped one, or any that is installed."
    )
    trained_model: str = Field(
        "", description="A folder from `ns-reasoner train effects`, for steps that have no written model."
    )
    learned_only: bool = Field(
        False, description="Give every step to the learned model: the trained one, or else the shipped one."
    )
