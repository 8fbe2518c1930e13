"""The rolling memory that updates flow into."""

import threading
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import replace
from operator import attrgetter
from typing import TypeVar

from ns_reasoner_ros.world.coverage import Camera, Coverage
from ns_reasoner_ros.world.entity_table import EntityTable
from ns_reasoner_ros.world.fact_table import FactTable
from ns_reasoner_ros.world.facts import PRESENT, Appearance, Entity, Fact, Sighting, Span, Update, Viewpoint
from ns_reasoner_ros.world.frames import FrameKeeper
from ns_reasoner_ros.world.settings import MemorySettings
from ns_reasoner_ros.world.snapshot import Snapshot

_Timed = TypeVar("_Timed", bound=Sighting | Appearance | Viewpoint)
_time_of = attrgetter("time")

_FORGETTING_SLACK = 0.1
"""Forgetting rebuilds the tables, so it waits until this share of the retention is overdue."""


class World:
    """Safe to share between threads: writers hold a lock briefly, and readers take a `snapshot`.

    With no settings it keeps everything, as suits a recording. Times are seconds from `time_origin`.
    """

    def __init__(self, settings: MemorySettings | None = None, *, time_origin: float | None = None) -> None:
        self._retention_sec = settings.retention_sec if settings else None
        self._max_lateness_sec = (settings or MemorySettings()).max_lateness_sec
        self._lock = threading.Lock()
        self._last_epoch_end: float | None = None
        self.epoch = 0
        self.frame_id: str | None = None
        self._frames = FrameKeeper()
        self._begin(time_origin)

    def _begin(self, time_origin: float | None) -> None:
        self.time_origin = time_origin
        self._coverage = Coverage(observed=())
        self._sightings: dict[str, list[Sighting]] = {}
        self._appearances: dict[str, list[Appearance]] = {}
        self._viewpoints: dict[str, list[Viewpoint]] = {}
        self._marks: dict[str, float] = {}
        self._retracted: dict[str, float] = {}
        self._ended_runs: set[tuple[str, str]] = set()
        self._snapshot: Snapshot | None = None
        self._fill((), ())

    @classmethod
    def of(
        cls,
        entities: Iterable[Entity],
        facts: Iterable[Fact] = (),
        *,
        coverage: Coverage | None = None,
        seen_by: Mapping[str, str] | None = None,
        sightings: Iterable[Sighting] = (),
        appearances: Iterable[Appearance] = (),
        viewpoints: Iterable[Viewpoint] = (),
        marks: Mapping[str, float] | None = None,
        time_origin: float | None = None,
        frame_id: str | None = None,
    ) -> "World":
        """A World with this content: a complete description, unless `coverage` says otherwise.

        `seen_by` gives the camera of a fact, by the fact's id.
        """
        world = cls(time_origin=time_origin)
        world.frame_id = frame_id
        world._coverage = coverage or Coverage()
        world._marks = dict(marks or {})
        cameras = seen_by or {}
        world._fill(entities, ((fact, cameras.get(fact.id)) for fact in facts))
        world._record(sightings, appearances, viewpoints)
        return world

    def snapshot(self) -> Snapshot:
        with self._lock:
            if self._snapshot is None:
                self._snapshot = Snapshot(
                    self._entities.freeze(),
                    self._facts.freeze(),
                    self._coverage,
                    dict(self._sightings),
                    dict(self._appearances),
                    dict(self._viewpoints),
                    dict(self._marks),
                    self.time_origin,
                    self.frame_id,
                )
            return self._snapshot

    def mark(self, name: str, time: float) -> None:
        """Name a moment, so that a question can say "since lunch"."""
        with self._lock:
            self._marks[name] = time
            self._snapshot = None

    def apply(self, update: Update) -> None:
        """Take in an update, whose times are stamps."""
        with self._lock:
            if self._is_left_over(update):
                return
            if self._jumps_back(update):
                self._last_epoch_end = (self.time_origin or 0.0) + self._latest()
                self.epoch += 1
                self._begin(None)
            if self.time_origin is None:
                self.time_origin = update.observed.start if update.observed else update.stamp
            update, frame_id = self._frames.admit(update, self.frame_id)
            if frame_id != self.frame_id:
                self._reframe(frame_id)
            self._take_in(update)
            self._tidy()
            self._snapshot = None

    def _fill(self, entities: Iterable[Entity], facts: Iterable[tuple[Fact, str | None]]) -> None:
        self._entities = EntityTable()
        self._facts = FactTable(self._entities.number)
        for entity in entities:
            self._entities.put(entity)
        for fact, camera in facts:
            self._facts.put(fact, camera)

    def _reframe(self, frame_id: str | None) -> None:
        """What was measured in another frame means nothing in this one."""
        self.frame_id = frame_id
        for entity in filter(None, self._entities.freeze().by_number):
            self._entities.put(replace(entity, position=None))
        for name, sightings in self._sightings.items():
            self._sightings[name] = [replace(each, position=None) for each in sightings]
        for name, viewpoints in self._viewpoints.items():
            self._viewpoints[name] = [replace(each, pose=None) for each in viewpoints]

    def _seconds(self, stamp: float) -> float:
        # The inner rounding removes a large stamp's float error, which would otherwise decide ties.
        return round(round(stamp - (self.time_origin or 0.0), 5), 3) + 0.0

    def _latest(self) -> float:
        return max((camera.stamp for camera in self._coverage.cameras.values()), default=0.0)

    def _is_left_over(self, update: Update) -> bool:
        """Whether it was still on its way when its run or its epoch ended."""
        if (update.camera, update.run) in self._ended_runs:
            return True
        return (
            self._last_epoch_end is not None
            and abs(update.stamp - self._last_epoch_end) <= self._max_lateness_sec
            and self._seconds(update.stamp) > self._latest() + self._max_lateness_sec
        )

    def _jumps_back(self, update: Update) -> bool:
        camera = self._coverage.cameras.get(update.camera)
        if camera is None:
            return False
        lateness = camera.stamp - self._seconds(update.stamp)
        if update.run != camera.run:
            return lateness > 0
        began = self._seconds(update.observed.start) if update.observed else None
        repeated = any(span.start == began for span in camera.observed)
        return lateness > self._max_lateness_sec and not repeated

    def _take_in(self, update: Update) -> None:
        seconds = self._seconds
        stamp = seconds(update.stamp)
        camera = self._coverage.cameras.get(update.camera, Camera(update.run, stamp))
        if camera.run != update.run:
            self._end_run(update.camera, camera)
        span = Span(*map(seconds, update.observed)) if update.observed else None
        self._coverage = self._coverage.extended(update.camera, update.run, stamp, span, update.looked_for)

        def is_news(item_id: str) -> bool:
            """A late update may fill in what was missed, but never undoes what came after it."""
            known = self._entities.get(item_id) or self._facts.get(item_id) or item_id in self._retracted
            return stamp >= camera.stamp or not known

        for entity in update.entities:
            if is_news(entity.id):
                self._entities.put(entity)
        for fact in update.facts:
            if is_news(fact.id):
                start, end = (None if time is None else seconds(time) for time in (fact.start, fact.end))
                self._facts.put(replace(fact, start=start, end=end), update.camera)
        self._record(
            (replace(item, time=seconds(item.time)) for item in update.sightings),
            (replace(item, time=seconds(item.time)) for item in update.appearances),
            [replace(update.viewpoint, time=seconds(update.viewpoint.time))] if update.viewpoint else [],
        )
        for item_id in update.retracted:
            if stamp >= camera.stamp or item_id not in self._retracted:
                self._retracted[item_id] = stamp
                self._facts.remove(item_id)
                self._entities.remove(item_id)
                self._sightings.pop(item_id, None)
                self._appearances.pop(item_id, None)

    def _end_run(self, name: str, camera: Camera) -> None:
        self._ended_runs.add((name, camera.run))
        for fact, seen_by in list(self._facts):
            if seen_by == name and fact.start is not None and fact.end is None:
                self._facts.put(replace(fact, end=max(fact.start, camera.watched_until)), name)

    def _record(
        self,
        sightings: Iterable[Sighting],
        appearances: Iterable[Appearance],
        viewpoints: Iterable[Viewpoint],
    ) -> None:
        for sighting in sightings:
            _insert(self._sightings, sighting.entity, sighting)
        for appearance in appearances:
            _insert(self._appearances, appearance.entity, appearance)
        for viewpoint in viewpoints:
            _insert(self._viewpoints, viewpoint.camera, viewpoint)

    def _tidy(self) -> None:
        observed = self._coverage.observed
        if self._retention_sec is not None and observed:
            horizon = round(self._latest() - self._retention_sec, 3)
            if observed[0].start < horizon - _FORGETTING_SLACK * self._retention_sec:
                self._forget(horizon)
        if self._facts.mostly_retired:
            self._fill(filter(None, self._entities.freeze().by_number), list(self._facts))

    def _forget(self, horizon: float) -> None:
        facts = list(self._facts)
        old = {fact.id for fact, _ in facts if fact.end is not None and fact.end < horizon}
        needed = {each for fact, _ in facts if fact.id not in old for each in _participants(fact)}
        presences = [fact for fact, _ in facts if fact.predicate == PRESENT]
        gone = {fact.subject for fact in presences} - {
            fact.subject for fact in presences if fact.id not in old
        }
        # An entity with no presence counts as always there, so one that is still needed keeps its own.
        old -= {fact.id for fact in presences if fact.subject in gone and fact.subject in needed}
        gone -= needed
        entities = [each for each in self._entities.freeze().by_number if each and each.id not in gone]
        self._fill(entities, (item for item in facts if item[0].id not in old))
        self._sightings = _since(self._sightings, horizon, gone)
        self._appearances = _since(self._appearances, horizon, gone)
        self._viewpoints = _since(self._viewpoints, horizon, set())
        self._retracted = {item_id: time for item_id, time in self._retracted.items() if time >= horizon}
        self._coverage = self._coverage.forgetting(horizon)


def _participants(fact: Fact) -> list[str | None]:
    return [fact.subject, fact.object, *(each for ids in fact.roles.values() for each in ids)]


def _insert(series: dict[str, list[_Timed]], key: str, item: _Timed) -> None:
    items = series.setdefault(key, [])
    if not items or items[-1].time < item.time:
        items.append(item)
        return
    place = bisect_left(items, item.time, key=_time_of)
    if items[place].time != item.time:
        # A snapshot may be reading the old list, which must only ever grow at its end.
        series[key] = [*items[:place], item, *items[place:]]


def _since(series: dict[str, list[_Timed]], horizon: float, gone: set[str]) -> dict[str, list[_Timed]]:
    """Keeps the last item before the horizon too, since each holds until the next."""
    return {
        key: items[max(0, bisect_left(items, horizon, key=_time_of) - 1) :]
        for key, items in series.items()
        if key not in gone
    }
