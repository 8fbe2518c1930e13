"""The rules of route questions go into the one grammar, under symbols of their own.

Their words are categories that only `route_tagging.py` gives out. As plain words they would stop being
possible nouns and verbs in every other question.
"""

import re
from collections.abc import Callable
from typing import Any, TypeVar

from ns_reasoner_ros.language import chart

_Builder = TypeVar("_Builder", bound=Callable[..., Any])

PREFIX = "Route"

WORDS: set[str] = set()
"""Those that the rules spell out."""


def word_category(word: str) -> str:
    return f"$={word}"


def class_category(name: str) -> str:
    return f"${PREFIX}_{name}"


def _item(found: re.Match[str]) -> str:
    item = found[0]
    if item[0] == "$":
        return class_category(item[1:])
    if item[0].isupper():
        return PREFIX + item
    WORDS.add(item)
    return word_category(item)


def rule(symbol: str, *patterns: str, cost: float = 0) -> Callable[[_Builder], _Builder]:
    return chart.rule(PREFIX + symbol, *(re.sub(r"[$\w]+", _item, it) for it in patterns), cost=cost)


def alias(symbol: str, *patterns: str, cost: float = 0) -> None:
    rule(symbol, *patterns, cost=cost)(lambda meaning=None: meaning)
