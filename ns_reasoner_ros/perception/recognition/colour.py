"""Names the colour of a thing."""

import cv2
import numpy as np

from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.sources.frame import Image

_HUES = (
    (11, "red"),
    (22, "orange"),
    (35, "yellow"),
    (85, "green"),
    (130, "blue"),
    (150, "purple"),
    (170, "pink"),
    (181, "red"),
)
"""The upper end of each, on OpenCV's scale of 180."""
_NAMES = [name for _, name in _HUES] + ["brown", "black", "gray", "white"]
_BROWN, _BLACK, _GRAY, _WHITE = range(len(_HUES), len(_NAMES))


def colour_of(image: Image, rect: Rect, white: float) -> str:
    """The commonest colour in the middle of a box. Lightness is judged against the picture's `white`."""
    middle = Rect.around(*rect.centre, 0.5 * rect.width + 1, 0.6 * rect.height + 1)
    left, top, right, bottom = map(round, middle.slid_into(Rect(0, 0, image.shape[1], image.shape[0])))
    hsv = cv2.cvtColor(image[top : max(bottom, top + 1), left : max(right, left + 1)], cv2.COLOR_RGB2HSV)
    hue, saturation, value = hsv.reshape(-1, 3).T
    lightness = value / white
    index = np.searchsorted([end for end, _ in _HUES], hue, side="right")
    index[(hue >= 7) & (hue < 24) & ((lightness < 0.75) | (saturation < 150))] = _BROWN
    pale = saturation < 55
    index[pale] = np.where(lightness[pale] > 0.78, _WHITE, _GRAY)
    index[lightness < 0.22] = _BLACK
    index[index == len(_HUES) - 1] = 0  # Red lies at both ends of the scale.
    return _NAMES[int(np.bincount(index).argmax())]
