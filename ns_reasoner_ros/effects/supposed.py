"""The snapshot that a question sees after some steps: the true past, and then the steps at the window's end.

Nothing is moved in time, so the window, `now` and every doubt about the cameras stay as they were.
"""

from dataclasses import replace

import numpy as np

from ns_reasoner_ros.effects.models import Library
from ns_reasoner_ros.effects.present import Present
from ns_reasoner_ros.effects.results import Action, Rollout
from ns_reasoner_ros.effects.state import Atom, State
from ns_reasoner_ros.language.templates import SLOT
from ns_reasoner_ros.reasoning.answer import SUPPOSED
from ns_reasoner_ros.world.entity_table import EntityIndex, EntityTable
from ns_reasoner_ros.world.fact_table import FactColumns, Predicate
from ns_reasoner_ros.world.facts import OUT_OF_VIEW, PRESENT, Fact, FactKind
from ns_reasoner_ros.world.snapshot import Snapshot

_INSTANT_SEC = 1e-6
"""Between supposed steps: enough to order them, and far below the millisecond to which times are kept."""


def supposed(
    present: Present, rollout: Rollout, library: Library, *, looking_back: bool = False, new: bool = False
) -> Snapshot:
    """Attributes and places have no history, so a question in the past tense is given the old ones.

    `new` gives that state to what was added, for a question about "the new cube".
    """
    context, before, after = present.context, present.state, rollout.state
    snapshot, time = context.snapshot, context.window.end
    if after is before:
        return snapshot
    began = time - (len(rollout.steps) + 1) * _INSTANT_SEC
    facts = [
        replace(atom.as_fact(p, SUPPOSED), start=time)
        for atom, p in after.facts.items()
        if atom not in before.facts
    ]
    for place, action in enumerate(rollout.steps, 1):
        if action.verb in library.actions:
            facts.append(_deed(action, library, began + place * _INSTANT_SEC))
    over = [row for row, atom in present.rows.items() if atom not in after.facts]
    gone = before.entities.keys() - after.entities.keys()
    for state, ids in ((PRESENT, gone), (OUT_OF_VIEW, before.unseen - after.unseen)):
        rows = context.state_rows(state)
        over += [row for row in rows.tolist() if ids and context.fact(row).subject in ids]
    facts += [
        replace(Atom(each, PRESENT).as_fact(), end=began)
        for each in sorted(gone)
        if _always_there(present, each)
    ]
    arrived = (after.entities.keys() - before.entities.keys()) | (before.unseen - after.unseen - gone)
    facts += [replace(Atom(each, PRESENT).as_fact(1.0, SUPPOSED), start=time) for each in sorted(arrived)]
    facts += [
        Atom(each, "new").as_fact(1.0, SUPPOSED)
        for each in after.entities
        if new and each not in before.entities
    ]
    acting = {each for fact in facts for each in (fact.subject, fact.object, *sum(fact.roles.values(), ()))}
    index = _index(snapshot, before, after, acting, looking_back)
    sightings = dict(snapshot.sightings)
    for each in () if looking_back else before.sightings.keys() | after.sightings.keys():
        if each in after.entities and after.sightings.get(each) is not before.sightings.get(each):
            sightings[each] = [after.sightings[each]] if each in after.sightings else []
    columns = _columns(snapshot.columns, index, facts, over, began, time)
    return replace(snapshot, index=index, columns=columns, sightings=sightings)


def _always_there(present: Present, entity_id: str) -> bool:
    context = present.context
    number = context.snapshot.index.numbers.get(entity_id)
    return number is not None and number not in context.columns.subject[context.state_rows(PRESENT)]


def _deed(action: Action, library: Library, time: float) -> Fact:
    """As perception would record it: "put down", the cup, with a role "in"."""
    words = library.actions[action.verb].wordings[0]
    slots = [place for place, item in enumerate(words) if item[0] == SLOT]
    roles = {words[place - 1]: (each,) for place, each in zip(slots[1:], action.entities[1:], strict=False)}
    verb = " ".join(words[: slots[0]] if slots else words)
    thing = action.entities[0] if action.entities else None
    return Fact(action.text, FactKind.ACTION, action.actor, verb, thing, roles, time, time, source=SUPPOSED)


def _index(
    snapshot: Snapshot, before: State, after: State, acting: set[str | None], back: bool
) -> EntityIndex:
    changed = [
        entity
        for key, entity in after.entities.items()
        if (entity is not before.entities.get(key) and not (back and key in before.entities))
        or (key in acting and not snapshot.entity(key))
    ]
    if not changed:
        return snapshot.index
    table = EntityTable()
    for entity_id in snapshot.index.numbers:
        table.number(entity_id)
    for entity in changed:
        table.put(entity)
    fresh, old = table.freeze(), snapshot.index
    by_number = [new or was for new, was in zip(fresh.by_number, old.by_number, strict=False)]
    by_number += fresh.by_number[len(by_number) :]
    kept = np.array([entity is None for entity in fresh.by_number])
    members = dict(fresh.members)
    for term, found in old.members.items():
        parts = [
            type(found)(*(column[kept[found.numbers]] for column in found)),
            *filter(None, [members.get(term)]),
        ]
        members[term] = type(found)(*map(np.concatenate, zip(*parts, strict=True))) if parts[1:] else parts[0]
    terms = old.terms if len(members) == len(old.terms) else frozenset(members)
    return replace(old, by_number=tuple(by_number), numbers=fresh.numbers, members=members, terms=terms)


def _columns(
    old: FactColumns, index: EntityIndex, facts: list[Fact], over: list[int], began: float, time: float
) -> FactColumns:
    stored = len(old.start)
    predicates, roles, cameras = dict(old.predicates), dict(old.roles), dict(old.cameras)
    numbers = [predicates.setdefault(Predicate(it.kind, it.predicate), len(predicates)) for it in facts]
    fillers = [
        (row, roles.setdefault(role, len(roles)), index.numbers[each])
        for row, fact in enumerate(facts, stored)
        for role, ids in fact.roles.items()
        for each in ids
    ]
    tails = {
        "predicate": numbers,
        "subject": [index.numbers[it.subject] for it in facts],
        "object": [index.numbers[it.object] if it.object else 0 for it in facts],
        "camera": [cameras.setdefault(None, len(cameras))] * len(facts),
        "start": [-np.inf if it.start is None else it.start for it in facts],
        "end": [np.inf if it.end is None else it.end for it in facts],
        "confidence": [it.confidence for it in facts],
        **{
            name: [it[place] for it in fillers]
            for place, name in enumerate(("role_row", "role_name", "role_entity"))
        },
    }
    longer = {
        name: np.concatenate([getattr(old, name), np.array(tail, getattr(old, name).dtype)])
        for name, tail in tails.items()
    }
    longer["end"][over] = np.minimum(longer["end"][over], began)
    # What truly came after the window would not have followed the supposed steps.
    by_predicate = [rows[old.start[rows] <= time] for rows in old.by_predicate]
    by_predicate += [np.zeros(0, np.intp)] * (len(predicates) - len(by_predicate))
    for row, number in enumerate(numbers, stored):
        by_predicate[number] = np.append(by_predicate[number], row)
    return replace(
        old,
        facts=[*old.facts[:stored], *facts],
        by_predicate=by_predicate,
        predicates=predicates,
        roles=roles,
        cameras=cameras,
        **longer,
    )
