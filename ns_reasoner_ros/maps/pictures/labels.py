"""Finding the words on a diagram, and giving each node its own."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment

from ns_reasoner_ros.maps.pictures.discs import disc_mask
from ns_reasoner_ros.maps.pictures.lettering import Lettering, has_text, inside, on_plate
from ns_reasoner_ros.maps.pictures.ocr import TextReader
from ns_reasoner_ros.maps.pictures.shapes import Array, Disc, Label, usual_radius

_SURE = 0.9
"""A label that reads less surely is read again in other ways."""

_MIN_CONFIDENCE = 0.2
_SCRAPS = " .,:;'\"`-_|/\\"
_FAR = 1e6
_MIN_HEIGHT = 4


class _Word(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    def joined(self, other: "_Word") -> "_Word":
        return _Word(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def gaps(self, other: "_Word") -> tuple[int, int]:
        """Sideways and up or down. An overlap is negative."""
        return (
            max(self.left, other.left) - min(self.right, other.right),
            max(self.top, other.top) - min(self.bottom, other.bottom),
        )

    @property
    def height(self) -> int:
        return self.bottom - self.top


def _find_words(text: Array, discs: Sequence[Disc]) -> list[_Word]:
    radius = usual_radius(discs)
    darkness = 1 - cv2.GaussianBlur(text, (0, 0), 0.6)
    darkness[disc_mask(text.shape, discs, 1.0) > 0] = 0
    near = darkness[disc_mask(text.shape, discs, 4) > 0]
    strength = float(np.percentile(near[near > 0.15], 90)) if (near > 0.15).any() else 1.0
    marks = (darkness > max(0.14, 0.45 * strength)).astype(np.uint8)
    stats = cv2.connectedComponentsWithStats(marks)[2][1:]
    sizes = stats[(stats[:, 4] > 8) & (stats[:, 3] > 4) & (stats[:, 3] < 4 * radius)]
    if not len(sizes):
        return []
    height = float(np.percentile(sizes[:, 3], 70))
    rows = cv2.morphologyEx(marks, cv2.MORPH_CLOSE, np.ones((1, int(0.35 * height) * 2 + 1), np.uint8))
    stats = cv2.connectedComponentsWithStats(rows)[2][1:].tolist()
    return [
        _Word(x, y, x + w, y + h)
        for x, y, w, h, area in stats
        if 0.55 * height <= h <= 4 * height + w / 3 and area > 0.12 * height**2 and w < 30 * height
    ]


def read_labels(reader: TextReader, text: Lettering, discs: Sequence[Disc]) -> list[Label | None]:
    """Each disc's label. Names inside go first, since what is beside those is a distance or an arrowhead."""
    if sum(has_text(text.grey, disc) for disc in discs) <= len(discs) / 2:
        return _read_beside(reader, text, discs)
    within = _checked_for_width([_read_inside(reader, text, disc) for disc in discs])
    if _share_of_words(within) > 0.5:
        return within
    # A number or a code in the node, and its name beside it.
    beside = _read_beside(reader, text, discs)
    # Or a sign, as for an interchange, which reads alike in every node.
    are_names = len({label.text for label in within if label}) > len(discs) / 2
    return within if are_names and _share_of_words(beside) <= 0.7 else beside


def read_plate(reader: TextReader, grey: Array, outline: Array) -> Label | None:
    """The name within a plate's outline, if it can be read."""
    patch, rows = on_plate(grey, outline), []
    marks = patch < 0.55
    for top, bottom in _runs(marks.any(axis=1), 0):
        if bottom - top >= _MIN_HEIGHT:
            ((left, right),) = _runs(marks[top:bottom].any(axis=0), np.inf)
            rows.append(_Word(left, top, right, bottom))
    return _read_patch(reader, patch, rows, *cv2.boundingRect(outline)[:2])


def _share_of_words(labels: Sequence[Label | None]) -> float:
    legible = [label.text for label in labels if label and label.confidence > 0.5]
    return sum(sum(map(str.isalpha, text)) > 2 for text in legible) / len(labels)


def _read_beside(reader: TextReader, text: Lettering, discs: Sequence[Disc]) -> list[Label | None]:
    owned = _share_out(discs, _find_words(text.bare, discs))
    slope = _slope(text.bare, [rows[0] for rows, _ in owned.values()])
    labels: list[Label | None] = [None] * len(discs)
    for place, (rows, sureness) in owned.items():
        labels[place] = _read_rows(reader, text, rows, slope, sureness)
    return _checked_for_width(labels)


def _read_rows(
    reader: TextReader, text: Lettering, rows: Sequence[_Word], slope: float, sureness: float
) -> Label | None:
    readings = [_read_row(reader, text, row, slope) for row in rows]
    kept = [(said, p) for said, p in readings if p > _MIN_CONFIDENCE and any(map(str.isalnum, said))]
    if not kept:
        return None
    name = " ".join(said for said, _ in kept).lstrip(f"){_SCRAPS}").rstrip(f"({_SCRAPS}")
    return Label(name, sureness * min(p for _, p in kept), rows[0].joined(rows[-1]))


def _checked_for_width(labels: Sequence[Label | None]) -> list[Label | None]:
    """The recogniser may be sure of every letter that it gives, and have dropped others."""
    pitches = {label: (label.box[2] - label.box[0]) / (len(label.text) + 1) for label in labels if label}
    usual = float(np.median(list(pitches.values()) or [1]))

    def checked(label: Label) -> Label:
        excess = pitches[label] / usual
        return label._replace(confidence=label.confidence * (0.7 if excess > 1.4 else 1), excess=excess)

    return [label and checked(label) for label in labels]


def _share_out(discs: Sequence[Disc], words: Sequence[_Word]) -> dict[int, tuple[list[_Word], float]]:
    """For each disc that has a label, its rows of text, and how sure it is that they are its own."""
    if not words:
        return {}
    centres, radii, boxes = np.array(discs)[:, None, :2], np.array(discs)[:, 2:], np.array(words)
    height = float(np.median([word.height for word in words]))
    gaps = np.linalg.norm(centres.clip(boxes[:, :2], boxes[:, 2:]) - centres, axis=2) - radii
    # A scrap of a line may be nearer than the label is.
    widths, heights = (boxes[:, 2:] - boxes[:, :2]).T
    scrap = height * (widths < 1.2 * height) + height * (heights < 0.7 * height)
    costs = np.where(gaps < 2 * radii + 2 * height, np.maximum(gaps, 0) + scrap, _FAR)
    # Most diagrams put every label on the same side.
    offsets = (boxes[:, :2] + boxes[:, 2:]) / 2 - centres
    chosen = offsets[linear_sum_assignment(costs)]
    usual = np.median(chosen, axis=0)
    if np.median(np.linalg.norm(chosen - usual, axis=1)) < 1.5 * height:
        costs += 0.5 * np.linalg.norm(offsets - usual, axis=2)
    pairs = [pair for pair in zip(*linear_sum_assignment(costs), strict=True) if costs[pair] < _FAR]
    spare = [word for place, word in enumerate(words) if all(place != taken for _, taken in pairs)]
    owned = {}
    for disc, word in pairs:
        rivals = [pair for pair in pairs if pair[0] != disc]
        swaps = [costs[disc, w] + costs[d, word] - costs[disc, word] - costs[d, w] for d, w in rivals]
        sureness = float(np.interp(min(swaps, default=_FAR), (0, 1.5 * height), (0.5, 1)))
        owned[int(disc)] = (_grown(words[word], spare, height), sureness)
    return owned


def _grown(word: _Word, spare: list[_Word], height: float) -> list[_Word]:
    """With the further words of its name, which are taken out of `spare`."""
    rows = [word]
    for other in sorted(spare, key=lambda other: max(word.gaps(other))):
        for place, row in enumerate(rows):
            sideways, upright = row.gaps(other)
            if sideways < height and upright < -0.5 * min(row.height, other.height):
                rows[place] = row.joined(other)
            elif sideways < -height and -2 < upright < 0.7 * height and other.height > 0.7 * height:
                rows.append(other)
            else:
                continue
            spare.remove(other)
            break
    return sorted(rows, key=lambda row: row.top)


def _slope(text: Array, words: Sequence[_Word]) -> float:
    """The angle of the writing, in radians."""
    angles = []
    for word in words:
        if word.right - word.left > 1.8 * word.height:
            moments = cv2.moments(np.maximum(0.8 - text[word.top : word.bottom, word.left : word.right], 0))
            angles.append(np.arctan2(2 * moments["mu11"], moments["mu20"] - moments["mu02"]) / 2)
    # Capitals at the start tilt a level word a little.
    slope = float(np.median(angles)) if angles else 0.0
    return slope if abs(slope) > 0.06 else 0.0


def _crop(pixels: Array, word: _Word, slope: float) -> Array:
    width = word.right - word.left
    height = max(word.height - 0.8 * width * abs(np.sin(slope)), word.height / 2)
    size = np.array([width + 0.9 * height, 1.6 * height])
    zoom = max(1.0, 48 / size[1])
    turn = np.array([[np.cos(slope), -np.sin(slope)], [np.sin(slope), np.cos(slope)]])
    corner = np.array([word.left + word.right - 1, word.top + word.bottom - 1]) / 2 - turn @ size / 2
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    shape = tuple((size * zoom).round().astype(int).tolist())
    matrix = np.column_stack([turn / zoom, corner])
    crop = cv2.warpAffine(pixels, matrix, shape, None, flags, cv2.BORDER_REPLICATE)
    darkest = min(float(np.percentile(crop, 2)), 0.8)
    return np.asarray((crop - darkest) / (1 - darkest))


def _read_row(reader: TextReader, text: Lettering, word: _Word, slope: float) -> tuple[str, float]:
    crop = _crop(text.whole, word, slope)
    readings = [reader.read(crop)]
    if readings[0][1] < _SURE:
        stretched = cv2.resize(crop, None, fx=1.35, fy=1)
        readings += [reader.read(stretched), reader.read(_crop(text.grey, word, slope))]
    votes = {name: sum(p for other, p in readings if other == name) for name, _ in readings}
    best = max(votes, key=votes.__getitem__)
    agreement = votes[best] / max(sum(votes.values()), 1e-6)
    return best, max(p for name, p in readings if name == best) * (1 + agreement) / 2


def _read_inside(reader: TextReader, text: Lettering, disc: Disc) -> Label | None:
    patch = inside(text, disc)
    middle, marks = patch.shape[1] // 2, patch < 0.55
    core = marks & (disc_mask(patch.shape, [Disc(middle, len(patch) // 2, disc.radius)], 0.78) > 0)
    rows, alone = [], np.ones_like(patch)
    for top, bottom in _runs(core.any(axis=1), 1):
        spans = _runs(marks[top:bottom].sum(axis=0) > 1, 0.9 * (bottom - top))
        own = [span for span in spans if core[top:bottom, slice(*span)].any()]
        if own and bottom - top >= _MIN_HEIGHT:
            rows.append(_Word(own[0][0], top, own[-1][1], bottom))
            # With room for the tall letters and the tails that lie outside the node.
            margin = (bottom - top) // 4
            box = np.s_[max(top - margin, 0) : bottom + margin, max(own[0][0] - 2, 0) : own[-1][1] + 2]
            alone[box] = patch[box]
    return _read_patch(reader, alone, rows, round(disc.x) - middle, round(disc.y) - len(patch) // 2)


def _read_patch(reader: TextReader, patch: Array, rows: Sequence[_Word], x: int, y: int) -> Label | None:
    """`patch` has only level text on it, and its corner is at (x, y) in the picture."""
    if not (label := _read_rows(reader, Lettering(patch, patch, patch), rows, 0.0, 1.0)):
        return None
    left, top, right, bottom = label.box
    return label._replace(box=(left + x, top + y, right + x, bottom + y))


def _runs(marked: ArrayLike, longest_gap: float) -> list[tuple[int, int]]:
    places = np.flatnonzero(marked)
    runs = np.split(places, np.flatnonzero(np.diff(places) > longest_gap + 1) + 1)
    return [(int(run[0]), int(run[-1]) + 1) for run in runs if len(run)]
