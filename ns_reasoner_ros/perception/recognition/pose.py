"""Finds a person's joints. There is no pose detector: their rect, or their last joints, say where to look."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from ns_reasoner_ros.inference.backend import Backend
from ns_reasoner_ros.inference.catalog import POSE_SIDE
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import Joint
from ns_reasoner_ros.perception.skeleton import HIPS, JOINTS, NOSE, SHOULDERS, Skeleton
from ns_reasoner_ros.perception.view import View

Floats = NDArray[np.float32]

_MARGIN = 1.25
"""Around the circle that holds the body, as in the network's training."""
_MIN_PRESENCE = 0.9
_MIN_TRUNK_SHOWN = 0.4
"""The trunk's length over what the legs call for. Lower accepts a body squeezed in under a cut-off head."""
_MIN_HEADROOM_TRUNKS = 0.3
_MAX_CUT_TRUNKS = 0.55
"""A body that is wider where the top of the picture cuts it is cut below the head."""
_MIN_OVERLAP = 0.3
"""Of the network's mask and the rect. Lower lets the joints wander onto furniture or a neighbour."""
_SETTLED = 0.12
"""The share of its side by which a region may be off. Lower costs more second runs."""
_FOLLOW_SEC = 1.0


class _Region(NamedTuple):
    """A turned square about the hips, in the small view's pixels."""

    x: float
    y: float
    up_x: float
    up_y: float
    """From the centre to the middle of the edge that is over the head."""

    @property
    def to_view(self) -> NDArray[np.float64]:
        """The affine map from the network's pixels."""
        turn = np.array([[-self.up_y, -self.up_x], [self.up_x, -self.up_y]])
        return np.column_stack([turn * 2 / POSE_SIDE, (self.x, self.y) - turn.sum(axis=1)])

    def offset(self, other: "_Region") -> float:
        return math.dist(self, other) / (2 * math.hypot(self.up_x, self.up_y))


@dataclass(frozen=True, eq=False)
class BodyPose:
    """One person's joints in one frame."""

    stamp: float
    joints: Floats
    """33 rows, in MediaPipe's order: x and y in the small view, and the probability of being in sight."""
    presence: float
    _seen_in: _Region
    _next: _Region
    _mask_logits: Floats

    def as_fractions(self, bounds: Rect) -> tuple[Joint, ...]:
        scaled = (self.joints / (bounds.width, bounds.height, 1)).round(4)
        return tuple((x, y, in_sight) for x, y, in_sight in scaled.tolist())

    def mask(self, bounds: Rect) -> Floats:
        """For each pixel of the small view, the probability that it is this person's."""
        size = round(bounds.width), round(bounds.height)
        return np.asarray(cv2.warpAffine(expit(self._mask_logits), self._seen_in.to_view, size), np.float32)


class PoseReader:
    """Runs the pose network on the region around a person."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def read(self, view: View, rect: Rect, previous: BodyPose | None = None) -> BodyPose | None:
        """None unless a head and a trunk show in `rect`. `previous` is their last BodyPose, however old."""
        if previous and view.stamp - previous.stamp <= _FOLLOW_SEC:
            pose = self._settle(view, self._run(view, previous._next))
            if _is_believable(pose, rect, view.bounds):
                return pose
        poses = (self._run(view, region) for region in _seeds(rect))
        pose = self._settle(view, max(poses, key=lambda candidate: candidate.presence))
        # An arm that hangs into the picture reads as a body upside down, with the hand for its head.
        is_headlong = pose._next.up_y > abs(pose._next.up_x) and rect.height > rect.width
        return pose if not is_headlong and _is_believable(pose, rect, view.bounds) else None

    def _settle(self, view: View, pose: BodyPose) -> BodyPose:
        """The network is exact only about a body that is centred and upright in its region."""
        if pose.presence > 0.1 and pose._seen_in.offset(pose._next) > _SETTLED:
            return self._run(view, pose._next)
        return pose

    def _run(self, view: View, region: _Region) -> BodyPose:
        device, image, to_view = self._backend.device, view.frame.image, region.to_view
        scale = np.array([[image.shape[1] / view.bounds.width], [image.shape[0] / view.bounds.height]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        crop = cv2.warpAffine(image, scale * to_view, (POSE_SIDE, POSE_SIDE), flags=flags)
        pixels = device.upload(np.ascontiguousarray(crop.transpose(2, 0, 1)[None], np.float32))
        outputs = {
            name: device.download(x[0]) for name, x in self._backend.pose.run({"pixels": pixels}).items()
        }
        landmarks = outputs["landmarks"]
        points = landmarks[:, :2] @ to_view[:, :2].T + to_view[:, 2]
        in_sight = expit(landmarks[:, 3]) * ((points >= 0) & (points <= view.bounds[2:])).all(axis=1)
        hips, overhead = points[JOINTS : JOINTS + 2]
        return BodyPose(
            view.stamp,
            np.column_stack([points, in_sight])[:JOINTS].astype(np.float32),
            float(expit(outputs["presence"][0])),
            region,
            _Region(*hips, *(_MARGIN * (overhead - hips))),
            outputs["mask"],
        )


def _seeds(rect: Rect) -> list[_Region]:
    """Upright, and for someone who may be lying, with the head to either side."""
    x, y = rect.centre
    tall, wide = _MARGIN * rect.height / 2, _MARGIN * rect.width / 2
    upright = _Region(x, y + 0.1 * rect.height, 0.0, -1.15 * max(tall, 0.7 * wide))
    return [upright, _Region(x, y, wide, 0.0), _Region(x, y, -wide, 0.0)] if wide > tall else [upright]


def _is_believable(pose: BodyPose, rect: Rect, bounds: Rect) -> bool:
    """The network finds a whole body in an arm, or in a pattern, so its own word is not enough."""
    in_sight = pose.joints[:, 2]
    if (
        pose.presence < _MIN_PRESENCE
        or min(in_sight[NOSE], in_sight[SHOULDERS].max(), in_sight[HIPS].max()) < 0.5
    ):
        return False
    body, mask = Skeleton(pose.joints.tolist(), aspect=1.0), pose.mask(bounds) > 0.5
    if (
        math.dist(body.shoulders, body.hips) < _MIN_TRUNK_SHOWN * body.trunk
        or body.shoulders[1] < _MIN_HEADROOM_TRUNKS * body.trunk
        or mask[1].sum() > _MAX_CUT_TRUNKS * body.trunk
    ):
        return False
    left, top, width, height = cv2.boundingRect(mask.astype(np.uint8))
    return Rect(left, top, left + width, top + height).iou(rect) >= _MIN_OVERLAP
