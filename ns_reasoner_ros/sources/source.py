"""What every source of frames has in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.sources.chooser import FrameChooser
from ns_reasoner_ros.sources.frame import Frame, Image


class Undecoded(NamedTuple):
    """A frame whose time is known, and which is decoded only if it is chosen."""

    stamp: float
    decode: Callable[[], Image]
    """The costly step. It may raise BrokenFrameError."""
    place: Callable[[Frame], Frame] | None = None
    """Adds the frame's depth and transforms."""
    detections: Any = None


class Loss(NamedTuple):
    """A stretch that was recorded but cannot be used."""

    start: float
    end: float
    reason: str
    """With the remedy."""


class BrokenFrameError(ReasonerError):
    """One frame cannot be used. The message is a clause that says why."""


class Source(ABC):
    """A recording or a camera, which gives frames and counts those that are broken."""

    is_live = False
    topic: str | None = None
    duration_sec: float | None = None
    broken_frames = 0
    """How many frames the latest call of `frames` has had to skip."""

    def __init__(self, name: str, period_sec: float) -> None:
        self.name = name
        self.losses: list[Loss] = []
        """As far as `frames` has come."""
        self._period_sec = period_sec
        self._problem = "it is empty"

    def frames(self) -> Iterator[Frame]:
        """The chosen frames in order. Each call starts a recording from its beginning."""
        self.broken_frames = 0
        of_all, with_detections = FrameChooser(self._period_sec), FrameChooser(self._period_sec)
        found_any = False
        for stamp, decode, place, detections in self._read():
            choosers = [of_all] if detections is None else [with_detections, of_all]
            if not any(chooser.wants(stamp) for chooser in choosers):
                continue
            try:
                frame = Frame(stamp, decode(), detections=detections)
            except BrokenFrameError as error:
                self._skip(error)
                continue
            for chooser in choosers:
                chooser.take(stamp)
            found_any = True
            yield place(frame) if place else frame
        if not found_any:
            raise ReasonerError(f"{self.name} has no usable frame: {self._problem}. Record or copy it again.")

    def _skip(self, error: BrokenFrameError) -> None:
        self.broken_frames += 1
        self._problem = str(error)

    @abstractmethod
    def _read(self) -> Iterator[Undecoded]:
        """Every frame whose time is known. The others go to `_skip`."""
