"""Forgiving a slip of the fingers, without taking one real word for another."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice, pairwise, product

from ns_reasoner_ros.language.chart import RESERVED
from ns_reasoner_ros.language.phrases import Phrases, general_phrases
from ns_reasoner_ros.language.tagging import is_english, is_known

_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_NEIGHBOURS = {frozenset(pair) for row in _KEYBOARD for pair in pairwise(row)}
_ANY_LETTER_FROM = 6
"""In shorter words any wrong letter would turn "mop" into "map", so only the next key counts."""
_MAX_SPELLINGS = 24


def _is_a_likely_slip(typed: str, word: str) -> bool:
    """Of two words that are one added, dropped, swapped or wrong letter apart."""
    is_long = len(word) >= _ANY_LETTER_FROM
    if len(typed) != len(word):
        return is_long or typed[0] == word[0]
    wrong, *swapped = (frozenset(pair) for pair in zip(typed, word, strict=True) if pair[0] != pair[1])
    return bool(swapped) or wrong in _NEIGHBOURS or (is_long and typed[0] == word[0])


def near_words(typed: str, known: Collection[str]) -> list[str]:
    """The words that `typed` is one likely slip away from."""
    if len(typed) < 3 or not typed.isalpha():
        return []
    from rapidfuzz import distance, process  # A text with no slip does not wait for it.

    near = process.extract(typed, list(known), scorer=distance.OSA.distance, score_cutoff=1, limit=None)
    return sorted(word for word, slips, _ in near if slips and _is_a_likely_slip(typed, word))


def _may_be_meant(typed: str, word: str, phrases: Phrases) -> bool:
    """Though `typed` is English too."""
    entries = [*phrases.at([word], 0), *general_phrases().at([word], 0)]
    if values := [entry.meaning for entry in entries if entry.category == "Value"]:
        return any(isinstance(value, tuple) and value[1] in phrases.words for value in values)
    is_swapped = sorted(typed) == sorted(word)
    if any(entry.category == "Noun" or entry.category.endswith("Word") for entry in entries):
        return is_swapped and (word in phrases.words or word in RESERVED)
    return (word in RESERVED or bool(entries)) and (is_swapped or 3 <= len(word) != len(typed))


def mendings(typed: str, phrases: Phrases, also_known: Collection[str] = ()) -> set[str]:
    """What an unlisted word may be a slip for. "Mental" may be "metal", but "stink" is not "sink"."""
    known = (phrases.well_spelt, general_phrases().well_spelt, also_known)
    near = {word for words in known for word in near_words(typed, words)}
    # "Joan" is someone else than Jon.
    names = {word for word in near if any(entry.category == "Name" for entry in phrases.at([word], 0))}
    near -= {name for name in names if sorted(name) != sorted(typed)}
    if near and is_english(typed):
        return {word for word in near if _may_be_meant(typed, word, phrases)}
    return near


def respellings(
    tokens: Sequence[str], phrases: Phrases, also_known: Collection[str]
) -> Iterator[Sequence[str]]:
    """Each way to mend all the words that may be slips. There is none if no word may be."""
    unknown = {token for token in tokens if token not in also_known and not is_known(token, phrases)}
    near = {word: sorted(mendings(word, phrases, also_known)) for word in unknown}
    if any(near.values()):
        yield from islice(product(*(near.get(token) or [token] for token in tokens)), _MAX_SPELLINGS)
