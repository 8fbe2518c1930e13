"""The places, connections and lines of a World, as they are at the end of a question's window."""

from collections.abc import Callable, Iterable, Sequence, Set
from functools import cached_property
from itertools import pairwise
from typing import TypeVar
from weakref import WeakKeyDictionary, proxy

from ns_reasoner_ros.maps.names import ARROWS, Gazetteer, folded, relation_rows
from ns_reasoner_ros.maps.search import Graph, Link
from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.values import LIKELY, Ints, NoAnswerError, Things
from ns_reasoner_ros.world.entity_table import LABEL
from ns_reasoner_ros.world.maps import LINKS, MAP, ON, READ_IN_FULL, is_one_picture

_Result = TypeVar("_Result")

_DOORS = {"door", "doorway", "gate", "hatch"}
_IMPASSABLE = ("blocked", "locked", "out of order", "out of service")
_CERTAIN = 0.98
_MAX_DOUBTS_TRIED = 30
_MAX_NESTING = 4

_NETWORKS: "WeakKeyDictionary[Context, Network]" = WeakKeyDictionary()


def network_of(context: Context) -> "Network":
    """The question's map, made once. Raises `NoAnswerError` if the World has no connections at all."""
    if context not in _NETWORKS:
        _NETWORKS[context] = Network(proxy(context))
    return _NETWORKS[context]


class Network:
    """The map that one question is asked of, with how sure each connection is."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.names = Gazetteer(context.snapshot)
        if not self.names.places:
            reason = (
                "the picture shows no diagram of named nodes and lines; show the whole map, in focus"
                if is_one_picture(context.snapshot)
                else 'no map is known; read one from a picture, or tell which places are "connected to" which'
            )
            raise NoAnswerError(reason, Cause.NOT_LOOKED_FOR)
        there = context.presence(at_end=True) + context.out_of_view(at_end=True)
        self.places = {place for place in self.names.places if there[place] >= LIKELY}
        self.lines = {line for line in self.names.lines if there[line] >= LIKELY}
        labels = {place: folded(context.entity(place).label) for place in self.places}
        self.doors = {place for place, label in labels.items() if label.split(" ")[-1] in _DOORS}
        with_arrows = self.names.having(None, ARROWS) & self.names.having(LABEL, MAP)
        self._has_arrows = any(there[number] >= LIKELY for number in with_arrows)
        self._rows: dict[Link, int] = {}
        for row in self._holding(relation_rows(context.snapshot, *LINKS)):
            context.budget.check()
            for link in filter(self.places.issuperset, self._links_in(row)):
                if self._p(row) > self._p(self._rows.get(link)):
                    self._rows[link] = row
        self._likely = {link for link, row in self._rows.items() if self._p(row) >= LIKELY}
        self.graph = Graph.of(self._likely, self.doors)
        self._whole = min(map(self._p, context.state_rows(READ_IN_FULL).tolist()), default=1.0)
        self.doubt(1.0)

    def doubt(self, sureness: float) -> None:
        """No answer is surer than this, nor than the map is complete."""
        self._context.sureness = min(self._context.sureness, sureness * self._whole)

    def weighed(self, work: Callable[[Graph], _Result], *, travels: bool = True) -> _Result:
        """Its result on the likely connections, which is as sure as those that would change it.

        Work that `travels` along them is refused where some are one-way.
        """
        if travels and self._has_arrows:
            reason = "the map has arrows, and which way they point is not read; give a map of two-way lines"
            raise NoAnswerError(reason, Cause.LOW_CONFIDENCE)
        result, sureness = work(self.graph), 1.0
        certainties = ((max(self._p(row), 1 - self._p(row)), link) for link, row in self._rows.items())
        doubtful = sorted(doubt for doubt in certainties if doubt[0] < _CERTAIN)
        for certainty, link in doubtful[:_MAX_DOUBTS_TRIED]:
            self._context.budget.check()
            if work(Graph.of(self._likely ^ {link}, self.doors)) != result:
                sureness *= certainty
        self.doubt(sureness * min(doubtful[_MAX_DOUBTS_TRIED:], default=(1.0,))[0])
        return result

    def open_part(self, graph: Graph, start: int, goals: Set[int], avoided: Set[int]) -> Graph:
        """What may be travelled. The ends are never avoided, and a place that is shut can still be left."""
        links = set()
        if lines := avoided & self.lines:
            on = {place: {line for line, _ in found} for place, found in self.memberships.items()}
            shared = {(a, b): on.get(a, set()) & on.get(b, set()) for a, b in graph.links()}
            links = {link for link, serving in shared.items() if serving and serving <= lines}
        return graph.without(((avoided - goals) | self.impassable) - {start}, links)

    @cached_property
    def impassable(self) -> set[int]:
        """A door that is only closed can be opened, and a place that is closed cannot."""
        shut = set().union(*map(self.in_state, _IMPASSABLE), self.in_state("closed") - self.doors)
        return shut & self.places

    def in_state(self, state: str) -> set[int]:
        """By a fact, or by an attribute."""
        context = self._context
        rows = [row for row in self._holding(context.state_rows(state)) if self._p(row) >= LIKELY]
        return set(context.columns.subject[rows].tolist()) | self.names.having(None, state)

    @cached_property
    def memberships(self) -> dict[int, list[tuple[int, int]]]:
        """For each place, its lines, each with the row that says so."""
        columns = self._context.columns
        found: dict[int, list[tuple[int, int]]] = {}
        for row in self._holding(relation_rows(self._context.snapshot, ON)):
            place, line = columns.subject.item(row), columns.object.item(row)
            if place in self.places and line in self.lines:
                found.setdefault(place, []).append((line, row))
        return found

    def place_of(self, number: int) -> int | None:
        """The place that it is, or that it is in, on or at."""
        columns = self._context.columns
        if number in self.names.places:
            return number
        rows = self._holding(relation_rows(self._context.snapshot, "in", "at", ON))
        inside = {number}
        for _ in range(_MAX_NESTING):
            holding = [row for row in rows if columns.subject.item(row) in inside and self._p(row) >= LIKELY]
            latest_first = columns.object[sorted(holding, key=columns.start.item, reverse=True)].tolist()
            inside = set(latest_first)
            self.doubt(min(map(self._p, holding), default=1.0))
            if found := [place for place in latest_first if place in self.names.places]:
                return int(found[0])
        return None

    def evidence(self, path: Sequence[int]) -> tuple[int, ...]:
        links = ((min(pair), max(pair)) for pair in pairwise(path))
        return tuple(dict.fromkeys(self._rows[link] for link in links if link in self._rows))

    def things(self, numbers: Iterable[int]) -> Things:
        p = self._context.nothing()
        p[list(numbers)] = 1
        return Things(p, at_end=True)

    def _p(self, row: int | None) -> float:
        return 0.0 if row is None else float(self._context.columns.confidence[row])

    def _holding(self, rows: Ints) -> list[int]:
        """A map is told, so it holds up to the time asked about, whether or not a camera watched."""
        window, columns = self._context.window, self._context.columns
        time = max(window.end, window.asked_end)
        held: list[int] = rows[(columns.start[rows] <= time) & (columns.end[rows] > time)].tolist()
        return held

    def _links_in(self, row: int) -> Iterable[Link]:
        """A door may be a role of the fact that connects two rooms, or the subject that connects both."""
        context = self._context
        fact, numbers = context.fact(row), context.snapshot.index.numbers
        parts = [numbers[key] for key in fact.participants if key in numbers]
        hub = next((part for part in parts if part in self.doors), parts[0])
        return [(min(hub, part), max(hub, part)) for part in parts if part != hub]
