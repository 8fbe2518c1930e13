"""What things are good for, and which of them are places."""

from collections.abc import Sequence
from functools import lru_cache

from ns_reasoner_ros.effects.models import ANIMATE, HOLLOW, PLACE, PORTABLE, Library
from ns_reasoner_ros.effects.state import HOLDING, IN, ON, Atom, State
from ns_reasoner_ros.reasoning.glossary import is_a
from ns_reasoner_ros.reasoning.inflection import plain
from ns_reasoner_ros.reasoning.words import main_word
from ns_reasoner_ros.world.facts import ZONE

_SHOWN_BY = {HOLLOW: IN, "surface": ON}


@lru_cache(maxsize=4096)
def _by_label(library: Library, label: str, name: str) -> bool | None:
    trait = library.traits[name]
    main = main_word("nouns", plain(label))
    if main in trait.has or main in trait.lacks or label in (*trait.has, *trait.lacks):
        return main in trait.has or label in trait.has
    for labels, verdict in ((trait.lacks, False), (trait.has, True)):
        if any(
            _by_label(library, label, PLACE) if kind == PLACE != name else is_a(label, kind)
            for kind in labels
        ):
            return verdict
    return False if trait.closed_list else None


class Traits:
    """What the first state shows of a thing stays true of it: a jar that was emptied is still a container."""

    def __init__(self, library: Library, first: State) -> None:
        self._library, self._first = library, first

    def has(self, state: State, thing: str, name: str) -> bool | None:
        """None if nothing says."""
        entity, first = state.entities[thing], self._first
        if isinstance(stated := entity.attributes.get(name), bool):
            return stated
        if any(Atom(thing, word) in first.facts for word in self._library.traits[name].states):
            return True
        if name in _SHOWN_BY and first.borne(thing, _SHOWN_BY[name]):
            return True
        if name == ANIMATE and first.borne(thing, HOLDING):
            return True
        if name == PORTABLE and any(link == HOLDING for link, _ in first.carriers.get(thing, ())):
            return True
        if name == PORTABLE and is_a(entity.label, "liquid") and self._is_shelved(thing):
            return None
        label = ZONE if ZONE in entity.other_labels else entity.label
        if _by_label(self._library, label, HOLLOW) is None and self._has_room(thing):
            label = ZONE
        return _by_label(self._library, label, name)

    def _is_shelved(self, thing: str) -> bool:
        """ "The milk" on the table or in the fridge is in some carton."""
        first = self._first
        return any(
            link == ON
            or (self.has(first, carrier, "openable") and self.has(first, carrier, PORTABLE) is False)
            for link, carrier in first.carriers.get(thing, ())
        )

    def _has_room(self, thing: str) -> bool:
        """Whatever it is called, what a person, a robot or a table is in is a place."""
        labels = (self._first.entities[content].label for content in self._first.borne(thing, IN))
        return any(
            (_by_label(self._library, content_label, ANIMATE) and not is_a(content_label, "hand"))
            or is_a(content_label, "furniture")
            for content_label in labels
        )

    def can_be(self, state: State, thing: str, word: str) -> bool:
        """A bowl is neither open nor closed."""
        return False not in self._verdicts(state, thing, word)

    def best_for(self, state: State, things: Sequence[str], word: str) -> list[str]:
        """Those that are known to have such a state, or else those that may."""
        known = [thing for thing in things if all(self._verdicts(state, thing, word))]
        return known or [thing for thing in things if self.can_be(state, thing, word)] or list(things)

    def _verdicts(self, state: State, thing: str, word: str) -> list[bool | None]:
        traits = self._library.traits
        return [self.has(state, thing, name) for name in traits if word in traits[name].states]

    def is_place(self, state: State, thing: str) -> bool:
        return bool(self.has(state, thing, PLACE))

    def places_of(self, state: State, thing: str) -> list[str]:
        """Those that it is in, however deeply, and itself if it is one."""
        return [each for each in (thing, *state.beneath(thing)) if self.is_place(state, each)]
