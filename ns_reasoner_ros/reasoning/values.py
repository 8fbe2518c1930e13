"""The five types that programs compute. Each carries its probability, its evidence and its doubt."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.reasoning.answer import Cause, Status, Weighing
from ns_reasoner_ros.reasoning.program import Program

Floats = NDArray[np.float64]
Ints = NDArray[np.integer]

_Value = TypeVar("_Value", bound="Value")

LIKELY = 0.5
"""Whatever is at least this probable is listed and counted."""

UNLIKELY = 0.499
"""The most that is granted to what nothing showed."""

JUST_UNDER_LIKELY = LIKELY - 1e-9
"""Exactly one half counts as yes, so an even "no" must fall just short."""

LOOSE_CONFIDENCE = 0.75
"""Of a reading that goes beyond the letter of the question."""

MAX_EVIDENCE = 20


class WordMatching(IntEnum):
    """How far a step that finds nothing may go from its words, towards those of a written description."""

    EXACT = 0
    LOOSE = 1
    LOOSER = 2

    @property
    def confidence(self) -> float:
        return (1.0, LOOSE_CONFIDENCE, 0.6)[self]


@dataclass(frozen=True, slots=True)
class Doubt:
    """Why the World may not hold the whole truth. It is the third value of the logic."""

    cause: Cause
    reason: str
    total: bool = False
    """False if there may only be more than was found, so that a "yes" stands."""


@dataclass(frozen=True, slots=True)
class Missed:
    """The chance that a camera overlooked something which belongs in a value."""

    probability: float
    grounds: str = ""
    """What a "no" rests on, as a clause."""
    never_found: Doubt | None = None
    """For a noun that nothing has ever answered to. It undoes a "no" that takes the thing for granted."""
    weighing: Weighing | None = None
    """How a calibrator came to the probability, if one did."""


class NoAnswerError(Exception):
    """Ends a program early, with a status other than answered."""

    def __init__(self, reason: str, cause: Cause | None, status: Status = Status.UNKNOWN) -> None:
        super().__init__(reason)
        self.reason, self.cause, self.status = reason, cause, status

    @classmethod
    def ambiguous(cls, reason: str) -> "NoAnswerError":
        return cls(reason, None, Status.AMBIGUOUS)


class NotUnderstoodError(NoAnswerError):
    """The words have no meaning here. `is_final` says that no other reading of them is to be tried."""

    def __init__(self, problem: str, *, is_final: bool = False) -> None:
        super().__init__(problem, Cause.BAD_REQUEST, Status.NOT_UNDERSTOOD)
        self.is_final = is_final


@dataclass(kw_only=True, eq=False)
class Value:
    """Never changed once made. It is not frozen only because that triples the cost of making one."""

    doubt: Doubt | None = None
    missed: Missed | None = None
    support: tuple[int, ...] = ()
    """The rows of the facts that show it."""
    note: str = ""
    """Why it is so, or why it is empty, as a clause."""
    baseless: bool = False
    """Whether it is empty because the event that it is timed by never happened."""
    explained: bool = False
    """Whether the note tells it better than its facts would."""
    weighing: Weighing | None = None
    """How a calibrator came to its highest probability, if one did. Narrowing a value drops it."""
    program: Program | None = None

    def but(self: _Value, **changes: object) -> _Value:
        """`dataclasses.replace`, at a tenth of the cost: a question makes dozens of values."""
        changed = object.__new__(type(self))
        changed.__dict__.update(self.__dict__, **changes)
        return changed

    def require(self, found: object, reason: str) -> None:
        """Stop if a question takes for granted something that was not found."""
        if not found:
            if self.doubt:
                raise NoAnswerError(self.doubt.reason, self.doubt.cause)
            raise NoAnswerError(self.note or reason, Cause.FALSE_PREMISE)


@dataclass(eq=False)
class Events(Value):
    """Facts, as parallel arrays."""

    rows: Ints
    subjects: Ints
    objects: Ints
    """Usually the fact's own object; for "sit on", the seat in a role of "sit down"."""
    p: Floats
    partners: tuple[Ints, ...] = ()
    """For each comparison in time, the row that each event was compared with."""
    lag: Floats | None = None
    """Seconds to the nearest event that it comes before or after."""
    foreign: bool = False
    """Whether a written description lacks both the verb and a thing, as for "built the pyramids"."""

    def take(self, which: Ints | NDArray[np.bool_]) -> "Events":
        if which.dtype == np.bool_:
            (which,) = which.nonzero()
            if len(which) == len(self.rows):
                return Events(self.rows, self.subjects, self.objects, self.p, self.partners, self.lag)
        return Events(
            self.rows.take(which),
            self.subjects.take(which),
            self.objects.take(which),
            self.p.take(which),
            tuple(rows[which] for rows in self.partners),
            None if self.lag is None else self.lag[which],
        )

    def weighted(self, p: Floats) -> "Events":
        """With new probabilities, less the impossible."""
        return self.but(p=p).take(p > 0)

    def capped(self, limit: Floats) -> "Events":
        """With no probability above its `limit`."""
        return self.weighted(np.minimum(self.p, limit))

    def done_to(self, things: "Things") -> "Events":
        """As far as their objects are among `things`."""
        return self.capped(things.p.take(self.objects))

    def as_certain(self) -> "Events":
        return self.but(p=np.ones(len(self.p)))

    def reversed(self) -> "Events":
        """With subjects and objects swapped."""
        return self.but(subjects=self.objects, objects=self.subjects)

    @property
    def source(self) -> Program | None:
        """The step that found them, before any narrowing: `events(verb, subjects, objects)` or `ongoing`."""
        step = self.program
        while step and step.op not in ("events", "ongoing"):
            step = step.child() if step.args and step.op != "either_event" else None
        return step

    def likely(self) -> "Events":
        return self.take(self.p >= LIKELY)

    @property
    def best(self) -> float:
        return float(self.p[self.p.argmax()]) if len(self.p) else 0.0

    def evidence(self, limit: int = MAX_EVIDENCE) -> tuple[int, ...]:
        """The rows of the strongest events, the later among equals, and of their partners."""
        if limit == 1 and len(self.p):
            chosen = np.array([len(self.p) - 1 - self.p[::-1].argmax()])
        elif len(self.p) > limit:
            strongest = np.flatnonzero(self.p >= np.partition(self.p, -limit)[-limit])
            chosen = strongest[np.argsort(self.p[strongest], kind="stable")[-limit:]]
        else:
            chosen = np.arange(len(self.p))
        return tuple(
            dict.fromkeys(row for rows in (self.rows, *self.partners) for row in rows[chosen].tolist())
        )


@dataclass(eq=False)
class Things(Value):
    """A set of entities, each with its probability."""

    p: Floats
    """For each entity, by number, the probability that it is one of them."""
    noun: str | None = None
    """The noun that they were found by."""
    at_end: bool = False
    """Whether they are taken as they are at the end of the window."""
    events: Events | None = None
    """The facts that they were found in, with each one's thing as its object."""
    remoteness: Floats | None = None
    """Lower for those that fit the description better, such as the nearest of those "behind the box"."""
    order: tuple[int, ...] = ()
    """The stops of a route, first to last."""
    is_ruled_out: bool = False
    """Whether it is empty because the one thing asked about was told to be otherwise."""

    def weighted(self, p: Floats) -> "Things":
        return Things(p, self.noun, self.at_end, self.events, self.remoteness)

    def capped(self, limit: Floats | float) -> "Things":
        """With no probability above its `limit`."""
        return self.weighted(np.minimum(self.p, limit))

    def only(self, numbers: Ints | list[int]) -> "Things":
        p = np.zeros_like(self.p)
        p[numbers] = self.p[numbers]
        return self.weighted(p)

    def likely(self) -> list[int]:
        found: list[int] = ((self.p[1:] >= LIKELY).nonzero()[0] + 1).tolist()
        return found

    @property
    def best(self) -> float:
        return float(self.p[1 + self.p[1:].argmax()]) if len(self.p) > 1 else 0.0

    def evidence(self) -> tuple[int, ...]:
        if self.events is None:
            return self.support
        shown = (self.p[self.events.objects] >= LIKELY) & (self.events.p >= LIKELY)
        return self.events.take(shown).evidence() or self.support


@dataclass(eq=False)
class Truth(Value):
    """The probability of "yes"."""

    p: float
    about: Things | None = None


@dataclass(eq=False)
class Number(Value):
    """A count or a measure, and the probability that it is right."""

    value: float
    p: float = 1.0
    unit: str = ""
    about: Things | None = None


class Word(NamedTuple):
    """One text in an answer, with its probability."""

    text: str
    p: float


@dataclass(eq=False)
class Words(Value):
    """Texts, such as colours, verbs or "before"."""

    items: tuple[Word, ...]
    about: Things | None = None
    events: Events | None = None
    """The facts whose verbs these are."""
    truth: bool | None = None
    """For "the cup or the box?", whether either holds."""

    def likely(self) -> list[str]:
        return [word.text for word in self.items if word.p >= LIKELY]


def certainty(p: Floats) -> float:
    """How sure the split into likely and unlikely is: as sure as its closest call."""
    return float(np.maximum(p, 1 - p).min(initial=1.0))


def made_total(doubt: Doubt | None) -> Doubt | None:
    """For results that a missed fact would not just add to, but change."""
    return doubt and replace(doubt, total=True)


def inheriting(value: _Value, inputs: list[Value]) -> _Value:
    """A result is as doubtful as its inputs, and an empty input explains an empty result."""
    doubt = value.doubt
    for given in inputs:
        if given.doubt and (not doubt or given.doubt.total > doubt.total):
            doubt = given.doubt
    if inputs and (source := inputs[0]).note and not value.note and isinstance(source, Events | Things):
        support = value.support or source.support
        value = value.but(note=source.note, support=support, baseless=source.baseless)
    elif inputs and inputs[0].baseless and isinstance(value, Number):
        value = value.but(baseless=True)
    return value.but(doubt=doubt)
