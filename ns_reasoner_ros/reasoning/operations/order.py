"""Events in time. Before and after compare starts; "while" is overlap."""

from typing import Literal

import numpy as np

from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.context import Context, ranges
from ns_reasoner_ros.reasoning.english import phrase_of
from ns_reasoner_ros.reasoning.operations.intervals import (
    Matches,
    Tie,
    apart,
    best_earlier,
    best_overlapping,
    distinct,
    groups,
    timed,
)
from ns_reasoner_ros.reasoning.operations.stored_events import stored, united
from ns_reasoner_ros.reasoning.registry import operation
from ns_reasoner_ros.reasoning.values import (
    LIKELY,
    Events,
    Floats,
    NoAnswerError,
    Truth,
    Word,
    Words,
    made_total,
)

_FORWARDS, _BACKWARDS = 1, -1
_STEP_GAP_SEC = 0.25
_STEP_CONFIDENCE = 0.7
_FAIR_SIGN = 0.3
_CHANCE_PAIR = 0.1
"""The weight that a perceived world gives to a pair of events that it missed altogether."""


def never(events: Events) -> str:
    return events.note or phrase_of(events, "never")


def _jointly(one: Floats, other: Floats) -> Floats:
    """The product, except that two facts that each get a "yes" do not get a "no" together."""
    product = one * other
    barely = LIKELY + (product - LIKELY**2) / 10
    return np.where(np.minimum(one, other) >= LIKELY, np.maximum(product, barely), product)


def _compared(
    context: Context, events: Events, anchors: Events, matches: Matches, lag: Floats | None
) -> Events:
    """The events that have a match, and if none is likely, the reason."""
    found = events.but(partners=(*events.partners, matches.rows), lag=lag).weighted(
        _jointly(events.p, matches.p)
    )
    if anchors.best < LIKELY:
        return found.but(note=never(anchors), baseless=True)
    if events.best < LIKELY:
        return found.but(note=never(events), baseless=events.baseless)
    if found.best >= LIKELY:
        return found
    rows = sorted(events.evidence(1)[:1] + anchors.evidence(1)[:1], key=context.columns.start.__getitem__)
    told = [context.tell(rows[0]), context.tell(rows[1]) if rows[0] != rows[1] else "nothing else fits"]
    return found.but(note=", and ".join(told), support=tuple(rows))


def _granted(context: Context, anchors: Events) -> Events:
    """ "Before holding the bag" takes that for granted, so a fair sign of it is just enough."""
    if not (context.perceived and _FAIR_SIGN <= anchors.best < LIKELY):
        return anchors
    return anchors.but(p=np.where(anchors.p == anchors.best, LIKELY + 0.01, anchors.p))


def _ordered(context: Context, events: Events, anchors: Events, tie: Tie, direction: int) -> Events:
    own, anchors = timed(context, events), _granted(context, anchors)
    matches, lag = best_earlier(context, own, timed(context, anchors), tie, direction)
    if context.loose and tie == "object" and not matches.p.any():
        # In "shaken off the brush after it was cleaned", "it" is the brush.
        places, fillers = context.role_fillers(own.rows, set(context.columns.roles) - {"with"})
        others = own.take(places).but(objects=fillers)
        by_role, lag_by_role = best_earlier(context, others, timed(context, anchors), tie, direction)
        if by_role.p.any():
            return _compared(context, own.take(places), anchors, by_role, lag_by_role)
    if context.loose and not matches.p.any():
        # What was used "before the mixing was over" may be what the mixing was done with.
        is_anchor = np.isin(own.rows, anchors.likely().rows)
        matches, lag = Matches(is_anchor.astype(np.float64), own.rows), np.zeros(len(lag))
    return _compared(context, own, anchors, matches, lag)


@operation("{0:*} before {1}")
def before(context: Context, events: Events, anchors: Events, tie: Tie = "none") -> Events:
    """Those that start before some anchor starts. A `tie` asks for the same "subject" or "object"."""
    return _ordered(context, events, anchors, tie, _BACKWARDS)


@operation("{0:*} after {1}")
def after(context: Context, events: Events, anchors: Events, tie: Tie = "none") -> Events:
    """Those that start after some anchor starts."""
    return _ordered(context, events, anchors, tie, _FORWARDS)


@operation("{0:*} while {1}")
def during(context: Context, events: Events, anchors: Events, tie: Tie = "none") -> Events:
    """Those that overlap some anchor."""
    matches = best_overlapping(context, events, anchors, tie)
    if context.loose and not matches.p.any():
        # A list of steps puts what goes on together one after the other.
        matches = best_overlapping(context, events, anchors, tie, _STEP_GAP_SEC)
    return _compared(context, events, anchors, matches, None)


@operation("{0:*} but not while {1}", weighs_doubt=True)
def unless(context: Context, events: Events, anchors: Events, tie: Tie = "none") -> Events:
    """Those that overlap no anchor."""
    matches = best_overlapping(context, events, anchors, tie)
    found = events.weighted(np.minimum(events.p, 1 - matches.p))
    if found.best < LIKELY <= events.best:
        found = found.but(note=context.tell(int(matches.rows[matches.p.argmax()])))
    return found.but(doubt=made_total(anchors.doubt) if found.best >= LIKELY else events.doubt)


@operation("{0:*} during the spell when {1}")
def throughout(context: Context, events: Events, anchors: Events) -> Events:
    """Those that overlap an anchor or, if none does, that fall between two anchors."""
    if context.looser and not len(anchors.rows):
        # "The gardening sequence" is a name for all that is recorded.
        return events
    found = during(context, events, anchors)
    return found if found.best >= LIKELY else between(context, events, anchors, anchors)


@operation("{0:*} while, or until just when, {1}")
def alongside(context: Context, events: Events, anchors: Events, tie: Tie = "none") -> Events:
    """Those that overlap an anchor or, if none does, that lead straight into one.

    A list of steps records "hold the board, saw it" one after the other, though the holding goes on.
    """
    found = during(context, events, anchors, tie)
    if found.best >= LIKELY or anchors.best < LIKELY:
        return found
    near = best_overlapping(context, events, anchors, tie, _STEP_GAP_SEC)
    leading = context.starts(events.rows) < context.starts(near.rows)
    if context.loose and not (near.p * leading).any():
        return _still_held(context, events, anchors, tie)
    return _compared(context, events, anchors, Matches(near.p * leading * _STEP_CONFIDENCE, near.rows), None)


def _still_held(context: Context, events: Events, anchors: Events, tie: Tie) -> Events:
    """The last before each anchor, unless its object was let go first."""
    found = last_before(context, events, anchors, tie)
    ends = united(*(stored(context, verb, at_end=False) for verb in ("put down", "release")))
    ended, until_ended = best_earlier(context, found, ends, "object", _BACKWARDS)
    return found if found.lag is None else found.take((ended.p == 0) | (until_ended > found.lag))


@operation("{0:*} between when {1} and when {2}")
def between(context: Context, events: Events, earlier: Events, later: Events) -> Events:
    """Those that start after one anchor and before the other, whichever of the two came first."""
    is_anchor = np.isin(events.rows, np.concatenate([earlier.likely().rows, later.likely().rows]))
    events = events.take(~is_anchor).but(program=events.program)
    found = after(context, before(context, events, later), earlier)
    if found.best < LIKELY:
        reverse = after(context, before(context, events, earlier), later)
        return reverse if reverse.best >= LIKELY else found
    return found


def _neighbours(context: Context, events: Events, anchors: Events, tie: Tie, direction: int) -> Events:
    found = _ordered(context, events, anchors, tie, direction)
    likely, marks = found.likely(), timed(context, anchors).likely()
    if not len(likely.rows):
        return found
    own = apart(direction * context.starts(likely.rows), groups(context, likely, tie))
    theirs = apart(direction * context.starts(marks.rows), groups(context, marks, tie))
    times, which = np.unique(own, return_inverse=True)
    follows_an_anchor = np.zeros(len(times) + 1, np.bool_)
    follows_an_anchor[np.searchsorted(times, theirs, "right")] = True
    return likely.take(follows_an_anchor[which])


@operation("{0:*} next after {1}")
def next_after(context: Context, events: Events, anchors: Events, tie: Tie = "none") -> Events:
    """For each anchor, the first of the events to start after it."""
    return _neighbours(context, events, anchors, tie, _FORWARDS)


@operation("{0:*} last before {1}")
def last_before(context: Context, events: Events, anchors: Events, tie: Tie = "none") -> Events:
    """For each anchor, the last of the events to start before it."""
    return _neighbours(context, events, anchors, tie, _BACKWARDS)


def _adjacent(context: Context, events: Events, anchors: Events, tie: Tie, direction: int) -> Events:
    own, marks = timed(context, events), timed(context, anchors).likely()
    matches, _ = best_earlier(context, own, marks.but(p=np.ones(len(marks.p))), tie, direction)
    earlier, later = (matches.rows, own.rows)[::direction]
    actions = timed(context, stored(context, "do", at_end=False)).likely()
    starts = context.starts(actions.rows)
    by_start = np.argsort(starts, kind="stable")
    close = (matches.p > 0) & (
        context.starts(later) - context.ends(earlier) <= context.settings.right_after_sec
    )
    first = np.searchsorted(starts[by_start], context.starts(earlier), "right")
    pair, other = ranges(first, np.searchsorted(starts[by_start], context.starts(later), "left") * close)
    other = by_start[other]
    # What goes on into the later event, such as holding, does not come between the two.
    over = context.ends(actions.rows[other]) <= context.starts(later[pair])
    close[pair[over & (actions.subjects[other] == own.subjects[pair])]] = False
    p = np.minimum(context.columns.confidence[matches.rows], anchors.best) * close
    return _compared(context, own, anchors, Matches(p, matches.rows), None)


@operation("{0:*} right after {1}")
def right_after(context: Context, events: Events, anchors: Events, tie: Tie = "none") -> Events:
    """Those that follow an anchor soon, with no other action by their subject in between."""
    return _adjacent(context, events, anchors, tie, _FORWARDS)


@operation("{0:*} right before {1}")
def right_before(context: Context, events: Events, anchors: Events, tie: Tie = "none") -> Events:
    """Those that an anchor follows soon, with no other action by their subject in between."""
    return _adjacent(context, events, anchors, tie, _BACKWARDS)


@operation("{0:*}, within {1:g} s")
def within(context: Context, events: Events, seconds: float) -> Events:
    """Of events before or after something, those that start at most so long from its start."""
    return events if events.lag is None else events.take(events.lag <= seconds + 1e-3)


@operation("{0:*}, nearest in time")
def closest(context: Context, events: Events) -> Events:
    """Of events before or after something, the one nearest to it. Among equals, the usual one."""
    likely = events.likely()
    if likely.lag is None or not len(likely.rows):
        return events
    nearest = likely.take(likely.lag <= likely.lag.min() + 1e-3)
    usual = nearest.take(np.bincount(nearest.objects)[nearest.objects] == np.bincount(nearest.objects).max())
    return usual.take(usual.objects == usual.objects[context.starts(usual.rows).argmin()])


@operation("whether {0} before or after {1}", weighs_doubt=True)
def order(context: Context, events: Events, anchors: Events, tie: Tie = "none") -> Words:
    """ "before" or "after", by the stronger pair. It grants that both happened, so weak facts count."""
    for each in (events, anchors):
        seen = len(timed(context, each).rows)
        if not seen and context.perceived and not each.doubt:
            raise NoAnswerError(f"there is no sign that {phrase_of(each)}", Cause.LOW_CONFIDENCE)
        each.require(seen, never(each))
    earlier, later = before(context, events, anchors, tie), after(context, events, anchors, tie)
    if not earlier.best and not later.best:
        raise NoAnswerError.ambiguous("the two began at the same time")
    is_before = earlier.best > later.best
    if earlier.best == later.best:
        # Both orders happened, so the first occasions decide.
        own, theirs = (context.starts(it.rows[it.p == it.best]).min() for it in (events, anchors))
        is_before = bool(own <= theirs)
    won = earlier if is_before else later
    chance = _CHANCE_PAIR if context.perceived or won.best < LIKELY else 0.0
    p = (won.best + chance) / (earlier.best + later.best + 2 * chance)
    support = tuple(sorted(won.evidence(1), key=context.columns.start.__getitem__))
    weakest, note = float(context.columns.confidence[list(support)].min()), ""
    if weakest < LIKELY:
        # With next to no sign of one of them, its time is anyone's guess.
        p = 0.5 + (p - 0.5) * weakest / LIKELY
        told = ", and ".join(map(context.tell, support))
        note = f"this is a guess, made because the question grants that both happened: {told}"
    return Words((Word("before" if is_before else "after", p),), support=support, note=note)


@operation(
    lambda style, events, when, anchors, tie="": (
        f"{events} {when.replace('when', 'at')} every time that {anchors}"
    ),
    weighs_doubt=True,
)
def every_time(
    context: Context,
    events: Events,
    when: Literal["before", "after", "when"],
    anchors: Events,
    tie: Tie = "none",
) -> Truth:
    """Whether each anchor has an event of its own: since the last anchor, or until the next."""
    marks, own = timed(context, distinct(context, anchors)), timed(context, events).likely()
    doubt = made_total(events.doubt or anchors.doubt)
    if not len(marks.rows):
        return Truth(anchors.best, note=never(anchors), doubt=doubt)
    direction = _BACKWARDS if when == "before" else _FORWARDS
    matches, _ = best_earlier(context, own, marks.but(p=np.ones(len(marks.p))), tie, direction)
    met = np.isin(marks.rows, matches.rows[matches.p > 0])
    if when == "when":
        met |= best_overlapping(context, marks, own, tie).p > 0
    if met.all():
        sure = float(min(marks.p.min(), own.p.min()))
        return Truth(sure, support=marks.evidence(5) + own.evidence(5), doubt=doubt)
    row = int(marks.rows[~met][0])
    note = f"it did not happen {when} {context.tell(row)}"
    return Truth(
        max(context.miss_rate, 1 - float(marks.p[~met].max())), note=note, support=(row,), doubt=doubt
    )
