"""Yes, no and unknown, and choosing between alternatives."""

import numpy as np

from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.english import listed, none_of, phrase_of
from ns_reasoner_ros.reasoning.operations.order import never
from ns_reasoner_ros.reasoning.registry import operation
from ns_reasoner_ros.reasoning.values import LIKELY, Doubt, Events, Things, Truth, Word, Words, made_total
from ns_reasoner_ros.reasoning.weighing import weigh_found
from ns_reasoner_ros.reasoning.words import main_word


def _doubt_of_a_yes(doubt: Doubt | None) -> Doubt | None:
    return doubt if doubt and doubt.total else None


@operation("there is {0:a}", weighs_doubt=True)
def exists(context: Context, things: Things) -> Truth:
    """Whether there is any."""
    if things.best >= LIKELY:
        p = weigh_found(context, things)
        return Truth(p, things, support=things.evidence(), doubt=_doubt_of_a_yes(things.doubt))
    note = things.note or none_of(things)
    p = max(things.best, context.chance_missed(things))
    return Truth(p, note=note, support=things.support, doubt=things.doubt)


@operation("{0}", weighs_doubt=True)
def happened(context: Context, events: Events) -> Truth:
    """Whether there is any."""
    if events.best >= LIKELY:
        return Truth(events.best, support=events.evidence(1), doubt=_doubt_of_a_yes(events.doubt))
    note = never(events)
    support = events.support or events.evidence(1)
    p = max(events.best, context.chance_missed(events))
    return Truth(p, note=note, support=support, doubt=events.doubt)


@operation("every {0} is {1:a}")
def every(context: Context, things: Things, others: Things) -> Truth:
    """Whether there are some, and all of them are among `others`."""
    if not things.likely():
        return exists(context, things)
    exceptions = np.minimum(things.p, np.where(others.p >= things.p, 0, 1 - others.p))
    worst = 1 + int(exceptions[1:].argmax())
    if exceptions[worst] >= LIKELY:
        note = f"{context.name(worst)} is not {phrase_of(others, 'a')}"
        return Truth(1 - float(exceptions[worst]), things.only([worst]), note=note)
    return Truth(min(things.best, 1 - float(exceptions[worst])), things, support=others.evidence())


@operation("it is not so that {0}")
def negate(context: Context, truth: Truth) -> Truth:
    """The opposite. Unknown stays unknown."""
    # Exactly one half counts as yes, so its opposite must fall just short.
    return Truth(
        1 - truth.p if truth.p != LIKELY else LIKELY - 1e-9,
        truth.about,
        note=truth.note,
        support=truth.support,
    )


def _combined(p: float, parts: list[Truth]) -> Truth:
    notes = [part.note for part in parts]
    return Truth(
        p,
        support=tuple(row for part in parts for row in part.support),
        note=", and ".join(notes) if all(notes) else "",
        doubt=next((part.doubt for part in parts if part.doubt), None),
    )


def _decided_by(wanted: bool, *parts: Truth) -> list[Truth]:
    """The parts that settle the matter alone, or else all of them."""
    return [part for part in parts if (part.p >= LIKELY) == wanted and not part.doubt] or list(parts)


@operation("{0}, and {1}", weighs_doubt=True)
def all_of(context: Context, one: Truth, other: Truth) -> Truth:
    """Both. One certain "no" decides it, even if the other is unknown."""
    return _combined(min(one.p, other.p), _decided_by(False, one, other))


@operation("{0}, or {1}", weighs_doubt=True)
def any_of(context: Context, one: Truth, other: Truth) -> Truth:
    """Either. One certain "yes" decides it, even if the other is unknown."""
    return _combined(max(one.p, other.p), _decided_by(True, one, other))


@operation("either {0}, or {1}, but not both", weighs_doubt=True)
def xor(context: Context, one: Truth, other: Truth) -> Truth:
    """Exactly one."""
    sure = min(max(each.p, 1 - each.p) for each in (one, other))
    differ = (one.p >= LIKELY) != (other.p >= LIKELY)
    return _combined(sure if differ else min(1 - sure, LIKELY - 1e-9), [one, other])


@operation("{0} is the same as {1}")
def same_words(context: Context, one: Words, other: Words) -> Truth:
    """Whether two values, or two actions, are the same."""
    own, theirs = ({main_word("verbs", text.lower()) for text in it.likely()} for it in (one, other))
    sure = min((word.p for word in one.items + other.items if word.p >= LIKELY), default=1.0)
    note = f"one is {listed(one.likely()) or 'nothing'}, and the other {listed(other.likely()) or 'nothing'}"
    return Truth(
        sure if own and own == theirs else 1 - sure,
        note=note,
        support=one.support + other.support,
        doubt=made_total(one.doubt or other.doubt),
    )


@operation("whether {1}")
def option(context: Context, text: str, truth: Truth) -> Words:
    """A word that is the answer if `truth` holds."""
    note = truth.note or ("" if truth.support else phrase_of(truth))
    return Words((Word(text, truth.p),), truth.about, note=note, support=truth.support)


@operation("{0} or {1}", weighs_doubt=True)
def choose(context: Context, one: Words, other: Words) -> Words:
    """The options that hold, or "neither"."""
    held = [each for each in (one, other) if each.likely()]
    if held:
        support = tuple(row for each in held for row in each.support)
        found = Words(one.items + other.items, held[0].about, truth=True, support=support, note=held[0].note)
        return found.but(doubt=next((each.doubt for each in held if each.doubt), None))
    p = 1 - max((word.p for word in one.items + other.items), default=0.0)
    note = ", and ".join(dict.fromkeys(filter(None, (one.note, other.note))))
    return Words((Word("neither", p),), truth=False, note=note, doubt=made_total(one.doubt or other.doubt))
