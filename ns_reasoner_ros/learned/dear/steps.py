"""A step as the learned model sees it: a form of words, and the things and values that fill it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ns_reasoner_ros.effects.state import State
from ns_reasoner_ros.reasoning.values import NotUnderstoodError
from ns_reasoner_ros.world.facts import ROBOT, AttributeValue

LABEL, STATE = ":label", ":state"
"""The keys of the terms that are not attributes."""

THING, NEW, VALUE = "{thing}", "{new}", "{value}"
SLOTS = (THING, NEW, VALUE)
"""A form is a sentence with these in place of its things and values: "paint {thing} {value}"."""


class AbstainError(NotUnderstoodError):
    """The model has no ground for a prediction."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason.removesuffix("."))


class Term(NamedTuple):
    """An attribute with its value."""

    key: str
    value: str


@dataclass(frozen=True)
class Mention:
    """What fills a slot: the ids of things that are there, or else the terms of a value or a new thing."""

    ids: frozenset[str] = frozenset()
    terms: frozenset[Term] = frozenset()


@dataclass(frozen=True)
class Step:
    """A form of words, what fills its slots, and who does it."""

    form: str
    mentions: tuple[Mention, ...]
    actor: str = ROBOT

    @property
    def named(self) -> set[str]:
        return {each for mention in self.mentions for each in mention.ids}


def mention_of(filler: tuple[str, ...] | Mapping[str, AttributeValue]) -> Mention:
    """From the ids that fill a slot, or the values of an edit."""
    if isinstance(filler, tuple):
        return Mention(ids=frozenset(filler))
    keys = {"label": LABEL, "state": STATE}
    return Mention(terms=frozenset(Term(keys.get(key, key), str(value)) for key, value in filler.items()))


def terms_of(state: State) -> dict[str, set[Term]]:
    """What can be said of each entity alone, by id."""
    found = {
        entity.id: {Term(key, value) for key, value in entity.attributes.items() if isinstance(value, str)}
        | {Term(LABEL, entity.label)}
        for entity in state.entities.values()
    }
    for atom in state.facts:
        if atom.object is None:
            found[atom.subject].add(Term(STATE, atom.predicate))
    return found
