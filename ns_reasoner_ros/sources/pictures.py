"""A picture file, or a folder of numbered ones, as frames."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median_low

import cv2
import numpy as np

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.sources.bit_depth import BitDepth
from ns_reasoner_ros.sources.frame import Image
from ns_reasoner_ros.sources.limits import unpack
from ns_reasoner_ros.sources.source import BrokenFrameError, Source, Undecoded

_NUMBERED = re.compile(r"(.*?)(\d{9,}\.\d+|\d+)(\D*)")
_EARLIEST_SEC, _LATEST_SEC = 9e8, 4e9
"""A number between these, in some unit from seconds to nanoseconds, is a time of day."""


class PictureSource(Source):
    """Picture files as frames, each at the time that it is given with."""

    def __init__(self, name: Path, pictures: list[tuple[float, Path]], period_sec: float) -> None:
        super().__init__(str(name), period_sec)
        self._pictures = pictures
        self.duration_sec = pictures[-1][0] - pictures[0][0]

    def _read(self) -> Iterator[Undecoded]:
        bit_depth = BitDepth()
        for time, path in self._pictures:
            yield Undecoded(time, partial(_read_picture, path, bit_depth))


def _read_picture(path: Path, bit_depth: BitDepth) -> Image:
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


def timed_pictures(folder: Path, paths: list[Path], rate_hz: float) -> list[tuple[float, Path]]:
    """A folder's numbered pictures in order, each with the time that its number gives."""
    named = {path: match for path in paths if (match := _NUMBERED.fullmatch(path.stem))}
    if not named:
        raise ReasonerError(f"The pictures in {folder} are not numbered. Number them, or give just one.")
    numbered = {float(match[2]): path for path, match in named.items()}
    if len(numbered) < len(named) or len({_series(match) for match in named.values()}) > 1:
        raise ReasonerError(
            f"The pictures in {folder} are of more than one series. Give each camera a folder of its own."
        )
    numbers = sorted(numbered)
    return list(zip(_times(numbers, rate_hz), map(numbered.__getitem__, numbers), strict=True))


def _series(match: re.Match[str]) -> tuple[str, str]:
    return re.sub(r"\d", "", match[1]), match[3]


def _times(numbers: list[float], rate_hz: float) -> list[float]:
    """A number that is missing leaves a gap."""
    for per_sec in (1, 1e3, 1e6, 1e9):
        if _EARLIEST_SEC < numbers[0] / per_sec < _LATEST_SEC:
            return [number / per_sec for number in numbers]
    step = median_low([later - earlier for earlier, later in pairwise(numbers)] or [1])
    return [(number - numbers[0]) / step / rate_hz for number in numbers]
