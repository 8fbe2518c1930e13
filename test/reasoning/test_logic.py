"""The executor against itself, and against the definitions tried on every pair of facts."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ns_reasoner_ros.reasoning.answer import Question
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.world.facts import Entity, Fact, FactKind
from ns_reasoner_ros.world.world import World

RESPONDER = Responder(Settings(answers=AnswerSettings(min_confidence=0)))
ENTITIES = [Entity("p", "person"), Entity("q", "person"), Entity("c", "cup"), Entity("d", "cup")]
A, B = (f'events("{verb}", things("person"), things("cup"))' for verb in ("wash", "dry"))

quick = settings(derandomize=True, deadline=None, max_examples=120)
rows = st.tuples(
    st.sampled_from("pq"),
    st.sampled_from(["wash", "dry"]),
    st.sampled_from("cd"),
    st.integers(0, 12),
    st.sampled_from([0, 1, 2, 5, 40]),
    st.sampled_from([0.2, 0.6, 0.9, 1.0]),
)
timelines = st.lists(rows, max_size=8).map(
    lambda rows: [
        Fact(str(n), FactKind.ACTION, who, verb, what, start=start, end=start + length, confidence=p)
        for n, (who, verb, what, start, length, p) in enumerate(rows)
    ]
)
windows = st.lists(st.integers(0, 20), min_size=2, max_size=2).map(sorted)


def run(facts, program, window=(None, None)):
    return RESPONDER.answer(World.of(ENTITIES, facts), Question(program, *window))


def probability(facts, program, window=(None, None)):
    answer = run(facts, program, window)
    return answer.confidence if answer.truth else 1 - answer.confidence


def overlap(a, b):
    shared = min(a.end, b.end) - max(a.start, b.start)
    return shared > 0 or (shared == 0 and (a.start == a.end or b.start == b.end))


DEFINITIONS = {
    "before": lambda a, b: a.start < b.start,
    "after": lambda a, b: a.start > b.start,
    "during": overlap,
}


def within(facts, window, verb):
    return [
        fact for fact in facts if fact.predicate == verb and fact.end >= window[0] and fact.start <= window[1]
    ]


def jointly(one, other):
    product = one * other
    return max(product, 0.475 + product / 10) if min(one, other) >= 0.5 else product


@settings(quick, max_examples=400)
@given(timelines, windows, st.sampled_from(list(DEFINITIONS)), st.sampled_from(["none", "subject", "object"]))
def test_comparisons_agree_with_trying_every_pair(facts, window, op, tie):
    pairs = (
        jointly(a.confidence, b.confidence)
        for a in within(facts, window, "wash")
        for b in within(facts, window, "dry")
        if DEFINITIONS[op](a, b) and getattr(a, tie, 0) == getattr(b, tie, 0)
    )
    assert probability(facts, f'happened({op}({A}, {B}, "{tie}"))', window) == pytest.approx(
        max(pairs, default=0)
    )


@quick
@given(timelines, windows)
def test_counts_and_durations_agree_with_plain_sums(facts, window):
    likely = [fact for fact in within(facts, window, "wash") if fact.confidence >= 0.5]
    covered = {second for fact in likely for second in range(fact.start, min(fact.end, window[1]))}
    assert run(facts, f"times({A})", window).number == len(likely)
    assert run(facts, f"count(objects({A}))", window).number == len({fact.object for fact in likely})
    assert run(facts, f"duration({A})", window).number == len(covered)


@quick
@given(timelines)
def test_before_and_after_mirror_each_other(facts):
    assert probability(facts, f"happened(before({A}, {B}))") == probability(
        facts, f"happened(after({B}, {A}))"
    )
    assert probability(facts, f"happened(during({A}, {B}))") == probability(
        facts, f"happened(during({B}, {A}))"
    )


@quick
@given(timelines)
def test_xor_is_either_and_not_both(facts):
    a, b = f"happened({A})", f"happened({B})"
    spelt_out = f"all_of(any_of({a}, {b}), negate(all_of({a}, {b})))"
    assert run(facts, f"xor({a}, {b})").truth is run(facts, spelt_out).truth
    assert run(facts, f"xor({a}, {b})").truth is (run(facts, a).truth != run(facts, b).truth)


@quick
@given(timelines)
def test_first_last_and_nth_are_the_starts_in_order(facts):
    starts = sorted(fact.start for fact in facts if fact.predicate == "wash" and fact.confidence >= 0.5)
    picks = [
        f"first({A})",
        *(f"nth({A}, {n + 1})" for n in range(len(starts))),
        f"nth({A}, -1)",
        f"last({A})",
    ]
    expected = [starts[0], *starts, starts[-1], starts[-1]] if starts else [None] * 3
    assert [run(facts, f"start_time({pick})").number for pick in picks] == expected


@quick
@given(timelines, st.lists(st.integers(0, 20), min_size=4, max_size=4).map(sorted))
def test_a_narrower_window_never_adds_a_fact(facts, times):
    wide, narrow = (run(facts, f"times({A})", window) for window in (times[::3], times[1:3]))
    assert {item.fact.id for item in narrow.evidence} <= {item.fact.id for item in wide.evidence}
