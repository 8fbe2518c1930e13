"""Recordings, with the real models."""

import io

import numpy as np
import pytest
from PIL import Image

from ns_reasoner_ros import Reasoner
from ns_reasoner_ros.sources.drawn.clip import draw


def pixels(picture):
    return np.array(Image.open(io.BytesIO(picture.jpeg)), int)


def difference(picture, image):
    """The share of the pixels that plainly differ. Outlines make up a few in a hundred."""
    return (np.abs(pixels(picture) - image).max(axis=2) > 40).mean()


def test_a_video_shows_the_take_in_its_own_frames(tmp_path, write_video):
    reasoner = Reasoner()
    reasoner.observe(write_video(tmp_path / "clip.mp4", [draw(n / 10) for n in range(58)], fps=10))
    answer = reasoner.ask("did the person take the cup")
    fact, pictures = answer.evidence[0].fact, reasoner.pictures(answer)
    assert [picture.time for picture in pictures] == pytest.approx([fact.start, fact.end], abs=0.11)
    for picture in pictures:
        others = [difference(picture, draw(picture.time + shift)) for shift in (-0.5, 0.5)]
        assert 0.005 < difference(picture, draw(picture.time)) < min(others)


@pytest.mark.parametrize("pictures_mb", [64, 0])
def test_each_camera_of_a_bag_gives_its_own_frames_upright(tmp_path, write_bag, pictures_mb):
    def sideways(shade, number):
        image = np.full((120, 90, 3), shade + 20 * number, np.uint8)
        image[:, :30] = 255
        return 100 + number / 5, image

    cameras = {"/front": 0, "/back": 100}
    frames = {topic: [sideways(shade, number) for number in range(4)] for topic, shade in cameras.items()}
    bag = write_bag(tmp_path / "bag", frames, storage="sqlite3")
    reasoner = Reasoner({"scene.rotation_deg": 90, "memory.pictures_mb": pictures_mb})
    reasoner.observe(bag, topic=list(cameras))
    for camera, shade in cameras.items():
        picture = reasoner.picture_at(0.42, camera=camera)
        image = pixels(picture)
        assert (picture.camera, picture.time, image.shape) == (camera, 0.4, (90, 120, 3))
        assert (np.median(image[:30]), np.median(image[30:])) == pytest.approx((255, shade + 40), abs=3)
    (bag / "metadata.yaml").touch()
    assert (reasoner.picture_at(0.4) is None) == (pictures_mb == 0)


def test_a_picture_is_its_own_frame(tmp_path):
    Image.fromarray(draw(0)).save(tmp_path / "room.png")
    reasoner = Reasoner()
    reasoner.observe(tmp_path / "room.png")
    (picture,) = reasoner.pictures(reasoner.ask("is there a cup"))
    assert picture.caption == "cup in view, at 0 s"
    assert 0.005 < difference(picture, draw(0)) < 0.05


def test_an_answer_is_not_shown_in_the_frames_of_a_later_source(tmp_path):
    for name in ("first.png", "second.png"):
        Image.fromarray(draw(0)).save(tmp_path / name)
    reasoner = Reasoner()
    reasoner.observe(tmp_path / "first.png")
    answer = reasoner.ask("is there a cup")
    reasoner.observe(tmp_path / "second.png")
    pictures = reasoner.pictures(answer)
    assert not pictures
    assert "Another source" in pictures.why_missing
