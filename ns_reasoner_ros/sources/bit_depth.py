"""16-bit pictures as 8-bit ones. Nothing in a message says how many bits the sensor fills."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_SENSOR_BITS = (10, 12, 14, 16)
_BRIGHTEST = 99.9
"""A percentile, so that a hot pixel does not darken everything."""


class BitDepth:
    """The bits that a camera fills. It only ever rises, so that a darkening scene is not brightened."""

    def __init__(self) -> None:
        self._bits = _SENSOR_BITS[0]

    def narrowed(self, pixels: NDArray[Any]) -> NDArray[np.uint8]:
        if pixels.itemsize == 1:
            return pixels
        brightest = np.percentile(pixels[::3, ::3], _BRIGHTEST)
        self._bits = next(bits for bits in _SENSOR_BITS if bits >= self._bits and brightest < 2**bits)
        return np.asarray(np.minimum(pixels >> (self._bits - 8), 255), np.uint8)
