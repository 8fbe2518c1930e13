"""Notices a hand rising to the face: too brief to catch by looking once a second."""

import cv2
import numpy as np

from ns_reasoner_ros.perception.tracking.persons import Person
from ns_reasoner_ros.perception.view import View

_SIDE = 40
_RISING_SIDES_A_SEC = 0.5
_MIN_RISING_SHARE = 0.04
_STILL_SIZES_A_SEC = 0.15
_STEADY_SIDES_A_SEC = 0.25


def hand_is_rising(person: Person, earlier: View, view: View) -> bool:
    """Whether a small part of their bust moves up while the rest of it stays."""
    left, top, right, bottom = map(round, person.bust.slid_into(view.bounds))
    if person.speed > _STILL_SIZES_A_SEC or min(right - left, bottom - top) < 12:
        return False
    before, after = (
        cv2.resize(each.gray[top:bottom, left:right], (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
        for each in (earlier, view)
    )
    flow = np.zeros((_SIDE, _SIDE, 2), np.float32)
    cv2.calcOpticalFlowFarneback(before, after, flow, 0.5, 2, 7, 2, 5, 1.1, 0)
    velocity = flow / _SIDE / (view.stamp - earlier.stamp)
    if (
        np.linalg.norm(np.median(velocity[: _SIDE // 2, _SIDE // 3 : -_SIDE // 3], axis=(0, 1)))
        > _STEADY_SIDES_A_SEC
    ):
        return False
    return bool(np.mean(-velocity[_SIDE // 2 :, :, 1] > _RISING_SIDES_A_SEC) > _MIN_RISING_SHARE)
