"""The results of a run. They hold no date or duration, so equal runs write equal files."""

import logging
from collections import Counter, defaultdict
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from ns_reasoner_ros.errors import ReasonerError, describe_invalid
from ns_reasoner_ros.evaluation.action_map import ActionScore, score_actions
from ns_reasoner_ros.evaluation.cache import Perception
from ns_reasoner_ros.evaluation.cases import Case
from ns_reasoner_ros.evaluation.composition import Composition, score_composition
from ns_reasoner_ros.evaluation.files import read_text
from ns_reasoner_ros.evaluation.reliability import Reliability, reliability_of
from ns_reasoner_ros.evaluation.run import Blame, Outcome, Replay
from ns_reasoner_ros.evaluation.scoring import Tally, Verdict
from ns_reasoner_ros.reasoning.answer import Status
from ns_reasoner_ros.schema import Schema
from ns_reasoner_ros.settings import Settings

UNTYPED = "(no type)"

logger = logging.getLogger(__name__)


class CaseResult(BaseModel, frozen=True):
    """What a results file keeps of one case."""

    id: str
    question: str
    expected: str | None
    status: Status
    answer: str
    verdict: Verdict
    blame: Blame | None

    @property
    def said(self) -> str:
        return self.answer if self.status is Status.ANSWERED else self.status.value.replace("_", " ")


class Results(Schema):
    """All that `eval --results` writes."""

    format: Literal["ns-results/1"] = "ns-results/1"
    perception: Perception | None
    """None where every source is a world file."""
    settings: Settings
    overall: Tally
    by_type: dict[str, Tally]
    reliability: Reliability | None = None
    composition: Composition | None
    action_map: list[ActionScore]
    misses: dict[Blame, int]
    errors: list[str]
    cases: list[CaseResult]


def outcomes_of(cases: list[Case], replays: list[Replay]) -> list[Outcome]:
    """The replays' outcomes, in the order of the cases."""
    by_key = {outcome.case.key: outcome for replay in replays for outcome in replay.outcomes}
    return [by_key[case.key] for case in cases]


def results_of(cases: list[Case], replays: list[Replay], settings: Settings) -> Results:
    """Scores a run. The order of the replays makes no difference."""
    by_first_case = {replay.outcomes[0].case.key: replay for replay in replays}
    replays = [by_first_case[case.key] for case in cases if case.key in by_first_case]
    outcomes = outcomes_of(cases, replays)
    by_type: defaultdict[str, list[Verdict]] = defaultdict(list)
    for outcome in outcomes:
        if outcome.verdict is not Verdict.UNSCORED:
            by_type[outcome.case.type or UNTYPED].append(outcome.verdict)
    blames = Counter(outcome.blame for outcome in outcomes)
    return Results(
        perception=_joined_perception([replay.perception for replay in replays if replay.perception]),
        settings=settings,
        overall=Tally.of(outcome.verdict for outcome in outcomes),
        by_type={name: Tally.of(verdicts) for name, verdicts in sorted(by_type.items())},
        reliability=reliability_of(outcomes),
        composition=score_composition(outcomes),
        action_map=score_actions([replay.matches for replay in replays if replay.matches]),
        misses={blame: blames[blame] for blame in Blame if blames[blame]},
        errors=sorted(replay.error for replay in replays if replay.error),
        cases=[_case_result(outcome) for outcome in outcomes],
    )


def _joined_perception(perceptions: list[Perception]) -> Perception | None:
    if not perceptions:
        return None
    if any(other != perceptions[0] for other in perceptions):
        logger.warning(
            "The workers differ in back end, models or code, so another run may give other results. Give "
            "them all the same version, and set inference.backend."
        )

    def joined(records: list[dict[str, str]]) -> dict[str, str]:
        return {name: ", ".join(sorted({record.get(name, "") for record in records})) for name in records[0]}

    texts = joined([perception.model_dump(exclude={"model_hashes"}) for perception in perceptions])
    return Perception(model_hashes=joined([perception.model_hashes for perception in perceptions]), **texts)


def _case_result(outcome: Outcome) -> CaseResult:
    return CaseResult(
        id=outcome.case.key,
        question=outcome.case.question,
        expected=outcome.case.answer,
        status=outcome.answer.status,
        answer=outcome.answer.answer,
        verdict=outcome.verdict,
        blame=outcome.blame,
    )


class _Baseline(BaseModel):
    """Only the cases are read, so a file from a version with other settings still serves."""

    format: Literal["ns-results/1"]
    cases: list[CaseResult]


def load_baseline(path: Path) -> list[CaseResult]:
    """The cases of an earlier results file."""
    try:
        return _Baseline.model_validate_json(read_text(path)).cases
    except ValidationError as error:
        raise ReasonerError(
            f"{path} is not a results file ({describe_invalid(error)}). Give one that --results wrote."
        ) from error
