"""Picking among occasions: the first, the longest, those in a row."""

import numpy as np

from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.english import phrase_of
from ns_reasoner_ros.reasoning.operations.intervals import distinct, timed
from ns_reasoner_ros.reasoning.operations.stored_events import stored, united
from ns_reasoner_ros.reasoning.registry import operation
from ns_reasoner_ros.reasoning.values import LIKELY, Events, Floats, made_total


@operation("{0:*} {1} times in a row")
def in_a_row(context: Context, events: Events, count: int) -> Events:
    """Those in a run of at least `count` on one object, with no other action by their subject in between."""
    own = timed(context, events).likely()
    steps = united(own, timed(context, stored(context, "do", at_end=False)).likely())
    order = np.lexsort((context.starts(steps.rows), steps.subjects))
    is_own = order < len(own.rows)
    goes_on = (np.diff(steps.subjects[order]) == 0) & (np.diff(steps.objects[order]) == 0)
    run = np.cumsum(np.concatenate([[True], ~(goes_on & is_own[1:] & is_own[:-1])])[: len(order)])
    found = own.take(order[is_own & (np.bincount(run)[run] >= count)])
    return found.but(doubt=made_total(events.doubt))


def _picked(events: Events, score: Floats) -> Events:
    """The likely events with the top score. With none, the unlikely ones stay, to weigh on a "no"."""
    score = np.where(events.p >= LIKELY, score, np.nan)
    top = (score == np.fmax.reduce(score, initial=-np.inf)).nonzero()[0]
    return events.take(top).but(doubt=made_total(events.doubt)) if len(top) else events


@operation("{0:*} first")
def first(context: Context, events: Events) -> Events:
    """The one that starts first."""
    return _picked(events, -context.starts(events.rows))


@operation("{0:*} last")
def last(context: Context, events: Events) -> Events:
    """The one that starts last."""
    picked = _picked(events, context.starts(events.rows))
    forgotten = events.doubt and events.doubt.cause is Cause.FORGOTTEN
    return picked.but(doubt=events.doubt) if forgotten else picked


@operation(lambda style, events, n: f"{events:*} (time {abs(n)}{' from the end' if n < 0 else ''})")
def nth(context: Context, events: Events, n: int) -> Events:
    """The n-th to start, counting from 1, or from the end if `n` is negative."""
    ordered = distinct(context, events)
    count = len(ordered.rows)
    if not 0 < abs(n) <= count:
        note = f"{phrase_of(events)} {count} time{'s' * (count != 1)}"
        return ordered.take(np.zeros(0, np.intp)).but(note=note, support=ordered.evidence())
    return ordered.take(np.array([n - 1 if n > 0 else n])).but(doubt=made_total(events.doubt))


def _durations(context: Context, events: Events) -> Floats:
    return np.round(
        np.minimum(context.ends(events.rows), context.window.now) - context.starts(events.rows), 3
    )


@operation("{0:*} for the longest time")
def longest(context: Context, events: Events) -> Events:
    """The one that lasts longest."""
    own = timed(context, events)
    return _picked(own, _durations(context, own))


@operation("{0:*} for the shortest time")
def shortest(context: Context, events: Events) -> Events:
    """The one that is over soonest."""
    own = timed(context, events)
    return _picked(own, -_durations(context, own))
