"""Generated questions, each labelled by what the grammar makes of its canonical wording."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

import ns_reasoner_ros.reasoning.operations  # noqa: F401 (registers them)
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.language.lexicon import Lexicon
from ns_reasoner_ros.language.understanding import in_tense, read_phrase, understand
from ns_reasoner_ros.learned.graph2seq.parser.training.wordings import Wordings, is_program
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.reasoning.program import Program, read_program
from ns_reasoner_ros.reasoning.registry import check_types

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


@dataclass(frozen=True)
class Example:
    question: str
    program: Program | None
    """None if it is to be refused."""
    lexicon: Lexicon


def generated(wordings: Wordings, random: Random, *, held_out: bool) -> Iterator[Example]:
    """Without end. `held_out` keeps only the ways of asking that are held out, or only the others."""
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
            program = (
                None if is_refused else _label(wordings.canonical(phrase.parts["Question"]), wordings.world)
            )
        except ReasonerError:
            continue
        yield retyped(Example(" ".join(words), program, wordings.world), random)


def retyped(example: Example, random: Random) -> Example:
    """Now and then with a slip."""
    if random.random() >= _NOISY_SHARE:
        return example
    return replace(example, question=" ".join(_mistyped(example.question.lower().split(), random)))


def _label(canonical: str, lexicon: Lexicon) -> Program:
    budget = Budget(3600)

    def things(phrase: re.Match[str]) -> str:
        if not (meaning := read_phrase("Np", phrase[1], lexicon, budget)):
            raise ReasonerError(f'The grammar cannot read "{phrase[1]}".')
        return str(meaning.one.text)

    if is_program(canonical):
        program = read_program(re.sub(r"\[(.*?)\]", things, canonical))
        program = in_tense(program, present="events(" not in program.text)
    else:
        program = understand(canonical, lexicon, budget).program
    check_types(program)
    return program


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
