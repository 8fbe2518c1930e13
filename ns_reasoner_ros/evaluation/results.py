"""The results of a run. They hold no date or duration, so equal runs write equal files."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from ns_reasoner_ros.errors import ReasonerError, describe_invalid
from ns_reasoner_ros.evaluation.action_map import ActionMatches, ActionScore, match_actions, score_actions
from ns_reasoner_ros.evaluation.cache import code_hash, vocabulary_hash
from ns_reasoner_ros.evaluation.cases import Case
from ns_reasoner_ros.evaluation.composition import Composition, score_composition
from ns_reasoner_ros.evaluation.files import read_text
from ns_reasoner_ros.evaluation.observer import Observer
from ns_reasoner_ros.evaluation.run import Blame, Outcome, Replay
from ns_reasoner_ros.evaluation.scoring import Tally, Verdict
from ns_reasoner_ros.reasoning.answer import Status
from ns_reasoner_ros.schema import Schema
from ns_reasoner_ros.settings import Settings

UNTYPED = "(no type)"


class Perception(Schema):
    backend: str
    precision: str
    model_hashes: dict[str, str]
    vocabulary_hash: str
    code_hash: str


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
    composition: Composition | None
    action_map: list[ActionScore]
    misses: dict[Blame, int]
    errors: list[str]
    cases: list[CaseResult]


class Scorebook:
    """Gathers replays in any order, keeping none of their worlds."""

    def __init__(self, cases: list[Case]) -> None:
        self._cases = cases
        self._outcomes: dict[str, Outcome] = {}
        self._matches: list[ActionMatches] = []
        self._errors: list[str] = []

    def add(self, replay: Replay) -> None:
        self._outcomes.update({outcome.case.key: outcome for outcome in replay.outcomes})
        if replay.error:
            self._errors.append(replay.error)
        if replay.world and replay.truth:
            self._matches.append(match_actions(replay.world, replay.truth))

    def outcomes(self) -> list[Outcome]:
        return [self._outcomes[case.key] for case in self._cases]

    def results(self, observer: Observer) -> Results:
        outcomes = self.outcomes()
        by_type: defaultdict[str, list[Verdict]] = defaultdict(list)
        for outcome in outcomes:
            if outcome.verdict is not Verdict.UNSCORED:
                by_type[outcome.case.type or UNTYPED].append(outcome.verdict)
        blames = Counter(outcome.blame for outcome in outcomes)
        return Results(
            perception=_perception_of(observer),
            settings=observer.reasoner.settings,
            overall=Tally.of(outcome.verdict for outcome in outcomes),
            by_type={name: Tally.of(verdicts) for name, verdicts in sorted(by_type.items())},
            composition=score_composition(outcomes),
            action_map=score_actions(self._matches),
            misses={blame: blames[blame] for blame in Blame if blames[blame]},
            errors=sorted(self._errors),
            cases=[_case_result(outcome) for outcome in outcomes],
        )


def _perception_of(observer: Observer) -> Perception | None:
    if observer.provenance is None:
        return None
    return Perception(
        backend=observer.provenance.backend,
        precision=observer.provenance.precision,
        model_hashes=observer.provenance.model_hashes,
        vocabulary_hash=vocabulary_hash(observer.reasoner.settings),
        code_hash=code_hash(),
    )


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
