"""Finding facts."""

from dataclasses import replace
from functools import partial

import numpy as np

from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.english import Phrase
from ns_reasoner_ros.reasoning.glossary import is_a
from ns_reasoner_ros.reasoning.inflection import gerund, past, plain
from ns_reasoner_ros.reasoning.operations.event_doubts import is_about_the_floor, search_doubts, verb_doubt
from ns_reasoner_ros.reasoning.operations.grounded_events import grounded, with_grounded
from ns_reasoner_ros.reasoning.operations.intervals import best_overlapping
from ns_reasoner_ros.reasoning.operations.loose_events import LooseSearch
from ns_reasoner_ros.reasoning.operations.roles import put_back, taken_out
from ns_reasoner_ros.reasoning.operations.stored_events import (
    done_by,
    done_by_things,
    events_at,
    in_rooms,
    joined,
    received,
    stored,
    united,
)
from ns_reasoner_ros.reasoning.operations.things import anything
from ns_reasoner_ros.reasoning.registry import operation
from ns_reasoner_ros.reasoning.search import Search
from ns_reasoner_ros.reasoning.values import LIKELY, Doubt, Events, Things, made_total
from ns_reasoner_ros.reasoning.weighing import weigh_events
from ns_reasoner_ros.reasoning.words import BE, ROOM, THING, main_word, verb_entry, word_meanings
from ns_reasoner_ros.world.entity_table import LABEL, NOBODY, Term
from ns_reasoner_ros.world.facts import PERSON, ROBOT, FactKind

_CAUSE_SEC = 1.0
"""A state that begins this near to an action on the same thing is that action's result."""


def _find(context: Context, verb: str, subjects: Things, objects: Things, *, at_end: bool) -> Events:
    verb = plain(verb)
    robot = context.snapshot.index.numbers.get(ROBOT)
    if robot and not verb.startswith(BE) and subjects.program and subjects.program.op == "anyone":
        # "Who has the cup?" may be answered by the robot.
        subjects = subjects.but(p=np.where(np.arange(len(subjects.p)) == robot, context.real, subjects.p))
    search = Search(verb, subjects, objects, at_end)
    done = _done_by_subjects(context, search)
    found, vagueness = _as_worded(context, search, done.done_to(objects))
    by_looks = _by_looks(context, search)
    if context.has_cameras:
        asked = anything(context) if is_about_the_floor(context, verb, subjects, objects) else objects
        found = weigh_events(context, replace(search, objects=asked), found, by_looks)
    missed, unearned = (found.missed, found.doubt) if context.has_cameras else (None, None)
    if by_looks:
        found = with_grounded(context, found, by_looks, subjects)
    doubts = filter(None, (*search_doubts(context, search, done, by_looks, vagueness), unearned))
    found = found.but(doubt=max(doubts, key=lambda doubt: doubt.total, default=None), missed=missed)
    if len(found.rows) or context.perceived or verb.startswith(BE) or context.glossary.verb(verb).direct:
        return found
    return found.but(foreign=not (subjects.best and objects.best))


def _done_by_subjects(context: Context, search: Search) -> Events:
    """The facts in which the subjects do the verb, in any of the ways that one can, to any object."""
    verb, subjects, at_end = search.verb, search.subjects, search.at_end
    found = stored(context, verb, at_end=at_end, objects=search.objects)
    if search.objects.p[NOBODY] and verb_entry(verb).by_itself and not subjects.p[NOBODY]:
        undergone = found.take((subjects.p[found.objects] > 0) & (subjects.p[found.subjects] == 0))
        found = joined(found, undergone.but(subjects=undergone.objects))
    if not subjects.p[NOBODY] and (of_things := done_by_things(context, verb, at_end=at_end)):
        found = joined(found, of_things)
    is_one_moment = at_end or context.window.since == context.window.until is not None
    if verb == BE + "in" and is_one_moment and is_a(search.objects.noun or THING, ROOM):
        found = joined(found, in_rooms(context, search.objects))
    if verb == BE + "on" and search.objects.p[NOBODY]:
        # What is said to be "on", and can be switched on, is not meant to be on a shelf.
        switched = found.subjects[found.objects == NOBODY]
        found = found.take((found.objects == NOBODY) | ~np.isin(found.subjects, switched))
    if verb in verb_entry(verb).receives:
        found = joined(found, received(context, at_end=at_end))
    return done_by(context, found, subjects)


def _as_worded(context: Context, search: Search, found: Events) -> tuple[Events, Doubt | None]:
    """Widened or narrowed to what the very verb says, with a doubt if only a vaguer one is recorded."""
    if context.loose:
        return LooseSearch(context, search).widened(found), None
    if not (len(found.rows) or context.perceived):
        loose = LooseSearch(context, search)
        alike = loose.same_in_effect()
        return alike, None if len(alike.rows) else loose.vagueness()
    if search.verb in verb_entry(search.verb).back:
        return put_back(context, found), None
    return taken_out(context, found) if search.verb in verb_entry(search.verb).out else found, None


def _by_looks(context: Context, search: Search) -> Events | None:
    """The grounder accounts for a bare noun, but not for a description such as "the red book"."""
    verb, subjects, objects = search.verb, search.subjects, search.objects
    bare = objects.program and objects.program.op in ("things", "anything")
    if not bare or verb.startswith(BE) or verb_entry(verb).scope == "any":
        return None
    # It watches persons, so it says nothing of what a blanket covered.
    is_thing = subjects.noun not in (None, THING) and not is_a(subjects.noun or "", PERSON)
    if is_thing and not (subjects.p * context.members([Term(LABEL, PERSON)])).any():
        return None
    noun = objects.noun and main_word("nouns", objects.noun)
    if noun == THING and not verb_doubt(context, verb):
        return None
    found = grounded(context, main_word("verbs", verb), None if noun == THING else noun, at_end=search.at_end)
    if found and noun not in (None, THING) and len(only := objects.likely()) == 1:
        return found.but(objects=np.full(len(found.rows), only[0]))
    return found


def _clause(style: str, verb: str, subjects: Phrase, objects: Phrase, *, now: bool = False) -> str:
    continuing = verb.removeprefix(BE) if verb.startswith(BE) else gerund(verb)
    verb = past(verb) if not now else "has" if verb == "have" else f"is {continuing}"
    who = "someone" if subjects.program.op == "anything" else f"{subjects:a}"
    if style == "never" and subjects.program.text == f'things("{PERSON}")':
        who = "the person"
    what = "" if objects.program.op == "anything" else f" {objects:a}"
    if verb in ("did", "is doing"):
        if style == "what":
            asked = (
                f"what {who} {verb}" if who != "someone" else "what is happening" if now else "what happened"
            )
            return asked + (f" to{what}" if what else "")
        verb += " something to" if what else " something"
    if style == "what":
        return f"the times when {who} {verb}{what}"
    if style == "never":
        verb = verb.replace("something", "anything")
        what = " anything" if what == " a thing" else what
        if who in ("someone", "a person", "a thing"):
            return f"{'nothing' if who == 'a thing' else 'nobody'} {verb}{what}"
        if who.startswith(("a ", "an ")):
            return f"no {subjects} {verb}{what}"
        copula, _, rest = verb.partition(" ")
        if copula == "has":
            return f"{who} does not have{what}"
        return f"{who} {copula} not {rest}{what}" if copula in ("is", "was") else f"{who} never {verb}{what}"
    if style.startswith("object"):
        return f"{format(objects, style.removeprefix('object'))} that {who} {verb}"
    if style.startswith("subject"):
        return f"{format(subjects, style.removeprefix('subject'))} that {verb}{what}"
    return f"{who} {verb}{what}"


@operation(_clause, weighs_doubt=True)
def events(context: Context, verb: str, subjects: Things, objects: Things) -> Events:
    """The facts in the window. "do" is any action; "be open" and "be on" are a state and a relation."""
    return _find(context, verb, subjects, objects, at_end=False)


@operation(partial(_clause, now=True), weighs_doubt=True)
def ongoing(context: Context, verb: str, subjects: Things, objects: Things) -> Events:
    """The facts that hold at the end of the window."""
    return _find(context, verb, subjects, objects, at_end=True)


@operation(lambda style: {"what": "what changed", "never": "nothing changed"}.get(style, "something changed"))
def changes(context: Context) -> Events:
    """The actions that change the scene, and the states and relations that began in the window."""
    acts = [
        number
        for number, (kind, word) in enumerate(context.glossary.predicates)
        if kind is FactKind.ACTION and verb_entry(word).changes
    ]
    began = context.in_window(context.rows_of(*(BE + state for state in (*word_meanings().states, "in"))))
    observed = context.snapshot.coverage.observed
    # What was so when watching began is no change.
    settled = observed[0].start + context.settings.max_gap_sec if observed else 0.0
    began = began[context.starts(began) > max(context.window.start, settled)]
    done = events_at(context, context.rows(acts))
    states = events_at(context, began)
    caused = best_overlapping(context, states.but(objects=states.subjects), done, "object", _CAUSE_SEC)
    found = joined(done, states.take(caused.p < LIKELY))
    real = anything(context).p
    found = found.capped(np.minimum(real[found.subjects], real[found.objects]))
    return found.but(doubt=context.window.past_doubt)


@operation("{0:*}, or {1:*}")
def either_event(context: Context, events: Events, others: Events) -> Events:
    """The events of both sets."""
    return united(events, others)


@operation("{0:*}, which is when {1}")
def both_events(context: Context, events: Events, others: Events) -> Events:
    """The events that are in both sets."""
    return events.take(np.isin(events.rows, others.likely().rows))


@operation("{0:*}, other than when {1}")
def other_events(context: Context, events: Events, others: Events) -> Events:
    """The events that are not among `others`."""
    return events.take(~np.isin(events.rows, others.likely().rows)).but(doubt=made_total(others.doubt))
