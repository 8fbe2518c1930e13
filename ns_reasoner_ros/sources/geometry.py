"""What turns a place in a picture into metres: the lens, the depth and the camera's pose."""

from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Depth = NDArray[np.float32]
"""Metres along the optical axis, NaN where there is none."""

_MODELS = {"plumb_bob": (4, 5), "rational_polynomial": (8,), "equidistant": (4,)}
"""The distortion models, and how many coefficients each may have."""


@dataclass(frozen=True, slots=True)
class Lens:
    """A camera's calibration in fractions of the picture, so that it holds at any size."""

    frame_id: str
    focal: tuple[float, float]
    centre: tuple[float, float]
    distortion: tuple[float, ...] = ()
    is_fisheye: bool = False
    turns: int = 0
    """Places are in the picture as turned clockwise by this many quarters. The optical frame stays."""

    def rays(self, places: ArrayLike) -> Floats:
        """N x 2 places in the picture as N x 3 points at a depth of 1 in the optical frame."""
        flat = (turned_places(places, -self.turns) - self.centre) / self.focal
        if self.distortion and len(flat):
            undistort: Any = cv2.fisheye.undistortPoints if self.is_fisheye else cv2.undistortPoints
            flat = undistort(flat[:, None], np.eye(3), np.array(self.distortion))[:, 0]
        return np.column_stack([flat, np.ones(len(flat))])

    def places(self, points: Floats) -> Floats:
        """Where N x 3 points in front of the camera appear in the picture."""
        flat = points[:, :2] / points[:, 2:]
        if self.distortion and len(flat):
            project: Any = cv2.fisheye.projectPoints if self.is_fisheye else cv2.projectPoints
            at_rest = np.zeros(3), np.zeros(3), np.eye(3)
            projected, _ = project(np.ascontiguousarray(points)[:, None], *at_rest, np.array(self.distortion))
            flat = projected[:, 0]
        return turned_places(flat * self.focal + self.centre, self.turns)

    @property
    def to_viewer(self) -> Floats:
        """4 x 4, from the optical frame to REP 103's for the upright picture: x away, y left and z up."""
        right, down = np.eye(4)[:2]
        for _ in range(self.turns):
            right, down = -down, right
        return np.array([(0, 0, 1, 0), -right, -down, (0, 0, 0, 1)], np.float64)


@dataclass(frozen=True, slots=True, eq=False)
class Geometry:
    """A picture's lens and depth, and the camera's pose at that moment."""

    lens: Lens
    depth: Depth | None
    """It covers just what the picture does, at any size. None if no depth came near this moment."""
    frame_id: str | None = None
    """The fixed frame, if transforms give one."""
    pose: Floats | None = None
    """4 x 4, from the optical frame to the fixed one. None if that is not known at this moment."""

    def turned(self, turns: int) -> "Geometry":
        """For the picture as turned clockwise by this many quarters."""
        depth = None if self.depth is None else np.rot90(self.depth, -turns)
        return replace(self, lens=replace(self.lens, turns=turns), depth=depth)


def turned_places(places: ArrayLike, turns: int) -> Floats:
    """N x 2 fractions of a picture, once that is turned clockwise by this many quarters."""
    turned = np.asarray(places, np.float64)
    for _ in range(turns % 4):
        turned = np.column_stack([1 - turned[:, 1], turned[:, 0]])
    return turned


def lens_of(info: Any, *, rectified: bool) -> Lens | None:
    """From a sensor_msgs CameraInfo of ROS 1 or 2. None if the camera is not calibrated."""
    k, p, d = (
        np.asarray(getattr(info, name if hasattr(info, name) else name.upper()), float) for name in "kpd"
    )
    fx, cx, fy, cy = p[[0, 2, 5, 6]] if rectified and p[0] else k[[0, 2, 4, 5]]
    roi = info.roi
    width, height = roi.width or info.width, roi.height or info.height
    if not (fx > 0 and fy > 0 and width and height and np.isfinite([fx, fy, cx, cy, *d]).all()):
        return None
    distorted = not rectified and d.any() and len(d) in _MODELS.get(info.distortion_model, ())
    return Lens(
        info.header.frame_id.lstrip("/"),
        (float(fx / width), float(fy / height)),
        # ROS counts from the centre of the first pixel, and a fraction from its corner.
        (float((cx - roi.x_offset + 0.5) / width), float((cy - roi.y_offset + 0.5) / height)),
        tuple(d.tolist()) if distorted else (),
        info.distortion_model == "equidistant",
    )


def moved(points: Floats, transform: Floats) -> Floats:
    """N x 3 points through a 4 x 4 transform."""
    # Not a matrix product, which would wake BLAS threads that then spin.
    return np.asarray(np.einsum("ij,nj->ni", transform[:3, :3], points) + transform[:3, 3], np.float64)


def registered(depth: Depth, own: Lens, to_camera: Floats, camera: Lens) -> Depth:
    """Depth from a sensor beside the camera, as the camera would have seen it."""
    rows, columns = np.nonzero(np.isfinite(depth))
    height, width = depth.shape
    rays = own.rays(np.column_stack([(columns + 0.5) / width, (rows + 0.5) / height]))
    points = moved(rays * depth[rows, columns, None], to_camera)
    # A distortion polynomial folds what lies far outside the view back into it.
    reach = np.abs(camera.rays([(0, 0), (1, 1), (0.5, 0), (0, 0.5)])[:, :2]).max(axis=0)
    points = points[(np.abs(points[:, :2]) < 1.1 * reach * points[:, 2:]).all(axis=1)]
    cells = np.floor(camera.places(points) * (width, height)).astype(np.intp)
    inside = ((cells >= 0) & (cells < (width, height))).all(axis=1)
    nearest = np.full(depth.shape, np.nan, np.float32)
    np.fmin.at(nearest, (cells[inside, 1], cells[inside, 0]), points[inside, 2].astype(np.float32))
    return nearest
