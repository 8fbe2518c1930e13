"""Answers one recording's cases. Recordings share nothing, so they can be run in any order or place."""

from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.cases import Case, Recording
from ns_reasoner_ros.evaluation.observer import Observer, SetupError
from ns_reasoner_ros.evaluation.scoring import Verdict, judge
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.reasoning.answer import Answer, Cause, Status
from ns_reasoner_ros.world.file import load_world
from ns_reasoner_ros.world.world import World

if TYPE_CHECKING:
    from ns_reasoner_ros.perception.replay import SceneListener


class Blame(str, Enum):
    PERCEPTION = "perception"
    PARSING = "parsing"
    UNLABELLED = "unlabelled"


@dataclass(frozen=True)
class Outcome:
    case: Case
    answer: Answer
    verdict: Verdict
    on_truth: Answer | None = None
    """For a miss, the answer to the same question on the true world."""
    source_failed: bool = False

    @property
    def is_miss(self) -> bool:
        return self.verdict in (Verdict.WRONG, Verdict.NOT_ANSWERED)

    @property
    def blame(self) -> Blame | None:
        """Perception is at fault where the true world gives the right answer."""
        if self.on_truth is None:
            return None
        if self.on_truth.cause is Cause.NOT_LOOKED_FOR:
            return Blame.UNLABELLED
        return Blame.PERCEPTION if judge(self.on_truth, self.case.answer) is Verdict.RIGHT else Blame.PARSING


@dataclass(frozen=True)
class Replay:
    recording: Recording
    outcomes: list[Outcome]
    world: World | None = None
    truth: World | None = None
    error: str | None = None
    """Why the recording, or its true world, could not be read."""


def replay_cases(
    observer: Observer, recording: Recording, cases: list[Case], listener: "SceneListener | None" = None
) -> Replay:
    try:
        truth = load_world(recording.truth_path) if recording.truth_path.is_file() else None
        world = observer.world_of(recording, listener)
    except SetupError:
        raise
    except ReasonerError as error:
        refusal = Answer(Status.UNKNOWN, str(error), cause=Cause.BAD_REQUEST)
        outcomes = [Outcome(case, refusal, judge(refusal, case.answer), source_failed=True) for case in cases]
        return Replay(recording, outcomes, error=str(error))
    outcomes = [_outcome(observer.reasoner, case, world, truth) for case in cases]
    return Replay(recording, outcomes, world, truth)


def _outcome(reasoner: Reasoner, case: Case, world: World, truth: World | None) -> Outcome:
    def answer_on(chosen: World) -> Answer:
        reasoner.world = chosen
        return reasoner.answer(case.to_question())

    answer = answer_on(world)
    outcome = Outcome(case, answer, judge(answer, case.answer))
    if truth is not None and outcome.is_miss:
        return Outcome(case, answer, outcome.verdict, answer_on(truth))
    return outcome
