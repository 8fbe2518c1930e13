"""Makes the small JPEGs that a World keeps as evidence."""

import math

import cv2

from ns_reasoner_ros.perception.scene import Scene
from ns_reasoner_ros.sources.frame import Frame, Image
from ns_reasoner_ros.world.key_frames import KeyFrame

_PERIOD_SEC = 0.19
"""Just under a fifth of a second, so that every other frame of ten a second is due despite jitter."""
_LONG_SIDE = 640
_JPEG_QUALITY = 75


def small_jpeg(image: Image) -> bytes:
    """An RGB picture as a JPEG of at most 640 pixels a side."""
    scale = min(_LONG_SIDE / max(image.shape[:2]), 1.0)
    width, height = (max(round(side * scale), 1) for side in image.shape[1::-1])
    # Averaging areas is fast only for a whole factor, and interpolating alone leaves a large picture jagged.
    factor = 2 if scale <= 0.5 else 1
    small = cv2.resize(image, (factor * width, factor * height), interpolation=cv2.INTER_LINEAR)
    small = cv2.resize(small, (width, height), interpolation=cv2.INTER_AREA)
    options = [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY]
    return cv2.imencode(".jpg", cv2.cvtColor(small, cv2.COLOR_RGB2BGR), options)[1].tobytes()


class KeyFrameMaker:
    """Picks about five of one camera's parsed frames a second."""

    def __init__(self) -> None:
        self._run, self._stamp = "", -math.inf

    def update(self, frame: Frame, scene: Scene) -> KeyFrame | None:
        # The scene that ends a recording is of the last frame that was in order, which may not be this one.
        if frame.stamp != scene.stamp or (scene.run == self._run and scene.stamp - self._stamp < _PERIOD_SEC):
            return None
        self._run, self._stamp = scene.run, scene.stamp
        return KeyFrame(scene.camera, scene.run, scene.stamp, small_jpeg(frame.image))
