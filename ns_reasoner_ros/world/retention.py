"""Decides when a live World forgets, to keep it within its ages and its size."""

import logging
import math
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from ns_reasoner_ros.world.contents import Contents, time_of
from ns_reasoner_ros.world.facts import Sighting, Viewpoint
from ns_reasoner_ros.world.forgetting import forget, forget_details
from ns_reasoner_ros.world.settings import MemorySettings

logger = logging.getLogger(__name__)

_OVERDUE = 0.03
"""Forgetting goes through all that is held, so it waits until this share of a retention is overdue."""
_SLACK = 0.1
"""The share of the size that is left for the file's log and for errors of the estimate."""
_DETAIL_SHARE = 0.2
"""Of the size. A day of two persons' embeddings would fill all of it, and push the actions out."""
_WEIGHING_PERIOD = 20
"""The size is worked out at every so many changes, and more seldom as that takes longer."""

# What each takes in RAM or in the memory file, whichever is more.
_ENTITY_BYTES = 2000
_FACT_BYTES = 1000
_SAMPLE_BYTES = 500
_EMBEDDING_BYTES = 1200
"""Beside its vector."""


class _Weight(NamedTuple):
    whole: float
    details: float
    """The part of it that `forget_details` has yet to go through."""


class Retention:
    def __init__(self, settings: MemorySettings) -> None:
        self._settings = settings
        self._limit = settings.max_size_mb * 1e6
        self._unweighed = 0
        self._has_warned: set[str] = set()
        self._weight_left = 0.0

    def enforce(self, contents: Contents) -> None:
        latest, settings = contents.coverage.latest, self._settings
        self._unweighed += 1
        if latest - _kept_since(contents) > (1 + _OVERDUE) * settings.retention_sec:
            forget(contents, round(latest - settings.retention_sec, 3))
        elif latest - contents.details_since > (1 + _OVERDUE) * settings.detail_retention_sec:
            forget_details(contents, round(latest - settings.detail_retention_sec, 3))
        elif self._unweighed >= max(_WEIGHING_PERIOD, len(contents.entities) / _WEIGHING_PERIOD):
            self._unweighed = 0
            self._shrink(contents, self._shrink_details(contents))

    def _shrink_details(self, contents: Contents) -> float:
        """Gives the whole weight that is left."""
        weight, limit, latest = _weight(contents), _DETAIL_SHARE * self._limit, contents.coverage.latest
        if weight.details <= limit:
            return weight.whole
        while weight.details > (1 - _SLACK) * limit and latest - contents.details_since > 1:
            # Small steps, since they may all be from a few busy hours.
            forget_details(contents, round(latest - (1 - _SLACK) * (latest - contents.details_since), 3))
            weight = _weight(contents)
        self._warn("keeps embeddings and sightings for", latest - contents.details_since)
        return weight.whole

    def _shrink(self, contents: Contents, weight: float) -> None:
        limit, kept_since, latest = self._limit, _kept_since(contents), contents.coverage.latest
        # What cannot be forgotten may be over the limit by itself, and must not cause endless rebuilding.
        if weight <= max((1 - _SLACK) * limit, (1 + _SLACK / 2) * self._weight_left):
            return
        while weight > (1 - 2 * _SLACK) * limit and latest - kept_since > 1:
            kept_since += (latest - kept_since) * (1 - (1 - 2.5 * _SLACK) * limit / weight)
            forget(contents, round(kept_since, 3))
            weight = _weight(contents).whole
        self._weight_left = weight
        self._warn("goes back", latest - kept_since)

    def _warn(self, what: str, span_sec: float) -> None:
        if what not in self._has_warned:
            self._has_warned.add(what)
            logger.warning(
                "The memory is at its size limit, so it %s only %.0f s. "
                "Raise memory.max_size_mb to keep more.",
                what,
                span_sec,
            )


def _kept_since(contents: Contents) -> float:
    return contents.coverage.forgotten_until or 0.0


def _weight(contents: Contents) -> _Weight:
    whole = len(contents.entities) * _ENTITY_BYTES + len(contents.facts) * _FACT_BYTES
    details, since = 0, contents.details_since or -math.inf
    series: list[Sequence[Sighting | Viewpoint]] = [
        *contents.sightings.values(),
        *contents.viewpoints.values(),
    ]
    for samples in series:
        whole += len(samples) * _SAMPLE_BYTES
        details += (len(samples) - bisect_left(samples, since, key=time_of)) * _SAMPLE_BYTES
    for looks in contents.appearances.values():
        size = looks[0].vector.nbytes + _EMBEDDING_BYTES
        whole += len(looks) * size
        details += (len(looks) - bisect_left(looks, since, key=time_of)) * size
    return _Weight(whole, details)
