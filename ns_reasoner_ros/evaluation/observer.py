"""Gives each recording's world, perceiving it only if the cache does not have it."""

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
    def __init__(self, settings: Settings, *, use_cache: bool = True) -> None:
        self.settings, self.responder = settings, Responder(settings)
        self.perception: Perception | None = None
        """None until a recording needs the models."""
        self._perceiver = Perceiver(settings)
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
        self._prepare()
        if self._cache is None:
            return self._perceive(recording, listener)
        place = self._cache.place_of(recording)
        world = self._cache.load(place)
        if world is None:
            world = self._perceive(recording, listener)
            self._cache.store(place, world)
        return world

    def _perceive(self, recording: Recording, listener: "SceneListener | None") -> World:
        return self._perceiver.observe(recording.path, topic=recording.topic, listener=listener)

    def _prepare(self) -> None:
        if self.perception:
            return
        settings = self.settings
        try:
            load_vocabulary(settings.scene.vocabulary)
            self.perception = perception_of(settings)
        except ReasonerError as error:
            raise SetupError(str(error)) from error
        self._cache = WorldCache(settings, self.perception) if self._use_cache else None
