"""The grammar's rules, and a memoised top-down parser that keeps the cheapest match of each stretch.

A rule's pattern is a row of items, any of which may end in `?` to be optional:

    word or a|b    that word, or one of them
    $name          any phrase of a class in config/lexicon_phrases.yaml; also $comma, $stop and $end
    Name           another rule's symbol, or a category of words; its meaning goes to the rule's function
    Words, Word    any words, or any one, as text

Functions run only for a match that is used. No rule may start with its own symbol.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from ns_reasoner_ros.language.tokens import COMMA, STOP
from ns_reasoner_ros.reasoning.budget import Budget

_Builder = TypeVar("_Builder", bound=Callable[..., Any])

WORDED = "Worded"
"""Starts the symbols whose rules come with a lexicon, from the wordings of its actions."""

MAX_RUNNERS_UP = 11

_ANY_WORD = "any word"
_PAUSE_CLASSES = {COMMA: "$comma", STOP: "$stop"}
_SHORT_TEXT = 16
"""Up to this many words, looking at the clock would be a good part of the work."""


@dataclass(slots=True)
class Match:
    """A word's meaning (with no `rule`), or a rule and the matches of its parts.

    It is not frozen only because a parse makes hundreds, and freezing triples their cost.
    """

    cost: float
    rule: "Rule | None"
    content: Any
    runners_up: Sequence["Match"] = ()
    """Costlier matches of the same words, for a symbol that keeps them."""

    def meaning(self) -> Any:
        if self.rule is None:
            return self.content
        parts = iter(self.content)
        return self.rule.build(*(next(parts).meaning() if given else None for given in self.rule.given))

    def walk(self) -> Iterator["Match"]:
        yield self
        for part in self.content if self.rule else ():
            yield from part.walk()


Tags = Mapping[str, Mapping[int, Match]]
"""The categories and classes that start at one word, and their matches by where they end."""


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """One spelling of a pattern."""

    build: Callable[..., Any]
    cost: float
    given: tuple[bool, ...]
    """For each of the function's arguments, whether this spelling has it."""
    quotes: bool = False
    """Whether the function's first argument is the text that was matched."""


@dataclass(slots=True)
class _Node:
    """Rules that start alike share a path of nodes."""

    words: dict[str, "_Node"] = field(default_factory=dict)
    symbols: dict[str, "_Node"] = field(default_factory=dict)
    rule: Rule | None = None
    viable: dict[frozenset[str], list[tuple[str, "_Node"]]] = field(default_factory=dict)
    """The symbols worth trying, by what the next word may be. It fills as texts are parsed."""


class Rules(dict[str, _Node]):
    """Rules by their symbol."""

    def add(self, symbol: str, items: Sequence[str], new: Rule) -> None:
        node = self.get(symbol) or self.setdefault(symbol, _Node())
        for item in items:
            branches = node.symbols if item[0] == "$" or item[0].isupper() else node.words
            node = branches.get(item) or branches.setdefault(item, _Node())
        if node.rule is None or new.cost < node.rule.cost:
            node.rule = new

    def patterns(self) -> dict[str, list[tuple[str, ...]]]:
        """Every spelling of every rule: for checking the grammar, and for generating from it."""

        def below(node: _Node, items: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
            if node.rule:
                yield items
            for item, following in (*node.words.items(), *node.symbols.items()):
                yield from below(following, (*items, item))

        return {symbol: list(below(node, ())) for symbol, node in self.items()}


GRAMMAR = Rules()
RESERVED: set[str] = set()
"""The words that rules spell out, and that are therefore never guessed to be a new noun or verb."""
KEEPING_RUNNERS_UP: set[str] = set()
"""The symbols whose right match only the world can tell: "move the cube behind the ball by the box"."""
SPANNING_SENTENCES: set[str] = set()
"""No other symbol's rules reach across a full stop."""

_SPELT_OUT: set[str] = set()


def rule(
    symbol: str, *patterns: str, cost: float = 0, quotes: bool = False, reserves: bool = True
) -> Callable[[_Builder], _Builder]:
    """Let `symbol` be any of the patterns. Where matches compete, the lowest total cost wins."""

    def register(build: _Builder) -> _Builder:
        for items in map(str.split, patterns):
            options = [[*item.rstrip("?").split("|"), *[""] * item.endswith("?")] for item in items]
            valued = [place for place, item in enumerate(items) if item[0].isupper()]
            for spelling in product(*options):
                given = (True,) * quotes + tuple(bool(spelling[place]) for place in valued)
                GRAMMAR.add(symbol, list(filter(None, spelling)), Rule(build, cost, given, quotes))
            words = {word for choice in options for word in choice if word[:1].islower()}
            _SPELT_OUT.update(words)
            RESERVED.update(words if reserves else ())
        return build

    return register


def alias(symbol: str, *patterns: str, cost: float = 0, reserves: bool = True) -> None:
    """Add rules that pass on the meaning of their one symbol, or mean nothing if they have none."""
    rule(symbol, *patterns, cost=cost, reserves=reserves)(lambda meaning=None: meaning)


@cache
def _openers(symbol: str) -> frozenset[str]:
    """The words and categories that `symbol` can start with."""
    if symbol.startswith("Word"):  # Words, Word, and all that is worded.
        return frozenset([_ANY_WORD])
    if symbol not in GRAMMAR:
        return frozenset([symbol])
    node = GRAMMAR[symbol]
    return frozenset(node.words).union(*map(_openers, node.symbols))


@cache
def _one_copy(openers: frozenset[str]) -> frozenset[str]:
    """So that looking it up compares addresses, not members."""
    return openers


class TaggedText(NamedTuple):
    """Words, what each may be, and the pause that comes before some."""

    words: Sequence[str]
    tags: Sequence[Tags]
    pauses: Mapping[int, str] = {}
    worded: Rules = Rules()

    def quote(self, start: int, end: int) -> str:
        inner = (self.pauses.get(at, "") + " " + self.words[at] for at in range(start + 1, end))
        return "".join([*self.words[start : min(start + 1, end)], *inner])


class _Search(NamedTuple):
    """For one symbol from one word on."""

    start: int
    found: dict[int, Match]
    keeps_runners_up: bool
    spans_sentences: bool


class Chart:
    """The matches of one text, each found when it is first needed."""

    def __init__(self, text: TaggedText, budget: Budget, barred: Rule | None = None) -> None:
        self.text, self._budget, self._barred = text, budget, barred
        self._words = [*text.words, ""]
        self._known = [dict(found) for found in (*text.tags, {})]
        pauses = {at: _PAUSE_CLASSES[pause] for at, pause in text.pauses.items()}
        for at, name in {**pauses, len(text.words): "$end"}.items():
            self._known[at][name] = {at: Match(0, None, None)}
        self._stops = {at for at, pause in text.pauses.items() if pause == STOP}
        self._starting = [
            _one_copy(frozenset([word if word in _SPELT_OUT else _ANY_WORD, _ANY_WORD, *found]))
            for word, found in zip(self._words, self._known, strict=True)
        ]
        self.reached = 0
        """The first word that no rule could take."""

    def whole(self, symbol: str) -> Match | None:
        return self.starting(symbol, 0).get(len(self.text.words))

    def all_whole(self, symbol: str) -> list[Match]:
        best = self.whole(symbol)
        return [best, *best.runners_up] if best else []

    def rivals(self, best: Match, symbol: str) -> list[Match]:
        """Those that would have won if one of the winner's rules were not there, the cheapest first."""
        used = dict.fromkeys(match.rule for match in best.walk() if match.rule)
        found = (Chart(self.text, self._budget, barred).whole(symbol) for barred in used)
        return sorted(filter(None, found), key=attrgetter("cost"))

    def starting(self, symbol: str, start: int) -> Mapping[int, Match]:
        """The matches of a symbol or a category from one word on, by where they end."""
        if symbol in self._known[start]:
            return self._known[start][symbol]
        found: dict[int, Match] = {}
        self._known[start][symbol] = found
        if len(self._words) > _SHORT_TEXT:
            self._budget.check()
        if node := GRAMMAR.get(symbol):
            search = _Search(start, found, symbol in KEEPING_RUNNERS_UP, symbol in SPANNING_SENTENCES)
            self._follow(node, start, 0, (), search)
        elif node := self.text.worded.get(symbol):
            self._follow(node, start, 0, (), _Search(start, found, True, False))
        elif symbol in ("Words", "Word"):
            ends = range(start + 1, len(self._words))[: None if symbol == "Words" else 1]
            found.update({end: Match(0, None, self.text.quote(start, end)) for end in ends})
        return found

    def _follow(self, node: _Node, at: int, cost: float, parts: tuple[Match, ...], search: _Search) -> None:
        if at > self.reached:
            self.reached = at
        if (done := node.rule) and done is not self._barred:
            self._note(done, at, cost + done.cost, parts, search)
        if at in self._stops and at > search.start and not search.spans_sentences:
            return
        if node.words and (following := node.words.get(self._words[at])):
            self._follow(following, at + 1, cost, parts, search)
        if not node.symbols:
            return
        known, starting = self._known[at], self._starting[at]
        viable = node.viable.get(starting)
        if viable is None:
            viable = [item for item in node.symbols.items() if not starting.isdisjoint(_openers(item[0]))]
            node.viable[starting] = viable
        for symbol, following in viable:
            for end, best in (known[symbol] if symbol in known else self.starting(symbol, at)).items():
                for match in (best, *best.runners_up) if search.keeps_runners_up else (best,):
                    taken = parts if symbol[0] == "$" else (*parts, match)
                    self._follow(following, end, cost + match.cost, taken, search)

    def _note(self, done: Rule, end: int, cost: float, parts: tuple[Match, ...], search: _Search) -> None:
        best = search.found.get(end)
        if best and cost >= best.cost and not search.keeps_runners_up:
            return
        if done.quotes:
            parts = (Match(0, None, self.text.quote(search.start, end)), *parts)
        match = Match(cost, done, parts)
        if best and search.keeps_runners_up:
            match, *others = sorted([best, *best.runners_up, match], key=attrgetter("cost"))
            match.runners_up = others[:MAX_RUNNERS_UP]
        search.found[end] = match
