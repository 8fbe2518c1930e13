"""From a World's history to how things are at the end of a window."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import repeat

import numpy as np

from ns_reasoner_ros.effects.state import HOLDING, NEAR, Atom, State, state_said
from ns_reasoner_ros.reasoning.answer import Question
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.executor import window_for
from ns_reasoner_ros.reasoning.inflection import plain
from ns_reasoner_ros.reasoning.operations.places import sighting_of
from ns_reasoner_ros.reasoning.operations.whereabouts import in_state
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.reasoning.values import LIKELY, Floats, Things
from ns_reasoner_ros.reasoning.words import BE, main_word, word_meanings
from ns_reasoner_ros.world.entity_table import LABEL, NOBODY, Term
from ns_reasoner_ros.world.facts import OUT_OF_VIEW, PRESENT, ROBOT, Entity, FactKind
from ns_reasoner_ros.world.snapshot import Snapshot


class Present:
    """The state, with the rows of the facts that it was read from. It always has a robot."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.rows: dict[int, Atom] = {}
        hidden = context.out_of_view(at_end=True)
        there = np.minimum(context.real, np.maximum(context.presence(at_end=True), hidden))
        numbers = Things(there).likely()
        by_number = context.snapshot.index.by_number
        found = {number: entity for number in numbers if (entity := by_number[number])}
        self._ids = {number: entity.id for number, entity in found.items()}
        entities = {entity.id: entity for entity in found.values()}
        sightings = {}
        for number in numbers if context.snapshot.sightings else ():
            if seen := sighting_of(context, number, at_end=True):
                sightings[seen.entity] = seen
                if seen.position:
                    entities[seen.entity] = replace(entities[seen.entity], position=seen.position)
        robots = (
            entity.id
            for entity in map(found.get, context.members([Term(LABEL, ROBOT)]).nonzero()[0].tolist())
            if entity
        )
        self.robot = ROBOT if ROBOT in entities else next(robots, ROBOT)
        entities.setdefault(self.robot, Entity(ROBOT, ROBOT))
        results = dict(self._left_by_actions())
        facts = dict(self._described()) | results | self._recorded(there)
        for atom in list(self._outdated(facts, results)):
            del facts[atom]
        unseen = frozenset(self._ids[number] for number in Things(np.minimum(there, hidden)).likely())
        self.state = State(entities, facts, sightings, unseen, context.snapshot.frame_id)

    @property
    def as_of(self) -> float | None:
        return None if self.context.snapshot.coverage.observed == () else self.context.window.end

    def records(self, relation: str) -> bool:
        """Whether questions take the relation from facts alone, and not from places."""
        return relation == NEAR and (
            self.context.perceived or bool(self.context.glossary.verb(BE + NEAR).direct)
        )

    def _recorded(self, there: Floats) -> dict[Atom, float]:
        facts: dict[Atom, float] = {}
        context, columns = self.context, self.context.columns
        holding = context.glossary.verb("hold").direct
        for number, (kind, word) in enumerate(context.glossary.predicates):
            if (kind is FactKind.ACTION and number not in holding) or word in (PRESENT, OUT_OF_VIEW):
                continue
            section = main_word("states" if kind is FactKind.STATE else "relations", plain(word))
            word, rows = HOLDING if number in holding else section, context.rows([number], at_end=True)
            others = columns.object.take(rows)
            fits = (there[others] >= LIKELY) | ((others == NOBODY) & (kind is FactKind.STATE))
            rows = rows[
                fits
                & (np.minimum(there[columns.subject.take(rows)], columns.confidence.take(rows)) >= LIKELY)
            ]
            # Of two facts that say the same, the surer comes last and stands.
            rows = rows[columns.confidence.take(rows).argsort(kind="stable")]
            subjects, objects = (
                map(self._ids.get, column.take(rows).tolist()) for column in (columns.subject, columns.object)
            )
            atoms = list(map(Atom._make, zip(subjects, repeat(word), objects)))
            self.rows.update(zip(rows.tolist(), atoms, strict=True))
            facts.update(zip(atoms, columns.confidence.take(rows).tolist(), strict=True))
        return facts

    def _outdated(self, facts: Collection[Atom], results: Collection[Atom]) -> Iterator[Atom]:
        """ "Closed" from an attribute, or from a fact that nobody ended, gives way to a later "open"."""
        states, starts = word_meanings().states, self.context.columns.start

        def since(atom: Atom) -> float:
            recorded = (starts[row] for row, stored in self.rows.items() if stored == atom)
            return np.inf if atom in results else max(recorded, default=-np.inf)

        for atom in (fact for fact in facts if fact.object is None and fact.predicate in states):
            rival = Atom(atom.subject, states[atom.predicate].opposite or "")
            if rival in facts and since(rival) > since(atom):
                yield atom

    def _described(self) -> Iterator[tuple[Atom, float]]:
        """States that are written as attributes: "state": "open", or "open": false."""
        for term, (numbers, _) in self.context.snapshot.index.members.items():
            if not (said := state_said(*term)):
                continue
            word, holds = said
            entry = word_meanings().states.get(word)
            if state := word if holds else entry and entry.opposite:
                yield from (
                    (Atom(self._ids[number], state), 1.0)
                    for number in numbers.tolist()
                    if number in self._ids
                )

    def _left_by_actions(self) -> Iterator[tuple[Atom, float]]:
        context = self.context
        if any(kind is FactKind.ACTION for kind, _ in context.glossary.predicates):
            for state in word_meanings().states:
                found = in_state(context, Things(context.real, at_end=True), state)
                for row in found.events.likely().rows.tolist() if found.events else ():
                    fact = context.fact(row)
                    if (
                        fact.kind is FactKind.ACTION
                        and fact.object
                        and context.columns.object[row] in self._ids
                    ):
                        yield Atom(fact.object, state), fact.confidence


def state_at(snapshot: Snapshot, time: float | None = None) -> State:
    """At the end of what was observed, unless a time is given."""
    settings = AnswerSettings()
    window = window_for(snapshot, Question("", until=time), settings)
    return Present(Context(snapshot, window, Budget(float("inf")), None)).state
