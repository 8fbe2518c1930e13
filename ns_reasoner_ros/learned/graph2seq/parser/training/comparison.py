"""Graph2Seq-TDN beside NS-VideoQA's BiLSTM parser, on ways of asking that neither was shown."""

import logging
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import eq
from random import Random

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.model_file import SHIPPED_DIR
from ns_reasoner_ros.learned.graph2seq.parser.card import Graph
from ns_reasoner_ros.learned.graph2seq.parser.decoding import Embed
from ns_reasoner_ros.learned.graph2seq.parser.dependencies import pipeline
from ns_reasoner_ros.learned.graph2seq.parser.reader import Parser
from ns_reasoner_ros.learned.graph2seq.parser.steps import steps_of
from ns_reasoner_ros.learned.graph2seq.parser.training.batches import encode_generated
from ns_reasoner_ros.learned.graph2seq.parser.training.examples import Example, generated
from ns_reasoner_ros.learned.graph2seq.parser.training.fitting import Recipe, Trainer, as_parser
from ns_reasoner_ros.learned.graph2seq.parser.training.wordings import Wordings
from ns_reasoner_ros.learned.training.fitting import Progress
from ns_reasoner_ros.learned.training.scoring import table_lines

FEW = Recipe(900, 300)
TESTED = 1000
_LONGEST_GRAM = 4

Tokens = Sequence[str]
logger = logging.getLogger(__name__)


def compare(larger: Recipe, seed: int, embed: Embed, progress: Progress) -> Iterator[str]:
    """A table of each graph's program accuracy and BLEU, after `FEW` examples and after the `larger` set."""
    graphs: list[Graph] = ["none", "adaptive"]
    try:
        pipeline()
        graphs.append("dependency")
    except ReasonerError as error:
        logger.warning("Leaving one out. %s", error)
    rows = [("parser", "examples", "accuracy", "BLEU")]
    wordings = Wordings()
    tests = list(islice(generated(wordings, Random(f"test {seed}"), held_out=True), TESTED))
    for recipe in (FEW, larger):
        encoded = encode_generated(wordings, recipe.examples, seed, progress)
        for graph in graphs:
            trainer = Trainer.new(graph, seed, encoded, wordings.framing_words(), embed)
            trainer.train(encoded, recipe.steps, recipe.rate, progress)
            with as_parser(trainer.files(), embed) as parser:
                name = "BiLSTM" if graph == "none" else f"{graph} graph"
                rows.append((name, str(recipe.examples), *_scored(parser, tests, embed)))
    return table_lines([*rows, ("shipped", "", *_scored(Parser(SHIPPED_DIR, embed), tests, embed))])


def _scored(parser: Parser, tests: Sequence[Example], embed: Embed) -> tuple[str, str]:
    """It is the networks that are compared, so none may abstain."""
    sentences = (parser.read(example.question, example.phrases) for example in tests)
    given = [parser.networks.decode(sentence, embed).tokens for sentence in sentences]
    wanted = [[step.token for step in steps_of(example.program)] for example in tests]
    return f"{sum(map(eq, given, wanted)) / len(tests):.1%}", f"{bleu(given, wanted):.3f}"


def bleu(given: Sequence[Tokens], wanted: Sequence[Tokens]) -> float:
    """Corpus BLEU-4, unsmoothed, from 0 to 1."""

    def grams(tokens: Tokens, size: int) -> Counter[tuple[str, ...]]:
        return Counter(tuple(tokens[at : at + size]) for at in range(len(tokens) - size + 1))

    precisions = []
    for size in range(1, _LONGEST_GRAM + 1):
        pairs = [(grams(one, size), grams(other, size)) for one, other in zip(given, wanted, strict=True)]
        matched = sum((one & other).total() for one, other in pairs)
        precisions.append(matched and matched / sum(one.total() for one, _ in pairs))
    brevity = math.exp(min(0, 1 - sum(map(len, wanted)) / sum(map(len, given))))
    return float(brevity * math.prod(precisions) ** (1 / _LONGEST_GRAM))
