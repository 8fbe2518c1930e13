"""Plain graph search, for the questions that need no solver. Places are entity numbers."""

import heapq
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from typing import NamedTuple

_STOP = 10_000
"""What a stop costs, where a door costs 1: doors only decide between routes with as many stops."""

Link = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Graph:
    """Places and the two-way links between them."""

    neighbours: Mapping[int, frozenset[int]]
    doors: Set[int] = frozenset()
    """They are passed through, but are not stops."""

    @classmethod
    def of(cls, links: Iterable[Link], doors: Set[int] = frozenset()) -> "Graph":
        neighbours: dict[int, set[int]] = {}
        for one, other in links:
            neighbours.setdefault(one, set()).add(other)
            neighbours.setdefault(other, set()).add(one)
        return cls({place: frozenset(near) for place, near in neighbours.items()}, doors)

    def links(self) -> list[Link]:
        return [(one, other) for one, near in self.neighbours.items() for other in near if one < other]

    def without(self, places: Set[int], links: Set[Link] = frozenset()) -> "Graph":
        if not places and not links:
            return self
        kept = (link for link in self.links() if places.isdisjoint(link) and link not in links)
        return Graph.of(kept, self.doors)

    def cost(self, place: int) -> int:
        return 1 if place in self.doors else _STOP

    def stops_in(self, path: Iterable[int]) -> list[int]:
        return [place for place in path if place not in self.doors]


class _Arrival(NamedTuple):
    """What it costs to reach a place, and the place before it."""

    cost: int
    previous: int | None

    @property
    def stops(self) -> int:
        return self.cost // _STOP


def explore(graph: Graph, starts: Iterable[int]) -> dict[int, _Arrival]:
    """The cheapest way to each place that can be reached, cheapest first."""
    found: dict[int, _Arrival] = {}
    waiting = sorted((0, start, start) for start in set(starts))
    # A place costs the same from every side, so the first way to it that is queued is the cheapest.
    queued = {start for _, start, _ in waiting}
    while waiting:
        cost, place, previous = heapq.heappop(waiting)
        found[place] = _Arrival(cost, previous if cost else None)
        for near in graph.neighbours.get(place, frozenset()) - queued:
            queued.add(near)
            heapq.heappush(waiting, (cost + graph.cost(near), near, place))
    return found


def shortest_path(graph: Graph, start: int, goals: Set[int]) -> list[int]:
    """The way to the nearest of the goals, with both ends. Empty if there is none."""
    found = explore(graph, [start])
    return _way_to(found, next((reached for reached in found if reached in goals), None))


def cycle_through(graph: Graph, place: int) -> list[int]:
    """A shortest way from a place and back to it that uses no link twice. Empty if there is none."""
    found = explore(Graph(graph.neighbours), [place])
    # It closes where two ways meet that left the place by different links.
    exits: dict[int, int] = {}
    for reached, arrival in found.items():
        if arrival.previous is not None:
            exits[reached] = exits.get(arrival.previous, reached)
    meetings = (
        (found[one].cost + found[other].cost, one, other)
        for one, taken in exits.items()
        for other in graph.neighbours[one]
        if exits.get(other, taken) != taken
    )
    if not (meeting := min(meetings, default=None)):
        return []
    return [*_way_to(found, meeting[1]), *reversed(_way_to(found, meeting[2]))]


def _way_to(found: Mapping[int, _Arrival], place: int | None) -> list[int]:
    path = []
    while place is not None:
        path.append(place)
        place = found[place].previous
    return path[::-1]
