"""One frame as the scene parser works on it. Every Rect is in the pixels of its small copy."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ns_reasoner_ros.inference.cpu_device import resizable
from ns_reasoner_ros.inference.engine import Device, PixelBox, Tensor
from ns_reasoner_ros.perception.masks import Mask
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.sources.frame import Frame, Image

SMALL_SIDE = 320
MIN_CONTRAST = 3.0
_WELL_LIT, _MAX_GAIN = 200.0, 5.0
STAMP_TOLERANCE_SEC = 0.04
"""A frame that comes this much before a period is over still counts as due."""


def shrink(image: Image) -> Image:
    """The small copy of an image that tracking works on."""
    height, width = image.shape[:2]
    scale = SMALL_SIDE / max(height, width)
    size = (max(round(width * scale), 16), max(round(height * scale), 16))
    if scale >= 0.5:
        return np.asarray(cv2.resize(resizable(image), size, interpolation=cv2.INTER_LINEAR), np.uint8)
    # Area averaging is quick only by whole factors, so a linear step goes first.
    doubled = cv2.resize(image, (size[0] * 2, size[1] * 2), interpolation=cv2.INTER_LINEAR)
    return np.asarray(cv2.resize(doubled, size, interpolation=cv2.INTER_AREA), np.uint8)


@dataclass(eq=False)
class View:
    """A frame, with the smaller copies and the crops that are made from it."""

    frame: Frame
    device: Device
    filled: Mask | None = None
    """The pixels that the camera saw, where steadying has left some empty."""

    @property
    def stamp(self) -> float:
        return self.frame.stamp

    @cached_property
    def small(self) -> Image:
        return shrink(self.frame.image)

    @cached_property
    def gray(self) -> Image:
        return np.asarray(cv2.cvtColor(self.small, cv2.COLOR_RGB2GRAY), np.uint8)

    @cached_property
    def relief(self) -> Image:
        """Each pixel over its surroundings, with 128 for equal. Another exposure leaves it the same."""
        lifted = cv2.convertScaleAbs(self.gray, beta=0.05 * self.white + 1)
        return np.asarray(cv2.divide(lifted, cv2.blur(lifted, (21, 21)), scale=128), np.uint8)

    @cached_property
    def bounds(self) -> Rect:
        return Rect(0.0, 0.0, self.small.shape[1], self.small.shape[0])

    @cached_property
    def valid(self) -> Mask:
        return np.ones(self.gray.shape, np.bool_) if self.filled is None else self.filled

    @cached_property
    def white(self) -> float:
        """The level of the picture's bright parts."""
        return max(float(np.percentile(self.small[::6, ::6].max(axis=2), 95)), 1.0)

    @cached_property
    def is_blank(self) -> bool:
        """Blurred first, so that a dark sensor's noise is not taken for a picture."""
        return float(cv2.meanStdDev(cv2.blur(self.gray, (7, 7)))[1][0, 0]) < MIN_CONTRAST

    def pixels(self, rect: Rect, height: int, width: int) -> Tensor:
        """A network's input, cut from the full-size frame, and brightened if that is dim."""
        pixels = self.device.crop(self._uploaded, self._full_size(rect), height, width)
        gain = min(_WELL_LIT / self.white, _MAX_GAIN)
        return (pixels * gain).clip(0, 255) if gain > 1 else pixels

    def cutout(self, rect: Rect) -> "View":
        """A copy of one part, to look at later without keeping the whole frame."""
        left, top, right, bottom = self._full_size(rect)
        part = View(Frame(self.stamp, self.frame.image[top:bottom, left:right].copy()), self.device)
        part.white = self.white
        return part

    @cached_property
    def _uploaded(self) -> Tensor:
        return self.device.upload(self.frame.image)

    def _full_size(self, rect: Rect) -> PixelBox:
        height, width = self.frame.image.shape[:2]
        left, top, right, bottom = rect.clipped(self.bounds).as_fractions(self.bounds)
        x, y = min(round(left * width), width - 1), min(round(top * height), height - 1)
        return x, y, max(round(right * width), x + 1), max(round(bottom * height), y + 1)
