"""What checking a procedure gives. Times are seconds from the World's origin."""

from dataclasses import asdict, dataclass
from enum import Enum
from typing import Any

from ns_reasoner_ros.reasoning.answer import Cause, Evidence


class StepStatus(str, Enum):
    """What became of a step."""

    UNKNOWN = "unknown"
    DONE = "done"
    SKIPPED = "skipped"
    OUT_OF_ORDER = "out_of_order"
    NEXT = "next"
    PENDING = "pending"


class ProcedureStatus(str, Enum):
    """Whether a procedure was followed. `UNFINISHED` means that nothing is wrong so far, but steps remain."""

    UNKNOWN = "unknown"
    FOLLOWED = "followed"
    NOT_FOLLOWED = "not_followed"
    UNFINISHED = "unfinished"


@dataclass(frozen=True, slots=True)
class StepCheck:
    """One step of a procedure, and what became of it."""

    number: int
    """As typed, or else counted from 1."""
    text: str
    status: StepStatus
    confidence: float
    """The probability that `status` is right."""
    reason: str
    is_fault: bool = False
    """Whether it breaks the procedure, as a late step does, and a skipped optional one does not."""
    evidence: tuple[Evidence, ...] = ()
    cause: Cause | None = None
    """Why it is unknown."""


@dataclass(frozen=True, slots=True)
class ProcedureCheck:
    """How one run of a procedure went, or is going."""

    title: str
    status: ProcedureStatus
    confidence: float
    """The probability that `status` is right."""
    reason: str
    steps: tuple[StepCheck, ...]
    forbidden: tuple[StepCheck, ...] = ()
    """What must not be done. Each is `DONE` if it was, and `PENDING` if it was not."""
    cycle: int = 1
    """Which run this is."""

    @property
    def progress(self) -> tuple[object, ...]:
        """Equal for two checks that differ only in their confidences and their wording."""
        steps = ((step.status, step.is_fault, len(step.evidence)) for step in (*self.steps, *self.forbidden))
        return (self.cycle, self.status, *steps)

    def to_dict(self) -> dict[str, Any]:
        """The documented JSON form."""
        content = asdict(self)
        for step in (*content["steps"], *content["forbidden"]):
            step["evidence"] = [{"text": shown["text"], **shown["fact"]} for shown in step["evidence"]]
        return content
