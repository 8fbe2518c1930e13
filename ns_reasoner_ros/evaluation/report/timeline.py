"""Facts as bars on a time axis."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ns_reasoner_ros.world.facts import PRESENT, Fact, FactKind
from ns_reasoner_ros.world.snapshot import Snapshot

_MAX_TICKS = 10


class Lane(NamedTuple):
    """A row of a timeline. Its origin is "perceived", "true" or "watched"."""

    text: str
    origin: str
    bars: list[tuple[float | None, float | None, float]]
    """The start, end and confidence of each."""


@dataclass(frozen=True)
class Axis:
    """A time axis from zero, which the template draws on."""

    end_sec: float

    def percent(self, time: float) -> float:
        return round(100 * min(max(time / self.end_sec, 0.0), 1.0), 2) if self.end_sec else 0.0

    def ticks(self) -> list[float]:
        if self.end_sec <= 0:
            return []
        unit = 10.0 ** math.floor(math.log10(self.end_sec / _MAX_TICKS))
        steps = (unit * factor for factor in (1, 2, 5, 10, 20))
        step = next(step for step in steps if step * _MAX_TICKS >= self.end_sec)
        return [step * count for count in range(math.ceil(0.97 * self.end_sec / step))]


def lanes_of(origin: str, facts: Iterable[tuple[str, Fact]]) -> list[Lane]:
    """A lane for each text, in order of first appearance."""
    lanes: dict[str, Lane] = {}
    for text, fact in sorted(facts, key=lambda pair: pair[1].start or 0.0):
        lanes.setdefault(text, Lane(text, origin, [])).bars.append((fact.start, fact.end, fact.confidence))
    return list(lanes.values())


def times_text(start: float | None, end: float | None) -> str:
    """A fact's times in words, such as "since 2.0 s"."""
    if start is None:
        return "always" if end is None else f"until {end:.1f} s"
    return f"since {start:.1f} s" if end is None else f"{start:.1f} to {end:.1f} s"


def worded_facts(snapshot: Snapshot, *, actions: bool) -> list[tuple[str, Fact]]:
    """The actions, or else the other timed facts, each with its words."""
    names = {entity.id: entity.name or entity.label for entity in snapshot.entities()}
    facts = []
    for fact in snapshot.facts():
        if fact.start is not None and (fact.kind is FactKind.ACTION) == actions:
            verb = "in the scene" if fact.predicate == PRESENT else fact.predicate
            facts.append((f"{names[fact.subject]} {verb} {names.get(fact.object or '', '')}".strip(), fact))
    return facts
