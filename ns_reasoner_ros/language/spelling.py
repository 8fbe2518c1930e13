"""Forgiving a slip of the fingers, without taking one real word for another."""

from collections.abc import Iterable
from itertools import pairwise

from ns_reasoner_ros.language.chart import LITERALS
from ns_reasoner_ros.language.lexicon import Lexicon, general_lexicon
from ns_reasoner_ros.language.tagging import is_english

_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_NEIGHBOURS = {pair for row in _KEYBOARD for a, b in pairwise(row) for pair in (a + b, b + a)}
_ANY_LETTER_FROM = 6
"""In shorter words any wrong letter would turn "mop" into "map", so only the next key counts."""


def _one_slip_apart(typed: str, word: str) -> bool:
    shared = 0
    while shared < min(len(typed), len(word)) and typed[shared] == word[shared]:
        shared += 1
    typed_rest, word_rest = typed[shared:], word[shared:]
    if len(typed) != len(word):
        at_the_start = shared == 0 and len(word) < _ANY_LETTER_FROM
        return not at_the_start and (typed_rest[1:] == word_rest or typed_rest == word_rest[1:])
    if typed_rest[1:] == word_rest[1:]:
        return (shared > 0 and len(word) >= _ANY_LETTER_FROM) or typed_rest[:1] + word_rest[:1] in _NEIGHBOURS
    return typed_rest[:2] == word_rest[1::-1] and typed_rest[2:] == word_rest[2:]


def near_words(typed: str, known: Iterable[str]) -> list[str]:
    """The words that `typed` is one added, dropped, swapped or wrong letter away from."""
    if len(typed) < 3 or not typed.isalpha():
        return []
    lengths = range(len(typed) - 1, len(typed) + 2)
    # One slip leaves the first or the last letter as it was, which rules out most words cheaply.
    alike = (
        word for word in known if len(word) in lengths and (word[0] == typed[0] or word[-1] == typed[-1])
    )
    return sorted(word for word in alike if _one_slip_apart(typed, word))


def _may_be_meant(typed: str, word: str, lexicon: Lexicon) -> bool:
    """Though `typed` is English too."""
    entries = [it for each in (lexicon, general_lexicon()) for it in each.by_opening.get((word,), ())]
    if values := [it.meaning for it in entries if it.category == "Value"]:
        return any(isinstance(it, tuple) and it[1] in lexicon.words for it in values)
    is_swapped = sorted(typed) == sorted(word)
    if any(it.category == "Noun" or it.category.endswith("Word") for it in entries):
        return is_swapped and (word in lexicon.words or word in LITERALS)
    return (word in LITERALS or bool(entries)) and (is_swapped or 3 <= len(word) != len(typed))


def mendings(typed: str, lexicon: Lexicon, also_known: Iterable[str] = ()) -> set[str]:
    """What an unlisted word may be a slip for. "Mental" may be "metal", but "stink" is not "sink"."""
    known = (lexicon.well_spelt, general_lexicon().well_spelt, also_known)
    near = {each for words in known for each in near_words(typed, words)}
    # "Joan" is someone else than Jon.
    names = {
        word for word in near if any(it.category == "Name" for it in lexicon.by_opening.get((word,), ()))
    }
    near -= {word for word in names if sorted(word) != sorted(typed)}
    if near and is_english(typed):
        return {word for word in near if _may_be_meant(typed, word, lexicon)}
    return near
