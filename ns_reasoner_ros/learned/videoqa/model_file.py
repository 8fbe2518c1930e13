"""The model files of the learned parsers."""

from pathlib import Path
from typing import Literal

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference import model_file
from ns_reasoner_ros.inference.model_file import ModelCard, ModelFile, path_of
from ns_reasoner_ros.learned.videoqa.appearance import Projection

Part = Literal["relations", "actions"]
PARTS: tuple[Part, ...] = ("relations", "actions")


class Card(ModelCard):
    part: Part
    labels: tuple[str, ...]
    """The predicates or verbs, in the order of the network's scores."""
    with_object: tuple[str, ...]
    without_object: tuple[str, ...]
    """The labels that training saw used in each way. A label is never reported in another."""
    appearance: Projection | None = None


def parts_in(folder: Path) -> list[Part]:
    parts = [part for part in PARTS if path_of(folder, part).exists()]
    if not parts:
        raise ReasonerError(
            f"There is no trained model in {folder}. "
            "Set actions.trained_model to the folder that `ns-reasoner train actions` wrote."
        )
    return parts


def read_model(folder: Path, part: Part) -> ModelFile[Card]:
    return model_file.read_model(folder, part, Card)
