"""Decides when and where to run the detector, which costs more than all else together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.settings import SceneSettings
from ns_reasoner_ros.perception.tracking.motion import changed_pixels
from ns_reasoner_ros.perception.tracking.persons import Person
from ns_reasoner_ros.perception.view import STAMP_TOLERANCE_SEC, View
from ns_reasoner_ros.sources.frame import Image

_MIN_CHANGED_PIXELS = 25
_MAX_CLOSE_SHARE = 0.4
_FIRST_EFFORT = 2.0
_CLOSE_EFFORT = 0.7


@dataclass(frozen=True)
class Glance:
    region: Rect
    effort: float = 1.0


class Attention:
    """Looks at the whole frame when the room changes, and closely at a person's hands otherwise."""

    def __init__(self, settings: SceneSettings) -> None:
        self._settings = settings
        self._looked_at = self._looked_wide_at = -np.inf
        self._at_last_look: Image | None = None
        self._at_wide_look: Image | None = None
        self._was_moving = True
        self._close_looks = 0

    def choose(self, view: View, persons: Sequence[Person]) -> Glance | None:
        now = view.stamp + STAMP_TOLERANCE_SEC
        if now - self._looked_at < self._settings.detect_period_sec:
            return None
        if self._at_last_look is None or self._at_wide_look is None:
            return self._wide(view, _FIRST_EFFORT)
        moving = changed_pixels(view.gray, self._at_last_look).sum() >= _MIN_CHANGED_PIXELS
        # One more look follows the last motion, to see how things were left.
        wanted, self._was_moving = moving or self._was_moving, moving
        if now - self._looked_wide_at >= self._settings.idle_period_sec:
            return self._wide(view)
        if not wanted:
            return None
        far = [
            each
            for each in persons
            if each.has_body and each.upper_body.area < _MAX_CLOSE_SHARE * view.bounds.area
        ]
        if not far or (self._looked_at > self._looked_wide_at and self._room_changed(view, far)):
            return self._wide(view)
        self._close_looks += 1
        self._looked_at, self._at_last_look = view.stamp, view.gray
        return Glance(far[self._close_looks % len(far)].upper_body.slid_into(view.bounds), _CLOSE_EFFORT)

    def _wide(self, view: View, effort: float = 1.0) -> Glance:
        self._looked_at = self._looked_wide_at = view.stamp
        self._at_last_look = self._at_wide_look = view.gray
        return Glance(view.bounds, effort)

    def _room_changed(self, view: View, persons: Sequence[Person]) -> bool:
        assert self._at_wide_look is not None
        changed = changed_pixels(view.gray, self._at_wide_look)
        for person in persons:
            left, top, right, bottom = (max(round(edge), 0) for edge in person.upper_body)
            changed[top:bottom, left:right] = 0
        return bool(changed.sum() >= 4 * _MIN_CHANGED_PIXELS)
