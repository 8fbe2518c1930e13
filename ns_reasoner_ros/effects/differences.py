"""What some steps have changed, as facts and in words."""

from itertools import filterfalse
from typing import NamedTuple

from ns_reasoner_ros.effects.models import Clause, Form
from ns_reasoner_ros.effects.naming import condition_of, name_of
from ns_reasoner_ros.effects.results import Rollout
from ns_reasoner_ros.effects.simulator import Simulator
from ns_reasoner_ros.effects.state import Atom, State, state_said
from ns_reasoner_ros.reasoning.answer import SUPPOSED
from ns_reasoner_ros.reasoning.english import listed
from ns_reasoner_ros.world.entity_table import spell
from ns_reasoner_ros.world.facts import PRESENT, Entity, Fact

_MOST_TOLD = 6


class Difference(NamedTuple):
    """Between the present and the state after some steps."""

    added: tuple[Fact, ...]
    removed: tuple[Fact, ...]
    changed: tuple[Entity, ...]


def difference_of(before: State, rollout: Rollout) -> Difference:
    """What was only assumed to be so is no change."""
    after = rollout.state
    assumed = {Atom(each.condition.subject, each.condition.predicate) for each in rollout.assumptions}

    def only_in(one: State, other: State, source: str | None) -> tuple[Fact, ...]:
        there = [Atom(key, PRESENT).as_fact(1.0, source) for key in one.entities if key not in other.entities]
        atoms = () if one.facts is other.facts else filterfalse(other.facts.__contains__, one.facts)
        return (*there, *(atom.as_fact(one.facts[atom], source) for atom in atoms if atom not in assumed))

    changed = (
        entity
        for key, entity in after.entities.items()
        if (entity is not (old := before.entities.get(key, entity)) and entity != old)
        or (key in before.sightings and after.sightings.get(key) is not before.sightings[key])
    )
    return Difference(only_in(after, before, SUPPOSED), only_in(before, after, None), tuple(changed))


def changes_in_words(simulator: Simulator, rollout: Rollout, difference: Difference | None = None) -> str:
    """A clause such as "the box would be open"."""
    before, after = simulator.present.state, rollout.state
    added, removed, changed = difference or difference_of(before, rollout)
    gone = before.entities.keys() - after.entities.keys()
    removed = tuple(
        fact for fact in removed if fact.predicate == PRESENT or gone.isdisjoint(fact.participants)
    )
    told = []
    for facts, state, holds in ((added, after, True), (removed, before, False)):
        for fact in facts[:_MOST_TOLD]:
            if fact.predicate == PRESENT:
                told.append(f"{name_of(state, fact.subject)} would be {'there' if holds else 'gone'}")
            else:
                clause = Clause(Form.FACT, fact.subject, fact.predicate, fact.object)
                text = condition_of(clause, state, simulator.library).text
                told.append(text.replace(" is ", " would be " if holds else " would no longer be ", 1))
    for entity in changed[:_MOST_TOLD]:
        old = before.entities[entity.id]
        new = [
            spell(value)
            for key, value in entity.attributes.items()
            if old.attributes.get(key) != value and not state_said(key.lower(), spell(value))
        ]
        new += [f"a {entity.label}"] * (entity.label != old.label)
        if new or not (added or removed):
            told.append(f"{name_of(before, entity.id)} would be {listed(new) or 'elsewhere'}")
    if len(told) > _MOST_TOLD:
        return ", ".join(told[:_MOST_TOLD]) + ", among other changes"
    return listed(told) or "nothing would change"


def fate_in_words(simulator: Simulator, rollout: Rollout, thing: str) -> str:
    """The changes that concern one thing, including that it goes along with what carries it."""
    before, whole = simulator.present.state, difference_of(simulator.present.state, rollout)
    added, removed = (tuple(fact for fact in facts if thing in fact.participants) for facts in whole[:2])
    if not added and not removed:
        for carrier in before.beneath(thing):
            if before.carriers.get(carrier) != rollout.state.carriers.get(carrier):
                return f"{name_of(before, thing)} would move with {name_of(before, carrier)}"
    changed = tuple(entity for entity in whole.changed if entity.id == thing)
    return changes_in_words(simulator, rollout, Difference(added, removed, changed))


def assuming(rollout: Rollout) -> str:
    """A clause that names what the steps take for granted."""
    told = [assumed.condition.text for assumed in rollout.assumptions]
    more = ", among others" if len(told) > _MOST_TOLD else ""
    return f"assuming that {listed(told[:_MOST_TOLD])}{more}"
