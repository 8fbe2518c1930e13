"""From events to the things and the verbs in them."""

from typing import Literal

import numpy as np

from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.english import Phrase, phrase_of
from ns_reasoner_ros.reasoning.glossary import is_a
from ns_reasoner_ros.reasoning.identities import weigh_names
from ns_reasoner_ros.reasoning.narration import tell
from ns_reasoner_ros.reasoning.operations.event_doubts import objectless_doubt
from ns_reasoner_ros.reasoning.operations.intervals import distinct
from ns_reasoner_ros.reasoning.operations.roles import filled
from ns_reasoner_ros.reasoning.operations.stored_events import parts
from ns_reasoner_ros.reasoning.registry import operation
from ns_reasoner_ros.reasoning.values import (
    LIKELY,
    Doubt,
    Events,
    Ints,
    NoAnswerError,
    Things,
    Word,
    Words,
    made_total,
)
from ns_reasoner_ros.reasoning.visibility import view_doubt
from ns_reasoner_ros.reasoning.words import BODY_PART
from ns_reasoner_ros.world.entity_table import NOBODY

Bound = Literal["equal", "more", "less", "at least", "at most"]
_BOUNDS = {
    "equal": ("exactly", np.equal),
    "more": ("more than", np.greater),
    "less": ("fewer than", np.less),
    "at least": ("at least", np.greater_equal),
    "at most": ("at most", np.less_equal),
}


_PLACES = ("on", "in")


def _untold_doubt(context: Context, events: Events, told: Events, role: str) -> Doubt | None:
    if not context.perceived:
        return None
    untold = np.setdiff1d(events.likely().rows, told.rows)
    if role in _PLACES:  # What went on the table did not go in the drawer.
        untold = np.delete(untold, context.role_fillers(untold, _PLACES)[0])
    if not len(untold):
        return None
    return Doubt(Cause.NOT_LOOKED_FOR, f'{tell(context, int(untold[0]))}, but "{role}" what was not made out')


@operation(lambda style, events, role, things, count=1: f"{events:*} {role} " + _several(things, count))
def role(context: Context, events: Events, role: str, things: Things, count: int = 1) -> Events:
    """Those in which at least `count` of `things` have a role, such as "with", "from" or "on"."""
    told = filled(context, events, role, things)
    fit = np.minimum(told.p, things.p[told.objects])
    rows, which = np.unique(np.concatenate([events.rows, told.rows]), return_inverse=True)
    best = np.zeros(len(rows))
    np.maximum.at(best, which[len(events.rows) :], fit)
    if count > 1:
        best[np.bincount(which[len(events.rows) :], fit >= LIKELY, len(rows)) < count] = 0
    found = events.capped(best[which[: len(events.rows)]])
    unseen = view_doubt(context, things, at_end=False) if not things.p[NOBODY] else None
    if role == "with" and things.noun and not things.best and events.best and is_a(things.noun, BODY_PART):
        unseen = Doubt(Cause.NOT_LOOKED_FOR, f"nothing says what was done with {phrase_of(things, 'a')}")
    return found.but(doubt=events.doubt or unseen or _untold_doubt(context, events, told, role))


def _several(things: Phrase, count: int) -> str:
    return f"{count} {things:s}" if count > 1 else f"{things:a}"


def _asked_noun(events: Events, place: int) -> str | None:
    """The noun in "which cup did they take", whose answer must say more than "cup"."""
    finder = events.source
    if finder and finder.child(place).op == "either":
        return None
    nouns = (
        (step.args[0] for step in finder.child(place).walk() if step.op == "things") if finder else iter(())
    )
    return next(map(str, nouns), None)


@operation("{0:object*}")
def objects(context: Context, events: Events) -> Things:
    """What the events were done to."""
    found = Things(context.spread(events.objects, events.p), _asked_noun(events, 2), events=events)
    return found if found.best >= LIKELY else found.but(doubt=objectless_doubt(context, events))


@operation("{0:subject*}")
def subjects(context: Context, events: Events) -> Things:
    """Who did them."""
    if events.foreign:
        raise NoAnswerError(f"nothing here bears on whether {phrase_of(events)}", Cause.NOT_LOOKED_FOR)
    weigh_names(context, events)
    return Things(
        context.spread(events.subjects, events.p),
        _asked_noun(events, 1),
        events=events.but(objects=events.subjects),
    )


@operation(
    lambda style, events, role, things: f"{things:*} {'at' if role == 'place' else role} which {events}"
)
def fillers(context: Context, events: Events, role: str, things: Things) -> Things:
    """Those of `things` that have a role in the events. The role "place" is where something went."""
    told = filled(context, events, role, things)
    found = told.done_to(things)
    if not len(told.rows) and len(events.likely().rows):
        reason = f'{tell(context, int(events.likely().rows[0]))}, but no "{role}" is recorded'
        return Things(context.nothing(), doubt=Doubt(Cause.NOT_LOOKED_FOR, reason))
    return Things(context.spread(found.objects, found.p), things.noun, events=found)


def _occasions_of(context: Context, things: Things) -> Ints:
    """For each thing, the number of events that it was found in."""
    things.require(things.events, f"{phrase_of(things, 'the')} is not described by what happened to it")
    assert things.events is not None
    return np.bincount(distinct(context, things.events).objects, minlength=len(things.p)) * (
        things.p >= LIKELY
    )


@operation(lambda style, things, bound, count: f"{things:*} {_BOUNDS[bound][0]} {count} times")
def so_often(context: Context, things: Things, bound: Bound, count: int) -> Things:
    """Of things found in events, those found in so many."""
    fits = _BOUNDS[bound][1](_occasions_of(context, things), count)
    return things.only(fits.nonzero()[0]).but(doubt=made_total(things.doubt))


@operation("{0:*} most often")
def most_often(context: Context, things: Things) -> Things:
    """Of things found in events, those found in the most."""
    counts = _occasions_of(context, things)
    return things.only(np.flatnonzero(counts == max(1, counts.max()))).but(doubt=made_total(things.doubt))


def _verbs_in(context: Context, events: Events, keys: Ints) -> tuple[list[Word], Ints]:
    _, first, which, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    best = np.zeros(len(first))
    np.maximum.at(best, which, events.p)
    order = np.argsort(context.starts(events.rows[first]), kind="stable")
    words = [Word(context.fact(int(events.rows[first[verb]])).predicate, float(best[verb])) for verb in order]
    return words, counts[order]


@operation("{0:what}")
def verbs(context: Context, events: Events) -> Words:
    """The verbs of the events, each once."""
    words, _ = _verbs_in(context, events, context.columns.predicate[events.rows])
    return Words(tuple(words), events=events, support=events.likely().evidence())


@operation("{0:what} most often")
def commonest_verbs(context: Context, events: Events) -> Words:
    """The verbs that most of the events have."""
    likely = events.likely()
    words, counts = _verbs_in(context, likely, context.columns.predicate[likely.rows])
    top = tuple(word for word, count in zip(words, counts, strict=True) if count == counts.max())
    return Words(top, support=likely.evidence(), doubt=made_total(events.doubt))


@operation(lambda style, events, bound, count: f"{events:what} {_BOUNDS[bound][0]} {count} times")
def verbs_so_often(context: Context, events: Events, bound: Bound, count: int) -> Words:
    """The verbs that so many of the events have."""
    likely = events.likely()
    words, counts = _verbs_in(context, likely, context.columns.predicate[likely.rows])
    fitting = tuple(word for word, fits in zip(words, _BOUNDS[bound][1](counts, count), strict=True) if fits)
    return Words(fitting, support=likely.evidence(), doubt=made_total(events.doubt))


@operation("{0:*} of {1:a}")
def part_of(context: Context, things: Things, wholes: Things) -> Things:
    """Those that are on or in one of `wholes`, or that were worked on, put or taken there."""
    # A list of steps seldom says what each part belongs to.
    return things.capped(1 - wholes.p if context.loose else parts(context, wholes.p))
