"""Joins the localiser's detections, one a tick, into one fact for each time that something was done."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from heapq import nlargest

from ns_reasoner_ros.perception.actions.ledger import Claim, Ledger
from ns_reasoner_ros.world.facts import Fact

MIN_SCORE = 0.2

_AGREEING_TICKS = 3
"""The confidence is the mean of this many best scores, so one stray tick counts for little."""
_START_SEEN_SEC = 4.0
"""Later than this, a detection says little about when the action began."""
_GOING_SEC = 0.4
_OPEN_SEC = 4.0
_MAX_CONFIDENCE = 0.97


@dataclass(frozen=True)
class Detection:
    """An action as the localiser sees it at one tick."""

    claim: Claim
    start: float
    end: float


@dataclass
class _Segment:
    claim: Claim
    start: float
    end: float
    detected_at: float
    start_weight: float = 0.0
    best_scores: list[float] = field(default_factory=list)
    fact: Fact | None = None

    def includes(self, detection: Detection) -> bool:
        """A repeat is an action that begins after this one has ended."""
        return detection.start < self.end

    def add(self, detection: Detection, now: float) -> None:
        score = detection.claim.confidence
        if now - self.start < _START_SEEN_SEC:
            self.start_weight += score**2
            self.start += (detection.start - self.start) * score**2 / self.start_weight
        self.end += (detection.end - self.end) * score
        self.best_scores = nlargest(_AGREEING_TICKS, [*self.best_scores, score])
        confidence = min(sum(self.best_scores) / _AGREEING_TICKS, _MAX_CONFIDENCE)
        roles = self.claim.roles or detection.claim.roles
        self.claim, self.detected_at = replace(self.claim, confidence=confidence, roles=roles), now


class Segments:
    """Keeps one fact in the ledger for each action, and revises it as detections come."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._open: dict[Hashable, _Segment] = {}

    def update(self, detections: Iterable[Detection], now: float) -> None:
        going = set()
        for detection in detections:
            key = detection.claim.key
            segment = self._open.get(key)
            if segment is None or not segment.includes(detection):
                if segment:
                    self._publish(segment, is_going=False)
                segment = self._open[key] = _Segment(detection.claim, detection.start, detection.end, now)
            segment.add(detection, now)
            if now - detection.end < _GOING_SEC:
                going.add(key)
        for key, segment in self._open.items():
            self._publish(segment, is_going=key in going)
        self._open = {
            key: segment for key, segment in self._open.items() if now - segment.detected_at < _OPEN_SEC
        }

    def forget(self, thing: str) -> None:
        self._open = {
            key: segment
            for key, segment in self._open.items()
            if segment.claim.object != thing and (thing,) not in segment.claim.roles.values()
        }
        self._ledger.retract_entity(thing)

    def close(self) -> None:
        self.update((), float("inf"))

    @property
    def going(self) -> list[Fact]:
        return [segment.fact for segment in self._open.values() if segment.fact and segment.fact.end is None]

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
