"""Telling a question about a map from any other. A World with no map pays next to nothing for this."""

import math
import re
from functools import cached_property

from ns_reasoner_ros.language.chart import TaggedText
from ns_reasoner_ros.language.phrases import phrases_of
from ns_reasoner_ros.language.readings import Corrections
from ns_reasoner_ros.language.tokens import words_in
from ns_reasoner_ros.maps.names import Gazetteer
from ns_reasoner_ros.reasoning.program import Program
from ns_reasoner_ros.world.maps import has_links, is_one_picture
from ns_reasoner_ros.world.snapshot import Snapshot

_ROUTE_WORD = re.compile(
    r"\b(?:stations?|stops|routes?|paths?|waypoints?|lines?|cycles?|loops?|adjacent|reachable|directions|way"
    r"|(?:get|go|travel|navigate) (?:from|to))\b",
    re.IGNORECASE,
)
_MAX_WORDS = 60


class RouteTagger:
    """Tags a text with one world's places and lines, for the grammar's rules about routes."""

    symbol = "RouteSentence"

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def tag(self, text: str, *, is_last_resort: bool) -> tuple[TaggedText, float] | None:
        if not is_last_resort and not self._may_be_about_a_map(text):
            return None
        has_route_word = _ROUTE_WORD.search(text) is not None
        if not has_route_word and not has_links(self._snapshot):
            return None
        from ns_reasoner_ros.maps.grammar import tagging

        words = tagging.route_words(text, self._names)
        if len(words) > _MAX_WORDS:
            return None
        most = math.inf if is_last_resort else tagging.OTHER_THING if has_route_word else tagging.UNKNOWN_WORD
        return TaggedText(words, tagging.tag_route(words, self._names, phrases_of(self._snapshot))), most

    def corrections(self, meaning: Program) -> Corrections:
        typed = dict.fromkeys(str(step.args[0]) for step in meaning.walk() if step.op == "stop")
        near = {name: self._names.nearly(name) for name in typed if not self._names.exactly(name)}
        return tuple((name, self._names.spoken(*places)) for name, places in near.items() if len(places) == 1)

    def _may_be_about_a_map(self, text: str) -> bool:
        if not has_links(self._snapshot):
            return is_one_picture(self._snapshot)
        words = words_in(text)[:_MAX_WORDS]
        return bool(
            _ROUTE_WORD.search(text) or {"rooms", "places"} & set(words) or self._names.is_mentioned_in(words)
        )

    @cached_property
    def _names(self) -> Gazetteer:
        return Gazetteer(self._snapshot)
