"""What perception needs from a back end."""

from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.inference.catalog import Precision

Tensor = Any
"""A NumPy array or a CUDA tensor: whichever the back end's Device makes."""

PixelBox = tuple[int, int, int, int]


class Engine(Protocol):
    """A loaded network, which takes and gives tensors by name."""

    @property
    def precision(self) -> Precision: ...

    def run(self, inputs: Mapping[str, Tensor]) -> Mapping[str, Tensor]:
        """The outputs are valid until the next call, which may reuse their buffers."""


class Device(Protocol):
    """The work around a network, done where its tensors live."""

    def upload(self, array: NDArray[Any]) -> Tensor: ...

    def download(self, tensor: Tensor) -> NDArray[np.float32]: ...

    def crop(self, image: Tensor, box: PixelBox, height: int, width: int) -> Tensor:
        """Part of an RGB image (rows, columns, 3), resized to floats of shape (1, 3, height, width)."""

    def suppress(self, boxes: Tensor, logits: Tensor, min_logit: float, max_overlap: float) -> Tensor:
        """Indices that survive NMS, best first. Boxes are centre and size; each has a row of logits."""
