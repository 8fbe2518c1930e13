"""Learns to find a site's own parts from a few example crops, with no training.

The detector finds what looks like the examples, but hardly tells two similar parts apart. The
appearance model does that, on the crop of each thing that the detector has found.
"""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.backend import Backend
from ns_reasoner_ros.inference.catalog import DETECTOR_GRID, DETECTOR_PATCH, appearance_side
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.vocabulary import Vocabulary
from ns_reasoner_ros.sources.frame import Image

_CPU_GRID = 7
_EXAMPLE_SIDE = 256


@dataclass(frozen=True, eq=False)
class Enrolled:
    """A label's example crops, as a unit vector for each of the two networks."""

    detector: NDArray[np.float32]
    appearance: NDArray[np.float32]


def enrol(backend: Backend, vocabulary: Vocabulary) -> dict[str, Enrolled]:
    """Embeds the example crops of each label that has some."""
    enrolled = {}
    for label, paths in vocabulary.examples.items():
        images = [_read(path, label) for path in paths]
        sums = (
            np.sum([embed(backend, image) for image in images], axis=0) for embed in (_as_detected, _as_seen)
        )
        enrolled[label] = Enrolled(*(total / np.linalg.norm(total) for total in sums))
    return enrolled


def _read(path: Path, label: str) -> Image:
    image = cv2.imread(str(path)) if path.is_file() else None
    if image is None:
        raise ReasonerError(f"Cannot read {path}, an example of '{label}'. Give a PNG or JPEG picture.")
    scale = _EXAMPLE_SIDE / max(image.shape)
    size = (max(round(image.shape[1] * scale), 1), max(round(image.shape[0] * scale), 1))
    return np.asarray(
        cv2.cvtColor(cv2.resize(image, size, interpolation=cv2.INTER_AREA), cv2.COLOR_BGR2RGB), np.uint8
    )


def _as_seen(backend: Backend, image: Image) -> NDArray[np.float32]:
    device, side = backend.device, appearance_side(backend.appearance.precision)
    pixels = device.crop(device.upload(image), (0, 0, image.shape[1], image.shape[0]), side, side)
    return device.download(backend.appearance.run({"pixels": pixels})["embeddings"][0, 0])


def _as_detected(backend: Backend, image: Image) -> NDArray[np.float32]:
    """The example is set in a wide margin, since a thing that fills the picture is not detected."""
    device, side = backend.device, 3 * _EXAMPLE_SIDE
    height, width = image.shape[:2]
    rim = np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]])
    canvas = np.full((side, side, 3), np.median(rim, axis=0), np.uint8)
    top, left = (side - height) // 2, (side - width) // 2
    canvas[top : top + height, left : left + width] = image
    grid = DETECTOR_GRID if backend.has_gpu_profile else _CPU_GRID
    pixels = device.crop(
        device.upload(canvas), (0, 0, side, side), grid * DETECTOR_PATCH, grid * DETECTOR_PATCH
    )
    outputs = backend.detector.run({"pixels": pixels})
    boxes, embeddings = (device.download(outputs[name][0]) for name in ("boxes", "embeddings"))
    example = Rect(left, top, left + width, top + height)
    overlaps = np.array(
        [Rect.around(*box).iou(example) for box in (boxes * side * DETECTOR_GRID / grid).tolist()]
    )
    # Several candidates have the right box. The one least like the background describes the thing.
    fitting = embeddings[overlaps >= 0.8 * overlaps.max()]
    return np.asarray(fitting[(fitting @ embeddings.mean(axis=0)).argmin()])
