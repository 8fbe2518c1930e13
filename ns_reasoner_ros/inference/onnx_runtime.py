"""Whether ONNX Runtime can be imported. Before 1.27 it aborts the process on an Arm with cores offline."""

import signal
import subprocess
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

CUDA_PROVIDER = "CUDAExecutionProvider"
CPU_FOLDER = Path("/sys/devices/system/cpu")

_TRIAL = """
import resource, sys
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
import onnxruntime
onnxruntime.InferenceSession(sys.stdin.buffer.read(), providers=["CPUExecutionProvider"])
"""
_TRIAL_GRAPH = '<ir_version: 8, opset_import: ["" : 17]> trial (float[1] x) => (float[1] y) { y = Relu(x) }'
_INSTALL = "Run `pip install --force-reinstall --no-deps onnxruntime`."


@cache
def runtime_obstacle() -> str | None:
    """Why ONNX Runtime is unusable, and the remedy. The slow trial is made only if an abort is likely."""
    return try_runtime() if _has_offline_cores() or not find_spec("onnxruntime") else None


def try_runtime() -> str | None:
    """Load ONNX Runtime in another process, since an abort cannot be caught, and say what went wrong."""
    from onnx.parser import parse_model

    if not find_spec("onnxruntime"):
        return f"ONNX Runtime is not installed. {_INSTALL}"
    graph = parse_model(_TRIAL_GRAPH).SerializeToString()
    trial = subprocess.run([sys.executable, "-c", _TRIAL], input=graph, capture_output=True, check=False)
    if not trial.returncode:
        return None
    if trial.returncode == -signal.SIGABRT and _has_offline_cores():
        return (
            "ONNX Runtime aborts while CPU cores are offline, as its releases before 1.27 do. Choose a power "
            "mode with all cores (nvpmodel), or a later ONNX Runtime, which needs Python 3.11."
        )
    last_words = trial.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    cause = signal.strsignal(-trial.returncode) if trial.returncode < 0 else last_words
    return f"ONNX Runtime does not load ({cause}). {_INSTALL}"


def has_cuda_provider() -> bool:
    """Whether ONNX Runtime loads, and was built for CUDA."""
    if runtime_obstacle():
        return False
    import onnxruntime

    return CUDA_PROVIDER in onnxruntime.get_available_providers()


def _has_offline_cores() -> bool:
    return len({path.read_text() for name in ("present", "online") for path in CPU_FOLDER.glob(name)}) > 1
