import json
import os
from functools import cache
from pathlib import Path

import pytest

from ns_reasoner_ros.effects.results import Action, Verdict
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.reasoning.answer import AssumptionKind, Cause, Condition, Method, Question, Status
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.world.file import load_world, world_from_json

WATCHED = {
    "format": "ns-world/1",
    "observed": [[0, 20]],
    "cameras": {"camera": {"observed": [[0, 20]], "run": "1", "stamp": 20}},
    "looked_for": [
        {
            "labels": ["person", "cup", "box", "table", "book", "toy"],
            "verbs": ["take", "on", "in", "holding", "open", "closed"],
        }
    ],
    "entities": [
        {"id": "p", "label": "person"},
        {"id": "t", "label": "table"},
        {"id": "toy", "label": "toy", "confidence": 0.3},
        *(
            {
                "id": label,
                "label": label,
                "confidence": 0.9,
                "sightings": [{"time": 0, "camera": "camera", "box": [x, 0.5, x + 0.1, 0.6]}],
            }
            for label, x in (("cup", 0.1), ("box", 0.4), ("book", 0.7))
        ),
    ],
    "relations": [
        {"subject": "cup", "predicate": "on", "object": "t", "start": 0, "end": 10, "camera": "camera"},
        {
            "subject": "p",
            "predicate": "holding",
            "object": "cup",
            "start": 10,
            "confidence": 0.8,
            "camera": "camera",
        },
    ],
    "actions": [{"subject": "p", "verb": "take", "object": "cup", "start": 9, "end": 10}],
    "states": [{"subject": "book", "state": "out of view", "start": 15, "camera": "camera"}],
}


@pytest.fixture(scope="module")
def watched():
    return Reasoner(world=world_from_json(json.dumps(WATCHED)))


def ids(facts):
    return {fact.id for fact in facts}


def test_a_step_gives_the_facts_added_and_removed_and_the_answer(home):
    prediction = home.predict("put the red cup on the shelf", question="What is on the table?")
    assert (prediction.status, prediction.method, prediction.confidence) == (Verdict.OK, Method.EXACT, 1)
    assert [(step.verb, step.actor, step.entities) for step in prediction.steps] == [
        ("take", "robot", ("c1",)),
        ("put on", "robot", ("c1", "shelf")),
    ]
    assert (ids(prediction.added), ids(prediction.removed)) == ({"c1 on shelf"}, {"c1 on table"})
    assert set(prediction.answer.answer.split(", ")) == {"tray", "box"}
    assert json.loads(json.dumps(prediction.to_dict()))["answer"]["method"] == "exact"


@pytest.mark.parametrize(
    ("steps", "reason", "unmet"),
    [
        (
            "take the ball",
            "The box is closed.",
            Condition("the box is not closed", "box", "closed", "", False),
        ),
        ("put the book in the box", "The box is closed.", Condition("the box is open", "box", "open")),
        ("take the table", "The table is not something that can be carried.", None),
        ("put the book in the table", "The table is not a container.", None),
        ("pour the bowl into the jug", "The bowl is empty.", None),
        ("take the apple from the shelf", "The apple is not on the shelf.", None),
        ("put the tray on the book", "The book would move with the tray.", None),
        ([Action("put on", ("c1", "shelf"))], "The robot is not holding the red cup.", None),
        ([Action("take", ("c9",))], 'There is no entity "c9".', None),
    ],
)
def test_an_impossible_step_names_what_it_lacks(home, steps, reason, unmet):
    prediction = home.predict(steps)
    assert (prediction.status, prediction.reason) == (Verdict.IMPOSSIBLE, reason)
    assert unmet in (None, prediction.unmet)


def test_a_refusal_keeps_the_steps_before_it(home):
    prediction = home.predict("close the fridge, then take the apple")
    assert [step.verb for step in prediction.steps] == ["close"]
    answer = home.ask("Where is the apple?", suppose="close the fridge, then take the apple")
    assert (answer.status, answer.cause) == (Status.UNKNOWN, Cause.IMPOSSIBLE)
    assert "the refrigerator is closed" in answer.reason


@pytest.mark.parametrize(
    "steps",
    [
        [],
        "",
        "x" * 5000,
        [Action("fly", ("c1",))],
        [Action("take")],
        [Action("move", ("c1", "box"))],
        [Action("change", ("c1",))],
    ],
)
def test_a_malformed_step_is_not_understood(home, steps):
    assert home.predict(steps).status is Verdict.NOT_UNDERSTOOD


def test_typed_edits(home):
    prediction = home.predict(
        [
            Action("add", ("tray",), values={"label": "cup", "color": "green", "relation": "on"}),
            Action("change", ("new1",), values={"color": "white"}),
            Action("move", ("ball", "new1"), values={"relation": "inside"}),
            Action("", text="remove the book"),
        ],
        question="What color is the thing on the tray?",
    )
    assert prediction.answer.answer == "white"
    assert ids(prediction.added) == {"new1 present", "new1 on tray", "ball in new1"}


def test_contents_go_with_a_removed_thing_and_what_stood_on_it_settles(home):
    assert ids(home.predict("remove the box").removed) >= {"box present", "ball present"}
    prediction = home.predict("remove the tray")
    assert ids(prediction.added) == {"book on table"}
    assert [it.kind for it in prediction.assumptions] == [AssumptionKind.UNSPECIFIED]


def test_what_is_carried_keeps_its_offset():
    entities = [
        {"id": label, "label": label, "position": at}
        for label, at in (("tray", [1, 0, 0]), ("cup", [1, 0.1, 0.1]), ("box", [3, 2, 0]))
    ]
    content = {
        "format": "ns-world/1",
        "entities": entities,
        "relations": [{"subject": "cup", "predicate": "on", "object": "tray"}],
    }
    moved = Reasoner(world=world_from_json(json.dumps(content))).predict("move the tray behind the box")
    assert {it.id: it.position for it in moved.changed} == {
        "tray": pytest.approx((3.3, 2, 0)),
        "cup": pytest.approx((3.3, 2.1, 0.1)),
    }


@pytest.mark.parametrize("attributes", [{"state": "closed"}, {"open": False}])
def test_a_state_may_be_written_as_an_attribute(attributes):
    entities = [{"id": "b", "label": "box", "attributes": attributes}, {"id": "c", "label": "cup"}]
    reasoner = Reasoner(world=world_from_json(json.dumps({"format": "ns-world/1", "entities": entities})))
    assert reasoner.predict("put the cup in the box").reason == "The box is closed."
    assert reasoner.ask("Is the box open?", suppose="open the box").answer == "yes"
    assert reasoner.ask("Is the box closed?", suppose="open the box").answer == "no"


def test_what_was_never_observed_is_a_typed_assumption(watched):
    answer = watched.ask("Where is the cup?", suppose="put the cup in the box")
    assert (answer.answer, answer.confidence) == ("in the box", 0.75)
    assert [(it.kind, it.condition) for it in answer.assumptions] == [
        (AssumptionKind.NEVER_OBSERVED, Condition("the box is open", "box", "open"))
    ]
    assert "assuming that the box is open" in answer.reason
    assert watched.predict("put the cup in the box and open the box").status is Verdict.IMPOSSIBLE
    assert [it.kind for it in watched.predict("take the book").assumptions] == [AssumptionKind.OUT_OF_VIEW]


@pytest.mark.parametrize(
    ("steps", "cause"), [("take the toy", Cause.LOW_CONFIDENCE), ("remove all bottles", Cause.NOT_LOOKED_FOR)]
)
def test_nothing_is_done_to_what_may_not_be_there(watched, steps, cause):
    prediction = watched.predict(steps)
    assert (prediction.status, prediction.cause) == (Verdict.UNKNOWN, cause)


def test_a_dead_camera_leaves_nothing_to_start_from(watched):
    responder, world = Responder(watched.settings), watched.world
    results = (
        responder.answer(world, Question("Is there a cup?", suppose="remove the cup", now=60)),
        responder.predict(world, [Action("take", ("cup",))], Question("", now=60)),
        responder.plan(world, Question("the cup is in the box", now=60)),
    )
    assert [it.cause for it in results] == [Cause.NOT_WATCHING] * 3


@pytest.mark.parametrize(
    ("steps", "question", "options", "expected"),
    [
        ("remove the cup", "Is there a cup?", {}, "no"),
        ("remove the cup", "Did the person take the cup?", {}, "yes"),
        ("take the cup", "Is the person holding the cup?", {}, "no"),
        ("take the cup", "Was the person holding the cup?", {}, "yes"),
        ("open the box, then take the cup", "Did I open the box before taking the cup?", {}, "yes"),
        ("open the box, then take the cup", "Did I take the cup before opening the box?", {}, "no"),
        ("take the cup", "Is the cup on the table?", {"until": 5}, "no"),
        ("take the box", "Is the cup on the table?", {"until": 5}, "yes"),
        ("take the box", "Did the person take the cup?", {"until": 5}, "no"),
        ("take the box", "Did the person take the cup?", {"since": 12}, "no"),
        ("move the cup to the right of the box", "Is the cup right of the box?", {}, "yes"),
        ("move the cup to the right of the box", "Was the cup left of the box?", {}, "yes"),
    ],
)
def test_steps_are_taken_at_the_end_of_the_window(watched, steps, question, options, expected):
    assert watched.ask(question, suppose=steps, **options).answer == expected


def test_an_if_that_supposes_nothing_changes_nothing(home):
    for question in ("Tell me if the box is open", "Is there a can on the table?", "Can you see a cup?"):
        answer = home.ask(question)
        assert (answer.method, answer.program != "") == (None, True)


@pytest.mark.parametrize("suite", ["what-if", "what-if-hyp"])
def test_suite(suite):
    if "NS_REASONER_DATA" not in os.environ:
        pytest.skip("NS_REASONER_DATA does not name the folder that holds the suites")
    folder, load = Path(os.environ["NS_REASONER_DATA"]) / "suites" / suite, cache(load_world)
    cases = [json.loads(line) for line in (folder / "cases.jsonl").read_text().splitlines()[::3]]
    answers = (
        Reasoner(world=load(folder / it["source"])).ask(it["question"], suppose=it["suppose"]) for it in cases
    )
    assert sum(
        answer.answer == it["answer"] for answer, it in zip(answers, cases, strict=True)
    ) >= 0.99 * len(cases)
