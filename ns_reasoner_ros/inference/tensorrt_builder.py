"""ONNX to a serialised engine, on TensorRT 8.6, 10 and 11."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.catalog import Precision

WORKSPACE_BYTES = 1 << 30


@cache
def shared_logger(trt: ModuleType) -> Any:
    """TensorRT keeps the first logger that it is given for the life of the process."""
    return trt.Logger(trt.Logger.ERROR)


def build_plan(
    trt: ModuleType, graph: Path, precision: Precision, shapes: Mapping[str, tuple[int, ...]]
) -> bytes:
    """Build for inputs of exactly these shapes. `trt` is the TensorRT module."""
    builder = trt.Builder(shared_logger(trt))
    config = builder.create_builder_config()
    config.set_memory_pool_limit(trt.MemoryPoolType.WORKSPACE, WORKSPACE_BYTES)
    flags = trt.NetworkDefinitionCreationFlag
    if hasattr(flags, "STRONGLY_TYPED"):
        network = builder.create_network(1 << int(flags.STRONGLY_TYPED))
    else:  # 8.6 cannot take its precision from the graph.
        network = builder.create_network(1 << int(flags.EXPLICIT_BATCH))
        if precision == "fp16":
            config.set_flag(trt.BuilderFlag.FP16)

    parser = trt.OnnxParser(network, shared_logger(trt))
    if not parser.parse_from_file(str(graph)):
        cause = parser.get_error(0).desc() if parser.num_errors else "not an ONNX file"
        raise ReasonerError(
            f"TensorRT cannot read {graph} ({cause}). Delete it and run `ns-reasoner models`."
        )
    profile = builder.create_optimization_profile()
    for name, shape in shapes.items():
        profile.set_shape(name, shape, shape, shape)
    config.add_optimization_profile(profile)
    plan = builder.build_serialized_network(network, config)
    if plan is None:
        raise ReasonerError(
            f"TensorRT {trt.__version__} could not build {graph.name}; its log says why. "
            "Free some GPU memory, or set inference.backend to cuda or cpu."
        )
    return bytes(plan)
