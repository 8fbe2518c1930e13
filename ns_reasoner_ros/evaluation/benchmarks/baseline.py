"""The plain way to use the same two models: `transformers`, at their stock sizes, on every frame."""

import time
from itertools import islice
from typing import Any

import torch
import transformers

from ns_reasoner_ros.inference.catalog import DETECTOR_SIDE, OWL_VIT, SIGLIP, Checkpoint, appearance_side
from ns_reasoner_ros.inference.store import ModelStore
from ns_reasoner_ros.inference.torch_device import TorchDevice
from ns_reasoner_ros.sources.open import open_source

FPS = 5
FRAMES = 15
"""Every frame costs the same, so a few are enough."""


@torch.inference_mode()
def baseline_speed(source: str, store: ModelStore) -> float:
    """In times real time. It runs the image towers only, with no text, tracking or actions."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    name = "cuda" if torch.cuda.is_available() else "cpu"
    device = TorchDevice(name)
    models: dict[Checkpoint, Any] = {
        OWL_VIT: transformers.OwlViTForObjectDetection,
        SIGLIP: transformers.SiglipModel,
    }
    detector, appearance = (
        model.from_pretrained(store.checkpoint(checkpoint), config=model.config_class()).to(name)
        for checkpoint, model in models.items()
    )
    seconds = []
    for frame in islice(open_source(source, period_sec=1 / FPS).frames(), FRAMES + 1):
        start = time.perf_counter()
        image, whole = device.upload(frame.image), (0, 0, frame.image.shape[1], frame.image.shape[0])
        large, small = (
            device.crop(image, whole, side, side) / 127.5 - 1
            for side in (DETECTOR_SIDE, appearance_side("fp32"))
        )
        detector.image_embedder(large)
        appearance.vision_model(small).pooler_output.cpu()
        seconds.append(time.perf_counter() - start)
    warm = seconds[1:] or seconds
    return len(warm) / FPS / sum(warm)
