"""What the page is about: the running nodes, or a source. Times are seconds from the memory's origin."""

from pathlib import Path
from typing import Any, NamedTuple, Protocol

from ns_reasoner_ros.pictures.picture import EvidencePictures
from ns_reasoner_ros.reasoning.answer import Answer

Content = dict[str, Any]
"""What goes to the page as JSON."""


class Asked(NamedTuple):
    """A question from the page, and the answer that it got."""

    question: str
    answer: Answer


class CaseSource(NamedTuple):
    """What a case must name for its question to be put to the same knowledge again."""

    path: Path
    topic: str | None = None
    until: float | None = None
    note: str = ""
    """What the user has still to do, if anything."""


class Subject(Protocol):
    """Any thread may call these. They raise ReasonerError with words for the page."""

    def state(self, span_sec: float | None, around: float | None) -> Content:
        """The timeline, the cameras and the procedures. With no span, the timeline is at its longest."""

    def moment(self, time: float) -> Content:
        """Each camera's picture at a time, or why there is none. A source adds its procedure until then."""

    def overlay(self, key: str, after: float) -> tuple[float, bytes] | None:
        """A live camera's latest JPEG with its mark, if that mark is later than `after`."""

    def ask(self, question: str) -> Answer: ...

    def pictures(self, answer: Answer) -> EvidencePictures: ...

    def keep(self, asked: Asked, path: Path) -> CaseSource:
        """The source for a case. If no file holds what was known, a world file is written at `path`."""
