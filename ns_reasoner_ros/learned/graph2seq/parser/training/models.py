"""Makes the shipped parser from a seed, and teaches it a user's pairs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from ns_reasoner_ros.inference.model_file import SHIPPED_DIR
from ns_reasoner_ros.language.tagging import words_in
from ns_reasoner_ros.learned.graph2seq.parser.card import PARTS, Graph, log_odds
from ns_reasoner_ros.learned.graph2seq.parser.decoding import Embed
from ns_reasoner_ros.learned.graph2seq.parser.reader import Parser
from ns_reasoner_ros.learned.graph2seq.parser.training.examples import Example, generated, retyped
from ns_reasoner_ros.learned.graph2seq.parser.training.learner import Learner
from ns_reasoner_ros.learned.graph2seq.parser.training.lessons import generated_lessons, lessons_of
from ns_reasoner_ros.learned.graph2seq.parser.training.wordings import Wordings
from ns_reasoner_ros.learned.training.fitting import Progress
from ns_reasoner_ros.learned.training.model_folder import write_folder


class Course(NamedTuple):
    examples: int
    steps: int
    rate: float = 5e-3
    calibration_examples: int = 1500


FROM_NOTHING = Course(45_000, 4800)
FURTHER = Course(6000, 400, 1e-3, 600)
_OWN_SHARE = 0.15
_MIN_REPEATS = 4


def pretrain(
    graph: Graph, seed: int, embed: Embed, progress: Progress, course: Course = FROM_NOTHING
) -> dict[str, bytes]:
    wordings = Wordings()
    lessons = generated_lessons(wordings, course.examples, seed, progress)
    learner = Learner.new(graph, seed, lessons, wordings.framing_words(), embed)
    learner.study(lessons, course.steps, course.rate, progress)
    return _calibrated(learner, wordings, embed, course.calibration_examples)


def teach(
    pairs: Sequence[Example], seed: int, embed: Embed, progress: Progress, course: Course = FURTHER
) -> dict[str, bytes]:
    """The shipped parser, trained further. Generated questions are mixed in, so that it forgets nothing."""
    wordings, random = Wordings(), Random(seed)
    frames = wordings.framing_words().union(*(words_in(it.question) for it in pairs if it.program))
    repeats = max(_MIN_REPEATS, round(_OWN_SHARE * course.examples / len(pairs)))
    lessons = generated_lessons(wordings, course.examples, seed, progress)
    lessons += lessons_of((retyped(it, random) for it in pairs for _ in range(repeats)), frames)
    learner = Learner.continuing(SHIPPED_DIR, seed, lessons, frames, embed)
    learner.study(lessons, course.steps + len(pairs) // 2, course.rate, progress)
    return _calibrated(learner, wordings, embed, course.calibration_examples)


@contextmanager
def as_parser(files: dict[str, bytes], embed: Embed) -> Iterator[Parser]:
    with TemporaryDirectory() as folder:
        write_folder(Path(folder), PARTS, files)
        yield Parser(Path(folder), embed)


def _calibrated(learner: Learner, wordings: Wordings, embed: Embed, count: int) -> dict[str, bytes]:
    """Platt scaling, on ways of asking that it was never shown."""
    examples = islice(generated(wordings, Random(f"calibration {learner.card.seed}"), held_out=True), count)
    with as_parser(learner.files(), embed) as parser:
        parses = [(parser.parse(it.question, it.lexicon), it.program) for it in examples]
    odds = np.array([log_odds(parse.probability) for parse, _ in parses if parse])
    signs = np.array([1 if parse.program == program else -1 for parse, program in parses if parse])

    def loss(line: Sequence[float]) -> float:
        # The weak pull towards no change keeps the fit finite when there are few mistakes.
        pull = (line[0] - 1) ** 2 + line[1] ** 2
        return float(np.logaddexp(0, -signs * (line[0] * odds + line[1])).sum() + pull)

    scale, shift = minimize(loss, (1.0, 0.0)).x.round(3).tolist()
    learner.card = learner.card.model_copy(update={"calibration": (scale, shift)})
    return learner.files()
