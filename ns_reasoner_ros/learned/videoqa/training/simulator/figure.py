"""The joints of an actor: a stick figure that fills their box, seen from the side or more from the front."""

import math

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.learned.videoqa.training.simulator.stage import Actor
from ns_reasoner_ros.perception import skeleton

# The nose, shoulders, hips, knees and ankles: forwards in the box's widths, and up in its heights.
_FIGURES = {
    "upright": ((0.15, 0.93), (0.0, 0.81), (0.0, 0.52), (0.03, 0.28), (0.0, 0.05)),
    "bending": ((0.45, 0.85), (0.25, 0.88), (-0.3, 0.7), (-0.15, 0.38), (-0.22, 0.06)),
    "sitting": ((-0.1, 0.9), (-0.22, 0.76), (-0.27, 0.37), (0.25, 0.34), (0.25, 0.06)),
    "lying": ((-0.45, 0.75), (-0.32, 0.62), (0.0, 0.56), (0.24, 0.62), (0.46, 0.52)),
}
_BLENDED_SEC = np.linspace(-0.5, 0.5, 5)
_STRIDES_A_SEC = 0.9


def joints_of(actor: Actor, time: float, facing: float) -> NDArray[np.float64]:
    """(joints, 2), in image heights. `facing` is 1 to the right, -1 to the left and 0 to the camera."""
    pose, stature = actor.pose_at(time), actor.stature
    figure = np.mean([_FIGURES[actor.posture_at(max(time + it, 0.0))] for it in _BLENDED_SEC], axis=0)
    nose, shoulders, hips, knees, ankles = figure * (facing * pose.width, -pose.height) + (pose.x, pose.floor)
    sides = np.array([[-1.0, 0.0], [1.0, 0.0]]) * stature
    breadth = 1 - 0.7 * abs(facing)
    speed = abs(actor.pose_at(time + 0.2).x - pose.x) / 0.2 / stature
    stride = min(0.4 * speed, 0.15) * math.sin(2 * math.pi * _STRIDES_A_SEC * time)
    idle_hand = 0.1 * shoulders + 0.9 * hips + (0.0, 0.03 * stature)

    joints = np.tile(nose, (skeleton.JOINTS, 1))
    joints[skeleton.MOUTH] += (0.0, 0.025 * stature)
    joints[skeleton.SHOULDERS] = shoulders + 0.11 * breadth * sides
    joints[skeleton.HIPS] = hips + 0.06 * breadth * sides
    joints[skeleton.KNEES] = knees + (0.06 * breadth + stride / 2) * sides
    joints[skeleton.ANKLES] = ankles + (0.06 * breadth + stride) * sides
    joints[skeleton.WRISTS] = joints[skeleton.FOREFINGERS] = (pose.hand_x, pose.hand_y), idle_hand
    return joints
