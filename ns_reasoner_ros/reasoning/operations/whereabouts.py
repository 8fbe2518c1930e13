"""The state that a thing is in, where it is, and when it was last seen."""

from collections.abc import Iterator

import numpy as np

from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.english import listed, none_of, phrase_of
from ns_reasoner_ros.reasoning.inflection import plain
from ns_reasoner_ros.reasoning.narration import tell
from ns_reasoner_ros.reasoning.operations.event_doubts import verb_doubt
from ns_reasoner_ros.reasoning.operations.places import position_of, require_remembered, sighting_of
from ns_reasoner_ros.reasoning.operations.quantities import SECONDS
from ns_reasoner_ros.reasoning.operations.stored_events import events_at, joined, stored
from ns_reasoner_ros.reasoning.registry import operation
from ns_reasoner_ros.reasoning.values import LIKELY, Doubt, Events, NoAnswerError, Number, Things, Word, Words
from ns_reasoner_ros.reasoning.window import seconds
from ns_reasoner_ros.reasoning.words import BE, EMPTY, main_word, rivals_of, role_names, word_meanings
from ns_reasoner_ros.world.entity_table import NOBODY
from ns_reasoner_ros.world.facts import MISTAKABLE, OUT_OF_VIEW, PRESENT, TOLD, FactKind

_LEAVING_SEC = 1.0
"""A relation that ended this soon before a thing was last seen still says where it was."""

_PLACINGS = {
    "hold": "held by",
    "be in": "in",
    "be on": "on",
    "sit on": "on",
    "be at": "at",
    "be near": "near",
    "be below": "under",
}
"""The facts that say where something is, the most telling first."""


def _left_in(context: Context, state: str) -> Events:
    """The actions that bring `state` about, with their objects as subjects."""
    verbs = [verb for verb, entry in word_meanings().verbs.items() if entry.leaves == state]
    rows = context.rows_of(*verbs)
    done = events_at(context, rows[context.starts(rows) <= context.window.end]).likely()
    return done.but(subjects=done.objects)


def _evidence_of(context: Context, state: str, opposite: str, *, at_end: bool) -> Events:
    """The state's own facts, and for things that have none, the last action that bears on it."""
    stated = stored(context, BE + state, at_end=at_end)
    stated = stated.take(stated.objects == NOBODY)  # A lamp on the table is not "on".
    done, undone = _left_in(context, state), _left_in(context, opposite)
    superseded = np.full(len(context.real), -np.inf)
    if at_end:
        np.maximum.at(superseded, undone.subjects, context.starts(undone.rows))
    for word in (state, opposite):
        rows = context.rows_of(BE + word)
        superseded[context.columns.subject[rows[context.columns.object[rows] == NOBODY]]] = np.inf
    return joined(stated, done.take(context.starts(done.rows) >= superseded[done.subjects]))


@operation("{1} {0:*}")
def in_state(context: Context, things: Things, state: str) -> Things:
    """Those that are, or were, in a state such as "open"."""
    state = main_word("states", plain(state))
    entry = word_meanings().states.get(state)
    rivals = (
        rival for rival in rivals_of(state) if len(stored(context, BE + rival, at_end=things.at_end).rows)
    )
    opposite = entry.opposite if entry and entry.opposite else next(rivals, f"not {state}")
    facts, against = (
        _evidence_of(context, *pair, at_end=things.at_end) for pair in ((state, opposite), (opposite, state))
    )
    p, ruled_out = (
        np.maximum(
            context.spread(found.subjects, found.p), context.members(context.glossary.described_as(word))
        )
        for found, word in ((facts, state), (against, opposite))
    )
    if things.at_end and len(against.rows):
        # An attribute, or a fact that nobody ended, gives way to later word of the opposite.
        since, until = np.full((2, len(p)), -np.inf)
        for times, shown_by in ((since, facts.likely()), (until, against.likely())):
            np.maximum.at(times, shown_by.subjects, context.starts(shown_by.rows))
        p = p * (since >= until)
    result = Things(np.minimum(things.p, p), things.noun, things.at_end, facts.but(objects=facts.subjects))
    if context.perceived and (unknown := things.weighted(things.p * (p + ruled_out == 0)).likely()):
        reason = f"it was not made out whether {context.name(unknown[0])} is {state}"
        result = result.but(doubt=verb_doubt(context, BE + state) or Doubt(Cause.LOW_CONFIDENCE, reason))
    elif things.missed:
        result = result.but(doubt=things.missed.never_found)
    if result.best < LIKELY and (shown := against.take(things.p[against.subjects] >= LIKELY).evidence(1)):
        is_the_one = (
            things.at_end and things.program and things.program.op == "the" and len(things.likely()) == 1
        )
        is_told = context.fact(shown[0]).source == TOLD and context.fact(shown[0]).confidence == 1
        return result.but(
            support=shown, note=tell(context, shown[0]), is_ruled_out=bool(is_the_one and is_told)
        )
    return result


@operation("empty {0:*}")
def empty(context: Context, things: Things) -> Things:
    """Those with nothing in or on them. A camera cannot tell that of anything."""
    loads = joined(*(stored(context, BE + word, at_end=things.at_end) for word in ("in", "on"))).likely()
    loads = loads.take(context.presence(at_end=things.at_end)[loads.subjects] >= LIKELY)
    emptied, filled = (in_state(context, things, state) for state in (EMPTY, "full"))
    bare = things.weighted(things.p * (context.spread(loads.objects, loads.p) == 0) * (filled.p < LIKELY))
    if emptied.is_ruled_out:
        return bare.but(support=emptied.support, note=emptied.note, is_ruled_out=True)
    is_incomplete = context.perceived or context.snapshot.coverage.observed == ()
    if is_incomplete and (unseen := bare.weighted(bare.p * (emptied.p < LIKELY)).likely()):
        reason = f"the inside of {context.name(unseen[0])} cannot be made out"
        return bare.but(doubt=Doubt(Cause.NOT_LOOKED_FOR, reason, total=True))
    return bare.but(support=loads.take(things.p[loads.objects] >= LIKELY).evidence())


@operation("the state of {0:the}")
def state_of(context: Context, things: Things) -> Words:
    """The states, such as "open", that they are in."""
    things.require(things.likely(), none_of(things))
    told = (word for kind, word in context.glossary.predicates if kind is FactKind.STATE)
    states = {*word_meanings().states, *(main_word("states", plain(word)) for word in told)}
    states -= {PRESENT, OUT_OF_VIEW, MISTAKABLE}
    held = {state: found for state in sorted(states) if (found := in_state(context, things, state)).likely()}
    if not held:
        raise NoAnswerError(f"no state is recorded for {phrase_of(things, 'the')}", Cause.NOT_LOOKED_FOR)
    support = tuple(row for found in held.values() for row in found.evidence())
    return Words(tuple(Word(state, found.best) for state, found in held.items()), things, support=support)


def _most_recent(context: Context, things: Things) -> int:
    likely = things.likely()
    things.require(likely, none_of(things))
    return likely[int(context.last_seen[likely].argmax())]


def _placings(context: Context, number: int, time: float) -> Iterator[tuple[str, int]]:
    """Each way in which the facts say where it was, with the fact's row. The most telling is first."""
    columns = context.columns
    reach = time if time >= context.window.end else time - _LEAVING_SEC
    for verb, preposition in _PLACINGS.items():
        own, other = (
            (columns.object, columns.subject) if verb == "hold" else (columns.subject, columns.object)
        )
        rows = context.rows_of(verb)
        rows = rows[own[rows] == number]
        ends = context.ends(rows)
        lasting = ends >= reach if reach >= context.window.watched_until else ends > reach
        rows = rows[lasting & (context.starts(rows) <= time) & (columns.confidence[rows] >= LIKELY)]
        if len(rows := rows[context.real[other[rows]] > 0]):
            row = int(rows[context.starts(rows).argmax()])
            yield f"{preposition} {context.name(int(other[row]))}", row
    moves = context.rows_of("take", "put down", "move")
    moves = moves[(columns.object[moves] == number) & (context.starts(moves) <= time)]
    if len(moves := moves[columns.confidence[moves] >= LIKELY]):
        row = int(moves[context.starts(moves).argmax()])
        if _is_told_to_have_left(context, number, float(columns.start[row]), time):
            return
        for role, entity_ids in context.fact(row).roles.items():
            if role in role_names("place") and entity_ids and context.snapshot.entity(entity_ids[0]):
                preposition = role.removesuffix("to") or "at"
                yield f"{preposition} {context.name(context.snapshot.index.numbers[entity_ids[0]])}", row
                return


def _is_told_to_have_left(context: Context, number: int, since: float, until: float) -> bool:
    columns, rows = context.columns, context.rows_of("be in", "be on")
    rows = rows[(columns.subject[rows] == number) & (columns.end[rows] > since) & (columns.end[rows] < until)]
    return any(context.fact(row).source == TOLD for row in rows.tolist())


def _is_told_since_seen(context: Context, number: int) -> bool:
    rows = (row for _, row in _placings(context, number, context.window.end))
    return any(
        context.fact(row).source == TOLD and context.columns.start[row] >= context.last_seen[number]
        for row in rows
    )


def _place_at(context: Context, things: Things, number: int, time: float) -> Words:
    columns, about = context.columns, things.only([number])

    def told(text: str, row: int | None = None) -> Words:
        p = min(about.best, 1.0 if row is None else float(columns.confidence[row]))
        note = "" if row is not None else f"{context.name(number)} was {text} at {seconds(time)}"
        return Words((Word(text, p),), about, support=() if row is None else (row,), note=note)

    found = list(_placings(context, number, time))
    if found:
        text, row = found[0]
        for other in found[1:]:
            is_later = columns.start[other[1]] > columns.start[row]
            # The more telling one stands, unless word of another place has come since.
            if is_later and context.fact(other[1]).source == TOLD and context.fact(row).source != TOLD:
                text, row = other
        return told(text, row)
    require_remembered(context, number, at_end=True)
    sighting = sighting_of(context, number, at_end=True)
    if position := position_of(context, number, sighting):
        return told(f"at ({' '.join(f'{metres:.2f}' for metres in position)})")
    if sighting:
        third = min(2, max(0, int(1.5 * (sighting.box[0] + sighting.box[2]))))
        return told(f"{('on the left', 'in the middle', 'on the right')[third]} of the picture")
    raise NoAnswerError(f"no place is recorded for {context.name(number)}", Cause.NOT_LOOKED_FOR)


@operation("where {0:the} was last seen")
def last_place(context: Context, things: Things) -> Words:
    """Where the most recently seen of them was then."""
    number = _most_recent(context, things)
    return _place_at(context, things, number, float(context.last_seen[number]))


@operation("where the {0:s} are")
def places(context: Context, things: Things) -> Words:
    """Where they are at the end of the window. If none is in view, the reason says where one last was."""
    here = things.capped(context.in_view).likely()
    unseen = things.capped(context.out_of_view(at_end=True)).likely()
    here += [number for number in unseen if _is_told_since_seen(context, number)]
    blind = context.window.present_doubt
    if not here or (blind and blind.total):
        number = _most_recent(context, things)
        when = seconds(float(context.last_seen[number]))
        try:
            where = f" {last_place(context, things).items[0].text}"
        except NoAnswerError:
            where = ""
        reason = f"{context.name(number)} was last seen{where} at {when}"
        raise NoAnswerError(
            f"{reason}, but {blind.reason}" if blind else reason, blind.cause if blind else Cause.OUT_OF_VIEW
        )
    found = []
    for number in here:
        context.budget.check()
        found.append(_place_at(context, things, number, context.window.end))
    return Words(
        tuple({word.text: word for where in found for word in where.items}.values()),
        things.only(here),
        support=tuple(row for where in found for row in where.support),
        note=found[0].note if len(found) == 1 else "",
    )


@operation("where {0:the} is")
def place(context: Context, things: Things) -> Words:
    """Where one thing is. It is ambiguous if several are in different places."""
    found = places(context, things)
    if len(found.items) > 1:
        several = listed([word.text for word in found.items[:3]])
        raise NoAnswerError.ambiguous(f"there are {phrase_of(things, 's')} {several}; say which")
    return found


@operation("when {0:the} was last seen", weighs_doubt=True)
def last_seen(context: Context, things: Things) -> Number:
    """When one of them was last in view."""
    number = _most_recent(context, things)
    time = float(context.last_seen[number])
    note = f"{context.name(number)} was last seen at {seconds(time)}"
    return Number(time, float(things.p[number]), SECONDS, things.only([number]), note=note)


@operation("the present time")
def now(context: Context) -> Number:
    """The end of the window."""
    return Number(context.window.asked_end, unit=SECONDS)
