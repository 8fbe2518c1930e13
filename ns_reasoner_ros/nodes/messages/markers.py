"""Entities and 3D zones as markers for RViz and Foxglove."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Point, Pose, Quaternion, Vector3
from scipy.spatial.transform import Rotation
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from ns_reasoner_ros.nodes.messages.basics import to_time
from ns_reasoner_ros.perception.scene import Condition, Scene
from ns_reasoner_ros.perception.space.zones import Zone
from ns_reasoner_ros.sources.geometry import Lens
from ns_reasoner_ros.world.facts import Position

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
    """With no fixed frame they are in the optical one, since that is a frame which a viewer can name."""
    header = Header(stamp=to_time(scene.stamp), frame_id=scene.frame_id or lens.frame_id)
    turn = Rotation.identity() if scene.frame_id else Rotation.from_matrix(lens.to_viewer[:3, :3].T)
    markers = [Marker(header=header, action=Marker.DELETEALL)]

    def add(
        group: str, shape: int, at: Position, size: Position, colour: _Colour, yaw: float, text: str
    ) -> None:
        x, y, z = turn.apply(np.array(at)).tolist()
        qx, qy, qz, qw = (turn * Rotation.from_euler("z", yaw)).as_quat().tolist()
        markers.append(
            Marker(
                header=header,
                ns=group,
                id=len(markers),
                type=shape,
                pose=Pose(position=Point(x=x, y=y, z=z), orientation=Quaternion(x=qx, y=qy, z=qz, w=qw)),
                scale=Vector3(**dict(zip("xyz", size, strict=True))),
                color=ColorRGBA(**dict(zip("rgba", colour, strict=True))),
                lifetime=Duration(sec=_LIFETIME_SEC),
                text=text,
            )
        )

    def add_name(name: str, at: Position, size: Position) -> None:
        above = (at[0], at[1], at[2] + size[2] / 2 + _LETTER_M)
        add("names", Marker.TEXT_VIEW_FACING, above, (_LETTER_M, _LETTER_M, _LETTER_M), _TEXT, 0.0, name)

    for name, position, colour in _entities(scene):
        add("entities", Marker.SPHERE, position, _BALL_M, colour, 0.0, "")
        add_name(name, position, _BALL_M)
    for zone in zones:
        if (box := zone.box) and box.frame == scene.frame_id:
            add("zones", Marker.CUBE, box.center, box.size, _ZONE, math.radians(box.yaw_deg), "")
            add_name(zone.name, box.center, box.size)
    return MarkerArray(markers=markers)


def _entities(scene: Scene) -> Iterator[tuple[str, Position, _Colour]]:
    shown = [(each.entity, _PERSON) for each in scene.persons if each.present]
    shown += [(each.entity, _THINGS[each.condition]) for each in scene.things if each.condition in _THINGS]
    for entity, colour in shown:
        if entity.position and entity.confidence >= _MIN_CONFIDENCE:
            yield entity.name or entity.label, entity.position, colour
