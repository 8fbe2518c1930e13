"""Bags and folders with the faults of real ones, each against the frames that went in."""

import cv2
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.sources.frame import Frame
from ns_reasoner_ros.sources.geometry import Geometry, Lens
from ns_reasoner_ros.sources.open import open_source
from ns_reasoner_ros.sources.upright import Upright

START = 1_700_000_000
PICTURES = [np.full((64, 64, 3), 10 * index, np.uint8) for index in range(24)]
TEXTURE = cv2.resize(np.random.default_rng(0).integers(0, 256, (6, 8, 3), np.uint8), (64, 48))
OPTICAL = Rotation.from_quat((-0.5, 0.5, -0.5, 0.5))


def shown(source):
    """Each frame's tenths of a second from START, and which of PICTURES it is."""
    return [(round((frame.stamp - START) * 10), round(frame.image.mean() / 10)) for frame in source.frames()]


def pairs(numbers):
    return [(number, number) for number in numbers]


def video_bag(path, recorded, kind, text, packets):
    rows = [
        (START + order / 10, "/video", recorded.packet(kind, START + number / 10, text, data))
        for order, (number, data) in enumerate(packets)
    ]
    return recorded.bag(path, rows)


@pytest.mark.parametrize(
    ("kind", "text", "encoder"),
    [
        ("CompressedImage", "h264", "libx264"),
        ("CompressedImage", "H265", "libx265"),
        ("CompressedVideo", "h264", "libx264"),
        ("CompressedVideo", "h265", "libx265"),
        ("FFMPEGPacket", "h264_nvenc", "libx264"),
        ("FFMPEGPacket", "hevc;yuv420p;bgr8;bgr8", "libx265"),
    ],
)
def test_video_is_read_from_its_first_key_frame(tmp_path, recorded, encode, kind, text, encoder):
    bag = video_bag(tmp_path / "bag", recorded, kind, text, encode(PICTURES, encoder)[3:])
    source = open_source(bag, period_sec=0.2)
    assert shown(source) == pairs(range(8, 24, 2))
    assert source.broken_frames == 0


def test_b_frames_come_out_in_order(tmp_path, recorded, encode):
    packets = encode(PICTURES, "libx264", b_frames=2)
    assert sorted(packets) != packets
    assert shown(
        open_source(video_bag(tmp_path / "bag", recorded, "FFMPEGPacket", "libx264", packets))
    ) == pairs(range(24))


def test_a_damaged_packet_costs_only_the_frames_until_the_next_key_frame(tmp_path, recorded, encode):
    packets = encode(PICTURES, "libx264")
    packets[10] = 10, b"not video at all"
    source = open_source(video_bag(tmp_path / "bag", recorded, "CompressedImage", "h264", packets))
    assert shown(source) == pairs([*range(10), *range(16, 24)])
    assert source.broken_frames == 1


@pytest.mark.parametrize(("text", "why"), [("h264", "no key frame"), ("theora", "'theora', and not H.264")])
def test_video_that_cannot_be_read_says_why(tmp_path, recorded, encode, text, why):
    bag = video_bag(tmp_path / "bag", recorded, "CompressedVideo", text, encode(PICTURES, "libx264")[1:7])
    with pytest.raises(ReasonerError, match=why):
        shown(open_source(bag))


def test_a_driver_that_repeats_its_last_message_shows_nothing_new(tmp_path, recorded):
    images = [recorded.image(START + min(n, 5) / 10, "eye", PICTURES[min(n, 5)]) for n in range(24)]
    bag = recorded.bag(
        tmp_path / "bag", [(START + n / 10, "/image", image) for n, image in enumerate(images)]
    )
    assert shown(open_source(bag)) == pairs(range(6))


@pytest.mark.parametrize("storage", ["mcap", "sqlite3"])
def test_a_recorder_whose_clock_was_set_back_is_read_as_it_wrote(tmp_path, recorded, storage):
    times = [START + n / 10 - 0.95 * (n >= 14) for n in range(24)]
    rows = [
        (t, "/image", recorded.image(t, "eye", picture)) for t, picture in zip(times, PICTURES, strict=True)
    ]
    assert shown(open_source(recorded.bag(tmp_path / "bag", rows, storage, in_order=False))) == pairs(
        range(24)
    )


def test_depth_with_frozen_stamps_goes_by_receipt(tmp_path, recorded):
    rows = [(START, "/camera_info", recorded.info(7, "eye"))]
    for n, picture in enumerate(PICTURES):
        rows.append((START + n / 10, "/image", recorded.image(7, "eye", picture)))
        rows.append((START + n / 10, "/depth", recorded.image(7, "eye", np.full((8, 8), 1000 + n, "u2"))))
    frames = list(open_source(recorded.bag(tmp_path / "bag", rows)).frames())[1:]
    assert [round(frame.geometry.depth[0, 0] * 1000) - 1000 for frame in frames] == list(range(1, 24))


def rows_of(recorded, numbers):
    return [(START + n / 10, "/image", recorded.image(START + n / 10, "eye", PICTURES[n])) for n in numbers]


@pytest.mark.parametrize("storage", ["mcap", "sqlite3"])
def test_an_empty_storage_identifier_does_no_harm(tmp_path, recorded, storage):
    metadata = recorded.bag(tmp_path / "bag", rows_of(recorded, range(5)), storage) / "metadata.yaml"
    assert f"storage_identifier: {storage}" in metadata.read_text()
    metadata.write_text(metadata.read_text().replace(f"identifier: {storage}", 'identifier: ""'))
    assert shown(open_source(metadata)) == pairs(range(5))


@pytest.mark.parametrize("storage", ["mcap", "sqlite3"])
@pytest.mark.parametrize("fault", ["cut", "empty", "missing"])
@pytest.mark.parametrize("lost", [0, 2, 11])
def test_a_split_bag_gives_its_sound_parts_and_names_the_other(tmp_path, recorded, storage, fault, lost):
    parts = recorded.split_bag(tmp_path / "bag", rows_of(recorded, range(24)), 2, storage)
    content = parts[lost].read_bytes()
    parts[lost].write_bytes(content[: len(content) // 2 if fault == "cut" else 0])
    if fault == "missing":
        parts[lost].unlink()
    source = open_source(tmp_path / "bag")
    assert shown(source) == pairs(n for n in range(24) if n // 2 != lost)
    (loss,) = source.losses
    assert loss.reason.startswith(
        f"the part {parts[lost].name} is {'missing' if fault == 'missing' else 'cut off or empty'}"
    )
    assert loss.start < START + lost / 5 + 0.15
    assert loss.end > START + lost / 5 - 0.05


@pytest.mark.parametrize("turns", range(4))
def test_up_comes_from_the_transforms(tmp_path, recorded, turns):
    """A camera that is rolled clockwise sees the world turned the other way."""
    mount = (
        Rotation.from_euler("y", 25, degrees=True)
        * OPTICAL
        * Rotation.from_euler("z", 90 * turns, degrees=True)
    )
    rows = [
        (1, "/tf_static", recorded.transform(0, "body", "eye", (0, 0, 0), tuple(mount.as_quat()))),
        (1, "/image", recorded.image(1, "eye", np.ascontiguousarray(np.rot90(TEXTURE, turns)))),
    ]
    (frame,) = open_source(recorded.bag(tmp_path / "bag", rows)).frames()
    np.testing.assert_array_equal(Upright().update(frame).image, TEXTURE)
    assert Upright(up_from_tf=False).update(frame).turns == 0
    assert Upright(180).update(frame).turns == 2


@pytest.mark.parametrize(
    ("parent", "rotation"),
    [
        ("base_link", Rotation.from_euler("y", 60, degrees=True)),
        ("wrist", OPTICAL * Rotation.from_euler("z", 90, degrees=True)),
    ],
    ids=["the picture's frame is not optical", "nothing says that the root is level"],
)
def test_transforms_that_do_not_show_up_turn_nothing(tmp_path, recorded, parent, rotation):
    rows = [
        (1, "/tf_static", recorded.transform(0, parent, "eye", (0, 0, 0), tuple(rotation.as_quat()))),
        (1, "/image", recorded.image(1, "eye", TEXTURE)),
    ]
    (frame,) = open_source(recorded.bag(tmp_path / "bag", rows)).frames()
    assert Upright().update(frame).turns == 0


def test_a_place_keeps_its_metres_when_the_picture_is_turned():
    lens, depth = Lens("eye", (1, 1.5), (0.4, 0.5), (0.1, 0, 0.01, 0)), np.ones((10, 10), np.float32)
    depth[1, 3] = 2
    turned = Upright(90).update(Frame(0, TEXTURE, Geometry(lens, depth))).geometry
    assert turned.depth[3, 8] == 2
    ray = turned.lens.rays([(0.85, 0.35)])
    np.testing.assert_allclose(ray, lens.rays([(0.35, 0.15)]))
    np.testing.assert_allclose(turned.lens.places(ray), [(0.85, 0.35)], atol=1e-4)
    away, left, up, _ = turned.lens.to_viewer @ (*ray[0], 1)
    assert (away, left < 0, up > 0) == (1, True, True)


def write_pictures(folder, names):
    for name, picture in zip(names, PICTURES, strict=False):
        cv2.imwrite(str(folder / name), picture)
    return folder


@pytest.mark.parametrize(
    ("names", "times"),
    [
        (["cam2_8.png", "cam2_9.png", "cam2_10.png", "cam2_12.png", "notes.png"], [0, 0.2, 0.4, 0.8]),
        (["000030.jpg", "000060.jpg", "000090.jpg"], [0, 0.2, 0.4]),
        (["1305031102.25.png", "1305031102.5.png"], [0, 0.25]),
        (["1403636579000000000.png", "1403636579050000000.png"], [0, 0.05]),
    ],
)
def test_a_folder_of_pictures_goes_by_their_numbers(tmp_path, names, times):
    frames = list(open_source(write_pictures(tmp_path, names), folder_rate_hz=5).frames())
    assert [frame.stamp - frames[0].stamp for frame in frames] == pytest.approx(times, abs=1e-5)
    assert [round(frame.image.mean() / 10) for frame in frames] == list(range(len(times)))


@pytest.mark.parametrize(
    ("names", "why"),
    [(["cat.png", "dog.png"], "not numbered"), (["left1.png", "right2.png"], "more than one series")],
)
def test_a_folder_that_is_no_film_is_refused(tmp_path, names, why):
    with pytest.raises(ReasonerError, match=why):
        open_source(write_pictures(tmp_path, names))
