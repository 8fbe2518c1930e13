"""A Diagram as the entities and facts of a World."""

from collections import Counter

from ns_reasoner_ros.maps.names import ARROWS
from ns_reasoner_ros.maps.pictures.shapes import Diagram
from ns_reasoner_ros.world.coverage import Coverage, Search
from ns_reasoner_ros.world.facts import Entity, Fact, FactKind, LookedFor
from ns_reasoner_ros.world.maps import CONNECTED, LINE, MAP, NAMED_ON, ON, READ_IN_FULL, STATION
from ns_reasoner_ros.world.telling import Telling
from ns_reasoner_ros.world.world import World

_LOOKED_FOR = LookedFor(
    frozenset([STATION, LINE, MAP]), frozenset([CONNECTED, ON, NAMED_ON]), frozenset(["color"])
)


def telling_of(diagram: Diagram, map_id: str = MAP) -> Telling:
    """The diagram's entities and facts. Each id but the map's own starts with `map_id` and a slash."""
    facts: dict[str, Fact] = {}

    def state(subject: str, predicate: str, obj: str | None, p: float) -> None:
        key = "/".join([subject, predicate, *([obj.removeprefix(f"{map_id}/")] if obj else [])])
        if key not in facts or facts[key].confidence < p:
            kind = FactKind.RELATION if obj else FactKind.STATE
            facts[key] = Fact(key, kind, subject, predicate, obj, confidence=round(p, 3))

    entities = [Entity(map_id, MAP, attributes={ARROWS: "yes"} if diagram.has_arrows else {})]
    ids = [f"{map_id}/s{n + 1}" for n in range(len(diagram.discs))]
    state(map_id, READ_IN_FULL, None, diagram.confidence)
    for station, label in zip(ids, diagram.labels, strict=True):
        entities.append(Entity(station, STATION, label and label.text))
        state(station, NAMED_ON, map_id, label.confidence if label else 0.0)
    uses: Counter[str] = Counter()
    for number, line in enumerate(diagram.lines, 1):
        colour, line_id = line.colour_name, f"{map_id}/l{number}"
        uses[colour] += 1
        name = f"{colour} line {uses[colour]}" if uses[colour] > 1 else f"{colour} line"
        entities.append(Entity(line_id, LINE, name, {"color": colour}))
        for stroke in line.strokes:
            one, other = (ids[end] for end in stroke.ends)
            state(one, CONNECTED, other, stroke.confidence)
            for station in (one, other):
                state(station, ON, line_id, min(stroke.confidence, line.confidence))
    return Telling(tuple(entities), tuple(facts.values()))


def world_of(diagram: Diagram) -> World:
    """A description of the map and of nothing else, so that other things are unknown and not absent."""
    telling = telling_of(diagram)
    return World.of(telling.entities, telling.facts, coverage=Coverage(searches=(Search(_LOOKED_FOR),)))
