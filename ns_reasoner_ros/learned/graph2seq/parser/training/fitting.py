"""Trains the parser: from a seed on generated questions, or further on a user's pairs."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import contextmanager
from itertools import compress, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import torch
from scipy.optimize import minimize
from torch import Tensor

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.catalog import WORD_WIDTH
from ns_reasoner_ros.inference.model_file import SHIPPED_DIR, read_model
from ns_reasoner_ros.language.tokens import words_in
from ns_reasoner_ros.learned.graph2seq.parser.card import (
    DECODER,
    ENCODER,
    MAX_SLOTS,
    MAX_TOKENS,
    Card,
    Graph,
    log_odds,
)
from ns_reasoner_ros.learned.graph2seq.parser.decoding import Embed
from ns_reasoner_ros.learned.graph2seq.parser.reader import Parser
from ns_reasoner_ros.learned.graph2seq.parser.sentence import CLUES_PER_WORD
from ns_reasoner_ros.learned.graph2seq.parser.training import batches
from ns_reasoner_ros.learned.graph2seq.parser.training.batches import Encoded
from ns_reasoner_ros.learned.graph2seq.parser.training.examples import (
    Example,
    generated,
    grammar_reading,
    retyped,
)
from ns_reasoner_ros.learned.graph2seq.parser.training.network import WIDTH, Decoder, Encoder
from ns_reasoner_ros.learned.graph2seq.parser.training.wordings import Wordings
from ns_reasoner_ros.learned.training.fitting import Progress, export, fit, seed_torch, weights_of
from ns_reasoner_ros.learned.training.layers import HIDDEN
from ns_reasoner_ros.learned.training.model_folder import write_folder

_MIN_SIGHTINGS = 2


class Trainer:
    """The two networks of a parser while they are trained, with the card that names their rows."""

    def __init__(self, card: Card, table: Tensor) -> None:
        seed_torch(card.seed)
        self.card = card
        self._encoder, self._decoder = Encoder(card.graph, table), Decoder()

    @classmethod
    def new(
        cls, graph: Graph, seed: int, encoded: Sequence[Encoded], framing: Set[str], embed: Embed
    ) -> "Trainer":
        blank = Card(part=ENCODER, seed=seed, graph=graph, words=[""], tokens=[], slots=[], framing=[])
        card = _grown(blank, encoded, framing)
        return cls(card, torch.cat([torch.zeros(1, WORD_WIDTH), _features(card.words[1:], embed)]))

    @classmethod
    def continuing(
        cls, folder: Path, seed: int, encoded: Sequence[Encoded], framing: Set[str], embed: Embed
    ) -> "Trainer":
        encoder, decoder = (read_model(folder, part, Card) for part in (ENCODER, DECODER))
        card, weights = _grown(encoder.card, encoded, framing), weights_of(encoder.graph)
        added = _features(card.words[len(encoder.card.words) :], embed)
        weights["table"] = torch.cat([weights["table"].float(), added])
        trainer = cls(card.model_copy(update={"seed": seed}), weights["table"])
        trainer._encoder.load_state_dict(weights)
        trainer._decoder.load_state_dict(weights_of(decoder.graph))
        return trainer

    def train(self, encoded: Sequence[Encoded], steps: int, rate: float, progress: Progress) -> None:
        stream = batches.batches(encoded, self.card, np.random.default_rng(self.card.seed))
        both = torch.nn.ModuleList([self._encoder, self._decoder])
        fit(both, self._loss, stream.__next__, steps, progress, "Training", rate)

    def _loss(self, *batch: Tensor) -> Tensor:
        given, source, used, real, offered, wanted, *inputs = batch
        memory, state, penalty = self._encoder.encode(*inputs)
        scores = self._decoder(memory, state, given, source, used)[0][real]
        shares = scores.masked_fill(~offered, HIDDEN).softmax(1)
        surprise = -((shares * wanted).sum(1) + 1e-9).log()
        return torch.add(surprise.sum() / (4 * len(real)), penalty)

    def files(self) -> dict[str, bytes]:
        return {ENCODER: self._encoder_file(), DECODER: self._decoder_file()}

    def _encoder_file(self) -> bytes:
        inputs = {"words": torch.zeros(1, 3).long()}
        if self.card.graph != "none":
            inputs["features"] = torch.zeros(1, 3, WORD_WIDTH)
            inputs["clues"] = torch.zeros(1, 3, CLUES_PER_WORD).long()
        if self.card.graph == "dependency":
            inputs["edges"] = torch.zeros(1, 3, 2).long()
        free_axes = dict.fromkeys([*inputs, "memory"], 1)
        return export(self._encoder, inputs, ["memory", "state"], self.card, free_axes)

    def _decoder_file(self) -> bytes:
        inputs = {
            "memory": torch.zeros(1, 3, WIDTH),
            "state": torch.zeros(4, 1, WIDTH),
            "given": torch.zeros(1, 1, 2).long(),
            "source": torch.zeros(1, 1, 3),
            "used": torch.zeros(1, 1, 3),
        }
        card = self.card.model_copy(update={"part": DECODER})
        return export(self._decoder, inputs, ["scores", "next"], card, {"memory": 1, "source": 2, "used": 2})


def _features(words: Sequence[str], embed: Embed) -> Tensor:
    return torch.tensor(np.array([embed(word) for word in words], np.float32).reshape(-1, WORD_WIDTH))


def _grown(card: Card, encoded: Sequence[Encoded], framing: Set[str]) -> Card:
    """What the card has keeps its place, so that trained rows keep their meaning."""

    def extended(names: list[str], more: Iterable[str], at_least: int = 1) -> list[str]:
        common = (name for name, count in Counter(more).most_common() if count >= at_least)
        return list(dict.fromkeys([*names, *common]))

    words = (word for example in encoded for word in example.words)
    answerable = (example for example in encoded if len(example.steps) > 1)
    uncopied = (word for example in answerable for word in compress(example.words, ~example.copied))
    grown = {
        "words": extended(card.words, words, _MIN_SIGHTINGS),
        "tokens": extended(card.tokens, (token for example in encoded for token in example.constants)),
        "slots": extended(card.slots, (step.slot.name for example in encoded for step in example.steps)),
        "framing": extended(card.framing, (word for word in uncopied if word in framing)),
    }
    if len(grown["tokens"]) > MAX_TOKENS or len(grown["slots"]) > MAX_SLOTS:
        raise ReasonerError(
            f"The programs use {len(grown['tokens']) - len(card.tokens)} operations and words that their "
            f"questions do not say, and there is room for {MAX_TOKENS - len(card.tokens)}. Use fewer."
        )
    return card.model_copy(update=grown)


class Recipe(NamedTuple):
    """How many questions to generate, and how long and fast to train on them."""

    examples: int
    steps: int
    rate: float = 5e-3
    calibration_examples: int = 1500


_FROM_NOTHING = Recipe(45_000, 4800)
_FURTHER = Recipe(6000, 400, 1e-3, 600)
_OWN_SHARE = 0.15
_MIN_REPEATS = 4


def pretrain(
    graph: Graph, seed: int, embed: Embed, progress: Progress, recipe: Recipe = _FROM_NOTHING
) -> dict[str, bytes]:
    """The files of a parser that is trained from nothing, on generated questions."""
    wordings = Wordings()
    encoded = batches.encode_generated(wordings, recipe.examples, seed, progress)
    trainer = Trainer.new(graph, seed, encoded, wordings.framing_words(), embed)
    trainer.train(encoded, recipe.steps, recipe.rate, progress)
    return _calibrated(trainer, wordings, embed, recipe.calibration_examples)


def train_further(
    pairs: Sequence[Example], seed: int, embed: Embed, progress: Progress, recipe: Recipe = _FURTHER
) -> dict[str, bytes]:
    """The shipped parser, trained further. Generated questions are mixed in, so that it forgets nothing."""
    wordings, random = Wordings(), Random(seed)
    framing = wordings.framing_words().union(*(words_in(pair.question) for pair in pairs if pair.program))
    repeats = max(_MIN_REPEATS, round(_OWN_SHARE * recipe.examples / len(pairs)))
    encoded = batches.encode_generated(wordings, recipe.examples, seed, progress)
    repeated = (retyped(pair, random) for pair in pairs for _ in range(repeats))
    encoded += batches.encode_examples(repeated, framing)
    trainer = Trainer.continuing(SHIPPED_DIR, seed, encoded, framing, embed)
    trainer.train(encoded, recipe.steps + len(pairs) // 2, recipe.rate, progress)
    return _calibrated(trainer, wordings, embed, recipe.calibration_examples)


def unlearned(parser: Parser, pairs: Sequence[Example], min_confidence: float) -> Iterator[str]:
    """For each pair that `ask` will not read as it was given, why not."""
    for pair in pairs:
        if program := grammar_reading(pair):
            reason = f"The grammar comes first, and reads it as {program}"
        else:
            parse, reason = parser.parse(pair.question, pair.phrases), "It was not learned; add more like it"
            if parse and parser.card.confidence(parse.probability) >= min_confidence:
                program = parse.program
        if program != pair.program:
            yield f'"{pair.question}": {reason}.'


@contextmanager
def as_parser(files: dict[str, bytes], embed: Embed) -> Iterator[Parser]:
    """Runs a parser's files from a temporary folder."""
    with TemporaryDirectory() as folder:
        write_folder(Path(folder), files)
        yield Parser(Path(folder), embed)


def _calibrated(trainer: Trainer, wordings: Wordings, embed: Embed, count: int) -> dict[str, bytes]:
    """Platt scaling, on ways of asking that it was never shown."""
    examples = islice(generated(wordings, Random(f"calibration {trainer.card.seed}"), held_out=True), count)
    with as_parser(trainer.files(), embed) as parser:
        parses = [(parser.parse(example.question, example.phrases), example.program) for example in examples]
    odds = np.array([log_odds(parse.probability) for parse, _ in parses if parse])
    signs = np.array([1 if parse.program == program else -1 for parse, program in parses if parse])

    def loss(line: Sequence[float]) -> float:
        # The weak pull towards no change keeps the fit finite when there are few mistakes.
        pull = (line[0] - 1) ** 2 + line[1] ** 2
        return float(np.logaddexp(0, -signs * (line[0] * odds + line[1])).sum() + pull)

    scale, shift = minimize(loss, (1.0, 0.0)).x.round(3).tolist()
    trainer.card = trainer.card.model_copy(update={"calibration": (scale, shift)})
    return trainer.files()
