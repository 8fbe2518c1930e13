"""Where three nodes lie in one straight line, the ink cannot show for sure which of them are joined."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from ns_reasoner_ros.maps.pictures.shapes import Array, Disc, Stroke, centres_of
from ns_reasoner_ros.maps.pictures.strokes import are_alike, distances_to

_DOUBT = 0.1
"""An answer may rest on all three links of a stretch, and their doubts multiply."""

_IN_LINE = 1.5
"""Nearer than this to a node's centre, a line that passes under it looks like two that stop there."""

_SCHEMATIC_STOPS = 3
_SCHEMATIC_DOUBT = 0.03
"""On a map that runs straight through its stops on purpose, a line seldom passes under one."""

_COVERED = 0.6
"""Of a link whose ink may all be that of a longer one."""

_Doubt = tuple[Stroke, tuple[int, ...], float]
"""A stroke, two discs, and how likely it is that it or one like it joins them."""


def with_overlaps_doubted(discs: Sequence[Disc], strokes: Sequence[Stroke]) -> list[Stroke]:
    """The strokes, with each way to read such a stretch kept and none of them as sure."""
    centres, found = centres_of(discs), list(strokes)
    straight = [stroke for stroke in strokes if len(stroke.path) == 2]
    for model, pair, chance in [*_passing(centres, straight), *_stopping(centres, straight)]:
        ends = (min(pair), max(pair))
        if ends == model.ends:
            found[strokes.index(model)] = replace(model, confidence=min(model.confidence, chance))
        elif all(known.ends != ends for known in found):
            found.append(replace(model, ends=ends, path=centres[list(ends)], confidence=chance))
    for place, stroke in enumerate(found[: len(strokes)]):
        if any(_covers(centres, other, stroke) for other in straight):
            found[place] = replace(stroke, confidence=min(stroke.confidence, _COVERED))
    return found


def _covers(centres: Array, longer: Stroke, stroke: Stroke) -> bool:
    if len(stroke.path) > 2 or len({*longer.ends, *stroke.ends}) != 3 or not are_alike(longer, stroke):
        return False
    return bool(distances_to(centres[list(stroke.ends)], longer.path).max() < longer.width / 2 + _IN_LINE)


def _passing(centres: Array, strokes: Sequence[Stroke]) -> Iterator[_Doubt]:
    """A line that was read as passing under a node may stop there, or hide another that does."""
    for stroke in strokes:
        gaps = distances_to(centres, stroke.path)
        for under in set(np.flatnonzero(gaps < stroke.width + _IN_LINE).tolist()) - set(stroke.ends):
            yield from ((stroke, (end, under), _DOUBT) for end in stroke.ends)
            if gaps[under] < stroke.width / 2 + _IN_LINE:
                yield stroke, stroke.ends, 1 - _DOUBT


def _stopping(centres: Array, strokes: Sequence[Stroke]) -> Iterator[_Doubt]:
    """Two that meet end to end may be one, or lie over one."""
    meetings = []
    for stop, centre in enumerate(centres):
        own = [stroke for stroke in strokes if stop in stroke.ends]
        for first, second in combinations(own, 2):
            ends = [sum(stroke.ends) - stop for stroke in (first, second)]
            if distances_to(centre[None], centres[ends])[0] < _IN_LINE:
                meetings.append((first, second, ends, own))
    is_schematic = sum(are_alike(first, second) for first, second, *_ in meetings) >= _SCHEMATIC_STOPS
    doubt = _SCHEMATIC_DOUBT if is_schematic else _DOUBT
    for first, second, ends, own in meetings:
        if not are_alike(first, second):
            # A colour that ends here may go on under the other.
            ending = (one for one in (first, second) if sum(are_alike(one, other) for other in own) == 1)
            yield from ((stroke, tuple(ends), doubt) for stroke in ending)
        elif len(own) > 2:  # A node with no other line would be joined to nothing if this did not stop there.
            yield first, tuple(ends), doubt
            if not is_schematic:
                yield from ((stroke, stroke.ends, 1 - _DOUBT) for stroke in (first, second))
