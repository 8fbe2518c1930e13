"""The fields of messages whose form differs from the core's: times, places, mappings, vectors and images."""

import array
from collections.abc import Callable, Iterable, Mapping
from operator import attrgetter
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs import msg as geometry
from ns_reasoner_interfaces import msg
from sensor_msgs.msg import Image as ImageMessage
from std_msgs.msg import Header

from ns_reasoner_ros.sources.frame import Image
from ns_reasoner_ros.world.facts import AttributeValue, Box, Pose, Position

_NANOSECONDS = 1_000_000_000
_LATEST_SEC = 2**31 - 1
_NUMBER_TYPES = {msg.Attribute.BOOL: bool, msg.Attribute.INTEGER: int, msg.Attribute.REAL: float}


def to_time(seconds: float) -> Time:
    """Seconds as a stamp, held within the range that a stamp has."""
    whole, fraction = divmod(min(max(float(seconds), -_LATEST_SEC), _LATEST_SEC), 1)
    carry, nanosec = divmod(round(fraction * _NANOSECONDS), _NANOSECONDS)
    return Time(sec=int(whole) + carry, nanosec=nanosec)


def from_time(time: Time, origin: float = 0.0) -> float:
    """A stamp as seconds since `origin`."""
    seconds = float(time.sec + time.nanosec / _NANOSECONDS)
    # The difference of two epoch stamps is only good to a microsecond.
    return round(seconds - origin, 6) if origin else seconds


def to_image(image: Image, stamp: float, frame_id: str) -> ImageMessage:
    """An RGB picture as a sensor_msgs/Image."""
    height, width, _ = image.shape
    header = Header(stamp=to_time(stamp), frame_id=frame_id)
    message = ImageMessage(header=header, height=height, width=width, encoding="rgb8", step=3 * width)
    # Assigning would copy the pixels twice more, and some distributions check them byte by byte.
    message.data.frombytes(image.ravel().data)
    return message


def to_attributes(attributes: Mapping[str, AttributeValue]) -> list[msg.Attribute]:
    """Named values as messages that keep each value's type."""
    return [_to_attribute(name, value) for name, value in attributes.items()]


def _to_attribute(name: str, value: AttributeValue) -> msg.Attribute:
    for code, number_type in _NUMBER_TYPES.items():
        if isinstance(value, number_type):
            return msg.Attribute(name=name, type=code, number=float(value))
    return msg.Attribute(name=name, type=msg.Attribute.TEXT, text=value)


def from_attributes(attributes: Iterable[msg.Attribute]) -> dict[str, AttributeValue]:
    """The values of Attribute messages, by name."""
    return {attribute.name: _value_of(attribute) for attribute in attributes}


def _value_of(attribute: msg.Attribute) -> Any:
    number_type = _NUMBER_TYPES.get(attribute.type)
    return number_type(attribute.number) if number_type else attribute.text


def to_pose(pose: Pose) -> geometry.Pose:
    """A position and a quaternion as a geometry_msgs/Pose."""
    x, y, z, w = map(float, pose[3:])
    return geometry.Pose(position=_to_point(pose[:3]), orientation=geometry.Quaternion(x=x, y=y, z=z, w=w))


def _from_pose(pose: geometry.Pose) -> Pose:
    at, turn = pose.position, pose.orientation
    return at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w


def _to_point(position: Position) -> geometry.Point:
    x, y, z = map(float, position)
    return geometry.Point(x=x, y=y, z=z)


def _to_box(box: Box) -> msg.Box:
    left, top, right, bottom = map(float, box)
    return msg.Box(left=left, top=top, right=right, bottom=bottom)


FORMS: dict[str, tuple[Callable[[Any], Any], Callable[[Any], Any]]] = {
    "boolean": (bool, bool),
    "double": (float, float),
    "geometry_msgs/Point": (_to_point, attrgetter("x", "y", "z")),
    "geometry_msgs/Pose": (to_pose, _from_pose),
    "Box": (_to_box, attrgetter("left", "top", "right", "bottom")),
    "sequence<Attribute>": (to_attributes, from_attributes),
    "sequence<Score>": (
        lambda scores: [msg.Score(name=name, value=float(value)) for name, value in scores.items()],
        lambda scores: {score.name: score.value for score in scores},
    ),
    "sequence<Role>": (
        lambda roles: [msg.Role(preposition=word, entities=list(ids)) for word, ids in roles.items()],
        lambda roles: {role.preposition: tuple(role.entities) for role in roles},
    ),
    "sequence<float>": (  # An appearance's vector.
        lambda vector: array.array("f", vector.astype(np.float32).tobytes()),
        lambda numbers: np.array(numbers, np.float32),
    ),
    "sequence<double>": (  # A person's joints, of three numbers each.
        lambda joints: [float(number) for joint in joints for number in joint],
        lambda numbers: tuple(zip(numbers[0::3], numbers[1::3], numbers[2::3], strict=True)),
    ),
}
"""By a field's type in ROS: what writes the core's value into it, and what reads it back."""
