"""The stored facts that a verb names."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.glossary import is_a
from ns_reasoner_ros.reasoning.identities import weigh_mix_ups
from ns_reasoner_ros.reasoning.values import LIKELY, Events, Floats, Ints, Things
from ns_reasoner_ros.reasoning.words import BE, BODY_PART, THING, role_names, verb_entry, word_meanings
from ns_reasoner_ros.world.entity_table import NOBODY
from ns_reasoner_ros.world.facts import PERSON

PART_OF = ("on", "of", "from")
"""The roles that name what an action's object is a part of."""


def events_at(context: Context, rows: Ints) -> Events:
    """The facts in these rows."""
    columns = context.columns
    return Events(rows, columns.subject.take(rows), columns.object.take(rows), columns.confidence.take(rows))


def joined(first: Events, second: Events) -> Events:
    """The events of one set and then of the other, repeats included."""
    if not len(second.rows) or not len(first.rows):
        return first if len(first.rows) else second
    return Events(
        np.concatenate([first.rows, second.rows]),
        np.concatenate([first.subjects, second.subjects]),
        np.concatenate([first.objects, second.objects]),
        np.concatenate([first.p, second.p]),
    )


def united(events: Events, others: Events) -> Events:
    """The events of both sets, each fact once."""
    return joined(events, others.take(~np.isin(others.rows, events.rows)))


def roles_for(role: str, things: Things) -> tuple[str, ...]:
    """What is done with a hand may be recorded as done in it."""
    by_hand = role == "with" and things.noun and is_a(things.noun, BODY_PART)
    return (*role_names(role), "in") if by_hand else role_names(role)


def _done_with(context: Context, tools: NDArray[np.bool_], *, at_end: bool) -> Events:
    """A noun used as a verb: to "glue" or to "mop" is to apply the thing, or to work with it."""
    actions, applying = (context.in_window(context.rows_of(verb), at_end=at_end) for verb in ("do", "apply"))
    places, fillers = context.role_fillers(actions, role_names("with"))
    applied = applying[tools[context.columns.object[applying]]]
    return events_at(context, np.union1d(actions[places[tools[fillers]]], applied))


def stored(context: Context, verb: str, *, at_end: bool, objects: Things | None = None) -> Events:
    """The facts that `verb` names. `objects` only narrows the search: others may remain."""
    match = context.glossary.verb(verb)
    relation = word_meanings().relations.get(verb.removeprefix(BE))
    symmetric = relation is not None and relation.symmetric
    any_object = objects is not None and objects.p[NOBODY] > 0
    predicates = match.direct + (match.with_preposition if any_object else ())
    if at_end and verb == "do":
        predicates += context.glossary.activities
    rows = context.rows(predicates, at_end=at_end)
    if objects is not None and not any_object and not symmetric and objects.noun != THING:
        wanted = objects.p > 0
        wanted[NOBODY] = True
        rows = rows.compress(wanted.take(context.columns.object.take(rows)))
    found = events_at(context, rows)
    if match.through_role:
        indirect = events_at(context, context.rows(match.through_role, at_end=at_end))
        found = joined(found, through_roles(context, indirect, match.roles))
    if not predicates and (tools := context.glossary.labels(verb)):
        found = joined(found, _done_with(context, context.members(tools) > 0, at_end=at_end))
    if symmetric:
        found = joined(found, found.reversed())
    return found


def done_by_things(context: Context, verb: str, *, at_end: bool) -> Events | None:
    """A cup "sits on" what it is on, "goes in" where it is put, and "contacts" what it is worked with."""
    entry = verb_entry(verb)
    if entry.rests:
        found = stored(context, BE + ("in" if verb.endswith(" in") else "on"), at_end=at_end)
        return found.take(context.called(PERSON)[found.subjects] < LIKELY)
    if entry.in_state:
        found = stored(context, BE + entry.in_state, at_end=at_end)
        return found.take(found.objects == NOBODY)
    if entry.scope == "any" and entry.roles:
        handled = stored(context, "do", at_end=at_end)
        return through_roles(context, handled.but(subjects=handled.objects), entry.roles)
    return arrivals(context, entry.arrives, at_end=at_end) if entry.arrives else None


def arrivals(context: Context, role: str, *, at_end: bool) -> Events:
    """With what was moved as the subject, and where it went or came from as the object."""
    verb, roles = ("take", role_names(role)) if role == "from" else ("send", (*role_names(role), "to"))
    moved = stored(context, verb, at_end=at_end)
    return through_roles(context, moved.but(subjects=moved.objects), roles)


def received(context: Context, *, at_end: bool) -> Events:
    """What was given, thrown or poured, with who or what got it as the subject."""
    given = stored(context, "send", at_end=at_end)
    places, recipients = context.role_fillers(given.rows, role_names("to"))
    return given.take(places).but(subjects=recipients)


def done_by(context: Context, found: Events, subjects: Things) -> Events:
    """Weighted by their subjects or, as in "the knife cut the bread", by what they were done with."""
    weigh_mix_ups(context, found, subjects.p)
    fit = subjects.p.take(found.subjects)
    if len(fit) and not fit.any():
        places, tools = context.role_fillers(found.rows, roles_for("with", subjects))
        found = found.take(places).but(subjects=tools).take(tools != found.objects[places])
        fit = subjects.p.take(found.subjects)
    return found.but(p=np.minimum(found.p, fit))


def through_roles(context: Context, events: Events, roles: Iterable[str]) -> Events:
    """Each event once for each entity in one of `roles`, as its object."""
    places, fillers = context.role_fillers(events.rows, roles)
    return events.take(places).but(objects=fillers)


def parts(context: Context, wholes: Floats) -> Floats:
    """For each entity, the probability that it is on or in a whole, or was worked on, put or taken there."""
    steps = through_roles(context, stored(context, "do", at_end=False), (*PART_OF, *role_names("to")))
    steps = steps.but(subjects=context.columns.object[steps.rows])
    links = joined(steps, joined(*(stored(context, BE + word, at_end=False) for word in ("on", "in"))))
    return context.spread(links.subjects, np.minimum(links.p, wholes[links.objects]))


def deeper_in(context: Context, containers: Things) -> Events:
    """Facts that put their subjects in, on or in the hands of something that is in one of the containers."""
    inside, on, held = (stored(context, verb, at_end=True) for verb in (BE + "in", BE + "on", "hold"))
    links = joined(joined(inside, on), held.reversed())
    links = links.take((links.subjects != NOBODY) & (links.objects != NOBODY))
    p = context.spread(inside.subjects, np.minimum(inside.p, containers.p[inside.objects]))
    while True:
        context.budget.check()
        through = np.minimum(links.p, p[links.objects])
        wider = np.maximum(p, context.spread(links.subjects, through))
        if (wider == p).all():
            return links.weighted(through)
        p = wider


def in_rooms(context: Context, rooms: Things) -> Events:
    """With each room as the object of all that is in it, however deeply."""
    found = events_at(context, context.rows(()))
    for number in rooms.likely():
        inside = deeper_in(context, rooms.only([number]))
        found = joined(found, inside.but(objects=np.full(len(inside.rows), number)))
    return found
