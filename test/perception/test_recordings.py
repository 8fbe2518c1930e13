"""From a faulty recording to its answers, through the real networks."""

import cv2
import numpy as np
import pytest

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.perception.replay import open_feeds, replay_feeds
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.sources.open import open_source
from ns_reasoner_ros.world.file import load_world, save_world

ROOM = cv2.resize(np.random.default_rng(0).integers(0, 256, (12, 16, 3), np.uint8), (160, 120))
OPENED = "did anyone open the box"


@pytest.fixture
def observe(viewer):
    def observe(path, **scene):
        parser, settings, reasoner = viewer(**scene).scene_parser, Settings(), Reasoner()
        feeds = open_feeds(path, (), parser.settings, settings.space, lambda *_: parser)
        reasoner.world = replay_feeds(feeds, settings.actions)
        return reasoner

    return observe


def filmed(recorded, count):
    return [(100 + n / 5, "/image", recorded.image(100 + n / 5, "eye", ROOM)) for n in range(count)]


def test_a_lost_part_leaves_no_open_but_not_for_the_time_before(tmp_path, recorded, observe):
    *_, last = recorded.split_bag(tmp_path / "bag", filmed(recorded, 25), 5)
    last.write_bytes(b"")
    reasoner = observe(tmp_path / "bag")
    save_world(reasoner.world, tmp_path / "world.json")
    reasoner.world = load_world(tmp_path / "world.json")
    answer = reasoner.ask(OPENED)
    assert answer.cause is Cause.NOT_WATCHING
    assert "run_4.mcap is cut off or empty" in answer.reason
    assert reasoner.ask(OPENED, until=3.5).cause is not Cause.NOT_WATCHING


@pytest.mark.parametrize(("rotation_deg", "box"), [(0, (0.1, 0.2, 0.4, 0.5)), (90, (0.5, 0.1, 0.8, 0.4))])
def test_a_bags_own_detections_are_used(tmp_path, recorded, observe, rotation_deg, box):
    rows = filmed(recorded, 20)
    rows += [(t + 1, "/boxes", recorded.detections(t, "1", (40, 42), (48, 36))) for t, *_ in rows[1::2]]
    scene = {"detector": "external", "labels": ("person", "pallet"), "rotation_deg": rotation_deg}
    snapshot = observe(recorded.bag(tmp_path / "bag", rows), **scene).world.snapshot()
    (pallet,) = snapshot.entities()
    assert pallet.label == "pallet"
    assert snapshot.sightings[pallet.id][-1].box == pytest.approx(box, abs=0.02)


def test_a_detector_that_died_leaves_no_open(tmp_path, recorded, observe):
    rows = filmed(recorded, 30)
    rows += [(t, "/boxes", recorded.detections(t, "box", (40, 42), (48, 36))) for t, *_ in rows[:10]]
    reasoner = observe(recorded.bag(tmp_path / "bag", rows), detector="external", labels=("person", "box"))
    assert "detector on /boxes was silent" in reasoner.ask(OPENED).reason


def test_a_bag_without_detections_is_refused(tmp_path, recorded, observe):
    with pytest.raises(ReasonerError, match="has no vision_msgs Detection2DArray"):
        observe(recorded.bag(tmp_path / "bag", filmed(recorded, 2)), detector="external", labels=("box",))


@pytest.mark.parametrize(("turns", "is_sideways"), [(0, False), (1, True)])
def test_people_on_their_side_give_no_answer(viewer, shared_data, turns, is_sideways):
    frames = open_source(shared_data / "suites/care/videos/walk-reading.mp4", period_sec=0.1).frames()
    seen = viewer().watch(lambda _time: np.rot90(next(frames).image, turns), 2)
    assert ("scene.rotation_deg" in seen.ask("did anyone fall").reason) == is_sideways
