"""Runs both parsers over a recording, choosing frames by their stamps and never by the wall clock."""

import heapq
import logging
import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.perception.action_parser import ActionParser, LearnedRunStarter
from ns_reasoner_ros.perception.given_boxes import GivenBoxes
from ns_reasoner_ros.perception.key_frames import KeyFrameMaker
from ns_reasoner_ros.perception.scene import Scene
from ns_reasoner_ros.perception.scene_parser import SceneParser
from ns_reasoner_ros.perception.settings import EXTERNAL, ActionSettings, SceneSettings
from ns_reasoner_ros.perception.space.reporter import SpaceReporter
from ns_reasoner_ros.perception.space.settings import SpaceSettings
from ns_reasoner_ros.perception.space.surveyor import Surveyor
from ns_reasoner_ros.perception.space.zones import load_zones
from ns_reasoner_ros.sources.frame import Frame
from ns_reasoner_ros.sources.open import open_source
from ns_reasoner_ros.sources.source import Source
from ns_reasoner_ros.sources.upright import Upright
from ns_reasoner_ros.world.key_frames import KeyFrames
from ns_reasoner_ros.world.world import World

CAMERA_SEC = 10.0
"""A camera has no end, so it is watched for this long unless told otherwise."""

_READ_AHEAD_FRAMES = 6

SceneListener = Callable[[Frame, Scene, float | None], None]
"""Hears each frame (stamped in seconds from the first), its scene, and the length if that is known."""

logger = logging.getLogger(__name__)


class Feed(NamedTuple):
    """One camera, and the parsers that are its own."""

    source: Source
    scene_parser: SceneParser
    surveyor: Surveyor


def _open_recording(
    source: str | Path, topic: str | None, scene: SceneSettings, space: SpaceSettings
) -> Source:
    opened = open_source(
        source,
        topic=topic,
        period_sec=scene.frame_period_sec,
        fixed_frame=space.fixed_frame,
        folder_rate_hz=scene.folder_rate_hz,
        with_detections=scene.detector == EXTERNAL,
    )
    if scene.detector == EXTERNAL and opened.topic is None:
        raise ReasonerError(
            f'scene.detector is "{EXTERNAL}", but {source} is not a bag, so it has no detections. Give a bag '
            "that has them, or clear that setting."
        )
    return opened


def open_feeds(
    source: str | Path,
    topics: Sequence[str],
    scene: SceneSettings,
    space: SpaceSettings,
    parser_for: Callable[[str, str], SceneParser],
) -> list[Feed]:
    """Opens and checks a feed a topic. Then `parser_for` gets each camera's name and ids' prefix."""
    opened = (_open_recording(source, topic, scene, space) for topic in topics or (None,))
    sources = {recording.topic or "camera": recording for recording in opened}
    if len(sources) == 1:
        ((name, only),) = sources.items()
        surveyor = Surveyor(space, (name, "camera"))
        return [Feed(only, parser_for("camera", ""), surveyor)]
    surveyors = {name: Surveyor(space, (name,)) for name in sources}
    for zone in load_zones(space.zones):
        if not zone.camera and not (zone.box and zone.box.frame):
            raise ReasonerError(
                f'The zone "{zone.name}" in {space.zones} fits one camera only. Give it `camera:` with one '
                f"of {', '.join(sources)}"
            )
    return [
        Feed(recording, parser_for(name, f"cam{number}"), surveyors[name])
        for number, (name, recording) in enumerate(sources.items(), 1)
    ]


def replay(
    source: Source,
    scene_parser: SceneParser,
    settings: ActionSettings,
    *,
    until: float | None = None,
    listener: SceneListener | None = None,
    start_learned: LearnedRunStarter | None = None,
) -> World:
    """The World that one camera's frames give, with no zones."""
    feed = Feed(source, scene_parser, Surveyor(SpaceSettings()))
    return replay_feeds([feed], settings, until=until, listener=listener, start_learned=start_learned)


def replay_feeds(
    feeds: Sequence[Feed],
    settings: ActionSettings,
    *,
    until: float | None = None,
    listener: SceneListener | None = None,
    start_learned: LearnedRunStarter | None = None,
    pictures_mb: float = 0.0,
) -> World:
    """The one World that all the feeds' frames give, taken in the order of their stamps."""
    for feed in feeds:
        feed.scene_parser.reset()
    parsers = [(ActionParser(settings, start_learned=start_learned), SpaceReporter()) for _ in feeds]
    source, world = feeds[0].source, World()
    world.key_frames, makers = KeyFrames(pictures_mb), [KeyFrameMaker() for _ in feeds]
    if source.is_live and until is None:
        until = CAMERA_SEC
    cameras = [(_upright(feed.scene_parser.settings), GivenBoxes()) for feed in feeds]
    origin = None
    latest: dict[int, Frame] = {}

    def take_in(index: int, scene: Scene | None) -> None:
        if scene:
            scene = feeds[index].surveyor.update(scene, latest[index].geometry)
            action_parser, reporter = parsers[index]
            world.apply(reporter.update(scene, action_parser.update(scene)))
            if pictures_mb and (key_frame := makers[index].update(latest[index], scene)):
                world.offer_frame(key_frame)
            if listener:
                listener(latest[index], scene, until or source.duration_sec)

    for _, index, stamped in heapq.merge(*(_ordered(feed.source, n) for n, feed in enumerate(feeds))):
        origin = stamped.stamp if origin is None else origin
        # Rounding makes a video and a bag of the same frames give exactly the same World.
        frame = replace(stamped, stamp=round(stamped.stamp - origin, 4))
        if until is not None and frame.stamp > until:
            break
        parser, (upright, given) = feeds[index].scene_parser, cameras[index]
        frame = latest[index] = upright.update(frame)
        take_in(index, parser.update(frame, given.of(frame, parser.settings.labels)))
    for index in latest:
        take_in(index, feeds[index].scene_parser.finish())
    for feed in feeds:
        if feed.source.broken_frames:
            logger.warning("Skipped %d broken frames of %s", feed.source.broken_frames, feed.source.name)
    world.time_origin = (origin or 0.0) + (world.time_origin or 0.0)
    end = math.inf if until is None else (origin or 0.0) + until
    for loss in [loss for feed in feeds for loss in feed.source.losses if loss.start < end]:
        logger.warning("Not all of %s could be used: %s.", source.name, loss.reason)
        world.note_lapse(*loss)
    return world


def _upright(settings: SceneSettings) -> Upright:
    return Upright(settings.rotation_deg, up_from_tf=settings.find_up)


def _ordered(source: Source, index: int) -> Iterator[tuple[float, int, Frame]]:
    for frame in source.frames() if source.is_live else _read_ahead(source.frames()):
        yield frame.stamp, index, frame


def _read_ahead(frames: Iterator[Frame]) -> Iterator[Frame]:
    """Decodes on another thread while the parsers work."""
    with ThreadPoolExecutor(1, "decoder") as decoder:
        coming = deque(decoder.submit(next, frames, None) for _ in range(_READ_AHEAD_FRAMES))
        while frame := coming.popleft().result():
            coming.append(decoder.submit(next, frames, None))
            yield frame
