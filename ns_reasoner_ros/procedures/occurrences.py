"""When each part of a procedure may have been done."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from ns_reasoner_ros.procedures.reading import Part
from ns_reasoner_ros.reasoning.executor import Executor
from ns_reasoner_ros.reasoning.values import Events, NoAnswerError

MAX_OCCURRENCES = 2000
"""Only the latest are aligned, which is many runs."""
_FAINTEST = 0.3
_JUST_AFTER_SEC = 1e-6
CONDITION_SLACK_SEC = 1.0
"""A condition may end this long before the next step, which may be what ends it."""
_LAST_CONDITION_SEC = 30.0


class Occurrence(NamedTuple):
    """One fact that fits a part."""

    time: float
    """When it counts as done: its start or, for a condition, any moment at which it holds."""
    end: float
    row: int
    p: float
    part: Part


def occurrences_of(parts: Sequence[Part], executor: Executor) -> list[Occurrence]:
    """Those of all the parts, in order of time."""
    found = [occurrence for part in parts for occurrence in _of_part(part, executor)]
    found = sorted(found, key=_in_time)[-MAX_OCCURRENCES:]
    moments = sorted({occurrence.time + _JUST_AFTER_SEC for occurrence in found})
    actions = [occurrence for occurrence in found if not occurrence.part.is_a_condition]
    conditions = []
    later_times = {
        part: _times_of(set(parts[at + 1 :]), actions) for at, part in enumerate(parts) if part.is_a_condition
    }
    for held in (occurrence for occurrence in found if occurrence.part.is_a_condition):
        executor.context.budget.check()
        for moment in (held.time, *(moment for moment in moments if held.time < moment < held.end)):
            needed_until = _needed_until(moment, later_times[held.part], moments, executor.context.window.end)
            if held.end >= needed_until - CONDITION_SLACK_SEC:
                conditions.append(held._replace(time=moment))
    return sorted([*actions, *conditions], key=_in_time)


def _times_of(parts: set[Part], occurrences: list[Occurrence]) -> list[float]:
    return [occurrence.time for occurrence in occurrences if occurrence.part in parts]


def _needed_until(moment: float, later_steps: list[float], all_steps: list[float], end: float) -> float:
    """A condition must last until the next step. With none, it must last a while, or until the next run."""
    if (at := bisect_right(later_steps, moment)) < len(later_steps):
        return later_steps[at]
    at = bisect_right(all_steps, moment + 2 * _JUST_AFTER_SEC)
    return min([moment + _LAST_CONDITION_SEC, end, *all_steps[at : at + 1]])


def _in_time(occurrence: Occurrence) -> tuple[float, bool, int, int]:
    """What an action brings about comes after it, and what starts together comes in the list's order."""
    return occurrence.time, occurrence.part.is_a_condition, occurrence.part.step.line, occurrence.row


def _of_part(part: Part, executor: Executor) -> list[Occurrence]:
    try:
        events = executor.run(part.program)
    except NoAnswerError:
        executor.context.budget.check()
        return []  # Asking whether it happened will say why.
    assert isinstance(events, Events)
    if events.doubt and events.doubt.total:
        return []
    context = executor.context
    events = events.take(events.p >= _FAINTEST)
    starts, ends = context.starts(events.rows).tolist(), context.ends(events.rows).tolist()
    facts = zip(starts, ends, events.rows.tolist(), events.p.tolist(), strict=True)
    doers = zip(events.subjects.tolist(), events.objects.tolist(), strict=True)
    found: list[Occurrence] = []
    latest: dict[tuple[int, int], int] = {}
    for (start, end, row, p), doer in sorted(zip(facts, doers, strict=True)):
        if part.is_a_condition:
            start = max(start, context.window.start, 0.0)
        end = min(end, max(context.window.end, start))
        if not math.isfinite(start) or start < context.window.start or end - start < part.lasts_sec:
            continue
        occurrence = Occurrence(start, end, row, min(p, context.sureness) * part.probability, part)
        if doer in latest and start < found[latest[doer]].end:  # One deed, told by two facts.
            found[latest[doer]] = max(found[latest[doer]], occurrence, key=lambda told: told.p)
        else:
            latest[doer] = len(found)
            found.append(occurrence)
    return found
