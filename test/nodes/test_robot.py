"""Two cameras with depth feed one question service, with the real models."""

import time
from contextlib import contextmanager
from importlib.util import find_spec

import numpy as np
import pytest
from geometry_msgs.msg import TransformStamped
from ns_reasoner_interfaces.msg import Scene
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import CameraInfo, Image
from visualization_msgs.msg import Marker, MarkerArray

from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.messages.basics import to_image
from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.sources.drawn.clip import draw

PICTURE = draw(0)
DEPTH = np.full((48, 64), 2000, np.uint16).tobytes()
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
ZONES = "zones: [{name: tray, camera: head, box: {center: [2, 0.5, -0.3], size: [0.4, 0.5, 0.8]}}]"


def needs(package):
    return pytest.mark.skipif(
        not find_spec(package), reason=f"{package} has no wheel; source a ROS that has it"
    )


@contextmanager
def filming(graph, name, *, depth=False, on_image=None):
    node = graph.node
    images, depths = (node.create_publisher(Image, f"{name}/{topic}", 5) for topic in ("rgb/raw", "depth"))
    infos = node.create_publisher(CameraInfo, f"{name}/rgb/camera_info", 5)

    def publish():
        image = to_image(PICTURE, time.time(), f"{name}_optical")
        images.publish(image)
        if depth:
            depths.publish(Image(header=image.header, height=48, width=64, encoding="16UC1", data=DEPTH))
            k = [640.0, 0.0, 319.5, 0.0, 640.0, 239.5, 0.0, 0.0, 1.0]
            infos.publish(CameraInfo(header=image.header, width=640, height=480, k=k))
        if on_image:
            on_image(image)

    timer = node.create_timer(0.2, publish)
    try:
        yield
    finally:
        node.destroy_timer(timer)
        for publisher in (images, depths, infos):
            node.destroy_publisher(publisher)


def start_camera(graph, name, *parameters):
    """The first `__ns` rule wins, so these come before the graph's own."""
    rules = (f"__ns:={graph.namespace}/{name}", f"actions:={graph.namespace}/actions", "image:=rgb/raw")
    arguments = ["--ros-args", *(word for rule in rules for word in ("-r", rule))]
    arguments += [word for setting in (f"camera:={name}", *parameters) for word in ("-p", setting)]
    graph.start("action_parser", *arguments)
    return graph.start("scene_parser", *arguments)


@pytest.fixture(scope="module")
def robot(module_graph, tmp_path_factory):
    zones = tmp_path_factory.mktemp("site") / "zones.yaml"
    zones.write_text(ZONES)
    module_graph.start("question_service")
    start_camera(module_graph, "head", f"space.zones:={zones}")
    # Embedding a new label can hold a busy machine up for longer than tracks last.
    start_camera(module_graph, "wrist", "scene.max_gap_sec:=90")
    return module_graph


def test_two_cameras_feed_one_world_and_the_one_with_depth_gives_metres(robot):
    markers = robot.collect(MarkerArray, f"head/{topics.MARKERS}", 1)

    def both_cups():
        cups = robot.ask("how many cups are there").entities
        return len(cups) == 2 and any(cup.position for cup in cups) and cups

    with filming(robot, "head", depth=True), filming(robot, "wrist"):
        placed, unplaced = sorted(robot.until(both_cups), key=lambda cup: cup.position is None)
        (in_tray,) = robot.until(lambda: robot.ask("what is in the tray").entities)
        robot.until(lambda: markers and any(marker.text == "cup" for marker in markers[-1].markers))
    assert in_tray.id == placed.id != unplaced.id
    assert (placed.position[:2], unplaced.position) == (pytest.approx((2, 0.5), abs=0.1), None)

    shown = markers[-1].markers
    assert {marker.header.frame_id for marker in shown} == {"head_optical"}
    (tray,) = (marker.pose.position for marker in shown if marker.type == Marker.CUBE)
    assert (tray.x, tray.y, tray.z) == pytest.approx((-0.5, 0.3, 2))


def test_labels_change_while_it_runs_and_tracks_survive(robot):
    def set_parameter(name, value):
        request = SetParameters.Request(parameters=[Parameter(name, value=value).to_parameter_msg()])
        return robot.call(SetParameters, "wrist/scene_parser/set_parameters", request).results[0]

    def cups():
        return [thing.entity.id for thing in scenes[-1].things if thing.entity.label == "cup"]

    scenes = robot.collect(Scene, f"wrist/{topics.SCENE}", topics.SCENE_QOS)
    with filming(robot, "wrist"):
        before = robot.until(lambda: scenes and cups())
        robot.until(lambda: robot.ask("is there a trombone").cause is Cause.NOT_LOOKED_FOR)
        for bad in ("trombone", [3], [""]):
            assert "scene.labels" in set_parameter("scene.labels", bad).reason
        assert not set_parameter("scene.cpu_patches", 200).successful

        assert set_parameter("scene.labels", ["trombone"]).successful
        robot.until(lambda: "trombone" in scenes[-1].labels)
        assert cups() == before
        assert set_parameter("scene.labels", []).successful
        robot.until(lambda: "trombone" not in scenes[-1].labels)


@needs("tf2_msgs")
def test_transforms_move_positions_into_the_fixed_frame(robot):
    from tf2_msgs.msg import TFMessage

    mount, base = TransformStamped(child_frame_id="head_optical"), TransformStamped(child_frame_id="base")
    mount.header.frame_id, base.header.frame_id = "base", "map"
    turn = mount.transform.rotation
    turn.x, turn.y, turn.z, turn.w = -0.5, 0.5, -0.5, 0.5
    base.transform.translation.x = 10.0
    robot.node.create_publisher(TFMessage, "/tf_static", LATCHED).publish(TFMessage(transforms=[mount]))
    moving = robot.node.create_publisher(TFMessage, "/tf", 10)

    def drive(image):
        base.header.stamp = image.header.stamp
        moving.publish(TFMessage(transforms=[base]))

    with filming(robot, "head", depth=True, on_image=drive):
        (cup,) = robot.until(
            lambda: [cup for cup in robot.ask("how many cups are there").entities if cup.frame == "map"]
        )
    assert cup.position[:2] == pytest.approx((12, 0.5), abs=0.1)


@needs("vision_msgs")
def test_another_node_s_late_detections_are_tracked_and_published(graph):
    from vision_msgs.msg import Detection2D, Detection2DArray, ObjectHypothesisWithPose

    def detection(class_id, x):
        found = Detection2D(results=[ObjectHypothesisWithPose()])
        found.results[0].hypothesis.class_id, found.results[0].hypothesis.score = class_id, 0.9
        box = found.bbox
        box.center.position.x, box.center.position.y, box.size_x, box.size_y = x, 295.0, 80.0, 90.0
        return found

    graph.start("question_service")
    parser = start_camera(graph, "head", "scene.detector:=external", "scene.labels:=[person, beaker, crate]")
    detector = graph.node.create_publisher(Detection2DArray, f"head/{topics.EXTERNAL_DETECTIONS}", 5)
    published = graph.collect(Detection2DArray, f"head/{topics.DETECTIONS}", 5)
    headers = []

    def detect_every_other_frame_late(image):
        headers.append(image.header)
        if len(headers) > 2 and len(headers) % 2:
            found = [detection("1", 165.0), detection("crate", 400.0), detection("7", 560.0)]
            detector.publish(Detection2DArray(header=headers[-3], detections=found))

    with filming(graph, "head"):
        graph.until(lambda: "No detections" in parser.output)
        assert graph.ask("is there a beaker").cause is Cause.NOT_WATCHING
    with filming(graph, "head", on_image=detect_every_other_frame_late):
        graph.until(lambda: graph.ask("is the beaker left of the crate").truth)
        graph.until(lambda: graph.ask("is there a cup").cause is Cause.NOT_LOOKED_FOR)
        graph.until(lambda: published and len(published[-1].detections) == 2)
    centres = {
        detection.results[0].hypothesis.class_id: detection.bbox.center.position.x
        for detection in published[-1].detections
    }
    assert centres == pytest.approx({"beaker": 165, "crate": 400}, abs=3)
    assert "Ignoring detections of 7" in parser.output


@pytest.mark.skipif(bool(find_spec("vision_msgs")), reason="vision_msgs is installed")
def test_an_external_detector_without_vision_msgs_gets_one_line(graph):
    parser = graph.start("scene_parser", ros=("-p", "scene.detector:=external"))
    assert parser.wait() != 0
    (line,) = parser.output.splitlines()
    assert "vision_msgs is missing" in line
