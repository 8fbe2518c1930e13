"""Multiple choice: each choice is read as a program of its own, and tried against the question's value."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ns_reasoner_ros.language.lexicon import Lexicon
from ns_reasoner_ros.language.parse import parse_phrase
from ns_reasoner_ros.language.phrases import general_phrases
from ns_reasoner_ros.language.references import resolved
from ns_reasoner_ros.language.tagging import number_in
from ns_reasoner_ros.language.tokens import words_in
from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.executor import Executor
from ns_reasoner_ros.reasoning.inflection import base_form, singular
from ns_reasoner_ros.reasoning.program import Program
from ns_reasoner_ros.reasoning.summary import Outcome, outcome_of
from ns_reasoner_ros.reasoning.values import (
    LIKELY,
    Events,
    NoAnswerError,
    NotUnderstoodError,
    Things,
    Value,
    Words,
)
from ns_reasoner_ros.reasoning.words import main_word

_NONE_OF_THEM = ("nothing", "none", "nobody", "no one", "neither", "none of above", "none of these")


class _Support(NamedTuple):
    """Ordered so that the best supported is the greatest."""

    p: float
    inside_window: float = 0.0
    rows: tuple[int, ...] = ()


def for_choices(program: Program) -> Program:
    """The choices say which events are meant, so the nearest in time need not be picked."""
    if program.op in ("closest", "the", "presumed"):
        return for_choices(program.child())
    return program.map(for_choices) if program.op in ("objects", "subjects", "fillers", "verbs") else program


def choose(executor: Executor, value: Value, choices: tuple[str, ...], lexicon: Lexicon) -> Outcome:
    """The choice that the value supports best."""
    outcome = outcome_of(executor.context, value)
    supports = [_support(executor, value, outcome, choice, lexicon) for choice in choices]
    best = max(range(len(choices)), key=lambda place: supports[place][:2])
    if supports[best].p == 0:
        if value.doubt:
            raise NoAnswerError(value.doubt.reason, value.doubt.cause)
        because = value.note if value.baseless else f'the answer is "{outcome.text}"'
        raise NoAnswerError(f"none of the choices holds, as {because}", Cause.FALSE_PREMISE)
    p, _, rows = supports[best]
    about = outcome.about if not rows else None
    return replace(outcome, text=choices[best], confidence=p, support=rows or outcome.support, about=about)


def _support(executor: Executor, value: Value, outcome: Outcome, choice: str, lexicon: Lexicon) -> _Support:
    context = executor.context
    events = (
        value if isinstance(value, Events) else value.events if isinstance(value, Things | Words) else None
    )
    if isinstance(value, Things):
        things = _run(executor, "Np", choice, lexicon)
        if isinstance(things, Things) and things.best:
            p = np.minimum(things.p, value.p)
            if events is None:
                return _Support(float(p.max()))
            return _of_events(context, events.weighted(np.minimum(events.p, p[events.objects])))
    elif events is not None:
        named = _run(executor, "ActionChoice", choice, lexicon)
        if isinstance(named, Events) and named.best:
            return _of_events(context, events.take(np.isin(events.rows, named.likely().rows)))
    return _Support(outcome.confidence if _says(choice, outcome) else 0.0)


def _run(executor: Executor, symbol: str, choice: str, lexicon: Lexicon) -> Value | None:
    try:
        meaning = parse_phrase(choice, lexicon, executor.context.budget, symbol)
        return meaning and executor.run(resolved(meaning.any if symbol == "Np" else meaning.events()))
    except NotUnderstoodError:
        return None


def _of_events(context: Context, events: Events) -> _Support:
    if not len(events.rows):
        return _Support(0.0)
    best = events.take(events.p == events.best)
    starts, ends = context.starts(best.rows).clip(-1e9), context.ends(best.rows).clip(None, 1e9)
    inside = np.minimum(ends, context.window.asked_end) - np.maximum(starts, context.window.start)
    share = (inside + 1e-6) / (ends - starts + 1e-6)
    return _Support(events.best, float(share.max()), best.take(share == share.max()).evidence(1))


def canonical(text: str) -> str:
    """So that "The mugs." is "cup", "two" is "2" and "shiny" is "metal"."""
    phrase = " ".join(word for word in words_in(text) if word not in ("a", "an", "the"))
    for entry in general_phrases().by_opening.get((phrase,), ()):
        if entry.category == "Value" and isinstance(entry.meaning, tuple):
            return str(entry.meaning[1])
    if (number := number_in(phrase)) and number[0] == "Count":
        return str(number[1])
    phrase = phrase.removesuffix(" times").removesuffix(" seconds").removesuffix(" s")
    return "nothing" if phrase in _NONE_OF_THEM else base_form(main_word("nouns", singular(phrase)))


def _says(choice: str, outcome: Outcome) -> bool:
    said = canonical(choice)
    if outcome.truth is not None and said in map(
        canonical, ("yes", "true") if outcome.truth else ("no", "false")
    ):
        return True
    return outcome.confidence >= LIKELY and said in map(canonical, [outcome.text, *outcome.text.split(", ")])
