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

QUESTION = "did the person open the box"


def test_up_takes_a_config_and_remappings_answers_about_a_played_video_and_stops(
    graph, tmp_path, write_video
):
    config = tmp_path / "robot.yaml"
    config.write_text(
        "/**:\n  ros__parameters:\n    inference: {backend: cpu}\n    memory: {retention_sec: 600}\n"
    )
    up = graph.start("ns-reasoner", "up", "--config", config, ros=("-r", "image:=eye", "-p", "camera:=head"))
    assert graph.ask(QUESTION).cause is Cause.NOT_WATCHING
    request = GetParameters.Request(names=["memory.retention_sec"])
    assert graph.call(GetParameters, "question_service/get_parameters", request).values[0].double_value == 600

    picture = cv2.resize(np.random.default_rng(0).integers(0, 256, (12, 16, 3), np.uint8), (320, 240))
    video = write_video(tmp_path / "wall.mp4", [picture] * 30)
    graph.start("ns-reasoner", "play", video, "--to", "eye", "--loop", "--wait", "90")
    statuses = graph.collect(CameraStatus, topics.CAMERA_STATUS, topics.CAMERA_STATUS_QOS)
    graph.until(lambda: statuses and statuses[-1].parsed and graph.ask(QUESTION).status is Status.ANSWERED)

    assert statuses[-1].camera == "head"
    assert up.stop(signal.SIGINT) == 0
    assert "ONNX Runtime" in up.output
    assert "Traceback" not in up.output


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_a_node_cleanly_even_while_it_loads(graph, number):
    statuses = graph.collect(CameraStatus, topics.CAMERA_STATUS, topics.CAMERA_STATUS_QOS)
    parser = graph.start("scene_parser")
    graph.until(lambda: statuses)
    assert parser.stop(number) == 0
    assert "Traceback" not in parser.output


def test_a_gpu_that_is_not_there_ends_the_process_with_one_line(graph, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    up = graph.start("ns-reasoner", "up", ros=("-p", "inference.backend:=tensorrt"))
    assert up.wait() != 0
    assert "tensorrt" in up.output.splitlines()[-1].lower()
    assert "Traceback" not in up.output


@pytest.mark.parametrize("executable", ["scene_parser", "action_parser", "question_service"])
def test_a_misspelt_setting_gets_one_line(graph, executable):
    node = graph.start(executable, ros=("-p", "actions.max_gap:=1"))
    assert node.wait() != 0
    (line,) = node.output.splitlines()
    assert "actions.max_gap" in line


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
