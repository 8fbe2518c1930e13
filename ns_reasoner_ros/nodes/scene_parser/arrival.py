"""One frame as it has come from a camera's topic."""

import struct
from dataclasses import dataclass
from typing import Any

from rclpy.serialization import deserialize_message

from ns_reasoner_ros.sources.bit_depth import BitDepth
from ns_reasoner_ros.sources.decoder import decode_image
from ns_reasoner_ros.sources.frame import Image
from ns_reasoner_ros.sources.packets import Picture, rgb_of
from ns_reasoner_ros.sources.source import BrokenFrameError

MAX_MEGABYTES = 128
"""Deserialising copies a message several times, and no other thread runs meanwhile."""


@dataclass(frozen=True, slots=True)
class Arrival:
    """An image message, still serialised."""

    serialized: bytes
    message_type: type
    received: float
    detections: Any = None
    """Another node's Detection2DArray for this very image."""
    video: Picture | BrokenFrameError | None = None
    """What came out of the decoder, if the message is a packet of video."""
    time: float | None = None
    """Once a Clock has judged its stamp."""

    def message(self) -> Any:
        if len(self.serialized) > MAX_MEGABYTES * 10**6:
            raise BrokenFrameError(f"its message is over {MAX_MEGABYTES} MB; scale it down")
        return deserialize_message(self.serialized, self.message_type)

    def decode(self, bit_depth: BitDepth | None = None) -> tuple[Any, Image]:
        """Its message and its picture."""
        if isinstance(self.video, BrokenFrameError):
            raise self.video
        message = self.message()
        return message, rgb_of(self.video.frame) if self.video else decode_image(message, bit_depth)

    @property
    def header_stamp(self) -> float:
        if isinstance(self.video, Picture):
            return self.video.stamp
        # CDR opens with four bytes that give the byte order, and an image opens with its stamp.
        byte_order = "<" if self.serialized[1] & 1 else ">"
        sec, nanosec = struct.unpack_from(f"{byte_order}iI", self.serialized, 4)
        return float(sec + nanosec * 1e-9)

    @property
    def stamp(self) -> float:
        """Its time, or else the header stamp, or the time of receipt where that is zero."""
        return self.header_stamp or self.received if self.time is None else self.time
