"""The pretrained models, and the graphs that are made from them."""

from dataclasses import dataclass
from typing import Literal

Precision = Literal["fp32", "fp16", "int8"]

DETECTOR_PATCH = 32
DETECTOR_GRID = 24
DETECTOR_SIDE = DETECTOR_PATCH * DETECTOR_GRID

FEATURE_PATCH = 14
FEATURE_WIDTH = 384

POSE_SIDE = 256
POSE_POINTS = 39
"""33 joints, then points that say where to look next."""

WORD_WIDTH = 384

GRAPH_VERSION = 2
"""Raise it when a graph's contents change, so that cached copies are written again."""


@dataclass(frozen=True)
class Checkpoint:
    """Pretrained weights on the Hugging Face hub, at a pinned revision."""

    repository: str
    revision: str
    tokenizer_files: tuple[str, ...]

    @property
    def id(self) -> str:
        return f"{self.repository}@{self.revision[:8]}"

    @property
    def weights_file(self) -> str:
        return "model.safetensors"


@dataclass(frozen=True)
class WheelFile(Checkpoint):
    """Weights inside a Python package. `repository` is its name, and `revision` the file's SHA-256."""

    version: str
    path: str

    @property
    def weights_file(self) -> str:
        return self.path.rpartition("/")[2]


@dataclass(frozen=True)
class Network:
    """One graph that is made from a checkpoint."""

    name: str
    """Also the function in `towers` or `tflite_graph` that writes it."""
    checkpoint: Checkpoint


OWL_VIT = Checkpoint(
    "google/owlvit-base-patch32", "cbc355fb364588351c5d51c7f74465e8e7ec6f72", ("vocab.json", "merges.txt")
)
SIGLIP = Checkpoint(
    "google/siglip-base-patch16-224", "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed", ("tokenizer.json",)
)
DINO = Checkpoint("facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056", ())
MINILM = Checkpoint(
    "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", ("tokenizer.json",)
)
BLAZE_POSE = WheelFile(
    "mediapipe",
    "e9a5c5cb17f736fafd4c2ec1da3b3d331d6edbe8a0d32395855aeb2cdfd64b9f",
    (),
    "0.10.21",
    "mediapipe/modules/pose_landmark/pose_landmark_full.tflite",
)

DETECTOR_IMAGE = Network("detector_image", OWL_VIT)
DETECTOR_TEXT = Network("detector_text", OWL_VIT)
APPEARANCE_IMAGE = Network("appearance_image", SIGLIP)
APPEARANCE_TEXT = Network("appearance_text", SIGLIP)
PATCH_FEATURES = Network("patch_features", DINO)
QUESTION_TEXT = Network("question_text", MINILM)
POSE_LANDMARKS = Network("pose_landmarks", BLAZE_POSE)

IMAGE_NETWORKS = (DETECTOR_IMAGE, APPEARANCE_IMAGE, PATCH_FEATURES, POSE_LANDMARKS)


def appearance_side(precision: Precision) -> int:
    """The side of SigLIP's input in pixels. The CPU's graph takes a reduced one."""
    return 160 if precision == "int8" else 224


def feature_grid(precision: Precision) -> int:
    """Patches along each side. A frame of any shape is stretched to the square."""
    return 16 if precision == "int8" else 24
