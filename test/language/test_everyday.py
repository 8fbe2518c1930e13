"""Everyday wordings whose sense is easily lost: plurals, chains of steps, roles and particles."""

from pathlib import Path

import pytest

from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.world.facts import Entity, Fact, FactKind
from ns_reasoner_ros.world.file import load_world
from ns_reasoner_ros.world.world import World

HERE = Path(__file__).parent
CASES = [line.split(" = ") for line in (HERE / "ward.txt").read_text().splitlines()]


@pytest.fixture(scope="module")
def ward():
    return Reasoner(world=load_world(HERE / "ward.json"))


@pytest.mark.parametrize(("question", "expected"), CASES)
def test_everyday_wording(ward, question, expected):
    answer = ward.ask(question)
    assert (answer.answer or answer.status.value) == expected


def test_a_verb_in_the_past_is_not_inflected_again(ward):
    assert ward.ask("Did Ana take the cup?").reason.startswith("Ana took the cup")


@pytest.mark.parametrize(
    ("label", "plural"),
    [("lens", "lenses"), ("canvas", "canvases"), ("hose", "hoses"), ("cactus", "cacti"), ("hoof", "hooves")],
)
def test_a_label_is_found_by_its_plural(label, plural):
    world = World.of([Entity("a", label), Entity("b", label)], [])
    assert Reasoner(world=world).ask(f"How many {plural} are there?").answer == "2"


def test_with_no_robot_and_one_person_the_asker_is_that_person():
    entities = [Entity("p", "person"), Entity("c", "cup"), Entity("s", "shelf")]
    put = Fact("f", FactKind.ACTION, "p", "put down", "c", {"on": ("s",)}, 1.0, 2.0)
    assert Reasoner(world=World.of(entities, [put])).ask("Where did I leave my cup?").answer == "shelf"


def test_it_is_the_container_when_that_is_what_can_be_closed():
    entities = [Entity("p", "person"), Entity("t", "tube"), Entity("c", "centrifuge")]
    facts = [
        Fact("1", FactKind.ACTION, "p", "put down", "t", {"in": ("c",)}, 1.0, 2.0),
        Fact("2", FactKind.ACTION, "p", "close", "c", start=3.0, end=4.0),
        Fact("3", FactKind.ACTION, "p", "turn on", "c", start=5.0, end=6.0),
        Fact("4", FactKind.STATE, "c", "on", start=6.0),
    ]
    ask = Reasoner(world=World.of(entities, facts)).ask
    for rest in ("and close it", "and then close it", ", close it and then switch it on"):
        assert ask(f"Did they put the tube in the centrifuge {rest}?").answer == "yes"
    assert ask("Is the centrifuge running?").answer == "yes"
    assert ask("Who started the centrifuge?").answer == "person"
