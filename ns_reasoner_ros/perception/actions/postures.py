"""Whether someone is standing, sitting or lying, from their joints, their look and their box."""

import math
from dataclasses import dataclass
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.perception.actions.trail import Moment
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.skeleton import ANKLES, HIPS, KNEES, SHOULDERS, WRISTS, Skeleton

Weights = NDArray[np.float64]
"""One for each Posture, in its order."""


class Posture(str, Enum):
    """How a body is held."""

    STANDING = "standing"
    """On their feet, even if bent over."""
    SITTING = "sitting"
    LYING = "lying"


_SURE = 0.65
_HOLD_SEC = {Posture.STANDING: 0.7, Posture.SITTING: 0.9, Posture.LYING: 0.5}
"""Shorter takes what a body only passes through for a posture."""
_FRESH_SEC = 0.5
_SAME_SHAPE = 0.25
"""The share of its height by which a box's top may move before older evidence says nothing of it."""


@dataclass(frozen=True)
class PostureChange:
    """A move from one posture to another, and when it began and ended."""

    before: Posture
    after: Posture
    left_at: float
    """When the old posture was last seen."""
    reached_at: float


class Postures:
    """Follows one person's posture, and reports each change of it."""

    def __init__(self) -> None:
        self.posture: Posture | None = None
        self.confidence = 0.0
        self.seeming: Posture | None = None
        """What this moment alone suggests."""
        self.skeleton: Skeleton | None = None
        """The latest, unless the body has moved since."""
        self.on_foot: Rect | None = None
        """Their box when last their feet were plainly on the floor."""
        self._stood: Rect | None = None
        self._flatness = 0.0
        self._posed: Moment | None = None
        self._described: Moment | None = None
        self._held_at = self._seeming_since = -math.inf

    def update(self, now: Moment) -> PostureChange | None:
        weights = self._weigh(now)
        probability = float(weights.max() / weights.sum())
        if probability < _SURE:
            return None
        seeming = list(Posture)[int(weights.argmax())]
        if seeming is not self.seeming:
            self.seeming, self._seeming_since = seeming, now.stamp
        before, left_at = self.posture, self._held_at
        if before not in (None, seeming) and now.stamp - self._seeming_since < _HOLD_SEC[seeming]:
            return None
        self.posture, self.confidence, self._held_at = seeming, min(probability, 0.95), now.stamp
        self._stood = now.rect if seeming is Posture.STANDING else self._stood
        legs_hang = self.skeleton and self.skeleton.shows(ANKLES) and self.skeleton.drop(HIPS, ANKLES) > 0.8
        if seeming is Posture.STANDING or (seeming is Posture.SITTING and legs_hang):
            self.on_foot = now.rect
        return (
            PostureChange(before, seeming, left_at, self._seeming_since)
            if before and before != seeming
            else None
        )

    def _weigh(self, now: Moment) -> Weights:
        """A still body is seldom looked at, so evidence holds until the box changes."""
        self._posed = now if now.skeleton else _still_true(self._posed, now)
        self._described = now if "sitting" in now.cues else _still_true(self._described, now)
        self.skeleton = self._posed.skeleton if self._posed else None
        weights = _by_joints(self.skeleton) if self.skeleton else None
        # Among bedclothes the network may draw a small standing body on a lying one.
        if weights is None or (weights[0] > _SURE * weights.sum() and now.rect.width > 1.6 * now.rect.height):
            self.skeleton, weights = None, self._by_box(now.rect)
        if not self._described:
            return weights
        if self._posed and self._described.stamp > self._posed.stamp + 2 * _FRESH_SEC:
            weights = np.sqrt(weights)  # The last reading before joints are lost is often a wrong one.
        # Seen from the feet, the joints of someone lying pass for sitting, but no sitter's head is so low.
        stood = self._stood or now.rect
        is_flat = ramp((now.rect.top - stood.top) / max(stood.height, 0.01), 0.5, 0.62)
        self._flatness = max(self._flatness * is_flat, is_flat * self._described.cues.get("lying", 0.0))
        return weights * _by_cues(self._described) * (1, 1, 1 + 150 * self._flatness**2)

    def _by_box(self, rect: Rect) -> Weights:
        has_sunk = self.on_foot and rect.top > self.on_foot.top + 0.35 * self.on_foot.height
        is_flat = rect.width > (1.3 if has_sunk else 2.2) * rect.height
        return np.array([0.1, 0.2, 1.0] if is_flat else [1.0, 1.0, 1.0])


def _still_true(earlier: Moment | None, now: Moment) -> Moment | None:
    if earlier is None or now.stamp - earlier.stamp <= _FRESH_SEC:
        return earlier
    height = max(now.rect.height, earlier.rect.height)
    return earlier if abs(now.rect.top - earlier.rect.top) <= _SAME_SHAPE * height else None


def _by_joints(body: Skeleton) -> Weights:
    level = 1 - ramp(body.drop(SHOULDERS, HIPS), 0.3, 0.6)
    if not body.shows(KNEES):
        return np.array([1 - 0.7 * level, 1 - 0.7 * level, 0.02 + level])
    # Seen from the feet, a lying trunk looks upright, but the knees are as high as the shoulders.
    level = max(level, 1 - ramp(body.drop(SHOULDERS, KNEES), -0.1, 0.15))
    on_legs = ramp(body.drop(HIPS, ANKLES if body.shows(ANKLES) else KNEES), 0.55, 0.85)
    on_arms = ramp(body.drop(SHOULDERS, WRISTS), 0.55, 0.75) * ramp(body.drop(SHOULDERS, HIPS), -0.2, 0.0)
    lying = level * (1 - on_legs) * (1 - on_arms)
    thighs_hang = ramp(body.drop(HIPS, KNEES), 0.38, 0.58)
    if level * on_arms > 0.5 > on_legs:  # On all fours, which is none of the three.
        return np.array([1.0, 1.0, 0.1])
    return _hedged([(1 - lying) * thighs_hang, (1 - lying) * (1 - thighs_hang), lying], 0.02)


def _by_cues(moment: Moment) -> Weights:
    """SigLIP calls every odd shape bending, and is often sure when it is wrong."""
    upright, bending, sitting, lying = (
        moment.cues.get(cue, 0.0) for cue in ("upright", "bending", "sitting", "lying")
    )
    return _hedged([upright + 0.5 * bending, sitting + 0.2 * bending, lying + 0.2 * bending], 0.08)


def _hedged(weights: list[float], doubt: float) -> Weights:
    """So that no one sign can rule a posture out."""
    return np.array([weight + doubt for weight in weights])


def ramp(value: float, low: float, high: float) -> float:
    """From 0 at `low` to 1 at `high`."""
    return min(max((value - low) / (high - low), 0.0), 1.0)
