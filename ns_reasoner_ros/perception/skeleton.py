"""The joints of one person, and the few measures that the rules take of them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.perception.scene import Joint

JOINTS = 33

# Places in MediaPipe's order. Pairs are left, then right.
NOSE = 0
MOUTH = [9, 10]
SHOULDERS = [11, 12]
WRISTS = [15, 16]
FOREFINGERS = [19, 20]
HIPS = [23, 24]
KNEES = [25, 26]
ANKLES = [27, 28]

_TRUNK_OVER_LIMB = 1.2


class Skeleton:
    """Points are in heights of the picture, with y downwards. Measures are in trunks, of about 0.5 m."""

    def __init__(self, joints: Sequence[Joint], aspect: float) -> None:
        """`aspect` is the picture's width over its height."""
        table = np.array(joints)
        self._points, self._in_sight = table[:, :2] * (aspect, 1.0), table[:, 2]
        self.shoulders, self.hips = self.middle(SHOULDERS), self.middle(HIPS)
        # A trunk that points at the camera looks short, and then a thigh or a shin seldom does.
        bones = [(HIPS, KNEES), (KNEES, ANKLES)]
        limbs = [self._length(*bone) for bone in bones if self.shows(bone[1])]
        trunk = float(np.linalg.norm(self.shoulders - self.hips))
        self.trunk = max(trunk, *(_TRUNK_OVER_LIMB * limb for limb in limbs), 1e-3)

    def middle(self, pair: list[int]) -> NDArray[np.float64]:
        return np.asarray(self._points[pair].mean(axis=0))

    def shows(self, pair: list[int]) -> bool:
        return bool(self._in_sight[pair].max() >= 0.5)

    def drop(self, upper: list[int], lower: list[int]) -> float:
        """How far one pair is below another."""
        return float(self.middle(lower)[1] - self.middle(upper)[1]) / self.trunk

    @property
    def hand_to_mouth(self) -> float:
        """From the nearer hand. One that is over the nose is holding the head, and does not count."""
        fingers = self._points[FOREFINGERS]
        gaps = np.linalg.norm(fingers - self.middle(MOUTH), axis=1) / self.trunk
        is_low = self._points[WRISTS, 1] > self._points[NOSE, 1]
        return float(gaps[is_low & (self._in_sight[WRISTS] >= 0.3)].min(initial=np.inf))

    def _length(self, upper: list[int], lower: list[int]) -> float:
        return float(np.linalg.norm(self._points[upper] - self._points[lower], axis=1).mean())
