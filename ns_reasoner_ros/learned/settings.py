"""Which learned answerers are used."""

from typing import Literal

from pydantic import Field

from ns_reasoner_ros.schema import Schema


class EstimateSettings(Schema):
    """Which networks may answer in place of the exact executor."""

    trained_model: str = Field(
        "", description="A folder from `ns-reasoner train answers`, with the questions that it was taught."
    )
    graph_executor: Literal["never", "fallback", "always"] = Field(
        "never",
        description="Experimental. When a network runs the program of a question about a scene. "
        "fallback: only if nothing fits a description, or several things do. It adds wrong answers too.",
    )
    executor_model: str = Field(
        "", description="A folder from `ns-reasoner train executor`, in place of the shipped network."
    )
