"""The question suites that need no perception. Each floor is just under the figure in docs/results.md."""

import json
from collections import Counter

import pytest

from ns_reasoner_ros import Reasoner
from ns_reasoner_ros.evaluation.scoring import Verdict, judge


@pytest.mark.parametrize(
    ("suite", "least_right", "most_wrong"),
    [("scenes", 0.999, 0.001), ("wording", 0.8, 0.07), ("procedures", 0.72, 0.073)],
)
def test_suite(shared_data, suite, least_right, most_wrong):
    folder, reasoner, verdicts = shared_data / "suites" / suite, Reasoner(), Counter()
    for case in map(json.loads, (folder / "cases.jsonl").read_text().splitlines()):
        reasoner.observe(folder / case["source"])
        verdicts[judge(reasoner.ask(case["question"]), case["answer"])] += 1
    assert verdicts[Verdict.RIGHT] >= least_right * verdicts.total()
    assert verdicts[Verdict.WRONG] <= most_wrong * verdicts.total()
