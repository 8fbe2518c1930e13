"""The shipped networks behind the action parser, and the files that hold them."""

import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import tensorrt_rtx

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.model_file import SHIPPED_DIR, path_of
from ns_reasoner_ros.inference.tensorrt_builder import build_plan
from ns_reasoner_ros.learned.videoqa.features import streams_of
from ns_reasoner_ros.learned.videoqa.networks import PARTS
from ns_reasoner_ros.learned.videoqa.segments import Detection, Segments
from ns_reasoner_ros.learned.videoqa.ticks import CHANGE_COLUMNS, Joints, Resampler
from ns_reasoner_ros.observing import learned_starter
from ns_reasoner_ros.perception.action_parser import ActionParser
from ns_reasoner_ros.perception.actions.ledger import Ledger, action
from ns_reasoner_ros.perception.scene import Change, Condition, PersonTrack, Relation, Scene, ThingTrack
from ns_reasoner_ros.perception.settings import ActionSettings
from ns_reasoner_ros.world.facts import Appearance, Entity, FactKind
from ns_reasoner_ros.world.world import World

ACTION = FactKind.ACTION
BOTH = ActionSettings(learned="both")


def lifting(stamp):
    """A hand takes a cup from a table at 4 s, and puts it back at 9 s."""
    lift = float(np.interp(stamp, (4, 5, 8, 9), (0, 0.25, 0.25, 0)))
    reach = float(np.interp(stamp, (2.5, 3.7, 9.3, 10.5), (0.5, 0, 0, 0.5)))
    hand = (0.42 - reach, 0.45 - lift, 0.56 - reach, 0.63 - lift)
    person = PersonTrack(Entity("p", "person", confidence=0.9), hand, 2.7 < stamp < 10.3, 2.7, False, (hand,))
    box, entity = (0.48, 0.5 - lift, 0.56, 0.7 - lift), Entity("c", "cup", confidence=0.9)
    cup = ThingTrack(entity, box, Condition.AT_REST, 0.0, frozenset({"drink"}))
    if 4 <= stamp < 9.5:
        condition = Condition.HIDDEN if stamp < 4.4 else Condition.LOOSE
        cup = replace(cup, condition=condition, since=4.0, witnessed=float(stamp >= 4.4), handler="p")
    elif stamp >= 9.5:
        cup = replace(cup, since=9.0, witnessed=1.0, handler="p" if stamp < 11 else "")
    table = ThingTrack(Entity("t", "table"), (0, 0.4, 1, 1), Condition.AT_REST, 0.0, frozenset({"fixed"}))
    on_table = (Relation("c", "on", "t", 0.8),) * (cup.condition is not Condition.LOOSE)
    labels = frozenset({"cup", "table"})
    return Scene(
        "cam", "", stamp, 640, 480, labels, persons=(person,), things=(cup, table), relations=on_table
    )


def lifted(stamps):
    """With each change in the first scene that shows it."""
    changes = [
        (4.4, Change("take", "c", 4.0, 4.3, 0.97, "p")),
        (9.5, Change("put down", "c", 8.4, 9.0, 0.97, "p")),
    ]
    return [
        replace(
            lifting(stamp),
            changes=tuple(change for at, change in changes if before < at <= stamp < before + 3),
        )
        for before, stamp in pairwise([0.0, *stamps])
    ]


def believed(scenes, settings=BOTH):
    parser, world = ActionParser(settings, start_learned=learned_starter(settings)), World()
    for scene in scenes:
        world.apply(parser.update(scene))
    return [fact for fact in world.snapshot().facts() if fact.confidence >= 0.5]


def one(facts, predicate):
    (fact,) = (fact for fact in facts if fact.predicate == predicate)
    return fact


def test_weights_of_version_1_still_work(released_weights):
    facts = believed(
        lifted(np.arange(0, 14, 0.1).tolist()),
        ActionSettings(trained_model=str(released_weights), learned="both"),
    )
    assert [one(facts, word).start for word in ("take", "holding")] == pytest.approx([4, 4], abs=1)


@pytest.mark.parametrize("periods", [(0.1,), (0.05, 0.5, 0.15)])
def test_a_take_a_hold_and_a_put_down_at_any_frame_rate(periods):
    stamps = np.cumsum(periods * round(14 / sum(periods))) - periods[0]
    facts = believed(lifted(stamps.tolist()))
    take, holding, put_down = (one(facts, word) for word in ("take", "holding", "put down"))
    assert {(fact.subject, fact.object, fact.source) for fact in (take, holding, put_down)} == {
        ("p", "c", "learned")
    }
    assert (take.start, holding.start, holding.end, put_down.end) == pytest.approx((4, 4, 9, 9), abs=1)
    assert (take.roles, put_down.roles) == ({"from": ("t",)}, {"on": ("t",)})


def test_each_network_is_chosen_apart():
    scenes = lifted([step / 5 for step in range(40)])
    scenes[22:] = [replace(fact, relations=(Relation("p", "holding", "c", 0.9),)) for fact in scenes[22:]]
    for choice, sources in (("relations", ("learned", "camera")), ("actions", ("camera", "learned"))):
        facts = believed(scenes, ActionSettings(learned=choice))
        assert (one(facts, "holding").source, one(facts, "take").source) == sources


def test_what_changed_in_a_gap_is_no_action():
    stamps = [step / 5 for step in (*range(15), *range(60, 70))]
    assert {"take", "put down"}.isdisjoint(fact.predicate for fact in believed(lifted(stamps)))


def test_ticks_are_steady_and_keep_the_cues_of_skipped_frames():
    resampler, scenes = Resampler(), [lifting(stamp) for stamp in (3.0, 3.05, 3.24, 3.9)]
    scenes[1] = replace(scenes[1], persons=(replace(scenes[1].persons[0], cues={"sitting": 0.625}),))
    ticks = [tick for scene in scenes for tick in resampler.update(scene)]
    assert [tick.stamp for tick in ticks] == [3.0, 3.25, 3.5, 3.75]
    assert [0.625 in tick.persons["p"] for tick in ticks] == [False, True, True, True]


def features(scenes):
    resampler = Resampler()
    return streams_of([tick for scene in scenes for tick in resampler.update(scene)], "p")


def test_weights_of_version_1_are_given_neither_joints_nor_changes(released_weights):
    stamps, settings = np.arange(0, 14, 0.1).tolist(), ActionSettings(trained_model=str(released_weights))
    with_them = [posed(scene, 0.3) for scene in lifted(stamps)]
    told, untold = (
        [
            (fact.predicate, fact.start, fact.end, fact.confidence)
            for fact in believed(scenes, settings)
            if fact.kind is ACTION and fact.source == "learned"
        ]
        for scenes in (with_them, map(lifting, stamps))
    )
    assert told == untold != []


def posed(scene, shoulders):
    joints = [(0.5, shoulders, 1.0)] * 23 + [(0.5, 0.6, 1.0)] * 10
    return replace(scene, persons=(replace(scene.persons[0], joints=tuple(joints)),))


def test_joints_give_speeds_and_stand_until_the_person_is_hidden():
    joints, still = Joints(), lifting(6.0)
    for stamp, shoulders in ((6.0, 0.2), (6.25, 0.3)):
        joints.update(posed(replace(still, stamp=stamp), shoulders))
    assert joints.row("p", 6.25)[:5] == pytest.approx((1, 1, 1, 0, 1))
    joints.update(replace(still, stamp=9.0))
    assert joints.row("p", 9.0)[:5] == pytest.approx((1, np.exp(-2.75), 0, 0, 1))
    joints.update(replace(still, stamp=9.1, persons=(replace(still.persons[0], is_hidden=True),)))
    assert not any(joints.row("p", 9.1))


@pytest.mark.parametrize(("handler", "is_heard"), [("p", True), ("", True), ("another", False)])
def test_a_change_reaches_its_handlers_streams_with_its_times(handler, is_heard):
    change = Change("put down", "c", 3.0, 4.5, 0.9, handler, "in", "t")
    streams = features([replace(lifting(6.0), changes=(change,))])
    alone, cup, table = streams.geometry[:, 0, -CHANGE_COLUMNS:]
    expected = is_heard * np.array([0, 0.9, 0, 0, 0, 1, 0.5, bool(handler), 1, 0])
    assert alone == pytest.approx(expected) == cup
    assert (table[1], table[-1]) == pytest.approx((-0.9 * is_heard, float(is_heard)))


def test_a_things_view_is_not_a_persons_look():
    looks = tuple(Appearance(name, 6.0, "encoder", np.ones(4, np.float32)) for name in "pc")
    (tick,) = Resampler().update(replace(lifting(6.0), appearances=looks))
    assert list(tick.looks) == ["p"]


def test_an_opening_that_shows_late_is_dated_by_its_change():
    door = ThingTrack(
        Entity("d", "drawer"),
        (0.3, 0.4, 0.7, 0.7),
        Condition.AT_REST,
        0.0,
        frozenset({"fixed", "container", "opens"}),
    )
    scenes = [replace(lifting(step / 10), things=(door,), relations=()) for step in range(100)]
    assert {"open", "close"}.isdisjoint(fact.predicate for fact in believed(scenes))
    scenes[65] = replace(scenes[65], changes=(Change("open", "d", 4.0, 5.0, 0.97, "p"),))
    opening = one([fact for fact in believed(scenes) if fact.kind is ACTION], "open")
    assert (opening.object, opening.source) == ("d", "learned")
    assert (opening.start, opening.end) == pytest.approx((4, 5), abs=1)


def test_a_change_that_only_the_end_of_a_recording_concludes_is_found():
    scenes = lifted([step / 10 for step in range(92)])
    scenes.append(replace(lifted([9.4, 9.5])[1], stamp=9.1))
    put_down = one(believed(scenes), "put down")
    assert 8 < put_down.start < put_down.end <= 9.1


def test_what_was_learned_of_a_retracted_thing_goes_with_it():
    scenes = lifted([step / 10 for step in range(90)])
    scenes[55:] = [replace(scene, things=scene.things[1:]) for scene in scenes[55:]]
    scenes[55] = replace(scenes[55], retracted=("c",))
    parser = ActionParser(BOTH, start_learned=learned_starter(BOTH))
    updates = [parser.update(scene) for scene in scenes]
    said = {fact.id for update in updates for fact in update.facts if fact.predicate == "take"}
    assert said
    assert said <= set(updates[55].retracted)
    assert not [fact for update in updates[55:] for fact in update.facts if "c" in fact.participants]


def test_detections_become_one_fact_for_each_repeat_and_a_stray_one_is_weak():
    ledger = Ledger("", 0.1)
    segments = Segments(ledger)
    for start, ticks in ((1.0, 6), (4.0, 6), (8.0, 1)):
        for now in (start + 0.5 + tick / 4 for tick in range(ticks)):
            segments.update([Detection(action("p", "wave", None, 0.9), start, min(now, start + 1))], now)
    assert [fact.start for fact in segments.going] == [8.0]
    segments.close()
    facts, _ = ledger.take_news(with_going=False)
    assert [(fact.start, round(fact.end, 1), fact.confidence) for fact in facts] == [
        (1, 2, 0.9),
        (4, 5, 0.9),
        (8, 8.5, 0.3),
    ]


def flipped(content):
    middle = len(content) // 2
    return content[:middle] + bytes([content[middle] ^ 1]) + content[middle + 1 :]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda content: content[: len(content) // 2], "is damaged"),
        (lambda _: b"", "is damaged"),
        (flipped, "is damaged"),
        (lambda content: content.replace(b"put down", b"put dawn"), "is damaged: its checksum"),
        (
            lambda content: content.replace(b"ns-learned/1", b"ns-learned/2"),
            "has the format ns-learned/2.*Update",
        ),
        (lambda _: path_of(SHIPPED_DIR, "relations").read_bytes(), "holds the network for relations"),
    ],
)
def test_a_damaged_or_newer_model_is_refused_by_name(tmp_path, spoil, message):
    path_of(tmp_path, "actions").write_bytes(spoil(path_of(SHIPPED_DIR, "actions").read_bytes()))
    with pytest.raises(ReasonerError, match=rf"actions\.onnx {message}"):
        believed([lifting(0.0)], ActionSettings(trained_model=str(tmp_path)))


def test_models_load_with_the_first_scene(tmp_path):
    settings, own = (
        ActionSettings(trained_model=str(tmp_path), learned="actions"),
        ActionSettings(trained_model=str(tmp_path)),
    )
    parser = ActionParser(settings, start_learned=learned_starter(settings))
    with pytest.raises(ReasonerError, match="There is no trained model in"):
        ActionParser(own, start_learned=learned_starter(own)).update(lifting(0.0))
    shutil.copy(path_of(SHIPPED_DIR, "actions"), tmp_path)
    updates = [parser.update(scene) for scene in lifted([step / 5 for step in range(40)])]
    assert len({fact.id for update in updates for fact in update.facts if fact.predicate == "take"}) == 1


def test_running_needs_no_torch():
    program = """
import sys
from ns_reasoner_ros.observing import learned_starter
from ns_reasoner_ros.perception.action_parser import ActionParser, ActionSettings, Scene
settings = ActionSettings(learned="both")
ActionParser(settings, start_learned=learned_starter(settings)).update(
    Scene("cam", "", 0.0, 4, 3, frozenset())
)
print("onnxruntime" in sys.modules, "torch" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["True", "False"]


@pytest.mark.parametrize("part", PARTS)
def test_tensorrt_builds_the_shipped_graphs(part):
    graph = path_of(SHIPPED_DIR, part)
    assert len(build_plan(tensorrt_rtx, graph, "fp32", {})) > graph.stat().st_size / 3
