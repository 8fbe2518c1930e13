"""Times, points, boxes, attributes and images. ROS has no None, so a `has_` flag stands beside a field."""

from collections.abc import Iterable, Mapping
from typing import Any

from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point
from ns_reasoner_interfaces import msg
from sensor_msgs.msg import Image as ImageMessage
from std_msgs.msg import Header

from ns_reasoner_ros.sources.frame import Image
from ns_reasoner_ros.world.facts import AttributeValue, Box, Position

_NANOSECONDS = 1_000_000_000
_LATEST_SEC = 2**31 - 1
_SIDEWAYS = "sideways"
_NUMBER_TYPES = {msg.Attribute.BOOL: bool, msg.Attribute.INTEGER: int, msg.Attribute.REAL: float}


def to_time(seconds: float) -> Time:
    whole, fraction = divmod(min(max(float(seconds), -_LATEST_SEC), _LATEST_SEC), 1)
    carry, nanosec = divmod(round(fraction * _NANOSECONDS), _NANOSECONDS)
    return Time(sec=int(whole) + carry, nanosec=nanosec)


def from_time(time: Time) -> float:
    return float(time.sec + time.nanosec / _NANOSECONDS)


def time_fields(name: str, seconds: float | None, origin: float = 0.0) -> dict[str, Any]:
    """The arguments for an optional time that is counted from `origin`."""
    return {} if seconds is None else {f"has_{name}": True, name: to_time(origin + seconds)}


def read_time(message: Any, name: str, origin: float = 0.0) -> float | None:
    if not getattr(message, f"has_{name}"):
        return None
    seconds = from_time(getattr(message, name))
    # The difference of two epoch stamps is only good to a microsecond.
    return round(seconds - origin, 6) if origin else seconds


def position_fields(position: Position | None) -> dict[str, Any]:
    if position is None:
        return {}
    x, y, z = map(float, position)
    return {"has_position": True, "position": Point(x=x, y=y, z=z)}


def read_position(message: Any) -> Position | None:
    point = message.position
    return (point.x, point.y, point.z) if message.has_position else None


def to_box(box: Box) -> msg.Box:
    left, top, right, bottom = map(float, box)
    return msg.Box(left=left, top=top, right=right, bottom=bottom)


def from_box(box: msg.Box) -> Box:
    return box.left, box.top, box.right, box.bottom


def to_scores(scores: Mapping[str, float]) -> list[msg.Score]:
    return [msg.Score(name=name, value=float(value)) for name, value in scores.items()]


def from_scores(scores: Iterable[msg.Score]) -> dict[str, float]:
    return {score.name: score.value for score in scores}


def to_attributes(attributes: Mapping[str, AttributeValue]) -> list[msg.Attribute]:
    return [_to_attribute(name, value) for name, value in attributes.items()]


def _to_attribute(name: str, value: AttributeValue) -> msg.Attribute:
    for code, number_type in _NUMBER_TYPES.items():
        if isinstance(value, number_type):
            return msg.Attribute(name=name, type=code, number=float(value))
    return msg.Attribute(name=name, type=msg.Attribute.TEXT, text=value)


def from_attributes(attributes: Iterable[msg.Attribute]) -> dict[str, AttributeValue]:
    return {
        item.name: _NUMBER_TYPES[item.type](item.number) if item.type in _NUMBER_TYPES else item.text
        for item in attributes
    }


def sideways_extras(is_sideways: bool) -> list[msg.Attribute]:
    return to_attributes({_SIDEWAYS: True} if is_sideways else {})


def read_sideways(message: Any) -> bool:
    return any(each.name == _SIDEWAYS for each in message.extras)


def to_image(image: Image, stamp: float, frame_id: str) -> ImageMessage:
    height, width, _ = image.shape
    message = ImageMessage(
        header=Header(stamp=to_time(stamp), frame_id=frame_id),
        height=height,
        width=width,
        encoding="rgb8",
        step=3 * width,
    )
    # Assigning would copy the pixels twice more, and some distributions check them byte by byte.
    message.data.frombytes(image.ravel().data)
    return message
