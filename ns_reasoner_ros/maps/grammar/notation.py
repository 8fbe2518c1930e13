"""The rules of route questions go into the one grammar, under symbols and classes of their own."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

from ns_reasoner_ros.language import chart

_Builder = TypeVar("_Builder", bound=Callable[..., Any])

PREFIX = "Route"

WORDS: set[str] = set()
"""Those that the rules spell out. They stay possible nouns and verbs in every other question."""


def class_category(name: str) -> str:
    """The category of a class of phrases in config/lexicon_routes.yaml."""
    return f"${PREFIX}_{name}"


def _prefixed(found: re.Match[str]) -> str:
    item = found[0]
    if item[0] == "$":
        return class_category(item[1:])
    if item[0].isupper():
        return PREFIX + item
    WORDS.add(item)
    return item


def rule(symbol: str, *patterns: str, cost: float = 0) -> Callable[[_Builder], _Builder]:
    """As `chart.rule`, with the route grammar's names."""
    prefixed = (re.sub(r"[$\w]+", _prefixed, pattern) for pattern in patterns)
    return chart.rule(PREFIX + symbol, *prefixed, cost=cost, reserves=False)


def alias(symbol: str, *patterns: str, cost: float = 0) -> None:
    """As `chart.alias`, with the route grammar's names."""
    rule(symbol, *patterns, cost=cost)(lambda meaning=None: meaning)
