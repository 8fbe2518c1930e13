"""The changes that a step can make to a state, each with its side effects."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from ns_reasoner_ros.effects.geometry import BETWEEN, OPPOSITE_WAYS, Spot, moved_to, spot_by, spot_of
from ns_reasoner_ros.effects.judging import FULL
from ns_reasoner_ros.effects.models import ANIMATE, Library
from ns_reasoner_ros.effects.present import Present
from ns_reasoner_ros.effects.state import AT, HOLDING, IN, NEAR, ON, STATE_KEYS, Atom, State, state_said
from ns_reasoner_ros.effects.traits import Traits
from ns_reasoner_ros.reasoning.inflection import plain
from ns_reasoner_ros.reasoning.operations.places import heading_at
from ns_reasoner_ros.reasoning.words import main_word, word_meanings
from ns_reasoner_ros.world.entity_table import LABEL, NAME, spell
from ns_reasoner_ros.world.facts import AttributeValue, Entity

LINKS = (ON, IN, HOLDING)
"""The relations by which one thing carries another."""

PLACINGS = (*LINKS, NEAR, BETWEEN, *OPPOSITE_WAYS)
_UNDONE_BY_MOVING = {*PLACINGS, AT, "touching", "sitting on", "lying on", "standing on", "leaning on"}


def without(state: State, *atoms: Atom) -> State:
    """The state with these facts no longer holding."""
    return replace(state, facts={atom: p for atom, p in state.facts.items() if atom not in atoms})


def having(state: State, *atoms: Atom) -> State:
    """The state with these facts holding for certain."""
    return replace(state, facts={**state.facts, **dict.fromkeys(atoms, 1.0)})


def with_entity(state: State, entity: Entity) -> State:
    """The state with an entity added or replaced."""
    return replace(state, entities={**state.entities, entity.id: entity})


def described(state: State, thing: str, values: Mapping[str, AttributeValue]) -> State:
    """With a new label, name or attributes. An attribute keeps the spelling that the entity has for it."""
    entity = state.entities[thing]
    spelt = {main_word("attributes", plain(key)): key for key in entity.attributes}
    changed = {spelt.get(key, key): value for key, value in values.items() if key not in (LABEL, NAME)}
    entity = replace(entity, attributes={**entity.attributes, **changed})
    if LABEL in values:
        entity = replace(entity, label=str(values[LABEL]), other_labels={})
    return with_entity(state, replace(entity, name=str(values[NAME])) if NAME in values else entity)


class Changes:
    """Sets states, and moves and removes things together with what they carry."""

    def __init__(self, present: Present, library: Library, traits: Traits) -> None:
        self._present, self._library, self._traits = present, library, traits

    def set_state(self, state: State, thing: str, word: str, *, holds: bool = True) -> State:
        opposite = self._library.opposites.get(word)
        gained, lost = (word, opposite) if holds else (opposite, word)
        state = without(state, Atom(thing, lost)) if lost else state
        state = having(state, Atom(thing, gained)) if gained else state
        entity = state.entities[thing]
        attributes = dict(entity.attributes)
        for key, value in entity.attributes.items():
            said, was = state_said(key.lower(), spell(value).lower()) or ("", True)
            if key.lower() not in STATE_KEYS and said in (gained, lost):
                attributes[key] = said == gained
            elif said == (lost if was else gained):
                attributes[key] = gained or f"not {lost}"
        # Where the world writes this state as an attribute, a question looks for that.
        glossary = self._present.context.glossary
        if (
            gained
            and gained not in word_meanings().states
            and any(glossary.values(gained, answer) for answer in ("yes", "no"))
        ):
            attributes.setdefault(gained, True)
        if attributes == entity.attributes:
            return state
        return with_entity(state, replace(entity, attributes=attributes))

    def place(self, state: State, thing: str, relation: str, anchors: Sequence[str]) -> State:
        """What it carries goes with it. Beside something, it is on or in whatever that is."""
        anchor = anchors[0]
        if relation in LINKS:
            atoms = [Atom(anchor, HOLDING, thing) if relation == HOLDING else Atom(thing, relation, anchor)]
        else:
            level = relation not in ("above", "below") and not self._traits.has(state, thing, ANIMATE)
            shared = state.carriers.get(anchor, ()) if level else ()
            atoms = [
                Atom(thing, link, carrier) for link, carrier in shared if link != HOLDING and carrier != thing
            ]
        heading = heading_at(self._present.context, state.sightings.get(anchor))
        spot = spot_by(state, thing, relation, anchors, heading)
        if relation in (NEAR, *OPPOSITE_WAYS) and self._is_recorded(state, relation, spot):
            back = OPPOSITE_WAYS.get(relation, NEAR)
            atoms += [
                atom
                for anchor in anchors
                for atom in (Atom(thing, relation, anchor), Atom(anchor, back, thing))
            ]
        return self._moved(state, thing, spot, atoms, self._traits.places_of(state, anchor))

    def _is_recorded(self, state: State, relation: str, spot: Spot) -> bool:
        """Directions are facts only where they cannot be worked out from places."""
        if relation == NEAR:
            return spot.position is None or self._present.records(NEAR)
        return not spot.sighting and (not spot.position or state.frame_id is not None)

    def _moved(self, state: State, thing: str, spot: Spot, atoms: list[Atom], places: list[str]) -> State:
        moving = {thing, *state.carried_by(thing)}
        facts = {
            atom: p
            for atom, p in state.facts.items()
            if atom.predicate not in _UNDONE_BY_MOVING
            or atom.object is None
            or (atom.subject in moving) == (atom.object in moving)
        }
        # What is carried is in a place through its carrier, unless the world said so of the thing itself.
        is_place = partial(self._traits.is_place, state)
        zoned = {
            mover
            for mover in moving
            if places and any(is_place(by) for _, by in state.carriers.get(mover, ()))
        }
        if not any(atom.predicate in LINKS for atom in atoms):
            zoned.add(thing)
        atoms = [*atoms, *(Atom(each, IN, place) for each in sorted(zoned) for place in places)]
        facts |= {atom: state.facts.get(atom, 1.0) for atom in atoms if atom.subject != atom.object}
        return replace(moved_to(state, thing, moving, spot), facts=facts, unseen=state.unseen - moving)

    def swap(self, state: State, one: str, other: str) -> State:
        after = state
        for thing, rival in ((one, other), (other, one)):
            trade = {rival: thing, thing: rival}
            own = {rival, *state.carried_by(rival)}
            atoms = [
                Atom(trade.get(subject, subject), predicate, trade.get(obj, obj))
                for subject, predicate, obj in state.facts
                if obj and predicate in PLACINGS and rival in (subject, obj) and not {subject, obj} <= own
            ]
            kept = [atom for atom in after.facts if atom not in state.facts]
            places = self._traits.places_of(state, rival)
            after = self._moved(after, thing, spot_of(state, rival), atoms + kept, places)
        return after

    def unlink(self, state: State, atom: Atom) -> State:
        """What is let go stays in the place where it was."""
        thing = (atom.object or "") if atom.predicate == HOLDING else atom.subject
        places = self._traits.places_of(state, thing) if atom.predicate in LINKS else []
        kept = having(state, *(Atom(thing, IN, place) for place in places if place != thing))
        mirrored = [Atom(atom.object, NEAR, atom.subject)] if atom.object and atom.predicate == NEAR else []
        return without(kept, atom, *mirrored)

    def pour(self, state: State, source: str, target: str) -> State:
        for thing in state.borne(source, IN):
            state = self.place(state, thing, IN, [target])
        if Atom(source, FULL) in state.facts:
            state = self.set_state(self.set_state(state, source, FULL, holds=False), source, "empty")
        return self.set_state(state, target, "empty", holds=False)

    def remove(self, state: State, thing: str) -> tuple[State, list[Atom]]:
        """Its contents go with it. What stood on it settles on what it stood on: those facts come second."""
        inside = [] if self._traits.is_place(state, thing) else state.borne(thing, IN, HOLDING)
        gone = {thing, *inside, *state.carried_by_any(inside)}
        under = [(link, carrier) for link, carrier in state.carriers.get(thing, ()) if link != HOLDING]
        freed = [load for load in state.borne(thing, ON) if load not in gone]
        settled = [Atom(load, link, base) for load in freed for link, base in under if load != base]
        facts = {atom: p for atom, p in state.facts.items() if gone.isdisjoint((atom.subject, atom.object))}
        settled = [atom for atom in settled if atom not in facts and atom.object not in gone]
        left = State(
            {key: entity for key, entity in state.entities.items() if key not in gone},
            facts | dict.fromkeys(settled, 1.0),
            {key: seen for key, seen in state.sightings.items() if key not in gone},
            state.unseen - gone,
            state.frame_id,
        )
        return left, settled
