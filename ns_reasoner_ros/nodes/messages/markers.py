"""Entities and 3D zones as markers for RViz and Foxglove."""

import math
from collections.abc import Sequence

import numpy as np
from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Vector3
from scipy.spatial.transform import Rotation
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from ns_reasoner_ros.nodes.messages.basics import to_pose, to_time
from ns_reasoner_ros.perception.scene import Condition, Scene
from ns_reasoner_ros.perception.space.zones import Zone
from ns_reasoner_ros.sources.geometry import Lens
from ns_reasoner_ros.world.facts import Entity, Position

_Colour = tuple[float, float, float, float]

_PERSON: _Colour = (0.27, 0.63, 1.0, 1.0)
_ZONE: _Colour = (0.9, 0.35, 0.9, 0.25)
_TEXT: _Colour = (1.0, 1.0, 1.0, 1.0)
_THINGS: dict[Condition, _Colour] = {
    Condition.AT_REST: (0.24, 0.78, 0.35, 1.0),
    Condition.HIDDEN: (0.67, 0.67, 0.67, 1.0),
    Condition.OUT_OF_VIEW: (0.67, 0.67, 0.67, 0.5),
    Condition.LOOSE: (1.0, 0.67, 0.12, 1.0),
}
_BALL_M = (0.06, 0.06, 0.06)
_LETTER_M = 0.05
_MIN_CONFIDENCE = 0.5
_LIFETIME_SEC = 3


def to_markers(scene: Scene, lens: Lens, zones: Sequence[Zone]) -> MarkerArray:
    """A named ball for each entity that has a position, and a named cube for each 3D zone."""
    # With no fixed frame they are in the optical one, since that is a frame which a viewer can name.
    header = Header(stamp=to_time(scene.stamp), frame_id=scene.frame_id or lens.frame_id)
    turn = Rotation.identity() if scene.frame_id else Rotation.from_matrix(lens.to_viewer[:3, :3].T)
    markers = [Marker(header=header, action=Marker.DELETEALL)]

    def add(at: Position, size: Position, colour: _Colour, yaw: float = 0.0, **fields: object) -> None:
        marker = Marker(header=header, id=len(markers), lifetime=Duration(sec=_LIFETIME_SEC), **fields)
        marker.pose = to_pose((*turn.apply(np.array(at)), *(turn * Rotation.from_euler("z", yaw)).as_quat()))
        marker.scale = Vector3(**dict(zip("xyz", size, strict=True)))
        marker.color = ColorRGBA(**dict(zip("rgba", colour, strict=True)))
        markers.append(marker)

    def add_name(name: str, at: Position, size: Position) -> None:
        above = (at[0], at[1], at[2] + size[2] / 2 + _LETTER_M)
        add(above, (_LETTER_M,) * 3, _TEXT, ns="names", type=Marker.TEXT_VIEW_FACING, text=name)

    shown: list[tuple[Entity, _Colour | None]] = [
        (person.entity, _PERSON) for person in scene.persons if person.present
    ]
    shown += [(thing.entity, _THINGS.get(thing.condition)) for thing in scene.things]
    for entity, colour in shown:
        if colour and entity.position and entity.confidence >= _MIN_CONFIDENCE:
            add(entity.position, _BALL_M, colour, ns="entities", type=Marker.SPHERE)
            add_name(entity.name or entity.label, entity.position, _BALL_M)
    for zone in zones:
        if (box := zone.box) and box.frame == scene.frame_id:
            add(box.center, box.size, _ZONE, math.radians(box.yaw_deg), ns="zones", type=Marker.CUBE)
            add_name(zone.name, box.center, box.size)
    return MarkerArray(markers=markers)
