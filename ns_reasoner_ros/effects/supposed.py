"""The snapshot that a question sees after some steps: the true past, and then the steps at the window's end.

Nothing is moved in time, so the window, `now` and every doubt about the cameras stay as they were.
"""

from dataclasses import replace

from ns_reasoner_ros.effects.models import Library
from ns_reasoner_ros.effects.present import Present
from ns_reasoner_ros.effects.results import Action, Rollout
from ns_reasoner_ros.effects.state import Atom
from ns_reasoner_ros.language.templates import SLOT
from ns_reasoner_ros.reasoning.answer import SUPPOSED
from ns_reasoner_ros.world.facts import OUT_OF_VIEW, PRESENT, Fact, FactKind
from ns_reasoner_ros.world.snapshot import Snapshot

_INSTANT_SEC = 1e-6
"""Between supposed steps: enough to order them, and far below the millisecond to which times are kept."""


def supposed(
    present: Present, rollout: Rollout, library: Library, *, looking_back: bool = False, new: bool = False
) -> Snapshot:
    """The snapshot after a rollout.

    Attributes and places have no history, so a question that is `looking_back` is given the old ones.
    `new` gives that state to what was added, for a question about "the new cube".
    """
    context, before, after = present.context, present.state, rollout.state
    snapshot, now = context.snapshot, context.window.end
    if after is before:
        return snapshot
    began = now - (len(rollout.steps) + 1) * _INSTANT_SEC
    gone = before.entities.keys() - after.entities.keys()
    added = [name for name in after.entities if name not in before.entities]
    revealed = before.unseen - after.unseen

    facts = [
        replace(atom.as_fact(p, SUPPOSED), start=now)
        for atom, p in after.facts.items()
        if atom not in before.facts
    ]
    for place, action in enumerate(rollout.steps, 1):
        if action.verb in library.actions:
            facts.append(action_fact(action, library, began + place * _INSTANT_SEC))
    for name in sorted(gone):
        if _always_there(present, name):
            facts.append(replace(Atom(name, PRESENT).as_fact(), end=began))
    for name in sorted({*added, *(revealed - gone)}):
        facts.append(replace(Atom(name, PRESENT).as_fact(1.0, SUPPOSED), start=now))
    facts += [Atom(name, "new").as_fact(1.0, SUPPOSED) for name in added if new]

    ended = [row for row, atom in present.rows.items() if atom not in after.facts]
    for state, ids in ((PRESENT, gone), (OUT_OF_VIEW, revealed)):
        ended += [
            row for row in context.state_rows(state).tolist() if ids and context.fact(row).subject in ids
        ]

    named = {name for fact in facts for name in fact.participants}
    entities = [
        entity
        for name, entity in after.entities.items()
        if (entity is not before.entities.get(name) and not (looking_back and name in before.entities))
        or (name in named and not snapshot.entity(name))
    ]
    sightings = {}
    for name in () if looking_back else before.sightings.keys() | after.sightings.keys():
        sighting = after.sightings.get(name)
        if name in after.entities and sighting is not before.sightings.get(name):
            sightings[name] = [sighting] if sighting else []
    ends = dict.fromkeys(ended, began)
    return snapshot.with_changes(now, facts=facts, ends=ends, entities=entities, sightings=sightings)


def _always_there(present: Present, entity_id: str) -> bool:
    context = present.context
    number = context.snapshot.index.numbers.get(entity_id)
    return number is not None and number not in context.columns.subject[context.state_rows(PRESENT)]


def action_fact(action: Action, library: Library, time: float) -> Fact:
    """As perception would record it: "put down", the cup, with a role "in"."""
    words = library.actions[action.verb].wordings[0]
    slots = [place for place, word in enumerate(words) if word[0] == SLOT]
    roles = {words[place - 1]: (name,) for place, name in zip(slots[1:], action.entities[1:], strict=False)}
    verb = " ".join(words[: slots[0]] if slots else words)
    thing = action.entities[0] if action.entities else None
    return Fact(action.text, FactKind.ACTION, action.actor, verb, thing, roles, time, time, source=SUPPOSED)
