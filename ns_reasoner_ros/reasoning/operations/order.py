"""Events in time. Before and after compare starts; "while" is overlap."""

from dataclasses import replace
from operator import attrgetter
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.reasoning.answer import Cause, Weighing
from ns_reasoner_ros.reasoning.calibration import Signs, log_odds
from ns_reasoner_ros.reasoning.context import Context, ranges
from ns_reasoner_ros.reasoning.english import phrase_of
from ns_reasoner_ros.reasoning.narration import tell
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
    UNLIKELY,
    Events,
    Floats,
    Ints,
    Missed,
    NoAnswerError,
    Truth,
    Word,
    Words,
    made_total,
)

_FORWARDS, _BACKWARDS = 1, -1
_PROBABILITY = attrgetter("probability")
_STEP_GAP_SEC = 0.25
_STEP_CONFIDENCE = 0.7
_PLAINLY_APART_SEC = 10.0
_NEAREST_IS_MEANT = 0.85
"""Where several things were done after an event, the chance that a question asks for the first."""


def never(events: Events) -> str:
    """The clause that says why there are no such events."""
    return events.note or phrase_of(events, "never")


def _jointly(context: Context, one: Floats, other: Floats) -> Floats:
    """A camera's errors go together. Stated odds multiply, but two "yes" do not make a "no"."""
    if context.has_cameras:
        return np.minimum(one, other)
    product = one * other
    barely = LIKELY + (product - LIKELY**2) / 10
    return np.where(np.minimum(one, other) >= LIKELY, np.maximum(product, barely), product)


def _compared(
    context: Context, events: Events, anchors: Events, matches: Matches, lag: Floats | None
) -> Events:
    """The events that have a match, and if none is likely, the reason."""
    found = events.but(partners=(*events.partners, matches.rows), lag=lag).weighted(
        _jointly(context, events.p, matches.p)
    )
    found = found.but(missed=_missed_pair(events, anchors))
    if anchors.best < LIKELY:
        return found.but(note=never(anchors), baseless=True)
    if events.best < LIKELY:
        return found.but(note=never(events), baseless=events.baseless)
    if found.best >= LIKELY:
        return found
    rows = sorted(events.evidence(1)[:1] + anchors.evidence(1)[:1], key=context.columns.start.__getitem__)
    told = [tell(context, rows[0]), tell(context, rows[1]) if rows[0] != rows[1] else "nothing else fits"]
    return found.but(note=", and ".join(told), support=tuple(rows))


def _missed_pair(events: Events, anchors: Events) -> Missed | None:
    """It takes all that is lacking or, if nothing is, one more of either."""
    lacking = [side.missed for side in (events, anchors) if side.missed and side.best < LIKELY]
    either = filter(None, (events.missed, anchors.missed))
    missed = min(lacking, key=_PROBABILITY) if lacking else max(either, key=_PROBABILITY, default=None)
    # A "no" to two actions in order does not say which of them is to blame.
    return missed and replace(missed, weighing=None)


def _chance_of_order(
    context: Context, rows: Ints, partners: Ints, weakest: Floats, sense: int
) -> tuple[Floats, Weighing]:
    """That they happened in the order in which they were seen or, with a `sense` of -1, in the other."""
    apart_sec = np.minimum(np.abs(context.starts(rows) - context.starts(partners)), _PLAINLY_APART_SEC)
    by_looks = np.add(context.is_grounded(rows), context.is_grounded(partners), dtype=np.float64)
    signs: Signs = {
        "bias": 1,
        "apart": np.log1p(apart_sec),
        "by looks": by_looks,
        "weakest": log_odds(weakest),
    }
    bounds = {"least": LIKELY} if sense > 0 else {"most": UNLIKELY}
    return context.weigh(
        "order", {name: np.multiply(sense, value) for name, value in signs.items()}, **bounds
    )


def _is_estimated(context: Context, rows: Ints) -> NDArray[np.bool_]:
    return context.is_from_camera(rows) | context.is_grounded(rows)


def _with_doubtful_times(
    context: Context, found: Events, events: Events, anchors: Events, direction: int
) -> Events:
    """A camera may have two actions the wrong way round. To ask their order is a hint that both happened."""
    if found.best >= LIKELY:
        rows, partners = found.rows, found.partners[-1]
        which = np.flatnonzero(_is_estimated(context, rows) | _is_estimated(context, partners))
        if not len(which):
            return found
        p = found.p.copy()
        chances, weighing = _chance_of_order(context, rows[which], partners[which], p[which], 1)
        p[which] = np.minimum(p[which], chances)
        return found.but(p=p, weighing=weighing if p.max() == chances.max() else None)
    sides = (events, anchors)
    if not all(len(side.rows) for side in sides):
        return found
    row, partner = (side.rows[[side.p.argmax()]] for side in sides)
    is_open = all(side.best >= LIKELY or context.is_grounded(side.rows).any() for side in sides)
    if not is_open or row == partner or not _is_estimated(context, np.concatenate([row, partner])).any():
        return found
    if direction * (context.starts(row) - context.starts(partner)) >= 0:
        # Tied to the same thing, likely ones in the right order may still be no pair.
        return found if min(events.best, anchors.best) >= LIKELY else found.but(missed=Missed(UNLIKELY))
    chance, weighing = _chance_of_order(context, row, partner, np.array([min(events.best, anchors.best)]), -1)
    return found.but(p=np.minimum(found.p, chance), missed=Missed(chance.item(), weighing=weighing))


def _ordered(context: Context, events: Events, anchors: Events, tie: Tie, direction: int) -> Events:
    own, marks = timed(context, events), timed(context, anchors)
    matches, lag = best_earlier(context, own, marks, tie, direction)
    if context.loose and tie == "object" and not matches.p.any():
        # In "shaken off the brush after it was cleaned", "it" is the brush.
        places, fillers = context.role_fillers(own.rows, set(context.columns.roles) - {"with"})
        others = own.take(places).but(objects=fillers)
        by_role, lag_by_role = best_earlier(context, others, marks, tie, direction)
        if by_role.p.any():
            return _compared(context, own.take(places), anchors, by_role, lag_by_role)
    if context.loose and not matches.p.any():
        # What was used "before the mixing was over" may be what the mixing was done with.
        is_anchor = np.isin(own.rows, anchors.likely().rows)
        matches, lag = Matches(is_anchor.astype(np.float64), own.rows), np.zeros(len(lag))
    found = _compared(context, own, anchors, matches, lag)
    return _with_doubtful_times(context, found, own, marks, direction) if context.has_cameras else found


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
    found = events.capped(1 - matches.p)
    if found.best < LIKELY <= events.best:
        found = found.but(note=tell(context, int(matches.rows[matches.p.argmax()])))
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
    matches, _ = best_earlier(context, own, marks.as_certain(), tie, direction)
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
    """Those within `answers.right_after_sec` after an anchor, with no action by their subject between."""
    return _adjacent(context, events, anchors, tie, _FORWARDS)


@operation("{0:*} right before {1}")
def right_before(context: Context, events: Events, anchors: Events, tie: Tie = "none") -> Events:
    """Those within `answers.right_after_sec` before an anchor, with no action by their subject between."""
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
    found = usual.take(usual.objects == usual.objects[context.starts(usual.rows).argmin()])
    if not context.has_cameras and (likely.objects != found.objects[0]).any():
        context.sureness = min(context.sureness, _NEAREST_IS_MEANT)
    return found


@operation("whether {0} before or after {1}", weighs_doubt=True)
def order(context: Context, events: Events, anchors: Events, tie: Tie = "none") -> Words:
    """ "before" or "after", by the stronger pair. It grants that both happened, so weak facts count."""
    for side in (events, anchors):
        seen = len(timed(context, side).rows)
        if not seen and context.perceived and not side.doubt:
            raise NoAnswerError(f"there is no sign that {phrase_of(side)}", Cause.LOW_CONFIDENCE)
        side.require(seen, never(side))
    own, marks = timed(context, events), timed(context, anchors)
    pairs = [best_earlier(context, own, marks, tie, direction)[0] for direction in (_BACKWARDS, _FORWARDS)]
    earlier, later = (float((own.p * matches.p).max()) for matches in pairs)
    if not earlier and not later:
        raise NoAnswerError.ambiguous("the two began at the same time")
    is_before = earlier > later
    if earlier == later:
        # Both orders happened, so the first occasions decide.
        first, theirs = (context.starts(side.rows[side.p == side.best]).min() for side in (own, marks))
        is_before = bool(first <= theirs)
    won = pairs[not is_before]
    best = len(own.p) - 1 - int((own.p * won.p)[::-1].argmax())
    rows, weakest = np.array([own.rows[best], won.rows[best]]), min(own.p[best], won.p[best])
    p, weighing = max(earlier, later) / (earlier + later), None
    if _is_estimated(context, rows).any():
        _, by_camera = _chance_of_order(context, rows[:1], rows[1:], np.array([weakest]), 1)
        if by_camera.probability <= p or min(earlier, later) < LIKELY**2:
            p, weighing = by_camera.probability, by_camera
    if weakest < LIKELY and not context.is_grounded(rows)[int(won.p[best] < own.p[best])]:
        # With next to no sign of one of them, its time is anyone's guess.
        p, weighing = 0.5 + (p - 0.5) * weakest / LIKELY, None
    support, note = tuple(sorted(rows.tolist(), key=context.columns.start.__getitem__)), ""
    if weakest < LIKELY:
        told = ", and ".join(tell(context, row) for row in support)
        note = f"this is a guess, made because the question grants that both happened: {told}"
    return Words(
        (Word("before" if is_before else "after", float(p)),), support=support, note=note, weighing=weighing
    )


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
    matches, _ = best_earlier(context, own, marks.as_certain(), tie, direction)
    met = np.isin(marks.rows, matches.rows[matches.p > 0])
    if when == "when":
        met |= best_overlapping(context, marks, own, tie).p > 0
    if met.all():
        sure = float(min(marks.p.min(), own.p.min()))
        return Truth(sure, support=marks.evidence(5) + own.evidence(5), doubt=doubt)
    row = int(marks.rows[~met][0])
    note = f"it did not happen {when} {tell(context, row)}"
    return Truth(
        max(context.chance_missed(events), 1 - float(marks.p[~met].max())),
        note=note,
        support=(row,),
        doubt=doubt,
    )
