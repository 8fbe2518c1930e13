"""Statements in English, told to a live World as the nodes would be, and then asked about."""

from dataclasses import replace

import pytest

from ns_reasoner_ros import Entity, Fact, FactKind, Reasoner, ReasonerError
from ns_reasoner_ros.effects.models import load_library
from ns_reasoner_ros.effects.statements.statement import read_statement
from ns_reasoner_ros.world.facts import PRESENT, LookedFor, Span, Update
from ns_reasoner_ros.world.parts import present_of
from ns_reasoner_ros.world.settings import MemorySettings
from ns_reasoner_ros.world.world import World

SEEN = ("person", "counter", "cup", "box")
SOUGHT = LookedFor(frozenset(SEEN), frozenset({"take", "holding", "on", "in", "open", "closed", PRESENT}))


class Home:
    """Ten seconds pass before each statement. A camera, if any, repeats the facts in `seen`."""

    def __init__(self, seen=(), actions_file=""):
        self.world, self.now = World(MemorySettings(), time_origin=0.0), 0.0
        self._seen, self._library = list(seen), load_library(actions_file)
        self._reasoner = Reasoner({"parser.enabled": False}, world=self.world)
        self._frame()

    def _frame(self):
        if self._seen:
            entities = tuple(Entity(label, label) for label in SEEN)
            span = Span(0.0, self.now)
            self.world.apply(Update("front", "1", self.now, span, SOUGHT, entities, tuple(self._seen)))

    def lose_sight_of(self, thing):
        self._seen = [replace(fact, end=self.now) if fact.subject == thing else fact for fact in self._seen]

    def tell(self, *texts):
        for text in texts:
            self.now += 10
            self._frame()
            state = present_of(self.world.snapshot()).snapshot()
            statement = read_statement(text, state, self.now, self._reasoner.ask, self._library)
            self.world.tell(statement.telling, self.now)
        return statement.changes

    def said(self, question, **window):
        return self._reasoner.ask(question, **window).answer


@pytest.fixture
def watched():
    facts = [Fact(label, FactKind.STATE, label, PRESENT) for label in SEEN]
    facts += [
        Fact("on", FactKind.RELATION, "cup", "on", "counter"),
        Fact("shut", FactKind.STATE, "box", "closed"),
    ]
    return Home([replace(fact, start=0.0, source="camera") for fact in facts])


@pytest.mark.parametrize(
    ("statements", "question", "answer"),
    [
        ("the cup is on the coaster", "where is the cup", "on the coaster"),
        ("there is a spare key in the drawer", "where is the spare key", "in the drawer"),
        ("there is a spare key in the drawer | The key is on the tabel.", "where is the key", "on the table"),
        ("the gloves are in the drawer", "where are the gloves", "in the drawer"),
        ("the cup is red", "what color is the cup", "red"),
        ("the cup is dirty | the cup is clean", "what is the state of the cup", "clean"),
        ("the door is closed", "is the door open", "no"),
        ("the plate is dirty", "is the plate clean", "no"),
        ("the mug is full", "is the mug empty", "no"),
        ("the mug is red", "is the mug empty", ""),
        ("the mug is full | Ana emptied the mug", "is the mug full", "no"),
        ("the mug is full | Ana emptied the mug", "is the mug empty", "yes"),
        ("the mug is dirty | I washed the mug", "is the mug dirty", "no"),
        ("the door is locked | Ana opened the door", "what is the state of the door", "open"),
        ("the box is open | the box is not open", "is the box closed", "yes"),
        ("the box is open | I closed the box", "what is the state of the box", "closed"),
        ("I closed the box", "who closed the box", "robot"),
        ("Ana took the cup", "who took the cup", "Ana"),
        ("Ana took the cup | Ana gave the cup to Zoe", "where is the cup", "held by Zoe"),
        ("Ana took the cup and put it on the shelf", "did Ana take the cup before putting it down", "yes"),
        ("Ana dropped the cup", "who dropped the cup", "Ana"),
        ("Ana entered the hall", "who entered the hall", "Ana"),
        ("the pen is to the left of the box", "is the pen left of the box", "yes"),
        ("Ana washed the cup", "who washed the cup", "Ana"),
        ("Ana is in the kitchen | Ana went to the hall", "where is Ana", "in the hall"),
        ("Ana is in the hall | Ana left | Ana is in the kitchen", "where is Ana", "in the kitchen"),
        ("Ana is sitting on the sofa", "is Ana sitting on the sofa", "yes"),
        ("I am in the kitchen | I am in the hall", "where is the robot", "in the hall"),
        ("there is a person called Bob | Bob is in the hall", "where is Bob", "in the hall"),
        ("the milk is in the jug | I poured the jug into the bowl", "where is the milk", "in the bowl"),
    ],
)
def test_with_no_camera_ask_agrees(statements, question, answer):
    home = Home()
    home.tell(*statements.split(" | "))
    assert home.said(question) == answer


def test_a_told_place_ends_the_former_one_and_keeps_the_past():
    home = Home()
    assert home.tell("the cup is on the coaster", "the cup is on the table") == (
        "new: a table",
        "no longer: the cup is on the coaster",
        "now: the cup is on the table",
    )
    assert home.said("where is the cup") == "on the table"
    assert home.said("where is the cup", until=15) == "on the coaster"
    assert home.tell("the cup is not on the table any more") == ("no longer: the cup is on the table",)
    assert home.said("is the cup on the table") != "yes"
    assert home.said("was the cup on the table") == "yes"


def test_a_room_stays_while_the_new_place_is_in_it():
    home = Home()
    home.tell("the counter is in the kitchen", "the cup is in the kitchen")
    assert home.tell("the cup is on the counter") == ("now: the cup is on the counter",)


@pytest.mark.parametrize(
    "text", ["the cup is on the table", "there is a cup on the table", "the vase is not on the shelf"]
)
def test_what_changes_nothing_stores_nothing(text):
    assert Home().tell("the cup is on the table", text) == ()


def test_what_a_deed_needs_is_not_stored():
    home = Home()
    home.tell("I put the cup in the box")
    assert {fact.predicate for fact in home.world.snapshot().facts()} == {"put", "in"}


def test_a_site_s_own_action_is_told_with_its_effect(tmp_path):
    actions = tmp_path / "actions.yaml"
    actions.write_text('actions:\n  bolt: {say: ["bolt {thing}"], effects: [thing is locked]}\n')
    assert Home(actions_file=str(actions)).tell("I bolted the gate")[-1] == "now: the gate is locked"


def test_a_seen_thing_is_where_it_was_told_to_be(watched):
    watched.tell("the cup is on the coaster", "the box is open", "the person is called Ana")
    questions = ("is the cup on the counter", "was the cup on the counter", "is the box open", "who is there")
    assert [watched.said(question) for question in questions] == ["no", "yes", "yes", "Ana"]


def test_what_has_left_the_picture_is_not_made_again(watched):
    watched.tell("the person is Ana")
    watched.lose_sight_of("cup")
    watched.lose_sight_of("person")
    watched.tell("the cup is in the dishwasher", "Ana is in the kitchen")
    labels = sorted(entity.label for entity in watched.world.snapshot().entities())
    assert labels == sorted([*SEEN, "dishwasher", "kitchen"])
    assert (watched.said("where is the cup"), watched.said("where is Ana")) == (
        "in the dishwasher",
        "in the kitchen",
    )


def test_someone_who_is_only_mentioned_is_not_there_for_ever(watched):
    watched.tell("Zoe closed the box", "the cup is red")
    assert watched.said("how many people are there") == "1"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("the plate is on the counter", "There are 2 plates; say which"),
        ("the cup is red and the plate is blue", "There are 2 plates"),
        ("the person took a cup", 'use "the" or "another"'),
        ("the green box is on the counter", "No box that is known fits"),
        ("I put the cup in the box and closed it", "pronoun"),
        ("is the cup on the counter", "question"),
        ("the box is open?", "question"),
        ("close the box", "is an order"),
        ("Ana, put the cup in the box", "does not say that it was done"),
        ("Ana will open the box", "does not say that it was done"),
        ("Ana had to open the box", "does not say that it was done"),
        ("the box should be open", "how things are now"),
        ("I want the box open", "how things are now"),
        ("the cup was in the box", "how things are now"),
        ("I wish the box was open", '"i wish"'),
        ("I think the box is open", '"i think"'),
        ("if the box is open", '"if"'),
        ("someone opened the box", "does not say who"),
        ("Ana did not open the box", '"not"'),
        ("Ana opened the box yesterday", '"yesterday"'),
        ("the cup is in the top drawer", "Nothing that is known fits"),
        ("the cup is to be red", "how things are now"),
        ("the box is flurb", '"flurb"'),
        ("the wibble is in the box", '"wibble"'),
        ("Bleach is in the box", "Nobody is called Bleach"),
        ("the box has a lid", "holds a thing"),
        ("the person is a nurse", "keeps the label"),
        ("the counter is on the cup", "on or in itself"),
        ("the cup is not on the counter", "A camera saw"),
        ("the cup is gone", "A camera saw"),
        (" ", "empty"),
        ("the box is open and " * 60, "characters long"),
    ],
    ids=lambda value: value[:40],
)
def test_refusals_name_the_cause(watched, text, cause):
    watched.tell("there are two plates on the counter")
    with pytest.raises(ReasonerError, match="Nothing was stored") as refusal:
        watched.tell(text)
    assert cause in str(refusal.value)


def test_a_name_with_no_capital_is_not_mended_into_a_thing():
    with pytest.raises(ReasonerError, match=r"carl.*capital"):
        Home().tell("carl is in the office")
