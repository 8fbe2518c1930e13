"""Histograms of colour, by which a person or a thing is known again."""

import cv2
import numpy as np

from ns_reasoner_ros.perception.masks import Mask
from ns_reasoner_ros.perception.recognition.patches import Floats
from ns_reasoner_ros.perception.view import View

_GRAY_BELOW = 60


def colours_of(view: View, where: Mask) -> Floats:
    """Twelve hues in two shades, and four grays."""
    pixels = view.small[where] if where.any() else view.small[0]
    hue, saturation, value = cv2.cvtColor(pixels[None], cv2.COLOR_RGB2HSV)[0].T.astype(np.int64)
    shade = np.minimum(4 * value / view.white, 3).astype(np.int64)
    is_gray = (saturation < _GRAY_BELOW) | (value < 0.12 * view.white)
    counts = np.bincount(np.where(is_gray, 24 + shade, (hue + 7) // 15 % 12 * 2 + shade // 2), minlength=28)
    return np.asarray(counts / counts.sum(), np.float32)


def likeness(first: Floats, second: Floats) -> float:
    """From 0 to 1."""
    return float(np.sqrt(first * second).sum())
