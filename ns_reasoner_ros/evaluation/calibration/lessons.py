"""Fits a calibration to cases, and scores each recording by a fit that left it out."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from ns_reasoner_ros.evaluation.calibration.regression import Example, fit
from ns_reasoner_ros.evaluation.cases import Case
from ns_reasoner_ros.evaluation.run import Outcome
from ns_reasoner_ros.evaluation.scoring import judge, same_answer
from ns_reasoner_ros.reasoning.calibration import FILE_NAME, Calibration
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.world.world import World

_ROUNDS = 3
"""A fit changes which candidate is the best, and so what the next fit sees."""
_WEIGHT_OF_A_COPY = 0.4
"""Altered copies of one video mostly fail together."""


@dataclass(frozen=True)
class Lesson:
    """A perceived world and the labelled cases about it."""

    recording: int
    """The same for a video and its altered copies."""
    world: World
    cases: Sequence[Case]
    is_altered: bool = False


def text_of(calibration: Calibration) -> str:
    """A calibration as the YAML of its file."""
    return yaml.safe_dump(calibration.model_dump(), sort_keys=False)


def learn(
    responder: Responder, lessons: Sequence[Lesson], earlier: Calibration
) -> tuple[Calibration, list[Example]]:
    """The calibration that fits the lessons, and the examples that it was last fitted to."""
    fitted, examples = earlier, []
    for _ in range(_ROUNDS):
        with _using(responder, fitted, min_confidence=0.0, miss_rate=0.0) as bold:
            examples = [example for lesson in lessons for example in _examples_of(bold, lesson)]
        fitted = fit(examples, earlier)
    return fitted, examples


def left_out(
    responder: Responder, lesson: Lesson, examples: Sequence[Example], earlier: Calibration
) -> list[Outcome]:
    """A lesson's outcomes under a fit to the examples of all other recordings."""
    others = [example for example in examples if example.recording != lesson.recording]
    with _using(responder, fit(others, earlier)) as unaware:
        answers = [(case, unaware.answer(lesson.world, case.to_question())) for case in lesson.cases]
    return [Outcome(case, answer, judge(answer, case.answer)) for case, answer in answers]


def _examples_of(responder: Responder, lesson: Lesson) -> Iterator[Example]:
    for case in lesson.cases:
        answer = responder.answer(lesson.world, case.to_question())
        if answer.weighing and case.answer is not None:
            # A withheld "no" teaches as much as one that was given.
            claim = "yes" if answer.answer in ("", "no") else answer.answer
            weight = _WEIGHT_OF_A_COPY if lesson.is_altered else 1.0
            yield Example(lesson.recording, answer.weighing, same_answer(claim, case.answer), weight)


@contextmanager
def _using(responder: Responder, calibration: Calibration, **changes: float) -> Iterator[Responder]:
    with TemporaryDirectory() as folder:
        Path(folder, FILE_NAME).write_text(text_of(calibration))
        answers = responder.settings.answers.model_copy(update={"calibration": folder, **changes})
        yield responder.with_answers(answers)
