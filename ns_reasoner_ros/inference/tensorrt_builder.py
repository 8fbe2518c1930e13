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
    trt: ModuleType,
    graph: Path,
    precision: Precision,
    shapes: Mapping[str, tuple[int, ...]],
    remedy: str = "Delete it and run `ns-reasoner models`.",
) -> bytes:
    """Build for inputs of exactly these shapes. `trt` is the TensorRT module; `remedy` is for a bad graph."""
    builder = trt.Builder(shared_logger(trt))
    config = builder.create_builder_config()
    config.set_memory_pool_limit(trt.MemoryPoolType.WORKSPACE, WORKSPACE_BYTES)
    flags = trt.NetworkDefinitionCreationFlag
    is_typed = hasattr(flags, "STRONGLY_TYPED")  # 8.6 cannot take its precision from the graph.
    if is_typed:
        network = builder.create_network(1 << int(flags.STRONGLY_TYPED))
    else:
        network = builder.create_network(1 << int(flags.EXPLICIT_BATCH))

    parser = trt.OnnxParser(network, shared_logger(trt))
    if not parser.parse_from_file(str(graph)):
        cause = parser.get_error(0).desc() if parser.num_errors else "not an ONNX file"
        raise ReasonerError(f"TensorRT cannot read {graph} ({cause}). {remedy}")
    if precision == "fp16" and not is_typed:
        config.set_flag(trt.BuilderFlag.FP16)
        config.set_flag(trt.BuilderFlag.OBEY_PRECISION_CONSTRAINTS)
        _pin_fp32_layers(trt, network)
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


def _pin_fp32_layers(trt: ModuleType, network: Any) -> None:
    """The FP16 flag would otherwise let the builder narrow the residual stream and the normalisations."""
    for layer in map(network.get_layer, range(network.num_layers)):
        outputs = [layer.get_output(index) for index in range(layer.num_outputs)]
        first_input = [layer.get_input(0)] if layer.num_inputs else []
        if all(tensor is not None and tensor.dtype == trt.float32 for tensor in (*first_input, *outputs)):
            layer.precision = trt.float32
            for index in range(layer.num_outputs):
                layer.set_output_type(index, trt.float32)
