"""From any source to a World. Decoders and models are loaded by the first recording that needs them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ns_reasoner_ros.perception.settings import ActionSettings
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.world.file import is_world_file, load_world
from ns_reasoner_ros.world.world import World

if TYPE_CHECKING:
    from ns_reasoner_ros.perception.action_parser import LearnedRunStarter
    from ns_reasoner_ros.perception.replay import SceneListener
    from ns_reasoner_ros.perception.scene_parser import SceneParser


def learned_starter(settings: ActionSettings) -> "LearnedRunStarter | None":
    """Gives an ActionParser the networks that the settings name, if any. They load with its first scene."""
    if not settings.uses_networks:
        return None
    from ns_reasoner_ros.learned.videoqa.networks import load_networks
    from ns_reasoner_ros.learned.videoqa.parsers import LearnedParsers

    networks = cache(lambda: load_networks(settings))
    return lambda ledger: LearnedParsers(networks(), ledger)


class Perceiver:
    """Makes a World of a recording, a camera, a picture or a world file."""

    def __init__(self, settings: Settings, *, keeps_frames: bool = True) -> None:
        """Without `keeps_frames`, a picture that is asked for is read from the recording again."""
        self._settings = settings
        self._pictures_mb = settings.memory.pictures_mb if keeps_frames else 0.0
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
            world = world_of(diagram)
            world.key_frames.why_none = "A map has no frames; `ns-reasoner read-map` draws what was read."
            return world
        from ns_reasoner_ros.perception.replay import open_feeds, replay_feeds
        from ns_reasoner_ros.pictures.recording import RecordingReader

        topics = [topic] if isinstance(topic, str) else topic or ()
        feeds = open_feeds(source, topics, settings.scene, settings.space, self._scene_parser)
        learned = learned_starter(settings.actions)
        world = replay_feeds(
            feeds,
            settings.actions,
            until=until,
            listener=listener,
            start_learned=learned,
            pictures_mb=self._pictures_mb,
        )
        # Where time went back, a stamp no longer names one frame.
        if not feeds[0].source.is_live and not world.epoch:
            cameras = {feed.scene_parser.camera: feed.source for feed in feeds}
            world.key_frames.reread = RecordingReader(
                source, cameras, settings.scene, world.time_origin or 0.0
            )
        if diagram:
            world.tell(telling_of(diagram), world.time_origin or 0.0)
        return world

    def _scene_parser(self, camera: str, run: str) -> "SceneParser":
        from ns_reasoner_ros.perception.scene_parser import load_scene_parser

        if (camera, run) not in self._scene_parsers:
            parser = load_scene_parser(self._settings.inference, self._settings.scene, camera, run)
            self._scene_parsers[camera, run] = parser
        return self._scene_parsers[camera, run]
