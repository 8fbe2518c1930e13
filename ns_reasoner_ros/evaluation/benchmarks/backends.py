"""The image networks alone, on one back end, for comparing it with the others."""

import time

import numpy as np

from ns_reasoner_ros.inference.backend import load_backend
from ns_reasoner_ros.inference.catalog import (
    DETECTOR_SIDE,
    FEATURE_PATCH,
    POSE_SIDE,
    appearance_side,
    feature_grid,
)
from ns_reasoner_ros.inference.settings import InferenceSettings


def frame_seconds(settings: InferenceSettings, repeats: int = 20) -> float:
    """The median time to upload a 720p frame and run each network on all of it, at their stock sizes."""
    backend = load_backend(settings)
    device, picture = backend.device, np.random.default_rng(0).integers(0, 256, (720, 1280, 3), np.uint8)
    sides = {
        backend.detector: DETECTOR_SIDE,
        backend.appearance: appearance_side(backend.appearance.precision),
        backend.features: feature_grid(backend.features.precision) * FEATURE_PATCH,
        backend.pose: POSE_SIDE,
    }
    seconds = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        image = device.upload(picture)
        for engine, side in sides.items():
            outputs = engine.run({"pixels": device.crop(image, (0, 0, 1280, 720), side, side)})
            device.download(next(iter(outputs.values()))[0, 0])  # This waits for the GPU.
        seconds.append(time.perf_counter() - start)
    return float(np.median(seconds[1:]))
