"""Cropping, resizing and NMS with OpenCV."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.inference.engine import PixelBox


def resizable(image: NDArray[Any]) -> NDArray[Any]:
    """The image, doubled if it is a single colour pixel, which OpenCV 4.5 cannot resize."""
    return np.tile(image, (2, 2, 1)) if image.shape[:2] == (1, 1) else image


class CpuDevice:
    """The Device for NumPy arrays."""

    def upload(self, array: NDArray[Any]) -> NDArray[Any]:
        return array

    def download(self, tensor: NDArray[np.float32]) -> NDArray[np.float32]:
        return tensor

    def crop(self, image: NDArray[np.uint8], box: PixelBox, height: int, width: int) -> NDArray[np.float32]:
        left, top, right, bottom = box
        method = cv2.INTER_AREA if right - left > width else cv2.INTER_LINEAR
        resized = cv2.resize(resizable(image[top:bottom, left:right]), (width, height), interpolation=method)
        return np.ascontiguousarray(resized.transpose(2, 0, 1)[None], np.float32)

    def suppress(
        self, boxes: NDArray[np.float32], logits: NDArray[np.float32], min_logit: float, max_overlap: float
    ) -> NDArray[np.int64]:
        rectangles = np.hstack([boxes[:, :2] - boxes[:, 2:] / 2, boxes[:, 2:]])
        margins = logits.max(axis=1) - min_logit
        return np.array(cv2.dnn.NMSBoxes(rectangles.tolist(), margins.tolist(), 0.0, max_overlap), np.int64)
