"""Questions with their programs: generated and labelled by the grammar, or read from a user's file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import ns_reasoner_ros.reasoning.operations  # noqa: F401 (registers them)
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.cases import json_object
from ns_reasoner_ros.evaluation.files import read_text
from ns_reasoner_ros.language.lexicon import Lexicon
from ns_reasoner_ros.language.parse import parse, parse_phrase
from ns_reasoner_ros.language.phrases import Phrases
from ns_reasoner_ros.language.readings import Query
from ns_reasoner_ros.language.tense import in_tense
from ns_reasoner_ros.language.tokens import words_in
from ns_reasoner_ros.learned.graph2seq.parser.decoding import MAX_STEPS
from ns_reasoner_ros.learned.graph2seq.parser.sentence import MAX_WORDS
from ns_reasoner_ros.learned.graph2seq.parser.steps import steps_of
from ns_reasoner_ros.learned.graph2seq.parser.training.wordings import Wordings, is_program
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.reasoning.inflection import known_verbs, plain
from ns_reasoner_ros.reasoning.program import Program, ProgramError, read_program
from ns_reasoner_ros.reasoning.registry import check_types
from ns_reasoner_ros.reasoning.values import NotUnderstoodError
from ns_reasoner_ros.reasoning.words import BE
from ns_reasoner_ros.schema import Schema, validate

_REFUSED_SHARE = 0.12
_NOISY_SHARE = 0.22
_MAX_WORDS = 26
_SMALL_WORDS = ("the", "a", "is", "are", "of", "that", "there", "was", "in", "to", "do", "does")
_MISTAKEN = {
    "is": ("are", "it", "in", "was"),
    "are": ("is", "were", "a"),
    "the": ("a", "he", "they", "this"),
    "there": ("their", "the", "they"),
    "than": ("then", "that"),
    "of": ("or", "if", "off", "on"),
    "many": ("may", "man", "much"),
    "what": ("which", "that", "hat"),
    "how": ("ho", "who", "now"),
    "as": ("a", "has", "than"),
    "was": ("were", "is", "as"),
    "does": ("do", "dose"),
    "have": ("has",),
    "a": ("an",),
}
MAX_PAIRS = 5000
_CATEGORY_OF_WORD = {"named": "Name", "since_mark": "Mark", "until_mark": "Mark"}


@dataclass(frozen=True)
class Example:
    """A question, its program, and the words of the world that it is about."""

    question: str
    program: Program | None
    """None if it is to be refused."""
    phrases: Phrases


def generated(wordings: Wordings, random: Random, *, held_out: bool) -> Iterator[Example]:
    """Questions without end, in only the ways of asking that are held out, or only the others."""
    while True:
        is_refused = not held_out and random.random() < _REFUSED_SHARE
        phrase = wordings.draw("Refusal" if is_refused else "Utterance", random)
        if phrase.is_held_out != held_out:
            continue
        words = wordings.reworded(phrase, random).split()
        if not 0 < len(words) <= _MAX_WORDS:
            continue
        try:
            # The courtesies around a question do not change its program.
            canonical = "" if is_refused else wordings.canonical(phrase.parts["Question"])
            program = None if is_refused else _label(canonical, wordings.world)
        except (ReasonerError, NotUnderstoodError):
            continue
        yield retyped(Example(" ".join(words), program, wordings.world), random)


def retyped(example: Example, random: Random) -> Example:
    """The example, now and then with a typing slip."""
    if random.random() >= _NOISY_SHARE:
        return example
    return replace(example, question=" ".join(_mistyped(example.question.lower().split(), random)))


def _label(canonical: str, phrases: Phrases) -> Program:
    budget = Budget(3600)

    def things(phrase: re.Match[str]) -> str:
        if not (meaning := parse_phrase(phrase[1], Lexicon(phrases), budget)):
            raise ReasonerError(f'The grammar cannot read "{phrase[1]}".')
        return str(meaning.one.text)

    if is_program(canonical):
        program = read_program(re.sub(r"\[(.*?)\]", things, canonical))
        program = in_tense(program, present="events(" not in program.text)
    else:
        program = _by_grammar(canonical, phrases)
    check_types(program)
    return program


def _by_grammar(question: str, phrases: Phrases) -> Program:
    readings = parse(question, Lexicon(phrases), Budget(3600))
    return next(reading.meaning.program for reading in readings if isinstance(reading.meaning, Query))


def grammar_reading(example: Example) -> Program | None:
    """The program that the grammar makes of a question, if it reads it."""
    try:
        return _by_grammar(example.question, example.phrases)
    except NotUnderstoodError:
        return None


def _mistyped(words: list[str], random: Random) -> list[str]:
    place = random.randrange(len(words))
    before, word, after = words[:place], words[place], words[place + 1 :]
    roll = random.random()
    if word in _SMALL_WORDS and roll < 0.45 and len(words) > 3:
        return before + after
    if word in _MISTAKEN and roll < 0.8:
        return [*before, random.choice(_MISTAKEN[word]), *after]
    if word in _SMALL_WORDS and after:
        return [*before, after[0], word, *after[1:]]
    if roll < 0.3 or len(word) < 4:
        return [*before, random.choice(_SMALL_WORDS[:7]), word, *after]
    at = random.randrange(1, len(word) - 1)
    slips = (word[at + 1 :], word[at] + word[at:], word[at + 1] + word[at] + word[at + 2 :])
    return [*before, word[:at] + random.choice(slips), *after]


class _Pair(Schema):
    question: str
    program: str | None


def load_pairs(path: Path) -> list[Example]:
    """Reads and checks a file with one question and its program on each line."""
    programs: dict[tuple[str, ...], tuple[str, Program | None]] = {}
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if not line.strip():
            continue
        place = f"{path}, line {number}"
        pair = validate(_Pair, json_object(line, place), place)
        words, program = tuple(words_in(pair.question)), _program_of(pair, place)
        if not 0 < len(words) <= MAX_WORDS:
            raise ReasonerError(f"Correct {place}: question: give from 1 to {MAX_WORDS} words")
        if programs.setdefault(words, (pair.question, program))[1] != program:
            raise ReasonerError(f"Correct {place}: an earlier line gives this question another program")
        if len(programs) > MAX_PAIRS:
            raise ReasonerError(f"{path} has over {MAX_PAIRS} pairs. Keep a few for each way of asking.")
    if not programs:
        raise ReasonerError(f'{path} has no pairs. Give each a line with "question" and "program".')
    world = _world_of(step for _, program in programs.values() if program for step in program.walk())
    return [Example(question, program, world) for question, program in programs.values()]


def _program_of(pair: _Pair, place: str) -> Program | None:
    if pair.program is None:
        return None
    try:
        program = read_program(pair.program)
        check_types(program)
    except ProgramError as error:
        raise ReasonerError(f"Correct {place}: program: {error}") from error
    if len(steps_of(program)) > MAX_STEPS:
        raise ReasonerError(f"Correct {place}: program: it has over {MAX_STEPS} operations and words")
    return program


def _world_of(steps: Iterator[Program]) -> Phrases:
    """The words that a world must have for these programs to be about it."""
    world = Phrases()
    for step in dict.fromkeys(steps):
        words = [arg for arg in step.args if isinstance(arg, str)]
        if step.op == "things":
            world.add_noun(plain(words[0]))
        elif step.op == "having":
            world.add(plain(words[1]), "Value", tuple(words))
        elif step.op in _CATEGORY_OF_WORD:
            world.add(plain(words[0]), _CATEGORY_OF_WORD[step.op], words[0])
        elif step.op in ("events", "ongoing") and not (words[0] in known_verbs() or words[0].startswith(BE)):
            world.add_verb(plain(words[0]))
    return world
