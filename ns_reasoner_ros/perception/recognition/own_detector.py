"""A site's own ONNX detector, in place of the open-vocabulary one."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.cpu_device import CpuDevice
from ns_reasoner_ros.inference.own_network import OwnNetwork
from ns_reasoner_ros.perception.recognition.layouts import LayoutError, boxes_in
from ns_reasoner_ros.perception.recognition.look import Look, look_of
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import LabelledBox
from ns_reasoner_ros.perception.view import View
from ns_reasoner_ros.perception.vocabulary import Vocabulary

_PADDING_LEVEL = 114


class OwnDetector:
    """Runs a detector that takes a letterboxed RGB image from 0 to 1, as YOLO's exports do."""

    def __init__(self, network: OwnNetwork, classes: Sequence[str], vocabulary: Vocabulary) -> None:
        self._network, self._classes, self._vocabulary = network, classes, vocabulary
        self._height, self._width = network.height, network.width
        self._run(np.zeros((1, 3, self._height, self._width), np.float32))  # A bad output is reported now.

    def detect(self, view: View, region: Rect, effort: float = 1.0) -> Look:
        image = view.cutout(region).frame.image
        rows, columns = image.shape[:2]
        scale = min(self._height / rows, self._width / columns)
        height, width = max(round(rows * scale), 1), max(round(columns * scale), 1)
        pixels = np.full((1, 3, self._height, self._width), _PADDING_LEVEL, np.float32)
        pixels[..., :height, :width] = CpuDevice().crop(image, (0, 0, columns, rows), height, width)
        pixels /= 255
        boxes = [
            LabelledBox(
                self._classes[int(index)], score, (left / width, top / height, right / width, bottom / height)
            )
            for left, top, right, bottom, score, index in self._run(pixels).tolist()
            if 0 <= index < len(self._classes)
        ]
        return look_of(boxes, region, self._vocabulary)

    def _run(self, pixels: NDArray[np.float32]) -> NDArray[np.float32]:
        """Rows of left, top, right, bottom, score and class."""
        output = self._network.run(pixels)
        try:
            return boxes_in(output, len(self._classes), self._height, self._width)
        except LayoutError as error:
            raise ReasonerError(
                f"{self._network.path} gives shape {output.shape}, {error}. List all its classes in "
                f"scene.labels, in order; there are {len(self._classes)} now. "
                "docs/reference/formats.md has the layouts."
            ) from error
