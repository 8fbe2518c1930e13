"""Topics that carry video: each message is a packet, which makes sense only after those before it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import av
import numpy as np

from ns_reasoner_ros.sources.decoder import encoding_of
from ns_reasoner_ros.sources.frame import Image
from ns_reasoner_ros.sources.limits import MAX_PIXELS
from ns_reasoner_ros.sources.source import BrokenFrameError

NO_KEY_FRAME = "its video has no key frame to start from; have the encoder repeat them, with their headers"

_DECODERS = {"264": "h264", "avc": "h264", "265": "hevc", "hevc": "hevc", "vp9": "vp9", "av1": "libdav1d"}
"""By a part of the format's name, which may be an encoder's: "libx264", "hevc_nvenc"."""
_MAX_REORDERED = 64
_KEY_FRAME_PATIENCE = 300
"""Packets that may pass without one before that counts as a fault."""


def is_packet(message: Any) -> bool:
    """Whether a message holds a piece of a video, and not a whole picture."""
    if type(message).__name__.endswith(("CompressedVideo", "FFMPEGPacket")):
        return True
    return hasattr(message, "format") and any(part in encoding_of(message) for part in _DECODERS)


def rgb_of(frame: av.VideoFrame) -> Image:
    """A decoded video frame as RGB, or BrokenFrameError if it is damaged."""
    if frame.is_corrupt:
        raise BrokenFrameError("its pictures are damaged")
    return np.ascontiguousarray(frame.to_ndarray(format="rgb24"), np.uint8)


class Picture(NamedTuple):
    """A decoded video frame, with its packet's stamp and time of receipt."""

    stamp: float
    received: float
    frame: av.VideoFrame


class PacketDecoder:
    """Gives pictures in the order of showing, from the first key frame on."""

    def __init__(self) -> None:
        self._context: Any = None
        self._decoder: str | None = None
        self._pending: dict[int, tuple[float, float]] = {}
        """The stamp and time of receipt of each packet whose picture has not come out yet, by its number."""
        self._count = self._shown = self._last_picture_at = 0
        self._received = 0.0
        self.awaits_key_frame = True

    def update(self, message: Any, stamp: float, received: float) -> list[Picture]:
        """Raises BrokenFrameError for a damaged packet, and then waits for the next key frame."""
        text = encoding_of(message)
        decoder = next((decoder for part, decoder in _DECODERS.items() if part in text), None)
        if decoder is None:
            raise BrokenFrameError(f"its video is '{text}', and not H.264, H.265, VP9 or AV1")
        if decoder != self._decoder:
            self._decoder, self._context = decoder, av.CodecContext.create(decoder, "r")
            self._context.options = {"max_pixels": str(MAX_PIXELS)}
            self.awaits_key_frame = True
        if not len(message.data):  # To FFmpeg that is the end of the stream.
            return []
        packet = av.Packet(bytes(message.data))
        packet.pts = self._count = self._count + 1
        self._pending[self._count] = stamp, received
        self._pending.pop(self._count - _MAX_REORDERED, None)
        try:
            if pictures := list(self._pictures(self._context.decode(packet))):
                self._last_picture_at = self._count
                return pictures
        except av.FFmpegError as error:
            if not self.awaits_key_frame:
                self.awaits_key_frame = True
                raise BrokenFrameError(f"its {text} video does not decode ({error.strerror})") from error
        if self._count - self._last_picture_at > _KEY_FRAME_PATIENCE:
            raise BrokenFrameError(NO_KEY_FRAME)
        return []

    def finish(self) -> list[Picture]:
        """What the decoder still holds at the end of a recording."""
        with suppress(av.FFmpegError):
            return list(self._pictures(self._context.decode(None))) if self._context else []
        return []

    def _pictures(self, frames: list[av.VideoFrame]) -> Iterator[Picture]:
        for frame in frames:
            self.awaits_key_frame = frame.is_corrupt or (self.awaits_key_frame and not frame.key_frame)
            times = self._pending.pop(frame.pts or 0, None)
            if times and not self.awaits_key_frame:
                stamp, received = times
                # B-frames come out of order, and a clock that ran backwards would be taken to have been set.
                is_reordered = (frame.pts or 0) < self._shown
                self._shown = max(self._shown, frame.pts or 0)
                self._received = self._received if is_reordered else received
                yield Picture(stamp, self._received, frame)
