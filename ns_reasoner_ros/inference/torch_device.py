"""Cropping, resizing and NMS on the GPU, so that a frame is copied there once."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torchvision.ops import box_convert, nms

from ns_reasoner_ros.inference.engine import PixelBox


class TorchDevice:
    """The Device for PyTorch tensors."""

    def __init__(self, name: str = "cuda") -> None:
        self._name = name

    def upload(self, array: NDArray[Any]) -> torch.Tensor:
        return torch.tensor(np.ascontiguousarray(array), device=self._name)

    def download(self, tensor: torch.Tensor) -> NDArray[np.float32]:
        return tensor.to("cpu", copy=True).numpy()

    def crop(self, image: torch.Tensor, box: PixelBox, height: int, width: int) -> torch.Tensor:
        left, top, right, bottom = box
        planes = image[top:bottom, left:right].permute(2, 0, 1)[None].float()
        resized: torch.Tensor = torch.nn.functional.interpolate(
            planes, (height, width), mode="bilinear", antialias=True
        )
        return resized

    def suppress(
        self, boxes: torch.Tensor, logits: torch.Tensor, min_logit: float, max_overlap: float
    ) -> torch.Tensor:
        best = logits.amax(dim=1)
        strong = torch.nonzero(best > min_logit)[:, 0]
        return strong[nms(box_convert(boxes[strong], "cxcywh", "xyxy"), best[strong], max_overlap)]

    def try_out(self) -> None:
        """Raises whatever a first frame would, if the libraries were not built for one another."""
        box = self.upload(np.ones((1, 4), np.float32))
        self.download(box[self.suppress(box, box, 0.0, 0.5)])
