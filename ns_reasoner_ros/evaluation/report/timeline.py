"""Facts as bars on a time axis."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ns_reasoner_ros.world.facts import PRESENT, Fact, FactKind, Span
from ns_reasoner_ros.world.snapshot import Snapshot

_MAX_TICKS = 10


@dataclass(frozen=True)
class Bar:
    left: float
    """Like `width`, a percentage of the axis."""
    width: float
    times: str
    confidence: float


@dataclass(frozen=True)
class Lane:
    text: str
    origin: str
    """"perceived", "true" or "watched"."""
    bars: list[Bar]


@dataclass(frozen=True)
class Axis:
    end_sec: float

    def percent(self, time: float) -> float:
        return round(100 * min(max(time / self.end_sec, 0.0), 1.0), 2) if self.end_sec else 0.0

    def ticks(self) -> list[float]:
        if self.end_sec <= 0:
            return []
        unit = 10.0 ** math.floor(math.log10(self.end_sec / _MAX_TICKS))
        step = next(
            unit * factor for factor in (1, 2, 5, 10, 20) if unit * factor * _MAX_TICKS >= self.end_sec
        )
        return [step * count for count in range(math.ceil(0.97 * self.end_sec / step))]

    def bar(self, start: float | None, end: float | None, confidence: float = 1.0) -> Bar:
        left, right = self.percent(start or 0.0), 100.0 if end is None else self.percent(end)
        return Bar(left, round(right - left, 2), times_text(start, end), confidence)

    def watched(self, spans: Iterable[Span]) -> Lane:
        return Lane("camera watching", "watched", [self.bar(*span) for span in spans])

    def lanes(self, origin: str, facts: Iterable[tuple[str, Fact]]) -> list[Lane]:
        """A lane for each text, in order of first appearance."""
        bars: defaultdict[str, list[Bar]] = defaultdict(list)
        for text, fact in sorted(facts, key=lambda item: item[1].start or 0.0):
            bars[text].append(self.bar(fact.start, fact.end, fact.confidence))
        return [Lane(text, origin, group) for text, group in bars.items()]


def times_text(start: float | None, end: float | None) -> str:
    if start is None:
        return "always" if end is None else f"until {end:.1f} s"
    return f"since {start:.1f} s" if end is None else f"{start:.1f} to {end:.1f} s"


def told(snapshot: Snapshot, *, actions: bool) -> list[tuple[str, Fact]]:
    """The actions, or else the other timed facts, each with its words."""
    names = {entity.id: entity.name or entity.label for entity in snapshot.entities()}
    facts = []
    for fact in snapshot.facts():
        if fact.start is not None and (fact.kind is FactKind.ACTION) == actions:
            verb = "in the scene" if fact.predicate == PRESENT else fact.predicate
            facts.append((f"{names[fact.subject]} {verb} {names.get(fact.object or '', '')}".strip(), fact))
    return facts
