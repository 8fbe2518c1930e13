import pytest

from ns_reasoner_ros.reasoning.answer import Question
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.world.facts import OUT_OF_VIEW, PRESENT, FactKind

TAKEN = "Did anyone take the knife?"


@pytest.fixture
def unplugged(kitchen):
    """A second camera has watched a bowl from 9 s to 20 s."""
    kitchen.put("bowl", camera="back")
    kitchen.wait(11, cameras=("front", "back"))
    kitchen.unplug("back")
    return kitchen


def test_a_silent_camera_is_waited_for_and_then_set_aside(unplugged):
    unplugged.wait(10)
    assert 'camera "back" has seen nothing since 20 s' in unplugged.ask(TAKEN).reason.lower()
    assert unplugged.said(TAKEN) == "not watching"
    unplugged.wait(30)
    assert unplugged.said(TAKEN) == unplugged.said("Is anyone holding the cup?") == "no"
    assert 'camera "back" has seen nothing since 20 s' in unplugged.ask(TAKEN).reason
    assert unplugged.said("Is there a bowl?") == unplugged.said("Did anyone take the bowl?") == "out of view"

    pytest.importorskip("ns_reasoner_interfaces")
    from ns_reasoner_ros.nodes.messages.state import to_state

    state = to_state(unplugged.world, unplugged.now, AnswerSettings(), with_world=False)
    assert state.watching
    assert "bowl" not in [entity.id for entity in state.entities] + [fact.subject for fact in state.facts]


def test_a_camera_that_returns_counts_again_but_not_for_what_it_missed(unplugged):
    unplugged.wait(60)
    unplugged.frame("back")
    unplugged.wait(10, cameras=("front", "back"))
    assert unplugged.said("Is there a bowl?") == "yes"
    assert [unplugged.said(TAKEN, since=since) for since in (15, 82)] == ["not watching", "no"]
    assert unplugged.said("Did anyone take the bowl?") == "out of view"


def test_what_two_cameras_may_both_see_is_not_counted_for_sure(kitchen):
    kitchen.put("cup2", camera="back")
    kitchen.take("cup")
    kitchen.take("cup2", camera="back")
    kitchen.wait(1, cameras=("front", "back"))
    lenient = Responder(Settings(answers=AnswerSettings(min_confidence=0), parser={"enabled": False}))
    questions = (
        "How many cups are there?",
        "How many times did anyone take a cup?",
        "How many knives are there?",
    )
    answers = [lenient.answer(kitchen.world, Question(text)) for text in questions]
    assert [(answer.number, answer.confidence > 0.5) for answer in answers] == [
        (2, False),
        (2, False),
        (1, True),
    ]


@pytest.mark.parametrize(("stays", "expected"), [(True, "out of view"), (False, "no")])
def test_a_thing_that_sinks_out_of_sight_in_another_may_still_be_there(kitchen, stays, expected):
    kitchen.begin(FactKind.RELATION, "knife", "in", "box")
    kitchen.wait(3)
    kitchen.end("knife", "in")
    kitchen.wait(0 if stays else 5)
    kitchen.end("knife", PRESENT)
    kitchen.wait(5)
    assert kitchen.said("Is the knife in the box?") == kitchen.said("Is anything in the box?") == expected
    assert kitchen.said("Is the cup in the box?") == "no"


def test_a_camera_whose_clock_lags_is_not_taken_for_unplugged(kitchen):
    kitchen.put("bowl", camera="back")
    kitchen.unplug("back")
    for _ in range(6):
        kitchen.wait(20)
        kitchen.now, now = 9 + kitchen.now / 100, kitchen.now
        kitchen.frame("back")
        kitchen.now = now
    assert [fact for fact in kitchen.world.snapshot().facts() if fact.predicate == OUT_OF_VIEW] == []
