from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from ns_reasoner_ros.sources.bit_depth import BitDepth
from ns_reasoner_ros.sources.decoder import decode_image
from ns_reasoner_ros.sources.source import BrokenFrameError

WIDTH, HEIGHT = 32, 16
ORANGE, BLUE = (220, 120, 30), (20, 60, 200)
PICTURE = np.empty((HEIGHT, WIDTH, 3), np.uint8)
PICTURE[:, :16], PICTURE[:, 16:] = ORANGE, BLUE
GRAY = cv2.cvtColor(PICTURE, cv2.COLOR_RGB2GRAY)
ALPHA = np.full_like(GRAY, 255)

# BT.601 with limited range, as cameras send it.
Y, U, V = (
    np.moveaxis(
        PICTURE @ np.array([[0.257, -0.148, 0.439], [0.504, -0.291, -0.368], [0.098, 0.439, -0.071]])
        + (16, 128, 128),
        2,
        0,
    )
    .round()
    .astype(np.uint8)
)


def interleaved(*planes):
    return np.dstack(planes).reshape(len(planes[0]), -1)


def mosaic(pattern):
    result = np.empty_like(GRAY)
    for index, letter in enumerate(pattern):
        cell = np.s_[index // 2 :: 2, index % 2 :: 2]
        result[cell] = PICTURE[..., "rgb".index(letter)][cell]
    return result


CHROMA = interleaved(U[:, ::2], V[:, ::2])
ROWS = {
    "rgb8": PICTURE,
    "bgr8": PICTURE[..., ::-1],
    "8UC3": PICTURE[..., ::-1],
    "rgba8": np.dstack([PICTURE, ALPHA]),
    "bgra8": np.dstack([PICTURE[..., ::-1], ALPHA]),
    "mono8": GRAY,
    "mono16": GRAY.astype(np.uint16) * 256,
    "rgb16": PICTURE.astype(np.uint16) * 256,
    "yuv422": interleaved(CHROMA, Y),
    "yuv422_yuy2": interleaved(Y, CHROMA),
    "nv12": np.vstack([Y, CHROMA[::2]]),
    "nv21": np.vstack([Y, interleaved(V[::2, ::2], U[::2, ::2])]),
    **{f"bayer_{pattern}8": mosaic(pattern) for pattern in ("rggb", "bggr", "gbrg", "grbg")},
    "bayer_grbg16": mosaic("grbg").astype(np.uint16) * 256,
}


def raw(encoding, *, padding=0, big_endian=False, **changes):
    rows = ROWS[encoding].byteswap() if big_endian else ROWS[encoding]
    lines = [row.tobytes() + b"\xaa" * padding for row in rows]
    fields = {"width": WIDTH, "height": HEIGHT, "step": len(lines[0]), "data": b"".join(lines)}
    return SimpleNamespace(encoding=encoding, is_bigendian=big_endian, **fields | changes)


def compressed(text, pixels, suffix=".png"):
    return SimpleNamespace(format=text, data=cv2.imencode(suffix, pixels)[1].tobytes())


def assert_shows(image, expected):
    assert image.shape == (HEIGHT, WIDTH, 3)
    assert image.dtype == np.uint8
    assert image.flags.c_contiguous
    away_from_edges = np.s_[2:-2, [3, 4, 10, 21, 27, 28]]
    np.testing.assert_allclose(image[away_from_edges], expected[away_from_edges], atol=4)


@pytest.mark.parametrize("big_endian", [False, True])
@pytest.mark.parametrize("padding", [0, 7])
@pytest.mark.parametrize("encoding", ROWS)
def test_every_encoding_gives_the_picture(encoding, padding, big_endian):
    image = decode_image(raw(encoding, padding=padding, big_endian=big_endian))
    assert_shows(image, np.dstack([GRAY] * 3) if "mono" in encoding else PICTURE)


@pytest.mark.parametrize("bits", [10, 12, 14, 16])
def test_a_sensor_may_fill_only_the_low_bits(bits):
    deep = GRAY.astype("<u2") << (bits - 8)
    for message in (raw("mono16", data=deep.tobytes()), compressed("mono16; png compressed", deep)):
        assert_shows(decode_image(message), np.dstack([GRAY] * 3))


def test_a_scene_that_grows_dark_is_not_brightened():
    bit_depth = BitDepth()
    messages = [raw("mono16", data=np.full(GRAY.shape, level, "<u2").tobytes()) for level in (4000, 800)]
    assert [decode_image(message, bit_depth).max() for message in messages] == [250, 50]


TEXTURE = cv2.resize(np.random.default_rng(0).integers(0, 256, (6, 12, 3), np.uint8), (100, 60))


@pytest.mark.parametrize(("below", "beside"), [(0, 28), (4, 28), (0, 1), (4, 0), (60, 0)])
def test_padding_that_step_leaves_out_is_found(below, beside):
    data = np.pad(TEXTURE, ((0, below), (0, beside), (0, 0))).tobytes()
    np.testing.assert_array_equal(
        decode_image(raw("rgb8", width=100, height=60, step=300, data=data)), TEXTURE
    )


def test_surplus_data_that_makes_no_picture_is_broken():
    data = np.pad(TEXTURE, ((0, 0), (0, 28), (0, 0))).tobytes() + bytes(7)
    with pytest.raises(BrokenFrameError, match="23047 bytes in rows of 300 do not make a 100x60 rgb8"):
        decode_image(raw("rgb8", width=100, height=60, step=300, data=data))


def test_nv12_whose_step_counts_the_chroma():
    assert_shows(decode_image(raw("nv12", step=WIDTH * 3 // 2)), PICTURE)


@pytest.mark.parametrize(
    "message",
    [
        compressed("jpg", PICTURE[..., ::-1], ".jpg"),
        compressed("rgb8; jpeg compressed bgr8", PICTURE[..., ::-1], ".jpg"),
        compressed("rgb8; png compressed rgb8", PICTURE),
        compressed("", np.dstack([PICTURE[..., ::-1], ALPHA])),
        compressed("bayer_gbrg8; png compressed ", mosaic("gbrg")),
    ],
    ids=lambda message: message.format,
)
def test_compressed_formats_are_free_text(message):
    assert_shows(decode_image(message), PICTURE)


def jpeg_claiming(side):
    jpeg = cv2.imencode(".jpg", PICTURE)[1].tobytes()
    size_at = jpeg.index(b"\xff\xc0") + 5
    return jpeg[:size_at] + side.to_bytes(2, "big") * 2 + jpeg[size_at + 4 :]


@pytest.mark.parametrize(
    ("message", "why"),
    [
        (raw("rgb8", data=b"abc"), "3 bytes in rows of 96 do not make a 32x16 rgb8 picture"),
        (raw("rgb8", step=10), "rows of 10"),
        (raw("rgb8", width=0, height=0, data=b""), "0x0"),
        (raw("rgb8", width=2**31, height=2**31, step=0), "do not make"),
        (raw("yuv422", width=31), "not a valid 'yuv422' picture"),
        (SimpleNamespace(encoding="h264", data=b""), "the encoding 'h264'"),
        (SimpleNamespace(encoding="32FC1", data=b""), "depth"),
        (SimpleNamespace(format="16UC1; compressedDepth", data=b""), "depth"),
        (SimpleNamespace(format="jpeg", data=b"\xff\xd8\xff\xe0"), "not a whole JPEG"),
        (SimpleNamespace(format="jpeg", data=b""), "jpeg"),
        (
            raw("mono8", width=9000, height=8000, step=0, data=np.zeros(9000 * 8000, np.uint8)),
            "scale it down",
        ),
        (SimpleNamespace(format="jpeg", data=jpeg_claiming(9000)), "at 9000x9000, it has more than"),
        (SimpleNamespace(format="jpeg", data=jpeg_claiming(60_000)), "more than 64 million pixels"),
    ],
)
def test_a_broken_frame_says_why(message, why):
    with pytest.raises(BrokenFrameError, match=why):
        decode_image(message)


@pytest.mark.parametrize("encoding", ["bgr8", "bgra8", "mono8", "mono16", "yuv422", "bayer_rggb8"])
def test_agrees_with_cv_bridge(encoding):
    cv_bridge = pytest.importorskip(
        "cv_bridge", reason="cv_bridge does not import here", exc_type=ImportError
    )
    message = raw(encoding)
    assert_shows(decode_image(message), cv_bridge.CvBridge().imgmsg_to_cv2(message, "rgb8"))
