"""Where a snapshot says that an entity was in a camera's picture, and for how long it had lain there."""

import math
from bisect import bisect_right
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.reasoning.values import LIKELY
from ns_reasoner_ros.world.contents import time_of
from ns_reasoner_ros.world.fact_table import NO_ROWS, Predicate
from ns_reasoner_ros.world.facts import OUT_OF_VIEW, PERSON, PRESENT, Box, Entity, FactKind, Sighting, Span
from ns_reasoner_ros.world.snapshot import Snapshot

_SAME_FRAME_SEC = 0.02
_LIFTED_SEC = 0.5
"""A thing that has been held for this long has left the place where it was last seen."""
_NEARBY_SEC = (0.2, -0.2, 0.5, -0.5, 1.0, -1.0, 1.5, -1.5, 2.0, -2.0)
_MOVED = 0.04
"""Of the picture's side. Less is the jitter of a detector."""

_PRESENT = Predicate(FactKind.STATE, PRESENT)
_OUT_OF_VIEW = Predicate(FactKind.STATE, OUT_OF_VIEW)
_HOLDING = Predicate(FactKind.RELATION, "holding")


class Outline(NamedTuple):
    """A labelled box to draw on a frame."""

    label: str
    box: Box
    is_person: bool
    is_of_this_frame: bool = True


def name_of(entity: Entity) -> str:
    """What a picture calls an entity."""
    return entity.name or entity.label


class Whereabouts:
    """One entity as one camera saw it."""

    def __init__(self, snapshot: Snapshot, entity: Entity, camera: str) -> None:
        self._snapshot, self._entity, self._camera = snapshot, entity, camera
        self._columns, self._number = snapshot.columns, snapshot.index.numbers[entity.id]
        self._sightings = snapshot.sightings.get(entity.id, ())

    def outline_at(self, time: float) -> Outline | None:
        """None unless its place in the frame of that time is known."""
        if (sighting := self._sighting_at(time)) is None:
            return None
        return Outline(name_of(self._entity), sighting.box, self._entity.label == PERSON)

    def outline_near(self, time: float) -> Outline | None:
        """A thing in the hand is often lost. Its place just before or after then says which thing it is."""
        if (outline := self.outline_at(time)) or self._entity.label == PERSON:
            return outline
        for shift_sec in _NEARBY_SEC:
            other = time + shift_sec
            if (outline := self.outline_at(other)) and not self._has_turned(*sorted((time, other))):
                label = f"{outline.label}, {abs(shift_sec):g} s {'later' if shift_sec > 0 else 'earlier'}"
                return outline._replace(label=label, is_of_this_frame=False)
        return None

    def last_in_view(self, until: float) -> float | None:
        """The last moment up to `until` at which it was there and in view."""
        columns, presences = self._columns, self._as_subject(_PRESENT)
        begun = presences[columns.start[presences] <= until]
        if len(presences) and not len(begun):
            return None
        time = min(until, float(columns.end[begun].max())) if len(begun) else until
        unseen = self._going_at(self._as_subject(_OUT_OF_VIEW), time)
        return float(columns.start[unseen].min(initial=time))

    def undisturbed(self, until: float) -> Span:
        """The stretch up to `until` in which it was watched, did not move, and had nothing done to it."""
        columns, camera = self._columns, self._snapshot.coverage.cameras.get(self._camera)
        watched = [start for start, end in (camera.observed if camera else ()) if start <= until <= end]
        presences = self._going_at(self._as_subject(_PRESENT), until)
        actions = [columns.rows_of(word) for word in columns.predicates if word.kind is FactKind.ACTION]
        upsets = np.concatenate([self._as_object(np.concatenate([NO_ROWS, *actions])), self._holdings()])
        upsets = np.concatenate([upsets, self._as_subject(_OUT_OF_VIEW)])
        starts = [
            min(watched, default=until),
            columns.start[presences].max(initial=-math.inf),
            columns.end[upsets[columns.start[upsets] < until]].max(initial=-math.inf),
            self._unmoved_since(until),
        ]
        return Span(min(float(max(starts)), until), until)

    def _unmoved_since(self, until: float) -> float:
        earlier = self._sightings[: bisect_right(self._sightings, until + _SAME_FRAME_SEC, key=time_of)]
        since = -math.inf
        for sighting in reversed(earlier):
            if np.abs(np.subtract(sighting.box, earlier[-1].box)).max() > _MOVED:
                return since
            since = sighting.time
        return -math.inf

    def _sighting_at(self, time: float) -> Sighting | None:
        count = bisect_right(self._sightings, time + _SAME_FRAME_SEC, key=time_of)
        sighting = self._sightings[count - 1] if count else self._place_it_was_found_at(time)
        if sighting is None or sighting.camera != self._camera:
            return None
        if abs(sighting.time - time) <= _SAME_FRAME_SEC:
            return sighting
        presences = self._as_subject(_PRESENT)
        is_there = not len(presences) or len(self._going_at(presences, time))
        if not is_there or len(self._going_at(self._as_subject(_OUT_OF_VIEW), time)):
            return None
        lifted_at = self._columns.start[self._holdings()]
        is_stale = ((sighting.time < lifted_at) & (lifted_at < time - _LIFTED_SEC)).any()
        return None if is_stale else sighting

    def _place_it_was_found_at(self, time: float) -> Sighting | None:
        """A thing is often noticed long after it came, and was then where it was first seen."""
        if not self._sightings or self._entity.label == PERSON:
            return None
        first, holdings = self._sightings[0], self._holdings()
        held = (self._columns.start[holdings] < first.time) & (self._columns.end[holdings] > time)
        return None if held.any() or self._has_turned(time, first.time) else first

    def _has_turned(self, since: float, until: float) -> bool:
        viewpoints = self._snapshot.viewpoints.get(self._camera, ())
        return bisect_right(viewpoints, until, key=time_of) > max(
            bisect_right(viewpoints, since, key=time_of), 1
        )

    def _holdings(self) -> NDArray[np.intp]:
        return self._as_object(self._columns.rows_of(_HOLDING))

    def _as_subject(self, predicate: Predicate) -> NDArray[np.intp]:
        rows = self._columns.rows_of(predicate)
        return np.compress(self._columns.subject[rows] == self._number, rows)

    def _as_object(self, rows: NDArray[np.intp]) -> NDArray[np.intp]:
        columns = self._columns
        return np.compress(
            (columns.object[rows] == self._number) & (columns.confidence[rows] >= LIKELY), rows
        )

    def _going_at(self, rows: NDArray[np.intp], time: float) -> NDArray[np.intp]:
        return np.compress((self._columns.start[rows] <= time) & (time <= self._columns.end[rows]), rows)


def outlines_of(snapshot: Snapshot, entities: list[Entity] | None, camera: str, time: float) -> list[Outline]:
    """The places of these entities in a camera's frame, or with None, of all that is likely to be there."""
    if entities is None:
        outlines = [
            Whereabouts(snapshot, entity, camera).outline_at(time) for entity in _there(snapshot, time)
        ]
    else:
        outlines = [Whereabouts(snapshot, entity, camera).outline_near(time) for entity in entities]
    return [outline for outline in outlines if outline]


def _there(snapshot: Snapshot, time: float) -> list[Entity]:
    columns = snapshot.columns
    rows = columns.rows_of(_PRESENT)
    numbers = np.unique(columns.subject[rows[(columns.start[rows] <= time) & (time <= columns.end[rows])]])
    entities = (snapshot.index.by_number[number] for number in numbers.tolist())
    return [entity for entity in entities if entity and entity.confidence >= LIKELY]
