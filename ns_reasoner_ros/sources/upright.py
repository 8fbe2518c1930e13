"""Turning the pictures of a camera that is mounted on its side or upside down."""

from dataclasses import replace

import numpy as np

from ns_reasoner_ros.sources.frame import Frame
from ns_reasoner_ros.sources.geometry import Floats

_LEVEL_FRAMES = frozenset({"map", "odom", "world", "vision", "base_footprint", "base_link", "base", "body"})
"""Their z points up: those of REP 105, and their like on Spot and Unitree robots."""
_UP_BEFORE_TURNS = np.array([(0, -1), (-1, 0), (0, 1), (1, 0)])
"""In the optical frame's x and y, by the quarter turns clockwise that would bring it to the top."""
_PLAINLY = 0.75
"""Over the cosine of 45 degrees, so that a camera between two ways up keeps the one that it had."""
_MAX_FORWARD = 0.15
"""A frame that is not named optical, and whose z points further up, may have x forward and z up."""


class Upright:
    """Turns a camera's frames the right way up, by a setting or by its transforms."""

    def __init__(self, rotation_deg: int = 0, *, up_from_tf: bool = True) -> None:
        """A rotation other than 0, in degrees clockwise, goes before the transforms."""
        self._turns = rotation_deg // 90
        self.follows_tf = up_from_tf and not rotation_deg

    def update(self, frame: Frame) -> Frame:
        if self.follows_tf and (up := _up(frame)) is not None:
            shares = _UP_BEFORE_TURNS @ up[:2]
            self._turns = int(shares.argmax()) if shares.max() > _PLAINLY else self._turns
        if not self._turns:
            return frame
        image = np.ascontiguousarray(np.rot90(frame.image, -self._turns))
        geometry = frame.geometry and frame.geometry.turned(self._turns)
        return replace(frame, image=image, geometry=geometry, turns=self._turns)


def _up(frame: Frame) -> Floats | None:
    """In the camera's frame, by the highest level frame that it hangs from."""
    rotation, up = np.eye(3), None
    for link in frame.links:
        rotation = link.matrix[:3, :3] @ rotation
        if link.parent.rpartition("/")[2] in _LEVEL_FRAMES:
            up = rotation[2]
    return up if up is not None and (up[2] < _MAX_FORWARD or "optical" in frame.links[0].child) else None
