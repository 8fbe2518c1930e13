"""Drops detections that are only a second box on a plainer thing, or on a part of it."""

from collections.abc import Sequence

from ns_reasoner_ros.perception.recognition.look import Detection
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.tracking.naming import SAME_KIND, Naming
from ns_reasoner_ros.perception.vocabulary import Vocabulary

_HOLDS_THINGS = frozenset({"fixed", "surface", "container"})


def separate_things(detections: Sequence[Detection], vocabulary: Vocabulary) -> list[Detection]:
    """The detections that are things of their own. They must be given best first."""
    kept: list[tuple[Detection, Naming]] = []
    for found in detections:
        if not any(_repeats(found, whole, naming) for whole, naming in kept):
            kept.append((found, Naming(vocabulary, found.scores)))
    return [found for found, _ in kept]


def _repeats(found: Detection, whole: Detection, naming: Naming) -> bool:
    inside, around = found.rect.share_in(whole.rect), whole.rect.share_in(found.rect)
    if not inside:
        return False
    is_nested = inside > 0.7 or (inside > 0.3 and around > 0.7)
    is_alike = naming.resemblance(found.scores) > SAME_KIND + 0.15
    return is_part_of(found.rect, whole.rect, naming) or (is_nested and is_alike)


def is_part_of(rect: Rect, whole: Rect, naming: Naming) -> bool:
    """Whether a box is only a part of a larger thing, which is not one that holds others."""
    return rect.share_in(whole) > 0.7 and rect.area > 0.2 * whole.area and not naming.traits & _HOLDS_THINGS
