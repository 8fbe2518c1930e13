"""Questions about getting from place to place."""

from functools import partial, reduce
from typing import NamedTuple

from ns_reasoner_ros.maps.grammar.notation import alias, rule
from ns_reasoner_ros.maps.grammar.places import EVERYWHERE, HERE, Narrowing, among, one
from ns_reasoner_ros.reasoning.program import Program, call
from ns_reasoner_ros.reasoning.values import NotUnderstoodError

_NOWHERE = call("nowhere")


class Trip(NamedTuple):
    """What a question says of a journey: from, to, avoiding and via."""

    starts: tuple[Program, ...] = ()
    goals: tuple[Program, ...] = ()
    avoided: tuple[Program, ...] = ()
    via: tuple[Program, ...] = ()

    def joined(self, other: "Trip | None") -> "Trip":
        return Trip(*(own + more for own, more in zip(self, other, strict=True))) if other else self

    def asked(self, op: str = "route") -> Program:
        if len(self.goals) != 1 or len(self.starts) > 1:
            raise NotUnderstoodError(
                'a route needs one start and one goal; try "How do I get from A to B via C?"', is_final=True
            )
        start, goal = one(self.starts[0]) if self.starts else HERE, self.goals[0]
        goal = goal if op == "route" else one(goal)
        return call(op, start, goal, _any_of(self.avoided), _any_of(tuple(map(one, self.via))))


def _any_of(places: tuple[Program, ...]) -> Program:
    return reduce(partial(call, "either"), places) if places else _NOWHERE


def _nearest(places: Program, start: Program | None = None) -> Program:
    """A place is nearest to itself only if it is sought for what it has."""
    start = one(start or HERE)
    return call("nearest_stop", call("without", places, start) if places.op == "stops" else places, start)


alias("Some", "Place")
alias("Some", "a|an|any|all|the? Places", "any of the Places", "Line", cost=0.3)
rule("List", "Some")(lambda only: (only,))
rule("List", "Some and|or|nor? List", cost=0.2)(lambda first, rest: (first, *rest))
alias("Goal", "Place")
alias("Goal", "a|an|any Places", "the $nearest Places", cost=0.3)

rule("Leg", "$from Place")(lambda start: Trip(starts=(start,)))
rule("Leg", "$to Goal")(lambda goal: Trip(goals=(goal,)))
rule("Leg", "between|connecting|linking Place and Place")(lambda start, goal: Trip((start,), (goal,)))
alias("Leg", "Limit")
rule("Limit", "$avoiding List", "$without $passing List", "$that_not $pass List")(
    lambda avoided: Trip(avoided=avoided)
)
rule("Limit", "if|when|while|given|with|assuming|supposing List $be? $shut")(
    lambda avoided: Trip(avoided=avoided)
)
rule("Limit", "$via List", "while? $passing List", "that|which $pass List")(lambda via: Trip(via=via))
rule("Limit", "using|through|via only Places", "only using|through|via Places")(
    lambda allowed: Trip(avoided=(call("without", EVERYWHERE, allowed),))
)
rule("Trip", "Leg Trip?", "Leg and|but Trip", cost=0.1)(Trip.joined)
rule("Going", "$go Trip", "$go there Trip")(lambda trip: trip)
rule("Going", "$reach Goal Trip?")(lambda goal, trip: Trip(goals=(goal,)).joined(trip))
alias("Way", "a|an|any|the? $shortest? $route Trip", "a|an|any|the? $shortest? $route to|of|for Going")
alias("Way", "a|an|any|the? $shortest? $route for me|us to Going")
alias("OnTheWay", "Trip", "on|along|in Way", "to|when|while? Going", "if|when $who Going")


@rule("Question", "how $can $who best? Going", "how to? Going", "$guide Trip", "$give? Way")
@rule("Question", "which|what $shortest? $route $can $who take|use|follow|go OnTheWay")
@rule("Question", "which|what $route leads|goes|is $shortest? Trip")
def directions(trip: Trip) -> Program:
    return call("directions", trip.asked())


rule("Question", "Trip how $can $who Going", "Trip $give Way")(
    lambda first, rest: directions(first.joined(rest))
)
rule("Question", "i am in|at Place how $can $who Going")(
    lambda start, trip: directions(Trip(starts=(start,)).joined(trip))
)


@rule("Question", "$can $who Going", "is|are there Way", "does Way exist", "is it possible to Going")
@rule("Question", "am|are|is $who able to Going")
def possible(trip: Trip) -> Program:
    return call("exists", trip.asked())


rule("Question", "Trip $can $who Going", "Trip is there Way")(
    lambda first, rest: possible(first.joined(rest))
)
rule("Question", "is Goal reachable|accessible Trip?", "can Goal be reached Trip?")(
    lambda goal, trip: possible(Trip(goals=(goal,)).joined(trip))
)
rule("Question", "are Place and Place connected|linked Limit?")(
    lambda start, goal, limit: possible(Trip((start,), (goal,)).joined(limit))
)


@rule("Question", "$can $who $must $pass Place OnTheWay", "must $who $pass Place OnTheWay")
def unavoidable(place: Program, trip: Trip) -> Program:
    return call("all_of", possible(trip), call("negate", possible(trip.joined(Trip(avoided=(place,))))))


rule("Question", "can $who avoid Some OnTheWay")(
    lambda place, trip: possible(trip.joined(Trip(avoided=(place,))))
)


@rule("Question", "is Some on|along Way", "do|does|will $who $pass Some OnTheWay")
def passes(place: Program, trip: Trip) -> Program:
    return call("exists", call("among", place, call("along", trip.asked())))


rule("Question", "does Way $pass Some")(lambda trip, place: passes(place, trip))
rule("Question", "is Place between Place and Place")(
    lambda place, *ends: passes(place, Trip(ends[:1], ends[1:]))
)


@rule("Question", "$give the next|first Kind OnTheWay", "which|what Kind is|comes next|first OnTheWay")
def next_stop(kind: str, trip: Trip) -> Program:
    route = trip.asked()
    beside = call("among", call("stops", kind), call("stops_from", route.child(), 1, 1))
    return call("names", call("among", beside, route))


@rule("Said", "$be there? on|along|in Way", "$can $who $must? $pass OnTheWay", "does Way $pass|have")
def passed(trip: Trip) -> Narrowing:
    return among(call("along", trip.asked()))


@rule("Said", "$be? there? in? between Place and Place Limit?", "separate Place and|from Place Limit?")
def between(start: Program, goal: Program, limit: Trip | None) -> Narrowing:
    return passed(Trip((start,), (goal,)).joined(limit))


@rule("Question", "$how_many $hops $be it|there? Trip", "$how_many $hops Trip", cost=1)
@rule("Question", "$how_many $hops does it take OnTheWay", "$how_many $hops $can $who need OnTheWay")
@rule(
    "Question", "how far is it Trip", "how long is Way", "$give the distance Trip", "$give the length of Way"
)
@rule("Question", "$how_many $hops long? is Way", "how far Trip")
def length(trip: Trip) -> Program:
    return call("route_length", trip.asked())


alias("HowFar", "how far away|apart?", "$how_many $hops away|apart?")
rule("Question", "HowFar is Goal away? Trip?", "HowFar is Goal away")(
    lambda _, goal, trip=None: length(Trip(goals=(goal,)).joined(trip))
)
rule("Question", "HowFar are Place and Place apart?")(lambda _, start, goal: length(Trip((start,), (goal,))))
alias("Routes", "$be there? OnTheWay", "exist|lead|go|run? Trip", "$can $who take? OnTheWay")
rule("Routes", "connect|link|join Place and|to|with Place Limit?")(
    lambda start, goal, limit: Trip((start,), (goal,)).joined(limit)
)
rule("Question", "in? $how_many $distinct? $routes Routes", "$how_many $distinct? $routes Trip are there")(
    lambda trip: trip.asked("count_routes")
)
rule("Question", "is there more than one $route OnTheWay", "is there an $distinct $route OnTheWay")(
    lambda trip: call("more", trip.asked("count_routes"), call("number", 1))
)

# How near: the least and the most stops.
rule("Near", "$adjacent_to")(lambda: (1, 1))
rule("Near", "exactly? Count $hops $away")(lambda count: (count, count))
rule("Near", "$at_most Count $hops $away", "Count $hops away? $or_less $away", "Count $or_less $hops $away")(
    lambda count: (1, count)
)
rule("Near", "less|fewer than Count $hops $away")(lambda count: (1, count - 1))
alias("IsNear", "$be? Near", "can $who reach Near", "can be reached Near")
rule("IsNear", "$adjoins")(lambda: (1, 1))
rule("IsNear", "can $who reach in Count $hops $or_less? from")(lambda count: (1, count))


@rule("Said", "IsNear Place", "IsNear both? Place and to? Place")
def near(stops: tuple[int, int], *places: Program) -> Narrowing:
    return among(reduce(partial(call, "among"), (call("stops_from", one(place), *stops) for place in places)))


rule("Said", "can be reached from Place in? $at_most? Count $hops $or_less?")(
    lambda place, count: near((1, count), place)
)
rule("Said", "$be Place $adjacent_to", "does Place $adjoins")(partial(near, (1, 1)))
rule("Said", "connects|joins|links Place and|to|with Place")(partial(near, (1, 1)))
rule("Question", "what IsNear Place")(lambda stops, place: call("names", near(stops, place)(EVERYWHERE)))
rule("Question", "what is|lies between Place and Place")(
    lambda start, goal: call("names", between(start, goal, None)(EVERYWHERE))
)
rule("Neighbours", "the? $neighbours of|to Place", "Place s $neighbours", "$neighbours does Place have")(
    lambda place: near((1, 1), place)(EVERYWHERE)
)
rule("Question", "$give|which|what Neighbours", "who are Neighbours")(partial(call, "names"))
rule("Question", "$how_many Neighbours")(partial(call, "count"))
rule("Question", "is Place a dead end")(
    lambda place: call("equal", call("count", near((1, 1), place)(EVERYWHERE)), call("number", 1))
)


@rule("Question", "is Place Near Place")
def apart(first: Program, stops: tuple[int, int], second: Program) -> Program:
    return call("stops_apart", one(first), second, *stops)


rule("Question", "are Place and Place $adjacent", "does Place $adjoins Place", cost=-0.1)(
    lambda first, second: apart(first, (1, 1), second)
)
rule("Question", "is there a direct $route|link between|from Place and|to Place")(
    lambda first, second: apart(first, (1, 1), second)
)
rule("Question", "are Place and Place connected|linked|joined by|through|via the same Kind")(
    lambda first, second, _: apart(first, (2, 2), second)
)
rule("Question", "are Place and Place exactly? Count $hops apart")(
    lambda first, second, count: apart(first, (count, count), second)
)
rule("Question", "are Place and Place within Count $hops of each other")(
    lambda first, second, count: apart(first, (1, count), second)
)


@rule(
    "Said", "$can $who $reach Trip?", "$can $who $go to Trip?", "$be reachable Trip?", "can be reached Trip?"
)
def in_reach(trip: Trip | None) -> Narrowing:
    starts, goals, avoided, via = trip or Trip()
    if goals or via or len(starts) > 1:
        raise NotUnderstoodError(
            'I can tell only what is reached from one place; try "Which rooms can I reach from A?"',
            is_final=True,
        )
    return among(call("reachable", one(starts[0]) if starts else HERE, _any_of(avoided)))


rule("Question", "where can $who $go to? Trip?", "what can $who reach Trip?", cost=1)(
    lambda trip: call("names", in_reach(trip)(EVERYWHERE))
)


@rule("Nearest", "the? $nearest Places to|from Place Narrowing?", "the Places $nearest to? Place Narrowing?")
@rule("Question", "which|what Places is the? $nearest to? Place Narrowing?")
def nearest(places: Program, start: Program, narrow: Narrowing | None) -> Program:
    return call("names", _nearest(narrow(places) if narrow else places, start))


rule("Nearest", "the? $nearest Places")(lambda places: nearest(places, HERE, None))
alias("Question", "$give? Nearest", "where is Nearest")

rule("Question", "is Place part|on|in of? a|any $cycle", "does Place lie|belong on|in|to a $cycle")(
    lambda place: call("on_cycle", one(place))
)
rule(
    "Question",
    "is there a $cycle through|containing|including|at|with Place",
    "does a|any $cycle $pass Place",
)(lambda place: call("on_cycle", one(place)))
rule("Question", "is|are there a|any? $cycle", "does the map|network|graph have|contain a|any? $cycle")(
    lambda: call("on_cycle", EVERYWHERE)
)


@rule("Question", "is Place a|the terminus|terminal|interchange|junction", "is Place a dead end")
def _shape_of_the_map(_place: Program) -> Program:
    """The general grammar would take the word for a label, and say no."""
    raise NotUnderstoodError(
        'that is not worked out from a map; try "Which stations are adjacent to A?"', is_final=True
    )
