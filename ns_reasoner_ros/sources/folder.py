"""A folder of numbered pictures as frames."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from statistics import median_low

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.sources.bit_depth import BitDepth
from ns_reasoner_ros.sources.picture import read_picture
from ns_reasoner_ros.sources.source import Source, Undecoded

_NUMBERED = re.compile(r"(.*?)(\d{9,}\.\d+|\d+)(\D*)")
_EARLIEST_SEC, _LATEST_SEC = 9e8, 4e9
"""A number between these, in some unit from seconds to nanoseconds, is a time of day."""


class FolderSource(Source):
    def __init__(self, path: Path, pictures: list[Path], period_sec: float, rate_hz: float) -> None:
        super().__init__(str(path), period_sec)
        named = {each: match for each in pictures if (match := _NUMBERED.fullmatch(each.stem))}
        if not named:
            raise ReasonerError(f"The pictures in {path} are not numbered. Number them, or give just one.")
        numbered = {float(match[2]): each for each, match in named.items()}
        if len(numbered) < len(named) or len({_series(match) for match in named.values()}) > 1:
            raise ReasonerError(
                f"The pictures in {path} are of more than one series. Give each camera a folder of its own."
            )
        numbers = sorted(numbered)
        times = _times(numbers, rate_hz)
        self._pictures = [(time, numbered[number]) for time, number in zip(times, numbers, strict=True)]
        self.duration_sec = times[-1] - times[0]

    def _read(self) -> Iterator[Undecoded]:
        bit_depth = BitDepth()
        for time, path in self._pictures:
            yield Undecoded(time, partial(read_picture, path, bit_depth))


def _series(match: re.Match[str]) -> tuple[str, str]:
    return re.sub(r"\d", "", match[1]), match[3]


def _times(numbers: list[float], rate_hz: float) -> list[float]:
    """A number that is missing leaves a gap."""
    for per_sec in (1, 1e3, 1e6, 1e9):
        if _EARLIEST_SEC < numbers[0] / per_sec < _LATEST_SEC:
            return [number / per_sec for number in numbers]
    step = median_low([later - earlier for earlier, later in pairwise(numbers)] or [1])
    return [(number - numbers[0]) / step / rate_hz for number in numbers]
