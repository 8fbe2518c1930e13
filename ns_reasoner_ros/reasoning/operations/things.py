"""Finding entities, and combining sets of them."""

import numpy as np

from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.english import none_of
from ns_reasoner_ros.reasoning.glossary import covers_noun, is_a
from ns_reasoner_ros.reasoning.inflection import plain, plural, with_article
from ns_reasoner_ros.reasoning.operations.places import sighting_of
from ns_reasoner_ros.reasoning.operations.stored_events import parts
from ns_reasoner_ros.reasoning.registry import operation
from ns_reasoner_ros.reasoning.search import FAINTEST
from ns_reasoner_ros.reasoning.values import (
    LIKELY,
    LOOSE_CONFIDENCE,
    Doubt,
    Floats,
    NoAnswerError,
    Things,
    made_total,
)
from ns_reasoner_ros.reasoning.visibility import view_doubt
from ns_reasoner_ros.reasoning.weighing import never_found
from ns_reasoner_ros.reasoning.window import LateSearchDoubt
from ns_reasoner_ros.reasoning.words import BE, BODY_PART, ROOM, THING, main_word, role_names, word_meanings
from ns_reasoner_ros.world.entity_table import LABEL, NAME, NOBODY, Term
from ns_reasoner_ros.world.facts import PERSON, ROBOT, Box, FactKind

_CLEARLY_NEARER = 0.8
"""One of several things is "the" thing if its remoteness is under this share of the next one's."""

_BEST_FIT_CONFIDENCE = 0.8

_TOUCHING = 0.08
"""Boxes this near in the picture may be parts of one piece of furniture."""

_OPENINGS = ("door", "lid")

BY_ID = "#"


class SeveralFitError(Exception):
    """Tells the executor to run the program once for each thing that "the" may mean."""

    def __init__(self, candidates: Things) -> None:
        self.candidates = candidates


def _inanimate(context: Context) -> Floats:
    animate = np.maximum(context.called(PERSON), context.called(BODY_PART))
    animate[context.snapshot.index.numbers.get(ROBOT, NOBODY)] = 1
    return np.where(animate >= np.minimum(context.real, LIKELY), 0, context.real)


def _places_of_persons(context: Context) -> Floats:
    """Whatever it is called, what a person was in is a room, unless it is for sitting, lying or riding in."""
    rows = context.rows_of(BE + "in")
    rows = rows[context.called(PERSON)[context.columns.subject[rows]] >= LIKELY]
    p = context.spread(context.columns.object[rows], context.real[context.columns.object[rows]])
    for other in ("furniture", "vehicle"):
        p[context.called(other) > 0] = 0
    return p


def _answering_to(context: Context, noun: str) -> Floats:
    glossary, p = context.glossary, context.called(noun)
    if not context.perceived and (own := glossary.own_labels(noun)):
        return context.members(own)
    if main_word("nouns", noun) == ROOM:
        p = np.maximum(p, _places_of_persons(context))
    if kinds := glossary.kinds(noun):
        p = np.maximum(p, context.members(kinds) * LOOSE_CONFIDENCE)
    if context.loose and not p.any():
        p = context.members(glossary.labels_like(noun))
    whole, _, head = noun.rpartition(" ")
    if not p.any() and whole and head in _OPENINGS and not context.called(head).any():
        p = context.called(whole)  # A door or a lid that is no entity of its own stands for the whole.
    if context.loose and not p.any() and whole and (wholes := context.called(whole)).any():
        # "The pump screw" is a screw that has to do with the pump or, failing that, any screw.
        p = np.minimum(context.called(head), 1 if context.looser else parts(context, wholes))
    entry = word_meanings().nouns.get(main_word("nouns", head))
    if context.looser and entry and entry.broad:
        # The question grants that it was a tool, say, and nothing says otherwise.
        p = np.maximum(
            p if p.any() or head == noun else things(context, head).p, context.members(glossary.unlisted())
        )
    return p


def _looking_like(context: Context, noun: str) -> Floats:
    """For each entity, the probability that `noun` names it, by its stored views alone."""
    p = context.nothing()
    if context.grounder is not None:
        with context.budget.paused():
            for entity_id, fairness in context.grounder.name(noun).items():
                p[context.snapshot.index.numbers[entity_id]] = fairness
    p *= context.real
    for number in np.flatnonzero(p >= LIKELY).tolist():
        if not is_a(context.entity(number).label, noun):
            context.askers_words.setdefault(number, noun)
    return p


def _has_a_look(noun: str) -> bool:
    """What makes a tool or a nurse does not show in a crop."""
    entry = word_meanings().nouns.get(main_word("nouns", noun))
    is_abstract = entry is not None and (entry.broad or bool(entry.role))
    return not (is_abstract or noun == ROBOT or any(is_a(noun, kind) for kind in (PERSON, BODY_PART, ROOM)))


def _unsorted_doubt(context: Context, noun: str) -> Doubt | None:
    """A "glass" may well be the "wine glass" that is asked about, and the whole scene "the kitchen"."""
    head = noun.rpartition(" ")[2]
    if head == noun and is_a(noun, ROOM):
        return Doubt(Cause.NOT_LOOKED_FOR, f"nothing says where the {noun} is; ask without it")
    if noun != PERSON and is_a(noun, PERSON) and context.called(PERSON).any():
        return Doubt(Cause.NOT_LOOKED_FOR, f"nothing says who is {with_article(noun)}; ask about a person")
    entry = word_meanings().nouns.get(main_word("nouns", head))
    if head == noun or not (Term(LABEL, head) in context.glossary.terms or (entry and entry.broad)):
        return None
    return Doubt(
        Cause.NOT_LOOKED_FOR, f"nothing is recorded as {with_article(noun)}; ask about {with_article(head)}"
    )


@operation(lambda style, noun: plural(noun) if style == "s" else noun)
def things(context: Context, noun: str) -> Things:
    """Whatever `noun` names that was there at some time in the window. "thing" is no person or robot."""
    noun = plain(noun)
    main = main_word("nouns", noun)
    doubt = None
    if main == THING and (noun == THING or not context.glossary.has_label(noun)):
        p = _inanimate(context)
    else:
        p = _answering_to(context, noun)
        by_look = _looking_like(context, noun) if _has_a_look(noun) else context.nothing()
        p = np.maximum(p, by_look * (by_look >= FAINTEST))
        remedy = "add the label to the vocabulary"
        if (noun != ROBOT or not p.any()) and by_look.max() < LIKELY:
            doubt = context.window.unsought(noun, lambda sought: covers_noun(sought.labels, noun), remedy)
        if not p.any():
            doubt = doubt or _unsorted_doubt(context, noun)
    entry = word_meanings().nouns.get(main)
    if entry and entry.all_but and not p.any():
        p = np.where(things(context, entry.all_but).p > 0, 0, _inanimate(context))
    if entry and entry.role:
        _, fillers = context.role_fillers(np.unique(context.columns.role_row), role_names(entry.role))
        possible = _inanimate(context)
        for other in entry.never:
            possible[context.called(other) > 0] = 0
        p[fillers] = np.maximum(p, possible)[fillers]
    is_unfound = context.has_cameras and main != THING and p.max() < LIKELY
    return Things(
        np.minimum(p, context.ever_there),
        noun,
        doubt=doubt or context.window.past_doubt,
        missed=never_found(context, noun, float(p.max())) if is_unfound else None,
    )


@operation(lambda style: "people" if style == "s" else PERSON)
def anyone(context: Context) -> Things:
    """Every person. As an action's subject, it also stands for those whom the camera never saw."""
    return things(context, PERSON)


@operation("the asker")
def speaker(context: Context) -> Things:
    """Who "I" was: the robot if anything is known of it, and otherwise the person who asks."""
    if ROBOT in context.snapshot.index.numbers or context.called(ROBOT).any():
        return things(context, ROBOT)
    persons = things(context, PERSON)
    if sum(bool(context.entity(number).name) for number in persons.likely()) > 1:
        raise NoAnswerError.ambiguous("nothing says who is asking; use your name")
    return persons


@operation("anything")
def anything(context: Context) -> Things:
    """Every entity. As an action's object, it also allows none."""
    p = context.real.copy()
    p[NOBODY] = 1
    return Things(p)


@operation(lambda style, name: name if name.startswith(BY_ID) else name.title())
def named(context: Context, name: str) -> Things:
    """The entity with this name, or with "#" before it, this id."""
    p = context.members(() if name.startswith(BY_ID) else context.glossary.values(NAME, name))
    if name.startswith(BY_ID) and (number := context.snapshot.index.numbers.get(name[1:])):
        p[number] = context.real[number]
    doubt = context.window.past_doubt
    if context.perceived and not p.any():
        doubt = Doubt(Cause.NOT_LOOKED_FOR, f'nothing is known by the name "{name}"; ask by label')
    return Things(np.minimum(p, context.ever_there), doubt=doubt)


def lasting_doubt(value: Things) -> Doubt | None:
    """A gap in the past does not bear on the present."""
    passing = value.doubt and value.doubt.cause in (Cause.NOT_WATCHING, Cause.FORGOTTEN)
    return None if passing or isinstance(value.doubt, LateSearchDoubt) else value.doubt


@operation("{0:*}", weighs_doubt=True)
def present(context: Context, things: Things) -> Things:
    """Those that are there at the end of the window, as they are then."""
    doubt = context.window.present_doubt or lasting_doubt(things) or view_doubt(context, things, at_end=True)
    return Things(np.minimum(things.p, context.in_view), things.noun, True, things.events, doubt=doubt)


@operation("{0:*}", weighs_doubt=True)
def remembered(context: Context, things: Things) -> Things:
    """The same as `present`, and with them those whose place is out of view."""
    there = np.maximum(context.presence(at_end=True), context.out_of_view(at_end=True))
    doubt = context.window.present_doubt or lasting_doubt(things)
    return Things(np.minimum(things.p, there), things.noun, True, things.events, doubt=doubt)


@operation("missing {0:*}", weighs_doubt=True)
def gone(context: Context, things: Things) -> Things:
    """Those that were there in the window, and are not at its end."""
    here = present(context, things)
    maybe_here = np.maximum(here.p, context.out_of_view(at_end=True))
    return things.weighted(things.p * (maybe_here < LIKELY)).but(doubt=here.doubt)


@operation("{0}")
def the(context: Context, things: Things) -> Things:
    """The one that is meant. The answer is ambiguous if it depends on which of several that is."""
    likely = things.likely()
    if len(likely) < 2:
        return things.but(doubt=things.doubt or (things.missed.never_found if things.missed else None))
    if things.remoteness is not None:
        best, second = sorted(likely, key=things.remoteness.__getitem__)[:2]
        if things.remoteness[best] < _CLEARLY_NEARER * things.remoteness[second]:
            return things.only([best]).capped(_BEST_FIT_CONFIDENCE)
    if (used := _used_part(context, likely)) is not None:
        return things.only([used]).capped(_BEST_FIT_CONFIDENCE)
    raise SeveralFitError(things)


def _used_part(context: Context, numbers: list[int]) -> int | None:
    """Among the drawers of one chest, or two boxes on one bed, "the" one is the one that someone used."""
    boxes = [seen.box for number in numbers if (seen := sighting_of(context, number, at_end=True))]
    if not context.perceived or len(boxes) < len(numbers):
        return None
    if not all(any(other is not box and _meet(box, other) for other in boxes) for box in boxes):
        return None
    columns, glossary = context.columns, context.glossary
    doing = [number for number, (kind, _) in enumerate(glossary.predicates) if kind is FactKind.ACTION]
    rows = context.all_rows([*doing, *glossary.activities])
    rows = np.sort(rows[columns.confidence[rows] >= LIKELY])
    used = np.intersect1d(numbers, [*columns.object[rows], *context.role_fillers(rows, columns.roles)[1]])
    return int(used[0]) if len(used) == 1 else None


def _meet(box: Box, other: Box) -> bool:
    return all(
        box[axis] <= other[axis + 2] + _TOUCHING and other[axis] <= box[axis + 2] + _TOUCHING
        for axis in (0, 1)
    )


@operation("{0:*}")
def presumed(context: Context, things: Things) -> Things:
    """The same things, for a question that takes for granted that there is one."""
    things.require(things.likely(), none_of(things))
    return things


@operation("{0:*} that is {1:a}")
def both(context: Context, things: Things, others: Things) -> Things:
    """Those that are in both sets."""
    remoteness = others.remoteness if things.remoteness is None else things.remoteness
    return Things(
        np.minimum(things.p, others.p),
        things.noun,
        things.at_end or others.at_end,
        things.events or others.events,
        remoteness,
    )


@operation("{0:*} or {1:*}")
def either(context: Context, things: Things, others: Things) -> Things:
    """Those that are in either set."""
    return Things(np.maximum(things.p, others.p), None, things.at_end or others.at_end)


@operation("{0:*} other than {1:a}")
def without(context: Context, things: Things, others: Things) -> Things:
    """Those that are not among `others`."""
    left = things.capped(np.where(others.p >= things.p, 0, 1 - others.p))
    return left.but(doubt=made_total(others.doubt))
