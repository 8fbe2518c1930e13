"""Examples as arrays, and batches of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.learned.arrays import stacked
from ns_reasoner_ros.learned.graph2seq.parser.card import MAX_SLOTS, MAX_TOKENS, Card
from ns_reasoner_ros.learned.graph2seq.parser.decoding import COPY
from ns_reasoner_ros.learned.graph2seq.parser.dependencies import dependencies
from ns_reasoner_ros.learned.graph2seq.parser.sentence import SPANS, Sentence, read_sentence
from ns_reasoner_ros.learned.graph2seq.parser.steps import COPIED_KINDS, Slot, Step, fits, steps_of
from ns_reasoner_ros.learned.graph2seq.parser.training.examples import Example, generated
from ns_reasoner_ros.learned.graph2seq.parser.training.wordings import Wordings
from ns_reasoner_ros.learned.training.fitting import Batch, Progress

_BATCH = 40
_BLANKED_IF_COPIED, _BLANKED_OTHERWISE = 0.15, 0.015
"""So that a word with no features is still copied, and an odd word does not derail the rest."""
_RAREST_CONSTANT = 1 / 2500


@dataclass
class Encoded:
    """One example as arrays, which run over its steps first, and over its words or copies second."""

    words: list[str]
    steps: list[Step]
    clues: NDArray[np.int64]
    offered: NDArray[np.bool_]
    wanted: NDArray[np.bool_]
    source: NDArray[np.bool_]
    used: NDArray[np.bool_]
    copied: NDArray[np.bool_]
    constants: list[str]
    """The tokens that cannot be copied."""


def _encode(sentence: Sentence, steps: list[Step]) -> Encoded:
    length = len(sentence.words)
    offered, wanted = np.zeros((2, len(steps), SPANS * length), bool)
    source, used = np.zeros((2, len(steps) + 1, length), bool)
    copied: set[int] = set()
    constants = []
    for at, (slot, token) in enumerate(steps):
        copies = sentence.copies.get(slot.kind)
        if copies and (sources := sentence.sources(slot.kind, token, copied)):
            wanted[at, sources] = source[at + 1, sources[0] // SPANS] = True
            copied.update(copies[sources[0]].places)
            used[at + 1 :, list(copied)] = True
        else:
            constants.append(token)
        for index, copy in (copies or {}).items():
            offered[at, index] = slot.kind != "number" or fits(copy.token, slot)
    words, clues = sentence.words, sentence.clues()
    return Encoded(words, steps, clues, offered, wanted, source[:-1], used[:-1], used[-1], constants)


def batches(encoded: Sequence[Encoded], card: Card, random: np.random.Generator) -> Iterator[Batch]:
    """Batches without end: first the decoder's inputs and its targets, then the encoder's inputs."""
    word_ids, token_ids, slot_ids = (
        {name: number for number, name in enumerate(names)} for names in (card.words, card.tokens, card.slots)
    )
    fitting = _fitting({step.slot for example in encoded for step in example.steps}, card.tokens, slot_ids)
    ids = [np.array([word_ids.get(word, 0) for word in example.words]) for example in encoded]
    codes = [
        np.array([(token_ids.get(token, -1), slot_ids[slot.name]) for slot, token in example.steps])
        for example in encoded
    ]
    edges = list(dependencies(example.words for example in encoded)) if card.graph == "dependency" else []
    while True:
        for chosen in _of_one_length(encoded, random):
            group = [encoded[n] for n in chosen]
            tokens, slots = stacked([codes[n] for n in chosen]).transpose(2, 0, 1)
            rows = ((row.offered, row.wanted, row.source, row.used) for row in group)
            offered, wanted, source, used = map(stacked, zip(*rows, strict=True))
            real = stacked([np.ones(len(example.steps), bool) for example in group])
            last = np.roll(np.where(wanted.any(2), COPY, tokens), 1, 1)
            last[:, 0] = COPY
            odds = np.where([example.copied for example in group], _BLANKED_IF_COPIED, _BLANKED_OTHERWISE)
            words = np.stack([ids[n] for n in chosen]) * (random.random(odds.shape) > odds)
            yield (
                np.stack([last, slots], 2),
                source.astype(np.float32),
                used.astype(np.float32),
                real,
                np.concatenate([fitting[slots[real]], offered[real]], 1),
                np.concatenate([tokens[real, None] == np.arange(MAX_TOKENS), wanted[real]], 1),
                words,
                np.zeros(1, np.float32),
                np.stack([example.clues for example in group]),
                *([np.stack([edges[n] for n in chosen])] if edges else []),
            )


def _fitting(slots: set[Slot], tokens: Sequence[str], slot_ids: Mapping[str, int]) -> NDArray[np.bool_]:
    fitting = np.zeros((MAX_SLOTS, MAX_TOKENS), bool)
    for slot in slots:
        fitting[slot_ids[slot.name], : len(tokens)] = [fits(token, slot) for token in tokens]
    return fitting


def _of_one_length(encoded: Sequence[Encoded], random: np.random.Generator) -> list[list[int]]:
    """One pass. Programs of a like length go together too, or half of the work would be padding."""
    by_length = defaultdict(list)
    for number in random.permutation(len(encoded)).tolist():
        by_length[len(encoded[number].words)].append(number)
    groups = []
    for numbers in by_length.values():
        for start in range(0, len(numbers), 3 * _BATCH):
            near = sorted(numbers[start : start + 3 * _BATCH], key=lambda n: len(encoded[n].steps))
            groups += [near[at : at + _BATCH] for at in range(0, len(near), _BATCH)]
    return [groups[n] for n in random.permutation(len(groups))]


def encode_examples(examples: Iterable[Example], framing: set[str]) -> Iterable[Encoded]:
    """Examples as arrays. A word that is neither known nor in `framing` is mended."""
    in_order = sorted(framing)
    for example in examples:
        sentence = read_sentence(example.question, example.phrases, in_order, framing)
        yield _encode(sentence, steps_of(example.program))


def encode_generated(wordings: Wordings, count: int, seed: int, progress: Progress) -> list[Encoded]:
    """Generated examples, less held-out wordings and the few whose noise hid a word of their program."""
    encoded = []
    examples = islice(generated(wordings, Random(seed), held_out=False), count)
    for example in encode_examples(examples, wordings.framing_words()):
        encoded.append(example)
        progress("Writing questions", len(encoded), count)
    constants = (token for example in encoded for token in example.constants)
    uses = Counter(token for token in constants if token.split()[0] in COPIED_KINDS)
    rare = {token for token, times in uses.items() if times < max(3, _RAREST_CONSTANT * count)}
    return [example for example in encoded if example.words and rare.isdisjoint(example.constants)]
