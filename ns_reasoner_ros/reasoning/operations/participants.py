"""From events to the things and the verbs in them."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.english import Phrase, phrase_of
from ns_reasoner_ros.reasoning.lexicon import BE, role_names
from ns_reasoner_ros.reasoning.operations.events import joined, objectless_doubt, roles_for, stored
from ns_reasoner_ros.reasoning.operations.intervals import best_earlier, best_overlapping, distinct, timed
from ns_reasoner_ros.reasoning.registry import operation
from ns_reasoner_ros.reasoning.values import LIKELY, Doubt, Events, Ints, Things, Word, Words, made_total
from ns_reasoner_ros.world.entity_table import NOBODY

Bound = Literal["equal", "more", "less", "at least", "at most"]
_BOUNDS = {
    "equal": ("exactly", np.equal),
    "more": ("more than", np.greater),
    "less": ("fewer than", np.less),
    "at least": ("at least", np.greater_equal),
    "at most": ("at most", np.less_equal),
}
_ROLE_SLACK_SEC = 1.0
"""How near in time "the cup is on the table" must be to count as where it was taken from or put."""


def _places(context: Context, events: Events, role: str, things: Things) -> Events:
    """Each event once for each entity in `role`, as its object."""
    names = roles_for(role, things)
    places, fillers = context.role_fillers(events.rows, names)
    found = events.take(places).but(objects=fillers)
    if role == "with" or not {"from", "on", "in"}.intersection(names):
        return found
    # With no role recorded, where the object stood at the time tells the same.
    untold = events.take(_unplaced(events, places))
    if not len(untold.rows):
        return found
    if names[0] == "from":
        found = joined(found, _fetched_from(context, untold))
    for relation in {"on", "in"}.intersection(names) or ("on", "in"):
        stood = stored(context, BE + relation, at_end=False)
        stood = stood.but(subjects=stood.objects, objects=stood.subjects)
        found = joined(found, _standing(context, untold, stood, names[0]))
    return found


def _unplaced(events: Events, places: Ints) -> NDArray[np.bool_]:
    has_object: NDArray[np.bool_] = events.objects != NOBODY
    has_object[places] = False
    return has_object


def _fetched_from(context: Context, events: Events) -> Events:
    """What is carried or put somewhere comes from where it was last taken."""
    takes = timed(context, stored(context, "take", at_end=False)).likely()
    events = timed(context, events.take(~np.isin(events.rows, takes.rows)))
    match, _ = best_earlier(context, events, takes.but(p=np.ones(len(takes.p))), "object", 1)
    events, rows = events.take(match.p > 0), match.rows[match.p > 0]
    places, fillers = context.role_fillers(rows, role_names("from"))
    return events.take(places).but(objects=fillers)


def _standing(context: Context, events: Events, stood: Events, role: str) -> Events:
    if not len(events.rows) or not len(stood.rows):
        return events.take(np.zeros(0, np.intp))
    match = best_overlapping(context, events, stood, "object", _ROLE_SLACK_SEC)
    p = np.minimum(events.p, match.p)
    if role == "from":
        p *= context.starts(match.rows) < context.starts(events.rows)
    elif role == "place":
        p *= context.ends(match.rows) >= context.ends(events.rows)
    return events.but(objects=context.columns.object[match.rows]).weighted(p)


def _filled(context: Context, events: Events, role: str, things: Things) -> Events:
    told = _places(context, events, role, things)
    if not context.loose or things.p[told.objects].any():
        return told
    return joined(
        told, _in_hand(context, events) if role == "with" else _implied_places(context, events, role)
    )


def _in_hand(context: Context, events: Events) -> Events:
    """An action with no tool recorded was done with what was last taken, unless that was put down."""
    takes, puts = (timed(context, stored(context, verb, at_end=False)) for verb in ("take", "put down"))
    taken, since_taken = best_earlier(context, events, takes.but(p=np.ones(len(takes.p))), "subject", 1)
    found = events.but(objects=context.columns.object[taken.rows])
    put, since_put = best_earlier(context, found, puts, "object", 1)
    return found.take(
        (taken.p > 0) & (found.objects != events.objects) & ((put.p == 0) | (since_put > since_taken))
    )


def _implied_places(context: Context, events: Events, role: str) -> Events:
    """A bolt loosened on the car is loosened from it, as is one that the next step removes from it."""
    names = (*role_names(role), *(("on", "in", "of") if role == "from" else ()))
    places, fillers = context.role_fillers(events.rows, names)
    found = events.take(places).but(objects=fillers)
    steps = stored(context, "do", at_end=False)
    steps = steps.take(np.unique(context.role_fillers(steps.rows, role_names(role))[0]))
    beside = best_overlapping(context, events, steps, "object", _ROLE_SLACK_SEC / 2)
    places, fillers = context.role_fillers(beside.rows[beside.p > 0], role_names(role))
    return joined(found, events.take(beside.p > 0).take(places).but(objects=fillers))


def _untold_doubt(context: Context, events: Events, told: Events, role: str) -> Doubt | None:
    if not context.perceived:
        return None
    untold = np.setdiff1d(events.likely().rows, told.rows)
    if not len(untold):
        return None
    return Doubt(Cause.NOT_LOOKED_FOR, f'{context.tell(int(untold[0]))}, but "{role}" what was not made out')


@operation(lambda style, events, role, things, count=1: f"{events:*} {role} " + _several(things, count))
def role(context: Context, events: Events, role: str, things: Things, count: int = 1) -> Events:
    """Those in which at least `count` of `things` have a role, such as "with", "from" or "on"."""
    told = _filled(context, events, role, things)
    fit = np.minimum(told.p, things.p[told.objects])
    rows, which = np.unique(np.concatenate([events.rows, told.rows]), return_inverse=True)
    best = np.zeros(len(rows))
    np.maximum.at(best, which[len(events.rows) :], fit)
    if count > 1:
        best[np.bincount(which[len(events.rows) :], fit >= LIKELY, len(rows)) < count] = 0
    found = events.weighted(np.minimum(events.p, best[which[: len(events.rows)]]))
    unseen = context.view_doubt(things, at_end=False) if not things.p[NOBODY] else None
    return found.but(doubt=events.doubt or unseen or _untold_doubt(context, events, told, role))


def _several(things: Phrase, count: int) -> str:
    return f"{count} {things:s}" if count > 1 else f"{things:a}"


def _asked_noun(events: Events) -> str | None:
    """The noun in "which cup did they take", whose answer must say more than "cup"."""
    finder = events.source
    if finder and finder.child(2).op == "either":
        return None
    nouns = (step.args[0] for step in finder.child(2).walk() if step.op == "things") if finder else iter(())
    return next(map(str, nouns), None)


@operation("{0:object*}")
def objects(context: Context, events: Events) -> Things:
    """What the events were done to."""
    found = Things(context.spread(events.objects, events.p), _asked_noun(events), events=events)
    return found if found.best >= LIKELY else found.but(doubt=objectless_doubt(context, events))


@operation("{0:subject*}")
def subjects(context: Context, events: Events) -> Things:
    """Who did them."""
    return Things(context.spread(events.subjects, events.p), events=events.but(objects=events.subjects))


@operation(
    lambda style, events, role, things: f"{things:*} {'at' if role == 'place' else role} which {events}"
)
def fillers(context: Context, events: Events, role: str, things: Things) -> Things:
    """Those of `things` that have a role in the events. The role "place" is where something went."""
    told = _filled(context, events, role, things)
    found = told.weighted(np.minimum(told.p, things.p[told.objects]))
    if not len(told.rows) and len(events.likely().rows):
        reason = f'{context.tell(int(events.likely().rows[0]))}, but no "{role}" is recorded'
        return Things(context.nothing(), doubt=Doubt(Cause.NOT_LOOKED_FOR, reason))
    return Things(context.spread(found.objects, found.p), events=found)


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
    words = [Word(context.fact(int(events.rows[first[n]])).predicate, float(best[n])) for n in order]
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
