import pytest

from ns_reasoner_ros.evaluation.action_map import average_precision, match_actions, score_actions
from ns_reasoner_ros.evaluation.cases import Case
from ns_reasoner_ros.evaluation.composition import score_composition
from ns_reasoner_ros.evaluation.run import Outcome
from ns_reasoner_ros.evaluation.scoring import judge
from ns_reasoner_ros.reasoning.answer import Answer, Status
from ns_reasoner_ros.world.file import load_world


def outcome(name, expected, said, rule=None, parts=()):
    case = Case(id=name, source="w.json", question=name, answer=expected, rule=rule, parts=tuple(parts))
    answer = Answer(Status.ANSWERED if said else Status.UNKNOWN, "", said)
    return Outcome(case, answer, judge(answer, expected))


def test_ca_and_rwr_split_on_how_many_parts_were_missed():
    parts = [outcome(name, "yes", said) for name, said in zip("abcd", ("yes", "yes", "no", ""), strict=True)]
    answers = [("yes", "ab"), ("yes", "ba"), ("no", "ab"), ("yes", "ac"), ("no", "bc"), ("no", "cd")]
    wholes = [outcome(f"q{n}", "yes", said, parts=ids) for n, (said, ids) in enumerate(answers)]
    scores = score_composition(parts + wholes)
    assert (scores.ca.value, scores.rwr.value) == (2 / 3, 1 / 3)
    assert {count: share.value for count, share in scores.rwr_n.items()} == {1: 0.5, 2: 0}
    assert scores.delta == pytest.approx(-1 / 3, abs=1e-4)
    assert score_composition(parts) is None


@pytest.mark.parametrize(
    ("rule", "said", "parts_said", "ic"),
    [
        ("before", "yes", ("yes", "yes"), 1),
        ("before", "yes", ("yes", "no"), 0.25),
        ("before", "no", ("yes", "no"), 1),
        ("before", "no", ("yes", "yes"), None),
        ("before", "", ("no", "no"), None),
        ("and", "no", ("yes", "yes"), 0),
        ("xor", "yes", ("yes", "no"), 1),
        ("xor", "yes", ("yes", "yes"), 0),
        ("xor", "no", ("no", ""), None),
        ("choose", "after", ("no", "yes"), 1),
        ("choose", "before", ("no", "yes"), 0),
        ("count", "2", ("no",), 0),
        ("count", "0", ("no",), 1),
        ("first", "box", ("yes", "no"), 1),
        ("first", "cup", ("yes", "no"), 0.5),
    ],
)
def test_consistency_holds_the_answers_given_to_each_other(rule, said, parts_said, ic):
    parts = [outcome(str(n), "yes", part) for n, part in enumerate(parts_said)]
    whole = outcome("whole", "cup", said, rule, [part.case.id for part in parts])
    assert score_composition([*parts, whole]).ic == ic


def test_average_precision_is_interpolated_and_counts_what_was_missed():
    assert average_precision([True, False, False, True, True], 4) == pytest.approx((1 + 0.6 + 0.6) / 4)
    assert average_precision([], 2) == 0


def test_actions_match_once_by_verb_object_and_overlap(write_world):
    truth = write_world(
        "truth.json",
        ("grab", "mug", 0, 2),
        ("grab", "mug", 10, 12),
        ("sit down", None, 20, 20),
        looked_for={"verbs": ["grab", "sit down"]},
    )
    seen = write_world(
        "seen.json",
        ("take", "cup", 0, 2, 0.9),
        ("take", "cup", 0, 1.9, 0.8),
        ("take", "box", 10, 12, 0.7),
        ("take", "cup", 11, 13, 0.6),
        ("sit down", None, 19.8, 20.3, 0.5),
        ("walk", None, 3, 9, 0.9),
    )
    scores = score_actions([match_actions(load_world(seen), load_world(truth))])
    assert [(score.iou, score.by_verb["take"], score.mean) for score in scores] == [
        (0.1, 0.75, 0.875),
        (0.3, 0.75, 0.875),
        (0.5, 0.5, 0.75),
    ]
