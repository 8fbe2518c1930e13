"""A question as the network sees it: its words, what the lexicon says of each, and what can be copied."""

import zlib
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.language.chart import Tags
from ns_reasoner_ros.language.phrases import Phrases, small_words
from ns_reasoner_ros.language.spelling import mendings
from ns_reasoner_ros.language.tagging import is_known, tag
from ns_reasoner_ros.language.tokens import words_in
from ns_reasoner_ros.learned.graph2seq.parser.steps import COPIED_KINDS, token_of
from ns_reasoner_ros.reasoning.words import BE, THING, main_word

MAX_WORDS = 40
CLUE_BUCKETS, CLUES_PER_WORD = 2048, 8
SPANS = 3
"""A copy that starts at a word is its longest known phrase, its shortest, or two parts joined."""

_VERBS = ("BaseWord", "PastWord", "IngWord", "NominalWord")
_SPELT_OUT = {
    "Order",
    "Superlative",
    "Comparative",
    "Comparison",
    "Side",
    "Ordinal",
    "Bound",
    "Lasting",
    "Be",
}
_PARTICLE_REACH = 6


class Copy(NamedTuple):
    """A token that the decoder may copy, and the places of its words."""

    token: str
    places: tuple[int, ...]


@dataclass(frozen=True)
class Sentence:
    """The words of a question, their tags, and what can be copied from them."""

    words: list[str]
    corrections: tuple[tuple[str, str], ...]
    tags: list[Tags]
    copies: dict[str, dict[int, Copy]]
    """By kind, and then by `SPANS` times the first word's place, plus the span."""

    def clues(self) -> NDArray[np.int64]:
        """Hashed, so that a word added to the lexicon needs no training. Zero pads."""
        named: list[set[str]] = [set() for _ in self.words]
        for start, found in enumerate(self.tags):
            for category, readings in found.items():
                if category == "ShortLabel" or (category[0] == "$" and category[1:] not in _classes_seen()):
                    continue
                for end, reading in readings.items():
                    name = category + (str(reading.content) if category in _SPELT_OUT else "")
                    if category == "Noun":
                        name += f"{reading.content.plural}{_noun(reading.content.word) == THING}"
                    named[start].add(name + "?" * (reading.cost > 4))
                    for inside in named[start + 1 : end]:
                        inside.add(f"in {name}")
        clues = np.zeros((len(named), CLUES_PER_WORD), np.int64)
        for row, names in zip(clues, named, strict=True):
            kept = sorted(names, key=lambda name: (name.startswith("in "), name[0] == "$", name))[
                :CLUES_PER_WORD
            ]
            row[: len(kept)] = [1 + zlib.crc32(name.encode()) % (CLUE_BUCKETS - 1) for name in kept]
        return clues

    def sources(self, kind: str, token: str, copied: Set[int]) -> list[int]:
        """The copies that give a token. The first is the one taken: the earliest that is not yet used."""
        found = {index: copy for index, copy in self.copies.get(kind, {}).items() if copy.token == token}
        return sorted(found, key=lambda index: (found[index].places[0] in copied, index))


@cache
def _classes_seen() -> frozenset[str]:
    """A clue that the network was never trained on would only be noise to it."""
    return frozenset([*small_words().classes, "beyond_reach"]).difference(small_words().unlearned_classes)


def read_sentence(text: str, phrases: Phrases, framing: Sequence[str], real: Set[str]) -> Sentence:
    """A word that is neither known nor `real` is mended. Among `framing`, the commonest wins."""
    typed = [word for word, _ in groupby(words_in(text))]
    words = [
        word if word in real or is_known(word, phrases) else _mended(word, phrases, framing) for word in typed
    ]
    tags = tag(words, phrases)
    copies: dict[str, dict[int, Copy]] = {kind: {} for kind in COPIED_KINDS}
    for start in range(len(words)):
        by_kind: dict[str, list[Copy]] = {}
        for kind, meaning, end in _phrases(tags[start]):
            by_kind.setdefault(kind, []).append(Copy(token_of(kind, meaning), tuple(range(start, end))))
        for kind, found in by_kind.items():
            longest, shortest = (pick(found, key=lambda copy: len(copy.places)) for pick in (max, min))
            copies[kind][SPANS * start] = longest
            if shortest.token != longest.token:
                copies[kind][SPANS * start + 1] = shortest
        for kind, meaning, places in _joined(words, tags, start):
            copies[kind].setdefault(SPANS * start + 2, Copy(token_of(kind, meaning), places))
    return Sentence(
        words, tuple(pair for pair in zip(typed, words, strict=True) if pair[0] != pair[1]), tags, copies
    )


def _mended(word: str, phrases: Phrases, framing: Sequence[str]) -> str:
    near = mendings(word, phrases, framing)
    if len(near) == 1:
        return near.pop()
    return min(near, key=framing.index) if near and near.issubset(framing) else word


def _noun(word: str) -> str:
    return THING if main_word("nouns", word) == THING else word


def _meanings(found: Tags, *categories: str) -> list[tuple[Any, int]]:
    if found.keys().isdisjoint(categories):
        return []
    readings = [item for category in categories for item in found.get(category, {}).items()]
    return [(match.content, end) for end, match in sorted(readings, key=lambda item: item[1].cost)]


def _phrases(found: Tags) -> Iterator[tuple[str, object, int]]:
    for value, end in _meanings(found, "Value"):
        yield from (("value", value, end), ("word", value[1], end))
    for noun, end in _meanings(found, "Noun", "NewNoun"):
        yield from (("noun", _noun(noun.word), end), ("word", main_word("nouns", noun.word), end))
    for noun, end in _meanings(found, "Shaped"):
        yield from (("noun", noun, end), ("word", noun, end))
    for kind, categories in (
        ("verb", _VERBS),
        ("name", ("Name",)),
        ("key", ("Key",)),
        ("role", ("Preposition",)),
        ("mark", ("Mark",)),
        ("number", ("Count", "Ordinal")),
    ):
        yield from ((kind, meaning, end) for meaning, end in _meanings(found, *categories))
    for kind in ("state", "relation"):
        for word, end in _meanings(found, kind.capitalize()):
            yield from ((kind, word, end), ("verb", BE + word, end), ("word", word.removesuffix(" of"), end))


def _joined(
    words: Sequence[str], tags: Sequence[Tags], start: int
) -> Iterator[tuple[str, object, tuple[int, ...]]]:
    """ "Pick ... up", "paper cup", "size and color" and "two minutes"."""

    def single(place: int, *categories: str) -> list[Any]:
        found = _meanings(tags[place], *categories) if place < len(tags) else []
        return [meaning for meaning, end in found if end == place + 1][:1]

    for verb in single(start, *_VERBS):
        for place in range(start + 1, start + _PARTICLE_REACH):
            for particle in single(place, "Particle", "Preposition"):
                yield "verb", f"{verb} {particle}", (start, place)
    for first in single(start, "Noun", "NewNoun"):
        for second in single(start + 1, "Noun", "NewNoun"):
            yield "noun", f"{first.word} {second.word}", (start, start + 1)
    for key in single(start, "Key"):
        for other in single(start + 2, "Key") if words[start + 1 : start + 2] == ["and"] else ():
            yield "key", f"{key} and {other}", (start, start + 1, start + 2)
    for count in single(start, "Count"):
        for unit in single(start + 1, "Unit"):
            yield "number", count * unit, (start, start + 1)
