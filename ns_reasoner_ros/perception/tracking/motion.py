"""Optical flow: how the camera moved, and how things moved in front of it."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.sources.frame import Image

_STILL_PIXELS = 0.6
_MIN_POINTS = 8
_STILL_SHARE = 0.35
_UNRELATED_FRAMES = 0.5
_FLOW_GRID = 5
_FLOW_POINTS = np.stack(np.meshgrid(*[np.linspace(0.25, 0.75, _FLOW_GRID)] * 2), axis=-1).reshape(-1, 2)
_FLOW_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.03)
_CHANGED_SHARE_OF_BRIGHTNESS = 0.12
_STIR_LEVELS = 5

_Points = NDArray[np.float32]
_Flags = NDArray[np.bool_]


class Shift(NamedTuple):
    """Maps pixels of one frame to those of another: scale about the origin, then move."""

    x: float = 0.0
    y: float = 0.0
    scale: float = 1.0

    def then(self, other: "Shift") -> "Shift":
        return Shift(self.x * other.scale + other.x, self.y * other.scale + other.y, self.scale * other.scale)

    def inverse(self) -> "Shift":
        return Shift(-self.x / self.scale, -self.y / self.scale, 1 / self.scale)


def changed_pixels(gray: Image, earlier: Image) -> Image:
    """1 where two frames differ by more than noise. Dim footage is held to a lower bar."""
    difference = cv2.blur(cv2.absdiff(gray, earlier), (3, 3))
    return np.asarray(difference > max(_CHANGED_SHARE_OF_BRIGHTNESS * cv2.mean(gray)[0], 6), np.uint8)


class Stirring:
    """Which places have changed lately. The rest of the picture, usually most of it, needs no work."""

    def __init__(self) -> None:
        self._settled: Image | None = None

    def update(self, gray: Image) -> None:
        if self._settled is None:
            self._settled = gray.copy()
        # Each pixel is compared with its value when it last changed, so that slow change adds up.
        changed = cv2.blur(cv2.absdiff(gray, self._settled), (3, 3)) > _STIR_LEVELS
        np.copyto(self._settled, gray, where=changed)
        self._sums = cv2.integral(changed.view(np.uint8))

    def share(self, rect: Rect) -> float:
        sums = self._sums
        rect = rect.clipped(Rect(0, 0, sums.shape[1] - 1, sums.shape[0] - 1))
        if not rect.area:
            return 0.0
        left, top, right, bottom = map(round, rect)
        return (
            float(sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]) / rect.area
        )


class CameraMotion:
    """Compares with the last frame at which the camera moved, so that a slow turn adds up."""

    def __init__(self) -> None:
        self._reference: Image | None = None
        self._corners: _Points = np.empty((0, 2), np.float32)
        self._age = 0

    def update(self, gray: Image, movers: Sequence[Rect]) -> Shift | None:
        """How the picture moved since the last frame; None if the two have nothing in common."""
        shift = Shift() if self._reference is None else self._estimate(self._reference, gray)
        self._age += 1
        if self._reference is None or shift != Shift() or self._age >= 10:
            background = np.full_like(gray, 255)
            for rect in movers:
                left, top, right, bottom = (max(round(edge), 0) for edge in rect.padded(6))
                background[top:bottom, left:right] = 0
            corners = cv2.goodFeaturesToTrack(gray, 80, 0.005, 12, mask=background)
            self._corners = np.array([] if corners is None else corners, np.float32).reshape(-1, 2)
            self._reference, self._age = gray, 0
        return shift

    def _estimate(self, reference: Image, gray: Image) -> Shift | None:
        columns, rows = self._corners.astype(int).T
        differences = cv2.blur(cv2.absdiff(gray, reference), (5, 5))[rows, columns]
        if len(differences) >= _MIN_POINTS and np.mean(differences < 0.015 * cv2.mean(gray)[0]) > 0.6:
            return Shift()
        tracked, good = _track(reference, gray, self._corners, window=15, levels=4)
        before, after = self._corners[good], tracked[good]
        if len(before) >= _MIN_POINTS:
            if np.mean(np.linalg.norm(after - before, axis=1) < _STILL_PIXELS) >= _STILL_SHARE:
                return Shift()
            matrix, inliers = cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=1.5)
            if matrix is not None and inliers.sum() >= max(_MIN_POINTS, len(before) / 3):
                scale = float(np.hypot(*matrix[:, 0]))
                x, y = np.median((after - before * scale)[inliers.ravel() > 0], axis=0).tolist()
                shift = Shift(x, y, scale)
                # Against a plain wall, most corners may be on an arm that the detector has missed.
                return (
                    shift if _misfit(reference, gray, shift) < _misfit(reference, gray, Shift()) else Shift()
                )
        likeness = cv2.matchTemplate(gray, reference, cv2.TM_CCOEFF_NORMED)[0, 0]
        return Shift() if likeness > _UNRELATED_FRAMES else None


def _misfit(reference: Image, gray: Image, shift: Shift) -> int:
    """How many pixels a shift leaves unexplained."""
    matrix = np.array([[shift.scale, 0, shift.x], [0, shift.scale, shift.y]])
    moved = cv2.warpAffine(
        reference, matrix, gray.shape[::-1], dst=gray.copy(), borderMode=cv2.BORDER_TRANSPARENT
    )
    return int(np.count_nonzero(cv2.absdiff(moved, gray) > _STIR_LEVELS))


def follow(previous: Image, current: Image, rects: Sequence[Rect], camera: Shift) -> list[Rect]:
    """Where the contents of each rectangle went. All at once, since the pyramids are most of the work."""
    if not rects:
        return []
    corners = np.array(rects, np.float32)[:, None]
    points = (corners[..., :2] + _FLOW_POINTS * (corners[..., 2:] - corners[..., :2])).astype(np.float32)
    after, good = _track(previous, current, points.reshape(-1, 2), window=11, levels=3)
    steps, followed = after.reshape(points.shape) - points, good.reshape(len(rects), -1)
    return [
        rect.moved(*np.median(step[kept], axis=0).tolist())
        if kept.sum() >= _FLOW_GRID
        else rect.moved(*camera)
        for rect, step, kept in zip(rects, steps, followed, strict=True)
    ]


def _track(
    previous: Image, current: Image, points: _Points, window: int, levels: int
) -> tuple[_Points, _Flags]:
    """Where each point went, and whether it can be followed back again."""
    if not len(points):
        return points, np.zeros(0, bool)

    def flow(source: Image, target: Image, start: _Points) -> tuple[_Points, _Flags]:
        end, found, _ = cv2.calcOpticalFlowPyrLK(
            source,
            target,
            start,
            start.copy(),
            winSize=(window, window),
            maxLevel=levels,
            criteria=_FLOW_STOP,
        )
        return np.asarray(end, np.float32), found.ravel() > 0

    after, found = flow(previous, current, points)
    back, found_back = flow(current, previous, after)
    return after, found & found_back & (np.linalg.norm(back - points, axis=1) < 1.0)
