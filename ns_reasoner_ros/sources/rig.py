"""Gathers a camera's depth, calibration and transforms, and gives their state at a picture's stamp."""

import logging
import re
import threading
from collections import deque
from collections.abc import Callable
from typing import Any

from ns_reasoner_ros.sources.decoder import decode_depth
from ns_reasoner_ros.sources.geometry import Depth, Geometry, Lens, lens_of, registered
from ns_reasoner_ros.sources.source import BrokenFrameError
from ns_reasoner_ros.sources.transforms import TransformTree

MAX_SKEW_SEC = 0.1
"""Depth from further than this from a picture is not used for it."""

_SAME_MOMENT_SEC = 0.02
_KEPT_DEPTHS = 128
_DEPTH_SIDE = 240
"""Depth is thinned to between this many pixels and twice as many, along its longer side."""
_GRACE_SEC = 2.0
"""Calibration and transforms may come this much later than depth before the log mentions it."""

logger = logging.getLogger(__name__)


def base_topic(image_topic: str) -> str:
    """An image's topic without image_transport's ending."""
    return re.sub(r"/(compressedDepth|compressed|ffmpeg|foxglove)$", "", image_topic)


def info_topic(image_topic: str) -> str:
    """Where ROS's convention puts an image's CameraInfo."""
    return f"{base_topic(image_topic).rpartition('/')[0]}/camera_info"


class Rig:
    """One camera's recent depth, calibration and transforms. Safe to share between two threads."""

    def __init__(self, camera_topic: str, fixed_frame: str = "") -> None:
        """With no `fixed_frame` it is `map` if the camera hangs from that, or else the root of its tree."""
        self.transforms = TransformTree()
        self._topic = camera_topic
        self._fixed_frame = fixed_frame.lstrip("/")
        self._lens: Lens | None = None
        self._depth_lens: Lens | None = None
        self._depths: deque[tuple[float | None, float, Callable[[], Any]]] = deque(maxlen=_KEPT_DEPTHS)
        """Each one's stamp, unless the stamps stand still, and its time of receipt."""
        self._depth_stamp = 0.0
        self._depth_came = threading.Condition()
        self._first_depth_at: float | None = None
        self._warned: set[str] = set()

    def add_info(self, info: Any) -> None:
        self._lens = lens_of(info, rectified="rect" in base_topic(self._topic).rpartition("/")[2])

    def add_depth_info(self, info: Any) -> None:
        self._depth_lens = lens_of(info, rectified=False)

    def add_depth(self, stamp: float, received: float, message: Callable[[], Any]) -> None:
        """`message` gives the depth image, and is called only if that is used."""
        with self._depth_came:
            is_frozen = not stamp or stamp == self._depth_stamp
            self._depth_stamp = stamp
            self._depths.append((None if is_frozen else stamp, received, message))
            self._depth_came.notify()

    def geometry_at(self, stamp: float, received: float, *, wait_sec: float = 0.0) -> Geometry | None:
        """None for a camera without depth or calibration. It waits only while depth is coming in."""

        def lead_sec(depth: tuple[float | None, float, Any]) -> float:
            return depth[1] - received if depth[0] is None else depth[0] - stamp

        with self._depth_came:
            if not self._depths:
                return None
            if abs(lead_sec(self._depths[-1])) < _GRACE_SEC:
                self._depth_came.wait_for(lambda: lead_sec(self._depths[-1]) >= -_SAME_MOMENT_SEC, wait_sec)
            nearest = min(reversed(self._depths), key=lambda depth: abs(lead_sec(depth)))
        skew_sec, message = abs(lead_sec(nearest)), nearest[2]
        if self._first_depth_at is None or stamp < self._first_depth_at:
            self._first_depth_at = stamp
        lens = self._lens
        if lens is None:
            self._warn(stamp, "it has no calibrated CameraInfo", "Calibrate it, and publish `camera_info`")
            return None
        depth = None
        if skew_sec <= MAX_SKEW_SEC:
            depth = self._aligned(message, lens, stamp)
        elif skew_sec > _GRACE_SEC:
            cause = "no depth has a stamp near the picture's"
            self._warn(stamp, cause, "Check the depth camera and its clock")
        ancestors = self.transforms.ancestors(lens.frame_id)
        frame = self._fixed_frame or ("map" if "map" in ancestors else next(reversed(ancestors), None))
        if frame is None:
            return Geometry(lens, depth)
        pose = self.transforms.lookup(frame, lens.frame_id, stamp)
        if pose is None:
            cause = f"no transform leads from '{lens.frame_id}' to '{frame}' at the picture's stamp"
            self._warn(stamp, cause, "Check /tf, /tf_static and space.fixed_frame")
        return Geometry(lens, depth, frame, pose)

    def _aligned(self, load: Callable[[], Any], lens: Lens, stamp: float) -> Depth | None:
        try:
            message = load()
            depth = decode_depth(message)
        except BrokenFrameError as error:
            self._warn(stamp, f"its depth is broken: {error}", "Check the depth camera's driver")
            return None
        step = max(1, max(depth.shape) // _DEPTH_SIDE)
        depth = depth[step // 2 :: step, step // 2 :: step]
        frame = message.header.frame_id.lstrip("/")
        if frame == lens.frame_id or not frame or not lens.frame_id:
            return depth
        own, to_camera = self._depth_lens, self.transforms.lookup(lens.frame_id, frame, stamp)
        if own is None or to_camera is None:
            cause = f"its depth is in the frame '{frame}' and the picture in '{lens.frame_id}'"
            self._warn(stamp, cause, "Give aligned depth, or the depth's own CameraInfo and /tf_static")
            return None
        return registered(depth, own, to_camera, lens)

    def _warn(self, stamp: float, cause: str, remedy: str) -> None:
        if remedy not in self._warned and stamp - (self._first_depth_at or 0.0) >= _GRACE_SEC:
            self._warned.add(remedy)
            logger.warning("No positions from %s: %s. %s.", self._topic, cause, remedy)
