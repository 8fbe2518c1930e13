import signal
import time

import numpy as np
import pytest
from sensor_msgs.msg import CameraInfo, Image

from ns_reasoner_ros.nodes.messages.basics import from_time
from ns_reasoner_ros.sources.decoder import decode_depth, decode_image
from ns_reasoner_ros.sources.geometry import lens_of
from ns_reasoner_ros.sources.open import open_source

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


def test_depth_and_calibration_are_played_with_their_picture(graph, tmp_path, recorded):
    rows = [(100, "/camera_info", recorded.info(100, "eye", distortion=(0.1, 0, 0, 0, 0)))]
    for stamp, image in FRAMES:
        rows.append((stamp, "/rgb", recorded.image(stamp, "eye", image)))
        rows.append((stamp, "/depth", recorded.image(stamp, "eye", np.full((8, 12), 1500, np.uint16))))
    bag = recorded.bag(tmp_path / "bag", rows)
    images, depths = (graph.collect(Image, topic, 10) for topic in ("image", "depth"))
    infos = graph.collect(CameraInfo, "camera_info", 10)
    graph.start("ns-reasoner", "play", bag)
    graph.until(lambda: len(images) == len(depths) == len(infos) == 4)
    assert [image.header for image in images] == [image.header for image in depths]
    assert (decode_depth(depths[0]) == 1.5).all()
    played, own = lens_of(infos[0], rectified=False), next(open_source(bag).frames()).geometry.lens
    assert [*played.focal, *played.centre, *played.distortion] == pytest.approx(
        [*own.focal, *own.centre, *own.distortion]
    )


def test_transforms_are_played_under_the_pictures_stamps(graph, tmp_path, recorded):
    messages = pytest.importorskip("tf2_msgs.msg")
    rows = [(100, "/tf_static", recorded.transform(0, "played_base", "played_eye", (1, 2, 3)))]
    rows += [(stamp, "/rgb", recorded.image(stamp, "played_eye", image)) for stamp, image in FRAMES]
    images, trees = graph.collect(Image, "image", 10), graph.collect(messages.TFMessage, "/tf", 100)
    graph.start("ns-reasoner", "play", recorded.bag(tmp_path / "bag", rows))

    def played():
        return [link for tree in trees for link in tree.transforms if link.child_frame_id == "played_eye"]

    graph.until(lambda: len(images) == len(played()) == 4)
    assert [message.header.stamp for message in played()] == [message.header.stamp for message in images]
    assert (images[0].header.frame_id, played()[0].transform.translation.z) == ("played_eye", 3)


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
