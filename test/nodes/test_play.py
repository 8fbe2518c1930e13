import signal
import time

import numpy as np
import pytest
from sensor_msgs.msg import Image

from ns_reasoner_ros.nodes.messages.basics import from_time
from ns_reasoner_ros.sources.decoder import decode_image

FRAMES = [(100 + index / 5, np.full((8, 12, 3), (index, 100, 200), np.uint8)) for index in range(4)]


def test_a_bag_is_played_in_order_on_the_present_clock(graph, tmp_path, write_bag):
    bag = write_bag(tmp_path / "bag", {"/left": FRAMES, "/right": FRAMES[:1]})
    images = graph.collect(Image, "eye", 10)
    started = time.time()
    player = graph.start("ns-reasoner", "play", bag, "--topic", "/left", "--to", "eye", "--rate", "2")
    graph.until(lambda: len(images) == 4)

    stamps = [from_time(image.header.stamp) for image in images]
    assert started < stamps[0] < stamps[-1] <= time.time()
    assert np.diff(stamps) == pytest.approx(0.1, abs=1e-5)
    np.testing.assert_array_equal([decode_image(image) for image in images], [image for _, image in FRAMES])
    assert player.wait() == 0
    assert f"Published 4 frames on {graph.namespace}/eye." in player.output


def test_a_loop_goes_forward_in_time_until_ctrl_c(graph, tmp_path, write_bag):
    images = graph.collect(Image, "image", 10)
    player = graph.start(
        "ns-reasoner", "play", write_bag(tmp_path / "bag", {"/image": FRAMES}), "--loop", "--rate", "4"
    )
    graph.until(lambda: len(images) > 9)
    assert min(np.diff([from_time(image.header.stamp) for image in images])) > 0
    assert player.stop(signal.SIGINT) == 0


def test_a_missing_video_gets_one_line(graph):
    player = graph.start("ns-reasoner", "play", "missing.mp4")
    assert player.wait() != 0
    (line,) = player.output.splitlines()
    assert "missing.mp4 does not exist" in line
