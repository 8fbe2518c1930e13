"""From English to a program, or to the word that stands in the way."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, islice, product
from typing import Any

import ns_reasoner_ros.language.grammar  # noqa: F401 (registers the rules)
from ns_reasoner_ros.language.chart import LITERALS, Chart, Match, Tags, rivals
from ns_reasoner_ros.language.lexicon import Lexicon
from ns_reasoner_ros.language.meanings import (
    FOUND_IN_EVENTS,
    IT,
    THE_ROBOT,
    THEY,
    NotUnderstoodError,
    NounPhrase,
)
from ns_reasoner_ros.language.references import resolved
from ns_reasoner_ros.language.spelling import mendings
from ns_reasoner_ros.language.tagging import is_known, tag, without_opening, words_in
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.reasoning.inflection import base_form
from ns_reasoner_ros.reasoning.program import Program, call

_MAX_SPELLINGS = 24
_MAX_SUSPECTS = 4
_MAX_RIVAL_COST = 5.0
"""Above the best reading's. Costlier ones are seldom English."""
_QUESTION_OPENERS = {
    "what",
    "which",
    "who",
    "where",
    "when",
    "how",
    "did",
    "does",
    "do",
    "is",
    "are",
    "was",
    "were",
}
_PRESENT_WORDS = {"is", "are", "do", "does", "can"}
_PAST_WORDS = {"was", "were", "did", "had", "been", "seen"}
_FINDERS = ("events", "ongoing")
_ABOUT_THE_PAST = ("place", "places", "last_place", "last_seen", "gone")


@dataclass(frozen=True, slots=True)
class Understanding:
    program: Program
    corrections: tuple[tuple[str, str], ...] = ()
    """Each word that was taken for a typing error, and what it was read as."""
    rivals: Callable[[], Iterable[Program]] = tuple
    """Finds what else the words might mean, the likeliest first."""


def understand(text: str, lexicon: Lexicon, budget: Budget, topic: Program | None = None) -> Understanding:
    """Raises `NotUnderstoodError`, naming the word at fault. `topic` is what "it" may mean."""
    typed = words_in(text)
    if corrected := _corrected(typed, lexicon, budget):
        return corrected
    tags = tag(typed, lexicon)
    chart = Chart(typed, tags, budget)
    words, reading = typed, chart.whole("Sentence")
    for words in () if reading else _rearranged(typed, tags):
        if reading := Chart(words, tag(words, lexicon), budget).whole("Sentence"):
            break
    if not reading:
        raise _fault(typed, chart.reached, lexicon, budget)
    best = reading

    def program_of(reading: Match) -> Program:
        program = _finished(_about(topic, reading.meaning(), typed), typed)
        _check_new_verbs(program, [word for word in typed if not is_known(word, lexicon)])
        return program

    def others() -> Iterator[Program]:
        for rival in rivals(best, "Sentence", words, tag(words, lexicon), budget):
            with suppress(NotUnderstoodError):
                if rival.cost <= best.cost + _MAX_RIVAL_COST:
                    yield program_of(rival)

    return Understanding(program_of(best), rivals=others)


def _about(topic: Program | None, program: Program, words: Sequence[str]) -> Program:
    if topic is None:
        return program
    program = program.replace(IT, topic)
    return program.replace(THEY, topic) if "they" in words else program


def _check_new_verbs(program: Program, strangers: list[str]) -> None:
    """A person may do what nobody has a word for, but "the cup resembles the jar" tells of no action."""
    for word in strangers:
        for step in program.walk():
            if (
                step.op in _FINDERS
                and str(step.args[0]).split()[0] == base_form(word)
                and not NounPhrase(step.child(1)).may_be_someone
            ):
                raise NotUnderstoodError(f'I cannot place the word "{word}"')


def _fault(typed: list[str], reached: int, lexicon: Lexicon, budget: Budget) -> NotUnderstoodError:
    """The word at fault is the one that the question works without, or else where the parser stopped."""
    strangers = [place for place, word in enumerate(typed[: reached + 1]) if not is_known(word, lexicon)]
    suspects = [
        place
        for place in dict.fromkeys([*strangers, reached, reached - 1, reached - 2])
        if 0 <= place < len(typed)
    ]
    for place in suspects[:_MAX_SUSPECTS]:
        if typed[place] in LITERALS:
            continue  # Without "the" or "same" it may parse, but would ask something else.
        rest = typed[:place] + typed[place + 1 :]
        if reading := Chart(rest, tag(rest, lexicon, guess=False), budget).whole("Sentence"):
            with suppress(NotUnderstoodError):
                _finished(reading.meaning(), rest)
                return NotUnderstoodError(
                    f'I cannot place the word "{typed[place]}"', " ".join(rest).capitalize() + "?"
                )
    if not strangers and reached >= len(typed):
        return NotUnderstoodError(
            f'the question stops short at "{typed[-1]}"' if typed else "the question has no words"
        )
    return NotUnderstoodError(f'I cannot place the word "{typed[suspects[0]]}"')


def read_phrase(symbol: str, text: str, lexicon: Lexicon, budget: Budget) -> Any:
    """The meaning of `text` as one of the grammar's symbols, or None."""
    words = words_in(text)
    reading = Chart(words, tag(words, lexicon), budget).whole(symbol)
    return reading and reading.meaning()


def _rearranged(words: list[str], tags: Sequence[Tags]) -> Iterator[list[str]]:
    """ "After sitting down, what did they take?" is read from "what" on, and "the the" as "the"."""
    starts = (place for place, word in enumerate(words) if place and word in _QUESTION_OPENERS)
    if words and words[0] not in _QUESTION_OPENERS - {"when"}:
        opens_an_adjunct = {"Order", "Preposition", "$exactly", "$all"}.intersection(tags[0])
        yield from (words[start:] + words[:start] for start in islice(starts, 3 if opens_an_adjunct else 0))
    # An apostrophe and an "s" may be "is", as in "what colour's the cup".
    yield from ([*words[:at], "is", *words[at + 1 :]] for at, word in enumerate(words) if word == "s")
    if len(once := [word for word, _ in groupby(words)]) < len(words):
        yield once


def respellings(
    typed: list[str], lexicon: Lexicon, also_known: Set[str] = frozenset()
) -> Iterator[tuple[str, ...]]:
    strangers = {word for word in typed if word not in also_known and not is_known(word, lexicon)}
    near = {word: sorted(mendings(word, lexicon, also_known)) for word in strangers}
    if any(near.values()):
        yield from islice(product(*(near.get(word) or [word] for word in typed)), _MAX_SPELLINGS)


def _corrected(typed: list[str], lexicon: Lexicon, budget: Budget) -> Understanding | None:
    """The one reading that mending slips gives, if there is just one."""
    found: dict[Program, tuple[float, tuple[str, ...]]] = {}
    for words in respellings(typed, lexicon):
        # Before a noun, "chipped" is more likely a description that nothing knows than a slip for "chopped".
        tags = [
            found if word == as_typed else {name: it for name, it in found.items() if name != "Participle"}
            for found, word, as_typed in zip(tag(words, lexicon), words, typed, strict=True)
        ]
        if reading := Chart(words, tags, budget).whole("Sentence"):
            try:
                found.setdefault(_finished(reading.meaning(), words), (reading.cost, words))
            except NotUnderstoodError:
                continue
    if not found:
        return None
    lowest = min(cost for cost, _ in found.values())
    (program, words), *others = (
        (program, words) for program, (cost, words) in found.items() if cost < lowest + 1
    )
    changes = [(before, after) for before, after in zip(typed, words, strict=True) if before != after]
    if others:
        slip, one, other = next(it for it in zip(typed, words, others[0][1], strict=True) if it[1] != it[2])
        raise NotUnderstoodError(f'"{slip}" may be "{one}" or "{other}"')
    return Understanding(program, tuple(changes))


def _finished(program: Program, words: Sequence[str]) -> Program:
    program = resolved(program)
    if "i" in words and "robot" not in words and is_past(words):
        program = program.replace(THE_ROBOT, call("speaker"))
    unmarked = "was" if "events(" in program.text else "is"
    return in_tense(program, present=not is_past(words, unmarked))


def is_past(words: Sequence[str], unmarked: str = "is") -> bool:
    marked = (word for word in without_opening(words) if word in _PRESENT_WORDS or word in _PAST_WORDS)
    return next(marked, unmarked) in _PAST_WORDS


def in_tense(program: Program, *, present: bool, in_event: bool = False) -> Program:
    """In the present, things are those that are there now. In the past, "the cup" is any cup."""
    if program.op in ("things", "named", "anyone"):
        return call("present", program) if present else program
    if program.op == "the" and (in_event or (not present and program.child().op in ("things", "having"))):
        return in_tense(program.child(), present=present, in_event=in_event)
    if program.op in (*_FINDERS, *FOUND_IN_EVENTS, "role", *_ABOUT_THE_PAST):
        return program.map(lambda child: in_tense(child, present=False, in_event=True))
    if program.op == "attribute" and program.child().op == "the":
        inner = in_tense(program.child().child(), present=present, in_event=in_event)
        return call("attribute", call("the", inner), *program.args[1:])
    changed = program.map(lambda child: in_tense(child, present=present, in_event=in_event))
    if present and program.op in ("in_state", "relate") and "present(" not in changed.child().text:
        return call(changed.op, call("present", changed.child()), *changed.args[1:])
    return changed
