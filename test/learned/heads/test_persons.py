import numpy as np
import pytest
from typer.testing import CliRunner

from ns_reasoner_ros.cli.train.command import training
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.backend import load_backend
from ns_reasoner_ros.inference.settings import InferenceSettings
from ns_reasoner_ros.perception.recognition.patches import input_side, patches_of
from ns_reasoner_ros.perception.recognition.sight import load_sight
from ns_reasoner_ros.perception.settings import SceneSettings
from ns_reasoner_ros.perception.view import View
from ns_reasoner_ros.sources.drawn.clip import draw
from ns_reasoner_ros.sources.open import open_source


def train(*arguments):
    return CliRunner().invoke(training, ["persons", *map(str, arguments)], catch_exceptions=False)


def test_a_head_from_one_clip_finds_the_person_in_another(shared_data, tmp_path):
    videos = shared_data / "suites" / "care" / "videos"
    assert train(videos / "walk-reading.mp4", "--examples", 40, "-o", tmp_path).exit_code == 0
    backend = load_backend(InferenceSettings())
    head = load_sight(backend, InferenceSettings(), SceneSettings(trained_model=str(tmp_path))).person_head
    view = View(next(open_source(videos / "fall-back.mp4").frames()), backend.device)
    patches = patches_of(backend, view.pixels(view.bounds, *[input_side(backend)] * 2))
    by_column = head.probabilities(patches, 100, 100).mean(axis=0)
    assert np.mean(by_column[42:56]) > 0.5 > 0.15 > np.mean(by_column[:30])


def test_footage_with_nobody_in_it_is_refused(write_video, tmp_path):
    with pytest.raises(ReasonerError, match="No frame shows a person"):
        train(write_video(tmp_path / "empty.mp4", [draw(0.0)] * 3), "-o", tmp_path / "model")
    assert not (tmp_path / "model").exists()
