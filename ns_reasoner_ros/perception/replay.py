"""Runs both parsers over a recording, choosing frames by their stamps and never by the wall clock."""

import logging
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

from ns_reasoner_ros.perception.action_parser import ActionParser
from ns_reasoner_ros.perception.scene import Scene
from ns_reasoner_ros.perception.scene_parser import SceneParser
from ns_reasoner_ros.perception.settings import ActionSettings
from ns_reasoner_ros.sources.frame import Frame
from ns_reasoner_ros.sources.source import Source
from ns_reasoner_ros.world.world import World

CAMERA_SEC = 10.0
"""A camera has no end, so it is watched for this long unless told otherwise."""

_READ_AHEAD_FRAMES = 6

SceneListener = Callable[[Frame, Scene, float | None], None]
"""Hears each frame (stamped in seconds from the first), its scene, and the length if that is known."""

logger = logging.getLogger(__name__)


def replay(
    source: Source,
    scene_parser: SceneParser,
    settings: ActionSettings,
    *,
    until: float | None = None,
    listener: SceneListener | None = None,
) -> World:
    scene_parser.reset()
    action_parser, world = ActionParser(settings), World()
    if source.is_live and until is None:
        until = CAMERA_SEC
    origin = None
    for stamped in source.frames() if source.is_live else _read_ahead(source.frames()):
        origin = stamped.stamp if origin is None else origin
        # Rounding makes a video and a bag of the same frames give exactly the same World.
        frame = Frame(round(stamped.stamp - origin, 4), stamped.image)
        if until is not None and frame.stamp > until:
            break
        if scene := scene_parser.update(frame):
            world.apply(action_parser.update(scene))
            if listener:
                listener(frame, scene, until or source.duration_sec)
    if source.broken_frames:
        logger.warning("Skipped %d broken frames of %s", source.broken_frames, source.name)
    if world.epoch:
        logger.warning(
            "Time jumps backwards in %s: questions are about what follows the last jump", source.name
        )
    world.time_origin = (origin or 0.0) + (world.time_origin or 0.0)
    return world


def _read_ahead(frames: Iterator[Frame]) -> Iterator[Frame]:
    """Decodes on another thread while the parsers work."""
    with ThreadPoolExecutor(1, "decoder") as decoder:
        coming = deque(decoder.submit(next, frames, None) for _ in range(_READ_AHEAD_FRAMES))
        while frame := coming.popleft().result():
            coming.append(decoder.submit(next, frames, None))
            yield frame
