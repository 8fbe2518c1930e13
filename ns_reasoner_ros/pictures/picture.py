"""What asking for pictures gives."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from numbers import Real

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.reasoning.answer import Answer


@dataclass(frozen=True, slots=True)
class EvidencePicture:
    """One camera's frame, with the persons and things that matter outlined."""

    caption: str
    time: float
    """The frame's own, in seconds from the first frame."""
    camera: str
    jpeg: bytes = field(repr=False)


class EvidencePictures(tuple[EvidencePicture, ...]):
    """A tuple of pictures whose `why_missing` says why there are none, or why some are left out."""

    why_missing: str

    def __new__(cls, pictures: Iterable[EvidencePicture] = (), why_missing: str = "") -> "EvidencePictures":
        made = super().__new__(cls, pictures)
        made.why_missing = why_missing
        return made


def check_answer(answer: object) -> None:
    """Refuses what is not an Answer."""
    if not isinstance(answer, Answer):
        raise ReasonerError(f"Pictures are of an Answer, not of {answer!r:.40}. Give what `ask` returned.")


def check_time(time: object) -> None:
    """Refuses what is not a finite number."""
    if not isinstance(time, Real) or not math.isfinite(time):
        raise ReasonerError(f"The time is {time!r:.40}. Give a number of seconds from the first frame.")
