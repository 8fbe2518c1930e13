"""Reading one line of text, with the recogniser that ships in rapidocr's package.

Only its model file is used, so nothing is downloaded, and none of its dependencies is loaded.
"""

from functools import cache
from importlib.util import find_spec
from itertools import compress
from pathlib import Path

import cv2
import numpy as np

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.onnx_engine import OnnxEngine
from ns_reasoner_ros.maps.pictures.shapes import Array

_HEIGHT = 48
_MAX_WIDTH = 1200


class TextReader:
    """Runs the recogniser on crops of one line of text."""

    def __init__(self, graph: Path, threads: int) -> None:
        self._engine = OnnxEngine(graph, "fp32", threads=threads)
        self._alphabet = ["", *self._engine.metadata["character"].split("\n"), " "]
        # What is left of a line looks like an accent, a sign or a gap.
        is_plain = [letter.isascii() and letter.isalnum() for letter in self._alphabet]
        self._prior = np.where(is_plain, 1, 0.25).astype(np.float32)
        self._prior[0] = 1

    def read(self, crop: Array) -> tuple[str, float]:
        """The text in a grey crop, dark on a ground of 1, and the probability of its least sure letter."""
        width = min(max(round(crop.shape[1] * _HEIGHT / crop.shape[0]), 16), _MAX_WIDTH)
        pixels = cv2.resize(crop, (width, _HEIGHT), interpolation=cv2.INTER_CUBIC).clip(0, 1) * 2 - 1
        pixels = np.pad(pixels, ((0, 0), (0, -width % 16)), constant_values=1)
        (output,) = self._engine.run({"x": np.tile(pixels.astype(np.float32), (1, 3, 1, 1))}).values()
        best = (output[0] * self._prior).argmax(axis=1)
        p = output[0][np.arange(len(best)), best]
        starts = np.flatnonzero(np.diff(best, prepend=-1))
        letters = [self._alphabet[index] for index in best[starts]]
        surest = np.maximum.reduceat(p, starts)
        confidence = min(compress(surest, map(str.strip, letters)), default=0)
        return " ".join("".join(letters).split()), float(confidence)


@cache
def text_reader(threads: int) -> TextReader:
    """The one reader, loaded when first needed. Without rapidocr it says what to install."""
    package = find_spec("rapidocr")
    origin = package and package.origin
    graphs = sorted(Path(origin).parent.glob("models/*_rec_*.onnx")) if origin else []
    if not graphs:
        raise ReasonerError(
            "The picture shows a diagram, and reading its names needs the extra `maps`. "
            'Run `pip install "ns_reasoner_ros[maps]"`, or on a Jetson see docs/reference/deployment.md.'
        )
    return TextReader(graphs[-1], threads)
