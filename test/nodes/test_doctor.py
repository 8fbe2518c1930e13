"""`ns-reasoner doctor`, against real publishers and real folders."""

import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import numpy as np
import pytest
from ns_reasoner_interfaces.msg import Scene
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Image

from ns_reasoner_ros.cli.doctor.finding import Verdict
from ns_reasoner_ros.cli.doctor.inference import check_inference
from ns_reasoner_ros.cli.doctor.ros import check_ros
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.backend import has_gpu
from ns_reasoner_ros.inference.catalog import MINILM, SIGLIP
from ns_reasoner_ros.inference.settings import InferenceSettings
from ns_reasoner_ros.inference.store import ModelStore
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.messages.basics import to_image
from ns_reasoner_ros.nodes.scene_parser.displays import Displays

SMALL, LARGE = np.zeros((48, 64, 3), np.uint8), np.zeros((480, 640, 3), np.uint8)
RELIABLE, BEST_EFFORT = ReliabilityPolicy.RELIABLE, ReliabilityPolicy.BEST_EFFORT


@contextmanager
def camera(graph, make_message, reliability=RELIABLE):
    publisher = graph.node.create_publisher(Image, "eye", QoSProfile(depth=5, reliability=reliability))
    done = threading.Event()

    def film():
        while not done.wait(0.02):
            publisher.publish(make_message())

    thread = threading.Thread(target=film)
    thread.start()
    try:
        yield publisher.topic_name
    finally:
        done.set()
        thread.join()


def findings(topic, wait_sec=60):
    return {finding.subject: finding for finding in check_ros(topic, wait_sec)}


@pytest.mark.parametrize(
    ("make_message", "reliability", "subject", "verdict", "says"),
    [
        (lambda: to_image(SMALL, time.time(), ""), RELIABLE, "Camera QoS", Verdict.OK, "reliable"),
        (lambda: to_image(SMALL, 0, ""), BEST_EFFORT, "Camera", Verdict.OK, "64x48"),
        (lambda: to_image(LARGE, 0, ""), BEST_EFFORT, "Camera QoS", Verdict.WARNING, "large_images.xml"),
        (lambda: to_image(SMALL, time.time() - 99, ""), RELIABLE, "Camera", Verdict.WARNING, "use_sim_time"),
        (lambda: to_image(SMALL, 5, ""), RELIABLE, "Camera", Verdict.WARNING, "one stamp"),
        (lambda: Image(encoding="16UC1"), RELIABLE, "Camera", Verdict.FAILED, "is depth"),
    ],
)
def test_a_camera_is_judged_by_its_frames(graph, make_message, reliability, subject, verdict, says):
    with camera(graph, make_message, reliability) as topic:
        finding = findings(topic)[subject]
    assert (finding.verdict, says in finding.found + finding.remedy) == (verdict, True)


def once_discovered(topic, says):
    """Each look starts discovery afresh, and a busy machine needs longer for it."""
    for wait_sec in (0.4, 1, 4, 15, 60):
        finding = findings(topic, wait_sec)["Camera"]
        if says in finding.found + finding.remedy:
            return finding
    pytest.fail(f"{finding} lacks {says}")


def test_a_wrong_topic_gets_the_list_of_right_ones(graph):
    silent = graph.node.create_publisher(Image, "eye", 1).topic_name
    assert "nothing publishes" in once_discovered(f"{graph.namespace}/image", silent).found
    assert once_discovered(silent, "no frame came").verdict is Verdict.FAILED
    with pytest.raises(ReasonerError, match="is not a ROS topic name"):
        findings("my camera")


def test_the_scene_parser_s_own_overlay_is_not_offered_as_a_camera(graph):
    graph.node.create_publisher(Scene, topics.SCENE, 1)
    Displays(graph.node, ())
    theirs = graph.node.create_publisher(Image, "driver/overlay", 1).topic_name
    assert f"{graph.namespace}/overlay" not in once_discovered(f"{graph.namespace}/image", theirs).remedy


@pytest.mark.parametrize(
    ("lacking", "verdict", "says"),
    [
        ("nothing", Verdict.OK, ""),
        ("MiniLM", Verdict.WARNING, f"lacks {MINILM.repository}, so the learned parser"),
        ("siglip", Verdict.FAILED, f"lacks {SIGLIP.repository}"),
        ("dinov2", Verdict.FAILED, "lacks facebook/dinov2-small"),
        ("mediapipe", Verdict.FAILED, "lacks mediapipe"),
        ("graphs", Verdict.WARNING, "not yet built"),
    ],
)
def test_a_model_folder_is_judged_by_what_it_lacks(tmp_path, lacking, verdict, says):
    whole = ModelStore("").folder
    for part in (whole / "graphs", *whole.glob("checkpoints/*")):
        if lacking not in part.name:
            link = tmp_path / part.relative_to(whole)
            link.parent.mkdir(exist_ok=True)
            link.symlink_to(part)
    finding = next(check_inference(InferenceSettings(backend="cpu", models_dir=str(tmp_path))))
    assert (finding.verdict, says in finding.found) == (verdict, True)
    assert ("ns-reasoner models" in finding.remedy) == (verdict is not Verdict.OK)


@pytest.mark.skipif(has_gpu(), reason="this machine has a GPU")
def test_a_missing_gpu_fails_only_where_it_was_asked_for():
    def verdicts(backend):
        return [finding.verdict for finding in check_inference(InferenceSettings(backend=backend))]

    assert verdicts("auto") == [Verdict.OK, Verdict.WARNING, Verdict.SKIPPED]
    assert verdicts("tensorrt") == [Verdict.OK, Verdict.FAILED, Verdict.SKIPPED]


def test_without_ros_or_models_it_gives_both_remedies_and_downloads_nothing(tmp_path):
    script = "import sys; sys.modules['rclpy'] = None; from ns_reasoner_ros.cli.app import main; main()"
    environment = os.environ | {"NS_REASONER_MODELS": str(tmp_path / "models")}
    done = subprocess.run(
        [sys.executable, "-c", script, "doctor"], capture_output=True, text=True, env=environment
    )
    assert (done.returncode, done.stderr) == (1, "")
    assert "Run `ns-reasoner models`" in done.stdout
    assert "Source ROS 2" in done.stdout
    assert not list(tmp_path.iterdir())
