"""What goes into the reasoner and what comes out. Times are seconds from the World's origin."""

from dataclasses import asdict, dataclass, field
from enum import Enum
from typing import Any

from ns_reasoner_ros.world.facts import Fact, Position


@dataclass(frozen=True, slots=True)
class Question:
    """One request: its text, and the window, supposition and choices that go with it."""

    text: str
    since: float | None = None
    until: float | None = None
    suppose: str | None = None
    choices: tuple[str, ...] = ()
    timeout_sec: float | None = None
    now: float | None = None
    """The live clock. None means the end of what the World has observed."""


class Status(str, Enum):
    """Whether there is an answer, and if not, of what kind the trouble is."""

    UNKNOWN = "unknown"
    ANSWERED = "answered"
    AMBIGUOUS = "ambiguous"
    NOT_UNDERSTOOD = "not_understood"


class Cause(str, Enum):
    """Why an answer is unknown."""

    NOT_WATCHING = "not watching"
    OUT_OF_VIEW = "out of view"
    NOT_LOOKED_FOR = "not looked for"
    FORGOTTEN = "forgotten"
    LOW_CONFIDENCE = "low confidence"
    TIMED_OUT = "timed out"
    BAD_REQUEST = "bad request"
    IMPOSSIBLE = "impossible"
    FALSE_PREMISE = "false premise"


class Method(str, Enum):
    """`LEARNED` if a network read the question or made an estimate. `EXACT` is for effects found by rule."""

    EXACT = "exact"
    LEARNED = "learned"
    ESTIMATED = "estimated"
    """For what has not happened yet."""


SUPPOSED = "supposed"
"""The source of a fact that would hold after a supposed action."""


@dataclass(frozen=True, slots=True)
class Condition:
    """Something that a step needs, in English and by entity ids."""

    text: str
    subject: str = ""
    predicate: str = ""
    object: str = ""
    holds: bool = True
    """False if it is the denial that is meant."""


class AssumptionKind(str, Enum):
    """Why something had to be assumed."""

    NEVER_OBSERVED = "never observed"
    OUT_OF_VIEW = "out of view"
    ABILITY = "ability"
    UNSPECIFIED = "unspecified"


@dataclass(frozen=True, slots=True)
class Assumption:
    """Something that a what-if or a plan takes to be so without having seen it."""

    kind: AssumptionKind
    condition: Condition


@dataclass(frozen=True, slots=True)
class Evidence:
    """A fact that an answer rests on."""

    text: str
    """The fact in words, without its times: "person take cup"."""
    fact: Fact


@dataclass(frozen=True, slots=True)
class Step:
    """One sub-program, and its value in a few words."""

    program: str
    result: str


@dataclass(frozen=True, slots=True)
class Referent:
    """An entity that an answer is about."""

    id: str
    label: str
    frame: str | None = None
    position: Position | None = None
    last_seen: float | None = None
    name: str | None = None


@dataclass(frozen=True, slots=True)
class Weighing:
    """How a calibrator came to a probability."""

    calibrator: str
    signs: dict[str, float]
    probability: float


@dataclass(frozen=True, slots=True)
class Answer:
    """The reply to a `Question`, with its reason and its evidence."""

    status: Status
    reason: str
    """One sentence for a person."""
    answer: str = ""
    """The short answer: "yes", "3", "before", "red cup, box". Empty unless answered."""
    confidence: float = 0.0
    """The probability that `answer` is right."""
    understood_as: str = ""
    program: str = ""
    evidence: tuple[Evidence, ...] = ()
    trace: tuple[Step, ...] = ()
    truth: bool | None = None
    number: float | None = None
    entities: tuple[Referent, ...] = ()
    as_of: float | None = None
    cause: Cause | None = None
    method: Method | None = None
    """None unless a network had a part in it, or something was supposed."""
    assumptions: tuple[Assumption, ...] = ()
    leaning: str = ""
    """The answer that was withheld for being under the floor."""
    leaning_confidence: float = 0.0
    weighing: Weighing | None = field(default=None, compare=False)
    """Where one calibrator decided the confidence. For a "no", its probability is that of "yes"."""
    since: float | None = None
    """The start of the window that it is about, if that was narrowed. `as_of` is its end."""
    _origin: float | None = field(default=None, compare=False, repr=False)
    """The stamp at which its memory began, so that it is never shown in a later memory's frames."""

    def to_dict(self) -> dict[str, Any]:
        """The documented JSON form."""
        content = asdict(self)
        del content["_origin"]
        content["evidence"] = [{"text": shown["text"], **shown["fact"]} for shown in content["evidence"]]
        return content
