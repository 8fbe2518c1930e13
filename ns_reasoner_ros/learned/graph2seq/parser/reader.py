"""Reads what the grammar could not, or abstains."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ns_reasoner_ros.language.phrases import Phrases
from ns_reasoner_ros.language.tokens import words_in
from ns_reasoner_ros.learned.graph2seq.parser.accounting import unplaced_word
from ns_reasoner_ros.learned.graph2seq.parser.decoding import Embed, Networks
from ns_reasoner_ros.learned.graph2seq.parser.sentence import MAX_WORDS, Sentence, read_sentence
from ns_reasoner_ros.learned.graph2seq.parser.steps import program_of
from ns_reasoner_ros.reasoning.program import Program, ProgramError

_MAX_NEW_WORDS = 6
"""Each costs a run of MiniLM, and a question with more is about something else."""
_SHORTEST_MENDED = 5
"""Short words are one slip from too many others: "war" is not "wear"."""


class Parse(NamedTuple):
    """A program that the networks read from a question."""

    program: Program
    probability: float
    """The network's own. The card turns it into a confidence."""
    corrections: tuple[tuple[str, str], ...]


class Parser:
    """Turns a question into a program by the trained networks."""

    def __init__(self, folder: Path, embed: Embed | None) -> None:
        self.networks = Networks(folder)
        self.card = self.networks.card
        self._embed = embed

    def read(self, text: str, phrases: Phrases) -> Sentence:
        return read_sentence(text, phrases, self.card.framing, self._framing)

    def parse(self, text: str, phrases: Phrases) -> Parse | None:
        if not 0 < len(words_in(text)) <= MAX_WORDS:
            return None
        sentence = self.read(text, phrases)
        if sum(word not in self.networks.word_ids for word in sentence.words) > _MAX_NEW_WORDS:
            return None
        if any(
            len(word) < _SHORTEST_MENDED and word not in self._framing for _, word in sentence.corrections
        ):
            return None
        decoded = self.networks.decode(sentence, self._embed)
        try:
            program = program_of(decoded.tokens)
        except ProgramError:  # Nested too deeply.
            return None
        if program is None or unplaced_word(sentence, program, decoded.copied, self._framing):
            return None
        return Parse(program, decoded.probability, sentence.corrections)

    @cached_property
    def _framing(self) -> frozenset[str]:
        return frozenset(self.card.framing)
