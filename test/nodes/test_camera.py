"""The scene parser's subscriptions, against real publishers."""

import itertools

import numpy as np
import pytest
import rclpy
from sensor_msgs.msg import CompressedImage, Image

from ns_reasoner_ros.nodes.scene_parser.camera import CameraListener


def test_a_remapped_image_takes_its_compressed_topic_along(graph):
    remap = ["--ros-args", "-r", "image:=head/color"]
    node = rclpy.create_node(
        "listener", namespace=graph.namespace, context=graph.node.context, cli_args=remap
    )
    CameraListener(node, print).follow_publishers()
    topics = {subscription.topic_name.removeprefix(graph.namespace) for subscription in node.subscriptions}
    node.destroy_node()
    assert topics == {"/head/color", "/head/color/compressed"}


@pytest.mark.parametrize(
    ("package", "name", "field"),
    [
        ("foxglove_msgs", "CompressedVideo", "format"),
        ("ffmpeg_image_transport_msgs", "FFMPEGPacket", "encoding"),
    ],
)
def test_video_in_its_own_message_types_is_decoded(graph, encode, package, name, field):
    message_type = getattr(pytest.importorskip(f"{package}.msg"), name)
    packets = itertools.cycle(encode([np.full((64, 64, 3), 100, np.uint8)] * 8, "libx265"))
    arrivals = []
    listener = CameraListener(graph.node, arrivals.append)
    with graph.publishing(
        message_type, "image", lambda: message_type(data=next(packets)[1], **{field: "h265"})
    ):
        graph.until(lambda: listener.follow_publishers() or arrivals)
    assert arrivals[0].decode()[1].mean() == pytest.approx(100, abs=3)


def test_compressed_is_left_alone_while_raw_frames_arrive(graph):
    arrivals = []
    listener = CameraListener(graph.node, arrivals.append)
    raw = graph.node.create_publisher(Image, "image", 1)
    compressed = graph.node.create_publisher(CompressedImage, "image/compressed", 1)

    def subscribed_to_compressed(*, sending_raw):
        listener.follow_publishers()
        if sending_raw:
            raw.publish(Image())
        return compressed.get_subscription_count()

    graph.until(lambda: subscribed_to_compressed(sending_raw=False))
    graph.until(lambda: not subscribed_to_compressed(sending_raw=True))
    graph.until(lambda: subscribed_to_compressed(sending_raw=False))
    assert {arrival.message_type for arrival in arrivals} == {Image}
