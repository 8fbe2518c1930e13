"""The node that turns a camera's frames into scenes."""

import secrets
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from ns_reasoner_interfaces.msg import CameraStatus, Scene

from ns_reasoner_ros.inference.backend import choose_backend
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.managed import Health, ManagedNode, clock_sec, steady_timer
from ns_reasoner_ros.nodes.messages.basics import to_time
from ns_reasoner_ros.nodes.messages.perception import to_scene
from ns_reasoner_ros.nodes.parameters import declare_settings
from ns_reasoner_ros.nodes.scene_parser.arrival import Arrival
from ns_reasoner_ros.nodes.scene_parser.camera import CameraListener
from ns_reasoner_ros.nodes.scene_parser.camera_report import CameraReport
from ns_reasoner_ros.nodes.scene_parser.depth import DepthListener
from ns_reasoner_ros.nodes.scene_parser.displays import Displays
from ns_reasoner_ros.nodes.scene_parser.inbox import Inbox
from ns_reasoner_ros.nodes.scene_parser.labels import LABELS, LiveLabels
from ns_reasoner_ros.nodes.scene_parser.pairing import listen_to_detector
from ns_reasoner_ros.perception.given_boxes import GivenBoxes
from ns_reasoner_ros.perception.scene_parser import SceneParser, load_scene_parser
from ns_reasoner_ros.perception.settings import EXTERNAL
from ns_reasoner_ros.perception.space.surveyor import Surveyor
from ns_reasoner_ros.sources.bit_depth import BitDepth
from ns_reasoner_ros.sources.clock import Clock
from ns_reasoner_ros.sources.decoder import frame_id_of
from ns_reasoner_ros.sources.frame import Frame
from ns_reasoner_ros.sources.source import BrokenFrameError
from ns_reasoner_ros.sources.upright import Upright

_CHECK_PERIOD_SEC = 0.1
_STATUS_PERIOD_SEC = 1.0
_DEPTH_WAIT_SEC = 0.05
"""A picture waits this long for its own depth, and then makes do with the one before."""


class SceneParserNode(ManagedNode):
    """Hears one camera, parses its frames on a worker thread, and publishes a scene for each."""

    def __init__(self) -> None:
        super().__init__("scene_parser")
        self._settings = settings = declare_settings(self, "inference", "scene", "space", settable=[LABELS])
        scene, period_sec = settings.scene, settings.scene.frame_period_sec
        self._labels = LiveLabels(self, scene)
        self._inbox = (
            listen_to_detector(self, period_sec) if scene.detector == EXTERNAL else Inbox(period_sec)
        )
        self._listener = CameraListener(self, self._on_frame)
        topic = self._listener.topic
        about_camera = "This camera's name in the memory. Empty means the image topic's."
        self._camera = self.fixed_parameter("camera", "", about_camera) or topic
        self._surveyor = Surveyor(settings.space, (self._camera, topic))
        self._upright = Upright(scene.rotation_deg, up_from_tf=scene.find_up)
        self._depth = DepthListener(
            self, topic, settings.space.fixed_frame, needs_up=self._upright.follows_tf
        )
        self._frame_clock: Clock[Arrival] = Clock(topic, is_live=True)
        self._bit_depth, self._given_boxes = BitDepth(), GivenBoxes()
        self._previous = b""

        self._scenes = self.create_publisher(Scene, topics.SCENE, topics.SCENE_QOS)
        self._displays = Displays(self, self._surveyor.zones)
        self._statuses = self.create_publisher(CameraStatus, topics.CAMERA_STATUS, topics.CAMERA_STATUS_QOS)
        self._report = CameraReport(self._camera, topic, self._inbox, settings.answers.stale_after_sec)

        self._pool = ThreadPoolExecutor(1, "scene_parser")
        self._work = self._pool.submit(self._parse_frames)
        self._publish_status()
        steady_timer(self, _CHECK_PERIOD_SEC, self._check)
        steady_timer(self, _STATUS_PERIOD_SEC, self._publish_status)

    def stop(self) -> None:
        self._inbox.close()
        self._pool.shutdown(wait=False)
        if self._report.arrived.count:
            counts = ", ".join(f"{count} {name}" for name, count in self._report.counts().items())
            self.get_logger().info(f"Frames: {counts}")
        super().stop()

    def health(self) -> Health:
        return self._report.health()

    def _check(self) -> None:
        if self._work.done():
            self._work.result()  # Raises what stopped the worker, here where it ends the process.
        self._depth.follow_publishers()
        # Subscribing only now makes a player that waits for a subscriber wait for the models too.
        if self._report.backend and self.is_active:
            self._listener.follow_publishers()

    def _on_frame(self, arrival: Arrival) -> None:
        if not self.is_active:
            return
        self._report.arrived.note()
        # A driver that has hung may go on sending its last picture, which shows nothing of the present.
        if arrival.header_stamp and arrival.serialized == self._previous and not arrival.video:
            return
        self._previous = arrival.serialized
        for timed, released in self._frame_clock.update(arrival.header_stamp, arrival.received, arrival):
            self._inbox.put(replace(released, time=timed.time))

    def _publish_status(self) -> None:
        self._statuses.publish(self._report.status(clock_sec(self)))

    def _parse_frames(self) -> None:
        settings, report = self._settings, self._report
        backend = choose_backend(settings.inference.backend)
        inference = settings.inference.model_copy(update={"backend": backend})
        parser = load_scene_parser(inference, settings.scene, self._camera, secrets.token_hex(3))
        report.backend = backend
        self.get_logger().info(f"Watching {self._listener.topic}")  # replay.launch.py waits for this line.
        while (arrival := self._inbox.take()) is not None:
            self._labels.hand_to(parser)
            try:
                self._parse(parser, arrival)
            except BrokenFrameError as error:
                report.why_broken = str(error)
                report.broken.note()
                self.get_logger().warning(
                    f"Skipped a broken frame ({report.broken.count} so far): {error}. Check the camera.",
                    throttle_duration_sec=5.0,
                )

    def _parse(self, parser: SceneParser, arrival: Arrival) -> None:
        picture, image = arrival.decode(self._bit_depth)
        rig, stamp, frame_id = self._depth.rig, arrival.stamp, frame_id_of(picture)
        geometry = rig.geometry_at(stamp, arrival.received, wait_sec=_DEPTH_WAIT_SEC)
        links = rig.transforms.links_above(frame_id, stamp)
        frame = self._upright.update(Frame(stamp, image, geometry, links, detections=arrival.detections))
        scene = parser.update(frame, self._given_boxes.of(frame, self._labels.in_use))
        if scene is None:
            return
        scene = self._surveyor.update(scene, frame.geometry)
        message = to_scene(scene)
        message.header.frame_id = frame_id
        message.received = to_time(arrival.received)
        self._scenes.publish(message)
        self._report.is_covered = scene.covered
        self._report.is_sideways = scene.sideways
        self._report.parsed.note(clock_sec(self) - arrival.received)
        self._displays.show(frame, scene, message.header)
