import os
import shutil
import time
from pathlib import Path

import numpy as np
import pytest

from ns_reasoner_ros.evaluation import cache
from ns_reasoner_ros.evaluation.cases import Recording
from ns_reasoner_ros.evaluation.observer import Observer
from ns_reasoner_ros.settings import Settings


@pytest.fixture
def perceives(perception, clip):
    """Whether a new run with these settings has to perceive the recording."""

    def run(path=clip, topic=None, **settings):
        before = len(perception.calls)
        world = Observer(Settings(**settings)).world_of(Recording(path, topic))
        assert [fact.predicate for fact in world.snapshot().facts()] == ["take"]
        return len(perception.calls) > before

    return run


def test_the_key_is_the_content_and_not_the_name(perceives, clip, write_video):
    assert perceives()
    assert not perceives(Path(shutil.copy(clip, "renamed.mp4")))
    write_video(clip, [np.zeros((48, 64, 3), np.uint8)] * 30, fps=10)
    assert perceives()


def test_each_camera_of_a_bag_has_its_own_world(perceives, write_bag, tmp_path):
    frames = [(1.0, np.zeros((8, 8, 3), np.uint8))]
    bag = write_bag(tmp_path / "bag", {"/left": frames, "/right": frames})
    assert [perceives(bag, topic) for topic in ("/left", "/right")] == [True, True]
    (bag / "notes.txt").write_text("not a part of the recording")
    assert not perceives(bag / "metadata.yaml", "/left")


def test_only_settings_that_affect_perception_count(perceives):
    assert perceives()
    assert not perceives(answers={"min_confidence": 0.9})
    assert perceives(scene={"min_thing_score": 0.3})
    assert perceives(actions={"min_confidence": 0.5})


def test_another_vocabulary_model_or_parser_perceives_again(perceives, perception, tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "CODE_FOLDERS", [tmp_path / "perception"])
    parser, words = tmp_path / "perception" / "parser.py", tmp_path / "words.yaml"
    parser.parent.mkdir()
    changes = [
        lambda: words.write_text("labels: [cup]"),
        lambda: words.write_text("labels: [can]"),
        lambda: setattr(perception, "model", "def456"),
        lambda: parser.write_text("SPEED = 1"),
        lambda: parser.write_text("SPEED = 2"),
    ]
    for change in changes:
        change()
        assert [perceives(scene={"vocabulary": str(words)}) for _ in range(2)] == [True, False]


def test_a_changed_file_behind_a_setting_perceives_again(perceives, tmp_path):
    (tmp_path / "parts.yaml").write_text("labels: {kx3: {examples: [kx3.png]}}")
    for name, settings in {
        "zones.yaml": {"space": {"zones": str(tmp_path / "zones.yaml")}},
        "own.onnx": {"scene": {"detector": str(tmp_path / "own.onnx"), "labels": ["cup"]}},
        "kx3.png": {"scene": {"vocabulary": str(tmp_path / "parts.yaml")}},
        "actions.onnx": {"actions": {"trained_model": str(tmp_path)}},
    }.items():
        for content in ("old", "new"):
            (tmp_path / name).write_text(content)
            assert [perceives(**settings), perceives(**settings)] == [True, False]


def test_a_damaged_or_unwritable_cache_only_costs_time(perceives, tmp_path):
    assert perceives()
    (entry,) = (tmp_path / "cache").rglob("*.json")
    entry.write_text("{")
    assert [perceives(), perceives()] == [True, False]
    shutil.rmtree(entry.parent)
    entry.parent.write_text("a file in the folder's place")
    assert [perceives(), perceives()] == [True, True]


def test_without_the_cache_each_source_is_perceived_once_a_run(cli, clip, perception, write_cases, tmp_path):
    cases = write_cases("clip.mp4", ("Was there a cup?", "yes"), ("Any cups?", "yes", {"source": str(clip)}))
    for _ in range(2):
        assert cli("eval", cases, "--no-cache").code == 0
    assert len(perception.calls) == 2
    assert not (tmp_path / "cache").exists()


def test_the_cache_is_private_and_bounded_in_age_and_size(perceives, monkeypatch):
    assert perceives()
    folder = Path("cache/ns_reasoner/worlds")
    (world,) = folder.iterdir()
    assert [path.stat().st_mode & 0o777 for path in (folder, world)] == [0o700, 0o600]
    os.utime(world, (0, time.time() - cache.MAX_AGE_SEC - 1))
    assert perceives()
    monkeypatch.setattr(cache, "MAX_BYTES", 1.5 * world.stat().st_size)
    os.utime(world, (0, time.time() - 10))
    assert perceives(scene={"labels": ["wrench"]})
    assert (len(list(folder.iterdir())), world.exists()) == (1, False)
