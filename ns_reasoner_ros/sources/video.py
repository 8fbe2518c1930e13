"""A video file as frames, timed from its first."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.sources.frame import Image
from ns_reasoner_ros.sources.packets import rgb_of
from ns_reasoner_ros.sources.source import BrokenFrameError, Source, Undecoded

_ASSUMED_FPS = 30
_MISSING_TAIL_SEC = 0.3
_REMEDY = "Copy or record it again."


class VideoSource(Source):
    """The frames of a video file, turned as a player would show them."""

    def __init__(self, path: Path, period_sec: float) -> None:
        super().__init__(str(path), period_sec)
        self._path = path
        with self._open() as container:
            promised_sec, present_sec = _promised_sec(container), _present_sec(container)
        # Found now, and not after minutes of perception that would end in a wrong "no".
        if present_sec < promised_sec - _MISSING_TAIL_SEC:
            raise ReasonerError(
                f"{path} is cut off after {present_sec:.1f} of {promised_sec:.1f} s. {_REMEDY}"
            )
        self.duration_sec = present_sec or None

    def _open(self) -> InputContainer:
        try:
            container = av.open(str(self._path.absolute()), metadata_errors="ignore")
        except (av.FFmpegError, OSError) as error:
            raise ReasonerError(
                f"{self._path} is cut off or not a video ({error.strerror}). {_REMEDY}"
            ) from error
        # FFmpeg would render a text file as a film of its letters.
        if not container.streams.video or container.format.name == "tty":
            container.close()
            raise ReasonerError(f"{self._path} holds no video. Give a video, a bag, a camera or a picture.")
        return container

    def _read(self) -> Iterator[Undecoded]:
        with self._open() as container:
            stream = container.streams.video[0]
            frame_sec = 1 / float(stream.guessed_rate or _ASSUMED_FPS)
            first_time: float | None = None
            time = -frame_sec
            for packet in _packets(container, stream):
                try:
                    frames = stream.decode(packet)
                except av.FFmpegError as error:
                    self._skip(BrokenFrameError(f"it does not decode ({error.strerror})"))
                    continue
                for frame in frames:
                    # Bare streams have no times, and AVI's are in the order of decoding.
                    time = frame.time if frame.pts is not None and frame.time > time else time + frame_sec
                    first_time = time if first_time is None else first_time
                    yield Undecoded(time - first_time, partial(_upright_rgb, frame))


def _upright_rgb(frame: av.VideoFrame) -> Image:
    return np.ascontiguousarray(np.rot90(rgb_of(frame), round(frame.rotation / 90)), np.uint8)


def _packets(container: InputContainer, *streams: av.VideoStream) -> Iterator["av.Packet[Any]"]:
    try:
        yield from container.demux(*streams)
    except av.FFmpegError as error:
        raise ReasonerError(
            f"{container.name} is cut off or damaged ({error.strerror}). {_REMEDY}"
        ) from error


def _promised_sec(container: InputContainer) -> float:
    """The length in the file's header, or zero for a format whose length FFmpeg only estimates."""
    stream = container.streams.video[0]
    formats = container.format.name.split(",")
    if "avi" in formats:
        return float(stream.frames * (stream.time_base or 0))
    if "mp4" in formats:
        return (container.duration or 0) / av.time_base
    if "matroska" in formats:  # Its duration counts from time zero, not from the first frame.
        return ((container.duration or 0) - (container.start_time or 0)) / av.time_base
    return 0.0


def _present_sec(container: InputContainer) -> float:
    """The length that is really there, sound included. Nothing is decoded, so this runs at disk speed."""
    start_sec = (container.start_time or 0) / av.time_base
    end_sec = start_sec
    for packet in _packets(container):
        if packet.pts is not None and packet.time_base:
            end_sec = max(end_sec, float((packet.pts + (packet.duration or 0)) * packet.time_base))
    return end_sec - start_sec
