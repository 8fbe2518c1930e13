"""Model-labels footage: the detector finds whole bodies, and the pose network gives their masks."""

from collections.abc import Iterator
from itertools import islice

import cv2
import numpy as np

from ns_reasoner_ros.learned.heads.persons.examples import Masked
from ns_reasoner_ros.perception.recognition.pose import PoseReader
from ns_reasoner_ros.perception.recognition.sight import Sight
from ns_reasoner_ros.perception.tracking.rest import large_copy
from ns_reasoner_ros.perception.view import View
from ns_reasoner_ros.sources.source import Source

PERIOD_SEC = 0.5
_MAX_FRAMES = 120
_EFFORT = 0.4


def frames_with_persons(sight: Sight, source: Source) -> Iterator[Masked]:
    """Only those in which all who are found have a pose, since anyone else would be taught as background."""
    assert sight.detector
    reader = PoseReader(sight.backend)
    for frame in islice(source.frames(), _MAX_FRAMES):
        view = View(frame, sight.backend.device)
        bodies = sight.detector.detect(view, view.bounds, _EFFORT).bodies
        poses = [reader.read(view, body.rect) for body in bodies]
        if poses and all(poses):
            image = large_copy(view)
            mask = np.max([pose.mask(view.bounds) for pose in poses if pose], axis=0)
            yield Masked(image, (255 * cv2.resize(mask, image.shape[1::-1])).astype(np.uint8))


def empty_frame(sight: Sight, source: Source) -> Masked:
    """Its first, in which there is nobody."""
    image = large_copy(View(next(source.frames()), sight.backend.device))
    return Masked(image, np.zeros(image.shape[:2], np.uint8))
