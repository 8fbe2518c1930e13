"""One camera of a bag as frames, with the depth, calibration, transforms and detections that belong to it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.sources.bag_file import BagFile
from ns_reasoner_ros.sources.bit_depth import BitDepth
from ns_reasoner_ros.sources.clock import Clock
from ns_reasoner_ros.sources.decoder import IMAGE_TYPES, decode_image, frame_id_of, is_depth, stamp_of
from ns_reasoner_ros.sources.detections import DETECTIONS_TYPE, MAX_DELAY_SEC, Detections
from ns_reasoner_ros.sources.frame import Frame, Image
from ns_reasoner_ros.sources.packets import NO_KEY_FRAME, PacketDecoder, Picture, is_packet, rgb_of
from ns_reasoner_ros.sources.rig import Rig, base_topic, info_topic
from ns_reasoner_ros.sources.source import BrokenFrameError, Loss, Source, Undecoded

_INFO_TYPE = "sensor_msgs/msg/CameraInfo"
_TRANSFORM_TYPES = ("tf2_msgs/msg/TFMessage", "tf/msg/tfMessage")
_LOOK_AHEAD_SEC = 0.5
"""A picture's depth and transforms may have been recorded this much later than it was."""


class _Shot(NamedTuple):
    stamp: float
    received: float
    decode: Callable[[], Image]


def _video_shot(picture: Picture) -> _Shot:
    return _Shot(picture.stamp, picture.received, partial(rgb_of, picture.frame))


class BagSource(Source):
    """The frames of one camera in a bag."""

    topic: str

    def __init__(
        self, path: Path, topic: str | None, period_sec: float, fixed_frame: str, *, with_detections: bool
    ) -> None:
        self._path, self._fixed_frame = path, fixed_frame
        self._bag = BagFile(path)
        self._images = self._bag.first_messages(*IMAGE_TYPES)
        self._depths = [name for name, first in self._images.items() if first and is_depth(first)]
        self.topic = self._choose_topic(topic)
        super().__init__(f"{self.topic} in {path}", period_sec)
        self.duration_sec = self._bag.duration_sec
        self._frame_id = frame_id_of(self._images[self.topic])
        self._detections_topic = self._choose_detections() if with_detections else None

    def _read(self) -> Iterator[Undecoded]:
        rig, detections = Rig(self.topic, self._fixed_frame), Detections()
        shots = self._shots(self._pictures(rig, detections))
        clock: Clock[_Shot] = Clock(self.name, is_live=False)
        self.losses, ahead_sec = [], 0.0
        unanswered: list[float] = []
        for (time, stamp), shot in clock.timed((shot.stamp, shot.received, shot) for shot in shots):
            ahead_sec = time - shot.received
            self._note_lost_parts(ahead_sec)
            found = detections.take(shot.stamp)
            if self._detections_topic and found is None and not detections.follow(shot.stamp):
                self._problem = f"no detections on {self._detections_topic} have a picture's stamp"
                unanswered.append(time)
                continue
            self._note_silence(unanswered)
            yield Undecoded(time, shot.decode, partial(self._placed, rig, stamp, shot.received), found)
        self._note_silence(unanswered)
        self._note_lost_parts(ahead_sec)

    def _note_lost_parts(self, ahead_sec: float) -> None:
        """`ahead_sec` leads from times of receipt to the frames' times."""
        while self._bag.losses:
            start, end, reason = self._bag.losses.pop(0)
            self.losses.append(Loss(start + ahead_sec, end + ahead_sec, reason))

    def _note_silence(self, unanswered: list[float]) -> None:
        if unanswered and unanswered[-1] - unanswered[0] > MAX_DELAY_SEC:
            reason = f"the detector on {self._detections_topic} was silent for a time; ask about another"
            self.losses.append(Loss(unanswered[0], unanswered[-1], reason))
        unanswered.clear()

    def _placed(self, rig: Rig, stamp: float, received: float, frame: Frame) -> Frame:
        links = rig.transforms.links_above(self._frame_id, stamp)
        return replace(frame, geometry=rig.geometry_at(stamp, received), links=links)

    def _shots(self, pictures: Iterable[tuple[float, Any]]) -> Iterator[_Shot]:
        packets, bit_depth, previous = PacketDecoder(), BitDepth(), None
        for received, message in pictures:
            try:
                if message is None:
                    raise BrokenFrameError("its messages are damaged")
                stamp = stamp_of(message)
                if is_packet(message):
                    self._problem = NO_KEY_FRAME if packets.awaits_key_frame else self._problem
                    yield from map(_video_shot, packets.update(message, stamp, received))
                elif not _is_repeat(message, previous):
                    yield _Shot(stamp, received, partial(decode_image, message, bit_depth))
                previous = message
            except BrokenFrameError as error:
                self._skip(error)
        yield from map(_video_shot, packets.finish())

    def _pictures(self, rig: Rig, detections: Detections) -> Iterator[tuple[float, Any]]:
        """Each with its time of receipt, given once all that goes with it has been heard."""
        depth_topic = self._prepare_rig(rig)
        others = [*filter(None, (depth_topic, self._detections_topic)), *self._topics_named("tf")]
        look_ahead_sec = MAX_DELAY_SEC if self._detections_topic else _LOOK_AHEAD_SEC if others else 0.0
        waiting: deque[tuple[float, Any]] = deque()
        types = (*IMAGE_TYPES, *_TRANSFORM_TYPES, DETECTIONS_TYPE)
        for topic, received, message in self._bag.messages([self.topic, *others], types, self.topic):
            if topic == self.topic:
                waiting.append((received, message))
            while waiting and abs(received - waiting[0][0]) >= look_ahead_sec:
                yield waiting.popleft()
            if message and topic == depth_topic:
                rig.add_depth(stamp_of(message), received, partial(lambda depth: depth, message))
            elif message and topic == self._detections_topic:
                detections.add(message)
            elif message and topic != self.topic:
                rig.transforms.add(message, is_static=False)
        yield from waiting

    def _prepare_rig(self, rig: Rig) -> str | None:
        """Give the rig what holds throughout, and return the depth topic that suits the camera."""
        for *_, message in self._bag.messages(self._topics_named("tf_static"), _TRANSFORM_TYPES):
            if message:
                rig.transforms.add(message, is_static=True)
        if not self._depths:
            return None
        infos = {name: first for name, first in self._bag.first_messages(_INFO_TYPE).items() if first}

        def info_of(topic: str) -> Any:
            own_frame = frame_id_of(self._images[topic])
            in_its_frame = (info for info in infos.values() if frame_id_of(info) == own_frame)
            return infos.get(info_topic(topic)) or next(in_its_frame, None)

        depth_topic = max(self._depths, key=lambda topic: self._closeness(topic, self._images[topic]))
        if info := info_of(self.topic):
            rig.add_info(info)
        if info := info_of(depth_topic):
            rig.add_depth_info(info)
        return depth_topic

    def _closeness(self, topic: str, first_message: Any) -> tuple[bool, int]:
        """Whether a topic is in the camera's frame, and how many of its namespaces it shares."""
        pairs = zip(topic.split("/"), self.topic.split("/"), strict=False)
        shared = list(takewhile(lambda pair: pair[0] == pair[1], pairs))
        return frame_id_of(first_message) == self._frame_id, len(shared)

    def _choose_detections(self) -> str:
        firsts = self._bag.first_messages(DETECTIONS_TYPE)
        if not firsts:
            raise ReasonerError(
                f'scene.detector is "external", but {self._path} has no vision_msgs Detection2DArray. '
                "Record the detector's topic too, or clear that setting."
            )
        # A scene parser's own `detections` may have been recorded beside those that it was given.
        return max(
            firsts,
            key=lambda topic: (*self._closeness(topic, firsts[topic]), not topic.endswith("/detections")),
        )

    def _topics_named(self, name: str) -> list[str]:
        """At the top, or in one of the camera's namespaces: another robot's tree may use the same names."""
        parts = {topic: topic.strip("/").rpartition("/") for topic in self._bag.topics}
        camera = self.topic.strip("/")
        return [
            topic
            for topic, (namespace, slash, last) in parts.items()
            if last == name and camera.startswith(namespace + slash)
        ]

    def _choose_topic(self, wanted: str | None) -> str:
        cameras = [topic for topic in self._images if topic not in self._depths]
        if not cameras:
            topics = ", ".join(self._bag.topics) or "none"
            only_depth = ", only depth" if self._depths else ""
            raise ReasonerError(
                f"{self._path} has no camera{only_depth}. Record a colour or mono sensor_msgs Image or "
                f"CompressedImage topic, or a video topic. Its topics: {topics}"
            )
        if wanted is not None:
            for camera in cameras:
                if camera.strip("/") == wanted.strip("/"):
                    return camera
            raise ReasonerError(
                f"{self._path} has no camera on {wanted}. Choose one with --topic: {', '.join(cameras)}"
            )
        # image_transport publishes one camera both raw and compressed.
        twins = {camera for camera in cameras if base_topic(camera) in set(cameras) - {camera}}
        first, *others = (camera for camera in cameras if camera not in twins)
        if others:
            raise ReasonerError(
                f"{self._path} has several cameras. Choose one with --topic: {', '.join(cameras)}"
            )
        return first


def _is_repeat(message: Any, previous: Any) -> bool:
    """A driver that has hung may go on sending its last picture, which shows nothing of the present."""
    is_same_stamp = previous is not None and 0 != stamp_of(message) == stamp_of(previous)
    return is_same_stamp and np.array_equal(message.data, previous.data)
