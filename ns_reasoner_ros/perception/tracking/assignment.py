"""Pairs tracks with detections."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
from scipy.optimize import linear_sum_assignment

_Track = TypeVar("_Track")
_Found = TypeVar("_Found")


def assign(
    tracks: Sequence[_Track], detections: Sequence[_Found], affinity: Callable[[_Track, _Found], float]
) -> list[tuple[_Track, _Found]]:
    """The pairs with the highest total affinity. An affinity of 0 or less forbids a pair."""
    if not tracks or not detections:
        return []
    table = np.array([[affinity(track, found) for found in detections] for track in tracks]).clip(0)
    pairs = zip(*linear_sum_assignment(table, maximize=True), strict=True)
    return [(tracks[row], detections[column]) for row, column in pairs if table[row, column] > 0]
