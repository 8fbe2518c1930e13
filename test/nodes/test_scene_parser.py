"""The scene parser with its real models, and cameras of every kind. They share one process."""

import itertools
import time

import cv2
import numpy as np
import pytest
from geometry_msgs.msg import TransformStamped
from ns_reasoner_interfaces.msg import CameraStatus, Scene, Update
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.messages.basics import from_time, to_image, to_time
from ns_reasoner_ros.reasoning.answer import Status

RELIABLE, BEST_EFFORT = ReliabilityPolicy.RELIABLE, ReliabilityPolicy.BEST_EFFORT
PICTURE = cv2.resize(np.random.default_rng(0).integers(0, 256, (12, 16, 3), np.uint8), (640, 480))
JPEG = cv2.imencode(".jpg", PICTURE)[1].tobytes()


def picture(message_type, frame_id, stamp):
    if message_type is Image:
        return to_image(PICTURE, stamp, frame_id)
    return CompressedImage(header=Header(stamp=to_time(stamp), frame_id=frame_id), format="jpg", data=JPEG)


class Robot:
    """The three nodes, each in its own process."""

    def __init__(self, graph):
        self.graph = graph
        self.processes = [graph.start(name) for name in ("question_service", "action_parser", "scene_parser")]
        self.scenes = graph.collect(Scene, topics.SCENE, topics.SCENE_QOS)
        self.statuses = graph.collect(CameraStatus, topics.CAMERA_STATUS, topics.CAMERA_STATUS_QOS)
        graph.until(lambda: self.statuses and self.statuses[-1].state == CameraStatus.WAITING)

    def film(self, make_message, until, *, message_type=Image, topic="image", reliability=RELIABLE):
        """Be a camera until a condition holds."""
        qos = QoSProfile(depth=5, reliability=reliability)
        with self.graph.publishing(message_type, topic, make_message, qos=qos):
            return self.graph.until(until)

    def scenes_of(self, frame_id):
        return [scene for scene in self.scenes if scene.header.frame_id == frame_id]


@pytest.fixture(scope="module")
def robot(module_graph):
    return Robot(module_graph)


@pytest.mark.parametrize(
    ("message_type", "topic", "reliability"),
    [
        (Image, "image", RELIABLE),
        (Image, "image", BEST_EFFORT),
        (CompressedImage, "image/compressed", BEST_EFFORT),
        (CompressedImage, "image/compressed", RELIABLE),
        (CompressedImage, "image", RELIABLE),
    ],
)
def test_any_camera_is_heard_as_reliably_as_it_offers(robot, message_type, topic, reliability):
    name = f"{message_type.__name__} {topic} {reliability}"

    def heard():
        subscribers = robot.graph.node.get_subscriptions_info_by_topic(f"{robot.graph.namespace}/{topic}")
        return robot.scenes_of(name) and [
            subscriber.qos_profile.reliability for subscriber in subscribers
        ] == [reliability]

    options = {"message_type": message_type, "topic": topic, "reliability": reliability}
    assert robot.film(lambda: picture(message_type, name, time.time()), heard, **options)


def test_broken_frames_are_counted_and_the_node_lives(robot):
    def broken():
        return Image(
            header=Header(stamp=to_time(time.time())), encoding="rgb8", width=64, height=48, data=b"abc"
        )

    robot.film(broken, lambda: robot.statuses[-1].broken >= 2)
    assert "Skipped a broken frame" in robot.processes[-1].output
    robot.film(lambda: picture(Image, "mended", time.time()), lambda: robot.scenes_of("mended"))


def test_a_zero_stamp_becomes_the_time_of_receipt(robot):
    started = time.time()
    scene, *_ = robot.film(lambda: picture(Image, "unstamped", 0), lambda: robot.scenes_of("unstamped"))
    assert started <= from_time(scene.header.stamp) <= time.time()


def test_frozen_stamps_give_way_to_the_times_of_receipt(robot):
    stamp, count = time.time(), itertools.count()

    def frozen():
        return to_image(np.roll(PICTURE, next(count) % 2, axis=1), stamp, "frozen")

    robot.film(
        frozen, lambda: any(from_time(scene.header.stamp) > stamp + 2 for scene in robot.scenes_of("frozen"))
    )
    assert "stand still" in robot.processes[-1].output


def test_one_bad_stamp_starts_no_new_run(robot):
    def spiked():
        scenes = robot.scenes_of("spiked")
        shift_sec = shifts.pop() if scenes and shifts else 0
        return picture(
            Image,
            "mended again" if scenes and not (shifts or shift_sec) else "spiked",
            time.time() + shift_sec,
        )

    shifts = [-40, 0, 0, 5]
    robot.film(spiked, lambda: robot.scenes_of("mended again"))
    assert robot.scenes_of("spiked")[0].run == robot.scenes_of("mended again")[0].run


def test_h264_is_heard_from_the_middle_of_its_stream(robot, encode):
    packets = itertools.islice(itertools.cycle(encode([PICTURE] * 8, "libx264")), 3, None)
    broken_before = robot.statuses[-1].broken

    def packet():
        header = Header(stamp=to_time(time.time()), frame_id="video")
        return CompressedImage(header=header, format="h264", data=next(packets)[1])

    options = {"message_type": CompressedImage, "topic": "image/compressed"}
    scene, *_ = robot.film(packet, lambda: robot.scenes_of("video"), **options)
    assert (scene.width, scene.covered, robot.statuses[-1].broken) == (640, False, broken_before)


def test_the_overlay_is_drawn_for_a_subscriber(robot):
    overlays = robot.graph.collect(Image, topics.OVERLAY, 1)
    robot.film(lambda: picture(Image, "drawn", time.time()), lambda: overlays)
    assert (overlays[0].width, overlays[0].height, overlays[0].encoding) == (640, 480, "rgb8")


def test_frames_become_updates_and_answers(robot):
    updates = robot.graph.collect(Update, topics.ACTIONS, topics.ACTIONS_QOS)

    def said_no():
        answer = robot.graph.ask("did the person open the box")
        return answer.status is Status.ANSWERED and answer.truth is False and len(updates) > 1

    robot.film(lambda: picture(Image, "empty", time.time()), said_no)
    assert {later.sequence - earlier.sequence for earlier, later in itertools.pairwise(updates)} == {1}
    assert updates[-1].camera == f"{robot.graph.namespace}/image"


def test_frames_that_come_faster_than_they_are_parsed_are_dropped_and_counted(robot):
    dropped_before = robot.statuses[-1].dropped
    camera = robot.graph.node.create_publisher(CompressedImage, "image/compressed", 5)
    sent = []

    def drops_after_a_burst():
        for _ in range(5):
            sent.append(1000 + len(sent))
            camera.publish(picture(CompressedImage, "burst", sent[-1]))
        return robot.scenes_of("burst") and robot.statuses[-1].dropped > dropped_before

    def parses_the_newest():
        """It is sent again, as frames are lost while the parser changes its subscription to suit."""
        camera.publish(picture(CompressedImage, "burst", sent[-1]))
        return robot.scenes_of("burst")[-1].header.stamp.sec == sent[-1]

    robot.graph.until(drops_after_a_burst)
    robot.graph.until(parses_the_newest)
    robot.graph.node.destroy_publisher(camera)
    assert len(robot.scenes_of("burst")) < len(sent)


def test_a_camera_that_tf_shows_on_its_side_is_turned(robot):
    messages = pytest.importorskip("tf2_msgs.msg")
    mount = TransformStamped(header=Header(frame_id="base_link"), child_frame_id="rolled")
    mount.transform.rotation.y = mount.transform.rotation.w = 0.5**0.5
    publisher = robot.graph.node.create_publisher(messages.TFMessage, "/tf_static", topics.LATCHED_QOS)
    publisher.publish(messages.TFMessage(transforms=[mount]))
    assert robot.film(
        lambda: picture(Image, "rolled", time.time()),
        lambda: any((scene.width, scene.height) == (480, 640) for scene in robot.scenes_of("rolled")),
    )
