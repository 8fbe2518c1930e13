"""A scene as a vision_msgs/Detection2DArray, in the pixels of the picture that the camera sent."""

from std_msgs.msg import Header
from vision_msgs.msg import Detection2D, Detection2DArray, ObjectHypothesisWithPose

from ns_reasoner_ros.perception.given_boxes import turned_box
from ns_reasoner_ros.perception.scene import Condition, Scene
from ns_reasoner_ros.world.facts import Box, Entity

_IN_SIGHT = (Condition.AT_REST, Condition.LOOSE)


def to_detections(scene: Scene, header: Header, turns: int = 0) -> Detection2DArray:
    """The persons and things in sight. `turns` are the quarter turns that made the picture upright."""
    tracks = [(person.entity, person.box) for person in scene.persons if person.present]
    tracks += [(thing.entity, thing.box) for thing in scene.things if thing.condition in _IN_SIGHT]
    size = (scene.height, scene.width) if turns % 2 else (scene.width, scene.height)
    detections = [_to_detection(entity, turned_box(box, -turns), *size, header) for entity, box in tracks]
    return Detection2DArray(header=header, detections=detections)


def _to_detection(entity: Entity, box: Box, width: int, height: int, header: Header) -> Detection2D:
    detection = Detection2D(header=header, id=entity.id)
    left, top, right, bottom = map(float, box)
    area, centre = detection.bbox, detection.bbox.center.position
    centre.x, centre.y = (left + right) / 2 * width, (top + bottom) / 2 * height
    area.size_x, area.size_y = (right - left) * width, (bottom - top) * height
    for label, score in ({entity.label: entity.confidence} | dict(entity.other_labels)).items():
        result = ObjectHypothesisWithPose()
        result.hypothesis.class_id, result.hypothesis.score = label, float(score)
        detection.results.append(result)
    return detection
