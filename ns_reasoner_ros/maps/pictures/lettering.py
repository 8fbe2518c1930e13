"""Lifting the lettering off a diagram, by dividing out the nodes and lines that it is written over."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from ns_reasoner_ros.maps.pictures.discs import disc_mask
from ns_reasoner_ros.maps.pictures.shapes import Array, Disc, Stroke
from ns_reasoner_ros.maps.pictures.strokes import frame_of, sampled, stroke_mask

_BLUR = 4
"""How far beyond its edge a shape may still darken the paper."""

_DARKEST_GROUND = 0.3
"""No letter shows on a darker one, and dividing by it would turn its noise into marks."""

_MIN_CONTRAST = 0.2
_SPILL = 8
"""How many radii to each side a name that is written across a node may reach."""


class Lettering(NamedTuple):
    """A diagram's text in three grey pictures, dark on 1."""

    grey: Array
    """The picture as it is."""
    whole: Array
    """With only its text and faint traces of the rest, for reading."""
    bare: Array
    """With no such traces, but with letters thinned where they cross a line, for finding words."""


def lettering(grey: Array, discs: Sequence[Disc], strokes: Sequence[Stroke]) -> Lettering:
    """The text of a grey picture, with these discs and strokes divided out."""
    ground = np.ones_like(grey)
    for stroke in strokes:
        if len(stroke.path) == 2:
            _add_straight(ground, grey, stroke)
        else:
            along = stroke_mask(grey.shape, [stroke], 1) > 0
            ground[along] = np.minimum(ground[along], np.percentile(grey[along], 25))
    for disc in discs:
        _add_disc(ground, grey, disc)
    # Shapes are placed to about a pixel, and what is left of an edge would be taken for a word.
    widened = cv2.erode(ground, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    outside = disc_mask(grey.shape, discs, 0.75) == 0
    whole, bare = (
        np.where(outside, 1 - np.maximum(shade - grey, 0) / np.maximum(shade + 0.02, _DARKEST_GROUND), 1)
        for shade in (ground, widened)
    )
    return Lettering(grey, whole, bare)


def has_text(grey: Array, disc: Disc) -> bool:
    """Whether something is written across the disc's middle."""
    middle = _within(grey, disc, 0.55)
    return bool(np.ptp(np.percentile(middle, (3, 97))) > _MIN_CONTRAST)


def inside(text: Lettering, disc: Disc) -> Array:
    """The text in a node, dark on 1 whichever way round it is written. Its middle is the node's.

    Dark text may run over the node's edge, so this reaches well to both sides.
    """
    reach = round(0.9 * disc.radius), round(_SPILL * disc.radius)
    size = 2 * reach[1] + 1, 2 * reach[0] + 1
    grey, outer = (cv2.getRectSubPix(pixels, size, disc[:2]) for pixels in (text.grey, text.whole))
    core = _within(text.grey, disc, 0.7)
    darkest, fill, lightest = np.percentile(core, (1, 50, 99))
    centre = [Disc(reach[1], reach[0], disc.radius)]
    if lightest - fill > fill - darkest:
        light = (grey - fill) / max(lightest - fill, _MIN_CONTRAST) * disc_mask(grey.shape, centre, 0.88)
        return np.asarray(1 - light.clip(0, 1))
    dark = (fill - grey) / max(fill - darkest, _MIN_CONTRAST)
    return np.where(disc_mask(grey.shape, centre, 0.8) > 0, 1 - dark.clip(0, 1), outer)


def on_plate(grey: Array, outline: Array) -> Array:
    """The text within an outline, dark on 1 whichever way round it is written, cut to the outline's box."""
    x, y, w, h = cv2.boundingRect(outline)
    mask = np.zeros((h + 2, w + 2), np.uint8)
    cv2.drawContours(mask, [outline], 0, (1,), cv2.FILLED, offset=(1 - x, 1 - y))
    within = cv2.distanceTransform(mask, cv2.DIST_L2, 5)[1:-1, 1:-1] > 2 + 0.08 * min(w, h)
    patch = grey[y : y + h, x : x + w]
    contrast = np.abs(patch - np.median(patch[within])) * within
    return np.asarray(1 - contrast / max(float(contrast.max()), 2 * _MIN_CONTRAST))


def _within(grey: Array, disc: Disc, share: float) -> Array:
    index, points = _window(grey.shape, np.array([disc[:2]]), disc.radius)
    return np.asarray(grey[index][np.linalg.norm(points - disc[:2], axis=2) <= share * disc.radius])


def _window(shape: Sequence[int], points: Array, reach: float) -> tuple[tuple[slice, slice], Array]:
    """The pixels around some points, as an index and as (h, w, 2) coordinates."""
    left, top = np.maximum(points.min(axis=0) - reach, 0).astype(int)
    right, bottom = np.minimum(points.max(axis=0) + reach + 1, shape[::-1]).astype(int)
    grid = np.meshgrid(np.arange(left, right, dtype=np.float32), np.arange(top, bottom, dtype=np.float32))
    return (slice(top, bottom), slice(left, right)), np.dstack(grid)


def _add_straight(ground: Array, grey: Array, stroke: Stroke) -> None:
    start, reach = stroke.path[0], stroke.width / 2 + _BLUR
    length, along, across = frame_of(*stroke.path)
    offsets = np.arange(-reach, reach + 0.5, 0.5)
    strip = sampled(grey, start + np.arange(length)[:, None, None] * along + offsets[:, None] * across)
    profile = np.percentile(strip, 60, axis=0)
    index, points = _window(grey.shape, stroke.path, reach)
    shade = np.interp((points - start) @ across, offsets, profile, left=1, right=1)
    shade[np.abs((points - start) @ along - length / 2) > length / 2] = 1
    ground[index] = np.minimum(ground[index], shade)


def _add_disc(ground: Array, grey: Array, disc: Disc) -> None:
    index, points = _window(grey.shape, np.array([disc[:2]]), 1.2 * disc.radius + _BLUR)
    distances = np.linalg.norm(points - disc[:2], axis=2)
    rings = np.arange(round(1.2 * disc.radius + _BLUR))
    turn = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    around = disc[:2] + rings[:, None, None] * np.column_stack([np.cos(turn), np.sin(turn)])
    profile = np.median(sampled(grey, around), axis=1)
    ground[index] = np.minimum(ground[index], np.interp(distances, rings, profile, right=1))
