"""Graph2Seq-TDN beside NS-VideoQA's BiLSTM parser, on ways of asking that neither was shown."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random
from typing import NamedTuple

from ns_reasoner_ros.inference.model_file import SHIPPED_DIR
from ns_reasoner_ros.learned.graph2seq.parser.card import Graph
from ns_reasoner_ros.learned.graph2seq.parser.decoding import Embed
from ns_reasoner_ros.learned.graph2seq.parser.reader import Parser
from ns_reasoner_ros.learned.graph2seq.parser.steps import steps_of
from ns_reasoner_ros.learned.graph2seq.parser.training.examples import Example, generated
from ns_reasoner_ros.learned.graph2seq.parser.training.learner import Learner
from ns_reasoner_ros.learned.graph2seq.parser.training.lessons import generated_lessons
from ns_reasoner_ros.learned.graph2seq.parser.training.models import Course, as_parser
from ns_reasoner_ros.learned.graph2seq.parser.training.wordings import Wordings
from ns_reasoner_ros.learned.training.fitting import Progress

FEW = Course(900, 300)
TESTED = 1000
_LONGEST_GRAM = 4

Tokens = Sequence[str]


class Score(NamedTuple):
    name: str
    examples: int | None
    accuracy: float
    bleu: float


def compare(
    graphs: Sequence[Graph], courses: Sequence[Course], seed: int, embed: Embed, progress: Progress
) -> Iterator[Score]:
    wordings = Wordings()
    tests = list(islice(generated(wordings, Random(f"test {seed}"), held_out=True), TESTED))
    for course in courses:
        lessons = generated_lessons(wordings, course.examples, seed, progress)
        for graph in graphs:
            learner = Learner.new(graph, seed, lessons, wordings.framing_words(), embed)
            learner.study(lessons, course.steps, course.rate, progress)
            with as_parser(learner.files(), embed) as parser:
                name = "BiLSTM" if graph == "none" else f"{graph} graph"
                yield Score(name, course.examples, *_scored(parser, tests, embed))
    yield Score("shipped", None, *_scored(Parser(SHIPPED_DIR, embed), tests, embed))


def _scored(parser: Parser, tests: Sequence[Example], embed: Embed) -> tuple[float, float]:
    """It is the networks that are compared, so none may abstain."""
    given = [parser.networks.decode(parser.read(it.question, it.lexicon), embed).tokens for it in tests]
    wanted = [[step.token for step in steps_of(it.program)] for it in tests]
    return sum(one == other for one, other in zip(given, wanted, strict=True)) / len(tests), bleu(
        given, wanted
    )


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
