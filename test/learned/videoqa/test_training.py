"""`ns-reasoner train actions` on labelled recordings. Simulated scenes stand in for the image networks."""

import json
import logging
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

from ns_reasoner_ros.cli.app import app
from ns_reasoner_ros.cli.train import shared as train_shared
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.catalog import SIGLIP
from ns_reasoner_ros.inference.model_file import read_model
from ns_reasoner_ros.learned.training.model_folder import write_folder
from ns_reasoner_ros.learned.videoqa.networks import PARTS, Card
from ns_reasoner_ros.learned.videoqa.training import fitting, recordings
from ns_reasoner_ros.learned.videoqa.training.examples import Episode
from ns_reasoner_ros.learned.videoqa.training.simulator.episodes import simulate
from ns_reasoner_ros.perception.scene import Change, Condition, PersonTrack, Scene, ThingTrack
from ns_reasoner_ros.perception.settings import ActionSettings
from ns_reasoner_ros.world.facts import Appearance, Entity, Fact, FactKind
from ns_reasoner_ros.world.file import save_world
from ns_reasoner_ros.world.world import World

TAUGHT = ("stretch", "inspect")
LOOKS = np.random.default_rng(0).normal(size=(2, 768))


def stretch(actor):
    """Only the boxes show it."""
    actor.walk_to(0.3, actor.pose.floor)
    start, pose = actor.now, actor.pose
    actor.move(0.8, width=3 * pose.width)
    actor.move(0.5)
    actor.move(0.8, width=pose.width)
    actor.note(FactKind.ACTION, "stretch", None, start)


def inspect(actor):
    """Only the embeddings show it."""
    actor.walk_to(0.3, actor.pose.floor)
    start = actor.now
    actor.move(3.0)
    actor.note(FactKind.ACTION, "inspect", None, start)
    actor.move(2.0)


def film(seed, acts=(stretch, inspect)):
    episode, random = simulate(f"site {seed}", 40.0, acts), np.random.default_rng(seed)
    spans = [(fact.start, fact.end) for fact in episode.facts if fact.predicate == "inspect"]
    scenes = []
    for scene in episode.scenes:
        is_inspecting = any(start <= scene.stamp <= end for start, end in spans)
        vector = LOOKS[0] + 0.3 * is_inspecting * LOOKS[1] + 0.3 * random.normal(size=768)
        look = Appearance("person1", scene.stamp, "encoder", (vector / np.linalg.norm(vector)).astype("f4"))
        scenes.append(replace(scene, appearances=(look,) * any(person.cues for person in scene.persons)))
    return Episode(scenes, episode.facts)


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def observe(episode, model=""):
    return episode.parsed(ActionSettings(trained_model=str(model)))


def ask(world, question, folder):
    save_world(world, folder / "world.json")
    arguments = ["ask", question, "--from", str(folder / "world.json"), "--json"]
    return json.loads(CliRunner().invoke(app, arguments, catch_exceptions=False).stdout)


@pytest.fixture(scope="module")
def model(tmp_path_factory, write_video):
    folder, scenes = tmp_path_factory.mktemp("site"), {}
    for seed in range(5):
        episode = film(seed)
        rows = [
            f"{fact.start:.2f},{fact.end:.2f},{fact.predicate}ing"
            for fact in episode.facts
            if fact.predicate in TAUGHT
        ]
        (folder / f"run{seed}.csv").write_text("\n".join(["start,end,action", *rows]))
        black = [np.zeros((32, 32, 3), np.uint8)] * (round(episode.scenes[-1].stamp) + 2)
        scenes[write_video(folder / f"run{seed}.mp4", black, fps=1)] = episode.scenes
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fitting, "TEACHING_STEPS", 110)
        patch.setattr(fitting, "PACES", (0.9, 1.1))
        patch.setattr(fitting, "COUNTEREXAMPLE_EPISODES", 10)
        patch.setattr(recordings, "perceive", lambda _reasoner, recording, _listener: scenes[recording.path])
        assert 'Learned "stretch" from' in run("train", "actions", *scenes, "-o", folder / "model")
    return folder / "model"


@pytest.fixture(scope="module")
def unseen(model):
    return [(episode, observe(episode, model)) for episode in map(film, range(100, 108))]


@pytest.mark.parametrize("verb", TAUGHT)
def test_a_taught_action_is_found_in_unseen_episodes(unseen, verb):
    hits = true_count = found_count = 0
    for episode, world in unseen:
        true = [fact for fact in episode.facts if fact.predicate == verb]
        facts = world.snapshot().facts()
        found = [fact for fact in facts if fact.predicate == verb and fact.confidence >= 0.5]
        assert {fact.source for fact in found} <= {"learned"}
        hits += sum(
            any(fact.start < (labelled.start + labelled.end) / 2 < (fact.end or np.inf) for fact in found)
            for labelled in true
        )
        true_count, found_count = true_count + len(true), found_count + len(found)
    assert true_count >= 4
    assert hits >= 0.75 * max(true_count, found_count)


def test_ask_answers_about_a_taught_verb_beside_the_rules(model, tmp_path):
    episode = film(103, [stretch])
    world = observe(episode, model)
    assert ask(world, "Did the person stretch?", tmp_path)["answer"] == "yes"
    assert ask(world, "Did the person inspect anything?", tmp_path)["answer"] == "no"
    assert ask(world, "Did the person walk?", tmp_path)["evidence"][0]["source"] == "camera"
    assert ask(observe(episode), "Did the person stretch?", tmp_path)["status"] != "answered"


def test_embeddings_from_another_network_are_refused(model):
    scenes = [
        replace(scene, appearances=tuple(replace(look, model="other") for look in scene.appearances))
        for scene in film(0).scenes
    ]
    with pytest.raises(ReasonerError, match="embeddings from encoder, and these are from other"):
        observe(Episode(scenes, []), model)


def test_a_true_worlds_relation_is_taught(tmp_path, monkeypatch):
    def gripping(seed):
        episode = simulate(f"grip {seed}")
        facts = [replace(fact, predicate="gripping") for fact in episode.facts if fact.predicate == "holding"]
        return Episode(episode.scenes, facts)

    monkeypatch.setattr(fitting, "TEACHING_STEPS", 50)
    (tmp_path / "actions.onnx").write_text("left by an earlier training")
    models = fitting.train_further([gripping(seed) for seed in range(6)], 0, 2.0, lambda *_: None)
    write_folder(tmp_path, models, PARTS)
    assert read_model(tmp_path, "relations", Card).card.labels == ("gripping",)
    true, found = set(), set()
    for seed in range(10, 13):
        episode = gripping(seed)
        facts = observe(episode, tmp_path).snapshot().facts()
        true |= {(seed, fact.object) for fact in episode.facts}
        found |= {
            (seed, fact.object) for fact in facts if fact.predicate == "gripping" and fact.confidence > 0.8
        }
    assert len(true & found) > len(true ^ found)


def test_a_label_is_tied_to_the_track_that_was_handled(caplog):
    person = PersonTrack(Entity("p", "person"), (0.1, 0.1, 0.4, 0.9), True, 0.0, True)
    far = ThingTrack(Entity("far", "cup"), (0.8, 0.5, 0.9, 0.6), Condition.AT_REST, 0.0)
    held = ThingTrack(Entity("held", "cup"), (0.3, 0.4, 0.4, 0.5), Condition.LOOSE, 0.0)
    scenes = [
        Scene("cam", "", time, 4, 3, frozenset(), persons=(person,), things=(far, held)) for time in range(9)
    ]
    labels = [("pick up", "mug", 1), ("shake", "flask", 4), ("shake", "mug", 50)]
    truth = World.of(
        [Entity("who", "person"), Entity("mug", "mug"), Entity("flask", "spanner")],
        [Fact(str(at), FactKind.ACTION, "who", verb, thing, {}, at, at + 1) for verb, thing, at in labels],
    )
    with caplog.at_level(logging.WARNING):
        facts = recordings.episode_of("run", scenes, truth).facts
    assert [(fact.subject, fact.predicate, fact.object) for fact in facts] == [
        ("p", "take", "held"),
        ("p", "shake", None),
    ]
    assert "no spanner was detected" in caplog.text
    assert '"shake" at 50 s is left out: no person was detected' in caplog.text


def tied(labels, *, namer=None, **last):
    """The things that labels at 3 to 4 s are tied to. `last` is what the scene at 5 s reports."""
    person = PersonTrack(Entity("p", "person"), (0.1, 0.1, 0.4, 0.9), True, 0.0, True)
    things = tuple(
        ThingTrack(Entity(name, label), (left, 0.4, left + 0.1, 0.5), Condition.AT_REST, 0.0)
        for name, label, left in (
            ("toy", "toy", 0.3),
            ("near", "cup", 0.25),
            ("other", "cup", 0.35),
            ("far", "can", 0.9),
        )
    )
    scenes = [
        Scene("cam", "", time, 4, 3, frozenset(), persons=(person,), things=things) for time in range(6)
    ]
    scenes[-1] = replace(scenes[-1], **last)
    facts = [Fact(str(n), FactKind.ACTION, "who", "take", noun, {}, 3, 4) for n, noun in enumerate(labels)]
    truth = World.of([Entity("who", "person"), *(Entity(name, name) for name in set(labels))], facts)
    return [fact.object for fact in recordings.episode_of("run", scenes, truth, namer).facts]


def test_a_labels_object_is_found_under_another_default_name(caplog):
    changes = (Change("take", "toy", 3.2, 3.6, 0.97, "p"),)
    assert tied(["can"]) == ["far"]
    assert tied(["can"], changes=changes) == ["toy"]
    assert 'the can is taken to be the "toy" that changed then' in caplog.text
    assert tied(["cup"], changes=changes) == ["near"]
    assert tied(["coaster"], changes=changes, retracted=("toy",)) == [None]
    view = Appearance("toy", 5.0, SIGLIP.id, np.ones(4, np.float32))
    assert tied(["coaster"], appearances=(view,), namer=lambda _, views: dict.fromkeys(views, 0.9)) == ["toy"]


def test_two_labels_at_once_are_tied_to_two_things():
    assert tied(["cup", "cup"]) == ["near", "other"]


def test_views_of_things_leave_the_axes_of_persons_looks_alone():
    episode = film(0)
    view = Appearance("thing0", 0.0, "encoder", LOOKS[1].astype("f4"))
    viewed = [replace(scene, appearances=(*scene.appearances, view)) for scene in episode.scenes]
    assert fitting.fit_projection([Episode(viewed, [])]) == fitting.fit_projection([episode])


def test_mistakes_are_named_before_any_work(tmp_path, write_video, monkeypatch):
    video = write_video(tmp_path / "run.mp4", [np.zeros((32, 32, 3), np.uint8)] * 4, fps=1)
    with pytest.raises(ReasonerError, match=r"has no labels\. Write them in .*run\.csv"):
        run("train", "actions", video, "-o", tmp_path / "model")
    with pytest.raises(ReasonerError, match=r"run\.mp4 is a file"):
        run("train", "actions", video, "-o", video / "model")
    (tmp_path / "actions.onnx").write_text("precious")
    with pytest.raises(ReasonerError, match="Add --force"):
        run("train", "actions", video, "-o", tmp_path)
    (tmp_path / "run.csv").write_text("start,end,action\n1,2,wave")
    monkeypatch.setattr(recordings, "perceive", lambda *_: [])
    with pytest.raises(ReasonerError, match="No label is of something that a detected person did"):
        run("train", "actions", video, "-o", tmp_path, "--force")
    assert (tmp_path / "actions.onnx").read_text() == "precious"
    monkeypatch.setattr(train_shared, "find_spec", lambda _: None)
    with pytest.raises(ReasonerError, match="pip install torch"):
        run("train", "actions", "-o", tmp_path / "model")
