"""Nodes that are boxes, ovals or wide rings around their names. They are drawn again as discs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from ns_reasoner_ros.maps.pictures.bends import traced
from ns_reasoner_ros.maps.pictures.discs import MAX_DISCS, disc_mask, holes_in, rings_filled
from ns_reasoner_ros.maps.pictures.paper import Sheet, round_kernel, sheet_of
from ns_reasoner_ros.maps.pictures.shapes import Array, Disc, Stroke

_NARROWEST, _TALLEST, _WIDEST = 0.02, 0.35, 0.7
"""As shares of the picture's longer side."""

_CONVEX = 0.93
_MIN_FILL = 0.74
"""Of the box around it. An oval fills 0.79."""

_PALE = 0.68
_RIM = 4
_DISC_SHARE = 0.7


class _Meeting(NamedTuple):
    """Where a line leaves a plate."""

    plate: int
    points: Array


def plates_in(sheet: Sheet) -> list[Array]:
    """The outlines of the plates on a sheet, from the top down."""
    filled, side = rings_filled(sheet.ink), max(sheet.ink.shape)
    # A pale fill is ink in some places and not in others, so its frame is sought in the darker ink too.
    for ink in (sheet.ink, np.asarray(sheet.colours.min(axis=2) < _PALE, np.uint8)):
        for hole in holes_in(ink):
            if _is_named_plate(ink, hole):
                cv2.fillConvexPoly(filled, cv2.convexHull(hole), (1,))
    depth = cv2.distanceTransform(np.pad(filled, 1), cv2.DIST_L2, 5)[1:-1, 1:-1]
    deep = depth[depth > _NARROWEST * side / 2]
    if not len(deep):
        return []
    # This opening takes off the lines and the arrows' heads.
    radius = 0.9 * np.median(deep)
    cores = depth > radius
    solid = cv2.distanceTransform(np.asarray(~cores, np.uint8), cv2.DIST_L2, 5) <= radius
    outlines = cv2.findContours(solid.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    found = [outline for outline in outlines[::-1] if _is_plate(outline, side)]
    return found if 2 <= len(found) <= MAX_DISCS else []


def as_discs(sheet: Sheet, plates: Sequence[Array]) -> tuple[Sheet, list[Disc], list[Stroke]]:
    """A sheet with a disc in place of each plate and its lines drawn on to that, and the plainest lines."""
    boxes = [cv2.minAreaRect(plate) for plate in plates]
    heights = [min(size) for _, size, _ in boxes]
    discs = [Disc(x, y, _DISC_SHARE * min(heights) / 2) for (x, y), _, _ in boxes]
    # With the corners, which the opening cut off.
    rim = _RIM + 0.1 * float(np.median(heights))
    bodies, meetings = np.zeros(sheet.ink.shape, np.bool_), []
    for place, plate in enumerate(plates):
        x, y, w, h = cv2.boundingRect(plate)
        reach = round(rim) + 2 * _RIM
        left, top = max(x - reach, 0), max(y - reach, 0)
        box = np.s_[top : y + h + reach, left : x + w + reach]
        body, own = _body_and_meetings(sheet.ink[box], plate - (left, top), rim)
        bodies[box] |= body
        meetings += [_Meeting(place, np.add(points, (left, top))) for points in own]
    # A hairline has no colour of its own until it is widened.
    pixels = cv2.erode((255 * sheet.colours).astype(np.uint8), round_kernel(3))
    colours = [_colour_at(pixels, meeting.points) for meeting in meetings]
    width = max(round(np.percentile([len(meeting.points) for meeting in meetings] or [0], 25) / _RIM), 2)
    pixels[bodies] = 255
    for meeting, colour in zip(meetings, colours, strict=True):
        ends = np.array([meeting.points.mean(axis=0), discs[meeting.plate][:2]])
        cv2.polylines(pixels, [(16 * ends).astype(np.int32)], False, colour.tolist(), width, cv2.LINE_AA, 4)
    pixels[disc_mask(pixels.shape, discs, 1) > 0] = 0
    return sheet_of(pixels), discs, list(_lone_strokes(sheet.ink & ~bodies, discs, meetings, width, pixels))


def _colour_at(pixels: Array, points: Array) -> Array:
    return np.asarray(np.percentile(pixels[points[:, 1], points[:, 0]], 25, axis=0))


def _lone_strokes(
    ink: Array, discs: Sequence[Disc], meetings: Sequence[_Meeting], width: float, pixels: Array
) -> Iterator[Stroke]:
    """Those that touch no other, and so are followed however they bend."""
    _, parts, stats, _ = cv2.connectedComponentsWithStats(ink)
    owners = np.array([parts[meeting.points[:, 1], meeting.points[:, 0]].max() for meeting in meetings])
    for part in set(owners.tolist()) - {0}:
        own = [meetings[index] for index in np.flatnonzero(owners == part).tolist()]
        if len(own) == 2 and own[0].plate != own[1].plate:
            x, y, w, h, _ = stats[part]
            points = np.argwhere(parts[y : y + h, x : x + w] == part)[:, ::-1] + (x, y)
            colour = _colour_at(pixels, points) / 255
            yield from traced(points, discs, (own[0].plate, own[1].plate), width, colour)


def _body_and_meetings(ink: Array, plate: Array, rim: float) -> tuple[Array, list[Array]]:
    """The mask of the plate up to `rim` beyond its outline, and the points where each line leaves that."""
    outside = np.ones_like(ink)
    cv2.drawContours(outside, [plate], 0, (0,), cv2.FILLED)
    gaps = cv2.distanceTransform(outside, cv2.DIST_L2, 5)
    near: Array = ink & (gaps <= rim + _RIM)
    parts = cv2.connectedComponents(near)[1]
    meets = np.isin(parts, parts[gaps < _RIM]) & (near > 0)
    passes = cv2.dilate(np.where(meets, 0, near), round_kernel(3)) > 0
    count, parts = cv2.connectedComponents(np.asarray(meets & (gaps > rim), np.uint8))
    return (gaps <= rim) & ~passes, [np.argwhere(parts == part)[:, ::-1] for part in range(1, count)]


def _is_named_plate(ink: Array, hole: Array) -> bool:
    x, y, w, h = cv2.boundingRect(hole)
    # Lines may enclose such a shape too, but leave its middle empty.
    middle = ink[y + h // 3 : y + h - h // 3, x + w // 3 : x + w - w // 3]
    return _is_plate(hole, max(ink.shape)) and bool(middle.any())


def _is_plate(outline: Array, side: int) -> bool:
    _, _, w, h = cv2.boundingRect(outline)
    if not (_NARROWEST * side < min(w, h) and h < _TALLEST * side and w < _WIDEST * side):
        return False
    hull = cv2.contourArea(cv2.convexHull(outline))
    is_convex = cv2.contourArea(outline) > _CONVEX * hull
    return bool(is_convex and hull > _MIN_FILL * np.prod(cv2.minAreaRect(outline)[1]))
