"""Splitting a question into words, and finding what each may be."""

import re
from collections import defaultdict
from collections.abc import Sequence

from ns_reasoner_ros.language.parser import LITERALS, Reading, Tags
from ns_reasoner_ros.language.vocabulary import Noun, Vocabulary, general_vocabulary
from ns_reasoner_ros.reasoning.inflection import base_form, plain, singular

_GUESS = 5.0
"""The cost of reading a word that nobody knows as a noun or a verb."""

_BEFORE_A_NOUN = {"$a", "$the", "$all", "$what", "$how_many", "Value", "Superlative", "Ordinal"}
_OPEN_CATEGORIES = {"BaseWord", "PastWord", "IngWord", "NominalWord", "Noun", "Key"}
_SHORT_FORMS = (
    (r"\b(is|are|was|were|do|does|did|has|have|had)n['’]?t\b", r"\1 not"),
    (r"\b(what|who|where|there|that|it|he|she)['’]s\b|\b(what|where)s\b", r"\1\2 is"),
    (r"['’]re\b", " are"),
    (r"\b(\d+)(s|sec|min|h)\b", r"\1 \2"),
)


def words_in(text: str) -> list[str]:
    text = text.lower()
    for short, long in _SHORT_FORMS:
        text = re.sub(short, long, text)
    return plain(text).split()


def is_known(word: str, vocabulary: Vocabulary) -> bool:
    return word in vocabulary.words or word in general_vocabulary().words or word[0].isdecimal()


def tag(words: Sequence[str], vocabulary: Vocabulary, *, guess: bool = True) -> list[Tags]:
    tags: list[defaultdict[str, dict[int, Reading]]] = [defaultdict(dict) for _ in words]
    noun_may_start = set()
    for start, word in enumerate(words):
        found = tags[start]
        for source in (general_vocabulary(), vocabulary):
            for entry in source.by_first_word.get(word, ()):
                end = start + len(entry.words)
                if end == start + 1 or tuple(words[start:end]) == entry.words:
                    rival = found[entry.category].get(end)
                    if rival is None or entry.cost < rival.cost:
                        found[entry.category][end] = Reading(entry.cost, None, entry.meaning)
                    if entry.category in _BEFORE_A_NOUN:
                        noun_may_start.add(end)
        if number := re.fullmatch(r"([0-9]{1,9}(?:\.[0-9]+)?)(st|nd|rd|th)?", word):
            value = float(number[1]) if "." in number[1] else int(number[1])
            found["Ordinal" if number[2] else "Count"][start + 1] = Reading(0, None, value)
        elif guess and _is_open(word, start + 1, found):
            for category, meaning in _guesses(word, start in noun_may_start).items():
                found[category].setdefault(start + 1, Reading(_GUESS, None, meaning))
    return list(tags)


def _is_open(word: str, end: int, found: Tags) -> bool:
    """Whether it is a word of content: a known noun may yet be a new verb, but "the" is neither."""
    return word not in LITERALS and all(name in _OPEN_CATEGORIES or end not in found[name] for name in found)


def _guesses(word: str, after_determiner: bool) -> dict[str, object]:
    guesses: dict[str, object] = {"Mark": word}
    if word.endswith("ly"):
        return guesses
    # Only an article or a plural shows that a word is a noun: "walk home" has no object.
    if after_determiner or singular(word) != word:
        guesses["Noun"] = Noun(singular(word), singular(word) != word)
    if not after_determiner or word.endswith("ing"):
        form = "Ing" if word.endswith("ing") else "Past" if word.endswith("ed") else "Base"
        guesses[f"{form}Word"] = base_form(word)
    return guesses
