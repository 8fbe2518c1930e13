"""Matching a procedure's parts to what happened, as a whole, and telling its runs apart."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import median_low
from typing import NamedTuple

from ns_reasoner_ros.procedures.occurrences import Occurrence
from ns_reasoner_ros.procedures.reading import Part
from ns_reasoner_ros.reasoning.budget import Budget

_NEW_RUN_COST = 1.5
"""In sure matches. One step that is done again starts no new run."""
_FINISHED_WORTH = 0.001
"""A fact that could end one run or begin the next ends the first, whose verdict then stays put."""
_PAUSE_SEC, _PAUSE_IN_STEPS = 300.0, 10
"""A pause is at least this long, and as long as this many of the usual waits between steps."""
_DOUBTFUL_WORTH = 0.1
"""So that doubtful facts fill the gaps between sure ones, and displace none."""
_SURER_WORTH = 0.01
_CONDITION_WORTH = 0.4
"""What merely holds is no sign that the actions around it are out of order."""


class Run(NamedTuple):
    """One time through a procedure."""

    matched: list[Occurrence]
    """Those that came in order."""
    others: list[Occurrence]
    """The repeats, and those that came out of order."""
    since: float = -math.inf
    until: float = math.inf


class _Path(NamedTuple):
    """An alignment, as its last match and the path before that."""

    score: float
    last: Occurrence | None = None
    before: "_Path | None" = None
    starts_a_run: bool = False


def runs_in(
    stages: Sequence[Sequence[Part]], occurrences: list[Occurrence], floor: float, budget: Budget
) -> list[Run]:
    """At least one, though it may have no match. A fact of under `floor` is doubtful."""
    starts = [-math.inf]
    for resumed_at in [*_ends_of_pauses(occurrences, floor), math.inf]:
        before = [occurrence for occurrence in occurrences if starts[-1] <= occurrence.time < resumed_at]
        new_starts, current = _new_runs(stages, before, floor, budget)
        starts += new_starts
        done = Counter(found.part for found in current if found.p >= floor)
        resuming = [found.part for found in occurrences if found.time == resumed_at]
        # After a pause, a step that was done already begins another run, and any other carries this one on.
        if resuming and all(done[part] >= part.times for part in resuming):
            starts.append(_start_after(current, resumed_at, stages))
    runs = []
    for since, until in pairwise([*starts, math.inf]):
        within = [occurrence for occurrence in occurrences if since <= occurrence.time < until]
        (matched,) = _aligned(stages, within, floor, budget, math.inf)
        matched = _with_latest_start(matched, within)
        used = {occurrence.row for occurrence in matched}
        runs.append(Run(matched, [other for other in within if other.row not in used], since, until))
    return runs


def _ends_of_pauses(occurrences: list[Occurrence], floor: float) -> list[float]:
    times = sorted(
        {found.time for found in occurrences if found.p >= floor and not found.part.is_a_condition}
    )
    waits = [later - earlier for earlier, later in pairwise(times)]
    least_sec = max(_PAUSE_SEC, _PAUSE_IN_STEPS * median_low(waits or [0.0]))
    return [time for time, wait in zip(times[1:], waits, strict=True) if wait >= least_sec]


def _new_runs(
    stages: Sequence[Sequence[Part]], occurrences: list[Occurrence], floor: float, budget: Budget
) -> tuple[list[float], list[Occurrence]]:
    """When each run after the first starts, going by order alone, and the matches of the last."""
    current, *pieces = _aligned(stages, occurrences, floor, budget, _NEW_RUN_COST)
    starts = []
    for piece in pieces:
        if _is_a_new_run(stages, current, piece, floor):
            starts.append(_start_after(current, piece[0].time, stages))
            current = piece
        else:
            current = current + piece
    return starts, current


def _start_after(run: list[Occurrence], next_time: float, stages: Sequence[Sequence[Part]]) -> float:
    """What comes between two runs belongs to the second, if the first has ended."""
    return math.nextafter(run[-1].time, math.inf) if run[-1].part in stages[-1] else next_time


def _aligned(
    stages: Sequence[Sequence[Part]],
    occurrences: list[Occurrence],
    floor: float,
    budget: Budget,
    new_run_cost: float,
) -> list[list[Occurrence]]:
    """The best matches in order, by run. Of equal alignments the earliest wins, so a verdict stays put."""
    places = {part: (at, place) for at, stage in enumerate(stages) for place, part in enumerate(stage)}
    # For each stage, the best path that ends in it, by how often each of its parts has been matched.
    paths: list[dict[tuple[int, ...], _Path]] = [{} for _ in stages]
    best = [_Path(0.0) for _ in stages]
    for _, same_fact in groupby(occurrences, lambda occurrence: (occurrence.time, occurrence.row)):
        budget.check()
        extended = []
        for occurrence in same_fact:
            at, place = places[occurrence.part]
            p = occurrence.p
            worth = 1 + _SURER_WORTH * p if p >= floor else _DOUBTFUL_WORTH * p
            worth *= _CONDITION_WORTH if occurrence.part.is_a_condition else 1
            ways = [(counts, path, 0.0) for counts, path in paths[at].items()]
            none_yet = (0,) * len(stages[at])
            ways += [(none_yet, _best([_Path(0.0), *best[:at]]), 0.0), (none_yet, _best(best), new_run_cost)]
            ways.append((none_yet, best[-1], new_run_cost - _FINISHED_WORTH))
            for counts, path, cost in ways:
                if counts[place] < occurrence.part.times and cost < math.inf:
                    more = (*counts[:place], counts[place] + 1, *counts[place + 1 :])
                    extended.append((at, more, _Path(path.score + worth - cost, occurrence, path, cost > 0)))
        for at, counts, path in extended:
            paths[at][counts] = _best([paths[at].get(counts, path), path])
            best[at] = _best([best[at], path])
    return _unwound(_best([_Path(0.0), *best]))


def _best(paths: list[_Path]) -> _Path:
    return min(paths, key=lambda path: (-round(path.score, 9), path.last.time if path.last else -math.inf))


def _unwound(path: _Path | None) -> list[list[Occurrence]]:
    pieces: list[list[Occurrence]] = [[]]
    while path and path.last:
        pieces[-1].append(path.last)
        pieces += [[]] if path.starts_a_run else []
        path = path.before
    return [piece[::-1] for piece in reversed(pieces)]


def _is_a_new_run(
    stages: Sequence[Sequence[Part]], earlier: list[Occurrence], later: list[Occurrence], floor: float
) -> bool:
    """Steps that were only swapped, or gone back to, are still the same run."""
    before, after = ({found.part for found in run if found.p >= floor} for run in (earlier, later))
    opening = next(
        (at for at, stage in enumerate(stages) if not all(part.step.is_optional for part in stage)), 0
    )
    starts_afresh = any(part in after for stage in stages[: opening + 1] for part in stage)
    both_end = not before.isdisjoint(stages[-1]) and not after.isdisjoint(stages[-1])
    return len(before & after) > 1 and (starts_afresh or (both_end and len(after) > len(before) / 2))


def _with_latest_start(matched: list[Occurrence], occurrences: list[Occurrence]) -> list[Occurrence]:
    """A run starts with the last doing of its first step, not with one from hours before."""
    if len(matched) < 2:
        return matched
    first, second = matched[:2]
    fitting = [found for found in occurrences if found.part is first.part and found.p >= first.p]
    earlier = [found for found in fitting if found.time < second.time and found.row != second.row]
    return [earlier[-1] if earlier else first, *matched[1:]]
