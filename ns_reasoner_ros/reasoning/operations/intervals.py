"""Comparing two sets of events in time, without trying every pair."""

from typing import Literal, NamedTuple

import numpy as np

from ns_reasoner_ros.reasoning.context import Context, ranges
from ns_reasoner_ros.reasoning.values import Events, Floats, Ints
from ns_reasoner_ros.reasoning.words import verb_entry

Tie = Literal["none", "subject", "object"]
"""What two events must have in common to be compared: "picked it up" speaks of the same object."""

_FAR = 1e8
"""Three years, beyond any time in a World. Moving tied groups further apart keeps them from mixing."""

_SAME_EVENT_SEC = 1.0


class Matches(NamedTuple):
    """For each event, the most probable anchor that fits it. `p` is 0 where none does."""

    p: Floats
    rows: Ints


def groups(context: Context, events: Events, tie: Tie) -> Ints:
    """For each event, a number that it shares with those that it may be compared with."""
    # A camera may split one human into several persons, so there the subject ties nothing.
    if tie == "none" or (tie == "subject" and context.perceived):
        return np.zeros(len(events.rows), np.intp)
    return (events.subjects if tie == "subject" else events.objects).astype(np.intp)


def apart(times: Floats, group: Ints) -> Floats:
    """Times shifted by group, so that one sorted array can hold every group."""
    finite: Floats = np.minimum(np.maximum(times, -_FAR), _FAR)
    return finite + group * (4 * _FAR) if group.any() else finite


def timed(context: Context, events: Events) -> Events:
    """Those with a start, since what always held is neither before nor after anything."""
    has_start = context.starts(events.rows) > -np.inf
    return (
        events
        if has_start.all()
        else events.take(has_start).but(doubt=events.doubt, missed=events.missed, program=events.program)
    )


def best_earlier(
    context: Context, events: Events, anchors: Events, tie: Tie, direction: int
) -> tuple[Matches, Floats]:
    """The best anchor that starts before each event, and the seconds since the nearest one.

    With a `direction` of -1, time runs backwards.
    """
    if not len(anchors.rows):
        return Matches(np.zeros(len(events.rows)), events.rows), np.zeros(len(events.rows))
    own_group, anchor_group = groups(context, events, tie), groups(context, anchors, tie)
    own = apart(direction * context.starts(events.rows), own_group)
    theirs = apart(direction * context.starts(anchors.rows), anchor_group)
    order = np.argsort(theirs, kind="stable")
    # Each group outranks those before it, so one running maximum serves them all.
    rank = (anchors.p + 2 * anchor_group)[order]
    leader = np.maximum.accumulate(np.where(rank == np.maximum.accumulate(rank), np.arange(len(rank)), 0))
    previous = np.searchsorted(theirs[order], own, "left") - 1
    best = order[leader][previous]
    found = (previous >= 0) & (anchor_group[best] == own_group)
    return Matches(np.where(found, anchors.p[best], 0), anchors.rows[best]), own - theirs[order][previous]


def best_overlapping(
    context: Context, events: Events, anchors: Events, tie: Tie, slack_sec: float = 0
) -> Matches:
    """The best anchor that shares time with each event. Merely touching counts only for an instant."""
    own_group, anchor_group = groups(context, events, tie), groups(context, anchors, tie)
    start = apart(context.starts(events.rows) - slack_sec, own_group)
    end = apart(context.ends(events.rows) + slack_sec, own_group)
    their_start = apart(context.starts(anchors.rows), anchor_group)
    their_end = apart(context.ends(anchors.rows), anchor_group)
    matches = Matches(np.zeros(len(start)), events.rows.copy())
    # One long anchor would make every earlier one a candidate, so like lengths are searched together.
    length_class = np.log10(1 + their_end - their_start).astype(int)
    for lengths in np.bincount(length_class).nonzero()[0]:
        context.budget.check()
        order = np.flatnonzero(length_class == lengths)
        order = order[np.argsort(their_start[order], kind="stable")]
        first = np.searchsorted(np.maximum.accumulate(their_end[order]), start, "left")
        own, other = ranges(first, np.searchsorted(their_start[order], end, "right"))
        other = order[other]
        shared = np.minimum(end[own], their_end[other]) - np.maximum(start[own], their_start[other])
        instant = (start[own] == end[own]) | (their_start[other] == their_end[other])
        itself = (events.rows[own] == anchors.rows[other]) & (events.objects[own] == anchors.objects[other])
        fits = ((shared > 0) | (instant & (shared == 0))) & ~itself
        own, other = own[fits], other[fits]
        np.maximum.at(matches.p, own, anchors.p[other])
        best = anchors.p[other] == matches.p[own]
        matches.rows[own[best]] = anchors.rows[other[best]]
    return matches


def distinct(context: Context, events: Events) -> Events:
    """The likely ones in order of start, each once though a world has it as both "hold" and "holding"."""
    source = events.source
    one_verb = source is not None and not verb_entry(str(source.args[0])).scope
    events = events.likely()
    starts, predicates = context.starts(events.rows), context.columns.predicate[events.rows]
    if one_verb and len(starts) and (predicates != predicates[0]).any():
        pair = events.subjects.astype(np.int64) * len(context.real) + events.objects
        order = np.lexsort((starts, pair))
        group = np.cumsum(np.diff(pair[order], prepend=-1) != 0)
        reach = np.maximum.accumulate(apart(context.ends(events.rows[order]), group))
        joined = apart(starts[order], group)[1:] <= reach[:-1] + _SAME_EVENT_SEC
        episode = np.empty(len(order), np.intp)
        episode[order] = np.cumsum(np.concatenate([[True], ~joined]))
        # An episode is told by whichever wording opens it; repeats in that wording are real repeats.
        opening = order[np.concatenate([[True], ~joined])]
        kept = predicates == predicates[opening][episode - 1]
        events, starts = events.take(kept), starts[kept]
    return events.take(np.lexsort((events.objects, starts)))
