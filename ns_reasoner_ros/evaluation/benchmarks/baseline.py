"""What a replay is compared with: two of its models through `transformers`, and each GPU back end."""

from collections.abc import Iterator
from itertools import islice
from statistics import fmean, median
from typing import Any

import numpy as np
import torch
import transformers

from ns_reasoner_ros.evaluation.benchmarks.measuring import timed
from ns_reasoner_ros.inference import catalog
from ns_reasoner_ros.inference.backend import gpu_backends, load_backend
from ns_reasoner_ros.inference.settings import InferenceSettings
from ns_reasoner_ros.inference.store import ModelStore
from ns_reasoner_ros.inference.torch_device import TorchDevice
from ns_reasoner_ros.sources.open import open_source

_FPS = 5
_FRAMES = 21
"""Every frame costs the same, so a few are enough. The first is not counted."""


def measure_baseline(source: str, settings: InferenceSettings, replay_speed: float) -> Iterator[str]:
    """Sets the plain way to use the models beside a replay that ran at `replay_speed` times real time."""
    plain_ms = _plain_frame_ms(source, ModelStore(settings.models_dir))
    speed = 1000 / _FPS / plain_ms
    yield f"Baseline: {speed:.3f} times real time. Replay is {replay_speed / speed:.1f} times as fast"
    if names := gpu_backends():
        times_ms = {name: _backend_frame_ms(settings.model_copy(update={"backend": name})) for name in names}
        times = ", ".join(f"{name} {time_ms:.1f} ms" for name, time_ms in times_ms.items())
        yield f"All four image networks on one frame: {times}"
        yield f"The baseline's two, in PyTorch: {plain_ms:.1f} ms"


@torch.inference_mode()
def _plain_frame_ms(source: str, store: ModelStore) -> float:
    """The image towers only, at their stock sizes, with no text, tracking or actions."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    name = "cuda" if torch.cuda.is_available() else "cpu"
    device = TorchDevice(name)

    def load(model: Any, checkpoint: catalog.Checkpoint) -> Any:
        return model.from_pretrained(store.checkpoint(checkpoint), config=model.config_class()).to(name)

    detector = load(transformers.OwlViTForObjectDetection, catalog.OWL_VIT)
    appearance = load(transformers.SiglipModel, catalog.SIGLIP)
    sides = (catalog.DETECTOR_SIDE, catalog.appearance_side("fp32"))
    times_ms: list[float] = []
    for frame in islice(open_source(source, period_sec=1 / _FPS).frames(), _FRAMES):
        with timed(times_ms):
            image, whole = device.upload(frame.image), (0, 0, frame.image.shape[1], frame.image.shape[0])
            large, small = (device.crop(image, whole, side, side) / 127.5 - 1 for side in sides)
            detector.image_embedder(large)
            appearance.vision_model(small).pooler_output.cpu()
    return fmean(times_ms[1:] or times_ms)


def _backend_frame_ms(settings: InferenceSettings) -> float:
    """The median time to upload a 720p frame and run each network on all of it, at their stock sizes."""
    backend = load_backend(settings)
    device, picture = backend.device, np.random.default_rng(0).integers(0, 256, (720, 1280, 3), np.uint8)
    sides = {
        backend.detector: catalog.DETECTOR_SIDE,
        backend.appearance: catalog.appearance_side(backend.appearance.precision),
        backend.features: catalog.feature_grid(backend.features.precision) * catalog.FEATURE_PATCH,
        backend.pose: catalog.POSE_SIDE,
    }
    times_ms: list[float] = []
    for _ in range(_FRAMES):
        with timed(times_ms):
            image = device.upload(picture)
            for engine, side in sides.items():
                outputs = engine.run({"pixels": device.crop(image, (0, 0, 1280, 720), side, side)})
                device.download(next(iter(outputs.values()))[0, 0])  # This waits for the GPU.
    return median(times_ms[1:])
