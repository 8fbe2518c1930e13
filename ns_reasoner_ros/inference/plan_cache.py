"""Keeps built TensorRT engines, and only those that were seen to give the right numbers."""

import hashlib
import logging
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.catalog import Precision
from ns_reasoner_ros.inference.engine import Engine
from ns_reasoner_ros.inference.store import write_atomically

MAX_RELATIVE_ERROR = 0.05
DIGEST_BYTES = 32

logger = logging.getLogger(__name__)


def relative_error(actual: Mapping[str, NDArray[Any]], expected: Mapping[str, NDArray[Any]]) -> float:
    """The relative error of the worst output, or NaN if any number is."""
    errors = [
        np.linalg.norm(actual[name] - value) / np.linalg.norm(value) for name, value in expected.items()
    ]
    return float(np.max(errors))


@dataclass(frozen=True)
class PlanCache:
    """The cached TensorRT plans of one network, for one GPU and one version of TensorRT."""

    folder: Path
    network: str
    model_hash: str
    tensorrt_version: str
    gpu: str
    precisions: tuple[Precision, ...] = ("fp16", "fp32")
    """In the order in which they are tried."""

    def engine(
        self,
        build: Callable[[Precision], bytes],
        load: Callable[[bytes, Precision], Engine | None],
        error_of: Callable[[Engine], float],
    ) -> Engine:
        """A cached engine, or else a new one. `load` gives None for a plan that TensorRT refuses."""
        for precision in self.precisions:
            plan = self._read(precision)
            if plan and (engine := load(plan, precision)):
                return engine
        for precision in self.precisions:
            logger.info(
                "Building %s for %s in %s; this can take 10 minutes", self.network, self.gpu, precision
            )
            plan = build(precision)
            engine = load(plan, precision)
            error = error_of(engine) if engine else float("inf")
            if engine and error <= MAX_RELATIVE_ERROR:
                write_atomically(self.path(precision), hashlib.sha256(plan).digest() + plan)
                return engine
            logger.warning("The %s engine of %s differs from ONNX by %.2g", precision, self.network, error)
        raise ReasonerError(
            f"TensorRT {self.tensorrt_version} on {self.gpu} gives wrong numbers for {self.network}, "
            f"in {self.precisions[-1].upper()} too. Update TensorRT, or set inference.backend to cuda or cpu."
        )

    def path(self, precision: Precision) -> Path:
        key = f"{self.network}-{self.model_hash}-trt{self.tensorrt_version}-{self.gpu}-{precision}"
        return self.folder / (re.sub(r"[^\w.-]+", "_", key) + ".engine")

    def _read(self, precision: Precision) -> bytes | None:
        """Checks a digest first, because TensorRT trusts what it is given."""
        path = self.path(precision)
        content = path.read_bytes() if path.exists() else b""
        plan = content[DIGEST_BYTES:]
        return plan if hashlib.sha256(plan).digest() == content[:DIGEST_BYTES] else None
