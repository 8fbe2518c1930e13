"""Where confidence comes from, and what it takes to earn a "no"."""

from dataclasses import replace

import pytest
from camera_worlds import ENTITIES, SOUGHT, TAKE, act, asker, relation, saw, state, watching

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.reasoning.answer import Cause, Status
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.world.facts import POSTURES, PRESENT, UNEXPLAINED, UNNAMED, Entity, FactKind

WORD_FOR_WORD = """
weights:
  seen: {score: 1}
  missed: {bias: -4}
  order: {bias: 1}
  listing: {score: 1}
"""


@pytest.fixture
def plainly(tmp_path):
    """With a calibration that takes each score at its word."""
    (tmp_path / "calibration.yaml").write_text(WORD_FOR_WORD)
    settings = AnswerSettings(calibration=str(tmp_path))
    return lambda *facts: asker(watching(0, 30, *facts), settings=settings)


def with_postures(*facts, entities=ENTITIES, labels=frozenset()):
    sought = replace(SOUGHT, verbs=SOUGHT.verbs | POSTURES | {"close"}, labels=SOUGHT.labels | labels)
    return asker(replace(watching(0, 30, *facts, entities=entities), looked_for=sought))


def test_confidence_flows_from_the_facts_through_the_calibration(plainly):
    ask = plainly(
        act("take", "cup", 5, 6, 0.8), act("open", "box", 9, 10, 0.75), act("take", "cup", 15, 16, 0.2)
    )
    taken = ask("Did the person take the cup?")
    assert (taken.confidence, taken.weighing.calibrator, taken.weighing.probability) == (0.8, "seen", 0.8)
    assert ask("Did the person take the cup before opening the box?").confidence == 0.7311
    assert ask("Did the person take the cup?", since=12).confidence == 0.8
    assert ask("Did the person walk?").confidence == 0.95
    assert ask("How many times did the person take the cup?").number == 1


def test_under_the_floor_the_leaning_is_still_given(plainly):
    answer = plainly(act("take", "cup", 5, 6, 0.6))("Did the person take the cup?")
    assert (answer.status, answer.cause, answer.answer, answer.truth) == (
        Status.UNKNOWN,
        Cause.LOW_CONFIDENCE,
        "",
        None,
    )
    assert (answer.leaning, answer.leaning_confidence) == ("yes", 0.6)
    assert '"yes", but with a confidence of only 0.60' in answer.reason
    assert "took the cup at 5 s" in answer.reason


def test_a_missing_or_damaged_calibration_is_named(tmp_path):
    ask = asker(watching(0, 30, TAKE), settings=AnswerSettings(calibration=str(tmp_path)))
    with pytest.raises(ReasonerError, match=r"There is no .*calibration\.yaml"):
        ask("Did the person take the cup?")
    (tmp_path / "calibration.yaml").write_text("format: ns-calibration/2\nweights: {}")
    with pytest.raises(ReasonerError, match="format"):
        ask("Did the person take the cup?")


def test_a_thing_in_view_earns_a_surer_no_than_one_never_found():
    ask = saw(TAKE)
    in_view, unfound = (ask(f"Did the person take the {noun}?") for noun in ("box", "bottle"))
    assert in_view.answer == unfound.answer == "no"
    assert unfound.confidence < 0.9 <= in_view.confidence
    assert "the box was in view" in in_view.reason
    assert "none was found, and nothing happened that could have been it" in unfound.reason


def test_a_hand_at_a_thing_makes_a_no_less_sure():
    question, touch = "Did the person take the box?", relation("touching", "box", 3, 4, p=0.45)
    touched = saw(touch)(question)
    assert max(touched.confidence, touched.leaning_confidence) < saw()(question).confidence


@pytest.mark.parametrize(
    ("facts", "why"),
    [
        ([act("take", "x", 5, 6)], "the person took the thing at 5 s, which may have been one"),
        ([act(UNEXPLAINED, None, 7, 8, 0.45, FactKind.STATE)], "something changed at 7 s"),
        ([state("person", PRESENT, 0), state("person", "standing", 0)], "from this far"),
    ],
)
@pytest.mark.parametrize("labels", [frozenset(), frozenset({"coaster"})], ids=["unlisted", "listed"])
def test_no_label_makes_a_no_of_what_could_have_happened(facts, why, labels):
    ask = with_postures(*facts, entities=(*ENTITIES, Entity("x", UNNAMED)), labels=labels)
    answer = ask("Did the person take the coaster?")
    assert answer.status is Status.UNKNOWN
    assert why in answer.reason or not labels


@pytest.mark.parametrize(
    "text",
    ["What is on the shelf?", "Is the drawer open?", "Is any drawer open?", "Is the jar on the table?"],
)
def test_nothing_is_said_of_the_state_of_a_thing_never_found(text):
    answer = with_postures(TAKE, labels=frozenset({"shelf", "drawer"}))(text)
    assert answer.status is Status.UNKNOWN
    assert "was ever found" in answer.reason


def test_nobody_is_said_not_to_lie_unless_their_posture_shows():
    question = "Is anyone lying down?"
    assert "No person was ever found" in with_postures(entities=ENTITIES[1:])(question).reason
    assert "Too little of the person shows" in with_postures(state("person", PRESENT, 0))(question).reason
    assert with_postures(state("person", PRESENT, 0), state("person", "standing", 0))(question).answer == "no"
    assert with_postures(state("person", PRESENT, 0, 10))(question).answer == "no"


def test_with_nobody_about_nothing_was_taken():
    answer = saw(entities=ENTITIES[1:])("Did anyone take the cup?")
    assert answer.answer == "no"
    assert "nobody was seen" in answer.reason


def test_one_doubtful_action_does_not_withhold_an_account(plainly):
    answer = plainly(TAKE, act("walk", None, 9, 12, 0.55))("What happened?")
    assert answer.answer == "take cup"
    assert "leaving out what is less sure" in answer.reason


def test_an_account_tells_what_matters():
    carried = (act("hold", "cup", 5.5, 20), act("carry", "cup", 12, 15), act("walk", None, 10, 15))
    assert saw(TAKE, *carried)("What happened?").answer == "take cup"
    assert saw(*carried[::2])("What happened?").answer == "hold cup"
    assert saw(carried[2])("What happened?").answer == "walk"
    later = (act("open", "box", 2 + step, 2.5 + step) for step in range(25))
    assert saw(act("fall", None, 1, 2), *later)("What happened?").answer.startswith("fall, open box")
