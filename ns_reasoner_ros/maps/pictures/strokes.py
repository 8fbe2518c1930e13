"""Finding the straight lines. Each pair of nodes is tested by itself, so crossings and labels do no harm."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, groupby
from typing import NamedTuple

import cv2
import numpy as np

from ns_reasoner_ros.maps.pictures.discs import disc_mask
from ns_reasoner_ros.maps.pictures.paper import Sheet, round_kernel
from ns_reasoner_ros.maps.pictures.shapes import Array, Disc, Stroke, centres_of

SAME_COLOUR = 0.16
"""How far apart in RGB two points of one line may be."""

_STEP = 0.5
"""Between samples across a line."""

_UNDER_A_DISC = 1.0
"""How much better aimed a line must be, to be taken as passing under a disc and not as stopping there."""

_MIN_COVER = 0.93
_MIN_SAMPLES = 3
_SURE_SAMPLES = 12


class _Band(NamedTuple):
    """A stripe of ink that runs all the way between two discs."""

    ends: tuple[int, int]
    points: Array
    """(along, across, 2), outside every disc."""
    colours: Array
    offset: float
    """Of its middle, from the straight line between the centres."""
    passes_a_disc: bool
    miss: float
    """By how much it fails to run straight from centre to centre."""

    @property
    def width(self) -> float:
        return float(self.points.shape[1] * _STEP)


def straight_strokes(sheet: Sheet, discs: Sequence[Disc]) -> list[Stroke]:
    """The straight lines that join the discs."""
    covered = disc_mask(sheet.ink.shape, discs, 1.1, 1.5)
    near_ink = cv2.dilate(sheet.ink, round_kernel(0.6 * discs[0].radius)) | covered
    pairs = _joined_pairs(near_ink, discs)
    bands = [band for pair in pairs for band in _bands(sheet, covered, discs, pair)]
    if not bands:
        return []
    widths = sorted(band.width for band in bands)
    # The bound is for a map on which most lines run in pairs.
    width = min(widths[len(widths) * 2 // 5], 0.5 * discs[0].radius)
    # The best aimed go first and claim their ink, so a line that passes under a disc does not stop at it.
    bands.sort(
        key=lambda band: (band.width < 0.6 * width, max(band.miss, 0.4) + _UNDER_A_DISC * band.passes_a_disc)
    )
    strokes: list[Stroke] = []
    for band in bands:
        for stripe in _stripes(band, width):
            if stroke := _stroke(stripe, discs, width, strokes):
                strokes.append(stroke)
    return strokes + list(_under_touching(sheet, discs, strokes, width))


def are_alike(first: Stroke, second: Stroke) -> bool:
    """Whether two strokes have one colour."""
    return bool(np.linalg.norm(first.colour - second.colour) < SAME_COLOUR)


def stroke_mask(shape: Sequence[int], strokes: Iterable[Stroke], margin: float) -> Array:
    """The mask of the strokes, each wider by `margin` on both sides."""
    mask = np.zeros(shape[:2], np.uint8)
    for stroke in strokes:
        path = stroke.path.round().astype(np.int32)
        cv2.polylines(mask, [path], False, (1,), round(stroke.width + 2 * margin))
    return mask


def sampled(pixels: Array, points: Array) -> Array:
    """The pixels at (x, y) points, interpolated."""
    return cv2.remap(pixels, points.astype(np.float32), None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)  # type: ignore[call-overload, no-any-return, unused-ignore]


def frame_of(start: Array, end: Array) -> tuple[float, Array, Array]:
    """The length of a segment, and unit vectors along and across it."""
    length = max(float(np.linalg.norm(end - start)), 1e-6)
    along = (end - start) / length
    return length, along, np.array([-along[1], along[0]])


def _joined_pairs(near_ink: Array, discs: Sequence[Disc]) -> list[tuple[int, int]]:
    centres, pairs = centres_of(discs), np.array(list(combinations(range(len(discs)), 2)))
    shares = np.linspace(0, 1, 48)[:, None]
    points = centres[pairs[:, :1]] * (1 - shares) + centres[pairs[:, 1:]] * shares
    xs, ys = points.round().astype(int).transpose(2, 0, 1)
    return [(one, other) for one, other in pairs[near_ink[ys, xs].mean(axis=1) >= 0.9].tolist()]


def _bands(sheet: Sheet, covered: Array, discs: Sequence[Disc], ends: tuple[int, int]) -> Iterator[_Band]:
    start, end = (np.array(discs[index][:2]) for index in ends)
    radius = min(discs[index].radius for index in ends)
    length, along, across = frame_of(start, end)
    middle = start + np.arange(length)[:, None] * along
    hidden = sampled(covered, middle[None])[0] > 0
    passes_a_disc = int(np.count_nonzero(np.diff(hidden))) > 2
    if np.count_nonzero(~hidden) < _MIN_SAMPLES:
        return
    offsets = np.arange(-radius, radius + _STEP, _STEP)
    points = middle[~hidden][:, None] + offsets[:, None] * across
    inked = sampled(sheet.ink, points).mean(axis=0) >= _MIN_COVER
    runs = [list(run) for full, run in groupby(range(len(offsets)), inked.__getitem__) if full]
    runs = [run for run in runs if len(run) > 1]
    # Lines side by side lie evenly about the middle. If these do not, the outer ones are only passing.
    while runs and abs(offsets[runs[0][0]] + offsets[runs[-1][-1]]) / 2 > 0.2 * radius + 1:
        runs.remove(max(runs, key=lambda run: abs(offsets[run].mean())))
    colours, positions = sampled(sheet.colours, points), np.flatnonzero(~hidden) / length
    for run in runs:
        wider = slice(max(run[0] - 10, 0), run[-1] + 11)
        miss = _miss(1 - colours[:, wider].min(axis=2), positions, offsets[wider])
        yield _Band(ends, points[:, run], colours[:, run], float(offsets[run].mean()), passes_a_disc, miss)


def _miss(ink: Array, positions: Array, offsets: Array) -> float:
    """Judged where it has paper on both sides. `positions` run from 0 at one disc to 1 at the other."""
    alone = (ink[:, 0] < 0.15) & (ink[:, -1] < 0.15) & (ink.max(axis=1) > 0.2)
    if alone.sum() < _SURE_SAMPLES:
        return 2 * _UNDER_A_DISC
    weights = np.maximum(ink[alone] - 0.1, 0)
    middles = weights @ offsets / weights.sum(axis=1)
    at, seen = _quarter_medians(positions[alone]), _quarter_medians(middles)
    ends = np.polyval(np.polyfit(at, seen, 1), [0, 1]) if np.ptp(at) > 0.25 else seen
    return float(np.abs([*ends, *seen]).max())


def _quarter_medians(values: Array) -> Array:
    return np.array([np.median(part) for part in np.array_split(values, 4)])


def _core(band: _Band) -> Array:
    """(along, 3): the colours of its middle, which blur has paled the least."""
    count = band.colours.shape[1]
    return np.asarray(band.colours[:, count // 3 : count - count // 3].mean(axis=1))


def _stripes(band: _Band, width: float) -> list[_Band]:
    """A wide band is several lines side by side, if its colour changes across it."""
    count = max(1, min(4, int(band.width / width + 0.6)))
    parts = [
        band._replace(
            points=band.points[:, part],
            colours=band.colours[:, part],
            offset=band.offset + (part.mean() + 0.5) * _STEP - band.width / 2,
        )
        for part in np.array_split(np.arange(band.points.shape[1]), count)
    ]
    colours = np.array([np.median(_core(part), axis=0) for part in parts])
    differ = np.linalg.norm(np.diff(colours, axis=0), axis=1) > SAME_COLOUR
    return parts if differ.all() else [band]


def _stroke(band: _Band, discs: Sequence[Disc], width: float, earlier: Sequence[Stroke]) -> Stroke | None:
    core, middle = _core(band), band.points.mean(axis=1)
    own = np.ones(len(middle), np.bool_)
    for other in earlier:
        if other.ends != band.ends:
            own &= distances_to(middle, other.path) > other.width / 2 + 0.5
    if own.sum() < max(_MIN_SAMPLES, 0.1 * len(own)) or band.width < 0.35 * width:
        return None
    colour = _commonest(core[own])
    evenness = float((np.linalg.norm(core[own] - colour, axis=1) < SAME_COLOUR).mean())
    is_long = own.sum() > 4 * discs[0].radius
    doubts = [
        own.sum() < _SURE_SAMPLES,
        own.mean() < 0.3,
        band.width < 0.6 * width,
        evenness < (0.5 if is_long else 0.25),
        band.passes_a_disc,
    ]
    start, end = (np.array(discs[index][:2]) for index in band.ends)
    path = np.array([start, end]) + band.offset * frame_of(start, end)[2]
    confidence = (0.995, 0.85, 0.6, 0.3, 0.1, 0.0)[sum(doubts)]
    return Stroke(band.ends, path, band.width, colour, confidence) if confidence > 0.2 else None


def _commonest(colours: Array) -> Array:
    """The median would take on some black from a label that covers much of a short line."""
    some = colours[:: len(colours) // 60 + 1]
    alike = np.linalg.norm(some[:, None] - some, axis=2) < SAME_COLOUR / 3
    votes = alike.sum(axis=1) * (0.3 + some.max(axis=1))
    return np.asarray(np.median(some[alike[votes.argmax()]], axis=0))


def distances_to(points: Array, segment: Array) -> Array:
    """How far each point is from a segment."""
    length, along, _ = frame_of(*segment)
    nearest = segment[0] + ((points - segment[0]) @ along).clip(0, length)[:, None] * along
    return np.asarray(np.linalg.norm(points - nearest, axis=1))


def _under_touching(
    sheet: Sheet, discs: Sequence[Disc], strokes: Sequence[Stroke], width: float
) -> Iterator[Stroke]:
    """Between discs that touch, no line would show. One is likelier if they share a colour."""
    for (one, first), (other, second) in combinations(enumerate(discs), 2):
        gap = np.hypot(first.x - second.x, first.y - second.y) - 1.1 * (first.radius + second.radius)
        if gap < 3 + _MIN_SAMPLES and all(stroke.ends != (one, other) for stroke in strokes):
            path = np.array([first[:2], second[:2]])
            middle = sampled(sheet.colours, path.mean(axis=0)[None, None])[0, 0]
            if middle.min() > 0.8:
                continue
            own, theirs = ([stroke for stroke in strokes if end in stroke.ends] for end in (one, other))
            shared = [stroke for stroke in own if any(are_alike(stroke, rival) for rival in theirs)]
            if model := next(iter(shared + own + theirs), None):
                likely = shared or not (own and theirs)
                yield replace(model, ends=(one, other), path=path, confidence=0.6 if likely else 0.4)
