"""Scores the learned answerers as `ask` runs them, beside their baselines."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

import numpy as np

from ns_reasoner_ros.evaluation.cases import Case
from ns_reasoner_ros.evaluation.scoring import Share, Tally, Verdict, judge, same_answer
from ns_reasoner_ros.learned.graph2seq.executor.training.scenes import Faults, puzzles
from ns_reasoner_ros.learned.hostr.training.episodes import Labelled
from ns_reasoner_ros.learned.hostr.training.teaching import commonest
from ns_reasoner_ros.learned.hostr.wordings import gist_of
from ns_reasoner_ros.reasoning.answer import Status
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.world.world import World

FAULTS = (
    Faults(),
    *(Faults(wrong_value=it) for it in (0.05, 0.1, 0.2)),
    *(Faults(missed=it) for it in (0.1, 0.2)),
    Faults(0.1, 0.1),
)


@dataclass(frozen=True)
class Score:
    tally: Tally
    confidence: float
    """The mean over the answers given."""

    def __str__(self) -> str:
        tally = self.tally
        misses = f"{tally.wrong.count} wrong, {tally.not_answered.count} not answered"
        return f"{tally.right} right, {misses}, mean confidence {self.confidence:.2f}"


def score_cases(responder: Responder, labelled: Iterable[tuple[Case, World]]) -> Score:
    verdicts: list[Verdict] = []
    confidences = []
    for case, world in labelled:
        answer = responder.answer(world, case.to_question())
        verdicts.append(judge(answer, case.answer))
        confidences += [answer.confidence] if answer.status is Status.ANSWERED else []
    return Score(Tally.of(verdicts), float(np.mean(confidences or [0])))


def with_no_floor(responder: Responder) -> Responder:
    """One that answers however unsure it is, as the question-only baseline does."""
    return Responder(responder.settings.model_copy(update={"answers": AnswerSettings(min_confidence=0)}))


def question_only(taught: Labelled, tried: Labelled) -> Share:
    """The score of always giving a question's commonest answer."""
    answers: dict[tuple[str, ...], list[str]] = {}
    for case, _ in taught:
        answers.setdefault(gist_of(case.question), []).append(case.answer or "")
    right = 0
    for case, _ in tried:
        given = answers[gist_of(case.question)]
        right += same_answer(commonest(given, case.choices or sorted(set(given))), case.answer or "")
    return Share(count=right, of=len(tried))


def generated_scene_cases(count: int) -> Labelled:
    """Their questions are programs, which no training has seen."""
    return [
        (Case(id=place, source="generated", question=it.program.text, answer=it.answer), World.of(it.things))
        for place, it in enumerate(islice(puzzles("test"), count))
    ]


def with_faults(labelled: Sequence[tuple[Case, World]], faults: Faults) -> Iterator[tuple[Case, World]]:
    """Only the entities of each world are kept. Every executor gets the same faults."""
    chance = Random("faults")
    for case, world in labelled:
        yield case, World.of(faults.seen(world.snapshot().entities(), chance))
