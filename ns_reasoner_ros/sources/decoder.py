"""The one decoder of ROS images. It takes rclpy's messages and those read from a bag alike."""

import struct
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.sources.bit_depth import BitDepth
from ns_reasoner_ros.sources.frame import Image
from ns_reasoner_ros.sources.geometry import Depth
from ns_reasoner_ros.sources.limits import check_size, unpack
from ns_reasoner_ros.sources.source import BrokenFrameError
from ns_reasoner_ros.sources.stride import true_step

IMAGE_TYPES = (
    "sensor_msgs/msg/Image",
    "sensor_msgs/msg/CompressedImage",
    "foxglove_msgs/msg/CompressedVideo",
    "ffmpeg_image_transport_msgs/msg/FFMPEGPacket",
)


class _Layout(NamedTuple):
    channels: int
    channel_bytes: int
    to_rgb: int | None


# OpenCV names a Bayer pattern by its second row, ROS by its first.
_BAYER = {
    "rggb": cv2.COLOR_BayerBG2RGB,
    "bggr": cv2.COLOR_BayerRG2RGB,
    "gbrg": cv2.COLOR_BayerGR2RGB,
    "grbg": cv2.COLOR_BayerGB2RGB,
}
_IN_8_AND_16_BITS = {
    "rgb": (3, None),
    "bgr": (3, cv2.COLOR_BGR2RGB),
    "rgba": (4, cv2.COLOR_RGBA2RGB),
    "bgra": (4, cv2.COLOR_BGRA2RGB),
    "mono": (1, cv2.COLOR_GRAY2RGB),
    **{f"bayer_{pattern}": (1, code) for pattern, code in _BAYER.items()},
}
_PLANAR = {"nv12": _Layout(1, 1, cv2.COLOR_YUV2RGB_NV12), "nv21": _Layout(1, 1, cv2.COLOR_YUV2RGB_NV21)}
_LAYOUTS = {
    **{
        f"{name}{8 * size}": _Layout(channels, size, code)
        for name, (channels, code) in _IN_8_AND_16_BITS.items()
        for size in (1, 2)
    },
    "8uc1": _Layout(1, 1, cv2.COLOR_GRAY2RGB),
    "8uc3": _Layout(3, 1, cv2.COLOR_BGR2RGB),
    "8uc4": _Layout(4, 1, cv2.COLOR_BGRA2RGB),
    "yuv422": _Layout(2, 1, cv2.COLOR_YUV2RGB_UYVY),
    "uyvy": _Layout(2, 1, cv2.COLOR_YUV2RGB_UYVY),
    "yuv422_yuy2": _Layout(2, 1, cv2.COLOR_YUV2RGB_YUY2),
    "yuyv": _Layout(2, 1, cv2.COLOR_YUV2RGB_YUY2),
    **_PLANAR,
}
_DEPTH_WORDS = ("16uc1", "32fc1", "compresseddepth")
_DEPTH_TYPES = {"16uc1": "u2", "mono16": "u2", "32fc1": "f4"}
_DEPTH_HEADER = struct.Struct("<iff")
"""What compressedDepth puts before its PNG: a format code, and the two terms that undo its quantising."""


def stamp_of(message: Any) -> float:
    """A message's stamp in seconds."""
    stamp = message.header.stamp if hasattr(message, "header") else message.timestamp
    return float(stamp.sec + stamp.nanosec * 1e-9)


def frame_id_of(message: Any) -> str:
    """A message's frame, or "" for no message. Foxglove's have it outside a header."""
    return str(getattr(message, "header", message).frame_id).lstrip("/") if message else ""


def is_depth(message: Any) -> bool:
    """Whether an image message holds depth, and not a camera picture."""
    return any(word in encoding_of(message) for word in _DEPTH_WORDS)


def decode_image(message: Any, bit_depth: BitDepth | None = None) -> Image:
    """Turn a sensor_msgs Image or CompressedImage into RGB, or raise BrokenFrameError."""
    encoding, bit_depth = encoding_of(message), bit_depth or BitDepth()
    if is_depth(message):
        raise BrokenFrameError(f"'{encoding}' is depth, not a camera picture")
    data = np.frombuffer(message.data, np.uint8)
    try:
        if hasattr(message, "format"):
            return _decode_compressed(data, encoding, bit_depth)
        return _decode_raw(data, encoding, message, bit_depth)
    except cv2.error as error:
        raise BrokenFrameError(f"its data is not a valid '{encoding}' picture") from error


def decode_depth(message: Any) -> Depth:
    """Turn a depth Image or CompressedImage into metres, or raise BrokenFrameError."""
    encoding, data = encoding_of(message), np.frombuffer(message.data, np.uint8)
    is_compressed = hasattr(message, "format")
    values = _compressed_depth(data, encoding) if is_compressed else _raw_depth(data, encoding, message)
    metres: Depth = values.astype(np.float32)
    if values.dtype.kind == "u":
        metres[values == np.iinfo(np.uint16).max] = 0  # Some drivers mark "too far" so.
        metres /= 1000
    metres[~np.isfinite(metres) | (metres <= 0)] = np.nan
    return metres


def _raw_depth(data: NDArray[np.uint8], encoding: str, message: Any) -> NDArray[Any]:
    if encoding not in _DEPTH_TYPES:
        raise BrokenFrameError(f"the encoding '{encoding}' is not 16UC1 or 32FC1")
    kind = np.dtype((">" if message.is_bigendian else "<") + _DEPTH_TYPES[encoding])
    rows = _rows(data, message, message.height, message.step, kind.itemsize)
    return np.ascontiguousarray(rows).view(kind)


def _compressed_depth(data: NDArray[np.uint8], encoding: str) -> NDArray[Any]:
    if "rvl" in encoding:
        raise BrokenFrameError("it is compressed as RVL, and only PNG is read")
    has_header = "compresseddepth" in encoding and data[1:4].tobytes() != b"PNG"
    png = data[_DEPTH_HEADER.size :] if has_header else data
    values = unpack(png, cv2.IMREAD_UNCHANGED)
    if values is None or values.dtype != np.uint16 or values.ndim != 2:
        raise BrokenFrameError(f"its {data.size} bytes of '{encoding}' are not a whole 16-bit PNG")
    if not (has_header and "32fc1" in encoding):
        return values
    _, scale, shift = _DEPTH_HEADER.unpack_from(data.data)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(values > 0, scale / (values.astype(np.float32) - shift), np.nan)


def _rows(data: NDArray[np.uint8], message: Any, rows: int, step: int, pixel_bytes: int) -> NDArray[np.uint8]:
    """The bytes of each row, without its padding."""
    row_bytes = message.width * pixel_bytes
    step = step or row_bytes
    if row_bytes and rows and step >= row_bytes and data.size >= rows * step:
        check_size(message.width, message.height)
        stride = true_step(data, rows, step, pixel_bytes)
        # Spare rows may lie between the planes as well as after them.
        if stride and not (encoding_of(message) in _PLANAR and data.size >= (rows + 1) * stride):
            return data[: rows * stride].reshape(rows, stride)[:, :row_bytes]
    picture = f"{message.width}x{message.height} {encoding_of(message)} picture"
    raise BrokenFrameError(f"{data.size} bytes in rows of {step} do not make a {picture}")


def encoding_of(message: Any) -> str:
    """An image message's encoding or format, in lower case."""
    return str(message.format if hasattr(message, "format") else message.encoding).strip().lower()


def _decode_raw(data: NDArray[np.uint8], encoding: str, message: Any, bit_depth: BitDepth) -> Image:
    layout = _LAYOUTS.get(encoding)
    if layout is None:
        raise BrokenFrameError(f"the encoding '{encoding}' is not one such as rgb8, mono8, yuv422 or nv12")
    if layout.channels == 2 and message.width % 2:  # OpenCV 4.5 would read past the end of each row.
        raise BrokenFrameError(f"its data is not a valid '{encoding}' picture, whose width is even")
    width, rows, step = message.width, message.height, message.step
    if encoding in _PLANAR:
        rows = rows * 3 // 2
        if data.size == step * message.height:  # Some drivers count the chroma rows into `step`.
            step = step * 2 // 3
    pixels = _rows(data, message, rows, step, layout.channels * layout.channel_bytes)
    if layout.channel_bytes == 2:
        pixels = bit_depth.narrowed(
            np.ascontiguousarray(pixels).view(">u2" if message.is_bigendian else "<u2")
        )
    return _to_rgb(pixels.reshape(rows, width, layout.channels), layout.to_rgb)


def _decode_compressed(data: NDArray[np.uint8], encoding: str, bit_depth: BitDepth) -> Image:
    """`encoding` is free text: "jpg", or image_transport's "rgb8; jpeg compressed bgr8"."""
    pixels = unpack(data, cv2.IMREAD_ANYCOLOR | cv2.IMREAD_ANYDEPTH | cv2.IMREAD_IGNORE_ORIENTATION)
    if pixels is None or pixels.dtype not in (np.uint8, np.uint16):
        raise BrokenFrameError(f"its {data.size} bytes of '{encoding}' are not a whole JPEG or PNG")
    pixels = bit_depth.narrowed(pixels)
    if pixels.ndim == 2:
        pattern = encoding.removeprefix("bayer_")[:4]
        return _to_rgb(pixels, _BAYER.get(pattern, cv2.COLOR_GRAY2RGB))
    return _to_rgb(pixels, None if "compressed rgb" in encoding else cv2.COLOR_BGR2RGB)


def _to_rgb(pixels: NDArray[Any], code: int | None) -> Image:
    # The copy is writable, contiguous and free of the message's buffer, as a converted picture is.
    return np.asarray(pixels.copy() if code is None else cv2.cvtColor(pixels, code), np.uint8)
