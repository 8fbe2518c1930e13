"""Where a moved thing ends up, as a position and as a box in a picture."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ns_reasoner_ros.effects.state import NEAR, ON, State
from ns_reasoner_ros.reasoning.operations.space import NEAR_FACTOR
from ns_reasoner_ros.world.facts import Box, Position, Sighting

BETWEEN = "between"
OPPOSITE_WAYS = {"left of": "right of", "in front of": "behind", "above": "below"}
OPPOSITE_WAYS |= {other: one for one, other in OPPOSITE_WAYS.items()}

_WAYS = {"behind": (1, 0, 0), "left of": (0, 1, 0), "above": (0, 0, 1)}
_WAYS |= {OPPOSITE_WAYS[word]: (-x, -y, -z) for word, (x, y, z) in _WAYS.items()}
_WAYS |= {ON: _WAYS["above"], NEAR: _WAYS["right of"]}

_MAX_GAP_M = 0.3
_GAP_IN_PICTURE = 0.02
_SHARE_OF_ROOM = 0.25
"""Of the way to the anchor's nearest neighbour, so that nothing stands between the two."""


class Spot(NamedTuple):
    """Where a thing is in space and in a picture, as far as either is known."""

    position: Position | None = None
    sighting: Sighting | None = None


def spot_of(state: State, thing: str) -> Spot:
    """Where a thing is in this state."""
    return Spot(state.entities[thing].position, state.sightings.get(thing))


def spot_by(state: State, thing: str, relation: str, anchors: Sequence[str], heading: complex) -> Spot:
    """Just beyond the last of the anchors. `heading` is the viewer's "away" in the frame of the positions."""
    away, left, up = _WAYS.get(relation, (0, 0, 0))
    level = complex(away, left) * heading
    way = (level.real, level.imag, up)
    positions = [at for anchor in anchors if (at := state.entities[anchor].position)]
    position = sighting = None
    if len(positions) == len(anchors):
        start = _outermost(positions, way, relation)
        others = (entity.position for entity in state.entities.values() if entity.id != thing)
        room = min((math.dist(start, at) for at in others if at and at != start), default=math.inf)
        x, y, z = (a + b * min(_MAX_GAP_M, _SHARE_OF_ROOM * room) for a, b in zip(start, way, strict=True))
        position = (x, y, z)
    seen = [state.sightings[anchor] for anchor in anchors if anchor in state.sightings]
    if len(seen) == len(anchors) and len({sighting.camera for sighting in seen}) == 1:
        across, down = -left, -(away + up)
        x, y = _outermost([_foot(sighting.box) for sighting in seen], (across, down), relation)
        own = state.sightings.get(thing, seen[0]).box
        if up:
            # Above and below compare the boxes' middles.
            y += ((own[3] - own[1]) - (seen[0].box[3] - seen[0].box[1])) / 2
        box = _standing_at(own, x + across * _GAP_IN_PICTURE, y + down * _GAP_IN_PICTURE)
        sighting = replace(seen[0], box=box)
    return Spot(position, sighting)


def _outermost(points: Sequence[tuple[float, ...]], way: Sequence[float], relation: str) -> tuple[float, ...]:
    if relation == BETWEEN:
        return tuple(sum(values) / len(points) for values in zip(*points, strict=True))
    return max(points, key=lambda point: sum(a * b for a, b in zip(point, way, strict=True)))


def _foot(box: Box) -> tuple[float, float]:
    return (box[0] + box[2]) / 2, box[3]


def _standing_at(box: Box, x: float, y: float) -> Box:
    half_width = (box[2] - box[0]) / 2
    return x - half_width, y - (box[3] - box[1]), x + half_width, y


def moved_to(state: State, thing: str, moving: Iterable[str], spot: Spot) -> State:
    """Those that move with it keep their offsets. Where the new spot is not known, nor is any of theirs."""
    entities, sightings = dict(state.entities), dict(state.sightings)
    origin = state.entities[thing].position
    for each in moving:
        position, old = spot.position, entities[each].position
        if position and origin and old and each != thing:
            x, y, z = (new + at - start for new, at, start in zip(position, old, origin, strict=True))
            position = (x, y, z)
        entities[each] = replace(entities[each], position=position)
        seen = sightings.pop(each, None)
        if spot.sighting:
            box = _standing_at((seen or spot.sighting).box, *_foot(spot.sighting.box))
            sightings[each] = replace(spot.sighting, entity=each, box=box, position=position)
    return replace(state, entities=entities, sightings=sightings)


def lies(state: State, thing: str, relation: str, anchor: str, heading: complex) -> bool | None:
    """Whether it is near the anchor or in that direction from it, by their places. None if they have none."""
    here, there = spot_of(state, thing), spot_of(state, anchor)
    away, left, up = _WAYS[relation]
    if here.position and there.position:
        if relation == NEAR:
            others = (entity.position for entity in state.entities.values() if entity.id != anchor)
            nearest = min(math.dist(there.position, at) for at in others if at)
            return math.dist(here.position, there.position) <= NEAR_FACTOR * nearest
        level = complex(away, left) * heading
        way = (level.real, level.imag, up)
        return sum((a - b) * c for a, b, c in zip(here.position, there.position, way, strict=True)) > 0
    if (
        here.sighting
        and there.sighting
        and here.sighting.camera == there.sighting.camera
        and relation != NEAR
    ):
        (x, y), (anchor_x, anchor_y) = _foot(here.sighting.box), _foot(there.sighting.box)
        return (anchor_x - x) * left + (anchor_y - y) * (away + up) > 0
    return None
