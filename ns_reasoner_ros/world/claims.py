"""Which facts cannot hold together: a thing has one support and one zone, and is open or closed."""

from functools import cache
from typing import Any, NamedTuple

from ns_reasoner_ros.schema import CONFIG_DIR, read_yaml
from ns_reasoner_ros.world.entity_table import EntityTable
from ns_reasoner_ros.world.facts import ZONE, Fact, FactKind

SUPPORT = "support"


class Slot(NamedTuple):
    """What has one value at a time: a thing's support, its zone, or one of its pairs of states."""

    entity: str
    name: str


class Claim(NamedTuple):
    """That a slot has a value, as a cup's support is the table."""

    slot: Slot
    value: str


@cache
def _lexicon() -> Any:
    return read_yaml(CONFIG_DIR / "lexicon.yaml")


@cache
def _words(section: str, main: str, *keys: str) -> frozenset[str]:
    """A word of the lexicon, and those that it lists under `keys`."""
    listed = ",".join(_lexicon()[section][main].get(key, "") for key in keys)
    return frozenset([main, *filter(None, map(str.strip, listed.split(",")))])


@cache
def _states() -> dict[str, tuple[str, str]]:
    """For each word, the name of its pair and its main word."""
    return {
        word: (min(main, entry["opposite"]), main)
        for main, entry in _lexicon()["states"].items()
        if "opposite" in entry
        for word in _words("states", main, "also")
    }


def has_verb(fact: Fact, verb: str) -> bool:
    """Whether the fact is an action with this verb of the lexicon, or a synonym."""
    return fact.kind is FactKind.ACTION and fact.predicate.lower() in _words("verbs", verb, "also")


def claim_of(fact: Fact, entities: EntityTable) -> Claim | None:
    """What a fact claims, or None if no other fact could contradict it."""
    predicate = fact.predicate.lower()
    if fact.object is None:
        state = _states().get(predicate) if fact.kind is FactKind.STATE else None
        return Claim(Slot(fact.subject, state[0]), state[1]) if state else None
    if predicate == "holding" or predicate in _words("verbs", "hold", "includes"):
        return Claim(Slot(fact.object, SUPPORT), fact.subject)
    place = entities.get(fact.object)
    is_placing = any(predicate in _words("relations", main, "also", "includes") for main in ("on", "in"))
    if fact.kind is FactKind.ACTION or not is_placing or place is None:
        return None
    if ZONE in place.other_labels:
        return Claim(Slot(fact.subject, ZONE), place.id)
    noun = place.label.lower().rpartition(" ")[2]
    is_room = place.attributes.get("place") is True or noun in _words("nouns", "room", "also", "kinds")
    # A cup in the kitchen may well be on the counter.
    return None if is_room else Claim(Slot(fact.subject, SUPPORT), place.id)
