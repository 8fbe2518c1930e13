"""Finding facts."""

from functools import partial

import numpy as np

from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.english import Phrase
from ns_reasoner_ros.reasoning.glossary import covers_verb, is_a
from ns_reasoner_ros.reasoning.inflection import gerund, past, plain
from ns_reasoner_ros.reasoning.operations.intervals import best_overlapping
from ns_reasoner_ros.reasoning.operations.loose_events import LooseSearch
from ns_reasoner_ros.reasoning.operations.roles import put_back, taken_out
from ns_reasoner_ros.reasoning.operations.stored_events import (
    done_by,
    done_by_things,
    events_at,
    joined,
    received,
    stored,
    united,
)
from ns_reasoner_ros.reasoning.operations.things import anything, lasting_doubt
from ns_reasoner_ros.reasoning.registry import operation
from ns_reasoner_ros.reasoning.search import Search
from ns_reasoner_ros.reasoning.values import LIKELY, Doubt, Events, Things, made_total
from ns_reasoner_ros.reasoning.weighing import weigh_events
from ns_reasoner_ros.reasoning.words import BE, THING, main_word, verb_entry, word_meanings
from ns_reasoner_ros.world.entity_table import LABEL, NOBODY, Term
from ns_reasoner_ros.world.facts import PERSON, PRESENT, ROBOT, UNNAMED, FactKind

_SAME_ACTION_SEC = 3.0
"""A grounded action this near to a likely stored one is the same action."""

_HANDLING = frozenset({"take", "put down", "move", "open", "close"})

_CAUSE_SEC = 1.0
"""A state that begins this near to an action on the same thing is that action's result."""


def verb_doubt(context: Context, verb: str) -> Doubt | None:
    remedy = "ask about an action that perception knows"
    return context.window.unsought(
        verb.removeprefix(BE), lambda sought: covers_verb(sought.verbs, verb), remedy
    )


def _grounded(
    context: Context, verb: str, subjects: Things, objects: Things, *, at_end: bool
) -> Events | None:
    """The grounder accounts for a bare noun, but not for a description such as "the red book"."""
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
    rows = context.ground(main_word("verbs", verb), None if noun == THING else noun)
    if rows is None:
        return None
    found = events_at(context, context.in_window(rows, at_end=at_end))
    if noun not in (None, THING) and len(only := objects.likely()) == 1:
        return found.but(objects=np.full(len(found.rows), only[0]))
    return found


def objectless_doubt(context: Context, events: Events) -> Doubt | None:
    if np.count_nonzero(events.objects) == len(events.objects):
        return None
    rows = events.rows[(events.objects == NOBODY) & (events.p >= LIKELY)]
    if not len(rows):
        return None
    return Doubt(Cause.LOW_CONFIDENCE, f"{context.tell(int(rows[0]))}, but its object was not made out")


def _would_have_been_seen(context: Context, verb: str, done: Events, objects: Things) -> bool:
    """Whatever is handled is noticed and viewed, looked for or not. None of it may be what is asked about."""
    is_unsought = objects.doubt is not None and objects.doubt.cause is Cause.NOT_LOOKED_FOR
    is_bare = objects.program is not None and objects.program.op == "things"
    if not (is_unsought and is_bare and context.perceived and main_word("verbs", verb) in _HANDLING):
        return False
    if context.window.unsought(UNNAMED, lambda sought: UNNAMED in sought.labels, ""):
        return False
    handled = done.objects[done.p >= LIKELY]
    is_viewed = all(it and context.entity(it).id in context.snapshot.appearances for it in handled.tolist())
    return is_viewed and not objects.p[handled].any()


def _always_there(context: Context, subjects: Things) -> Doubt | None:
    timed = context.columns.subject[context.state_rows(PRESENT)]
    untimed = np.setdiff1d(subjects.likely(), timed)
    if not len(untimed):
        return None
    return Doubt(
        Cause.NOT_LOOKED_FOR, f"{context.name(int(untimed[0]))} never came or went, so it has no such times"
    )


def _are_persons(subjects: Things) -> bool:
    return not subjects.noun or is_a(subjects.noun, PERSON)


def is_about_the_floor(context: Context, verb: str, subjects: Things, objects: Things) -> bool:
    """Whatever looks for falls would have found a person on the floor, though nothing looks for floors."""
    is_floor = objects.noun is not None and main_word("nouns", objects.noun) == "floor"
    is_on = main_word("verbs", verb).endswith(" on")
    return is_floor and is_on and _are_persons(subjects) and not verb_doubt(context, "fall")


def _find(context: Context, verb: str, subjects: Things, objects: Things, *, at_end: bool) -> Events:
    verb = plain(verb)
    any_object = bool(objects.p[NOBODY])
    found = stored(context, verb, at_end=at_end, objects=objects)
    robot = context.snapshot.index.numbers.get(ROBOT)
    if robot and not verb.startswith(BE) and subjects.program and subjects.program.op == "anyone":
        # "Who has the cup?" may be answered by the robot.
        subjects = subjects.but(p=np.where(np.arange(len(subjects.p)) == robot, context.real, subjects.p))
    if any_object and verb_entry(verb).by_itself and not subjects.p[NOBODY]:
        undergone = found.take((subjects.p[found.objects] > 0) & (subjects.p[found.subjects] == 0))
        found = joined(found, undergone.but(subjects=undergone.objects))
    if not subjects.p[NOBODY] and (of_things := done_by_things(context, verb, at_end=at_end)):
        found = joined(found, of_things)
    if verb in verb_entry(verb).receives:
        found = joined(found, received(context, at_end=at_end))
    found = done_by(context, found, subjects)
    subject_doubt, object_doubt = (lasting_doubt(it) if at_end else it.doubt for it in (subjects, objects))
    unsought, objectless = verb_doubt(context, verb), None
    if is_about_the_floor(context, verb, subjects, objects):
        object_doubt = None
    elif context.perceived and verb_entry(verb).of_persons and not _are_persons(subjects):
        unsought = Doubt(Cause.NOT_LOOKED_FOR, f'"{verb}" is looked for only in persons; ask about a person')
    if context.perceived and not any_object and not verb_entry(verb).scope:
        objectless = objectless_doubt(context, found)
    if object_doubt and _would_have_been_seen(context, verb, found, objects):
        object_doubt = None
    found = found.weighted(np.minimum(found.p, objects.p.take(found.objects)))
    if context.loose:
        found = LooseSearch(context, verb, subjects, objects, at_end=at_end).widened(found)
    elif not (len(found.rows) or context.perceived):
        search = LooseSearch(context, verb, subjects, objects, at_end=at_end)
        found = search.same_in_effect()
        unsought = None if len(found.rows) else search.vagueness()
    elif verb in verb_entry(verb).back:
        found = put_back(context, found)
    elif verb in verb_entry(verb).out:
        found = taken_out(context, found)
    grounded = _grounded(context, verb, subjects, objects, at_end=at_end)
    if context.has_cameras:
        asked = anything(context) if is_about_the_floor(context, verb, subjects, objects) else objects
        found = weigh_events(context, Search(verb, subjects, asked, at_end), found, grounded)
    missed, unearned = (found.missed, found.doubt) if context.has_cameras else (None, None)
    if grounded:
        known = best_overlapping(context, grounded, found.likely(), "none", _SAME_ACTION_SEC).p > 0
        found = joined(
            found, grounded.weighted(np.minimum(grounded.p, subjects.p[grounded.subjects]) * ~known)
        )
        # The looks vouch for what nothing else looked for, but only as far back as they are kept.
        is_vouching = unsought or object_doubt
        unsought, object_doubt = context.window.looks_doubt(at_end=at_end) if is_vouching else None, None
        if len(grounded.rows) or not verb_entry(verb).hides_object:
            objectless = None
    if verb == BE + PRESENT and not context.perceived:
        unsought = _always_there(context, subjects)
    watching = context.window.present_doubt if at_end else context.window.past_doubt
    # Where "anyone" is asked about, the persons in view do not rule out one who never was.
    are_known = subjects.program and not subjects.p[NOBODY] and "anyone()" not in subjects.program.text
    doers = subjects if are_known and not verb.startswith(BE) else None
    unseen = [
        context.view_doubt(it, at_end=at_end, doers=by)
        for it, by in ((objects, doers), (subjects, None))
        if not it.p[NOBODY]
    ]
    doubts = filter(None, (watching, unsought, subject_doubt, object_doubt, objectless, *unseen, unearned))
    found = found.but(doubt=max(doubts, key=lambda doubt: doubt.total, default=None), missed=missed)
    if len(found.rows) or context.perceived or verb.startswith(BE) or context.glossary.verb(verb).direct:
        return found
    return found.but(foreign=not (subjects.best and objects.best))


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
    predicates = context.glossary.predicates
    acts = [
        n for n, it in enumerate(predicates) if it.kind is FactKind.ACTION and verb_entry(it.word).changes
    ]
    conditions = [
        n for verb in (*word_meanings().states, "in") for n in context.glossary.verb(BE + verb).direct
    ]
    began = context.rows(conditions)
    observed = context.snapshot.coverage.observed
    # What was so when watching began is no change.
    settled = observed[0].start + context.settings.max_gap_sec if observed else 0.0
    began = began[context.starts(began) > max(context.window.start, settled)]
    done = events_at(context, context.rows(acts))
    states = events_at(context, began)
    caused = best_overlapping(context, states.but(objects=states.subjects), done, "object", _CAUSE_SEC)
    found = joined(done, states.take(caused.p < LIKELY))
    real = anything(context).p
    found = found.weighted(np.minimum(found.p, np.minimum(real[found.subjects], real[found.objects])))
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
