"""Runs the two networks: one pass of the encoder, and one of the decoder for each token."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.catalog import WORD_WIDTH
from ns_reasoner_ros.inference.engine import Engine
from ns_reasoner_ros.inference.model_file import read_model
from ns_reasoner_ros.inference.onnx_engine import OnnxEngine
from ns_reasoner_ros.learned.graph2seq.parser.card import DECODER, ENCODER, MAX_TOKENS, Card
from ns_reasoner_ros.learned.graph2seq.parser.dependencies import dependencies
from ns_reasoner_ros.learned.graph2seq.parser.sentence import SPANS, Sentence
from ns_reasoner_ros.learned.graph2seq.parser.steps import OPENING, REFUSE, Slot, Step, fits, slots_after

MAX_STEPS = 64
COPY = MAX_TOKENS
"""What the decoder is told that it last gave, after a copy and at the start."""

Embed = Callable[[str], NDArray[np.float32]]


class Decoded(NamedTuple):
    """The decoder's tokens for one question, and their probability."""

    tokens: list[str]
    probability: float
    copied: set[int]
    """The places of the words that were copied."""


class Networks:
    """The encoder and decoder of one trained parser."""

    def __init__(self, folder: Path) -> None:
        encoder, decoder = (read_model(folder, part, Card) for part in (ENCODER, DECODER))
        self.card = encoder.card
        if decoder.card.model_copy(update={"part": ENCODER}) != self.card:
            raise ReasonerError(
                f"The parser's two files in {folder} are from different trainings. Copy both again."
            )
        # They are so small that a second thread, or a GPU, would cost more than it saved.
        self._encoder: Engine = OnnxEngine(encoder.path, "fp32", threads=1)
        self._decoder: Engine = OnnxEngine(decoder.path, "fp32", threads=1)
        self.word_ids = {word: number for number, word in enumerate(self.card.words)}
        self._slot_ids = {name: number for number, name in enumerate(self.card.slots)}
        self._fitting: dict[Slot, list[int]] = {}

    def decode(self, sentence: Sentence, embed: Embed | None = None) -> Decoded:
        """Takes the likeliest token that fits each slot. With no `embed`, a new word's features are blank."""
        encoded = self._encode(sentence, embed)
        memory, state, last = encoded["memory"], encoded["state"], COPY
        source, used = np.zeros((2, 1, 1, len(sentence.words)), np.float32)
        tokens: list[str] = []
        copied: set[int] = set()
        waiting, probability = [OPENING], 1.0
        while waiting:
            slot = waiting.pop()
            copies = sentence.copies.get(slot.kind, {})
            offered = {number: self.card.tokens[number] for number in self._tokens_for(slot)}
            offered |= {
                MAX_TOKENS + index: copy.token for index, copy in copies.items() if fits(copy.token, slot)
            }
            if not offered or len(tokens) == MAX_STEPS or slot.name not in self._slot_ids:
                return Decoded([REFUSE], 0.0, set())
            given = np.array([[[last, self._slot_ids[slot.name]]]], np.int64)
            outputs = self._decoder.run(
                {"memory": memory, "state": state, "given": given, "source": source, "used": used}
            )
            token, share = _likeliest(outputs["scores"][0, 0], offered)
            state, source, probability = outputs["next"], np.zeros_like(source), probability * share
            if sources := sentence.sources(slot.kind, token, copied):
                copied.update(copies[sources[0]].places)
                last, source[..., sources[0] // SPANS], used[..., list(copied)] = COPY, 1, 1
            else:
                last = self.card.tokens.index(token)
            tokens.append(token)
            waiting += reversed(slots_after(Step(slot, token)))
        return Decoded(tokens, probability, copied)

    def _tokens_for(self, slot: Slot) -> list[int]:
        if slot not in self._fitting:
            self._fitting[slot] = [
                number for number, token in enumerate(self.card.tokens) if fits(token, slot)
            ]
        return self._fitting[slot]

    def _encode(self, sentence: Sentence, embed: Embed | None) -> Mapping[str, Any]:
        ids = np.array([self.word_ids.get(word, 0) for word in sentence.words], np.int64)
        features = np.zeros((len(ids), WORD_WIDTH), np.float32)
        if embed:
            for place in np.flatnonzero(ids == 0):
                features[place] = embed(sentence.words[place])
        inputs: dict[str, NDArray[Any]] = {"words": ids}
        if self.card.graph != "none":
            inputs |= {"features": features, "clues": sentence.clues()}
        if self.card.graph == "dependency":
            inputs["edges"] = next(dependencies([sentence.words]))
        return self._encoder.run({name: array[None] for name, array in inputs.items()})


def _likeliest(scores: NDArray[np.float32], offered: Mapping[int, str]) -> tuple[str, float]:
    """A token that can be copied from two places has the probability of both."""
    kept = scores[list(offered)]
    shares: dict[str, float] = {}
    for token, weight in zip(offered.values(), np.exp(kept - kept.max()).tolist(), strict=True):
        shares[token] = shares.get(token, 0) + weight
    best = max(shares, key=shares.__getitem__)
    return best, shares[best] / sum(shares.values())
