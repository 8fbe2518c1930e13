"""Gives a question that was not understood a second reading, by the learned parser."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.settings import InferenceSettings
from ns_reasoner_ros.language.asking import refusal_of
from ns_reasoner_ros.language.lexicon import lexicon_of
from ns_reasoner_ros.learned.graph2seq.parser.settings import ParserSettings
from ns_reasoner_ros.reasoning.answer import Answer, Method, Question, Status
from ns_reasoner_ros.reasoning.conclusion import too_unsure
from ns_reasoner_ros.reasoning.program import looks_like_program
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.world.world import World

if TYPE_CHECKING:
    from ns_reasoner_ros.learned.graph2seq.parser.reader import Parser

_REMEMBERED_WORDS = 1024


class SecondReader:
    """The networks are loaded by the first question that needs them."""

    def __init__(
        self, settings: ParserSettings, inference: InferenceSettings, answers: AnswerSettings
    ) -> None:
        self._settings, self._inference, self._answers = settings, inference, answers
        self._folder = Path(settings.trained_model).expanduser() if settings.trained_model else None
        # Otherwise a wrong path would come to light only with the first odd question, perhaps days later.
        if self._folder and not self._folder.is_dir():
            raise ReasonerError(
                f"parser.trained_model is {self._folder}, which is not a folder. "
                "Give the one that `ns-reasoner train parser` wrote."
            )

    def answer(self, world: World, question: Question, ask: Callable[[Question], Answer]) -> Answer:
        """`ask` is given the question, and then if need be the program that it was read as."""
        first = ask(question)
        if first.status is not Status.NOT_UNDERSTOOD or not self._settings.enabled:
            return first
        if refusal_of(question) or looks_like_program(question.text):
            return first
        parse = self._parser.parse(question.text, lexicon_of(world.snapshot()))
        if (
            not parse
            or (sure := self._parser.card.confidence(parse.probability)) < self._settings.min_confidence
        ):
            return first
        second = ask(replace(question, text=parse.program.text))
        if second.status is Status.NOT_UNDERSTOOD:
            return first
        mended = "".join(f', reading "{typed}" as "{word}"' for typed, word in parse.corrections)
        second = replace(
            second,
            confidence=second.confidence * sure,
            understood_as=f"{second.understood_as} (by the learned parser, {sure:.2f} sure{mended})",
            method=Method.LEARNED,
        )
        return self._doubted(second) if second.status is Status.ANSWERED else second

    def _doubted(self, answer: Answer) -> Answer:
        if answer.confidence >= self._answers.min_confidence:
            return answer
        reason = "I am not sure enough what was asked; say it more plainly."
        return replace(too_unsure(replace(answer, reason=reason)), entities=())

    @cached_property
    def _parser(self) -> "Parser":
        from ns_reasoner_ros.inference.model_file import SHIPPED_DIR
        from ns_reasoner_ros.inference.words import WordEncoder
        from ns_reasoner_ros.learned.graph2seq.parser.reader import Parser

        encoder = WordEncoder(self._inference)
        # A question never waits for a download. The features of the parser's own words are in its file.
        embed = lru_cache(_REMEMBERED_WORDS)(encoder.embed) if encoder.is_present else None
        return Parser(self._folder or SHIPPED_DIR, embed)
