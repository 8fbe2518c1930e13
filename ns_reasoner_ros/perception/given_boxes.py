"""Another node's vision_msgs/Detection2DArray, live or from a bag, as our boxes."""

import logging
import math
from collections.abc import Sequence
from typing import Any

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.perception.scene import LabelledBox
from ns_reasoner_ros.perception.vocabulary import BODY_PARTS
from ns_reasoner_ros.sources.frame import Frame
from ns_reasoner_ros.sources.geometry import turned_places
from ns_reasoner_ros.world.facts import Box

logger = logging.getLogger(__name__)


class GivenBoxes:
    """Takes the boxes that another detector gave with a frame."""

    def __init__(self) -> None:
        self._strangers: set[str] = set()

    def of(self, frame: Frame, classes: Sequence[str]) -> list[LabelledBox] | None:
        """None if the detector has not looked at this frame."""
        if frame.detections is None:
            return None
        height, width = frame.image.shape[:2]
        size = (height, width) if frame.turns % 2 else (width, height)
        boxes = _boxes(frame.detections, *size, classes)
        known = {label.strip().lower() for label in (*classes, *BODY_PARTS)}
        if strangers := {box.label for box in boxes if box.label.lower() not in known} - self._strangers:
            self._strangers |= strangers
            logger.warning(
                "Ignoring detections of %s. List the detector's classes, in order, in scene.labels.",
                ", ".join(sorted(strangers)),
            )
        return [LabelledBox(found.label, found.score, turned_box(found.box, frame.turns)) for found in boxes]


def turned_box(box: Box, turns: int) -> Box:
    """A box as it lies once its picture is turned by so many quarters."""
    corners = turned_places([box[:2], box[2:]], turns)
    (left, top), (right, bottom) = corners.min(axis=0).tolist(), corners.max(axis=0).tolist()
    return left, top, right, bottom


def _boxes(message: Any, width: int, height: int, classes: Sequence[str]) -> list[LabelledBox]:
    """A class id that is a number counts into `classes` from zero."""
    boxes = []
    for detection in message.detections:
        area, centre = detection.bbox, detection.bbox.center
        if not hasattr(centre, "position"):
            raise ReasonerError(
                "The detections are from before vision_msgs 4. Record them on Humble or later."
            )
        numbers = (area.size_x, area.size_y, centre.position.x, centre.position.y, centre.theta)
        if not detection.results or not all(map(math.isfinite, numbers)):
            continue
        best = max(
            (result.hypothesis for result in detection.results), key=lambda hypothesis: hypothesis.score
        )
        label = best.class_id.strip()
        if label.isdecimal() and int(label) < len(classes):
            label = classes[int(label)]
        # The upright box around one that is turned.
        cos, sin = abs(math.cos(centre.theta)), abs(math.sin(centre.theta))
        across = (area.size_x * cos + area.size_y * sin) / 2 / width
        down = (area.size_x * sin + area.size_y * cos) / 2 / height
        x, y = centre.position.x / width, centre.position.y / height
        boxes.append(LabelledBox(label, best.score, (x - across, y - down, x + across, y + down)))
    return boxes
