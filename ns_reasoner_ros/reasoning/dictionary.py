"""What WordNet and LemmInflect say of a word. scripts/build_dictionary.py describes the two files."""

import gzip
from bisect import bisect_left
from functools import cache, lru_cache
from typing import NamedTuple

from ns_reasoner_ros.schema import CONFIG_DIR


class Senses(NamedTuple):
    """What a camera could see of a word."""

    noun: tuple[bytes, ...] = ()
    """Numbers for its visible senses, the main one first, and for what they are kinds of."""
    is_visible_verb: bool = False


class Forms(NamedTuple):
    """The spellings of a word's forms, the usual one first. Empty where it has no such form."""

    plural: tuple[str, ...] = ()
    third_person: tuple[str, ...] = ()
    past: tuple[str, ...] = ()
    participle: tuple[str, ...] = ()
    gerund: tuple[str, ...] = ()
    singular: tuple[str, ...] = ()
    """The noun that it is the plural of."""
    base: tuple[str, ...] = ()
    """The verb that it is a form of."""


@cache
def _text(file_name: str) -> bytes:
    return gzip.decompress((CONFIG_DIR / file_name).read_bytes())


def _fields(file_name: str, word: str) -> list[bytes]:
    """The rest of the word's line. Searching the sorted text spares every start the time to parse it."""
    text, key = _text(file_name), word.encode() + b"\t"

    def line_at(place: int) -> bytes:
        return text[text.rindex(b"\n", 0, place) + 1 : text.index(b"\n", place)]

    line = line_at(bisect_left(range(len(text)), key, 1, len(text) - 1, key=line_at))
    return line.split(b"\t")[1:] if line.startswith(key) else []


@lru_cache(maxsize=8192)
def look_up(word: str) -> Senses | None:
    """The word's senses, or None if it is not an English word in its base form."""
    fields = _fields("dictionary.tsv.gz", word)
    return Senses(tuple(fields[0].split()), bool(fields[1])) if fields else None


@lru_cache(maxsize=8192)
def listed_forms(word: str) -> Forms:
    """The forms that the dictionary lists for one word."""
    return Forms(*(tuple(field.decode().split()) for field in _fields("dictionary_forms.tsv.gz", word)))


def is_kind_of(noun: str, kind: str) -> bool:
    """Whether WordNet puts one noun under another: "dachshund" under "dog", or "automobile" under "car"."""
    own, wider = look_up(noun), look_up(kind)
    return bool(own and wider and wider.noun and wider.noun[0] in own.noun)
