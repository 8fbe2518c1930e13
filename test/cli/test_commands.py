"""The command line, as a user runs it."""

import json
import re
import subprocess
import sys
from pathlib import Path

import av
import cv2
import pytest

from ns_reasoner_ros.sources.drawn.clip import draw, write_clip

QUESTION = "did the person take the cup before opening the box"


def run(*args, cwd=None):
    command = [Path(sys.executable).with_name("ns-reasoner"), *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd, timeout=600)


def output_of(*args):
    result = run(*args)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    path = tmp_path_factory.mktemp("clip") / "drawn.mp4"
    write_clip(path)
    return path


@pytest.fixture(scope="module")
def world(clip):
    result = run("observe", clip, "-o", clip.with_suffix(".json"))
    assert "Inference runs on" in result.stderr
    return clip.with_suffix(".json")


def test_observe_then_ask_is_the_same_as_asking_the_recording(clip, world):
    direct, stored = (
        json.loads(output_of("ask", QUESTION, "--from", source, "--json")) for source in (clip, world)
    )
    assert direct == stored
    assert (direct["status"], direct["answer"], direct["truth"]) == ("answered", "yes", True)


def test_a_bag_gives_the_same_world_as_its_video(clip, world, write_bag, tmp_path):
    with av.open(str(clip)) as video:
        frames = [(1.7e9 + frame.time, frame.to_ndarray(format="rgb24")) for frame in video.decode(video=0)]
    output_of("observe", write_bag(tmp_path / "bag", {"/camera": frames}), "-o", tmp_path / "bag.json")
    from_video, from_bag = (json.loads(path.read_text()) for path in (world, tmp_path / "bag.json"))
    assert from_bag.pop("time_origin") == 1.7e9
    from_video.pop("time_origin", None)
    assert from_bag == from_video


def test_an_answer_for_a_person_shows_its_evidence(world):
    lines = output_of("ask", "What did the person take?", "--from", world, "--trace").splitlines()
    assert lines[0].startswith("cup  (confidence 0.")
    assert any(" s  " in line and "cup" in line for line in lines)
    assert output_of("ask", "is there a giraffe", "--from", world).startswith("unknown (not looked for)")


def test_a_question_on_a_stored_world_loads_nothing_heavy(tmp_path):
    (tmp_path / "w.json").write_text('{"format": "ns-world/1", "entities": [{"id": "c", "label": "cup"}]}')
    script = (
        "import sys; from ns_reasoner_ros.cli.app import app\n"
        "app(['ask', 'is there a cup', '--from', 'w.json'], standalone_mode=False)\n"
        "assert not {'torch', 'cv2', 'onnxruntime', 'scipy', 'av', 'rclpy'} & set(sys.modules)\n"
        "assert not {'rich.progress', 'ns_reasoner_ros.perception.scene'} & set(sys.modules)"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=tmp_path)
    assert (result.returncode, result.stdout.split()[0]) == (0, "yes"), result.stderr


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["ask", " ", "--from", "bad.json"], "question is empty"),
        (["ask", QUESTION, "--from", "missing.mp4"], "missing.mp4 does not exist"),
        (["ask", QUESTION, "--from", "cut.mp4"], "cut.mp4"),
        (["ask", QUESTION, "--from", "bad.json"], "entities.0.label"),
        (["observe", "cut.mp4", "-o", "world.txt"], "End it in .json"),
        (["observe", "cut.mp4", "-o", "nowhere/world.json"], "no folder nowhere"),
        (["demo", "missing.mp4"], "missing.mp4 does not exist"),
    ],
)
def test_bad_input_gets_one_line(clip, tmp_path, args, cause):
    (tmp_path / "cut.mp4").write_bytes(clip.read_bytes()[:20_000])
    (tmp_path / "bad.json").write_text('{"format": "ns-world/1", "entities": [{"id": "c"}]}')
    result = run(*args, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (1, "")
    (line,) = result.stderr.splitlines()
    assert cause in line


def test_the_demo_answers_through_the_real_nodes(tmp_path):
    printed = output_of("demo", "-o", tmp_path)
    assert "drawn, not filmed" in printed
    lines = printed.splitlines()
    answers = [
        lines[index + 1].split()[0]
        for index, line in enumerate(lines)
        if line.endswith("?") and line[0] != " "
    ]
    assert answers == ["yes", "no", "cup", "1", "no", "unknown"], printed
    assert int(re.search(r"(\d+) parsed", (tmp_path / "nodes.log").read_text())[1]) > 90, (
        "however slow the machine"
    )
    assert cv2.imread(str(tmp_path / "annotated.png")).std() > 20


def test_the_benchmark_reports_speed_stages_and_memory(write_video, tmp_path):
    printed = output_of("bench", write_video(tmp_path / "still.mp4", [draw(0.0)] * 15))
    assert re.search(r"0\.4 s of footage in [\d.]+ s, [\d.]+ times real time", printed)
    shares = re.search(
        r"detector (\d+)%, appearance (\d+)%, features (\d+)%, pose (\d+)%, tracking and actions (\d+)%",
        printed,
    )
    assert 50 < sum(map(int, shares.groups())) <= 200
    assert re.search(r"Peak memory: \d+ MB", printed)
