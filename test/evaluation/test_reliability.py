import pytest

from ns_reasoner_ros.evaluation.cases import Case
from ns_reasoner_ros.evaluation.reliability import reliability_of
from ns_reasoner_ros.evaluation.run import Outcome
from ns_reasoner_ros.evaluation.scoring import judge
from ns_reasoner_ros.reasoning.answer import Answer, Status

CASE = Case(id=1, source="a.mp4", question="?", answer="yes")


def test_each_answer_and_leaning_counts_in_one_band():
    answers = [
        Answer(Status.ANSWERED, "", "yes", 1.0),
        Answer(Status.ANSWERED, "", "no", 0.9),
        Answer(Status.UNKNOWN, "", leaning="yes", leaning_confidence=0.6),
        Answer(Status.UNKNOWN, ""),
    ]
    found = reliability_of([Outcome(CASE, answer, judge(answer, "yes")) for answer in answers])
    assert [(band.least, band.right.count, band.right.of) for band in found.bands] == [
        (0.6, 1, 1),
        (0.9, 1, 2),
    ]
    assert found.brier_score == pytest.approx((0.81 + 0.16) / 3, abs=1e-4)
    assert reliability_of([]) is None
