"""From two states to the edit between them, and from an edit to the later state."""

import itertools
import math
from dataclasses import replace

import numpy as np

from ns_reasoner_ros.effects.state import STATE_KEYS, Atom, State
from ns_reasoner_ros.learned.dear import graphs
from ns_reasoner_ros.learned.dear.graphs import EXISTS, FIRST_MENTION, MOVED, Edit, Graph, Vocabulary
from ns_reasoner_ros.learned.dear.steps import LABEL, STATE, Step, Term
from ns_reasoner_ros.reasoning.inflection import plain
from ns_reasoner_ros.reasoning.words import THING, main_word
from ns_reasoner_ros.world.facts import Entity, Position

_MIN_MOVE_M = 0.2
"""Less than this may be the noise of a depth camera."""


def newcomer(before: State, after: State, involved: set[str]) -> str | None:
    """The one new thing to learn: one that is related to the step's things, if there is such."""
    new = after.entities.keys() - before.entities.keys()
    return min(new & _related(after, involved) or new, default=None)


def is_beyond(graph: Graph, before: State, after: State) -> bool:
    """Whether the graph's things gain relations to others, which no edit of it can say."""
    involved = set(filter(None, graph.ids))
    gained = replace(after, facts=dict.fromkeys(after.facts.keys() - before.facts.keys(), 1.0))
    return bool(_related(gained, involved) - involved - {newcomer(before, after, involved)})


def find_edit(graph: Graph, before: State, step: Step, after: State, vocabulary: Vocabulary) -> Edit:
    """The flips and offsets that lead from a graph to the later state."""
    ids = (newcomer(before, after, set(filter(None, graph.ids))), *graph.ids[1:])
    nodes, edges = graphs.encode_cells(after, step, ids, vocabulary)
    # What goes takes its terms and relations with it, so they need no flips of their own.
    stays = nodes[:, EXISTS]
    node_flips = np.abs(nodes - graph.nodes) * stays[:, None]
    node_flips[:, EXISTS] = stays != graph.nodes[:, EXISTS]
    edge_flips = np.abs(edges - graph.edges) * stays[:, None, None] * stays[None, :, None]
    offsets = np.zeros((len(ids), 3), np.float32)
    old, new = ([_place(state, name) for name in ids] for state in (before, after))
    moves = {}
    for row, (start, end) in enumerate(zip(old, new, strict=True)):
        is_new_or_moved = row == graphs.SPARE or (start and end and math.dist(start, end) > _MIN_MOVE_M)
        if end and is_new_or_moved and not graph.nodes[row, graphs.ACTOR]:  # An actor always walks about.
            moves[row] = end
    still = [row for row, name in enumerate(ids) if name in step.named and row not in moves]
    anchors = {row: place for row in still if (place := old[row])}
    for row, end in moves.items():
        node_flips[row, MOVED] = 1
        if anchors:
            _, anchor = min((math.dist(end, place), other) for other, place in anchors.items())
            edge_flips[row, anchor, graphs.PLACED_BY] = 1
            offsets[row] = np.subtract(end, anchors[anchor])
    return Edit(node_flips, edge_flips, offsets)


def apply_edit(graph: Graph, before: State, step: Step, edit: Edit, vocabulary: Vocabulary) -> State:
    """The state after an edit. A thing that moves, and is placed by nothing, has no known position."""
    new_id = next(name for name in map("new{}".format, itertools.count(1)) if name not in before.entities)
    ids = [name or new_id for name in graph.ids]
    entities, atoms = {**before.entities, new_id: Entity(new_id, THING)}, set(before.facts)
    for row, column in np.argwhere(edit.node_flips[:, FIRST_MENTION:]) + np.array([0, FIRST_MENTION]):
        entity_id, held = ids[row], graph.nodes[row, column]
        if column >= graphs.FIRST_TERM:
            terms = [vocabulary.terms[column - graphs.FIRST_TERM]]
        else:
            # To stop fitting a mention only follows from other changes.
            mentions = step.mentions[column - FIRST_MENTION :][:1]
            terms = [] if held else sorted(term for mention in mentions for term in mention.terms)
        for term in terms:
            if term.key == STATE:
                (atoms.discard if held else atoms.add)(Atom(entity_id, term.value))
                entities[entity_id] = _silent_on(entities[entity_id], term.value)
            else:
                entities[entity_id] = (_without if held else _with)(entities[entity_id], term)
    for row, other, channel in np.argwhere(edit.edge_flips[..., graphs.FIRST_RELATION :]):
        atoms ^= {Atom(ids[row], vocabulary.relations[channel], ids[other])}
    for row in np.flatnonzero(edit.node_flips[:, MOVED]):
        placers = np.flatnonzero(edit.edge_flips[row, :, graphs.PLACED_BY])
        anchor, place = _place(before, ids[placers[0]]) if len(placers) else None, None
        if anchor:
            x, y, z = (round(float(axis), 2) for axis in np.add(anchor, edit.offsets[row]))
            place = (x, y, z)
        entities[ids[row]] = replace(entities[ids[row]], position=place)
    gone = {ids[row] for row in np.flatnonzero(graph.nodes[:, EXISTS] == edit.node_flips[:, EXISTS])}
    displaced = gone | {ids[row] for row in np.flatnonzero(edit.node_flips[:, MOVED])}
    kept = [atom for atom in sorted(atoms, key=str) if gone.isdisjoint((atom.subject, atom.object))]
    return replace(
        before,
        entities={name: entity for name, entity in entities.items() if name not in gone},
        facts={atom: before.facts.get(atom, 1.0) for atom in kept},
        sightings={name: sighting for name, sighting in before.sightings.items() if name not in displaced},
        unseen=before.unseen - gone,
    )


def _related(state: State, ids: set[str]) -> set[str]:
    pairs = ({atom.subject, atom.object} for atom in state.facts if atom.object)
    return set().union(*(pair for pair in pairs if pair & ids))


def _place(state: State, entity_id: str | None) -> Position | None:
    return state.entities[entity_id].position if entity_id and entity_id in state.entities else None


def _silent_on(entity: Entity, state: str) -> Entity:
    """Less the attributes that spell the state, as "state": "open" or "open": false, and are now stale."""
    kept = {
        key: value
        for key, value in entity.attributes.items()
        if not (key in STATE_KEYS or isinstance(value, bool))
        or main_word("states", plain(key if isinstance(value, bool) else str(value))) != state
    }
    return replace(entity, attributes=kept)


def _with(entity: Entity, term: Term) -> Entity:
    if term.key == LABEL:
        return replace(entity, label=term.value)
    return replace(entity, attributes={**entity.attributes, term.key: term.value})


def _without(entity: Entity, term: Term) -> Entity:
    kept = {key: value for key, value in entity.attributes.items() if (key, value) != term}
    return replace(entity, attributes=kept)
