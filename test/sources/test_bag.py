import sqlite3
from contextlib import closing

import cv2
import numpy as np
import pytest

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.sources.open import open_source

FRAMES = [(100 + index / 30, np.full((8, 12, 3), (index, 100, 200), np.uint8)) for index in range(12)]
JPEG = cv2.imencode(".jpg", FRAMES[0][1])[1].tobytes()
DEPTH = [(100.0, np.ones((8, 12), np.uint16))]


def assert_holds_the_frames(path):
    frames = list(open_source(path).frames())
    assert [frame.stamp for frame in frames] == pytest.approx([stamp for stamp, _ in FRAMES])
    np.testing.assert_array_equal([frame.image for frame in frames], [image for _, image in FRAMES])


@pytest.mark.parametrize("compression", [None, "file", "message"])
@pytest.mark.parametrize("storage", ["mcap", "sqlite3"])
def test_a_bag_opens_by_folder_or_file_with_or_without_metadata(tmp_path, write_bag, storage, compression):
    folder = write_bag(tmp_path / "bag", {"/image": FRAMES}, storage=storage, compression=compression)
    assert_holds_the_frames(folder)
    (folder / "metadata.yaml").unlink()
    assert_holds_the_frames(folder)
    assert_holds_the_frames(next(folder.iterdir()))


def test_a_ros_1_bag(tmp_path, write_bag):
    assert_holds_the_frames(write_bag(tmp_path / "old.bag", {"/image": FRAMES}, storage="ros1"))


def test_a_humble_bag_has_no_message_definitions(tmp_path, write_bag):
    (database,) = write_bag(tmp_path / "bag", {"/image": FRAMES}, storage="sqlite3").glob("*.db3")
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript("DROP TABLE message_definitions; UPDATE schema SET schema_version = 3")
    assert_holds_the_frames(database)


def test_zero_stamps_give_way_to_the_time_of_receipt(tmp_path, write_bag):
    bag = write_bag(tmp_path / "bag", {"/image": [(0, image) for _, image in FRAMES]})
    stamps = [frame.stamp - 1_700_000_000 for frame in open_source(bag, period_sec=0.1).frames()]
    assert stamps == pytest.approx([0, 0.1, 0.2, 0.3], abs=1e-5)


def test_a_broken_frame_is_counted_and_leaves_its_slot_to_the_next(tmp_path, write_bag):
    frames = [(1.0, JPEG), (1.05, b"never decoded"), (1.1, b"broken"), (1.15, JPEG)]
    source = open_source(write_bag(tmp_path / "bag", {"/image": frames}), period_sec=0.1)
    assert [frame.stamp for frame in source.frames()] == pytest.approx([1.0, 1.15])
    assert source.broken_frames == 1


def test_depth_and_a_compressed_twin_are_not_further_cameras(tmp_path, write_bag):
    topics = {"/depth": DEPTH, "/rgb/compressed": [(1.0, JPEG)], "/rgb": FRAMES}
    assert_holds_the_frames(write_bag(tmp_path / "bag", topics))


def test_several_cameras_are_listed_and_one_can_be_chosen(tmp_path, write_bag):
    bag = write_bag(tmp_path / "bag", {"/left": FRAMES, "/right": FRAMES[:2], "/depth": DEPTH})
    with pytest.raises(ReasonerError, match=r"several cameras. Choose one with --topic: /left, /right$"):
        open_source(bag)
    with pytest.raises(ReasonerError, match=r"no camera on /depth. Choose one with --topic: /left, /right$"):
        open_source(bag, topic="/depth")
    assert len(list(open_source(bag, topic="right").frames())) == 2


@pytest.mark.parametrize(("storage", "name"), [("mcap", "bag"), ("sqlite3", "bag"), ("ros1", "old.bag")])
def test_a_cut_off_bag_gets_one_line(tmp_path, write_bag, storage, name):
    bag = write_bag(tmp_path / name, {"/image": FRAMES * 20}, storage=storage)
    file = bag if bag.is_file() else next(bag.glob("bag*"))
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    with pytest.raises(ReasonerError, match=r"^\S+ is cut off or not a bag .*Copy it again.*$"):
        list(open_source(bag).frames())


def test_a_folder_that_is_no_bag(tmp_path):
    with pytest.raises(ReasonerError, match="is not a bag"):
        open_source(tmp_path)


@pytest.mark.parametrize(
    ("name", "topic", "shape"),
    [
        ("raspicam-jpg.bag", None, (960, 1280, 3)),
        ("spot-raw.bag", "/spot/camera/hand_mono/image", (171, 224, 3)),
        ("spot-compressed.bag", "/spot/camera/frontleft/image/compressed", (480, 640, 3)),
    ],
)
def test_real_robots_bags(shared_data, name, topic, shape):
    (frame,) = open_source(shared_data / "bags" / name, topic=topic).frames()
    assert frame.image.shape == shape


@pytest.mark.parametrize(
    ("name", "topic", "message"),
    [
        ("no-images-mcap", None, "no camera.*/rosout, /topic"),
        ("no-images-sqlite3", None, "no camera.*/rosout, /topic"),
        ("no-images-sqlite3-zstd", None, "no camera.*/rosout"),
        ("spot-compressed-depth.bag", None, "no camera, only depth.*/compressedDepth"),
        ("spot-raw.bag", None, "several cameras.*/spot/camera/hand_color/image"),
        ("broken-images-mcap", "/test/sensor_msgs/image", "no usable frame: 30 bytes"),
        ("broken-images-mcap", "/test/sensor_msgs/compressed_image", "no usable frame: its 10 bytes"),
    ],
)
def test_real_bags_that_cannot_be_used(shared_data, name, topic, message):
    with pytest.raises(ReasonerError, match=message):
        list(open_source(shared_data / "bags" / name, topic=topic).frames())
