"""States as arrays, and what an action does as flips of their cells.

A node's row says whether it exists, acts, and fits each mention, so the network needs no list of labels or
colours. Only the words that a site's own actions turn on get columns, from the model's `Vocabulary`.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ns_reasoner_ros.effects.state import State
from ns_reasoner_ros.learned.arrays import Array, stacked
from ns_reasoner_ros.learned.dear.steps import AbstainError, Step, Term, terms_of
from ns_reasoner_ros.schema import Schema

MAX_NODES, MAX_TOKENS, MAX_MENTIONS = 32, 16, 4

REAL, EXISTS, MOVED, ACTOR, FIRST_MENTION = range(5)
FIRST_TERM = FIRST_MENTION + MAX_MENTIONS
"""The columns of a node. A node takes a value, or a new one its description, by coming to fit a mention."""

PLACED_BY, FIRST_RELATION = range(2)
"""The channels of an edge. A thing that moves is placed by another, at an offset from it."""

SPARE = 0
"""The node that a new thing takes."""


class Scope(Schema):
    """All that one form sees and may change, so that no other verb's things bring on that verb's effects."""

    terms: tuple[Term, ...] = ()
    relations: tuple[str, ...] = ()


class Vocabulary(Schema):
    """The words, terms and relations that a model has columns and channels for."""

    scopes: dict[str, Scope]
    """By form."""

    @cached_property
    def words(self) -> list[str]:
        return sorted({word for form in self.scopes for word in form.split()})

    @cached_property
    def terms(self) -> list[Term]:
        return sorted({term for scope in self.scopes.values() for term in scope.terms})

    @cached_property
    def relations(self) -> list[str]:
        return sorted({word for scope in self.scopes.values() for word in scope.relations})

    def masks(self, form: str) -> tuple[Array, Array]:
        """Ones for the columns and the channels in its scope."""
        scope = self.scopes[form]
        columns = [True] * FIRST_TERM + [term in scope.terms for term in self.terms]
        channels = [True] * FIRST_RELATION + [word in scope.relations for word in self.relations]
        return np.array(columns, np.float32), np.array(channels, np.float32)

    @property
    def columns(self) -> int:
        return FIRST_TERM + len(self.terms)

    @property
    def channels(self) -> int:
        return FIRST_RELATION + len(self.relations)


@dataclass(frozen=True)
class Graph:
    """The things that a step involves, as arrays. The rest of the state stays as it is."""

    ids: tuple[str | None, ...]
    """Each node's entity. The spare has none."""
    nodes: Array
    """(nodes, columns)"""
    edges: Array
    """(subjects, objects, channels)"""


class Edit(NamedTuple):
    """Which cells of a graph flip, and where moved things end up."""

    node_flips: Array
    edge_flips: Array
    offsets: Array
    """(nodes, 3), in metres."""


def encode_words(form: str, vocabulary: Vocabulary) -> Array:
    """A form's words as one-hot rows, (tokens, words)."""
    columns = [vocabulary.words.index(word) for word in form.split()]
    return np.eye(len(vocabulary.words), dtype=np.float32)[columns]


def involved_in(state: State, step: Step, relations: Collection[str] | None = None) -> set[str]:
    """Those that act or are named, and those related to them: by one of `relations`, if these are given."""
    core = step.named | ({step.actor} & state.entities.keys())
    facts = (atom for atom in state.facts if relations is None or atom.predicate in relations)
    pairs = ({atom.subject, atom.object} for atom in facts if atom.object)
    return core.union(*(pair for pair in pairs if pair & core))


def encode_graph(state: State, step: Step, vocabulary: Vocabulary) -> Graph:
    """The graph of the things that a step involves. It abstains if they are too many."""
    involved = involved_in(state, step, vocabulary.scopes[step.form].relations)
    if len(involved) >= MAX_NODES:
        raise AbstainError(
            f"A learned step may involve {MAX_NODES - 1} things, and this involves {len(involved)}. "
            "Name fewer, or write a model of the action."
        )
    ids = (None, *sorted(involved))
    return Graph(ids, *encode_cells(state, step, ids, vocabulary))


def encode_cells(
    state: State, step: Step, ids: Sequence[str | None], vocabulary: Vocabulary
) -> tuple[Array, Array]:
    """The nodes and edges of these entities in a state, within the scope of the step's form."""
    nodes = np.zeros((len(ids), vocabulary.columns), np.float32)
    nodes[:, REAL] = 1
    terms = terms_of(state)
    rows = {name: row for row, name in enumerate(ids) if name is not None and name in terms}
    for entity_id, row in rows.items():
        own = terms[entity_id]
        for column, mention in enumerate(step.mentions, FIRST_MENTION):
            nodes[row, column] = mention.terms <= own if mention.terms else entity_id in mention.ids
        nodes[row, [EXISTS, ACTOR]] = 1, entity_id == step.actor
        nodes[row, FIRST_TERM:] = [term in own for term in vocabulary.terms]
    edges = np.zeros((len(ids), len(ids), vocabulary.channels), np.float32)
    channels = {word: channel for channel, word in enumerate(vocabulary.relations, FIRST_RELATION)}
    for subject, predicate, other in state.facts:
        if subject in rows and other is not None and other in rows and predicate in channels:
            edges[rows[subject], rows[other], channels[predicate]] = 1
    node_mask, edge_mask = vocabulary.masks(step.form)
    return nodes * node_mask, edges * edge_mask


def fixed_inputs(words: Array, nodes: Array, edges: Array) -> dict[str, Array]:
    """One example, in the shapes that the exported network takes."""
    return {
        "words": stacked([words], (MAX_TOKENS, words.shape[1])),
        "nodes": stacked([nodes], (MAX_NODES, nodes.shape[1])),
        "edges": stacked([edges], (MAX_NODES, MAX_NODES, edges.shape[2])),
    }
