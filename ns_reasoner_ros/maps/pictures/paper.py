"""Telling ink from paper, under any light."""

from typing import NamedTuple

import cv2
import numpy as np

from ns_reasoner_ros.maps.pictures.shapes import Array

_MIN_INK = 0.2
"""The share of some channel's light that ink takes away."""

_MIN_PATCH = 150
_COARSE_SIDE = 200
_WIDEST_MARK = 35
"""In coarse pixels. Anything wider is a shadow, or what the sheet lies on."""


class Sheet(NamedTuple):
    """A picture with the light divided out."""

    colours: Array
    """(h, w, 3) float32, with the paper at 1."""
    ink: Array
    """(h, w) uint8, 1 where there is any."""

    def grey(self) -> Array:
        return cv2.cvtColor(self.colours, cv2.COLOR_RGB2GRAY)


def round_kernel(diameter: float) -> Array:
    """A disc for morphology, of the nearest odd diameter."""
    side = 2 * int(diameter / 2) + 1
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))


def resized(picture: Array, scale: float) -> Array:
    """The picture scaled, and at least one pixel each way."""
    size = tuple(max(1, round(side * scale)) for side in picture.shape[1::-1])
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)


def sheet_of(picture: Array) -> Sheet:
    """The colours and the ink of an RGB picture, whatever the light on it."""
    colours = np.minimum(picture / _light_on(picture), 1)
    smooth = cv2.GaussianBlur(colours, (0, 0), 0.7)
    darkest = np.minimum(np.minimum(smooth[..., 0], smooth[..., 1]), smooth[..., 2])
    return Sheet(colours, (darkest < 1 - _MIN_INK).astype(np.uint8))


def brightest_patch(picture: Array) -> Array | None:
    """The part that may be a sheet among other things, if it is neither tiny nor most of the picture."""
    scale = min(1.0, _COARSE_SIDE / max(picture.shape[:2]))
    whiteness = resized(picture, scale).min(axis=2)
    bright = np.asarray(whiteness > 0.88 * np.percentile(whiteness, 99), np.uint8)
    stats = cv2.connectedComponentsWithStats(bright, connectivity=4)[2][1:]
    if not len(stats):
        return None
    x, y, w, h, _ = stats[stats[:, 4].argmax()] / scale
    patch = picture[int(y) : int(y + h), int(x) : int(x + w)]
    return patch if min(patch.shape[:2]) > _MIN_PATCH and patch.size < 0.7 * picture.size else None


def _light_on(picture: Array) -> Array:
    """How each pixel would look with no ink on it."""
    coarse = resized(picture, min(1.0, _COARSE_SIDE / max(picture.shape[:2])))
    # Padding makes a strip of table beside the sheet too wide to be a mark.
    pad, square = _WIDEST_MARK, np.ones((3, 3), np.uint8)
    padded = cv2.copyMakeBorder(coarse, pad, pad, pad, pad, cv2.BORDER_REPLICATE)
    closed = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, np.ones((pad, pad), np.uint8))[pad:-pad, pad:-pad]
    paper = np.maximum(closed, 8).astype(np.float32)
    # That is a little too bright in a hollow of the light, as the paper that shows nearby tells.
    share = coarse / paper
    shows = cv2.erode(np.asarray(share.min(axis=2) > 0.8, np.uint8), square).astype(np.float32)[..., None]
    nearby = cv2.GaussianBlur(np.dstack([share * shows, shows]), (0, 0), 3)
    light = paper * (nearby[..., :3] + 0.01) / (nearby[..., 3:] + 0.01)
    return cv2.resize(cv2.erode(light, square), picture.shape[1::-1])
