"""A user's own questions, each with its program."""

from collections.abc import Iterator
from pathlib import Path

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.cases import json_object
from ns_reasoner_ros.evaluation.files import read_text
from ns_reasoner_ros.language.lexicon import Lexicon
from ns_reasoner_ros.language.tagging import words_in
from ns_reasoner_ros.learned.graph2seq.parser.decoding import MAX_STEPS
from ns_reasoner_ros.learned.graph2seq.parser.sentence import MAX_WORDS
from ns_reasoner_ros.learned.graph2seq.parser.steps import steps_of
from ns_reasoner_ros.learned.graph2seq.parser.training.examples import Example
from ns_reasoner_ros.reasoning.inflection import known_verbs, plain
from ns_reasoner_ros.reasoning.program import Program, ProgramError, read_program
from ns_reasoner_ros.reasoning.registry import check_types
from ns_reasoner_ros.reasoning.words import BE
from ns_reasoner_ros.schema import Schema, validate

MAX_PAIRS = 5000
_CATEGORY_OF_WORD = {"named": "Name", "since_mark": "Mark", "until_mark": "Mark"}


class _Pair(Schema):
    question: str
    program: str | None


def load_pairs(path: Path) -> list[Example]:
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


def _world_of(steps: Iterator[Program]) -> Lexicon:
    """The words that a world must have for these programs to be about it."""
    world = Lexicon()
    for step in dict.fromkeys(steps):
        words = [arg for arg in step.args if isinstance(arg, str)]
        if step.op == "things":
            world.add_noun(plain(words[0]))
        elif step.op == "having":
            world.add(plain(words[1]), "Value", tuple(words))
        elif step.op in _CATEGORY_OF_WORD:
            world.add(plain(words[0]), _CATEGORY_OF_WORD[step.op], words[0])
        elif (
            step.op in ("events", "ongoing") and words[0] not in known_verbs() and not words[0].startswith(BE)
        ):
            world.add_verb(plain(words[0]))
    return world
