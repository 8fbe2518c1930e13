"""The pose reader and the real network, on real footage and on pictures with no whole body."""

import av
import numpy as np
import pytest

from ns_reasoner_ros.inference.backend import load_backend
from ns_reasoner_ros.inference.settings import InferenceSettings
from ns_reasoner_ros.perception.recognition.pose import PoseReader
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.skeleton import ANKLES, HIPS, SHOULDERS, Skeleton
from ns_reasoner_ros.perception.view import View
from ns_reasoner_ros.sources.drawn.clip import draw
from ns_reasoner_ros.sources.frame import Frame


@pytest.fixture(scope="module")
def read():
    """read(image, box in fractions) gives the pose, and the bounds that it is measured in."""
    backend = load_backend(InferenceSettings(backend="cpu"))

    def run(image, box, previous=None):
        view = View(Frame(0.0, np.ascontiguousarray(image)), backend.device)
        rect = Rect(*np.multiply(box, view.bounds[2:] * 2).tolist())
        return PoseReader(backend).read(view, rect, previous), view.bounds

    return run


@pytest.fixture
def still(shared_data):
    def at(clip, stamp):
        with av.open(str(shared_data / "suites" / f"{clip}.mp4")) as video:
            return next(frame for frame in video.decode(video=0) if frame.time >= stamp).to_ndarray(
                format="rgb24"
            )

    return at


def test_a_standing_body_has_joints_and_a_mask(read, still):
    pose, bounds = read(still("care/videos/fall-back", 0.2), (0.31, 0.0, 0.63, 1.0))
    body = Skeleton(pose.as_fractions(bounds), 4 / 3)
    assert body.drop(SHOULDERS, HIPS) > 0.9
    assert body.drop(HIPS, ANKLES) > 1.2
    mask = pose.mask(bounds)
    x, y = pose.joints[HIPS + SHOULDERS, :2].mean(axis=0).astype(int)
    assert mask.shape == (240, 320)
    assert mask[y, x] > 0.9
    assert mask[:, :80].max() < 0.1


@pytest.mark.parametrize("mirrored", [False, True])
def test_a_lying_body_is_found_with_its_head_to_either_side(read, still, mirrored):
    image = still("care/videos/fall-from-chair", 5.0)
    box = (0.38, 0.69, 0.88, 0.94) if mirrored else (0.12, 0.69, 0.62, 0.94)
    pose, bounds = read(image[:, ::-1] if mirrored else image, box)
    body = Skeleton(pose.as_fractions(bounds), 4 / 3)
    assert abs(body.drop(SHOULDERS, HIPS)) < 0.3
    assert (body.shoulders[0] > body.hips[0]) == mirrored


def test_joints_do_not_stay_on_someone_outside_the_rect(read, still):
    image = still("care/videos/fall-back", 0.2)
    pose, _ = read(image, (0.31, 0.0, 0.63, 1.0))
    assert pose is not None
    assert read(image, (0.8, 0.1, 1.0, 0.6), pose)[0] is None


def test_a_headless_body_has_no_pose(read, still):
    assert read(still("care/videos/fall-back", 0.2)[220:], (0.31, 0.0, 0.63, 1.0))[0] is None


@pytest.mark.parametrize("box", [(0.0, 0.0, 1.0, 1.0), (0.3, 0.0, 0.6, 0.9), (0.5, 0.5, 0.5, 0.5)])
def test_a_table_with_things_on_it_has_no_pose(read, box):
    assert read(draw(0.0), box)[0] is None
