"""What the parsers publish: a Scene and an Update. Their times are stamps."""

from typing import Any

from ns_reasoner_interfaces import msg
from std_msgs.msg import Header

from ns_reasoner_ros.nodes.messages.basics import from_attributes, from_time, to_attributes, to_time
from ns_reasoner_ros.nodes.messages.converter import Codec, Converter
from ns_reasoner_ros.perception.scene import Scene
from ns_reasoner_ros.world.facts import Span, Update, Viewpoint

_SIDEWAYS = "sideways"


def _to_viewpoint(viewpoint: Viewpoint, origin: float = 0.0) -> Any:
    x, y = map(float, viewpoint.offset)
    return _VIEWPOINT.write(viewpoint, origin, offset_x=x, offset_y=y)


def _from_viewpoint(message: msg.Viewpoint, origin: float = 0.0) -> Viewpoint:
    return _VIEWPOINT.read(message, origin, offset=(message.offset_x, message.offset_y))


_VIEWPOINT = Converter(Viewpoint, msg.Viewpoint)
_SCENE = Converter(Scene, msg.Scene)
_UPDATE = Converter(Update, msg.Update, viewpoint=Codec(_to_viewpoint, _from_viewpoint))


def to_scene(scene: Scene) -> msg.Scene:
    """The message for a scene, all but the image's frame id and the time of its arrival."""
    return _SCENE.write(
        scene,
        header=Header(stamp=to_time(scene.stamp)),
        viewpoint=_to_viewpoint(Viewpoint(scene.camera, scene.stamp, scene.offset, scene.pose)),
        position_frame=scene.frame_id or "",
        extras=to_attributes({_SIDEWAYS: True} if scene.sideways else {}),
    )


def from_scene(message: msg.Scene) -> Scene:
    """The scene that a message carries."""
    viewpoint = _from_viewpoint(message.viewpoint)
    return _SCENE.read(
        message,
        stamp=from_time(message.header.stamp),
        offset=viewpoint.offset,
        pose=viewpoint.pose,
        frame_id=message.position_frame or None,
        sideways=_SIDEWAYS in from_attributes(message.extras),
    )


def to_update(update: Update) -> msg.Update:
    """The message for an update, all but its sequence number and the time of its frame's arrival."""
    message = _UPDATE.write(
        update,
        header=Header(stamp=to_time(update.stamp), frame_id=update.frame_id or ""),
        extras=to_attributes({_SIDEWAYS: True} if update.sideways else {}),
    )
    if update.observed is not None:
        message.has_observed = True
        message.observed_start, message.observed_end = map(to_time, update.observed)
    return message


def from_update(message: msg.Update) -> Update:
    """The update that a message carries."""
    observed = Span(from_time(message.observed_start), from_time(message.observed_end))
    return _UPDATE.read(
        message,
        stamp=from_time(message.header.stamp),
        observed=observed if message.has_observed else None,
        frame_id=message.header.frame_id or None,
        sideways=_SIDEWAYS in from_attributes(message.extras),
    )
