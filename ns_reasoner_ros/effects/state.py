"""How things are at one moment: what an action starts from, and what it leaves."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ns_reasoner_ros.reasoning.inflection import plain
from ns_reasoner_ros.reasoning.values import LIKELY
from ns_reasoner_ros.reasoning.words import main_word
from ns_reasoner_ros.world.facts import Entity, Fact, FactKind, Sighting

ON, IN, NEAR, HOLDING = "on", "in", "near", "holding"
OPEN, CLOSED = "open", "closed"
AT = "at"
"""In a place, or near a thing."""

STATE_KEYS = ("state", "status")
"""The attributes whose value is a state."""


def state_said(key: str, value: str) -> tuple[str, bool] | None:
    """The state that an attribute asserts or denies, as "state": "shut" and "is_open": "no" do."""
    if key in STATE_KEYS:
        return main_word("states", plain(value).removeprefix("not ")), not value.startswith("not ")
    if value in ("yes", "no"):
        return main_word("states", plain(key).removeprefix("is ")), value == "yes"
    return None


class Atom(NamedTuple):
    """A relation, or with no object a state. Its predicate is the lexicon's main word: "in" for "inside"."""

    subject: str
    predicate: str
    object: str | None = None

    def as_fact(self, confidence: float = 1.0, source: str | None = None) -> Fact:
        kind = FactKind.STATE if self.object is None else FactKind.RELATION
        fact_id = " ".join(filter(None, self))
        return Fact(fact_id, kind, *self, confidence=confidence, source=source)


@dataclass(frozen=True)
class State:
    """Never changed once made."""

    entities: Mapping[str, Entity]
    """By id, each with its latest position."""
    facts: Mapping[Atom, float]
    """What holds, and how probable it is. Nothing under one half is here."""
    sightings: Mapping[str, Sighting] = field(default_factory=dict)
    """The latest of each entity that has one."""
    unseen: frozenset[str] = frozenset()
    """Those whose place is out of view, and that are taken to be as they last were."""
    frame_id: str | None = None

    @cached_property
    def carriers(self) -> Mapping[str, list[tuple[str, str]]]:
        """For each thing, what it is on, in or held by: the predicate, and the other's id."""
        found = defaultdict(list)
        for subject, predicate, other in self.facts:
            if other is not None and predicate in (ON, IN):
                found[subject].append((predicate, other))
            elif other is not None and predicate == HOLDING:
                found[other].append((predicate, subject))
        return dict(found)

    @cached_property
    def loads(self) -> Mapping[str, list[tuple[str, str]]]:
        """The reverse of `carriers`."""
        found = defaultdict(list)
        for thing, carriers in self.carriers.items():
            for predicate, carrier in carriers:
                found[carrier].append((predicate, thing))
        return dict(found)

    @cached_property
    def by_label(self) -> Mapping[str, list[Entity]]:
        """Each under every label that is likely to be fair."""
        found = defaultdict(list)
        for entity in self.entities.values():
            found[entity.label].append(entity)
            if entity.other_labels:
                for label in (label for label, p in entity.other_labels.items() if p >= LIKELY):
                    found[label].append(entity)
        return dict(found)

    def beneath(self, thing: str) -> list[str]:
        """All that carries it, the nearest first."""
        return _reached(self.carriers, [thing])[1:]

    def carried_by(self, thing: str) -> list[str]:
        """All that would move with it."""
        return _reached(self.loads, [thing])[1:]

    def carried_by_any(self, things: Iterable[str]) -> set[str]:
        """In one pass, however they carry one another."""
        first = [load for thing in things for _, load in self.loads.get(thing, ())]
        return set(_reached(self.loads, first))

    def borne(self, carrier: str, *predicates: str) -> list[str]:
        """What is directly on, in or held by it."""
        return [thing for predicate, thing in self.loads.get(carrier, ()) if predicate in predicates]


def _reached(links: Mapping[str, Iterable[tuple[str, str]]], starts: list[str]) -> list[str]:
    found, seen = list(starts), set(starts)
    for each in found:
        for _, other in links.get(each, ()):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found
