from itertools import count

from ns_reasoner_ros.evaluation.benchmarks import questions


def test_every_question_in_the_mix_is_asked_at_both_sizes():
    asked, times = len(questions.QUESTIONS), "median 1000.00 ms, 99th percentile 1000.0 ms"
    assert list(questions.measure(600, rounds=1, clock=count().__next__)) == [
        f"{asked} questions on 600 facts: {times}",
        f"{asked} questions on 6,000 facts: {times}",
    ]
