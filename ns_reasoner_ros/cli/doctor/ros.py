"""ROS, the interfaces and the camera."""

import os
from collections.abc import Iterator
from importlib.util import find_spec
from typing import TYPE_CHECKING

from ns_reasoner_ros.cli.doctor.finding import Finding, Verdict
from ns_reasoner_ros.nodes.availability import INTERFACES, RCLPY, why_missing
from ns_reasoner_ros.sources.source import BrokenFrameError

if TYPE_CHECKING:
    from ns_reasoner_ros.nodes.scene_parser.arrival import Arrival
    from ns_reasoner_ros.nodes.tools.camera_probe import CameraProbe

_LARGE_FRAME_BYTES = 500_000
_MAX_LAG_SEC = 1.0
_OPTIONAL = {"tf2_msgs": "positions in a fixed frame", "vision_msgs": "the detection topics"}
_LARGE_IMAGES = "give the camera and the nodes config/fastdds_large_images.xml"


def check_ros(topic: str, wait_sec: float) -> Iterator[Finding]:
    """Findings on rclpy, the interfaces and the camera on `topic`."""
    if cause := why_missing(RCLPY):
        yield Finding("ROS", Verdict.FAILED, f"rclpy does not import ({cause})", RCLPY.remedy)
        yield Finding("Interfaces", Verdict.SKIPPED, "they need ROS")
        yield Finding("Camera", Verdict.SKIPPED, "it needs ROS")
        return
    yield _ros()
    if cause := why_missing(INTERFACES):
        yield Finding("Interfaces", Verdict.FAILED, f"they do not import ({cause})", INTERFACES.remedy)
        yield Finding("Camera", Verdict.SKIPPED, "it needs the interfaces")
        return
    yield Finding("Interfaces", Verdict.OK, "ns_reasoner_interfaces")
    from ns_reasoner_ros.nodes.tools.camera_probe import probe_camera

    yield from _camera(probe_camera(topic, wait_sec), wait_sec)


def _ros() -> Finding:
    found = f"{os.environ.get('ROS_DISTRO') or 'rclpy'}, domain {os.environ.get('ROS_DOMAIN_ID') or 0}"
    if missing := [package for package in _OPTIONAL if not find_spec(package)]:
        found += f", without {' and '.join(missing)}"
        uses = " and ".join(_OPTIONAL[package] for package in missing)
        return Finding("ROS", Verdict.WARNING, found, f"For {uses}, use a ROS distribution and rosdep.")
    return Finding("ROS", Verdict.OK, found)


def _camera(probe: "CameraProbe", wait_sec: float) -> Iterator[Finding]:
    topic, frames = probe.topic, probe.frames
    if not frames and not probe.is_published:
        remedy = "Start the camera, with the same ROS_DOMAIN_ID and RMW_IMPLEMENTATION."
        if probe.image_topics:
            remedy = (
                f"There are images on {', '.join(probe.image_topics)}. Check one with --topic, and give it "
                "to the nodes with --ros-args -r image:=TOPIC."
            )
        yield Finding("Camera", Verdict.FAILED, f"nothing publishes images on {topic}", remedy)
        return
    if not frames:
        remedy = f"Check the driver's log. If its frames are large, {_LARGE_IMAGES}."
        found = f"{topic} is offered, but no frame came in {wait_sec:g} s"
        yield Finding("Camera", Verdict.FAILED, found, remedy)
    else:
        yield _frames(topic, frames)
    if probe.is_reliable or (frames and len(frames[-1].serialized) < _LARGE_FRAME_BYTES):
        found = "reliable" if probe.is_reliable else "best effort, small frames"
        yield Finding("Camera QoS", Verdict.OK, found)
    else:
        found = "best effort, which can lose frames over 0.5 MB"
        remedy = f"Make the camera reliable, use its compressed topic, or {_LARGE_IMAGES}."
        yield Finding("Camera QoS", Verdict.WARNING, found, remedy)


def _frames(topic: str, frames: "list[Arrival]") -> Finding:
    first, last = frames[0], frames[-1]
    try:
        height, width, _ = last.decode()[1].shape
    except BrokenFrameError as error:
        remedy = "Choose a colour or mono topic, or change the driver's format."
        return Finding("Camera", Verdict.FAILED, f"a frame on {topic} is unusable: {error}", remedy)
    span_sec, ahead_sec = last.received - first.received, last.stamp - last.received
    rate_hz = (len(frames) - 1) / span_sec if span_sec > 0 else 0.0
    found = f"{topic}, {width}x{height} at {rate_hz:.0f} Hz"
    if len(frames) > 1 and last.stamp == first.stamp:
        remedy = "Have the driver stamp each frame, or leave the stamps at zero."
        return Finding("Camera", Verdict.WARNING, f"{found}, all with one stamp, so timed by receipt", remedy)
    if abs(ahead_sec) > _MAX_LAG_SEC:
        remedy = "For a camera, synchronise the clocks. For a bag, set use_sim_time and play with --clock."
        found += f", stamped {ahead_sec:+.1f} s from now"
        return Finding("Camera", Verdict.WARNING, found, remedy)
    return Finding("Camera", Verdict.OK, found)
