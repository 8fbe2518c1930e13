"""One picture with its time."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from ns_reasoner_ros.sources.geometry import Geometry

Image = NDArray[np.uint8]
"""Height x width x 3, RGB."""


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    stamp: float
    image: Image
    geometry: "Geometry | None" = None
