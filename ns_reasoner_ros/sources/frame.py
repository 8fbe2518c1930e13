"""One picture with its time."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from ns_reasoner_ros.sources.geometry import Geometry
    from ns_reasoner_ros.sources.transforms import Link

Image = NDArray[np.uint8]
"""Height x width x 3, RGB."""


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    """One picture with its stamp, and whatever was recorded with it."""

    stamp: float
    image: Image
    geometry: "Geometry | None" = None
    links: "tuple[Link, ...]" = ()
    """The transforms from the camera's frame upwards."""
    turns: int = 0
    """By how many quarters the camera's picture has been turned clockwise."""
    detections: Any = None
    """Another node's Detection2DArray for the picture as the camera sent it."""
