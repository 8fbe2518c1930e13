from dataclasses import replace

import pytest

from ns_reasoner_ros.effects.present import state_at
from ns_reasoner_ros.world.facts import OUT_OF_VIEW, PRESENT, Entity, Fact, FactKind, Sighting
from ns_reasoner_ros.world.parts import present_of

WHERE = "Where is the cup?"
ON_COASTER = Fact("told", FactKind.RELATION, "cup", "on", "coaster")


@pytest.fixture
def kitchen(kitchen):
    kitchen.tell(entities=(Entity("coaster", "coaster"), Entity("k", "kitchen")))
    return kitchen


def supports(kitchen):
    """As questions, `get_state` and the effect predictor have it."""
    places = ("counter", "coaster")
    asked = [place for place in places if kitchen.said(f"Is the cup on the {place}?") == "yes"]
    facts = present_of(kitchen.world.snapshot()).snapshot().facts()
    stated = [fact.object for fact in facts if fact.predicate == "on" and fact.end is None]
    simulated = [atom.object for atom in state_at(kitchen.world.snapshot()).facts if atom.predicate == "on"]
    assert asked == stated == simulated
    return asked


@pytest.mark.parametrize("wait_sec", [0, 5])
def test_what_is_told_replaces_what_was_seen_until_the_thing_is_seen_elsewhere(kitchen, wait_sec):
    kitchen.now += 0.4  # Frames lag behind.
    kitchen.tell(ON_COASTER)
    kitchen.wait(wait_sec)
    assert (kitchen.said(WHERE), supports(kitchen)) == ("on the coaster", ["coaster"])
    assert kitchen.said(WHERE, until=5) == "on the counter"
    kitchen.wait(5)
    kitchen.end("cup", "on")
    kitchen.begin(FactKind.RELATION, "cup", "on", "counter")
    kitchen.wait(1)
    assert (kitchen.said(WHERE), supports(kitchen)) == ("on the counter", ["counter"])


def test_the_cameras_word_holds_again_once_the_telling_is_retracted(kitchen):
    kitchen.tell(ON_COASTER)
    kitchen.tell(retracted=("told",))
    kitchen.wait(2)
    assert supports(kitchen) == ["counter"]


def test_a_room_contradicts_no_support(kitchen):
    kitchen.tell(Fact("", FactKind.RELATION, "cup", "in", "k"))
    kitchen.wait(2)
    assert (supports(kitchen), kitchen.said("Is the cup in the kitchen?")) == (["counter"], "yes")


@pytest.mark.parametrize("how", ["gone", "going", "out of view"])
def test_a_thing_that_cannot_be_seen_is_where_it_is_told_to_be(kitchen, how):
    if how == "gone":
        kitchen.end("cup", PRESENT)
    if how == "out of view":
        kitchen.begin(FactKind.STATE, "cup", OUT_OF_VIEW)
    kitchen.wait(2)
    kitchen.tell(ON_COASTER)
    kitchen.wait(1)
    if how == "going":
        kitchen.end("cup", PRESENT)
    kitchen.wait(5)
    assert kitchen.said(WHERE) == "on the coaster"
    kitchen.tell(replace(ON_COASTER, end=kitchen.now))
    kitchen.wait(5)
    assert kitchen.said(WHERE) == "out of view"


def test_a_told_putting_down_says_where_it_is(kitchen):
    kitchen.tell(Fact("", FactKind.ACTION, "robot", "put down", "cup", {"on": ("coaster",)}))
    kitchen.wait(2)
    assert (kitchen.said(WHERE), supports(kitchen)) == ("on the coaster", ["coaster"])


def test_the_later_state_holds(kitchen):
    kitchen.tell(Fact("", FactKind.STATE, "box", "open"))
    kitchen.wait(2)
    assert [kitchen.said(f"Is the box {state}?") for state in ("open", "closed")] == ["yes", "no"]
    kitchen.end("box", "closed")
    kitchen.begin(FactKind.STATE, "box", "closed")
    kitchen.wait(2)
    assert [kitchen.said(f"Is the box {state}?") for state in ("open", "closed")] == ["no", "yes"]


def test_the_later_position_holds(kitchen):
    def see_at(position):
        kitchen.wait(1)
        kitchen.frame(sightings=(Sighting("cup", kitchen.now, "front", (0, 0, 1, 1), position),))

    def positions():
        return kitchen.ask(WHERE).entities[0].position, kitchen.world.snapshot().entity("cup").position

    see_at((1, 1, 1))
    kitchen.wait(1)
    kitchen.tell(entities=(Entity("cup", "", position=(2, 2, 2)),))
    assert positions() == ((2, 2, 2),) * 2
    see_at((3, 3, 3))
    assert positions() == ((3, 3, 3),) * 2


def test_being_told_of_is_not_being_seen(kitchen):
    kitchen.end("cup", PRESENT)
    kitchen.wait(2)
    kitchen.tell(ON_COASTER)
    kitchen.wait(20)
    assert kitchen.said("When was the cup last seen?") == "9 s"
