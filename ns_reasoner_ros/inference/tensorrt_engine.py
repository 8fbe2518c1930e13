"""The Engine on TensorRT, with PyTorch holding its GPU buffers."""

from collections.abc import Mapping
from typing import Any

import cv2
import numpy as np
import tensorrt
import torch

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.catalog import Network, Precision
from ns_reasoner_ros.inference.engine import Engine
from ns_reasoner_ros.inference.onnx_engine import OnnxEngine
from ns_reasoner_ros.inference.plan_cache import PlanCache, relative_error
from ns_reasoner_ros.inference.store import ModelStore
from ns_reasoner_ros.inference.tensorrt_builder import build_plan, shared_logger


class TensorRtEngine:
    """Every input and output is FP32, of the one shape that the engine was built for."""

    def __init__(
        self, runtime: Any, engine: Any, precision: Precision, shapes: Mapping[str, tuple[int, ...]]
    ) -> None:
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
            buffer = torch.empty(
                tuple(self._context.get_tensor_shape(name)), dtype=torch.float32, device="cuda"
            )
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

    def load(plan: bytes, precision: Precision) -> Engine | None:
        runtime = tensorrt.Runtime(shared_logger(tensorrt))
        engine = runtime.deserialize_cuda_engine(plan)
        return None if engine is None else TensorRtEngine(runtime, engine, precision, shapes)

    def error_of(engine: Engine) -> float:
        blotches = np.random.default_rng(0).uniform(0, 255, (3, 12, 12)).astype(np.float32)
        pixels = np.stack([cv2.resize(plane, (side, side)) for plane in blotches])[None]
        expected = OnnxEngine(store.graph(network, "fp32"), "fp32").run({"pixels": pixels})
        outputs = engine.run({"pixels": torch.from_numpy(pixels)})
        return relative_error({name: tensor.cpu().numpy() for name, tensor in outputs.items()}, expected)

    gpu = "{} sm{}{}".format(torch.cuda.get_device_name(), *torch.cuda.get_device_capability())
    model_hash = store.graph_hash(network, "fp16")
    return PlanCache(store.folder / "engines", network.name, model_hash, tensorrt.__version__, gpu).engine(
        build, load, error_of
    )
