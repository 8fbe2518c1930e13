"""The action parser's rules, on scenes written out by hand."""

import pytest

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.perception.action_parser import ActionParser
from ns_reasoner_ros.perception.scene import (
    LIGHT,
    Change,
    Condition,
    PersonTrack,
    Relation,
    Scene,
    ThingTrack,
)
from ns_reasoner_ros.perception.settings import ActionSettings
from ns_reasoner_ros.world.facts import MISTAKABLE, Entity, FactKind, Span
from ns_reasoner_ros.world.world import World

HOLDING = Relation("p", "holding", "c", 0.95)


def person():
    return PersonTrack(Entity("p", "person"), (0.3, 0.1, 0.5, 0.9), True, 0.0, True)


def cup(condition, since=0.0, *, x=0.5, **more):
    return ThingTrack(
        Entity("c", "cup"), (x, 0.4, x + 0.1, 0.5), condition, since, frozenset({"drink"}), **more
    )


def scene(stamp, *tracks, **more):
    kinds = (PersonTrack, ThingTrack, Relation, Change)
    persons, things, relations, changes = (
        tuple(track for track in tracks if isinstance(track, kind)) for kind in kinds
    )
    return Scene(
        "cam",
        "",
        stamp,
        640,
        480,
        frozenset({"cup"}),
        persons=persons,
        things=things,
        relations=relations,
        changes=changes,
        **more,
    )


def parse(scenes):
    parser, world = ActionParser(ActionSettings()), World()
    for shown in scenes:
        world.apply(parser.update(shown))
    return world.snapshot()


def actions(scenes):
    believed = (
        fact for fact in parse(scenes).facts() if fact.kind is FactKind.ACTION and fact.confidence > 0.5
    )
    return sorted(believed, key=lambda fact: fact.start)


def test_a_cup_is_taken_held_carried_and_put_down():
    table = ThingTrack(Entity("t", "table"), (0, 0.5, 1, 1), Condition.AT_REST, 0.0)
    moved = {"witnessed": 1.0, "handler": "p"}
    take, put = (
        Change("take", "c", 1.0, 1.5, 0.97, "p", "on", "t"),
        Change("put down", "c", 2.2, 2.8, 0.97, "p", "on", "t"),
    )
    found = actions(
        [
            scene(0.0, person(), table, cup(Condition.AT_REST)),
            scene(1.0, person(), table, cup(Condition.HIDDEN, 1.0)),
            scene(1.5, person(), table, cup(Condition.LOOSE, 1.0, **moved), HOLDING, take),
            scene(2.0, person(), table, cup(Condition.LOOSE, 1.0, x=0.1, **moved), HOLDING),
            scene(3.0, person(), table, cup(Condition.AT_REST, 2.8, x=0.1, **moved), put),
        ]
    )
    assert [(fact.predicate, fact.start, fact.end, dict(fact.roles)) for fact in found] == [
        ("take", 0.7, 1.5, {"from": ("t",)}),
        ("hold", 1.0, 2.8, {}),
        ("carry", 2.0, 2.8, {}),
        ("put down", 2.2, 2.8, {"on": ("t",)}),
    ]
    assert {(fact.subject, fact.object) for fact in found} == {("p", "c")}


def test_an_action_never_starts_before_the_watching_did():
    lifted = cup(Condition.LOOSE, 0.1, witnessed=1.0, handler="p"), Change("take", "c", 0.1, 0.5, 0.9, "p")
    (take,) = actions([scene(0.0, person(), cup(Condition.AT_REST)), scene(0.5, person(), *lifted)])
    assert (take.start, take.end) == (0.0, 0.5)


def test_what_shows_in_hands_that_were_empty_was_taken():
    held = cup(Condition.LOOSE, 2.5, handler="p"), HOLDING
    late = [scene(0.0, person()), scene(2.0, person()), scene(3.0, person(), *held)]
    assert [fact.predicate for fact in actions(late)] == ["take", "hold"]
    assert [fact.predicate for fact in actions(late[1:])] == ["hold"]


def test_a_retracted_thing_takes_its_actions_with_it():
    put = cup(Condition.AT_REST, 1.0), Change("put down", "c", 0.5, 1.0, 0.9, "p")
    scenes = [scene(0.0, person()), scene(1.5, person(), *put)]
    assert "put down" in {fact.predicate for fact in actions(scenes)}
    assert actions([*scenes, scene(2.0, person(), retracted=("c",))]) == []


def test_a_cup_that_goes_with_no_hand_in_sight_was_probably_taken_by_someone():
    gone = cup(Condition.GONE, 1.0), Change("take", "c", 1.0, 1.4, 0.6)
    snapshot = parse([scene(0.0, cup(Condition.AT_REST)), scene(1.5, *gone)])
    (take,) = (fact for fact in snapshot.facts() if fact.predicate == "take")
    assert snapshot.entity(take.subject).label == "person"
    assert 0.5 < take.confidence < 0.8


def test_the_first_change_says_how_a_fixture_was_and_it_has_a_state_at_every_moment():
    def fridge(**cues):
        traits = frozenset({"opens", "fixed"})
        return ThingTrack(Entity("f", "fridge"), (0, 0, 0.4, 1), Condition.AT_REST, 0.0, traits, cues=cues)

    scenes = [
        scene(0.0, person(), fridge(open=0.9)),
        scene(2.5, person(), fridge(), Change("open", "f", 1.0, 2.0, 0.9, "p")),
        scene(5.0, person(), fridge(), Change("close", "f", 3.5, 4.5, 0.9, "p")),
    ]
    believed = (fact for fact in parse(scenes).facts() if fact.subject == "f" and fact.confidence > 0.5)
    states = sorted(
        (fact.start, fact.end or 9, fact.predicate) for fact in believed if fact.predicate != "present"
    )
    assert states == [(0.0, 1.0, "closed"), (1.0, 4.5, "open"), (4.5, 9, "closed")]


def test_lights_that_go_out_are_an_event_though_nothing_more_can_be_seen():
    dark = scene(2.0, Change("turn off", LIGHT, 1.0, 1.3, 0.95, "p"), covered=True)
    (fact,) = actions([scene(0.0, person()), scene(1.0, person()), dark])
    assert (fact.subject, fact.predicate, fact.object) == ("p", "turn off", "light")


@pytest.mark.parametrize("interruption", [[], [scene(2.0, covered=True), scene(3.5, covered=True)]])
def test_a_gap_is_unobserved_and_has_no_actions(interruption):
    before = [scene(stamp, person(), cup(Condition.AT_REST)) for stamp in (0.0, 1.0)]
    after = [
        scene(stamp, person(), cup(Condition.GONE, 5.0, witnessed=1.0, handler="p")) for stamp in (5.0, 6.0)
    ]
    assert actions(before + interruption + after) == []
    assert list(parse(before + interruption + after).coverage.observed) == [Span(0, 1), Span(5, 6)]


def test_going_facts_are_repeated_for_a_late_listener():
    parser = ActionParser(ActionSettings())
    updates = [parser.update(scene(stamp, cup(Condition.AT_REST))) for stamp in (0.0, 1.0, 2.0)]
    assert (updates[1].entities, updates[1].facts) == ((), ())
    assert (updates[2].entities, updates[2].facts) == (updates[0].entities, updates[0].facts)
    assert updates[0].facts


def test_a_moment_at_which_a_person_is_mistakable_is_recorded():
    mixed = PersonTrack(Entity("p", "person"), (0.3, 0.1, 0.5, 0.9), True, 0.0, True, cues={MISTAKABLE: 0.5})
    facts = parse([scene(0.0, person()), scene(0.5, mixed), scene(1.0, person())]).facts()
    assert [(fact.start, fact.end, fact.confidence) for fact in facts if fact.predicate == MISTAKABLE] == [
        (0.5, 0.5, 0.5)
    ]


@pytest.mark.parametrize("setting", [{"trained_model": "site"}, {"learned": "actions"}])
def test_a_network_that_is_set_but_not_given_is_refused(setting):
    with pytest.raises(ReasonerError, match="was given no networks"):
        ActionParser(ActionSettings(**setting))
