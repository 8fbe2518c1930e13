"""Which of the depths inside a box belong to the thing that the box is around."""

import numpy as np

from ns_reasoner_ros.sources.geometry import Depth, Floats, Lens
from ns_reasoner_ros.world.facts import Box

_SAMPLES = 24
_STEPS = (np.arange(_SAMPLES) + 0.5) / _SAMPLES
_BELL = np.exp(-0.5 * ((_STEPS - 0.5) / 0.22) ** 2)
_WEIGHTS = np.outer(_BELL, _BELL) / _BELL.sum() ** 2
"""The middle of a box is more likely the thing, and its corners what is behind it."""

_THICKNESS = 0.06
"""Depths within this share of one another are one surface."""
_MIN_MEASURED = 0.2
"""With less of the box measured, as on glass, what remains is probably the background."""
_RIVAL = 0.35
"""A nearer surface is the thing if it has this share of the largest one's weight."""


def surface_point(depth: Depth, lens: Lens, box: Box) -> Floats | None:
    """The middle of the thing's visible surface, in the optical frame. None if depth does not show it."""
    left, top, right, bottom = np.clip(box, 0.0, 1.0)
    if right <= left or bottom <= top:
        return None
    across, down = np.meshgrid(left + _STEPS * (right - left), top + _STEPS * (bottom - top))
    height, width = depth.shape
    samples = depth[(down * height).astype(np.intp), (across * width).astype(np.intp)]
    measured = np.isfinite(samples)
    if _WEIGHTS[measured].sum() < _MIN_MEASURED:
        return None
    order = np.argsort(samples[measured])
    depths, weights, across, down = (values[measured][order] for values in (samples, _WEIGHTS, across, down))
    chosen = _nearest_surface(depths, weights)
    x, y, z = (np.average(values[chosen], weights=weights[chosen]) for values in (across, down, depths))
    return np.asarray(lens.rays([(x, y)])[0] * z, np.float64)


def _nearest_surface(sorted_depths: Depth, weights: Floats) -> slice:
    ends = np.searchsorted(sorted_depths, sorted_depths * (1 + _THICKNESS), side="right")
    totals = np.concatenate([[0.0], np.cumsum(weights)])
    support = totals[ends] - totals[:-1]
    first = int(np.argmax(support >= _RIVAL * support.max()))
    # That window only just reaches the surface; the best one that starts inside it covers it.
    start = first + int(np.argmax(support[first : ends[first]]))
    return slice(start, int(ends[start]))
