"""Before and after pairs, the words that they need, and batches of them."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.effects.state import State
from ns_reasoner_ros.learned.arrays import Array, stacked
from ns_reasoner_ros.learned.dear import graphs
from ns_reasoner_ros.learned.dear.edits import find_edit, is_beyond, newcomer
from ns_reasoner_ros.learned.dear.graphs import ACTOR, FIRST_TERM, Edit, Graph, Scope, Vocabulary
from ns_reasoner_ros.learned.dear.steps import STATE, Step, Term, terms_of

_MAX_TERMS, _MAX_RELATIONS = 32, 8
"""Of one form."""

_BATCH_SIZE = 24
_MIN_SIGHTINGS = 3
"""A word that no action changes must be met this often to be taken for a condition."""
_VARIED_SHARE, _USUAL_SHARE = 0.4, 0.8

_Word = TypeVar("_Word", str, Term)


@dataclass(frozen=True)
class Pair:
    """A step, with the states before and after it."""

    before: State
    step: Step
    after: State


@dataclass(frozen=True)
class Example:
    """A pair as the network reads it."""

    form: str
    words: Array
    graph: Graph
    edit: Edit
    is_beyond: bool
    """The edit is only part of what happened, so no prediction of it is right."""


def example_of(pair: Pair, vocabulary: Vocabulary) -> Example:
    """Encodes a pair."""
    graph = graphs.encode_graph(pair.before, pair.step, vocabulary)
    edit = find_edit(graph, pair.before, pair.step, pair.after, vocabulary)
    words = graphs.encode_words(pair.step.form, vocabulary)
    return Example(pair.step.form, words, graph, edit, is_beyond(graph, pair.before, pair.after))


def vocabulary_of(pairs: Iterable[Pair]) -> Vocabulary:
    """For each form, the terms and relations that its pairs change or often have."""
    by_form = defaultdict(list)
    for pair in pairs:
        by_form[pair.step.form].append(pair)
    return Vocabulary(scopes={form: _scope_of(by_form[form]) for form in sorted(by_form)})


def _scope_of(pairs: Sequence[Pair]) -> Scope:
    """What changes on the things involved comes first, then what is often true of them."""
    terms, relations = Counter[Term](), Counter[str]()
    ahead = len(pairs) + _MIN_SIGHTINGS
    for pair in pairs:
        involved = graphs.involved_in(pair.before, pair.step)
        involved.update(filter(None, [newcomer(pair.before, pair.after, involved)]))
        old, new = terms_of(pair.before), terms_of(pair.after)
        terms.update({term for name in involved for term in old.get(name, ())})
        changed = {term for name in involved & new.keys() for term in old.get(name, set()) ^ new[name]}
        terms.update(dict.fromkeys(changed, ahead))
        was, now = (
            {atom for atom in state.facts if involved >= {atom.subject, atom.object}}
            for state in (pair.before, pair.after)
        )
        relations.update({atom.predicate for atom in was})
        relations.update({atom.predicate: ahead for atom in was ^ now})
    return Scope(terms=_commonest(terms, _MAX_TERMS), relations=_commonest(relations, _MAX_RELATIONS))


def _commonest(counts: Counter[_Word], limit: int) -> tuple[_Word, ...]:
    common = (word for word in sorted(counts) if counts[word] >= _MIN_SIGHTINGS)
    return tuple(sorted(common, key=lambda word: -counts[word])[:limit])


def arrays_of(examples: Sequence[Example]) -> list[Array]:
    """Examples stacked: their words, nodes and edges, and then the edits' three arrays."""
    rows = ((example.words, example.graph.nodes, example.graph.edges, *example.edit) for example in examples)
    return [stacked(column) for column in zip(*rows, strict=True)]


class Batches:
    """Varies the examples, so that an action is tied to what is named, and not to what that always was.

    Some usual effects are made true beforehand, and some labels and attributes are hidden. A thing that
    changes without being named keeps its own, which may be why it changes: crumbs go, cups stay.
    """

    def __init__(self, examples: Sequence[Example], vocabulary: Vocabulary, seed: int) -> None:
        self._arrays, self._random = arrays_of(examples), np.random.default_rng(seed)
        nodes, node_flips = self._arrays[1], self._arrays[3]
        is_own = [False] * FIRST_TERM + [term.key != STATE for term in vocabulary.terms]
        is_affected = (node_flips.max(-1) > 0) & (nodes[..., ACTOR:FIRST_TERM].max(-1) == 0)
        self._may_hide: NDArray[np.bool_] = ~is_affected[..., None] & np.array(is_own)
        self._may_be_done = _usual_flips(nodes, node_flips, [example.form for example in examples])

    def __call__(self) -> list[Array]:
        rows = self._random.integers(len(self._may_hide), size=_BATCH_SIZE)
        words, nodes, edges, node_flips, *rest = (array[rows] for array in self._arrays)
        chosen = self._random.random(nodes.shape) < _VARIED_SHARE
        done, hidden = self._may_be_done[rows] & chosen, self._may_hide[rows] & chosen
        return [words, np.abs(nodes - done) * ~hidden, edges, node_flips - done, *rest]


def _usual_flips(nodes: Array, node_flips: Array, forms: Sequence[str]) -> NDArray[np.bool_]:
    """The flips of terms that nearly always go the same way, for the same slot of the same form."""
    usual, signed = np.zeros(nodes.shape, bool), node_flips * (1 - 2 * nodes)
    for form, slot in itertools.product(set(forms), range(ACTOR, FIRST_TERM)):
        filling = (np.array(forms) == form)[:, None] & (nodes[..., slot] > 0)
        if filling.any():
            usual[filling] |= signed[filling] * signed[filling].mean(0) >= _USUAL_SHARE
    usual[..., :FIRST_TERM] = False
    return usual
