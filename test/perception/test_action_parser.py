"""The action parser's rules, on scenes written out by hand."""

import pytest

from ns_reasoner_ros.perception.action_parser import ActionParser
from ns_reasoner_ros.perception.scene import Condition, PersonTrack, Relation, Scene, ThingTrack
from ns_reasoner_ros.perception.settings import ActionSettings
from ns_reasoner_ros.world.facts import Entity, FactKind, Span
from ns_reasoner_ros.world.world import World

UPRIGHT, SITTING = {"upright": 0.95, "sitting": 0.05}, {"upright": 0.05, "sitting": 0.95}
HOLDING = Relation("p", "holding", "c", 0.95)


def person(x=0.3, top=0.1, *, present=True, since=0.0, cues=None):
    return PersonTrack(Entity("p", "person"), (x, top, x + 0.2, 0.9), present, since, True, cues=cues or {})


def cup(condition, since=0.0, *, x=0.5, **more):
    return ThingTrack(
        Entity("c", "cup"), (x, 0.4, x + 0.1, 0.5), condition, since, frozenset({"drink"}), **more
    )


def scene(stamp, *tracks, **more):
    kinds = (PersonTrack, ThingTrack, Relation)
    persons, things, relations = (tuple(each for each in tracks if isinstance(each, kind)) for kind in kinds)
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
        **more,
    )


def parse(scenes):
    parser, world = ActionParser(ActionSettings()), World()
    for each in scenes:
        world.apply(parser.update(each))
    return world.snapshot()


def actions(scenes):
    believed = (
        each for each in parse(scenes).facts() if each.kind is FactKind.ACTION and each.confidence > 0.5
    )
    return sorted(believed, key=lambda fact: fact.start)


def test_a_cup_is_taken_held_carried_and_put_down():
    table = ThingTrack(Entity("t", "table"), (0, 0.5, 1, 1), Condition.AT_REST, 0.0)
    on_table = Relation("c", "on", "t", 0.8)
    moved = {"witnessed": 1.0, "handler": "p"}
    found = actions(
        [
            scene(0.0, person(), table, cup(Condition.AT_REST), on_table),
            scene(1.0, person(), table, cup(Condition.HIDDEN, 1.0)),
            scene(1.5, person(), table, cup(Condition.LOOSE, 1.0, **moved), HOLDING),
            scene(2.0, person(), table, cup(Condition.LOOSE, 1.0, x=0.1, **moved), HOLDING),
            scene(3.0, person(), table, cup(Condition.AT_REST, 2.8, x=0.1, **moved), on_table),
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
    lifted = cup(Condition.LOOSE, 0.1, witnessed=1.0, handler="p")
    (take,) = actions([scene(0.0, person(), cup(Condition.AT_REST)), scene(0.5, person(), lifted)])
    assert (take.start, take.end) == (0.0, 0.5)


def test_what_was_lying_behind_a_person_was_never_held():
    loose = cup(Condition.LOOSE, 2.0, handler="p")
    scenes = [scene(0.0, person()), scene(1.5, person()), scene(2.0, person(), loose, HOLDING)]
    assert {fact.predicate for fact in actions(scenes)} == {"take", "hold"}
    assert actions([*scenes, scene(3.0, person(), cup(Condition.AT_REST))]) == []


def test_a_cup_that_goes_with_no_hand_detected_was_probably_taken_by_someone():
    gone = cup(Condition.GONE, 1.0, witnessed=1.0)
    snapshot = parse([scene(0.0, cup(Condition.AT_REST)), scene(1.5, gone)])
    (take,) = (fact for fact in snapshot.facts() if fact.predicate == "take")
    assert snapshot.entity(take.subject).label == "person"
    assert 0.5 < take.confidence < 0.8


@pytest.mark.parametrize("interruption", [[], [scene(2.0, covered=True), scene(3.5, covered=True)]])
def test_a_gap_is_unobserved_and_has_no_actions(interruption):
    before = [scene(stamp, person(), cup(Condition.AT_REST)) for stamp in (0.0, 1.0)]
    after = [
        scene(stamp, person(), cup(Condition.GONE, 5.0, witnessed=1.0, handler="p")) for stamp in (5.0, 6.0)
    ]
    assert actions(before + interruption + after) == []
    assert list(parse(before + interruption + after).coverage.observed) == [Span(0, 1), Span(5, 6)]


def test_someone_enters_walks_sits_down_stands_up_and_leaves():
    scenes = [scene(0.0)]
    scenes += [scene(1 + step / 2, person(0.1 * step, since=1.0, cues=UPRIGHT)) for step in range(5)]
    scenes += [scene(stamp, person(0.4, 0.35, since=1.0, cues=SITTING)) for stamp in (4.0, 5.0, 6.0)]
    scenes += [scene(stamp, person(0.4, since=1.0, cues=UPRIGHT)) for stamp in (7.0, 8.0)]
    scenes += [scene(9.0, person(0.79, present=False, since=8.5))]
    assert [fact.predicate for fact in actions(scenes)] == ["enter", "walk", "sit down", "stand up", "leave"]


def test_a_turning_camera_is_not_a_walking_person():
    assert (
        actions([scene(step / 2, person(0.1 * step), offset=(-0.1 * step, 0.0)) for step in range(6)]) == []
    )


def test_a_new_opinion_of_a_still_body_is_not_sitting_down():
    assert actions([scene(stamp, person(cues=UPRIGHT if stamp < 3 else SITTING)) for stamp in range(7)]) == []


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        ({"drinking": 0.95, "nothing at mouth": 0.05}, [("drink", "c")]),
        ({"eating": 0.8, "nothing at mouth": 0.2}, [("eat", None)]),
        ({"hand at mouth": 0.5, "nothing at mouth": 0.5, "hand rose": 1.0}, [("eat", None)]),
        ({"hand at mouth": 0.5, "nothing at mouth": 0.5}, []),
    ],
)
def test_eating_and_drinking(cues, expected):
    eater = person(cues={"eating": 0.0, "drinking": 0.0} | cues)
    found = actions([scene(0.0, eater, cup(Condition.LOOSE, handler="p"), HOLDING)])
    assert [(fact.predicate, fact.object) for fact in found if fact.predicate != "hold"] == expected


def test_going_facts_are_repeated_for_a_late_listener():
    parser = ActionParser(ActionSettings())
    updates = [parser.update(scene(stamp, cup(Condition.AT_REST))) for stamp in (0.0, 1.0, 2.0)]
    assert (updates[1].entities, updates[1].facts) == ((), ())
    assert (updates[2].entities, updates[2].facts) == (updates[0].entities, updates[0].facts)
    assert updates[0].facts
