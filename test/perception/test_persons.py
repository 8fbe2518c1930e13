import numpy as np
import pytest

from ns_reasoner_ros.inference.cpu_device import CpuDevice
from ns_reasoner_ros.perception import masks
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.tracking.figures import Figure
from ns_reasoner_ros.perception.tracking.persons import PersonTracker
from ns_reasoner_ros.perception.view import View
from ns_reasoner_ros.sources.frame import Frame
from ns_reasoner_ros.world.facts import MISTAKABLE

RED, BLUE = (200, 30, 30), (30, 30, 200)
MEET_AND_PART = [(60, 220)] * 6 + [
    (60 + step, 220 - step) for step in (*range(0, 81, 10), *range(80, -1, -10))
]
PASS_BY = [(60, 220)] * 6 + [(80, 200), (60, 220)]
ONE_RETURNS = [(10, 270)] * 6 + [(None, None)] * 6 + [(10, None)] * 2


def doubted(path, clothes):
    """The ids that are said to be mistakable, for each frame in which any is."""
    tracker, found = PersonTracker("", 600), []
    for step, lefts in enumerate(path):
        image, figures = np.full((240, 320, 3), 128, np.uint8), []
        for left, colour in zip(lefts, clothes, strict=True):
            if left is not None:
                image[60:200, left : left + 40] = colour
                rect = Rect(left, 60, left + 40, 200)
                figures.append(Figure(masks.mask_of(rect, (240, 320)), rect, 0.9, is_detected=True))
        if len(figures) == 2 and figures[0].rect.gap(figures[1].rect) == 0:
            figures = [figures[0].joined(figures[1])]
        view = View(Frame(0.4 * step, image), CpuDevice())
        tracker.update(view, figures, np.ones((240, 320), np.bool_), [], steady=True)
        if ids := [person.id for person in tracker.known if MISTAKABLE in person.cues_at(view.stamp)]:
            found.append(ids)
    assert len(tracker.known) == 2
    return found


@pytest.mark.parametrize("path", [MEET_AND_PART, ONE_RETURNS])
def test_two_who_are_dressed_alike_are_mistakable_once_they_have_not_been_seen_apart(path):
    assert doubted(path, (RED, RED)) == [["person1", "person2"]]
    assert doubted(path, (RED, BLUE)) == []


def test_those_who_stay_apart_are_told_by_their_places():
    assert doubted(PASS_BY, (RED, RED)) == []
