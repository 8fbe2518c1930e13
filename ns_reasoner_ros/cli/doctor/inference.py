"""The models, the GPU, TensorRT and ONNX Runtime."""

import platform
from collections.abc import Iterator
from importlib import import_module

from ns_reasoner_ros.cli.doctor.finding import Finding, Verdict
from ns_reasoner_ros.inference.backend import NO_GPU, has_gpu, tensorrt_obstacle
from ns_reasoner_ros.inference.catalog import IMAGE_NETWORKS, MINILM
from ns_reasoner_ros.inference.onnx_runtime import has_cuda_provider, runtime_obstacle, try_runtime
from ns_reasoner_ros.inference.settings import InferenceSettings
from ns_reasoner_ros.inference.store import ModelStore

_GET_DRIVER = (
    "Install NVIDIA's driver or JetPack, and check with nvidia-smi. "
    "A container needs --gpus all, or --runtime nvidia on a Jetson."
)
_GET_TENSORRT = (
    "On a desktop: pip install torch torchvision tensorrt. On a Jetson: apt install nvidia-jetpack, take "
    "PyTorch and torchvision from NVIDIA, and make the venv with --system-site-packages."
)
# The two packages share their files, so the one that works must not go before the other is at hand.
_GET_CUDA = "pip download onnxruntime-gpu && pip uninstall -y onnxruntime && pip install onnxruntime-gpu"
_GET_CUDA_ON_JETSON = (
    "Set inference.backend to tensorrt. Or first download an onnxruntime-gpu wheel that was built for this "
    "JetPack, and only then put it in onnxruntime's place."
)


def check_inference(settings: InferenceSettings) -> Iterator[Finding]:
    """Findings on the models, the GPU and TensorRT, and on ONNX Runtime if it does not work."""
    obstacle = try_runtime()
    gpu = _gpu(settings.backend, has_runtime=not obstacle)
    tensorrt = _tensorrt(settings.backend, gpu)
    yield _models(ModelStore(settings.models_dir), with_engines=tensorrt.verdict is Verdict.OK)
    yield gpu
    yield tensorrt
    if obstacle:
        cause, _, remedy = obstacle.rpartition(". ")
        if tensorrt.verdict is Verdict.OK and runtime_obstacle():
            found = f"{cause}; NumPy does its work, more slowly"
            yield Finding("ONNX Runtime", Verdict.WARNING, found, remedy)
        else:
            yield Finding("ONNX Runtime", Verdict.FAILED, cause, remedy)


def _models(store: ModelStore, *, with_engines: bool) -> Finding:
    remedy = "Run `ns-reasoner models`, or copy the folder from a machine that has."
    checkpoints = [network.checkpoint for network in IMAGE_NETWORKS]
    if missing := [checkpoint.repository for checkpoint in checkpoints if store.missing_files(checkpoint)]:
        return Finding("Models", Verdict.FAILED, f"{store.folder} lacks {' and '.join(missing)}", remedy)
    built = store.folder / ("engines" if with_engines else "graphs")
    pattern = "*.engine" if with_engines else "*.onnx"
    if not all(any(built.glob(network.name + pattern)) for network in IMAGE_NETWORKS):
        found = f"downloaded to {store.folder} but not yet built, so the first start takes minutes"
        return Finding("Models", Verdict.WARNING, found, "Run `ns-reasoner models` on this machine.")
    if store.missing_files(MINILM):
        found = f"{store.folder} lacks {MINILM.repository}, so the learned parser makes less of new words"
        return Finding("Models", Verdict.WARNING, found, remedy)
    return Finding("Models", Verdict.OK, str(store.folder))


def _gpu(backend: str, *, has_runtime: bool) -> Finding:
    if backend == "cpu":
        return Finding("GPU", Verdict.SKIPPED, "inference.backend is cpu")
    if not has_gpu():
        if backend == "auto":
            return Finding("GPU", Verdict.WARNING, f"{NO_GPU}, so the networks run on the CPU", _GET_DRIVER)
        return Finding("GPU", Verdict.FAILED, f"inference.backend is {backend}, but {NO_GPU}", _GET_DRIVER)
    if backend == "cuda" and has_runtime and not has_cuda_provider():
        remedy = _GET_CUDA_ON_JETSON if "tegra" in platform.release() else _GET_CUDA
        return Finding("GPU", Verdict.FAILED, "ONNX Runtime cannot use it", remedy)
    return Finding("GPU", Verdict.OK, "NVIDIA's driver answers")


def _tensorrt(backend: str, gpu: Finding) -> Finding:
    if backend not in ("auto", "tensorrt"):
        return Finding("TensorRT", Verdict.SKIPPED, f"inference.backend is {backend}")
    if gpu.verdict is not Verdict.OK:
        return Finding("TensorRT", Verdict.SKIPPED, "it needs a GPU")
    if not (obstacle := tensorrt_obstacle()):
        return Finding("TensorRT", Verdict.OK, import_module("tensorrt").__version__)
    verdict = Verdict.WARNING if backend == "auto" else Verdict.FAILED
    return Finding("TensorRT", verdict, obstacle, _GET_TENSORRT)
