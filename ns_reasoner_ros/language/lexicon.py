"""All that can be said to one world: its words, the wordings of its actions, and what plugs in."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from ns_reasoner_ros.language.chart import Match, Rules, TaggedText
from ns_reasoner_ros.language.phrases import Phrases, phrases_of
from ns_reasoner_ros.language.readings import Corrections, Query, Reading
from ns_reasoner_ros.language.tagging import is_known, tag
from ns_reasoner_ros.language.tokens import words_and_pauses
from ns_reasoner_ros.language.wordings import Wordings
from ns_reasoner_ros.reasoning.operations.things import BY_ID
from ns_reasoner_ros.reasoning.program import Program
from ns_reasoner_ros.world.snapshot import Snapshot


class Tagger(Protocol):
    """Knows words that the tables cannot list, such as the stations of a map, for the grammar's `symbol`."""

    symbol: str

    def tag(self, text: str, *, is_last_resort: bool) -> tuple[TaggedText, float] | None:
        """The text with its tags, and the cost under which a match of it stands."""

    def corrections(self, meaning: Program) -> Corrections:
        """The words that it took for others."""


class Fallback(Protocol):
    """Reads a question that the grammar cannot."""

    def read(self, text: str, phrases: Phrases) -> Reading[Query] | None: ...


@dataclass(frozen=True)
class Lexicon:
    """A question's has no `wordings`, which only steps need and which take a while to load."""

    phrases: Phrases
    ids: Collection[str] = ()
    wordings: Wordings | None = None
    taggers: Sequence[Tagger] = ()
    fallback: Fallback | None = None
    is_perceived: bool = False
    """Perception always uses the same words, so there no loose reading is worth a try."""

    @classmethod
    def of(
        cls,
        snapshot: Snapshot,
        wordings: Wordings | None = None,
        taggers: Iterable[Tagger] = (),
        fallback: Fallback | None = None,
    ) -> "Lexicon":
        is_perceived = bool(snapshot.coverage.cameras) or snapshot.coverage.searches is not None
        ids = snapshot.index.numbers
        return cls(phrases_of(snapshot), ids, wordings, tuple(taggers), fallback, is_perceived)

    def tagged(self, tokens: Sequence[str]) -> TaggedText:
        (words, pauses), wordings = words_and_pauses(tokens), self.wordings
        tags = tag(words, self.phrases, more=wordings.phrases if wordings else None)
        for at, word in enumerate(words):
            if word.startswith(BY_ID):
                tags[at] = {category: {at + 1: Match(0, None, word)} for category in ("Name", "Id")}
            elif word in self.ids and not is_known(word, self.phrases):
                tags[at] = {**tags[at], "Name": {at + 1: Match(0, None, BY_ID + word)}}
        return TaggedText(words, tags, pauses, wordings.rules if wordings else Rules())

    def other_words(self, tokens: Iterable[str]) -> set[str]:
        """Those that are well spelt though no table of phrases has them."""
        ids = {token for token in tokens if token in self.ids or not token[0].isalnum()}
        return ids | self.wordings.phrases.words if self.wordings else ids
