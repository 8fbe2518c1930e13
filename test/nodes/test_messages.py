from dataclasses import MISSING, fields, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ns_reasoner_interfaces import msg
from ns_reasoner_interfaces.srv import Ask
from rclpy.serialization import deserialize_message, serialize_message

from ns_reasoner_ros.effects.results import Action, Plan, PredictedState, Prediction, Verdict
from ns_reasoner_ros.effects.state import Atom, State
from ns_reasoner_ros.nodes.messages import answers, perception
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
from ns_reasoner_ros.reasoning import answer as reasoning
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
    back = perception.from_update(over_the_wire(perception.to_update(update)))
    assert replace(back, appearances=()) == replace(update, appearances=())
    assert repr(back.appearances) == repr(update.appearances)
    assert repr(back.entities[0].attributes) == repr(attributes)

    covered = Update("head", "a1", 3.0, None, update.looked_for)
    assert perception.from_update(over_the_wire(perception.to_update(covered))) == covered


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
    back = perception.from_scene(over_the_wire(perception.to_scene(whole)))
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


CLOSED = reasoning.Condition("the box is not open", "b1", "open", "t1", holds=False)
UNSEEN = reasoning.Assumption(reasoning.AssumptionKind.OUT_OF_VIEW, CLOSED)
PAINT = Action("change", ("c1",), "p1", {"color": "red"}, "Paint the cup red.")


def test_the_extras_and_assumptions_of_an_answer_come_back():
    weighing = reasoning.Weighing("having", {"near": 0.5}, 0.4)
    answer = Answer(Status.UNKNOWN, "Unsure.", method=reasoning.Method.LEARNED, assumptions=(UNSEEN,))
    answer = replace(answer, leaning="yes", leaning_confidence=0.4, weighing=weighing)
    back = answers.from_answer(over_the_wire(answers.to_answer(answer, ORIGIN)))
    assert (back, back.weighing) == (answer, weighing)


def test_codes_from_a_later_release_are_read_as_unspecified():
    message = msg.Answer(cause=200, assumptions=[msg.Assumption(kind=200)])
    answer = answers.from_answer(message)
    assert (answer.cause, answer.assumptions[0].kind) == (None, reasoning.AssumptionKind.UNSPECIFIED)


def test_a_plan_comes_back_whole():
    plan = Plan(
        Verdict.IMPOSSIBLE,
        "No.",
        (PAINT,),
        0.5,
        (UNSEEN,),
        CLOSED,
        Cause.IMPOSSIBLE,
        "goal",
        "(d)",
        "(p)",
        2.5,
    )
    assert_every_field_is_set(plan, PAINT, CLOSED)
    for sent in (plan, Plan(Verdict.UNKNOWN, "No.")):
        assert answers.from_plan(over_the_wire(answers.to_plan(sent, ORIGIN))) == sent


def test_a_prediction_comes_back_whole():
    cup, inside = Entity("c1", "cup"), Atom("c1", "in", "b1")
    prediction = Prediction(
        Verdict.OK,
        "Done.",
        confidence=0.5,
        method=reasoning.Method.LEARNED,
        steps=(PAINT,),
        state=PredictedState(State({"c1": cup}, {inside: 0.9}, frame_id="map")),
        added=(inside.as_fact(0.9),),
        removed=(ALWAYS_OPEN,),
        changed=(cup,),
        assumptions=(UNSEEN,),
        unmet=CLOSED,
        cause=Cause.IMPOSSIBLE,
        answer=Answer(Status.ANSWERED, "Because.", "3", number=3, as_of=2.5),
        as_of=2.5,
    )
    assert_every_field_is_set(prediction)
    for sent in (prediction, Prediction(Verdict.UNKNOWN, "No.")):
        back = answers.from_prediction(over_the_wire(answers.to_prediction(sent, ORIGIN)))
        assert back.to_dict() == sent.to_dict()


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
