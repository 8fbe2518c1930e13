"""When the cameras were watching, and for what: all that gives a "no" its meaning."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import starmap
from operator import attrgetter
from typing import NamedTuple

from ns_reasoner_ros.world.facts import LookedFor, Span, Update

UNPLUGGED_SEC = 30.0
"""A camera that is silent while the others watch for this long is no longer waited for."""


def merge_spans(spans: Iterable[Span]) -> tuple[Span, ...]:
    """The spans in order, with those that touch or overlap joined."""
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and span.start <= merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, span.end))
        else:
            merged.append(span)
    return tuple(merged)


def _with_more(merged: tuple[Span, ...], new: tuple[Span, ...]) -> tuple[Span, ...]:
    """A month holds many spans, and an update touches only the last few."""
    if not new:
        return merged
    untouched = bisect_left(merged, new[0].start, key=attrgetter("end"))
    return merged[:untouched] + merge_spans(merged[untouched:] + new)


def clip_spans(spans: Iterable[Span], since: float, until: float) -> tuple[Span, ...]:
    """The parts of the spans that lie between two times."""
    return tuple(
        Span(max(start, since), min(end, until)) for start, end in spans if end >= since and start <= until
    )


@dataclass(frozen=True, slots=True)
class Camera:
    """One camera's latest run and stamp, and the stretches that it has watched."""

    run: str
    stamp: float
    observed: tuple[Span, ...] = ()
    sideways_until: float | None = None
    """The last moment at which it was on its side or upside down."""

    @property
    def is_sideways(self) -> bool:
        return self.sideways_until is not None and self.sideways_until >= self.stamp

    @property
    def watched_until(self) -> float:
        return self.observed[-1].end if self.observed else self.stamp


@dataclass(frozen=True, slots=True)
class Search:
    """A vocabulary, and when it was in use (None: throughout)."""

    looked_for: LookedFor
    spans: tuple[Span, ...] | None = None


class Lapse(NamedTuple):
    """A stretch of a recording that could not be read. Unlike a gap, it leaves every "no" about it open."""

    start: float
    end: float
    reason: str
    """With the remedy."""


@dataclass(frozen=True, slots=True)
class Coverage:
    """When the cameras watched, what they looked for, and what has been forgotten."""

    observed: tuple[Span, ...] | None = None
    """None in a complete description, which has no gaps and misses nothing."""
    cameras: Mapping[str, Camera] = field(default_factory=dict)
    searches: tuple[Search, ...] | None = None
    """None if everything was looked for."""
    forgotten_until: float | None = None
    told_until: float | None = None
    """When something was last told."""
    details_forgotten_until: float | None = None
    """Before this, persons' embeddings are gone, and all sightings but each entity's last."""
    lapses: tuple[Lapse, ...] = ()

    @property
    def latest(self) -> float:
        """When anything last came in."""
        ends = [span.end for span in (self.observed or ())[-1:]]
        told = [] if self.told_until is None else [self.told_until]
        return max((*ends, *told, *(camera.stamp for camera in self.cameras.values())), default=0.0)

    def is_unplugged(self, camera: Camera) -> bool:
        watched_sec = 0.0
        for start, end in reversed(self.observed or ()):
            if end <= camera.stamp or watched_sec > UNPLUGGED_SEC:
                break
            watched_sec += end - max(start, camera.stamp)
        return watched_sec > UNPLUGGED_SEC

    def extended(self, update: Update) -> "Coverage":
        """The coverage once an update's camera has watched what it says."""
        name, run, stamp, sought = update.camera, update.run, update.stamp, update.looked_for
        before = self.cameras.get(name, Camera(run, stamp))
        horizon = -math.inf if self.forgotten_until is None else self.forgotten_until
        new = clip_spans([update.observed] if update.observed else [], horizon, math.inf)
        latest = max(stamp, before.stamp)
        is_withdrawn = before.is_sideways and before.run == run
        sideways_until = latest if update.sideways else None if is_withdrawn else before.sideways_until
        camera = Camera(run, latest, _with_more(before.observed, new), sideways_until)
        searches = {search.looked_for: search.spans for search in self.searches or ()}
        earlier = searches.get(sought, ())
        if earlier is not None:
            # A stretch of watching may have begun under another vocabulary.
            fresh = clip_spans(new, before.stamp, stamp) if before.observed else new
            searches[sought] = _with_more(earlier, fresh)
        return replace(
            self,
            observed=_with_more(self.observed or (), new),
            cameras={**self.cameras, name: camera},
            searches=tuple(starmap(Search, searches.items())),
        )

    def forgetting(self, horizon: float) -> "Coverage":
        def recent(spans: tuple[Span, ...] | None) -> tuple[Span, ...]:
            return clip_spans(spans or (), horizon, math.inf)

        searches = (
            search if search.spans is None else replace(search, spans=recent(search.spans))
            for search in self.searches or ()
        )
        cameras = {
            name: replace(camera, observed=recent(camera.observed)) for name, camera in self.cameras.items()
        }
        return replace(
            self,
            observed=recent(self.observed),
            cameras=cameras,
            searches=tuple(search for search in searches if search.spans != ()),
            forgotten_until=horizon,
            lapses=tuple(lapse for lapse in self.lapses if lapse.end >= horizon),
        )
