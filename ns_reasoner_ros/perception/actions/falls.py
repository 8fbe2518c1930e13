"""Tells a fall from lying down on purpose, by how fast the body came down."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.ndimage import median_filter

from ns_reasoner_ros.perception.actions.postures import Posture, PostureChange
from ns_reasoner_ros.perception.actions.trail import Moment, Trail

_EVEN_PACE = {"floor": 0.8, "furniture": 0.95, "seated": 1.4}
"""The pace at which a fall is as likely as not. People often lie down on beds, and sit down briskly."""
_STEEPNESS = 7.0
_SPAN_SEC = 0.55
"""Speed is taken over at least this long, so that jitter does not count."""
_LANDING_SEC = 1.5
"""The fastest part comes no longer than this before they are down."""
_DESCENT_SEC = 3.5
_MIN_DROP_TRUNKS = 0.6
_TOPPLE_SEC = 1.5
"""Nobody gets from standing to lying this quickly on purpose."""
_JOINTS_LOST_SEC = 0.65
_BOX_SPAN_SEC = 1.0
"""A box moves in coarse steps."""
_BOX_PACE = 0.85
"""The top of the head goes further and faster than the shoulders."""
_LEAST_BODY_TRUNKS = 1.6
_UNSEEN = 0.35
_TRUNKS_IN_A_BOX = 3.2


@dataclass(frozen=True)
class Descent:
    """When a body began to come down, and the probability that it fell."""

    start: float
    probability: float
    """That it was a fall."""


def judge_descent(trail: Trail, change: PostureChange, *, on_furniture: bool) -> Descent:
    """How someone came down who now lies anywhere, or sits on the floor."""
    moments = trail.since(change.reached_at - _DESCENT_SEC)
    trunk = _trunk(moments, change)
    posed = [(moment.stamp, moment.skeleton.shoulders[1] / trunk) for moment in moments if moment.skeleton]
    pace, start = _pace(posed, change.reached_at, _SPAN_SEC)
    stamps = [max(moments[0].stamp, change.left_at - _SPAN_SEC), trail.now.stamp]
    stamps = sorted([*stamps, *(stamp for stamp, _ in posed if stamp > stamps[0])])
    if any(later - earlier > _JOINTS_LOST_SEC for earlier, later in pairwise(stamps)):
        tops = [(moment.stamp, moment.rect.top / trunk) for moment in moments]
        box_pace, box_start = _pace(tops, change.reached_at, _BOX_SPAN_SEC)
        pace, start = max((pace, start), (_BOX_PACE * box_pace, box_start))
    ending = "seated" if change.after is Posture.SITTING else "furniture" if on_furniture else "floor"
    probability = 1 / (1 + (_EVEN_PACE[ending] / max(pace, 0.01)) ** _STEEPNESS)
    # Joints blur and legs fly up in a fall on a bed, so its speed often goes unmeasured.
    toppled = (change.before, change.after) == (Posture.STANDING, Posture.LYING)
    if toppled and pace and _has_toppled(moments, change, trunk):
        probability = max(probability, 0.75)
    # With only a head left in the picture, they may as well have crouched or sat.
    rect = trail.now.rect
    is_a_scrap = trail.now.is_cut and max(rect.width, 2 * rect.height) < _LEAST_BODY_TRUNKS * trunk
    if is_a_scrap or trail.is_headless:
        probability = min(probability, _UNSEEN)
    start = max(min(start, change.left_at), moments[0].stamp) if toppled else start
    return Descent(start, min(probability, 0.95))


def _trunk(moments: Sequence[Moment], change: PostureChange) -> float:
    """As it looked before the descent."""
    before = [moment for moment in moments if moment.stamp <= change.left_at] or moments[:1]
    seen = [moment.skeleton.trunk for moment in before if moment.skeleton]
    return float(np.median(seen or [max(moment.rect.height, 0.01) / _TRUNKS_IN_A_BOX for moment in before]))


def _pace(heights: Sequence[tuple[float, float]], down_at: float, span_sec: float) -> tuple[float, float]:
    """The top speed in trunks a second, over the root of the whole drop, and when that speed began.

    Whatever drops freely gains speed as that root, so one threshold serves for feet, chairs and beds.
    """
    if len(heights) < 2:
        return 0.0, down_at
    stamps, depths = np.array(heights).T
    depths = median_filter(depths, 3, mode="nearest")  # One stray reading is no movement.
    drop = depths[-1] - depths.min()
    ends = stamps[(stamps >= down_at - _LANDING_SEC) & (stamps > stamps[0])]
    if drop < _MIN_DROP_TRUNKS or not len(ends):
        return 0.0, down_at
    speeds = (np.interp(ends, stamps, depths) - np.interp(ends - span_sec, stamps, depths)) / span_sec
    return max(float(speeds.max()), 0.0) / math.sqrt(drop), float(ends[speeds.argmax()]) - span_sec


def _has_toppled(moments: Sequence[Moment], change: PostureChange, trunk: float) -> bool:
    """Someone who is bent over counts as standing too, but is already half way down."""
    highest = min(moment.rect.top for moment in moments)
    tall = [
        moment.stamp
        for moment in moments
        if moment.stamp <= change.left_at and moment.rect.top - highest < _MIN_DROP_TRUNKS * trunk
    ]
    return bool(tall) and change.reached_at - tall[-1] <= _TOPPLE_SEC
