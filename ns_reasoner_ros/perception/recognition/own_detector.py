"""A site's own ONNX detector, in place of the open-vocabulary one."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.cpu_device import CpuDevice
from ns_reasoner_ros.inference.onnx_engine import OnnxEngine
from ns_reasoner_ros.perception.recognition.look import Look, look_of
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import LabelledBox
from ns_reasoner_ros.perception.view import View
from ns_reasoner_ros.perception.vocabulary import Vocabulary

_DEFAULT_SIDE = 640
_MIN_SCORE = 0.25
_MAX_OVERLAP = 0.5
_PADDING_LEVEL = 114


class OwnDetector:
    """Takes a letterboxed RGB image from 0 to 1, and gives boxes in its pixels, as YOLO's exports do."""

    def __init__(
        self, path: Path, engine: OnnxEngine, classes: Sequence[str], vocabulary: Vocabulary
    ) -> None:
        self._path, self._engine = path, engine
        self._classes, self._vocabulary = classes, vocabulary
        (self._input, shape), *others = engine.input_shapes.items()
        if others or len(shape) != 4 or shape[1] != 3:
            raise ReasonerError(
                f"{path} takes {engine.input_shapes}. Export it with one input, (1, 3, height, width)."
            )
        self._height, self._width = (side or _DEFAULT_SIDE for side in shape[2:])
        self._run(np.zeros((1, 3, self._height, self._width), np.float32))  # A bad output is reported now.

    def detect(self, view: View, region: Rect, effort: float = 1.0) -> Look:
        image = view.cutout(region).frame.image
        rows, columns = image.shape[:2]
        scale = min(self._height / rows, self._width / columns)
        height, width = max(round(rows * scale), 1), max(round(columns * scale), 1)
        pixels = np.full((1, 3, self._height, self._width), _PADDING_LEVEL, np.float32)
        pixels[..., :height, :width] = CpuDevice().crop(image, (0, 0, columns, rows), height, width)
        boxes = [
            LabelledBox(
                self._classes[int(index)], score, (left / width, top / height, right / width, bottom / height)
            )
            for left, top, right, bottom, score, index in self._run(pixels / np.float32(255)).tolist()
            if 0 <= index < len(self._classes)
        ]
        return look_of(boxes, region, self._vocabulary)

    def _run(self, pixels: NDArray[np.float32]) -> NDArray[np.float32]:
        """Rows of left, top, right, bottom, score and class."""
        output: NDArray[np.float32] = next(iter(self._engine.run({self._input: pixels}).values()))
        if output.ndim == 3 and output.shape[2] == 6:
            return np.asarray(output[0])
        if output.ndim != 3 or output.shape[1] != 4 + len(self._classes):
            raise ReasonerError(
                f"{self._path} gives shape {output.shape}, not (1, N, 6) or (1, 4 + classes, N). "
                f"List all its classes in scene.labels, in order; there are {len(self._classes)} now."
            )
        candidates = output[0].T[output[0, 4:].max(axis=0) >= _MIN_SCORE]
        corners, sizes, scores = (
            candidates[:, :2] - candidates[:, 2:4] / 2,
            candidates[:, 2:4],
            candidates[:, 4:],
        )
        best, classes = scores.max(axis=1), scores.argmax(axis=1)
        kept = cv2.dnn.NMSBoxesBatched(
            np.hstack([corners, sizes]).tolist(), best.tolist(), classes.tolist(), 0.0, _MAX_OVERLAP
        )
        rows = np.column_stack([corners, corners + sizes, best, classes])
        return np.asarray(rows[np.array(kept, int)], np.float32)
