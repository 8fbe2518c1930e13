"""From PyTorch to ONNX, and the weights back again, so that one file serves to run and to train further."""

import inspect
import io
import warnings
from collections.abc import Mapping, Sequence

import onnx
import torch

from ns_reasoner_ros.inference.graph_writer import OPSET


def to_onnx(
    network: torch.nn.Module,
    inputs: Mapping[str, torch.Tensor],
    outputs: Sequence[str],
    free_axes: Mapping[str, int] | None = None,
) -> onnx.ModelProto:
    """It takes the shapes of `inputs`, but for `free_axes`. Weights stay unfolded, under their own names."""
    file = io.BytesIO()
    # The newer exporter cannot write the operator set that TensorRT 8.6 reads.
    has_two_exporters = "dynamo" in inspect.signature(torch.onnx.export).parameters
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network,
            tuple(inputs.values()),
            file,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={name: {axis: "length"} for name, axis in (free_axes or {}).items()},
            opset_version=OPSET,
            do_constant_folding=False,
            **({"dynamo": False} if has_two_exporters else {}),  # type: ignore[arg-type]
        )
    return onnx.load_model_from_string(file.getvalue())


def weights_of(graph: onnx.ModelProto) -> dict[str, torch.Tensor]:
    return {each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in graph.graph.initializer}
