"""What the effect predictor takes and gives."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import Any, Protocol

from ns_reasoner_ros.effects.state import State
from ns_reasoner_ros.reasoning.answer import (
    Answer,
    Assumption,
    AssumptionKind,
    Cause,
    Condition,
    Method,
)
from ns_reasoner_ros.reasoning.values import NoAnswerError
from ns_reasoner_ros.world.facts import AttributeValue, Entity, Fact


@dataclass(frozen=True, slots=True)
class Action:
    """One step, by entity ids."""

    verb: str
    """An action of the action files ("put in"), or an edit: "add", "remove", "change", "move" or "swap"."""
    entities: tuple[str, ...] = ()
    """In the order in which the action's first wording names them: the thing, then the container."""
    actor: str = ""
    """Empty means the robot."""
    values: Mapping[str, AttributeValue] = field(default_factory=dict)
    """For an edit: the attributes to give, and "label", "state" or "relation"."""
    text: str = ""
    """The step as a sentence that can be supposed. With no verb, it is read in place of the rest."""


@dataclass(frozen=True, slots=True)
class Rollout:
    """Some steps, and where they have led."""

    state: State
    steps: tuple[Action, ...] = ()
    assumptions: tuple[Assumption, ...] = ()
    confidence: float = 1.0
    method: Method = Method.EXACT
    mentioned: tuple[tuple[str, ...], ...] = ()
    """What "it" or "them" may mean, the likeliest first."""
    undecided: str = ""
    """Where this is one of several rollouts because "the" fits several things, the question to ask back."""

    def assuming(self, kind: AssumptionKind, condition: Condition) -> "Rollout":
        assumption = Assumption(kind, condition)
        if assumption in self.assumptions:
            return self
        return replace(self, assumptions=(*self.assumptions, assumption))


class Verdict(str, Enum):
    """How a prediction or a plan turned out."""

    UNKNOWN = "unknown"
    OK = "ok"
    AMBIGUOUS = "ambiguous"
    NOT_UNDERSTOOD = "not_understood"
    IMPOSSIBLE = "impossible"


@dataclass(frozen=True)
class PredictedState:
    """How things would be. Its facts are made only when read, since most callers want just the difference."""

    _state: State

    @property
    def frame_id(self) -> str | None:
        return self._state.frame_id

    @cached_property
    def entities(self) -> tuple[Entity, ...]:
        return tuple(self._state.entities.values())

    @cached_property
    def facts(self) -> tuple[Fact, ...]:
        return tuple(atom.as_fact(p) for atom, p in self._state.facts.items())


@dataclass(frozen=True, slots=True)
class Prediction:
    """What some steps would change, or why they cannot be done."""

    status: Verdict
    reason: str
    """One sentence for a person."""
    confidence: float = 0.0
    """The probability that the prediction is right, given its assumptions."""
    method: Method = Method.EXACT
    steps: tuple[Action, ...] = ()
    """Those that were carried out, including any that the wording left unsaid."""
    state: PredictedState | None = None
    """After those steps."""
    added: tuple[Fact, ...] = ()
    removed: tuple[Fact, ...] = ()
    """An entity that comes or goes is here as its state "present"."""
    changed: tuple[Entity, ...] = ()
    """Those with a new label, attribute or position, as they are afterwards."""
    assumptions: tuple[Assumption, ...] = ()
    unmet: Condition | None = None
    """The precondition that an impossible step lacks."""
    cause: Cause | None = None
    answer: Answer | None = None
    as_of: float | None = None
    """The moment whose state the steps start from."""

    def to_dict(self) -> dict[str, Any]:
        """The documented JSON form."""
        content = asdict(replace(self, state=None, answer=None))
        content["answer"] = self.answer and self.answer.to_dict()
        if self.state:
            content["state"] = {
                "frame_id": self.state.frame_id,
                "entities": [asdict(entity) for entity in self.state.entities],
                "facts": [asdict(fact) for fact in self.state.facts],
            }
        return content


@dataclass(frozen=True, slots=True)
class Plan:
    """Steps that reach a goal, or why there are none."""

    status: Verdict
    reason: str
    steps: tuple[Action, ...] = ()
    confidence: float = 0.0
    """The probability that what the steps rest on is so, given the assumptions."""
    assumptions: tuple[Assumption, ...] = ()
    unmet: Condition | None = None
    """Where there is no plan, the condition that nothing brings about, if there is just one."""
    cause: Cause | None = None
    understood_as: str = ""
    domain: str = ""
    problem: str = ""
    """With `domain`, the task as PDDL, where that was asked for."""
    as_of: float | None = None
    """The moment whose state the steps start from."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class LearnedEffects(Protocol):
    """Predicts actions that have no written model."""

    forms: Collection[str]
    """Those that it was taught: "wipe {thing} with {thing}", "paint {thing} {value}", "add {new}"."""

    def predict(
        self,
        state: State,
        form: str,
        actor: str,
        fillers: Sequence[tuple[str, ...] | Mapping[str, AttributeValue]],
    ) -> tuple[State, float]:
        """The state after a step, and the chance that it is right. A slot has ids, or an edit's values."""


class RefusalError(NoAnswerError):
    """A step or a goal that lacks something."""

    def __init__(self, reason: str, unmet: Condition | None = None, *, unfit: bool = False) -> None:
        super().__init__(reason, Cause.IMPOSSIBLE)
        self.unmet = unmet
        self.unfit = unfit
        """Whether the thing is of the wrong kind altogether, and not just in the wrong state."""
        self.rollout: Rollout | None = None
        """The steps before the one that was refused."""


def verdict_on(error: NoAnswerError) -> Verdict:
    """The verdict that a refusal amounts to."""
    return Verdict.IMPOSSIBLE if error.cause is Cause.IMPOSSIBLE else Verdict(error.status.value)
