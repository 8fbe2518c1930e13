"""Finding the nodes: compact blobs or rings, thicker than any line."""

import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from ns_reasoner_ros.maps.pictures.shapes import Array, Disc

MAX_DISCS = 180

_MIN_RADIUS = 3.5
_SMALLEST, _LARGEST = 0.68, 1.7
"""The radii that one diagram's nodes may have, as shares of their usual one."""

_ROUND = 0.5
_FULL = 0.85
_SOLID = 0.9
_SIZES_TRIED = 3
_TURN = np.linspace(0, 2 * np.pi, 32, endpoint=False)


def disc_sets(ink: Array) -> Iterator[list[Disc]]:
    """The blobs of one size after another, the likeliest first, since letters and junctions are blobs too."""
    depth = cv2.distanceTransform(np.pad(rings_filled(ink), 1), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    depth = depth[1:-1, 1:-1]
    blobs = [blob for blob in _blobs(depth) if _roundness(depth, blob) > _ROUND / 2]
    compact = [blob for blob in blobs if _is_compact(depth, blob)]
    radii = np.array([blob.radius for blob in compact if _roundness(depth, blob) > _ROUND])
    for _ in range(_SIZES_TRIED):
        alike = np.abs(np.log(radii[:, None] / radii)) < 0.2
        weights = (alike.sum(axis=1) - 1) * radii**3
        if not weights.any():
            return
        usual = float(np.median(radii[alike[weights.argmax()]]))
        # Nodes that touch are not compact, but they have the full size.
        found = [blob for blob in blobs if _SMALLEST < blob.radius / usual < _LARGEST]
        large = [blob for blob in found if blob.radius > _FULL * usual]
        full = [blob for blob in large if _is_compact(depth, blob, sides=0.75)]
        # A smaller blob beside a node is its label, run together with its lines.
        small = [blob for blob in compact if blob in found and blob.radius <= _FULL * usual]
        apart = [blob for blob in small if all(math.dist(blob[:2], big[:2]) > 2.5 * usual for big in full)]
        found = full + apart
        if 2 <= len(found) <= MAX_DISCS and np.median([_roundness(depth, blob) for blob in found]) > _ROUND:
            yield sorted(found, key=lambda blob: (blob.y, blob.x))
        radii = radii[np.abs(np.log(radii / usual)) >= 0.2]


def disc_mask(shape: Sequence[int], discs: Sequence[Disc], scale: float, margin: float = 0) -> Array:
    """The mask of the discs, with each radius times `scale` and plus `margin`."""
    mask = np.zeros(shape[:2], np.uint8)
    for x, y, radius in discs:
        cv2.circle(mask, (round(x), round(y)), round(radius * scale + margin), (1,), cv2.FILLED)
    return mask


def holes_in(ink: Array) -> list[Array]:
    """The outlines of the patches of paper that ink encloses."""
    contours, hierarchy = cv2.findContours(ink, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    return [contour for place, contour in enumerate(contours) if hierarchy[0, place, 3] >= 0]


def rings_filled(ink: Array) -> Array:
    """The ink with each ring filled, and the specks that letters or glare leave in a blob."""
    filled = ink.copy()
    for hole in holes_in(ink):
        radius = cv2.minEnclosingCircle(hole)[1]
        is_round = cv2.contourArea(hole) > 0.74 * np.pi * radius**2
        is_small = radius < max(ink.shape) / 20
        if radius < 2 or (is_small and (is_round or _is_letter(ink, hole))):
            cv2.drawContours(filled, [hole], 0, (1,), cv2.FILLED)
    return filled


def _is_letter(ink: Array, hole: Array) -> bool:
    """A light one on a solid ground. The gap between a label and a line has paper close by."""
    x, y, w, h = cv2.boundingRect(hole)
    margin = h // 2 + 2
    above, below = (ink[max(top, 0) : top + margin, x : x + w] for top in (y - margin + 1, y + h - 1))
    return bool(min(above.mean(), below.mean()) > _SOLID)


def _blobs(depth: Array) -> list[Disc]:
    peaks = (depth >= _MIN_RADIUS) & (depth >= cv2.dilate(depth, np.ones((7, 7), np.uint8)))
    ys, xs = peaks.nonzero()
    taken = np.zeros(depth.shape, np.uint8)
    found: list[Disc] = []
    for place in np.argsort(-depth[ys, xs], kind="stable"):
        x, y = int(xs[place]), int(ys[place])
        if not taken[y, x] and len(found) < 10 * MAX_DISCS:
            found.append(_centred(depth, x, y))
            cv2.circle(taken, (x, y), round(1.1 * float(depth[y, x])), (1,), cv2.FILLED)
    return found


def _centred(depth: Array, x: int, y: int) -> Disc:
    """A disc seen at a slant has a ridge for a peak, and its centre is the middle of that."""
    radius = float(depth[y, x])
    reach = int(radius / 2)
    left, top = max(x - reach, 0), max(y - reach, 0)
    summit = cv2.moments(np.maximum(depth[top : y + reach + 1, left : x + reach + 1] - 0.8 * radius, 0))
    return Disc(left + summit["m10"] / summit["m00"], top + summit["m01"] / summit["m00"], radius)


def _around(depth: Array, disc: Disc, distance: float) -> Array:
    xs = (disc.x + distance * np.cos(_TURN)).round().clip(0, depth.shape[1] - 1)
    ys = (disc.y + distance * np.sin(_TURN)).round().clip(0, depth.shape[0] - 1)
    return np.asarray(depth[ys.astype(int), xs.astype(int)])


def _roundness(depth: Array, disc: Disc) -> float:
    """The share of its outline that is a circle's, which for a blot in a photograph is small."""
    return float((_around(depth, disc, 1.25 * disc.radius + 0.5) == 0).mean())


def _is_compact(depth: Array, disc: Disc, sides: float = 1.0) -> bool:
    """Whether it ends on that share of its sides, as a thick line or a word does not."""
    around = _around(depth, disc, 1.3 * disc.radius) / disc.radius
    goes_on = around > 0.6
    is_a_band = (goes_on & np.roll(goes_on, len(_TURN) // 2)).any()
    return bool(1 - goes_on.mean() >= sides and not is_a_band and (around < 0.15).mean() > 0.2)
