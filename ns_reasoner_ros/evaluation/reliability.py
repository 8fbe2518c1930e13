"""Whether confidence means what it says."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from ns_reasoner_ros.evaluation.run import Outcome
from ns_reasoner_ros.evaluation.scoring import Share, Verdict, same_answer
from ns_reasoner_ros.schema import Schema

_EDGES = (0.0, 0.6, 0.7, 0.8, 0.9, 1.0)


class _Band(Schema):
    least: float
    most: float
    mean_confidence: float
    right: Share


class Reliability(Schema):
    """How often answers were right at each confidence. Withheld leanings count, to show a lower floor."""

    bands: list[_Band]
    brier_score: float
    """The mean squared gap between a confidence and being right. Always saying 0.5 gives 0.25."""


def reliability_of(outcomes: Sequence[Outcome]) -> Reliability | None:
    """The reliability of these outcomes, or None if none was both scored and answered or leant to."""
    claims = [claim for outcome in outcomes if (claim := _claim_of(outcome))]
    if not claims:
        return None
    bands = []
    for number, (least, most) in enumerate(pairwise(_EDGES)):
        if own := [claim for claim in claims if bisect_right(_EDGES[1:-1], claim[0]) == number]:
            confidences, hits = zip(*own, strict=True)
            mean = round(fmean(confidences), 4)
            bands.append(_Band(least=least, most=most, mean_confidence=mean, right=Share.of_flags(hits)))
    brier_score = fmean((confidence - is_right) ** 2 for confidence, is_right in claims)
    return Reliability(bands=bands, brier_score=round(brier_score, 4))


def _claim_of(outcome: Outcome) -> tuple[float, bool] | None:
    answer, expected = outcome.answer, outcome.case.answer
    if outcome.verdict in (Verdict.RIGHT, Verdict.WRONG):
        return answer.confidence, outcome.verdict is Verdict.RIGHT
    if answer.leaning and expected is not None:
        return answer.leaning_confidence, same_answer(answer.leaning, expected)
    return None
