from dataclasses import MISSING, fields, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ns_reasoner_interfaces import msg
from ns_reasoner_interfaces.srv import Ask
from rclpy.serialization import deserialize_message, serialize_message

from ns_reasoner_ros.nodes.messages import answers, facts, scene
from ns_reasoner_ros.nodes.messages.basics import from_time, to_time
from ns_reasoner_ros.perception.scene import (
    Change,
    Condition,
    PersonTrack,
    Relation,
    Scene,
    ThingTrack,
    ZoneState,
)
from ns_reasoner_ros.reasoning.answer import Answer, Cause, Evidence, Question, Referent, Status, Step
from ns_reasoner_ros.world.facts import (
    Appearance,
    Entity,
    Fact,
    FactKind,
    LookedFor,
    Sighting,
    Span,
    Update,
    Viewpoint,
)

ORIGIN = 1_750_000_000.123
TAKE = Fact("f1", FactKind.ACTION, "p1", "take", "c1", {"from": ("t1",)}, 0.0, 4.1, 0.9, "camera")
POSE = (1.0, 2.0, 0.5, -0.5, 0.5, -0.5, 0.5)
ALWAYS_OPEN = Fact("f2", FactKind.STATE, "b1", "open")


def over_the_wire(message):
    return deserialize_message(serialize_message(message), type(message))


def assert_every_field_is_set(*values):
    """Fails when a field is added to the core, which its message then has to carry."""
    for value in values:
        for field in fields(value):
            default = field.default if field.default_factory is MISSING else field.default_factory()
            assert default is MISSING or getattr(value, field.name) != default, (
                f"Give {field.name} a value here"
            )


@given(st.floats(-1e9, 2e9))
def test_times_keep_their_nanoseconds(seconds):
    time = to_time(seconds)
    assert 0 <= time.nanosec < 10**9
    assert from_time(time) == pytest.approx(seconds, abs=1e-9, rel=1e-15)


def test_an_update_comes_back_whole():
    attributes = {"color": "red", "full": True, "handles": 1, "litres": 0.25}
    update = Update(
        camera="head",
        run="a1",
        stamp=ORIGIN + 5,
        observed=Span(ORIGIN, ORIGIN + 5),
        looked_for=LookedFor(frozenset({"cup", "box"}), frozenset({"take"}), frozenset({"color"})),
        entities=(
            Entity("c1", "cup", "sample 7", attributes, (1, 2, 3), 0.7, {"jar": 0.2}),
            Entity("p1", "person"),
        ),
        facts=(TAKE, ALWAYS_OPEN),
        retracted=("f0",),
        sightings=(Sighting("c1", ORIGIN, "head", (0.1, 0.2, 0.3, 0.4), (1, 2, 3)),),
        appearances=(Appearance("p1", ORIGIN, "model", np.array([0.6, 0.8], np.float32)),),
        viewpoint=Viewpoint("head", ORIGIN, (0.1, -0.2), POSE),
        frame_id="map",
        sideways=True,
    )
    assert_every_field_is_set(
        update, update.entities[0], TAKE, *update.sightings, update.looked_for, update.viewpoint
    )
    back = facts.from_update(over_the_wire(facts.to_update(update)))
    assert replace(back, appearances=()) == replace(update, appearances=())
    assert repr(back.appearances) == repr(update.appearances)
    assert repr(back.entities[0].attributes) == repr(attributes)

    covered = Update("head", "a1", 3.0, None, update.looked_for)
    assert facts.from_update(over_the_wire(facts.to_update(covered))) == covered


@pytest.mark.parametrize("condition", Condition)
def test_a_scene_comes_back_whole(condition):
    box = (0.1, 0.2, 0.3, 0.4)
    person = PersonTrack(
        Entity("p1", "person"),
        box,
        True,
        ORIGIN,
        True,
        (box,),
        {"sitting": 0.3},
        ((0.1, 0.2, 0.9),) * 33,
        True,
    )
    thing = ThingTrack(
        Entity("c1", "cup"),
        box,
        condition,
        ORIGIN,
        frozenset({"drink"}),
        0.75,
        "p1",
        {"open": 0.2},
        ORIGIN + 1,
    )
    whole = Scene(
        camera="head",
        run="a1",
        stamp=ORIGIN + 5,
        width=640,
        height=480,
        labels=frozenset({"cup", "box"}),
        covered=True,
        offset=(0.1, -0.2),
        persons=(person,),
        things=(thing,),
        relations=(Relation("p1", "holding", "c1", 0.8),),
        appearances=(Appearance("p1", ORIGIN, "model", np.array([0.6, 0.8], np.float32)),),
        frame_id="map",
        pose=POSE,
        zones=(
            ZoneState(Entity("z1", "left bin"), True, {"c1": 0.9}, box, "on"),
            ZoneState(Entity("z2", "dock"), False),
        ),
        changes=(Change("put down", "c1", ORIGIN, ORIGIN + 1, 0.9, "p1", "on", "t1"),),
        retracted=("c0",),
        sideways=True,
    )
    assert_every_field_is_set(whole, person, thing, whole.zones[0], *whole.relations, *whole.changes)
    back = scene.from_scene(over_the_wire(scene.to_scene(whole)))
    assert replace(back, appearances=()) == replace(whole, appearances=())
    assert repr(back.appearances) == repr(whole.appearances)


@pytest.mark.parametrize(
    "answer",
    [
        Answer(
            Status.ANSWERED,
            "Because.",
            "no",
            0.8,
            "did it",
            "exists(x)",
            (Evidence("person take cup", TAKE), Evidence("box open", ALWAYS_OPEN)),
            (Step("x", "nothing"),),
            truth=False,
            number=0,
            entities=(Referent("c1", "cup", "map", (1, 2, 3), 0.0), Referent("p1", "person", name="Ana")),
            as_of=9.5,
        ),
        *(Answer(status, "Because.") for status in Status),
        *(Answer(Status.UNKNOWN, "Because.", cause=cause) for cause in Cause),
    ],
)
def test_an_answer_comes_back_whole(answer):
    assert answers.from_answer(over_the_wire(answers.to_answer(answer, ORIGIN))) == answer


def test_released_codes_never_change():
    codes = (msg.Answer.UNKNOWN, msg.Answer.ANSWERED, msg.Answer.AMBIGUOUS, msg.Answer.NOT_UNDERSTOOD)
    assert codes == (0, 1, 2, 3)


def test_a_request_gives_stamps_or_seconds_from_the_origin():
    def asked(request):
        return answers.from_request(over_the_wire(request), origin=1000.0, now=1009.0)

    assert asked(Ask.Request(question="q")) == Question("q", now=9.0)
    assert asked(Ask.Request(question="q", since=to_time(1002.5))) == Question("q", since=2.5, now=9.0)
    question = Question("q", 1.5, 4.0, "s", ("a", "b"), 2.0, now=9.0)
    assert asked(answers.to_request(question)) == question
    assert asked(answers.to_request(Question("q", until=0))).until == pytest.approx(0, abs=1e-6)
