"""The stretch of time that a question is about, and how well it was watched."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.reasoning.values import Doubt, made_total
from ns_reasoner_ros.world.coverage import UNPLUGGED_SEC, Coverage, clip_spans, merge_spans
from ns_reasoner_ros.world.facts import LookedFor, Span

_INSTANT_SEC = 0.001


class LateSearchDoubt(Doubt):
    """Something is looked for now but was not always, which leaves only the past in doubt."""


def seconds(time: float) -> str:
    """A time in words: "7.4 s"."""
    return f"{round(time, 1) + 0.0:.1f}".removesuffix(".0") + " s"


def _gaps(spans: Iterable[Span], since: float, until: float) -> list[Span]:
    edges = [since, *(time for span in clip_spans(spans, since, until) for time in span), until]
    return [Span(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if end > start]


def _forgotten(horizon: float) -> Doubt:
    if not horizon:
        reason = (
            "the clock jumped, and what happened before 0 s is in an earlier epoch; ask about the time since"
        )
        return Doubt(Cause.FORGOTTEN, reason)
    remedy = "ask about a later time, or raise memory.retention_sec and memory.max_size_mb"
    return Doubt(Cause.FORGOTTEN, f"what happened before {seconds(horizon)} is forgotten; {remedy}")


@dataclass(frozen=True)
class Window:
    """The times that a question is about, and the doubts that gaps in watching leave there."""

    coverage: Coverage
    settings: AnswerSettings
    marks: Mapping[str, float]
    now: float
    live: bool
    since: float | None = None
    until: float | None = None

    @property
    def start(self) -> float:
        return -math.inf if self.since is None else self.since

    @cached_property
    def asked_end(self) -> float:
        if self.until is None:
            return self.now
        return min(self.until, self.now) if self.live else self.until

    @cached_property
    def watched_until(self) -> float:
        observed, told_until = self.coverage.observed, self.coverage.told_until
        if not observed:
            return math.inf
        # Frames arrive late, and what was told just now must count at once.
        if told_until is not None and 0 <= told_until - observed[-1].end <= self.settings.stale_after_sec:
            return told_until + _INSTANT_SEC
        return observed[-1].end

    @cached_property
    def end(self) -> float:
        """The moment that the present tense asks about: never later than the last frame."""
        end = min(self.asked_end, self.watched_until)
        told_until = self.coverage.told_until
        if told_until is not None and self._last_frame < told_until <= end:
            return end
        return self._last_frame if 0 < end - self._last_frame <= self.settings.max_gap_sec else end

    @property
    def ends_with_watching(self) -> bool:
        """Then a fact that ends there was cut off, not finished."""
        return self.end >= self._last_frame

    @cached_property
    def _last_frame(self) -> float:
        """The end of the last stretch of watching that had begun by the end of the window."""
        spans = reversed(self.coverage.observed or ())
        return next((span.end for span in spans if span.start <= self.asked_end), math.inf)

    @cached_property
    def past_doubt(self) -> Doubt | None:
        """What stands in the way of saying that something did not happen."""
        observed, forgotten = self.coverage.observed, self.coverage.forgotten_until
        if observed is None:
            return None
        if (
            forgotten is not None
            and min(self.asked_end, math.inf if self.since is None else self.since) < forgotten
        ):
            return _forgotten(forgotten)
        if flaw := self._sideways(self.since) or self._lapse(self.start):
            return flaw
        if silence := self._silence():
            return silence
        if forgotten is not None and self.since is None:
            return _forgotten(forgotten)
        if self.since is None and observed[0].start <= self.asked_end:
            return self._stutter()
        start = self.asked_end if self.since is None else self.since
        if not clip_spans(observed, start, self.asked_end):
            return self._unwatched(Span(start, self.asked_end))
        gaps = _gaps(observed, start, min(self.end, observed[-1].end))
        if gap := next((gap for gap in gaps if gap.end - gap.start > self.settings.max_gap_sec), None):
            return self._unwatched(gap)
        return self._one_camera_missed(start)

    def looks_doubt(self, *, at_end: bool) -> Doubt | None:
        """What stands in the way of denying what only persons' embeddings or old sightings would show."""
        horizon = self.coverage.details_forgotten_until
        if horizon is None or (self.end if at_end else min(self.start, self.end)) >= horizon:
            return None
        what = f"how persons looked and where things were before {seconds(horizon)} is forgotten"
        remedy = "ask about a later time, or raise memory.detail_retention_sec and memory.max_size_mb"
        return Doubt(Cause.FORGOTTEN, f"{what}; {remedy}")

    @cached_property
    def present_doubt(self) -> Doubt | None:
        observed, forgotten = self.coverage.observed, self.coverage.forgotten_until
        if observed is None:
            return None
        if forgotten is not None and self.asked_end < forgotten:
            return made_total(self.past_doubt)
        if flaw := self._sideways(self.asked_end) or self._lapse(self.asked_end):
            return made_total(flaw)
        if silence := self._silence():
            some_camera_sees = observed and self.asked_end - self.end <= self.settings.stale_after_sec
            return silence if some_camera_sees or self._is_only_told else made_total(silence)
        end = min(self.end, observed[-1].end)
        if not clip_spans(observed, end - self.settings.max_gap_sec, end):
            return made_total(self._unwatched(Span(self.end, self.end)))
        return None

    @property
    def caveat(self) -> str:
        """The window, or an old gap, which a question with no window names and otherwise lets pass."""
        observed, forgotten = self.coverage.observed, self.coverage.forgotten_until
        if self.since is not None:
            return (
                f"from {seconds(self.since)} to {seconds(self.asked_end)}"
                if self.since < self.asked_end
                else ""
            )
        if not observed:
            return ""
        for name, camera in self.coverage.cameras.items():
            if camera.stamp < self.end and self.coverage.is_unplugged(camera):
                return f'camera "{name}" has seen nothing since {seconds(camera.watched_until)}'
            if camera.sideways_until is not None:
                return f"the picture was sideways until {seconds(camera.sideways_until)}"
        if forgotten is not None:
            return f"memory goes back to {seconds(forgotten)}"
        gaps = _gaps(observed, observed[0].start, self.end) if len(observed) > 1 else []
        start, end = max(gaps, key=lambda gap: gap.end - gap.start, default=(0.0, 0.0))
        if end - start <= self.settings.max_gap_sec:
            return ""
        return f"nothing was watched from {seconds(start)} to {seconds(end)}"

    def unsought(self, word: str, covers: Callable[[LookedFor], bool], remedy: str) -> Doubt | None:
        """A doubt, unless perception was looking for `word` whenever it watched."""
        if not self.coverage.searches and (self.coverage.searches is None or not self.coverage.observed):
            return None
        found = [search.spans for search in self.coverage.searches or () if covers(search.looked_for)]
        if not found:
            return Doubt(Cause.NOT_LOOKED_FOR, f'nothing looks for "{word}"; {remedy}')
        if None in found or self.coverage.observed in found:
            return None
        sought = merge_spans(span for spans in found for span in spans or ())
        for watched in clip_spans(self.coverage.observed or (), self.start, self.end):
            for start, end in _gaps(sought, *watched):
                if end - start > self.settings.max_gap_sec:
                    reason = f'nothing looked for "{word}" from {seconds(start)} to {seconds(end)}'
                    kind = LateSearchDoubt if self._is_sought_at_end(sought) else Doubt
                    return kind(Cause.NOT_LOOKED_FOR, f"{reason}; ask about another time")
        return None

    def _is_sought_at_end(self, sought: Iterable[Span]) -> bool:
        """And for long enough to have been found. Another camera may be a few frames ahead."""
        observed = self.coverage.observed
        settled = min(self.end, observed[-1].end if observed else math.inf) - self.settings.max_gap_sec
        return any(start <= settled <= end for start, end in sought)

    @property
    def _is_only_told(self) -> bool:
        coverage = self.coverage
        return coverage.told_until is not None and not coverage.cameras and not coverage.observed

    def _sideways(self, since: float | None) -> Doubt | None:
        """Total, as someone who stands would seem to lie. Once put right, it is like an old gap."""
        for name, camera in self.coverage.cameras.items():
            until = camera.sideways_until
            if until is None or self.coverage.is_unplugged(camera):
                continue
            if camera.is_sideways or (self.asked_end if since is None else since) <= until:
                which = f'camera "{name}"' if len(self.coverage.cameras) > 1 else "the camera"
                fault = "people are sideways or upside down in the picture"
                remedy = (
                    f"turn {which} upright with scene.rotation_deg"
                    if camera.is_sideways
                    else "ask about a later time"
                )
                return Doubt(Cause.NOT_WATCHING, f"{fault}; {remedy}", total=True)
        return None

    def _lapse(self, since: float) -> Doubt | None:
        until = math.inf if self.until is None else self.until
        for start, end, reason in self.coverage.lapses:
            if start < until and since < end:
                return Doubt(Cause.NOT_WATCHING, reason)
        return None

    def _silence(self) -> Doubt | None:
        """A camera that had stopped watching by the end of the window."""
        if self._is_only_told:
            known = "no camera is watching, so only what was told is known"
            return Doubt(Cause.NOT_WATCHING, f"{known}; check that the camera is publishing")
        if not self.coverage.observed:
            covered = "the camera has shown nothing usable yet; if that lasts, check its lens"
            absent = "no frames have been seen yet; check that the camera is publishing"
            return Doubt(Cause.NOT_WATCHING, covered if self.coverage.cameras else absent)
        ends = {"the camera": self.coverage.observed[-1].end}
        if self.live and len(self.coverage.cameras) > 1:
            for name, camera in self.coverage.cameras.items():
                if self.coverage.is_unplugged(camera):
                    continue
                if not camera.observed:
                    return Doubt(Cause.NOT_WATCHING, f'camera "{name}" shows nothing usable; check its lens')
                ends[f'camera "{name}"'] = camera.watched_until
        for name, end in ends.items():
            if self.asked_end - end > self.settings.stale_after_sec:
                remedy = "check it and its parsers" if self.live else "ask about the time until then"
                return Doubt(Cause.NOT_WATCHING, f"{name} has seen nothing since {seconds(end)}; {remedy}")
        return None

    def _one_camera_missed(self, start: float) -> Doubt | None:
        """While the others watched, and before it counted as unplugged."""
        for name, camera in self.coverage.cameras.items() if len(self.coverage.cameras) > 1 else ():
            gaps = [Span(one.end, other.start) for one, other in pairwise(camera.observed)]
            if camera.observed and self.end - camera.watched_until > self.settings.stale_after_sec:
                gaps.append(Span(camera.watched_until, self.end))
            awaited = (Span(gap.start, min(gap.end, gap.start + UNPLUGGED_SEC)) for gap in gaps)
            for gap in clip_spans(awaited, start, self.end):
                if gap.end - gap.start > self.settings.max_gap_sec:
                    reason = f'camera "{name}" saw nothing from {seconds(gap.start)} to {seconds(gap.end)}'
                    return Doubt(Cause.NOT_WATCHING, f"{reason}; ask about another time")
        return None

    def _stutter(self) -> Doubt | None:
        """An old gap is let pass, but not watching that was never more than glimpses between gaps."""
        spans, limit_sec = self.coverage.observed or (), self.settings.max_gap_sec
        if len(spans) < 2 or any(end - start > 2 * limit_sec for start, end in reversed(spans)):
            return None
        if all(gap.end - gap.start <= limit_sec for gap in _gaps(spans, spans[0].start, self.end)):
            return None
        reason = "frames have come too seldom to follow what happens; check the camera and the machine's load"
        return Doubt(Cause.NOT_WATCHING, reason)

    def _unwatched(self, gap: Span) -> Doubt:
        when = f"from {seconds(gap.start)} to" if gap.end > gap.start else "at"
        return Doubt(
            Cause.NOT_WATCHING, f"nothing was watched {when} {seconds(gap.end)}; ask about another time"
        )
