"""Noticing one-way lines, by trying arrowheads of many shapes where each line meets a node."""

from collections.abc import Sequence
from functools import cache
from itertools import product

import numpy as np

from ns_reasoner_ros.maps.pictures.paper import Sheet
from ns_reasoner_ros.maps.pictures.shapes import Array, Stroke
from ns_reasoner_ros.maps.pictures.strokes import frame_of, sampled

_LENGTHS = np.geomspace(8, 48, 14)
_SPREADS = (0.3, 0.38, 0.48, 0.6, 0.75)
"""Half the width of a head, over its length."""

_GAPS, _SHIFTS, _TILTS = (-3, -1, 1, 3, 5, 8), (-1.5, 0, 1.5), (-0.15, 0, 0.15)
"""How far a tip may be from the node and from the line's middle, and a head turned from the line."""

_CLEARANCE = 3
_REACH = 70
"""In pixels, how far around a line's end is looked at. The largest head fits within it."""

_SAME_HUE, _MIN_STRENGTH = 0.95, 0.35
"""A head has its line's ink: so near in hue, as a cosine, and at least this share as strong."""


def has_one_way_stroke(sheet: Sheet, nodes: Array, strokes: Sequence[Stroke]) -> bool:
    """Whether some stroke has an arrowhead at just one end. `nodes` is the mask of the nodes."""
    return any(
        _starts_with_head(sheet, nodes, stroke.path, stroke.colour)
        != _starts_with_head(sheet, nodes, stroke.path[::-1], stroke.colour)
        for stroke in strokes
    )


def _starts_with_head(sheet: Sheet, nodes: Array, path: Array, colour: Array) -> bool:
    lengths = np.r_[0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum()]
    way = np.column_stack([np.interp(np.arange(lengths[-1]), lengths, axis) for axis in path.T])
    # From where it leaves the node.
    way = way[sampled(nodes, way[None])[0].argmin() :]
    _, along, across = frame_of(way[0], way[:20][-1])
    steps = np.arange(-_REACH, _REACH)
    # Ink is measured by the light that it takes away, so that a paled edge keeps its hue.
    ink = 1 - sampled(sheet.colours, way[0] + steps[:, None, None] * along + steps[:, None] * across)
    strength, full = np.linalg.norm(ink, axis=2), np.linalg.norm(1 - colour)
    is_its_ink = (ink @ (1 - colour) > _SAME_HUE * strength * full) & (strength > _MIN_STRENGTH * full)
    barbs, around = (is_its_ink[points[..., 0], points[..., 1]] for points in _heads())
    return bool((barbs.all(axis=1) & ~around.any(axis=1)).any())


@cache
def _heads() -> tuple[Array, Array]:
    """For each head, points on its two barbs, and points beside and behind them that must be clear.

    They are pixels along and across a line that leaves its node at (_REACH, _REACH).
    """
    barbs, around = [], []
    for length, spread in product(_LENGTHS, _SPREADS):
        half = spread * length
        barb = [(share * length, share * half) for share in np.linspace(0.4, 1, 6)]
        beside = [(along, across + _CLEARANCE) for along, across in barb[1::2]]
        behind = [(length + _CLEARANCE + back, half + out) for back in (0, 2, 4) for out in (-1, 1)]
        barbs.append(_placements(barb))
        around.append(_placements(beside + behind))
    return np.concatenate(barbs), np.concatenate(around)


def _placements(one_side: Sequence[tuple[float, float]]) -> Array:
    """(placements, points, 2): the points and their mirror image, at each gap, shift and tilt."""
    along, across = np.concatenate([one_side, np.multiply(one_side, (1, -1))]).T
    placings = product(_GAPS, _SHIFTS, _TILTS)
    points = [np.column_stack([gap + along, shift + across + tilt * along]) for gap, shift, tilt in placings]
    return np.asarray(np.round(points).astype(int) + _REACH)
