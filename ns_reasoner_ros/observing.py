"""From any source to a World. Decoders and models are loaded by the first recording that needs them."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.world.file import is_world_file, load_world
from ns_reasoner_ros.world.world import World

if TYPE_CHECKING:
    from ns_reasoner_ros.perception.replay import SceneListener
    from ns_reasoner_ros.perception.scene_parser import SceneParser


class Perceiver:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._scene_parsers: dict[tuple[str, str], SceneParser] = {}

    def observe(
        self,
        source: str | Path,
        *,
        topic: str | Sequence[str] | None = None,
        until: float | None = None,
        listener: "SceneListener | None" = None,
    ) -> World:
        """A picture of a node-and-line diagram is read as a map."""
        if is_world_file(source):
            return load_world(source)
        from ns_reasoner_ros.maps.pictures.pictures import diagram_in
        from ns_reasoner_ros.maps.pictures.telling import telling_of, world_of

        settings = self._settings
        diagram = diagram_in(source, threads=settings.inference.threads)
        if diagram and diagram.is_the_subject:
            return world_of(diagram)
        from ns_reasoner_ros.perception.replay import open_feeds, replay_feeds

        topics = [topic] if isinstance(topic, str) else topic or ()
        feeds = open_feeds(source, topics, settings.scene, settings.space, self._scene_parser)
        world = replay_feeds(feeds, settings.actions, until=until, listener=listener)
        if diagram:
            world.tell(telling_of(diagram), world.time_origin or 0.0)
        return world

    def _scene_parser(self, camera: str, run: str) -> "SceneParser":
        from ns_reasoner_ros.perception.scene_parser import load_scene_parser

        if (camera, run) not in self._scene_parsers:
            parser = load_scene_parser(self._settings.inference, self._settings.scene, camera, run)
            self._scene_parsers[camera, run] = parser
        return self._scene_parsers[camera, run]
