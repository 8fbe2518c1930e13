"""vision_msgs/Detection2DArray, in pixels, to and from our boxes."""

import math
from collections.abc import Sequence

from std_msgs.msg import Header
from vision_msgs.msg import Detection2D, Detection2DArray, ObjectHypothesisWithPose

from ns_reasoner_ros.perception.scene import Condition, LabelledBox, Scene
from ns_reasoner_ros.world.facts import Box, Entity

_IN_SIGHT = (Condition.AT_REST, Condition.LOOSE)


def to_detections(scene: Scene, header: Header) -> Detection2DArray:
    tracks = [(each.entity, each.box) for each in scene.persons if each.present]
    tracks += [(each.entity, each.box) for each in scene.things if each.condition in _IN_SIGHT]
    return Detection2DArray(
        header=header, detections=[_to_detection(entity, box, scene, header) for entity, box in tracks]
    )


def _to_detection(entity: Entity, box: Box, scene: Scene, header: Header) -> Detection2D:
    detection = Detection2D(header=header, id=entity.id)
    left, top, right, bottom = map(float, box)
    area, centre = detection.bbox, detection.bbox.center.position
    centre.x, centre.y = (left + right) / 2 * scene.width, (top + bottom) / 2 * scene.height
    area.size_x, area.size_y = (right - left) * scene.width, (bottom - top) * scene.height
    for label, score in ({entity.label: entity.confidence} | dict(entity.other_labels)).items():
        result = ObjectHypothesisWithPose()
        result.hypothesis.class_id, result.hypothesis.score = label, float(score)
        detection.results.append(result)
    return detection


def from_detections(
    message: Detection2DArray, width: int, height: int, classes: Sequence[str]
) -> list[LabelledBox]:
    """A class id that is a number counts into `classes` from zero."""
    boxes = []
    for detection in message.detections:
        area, centre = detection.bbox, detection.bbox.center
        numbers = (area.size_x, area.size_y, centre.position.x, centre.position.y, centre.theta)
        if not detection.results or not all(map(math.isfinite, numbers)):
            continue
        best = max((each.hypothesis for each in detection.results), key=lambda each: each.score)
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
