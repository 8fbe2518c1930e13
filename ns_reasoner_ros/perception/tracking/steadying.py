"""Holds the picture still. Every frame is laid over an anchor frame, until the camera has turned too far."""

from dataclasses import dataclass, field, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.perception import masks
from ns_reasoner_ros.perception.masks import Mask
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.view import View

_STILL_PIXELS = 0.35
_MIN_POINTS = 8
_STILL_SHARE = 0.35
_GLIMPSED_SHARE = 0.1
"""Someone close by may hide all other corners."""
_SAME_FRAME = 0.7
_MAX_DRIFT = 0.06
"""Of the picture's size. Further than this, near things no longer lie where the background says."""
_BLOCKED_SEC = 1.0
"""Someone who passes close by may hide the room for this long."""
_REFERENCE_SEC, _FOLLOWED_PIXELS = 2.0, 10
"""Corners are lost when they are much older, or much further off."""
_OUTLINE_PIXELS = 4
_FLOW_STOP = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.03)


@dataclass(frozen=True, eq=False)
class Warp:
    """Turns, scales and shifts the pixels of one small picture to those of another."""

    matrix: NDArray[np.float64] = field(default_factory=lambda: np.eye(3))

    def then(self, other: "Warp") -> "Warp":
        return Warp(other.matrix @ self.matrix)

    def inverse(self) -> "Warp":
        return Warp(np.linalg.inv(self.matrix).astype(np.float64))

    def point(self, x: float, y: float) -> tuple[float, float]:
        moved_x, moved_y, _ = (self.matrix @ (x, y, 1)).tolist()
        return moved_x, moved_y

    def rect(self, rect: Rect) -> Rect:
        if self is NO_WARP:
            return rect
        scale = float(np.hypot(*self.matrix[:2, 0]))
        return Rect.around(*self.point(*rect.centre), scale * rect.width, scale * rect.height)

    def reach(self, bounds: Rect) -> float:
        """How far it moves the furthest corner."""
        corners = np.array([[x, y, 1] for x in bounds[::2] for y in bounds[1::2]]).T
        return float(np.linalg.norm(self.matrix @ corners - corners, axis=0).max())

    def picture(self, picture: NDArray[Any], zoom: float = 1.0) -> NDArray[Any]:
        """`zoom` is its size over the small picture's."""
        matrix = self.matrix[:2] * (1, 1, zoom)
        return cv2.warpAffine(picture, matrix, picture.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)

    def mask(self, mask: Mask) -> Mask:
        moved = cv2.warpAffine(
            mask.view(np.uint8), self.matrix[:2], mask.shape[::-1], flags=cv2.INTER_NEAREST
        )
        return np.asarray(moved > 0)


NO_WARP = Warp()


@dataclass(frozen=True)
class Steadied:
    """A view laid over the anchor frame, and how well that went."""

    view: View
    """In the anchor's pixels, as all that is tracked is."""
    turn: Warp | None = None
    """From the old anchor's pixels, when this frame became the new one."""
    is_lost: bool = False
    """It has nothing in common with the frame before."""
    is_sure: bool = True
    """False while too little shows to say where the camera points."""


class _Reference:
    """A frame that later ones are measured against, by its corners."""

    def __init__(self, view: View, from_anchor: Warp, persons: Mask | None) -> None:
        self.view, self.from_anchor = view, from_anchor
        clear = None if persons is None else (~masks.grown(persons, _OUTLINE_PIXELS)).view(np.uint8)
        corners = cv2.goodFeaturesToTrack(view.gray, 100, 0.005, 12, mask=clear)
        self._corners = np.array([] if corners is None else corners, np.float32).reshape(-1, 2)

    def is_outdated(self, view: View, from_anchor: Warp) -> bool:
        shift = self.from_anchor.inverse().then(from_anchor).reach(view.bounds)
        return view.stamp - self.view.stamp > _REFERENCE_SEC or shift > _FOLLOWED_PIXELS

    def avoid(self, persons: Mask) -> None:
        """Forget the corners on them. `persons` is in its own pixels."""
        columns, rows = self._corners.astype(int).T
        self._corners = self._corners[~masks.grown(persons, _OUTLINE_PIXELS)[rows, columns]]

    def step_to(self, view: View) -> Warp | None:
        """From its pixels to that frame's; None if the two have nothing in common."""
        old, new = self.view.relief, view.relief
        unmoved = self._matching(old, new)
        if unmoved > 0.6:
            return NO_WARP
        before, after = self._track(old, new)
        if len(before) >= _MIN_POINTS:
            if np.mean(np.linalg.norm(after - before, axis=1) < _STILL_PIXELS) >= _STILL_SHARE:
                return NO_WARP
            matrix, inliers = cv2.estimateAffinePartial2D(before, after, ransacReprojThreshold=1.0)
            if matrix is not None and inliers.sum() >= max(_MIN_POINTS, len(before) / 4):
                step = Warp(np.vstack([matrix, (0, 0, 1)]))
                # Against a plain wall, most corners may be on someone who has just come in.
                misfits = [cv2.norm(expected, new, cv2.NORM_L1) for expected in (step.picture(old), old)]
                return step if misfits[0] < misfits[1] else NO_WARP
        likeness = cv2.matchTemplate(view.gray, self.view.gray, cv2.TM_CCOEFF_NORMED)[0, 0]
        return NO_WARP if unmoved > _GLIMPSED_SHARE or likeness > _SAME_FRAME else None

    def _matching(self, old: NDArray[Any], new: NDArray[Any]) -> float:
        """The share of corners that look the same where they were."""
        columns, rows = self._corners.astype(int).T
        misfit, relief = (
            cv2.blur(difference, (7, 7))[rows, columns]
            for difference in (cv2.absdiff(old, new), cv2.absdiff(old, np.full_like(old, 128)))
        )
        return float(np.mean(misfit < 0.25 * relief)) if len(rows) else 0.0

    def _track(self, reference: NDArray[Any], gray: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """The corners that can be followed there and back again, and where they went."""
        corners = self._corners
        if not len(corners):
            return corners, corners

        def flow(source: NDArray[Any], target: NDArray[Any], start: NDArray[Any]) -> NDArray[Any]:
            end, found, _ = cv2.calcOpticalFlowPyrLK(
                source, target, start, start.copy(), winSize=(15, 15), maxLevel=3, criteria=_FLOW_STOP
            )
            return np.where(found > 0, end, np.float32(-1e3))

        after = flow(reference, gray, corners)
        good = np.linalg.norm(flow(gray, reference, after) - corners, axis=1) < 1.0
        return corners[good], after[good]


class Steadier:
    """Measures the camera's motion, and undoes it."""

    def __init__(self) -> None:
        self.to_frame = NO_WARP
        """From the anchor's pixels to the latest frame's."""
        self.from_first = NO_WARP
        """From the first frame's pixels to the anchor's."""
        self._references: list[_Reference] = []
        """A recent one, and then the anchor, which may show more when someone has just stepped aside."""
        self._followed_at = 0.0

    def update(self, view: View, persons: Mask | None) -> Steadied:
        """`persons` is where they last were, in the anchor's pixels."""
        to_frame = self._locate(view) if self._references else self.to_frame
        if to_frame is None and view.stamp - self._followed_at < _BLOCKED_SEC:
            return Steadied(self.hold(view), is_sure=False)
        self._followed_at, self.to_frame = view.stamp, to_frame or self.to_frame
        turn, references = self.to_frame, self._references
        has_turned = to_frame is None or turn.reach(view.bounds) > _MAX_DRIFT * view.bounds.size
        if has_turned or not references or references[0].is_outdated(view, turn):
            recent = _Reference(
                view, NO_WARP if has_turned else turn, None if persons is None else turn.mask(persons)
            )
            self._references = [recent] if has_turned else [recent, *references[-1:]]
        if has_turned:
            self.to_frame, self.from_first = NO_WARP, self.from_first.then(turn)
            return Steadied(view, turn, is_lost=to_frame is None)
        return Steadied(self.hold(view))

    def avoid(self, stamp: float, persons: Mask) -> None:
        """Where they have now been found in the latest frame, in the anchor's pixels."""
        for reference in self._references:
            if reference.view.stamp == stamp:
                reference.avoid(self.to_frame.mask(persons))

    def start_afresh(self) -> None:
        """The picture has changed, but not because the camera moved."""
        self._references = []

    def hold(self, view: View) -> View:
        """In the anchor's pixels, if the camera is where it last was."""
        if self.to_frame is NO_WARP:
            return view
        back, image = self.to_frame.inverse(), view.frame.image
        frame = replace(view.frame, image=back.picture(image, image.shape[1] / view.bounds.width))
        return View(frame, view.device, back.mask(view.valid))

    def _locate(self, view: View) -> Warp | None:
        for reference in self._references:
            if step := reference.step_to(view):
                return reference.from_anchor if step is NO_WARP else reference.from_anchor.then(step)
        return None
