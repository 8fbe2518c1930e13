"""Chooses where the image networks run, and loads them there."""

import ctypes
import logging
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.catalog import (
    APPEARANCE_IMAGE,
    DETECTOR_IMAGE,
    DETECTOR_SIDE,
    FEATURE_PATCH,
    IMAGE_NETWORKS,
    PATCH_FEATURES,
    POSE_LANDMARKS,
    POSE_SIDE,
    Network,
    Precision,
    appearance_side,
    feature_grid,
)
from ns_reasoner_ros.inference.cpu_device import CpuDevice
from ns_reasoner_ros.inference.engine import Device, Engine
from ns_reasoner_ros.inference.onnx_engine import OnnxEngine
from ns_reasoner_ros.inference.onnx_runtime import has_cuda_provider, runtime_obstacle
from ns_reasoner_ros.inference.settings import InferenceSettings
from ns_reasoner_ros.inference.store import ModelStore

NO_GPU = "no NVIDIA GPU with a working driver was found"
_TENSORRT_MODULES = ("tensorrt", "torch", "torchvision")

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Backend:
    """The loaded image networks, and the device that their tensors live on."""

    name: str
    device: Device
    detector: Engine
    appearance: Engine
    features: Engine
    pose: Engine

    @property
    def has_gpu_profile(self) -> bool:
        """Full-size inputs, and no limit on the work."""
        return self.detector.precision != "int8"


@dataclass(frozen=True)
class Provenance:
    """What decides the networks' numbers."""

    backend: str
    precision: Precision
    model_hashes: dict[str, str]


def choose_backend(requested: str) -> str:
    """The name of the back end to use: the one asked for, or for "auto" the fastest that works."""
    if requested == "cpu" or (requested == "auto" and not has_gpu()):
        return "cpu"
    if requested != "auto":
        if obstacle := _OBSTACLES[requested]() if has_gpu() else NO_GPU:
            raise ReasonerError(
                f"The {requested} back end was asked for, but {obstacle}. "
                "Put that right, or set inference.backend to auto or cpu."
            )
        return requested
    for name, find_obstacle in _OBSTACLES.items():
        if not (obstacle := find_obstacle()):
            return name
        logger.warning("There is a GPU, but %s is not used: %s", name, obstacle)
    return "cpu"


def gpu_backends() -> list[str]:
    """The GPU back ends that work on this machine, the fastest first."""
    return [name for name, find_obstacle in _OBSTACLES.items() if has_gpu() and not find_obstacle()]


def load_backend(settings: InferenceSettings) -> Backend:
    """Load the image networks, downloading and building them if need be."""
    name = choose_backend(settings.backend)
    store = ModelStore(settings.models_dir)
    if name == "tensorrt":
        from ns_reasoner_ros.inference.tensorrt_engine import load_tensorrt_engine
        from ns_reasoner_ros.inference.torch_device import TorchDevice

        detector = load_tensorrt_engine(store, DETECTOR_IMAGE, DETECTOR_SIDE)
        appearance = load_tensorrt_engine(store, APPEARANCE_IMAGE, appearance_side("fp16"))
        features = load_tensorrt_engine(store, PATCH_FEATURES, feature_grid("fp16") * FEATURE_PATCH)
        pose = load_tensorrt_engine(store, POSE_LANDMARKS, POSE_SIDE)
        backend = Backend(name, TorchDevice(), detector, appearance, features, pose)
    elif obstacle := runtime_obstacle():
        raise ReasonerError(
            f"The {name} back end cannot start. {obstacle} The tensorrt back end does without it."
        )
    else:

        def load(network: Network) -> Engine:
            precision = _precision(name, settings, network)
            graph = store.graph(network, precision)
            return OnnxEngine(graph, precision, cuda=name == "cuda", threads=settings.threads)

        backend = Backend(name, CpuDevice(), *map(load, IMAGE_NETWORKS))
    logger.info(
        "Inference runs on %s (detector %s, appearance %s)",
        {"tensorrt": "TensorRT", "cuda": "ONNX Runtime with CUDA", "cpu": "ONNX Runtime on the CPU"}[name],
        backend.detector.precision,
        backend.appearance.precision,
    )
    return backend


def provenance(settings: InferenceSettings) -> Provenance:
    """The back end, precision and models that these settings give, found without loading a network."""
    name = choose_backend(settings.backend)
    store = ModelStore(settings.models_dir)
    hashes = {net.name: store.graph_hash(net, _precision(name, settings, net)) for net in IMAGE_NETWORKS}
    return Provenance(name, _precision(name, settings, DETECTOR_IMAGE), hashes)


def _precision(backend: str, settings: InferenceSettings, network: Network) -> Precision:
    if network is POSE_LANDMARKS:
        return "fp32"
    if backend != "cpu":
        return "fp16"
    return "fp32" if settings.profile == "gpu" else "int8"


def has_gpu() -> bool:
    """Whether an NVIDIA driver starts."""
    try:
        return bool(ctypes.CDLL("libcuda.so.1").cuInit(0) == 0)
    except OSError:
        return False


def tensorrt_obstacle() -> str | None:
    """Why the TensorRT back end cannot be used, or None if it can."""
    if missing := [module for module in _TENSORRT_MODULES if not find_spec(module)]:
        return f"Python cannot find {' or '.join(missing)}"
    # A build for another PyTorch, NumPy or CUDA fails in many ways, and some only when first used.
    for module in _TENSORRT_MODULES:
        try:
            import_module(module)
        except Exception as error:
            return f"{module} is installed but does not load ({_first_line(error)})"
    import torch

    from ns_reasoner_ros.inference.torch_device import TorchDevice

    if not torch.cuda.is_available():
        return "this build of PyTorch cannot use the GPU"
    try:
        TorchDevice().try_out()
    except Exception as error:
        return f"PyTorch and torchvision do not work together on the GPU ({_first_line(error)})"
    return None


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200]


def _cuda_obstacle() -> str | None:
    if obstacle := runtime_obstacle():
        return obstacle.partition(". ")[0]
    return None if has_cuda_provider() else "onnxruntime-gpu is not installed"


_OBSTACLES: dict[str, Callable[[], str | None]] = {"tensorrt": tensorrt_obstacle, "cuda": _cuda_obstacle}
