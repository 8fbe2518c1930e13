"""The shapes in one frame that may be persons."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ns_reasoner_ros.perception import masks
from ns_reasoner_ros.perception.masks import Mask
from ns_reasoner_ros.perception.recognition.look import Detection
from ns_reasoner_ros.perception.recognition.patches import Floats
from ns_reasoner_ros.perception.rect import Rect

_FRINGE, _CORE = 0.2, 0.45
_MIN_SHARE = 0.002
_EDGE_PIXELS = 4


@dataclass(frozen=True, eq=False)
class Figure:
    """A shape that may be a person."""

    mask: Mask
    """With a fringe, so that it covers them."""
    rect: Rect
    score: float
    is_detected: bool = False
    """A detector has found a body there too."""

    @cached_property
    def area(self) -> int:
        return masks.area(self.mask)

    def joined(self, other: "Figure") -> "Figure":
        return Figure(
            self.mask | other.mask,
            self.rect.joined(other.rect),
            max(self.score, other.score),
            self.is_detected or other.is_detected,
        )


def is_at_edge(rect: Rect, bounds: Rect, margin: float = _EDGE_PIXELS) -> bool:
    """Whether a rectangle comes within `margin` of the picture's edge."""
    return rect.padded(margin).share_in(bounds) < 1


def find_figures(
    probabilities: Floats, unexplained: Mask, bodies: Sequence[Detection], *, trust_bodies: bool
) -> list[Figure]:
    """Largest first. Only `unexplained` pixels count, since a coat on a hook is part of the scene at rest.

    With `trust_bodies`, each of a detector's boxes is a person whatever the probabilities say.
    """
    fringe = masks.bridged((probabilities > _FRINGE) & masks.grown(unexplained, 3), 2)
    figures = []
    for body in bodies if trust_bodies else ():
        box = masks.mask_of(body.rect.padded(2), fringe.shape)
        figures.append(Figure(box & fringe if masks.share(box, fringe) > 0.3 else box, body.rect, 1.0, True))
    boxed = [figure.rect for figure in figures]
    for piece in masks.pieces(fringe, _MIN_SHARE * fringe.size):
        core = piece & (probabilities > _CORE)
        rect = masks.bounds_of(core)
        if masks.area(core) < _MIN_SHARE * fringe.size / 3 or any(rect.gap(box) == 0 for box in boxed):
            continue
        is_detected = any(body.rect.iou(rect) > 0.3 for body in bodies)
        figure = Figure(piece, rect, float(np.percentile(probabilities[core], 90)), is_detected)
        whole = next(
            (figure for figure in figures[len(boxed) :] if _belong_together(figure.rect, rect)), None
        )
        if whole:
            figures[figures.index(whole)] = whole.joined(figure)
        else:
            figures.append(figure)
    return figures


def _belong_together(larger: Rect, smaller: Rect) -> bool:
    """Legs under a table, or a hand beyond what it holds."""
    across = min(larger.right, smaller.right) - max(larger.left, smaller.left)
    is_stacked = across > 0.5 * min(larger.width, smaller.width) and larger.gap(smaller) < 0.6 * larger.size
    return is_stacked or (smaller.area < 0.25 * larger.area and larger.gap(smaller) < 0.15 * larger.size)
