"""Sets of pixels of the small picture."""

from collections.abc import Iterable, Iterator
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.perception.rect import Rect

Mask = NDArray[np.bool_]


@cache
def _disc(radius: int) -> NDArray[np.uint8]:
    shape = cv2.MORPH_ELLIPSE if radius < 4 else cv2.MORPH_RECT  # A square is far quicker.
    return np.asarray(cv2.getStructuringElement(shape, (2 * radius + 1,) * 2), np.uint8)


def grown(mask: Mask, radius: int) -> Mask:
    """The mask widened by `radius` pixels."""
    return np.asarray(cv2.dilate(mask.view(np.uint8), _disc(radius))).view(np.bool_)


def shrunk(mask: Mask, radius: int) -> Mask:
    """The mask narrowed by `radius` pixels."""
    return np.asarray(cv2.erode(mask.view(np.uint8), _disc(radius))).view(np.bool_)


def bridged(mask: Mask, radius: int) -> Mask:
    """The mask with its narrow gaps closed."""
    return shrunk(grown(mask, radius), radius)


def filled(mask: Mask) -> Mask:
    """The mask with its holes filled."""
    outlines, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return np.asarray(cv2.drawContours(np.zeros(mask.shape, np.uint8), outlines, -1, 1, -1)).view(np.bool_)


def pieces(mask: Mask, min_area: float) -> Iterator[Mask]:
    """The mask's connected parts, largest first."""
    _, numbers, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    areas = stats[1:, cv2.CC_STAT_AREA]
    for index in np.argsort(-areas, kind="stable"):
        if areas[index] >= min_area:
            yield numbers == index + 1


def area(mask: Mask) -> int:
    """The number of pixels in the mask."""
    return int(np.count_nonzero(mask))


def share(mask: Mask, other: Mask) -> float:
    """How much of the first lies in the second."""
    return area(mask & other) / max(area(mask), 1)


def bounds_of(mask: Mask) -> Rect:
    """The smallest rectangle around the mask."""
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    return Rect(left, top, left + width, top + height)


def window(rect: Rect) -> tuple[slice, slice]:
    """The rows and columns of a rectangle, as an index into a picture."""
    left, top, right, bottom = (max(round(edge), 0) for edge in rect)
    return slice(top, bottom), slice(left, right)


def mask_of(rect: Rect, shape: tuple[int, ...]) -> Mask:
    """The mask of a rectangle in a picture of this shape."""
    mask = np.zeros(shape[:2], np.bool_)
    mask[window(rect)] = True
    return mask


def cover(rect: Rect, mask: Mask) -> float:
    """How much of the rectangle's part in the picture lies in the mask."""
    part = mask[window(rect)]
    return area(part) / max(part.size, 1)


def union(parts: Iterable[Mask], shape: tuple[int, ...]) -> Mask:
    """The pixels that are in any of the masks."""
    whole = np.zeros(shape[:2], np.bool_)
    for part in parts:
        whole |= part
    return whole
