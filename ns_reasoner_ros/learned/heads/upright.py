"""Fits the head that tells which way up a room is, on upright footage that is turned every way."""

from collections.abc import Iterator

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from ns_reasoner_ros.inference.backend import Backend
from ns_reasoner_ros.inference.catalog import FEATURE_WIDTH
from ns_reasoner_ros.inference.graph_writer import IR_VERSION, OPSET
from ns_reasoner_ros.perception.recognition.patches import Floats
from ns_reasoner_ros.perception.sideways import PART, room_patches
from ns_reasoner_ros.perception.view import View
from ns_reasoner_ros.sources.frame import Frame, Image

PERIOD_SEC, FRAMES_EACH = 1.5, 4
_TURNS = 4
_DECAY = 0.01


def examples_of(backend: Backend, image: Image, random: np.random.Generator) -> Iterator[Floats]:
    """Turns x patches x width, for the picture and for a mirrored part of it."""
    share = random.uniform(0.4, 0.8)
    top, left = (int(random.uniform(0, 1 - share) * side) for side in image.shape[:2])
    height, width = (max(int(share * side), 1) for side in image.shape[:2])
    for picture in (image, image[top : top + height, left : left + width][:, ::-1]):
        frames = (Frame(0.0, np.ascontiguousarray(np.rot90(picture, turns))) for turns in range(_TURNS))
        yield np.stack([room_patches(backend, View(frame, backend.device)) for frame in frames])


def fit_graph(examples: list[Floats]) -> onnx.ModelProto:
    """Ridge regression from each patch to its picture's turns."""
    patches = np.concatenate(examples, axis=1)
    targets = np.repeat(np.eye(_TURNS) - 1 / _TURNS, patches.shape[1], axis=0)
    mean = patches.mean(axis=(0, 1))
    centred = patches.reshape(-1, FEATURE_WIDTH) - mean
    spread = centred.T @ centred
    decay = _DECAY * np.trace(spread) / FEATURE_WIDTH * np.eye(FEATURE_WIDTH)
    weights = np.linalg.solve(spread + decay, centred.T @ targets).astype(np.float32)
    graph = helper.make_graph(
        [helper.make_node("Gemm", ["patches", "weights", "bias"], ["scores"])],
        PART,
        [helper.make_tensor_value_info("patches", TensorProto.FLOAT, ["patches", FEATURE_WIDTH])],
        [helper.make_tensor_value_info("scores", TensorProto.FLOAT, ["patches", _TURNS])],
        [numpy_helper.from_array(weights, "weights"), numpy_helper.from_array(-mean @ weights, "bias")],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=IR_VERSION)
