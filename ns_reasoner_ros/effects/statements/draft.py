"""The changes that a statement makes so far, and how things stand after them."""

import secrets
from collections.abc import Mapping
from dataclasses import replace

from ns_reasoner_ros.effects.models import Library
from ns_reasoner_ros.effects.naming import name_of
from ns_reasoner_ros.effects.present import Present
from ns_reasoner_ros.effects.results import RefusalError
from ns_reasoner_ros.effects.simulator import Simulator
from ns_reasoner_ros.effects.state import HOLDING, IN, ON, Atom, State
from ns_reasoner_ros.reasoning.answer import Question
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.executor import window_for
from ns_reasoner_ros.reasoning.inflection import is_plural, past, plain, with_article
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.reasoning.values import LIKELY
from ns_reasoner_ros.reasoning.words import EMPTY, main_word, rivals_of, word_meanings
from ns_reasoner_ros.world.facts import (
    IMPLIED,
    OUT_OF_VIEW,
    PRESENT,
    ROBOT,
    TOLD,
    AttributeValue,
    Entity,
    Fact,
    FactKind,
)
from ns_reasoner_ros.world.settling import implied_by
from ns_reasoner_ros.world.snapshot import Snapshot
from ns_reasoner_ros.world.telling import Telling
from ns_reasoner_ros.world.world import World

INSTANT_SEC = 0.001
"""The finest step of a memory's times."""

_SUPPORTS = (ON, IN, HOLDING, "sitting on", "lying on", "standing on", "below", "above")
_SIDES = ("near", "at", "left of", "right of", "in front of", "behind")


def _atom_of(fact: Fact) -> Atom:
    word = main_word("states" if fact.object is None else "relations", plain(fact.predicate))
    return Atom(fact.subject, word, fact.object)


def _placed(atom: Atom) -> tuple[str | None, str | None]:
    """The thing whose place it gives, and that place."""
    return (atom.object, atom.subject) if atom.predicate == HOLDING else (atom.subject, atom.object)


class Draft:
    """Nothing here is stored until its `telling` is."""

    def __init__(self, snapshot: Snapshot, library: Library, budget: Budget) -> None:
        self.time = 0.0
        """The stamp of the clause at hand."""
        self.lines: list[str] = []
        self._snapshot, self._library, self._budget = snapshot, library, budget
        self._entities = {ROBOT: Entity(ROBOT, ROBOT)} | {each.id: each for each in snapshot.entities()}
        facts = snapshot.facts()
        self._holding = {fact.id: fact for fact in facts if fact.end is None and fact.confidence >= LIKELY}
        self._transient = {fact.subject for fact in facts if fact.predicate == PRESENT}
        """Those that are there only while a fact says so."""
        self._told_entities: dict[str, Entity] = {}
        self._told_facts: dict[str, Fact] = {}
        self._clause_facts: set[str] = set()

    def begin_clause(self, time: float) -> None:
        self.time, self._clause_facts = time, set()

    def telling(self) -> Telling:
        return Telling(tuple(self._told_entities.values()), tuple(self._told_facts.values()))

    def simulator(self) -> Simulator:
        """Over who and what is there, taken as certain: a teller needs no camera."""
        there = {name: entity for name, entity in self._entities.items() if self._is_there(name)}
        facts = [
            replace(fact, start=None)
            for fact in self._holding.values()
            if fact.predicate not in (PRESENT, OUT_OF_VIEW)
        ]
        sightings = [replace(seen[-1], time=0.0) for seen in self._snapshot.sightings.values() if seen]
        snapshot = World.of(there.values(), facts, sightings=sightings).snapshot()
        window = window_for(snapshot, Question(""), AnswerSettings())
        return Simulator(Present(Context(snapshot, window, self._budget, None)), self._library)

    def entity(self, entity_id: str) -> Entity:
        return self._entities[entity_id]

    def name(self, entity_id: str) -> str:
        return name_of(State(self._entities, {}), entity_id)

    def called(self, name: str) -> tuple[str, ...]:
        """Those that this draft has given the name."""
        return tuple(each.id for each in self._told_entities.values() if plain(each.name or "") == name)

    def recall(self, entity: Entity) -> None:
        """Take in one that the memory knows, and that may not be there now."""
        if entity.id not in self._entities:
            self._entities[entity.id] = entity
            self._transient.add(entity.id)

    def add(self, label: str, name: str | None, attributes: Mapping[str, AttributeValue]) -> str:
        entity = Entity(f"told-{secrets.token_hex(4)}", label, name, attributes)
        self._entities[entity.id] = self._told_entities[entity.id] = entity
        described = with_article(" ".join([*map(str, attributes.values()), label]))
        self.lines.append(f"new: {described}{f' called {name}' if name else ''}")
        return entity.id

    def add_passing(self, label: str, name: str) -> str:
        """Someone who is merely mentioned must not count as being there for ever after."""
        entity_id = self.add(label, name, {})
        self._transient.add(entity_id)
        self._put(Fact("", FactKind.STATE, entity_id, PRESENT, start=self.time, end=self.time))
        return entity_id

    def describe(self, entity_id: str, key: str, value: str) -> None:
        """`key` is "label", "name" or an attribute."""
        known, told = self._entities[entity_id], self._told_entities.get(entity_id, Entity(entity_id, ""))
        if entity_id == ROBOT:
            told = replace(told, label=ROBOT)  # The memory may not have it yet.
        self.lines.append(f"now: the {key} of {self.name(entity_id)} is {value}")
        for entities, entity in ((self._entities, known), (self._told_entities, told)):
            if key == "label":
                entities[entity_id] = replace(entity, label=value)
            elif key == "name":
                entities[entity_id] = replace(entity, name=value)
            else:
                entities[entity_id] = replace(entity, attributes={**entity.attributes, key: value})

    def record(self, deed: Fact) -> None:
        self._put(replace(deed, id="", start=self.time, end=self.time))
        roles = (f"{role} {self.name(each)}" for role, ids in deed.roles.items() for each in ids)
        words = (
            self.name(deed.subject),
            past(deed.predicate),
            deed.object and self.name(deed.object),
            *roles,
        )
        self.lines.append(f"done: {' '.join(filter(None, words))}")

    def affirm(self, atom: Atom) -> None:
        """Make it hold from now, and end what was told and cannot hold with it."""
        same = [fact for fact in self._told() if _atom_of(fact) == atom]
        self._clause_facts.update(fact.id for fact in same)
        if same:
            return
        for fact in self._rivals_of(atom):
            self._end(fact)
        fact = self._put(replace(atom.as_fact(), id="", start=self.time))
        self.lines.append(f"now: {self._worded(atom)}")
        if atom.object:
            self._keep_there(fact, [each for each in _placed(atom) if each])

    def deny(self, atom: Atom) -> None:
        """A memory holds no denials, so this can only end what holds."""
        opposite = self._opposite(atom.predicate) if atom.object is None else None
        if opposite:
            self.affirm(Atom(atom.subject, opposite))
            return
        for fact in list(self._holding.values()):
            found = _atom_of(fact)
            is_posed_on = atom.predicate == ON and found.predicate.endswith("ing on")
            if (found._replace(predicate=ON) if is_posed_on else found) == atom:
                self._end(fact)

    def check_unseen(self, atom: Atom) -> None:
        """The camera's next frame would undo the denial."""
        has_opposite = atom.object is None and self._opposite(atom.predicate)
        if not has_opposite and any(
            fact.source != TOLD and _atom_of(fact) == atom for fact in self._holding.values()
        ):
            raise RefusalError(f"a camera saw that {self._worded(atom)}; say what is so instead")

    def loads(self, carrier: str) -> list[Atom]:
        """What is on or in it."""
        atoms = map(_atom_of, self._holding.values())
        return [atom for atom in atoms if atom.object == carrier and atom.predicate in (ON, IN)]

    def rise(self, person: str) -> None:
        for fact in self._told():
            if fact.subject == person and fact.object and _atom_of(fact).predicate.endswith(ON):
                self._end(fact)

    def arrive(self, entity_id: str) -> None:
        if not self._is_there(entity_id):
            self._put(Fact("", FactKind.STATE, entity_id, PRESENT, start=self.time))
            self.lines.append(f"now: {self.name(entity_id)} is there")

    def remove(self, entity_id: str, *, despite_camera: bool = False) -> None:
        """It is no longer there, nor anywhere that it was told to be."""
        presences = self._presences(entity_id)
        if not despite_camera and any(fact.source != TOLD for fact in presences):
            raise RefusalError(f"a camera saw that {self.name(entity_id)} is there; say where it is instead")
        for fact in self._told():
            if entity_id in fact.participants and (fact.object or fact.predicate == PRESENT):
                self._end(fact)
        if entity_id not in self._transient:
            self._transient.add(entity_id)
            self._put(Fact("", FactKind.STATE, entity_id, PRESENT, end=self.time - INSTANT_SEC))
            self.lines.append(f"no longer: {self.name(entity_id)} is there")

    def _told(self) -> list[Fact]:
        """What a camera saw, the memory itself ends when later word contradicts it."""
        return [fact for fact in self._holding.values() if fact.source == TOLD]

    def _presences(self, entity_id: str) -> list[Fact]:
        return [
            fact
            for fact in self._holding.values()
            if fact.subject == entity_id and fact.predicate in (PRESENT, OUT_OF_VIEW)
        ]

    def _is_there(self, entity_id: str) -> bool:
        return entity_id not in self._transient or bool(self._presences(entity_id))

    def _keep_there(self, fact: Fact, entity_ids: list[str]) -> None:
        """The memory ends a presence with this id when it ends the fact."""
        needy = [
            each
            for each in entity_ids
            if each in self._transient and all(IMPLIED in there.id for there in self._presences(each))
        ]
        for entity_id, suffix in zip(needy, ("", " too"), strict=False):
            fact_id = implied_by(fact.id)[0] + suffix
            self._put(Fact(fact_id, FactKind.STATE, entity_id, PRESENT, start=self.time))

    def _opposite(self, state: str) -> str | None:
        entry = word_meanings().states.get(state)
        return entry.opposite if entry else self._library.opposites.get(state)

    def _rivals_of(self, atom: Atom) -> list[Fact]:
        told = [(fact, _atom_of(fact)) for fact in self._told() if fact.id not in self._clause_facts]
        if atom.object is None:
            words = {self._opposite(atom.predicate), *rivals_of(atom.predicate)}
            words |= {"locked"} if atom.predicate == "open" else set()
            rivals = {Atom(atom.subject, word) for word in words if word}
            return [fact for fact, old in told if old in rivals]
        thing, place = _placed(atom)
        assert thing
        assert place
        simulator = self.simulator()
        state = simulator.present.state
        if thing == place or (atom.predicate in (ON, IN, HOLDING) and thing in state.beneath(place)):
            raise RefusalError(f"{self.name(thing)} would be on or in itself; say where the other is first")

        def is_within(inner: str | None, outer: str | None) -> bool:
            is_a_room = outer in state.entities and simulator.traits.is_place(state, outer or "")
            return is_a_room and outer in state.beneath(inner or "")

        def is_left(old: Atom) -> bool:
            if old.predicate in _SIDES and old.object:
                return thing in (old.subject, old.object) and atom.predicate in (*_SUPPORTS, *_SIDES)
            was, former = _placed(old)
            is_moved = atom.predicate in _SUPPORTS and old.predicate in _SUPPORTS and former and was == thing
            # A cup on the kitchen's counter is in the kitchen too.
            return bool(is_moved) and not (is_within(place, former) or is_within(former, place))

        filled = Atom(place, EMPTY) if atom.predicate in (ON, IN) else None
        return [fact for fact, old in told if is_left(old) or old == filled]

    def _put(self, fact: Fact) -> Fact:
        fact = replace(fact, id=fact.id or f"told-{secrets.token_hex(6)}", source=TOLD)
        self._told_facts[fact.id] = fact
        self._clause_facts.add(fact.id)
        if fact.end is None:
            self._holding[fact.id] = fact
        return fact

    def _end(self, fact: Fact) -> None:
        if self._holding.pop(fact.id, None) is None or fact.source != TOLD:
            return
        is_new = fact.id in self._told_facts
        origin = 0.0 if is_new else self._snapshot.time_origin or 0.0
        start = None if fact.start is None else origin + fact.start
        end = max(self.time - INSTANT_SEC, start or 0.0)
        # With no start, the memory keeps the one that it has.
        self._told_facts[fact.id] = replace(fact, start=start if is_new else None, end=end)
        if fact.predicate != PRESENT or IMPLIED not in fact.id:
            self.lines.append(f"no longer: {self._worded(_atom_of(fact))}")
        for implied in self._told():
            if implied.id.startswith(implied_by(fact.id)[0]):
                self._end(implied)

    def _worded(self, atom: Atom) -> str:
        predicate = "there" if atom.predicate == PRESENT else atom.predicate
        be = "are" if is_plural(self._entities[atom.subject].label) else "is"
        words = (self.name(atom.subject), be, predicate, atom.object and self.name(atom.object))
        return " ".join(filter(None, words))
