"""ROS, the interfaces and the camera."""

import os
from collections.abc import Iterator
from importlib.util import find_spec
from typing import TYPE_CHECKING

from ns_reasoner_ros.cli.doctor.finding import Finding, Verdict
from ns_reasoner_ros.nodes.availability import INTERFACES, RCLPY, why_missing

if TYPE_CHECKING:
    from ns_reasoner_ros.nodes.tools.camera_probe import CameraProbe, Sample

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
    topic, sample = probe.topic, probe.sample
    if sample is None and not probe.is_published:
        remedy = "Start the camera, with the same ROS_DOMAIN_ID and RMW_IMPLEMENTATION."
        if probe.image_topics:
            remedy = (
                f"There are images on {', '.join(probe.image_topics)}. Check one with --topic, and give it "
                "to the nodes with --ros-args -r image:=TOPIC."
            )
        yield Finding("Camera", Verdict.FAILED, f"nothing publishes images on {topic}", remedy)
        return
    if sample is None:
        remedy = f"Check the driver's log. If its frames are large, {_LARGE_IMAGES}."
        found = f"{topic} is offered, but no frame came in {wait_sec:g} s"
        yield Finding("Camera", Verdict.FAILED, found, remedy)
    else:
        yield _frames(topic, sample)
    if probe.is_reliable or (sample and sample.frame_bytes < _LARGE_FRAME_BYTES):
        found = "reliable" if probe.is_reliable else "best effort, small frames"
        yield Finding("Camera QoS", Verdict.OK, found)
    else:
        found = "best effort, which can lose frames over 0.5 MB"
        remedy = f"Make the camera reliable, use its compressed topic, or {_LARGE_IMAGES}."
        yield Finding("Camera QoS", Verdict.WARNING, found, remedy)


def _frames(topic: str, sample: "Sample") -> Finding:
    if sample.size is None:
        remedy = "Choose a colour or mono topic, or change the driver's format."
        found = f"a frame on {topic} is unusable: {sample.why_broken}"
        return Finding("Camera", Verdict.FAILED, found, remedy)
    found = f"{topic}, {sample.size[0]}x{sample.size[1]} at {sample.rate_hz:.0f} Hz"
    if not sample.stamps_advance:
        remedy = "Have the driver stamp each frame, or leave the stamps at zero."
        return Finding("Camera", Verdict.WARNING, f"{found}, all with one stamp, so timed by receipt", remedy)
    if abs(sample.lag_sec) > _MAX_LAG_SEC:
        remedy = "For a camera, synchronise the clocks. For a bag, set use_sim_time and play with --clock."
        found += f", stamped {-sample.lag_sec:+.1f} s from now"
        return Finding("Camera", Verdict.WARNING, found, remedy)
    return Finding("Camera", Verdict.OK, found)
