"""What every source of frames has in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.sources.chooser import FrameChooser
from ns_reasoner_ros.sources.frame import Frame, Image

if TYPE_CHECKING:
    from ns_reasoner_ros.sources.geometry import Geometry

Undecoded = tuple[float, Callable[[], Image]]
"""A stamp, and the costly step that gives its picture or raises BrokenFrameError."""


class BrokenFrameError(ReasonerError):
    """One frame cannot be used. The message is a clause that says why."""


class Source(ABC):
    is_live = False
    topic: str | None = None
    duration_sec: float | None = None
    broken_frames = 0
    """How many frames the latest call of `frames` has had to skip."""

    def __init__(self, name: str, period_sec: float) -> None:
        self.name = name
        self._period_sec = period_sec

    def frames(self) -> Iterator[Frame]:
        """The chosen frames in order. Each call starts a recording from its beginning."""
        self.broken_frames = 0
        chooser = FrameChooser(self._period_sec)
        found_any = False
        problem = "it is empty"
        for item in self._read():
            try:
                if isinstance(item, BrokenFrameError):
                    raise item
                stamp, decode = item
                if not chooser.wants(stamp):
                    continue
                image = decode()
            except BrokenFrameError as error:
                self.broken_frames += 1
                problem = str(error)
                continue
            chooser.take(stamp)
            found_any = True
            yield Frame(stamp, image, self._geometry_at(stamp))
        if not found_any:
            raise ReasonerError(f"{self.name} has no usable frame: {problem}. Record or copy it again.")

    def _geometry_at(self, stamp: float) -> "Geometry | None":
        """For the frame that `_read` has just given."""
        return None

    @abstractmethod
    def _read(self) -> Iterator[Undecoded | BrokenFrameError]:
        """Every frame, or an error in the place of one whose stamp cannot even be read."""
