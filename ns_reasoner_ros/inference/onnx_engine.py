"""The Engine on ONNX Runtime, on a CPU or on CUDA."""

import logging
import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.catalog import Precision
from ns_reasoner_ros.inference.onnx_runtime import CUDA_PROVIDER, runtime_obstacle

MAX_DEFAULT_THREADS = 8

logger = logging.getLogger(__name__)


class OnnxEngine:
    """Runs a graph on ONNX Runtime, or failing that in NumPy, which is fast enough for all but video."""

    def __init__(self, graph: Path, precision: Precision, *, cuda: bool = False, threads: int = 0) -> None:
        self.precision = precision
        self.metadata: dict[str, str]
        self._session: Any
        try:
            if obstacle := runtime_obstacle():
                from ns_reasoner_ros.inference.numpy_session import NumpySession

                _warn_once(obstacle)
                self._session = NumpySession(graph)
                self.metadata, self._outputs = self._session.metadata, self._session.outputs
            else:
                self._session = _runtime_session(graph, cuda=cuda, threads=threads)
                self.metadata = self._session.get_modelmeta().custom_metadata_map
                self._outputs = [output.name for output in self._session.get_outputs()]
        except Exception as error:  # The errors of ONNX Runtime and of protobuf share no base class.
            cause = str(error).partition("\n")[0]
            raise ReasonerError(
                f"Cannot load {graph} ({cause}). If the file is damaged, delete it and run "
                "`ns-reasoner models`."
            ) from error
        if cuda and CUDA_PROVIDER not in self._session.get_providers():
            raise ReasonerError(
                "ONNX Runtime could not start CUDA. Install the CUDA and cuDNN versions that "
                "onnxruntime-gpu needs, or set inference.backend to cpu."
            )

    def run(self, inputs: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
        return dict(zip(self._outputs, self._session.run(self._outputs, dict(inputs)), strict=True))


def _runtime_session(graph: Path, *, cuda: bool, threads: int) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or min(len(os.sched_getaffinity(0)), MAX_DEFAULT_THREADS)
    # Spinning between runs would take a core from the robot's other nodes.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    provider = CUDA_PROVIDER if cuda else "CPUExecutionProvider"
    return onnxruntime.InferenceSession(graph, options, [provider], enable_fallback=False)


@cache
def _warn_once(obstacle: str) -> None:
    logger.warning("Words and the small networks run in NumPy, which is slower. %s", obstacle)
