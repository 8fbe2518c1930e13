"""Array helpers that several networks share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]


def stacked(
    arrays: Sequence[NDArray[Any]], shape: Sequence[int] | None = None, fill: int = 0
) -> NDArray[Any]:
    """Stacks arrays, each padded with `fill` to `shape`, or else to the largest."""
    padded = shape or np.max([array.shape for array in arrays], 0)
    result = np.full((len(arrays), *padded), fill, arrays[0].dtype)
    for row, array in zip(result, arrays, strict=True):
        row[tuple(map(slice, array.shape))] = array
    return result


def principal_axes(vectors: Sequence[Array], count: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The mean and the main axes. All share the first's scale, since the weak ones are mostly noise."""
    sample = np.array(vectors, np.float64)
    _, spreads, axes = np.linalg.svd(sample - sample.mean(0), full_matrices=False)
    return sample.mean(0), axes[:count] * len(sample) ** 0.5 / max(spreads[0], 1e-3)
