"""The two networks of a parser while they are trained, with the card that names their rows."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.catalog import WORD_WIDTH
from ns_reasoner_ros.inference.model_file import model_bytes, read_model
from ns_reasoner_ros.learned.graph2seq.parser.card import ENCODER, MAX_SLOTS, MAX_TOKENS, PARTS, Card, Graph
from ns_reasoner_ros.learned.graph2seq.parser.decoding import Embed
from ns_reasoner_ros.learned.graph2seq.parser.sentence import CLUES_PER_WORD
from ns_reasoner_ros.learned.graph2seq.parser.training.batches import Lesson, batches
from ns_reasoner_ros.learned.graph2seq.parser.training.network import WIDTH, Decoder, Encoder
from ns_reasoner_ros.learned.training.export import to_onnx, weights_of
from ns_reasoner_ros.learned.training.fitting import Progress, fit, seed_torch
from ns_reasoner_ros.learned.training.layers import HIDDEN

_MIN_SIGHTINGS = 2


class Learner:
    def __init__(self, card: Card, table: Tensor) -> None:
        seed_torch(card.seed)
        self.card = card
        self._encoder, self._decoder = Encoder(card.graph, table), Decoder()

    @classmethod
    def new(
        cls, graph: Graph, seed: int, lessons: Sequence[Lesson], frames: Set[str], embed: Embed
    ) -> "Learner":
        blank = Card(part=ENCODER, seed=seed, graph=graph, words=[""], tokens=[], slots=[], framing=[])
        card = _grown(blank, lessons, frames)
        return cls(card, torch.cat([torch.zeros(1, WORD_WIDTH), _features(card.words[1:], embed)]))

    @classmethod
    def continuing(
        cls, folder: Path, seed: int, lessons: Sequence[Lesson], frames: Set[str], embed: Embed
    ) -> "Learner":
        encoder, decoder = (read_model(folder, part, Card) for part in PARTS)
        card, weights = _grown(encoder.card, lessons, frames), weights_of(encoder.graph)
        added = _features(card.words[len(encoder.card.words) :], embed)
        weights["table"] = torch.cat([weights["table"].float(), added])
        learner = cls(card.model_copy(update={"seed": seed}), weights["table"])
        learner._encoder.load_state_dict(weights)
        learner._decoder.load_state_dict(weights_of(decoder.graph))
        return learner

    def study(self, lessons: Sequence[Lesson], steps: int, rate: float, progress: Progress) -> None:
        stream = batches(lessons, self.card, np.random.default_rng(self.card.seed))
        both = torch.nn.ModuleList([self._encoder, self._decoder])
        fit(both, self._loss, stream.__next__, steps, lambda step: progress("Training", step, steps), rate)

    def _loss(
        self,
        given: Tensor,
        source: Tensor,
        used: Tensor,
        real: Tensor,
        offered: Tensor,
        wanted: Tensor,
        *inputs: Tensor,
    ) -> Tensor:
        memory, state, penalty = self._encoder.encode(*inputs)
        scores = self._decoder(memory, state, given, source, used)[0][real]
        shares = scores.masked_fill(~offered, HIDDEN).softmax(1)
        surprise = -((shares * wanted).sum(1) + 1e-9).log()
        return torch.add(surprise.sum() / (4 * len(real)), penalty)

    def files(self) -> dict[str, bytes]:
        graphs = zip(PARTS, (self._encoder_graph(), self._decoder_graph()), strict=True)
        return {
            part: model_bytes(graph, self.card.model_copy(update={"part": part})) for part, graph in graphs
        }

    def _encoder_graph(self) -> onnx.ModelProto:
        inputs = {"words": torch.zeros(1, 3).long()}
        if self.card.graph != "none":
            inputs |= {
                "features": torch.zeros(1, 3, WORD_WIDTH),
                "clues": torch.zeros(1, 3, CLUES_PER_WORD).long(),
            }
        if self.card.graph == "dependency":
            inputs["edges"] = torch.zeros(1, 3, 2).long()
        return to_onnx(self._encoder, inputs, ["memory", "state"], dict.fromkeys([*inputs, "memory"], 1))

    def _decoder_graph(self) -> onnx.ModelProto:
        inputs = {
            "memory": torch.zeros(1, 3, WIDTH),
            "state": torch.zeros(4, 1, WIDTH),
            "given": torch.zeros(1, 1, 2).long(),
            "source": torch.zeros(1, 1, 3),
            "used": torch.zeros(1, 1, 3),
        }
        return to_onnx(self._decoder, inputs, ["scores", "next"], {"memory": 1, "source": 2, "used": 2})


def _features(words: Sequence[str], embed: Embed) -> Tensor:
    return torch.tensor(np.array([embed(word) for word in words], np.float32).reshape(-1, WORD_WIDTH))


def _grown(card: Card, lessons: Sequence[Lesson], frames: Set[str]) -> Card:
    """What the card has keeps its place, so that trained rows keep their meaning."""

    def extended(names: list[str], more: Iterable[str], at_least: int = 1) -> list[str]:
        return list(dict.fromkeys([*names, *(it for it, n in Counter(more).most_common() if n >= at_least)]))

    answerable = (it for it in lessons if len(it.steps) > 1)
    uncopied = (
        word
        for it in answerable
        for word, is_copied in zip(it.words, it.copied, strict=True)
        if not is_copied
    )
    grown = {
        "words": extended(card.words, (word for it in lessons for word in it.words), _MIN_SIGHTINGS),
        "tokens": extended(card.tokens, (token for it in lessons for token in it.constants)),
        "slots": extended(card.slots, (step.slot.name for it in lessons for step in it.steps)),
        "framing": extended(card.framing, (word for word in uncopied if word in frames)),
    }
    if len(grown["tokens"]) > MAX_TOKENS or len(grown["slots"]) > MAX_SLOTS:
        raise ReasonerError(
            f"The programs use {len(grown['tokens']) - len(card.tokens)} operations and words that their "
            f"questions do not say, and there is room for {MAX_TOKENS - len(card.tokens)}. Use fewer."
        )
    return card.model_copy(update=grown)
