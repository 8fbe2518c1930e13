"""Doubts about what happened to a thing while it was out of view."""

import numpy as np

from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.narration import tell
from ns_reasoner_ros.reasoning.values import LIKELY, Doubt, Things
from ns_reasoner_ros.world.coverage import merge_spans
from ns_reasoner_ros.world.facts import OUT_OF_VIEW, PRESENT, Span

_MISSED_WITHIN_SEC = 3.0
"""How long perception may take to miss a thing whose place has come back into view."""


def view_doubt(
    context: Context, things: Things, *, at_end: bool, doers: Things | None = None
) -> Doubt | None:
    """Whether something may have happened to them unseen, or with `doers`, have been done by those."""
    spells = context.state_rows(OUT_OF_VIEW)
    if not len(spells):
        return None
    spells = context.in_window(spells, at_end=at_end)
    unseen = np.minimum(things.p[context.columns.subject[spells]], context.columns.confidence[spells])
    for row in spells[unseen >= LIKELY][::-1].tolist():
        name = context.name(int(context.columns.subject[row]))
        if at_end:
            return Doubt(Cause.OUT_OF_VIEW, f"{name} cannot be seen now; turn the camera back")
        if _may_hide_something(context, row, doers):
            return Doubt(Cause.OUT_OF_VIEW, f"{tell(context, row)}; ask about another time")
    return None


def _may_hide_something(context: Context, row: int, doers: Things | None) -> bool:
    context.budget.check()
    start, end = float(context.columns.start[row]), float(context.ends(np.array([row]))[0])
    there = context.state_rows(PRESENT)
    left_at = context.columns.end[there[context.columns.subject[there] == context.columns.subject[row]]]
    if ((left_at >= start) & (left_at <= end + _MISSED_WITHIN_SEC)).any():
        return True
    if end - start < context.settings.min_absence_sec:
        return False
    return doers is None or not _in_view_throughout(context, doers, start, end)


def _in_view_throughout(context: Context, persons: Things, start: float, end: float) -> bool:
    """They may take turns, since a camera may split one human into several persons."""
    there, unseen = (
        rows[persons.p[context.columns.subject[rows]] >= LIKELY]
        for rows in map(context.state_rows, (PRESENT, OUT_OF_VIEW))
    )
    if ((context.starts(unseen) < end) & (context.ends(unseen) > start)).any():
        return False
    slack = context.settings.max_gap_sec / 2
    spans = merge_spans(map(Span, context.starts(there) - slack, context.ends(there) + slack))
    return any(span.start <= start and end <= span.end for span in spans)
