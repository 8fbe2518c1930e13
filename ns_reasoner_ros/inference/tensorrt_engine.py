"""The Engine on TensorRT, with PyTorch holding its GPU buffers."""

import glob
import hashlib
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import tensorrt
import torch
from numpy.typing import NDArray

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.catalog import Network, Precision
from ns_reasoner_ros.inference.engine import Engine
from ns_reasoner_ros.inference.onnx_engine import OnnxEngine
from ns_reasoner_ros.inference.plan_cache import PlanCache, relative_error
from ns_reasoner_ros.inference.store import ModelStore
from ns_reasoner_ros.inference.tensorrt_builder import build_plan, shared_logger

_TYPES = {
    "FLOAT": "float32",
    "HALF": "float16",
    "BF16": "bfloat16",
    "INT32": "int32",
    "INT64": "int64",
    "INT8": "int8",
    "UINT8": "uint8",
    "BOOL": "bool",
}
_EXPORT_AGAIN = "For TensorRT, export the detector with opset 17 and without NMS."

Shapes = Mapping[str, tuple[int, ...]]


class _TensorRtEngine:
    """Inputs have the one shape that the engine was built for, and are converted to its types."""

    def __init__(self, runtime: Any, engine: Any, precision: Precision, shapes: Shapes) -> None:
        self.precision = precision
        self._owners = (runtime, engine)  # Both must outlive the context.
        self._context = engine.create_execution_context()
        self._stream = torch.cuda.Stream()  # type: ignore[no-untyped-call]
        for name, shape in shapes.items():
            self._context.set_input_shape(name, shape)
        self._inputs: dict[str, torch.Tensor] = {}
        self._outputs: dict[str, torch.Tensor] = {}
        for index in range(engine.num_io_tensors):
            name = engine.get_tensor_name(index)
            shape = tuple(self._context.get_tensor_shape(name))
            if min(shape, default=0) < 0:
                raise ReasonerError(
                    f'The size of the output "{name}" depends on the picture. {_EXPORT_AGAIN}'
                )
            dtype = getattr(torch, _TYPES[engine.get_tensor_dtype(name).name])
            buffer = torch.empty(shape, dtype=dtype, device="cuda")
            (self._inputs if name in shapes else self._outputs)[name] = buffer
            self._context.set_tensor_address(name, buffer.data_ptr())

    def run(self, inputs: Mapping[str, torch.Tensor]) -> Mapping[str, torch.Tensor]:
        for name, tensor in inputs.items():
            self._inputs[name].copy_(tensor)
        caller = torch.cuda.current_stream()
        self._stream.wait_stream(caller)
        if not self._context.execute_async_v3(self._stream.cuda_stream):
            raise ReasonerError("TensorRT failed to run; its log says why. Check the GPU's free memory.")
        caller.wait_stream(self._stream)
        return self._outputs


def load_tensorrt_engine(store: ModelStore, network: Network, side: int) -> Engine:
    """The engine of an image network, for square inputs."""
    shapes = {"pixels": (1, 3, side, side)}

    def build(precision: Precision) -> bytes:
        return build_plan(tensorrt, store.graph(network, precision), precision, shapes)

    def error_of(engine: Engine) -> float:
        pixels = _blotches(side, side)
        expected = OnnxEngine(store.graph(network, "fp32"), "fp32").run({"pixels": pixels})
        outputs = engine.run({"pixels": torch.from_numpy(pixels)})
        return relative_error({name: tensor.cpu().numpy() for name, tensor in outputs.items()}, expected)

    model_hash = store.graph_hash(network, "fp16")
    cache = PlanCache(store.folder / "engines", network.name, model_hash, tensorrt.__version__, _gpu())
    return cache.engine(build, partial(_load, shapes), error_of)


def load_own_engine(store: ModelStore, graph: Path, precision: Precision, shapes: Shapes) -> Engine:
    """The engine of a site's own detector, in the precision that its graph has."""
    ((name, (_, _, height, width)),) = shapes.items()

    def error_of(engine: Engine) -> float:
        """Detectors sort their boxes, so the least rounding would spoil a comparison."""
        outputs = engine.run({name: torch.from_numpy(_blotches(height, width) / 255)})
        return 0.0 if all(tensor.isfinite().all() for tensor in outputs.values()) else float("nan")

    # Large exports keep their weights in a file beside the graph.
    parts = sorted(graph.parent.glob(glob.escape(graph.name) + "*"))
    digest = hashlib.sha256(b"".join(part.read_bytes() for part in parts if part.is_file()))
    model_hash = digest.hexdigest()[:16]
    cache = PlanCache(
        store.folder / "engines", "own_detector", model_hash, tensorrt.__version__, _gpu(), (precision,)
    )
    build = partial(build_plan, tensorrt, graph, shapes=shapes, remedy=_EXPORT_AGAIN)
    return cache.engine(build, partial(_load, shapes), error_of)


def _load(shapes: Shapes, plan: bytes, precision: Precision) -> Engine | None:
    runtime = tensorrt.Runtime(shared_logger(tensorrt))
    engine = runtime.deserialize_cuda_engine(plan)
    return None if engine is None else _TensorRtEngine(runtime, engine, precision, shapes)


def _blotches(height: int, width: int) -> NDArray[np.float32]:
    coarse = np.random.default_rng(0).uniform(0, 255, (3, 12, 12)).astype(np.float32)
    return np.stack([cv2.resize(plane, (width, height)) for plane in coarse])[None]


def _gpu() -> str:
    return "{} sm{}{}".format(torch.cuda.get_device_name(), *torch.cuda.get_device_capability())
