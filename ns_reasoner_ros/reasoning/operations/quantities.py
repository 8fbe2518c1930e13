"""Counting, timing and comparing."""

import numpy as np

from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.english import phrase_of
from ns_reasoner_ros.reasoning.identities import sureness_of_distinct_events, sureness_of_distinct_things
from ns_reasoner_ros.reasoning.narration import tell
from ns_reasoner_ros.reasoning.operations.intervals import distinct, timed
from ns_reasoner_ros.reasoning.operations.order import never
from ns_reasoner_ros.reasoning.program import Program
from ns_reasoner_ros.reasoning.registry import operation
from ns_reasoner_ros.reasoning.values import (
    JUST_UNDER_LIKELY,
    Events,
    NoAnswerError,
    Number,
    Things,
    Truth,
    Words,
    certainty,
    made_total,
)
from ns_reasoner_ros.reasoning.words import verb_entry
from ns_reasoner_ros.world.facts import FactKind

SECONDS = "s"


@operation("{0:g}")
def number(context: Context, value: float) -> Number:
    """A constant."""
    return Number(value)


@operation("the number of {0:s}")
def count(context: Context, things: Things) -> Number:
    """How many are more likely than not."""
    p = min(
        certainty(things.p[1:]),
        1 - context.chance_missed(things),
        sureness_of_distinct_things(context, things),
    )
    total = len(things.likely())
    note = f"there {'is' if total == 1 else 'are'} {total} {phrase_of(things, '' if total == 1 else 's')}"
    return Number(total, p, about=things, support=things.evidence(), note=note)


@operation("the number of times that {0}")
def times(context: Context, events: Events) -> Number:
    """How many are more likely than not."""
    found = distinct(context, events)
    p = min(
        certainty(events.p), 1 - context.chance_missed(events), sureness_of_distinct_events(context, found)
    )
    total = len(set(found.rows.tolist()))
    return Number(total, p, support=found.evidence(), note="" if total else never(events))


@operation("the number of different values of {0}")
def count_words(context: Context, words: Words) -> Number:
    """How many different values."""
    p = certainty(np.array([word.p for word in words.items]))
    return Number(len(words.likely()), p, about=words.about, note=f"they are {', '.join(words.likely())}")


def _occasions(context: Context, events: Events) -> Events:
    events.require(len(events.likely().rows), never(events))
    found = timed(context, events.likely())
    if not len(found.rows):
        raise NoAnswerError(f"no time is recorded for when {phrase_of(events)}", Cause.NOT_LOOKED_FOR)
    return found


def _without_onsets(context: Context, events: Events, source: Program | None) -> Events:
    """The time that a thing was had does not include taking it, where the holding is recorded too."""
    if source is None or not ((entry := verb_entry(str(source.args[0]))).lasting or entry.in_state):
        return events
    onsets = [
        number
        for number, (kind, word) in enumerate(context.glossary.predicates)
        if kind is FactKind.ACTION and verb_entry(word).changes
    ]
    is_onset = np.isin(context.columns.predicate[events.rows], onsets)
    return events if is_onset.all() else events.take(~is_onset)


@operation("the time for which {0}")
def duration(context: Context, events: Events) -> Number:
    """The seconds in which any of them was going on, up to the end of the window."""
    if not len(events.likely().rows):
        return Number(0, min(1 - events.best, 1 - context.chance_missed(events)), SECONDS, note=never(events))
    found = _without_onsets(context, _occasions(context, events), events.source)
    by_start = found.rows[np.argsort(context.starts(found.rows), kind="stable")]
    reach = np.maximum.accumulate(np.minimum(context.ends(by_start), context.window.end))
    fresh = reach - np.maximum(context.starts(by_start), np.concatenate([[-np.inf], reach[:-1]]))
    return Number(
        round(float(fresh.clip(0).sum()), 3), certainty(events.p), SECONDS, support=found.evidence()
    )


@operation("{0:*} all along")
def all_along(context: Context, events: Events) -> Truth:
    """Whether one or another of them was going on from the start of the window to its end."""
    found, window = events.likely(), context.window
    if not len(found.rows):
        return Truth(max(events.best, context.chance_missed(events)), note=never(events))
    by_start = found.rows[np.argsort(context.starts(found.rows), kind="stable")]
    reach = np.maximum.accumulate(np.concatenate([[max(window.start, 0.0)], context.ends(by_start)]))
    gaps = np.concatenate([context.starts(by_start), [window.end]]) - reach
    # Perception takes a moment to notice a thing, and may lose it for another.
    slack = context.settings.max_gap_sec if context.perceived else 0.0
    sure = min(float(found.p.min()), 1 - context.chance_missed(events))
    p = sure if gaps.max() <= slack else 1 - sure
    return Truth(p, support=found.evidence(), doubt=made_total(events.doubt))


def _latest(context: Context, events: Events) -> Events:
    _occasions(context, events)
    found = distinct(context, events)
    return found.take(np.array([-1]))


@operation("the time when {0}", weighs_doubt=True)
def start_time(context: Context, events: Events) -> Number:
    """When the latest of them began."""
    latest = _latest(context, events)
    doubt = events.doubt if events.doubt and events.doubt.total else None
    start = float(context.starts(latest.rows)[0])
    return Number(start, latest.best, SECONDS, support=events.likely().evidence(), doubt=doubt)


@operation("the end of the time when {0}", weighs_doubt=True)
def end_time(context: Context, events: Events) -> Number:
    """When the latest of them ended."""
    latest = _latest(context, events)
    row = int(latest.rows[0])
    latest.require(context.fact(row).end is not None, f"{tell(context, row)}, and that has not ended")
    return start_time(context, events).but(value=float(context.columns.end[row]))


@operation("how long ago {0}", weighs_doubt=True)
def time_ago(context: Context, events: Events) -> Number:
    """The seconds from when the latest of them began to the end of the window."""
    began = start_time(context, events)
    return began.but(value=round(max(0.0, context.window.asked_end - began.value), 3))


@operation("the difference between {0} and {1}")
def difference(context: Context, one: Number, other: Number) -> Number:
    """How far apart two numbers are."""
    apart = round(abs(other.value - one.value), 3)
    return Number(apart, min(one.p, other.p), one.unit, support=one.support + other.support)


def _comparison(holds: bool, *numbers: Number) -> Truth:
    sure = min(amount.p for amount in numbers)
    measured = (amount for amount in numbers if amount.program and amount.program.op != "number")
    note = ", and ".join(
        f"{phrase_of(amount)} is {amount.value:g} {amount.unit}".strip() for amount in measured
    )
    p = sure if holds else min(1 - sure, JUST_UNDER_LIKELY)
    return Truth(p, note=note, support=tuple(row for amount in numbers for row in amount.support))


@operation("{0} equals {1}")
def equal(context: Context, one: Number, other: Number) -> Truth:
    """Whether they are the same."""
    return _comparison(one.value == other.value, one, other)


@operation("{0} is more than {1}")
def more(context: Context, one: Number, other: Number) -> Truth:
    """Whether the first is greater."""
    return _comparison(one.value > other.value, one, other)


@operation("{0} is less than {1}")
def less(context: Context, one: Number, other: Number) -> Truth:
    """Whether the first is smaller."""
    return _comparison(one.value < other.value, one, other)


@operation("{0} is even")
def even(context: Context, amount: Number) -> Truth:
    """Whether two divides it."""
    return _comparison(amount.value % 2 == 0, amount)


@operation("the amount by which {0} exceeds {1}")
def excess(context: Context, one: Number, other: Number) -> Number:
    """How much greater the first is, or unknown if it is less."""
    compared = _comparison(True, one, other)
    compared.require(one.value >= other.value, compared.note)
    return difference(context, one, other).but(note=compared.note)
