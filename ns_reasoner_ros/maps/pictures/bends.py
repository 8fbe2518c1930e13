"""Following the lines that bend or curve, through the ink that the straight ones leave over."""

from collections.abc import Sequence

import cv2
import numpy as np

from ns_reasoner_ros.maps.pictures.discs import disc_mask
from ns_reasoner_ros.maps.pictures.paper import Sheet, round_kernel
from ns_reasoner_ros.maps.pictures.shapes import Array, Disc, Stroke, usual_radius
from ns_reasoner_ros.maps.pictures.strokes import SAME_COLOUR, stroke_mask

_CONFIDENCE = 0.9
_MAX_COLOURS = 16


def bent_strokes(sheet: Sheet, discs: Sequence[Disc], straight: Sequence[Stroke]) -> list[Stroke]:
    """Each stretch of one colour that touches just two discs. One that forks is left unread."""
    found: list[Stroke] = []
    # Two lines that leave a disc at a narrow angle come apart only farther out.
    for clearance in (1.1, 2.0):
        found += _followed(sheet, discs, [*straight, *found], clearance)
    return found


def _followed(sheet: Sheet, discs: Sequence[Disc], known: Sequence[Stroke], clearance: float) -> list[Stroke]:
    radius = usual_radius(discs)
    width = min(float(np.median([stroke.width for stroke in known] or [radius])), radius / 3)
    covered = disc_mask(sheet.ink.shape, discs, clearance, 1.5)
    left: Array = sheet.ink & ~covered & ~stroke_mask(sheet.ink.shape, known, 2.5)
    ys, xs = cv2.erode(left, round_kernel(0.6 * width)).nonzero()
    colours = sheet.colours[ys, xs]
    waiting = np.ones(len(xs), np.bool_)
    found: list[Stroke] = []
    for _ in range(_MAX_COLOURS):
        if waiting.sum() < radius:
            break
        some = colours[waiting][:: waiting.sum() // 200 + 1]
        votes = (np.linalg.norm(some[:, None] - some, axis=2) < SAME_COLOUR / 2).sum(axis=1)
        colour = some[votes.argmax()]
        alike = waiting & (np.linalg.norm(colours - colour, axis=1) < SAME_COLOUR)
        waiting &= ~alike
        core = np.zeros(left.shape, np.uint8)
        core[ys[alike], xs[alike]] = 1
        # It may pass beneath another line or a letter, but never over bare paper.
        joined = cv2.dilate(core, round_kernel(_bridge(width))) & sheet.ink & ~covered
        count, parts, stats, _ = cv2.connectedComponentsWithStats(joined)
        for part in range(1, count):
            x, y, w, h, _ = stats[part]
            if max(w, h) > 1.5 * radius:
                points = np.argwhere((parts[y : y + h, x : x + w] == part) & core[y : y + h, x : x + w])
                points = points[:, ::-1] + (x, y)
                if len(ends := _touched(points, discs, clearance, width)) == 2:
                    found += traced(points, discs, (ends[0], ends[1]), width, colour)
    joined_already = {stroke.ends for stroke in known}
    return [stroke for stroke in found if stroke.ends not in joined_already or _bows(stroke, radius)]


def _bridge(width: float) -> float:
    """The longest stretch for which a line may be hidden."""
    return 3.5 * width + 6


def _bows(stroke: Stroke, radius: float) -> bool:
    return bool(min(cv2.minAreaRect(stroke.path.astype(np.float32))[1]) > radius)


def _touched(points: Array, discs: Sequence[Disc], clearance: float, width: float) -> list[int]:
    gaps = [np.linalg.norm(points - disc[:2], axis=1).min(initial=np.inf) for disc in discs]
    return [at for at, disc in enumerate(discs) if gaps[at] < clearance * disc.radius + 1.5 * width + 3]


def traced(
    points: Array, discs: Sequence[Disc], ends: tuple[int, int], width: float, colour: Array
) -> list[Stroke]:
    """The stroke that these points make from one disc to another, if they make one."""
    path, step = [np.array(discs[ends[0]][:2])], 2 * width + 2
    while len(points):
        distances = np.linalg.norm(points - path[-1], axis=1)
        near = np.linalg.norm(points - points[distances.argmin()], axis=1) < step
        path.append(points[near].mean(axis=0))
        points = points[~near]
    line = np.array([*path, discs[ends[1]][:2]])
    # The letters of a label that lies between two discs give a path that jumps about.
    hops = np.diff(line, axis=0)
    turns_back = ((hops[1:] * hops[:-1]).sum(axis=1) < 0).sum() > 1
    if len(line) < 5 or turns_back:
        return []
    # So does the outline of a node that was missed, which forks and joins again.
    if np.linalg.norm(hops[1:-1], axis=1).max() > _bridge(width) + 2 * step:
        return []
    return [Stroke(ends, line, width, colour, _CONFIDENCE)]
