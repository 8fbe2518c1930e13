"""A step as the learned model sees it: a form of words, and the things and values that fill it."""

from dataclasses import dataclass
from typing import NamedTuple

from ns_reasoner_ros.effects.state import State
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.world.facts import ROBOT

LABEL, STATE = ":label", ":state"
"""The keys of the terms that are not attributes."""

THING, NEW, VALUE = "{thing}", "{new}", "{value}"
SLOTS = (THING, NEW, VALUE)
"""A form is a sentence with these in place of its things and values: "paint {thing} {value}"."""


class AbstainError(ReasonerError):
    """The model has no ground for a prediction."""

    def __init__(self, reason: str, *, is_ambiguity: bool = False) -> None:
        super().__init__(reason)
        self.is_ambiguity = is_ambiguity


class UntaughtError(AbstainError):
    """None of its verbs is in the sentence."""


class Term(NamedTuple):
    key: str
    value: str


@dataclass(frozen=True)
class Mention:
    """What fills a slot: the ids of things that are there, or else the terms of a value or a new thing."""

    ids: frozenset[str] = frozenset()
    terms: frozenset[Term] = frozenset()


@dataclass(frozen=True)
class Step:
    form: str
    mentions: tuple[Mention, ...]
    actor: str = ROBOT

    @property
    def named(self) -> set[str]:
        return {each for mention in self.mentions for each in mention.ids}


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
