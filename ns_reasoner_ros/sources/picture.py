"""A picture file as one frame at time zero."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from ns_reasoner_ros.sources.bit_depth import BitDepth
from ns_reasoner_ros.sources.frame import Image
from ns_reasoner_ros.sources.limits import unpack
from ns_reasoner_ros.sources.source import BrokenFrameError, Source, Undecoded


class PictureSource(Source):
    duration_sec = 0.0

    def __init__(self, path: Path) -> None:
        super().__init__(str(path), period_sec=0.0)
        self._path = path

    def _read(self) -> Iterator[Undecoded]:
        yield Undecoded(0.0, partial(read_picture, self._path, BitDepth()))


def read_picture(path: Path, bit_depth: BitDepth) -> Image:
    try:
        data = np.fromfile(path, np.uint8)
    except OSError as error:
        raise BrokenFrameError(f"{path.name} cannot be read ({error.strerror})") from error
    stored = unpack(data, cv2.IMREAD_UNCHANGED)
    is_deep = stored is not None and stored.dtype == np.uint16
    pixels = unpack(data, cv2.IMREAD_COLOR | (cv2.IMREAD_ANYDEPTH if is_deep else 0))
    if pixels is None:
        raise BrokenFrameError("it is cut off or not a picture")
    pixels = bit_depth.narrowed(pixels)
    if stored is not None and stored.shape == (*pixels.shape[:2], 4) and stored.dtype.kind == "u":
        # A viewer shows it on white, and what is under its clear parts is usually black.
        opacity = stored[..., 3:] / np.float32(np.iinfo(stored.dtype).max)
        pixels = (255 - (255 - pixels) * opacity).round().astype(np.uint8)
    return np.asarray(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB), np.uint8)
