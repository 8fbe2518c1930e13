"""Yes, no and unknown, and choosing between alternatives."""

import numpy as np

from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.english import listed, none_of, phrase_of
from ns_reasoner_ros.reasoning.operations.order import never
from ns_reasoner_ros.reasoning.registry import operation
from ns_reasoner_ros.reasoning.values import (
    JUST_UNDER_LIKELY,
    LIKELY,
    Events,
    Things,
    Truth,
    Value,
    Word,
    Words,
    made_total,
)
from ns_reasoner_ros.reasoning.weighing import weigh_found
from ns_reasoner_ros.reasoning.words import main_word

_CALIBRATED = ("events", "ongoing", "before", "after")
"""After any further step, a wrong answer is not one calibrator's fault."""


def _yes(p: float, found: Value) -> Truth:
    return Truth(p, doubt=found.doubt if found.doubt and found.doubt.total else None)


def _no(context: Context, found: Things | Events) -> Truth:
    p, missed = max(found.best, context.chance_missed(found)), found.missed
    return Truth(
        p, doubt=found.doubt, weighing=missed.weighing if missed and missed.probability >= p else None
    )


@operation("there is {0:a}", weighs_doubt=True)
def exists(context: Context, things: Things) -> Truth:
    """Whether there is any."""
    if things.best >= LIKELY:
        p, weighing = weigh_found(context, things)
        return _yes(p, things).but(about=things, support=things.evidence(), weighing=weighing)
    if things.is_ruled_out and not (things.doubt and things.doubt.total):
        return Truth(0.0, note=things.note, support=things.support)
    return _no(context, things).but(note=things.note or none_of(things), support=things.support)


@operation("{0}", weighs_doubt=True)
def happened(context: Context, events: Events) -> Truth:
    """Whether there is any."""
    if events.best >= LIKELY:
        truth = _yes(events.best, events).but(support=events.evidence(1), weighing=events.weighing)
    else:
        truth = _no(context, events).but(note=never(events), support=events.support or events.evidence(1))
    return truth if events.program and events.program.op in _CALIBRATED else truth.but(weighing=None)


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
    p = 1 - truth.p if truth.p != LIKELY else JUST_UNDER_LIKELY
    return Truth(p, truth.about, note=truth.note, support=truth.support)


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
    sure = min(max(part.p, 1 - part.p) for part in (one, other))
    differ = (one.p >= LIKELY) != (other.p >= LIKELY)
    return _combined(sure if differ else min(1 - sure, JUST_UNDER_LIKELY), [one, other])


@operation("{0} is the same as {1}")
def same_words(context: Context, one: Words, other: Words) -> Truth:
    """Whether two values, or two actions, are the same."""
    own, theirs = ({main_word("verbs", text.lower()) for text in words.likely()} for words in (one, other))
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
    held = [words for words in (one, other) if words.likely()]
    if held:
        support = tuple(row for words in held for row in words.support)
        found = Words(one.items + other.items, held[0].about, truth=True, support=support, note=held[0].note)
        return found.but(doubt=next((words.doubt for words in held if words.doubt), None))
    p = 1 - max((word.p for word in one.items + other.items), default=0.0)
    note = ", and ".join(dict.fromkeys(filter(None, (one.note, other.note))))
    return Words((Word("neither", p),), truth=False, note=note, doubt=made_total(one.doubt or other.doubt))
