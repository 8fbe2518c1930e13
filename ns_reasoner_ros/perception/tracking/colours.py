"""Histograms of colour, by which a person or a thing is known again."""

import cv2
import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.perception.masks import Mask
from ns_reasoner_ros.perception.recognition.patches import Floats
from ns_reasoner_ros.perception.view import View

_GRAY_BELOW = 60
_BINS = 28


def colours_of(view: View, where: Mask) -> Floats:
    """The histogram of the colours in a mask, which sums to 1."""
    counts = np.bincount(_bins(view, where), minlength=_BINS) if where.any() else np.ones(_BINS)
    return np.asarray(counts / counts.sum(), np.float32)


def showing(view: View, where: Mask, colours: Floats, around: Mask) -> Mask:
    """Those of its pixels whose colour is far commoner among `colours` than around them."""
    found = np.zeros_like(where)
    found[where] = (colours > 2 * colours_of(view, around) + 0.02)[_bins(view, where)]
    return found


def _bins(view: View, where: Mask) -> NDArray[np.int64]:
    """Twelve hues in two shades, and four grays."""
    hue, saturation, value = cv2.cvtColor(view.small[where][None], cv2.COLOR_RGB2HSV)[0].T.astype(np.int64)
    shade = np.minimum(4 * value / view.white, 3).astype(np.int64)
    is_gray = (saturation < _GRAY_BELOW) | (value < 0.12 * view.white)
    return np.asarray(np.where(is_gray, 24 + shade, (hue + 7) // 15 % 12 * 2 + shade // 2))


def likeness(first: Floats, second: Floats) -> float:
    """How alike two histograms are, from 0 to 1."""
    return float(np.sqrt(first * second).sum())
