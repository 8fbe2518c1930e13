"""Writes MediaPipe's pose landmark network as ONNX, from its TensorFlow Lite file.

It knows only the operations of that file, whose hash is pinned. Pictures are channels-last there and
channels-first here. The network is small, so it stays in FP32 on every back end.
"""

from typing import Any

import numpy as np
import tflite
from numpy.typing import NDArray

from ns_reasoner_ros.inference.catalog import POSE_POINTS, POSE_SIDE
from ns_reasoner_ros.inference.graph_writer import GraphWriter

_DTYPES = {
    tflite.TensorType.FLOAT32: np.float32,
    tflite.TensorType.FLOAT16: np.float16,
    tflite.TensorType.INT32: np.int32,
}


def pose_landmarks(content: bytes) -> GraphWriter:
    """Takes RGB from 0 to 255, of an upright person whose hips are in the middle.

    A landmark is x, y and depth in the input's pixels, then the logits of being in sight and of being in
    the picture. `presence` is the logit that there is a person, and `mask` that a pixel is theirs.
    """
    named: dict[str, NDArray[np.float32]] = {}  # The weights here have numbers, not names.
    graph = GraphWriter(named.__getitem__, "fp32")
    pixels = graph.input("pixels", [1, 3, POSE_SIDE, POSE_SIDE])
    source = _Translation(graph, content, graph.op("Div", pixels, graph.constant(255)))
    for name, index, shape in (
        ("landmarks", 0, [1, POSE_POINTS, 5]),
        ("presence", 1, [1, 1]),
        ("mask", 2, [1, POSE_SIDE, POSE_SIDE]),
    ):
        graph.output(name, graph.op("Reshape", source.output(index), graph.integers(*shape)), shape)
    return graph


class _Translation:
    """Writes each tensor when it is first needed, so the unused heads are left out."""

    def __init__(self, graph: GraphWriter, content: bytes, picture: str) -> None:
        self._graph = graph
        self._model = tflite.Model.GetRootAs(content, 0)
        self._source = self._model.Subgraphs(0)
        operators = map(self._source.Operators, range(self._source.OperatorsLength()))
        self._makers = {operator.Outputs(0): operator for operator in operators}
        self._names: dict[int, str] = {self._source.Inputs(0): picture}

    def output(self, index: int) -> str:
        return self._tensor(self._source.Outputs(index))

    def _tensor(self, index: int) -> str:
        if index not in self._names:
            self._names[index] = self._write(self._makers[index])
        return self._names[index]

    def _write(self, operator: Any) -> str:
        graph, x = self._graph, self._tensor(operator.Inputs(0))
        match tflite.opcode2name(self._model.OperatorCodes(operator.OpcodeIndex()).BuiltinCode()):
            case "CONV_2D":
                kernel = self._weights(operator.Inputs(1)).transpose(0, 3, 1, 2)
                return self._convolve(operator, tflite.Conv2DOptions, x, kernel, groups=1)
            case "DEPTHWISE_CONV_2D":
                kernel = self._weights(operator.Inputs(1)).transpose(3, 0, 1, 2)
                return self._convolve(operator, tflite.DepthwiseConv2DOptions, x, kernel, groups=len(kernel))
            case "ADD":
                total = graph.op("Add", x, self._tensor(operator.Inputs(1)))
                return self._activate(total, _options(operator, tflite.AddOptions))
            case "PAD":
                margins = self._weights(operator.Inputs(1))[[0, 3, 1, 2]]
                return graph.op("Pad", x, graph.integers(*margins.T.ravel()))
            case "MAX_POOL_2D":
                options = _options(operator, tflite.Pool2DOptions)
                window = [options.FilterHeight(), options.FilterWidth()]
                return graph.op("MaxPool", x, **self._sliding(operator, options, window))
            case "RESIZE_BILINEAR":
                _, height, width, channels = self._shape(operator.Outputs(0))
                size = graph.integers(1, channels, height, width)
                return graph.op("Resize", x, "", "", size, mode="linear")
            case "RESHAPE" | "LOGISTIC":  # Both come only at the outputs, which are left as logits.
                return x
            case kind:
                raise NotImplementedError(f"TensorFlow Lite's {kind} has no translation")

    def _convolve(self, operator: Any, kind: Any, x: str, kernel: NDArray[Any], groups: int) -> str:
        graph, options = self._graph, _options(operator, kind)
        constants = graph.constant(kernel), graph.constant(self._weights(operator.Inputs(2)))
        sliding = self._sliding(operator, options, list(kernel.shape[2:]))
        return self._activate(graph.op("Conv", x, *constants, group=groups, **sliding), options)

    def _sliding(self, operator: Any, options: Any, window: list[int]) -> dict[str, list[int]]:
        """The padding is whatever gives the output's size, with the odd pixel last."""
        strides = [options.StrideH(), options.StrideW()]
        before, after = (self._shape(index)[1:3] for index in (operator.Inputs(0), operator.Outputs(0)))
        total = np.maximum((after - 1) * strides + window - before, 0)
        pads = np.concatenate([total // 2, total - total // 2]).tolist()
        return {"kernel_shape": window, "strides": strides, "pads": pads}

    def _activate(self, x: str, options: Any) -> str:
        graph = self._graph
        match options.FusedActivationFunction():
            case tflite.ActivationFunctionType.NONE:
                return x
            case tflite.ActivationFunctionType.RELU:
                return graph.op("Relu", x)
            case tflite.ActivationFunctionType.RELU6:
                return graph.op("Clip", x, graph.constant(0), graph.constant(6))
            case code:
                raise NotImplementedError(f"TensorFlow Lite's activation {code} has no translation")

    def _weights(self, index: int) -> NDArray[Any]:
        if index in self._makers:  # Stored in FP16, behind a DEQUANTIZE.
            index = self._makers[index].Inputs(0)
        tensor = self._source.Tensors(index)
        data = self._model.Buffers(tensor.Buffer()).DataAsNumpy()
        return np.frombuffer(data, _DTYPES[tensor.Type()]).reshape(self._shape(index))

    def _shape(self, index: int) -> NDArray[np.int64]:
        return np.asarray(self._source.Tensors(index).ShapeAsNumpy(), np.int64)


def _options(operator: Any, kind: Any) -> Any:
    options, table = kind(), operator.BuiltinOptions()
    options.Init(table.Bytes, table.Pos)
    return options
