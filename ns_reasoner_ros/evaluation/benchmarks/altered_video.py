"""Writes an altered copy of a video. Every frame that is kept keeps its time."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import cv2
import numpy as np

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.benchmarks.alterations import Alteration, altered_case
from ns_reasoner_ros.evaluation.cases import Case, Recording
from ns_reasoner_ros.sources.frame import Frame
from ns_reasoner_ros.sources.open import open_source
from ns_reasoner_ros.sources.video import VideoSource
from ns_reasoner_ros.world.file import is_world_file

_BRIGHTNESS, _NOISE_LEVELS = 0.4, 2.0
_SHIFT, _TURN_DEGREES = 0.01, 0.5
"""The most that the camera wobbles. The shift is a share of the width."""
_WOBBLE_HZ, _WAVES = (0.3, 2.0), 3
_OTHER_FPS, _SLOW_FPS, _SLOW_SHARE = 7.0, 10.0, 0.75
_TIME_BASE = Fraction(1, 90_000)


def is_video(recording: Recording) -> bool:
    """Whether it can be altered. A bag would lose its depth and its poses, which is another alteration."""
    if is_world_file(recording.path):
        return False
    return isinstance(open_source(recording.path, topic=recording.topic), VideoSource)


@contextmanager
def altered_copy(
    recording: Recording, cases: list[Case], alteration: Alteration | None
) -> Iterator[tuple[Recording, list[Case]]]:
    """A temporary copy of a video, and its cases as they read for that. With no alteration, the originals."""
    if alteration is None:
        yield recording, cases
        return
    with TemporaryDirectory() as folder:
        copy = Recording(Path(folder) / f"{recording.name}-{alteration.value}.mp4")
        write_altered(recording.path, alteration, copy.path)
        yield copy, [altered_case(case, alteration) for case in cases]


def write_altered(video: Path, alteration: Alteration, copy: Path) -> None:
    """Writes the altered video. The same one gives the same copy, so that a run can be repeated."""
    frames = VideoSource(video, 0.0).frames()
    altered = {  # All are lazy, and only one is read.
        Alteration.MIRRORED: (replace(frame, image=frame.image[:, ::-1]) for frame in frames),
        Alteration.DARKER: _darker(frames),
        Alteration.SHAKEN: _shaken(frames),
        Alteration.HALF_SIZE: _half_size(frames),
        Alteration.FRAME_RATE: _thinned(frames, video),
    }
    write_frames(altered[alteration], copy)


def write_frames(frames: Iterator[Frame], copy: Path) -> None:
    """Writes frames as an H.264 video, each at its own time."""
    try:
        with av.open(str(copy), "w") as container:
            # Full colour resolution allows odd sizes, and with this quality the coding adds little harm.
            stream = container.add_stream("libx264", options={"crf": "14", "preset": "veryfast", "bf": "0"})
            stream.pix_fmt, stream.codec_context.time_base = "yuv444p", _TIME_BASE
            for number, frame in enumerate(frames):
                if number == 0:
                    stream.height, stream.width = frame.image.shape[:2]
                picture = av.VideoFrame.from_ndarray(np.ascontiguousarray(frame.image), "rgb24")
                picture.pts, picture.time_base = round(frame.stamp / _TIME_BASE), _TIME_BASE
                container.mux(stream.encode(picture))
            container.mux(stream.encode(None))
    except (av.FFmpegError, OSError) as error:
        raise ReasonerError(
            f"Cannot write a video in {copy.parent}: {error.strerror}. Set TMPDIR to another place."
        ) from error


def _darker(frames: Iterator[Frame]) -> Iterator[Frame]:
    random = np.random.default_rng(0)
    for frame in frames:
        noise = _NOISE_LEVELS * random.standard_normal(frame.image.shape, np.float32)
        levels = _BRIGHTNESS * frame.image.astype(np.float32) + noise
        yield replace(frame, image=levels.round().clip(0, 255).astype(np.uint8))


def _shaken(frames: Iterator[Frame]) -> Iterator[Frame]:
    random = np.random.default_rng(0)
    rates, phases = random.uniform(*_WOBBLE_HZ, (3, _WAVES)), random.uniform(0, math.tau, (3, _WAVES))
    for frame in frames:
        height, width = frame.image.shape[:2]
        # A hand's slow sway is wider than its tremor. Each of the three stays within 1.
        across, down, turn = np.average(np.sin(math.tau * rates * frame.stamp + phases), 1, 1 / rates)
        margin = _SHIFT * width + math.radians(_TURN_DEGREES) * math.hypot(width, height) / 2 + 1
        zoom = 1 + 2 * margin / (min(width, height) - 1)
        warp = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), _TURN_DEGREES * turn, zoom)
        warp[:, 2] += _SHIFT * width * np.array([across, down])
        yield replace(frame, image=np.asarray(cv2.warpAffine(frame.image, warp, (width, height)), np.uint8))


def _half_size(frames: Iterator[Frame]) -> Iterator[Frame]:
    for frame in frames:
        image = cv2.resize(frame.image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        yield replace(frame, image=np.asarray(image, np.uint8))


def _thinned(frames: Iterator[Frame], video: Path) -> Iterator[Frame]:
    """The last frame stays, since questions in the present tense are about it."""
    with av.open(str(video.absolute()), metadata_errors="ignore") as container:
        stream = container.streams.video[0]
        fps = float(stream.average_rate or stream.guessed_rate or _SLOW_FPS)
    rate = _OTHER_FPS if fps >= _SLOW_FPS else _SLOW_SHARE * fps
    filled, dropped = -1, None
    for frame in frames:
        slot = math.floor(frame.stamp * rate + 1e-3)
        dropped = frame if slot == filled else None
        if dropped is None:
            filled = slot
            yield frame
    if dropped:
        yield dropped
