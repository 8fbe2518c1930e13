"""`ns-reasoner train compare-teaching`. Simulated scenes stand in for the image networks."""

import json
import re
import shutil

import numpy as np
import pytest
from typer.testing import CliRunner

from ns_reasoner_ros.cli.app import app
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.learned.hostr.training import fitting as hostr
from ns_reasoner_ros.learned.videoqa.training import fitting as videoqa
from ns_reasoner_ros.learned.videoqa.training import recordings
from ns_reasoner_ros.learned.videoqa.training.simulator.episodes import simulate
from ns_reasoner_ros.world.facts import FactKind

QUESTION = "Was the warm-up done properly?"


def stretch(actor):
    actor.walk_to(0.3, actor.pose.floor)
    start, width = actor.now, actor.pose.width
    actor.move(0.8, width=3 * width)
    actor.move(0.5)
    actor.move(0.8, width=width)
    actor.note(FactKind.ACTION, "stretch", None, start)


def compare(folder, cases):
    lines = (json.dumps({"id": number, **case}) for number, case in enumerate(cases))
    (folder / "cases.jsonl").write_text("\n".join(lines))
    arguments = ["train", "compare-teaching", str(folder / "cases.jsonl")]
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def figures(report, title):
    (line,) = (row for row in report.splitlines() if row.strip().startswith(title))
    return [int(figure) for figure in re.findall(r"\d+", line)]


@pytest.fixture
def site(tmp_path, write_video, monkeypatch):
    episodes = {f"run{seed}.mp4": simulate(f"site {seed}", 40.0, [stretch]) for seed in range(3)}
    for shade, (name, episode) in enumerate(episodes.items()):
        frames = [np.full((32, 32, 3), 50 * shade, np.uint8)] * (round(episode.scenes[-1].stamp) + 2)
        write_video(tmp_path / name, frames, fps=1)
    monkeypatch.setattr(recordings, "perceive", lambda _, recording, __: episodes[recording.path.name].scenes)
    return episodes


def spied(monkeypatch, module, name):
    """What each call of a training was given to learn from."""
    given, train = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda data, *rest: given.append(data) or train(data, *rest))
    return given


def test_each_recordings_actions_are_found_by_what_the_others_taught(site, tmp_path, monkeypatch):
    monkeypatch.setattr(videoqa, "TEACHING_STEPS", 80)
    monkeypatch.setattr(videoqa, "PACES", (1.0,))
    monkeypatch.setattr(videoqa, "COUNTEREXAMPLE_EPISODES", 5)
    given = spied(monkeypatch, videoqa, "train_further")
    for name, episode in site.items():
        rows = [
            f"{fact.start:.2f},{fact.end:.2f},stretch"
            for fact in episode.facts
            if fact.predicate == "stretch"
        ]
        (tmp_path / name).with_suffix(".csv").write_text("\n".join(["start,end,action", *rows]))
    cases = [{"source": name, "question": "Did the person stretch?", "answer": "yes"} for name in site]
    report = compare(tmp_path, cases)
    for left_out, taught in zip(site.values(), given, strict=True):
        assert [episode.scenes for episode in taught] == [
            episode.scenes for episode in site.values() if episode is not left_out
        ]
    assert figures(report, "cases") == [0, 0, 3, 3, 0, 0]
    labelled, untaught, _, found, _ = figures(report, "stretch")
    assert untaught == 0 < labelled / 2 < found


def test_each_recordings_questions_are_answered_by_what_the_others_taught(site, tmp_path, monkeypatch):
    monkeypatch.setattr(hostr, "FOLDS", 2)
    monkeypatch.setattr(hostr, "MAX_STEPS", 3)
    given = spied(monkeypatch, hostr, "train_answerer")
    cases = [
        {
            "source": name,
            "question": QUESTION,
            "answer": ("yes", "no")[number % 2],
            "window": [4 * number, 4 * number + 3],
        }
        for name in site
        for number in range(6)
    ]
    report = compare(tmp_path, cases)
    assert [{*site} - {example.case.source for example in group} for (group,) in given] == [
        {name} for name in site
    ]
    assert "taught answers" in report
    assert "taught actions" not in report
    assert sum(figures(report, "cases")) == 3 * len(cases)


def test_what_cannot_be_compared_is_refused(site, tmp_path):
    shutil.copy(tmp_path / "run0.mp4", tmp_path / "copy.mp4")
    for sources, message in (
        (["run0.mp4"], "takes at least two"),
        (["run0.mp4", "copy.mp4"], "is a copy of"),
        (list(site), "nothing to learn"),
    ):
        with pytest.raises(ReasonerError, match=message):
            compare(tmp_path, [{"source": name, "question": QUESTION, "answer": "yes"} for name in sources])
