from dataclasses import replace

import pytest

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.reasoning.answer import Question
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.world import telling as limits
from ns_reasoner_ros.world.facts import ROBOT, Entity, Fact, FactKind
from ns_reasoner_ros.world.file import world_from_json, world_to_json
from ns_reasoner_ros.world.parts import present_of
from ns_reasoner_ros.world.settings import MemorySettings
from ns_reasoner_ros.world.telling import Telling
from ns_reasoner_ros.world.world import World

RESPONDER = Responder(Settings(parser={"enabled": False}))
DOOR = Fact("door", FactKind.RELATION, "k", "connected to", "h")
IN_KITCHEN = Fact("where", FactKind.RELATION, ROBOT, "in", "k", start=1000)
OPENED = Fact("", FactKind.ACTION, ROBOT, "open", "b")
SITE = Telling(
    (Entity("k", "kitchen"), Entity("h", "hall"), Entity("b", "box")),
    (DOOR, IN_KITCHEN, OPENED),
    {"start": None},
)


@pytest.fixture
def world():
    world = World(MemorySettings(retention_sec=100))
    world.tell(SITE, 1000)
    return world


def said(world, question, now=None):
    answer = RESPONDER.answer(world, Question(question, now=now))
    return answer.answer or answer.status.value


@pytest.mark.parametrize("camera", ["never ran", "died"])
def test_what_was_told_is_known_with_no_camera_and_nothing_is_denied(world, frame, camera):
    if camera == "died":
        world.apply(frame(1005))
    expected = {
        "Is the kitchen connected to the hall?": "yes",
        "Did the robot open the box since start?": "yes",
        "Where is the robot?": "in the kitchen",
        "Did the robot take the box?": "unknown",
        "Is there a cup?": "unknown",
        "How many boxes are there?": "unknown",
    }
    assert {question: said(world, question, now=60) for question in expected} == expected


def test_what_is_told_counts_before_the_next_frame_arrives(world, frame):
    world.apply(frame(1010))
    moved = (
        replace(IN_KITCHEN, start=None, end=1011.5),
        replace(IN_KITCHEN, id="", object="h", start=1011.5),
    )
    world.tell(Telling(facts=moved), 1011.5)
    assert said(world, "Where is the robot?", now=11.5) == "in the hall"
    assert said(world, "Is anyone holding the cup?", now=11.5) == "no"
    assert [(fact.start, fact.end) for fact in world.snapshot().facts() if fact.id == "where"] == [(0, 11.5)]


def test_a_name_outlasts_the_cameras_updates_and_a_file(world, frame):
    world.apply(frame(1001))
    world.tell(Telling((Entity("p", "", " Ana"),)), 1001)
    world.tell(Telling((Entity("p", "", attributes={"role": "nurse"}),)), 1001)
    for asked in (world, world_from_json(world_to_json(world))):
        asked.apply(frame(1002))
        assert asked.snapshot().entity("p") == Entity("p", "person", "Ana", {"role": "nurse"})
        assert said(asked, "Who took the cup?") == "Ana"


def test_only_what_has_ended_ages_out(world):
    world.tell(Telling(marks={"later": None}), 1500)
    snapshot = world.snapshot()
    assert [fact.id for fact in snapshot.facts()] == ["door", "where"]
    assert [entity.id for entity in snapshot.entities()] == ["k", "h", "b", ROBOT]
    assert (
        RESPONDER.answer(world, Question("Did the robot open the box since start?")).cause.name == "FORGOTTEN"
    )


def test_a_new_epoch_keeps_the_site_but_not_its_history(world, frame):
    world.apply(frame(1001))
    world.tell(Telling(facts=(Fact("", FactKind.STATE, "b", "present", end=1001),)), 1001)
    world.apply(frame(20, began=20, run="2", person="q"))
    assert world.snapshot().entity("b") is None
    snapshot = world.snapshot()
    assert (snapshot.epoch, snapshot.marks, snapshot.entity("p")) == (1, {}, None)
    told = [(fact.id, fact.start) for fact in snapshot.facts() if fact.source == "told"]
    assert told == [("door", None), ("where", None)]


def test_retracting_an_entity_takes_all_about_it(world, frame):
    world.apply(frame(1001))
    handed = Fact("gave", FactKind.ACTION, ROBOT, "give", "c", {"to": ("p",)})
    world.tell(Telling(facts=(handed,)), 1001)
    world.tell(Telling(retracted=("p", "door", "start")), 1002)
    assert '"p"' not in world_to_json(world, embeddings=True)
    assert [fact.predicate for fact in world.snapshot().facts()] == ["in", "open", "give"]
    assert world.snapshot().appearances == world.snapshot().marks == {}


def test_told_positions_keep_their_frame(world, frame):
    world.tell(Telling((Entity("k", "", position=(1, 2, 0)),), frame_id="map"), 1001)
    world.apply(replace(frame(1002), frame_id="odom", entities=(Entity("c", "cup", position=(5, 5, 5)),)))
    snapshot = world.snapshot()
    assert (snapshot.frame_id, snapshot.entity("k").position, snapshot.entity("c").position) == (
        "map",
        (1, 2, 0),
        None,
    )
    with pytest.raises(ReasonerError, match='kept in "map", not "odom"'):
        world.tell(Telling((Entity("h", "", position=(0, 0, 0)),), frame_id="odom"), 1002)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"facts": (replace(DOOR, object="attic"),)}, 'facts.0: no entity has the id "attic"'),
        ({"facts": (DOOR,), "retracted": ("h",)}, 'no entity has the id "h"'),
        ({"facts": (DOOR, DOOR)}, '"door" is used twice'),
        ({"facts": (replace(DOOR, id="take1001"),)}, "a fact that a camera saw"),
        ({"facts": (replace(DOOR, predicate=" "),)}, "facts.0.predicate"),
        ({"facts": (replace(DOOR, confidence=90),)}, "facts.0.confidence"),
        ({"facts": (replace(DOOR, start=1001, end=1000),)}, "ends 1 s before it starts"),
        ({"facts": (replace(DOOR, start=float("nan")),)}, "facts.0.start: .*finite"),
        ({"facts": (replace(DOOR, start=2000),)}, "in the future"),
        ({"facts": (replace(OPENED, start=4, end=5),)}, "older than memory.retention_sec"),
        ({"facts": (OPENED,) * 1001}, "Tell it in parts"),
        ({"entities": (Entity("new", "", "Ana"),)}, "Give a new one a label"),
        ({"entities": (Entity("new", "x" * 201),)}, "entities.0.label: .*200"),
        ({"entities": (Entity("new", "\ud800"),)}, "entities.0.label"),
        ({"retracted": ("start", "dor")}, 'no fact, entity or mark "dor"'),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(world, frame, mistake, message):
    world.apply(frame(1001))
    before = world_to_json(world)
    with pytest.raises(ReasonerError, match=message):
        world.tell(Telling(marks={"new": None}, **mistake), 1002)
    world.apply(frame(1001))
    assert world_to_json(world) == before


def test_what_is_never_forgotten_has_a_limit(world, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LASTING", 4)
    with pytest.raises(ReasonerError, match="at most 4 told entities"):
        world.tell(Telling((Entity("a", "attic"),)), 1001)
    world.tell(Telling((Entity("a", "attic"),), retracted=("b",)), 1001)
    with pytest.raises(ReasonerError, match="at most 4 told facts with no end"):
        world.tell(Telling(facts=(replace(DOOR, id=""),) * 3), 1001)


def test_after_a_reset_the_camera_brings_back_only_the_present(world, frame):
    world.apply(frame(1050))
    world.reset()
    world.apply(replace(frame(1050.2), entities=(), facts=frame(1050).facts))
    assert said(world, "Is there a cup?") == "unknown"
    world.apply(replace(frame(1053.2), facts=frame(1050).facts))
    assert [(fact.predicate, fact.start) for fact in world.snapshot().facts()] == [("present", 0)]
    assert world.snapshot().coverage.observed == ((2, 3),)
    assert said(world, "Is there a cup?") == "yes"


def test_the_present_state_answers_as_the_whole_does(world, frame):
    world.apply(frame(1001, person="gone"))
    for stamp in range(1002, 1090):
        world.apply(frame(stamp, began=1002, run="2"))
    text = world_to_json(present_of(world.snapshot()))
    present = world_from_json(text)
    assert len(text) < len(world_to_json(world)) / 5
    assert present.snapshot().entity("gone") is None
    for question, answer in {
        "Is the box open?": "yes",
        "Where is the robot?": "in the kitchen",
        "How many people are there?": "1",
        "Is anyone holding the cup?": "no",
        "Is there a knife?": "unknown",
    }.items():
        assert [said(asked, question) for asked in (world, present)] == [answer, answer]
