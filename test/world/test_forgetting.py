import numpy as np

from ns_reasoner_ros.reasoning.answer import Cause, Question
from ns_reasoner_ros.reasoning.executor import window_for
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.world.facts import OUT_OF_VIEW, PRESENT, Appearance, FactKind, Sighting
from ns_reasoner_ros.world.file import world_from_json, world_to_json

DAY = 86_400
EVER = "Has anyone ever taken the knife?"
COUNT = "How many times did the person take something?"
FIRST = "What did the person take first?"
NOW = (
    "Is there a cup?",
    "Is there a bowl?",
    "How many cups are there?",
    "Where is the cup?",
    "What is on the counter?",
    "Is the knife on the counter?",
    "Is anyone holding the knife?",
    "Who is holding the cup?",
    "Is the box open?",
    "What color is the cup?",
    "Is the cup blue?",
    "Is the cup left of the knife?",
    "Is the knife left of the cup?",
    "Did anyone take the knife in the last five minutes?",
    "How many times did the person take the cup in the last hour?",
)


def test_an_action_is_remembered_for_a_month_and_is_then_unknown(kitchen):
    kitchen.take("knife")
    kitchen.wait(29 * DAY)
    kitchen.take("cup")
    assert [kitchen.said(question) for question in (EVER, COUNT, FIRST)] == ["yes", "2", "knife"]
    before = {question: kitchen.said(question) for question in NOW}
    assert not {cause.value for cause in Cause} & set(before.values())

    kitchen.wait(3 * DAY)
    kitchen.take("cup")
    assert [kitchen.said(question) for question in (EVER, COUNT, FIRST)] == ["forgotten"] * 3
    assert kitchen.said("Did anyone take the cup?") == "yes"
    assert kitchen.said("What did the person take last?") == "cup"
    assert {question: kitchen.said(question) for question in NOW} == before


def test_after_a_day_only_last_places_and_the_looks_of_things_are_left(kitchen):
    for left in (0.0, 0.9):
        kitchen.wait(10)
        looks = (
            Appearance(name, kitchen.now, "m", np.full(4, left, np.float32)) for name in ("person", "cup")
        )
        moved = Sighting("knife", kitchen.now, "front", (left, 0.4, left + 0.1, 0.5))
        kitchen.frame(sightings=(moved,), appearances=tuple(looks))
    kitchen.end("knife", PRESENT)
    assert kitchen.said("Is the knife left of the cup?", until=20) == "yes"
    kitchen.wait(1.1 * DAY)

    snapshot = world_from_json(world_to_json(kitchen.world, embeddings=True)).snapshot()
    assert list(snapshot.appearances) == ["cup"]
    assert np.allclose([view.vector for view in snapshot.appearances["cup"]], [[0.45] * 4])
    assert kitchen.said("Where was the knife last seen?") == "on the right of the picture"
    assert kitchen.said("Is the knife left of the cup?", until=20) == "forgotten"
    whole, recent = (window_for(snapshot, Question("", since), AnswerSettings()) for since in (None, DAY))
    assert whole.looks_doubt(at_end=False).cause is Cause.FORGOTTEN
    assert (whole.looks_doubt(at_end=True), recent.looks_doubt(at_end=False)) == (None, None)


def test_what_has_been_out_of_view_for_a_month_is_forgotten_until_it_is_seen_again(kitchen):
    kitchen.begin(FactKind.STATE, "cup", OUT_OF_VIEW)
    kitchen.wait(29 * DAY)
    assert "on the counter" in kitchen.ask("Where is the cup?").reason
    kitchen.wait(3 * DAY)
    snapshot = kitchen.world.snapshot()
    assert "cup" not in snapshot.index.numbers
    kitchen.end("cup", OUT_OF_VIEW)
    kitchen.wait(1)
    assert kitchen.said("Where is the cup?") == "on the counter"


def test_what_happened_before_the_clock_leapt_is_not_denied(kitchen):
    kitchen.take("knife")
    kitchen.now += 400 * DAY
    kitchen.frame()
    kitchen.wait(10)
    kitchen.now = 10
    assert "The clock jumped" in kitchen.ask(EVER).reason
    assert kitchen.said(EVER, since=3) == kitchen.said("Is anyone holding the knife?") == "no"
