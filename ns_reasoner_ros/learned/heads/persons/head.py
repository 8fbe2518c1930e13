"""The logistic regression itself, and its file."""

from collections.abc import Iterable, Iterator

import cv2
import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from scipy.optimize import minimize
from scipy.special import expit

from ns_reasoner_ros.inference.backend import Backend
from ns_reasoner_ros.inference.catalog import FEATURE_WIDTH
from ns_reasoner_ros.inference.graph_writer import IR_VERSION, OPSET
from ns_reasoner_ros.learned.heads.persons.examples import Masked
from ns_reasoner_ros.perception.recognition.patches import CELLS, Floats, PersonHead, input_side, patches_of

_DECAY = 1e-5


def rows_of(backend: Backend, examples: Iterable[Masked]) -> Iterator[tuple[Floats, Floats]]:
    """For each example, its patches' vectors and how much of each of their cells is a person."""
    device, side = backend.device, input_side(backend)
    for image, mask in examples:
        height, width = mask.shape
        patches = patches_of(backend, device.crop(device.upload(image), (0, 0, width, height), side, side))
        grid = len(patches)
        cells = cv2.resize(mask, (grid * CELLS,) * 2, interpolation=cv2.INTER_AREA).astype(np.float32) / 255
        by_patch = cells.reshape(grid, CELLS, grid, CELLS).transpose(0, 2, 1, 3)
        yield patches.reshape(grid * grid, -1), by_patch.reshape(grid * grid, -1).astype(np.float32)


def fit_head(rows: Iterable[tuple[Floats, Floats]]) -> PersonHead:
    vectors, shares = map(np.concatenate, zip(*rows, strict=True))

    def head_of(values: NDArray[np.float64]) -> PersonHead:
        table = values.reshape(FEATURE_WIDTH + 1, -1).astype(np.float32)
        return PersonHead(table[:-1], table[-1])

    def loss(values: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        head = head_of(values)
        logits = vectors @ head.weights + head.bias
        errors = (expit(logits) - shares) / len(vectors)
        misfit = (np.logaddexp(0, logits) - shares * logits).sum(dtype=np.float64) / len(vectors)
        slope = np.vstack([vectors.T @ errors + _DECAY * head.weights, errors.sum(axis=0)])
        return misfit + _DECAY / 2 * float((head.weights**2).sum()), slope.ravel().astype(np.float64)

    start = np.zeros((FEATURE_WIDTH + 1) * CELLS**2)
    return head_of(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 80}).x)


def graph_of(head: PersonHead) -> onnx.ModelProto:
    graph = helper.make_graph(
        [helper.make_node("Gemm", ["patches", "weights", "bias"], ["logits"])],
        "persons",
        [helper.make_tensor_value_info("patches", TensorProto.FLOAT, ["patches", FEATURE_WIDTH])],
        [helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["patches", CELLS**2])],
        [numpy_helper.from_array(head.weights, "weights"), numpy_helper.from_array(head.bias, "bias")],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=IR_VERSION)
