"""The places and lines of a map: finding them, and what they are like."""

import numpy as np

from ns_reasoner_ros.maps.names import WELL_READ, folded
from ns_reasoner_ros.maps.network import network_of
from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.english import Phrase, listed, phrase_of
from ns_reasoner_ros.reasoning.inflection import plural
from ns_reasoner_ros.reasoning.registry import operation
from ns_reasoner_ros.reasoning.values import (
    LIKELY,
    LOOSE_CONFIDENCE,
    NoAnswerError,
    Things,
    Truth,
    Word,
    Words,
)
from ns_reasoner_ros.world.entity_table import LABEL
from ns_reasoner_ros.world.facts import ROBOT
from ns_reasoner_ros.world.maps import STATION

ANY_KIND = ("place", "stop", "room", STATION, "waypoint", "node", "location", "area", "point", "junction")
"""The first three always mean every place, and the others do unless some have them for their label."""

_MISREAD_CONFIDENCE = 0.9
_UNNAMED_CONFIDENCE = 0.8
"""That a station whose name could not be read is not the one that is asked for."""


@operation("{0}")
def stop(context: Context, name: str) -> Things:
    """The places that go by this name or label, or nearly so. Any other thing stands for where it is."""
    network = network_of(context)
    if found := network.names.exactly(name):
        if places := set(filter(None, map(network.place_of, found))):
            return network.things(places)
        remedy = 'tell which place it is "in", or what it is "connected to"'
        raise NoAnswerError(f"it is not known where on the map {name} is; {remedy}", Cause.NOT_LOOKED_FOR)
    near = network.names.nearly(name)
    if not near:
        raise NoAnswerError(f'no place on the map is called "{name}"; check the name', Cause.BAD_REQUEST)
    if len(spoken := sorted(set(map(network.names.spoken, near)))) > 1:
        raise NoAnswerError.ambiguous(f'"{name}" may be {listed(spoken, "or")}; say which')
    is_misread = network.names.spelling.get(min(near), 1.0) < WELL_READ
    network.doubt(_MISREAD_CONFIDENCE if is_misread else LOOSE_CONFIDENCE)
    return network.things(near)


@operation("robot's place")
def here(context: Context) -> Things:
    """The place that the robot is in."""
    network = network_of(context)
    if not (place := next(filter(None, map(network.place_of, network.names.exactly(ROBOT))), None)):
        remedy = 'say where to start from, or tell which place the robot is "in"'
        raise NoAnswerError(f"it is not known where the robot is; {remedy}", Cause.NOT_LOOKED_FOR)
    return network.things([place])


@operation("nothing")
def nowhere(context: Context) -> Things:
    """No place, for a route with nothing to avoid or to pass."""
    return Things(context.nothing())


@operation(lambda style, kind: plural(kind) if style == "s" else kind)
def stops(context: Context, kind: str) -> Things:
    """The places with this label. "place", "station", "room" and the like mean all but doors."""
    network, kind = network_of(context), folded(kind)
    labelled = network.names.having(LABEL, kind)
    if kind in ANY_KIND[:3] or (kind in ANY_KIND and not labelled):
        return network.things(network.places - network.doors)
    return network.things(labelled - (network.names.places - network.places))


def _among(style: str, places: Phrase, others: Phrase) -> str:
    if others.program.op in ("route", "stop"):
        return f"{places:*} {'on' if others.program.op == 'route' else 'that is'} {others:the}"
    return f"{places:*} {'and ' * (places.program.op == others.program.op)}{others}"


@operation(_among)
def among(context: Context, places: Things, others: Things) -> Things:
    """Those that are in both sets, in the order of the second and with the facts of both."""
    p = np.minimum(places.p, others.p)
    order = tuple(place for place in others.order if p[place] >= LIKELY)
    return Things(p, at_end=True, order=order, support=places.support + others.support)


@operation("there is a {0} called {1}")
def called(context: Context, kind: str, name: str) -> Truth:
    """Whether a place or a line has exactly this name."""
    network = network_of(context)
    names = network.names
    among = network.lines if kind == "line" else set(stops(context, kind).likely())
    if found := among & (names.line(name) if kind == "line" else names.exactly(name)):
        return Truth(1.0, network.things(found), note=f"{names.spoken(min(found))} is on the map")
    misread = [place for place in names.nearly(name) if names.spelling.get(place, 1.0) < 1]
    unnamed = sum(not context.entity(place).name for place in names.spelling)
    p = max([1 - _UNNAMED_CONFIDENCE**unnamed, *(1 - names.spelling[place] for place in misread)])
    if p >= LIKELY:
        reason = f'a name that was not read surely may be "{name}"; show a sharper picture'
        raise NoAnswerError(reason, Cause.LOW_CONFIDENCE)
    alike = f", though one was read as {names.spoken(misread[0])}" if misread else ""
    return Truth(p, note=f'no {kind} on the map is called "{name}"{alike}')


def _described(style: str, things: Phrase, key: str, value: str) -> str:
    if key == "any":
        return f"{things:*} with {value}" if " " in value else f"{value} {things:*}"
    return f"{things:*} whose {key} is {value}"


@operation(_described)
def described(context: Context, things: Things, key: str, value: str) -> Things:
    """Those with exactly this value. The key "any" allows any attribute, a label, a state or a feature."""
    network, key, value = network_of(context), folded(key), folded(value)
    found = network.in_state(value) if key == "any" else network.names.having(key, value)
    if not found and value not in network.names.terms:
        # A picture does not show what a station is like, so there its silence is not a "no".
        pictured = (place for place in things.likely() if place in network.names.spelling)
        if any(not context.entity(place).attributes for place in pictured):
            reason = f'the map shows only names, connections and lines, and not "{value}"; tell that'
            raise NoAnswerError(reason, Cause.NOT_LOOKED_FOR)
    return things.only(sorted(found))


@operation("{0} line")
def line(context: Context, name: str) -> Things:
    """The lines with this name or colour."""
    network = network_of(context)
    if found := network.names.line(name):
        return network.things(found)
    known = listed(sorted(map(network.names.spoken, network.lines))[:12]) or "none"
    raise NoAnswerError(f'no line is called "{name}"; the map has {known}', Cause.BAD_REQUEST)


def _through_memberships(context: Context, things: Things, *, to_lines: bool) -> Things:
    p, rows = context.nothing(), []
    for place, found in network_of(context).memberships.items():
        for its_line, row in found:
            given, wanted = (place, its_line) if to_lines else (its_line, place)
            if things.p[given] >= LIKELY:
                p[wanted] = max(p[wanted], context.columns.confidence[row])
                rows.append(row)
    return Things(p, at_end=True, support=tuple(rows))


@operation(lambda style, places: f"{'lines' if style == 's' else 'line'} through {places:the}")
def lines_of(context: Context, places: Things) -> Things:
    """The lines that any of them is on."""
    return _through_memberships(context, places, to_lines=True)


@operation("on {0:the}")
def stops_on(context: Context, lines: Things) -> Things:
    """The places on any of these lines."""
    return _through_memberships(context, lines, to_lines=False)


@operation(lambda style, places, sign: f"line with the {'most' if sign > 0 else 'fewest'} {places:s}")
def line_with(context: Context, places: Things, sign: int) -> Things:
    """The lines with the most of these places, or with a negative sign, the fewest."""
    network = network_of(context)
    counts = dict.fromkeys(network.lines, 0)
    for place in places.likely():
        for its_line, row in network.memberships.get(place, ()):
            p = context.columns.confidence[row]
            counts[its_line] += int(p >= LIKELY)
            network.doubt(max(p, 1 - p))
    best = (max if sign > 0 else min)(counts.values(), default=0)
    winners = [its_line for its_line, count in counts.items() if count == best and (best or sign <= 0)]
    return network.things(winners)


@operation("the {0:s}")
def names(context: Context, places: Things) -> Words:
    """What they are called: in the order of a route, or else of the alphabet."""
    gazetteer = network_of(context).names
    ordered = places.order or sorted(places.likely(), key=gazetteer.spoken)
    unlikely = places.p[1:][places.p[1:] < LIKELY]
    context.sureness = min(context.sureness, 1 - float(np.max(unlikely, initial=0)))
    sureness = {place: min(float(places.p[place]), gazetteer.spelling.get(place, 1.0)) for place in ordered}
    words = tuple(Word(gazetteer.spoken(place), max(LIKELY, sureness[place])) for place in ordered)
    told, kind = listed([word.text for word in words]), phrase_of(places, "" if len(words) == 1 else "s")
    note = f"the {kind} {'is' if len(words) == 1 else 'are'} {told}" if words else f"there are no {kind}"
    return Words(words, places, support=places.support, note=note, explained=True)
