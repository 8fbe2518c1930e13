"""A site's own ONNX detector, run where the other image networks are."""

from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.backend import Backend
from ns_reasoner_ros.inference.catalog import Precision
from ns_reasoner_ros.inference.engine import Engine
from ns_reasoner_ros.inference.onnx_engine import OnnxEngine
from ns_reasoner_ros.inference.settings import InferenceSettings
from ns_reasoner_ros.inference.store import ModelStore

_DEFAULT_SIDE = 640
_PRECISIONS: dict[int, Precision] = {onnx.TensorProto.FLOAT: "fp32", onnx.TensorProto.FLOAT16: "fp16"}


class OwnNetwork:
    """A user's ONNX file that takes one picture, loaded on a back end."""

    def __init__(self, path: Path, backend: Backend, settings: InferenceSettings) -> None:
        self.path, self._device = path, backend.device
        graph = _read_graph(path)
        image = _image_input(graph, path)
        self._input, self._output, tensor = image.name, graph.output[0].name, image.type.tensor_type
        self.height, self.width = (side.dim_value or _DEFAULT_SIDE for side in tensor.shape.dim[2:])
        self._dtype = onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type)
        precision = _PRECISIONS[tensor.elem_type]
        self._engine: Engine
        if backend.name == "tensorrt":
            from ns_reasoner_ros.inference.tensorrt_engine import load_own_engine

            shapes = {self._input: (1, 3, self.height, self.width)}
            self._engine = load_own_engine(ModelStore(settings.models_dir), path, precision, shapes)
        else:
            self._engine = OnnxEngine(path, precision, cuda=backend.name == "cuda", threads=settings.threads)

    def run(self, pixels: NDArray[np.float32]) -> NDArray[np.float32]:
        """Its first output."""
        outputs = self._engine.run({self._input: self._device.upload(pixels.astype(self._dtype, copy=False))})
        return np.asarray(self._device.download(outputs[self._output]), np.float32)


def _read_graph(path: Path) -> onnx.GraphProto:
    try:
        return onnx.load_model_from_string(path.read_bytes()).graph
    except OSError as error:
        raise ReasonerError(f"Cannot read {path}: {error.strerror}. Check scene.detector.") from error
    except Exception as error:  # Each of protobuf's back ends raises its own.
        raise ReasonerError(
            f"{path} is not an ONNX file, or is cut short. Export it to ONNX again."
        ) from error


def _image_input(graph: onnx.GraphProto, path: Path) -> onnx.ValueInfoProto:
    weights = {tensor.name for tensor in graph.initializer}  # Old exports list them as inputs too.
    inputs: list[onnx.ValueInfoProto] = [value for value in graph.input if value.name not in weights]
    if len(inputs) == 1 and graph.output:
        tensor = inputs[0].type.tensor_type
        shape = [side.dim_value for side in tensor.shape.dim]
        if tensor.elem_type in _PRECISIONS and len(shape) == 4 and shape[0] <= 1 and shape[1] == 3:
            return inputs[0]
    taken = ", ".join(f"{value.name} [{onnx.helper.printable_type(value.type)}]" for value in inputs)
    raise ReasonerError(
        f"{path} takes {taken or 'nothing'}. Export it with one input, (1, 3, height, width), "
        "in FP32 or FP16."
    )
