"""From a seed to a model file: the training loop, and the export to ONNX, whose weights can be read back."""

import inspect
import io
import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import onnx
import torch
from numpy.typing import NDArray

from ns_reasoner_ros.inference.graph_writer import OPSET
from ns_reasoner_ros.inference.model_file import ModelCard, model_bytes
from ns_reasoner_ros.learned.training import Progress as Progress

Batch = Sequence[NDArray[Any]]

_WEIGHT_DECAY = 0.02
_WARM_UP_STEPS = 20


def seed_torch(seed: int) -> None:
    """Makes a seed give the same weights whatever the cores, by one thread, which is as fast at this size."""
    torch.set_num_threads(1)
    torch.manual_seed(seed)


def fit(
    network: torch.nn.Module,
    loss_of: Callable[..., torch.Tensor],
    next_batch: Callable[[], Batch],
    steps: int,
    progress: Progress,
    task: str,
    learning_rate: float = 5e-3,
) -> None:
    """Trains a network by AdamW. `loss_of` is given each array of a batch as a tensor."""
    optimiser = torch.optim.AdamW(
        network.parameters(), learning_rate, weight_decay=_WEIGHT_DECAY, foreach=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / _WARM_UP_STEPS, (1 + math.cos(math.pi * step / steps)) / 2)
    )
    network.train()
    for step in range(steps):
        optimiser.zero_grad()
        torch.autograd.backward(loss_of(*map(torch.from_numpy, next_batch())))
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimiser.step()
        schedule.step()
        progress(task, step + 1, steps)
    network.eval()


def export(
    network: torch.nn.Module,
    inputs: Mapping[str, NDArray[Any] | torch.Tensor],
    outputs: Sequence[str],
    card: ModelCard,
    free_axes: Mapping[str, int] | None = None,
) -> bytes:
    """A model file for the shapes of `inputs`, but for `free_axes`. Weights keep their own names."""
    file = io.BytesIO()
    # The newer exporter cannot write the operator set that TensorRT 8.6 reads.
    has_two_exporters = "dynamo" in inspect.signature(torch.onnx.export).parameters
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network,
            tuple(map(torch.as_tensor, inputs.values())),
            file,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={name: {axis: "length"} for name, axis in (free_axes or {}).items()},
            opset_version=OPSET,
            do_constant_folding=False,
            **({"dynamo": False} if has_two_exporters else {}),  # type: ignore[arg-type]
        )
    return model_bytes(onnx.load_model_from_string(file.getvalue()), card)


def weights_of(graph: onnx.ModelProto) -> dict[str, torch.Tensor]:
    """An exported network's weights, by their names in PyTorch."""
    weights = graph.graph.initializer
    return {weight.name: torch.tensor(onnx.numpy_helper.to_array(weight)) for weight in weights}
