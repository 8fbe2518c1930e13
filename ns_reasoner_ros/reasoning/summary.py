"""A value in a few words: as a step of the trace, and as the short answer."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.glossary import label_names, noun_names
from ns_reasoner_ros.reasoning.inflection import base_form
from ns_reasoner_ros.reasoning.narration import fact_text
from ns_reasoner_ros.reasoning.operations.intervals import best_overlapping
from ns_reasoner_ros.reasoning.program import Program
from ns_reasoner_ros.reasoning.values import (
    LIKELY,
    Events,
    Ints,
    Number,
    Things,
    Truth,
    Value,
    Words,
    certainty,
)
from ns_reasoner_ros.reasoning.window import seconds
from ns_reasoner_ros.reasoning.words import THING, main_word
from ns_reasoner_ros.world.facts import PERSON, FactKind

NONE_FOUND = ("nothing", "nobody")

_SHOWN_IN_A_STEP = 3
_MOST_TOLD = 20
_TAKEN_WITHIN_SEC = 1.0


@dataclass(frozen=True, slots=True)
class Outcome:
    """A value as a short answer, with its confidence and the rows that support it."""

    text: str
    confidence: float
    found: bool = True
    """False for "nothing", which any doubt undoes. What was found stands unless the doubt is total."""
    support: tuple[int, ...] = ()
    about: Things | None = None
    truth: bool | None = None
    number: float | None = None
    leaves_out_unsure: bool = False
    """Whether likely events were left out for being under the floor."""


def outcome_of(context: Context, value: Value) -> Outcome:
    """The short answer that a value gives."""
    if isinstance(value, Truth):
        holds = value.p >= LIKELY
        return Outcome(
            "yes" if holds else "no", max(value.p, 1 - value.p), False, value.support, value.about, holds
        )
    if isinstance(value, Number):
        return Outcome(_spell_number(value), value.p, False, value.support, value.about, number=value.value)
    if isinstance(value, Words):
        p = np.array([word.p for word in value.items])
        if not value.likely():
            return _nothing(context, value, float(p.max(initial=0.0)))
        return Outcome(", ".join(value.likely()), certainty(p), True, value.support, value.about, value.truth)
    assert isinstance(value, Things | Events)
    if value.best < LIKELY:
        return _nothing(context, value, value.best)
    if isinstance(value, Things):
        words = _words_for(context, value)
        return Outcome(", ".join(words), min(words.values()), True, value.evidence(), value)
    return _what_happened(context, value)


def _what_happened(context: Context, events: Events) -> Outcome:
    likely, floor = events.likely(), context.settings.min_confidence
    # Only what is sure is told, or one doubtful step would withhold it all.
    sure = likely.take(likely.p >= floor) if likely.best >= floor else likely
    told = _without_minor(context, sure) if context.has_cameras else sure
    latest = _latest(context, told)
    doer_is_named = events.source is not None and events.source.child(1).op == "named"
    actions = dict.fromkeys(_action(context, row, doer_is_named) for row in latest.rows.tolist())
    more = ["and earlier actions"] if len(told.rows) > len(latest.rows) else []
    text, is_cut = ", ".join([*actions, *more]), len(sure.rows) < len(likely.rows)
    return Outcome(text, float(latest.p.min()), support=latest.evidence(), leaves_out_unsure=is_cut)


def _has_verb(context: Context, events: Events, *verbs: str) -> NDArray[np.bool_]:
    return np.isin(context.columns.predicate[events.rows], context.predicates_of(frozenset(verbs)))


def _without_minor(context: Context, events: Events) -> Events:
    """Walking, and the holding and carrying that follow a take, are told only if there is nothing else."""
    holds, takes = (events.take(_has_verb(context, events, verb)) for verb in ("hold", "take"))
    begun = holds.take(best_overlapping(context, holds, takes, "object", _TAKEN_WITHIN_SEC).p > 0)
    is_implied = _has_verb(context, events, "hold", "carry") & np.isin(events.objects, begun.objects)
    is_minor = is_implied | _has_verb(context, events, "walk")
    return events if is_minor.all() else events.take(~is_minor)


def _latest(context: Context, events: Events) -> Events:
    """In order of time. A fall is kept however much has happened since."""
    starts = context.starts(events.rows)
    kept = np.lexsort((starts, _has_verb(context, events, "fall")))[-_MOST_TOLD:]
    return events.take(kept[np.argsort(starts[kept], kind="stable")])


def _are_persons(step: Program) -> bool:
    if step.op in ("subjects", "objects"):
        finder = next(inner for inner in step.walk() if inner.op in ("events", "ongoing", "changes"))
        return bool(finder.args) and _are_persons(finder.child(1 if step.op == "subjects" else 2))
    narrowed = step.args[-1 if step.op == "fillers" else 0] if step.args else None
    return (
        _are_persons(narrowed) if isinstance(narrowed, Program) else step.op == "anyone" or narrowed == PERSON
    )


def _nothing(context: Context, value: Value, best: float) -> Outcome:
    asks_who = value.program and isinstance(value, Things) and _are_persons(value.program)
    return Outcome(
        NONE_FOUND[bool(asks_who)], 1 - max(best, context.chance_missed(value)), False, value.support
    )


def _spell_number(number: Number) -> str:
    return seconds(number.value) if number.unit else f"{number.value:.12g}"


def _words_for(context: Context, things: Things) -> dict[str, float]:
    """Each word once. "Which cup?" is not answered by "cup", so there a name, colour or size is added."""
    noun = things.noun or THING
    synonyms = {name for name in noun_names(noun) if main_word("nouns", name) == main_word("nouns", noun)}
    words: dict[str, float] = {}
    says_nothing: dict[str, bool] = {}
    for number in things.likely():
        entity, word = context.entity(number), context.word_for(number)
        if word not in says_nothing:
            says_nothing[word] = noun != THING and not synonyms.isdisjoint(label_names(word))
        if says_nothing[word]:
            mark = entity.attributes.get("color", entity.attributes.get("size"))
            word = entity.name or (f"{mark} {word}" if isinstance(mark, str) else word)
        words[word] = max(words.get(word, 0.0), things.p[number])
    return words


def _action(context: Context, row: int, doer_is_named: bool) -> str:
    """With its verb in the base form, and without its subject where that says nothing."""
    fact, subject, obj = (
        context.fact(row),
        context.columns.subject.item(row),
        context.columns.object.item(row),
    )
    verb = base_form(fact.predicate) if fact.kind is FactKind.RELATION else fact.predicate
    doer = context.word_for(subject) if subject and not doer_is_named else PERSON
    return " ".join(
        filter(None, [doer if doer != PERSON else "", verb, context.word_for(obj) if obj else ""])
    )


def summarise(context: Context, value: Value) -> str:
    """A value as the trace shows it."""
    if isinstance(value, Things):
        likely: Ints = (value.p[1:] >= LIKELY).nonzero()[0] + 1
        shown = [context.entity(number).id for number in likely[:_SHOWN_IN_A_STEP].tolist()]
    elif isinstance(value, Events):
        likely = (value.p >= LIKELY).nonzero()[0]
        shown = [_timed_text(context, row) for row in value.rows[likely[:_SHOWN_IN_A_STEP]].tolist()]
    else:
        outcome = outcome_of(context, value)
        return "unknown" if value.doubt and (value.doubt.total or not outcome.found) else outcome.text
    more = f" and {len(likely) - len(shown)} more" if len(likely) > len(shown) else ""
    return (", ".join(shown) or "none") + more + (f" ({value.doubt.cause.value})" if value.doubt else "")


def _timed_text(context: Context, row: int) -> str:
    start = context.fact(row).start
    return fact_text(context, row) + ("" if start is None else f" at {seconds(start)}")
