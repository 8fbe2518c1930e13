"""Sorting strokes into lines by their colour, and naming it."""

import colorsys
from bisect import bisect
from collections.abc import Sequence

import cv2
import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from ns_reasoner_ros.maps.pictures.shapes import Array, Line, Stroke

_ONE_LINE, _TWO_LINES = 5.0, 17.0
"""Colours nearer than the first are surely one line's, and those farther than the second surely not."""

_GREY, _HAIRLINE = 0.08, 5.0
_HUE_LIMITS = (14, 42, 70, 165, 195, 255, 295, 345)
_HUE_NAMES = ("red", "orange", "yellow", "green", "cyan", "blue", "purple", "pink", "red")


def lines_of(strokes: Sequence[Stroke]) -> tuple[Line, ...]:
    """The strokes grouped by colour, each group with its colour's name."""
    colours = np.array([stroke.colour for stroke in strokes], np.float32)
    # How dark a hairline looks depends on how it falls on the pixels.
    hairlines = (np.ptp(colours, axis=1) < _GREY) & [stroke.width < _HAIRLINE for stroke in strokes]
    if hairlines.any():
        colours[hairlines] = np.median(colours[hairlines], axis=0)
    points = _comparable(colours)
    groups = _groups(points)
    centres = np.array([np.median(points[group], axis=0) for group in groups])
    lines = []
    for group, centre in zip(groups, centres, strict=True):
        spread = float(np.linalg.norm(points[group] - centre, axis=1).max())
        gap = min(sorted(np.linalg.norm(centres - centre, axis=1))[1:], default=np.inf)
        apart = np.interp(gap / (spread + 1.5), (1.0, 3.0), (0.6, 0.99))
        whole = np.interp(spread, (_ONE_LINE, _TWO_LINES), (0.99, 0.6))
        members = tuple(strokes[index] for index in group)
        name = _name(np.median([stroke.colour for stroke in members], axis=0))
        lines.append(Line(name, members, float(min(apart, whole))))
    return tuple(lines)


def _comparable(colours: Array) -> Array:
    """Lab, with lightness and strength counting for less than hue, since blur pales a line."""
    lightness, a, b = cv2.cvtColor(colours[None], cv2.COLOR_RGB2Lab)[0].T
    shrink = 6 / np.sqrt(np.hypot(a, b) + 10)
    return np.column_stack([0.6 * lightness, a * shrink, b * shrink])


def _groups(points: Array) -> list[Array]:
    if len(points) < 2:
        return [np.arange(len(points))]
    tree = linkage(points, "average")
    # A clean picture tells close colours apart, and a photograph scatters one colour more widely.
    scatter = float(np.percentile(tree[:, 2], 50))
    numbers = fcluster(tree, np.clip(_ONE_LINE + 5 * scatter, _ONE_LINE, 12), "distance")
    return [np.flatnonzero(numbers == number) for number in dict.fromkeys(numbers)]


def _name(colour: Array) -> str:
    hue, saturation, value = colorsys.rgb_to_hsv(*colour)
    if saturation < 0.15 or value < 0.2:
        return "black" if value < 0.3 else "gray"
    name = _HUE_NAMES[bisect(_HUE_LIMITS, 360 * hue)]
    if name in ("red", "orange") and value < 0.72 and (name == "orange" or saturation < 0.62):
        return "brown"
    return "olive" if name == "yellow" and value < 0.83 else name
