import numpy as np
import pytest

from ns_reasoner_ros.inference.backend import load_backend
from ns_reasoner_ros.perception.action_parser import ActionParser
from ns_reasoner_ros.perception.recognition.sight import load_sight
from ns_reasoner_ros.perception.scene_parser import SceneParser
from ns_reasoner_ros.perception.settings import SceneSettings
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.sources.frame import Frame


class Viewer:
    """Both parsers and the real networks, fed with pictures."""

    def __init__(self, scene_parser):
        self.scene_parser = scene_parser
        self.reasoner = Reasoner()
        self._action_parser = ActionParser(Settings().actions)
        self._now = 0.0

    def watch(self, picture_at, duration_sec, *, fps=10, boxes_at=lambda _time: None):
        for index in range(round(duration_sec * fps)):
            time = self._now + index / fps
            scene = self.scene_parser.update(
                Frame(time, np.ascontiguousarray(picture_at(time))), boxes_at(time)
            )
            self.reasoner.world.apply(self._action_parser.update(scene))
        self._now += duration_sec
        return self

    def pause(self, duration_sec):
        self._now += duration_sec
        return self

    def ask(self, question, **window):
        return self.reasoner.ask(question, **window)

    def answers(self, *questions):
        return [answer.answer or answer.status.value for answer in map(self.ask, questions)]


@pytest.fixture(scope="session")
def backend():
    return load_backend(Settings().inference)


@pytest.fixture(scope="session")
def viewer(backend):
    """viewer(**scene settings) gives a fresh Viewer."""
    inference = Settings().inference

    def make(**settings):
        scene = SceneSettings(**settings)
        return Viewer(SceneParser(load_sight(backend, inference, scene), scene))

    return make
