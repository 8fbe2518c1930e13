"""What fills a role in an event, whether that was recorded or follows from the facts around it."""

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.operations.intervals import best_earlier, best_overlapping, timed
from ns_reasoner_ros.reasoning.operations.stored_events import (
    joined,
    received,
    roles_for,
    stored,
    through_roles,
)
from ns_reasoner_ros.reasoning.values import LIKELY, Events, Ints, Things
from ns_reasoner_ros.reasoning.words import BE, BODY_PART, role_names
from ns_reasoner_ros.world.entity_table import NOBODY

_ROLE_SLACK_SEC = 1.0
"""How near in time "the cup is on the table" must be to count as where it was taken from or put."""

_JUST_TAKEN_SEC = 5.0


def _places(context: Context, events: Events, role: str, things: Things) -> Events:
    """Each event once for each entity in `role`, as its object."""
    names = roles_for(role, things)
    places, fillers = context.role_fillers(events.rows, names)
    found = events.take(places).but(objects=fillers)
    if role == "with" or not {"from", "on", "in"}.intersection(names):
        return found
    if names[0] == "from":
        # What was got by being given came from the giver.
        doers = context.columns.subject[events.rows]
        is_received = np.isin(events.rows, received(context, at_end=False).rows) & (doers != events.subjects)
        is_received &= context.columns.object[events.rows] != events.subjects
        found = joined(found, events.but(objects=doers).take(is_received))
        places = np.concatenate([places, np.flatnonzero(is_received)])
    # With no role recorded, where the object stood at the time tells the same.
    untold = events.take(_unplaced(events, places))
    if not len(untold.rows):
        return found
    if names[0] == "from":
        found = joined(found, _fetched_from(context, untold))
    for relation in {"on", "in"}.intersection(names) or ("on", "in"):
        found = joined(found, _standing(context, untold, _stood(context, relation), names[0]))
    if names[0] in ("on", "in") and "to" in context.columns.roles:
        found = joined(found, _bound_for(context, untold))
    return found


def _bound_for(context: Context, events: Events) -> Events:
    """What went "to" the bowl went in it or on it, unless a relation says which."""
    stood = joined(*(_stood(context, relation) for relation in ("on", "in")))
    told = _standing(context, events, stood, "place")
    return through_roles(context, events.take(~np.isin(events.rows, told.rows)), ("to",))


def _stood(context: Context, relation: str) -> Events:
    """With the thing as the object, as in the events that it is compared with."""
    return stored(context, BE + relation, at_end=False).reversed()


def _unplaced(events: Events, places: Ints) -> NDArray[np.bool_]:
    has_object: NDArray[np.bool_] = events.objects != NOBODY
    has_object[places] = False
    return has_object


def _fetched_from(context: Context, events: Events) -> Events:
    """What is carried or put somewhere comes from where it was last taken."""
    takes = timed(context, stored(context, "take", at_end=False)).likely()
    events = timed(context, events.take(~np.isin(events.rows, takes.rows)))
    match, _ = best_earlier(context, events, takes.as_certain(), "object", 1)
    events, rows = events.take(match.p > 0), match.rows[match.p > 0]
    places, fillers = context.role_fillers(rows, (*role_names("from"), "on", "in"))
    return events.take(places).but(objects=fillers)


def _standing(context: Context, events: Events, stood: Events, role: str) -> Events:
    if not len(events.rows) or not len(stood.rows):
        return events.take(np.zeros(0, np.intp))
    match = best_overlapping(context, events, stood, "object", _ROLE_SLACK_SEC)
    p = np.minimum(events.p, match.p)
    if role == "from":
        p *= context.starts(match.rows) < context.starts(events.rows)
    elif role in ("place", "to"):
        p *= context.ends(match.rows) >= context.ends(events.rows)
    return events.but(objects=context.columns.object[match.rows]).weighted(p)


def filled(context: Context, events: Events, role: str, things: Things) -> Events:
    """Each event once for each entity in `role`, as its object, looking further if words match loosely."""
    told = _places(context, events, role, things)
    if not context.loose or things.p[told.objects].any():
        return told
    if role != "with":
        return joined(told, _implied_places(context, events, role))
    return joined(told, _in_hand(context, events)) if context.looser else told


def put_back(context: Context, events: Events) -> Events:
    """Less those known to have gone somewhere that their object was never taken from."""
    anywhere, count = Things(context.real), len(context.real)

    def pairs(told: Events) -> Ints:
        return context.columns.object[told.rows].astype(np.int64) * count + told.objects

    sources = _places(context, stored(context, "take", at_end=False), "from", anywhere)
    went = _places(context, events, "place", anywhere)
    went = went.take(np.isin(context.columns.object[went.rows], context.columns.object[sources.rows]))
    astray = np.setdiff1d(went.rows, went.rows[np.isin(pairs(went), pairs(sources))])
    return events.take(~np.isin(events.rows, astray))


def taken_out(context: Context, events: Events) -> Events:
    """Less those known to have been taken off something that has no inside."""
    labels = context.glossary.labels
    is_flat = (
        context.members((labels("surface") | labels("seat") | labels("bed")) - labels("storage")) >= LIKELY
    )
    sources = _places(context, events, "from", Things(context.real))
    return events.take(~np.isin(events.rows, sources.rows[is_flat[sources.objects]]))


def _in_hand(context: Context, events: Events) -> Events:
    """An action with no tool recorded was done with what was just taken, unless that was put down."""
    tools = through_roles(context, events, role_names("with"))
    by_hand = context.called(BODY_PART)[tools.objects] > 0
    events = events.take(~np.isin(events.rows, tools.rows[~by_hand]))
    takes, puts = (timed(context, stored(context, verb, at_end=False)) for verb in ("take", "put down"))
    taken, since_taken = best_earlier(context, events, takes.as_certain(), "subject", 1)
    found = events.but(objects=context.columns.object[taken.rows])
    put, since_put = best_earlier(context, found, puts, "object", 1)
    is_held = (taken.p > 0) & (since_taken <= _JUST_TAKEN_SEC) & ((put.p == 0) | (since_put > since_taken))
    return found.take(is_held & (found.objects != events.objects))


def _implied_places(context: Context, events: Events, role: str) -> Events:
    """A bolt loosened on the car is loosened from it, as is one that the next step removes from it."""
    names = (*role_names(role), *(("on", "in", "of") if role == "from" else ()))
    found = through_roles(context, events, names)
    # To brush oil on the dough is to brush the dough with oil.
    own = context.columns.object[events.rows]
    found = joined(found, events.but(objects=own).take((own != events.objects) & (own != NOBODY)))
    steps = stored(context, "do", at_end=False)
    for roles in (role_names(role), *([names] if context.looser else [])):
        placed = steps.take(np.unique(context.role_fillers(steps.rows, roles)[0]))
        beside = best_overlapping(context, events, placed, "object", _ROLE_SLACK_SEC / 2)
        places, fillers = context.role_fillers(beside.rows[beside.p > 0], roles)
        found = joined(found, events.take(beside.p > 0).take(places).but(objects=fillers))
    return found
