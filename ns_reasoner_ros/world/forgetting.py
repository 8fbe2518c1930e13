"""Keeps a live World within its ages and size: first the details go, and later what happened."""

import logging
import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ns_reasoner_ros.world.contents import Contents, time_of
from ns_reasoner_ros.world.facts import (
    IMPLIED,
    MAX_VIEWS,
    PERSON,
    PRESENT,
    Appearance,
    Fact,
    Sighting,
    is_long_unseen,
)
from ns_reasoner_ros.world.settings import MemorySettings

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
_OLD_MARKS_KEPT = 100
"""A question about one of these is told that its time is forgotten, and not that there is no such mark."""

logger = logging.getLogger(__name__)


class _Weight(NamedTuple):
    whole: float
    details: float
    """The part of it that `_forget_details` has yet to go through."""


class Retention:
    """Decides when a live World forgets, and how much."""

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
            _forget(contents, round(latest - settings.retention_sec, 3))
        elif latest - contents.details_since > (1 + _OVERDUE) * settings.detail_retention_sec:
            _forget_details(contents, round(latest - settings.detail_retention_sec, 3))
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
            _forget_details(contents, round(latest - (1 - _SLACK) * (latest - contents.details_since), 3))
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
            _forget(contents, round(kept_since, 3))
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
    series: list[Sequence[Any]] = [*contents.sightings.values(), *contents.viewpoints.values()]
    for samples in series:
        whole += len(samples) * _SAMPLE_BYTES
        details += (len(samples) - bisect_left(samples, since, key=time_of)) * _SAMPLE_BYTES
    for looks in contents.appearances.values():
        size = looks[0].vector.nbytes + _EMBEDDING_BYTES
        whole += len(looks) * size
        details += (len(looks) - bisect_left(looks, since, key=time_of)) * size
    return _Weight(whole, details)


def _forget(contents: Contents, horizon: float) -> None:
    """Drop all that was over by `horizon`, and whatever has been out of view since before it."""
    facts = list(contents.facts)
    unseen = {fact.subject for fact, _ in facts if is_long_unseen(fact, horizon)}
    # A presence that is implied goes with the told place that implied it.
    lasting = {name + IMPLIED + PRESENT for name in contents.lasting_facts}

    def is_old(fact: Fact, camera: str | None) -> bool:
        if fact.end is not None:
            return fact.end < horizon
        if IMPLIED in fact.id:
            return (fact.start or 0.0) < horizon and fact.id not in lasting
        return is_long_unseen(fact, horizon) or bool(camera and unseen.intersection(fact.participants))

    old = {fact.id for fact, camera in facts if is_old(fact, camera)}
    needed = {name for fact, _ in facts if fact.id not in old for name in fact.participants}
    presences = [fact for fact, _ in facts if fact.predicate == PRESENT]
    come_and_go = {fact.subject for fact in presences}
    absent = come_and_go - {fact.subject for fact in presences if fact.id not in old}
    # An entity with no presence counts as always there, so one that is still needed keeps its last.
    by_end = sorted((fact for fact in presences if fact.subject in absent), key=lambda fact: fact.end or 0.0)
    old -= set({fact.subject: fact.id for fact in by_end if fact.subject in needed}.values())
    old -= {fact.id for fact, _ in facts if fact.subject in needed and is_long_unseen(fact, horizon)}
    needed |= {name for name, told in contents.told.items() if told.lasting and name not in come_and_go}
    contents.mentioned = {name: time for name, time in contents.mentioned.items() if time >= horizon}
    needed |= contents.mentioned.keys() - come_and_go
    entities = {entity.id: entity for entity in contents.entities if entity.id in needed}
    contents.fill(entities.values(), ((fact, camera) for fact, camera in facts if fact.id not in old))
    contents.told = {name: told for name, told in contents.told.items() if name in entities}
    contents.sightings = {name: seen for name, seen in contents.sightings.items() if name in entities}
    if horizon > contents.details_since:
        _forget_details(contents, horizon)
    contents.appearances = {name: looks for name, looks in contents.appearances.items() if name in entities}
    old_marks = sorted((time, name) for name, time in contents.marks.items() if time < horizon)
    for _, name in old_marks[:-_OLD_MARKS_KEPT]:
        del contents.marks[name]
    coverage = contents.coverage.forgetting(horizon)
    cameras = {
        name: camera
        for name, camera in coverage.cameras.items()
        if camera.stamp >= horizon or not coverage.is_unplugged(camera)
    }
    contents.coverage = replace(coverage, cameras=cameras)


def _forget_details(contents: Contents, horizon: float) -> None:
    """Before `horizon`, keep only each entity's last sighting and one view of each thing."""
    is_lost = False
    for name, sightings in contents.sightings.items():
        # Each holds until the next, so the last before the horizon stays.
        if (first := bisect_left(sightings, horizon, key=time_of) - 1) > 0:
            contents.sightings[name], is_lost = sightings[first:], True
    for name, looks in list(contents.appearances.items()):
        if looks[0].time >= horizon:
            continue
        entity = contents.entities.get(name)
        if entity and entity.label != PERSON and len(looks) <= MAX_VIEWS:
            if len(looks) > 1 and looks[-1].time < horizon:
                contents.appearances[name] = [_mean_view(looks)]
            continue
        contents.appearances[name], is_lost = looks[bisect_left(looks, horizon, key=time_of) :], True
        if not contents.appearances[name]:
            del contents.appearances[name]
    _forget_viewpoints(contents, [seen[0] for seen in contents.sightings.values()], horizon)
    contents.retracted = {name: time for name, time in contents.retracted.items() if time >= horizon}
    contents.details_since = horizon
    if is_lost:
        contents.coverage = replace(contents.coverage, details_forgotten_until=horizon)


def _mean_view(views: list[Appearance]) -> Appearance:
    """A thing is named from the mean of its views, so that names it as well as they did."""
    alike = [view.vector for view in views if view.model == views[-1].model]
    return replace(views[-1], vector=np.mean(alike, axis=0))


def _forget_viewpoints(contents: Contents, sightings: list[Sighting], horizon: float) -> None:
    """Those that `sightings` were made from stay."""
    for camera, viewpoints in contents.viewpoints.items():
        first = max(0, bisect_left(viewpoints, horizon, key=time_of) - 1)
        times = (sighting.time for sighting in sightings if sighting.camera == camera)
        used = {bisect_right(viewpoints, time, key=time_of) - 1 for time in times}
        older = [viewpoints[place] for place in sorted(used) if 0 <= place < first]
        contents.viewpoints[camera] = older + viewpoints[first:]
