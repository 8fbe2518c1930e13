"""Keeps a live World within its age and its size."""

import logging
from bisect import bisect_left
from dataclasses import replace

from ns_reasoner_ros.world.contents import Contents, Sample, time_of
from ns_reasoner_ros.world.facts import MAX_VIEWS, PERSON, PRESENT
from ns_reasoner_ros.world.settings import MemorySettings

logger = logging.getLogger(__name__)

_OVERDUE = 0.03
"""Forgetting rebuilds the tables, so it waits until this share of the retention is overdue."""
_SLACK = 0.1
"""The share of the size that is left for the file's log and for errors of the estimate."""
_WEIGHING_PERIOD = 20
"""The size is worked out at every so many changes."""
_OLD_MARKS_KEPT = 100
"""A question about one of these is told that its time is forgotten, and not that there is no such mark."""

# What each takes in RAM or in the memory file, whichever is more.
_ENTITY_BYTES = 2000
_FACT_BYTES = 1000
_SAMPLE_BYTES = 500
_EMBEDDING_BYTES = 1200
"""Beside its vector."""


class Retention:
    def __init__(self, settings: MemorySettings) -> None:
        self._settings = settings
        self._changes = 0
        self._has_warned = False
        self._weight_left = 0.0

    def enforce(self, contents: Contents) -> None:
        coverage, retention_sec = contents.coverage, self._settings.retention_sec
        kept_since, latest = coverage.forgotten_until or 0.0, coverage.latest
        self._changes += 1
        if latest - kept_since > (1 + _OVERDUE) * retention_sec:
            forget(contents, round(latest - retention_sec, 3))
        elif self._changes % _WEIGHING_PERIOD == 0 and latest > kept_since:
            self._shrink(contents, kept_since, latest)

    def _shrink(self, contents: Contents, kept_since: float, latest: float) -> None:
        weight, limit = _weight(contents), self._settings.max_size_mb * 1e6
        # What cannot be forgotten may be over the limit by itself, and must not cause endless rebuilding.
        if weight <= max((1 - _SLACK) * limit, (1 + _SLACK / 2) * self._weight_left):
            return
        while weight > (1 - 2 * _SLACK) * limit and latest - kept_since > 1:
            kept_since += (latest - kept_since) * (1 - (1 - 2.5 * _SLACK) * limit / weight)
            forget(contents, round(kept_since, 3))
            weight = _weight(contents)
        self._weight_left = weight
        if not self._has_warned:
            self._has_warned = True
            logger.warning(
                "The memory is at its size limit, so it goes back only %.0f s. Raise memory.max_size_mb "
                "to keep more.",
                latest - kept_since,
            )


def _weight(contents: Contents) -> float:
    samples = sum(map(len, contents.sightings.values())) + sum(map(len, contents.viewpoints.values()))
    embeddings = sum(
        len(it) * (it[0].vector.nbytes + _EMBEDDING_BYTES) for it in contents.appearances.values()
    )
    tables = len(contents.entities) * _ENTITY_BYTES + len(contents.facts) * _FACT_BYTES
    return tables + samples * _SAMPLE_BYTES + embeddings


def forget(contents: Contents, horizon: float) -> None:
    """Drop all that was over by `horizon`."""
    facts = list(contents.facts)
    old = {fact.id for fact, _ in facts if fact.end is not None and fact.end < horizon}
    needed = {each for fact, _ in facts if fact.id not in old for each in fact.participants}
    presences = [fact for fact, _ in facts if fact.predicate == PRESENT]
    come_and_go = {fact.subject for fact in presences}
    absent = come_and_go - {fact.subject for fact in presences if fact.id not in old}
    # An entity with no presence counts as always there, so one that is still needed keeps its last.
    by_end = sorted((fact for fact in presences if fact.subject in absent), key=lambda fact: fact.end or 0.0)
    old -= set({fact.subject: fact.id for fact in by_end if fact.subject in needed}.values())
    needed |= {name for name, told in contents.told.items() if told.lasting and name not in come_and_go}
    contents.mentioned = {name: time for name, time in contents.mentioned.items() if time >= horizon}
    needed |= contents.mentioned.keys() - come_and_go
    entities = {each.id: each for each in contents.entities if each.id in needed}
    contents.fill(entities.values(), (item for item in facts if item[0].id not in old))
    contents.told = {name: told for name, told in contents.told.items() if name in entities}
    contents.sightings = {
        name: _in_force(items, horizon) for name, items in contents.sightings.items() if name in entities
    }
    # A thing is named from its few views, however old they are.
    things = {name for name, entity in entities.items() if entity.label != PERSON}
    views = {name: it for name, it in contents.appearances.items() if name in things and len(it) <= MAX_VIEWS}
    contents.appearances = {
        name: items[bisect_left(items, horizon, key=time_of) :]
        for name, items in contents.appearances.items()
        if items[-1].time >= horizon
    } | views
    contents.viewpoints = {name: _in_force(items, horizon) for name, items in contents.viewpoints.items()}
    contents.retracted = {name: time for name, time in contents.retracted.items() if time >= horizon}
    old_marks = sorted((time, name) for name, time in contents.marks.items() if time < horizon)
    for _, name in old_marks[:-_OLD_MARKS_KEPT]:
        del contents.marks[name]
    coverage = contents.coverage.forgetting(horizon)
    # A camera from before a restart may have been taken off the robot since.
    cameras = {
        name: camera
        for name, camera in coverage.cameras.items()
        if camera.stamp >= horizon or name not in contents.unheard_cameras
    }
    contents.coverage = replace(coverage, cameras=cameras)


def _in_force(items: list[Sample], horizon: float) -> list[Sample]:
    """Keeps the last item before the horizon too, since each holds until the next."""
    return items[max(0, bisect_left(items, horizon, key=time_of) - 1) :]
