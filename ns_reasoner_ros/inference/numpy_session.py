"""Runs an ONNX graph in NumPy, for a robot on TensorRT whose ONNX Runtime cannot be imported.

ONNX's reference evaluator does the work. It finds the classes below by their names, and they replace
the one operator that it lacks, and those that it computes slowly, wrongly or in part, as 1.17 does.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnx
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from onnx.reference import ReferenceEvaluator
from onnx.reference.op_run import OpRun
from scipy.special import erf, expit

Array = NDArray[Any]


class NumpySession:
    """The part of ONNX Runtime's session that `OnnxEngine` uses."""

    def __init__(self, graph: Path) -> None:
        model = onnx.load(graph)
        self.metadata = {entry.key: entry.value for entry in model.metadata_props}
        self.outputs = [output.name for output in model.graph.output]
        operators: list[type[OpRun]] = [DynamicQuantizeMatMul, Erf, Sigmoid, Softplus, LSTM]
        operators += [BatchNormalization, Conv, MaxPool, AveragePool, Resize]
        self._evaluator = ReferenceEvaluator(model, new_ops=operators)

    def run(self, names: Sequence[str], inputs: Mapping[str, Array]) -> list[Array]:
        with np.errstate(over="ignore"):  # Its activations compute both branches, and use the finite one.
            outputs: Any = self._evaluator.run(list(names), dict(inputs))
        return list(outputs)


class DynamicQuantizeMatMul(OpRun):
    """ONNX Runtime's own product with 8-bit weights."""

    op_domain = "com.microsoft"

    def _run(self, x: Array, weight: Array, step: Array) -> tuple[Array]:
        """`x` is rounded as ONNX Runtime rounds it, since thresholds were set on those numbers."""
        low, high = min(float(x.min()), 0.0), max(float(x.max()), 0.0)
        scale = (high - low) / 255 or 1.0
        zero = round(-low / scale)
        levels = np.clip(np.rint(x / scale), -zero, 255 - zero)
        return (levels @ weight.astype(np.float32) * (scale * step),)


class Erf(OpRun):
    """The error function, by SciPy."""

    def _run(self, x: Array) -> tuple[Array]:
        return (erf(x),)


class Sigmoid(OpRun):
    """The logistic function, by SciPy."""

    def _run(self, x: Array) -> tuple[Array]:
        return (expit(x),)


class Softplus(OpRun):
    """log(1 + exp(x)), without overflow."""

    def _run(self, x: Array) -> tuple[Array]:
        return (np.logaddexp(x, np.zeros_like(x)),)


class LSTM(OpRun):
    """One way or both, on sequences of one length, as PyTorch exports it."""

    def _run(
        self,
        x: Array,
        weights: Array,
        recurrent: Array,
        biases: Array,
        _lengths: None,
        *states: Array,
        **_options: Any,
    ) -> tuple[Array, Array, Array]:
        hidden, cell = (state.copy() for state in states)
        y = np.empty((len(x), *hidden.shape), x.dtype)
        for way, order in enumerate([range(len(x)), reversed(range(len(x)))][: len(weights)]):
            inputs = x @ weights[way].T + biases[way].reshape(2, -1).sum(axis=0)
            for step in order:
                entry, exit_, forget, new = np.split(inputs[step] + hidden[way] @ recurrent[way].T, 4, axis=1)
                cell[way] = expit(forget) * cell[way] + expit(entry) * np.tanh(new)
                y[step, way] = hidden[way] = expit(exit_) * np.tanh(cell[way])
        return y, hidden, cell


class BatchNormalization(OpRun):
    """Normalises with the stored statistics, never those of the batch."""

    def _run(self, x: Array, *statistics: Array, epsilon: float, **_options: Any) -> tuple[Array]:
        scale, bias, mean, variance = (row.reshape(-1, *[1] * (x.ndim - 2)) for row in statistics)
        return ((x - mean) * (scale / np.sqrt(variance + epsilon)) + bias,)


class Conv(OpRun):
    """A convolution as one matrix product."""

    def _run(self, x: Array, kernel: Array, bias: Array | None = None, **options: Any) -> tuple[Array]:
        windows = _windows(x, kernel.shape[2:], 0, options)
        batch, groups, places = len(x), options["group"], windows.shape[2 : x.ndim]
        patches = windows.reshape(batch, groups, kernel.shape[1], np.prod(places), -1).swapaxes(3, 4)
        columns = patches.reshape(batch, groups, kernel[0].size, -1)
        y = (kernel.reshape(groups, -1, kernel[0].size) @ columns).reshape(batch, len(kernel), *places)
        return (y if bias is None else y + bias.reshape(-1, *[1] * len(places)),)


class MaxPool(OpRun):
    """The greatest value in each 2D window."""

    def _run(self, x: Array, **options: Any) -> tuple[Array]:
        return (_windows(x, options["kernel_shape"], -np.inf, options).max(axis=(-2, -1)),)


class AveragePool(OpRun):
    """The mean of each 2D window."""

    def _run(self, x: Array, **options: Any) -> tuple[Array]:
        return (_windows(x, options["kernel_shape"], 0, options).mean(axis=(-2, -1)),)


class Resize(OpRun):
    """Bilinear and to a given size, as the pose network has it."""

    def _run(self, x: Array, _region: None, _scales: None, size: Array, **_options: Any) -> tuple[Array]:
        return (np.stack([cv2.resize(plane, (int(size[3]), int(size[2]))) for plane in x[0]])[None],)


def _windows(x: Array, shape: Sequence[int], padding: float, options: Mapping[str, Any]) -> Array:
    """A view with the axes batch, channel, the window's place, and the place in the window."""
    rank = len(shape)
    strides, dilations = (np.array(options.get(name) or [1] * rank) for name in ("strides", "dilations"))
    spans = (np.array(shape) - 1) * dilations + 1
    margins = np.reshape(options["pads"] or [0] * 2 * rank, (2, rank))
    if options["auto_pad"] == "SAME_UPPER":
        total = np.maximum(spans - 1 - (np.array(x.shape[2:]) - 1) % strides, 0)
        margins = np.stack([total // 2, total - total // 2])
    padded = np.pad(x, [(0, 0), (0, 0), *margins.T.tolist()], constant_values=padding)
    windows = sliding_window_view(padded, spans.tolist(), tuple(range(2, x.ndim)))
    steps = tuple(slice(None, None, step) for step in (1, 1, *strides, *dilations))
    return np.asarray(windows[steps])
