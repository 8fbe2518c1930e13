"""Depth images, lenses and transforms, on messages such as a bag gives."""

import struct
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from ns_reasoner_ros.sources.bag_file import BagFile
from ns_reasoner_ros.sources.decoder import decode_depth
from ns_reasoner_ros.sources.geometry import lens_of
from ns_reasoner_ros.sources.open import open_source
from ns_reasoner_ros.sources.source import BrokenFrameError
from ns_reasoner_ros.sources.transforms import TransformTree

METRES = np.array([[1.5, np.nan, 0.25], [2.0, 4.0, np.nan]])
MILLIMETRES = np.nan_to_num(METRES * 1000).astype(np.uint16)
PICTURE = np.zeros((48, 64, 3), np.uint8)
QUARTER_TURN = (0, 0, 0.5**0.5, 0.5**0.5)


def raw(values, encoding, *, padding=0):
    rows = [row.tobytes() + bytes(padding) for row in values]
    big = values.dtype.byteorder == ">"
    return SimpleNamespace(
        encoding=encoding, height=2, width=3, step=len(rows[0]), is_bigendian=big, data=b"".join(rows)
    )


def png(values, text, header=b""):
    return SimpleNamespace(format=text, data=header + cv2.imencode(".png", values)[1].tobytes())


@pytest.mark.parametrize(
    "message",
    [
        raw(MILLIMETRES, "16UC1"),
        raw(MILLIMETRES.astype(">u2"), "16UC1", padding=3),
        raw(np.where(MILLIMETRES, MILLIMETRES, 65535).astype(np.uint16), "mono16"),
        raw(METRES.astype(np.float32), "32FC1"),
        raw(np.nan_to_num(METRES, nan=np.inf).astype(">f4"), "32FC1", padding=4),
        png(MILLIMETRES, "16UC1; png compressed "),
        png(MILLIMETRES, "16UC1; compressedDepth png", bytes(12)),
        png(
            np.nan_to_num(10100 / METRES - 1009).round().astype(np.uint16),
            "32FC1; compressedDepth",
            struct.pack("<iff", 0, 10100, -1009),
        ),
    ],
)
def test_depth_is_metres_with_nan_for_holes(message):
    np.testing.assert_allclose(decode_depth(message), METRES, atol=1e-3)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (raw(MILLIMETRES, "rgb8"), "not 16UC1 or 32FC1"),
        (raw(MILLIMETRES, "32FC1"), "do not make a 3x2"),
        (SimpleNamespace(format="16UC1; compressedDepth", data=bytes(5)), "not a whole 16-bit PNG"),
        (SimpleNamespace(format="16UC1; compressedDepth rvl", data=bytes(50)), "RVL"),
    ],
)
def test_broken_depth_says_why(message, cause):
    with pytest.raises(BrokenFrameError, match=cause):
        decode_depth(message)


def test_a_real_robot_s_three_forms_of_depth_agree(shared_data):
    found = []
    for name in ("spot-raw", "spot-compressed", "spot-compressed-depth"):
        bag = BagFile(shared_data / "bags" / f"{name}.bag")
        images = bag.first_messages("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
        found += [decode_depth(message) for topic, message in images.items() if "depth" in topic]
    assert [depth.shape for depth in found] == [(240, 424)] * 3
    assert all(0.3 < np.nanmedian(depth) < 5 for depth in found)


@pytest.mark.parametrize(
    ("model", "terms"), [("plumb_bob", (-0.1, 0.02, 0, 0, 0)), ("equidistant", (0.05, 0, 0, 0))]
)
def test_distortion_is_undone_unless_the_picture_is_rectified(recorded, model, terms):
    info = recorded.info(0, "eye", model=model, distortion=terms)
    lens, flat = (lens_of(info, rectified=rectified) for rectified in (False, True))
    np.testing.assert_allclose(flat.rays([(0.9, 0.5)]), [(0.4, 0, 1)], atol=1e-9)
    assert lens.rays([(0.9, 0.5)])[0, 0] > 0.405
    np.testing.assert_allclose(lens.places(3 * lens.rays([(0.9, 0.2)])), [(0.9, 0.2)], atol=1e-4)


def test_transforms_are_chained_interpolated_and_not_stretched(recorded):
    tree = TransformTree()
    tree.add(recorded.transform(0, "/base", "eye", (1, 0, 0.5)), is_static=True)
    tree.add(recorded.transform(10.2, "odom", "base", (2, 0, 0), QUARTER_TURN), is_static=False)
    tree.add(recorded.transform(10.0, "odom", "base", (0, 0, 0)), is_static=False)
    tree.add(recorded.transform(10.1, "odom", "base", (0, 0, 0), (0, 0, 0, 0)), is_static=False)

    assert tree.ancestors("eye") == ["base", "odom"]
    assert tree.lookup("odom", "eye", 10.1)[:3, 3] == pytest.approx((1 + 0.5**0.5, 0.5**0.5, 0.5))
    assert tree.lookup("odom", "eye", 10.25)[:3, 3] == pytest.approx((2, 1, 0.5))
    assert tree.lookup("eye", "base", 99)[:3, 3] == pytest.approx((-1, 0, -0.5))
    assert tree.lookup("odom", "eye", 11) is None
    assert tree.lookup("map", "eye", 10.1) is None

    tree.add(recorded.transform(3, "odom", "base", (7, 0, 0)), is_static=False)
    assert tree.lookup("odom", "base", 3)[0, 3] == 7
    assert tree.lookup("odom", "base", 10.1) is None


def test_a_bag_gives_each_picture_the_depth_and_pose_of_its_stamp(tmp_path, recorded):
    rows = [(9, "/tf_static", recorded.transform(0, "base", "eye", (0, 0, 1)))]
    for step in range(5):
        stamp, depth = 1 + step / 5, np.full((24, 32), 1000 + step, np.uint16)
        rows += [
            (stamp, "/head/rgb/image", recorded.image(stamp, "eye", PICTURE)),
            (stamp, "/head/rgb/camera_info", recorded.info(stamp, "eye")),
            (stamp, "/head/rgb/a_depth", recorded.image(stamp, "other", depth * 5)),
            (stamp + 0.3, "/head/aligned/image", recorded.image(stamp, "eye", depth)),
            (stamp + 0.3, "/tf", recorded.transform(stamp, "map", "base", (step, 0, 0))),
            (stamp, "/tf", recorded.transform(stamp, "earth", "map", (50, 0, 0))),
            (stamp, "/another_robot/tf", recorded.transform(stamp, "map", "base", (-9, 0, 0))),
        ]
    bag = recorded.bag(tmp_path / "bag", rows)
    found = [frame.geometry for frame in open_source(bag).frames()]
    assert [geometry.depth[0, 0] for geometry in found] == pytest.approx([1, 1.001, 1.002, 1.003, 1.004])
    assert {geometry.frame_id for geometry in found} == {"map"}
    np.testing.assert_allclose(
        [geometry.pose[:3, 3] for geometry in found], [(x, 0, 1) for x in range(5)], atol=1e-6
    )
    assert next(open_source(bag, fixed_frame="earth").frames()).geometry.pose[0, 3] == pytest.approx(50)


def test_depth_from_a_sensor_beside_the_camera_is_moved_into_its_view(tmp_path, recorded):
    depth = np.full((48, 64), 4000, np.uint16)
    depth[20:28, 28:36] = 1000
    rows = [
        (1, "/rgb/image", recorded.image(1, "eye", PICTURE)),
        (1, "/rgb/camera_info", recorded.info(1, "eye")),
        (1, "/depth/image", recorded.image(1, "sensor", depth)),
        (1, "/depth/camera_info", recorded.info(1, "sensor")),
        (1, "/tf_static", recorded.transform(0, "eye", "sensor", (0.25, 0, 0))),
    ]
    (frame,) = open_source(recorded.bag(tmp_path / "bag", rows)).frames()
    assert np.flatnonzero(frame.geometry.depth[24] == 1).tolist() == list(range(44, 52))


@pytest.mark.parametrize(
    ("focal", "depth_frame", "lag", "cause"),
    [
        (0, "eye", 0, "no calibrated CameraInfo"),
        (1, "sensor", 0, "Give aligned depth"),
        (1, "eye", 500, "no depth has a stamp near"),
    ],
)
def test_depth_that_cannot_be_used_leaves_the_pictures_and_one_warning(
    tmp_path, recorded, caplog, focal, depth_frame, lag, cause
):
    rows = [(1, "/camera_info", recorded.info(1, "eye", focal=focal))]
    for stamp in range(1, 6):
        rows.append((stamp, "/image", recorded.image(stamp, "eye", PICTURE)))
        rows.append((stamp, "/z/depth", recorded.image(stamp + lag, depth_frame, MILLIMETRES)))
    frames = list(open_source(recorded.bag(tmp_path / "bag", rows)).frames())
    assert [frame.geometry and frame.geometry.depth for frame in frames] == [None] * 5
    (warning,) = caplog.messages
    assert cause in warning
