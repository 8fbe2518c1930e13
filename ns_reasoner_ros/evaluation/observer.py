"""Gives each recording's world, perceiving it only if the cache does not have it."""

from functools import partial
from typing import TYPE_CHECKING

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.cache import Perception, WorldCache, perception_of
from ns_reasoner_ros.evaluation.cases import Recording
from ns_reasoner_ros.maps.pictures.pictures import diagram_in
from ns_reasoner_ros.maps.pictures.telling import world_of
from ns_reasoner_ros.observing import Perceiver
from ns_reasoner_ros.perception.vocabulary import load_vocabulary
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.sources.open import open_source
from ns_reasoner_ros.world.file import is_world_file, load_world
from ns_reasoner_ros.world.world import World

if TYPE_CHECKING:
    from ns_reasoner_ros.perception.replay import SceneListener


class SetupError(ReasonerError):
    """The fault is in the models or the settings, so every other recording would fail too."""


class Observer:
    """Holds the models, the cache and the responder that the recordings of one run share."""

    def __init__(self, settings: Settings, *, use_cache: bool = True) -> None:
        self.settings, self.responder = settings, Responder(settings)
        self.perception: Perception | None = None
        """None until a recording needs the models."""
        self._perceiver = Perceiver(settings, keeps_frames=False)
        self._use_cache = use_cache
        self._cache: WorldCache | None = None

    def world_of(self, recording: Recording, listener: "SceneListener | None" = None) -> World:
        if is_world_file(recording.path):
            return load_world(recording.path)
        # Opened first, so that a bad recording is reported without downloading a model.
        if open_source(recording.path, topic=recording.topic).is_live:
            raise ReasonerError(f"{recording.path} is a camera, which cannot be replayed. Record it first.")
        diagram = diagram_in(recording.path, threads=self.settings.inference.threads)
        if diagram and diagram.is_the_subject:
            return world_of(diagram)
        if not self.perception:
            try:
                load_vocabulary(self.settings.scene.vocabulary)
                self.perception = perception_of(self.settings)
            except ReasonerError as error:
                raise SetupError(str(error)) from error
            self._cache = WorldCache(self.settings, self.perception) if self._use_cache else None
        perceive = partial(self._perceiver.observe, recording.path, topic=recording.topic, listener=listener)
        return self._cache.world_of(recording, perceive) if self._cache else perceive()
