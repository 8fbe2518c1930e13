"""The results of a run. They hold no date or duration, so equal runs write equal files."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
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
from ns_reasoner_ros.evaluation.run import Blame, Outcome, Scored
from ns_reasoner_ros.evaluation.scoring import Tally, Verdict
from ns_reasoner_ros.reasoning.answer import Status
from ns_reasoner_ros.schema import Schema
from ns_reasoner_ros.settings import Settings

UNTYPED = "(no type)"

logger = logging.getLogger(__name__)


class CaseResult(BaseModel, frozen=True):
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


class Scorebook:
    """Gathers the recordings' scores. The order in which they come makes no difference."""

    def __init__(self, cases: list[Case]) -> None:
        self._cases = cases
        self._scored: dict[str, Scored] = {}

    def add(self, scored: Scored) -> None:
        self._scored[scored.outcomes[0].case.key] = scored

    def outcomes(self) -> list[Outcome]:
        by_key = {outcome.case.key: outcome for it in self._scored.values() for outcome in it.outcomes}
        return [by_key[case.key] for case in self._cases]

    def results(self, settings: Settings) -> Results:
        scored = [self._scored[case.key] for case in self._cases if case.key in self._scored]
        outcomes = self.outcomes()
        by_type: defaultdict[str, list[Verdict]] = defaultdict(list)
        for outcome in outcomes:
            if outcome.verdict is not Verdict.UNSCORED:
                by_type[outcome.case.type or UNTYPED].append(outcome.verdict)
        blames = Counter(outcome.blame for outcome in outcomes)
        return Results(
            perception=_perception_of(scored),
            settings=settings,
            overall=Tally.of(outcome.verdict for outcome in outcomes),
            by_type={name: Tally.of(verdicts) for name, verdicts in sorted(by_type.items())},
            reliability=reliability_of(outcomes),
            composition=score_composition(outcomes),
            action_map=score_actions([it.matches for it in scored if it.matches]),
            misses={blame: blames[blame] for blame in Blame if blames[blame]},
            errors=sorted(it.error for it in scored if it.error),
            cases=[_case_result(outcome) for outcome in outcomes],
        )


def _perception_of(scored: list[Scored]) -> Perception | None:
    perceptions = [it.perception for it in scored if it.perception]
    if not perceptions:
        return None
    if any(it != perceptions[0] for it in perceptions):
        logger.warning(
            "The workers differ in back end, models or code, so another run may give other results. Give "
            "them all the same version, and set inference.backend."
        )

    def joined(values: Iterable[str]) -> str:
        return ", ".join(sorted(set(values)))

    texts = {
        name: joined(getattr(it, name) for it in perceptions)
        for name in Perception.model_fields.keys() - {"model_hashes"}
    }
    hashes = {
        name: joined(it.model_hashes.get(name, "") for it in perceptions)
        for name in perceptions[0].model_hashes
    }
    return Perception(model_hashes=hashes, **texts)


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


@dataclass(frozen=True)
class Flip:
    before: CaseResult
    now: CaseResult


def load_baseline(path: Path) -> list[CaseResult]:
    try:
        return _Baseline.model_validate_json(read_text(path)).cases
    except ValidationError as error:
        raise ReasonerError(
            f"{path} is not a results file ({describe_invalid(error)}). Give one that --results wrote."
        ) from error


def find_flips(baseline: list[CaseResult], cases: list[CaseResult]) -> list[Flip]:
    """Cases with the same id and question whose verdict changed or, if unscored, whose answer did."""
    earlier = {(case.id, case.question): case for case in baseline}
    pairs = (Flip(earlier[it.id, it.question], it) for it in cases if (it.id, it.question) in earlier)
    flips = [
        flip
        for flip in pairs
        if flip.before.verdict is not flip.now.verdict
        or (flip.now.verdict is Verdict.UNSCORED and flip.before.said != flip.now.said)
    ]
    return sorted(flips, key=lambda flip: flip.before.verdict is not Verdict.RIGHT)
