"""Writes transformer layers as ONNX, straight from a checkpoint's weights.

Writing the graph rather than tracing it needs no PyTorch on the robot, and puts each operation in
the precision that it can bear. TensorRT 11 takes its precision from the graph alone.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from ns_reasoner_ros.inference.catalog import Precision

Weights = Callable[[str], NDArray[np.float32]]
Shape = Sequence[int | str]

OPSET = 17  # The first with LayerNormalization, and the last that TensorRT 8.6 reads.
IR_VERSION = 8
# CPUs without VNNI add pairs of 8-bit products in 16 bits, which full-range weights overflow.
INT8_WEIGHT_LIMIT = 63


class GraphWriter:
    """Methods take and return tensor names. Tensors are FP32 outside `linear` and `attention`."""

    def __init__(self, weights: Weights, precision: Precision) -> None:
        self.weights = weights
        self.precision = precision
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._outputs: list[onnx.ValueInfoProto] = []

    def input(self, name: str, shape: Shape, element: int = TensorProto.FLOAT) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, element, shape))
        return name

    def output(self, name: str, tensor: str, shape: Shape) -> None:
        self._nodes.append(helper.make_node("Identity", [tensor], [name]))
        self._outputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, shape))

    def constant(self, value: Any, dtype: Any = np.float32) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value, dtype), name))
        return name

    def integers(self, *values: int) -> str:
        return self.constant(values, np.int64)

    def parameters(self, layer: str) -> tuple[str, str]:
        return self.constant(self.weights(f"{layer}.weight")), self.constant(self.weights(f"{layer}.bias"))

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [name], name, **attributes))
        return name

    def dense(self, x: str, layer: str) -> str:
        """A linear layer kept in FP32, for the small heads whose outputs are used directly."""
        product = self.op("MatMul", x, self.constant(self.weights(f"{layer}.weight").T))
        return self.op("Add", product, self.constant(self.weights(f"{layer}.bias")))

    def linear(self, x: str, *layers: str, normalised: bool = False) -> str:
        """Linear layers side by side, in the graph's precision. `normalised` says that `x` already is."""
        weight = np.concatenate([self.weights(f"{layer}.weight") for layer in layers]).T
        bias = np.concatenate([self.weights(f"{layer}.bias") for layer in layers])
        if self.precision == "int8":
            product = self._int8_product(x, weight) if normalised else self._levelled_product(x, weight)
        else:
            dtype = np.float16 if self.precision == "fp16" else np.float32
            product = self._widen(self.op("MatMul", self._narrow(x), self.constant(weight, dtype)))
        return self.op("Add", product, self.constant(bias))

    def layer_norm(self, x: str, layer: str, epsilon: float) -> str:
        return self.op("LayerNormalization", x, *self.parameters(layer), axis=-1, epsilon=epsilon)

    def quick_gelu(self, x: str) -> str:
        return self.op("Mul", x, self.op("Sigmoid", self.op("Mul", x, self.constant(1.702))))

    def gelu(self, x: str) -> str:
        erf = self.op("Erf", self.op("Div", x, self.constant(np.sqrt(2))))
        return self.op("Mul", self.op("Mul", x, self.op("Add", erf, self.constant(1))), self.constant(0.5))

    def unit_length(self, x: str) -> str:
        return self.op("Div", x, self.op("ReduceL2", x, axes=[-1]))

    def columns(self, x: str, start: int, stop: int, axis: int = -1) -> str:
        return self.op("Slice", x, self.integers(start), self.integers(stop), self.integers(axis))

    def attention(
        self, query: str, key: str, value: str, width: int, mask: str | None = None, head_width: int = 64
    ) -> str:
        """Multi-head attention over tensors of shape (batch, tokens, width)."""

        def heads(x: str, order: list[int]) -> str:
            split = self.op("Reshape", x, self.integers(0, 0, width // head_width, head_width))
            return self.op("Transpose", self._narrow(split), perm=order)

        scaled = self.op("Mul", query, self.constant(head_width**-0.5))
        scores = self.op("MatMul", heads(scaled, [0, 2, 1, 3]), heads(key, [0, 2, 3, 1]))
        if mask is not None:
            scores = self.op("Add", scores, self._narrow(mask))
        mixed = self.op("MatMul", self.op("Softmax", scores, axis=-1), heads(value, [0, 2, 1, 3]))
        joined = self._widen(self.op("Transpose", mixed, perm=[0, 2, 1, 3]))
        return self.op("Reshape", joined, self.integers(0, 0, width))

    def finish(self, name: str) -> onnx.ModelProto:
        graph = helper.make_graph(self._nodes, name, self._inputs, self._outputs, self._constants)
        opsets = [helper.make_opsetid("", OPSET)]
        if self.precision == "int8":
            opsets.append(helper.make_opsetid("com.microsoft", 1))
        return helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)

    def _narrow(self, x: str) -> str:
        return self.op("Cast", x, to=TensorProto.FLOAT16) if self.precision == "fp16" else x

    def _widen(self, x: str) -> str:
        return self.op("Cast", x, to=TensorProto.FLOAT) if self.precision == "fp16" else x

    def _int8_product(self, x: str, weight: NDArray[np.float32]) -> str:
        step = np.maximum(np.abs(weight).max(axis=0), 1e-8) / INT8_WEIGHT_LIMIT
        quantised = self.constant(np.round(weight / step), np.int8)
        return self.op("DynamicQuantizeMatMul", x, quantised, self.constant(step), domain="com.microsoft")

    def _levelled_product(self, x: str, weight: NDArray[np.float32]) -> str:
        """A few tokens are far larger than the rest. Scaling each apart keeps the others' detail."""
        highest, lowest = (self.op(kind, x, axes=[-1]) for kind in ("ReduceMax", "ReduceMin"))
        extent = self.op("Add", self.op("Sub", highest, lowest), self.constant(1e-6))
        return self.op("Mul", self._int8_product(self.op("Div", x, extent), weight), extent)
