"""Notices the lights going on and off: all of the picture brightens or darkens at once."""

import math
from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from ns_reasoner_ros.perception.recognition.patches import Floats
from ns_reasoner_ros.perception.view import View

_SWITCH_SEC = 0.45
"""A switch is quicker than this, and a camera's own exposure slower."""
_SLOW_SEC = 1.1
"""The longest that frames may be set apart."""
_MIN_STEP = math.log(1.7)
_LASTING_SEC = 0.6
_CELLS = (16, 12)


@dataclass(frozen=True)
class Switch:
    """The lights going on or off once."""

    on: bool
    start: float
    end: float
    is_same_scene: bool
    """Its edges can still be made out. A covered lens is dark too."""
    was_dim: bool
    """It has brightened, and something showed before, as nothing does through a cover."""


@dataclass(frozen=True, eq=False)
class _Level:
    view: View
    cells: Floats


class Lights:
    """Follows the picture's brightness, and reports each switch of the lights."""

    def __init__(self) -> None:
        self._recent: deque[_Level] = deque()
        self._pending: tuple[_Level, float] | None = None

    @property
    def is_switching(self) -> bool:
        return self._pending is not None

    def update(self, view: View) -> Switch | None:
        now = _Level(
            view, np.log(cv2.resize(view.gray, _CELLS, interpolation=cv2.INTER_AREA) + np.float32(4))
        )
        recent = self._recent
        while recent and view.stamp - recent[0].view.stamp > (_SWITCH_SEC if len(recent) > 1 else _SLOW_SEC):
            recent.popleft()
        recent.append(now)
        if self._pending is None:
            if _step(recent[0], now):
                self._pending = recent[0], view.stamp
            return None
        before, stamp = self._pending
        if view.stamp - stamp < _LASTING_SEC:
            return None
        self._pending = None
        recent.clear()
        if not (direction := _step(before, now)):
            return None
        on = direction > 0
        return Switch(
            on, before.view.stamp, stamp, _is_same_scene(before.view, view), on and not before.view.is_blank
        )


def _step(before: _Level, now: _Level) -> int:
    """Someone who passes close by changes only a part of the picture."""
    steps = now.cells - before.cells
    direction = int(np.sign(np.median(steps)))
    return (
        direction
        if np.median(direction * steps) > _MIN_STEP and np.mean(direction * steps > 0.2) > 0.8
        else 0
    )


def _is_same_scene(first: View, second: View) -> bool:
    edges = []
    for view in (first, second):
        logs = np.log(cv2.resize(view.gray, (80, 60), interpolation=cv2.INTER_AREA) + np.float32(4))
        slopes = np.abs(cv2.Laplacian(cv2.GaussianBlur(logs, (3, 3), 0), cv2.CV_32F)).ravel()
        edges.append(np.sqrt(slopes) - np.sqrt(slopes).mean())
    return float(edges[0] @ edges[1]) > 0.2 * float(np.linalg.norm(edges[0]) * np.linalg.norm(edges[1]))
