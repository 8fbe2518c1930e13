"""The message types of a bag that brings no definitions, as Humble's do not."""

from functools import cache

from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

_BEYOND_ROS_CORE = {
    "foxglove_msgs/msg/CompressedVideo": (
        "builtin_interfaces/Time timestamp, string frame_id, uint8[] data, string format"
    ),
    "ffmpeg_image_transport_msgs/msg/FFMPEGPacket": (
        "std_msgs/Header header, int32 width, int32 height, string encoding, uint64 pts, uint8 flags, "
        "bool is_bigendian, uint8[] data"
    ),
    "vision_msgs/msg/Detection2DArray": "std_msgs/Header header, Detection2D[] detections",
    "vision_msgs/msg/Detection2D": (
        "std_msgs/Header header, ObjectHypothesisWithPose[] results, BoundingBox2D bbox, string id"
    ),
    "vision_msgs/msg/ObjectHypothesisWithPose": (
        "ObjectHypothesis hypothesis, geometry_msgs/PoseWithCovariance pose"
    ),
    "vision_msgs/msg/ObjectHypothesis": "string class_id, float64 score",
    "vision_msgs/msg/BoundingBox2D": "vision_msgs/Pose2D center, float64 size_x, float64 size_y",
    "vision_msgs/msg/Pose2D": "vision_msgs/Point2D position, float64 theta",
    "vision_msgs/msg/Point2D": "float64 x, float64 y",
}


@cache
def humble_types() -> Typestore:
    """Humble's message types, with those for video and detections."""
    store = get_typestore(Stores.ROS2_HUMBLE)
    for name, fields in _BEYOND_ROS_CORE.items():
        store.register(get_types_from_msg(fields.replace(", ", "\n"), name))
    return store
