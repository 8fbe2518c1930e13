"""Why a search for events may not have found them all."""

import numpy as np

from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.glossary import covers_verb, is_a
from ns_reasoner_ros.reasoning.narration import tell
from ns_reasoner_ros.reasoning.operations.things import lasting_doubt
from ns_reasoner_ros.reasoning.search import Search
from ns_reasoner_ros.reasoning.values import LIKELY, Doubt, Events, Things
from ns_reasoner_ros.reasoning.visibility import view_doubt
from ns_reasoner_ros.reasoning.words import BE, main_word, verb_entry
from ns_reasoner_ros.world.entity_table import NOBODY
from ns_reasoner_ros.world.facts import PERSON, PRESENT, UNNAMED

_HANDLING = frozenset({"take", "put down", "move", "open", "close"})


def search_doubts(
    context: Context, search: Search, done: Events, by_looks: Events | None, vagueness: Doubt | None
) -> tuple[Doubt | None, ...]:
    """The most telling first. `done` is what the subjects did to any object; `by_looks` is the grounder's."""
    verb, subjects, objects, at_end = search.verb, search.subjects, search.objects, search.at_end
    entry = verb_entry(verb)
    subject_doubt, object_doubt = (
        lasting_doubt(side) if at_end else side.doubt for side in (subjects, objects)
    )
    unsought = vagueness or verb_doubt(context, verb)
    if is_about_the_floor(context, verb, subjects, objects):
        object_doubt = None
    elif context.perceived and entry.of_persons and not _are_persons(subjects):
        unsought = Doubt(Cause.NOT_LOOKED_FOR, f'"{verb}" is looked for only in persons; ask about a person')
    if object_doubt and _would_have_been_seen(context, verb, done, objects):
        object_doubt = None
    needs_object = context.perceived and not objects.p[NOBODY] and not entry.scope
    if by_looks:
        # The looks vouch for what nothing else looked for, but only as far back as they are kept.
        is_vouching = unsought or object_doubt
        unsought, object_doubt = context.window.looks_doubt(at_end=at_end) if is_vouching else None, None
        needs_object = needs_object and entry.hides_object and not len(by_looks.rows)
    if verb == BE + PRESENT and not context.perceived:
        unsought = _always_there(context, subjects)
    watching = context.window.present_doubt if at_end else context.window.past_doubt
    objectless = objectless_doubt(context, done) if needs_object else None
    return watching, unsought, subject_doubt, object_doubt, objectless, *_view_doubts(context, search)


def _view_doubts(context: Context, search: Search) -> list[Doubt | None]:
    subjects = search.subjects
    # Where "anyone" is asked about, the persons in view do not rule out one who never was.
    are_known = subjects.program and not subjects.p[NOBODY] and "anyone()" not in subjects.program.text
    known_doers = subjects if are_known and not search.verb.startswith(BE) else None
    return [
        view_doubt(context, things, at_end=search.at_end, doers=doers)
        for things, doers in ((search.objects, known_doers), (subjects, None))
        if not things.p[NOBODY]
    ]


def verb_doubt(context: Context, verb: str) -> Doubt | None:
    """A doubt unless perception was looking for the verb."""
    remedy = "ask about an action that perception knows"
    return context.window.unsought(
        verb.removeprefix(BE), lambda sought: covers_verb(sought.verbs, verb), remedy
    )


def objectless_doubt(context: Context, events: Events) -> Doubt | None:
    """A doubt if the object of a likely event was not made out."""
    if np.count_nonzero(events.objects) == len(events.objects):
        return None
    rows = events.rows[(events.objects == NOBODY) & (events.p >= LIKELY)]
    if not len(rows):
        return None
    return Doubt(Cause.LOW_CONFIDENCE, f"{tell(context, int(rows[0]))}, but its object was not made out")


def _would_have_been_seen(context: Context, verb: str, done: Events, objects: Things) -> bool:
    """Whatever is handled is noticed and viewed, looked for or not. None of it may be what is asked about."""
    is_unsought = objects.doubt is not None and objects.doubt.cause is Cause.NOT_LOOKED_FOR
    is_bare = objects.program is not None and objects.program.op == "things"
    if not (is_unsought and is_bare and context.perceived and main_word("verbs", verb) in _HANDLING):
        return False
    if context.window.unsought(UNNAMED, lambda sought: UNNAMED in sought.labels, ""):
        return False
    handled = done.objects[done.p >= LIKELY]
    is_viewed = all(
        number and context.entity(number).id in context.snapshot.appearances for number in handled.tolist()
    )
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
