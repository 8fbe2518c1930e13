"""Scores learned parts on labelled cases, as `ask` runs them, and lays the scores out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from ns_reasoner_ros.evaluation.cases import Case, by_recording
from ns_reasoner_ros.evaluation.observer import Observer
from ns_reasoner_ros.evaluation.scoring import Tally, judge
from ns_reasoner_ros.learned.settings import EstimateSettings
from ns_reasoner_ros.learned.training import Progress
from ns_reasoner_ros.reasoning.answer import Status
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.world.world import World

Labelled = list[tuple[Case, World]]


def with_worlds(cases: Iterable[Case], folder: Path, settings: Settings, progress: Progress) -> Labelled:
    """Each case with the world of its recording, which is perceived and cached as by `eval`."""
    observer, groups, labelled = Observer(settings), by_recording(list(cases), folder), []
    for done, (recording, group) in enumerate(groups.items()):
        progress("Watching", done, len(groups))
        world = observer.world_of(recording)
        labelled += [(case, world) for case in group]
    return labelled


def responder_with(settings: Settings, **estimates: str) -> Responder:
    """A responder with these `estimates` settings in place of the given ones."""
    return Responder(settings.model_copy(update={"estimates": EstimateSettings.model_validate(estimates)}))


def with_no_floor(responder: Responder) -> Responder:
    """A responder that answers however unsure it is, as the question-only baseline does."""
    return responder.with_answers(AnswerSettings(min_confidence=0))


def score_cases(responder: Responder, labelled: Labelled) -> tuple[Tally, float]:
    """The tally of its answers, and the mean confidence of those that it gave."""
    answers = [(responder.answer(world, case.to_question()), case.answer) for case, world in labelled]
    confidences = [answer.confidence for answer, _ in answers if answer.status is Status.ANSWERED]
    return Tally.of(judge(*pair) for pair in answers), float(np.mean(confidences or [0]))


def score_lines(responders: Mapping[str, Responder], labelled: Labelled) -> Iterator[str]:
    """A line for each named responder, with its score."""
    width = max(map(len, responders))
    for name, responder in responders.items():
        tally, confidence = score_cases(responder, labelled)
        yield f"  {name:{width}}  {tally_text(tally)}, mean confidence {confidence:.2f}"


def tally_text(tally: Tally) -> str:
    """How many were right, wrong and not answered, in words."""
    return f"{tally.right} right, {tally.wrong.count} wrong, {tally.not_answered.count} not answered"


def table_lines(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Rows of cells in columns, the first set to the left and the others to the right."""
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for title, *cells in rows:
        yield "  ".join([title.ljust(first), *map(str.rjust, cells, widths)])
