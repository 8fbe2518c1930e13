"""Thresholds of the two parsers, each with its trade-off."""

from typing import Literal

from pydantic import Field

from ns_reasoner_ros.schema import Schema
from ns_reasoner_ros.sources.open import FOLDER_RATE_HZ

EXTERNAL = "external"


class SceneSettings(Schema):
    """What the scene parser looks for, and how often and how hard."""

    vocabulary: str = Field("", description="A YAML file of things to look for. Empty means the shipped one.")
    labels: tuple[str, ...] = Field(
        (),
        description="Things to look for besides the vocabulary's. With another detector, all its classes.",
    )
    detector: str = Field(
        "",
        description=f'Empty for the built-in one, a path to your own ONNX file, or "{EXTERNAL}" to be '
        "given detections.",
    )
    trained_model: str = Field(
        "", description="A folder that `ns-reasoner train persons` wrote. Empty means the shipped weights."
    )
    rotation_deg: Literal[0, 90, 180, 270] = Field(
        0, description="How far to turn each picture clockwise, so that it is upright. It goes before tf."
    )
    find_up: bool = Field(
        True,
        description='Take "up" from tf, and give no answer while people are plainly sideways. Turn it off '
        "for a camera that looks straight down.",
    )
    upright_model: str = Field(
        "", description="A folder that `ns-reasoner train upright` wrote. Empty means the shipped weights."
    )
    folder_rate_hz: float = Field(
        FOLDER_RATE_HZ,
        gt=0,
        le=1000,
        description="The rate at which a folder's numbered pictures were taken.",
    )
    frame_period_sec: float = Field(
        0.1, gt=0, le=1, description="Frames closer than this are skipped. Longer loses fast motion."
    )
    detect_period_sec: float = Field(
        0.4,
        gt=0,
        le=5,
        description="Between looks for persons and changes while something moves; a GPU takes "
        "half. Longer misses brief contact.",
    )
    idle_period_sec: float = Field(
        4.0,
        gt=0,
        le=600,
        description="The least time between the detector's looks at the whole frame, which follow only a "
        "change. Longer saves power.",
    )
    appearance_period_sec: float = Field(
        1.0, gt=0, le=60, description="Between embeddings of each person. Longer misses brief actions."
    )
    cpu_patches: int = Field(
        400,
        ge=36,
        le=576,
        description="On a CPU, the detector's input in 32-pixel patches. More finds smaller things, and "
        "costs time in proportion. A GPU always uses 576.",
    )
    cpu_patches_per_sec: int = Field(
        400,
        ge=100,
        description="On a CPU, the most work for the networks in a second of video. A detection costs "
        "cpu_patches, an embedding 100 and a glance 64. Raise it on more than 2 cores.",
    )
    min_person_score: float = Field(
        0.14, gt=0, lt=1, description="Detector score for a person who keeps still. Lower finds coats too."
    )
    min_thing_score: float = Field(
        0.05,
        gt=0,
        lt=1,
        description="Detector score for a thing that nobody has touched. Lower finds clutter.",
    )
    forget_sec: float = Field(
        600.0, gt=0, description="Something away for longer than this is a new entity when it returns."
    )
    max_gap_sec: float = Field(
        3.0, gt=0, description="What changed in a longer pause between frames is not put down to anyone."
    )


class ActionSettings(Schema):
    """Which facts the action parser keeps, and which learned networks it uses."""

    max_gap_sec: float = Field(3.0, gt=0, description="A longer pause between frames counts as unobserved.")
    min_confidence: float = Field(
        0.1,
        ge=0,
        le=1,
        description="Weaker facts are not kept. Higher saves memory, and loses weak evidence.",
    )
    learned: Literal["none", "relations", "actions", "both"] = Field(
        "none", description="Which shipped networks take the place of the rules. They are experimental."
    )
    trained_model: str = Field(
        "", description="A folder that `ns-reasoner train actions` wrote. Its verbs are looked for too."
    )

    @property
    def uses_networks(self) -> bool:
        return self.learned != "none" or bool(self.trained_model)
