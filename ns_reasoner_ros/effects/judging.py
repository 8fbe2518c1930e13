"""Whether a clause holds in a state: yes, no, or only by assumption."""

from typing import NamedTuple

from ns_reasoner_ros.effects.geometry import OPPOSITE_WAYS, lies
from ns_reasoner_ros.effects.models import Clause, Form, Library
from ns_reasoner_ros.effects.naming import is_called
from ns_reasoner_ros.effects.present import Present
from ns_reasoner_ros.effects.state import AT, CLOSED, HOLDING, IN, NEAR, ON, OPEN, Atom, State
from ns_reasoner_ros.effects.traits import Traits
from ns_reasoner_ros.reasoning.glossary import value_names
from ns_reasoner_ros.reasoning.inflection import plain
from ns_reasoner_ros.reasoning.operations.event_doubts import verb_doubt
from ns_reasoner_ros.reasoning.operations.places import heading_at
from ns_reasoner_ros.reasoning.words import BE
from ns_reasoner_ros.world.entity_table import spell

FULL = "full"


class Finding(NamedTuple):
    """Whether a clause holds, what was assumed for that, and how surely."""

    obstacle: Clause | None = None
    """What is so instead, if the clause does not hold."""
    assumed: tuple[Clause, ...] = ()
    p: float = 1.0


class Judge:
    """Tests clauses against a state."""

    def __init__(self, present: Present, library: Library, hands: int) -> None:
        self._present, self._library, self._hands = present, library, hands
        self.traits = Traits(library, present.state)

    def hands_of(self, state: State, someone: str) -> int:
        """0 if there is no limit."""
        stated = state.entities[someone].attributes.get("hands")
        if isinstance(stated, int):
            return stated
        return self._hands if someone == self._present.robot else 0

    def settled(self, state: State, clause: Clause) -> Clause:
        """ "At" is "in" for a place, and "near" for a thing."""
        if clause.form is Form.FACT and clause.word == AT and clause.object:
            return clause._replace(word=IN if self.traits.is_place(state, clause.object) else NEAR)
        return clause

    def judge(self, state: State, clause: Clause) -> Finding:
        self._present.context.budget.check()
        clause = self.settled(state, clause)
        if clause.form is Form.REACH:
            return self._reach(state, clause)
        if clause.form is Form.FACT:
            return self._relation(state, clause) if clause.object else self._state(state, clause)
        truth = self._truth(state, clause)
        if truth is None:
            return Finding(assumed=(clause,))
        return Finding() if truth == clause.holds else Finding(clause.denied())

    def is_known(self, state: State, clause: Clause) -> bool:
        """Whether it holds with nothing assumed."""
        there = all(each in state.entities for each in (clause.subject, clause.object or clause.subject))
        if clause.form is Form.GONE or not there:
            return (clause.form is Form.GONE and not there) == clause.holds
        if clause.form is Form.FACT and clause.object is None and clause.holds:
            return Atom(clause.subject, clause.word) in state.facts
        return self.judge(state, clause)[:2] == (None, ())

    def _truth(self, state: State, clause: Clause) -> bool | None:
        entity = state.entities[clause.subject]
        match clause.form:
            case Form.TRAIT:
                return self.traits.has(state, entity.id, clause.word)
            case Form.LABEL:
                return is_called(entity, clause.word)
            case Form.FREE_HAND:
                return not 0 < self.hands_of(state, entity.id) <= len(state.borne(entity.id, HOLDING))
            case Form.ATTRIBUTE if clause.word in entity.attributes:
                return plain(spell(entity.attributes[clause.word])) in value_names(clause.word, clause.value)
            case Form.EMPTY if state.borne(entity.id, IN) or Atom(entity.id, FULL) in state.facts:
                return False
            case Form.EMPTY if (
                not self._present.context.perceived or Atom(entity.id, clause.word) in state.facts
            ):
                return True
        return None

    def was_looked_for(self, word: str) -> bool:
        return verb_doubt(self._present.context, BE + word) is None

    def _state(self, state: State, clause: Clause) -> Finding:
        opposite = self._library.opposites.get(clause.word)
        if p := state.facts.get(Atom(clause.subject, clause.word)):
            return Finding(p=p) if clause.holds else Finding(clause.denied())
        if opposite and (p := state.facts.get(Atom(clause.subject, opposite))):
            return Finding(clause._replace(word=opposite)) if clause.holds else Finding(p=p)
        if not self.traits.can_be(state, clause.subject, clause.word):
            return Finding()
        if (opposite and clause.holds) or not self.was_looked_for(clause.word):
            return Finding(assumed=(clause,))
        return Finding(clause.denied()) if clause.holds else Finding()

    def _relation(self, state: State, clause: Clause) -> Finding:
        subject, other = clause.subject, clause.object or ""
        p = state.facts.get(Atom(subject, clause.word, other), 0.0)
        if clause.word == NEAR:
            p = max(p, state.facts.get(Atom(other, NEAR, subject), 0.0))
        elif clause.word == IN and not p and other in self.traits.places_of(state, subject):
            p = 1.0
        if not p and clause.word in (NEAR, *OPPOSITE_WAYS) and not self._present.records(clause.word):
            heading = heading_at(self._present.context, state.sightings.get(other))
            if (placed := lies(state, subject, clause.word, other, heading)) is not None:
                return Finding() if placed == clause.holds else Finding(clause.denied())
        if not p and clause.word not in (ON, IN, NEAR, HOLDING) and not self.was_looked_for(clause.word):
            return Finding(assumed=(clause,))
        return Finding(p=p or 1.0) if bool(p) == clause.holds else Finding(clause.denied())

    def _reach(self, state: State, clause: Clause) -> Finding:
        """Nothing closed is around it, and the two are not known to be in different places."""
        actor, thing = clause.subject, clause.object or ""
        assumed: list[Clause] = []
        p = 1.0
        for inner in (thing, *state.beneath(thing)):
            for link, around in state.carriers.get(inner, ()):
                if link == IN and not self.traits.is_place(state, around):
                    found = self._state(state, Clause(Form.FACT, around, OPEN))
                    if found.obstacle:
                        return Finding(Clause(Form.FACT, around, CLOSED))
                    assumed += found.assumed
                    p = min(p, found.p)
        here, there = self.traits.places_of(state, actor), self.traits.places_of(state, thing)
        if here and there and there[0] not in here:
            return Finding(Clause(Form.FACT, actor, IN, there[0], holds=False))
        return Finding(assumed=(*assumed, *([clause] if there and not here else [])), p=p)
