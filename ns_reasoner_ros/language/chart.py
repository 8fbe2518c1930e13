"""A memoised top-down parser for an ambiguous grammar. It keeps the cheapest reading of each stretch.

A rule's pattern is a row of items, any of which may end in `?` to be optional:

    word or a|b    that word, or one of them
    $name          any phrase of a class in config/lexicon_phrases.yaml
    Name           another rule's symbol, or a category of words; its meaning goes to the rule's function

Functions run only for the reading that wins. No rule may start with its own symbol.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import Any, TypeVar

from ns_reasoner_ros.reasoning.budget import Budget

_Builder = TypeVar("_Builder", bound=Callable[..., Any])


@dataclass(slots=True)
class Match:
    """A word's meaning (with no `rule`), or a rule and the readings of its parts.

    It is not frozen only because a parse makes hundreds, and freezing triples their cost.
    """

    cost: float
    rule: "_Rule | None"
    content: Any

    def meaning(self) -> Any:
        if self.rule is None:
            return self.content
        parts, meanings = iter(self.content), []
        for given in self.rule.given:
            meanings.append(next(parts).meaning() if given else None)
        return self.rule.build(*meanings)

    def rules(self) -> Iterator["_Rule"]:
        if self.rule:
            yield self.rule
            for part in self.content:
                yield from part.rules()


Tags = Mapping[str, Mapping[int, Match]]
"""The categories and classes that start at one word, and their readings by where they end."""


@dataclass(frozen=True, slots=True)
class _Rule:
    build: Callable[..., Any]
    cost: float
    given: tuple[bool, ...]
    """For each of the function's arguments, whether this spelling of the pattern has it."""


@dataclass(slots=True)
class _Node:
    """Rules that start alike share a path of nodes."""

    words: dict[str, "_Node"] = field(default_factory=dict)
    symbols: dict[str, "_Node"] = field(default_factory=dict)
    rule: _Rule | None = None
    viable: dict[frozenset[str], list[tuple[str, "_Node"]]] = field(default_factory=dict)
    """The symbols worth trying, by what the next word may be. It fills as questions are asked."""


_SHORT_QUESTION = 16
"""Up to this many words, looking at the clock would be a good part of the work."""

_GRAMMAR: dict[str, _Node] = {}
LITERALS: set[str] = set()


def rule(symbol: str, *patterns: str, cost: float = 0) -> Callable[[_Builder], _Builder]:
    """Let `symbol` be any of the patterns. Where readings compete, the lowest total cost wins."""

    def register(build: _Builder) -> _Builder:
        for pattern in patterns:
            _add(symbol, pattern.split(), build, cost)
        return build

    return register


def alias(symbol: str, *patterns: str, cost: float = 0) -> None:
    """Rules that pass on the meaning of their one symbol, or mean nothing if they have none."""
    rule(symbol, *patterns, cost=cost)(lambda meaning=None: meaning)


def _add(symbol: str, items: list[str], build: Callable[..., Any], cost: float) -> None:
    options = [[*item.rstrip("?").split("|"), *([""] if item.endswith("?") else [])] for item in items]
    valued = [place for place, item in enumerate(items) if item[0].isupper()]
    for spelling in product(*options):
        node = _GRAMMAR.setdefault(symbol, _Node())
        for item in filter(None, spelling):
            is_word = item[0].islower()
            branches = node.words if is_word else node.symbols
            node = branches.get(item) or branches.setdefault(item, _Node())
            if is_word:
                LITERALS.add(item)
        if node.rule is None or cost < node.rule.cost:
            node.rule = _Rule(build, cost, tuple(bool(spelling[place]) for place in valued))


@cache
def _openers(symbol: str) -> frozenset[str]:
    """The words and categories that `symbol` can start with."""
    if symbol not in _GRAMMAR:
        return frozenset([symbol])
    node = _GRAMMAR[symbol]
    return frozenset(node.words).union(*map(_openers, node.symbols))


@cache
def _one_copy(openers: frozenset[str]) -> frozenset[str]:
    """So that looking it up compares addresses, not members."""
    return openers


class Chart:
    def __init__(
        self, words: Sequence[str], tags: Sequence[Tags], budget: Budget, barred: _Rule | None = None
    ) -> None:
        self._barred = barred
        self._words = [*words, ""]
        self._known = [dict(found) for found in (*tags, {})]
        self._starting = [
            _one_copy(frozenset([word, *found] if word in LITERALS else found))
            for word, found in zip(self._words, self._known, strict=True)
        ]
        self._budget = budget
        self.reached = 0
        """The first word that no rule could take."""

    def whole(self, symbol: str) -> Match | None:
        return self._readings(symbol, 0).get(len(self._words) - 1)

    def starting(self, symbol: str, start: int) -> Mapping[int, Match]:
        """The readings of a symbol or a category from one word on, by where they end."""
        if symbol in self._known[start]:
            return self._known[start][symbol]
        return self._readings(symbol, start) if symbol in _GRAMMAR else {}

    def _readings(self, symbol: str, start: int) -> Mapping[int, Match]:
        found: dict[int, Match] = {}
        self._known[start][symbol] = found
        if len(self._words) > _SHORT_QUESTION:
            self._budget.check()
        self._follow(_GRAMMAR[symbol], start, 0, (), found)
        return found

    def _follow(
        self, node: _Node, at: int, cost: float, parts: tuple[Match, ...], found: dict[int, Match]
    ) -> None:
        if at > self.reached:
            self.reached = at
        if (
            (done := node.rule)
            and done is not self._barred
            and (at not in found or cost + done.cost < found[at].cost)
        ):
            found[at] = Match(cost + done.cost, done, parts)
        if node.words and (following := node.words.get(self._words[at])):
            self._follow(following, at + 1, cost, parts, found)
        if not node.symbols:
            return
        known, starting = self._known[at], self._starting[at]
        viable = node.viable.get(starting)
        if viable is None:
            viable = [item for item in node.symbols.items() if not starting.isdisjoint(_openers(item[0]))]
            node.viable[starting] = viable
        for symbol, following in viable:
            readings = known[symbol] if symbol in known else self._readings(symbol, at)
            for end, reading in readings.items():
                taken = parts if symbol[0] == "$" else (*parts, reading)
                self._follow(following, end, cost + reading.cost, taken, found)


def rivals(
    best: Match, symbol: str, words: Sequence[str], tags: Sequence[Tags], budget: Budget
) -> list[Match]:
    """The readings that would have won if one of the winner's rules were not there, the cheapest first."""
    rules = {id(it): it for it in best.rules()}.values()
    found = (Chart(words, tags, budget, barred).whole(symbol) for barred in rules)
    return sorted(filter(None, found), key=lambda it: it.cost)


def patterns() -> dict[str, list[tuple[str, ...]]]:
    """Every spelling of every rule, by symbol: for checking the grammar, and for generating from it."""

    def below(node: _Node, items: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        if node.rule:
            yield items
        for item, following in (*node.words.items(), *node.symbols.items()):
            yield from below(following, (*items, item))

    return {symbol: list(below(node, ())) for symbol, node in _GRAMMAR.items()}
