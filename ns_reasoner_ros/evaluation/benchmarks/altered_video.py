"""Writes an altered copy of a video. Every frame that is kept keeps its time."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.benchmarks.alterations import Alteration
from ns_reasoner_ros.sources.frame import Frame
from ns_reasoner_ros.sources.video import VideoSource

_BRIGHTNESS, _NOISE_LEVELS = 0.4, 2.0
_SHIFT, _TURN_DEGREES = 0.01, 0.5
"""The most that the camera wobbles. The shift is a share of the width."""
_WOBBLE_HZ, _WAVES = (0.3, 2.0), 3
_OTHER_FPS, _SLOW_FPS, _SLOW_SHARE = 7.0, 10.0, 0.75
_TIME_BASE = Fraction(1, 90_000)


def write_altered(video: Path, alteration: Alteration, copy: Path) -> None:
    """The same video gives the same copy, so that a run can be repeated."""
    write_frames(_ALTERERS[alteration](VideoSource(video, 0.0).frames(), _frame_rate(video)), copy)


def write_frames(frames: Iterator[Frame], copy: Path) -> None:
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


def _frame_rate(video: Path) -> float:
    with av.open(str(video.absolute()), metadata_errors="ignore") as container:
        stream = container.streams.video[0]
        return float(stream.average_rate or stream.guessed_rate or _SLOW_FPS)


def _mirrored(frames: Iterator[Frame], _fps: float) -> Iterator[Frame]:
    return (replace(frame, image=frame.image[:, ::-1]) for frame in frames)


def _darker(frames: Iterator[Frame], _fps: float) -> Iterator[Frame]:
    random = np.random.default_rng(0)
    for frame in frames:
        noise = _NOISE_LEVELS * random.standard_normal(frame.image.shape, np.float32)
        levels = _BRIGHTNESS * frame.image.astype(np.float32) + noise
        yield replace(frame, image=levels.round().clip(0, 255).astype(np.uint8))


def _shaken(frames: Iterator[Frame], _fps: float) -> Iterator[Frame]:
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


def _half_size(frames: Iterator[Frame], _fps: float) -> Iterator[Frame]:
    for frame in frames:
        image = cv2.resize(frame.image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        yield replace(frame, image=np.asarray(image, np.uint8))


def _thinned(frames: Iterator[Frame], fps: float) -> Iterator[Frame]:
    """The last frame stays, since questions in the present tense are about it."""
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


_ALTERERS: dict[Alteration, Callable[[Iterator[Frame], float], Iterator[Frame]]] = {
    Alteration.MIRRORED: _mirrored,
    Alteration.DARKER: _darker,
    Alteration.SHAKEN: _shaken,
    Alteration.HALF_SIZE: _half_size,
    Alteration.FRAME_RATE: _thinned,
}
