"""One camera of a bag as frames, with the depth, calibration and transforms that belong to it."""

from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.sources.bag_file import BagFile
from ns_reasoner_ros.sources.decoder import decode_image, is_depth, stamp_of
from ns_reasoner_ros.sources.geometry import Geometry
from ns_reasoner_ros.sources.rig import Rig, info_topic
from ns_reasoner_ros.sources.source import BrokenFrameError, Source, Undecoded

_IMAGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
_INFO_TYPE = "sensor_msgs/msg/CameraInfo"
_TRANSFORM_TYPES = ("tf2_msgs/msg/TFMessage", "tf/msg/tfMessage")
_LOOK_AHEAD_SEC = 0.5
"""A picture's depth and transforms may have been recorded this much later than it was."""


class BagSource(Source):
    topic: str

    def __init__(self, path: Path, topic: str | None, period_sec: float, fixed_frame: str = "") -> None:
        self._path, self._fixed_frame = path, fixed_frame
        self._bag = BagFile(path)
        self._images = self._bag.first_messages(*_IMAGE_TYPES)
        self._depths = [name for name, first in self._images.items() if first and is_depth(first)]
        self.topic = self._choose_topic(topic)
        super().__init__(f"{self.topic} in {path}", period_sec)
        self.duration_sec = self._bag.duration_sec
        self._rig = Rig(self.topic, fixed_frame)

    def _read(self) -> Iterator[Undecoded | BrokenFrameError]:
        for received_sec, message in self._pictures():
            if message is None:
                yield BrokenFrameError("its messages are damaged")
            else:
                yield stamp_of(message, received_sec), partial(decode_image, message)

    def _geometry_at(self, stamp: float) -> Geometry | None:
        return self._rig.geometry_at(stamp)

    def _pictures(self) -> Iterator[tuple[float, Any]]:
        """Each with its time of receipt, given once the rig has heard what goes with it."""
        self._rig = Rig(self.topic, self._fixed_frame)
        depth_topic = self._prepare_rig()
        others = [depth_topic, *self._topics_named("tf")] if depth_topic else []
        look_ahead_sec = _LOOK_AHEAD_SEC if others else 0.0
        waiting: deque[tuple[float, Any]] = deque()
        types = (*_IMAGE_TYPES, *_TRANSFORM_TYPES)
        for topic, received_sec, message in self._bag.messages([self.topic, *others], types):
            if topic == self.topic:
                waiting.append((received_sec, message))
            while waiting and received_sec - waiting[0][0] >= look_ahead_sec:
                yield waiting.popleft()
            if message and topic == depth_topic:
                self._rig.add_depth(stamp_of(message, received_sec), partial(_itself, message))
            elif message and topic != self.topic:
                self._rig.transforms.add(message, is_static=False)
        yield from waiting

    def _prepare_rig(self) -> str | None:
        """Give the rig what holds throughout, and return the depth topic that suits the camera."""
        if not self._depths:
            return None
        infos = {name: first for name, first in self._bag.first_messages(_INFO_TYPE).items() if first}
        frame = _frame_of(self._images[self.topic])

        def kinship(topic: str) -> tuple[bool, int]:
            pairs = zip(topic.split("/"), self.topic.split("/"), strict=False)
            shared = list(takewhile(lambda pair: pair[0] == pair[1], pairs))
            return _frame_of(self._images[topic]) == frame, len(shared)

        def info_of(topic: str) -> Any:
            own_frame = _frame_of(self._images[topic])
            in_its_frame = (info for info in infos.values() if _frame_of(info) == own_frame)
            return infos.get(info_topic(topic)) or next(in_its_frame, None)

        depth_topic = max(self._depths, key=kinship)
        if info := info_of(self.topic):
            self._rig.add_info(info)
        if info := info_of(depth_topic):
            self._rig.add_depth_info(info)
        for *_, message in self._bag.messages(self._topics_named("tf_static"), _TRANSFORM_TYPES):
            if message:
                self._rig.transforms.add(message, is_static=True)
        return depth_topic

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
                f"CompressedImage topic. Its topics: {topics}"
            )
        if wanted is not None:
            for camera in cameras:
                if camera.strip("/") == wanted.strip("/"):
                    return camera
            raise ReasonerError(
                f"{self._path} has no camera on {wanted}. Choose one with --topic: {', '.join(cameras)}"
            )
        # image_transport publishes one camera both raw and compressed.
        compressed_twins = {f"{camera}/compressed" for camera in cameras}
        first, *others = (camera for camera in cameras if camera not in compressed_twins)
        if others:
            raise ReasonerError(
                f"{self._path} has several cameras. Choose one with --topic: {', '.join(cameras)}"
            )
        return first


def _frame_of(message: Any) -> str | None:
    return message.header.frame_id.lstrip("/") if message else None


def _itself(message: Any) -> Any:
    return message
