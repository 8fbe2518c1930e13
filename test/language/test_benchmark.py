from itertools import count

from ns_reasoner_ros.evaluation.benchmarks.questions import (
    QUESTIONS,
    Latency,
    QuestionTimings,
    time_questions,
)


def test_every_question_in_the_mix_is_asked_at_both_sizes():
    timings = time_questions(600, rounds=1, clock=count().__next__)
    assert timings == QuestionTimings(Latency(600, 1000, 1000), Latency(6000, 1000, 1000), len(QUESTIONS))
