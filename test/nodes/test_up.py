"""All nodes in one process, and how processes start and end."""

import signal
import subprocess
import sys

import cv2
import numpy as np
import pytest
from ns_reasoner_interfaces.msg import CameraStatus
from rcl_interfaces.srv import GetParameters

from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.reasoning.answer import Cause, Status
from ns_reasoner_ros.world.facts import Entity, Fact, FactKind
from ns_reasoner_ros.world.memory import Memory
from ns_reasoner_ros.world.settings import MemorySettings

QUESTION = "did the person open the box"


def test_up_takes_a_config_and_remappings_answers_about_a_played_video_and_survives_kill_9(
    graph, tmp_path, write_video
):
    config = tmp_path / "robot.yaml"
    config.write_text(
        "/**:\n  ros__parameters:\n    inference: {backend: cpu}\n    memory: {retention_sec: 600}\n"
        "    actions: {max_gap_sec: 90}  # So that a slow machine leaves no gaps.\n"
    )
    command = ("ns-reasoner", "up", "--config", config, "--memory", tmp_path / "it's: #1.db")
    up = graph.start(*command, ros=("-r", "image:=eye", "-p", "camera:=head"))
    assert graph.ask(QUESTION).cause is Cause.NOT_WATCHING
    request = GetParameters.Request(names=["memory.retention_sec"])
    assert graph.call(GetParameters, "question_service/get_parameters", request).values[0].double_value == 600

    picture = cv2.resize(np.random.default_rng(0).integers(0, 256, (12, 16, 3), np.uint8), (320, 240))
    video = write_video(tmp_path / "wall.mp4", [picture] * 30)
    player = graph.start("ns-reasoner", "play", video, "--to", "eye", "--loop", "--wait", "90")
    statuses = graph.collect(CameraStatus, topics.CAMERA_STATUS, topics.CAMERA_STATUS_QOS)
    graph.until(lambda: statuses and statuses[-1].parsed)
    watched_until = graph.until(lambda: (answer := graph.ask(QUESTION)).answer == "no" and answer.as_of)

    assert statuses[-1].camera == "head"
    assert "ONNX Runtime" in up.output

    graph.until(lambda: graph.health("effect_predictor")["message"] == "Running")

    graph.tell(entities=[Entity("bell", "bell")], facts=[Fact("", FactKind.ACTION, "robot", "take", "bell")])
    up.stop(signal.SIGKILL)
    player.stop()
    again = graph.start(*command)
    graph.await_new_service()
    assert graph.ask("what did the robot take").answer == "bell"
    assert graph.ask(QUESTION, until=watched_until).answer == "no"
    graph.until(lambda: graph.ask(QUESTION, since=watched_until).status is Status.UNKNOWN)
    assert again.stop(signal.SIGINT) == 0
    assert "Traceback" not in up.output + again.output


def test_a_memory_that_is_in_use_gets_one_line(graph, tmp_path):
    with Memory(MemorySettings(file=str(tmp_path / "memory.db"))):
        up = graph.start("ns-reasoner", "up", "--memory", tmp_path / "memory.db")
        assert up.wait() != 0
    (line,) = up.output.splitlines()
    assert "memory.db" in line


def test_a_lifecycle_manager_may_do_the_starting(graph):
    graph.start("action_parser", ros=("-p", "autostart:=false"))
    assert "is not active" in graph.health("action_parser")["message"]
    for transition in ("configure", "activate", "deactivate", "cleanup", "shutdown"):
        assert graph.change_state("action_parser", transition), transition


def test_sigterm_ends_a_node_cleanly_even_while_it_loads(graph):
    statuses = graph.collect(CameraStatus, topics.CAMERA_STATUS, topics.CAMERA_STATUS_QOS)
    parser = graph.start("scene_parser")
    graph.until(lambda: statuses)
    segments = parser.shared_memory()
    assert parser.stop(signal.SIGTERM) == 0
    assert {path.exists() for path in segments} == {False}
    assert "Traceback" not in parser.output


def test_a_signal_that_interrupts_the_handling_of_another_does_no_harm():
    script = """
import signal, sys
from ns_reasoner_ros.nodes.process import ros_context

def signal_again(frame, event, _):
    handler(signal.SIGTERM, frame)
    return signal_again

with ros_context([]) as stopping:
    handler = signal.getsignal(signal.SIGTERM)
    sys.settrace(signal_again)
    handler(signal.SIGTERM, None)
    sys.settrace(None)
    assert stopping.wait(0)
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=90)


def test_a_gpu_that_is_not_there_ends_the_process_with_one_line(graph, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    up = graph.start("ns-reasoner", "up", ros=("-p", "inference.backend:=tensorrt"))
    assert up.wait() != 0
    assert "tensorrt" in up.output.splitlines()[-1].lower()
    assert "Traceback" not in up.output


@pytest.mark.parametrize(
    ("executable", "mistake"),
    [
        ("scene_parser", "actions.max_gap:=1"),
        ("action_parser", "autostart:=3"),
        ("question_service", "watch.x:=3"),
    ],
)
def test_a_bad_parameter_gets_one_line(graph, executable, mistake):
    node = graph.start(executable, ros=("-p", mistake))
    assert node.wait() != 0
    (line,) = node.output.splitlines()
    assert mistake.partition(":=")[0] in line


def test_a_bad_ros_argument_gets_one_line(graph):
    node = graph.start("action_parser", ros=("--misspelt",))
    assert node.wait() != 0
    (line,) = node.output.splitlines()
    assert "--misspelt" in line


def test_without_ros_the_remedy_is_one_line():
    script = "import sys; sys.modules['rclpy'] = None; from ns_reasoner_ros.cli.app import main; main()"
    done = subprocess.run([sys.executable, "-c", script, "up"], capture_output=True, text=True, check=False)
    assert done.returncode != 0
    (line,) = done.stderr.splitlines()
    assert "Source ROS 2, or run `make setup`" in line
