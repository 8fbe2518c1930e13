"""Examples as arrays, and batches of them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.learned.graph2seq.parser.card import MAX_SLOTS, MAX_TOKENS, Card
from ns_reasoner_ros.learned.graph2seq.parser.decoding import COPY
from ns_reasoner_ros.learned.graph2seq.parser.dependencies import dependencies
from ns_reasoner_ros.learned.graph2seq.parser.sentence import SPANS, Sentence
from ns_reasoner_ros.learned.graph2seq.parser.steps import Slot, Step, fits
from ns_reasoner_ros.learned.training.fitting import Batch

_BATCH = 40
_BLANKED_IF_COPIED, _BLANKED_OTHERWISE = 0.15, 0.015
"""So that a word with no features is still copied, and an odd word does not derail the rest."""


@dataclass
class Lesson:
    """One example. Arrays over steps come first, and over words or copies second."""

    words: list[str]
    steps: list[Step]
    clues: NDArray[np.int64]
    offered: NDArray[np.bool_]
    wanted: NDArray[np.bool_]
    source: NDArray[np.bool_]
    used: NDArray[np.bool_]
    copied: NDArray[np.bool_]
    constants: list[str] = field(default_factory=list)
    """The tokens that cannot be copied."""


def lesson_of(sentence: Sentence, steps: list[Step]) -> Lesson:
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
        if copies:
            offered[at, [n for n, it in copies.items() if slot.kind != "number" or fits(it.token, slot)]] = (
                True
            )
    clues = sentence.clues()
    return Lesson(sentence.words, steps, clues, offered, wanted, source[:-1], used[:-1], used[-1], constants)


def batches(lessons: Sequence[Lesson], card: Card, random: np.random.Generator) -> Iterator[Batch]:
    """Without end. The arrays of `loss_of`: first the decoder's and its targets, then the encoder's."""
    word_ids, token_ids, slot_ids = (
        {name: number for number, name in enumerate(names)} for names in (card.words, card.tokens, card.slots)
    )
    fitting = _fitting({step.slot for it in lessons for step in it.steps}, card.tokens, slot_ids)
    ids = [np.array([word_ids.get(word, 0) for word in it.words]) for it in lessons]
    codes = [
        np.array([(token_ids.get(token, -1), slot_ids[slot.name]) for slot, token in it.steps])
        for it in lessons
    ]
    edges = list(dependencies(it.words for it in lessons)) if card.graph == "dependency" else []
    while True:
        for chosen in _of_one_length(lessons, random):
            group = [lessons[n] for n in chosen]
            tokens, slots = _padded([codes[n] for n in chosen]).transpose(2, 0, 1)
            offered, wanted, source, used = (
                _padded([getattr(it, name) for it in group])
                for name in ("offered", "wanted", "source", "used")
            )
            real = _padded([np.ones(len(it.steps), bool) for it in group])
            last = np.roll(np.where(wanted.any(2), COPY, tokens), 1, 1)
            last[:, 0] = COPY
            odds = np.where([it.copied for it in group], _BLANKED_IF_COPIED, _BLANKED_OTHERWISE)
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
                np.stack([it.clues for it in group]),
                *([np.stack([edges[n] for n in chosen])] if edges else []),
            )


def _fitting(slots: set[Slot], tokens: Sequence[str], slot_ids: Mapping[str, int]) -> NDArray[np.bool_]:
    fitting = np.zeros((MAX_SLOTS, MAX_TOKENS), bool)
    for slot in slots:
        fitting[slot_ids[slot.name], : len(tokens)] = [fits(token, slot) for token in tokens]
    return fitting


def _of_one_length(lessons: Sequence[Lesson], random: np.random.Generator) -> list[list[int]]:
    """One pass. Programs of a like length go together too, or half of the work would be padding."""
    by_length = defaultdict(list)
    for number in random.permutation(len(lessons)).tolist():
        by_length[len(lessons[number].words)].append(number)
    groups = []
    for numbers in by_length.values():
        for start in range(0, len(numbers), 3 * _BATCH):
            near = sorted(numbers[start : start + 3 * _BATCH], key=lambda n: len(lessons[n].steps))
            groups += [near[at : at + _BATCH] for at in range(0, len(near), _BATCH)]
    return [groups[n] for n in random.permutation(len(groups))]


def _padded(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    padded = np.zeros((len(arrays), max(map(len, arrays)), *arrays[0].shape[1:]), arrays[0].dtype)
    for row, array in zip(padded, arrays, strict=True):
        row[: len(array)] = array
    return padded
