"""Reads the output of a site's own detector. Several layouts share a shape, so the numbers decide too."""

import cv2
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_MIN_SCORE = 0.25
_MAX_OVERLAP = 0.5
_MAX_FRACTION = 2.0
"""Boxes in fractions of the input overshoot 1 a little. Boxes in pixels go far beyond this."""
_ROUNDING = 1e-3


class LayoutError(Exception):
    """An output that cannot be read. Its text ends the sentence "the detector gives this shape, …"."""


def boxes_in(output: Floats, classes: int, height: int, width: int) -> Floats:
    """Rows of left, top, right, bottom, score and class, in the pixels of an input of that size."""
    if output.ndim != 3:
        raise LayoutError("which lacks the three axes of a list of boxes")
    is_by_column = output.shape[1] == 4 + classes and output.shape[2] != 6
    rows = output[0].T if is_by_column else output[0]
    if rows.shape[1] < 5:
        raise LayoutError("which has no room for a box and a score")
    rows = rows[np.isfinite(rows).all(axis=1)]
    if output.size and not len(rows):
        raise LayoutError("but no box in it is finite, as when an FP16 export overflows")
    boxes, rest = rows[:, :4], rows[:, 4:]
    in_fractions = np.abs(boxes).max(initial=0) <= _MAX_FRACTION
    if in_fractions:
        boxes = boxes * np.array([width, height, width, height], np.float32)
    if not is_by_column and _is_finished(rest, classes):
        # Padding has no score. Among many centres and sizes, some always fail to be corners.
        ordered = (boxes[:, 2:] >= boxes[:, :2]).all(axis=1)[rest[:, 0] > 0]
        are_corners = ordered.sum() >= len(ordered) * (1 if in_fractions else 0.5)
        return np.hstack([boxes if are_corners else _corners(boxes), rest])
    # A list of labels that is one short or one long must not turn either of these into the other.
    has_objectness = not is_by_column and not in_fractions
    if rest.shape[1] != classes + has_objectness:
        raise LayoutError("which fits no known layout with that many classes")
    if np.abs(rest - 0.5).max(initial=0) > 0.5 + _ROUNDING:
        raise LayoutError("but its scores are not from 0 to 1, so they lack a sigmoid or are not scores")
    return _suppressed(boxes, rest[:, :1] * rest[:, 1:] if has_objectness else rest)


def _is_finished(rest: Floats, classes: int) -> bool:
    """Whether these columns are a score and a class. A lone class's probability may round to 1 throughout."""
    if rest.shape[1] != 2:
        return False
    last = rest[:, 1]
    is_lone_class = classes == 1 and len(last) > 0 and (last == 1).all()
    return bool((last == np.round(last)).all()) and not is_lone_class


def _corners(boxes: Floats) -> Floats:
    """From centres and sizes."""
    return np.hstack([boxes[:, :2] - boxes[:, 2:] / 2, boxes[:, :2] + boxes[:, 2:] / 2])


def _suppressed(boxes: Floats, scores: Floats) -> Floats:
    """NMS a class at a time, since OpenCV has a batched one only from 4.7."""
    strong = scores.max(axis=1) >= _MIN_SCORE
    boxes, best, classes = boxes[strong], scores[strong].max(axis=1), scores[strong].argmax(axis=1)
    corners = _corners(boxes)
    rectangles = np.hstack([corners[:, :2], boxes[:, 2:]])
    kept: list[int] = []
    for number in np.unique(classes):
        own = np.flatnonzero(classes == number)
        chosen = cv2.dnn.NMSBoxes(rectangles[own].tolist(), best[own].tolist(), 0.0, _MAX_OVERLAP)
        kept += own[np.ravel(chosen).astype(int)].tolist()
    return np.column_stack([corners, best, classes])[kept].astype(np.float32)
