"""Postures, falls, supports and meals, on a stick figure whose movements are written out by hand."""

import numpy as np
import pytest

from ns_reasoner_ros.perception import skeleton
from ns_reasoner_ros.perception.action_parser import ActionParser
from ns_reasoner_ros.perception.scene import Condition, PersonTrack, Relation, Scene, ThingTrack
from ns_reasoner_ros.perception.settings import ActionSettings
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.world.facts import Entity, FactKind

# Head, shoulders, hips, knees, ankles and hands, seen from the side in a square picture.
STANDING = np.array([(0.5, 0.2), (0.5, 0.3), (0.5, 0.52), (0.5, 0.69), (0.5, 0.86), (0.5, 0.55)])
SITTING = np.array([(0.35, 0.36), (0.35, 0.46), (0.35, 0.68), (0.52, 0.69), (0.5, 0.86), (0.45, 0.66)])
BENDING = np.array([(0.78, 0.64), (0.7, 0.6), (0.5, 0.52), (0.5, 0.69), (0.5, 0.86), (0.7, 0.84)])
PUSH_UP = np.array([(0.9, 0.66), (0.8, 0.68), (0.59, 0.75), (0.43, 0.81), (0.27, 0.86), (0.8, 0.87)])
ON_FLOOR = np.array([(0.1, 0.85), (0.2, 0.85), (0.42, 0.85), (0.59, 0.85), (0.76, 0.86), (0.4, 0.86)])
SAT_ON_FLOOR = np.array([(0.42, 0.53), (0.42, 0.63), (0.42, 0.85), (0.59, 0.84), (0.76, 0.86), (0.5, 0.8)])
ON_BED = ON_FLOOR - (0, 0.22)
HAND_AT_MOUTH = np.vstack([SITTING[:5], (0.37, 0.39)])

BED = ThingTrack(Entity("b", "bed"), (0.05, 0.55, 0.85, 0.86), Condition.AT_REST, 0.0, frozenset({"seat"}))
CUP = ThingTrack(Entity("c", "cup"), (0.3, 0.4, 0.4, 0.5), Condition.LOOSE, 0.0, frozenset({"drink"}))
UPRIGHT, SEATED, LYING = ({"sitting": 0.0, cue: 1.0} for cue in ("upright", "sitting", "lying"))


def track(points, *, posed=True, cues=None):
    joints = np.tile([*points[0], 1.0], (skeleton.JOINTS, 1))
    pairs = (skeleton.SHOULDERS, skeleton.HIPS, skeleton.KNEES, skeleton.ANKLES)
    for pair, point in zip((*pairs, skeleton.WRISTS + skeleton.FOREFINGERS), points[1:], strict=True):
        joints[pair, :2] = point
    box = (*(points.min(axis=0) - 0.05).tolist(), *(points.max(axis=0) + 0.05).tolist())
    seen = tuple(map(tuple, joints.tolist())) if posed else ()
    return PersonTrack(Entity("p", "person"), box, True, 0.0, True, cues=cues or {}, joints=seen)


def scene(stamp, *persons, **more):
    return Scene("cam", "", stamp, 480, 480, frozenset({"person", "bed", "cup"}), persons=persons, **more)


def film(start, *moves, fps=10, posed=True, cues_at=lambda _stamp: None, **more):
    """A second of `start`, then for each move its seconds and its end, and then two still seconds."""
    stamps = np.cumsum([0, 1, *(seconds for seconds, _ in moves), 2])
    keys = np.array([start, start, *(end for _, end in moves), moves[-1][1] if moves else start])
    scenes = []
    for stamp in (np.arange(round(stamps[-1] * fps)) / fps).tolist():
        points = np.apply_along_axis(lambda values, at=stamp: np.interp(at, stamps, values), 0, keys)
        scenes.append(scene(stamp, track(points, posed=posed, cues=cues_at(stamp)), **more))
    return scenes


def watch(scenes):
    parser, reasoner = ActionParser(ActionSettings()), Reasoner()
    for shown in scenes:
        reasoner.world.apply(parser.update(shown))
    return reasoner


def actions(scenes):
    facts = sorted(watch(scenes).world.snapshot().facts(), key=lambda fact: fact.start)
    return [fact for fact in facts if fact.kind is FactKind.ACTION and fact.confidence > 0.5]


def verbs(scenes):
    return [fact.predicate for fact in actions(scenes)]


@pytest.mark.parametrize("fps", [3, 5, 10])
@pytest.mark.parametrize("start", [STANDING, SITTING])
def test_a_fall_is_one_action_and_is_told_within_two_seconds(start, fps):
    (fall,) = actions(film(start, (0.8, ON_FLOOR), fps=fps))
    assert (fall.predicate, dict(fall.roles)) == ("fall", {"on": ("floor",)})
    assert 0.6 <= fall.start < fall.end <= 2.1


def test_a_fall_through_sitting_is_one_fall():
    assert verbs(film(STANDING, (0.5, SAT_ON_FLOOR), (1.2, SAT_ON_FLOOR), (0.5, ON_FLOOR))) == ["fall"]


def test_a_fall_from_a_bed_names_both_places():
    (fall,) = actions(film(SITTING, (0.7, ON_FLOOR), things=(BED,)))
    assert dict(fall.roles) == {"on": ("floor",), "from": ("b",)}


def test_rolling_off_a_bed_is_a_fall():
    (fall,) = actions(film(ON_BED, (0.5, ON_FLOOR), things=(BED,)))
    assert (fall.predicate, dict(fall.roles)) == ("fall", {"on": ("floor",), "from": ("b",)})


def test_with_no_joints_the_box_and_the_cues_show_a_fall_on_a_bed():
    def cues_at(stamp):
        return {0: UPRIGHT, 2: LYING}.get(stamp)

    (fall,) = actions(film(STANDING, (0.8, ON_BED), posed=False, cues_at=cues_at, things=(BED,)))
    assert (fall.predicate, dict(fall.roles)) == ("fall", {"on": ("b",)})


@pytest.mark.parametrize(
    ("start", "moves", "things", "expected"),
    [
        (STANDING, [(4, ON_FLOOR)], (), ["lie down"]),
        (STANDING, [(1, SITTING), (1, SITTING), (1.5, ON_BED)], (BED,), ["sit down", "lie down"]),
        (STANDING, [(1.5, SAT_ON_FLOOR)], (), ["sit down"]),
        (STANDING, [(0.6, SITTING), (2, SITTING), (0.8, STANDING)], (BED,), ["sit down", "stand up"]),
        (STANDING, [(0.6, BENDING), (1, BENDING), (0.6, STANDING)], (), []),
        (STANDING, [(1, PUSH_UP)], (), []),
        (ON_FLOOR, [(0.8, STANDING)], (), ["stand up"]),
    ],
    ids=["lying down", "going to bed", "sitting on the floor", "sitting", "bending", "push-up", "getting up"],
)
def test_what_is_done_on_purpose_is_no_fall(start, moves, things, expected):
    assert verbs(film(start, *moves, things=things)) == expected


def test_an_arm_that_passes_for_a_body_does_not_fall():
    assert "fall" not in verbs(film(STANDING, (0.8, ON_FLOOR), cues_at=lambda _: {"limb": 0.6}))


def test_someone_found_lying_has_not_been_seen_to_fall():
    reasoner = watch(film(ON_FLOOR))
    assert reasoner.ask("Is anyone lying on the floor?").answer == "yes"
    assert reasoner.ask("Did the person fall?").answer == "no"


def test_a_bed_that_was_not_found_is_not_taken_for_the_floor():
    reasoner = watch(film(STANDING, (1, SITTING), (1, SITTING), (2, ON_BED - (0, 0.08))))
    assert reasoner.ask("Is the person lying?").answer == "yes"
    assert reasoner.ask("Is the person lying on the floor?").answer != "yes"


def test_the_floor_is_an_entity_only_once_someone_is_on_it():
    assert watch(film(STANDING)).world.snapshot().entity("floor") is None
    assert watch(film(ON_FLOOR)).world.snapshot().entity("floor").label == "floor"


@pytest.mark.parametrize(
    ("question", "fallen", "seated"),
    [
        ("Did they fall?", "yes", "no"),
        ("Did the person fall over?", "yes", "no"),
        ("Has anyone fallen down?", "yes", "no"),
        ("Did the person fall to the ground?", "yes", "no"),
        ("Did the person fall on the bed?", "no", "no"),
        ("Did the person sit down?", "no", "yes"),
        ("Did the person lie down?", "no", "no"),
        ("Is the person standing?", "no", "no"),
        ("Was the person standing?", "yes", "yes"),
        ("Is the person sitting down?", "no", "yes"),
        ("Is the person lying down?", "yes", "no"),
        ("Is anyone lying on the floor?", "yes", "no"),
        ("Is the person sitting on the floor?", "no", "no"),
        ("Is the person on the floor?", "yes", "no"),
        ("Is the person sitting on the bed?", "no", "yes"),
        ("Is the person lying on the bed?", "no", "no"),
        ("What is the person sitting on?", "nothing", "bed"),
        ("What is the person lying on?", "floor", "nothing"),
        ("Did the bed fall?", "unknown", "unknown"),
        ("Is the bed on the floor?", "unknown", "unknown"),
    ],
)
def test_questions_are_answered_from_these_facts(question, fallen, seated):
    answers = [watch(film(STANDING, (0.8, end), things=(BED,))).ask(question) for end in (ON_FLOOR, SITTING)]
    assert [answer.answer or answer.status.value for answer in answers] == [fallen, seated]


def test_someone_enters_walks_and_leaves():
    walking = film(STANDING - (0.44, 0), (2, STANDING))
    gone = PersonTrack(Entity("p", "person"), (0.4, 0.1, 0.6, 0.9), False, 5.0, True)
    assert verbs([scene(-1.0), *walking, scene(5.0, gone)]) == ["enter", "walk", "leave"]


def test_a_turning_camera_is_neither_a_walk_nor_a_fall():
    shifts = [(0.03 * step, 0.04 * step) for step in range(15)]
    scenes = [
        scene(n / 10, track(STANDING + shift), offset=(-shift[0], -shift[1]))
        for n, shift in enumerate(shifts)
    ]
    assert verbs(scenes) == []


def test_a_new_opinion_of_a_still_body_is_not_sitting_down():
    assert verbs(film(STANDING, posed=False, cues_at=lambda stamp: UPRIGHT if stamp < 1 else SEATED)) == []


@pytest.mark.parametrize(
    ("points", "posed", "cues", "expected"),
    [
        (HAND_AT_MOUTH, True, {"drinking": 0.95, "nothing at mouth": 0.05}, [("drink", "c")]),
        (HAND_AT_MOUTH, True, {"eating": 0.2, "nothing at mouth": 0.8}, [("eat", None)]),
        (HAND_AT_MOUTH, True, {"eating": 0.01, "nothing at mouth": 0.99}, []),
        (SITTING, True, {"drinking": 0.95, "nothing at mouth": 0.05}, []),
        (SITTING, False, {"drinking": 0.95, "nothing at mouth": 0.05}, [("drink", "c")]),
        (SITTING, False, {"eating": 0.8, "nothing at mouth": 0.2}, [("eat", None)]),
        (SITTING, False, {"hand at mouth": 0.5, "nothing at mouth": 0.5}, []),
    ],
)
def test_eating_and_drinking(points, posed, cues, expected):
    eater = track(points, posed=posed, cues={"eating": 0.0, "drinking": 0.0} | cues)
    found = actions([scene(0.0, eater, things=(CUP,), relations=(Relation("p", "holding", "c", 0.95),))])
    assert [(fact.predicate, fact.object) for fact in found if fact.predicate != "hold"] == expected
