"""A bag with two cameras, depth and transforms, through the real networks."""

import numpy as np
import pytest

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.perception.space.settings import SpaceSettings
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.sources.drawn.clip import draw

LOOKING_ALONG_X = (-0.5, 0.5, -0.5, 0.5)
TRAY = "zones: [{name: tray, polygon: [[0.1, 0.4], [0.4, 0.4], [0.4, 0.9], [0.1, 0.9]]%s}]"


@pytest.fixture(scope="module")
def bag(tmp_path_factory, recorded):
    picture, rows = draw(0), []
    for name, side in (("left", 5), ("right", -5)):
        rows.append((100, "/tf_static", recorded.transform(0, "map", name, (0, side, 1), LOOKING_ALONG_X)))
        rows.append((100, f"/{name}/camera_info", recorded.info(100, name)))
        for stamp in 100 + np.arange(8) / 5:
            depth = np.full((48, 64), 2000, np.uint16)
            rows.append((stamp, f"/{name}/image", recorded.image(stamp, name, picture)))
            rows.append((stamp, f"/{name}/depth", recorded.image(stamp, name, depth)))
    return recorded.bag(tmp_path_factory.mktemp("bags") / "two", rows)


def reasoner_with(zones, folder):
    (folder / "zones.yaml").write_text(zones)
    return Reasoner(Settings(space=SpaceSettings(zones=str(folder / "zones.yaml"))))


def test_two_cameras_feed_one_world_in_one_frame(bag, tmp_path):
    reasoner = reasoner_with(TRAY % ", camera: left/image", tmp_path)
    reasoner.observe(bag, topic=["/left/image", "right/image", "left/image"])
    assert set(reasoner.world.snapshot().coverage.cameras) == {"/left/image", "/right/image"}
    assert reasoner.world.time_origin == 100

    cups = reasoner.ask("how many cups are there", timeout_sec=60).entities
    assert {cup.frame for cup in cups} == {"map"}
    np.testing.assert_allclose(sorted(cup.position[:2] for cup in cups), [(2, -4.5), (2, 5.5)], atol=0.1)
    (in_tray,) = reasoner.ask("what is in the tray", timeout_sec=60).entities
    assert (in_tray.label, in_tray.position[1] > 0) == ("cup", True)


def test_several_cameras_must_be_named_and_so_must_a_polygon_s(bag, tmp_path):
    reasoner = reasoner_with(TRAY % "", tmp_path)
    with pytest.raises(ReasonerError, match=r"several cameras.*--topic: /left/image, /right/image$"):
        reasoner.observe(bag)
    with pytest.raises(ReasonerError, match=r'"tray" .* Give it `camera:`'):
        reasoner.observe(bag, topic=["/left/image", "/right/image"])
