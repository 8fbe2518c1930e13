"""Getting about a map: routes, distances in stops, and cycles."""

from collections.abc import Sequence, Set
from itertools import pairwise, permutations

from ns_reasoner_ros.maps.network import Network, network_of
from ns_reasoner_ros.maps.place_operations import names
from ns_reasoner_ros.maps.search import Graph, cycle_through, explore, shortest_path
from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.english import Phrase, listed, none_of
from ns_reasoner_ros.reasoning.registry import operation
from ns_reasoner_ros.reasoning.values import NoAnswerError, Number, Things, Truth, Word, Words

NO_ROUTE = "no route"

_MAX_DETOURS = 5


def _some(places: Things) -> set[int]:
    places.require(places.likely(), none_of(places))
    return set(places.likely())


def _one(places: Things) -> int:
    if len(found := _some(places)) > 1:
        raise NoAnswerError.ambiguous("several places fit where one is needed; say which")
    return found.pop()


def _stops(count: int) -> str:
    return f"{count} stop" + "s" * (count != 1)


def _way(start: Phrase, goal: Phrase, avoided: Phrase, via: Phrase) -> str:
    limits = (("via", via), ("avoiding", avoided))
    said = "".join(f" {word} {places:the}" for word, places in limits if places.program.op != "nowhere")
    return f"from {start:the} to {goal:the}{said}"


def _told(network: Network, path: Sequence[int]) -> str:
    return ", ".join(map(network.names.spoken, path))


def _path(context: Context, graph: Graph, start: int, goals: Set[int], via: Set[int]) -> list[int]:
    """The shortest that passes no place twice. Where there is none, as to a dead end, it doubles back."""
    direct = shortest_path(graph, start, goals)
    if not direct or via <= set(direct):
        return direct
    from ns_reasoner_ros.maps.solver import cheapest_path

    if len(via) > _MAX_DETOURS:
        raise NoAnswerError(f"a route may be sent through {_MAX_DETOURS} places at most", Cause.BAD_REQUEST)
    if found := cheapest_path(graph, start, goals, via, context.budget):
        return found
    walks = []
    for order in permutations(sorted(via)):
        context.budget.check()
        legs = [shortest_path(graph, one, {other}) for one, other in pairwise([start, *order])]
        legs.append(shortest_path(graph, order[-1], goals))
        if all(legs):
            walks.append([start, *(place for leg in legs for place in leg[1:])])
    return min(walks, key=lambda walk: sum(map(graph.cost, walk)), default=[])


@operation(lambda style, *ends: f"shortest route {_way(*ends)}")
def route(context: Context, start: Things, goal: Things, avoided: Things, via: Things) -> Things:
    """The places on a route with the fewest stops, in order and with its ends. Empty if there is none."""
    network, first = network_of(context), _one(start)
    goals, shunned, passed = _some(goal), set(avoided.likely()), set(via.likely())
    paths = []

    def length(graph: Graph) -> int:
        paths.append(_path(context, network.open_part(graph, first, goals, shunned), first, goals, passed))
        return len(paths[-1])

    network.weighed(length)
    path, spoken = paths[0], network.names.spoken
    if not path or not network.places.issuperset(path):
        shut = listed(sorted(map(spoken, network.impassable))[:5])
        note = f"no route leads from {spoken(first)} to {listed(sorted(map(spoken, goals))[:5], 'or')}"
        note += " that way" * bool(shunned or passed) + f", with {shut} shut" * bool(shut)
        return network.things([]).but(note=note)
    order = tuple(network.graph.stops_in(path))
    note = f"the route is {_told(network, path)}, which is {_stops(max(len(order) - 1, 0))}"
    return network.things(path).but(order=order, support=network.evidence(path), note=note, explained=True)


def _require_route(path: Things) -> None:
    if not path.order:
        cause = Cause.IMPOSSIBLE if path.note else Cause.BAD_REQUEST
        raise NoAnswerError(path.note or "that is not a route", cause)


@operation("{0:the}")
def directions(context: Context, route: Things) -> Words:
    """The names of its stops, or "no route"."""
    if not route.order:
        return Words((Word(NO_ROUTE, 1.0),), truth=False, note=route.note)
    return names(context, route).but(truth=True, note=route.note, explained=True)


@operation("between the ends of {0:the}")
def along(context: Context, route: Things) -> Things:
    """Its places and doors, less its two ends."""
    _require_route(route)
    inner = set(route.likely()) - {route.order[0], route.order[-1]}
    found = network_of(context).things(inner)
    return found.but(order=tuple(place for place in route.order if place in inner), support=route.support)


@operation("the number of stops on {0:the}")
def route_length(context: Context, route: Things) -> Number:
    """How many stops it makes, the last included."""
    _require_route(route)
    return Number(len(route.order) - 1, about=route, support=route.support, note=route.note, explained=True)


@operation(lambda style, *ends: f"the number of routes {_way(*ends)}")
def count_routes(context: Context, start: Things, goal: Things, avoided: Things, via: Things) -> Number:
    """How many routes pass no place twice."""
    from ns_reasoner_ros.maps.solver import count_paths

    network, first = network_of(context), _one(start)
    goals, shunned, passed = {_one(goal)}, set(avoided.likely()), set(via.likely())

    def count(graph: Graph) -> int:
        open_part = network.open_part(graph, first, goals, shunned)
        return count_paths(open_part, first, goals, passed, context.budget)

    return Number(network.weighed(count))


def _stops_away(least: int, most: int) -> str:
    return _stops(most) if least == most else f"{least} to {_stops(most)}"


@operation(lambda style, places, least, most: f"{_stops_away(least, most)} from {places:the}")
def stops_from(context: Context, places: Things, least: int, most: int) -> Things:
    """The places that are so many stops from the nearest of these, and the doors that lead to them."""
    network, starts = network_of(context), set(places.likely())

    def around(graph: Graph) -> set[int]:
        found = explore(graph, starts).items()
        return {place for place, way in found if least <= way.stops + (place in graph.doors) <= most} - starts

    found, ways = network.weighed(around), explore(network.graph, starts)
    last_links = ([ways[place].previous or place, place] for place in sorted(found))
    rows = [row for link in last_links for row in network.evidence(link)]
    return network.things(found).but(support=tuple(rows))


@operation(lambda style, one, other, least, most: f"{one:the} is {_stops_away(least, most)} from {other:the}")
def stops_apart(context: Context, one: Things, other: Things, least: int, most: int) -> Truth:
    """Whether the shortest way between them has so many stops, be it open or not."""
    network, start, goals = network_of(context), _one(one), _some(other)

    def length(graph: Graph) -> int:
        path = shortest_path(graph, start, goals)
        return len(graph.stops_in(path[1:-1])) + 1 if len(path) > 1 else len(path) - 1

    # Two places are adjacent whichever way the line between them runs.
    holds = network.weighed(lambda graph: least <= length(graph) <= most, travels=most > 1)
    path = shortest_path(network.graph, start, goals)
    note = f"the shortest way is {_told(network, path)}" if path else "nothing connects them"
    return Truth(float(holds), network.things(path), support=network.evidence(path), note=note)


@operation("within reach of {0:the}")
def reachable(context: Context, start: Things, avoided: Things) -> Things:
    """Every other place that some route leads to."""
    network, first, shunned = network_of(context), _one(start), set(avoided.likely())
    found = network.weighed(
        lambda graph: set(explore(network.open_part(graph, first, set(), shunned), [first]))
    )
    return network.things(found - {first})


@operation("{0:*} nearest to {1:the}")
def nearest_stop(context: Context, places: Things, start: Things) -> Things:
    """Those of them that the fewest stops lead to."""
    network, first, goals = network_of(context), _one(start), set(places.likely())

    def nearest(graph: Graph) -> list[int]:
        ways = explore(network.open_part(graph, first, goals, set()), [first])
        stops = {place: way.stops for place, way in ways.items() if place in goals}
        least = min(stops.values(), default=0)
        return [place for place, count in stops.items() if count == least]

    found = network.weighed(nearest)
    path = shortest_path(network.open_part(network.graph, first, goals, set()), first, set(found))
    return network.things(found).but(support=network.evidence(path))


@operation("{0:a} is part of a cycle")
def on_cycle(context: Context, places: Things) -> Truth:
    """Whether some way leads round and back to any of them, using no connection twice."""
    network = network_of(context)

    def cycle(graph: Graph) -> list[int]:
        for place in places.likely():
            context.budget.check()
            if found := cycle_through(graph, place):
                return found
        return []

    if not network.weighed(lambda graph: bool(cycle(graph))):
        return Truth(0.0, note="the only way back is the way out")
    path = cycle(network.graph)
    note = f"there is a cycle: {_told(network, path)}"
    return Truth(1.0, network.things(path), support=network.evidence(path), note=note)
