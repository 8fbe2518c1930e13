"""The frames that a World keeps in RAM as evidence, within a size, and which of them go first."""

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.world.coverage import Coverage
from ns_reasoner_ros.world.fact_table import NO_ROWS, FactColumns
from ns_reasoner_ros.world.facts import FactKind, Span
from ns_reasoner_ros.world.intake import seconds_from

NEAR_SEC = 0.5
"""A frame that is further than this from a moment does not show it."""

_RECENT_SEC = 30.0
"""Facts are concluded some time after they began, so no frame this young is known to be spare."""
_RECENT_SHARE = 0.5
_WAITING_SHARE = 0.1
_SHARE_AFTER_THINNING = 0.9
_RECORD_BYTES = 300
"""What a frame takes in RAM beside its JPEG."""

# How many times longer than a spare frame each is kept.
_ACTION_WEIGHT = 4096
_OTHER_FACT_WEIGHT = 256
_MOST_SPARE_WEIGHT = 512


class KeyFrame(NamedTuple):
    """A parsed frame as a small JPEG, with the camera, run and stamp of its scene."""

    camera: str
    run: str
    stamp: float
    jpeg: bytes


@dataclass(slots=True, eq=False)
class KeptFrame:
    """A frame that is in RAM, in a file, or both. Its time is in seconds from the origin."""

    camera: str
    time: float
    weight: int
    """1 for every other frame, 2 for every fourth, and so on, so that the past thins out evenly."""
    size_bytes: int
    jpeg: bytes | None = None
    file: Path | None = None

    def read(self) -> bytes | None:
        """None if it has just been dropped or erased."""
        jpeg, file = self.jpeg, self.file
        try:
            return jpeg or (file.read_bytes() if file else None)
        except OSError:
            return None


FramesByCamera = Mapping[str, Sequence[KeptFrame]]
"""Each camera's are in order of time."""

Rereader = Callable[[str, Sequence[float]], Sequence[KeptFrame]]
"""Gives a camera's frames that are nearest to some times, from its recording."""

_time_of = attrgetter("time")


def _weights_of(frames: Sequence[KeptFrame], camera: str, columns: FactColumns) -> NDArray[np.float64]:
    """How well each of a camera's frames is worth keeping. Those at a fact's start or end are worth most."""
    weights = np.array([frame.weight for frame in frames], float)
    if not frames or camera not in columns.cameras:
        return weights
    times = np.array([frame.time for frame in frames])
    for are_actions, weight in ((False, _OTHER_FACT_WEIGHT), (True, _ACTION_WEIGHT)):
        predicates = (word for word in columns.predicates if (word.kind is FactKind.ACTION) == are_actions)
        rows = np.concatenate([NO_ROWS, *map(columns.rows_of, predicates)])
        rows = rows[columns.camera[rows] == columns.cameras[camera]]
        moments = np.concatenate([columns.start[rows], columns.end[rows]])
        nearest = np.searchsorted((times[:-1] + times[1:]) / 2, moments)
        shown = nearest[np.abs(times[nearest] - moments) <= NEAR_SEC]
        weights[shown] = np.maximum(weights[shown], weight)
    return weights


def by_worth(
    frames: FramesByCamera, columns: FactColumns, latest: float, least_weight: float = 0.0
) -> list[KeptFrame]:
    """All cameras' frames, with the one that is best worth keeping first."""
    worths = [
        (weight / (1 + max(latest - frame.time, 0.0)), frame)
        for camera, kept in frames.items()
        for frame, weight in zip(kept, _weights_of(kept, camera, columns).tolist(), strict=True)
        if weight >= least_weight
    ]
    return [frame for _, frame in sorted(worths, key=lambda pair: -pair[0])]


def that_fit(frames: Iterable[KeptFrame], room_bytes: float) -> set[KeptFrame]:
    """As many of the first frames as there is room for."""
    chosen = set()
    for frame in frames:
        room_bytes -= frame.size_bytes + _RECORD_BYTES
        if room_bytes < 0:
            break
        chosen.add(frame)
    return chosen


class KeyFrames:
    """One epoch's frames. It has no lock, since its World's covers it."""

    def __init__(self, limit_mb: float, why_none: str = "") -> None:
        self.limit_mb = limit_mb
        self.why_none = why_none
        """Why it has no frames, if it never had any."""
        self.reread: Rereader | None = None
        self._kept: dict[str, list[KeptFrame]] = {}
        self._counts: dict[str, int] = {}
        self._waiting: deque[KeyFrame] = deque()
        self._kept_bytes = 0
        self._erased_until = -math.inf

    @property
    def size_bytes(self) -> int:
        """In RAM."""
        return self._kept_bytes + self._waiting_bytes()

    def by_camera(self) -> FramesByCamera:
        return {
            camera: [frame for frame in kept if frame.jpeg or frame.file]
            for camera, kept in self._kept.items()
        }

    def adopt(self, frames: Iterable[KeptFrame]) -> None:
        """Start with the frames that a memory's folder has."""
        for frame in sorted(frames, key=_time_of):
            self._kept.setdefault(frame.camera, []).append(frame)

    def offer(self, frame: KeyFrame) -> None:
        """It waits until the World has heard of its scene, since only that says which epoch it is in."""
        if not self.limit_mb:
            return
        waiting = self._waiting
        if any(other.camera == frame.camera and other.run != frame.run for other in waiting):
            waiting = self._waiting = deque(other for other in waiting if other.camera != frame.camera)
        while waiting and self._waiting_bytes() + len(frame.jpeg) > _WAITING_SHARE * self.limit_mb * 1e6:
            waiting.popleft()
        waiting.append(frame)

    def admit(self, coverage: Coverage, origin: float) -> None:
        """Keep the waiting frames whose scenes the World has heard of."""
        offered, self._waiting = self._waiting, deque()
        for frame in offered:
            camera, time = coverage.cameras.get(frame.camera), seconds_from(origin, frame.stamp)
            # An action parser's run is its scene parser's, and then a token of its own.
            if camera and camera.run.startswith(frame.run) and time <= camera.stamp:
                self._keep(frame, time)
            else:
                self._waiting.append(frame)

    @property
    def is_full(self) -> bool:
        return self._kept_bytes > self._room_bytes

    def thin(self, columns: FactColumns, latest: float) -> None:
        """Make room. The recent frames stay, and then those that are best worth keeping."""
        ranked = [frame for frame in by_worth(self.by_camera(), columns, latest) if frame.jpeg]
        newest = sorted((frame for frame in ranked if latest - frame.time <= _RECENT_SEC), key=_time_of)
        recent = that_fit(reversed(newest), _RECENT_SHARE * self._room_bytes)
        older = (frame for frame in ranked if frame not in recent)
        staying = that_fit([*recent, *older], _SHARE_AFTER_THINNING * self._room_bytes)
        for frame in ranked:
            frame.jpeg = frame.jpeg if frame in staying else None
        self._drop(lambda frame: not (frame.jpeg or frame.file))

    def forget_before(self, horizon: float) -> None:
        for kept in self._kept.values():
            if count := bisect_left(kept, horizon, key=_time_of):
                self._kept_bytes -= _ram_bytes(kept[:count])
                del kept[:count]

    def erase(self, spans: Sequence[Span], latest: float) -> None:
        """Drop every camera's frames of these times, and those of them that are still on their way."""
        self._drop(lambda frame: any(start <= frame.time <= end for start, end in spans))
        if any(end >= latest for _, end in spans):
            self._waiting.clear()
            self._erased_until = latest

    def clear(self) -> None:
        """For a new epoch. A waiting frame may be its first."""
        self._kept, self._kept_bytes, self._erased_until = {}, 0, -math.inf

    def wipe(self) -> None:
        self.clear()
        self._waiting.clear()

    @property
    def _room_bytes(self) -> float:
        return (1 - _WAITING_SHARE) * self.limit_mb * 1e6

    def _waiting_bytes(self) -> int:
        return sum(len(frame.jpeg) + _RECORD_BYTES for frame in self._waiting.copy())

    def _keep(self, frame: KeyFrame, time: float) -> None:
        kept = self._kept.setdefault(frame.camera, [])
        if time < 0 or time <= self._erased_until or (kept and time <= kept[-1].time):
            return
        count = self._counts.get(frame.camera, 0)
        self._counts[frame.camera] = count + 1
        weight = math.gcd(count, _MOST_SPARE_WEIGHT)
        kept.append(KeptFrame(frame.camera, time, weight, len(frame.jpeg), frame.jpeg))
        self._kept_bytes += _ram_bytes(kept[-1:])

    def _drop(self, is_unwanted: Callable[[KeptFrame], bool]) -> None:
        for kept in self._kept.values():
            kept[:] = [frame for frame in kept if not is_unwanted(frame)]
        self._kept_bytes = sum(map(_ram_bytes, self._kept.values()))


def _ram_bytes(frames: Iterable[KeptFrame]) -> int:
    return sum(frame.size_bytes + _RECORD_BYTES for frame in frames if frame.jpeg)
