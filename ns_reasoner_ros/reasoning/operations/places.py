"""Where things are, in one frame that they can be compared in: x away, y to the left, z up."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.values import Doubt, Floats, NoAnswerError
from ns_reasoner_ros.world.facts import Pose, Position, Sighting

_time_of = attrgetter("time")

_STEEP = 0.5
"""A camera whose axis has less than this along the floor looks down, and faces the top of its picture."""


@dataclass(frozen=True, slots=True)
class Places:
    """Entities' positions or sizes, with a doubt if one is not known."""

    points: Floats
    """One row for each entity, by number. NaN where its place is unknown or was not asked for."""
    doubt: Doubt | None


def sighting_of(context: Context, number: int, *, at_end: bool) -> Sighting | None:
    """Where it was at the end of the window, or else where it first was in it."""
    sightings = context.snapshot.sightings.get(context.entity(number).id, ())
    by_then = bisect_right(sightings, context.window.end, key=_time_of)
    if not by_then:
        return None
    return sightings[
        by_then - 1 if at_end else max(0, bisect_right(sightings, context.window.start, key=_time_of) - 1)
    ]


def require_remembered(context: Context, number: int, *, at_end: bool) -> None:
    """Its oldest sighting that is left must not pass for where it was before that."""
    window, sightings = context.window, context.snapshot.sightings.get(context.entity(number).id)
    if sightings and (doubt := window.looks_doubt(at_end=at_end)):
        asked = window.end if at_end else window.start
        if asked < sightings[0].time <= (window.coverage.details_forgotten_until or 0.0):
            raise NoAnswerError(doubt.reason, doubt.cause)


def position_of(context: Context, number: int, sighting: Sighting | None) -> Position | None:
    """An entity's position at a sighting, if that is known."""
    if sighting is None and context.snapshot.sightings.get(context.entity(number).id):
        return None  # The entity's own position is its latest, which is later than was asked about.
    return sighting.position if sighting and sighting.position else context.entity(number).position


def _viewer_pose(context: Context, sightings: Iterable[Sighting | None]) -> Pose | None:
    """Of the camera that made the latest of these sightings, at that time."""
    latest = max((seen for seen in sightings if seen and seen.position), key=_time_of, default=None)
    viewpoint = context.snapshot.viewpoint_of(latest) if latest else None
    return viewpoint.pose if viewpoint else None


def heading_at(context: Context, sighting: Sighting | None) -> complex:
    """The viewer's "away" at a sighting, as a unit vector on the floor of the World's frame."""
    pose = _viewer_pose(context, [sighting]) if context.snapshot.frame_id else None
    return _heading(pose) if pose else 1


def _heading(pose: Pose) -> complex:
    x, y, z, w = pose[3:]
    ahead = complex(2 * (x * z + y * w), 2 * (y * z - x * w))
    if abs(ahead) < _STEEP:
        ahead = 1j * complex(1 - 2 * (y * y + z * z), 2 * (x * y + z * w))
    return ahead / (abs(ahead) or 1.0)


def _as_viewed(position: Position, pose: Pose) -> Position:
    """Only the camera's heading counts, so that a tilted camera leaves "above" vertical."""
    level = complex(position[0] - pose[0], position[1] - pose[1]) * _heading(pose).conjugate()
    return level.real, level.imag, position[2] - pose[2]


def _point_in_picture(context: Context, sighting: Sighting) -> Position:
    viewpoint = context.snapshot.viewpoint_of(sighting)
    across, down = viewpoint.offset if viewpoint else (0.0, 0.0)
    left, top, right, bottom = sighting.box
    # On a floor or a table, what stands further away has its foot higher in the picture.
    return -(bottom + down), -((left + right) / 2 + across), -((top + bottom) / 2 + down)


def places_of(context: Context, numbers: Sequence[int], *, at_end: bool, viewed: bool = True) -> Places:
    """`viewed` asks for the viewer's directions, which in a fixed frame need the camera's pose."""
    for number in numbers:
        require_remembered(context, number, at_end=at_end)
    sightings = {number: sighting_of(context, number, at_end=at_end) for number in numbers}
    known: dict[int, Position] = {}
    pose = _viewer_pose(context, sightings.values()) if viewed and context.snapshot.frame_id else None
    if pose or not viewed or context.snapshot.frame_id is None:
        positions = ((number, position_of(context, number, seen)) for number, seen in sightings.items())
        known = {number: _as_viewed(at, pose) if pose else at for number, at in positions if at}
    cameras = Counter(seen.camera for seen in sightings.values() if seen)
    if len(known) < len(sightings) and cameras:
        camera, count = cameras.most_common(1)[0]
        if count > len(known):
            seen_by_it = ((n, seen) for n, seen in sightings.items() if seen and seen.camera == camera)
            known = {number: _point_in_picture(context, seen) for number, seen in seen_by_it}
    points = np.full((len(context.real), 3), np.nan)
    if known:
        points[list(known)] = list(known.values())
    lost = next((number for number in sightings if number not in known), None)
    if lost is None:
        return Places(points, None)
    return Places(points, Doubt(Cause.NOT_LOOKED_FOR, f"the place of {context.name(lost)} is not known"))
