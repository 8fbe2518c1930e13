"""Answers one recording's cases. Recordings share nothing, so they can be run in any order or place."""

import logging
import traceback
from dataclasses import dataclass, replace
from enum import Enum
from typing import TYPE_CHECKING

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.action_map import ActionMatches, match_actions
from ns_reasoner_ros.evaluation.cache import Perception
from ns_reasoner_ros.evaluation.cases import Case, Recording
from ns_reasoner_ros.evaluation.observer import Observer, SetupError
from ns_reasoner_ros.evaluation.scoring import Verdict, judge
from ns_reasoner_ros.reasoning.answer import Answer, Cause, Status
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.world.file import is_world_file, load_world
from ns_reasoner_ros.world.world import World

if TYPE_CHECKING:
    from ns_reasoner_ros.perception.replay import SceneListener

logger = logging.getLogger(__name__)


class Blame(str, Enum):
    """What was at fault in a miss, as the true world shows."""

    PERCEPTION = "perception"
    PARSING = "parsing"
    UNLABELLED = "unlabelled"


@dataclass(frozen=True)
class Outcome:
    """A case, the answer that it got, and the verdict on that."""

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
    """The outcomes of one recording's cases, and what they came from."""

    recording: Recording
    outcomes: list[Outcome]
    world: World | None = None
    truth: World | None = None
    matches: ActionMatches | None = None
    perception: Perception | None = None
    """None for a stored world."""
    error: str | None = None
    """Why the recording, or its true world, could not be read."""

    def without_worlds(self) -> "Replay":
        """Small enough to keep and to send, and all that the results need."""
        return replace(self, world=None, truth=None)


def failed(recording: Recording, cases: list[Case], error: str) -> Replay:
    """The replay of a recording that could not be read: no case is answered."""
    refusal = Answer(Status.UNKNOWN, error, cause=Cause.BAD_REQUEST)
    outcomes = [Outcome(case, refusal, judge(refusal, case.answer), source_failed=True) for case in cases]
    return Replay(recording, outcomes, error=error)


def replay_cases(
    observer: Observer, recording: Recording, cases: list[Case], listener: "SceneListener | None" = None
) -> Replay:
    """Perceives a recording and answers its cases. Only a SetupError is raised."""
    try:
        truth = load_world(recording.truth_path) if recording.truth_path.is_file() else None
        world = observer.world_of(recording, listener)
        outcomes = [_outcome(observer.responder, case, world, truth) for case in cases]
    except SetupError:
        raise
    except ReasonerError as error:
        return failed(recording, cases, str(error))
    except Exception as error:  # Decoders meet all kinds of damage, and the other recordings are wanted.
        logger.warning("%s", traceback.format_exc().rstrip())
        problem = f"{recording.path} could not be replayed ({error!r}). Check that it plays."
        return failed(recording, cases, problem)
    matches = match_actions(world, truth) if truth else None
    perception = None if is_world_file(recording.path) else observer.perception
    return Replay(recording, outcomes, world, truth, matches, perception)


def _outcome(responder: Responder, case: Case, world: World, truth: World | None) -> Outcome:
    answer = responder.answer(world, case.to_question())
    outcome = Outcome(case, answer, judge(answer, case.answer))
    if truth is not None and outcome.is_miss:
        return replace(outcome, on_truth=responder.answer(truth, case.to_question()))
    return outcome
