"""What any detector tells the trackers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import LabelledBox
from ns_reasoner_ros.perception.view import View
from ns_reasoner_ros.perception.vocabulary import Vocabulary
from ns_reasoner_ros.world.facts import PERSON

_CLOSED_SET_SCALE = 0.6
"""Brings an ordinary detector's scores, which reach 1, to the scale of the open-vocabulary one."""
_MIN_CLOSED_SET_SCORE = 0.25


@dataclass(frozen=True, eq=False)
class Detection:
    """One box that a detector found, with its scores."""

    rect: Rect
    scores: NDArray[np.float32]
    """For a thing, one for each label of the vocabulary. They do not compete, and are seldom over 0.5."""

    @property
    def score(self) -> float:
        return float(self.scores.max())


@dataclass(frozen=True)
class Look:
    """All that was found in one region of a frame, best first."""

    bodies: list[Detection]
    things: list[Detection]

    def moved(self, move: Callable[[Rect], Rect]) -> "Look":
        bodies, things = (
            [Detection(move(found.rect), found.scores) for found in group]
            for group in (self.bodies, self.things)
        )
        return Look(bodies, things)


class AnyDetector(Protocol):
    """Any detector, be it the built-in one or a site's own."""

    def detect(self, view: View, region: Rect, effort: float = 1.0) -> Look:
        """`effort` scales the work that is spent, where the detector has a choice."""


def look_of(boxes: Iterable[LabelledBox], region: Rect, vocabulary: Vocabulary) -> Look:
    """A Look from boxes in fractions of the region. Labels outside the vocabulary are left out."""
    bodies, things = [], []
    for found in sorted(boxes, key=lambda box: -box.score):
        scaled = np.multiply(found.box, [region.width, region.height] * 2).tolist()
        rect = Rect(*scaled).moved(region.left, region.top).clipped(region)
        if not (found.score >= _MIN_CLOSED_SET_SCORE and rect.area >= 4):
            continue
        label, score = found.label.strip().lower(), _CLOSED_SET_SCALE * min(found.score, 1.0)
        if label == PERSON:
            bodies.append(Detection(rect, np.array([score], np.float32)))
        elif label in vocabulary.labels:
            things.append(
                Detection(
                    rect, np.array([score * (known == label) for known in vocabulary.labels], np.float32)
                )
            )
    return Look(bodies, things)
