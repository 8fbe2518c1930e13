"""The scene parser's subscriptions, against real publishers."""

import rclpy
from sensor_msgs.msg import CompressedImage, Image

from ns_reasoner_ros.nodes.camera import CameraListener


def test_a_remapped_image_takes_its_compressed_topic_along(graph):
    remap = ["--ros-args", "-r", "image:=head/color"]
    node = rclpy.create_node(
        "listener", namespace=graph.namespace, context=graph.node.context, cli_args=remap
    )
    CameraListener(node, print).follow_publishers()
    topics = {each.topic_name.removeprefix(graph.namespace) for each in node.subscriptions}
    node.destroy_node()
    assert topics == {"/head/color", "/head/color/compressed"}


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
