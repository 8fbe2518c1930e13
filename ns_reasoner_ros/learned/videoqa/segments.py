"""Joins the localiser's opinions, one a tick, into one fact for each time that something was done."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from heapq import nlargest

from ns_reasoner_ros.perception.actions.ledger import Claim, Ledger
from ns_reasoner_ros.world.facts import Fact

MIN_SCORE = 0.2

_AGREEING_TICKS = 3
"""The confidence is the mean of this many best scores, so one stray tick counts for little."""
_START_SEEN_SEC = 4.0
"""Later than this, an opinion says little about when the action began."""
_GOING_SEC = 0.4
_OPEN_SEC = 4.0
_MAX_CONFIDENCE = 0.97


@dataclass(frozen=True)
class Opinion:
    claim: Claim
    start: float
    end: float


@dataclass
class _Segment:
    claim: Claim
    start: float
    end: float
    heard_at: float
    start_weight: float = 0.0
    best_scores: list[float] = field(default_factory=list)
    fact: Fact | None = None

    def includes(self, opinion: Opinion) -> bool:
        """A repeat is an action that begins after this one has ended."""
        return opinion.start < self.end

    def hear(self, opinion: Opinion, now: float) -> None:
        score = opinion.claim.confidence
        if now - self.start < _START_SEEN_SEC:
            self.start_weight += score**2
            self.start += (opinion.start - self.start) * score**2 / self.start_weight
        self.end += (opinion.end - self.end) * score
        self.best_scores = nlargest(_AGREEING_TICKS, [*self.best_scores, score])
        confidence = min(sum(self.best_scores) / _AGREEING_TICKS, _MAX_CONFIDENCE)
        roles = self.claim.roles or opinion.claim.roles
        self.claim, self.heard_at = replace(self.claim, confidence=confidence, roles=roles), now


class Segments:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._open: dict[Hashable, _Segment] = {}

    def update(self, opinions: Iterable[Opinion], now: float) -> None:
        going = set()
        for opinion in opinions:
            key = opinion.claim.key
            segment = self._open.get(key)
            if segment is None or not segment.includes(opinion):
                if segment:
                    self._publish(segment, is_going=False)
                segment = self._open[key] = _Segment(opinion.claim, opinion.start, opinion.end, now)
            segment.hear(opinion, now)
            if now - opinion.end < _GOING_SEC:
                going.add(key)
        for key, segment in self._open.items():
            self._publish(segment, is_going=key in going)
        self._open = {key: each for key, each in self._open.items() if now - each.heard_at < _OPEN_SEC}

    def forget(self, thing: str) -> None:
        self._open = {
            key: each
            for key, each in self._open.items()
            if each.claim.object != thing and (thing,) not in each.claim.roles.values()
        }
        self._ledger.retract_entity(thing)

    def close(self) -> None:
        self.update((), float("inf"))

    @property
    def going(self) -> list[Fact]:
        return [each.fact for each in self._open.values() if each.fact and each.fact.end is None]

    def _publish(self, segment: _Segment, *, is_going: bool) -> None:
        claim, start = segment.claim, segment.start
        end = None if is_going else max(segment.end, start)
        if segment.fact is None:
            segment.fact = self._ledger.record(claim, start, end)
            return
        confidence = round(claim.confidence, 2)
        fact = replace(segment.fact, start=start, end=end, confidence=confidence, roles=claim.roles)
        if fact != segment.fact:
            segment.fact = self._ledger.revise(fact)
