"""Which facts cannot hold together: a thing has one support and one zone, and is open or closed."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from ns_reasoner_ros.schema import CONFIG_DIR, read_yaml
from ns_reasoner_ros.world.entity_table import EntityTable
from ns_reasoner_ros.world.facts import ZONE, Entity, Fact, FactKind

SUPPORT = "support"


class Slot(NamedTuple):
    """What has one value at a time: a thing's support, its zone, or one of its pairs of states."""

    entity: str
    name: str


class Claim(NamedTuple):
    slot: Slot
    value: str


@dataclass(frozen=True)
class _Words:
    placings: frozenset[str]
    holdings: frozenset[str]
    puttings: frozenset[str]
    takings: frozenset[str]
    rooms: frozenset[str]
    states: Mapping[str, tuple[str, str]]
    """For each word, the name of its pair and its main word."""


@cache
def _words() -> _Words:
    lexicon = read_yaml(CONFIG_DIR / "lexicon.yaml")

    def names(section: str, main: str, *keys: str) -> list[str]:
        listed = ",".join(lexicon[section][main].get(key, "") for key in keys)
        return [main, *filter(None, map(str.strip, listed.split(",")))]

    return _Words(
        frozenset(word for main in ("on", "in") for word in names("relations", main, "also", "includes")),
        frozenset(["holding", *names("verbs", "hold", "includes")]),
        frozenset(names("verbs", "put down", "also")),
        frozenset(names("verbs", "take", "also")),
        frozenset(names("nouns", "room", "also", "kinds")),
        {
            word: (min(main, entry["opposite"]), main)
            for main, entry in lexicon["states"].items()
            if "opposite" in entry
            for word in names("states", main, "also")
        },
    )


def is_putting(verb: str) -> bool:
    return verb.lower() in _words().puttings


def is_taking(verb: str) -> bool:
    return verb.lower() in _words().takings


def claim_of(fact: Fact, entities: EntityTable) -> Claim | None:
    words, predicate = _words(), fact.predicate.lower()
    if fact.object is None:
        state = words.states.get(predicate) if fact.kind is FactKind.STATE else None
        return Claim(Slot(fact.subject, state[0]), state[1]) if state else None
    if predicate in words.holdings:
        return Claim(Slot(fact.object, SUPPORT), fact.subject)
    place = entities.get(fact.object)
    if fact.kind is FactKind.ACTION or predicate not in words.placings or place is None:
        return None
    if ZONE in place.other_labels:
        return Claim(Slot(fact.subject, ZONE), place.id)
    # A cup in the kitchen may well be on the counter.
    return None if _is_a_room(place) else Claim(Slot(fact.subject, SUPPORT), place.id)


def _is_a_room(place: Entity) -> bool:
    return place.attributes.get("place") is True or place.label.lower().rpartition(" ")[2] in _words().rooms
