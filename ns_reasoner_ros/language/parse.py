"""From English to its Readings, the likeliest first. They come one by one, as most callers need one."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import Enum
from itertools import chain
from typing import Any, Literal, NamedTuple, overload

import ns_reasoner_ros.language.grammar  # noqa: F401 (registers the rules)
from ns_reasoner_ros.language.chart import Chart, Match, TaggedText
from ns_reasoner_ros.language.faults import fault_in_instruction, fault_in_question, fault_in_steps
from ns_reasoner_ros.language.grammar.procedure_questions import KEY_WORDS
from ns_reasoner_ros.language.lexicon import Lexicon
from ns_reasoner_ros.language.meanings import ANYTHING, NounPhrase, doers_in
from ns_reasoner_ros.language.readings import Corrections, Instruction, Query, QuestionReading, Reading, Steps
from ns_reasoner_ros.language.references import PRONOUNS, Afterwards, completed
from ns_reasoner_ros.language.rephrasing import (
    completions,
    in_the_present,
    rearrangements,
    reworded,
    with_verb_for_s,
    without_remaining,
)
from ns_reasoner_ros.language.spelling import respellings
from ns_reasoner_ros.language.tagging import is_english, is_known
from ns_reasoner_ros.language.tense import asks_about_now, is_past
from ns_reasoner_ros.language.tokens import PAUSES, tokens_in
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.reasoning.inflection import base_form
from ns_reasoner_ros.reasoning.program import Program, ProgramError, looks_like_program, read_program
from ns_reasoner_ros.reasoning.registry import check_types
from ns_reasoner_ros.reasoning.values import NotUnderstoodError, WordMatching
from ns_reasoner_ros.world.facts import PERSON

# The chance that a mended word is the one that was meant. One that is English as typed may be no slip at all.
_MENDED, _MENDED_ENGLISH = 0.97, 0.85
_TERSE = 0.9
"""The chance that the words which a terse question left out are the ones supplied."""
_MAX_RIVAL_COST = 5.0
"""Above the best match's. Costlier ones are seldom English."""


class Expected(Enum):
    """What kind of text it is, as the grammar's symbol."""

    QUESTION = "Sentence"
    STEPS = "Supposed"
    GOAL = "Goal"
    INSTRUCTION = "Instruction"


class _Spelling(NamedTuple):
    """The words as typed, or with their slips mended, and their matches."""

    chart: Chart
    corrections: Corrections = ()
    probability: float = 1.0

    def reading(self, meaning: Any) -> Reading[Any]:
        probability = self.probability
        for typed, _ in self.corrections:
            probability *= _MENDED_ENGLISH if is_english(typed) else _MENDED
        return Reading(meaning, probability, self.corrections)


@overload
def parse(
    text: str, lexicon: Lexicon, budget: Budget, expected: Literal[Expected.STEPS, Expected.GOAL]
) -> Iterator[Reading[Steps]]: ...
@overload
def parse(
    text: str, lexicon: Lexicon, budget: Budget, expected: Literal[Expected.INSTRUCTION]
) -> Iterator[Reading[Instruction]]: ...
@overload
def parse(
    text: str, lexicon: Lexicon, budget: Budget, *, afterwards: Afterwards | None = None
) -> Iterator[QuestionReading]: ...
def parse(
    text: str,
    lexicon: Lexicon,
    budget: Budget,
    expected: Expected = Expected.QUESTION,
    afterwards: Afterwards | None = None,
) -> Iterator[Reading[Any]]:
    """If the words as they stand have no meaning, it ends with a `NotUnderstoodError` that says why."""
    try:
        if expected is Expected.INSTRUCTION:
            yield _instruction(text, lexicon, budget)
        elif expected is not Expected.QUESTION:
            yield from _steps(text, lexicon, budget, expected.value)
        elif looks_like_program(text):
            yield Reading(Query(read_program(text)))
        else:
            yield from _questions(text, lexicon, budget, afterwards)
    except ProgramError as error:
        raise NotUnderstoodError(str(error).removesuffix("."), is_final=True) from error
    except RecursionError as error:
        raise NotUnderstoodError("it is nested too deeply; give it in parts", is_final=True) from error


def parse_phrase(text: str, lexicon: Lexicon, budget: Budget, symbol: str = "Np") -> Any:
    """The meaning of all of `text` as one of the grammar's symbols, or None."""
    match = Chart(lexicon.tagged(tokens_in(text, lexicon.ids)), budget).whole(symbol)
    return match and match.meaning()


def definite_phrases(text: str, lexicon: Lexicon, budget: Budget) -> Iterator[NounPhrase]:
    """Those in a text that a later "it" may point back to."""
    chart = Chart(lexicon.tagged(tokens_in(text, lexicon.ids)), budget)
    for start, word in enumerate(chart.text.words):
        if (word == "the" or "Name" in chart.text.tags[start]) and (
            matches := chart.starting("Simple", start)
        ):
            with suppress(NotUnderstoodError):
                yield matches[min(matches)].meaning()


def _spellings(tokens: Sequence[str], lexicon: Lexicon, budget: Budget) -> list[_Spelling]:
    """Those with slips mended, and last the words as typed."""
    found = []
    for mended in respellings(tokens, lexicon.phrases, lexicon.other_words(tokens)):
        corrections = tuple(pair for pair in zip(tokens, mended, strict=True) if pair[0] != pair[1])
        text = lexicon.tagged(mended)
        found.append(_Spelling(Chart(_without_participles(text, corrections), budget), corrections))
    return [*found, _Spelling(Chart(lexicon.tagged(tokens), budget))]


def _without_participles(text: TaggedText, corrections: Corrections) -> TaggedText:
    """Before a noun, "chipped" is more likely a description that nothing knows than a slip for "chopped"."""
    mended = {word for _, word in corrections}
    tags = [
        {name: matches for name, matches in found.items() if name != "Participle" or word not in mended}
        for word, found in zip(text.words, text.tags, strict=True)
    ]
    return text._replace(tags=tags)


def _meanings(matches: Sequence[Match], faults: list[NotUnderstoodError]) -> Iterator[Any]:
    for match in matches:
        try:
            yield match.meaning()
        except NotUnderstoodError as error:
            faults.append(error)


def _steps(text: str, lexicon: Lexicon, budget: Budget, symbol: str) -> Iterator[Reading[Steps]]:
    tokens = reworded(tokens_in(text, lexicon.ids))
    if _opens_with_a_stranger(tokens, lexicon):
        tokens[0] = "someone"
    spellings = _spellings(tokens, lexicon, budget)
    faults: list[NotUnderstoodError] = []
    others = (_Spelling(Chart(lexicon.tagged(other), budget)) for other in with_verb_for_s(tokens))
    for spelling in chain(spellings, others):
        if found := list(_meanings(spelling.chart.all_whole(symbol), faults)):
            yield from map(spelling.reading, found)
            return
    raise faults[0] if faults else fault_in_steps(spellings[-1].chart, lexicon)


def _instruction(text: str, lexicon: Lexicon, budget: Budget) -> Reading[Instruction]:
    tokens = ["do", *tokens_in(text, lexicon.ids)]  # It shows that a word which nothing knows is a verb.
    spellings = _spellings(tokens, lexicon, budget)
    # In "take widget", only an article would show that the word is a noun.
    with_article = ([*tokens[:at], "the", *tokens[at:]] for at in range(2, len(tokens)))
    terse = (_Spelling(Chart(lexicon.tagged(other), budget)) for other in with_article)
    for spelling in chain(spellings, terse):
        if match := spelling.chart.whole(Expected.INSTRUCTION.value):
            return spelling.reading(match.meaning())
    raise fault_in_instruction(spellings[-1].chart, lexicon)


def _opens_with_a_stranger(tokens: Sequence[str], lexicon: Lexicon) -> bool:
    """ "John removes the cube". Where there are people, a name that none has is a mistake."""
    if len(tokens) < 2 or PERSON in lexicon.phrases.words or not tokens[1].endswith(("s", "ed")):
        return False
    is_new = tokens[0] not in lexicon.other_words(tokens) and not is_known(tokens[0], lexicon.phrases)
    return is_new and base_form(tokens[1]) != tokens[1] and tokens[1] in lexicon.other_words(tokens)


def _questions(
    text: str, lexicon: Lexicon, budget: Budget, afterwards: Afterwards | None
) -> Iterator[QuestionReading]:
    if special := special_reading(text, lexicon, budget):
        yield special
        return
    tokens = tokens_in(text, lexicon.ids)
    if not (afterwards or KEY_WORDS.isdisjoint(tokens)) and (
        match := Chart(lexicon.tagged(tokens), budget).whole("ProcedureQuestion")
    ):
        yield Reading(match.meaning())
        return
    faults: list[NotUnderstoodError] = []
    hypotheticals = _hypotheticals(tokens, lexicon, budget, faults)
    if afterwards:
        yield from hypotheticals
        tokens = in_the_present(tokens, is_empty_handed=afterwards.is_empty_handed, added=afterwards.added)
        text = " ".join(tokens)
        if special := special_reading(text, lexicon, budget):
            yield special
            return
    elif _asks_what_is_left(tokens):
        tokens = without_remaining([token for token in tokens if token not in PAUSES])
    spellings = _spellings(tokens, lexicon, budget)
    queries = _queries(tokens, spellings, lexicon, budget, afterwards or Afterwards())
    try:
        best = next(queries, None)
    except NotUnderstoodError as error:
        best, faults[:] = None, [error]
    if best is None or _seems_to_suppose(spellings[-1].chart.text, best.meaning.program):
        yield from hypotheticals
    if best:
        yield best
        yield from queries
        # "What happens when I open the box?" may be about a recording, or about what would.
        yield from hypotheticals if tokens[:2] in (["what", "happens"], ["what", "changes"]) else ()
        return
    if special := special_reading(text, lexicon, budget, is_last_resort=True):
        yield special
    fault = faults[-1] if faults else fault_in_question(text, spellings[-1].chart, lexicon, budget)
    # The learned parser was never shown a pronoun that points back to a step.
    if lexicon.fallback and not fault.is_final and not (afterwards and PRONOUNS.intersection(tokens)):
        with budget.paused():  # It may load its networks.
            learned = lexicon.fallback.read(text, lexicon.phrases)
        yield from filter(None, [learned])
    raise fault


def special_reading(
    text: str, lexicon: Lexicon, budget: Budget, *, is_last_resort: bool = False
) -> QuestionReading | None:
    """The reading as a taught question or as one about a route, if there is one."""
    for tagger in lexicon.taggers:
        with budget.paused():  # It may load its rules.
            tagged = tagger.tag(text, is_last_resort=is_last_resort)
        if tagged and (match := Chart(tagged[0], budget).whole(tagger.symbol)) and match.cost < tagged[1]:
            if isinstance(meaning := match.meaning(), Program):
                # The step that finds a nearly spelt name says how sure that is.
                return Reading(Query(meaning), corrections=tagger.corrections(meaning))
            return Reading(meaning)
    return None


def _hypotheticals(
    tokens: Sequence[str], lexicon: Lexicon, budget: Budget, faults: list[NotUnderstoodError]
) -> Iterator[QuestionReading]:
    refusals: list[NotUnderstoodError] = []
    matches = Chart(lexicon.tagged(tokens), budget).all_whole("Hypothetical")
    yield from map(Reading, _meanings(matches, refusals))
    faults += [refusal for refusal in refusals if refusal.is_final]


def _asks_what_is_left(tokens: Sequence[str]) -> bool:
    is_a_deed = not {"who", "when"}.isdisjoint(tokens) or any(
        token in ("has", "have") or token.endswith("ed") for token in tokens[:3]
    )
    return not (is_a_deed or is_past(tokens) or {"left", "remain", "remains"}.isdisjoint(tokens))


def _seems_to_suppose(text: TaggedText, program: Program) -> bool:
    """ "What is on the table after I take the cup" asks about no time that was."""
    if is_past(text.words, "was" if not asks_about_now(program) else "is"):
        return False
    if text.words[0] == "with":  # "With the lid gone, ..."
        return True
    for at, (word, tags) in enumerate(zip(text.words[:-1], text.tags, strict=False)):
        is_the_askers = text.words[at + 1] in ("i", "we", "you")
        if ("$after" in tags and (is_the_askers or asks_about_now(program))) or (
            word == "when" and is_the_askers
        ):
            verbs = (
                found
                for found in text.tags[at + 1 :]
                if not {"BaseWord", "IngWord", "PastWord"}.isdisjoint(found)
            )
            is_perfect = not {"has", "have"}.isdisjoint(text.words[at : at + 4])
            return is_perfect or not {"BaseWord", "IngWord"}.isdisjoint(next(verbs, ()))
    return False


def _queries(
    tokens: Sequence[str],
    spellings: list[_Spelling],
    lexicon: Lexicon,
    budget: Budget,
    afterwards: Afterwards,
) -> Iterator[Reading[Query]]:
    """The best reading, if there is one, and then looser ones."""

    def program_of(match: Match, chart: Chart) -> Program:
        return completed(match.meaning(), chart.text.words, lexicon.phrases, afterwards)

    *mended, typed = spellings
    best: Match | None
    spelling: _Spelling | None
    found: dict[Program, tuple[Match, _Spelling]] = {}
    for spelling in mended:
        with suppress(NotUnderstoodError):
            if match := spelling.chart.whole("Sentence"):
                found.setdefault(program_of(match, spelling.chart), (match, spelling))
    if found:
        program, (best, spelling) = _the_one_mending(found)
    else:
        spelling = (
            typed if typed.chart.whole("Sentence") else _rephrased(tokens, typed.chart.text, lexicon, budget)
        )
        if not spelling or not (best := spelling.chart.whole("Sentence")):
            return
        program = program_of(best, spelling.chart)
    yield spelling.reading(Query(program))
    if lexicon.is_perceived:
        return
    # A question may take for granted something that a written description has put in other words.
    yield spelling.reading(Query(program, WordMatching.LOOSE))
    programs = [program]
    for rival in spelling.chart.rivals(best, "Sentence"):
        with suppress(NotUnderstoodError, ProgramError):
            other_program = program_of(rival, spelling.chart)
            # "After eating" is about the same person, and no reading may make it about anyone.
            keeps_the_doer = ANYTHING not in doers_in(other_program) - doers_in(program)
            is_near = rival.cost <= best.cost + _MAX_RIVAL_COST
            if is_near and keeps_the_doer and other_program not in programs and check_types(other_program):
                programs.append(other_program)
                yield spelling.reading(Query(other_program, WordMatching.LOOSE))
    yield from (spelling.reading(Query(each, WordMatching.LOOSER)) for each in programs)


def _rephrased(
    tokens: Sequence[str], typed: TaggedText, lexicon: Lexicon, budget: Budget
) -> _Spelling | None:
    if not typed.words:
        return None
    for other in rearrangements(tokens, typed.tags[0]):
        if (chart := Chart(lexicon.tagged(other), budget)).whole("Sentence"):
            return _Spelling(chart)
    if not all(is_known(word, lexicon.phrases) for word in typed.words):
        return None  # With words supplied and words guessed at, anything would parse.
    charts = (Chart(lexicon.tagged(other), budget) for other in completions(tokens, typed.tags))
    costs = [(match.cost, chart) for chart in charts if (match := chart.whole("Sentence"))]
    lowest = min((cost for cost, _ in costs), default=0.0)
    return next(
        (_Spelling(chart, probability=_TERSE) for cost, chart in costs if cost < lowest + _MAX_RIVAL_COST),
        None,
    )


def _the_one_mending(
    found: dict[Program, tuple[Match, _Spelling]],
) -> tuple[Program, tuple[Match, _Spelling]]:
    lowest = min(match.cost for match, _ in found.values())
    first, *others = (program for program, (match, _) in found.items() if match.cost < lowest + 1)
    if others:
        one, other = (dict(found[program][1].corrections) for program in (first, others[0]))
        slip = next(typed for typed in one if one[typed] != other[typed])
        raise NotUnderstoodError(f'"{slip}" may be "{one[slip]}" or "{other[slip]}"')
    return first, found[first]
