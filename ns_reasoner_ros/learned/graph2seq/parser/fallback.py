"""Gives a question that the grammar could not read to the learned parser."""

from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.settings import InferenceSettings
from ns_reasoner_ros.language.phrases import Phrases
from ns_reasoner_ros.language.readings import Query, Reading
from ns_reasoner_ros.learned.graph2seq.parser.settings import ParserSettings

if TYPE_CHECKING:
    from ns_reasoner_ros.learned.graph2seq.parser.reader import Parser

_REMEMBERED_WORDS = 1024


class LearnedFallback:
    """The networks are loaded by the first question that needs them."""

    def __init__(self, settings: ParserSettings, inference: InferenceSettings) -> None:
        self._settings, self._inference = settings, inference
        self._folder = Path(settings.trained_model).expanduser() if settings.trained_model else None
        # Otherwise a wrong path would come to light only with the first odd question, perhaps days later.
        if self._folder and not self._folder.is_dir():
            raise ReasonerError(
                f"parser.trained_model is {self._folder}, which is not a folder. "
                "Give the one that `ns-reasoner train parser` wrote."
            )

    def read(self, text: str, phrases: Phrases) -> Reading[Query] | None:
        if not self._settings.enabled or not (parse := self._parser.parse(text, phrases)):
            return None
        sure = self._parser.card.confidence(parse.probability)
        reading = Reading(Query(parse.program), sure, parse.corrections, is_learned=True)
        return reading if sure >= self._settings.min_confidence else None

    @cached_property
    def _parser(self) -> "Parser":
        from ns_reasoner_ros.inference.model_file import SHIPPED_DIR
        from ns_reasoner_ros.inference.words import WordEncoder
        from ns_reasoner_ros.learned.graph2seq.parser.reader import Parser

        encoder = WordEncoder(self._inference)
        # A question never waits for a download. The features of the parser's own words are in its file.
        embed = lru_cache(_REMEMBERED_WORDS)(encoder.embed) if encoder.is_present else None
        return Parser(self._folder or SHIPPED_DIR, embed)
