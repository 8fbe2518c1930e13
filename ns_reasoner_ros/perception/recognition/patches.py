"""DINOv2's patches of a frame: where persons are, and whether a place has really changed."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from onnx import numpy_helper

from ns_reasoner_ros.inference.backend import Backend
from ns_reasoner_ros.inference.catalog import FEATURE_PATCH, feature_grid
from ns_reasoner_ros.inference.engine import Tensor
from ns_reasoner_ros.inference.model_file import ModelCard, read_model

PART = "persons"
CELLS = 3
"""The person head speaks of this many cells along each side of a patch."""
_SAME_THING, _THING_LOGITS = 0.55, 20.0
"""The cosine from which two patches may be of one thing, and the weight of what is over it."""

Floats = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class PersonHead:
    """Logistic regression from a patch's vector to each of its cells."""

    weights: Floats
    bias: Floats

    def logits(self, patches: Floats) -> Floats:
        grid = len(patches)
        cells = (patches @ self.weights + self.bias).reshape(grid, grid, CELLS, CELLS)
        return np.asarray(cells.transpose(0, 2, 1, 3).reshape(grid * CELLS, grid * CELLS), np.float32)

    def probabilities(
        self, patches: Floats, height: int, width: int, of_things: Floats | None = None
    ) -> Floats:
        """For each pixel of a picture of that size. What is like the patches `of_things` is no person."""
        logits = self.logits(patches)
        if of_things is not None:
            likeness = (patches @ of_things.T).max(axis=2, initial=_SAME_THING) - _SAME_THING
            logits = logits - _THING_LOGITS * likeness.repeat(CELLS, 0).repeat(CELLS, 1)
        smooth = cv2.resize(cv2.GaussianBlur(logits, (3, 3), 0.6), (width, height))
        return np.asarray(1 / (1 + np.exp(-smooth)), np.float32)


def load_person_head(folder: Path) -> PersonHead:
    """Reads the person head from a folder of trained models."""
    graph = read_model(folder, PART, ModelCard).graph.graph
    arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    return PersonHead(arrays["weights"], arrays["bias"])


def input_side(backend: Backend) -> int:
    """The side in pixels of the square picture that DINOv2 takes on this backend."""
    return feature_grid(backend.features.precision) * FEATURE_PATCH


def patches_of(backend: Backend, pixels: Tensor) -> Floats:
    """A picture's patches as unit vectors, of shape (rows, columns, width)."""
    grid = feature_grid(backend.features.precision)
    vectors = backend.device.download(backend.features.run({"pixels": pixels})["embeddings"][0])
    return vectors.reshape(grid, grid, -1)
