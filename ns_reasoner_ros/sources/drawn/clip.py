"""The drawn clip: a hand takes a cup away, then opens a box."""

from pathlib import Path

import av
import numpy as np

from ns_reasoner_ros.sources.drawn import sprites
from ns_reasoner_ros.sources.frame import Image

FPS = 15
DURATION_SEC = 13.0

_CUP_AT = (165.0, 335.0)
_BOX_AT = (370.0, 345.0)
_GRASPED_SEC, _CUP_GONE_SEC = 3.4, 5.4
_OPENING_SEC = (7.6, 9.2)
# Time, the fingertips' x and y, and how closed the fingers are.
_HAND_PATH = np.array(
    [
        (1.5, 90, -40, 0),
        (2.8, 170, 255, 0),
        (_GRASPED_SEC, 170, 262, 1),
        (_CUP_GONE_SEC, 120, -110, 1),
        (5.9, 380, -40, 0),
        (7.2, 455, 236, 0),
        (_OPENING_SEC[0], 458, 238, 1),
        (8.4, 415, 172, 1),
        (_OPENING_SEC[1], 345, 190, 1),
        (10.3, 300, -40, 0),
    ]
)


def draw(time_sec: float) -> Image:
    """The clip's picture at a time."""
    canvas = sprites.room()
    x, y, grasp = (float(np.interp(time_sec, _HAND_PATH[:, 0], column)) for column in _HAND_PATH.T[1:])
    sprites.box(canvas, *_BOX_AT, float(np.interp(time_sec, _OPENING_SEC, (0, 1))))
    if time_sec < _GRASPED_SEC:
        sprites.cup(canvas, *_CUP_AT, standing=True)
    elif time_sec < _CUP_GONE_SEC:
        sprites.cup(canvas, _CUP_AT[0] + x - 170, _CUP_AT[1] + y - 262, standing=False)
    sprites.hand(canvas, x, y, grasp)
    return canvas.clip(0, 255).astype(np.uint8)


def write_clip(path: Path) -> None:
    """Write the whole clip as an H.264 video."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", FPS, {"crf": "16", "preset": "veryfast"})
        stream.width, stream.height = sprites.WIDTH, sprites.HEIGHT
        for index in range(round(DURATION_SEC * FPS)):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(draw(index / FPS), "rgb24")))
        container.mux(stream.encode(None))
