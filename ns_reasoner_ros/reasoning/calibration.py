"""Turns what perception measured into probabilities, by weights that were fitted to labelled cases."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.reasoning.values import Floats
from ns_reasoner_ros.schema import Schema, read_yaml, validate

FILE_NAME = "calibration.yaml"
SHIPPED = Path(__file__).parents[1] / "models" / FILE_NAME

Calibrator = Literal["seen", "missed", "having", "phrase", "posture", "order", "listing"]
Signs = Mapping[str, ArrayLike]
"""Evidence by name. A sign that is left out counts as 0."""

_SUREST = 0.98
"""A few hundred cases cannot show that anything is surer than this."""


class Calibration(Schema):
    """A logistic regression for each kind of judgement."""

    format: Literal["ns-calibration/1"] = "ns-calibration/1"
    weights: dict[Calibrator, dict[str, float]]

    def probability(self, calibrator: Calibrator, signs: Signs) -> Floats:
        weights = self.weights.get(calibrator, {})
        total = sum(weights.get(name, 0.0) * np.asarray(value, np.float64) for name, value in signs.items())
        return np.asarray(np.clip(0.5 + 0.5 * np.tanh(total / 2), 1 - _SUREST, _SUREST), np.float64).round(4)


def log_odds(score: ArrayLike) -> Floats:
    """The logit of a score, which is first kept away from 0 and 1."""
    p = np.clip(score, 1 - _SUREST, _SUREST)
    return np.asarray(np.log(p / (1 - p)), np.float64)


@lru_cache(maxsize=4)
def load_calibration(folder: str) -> Calibration:
    """With no folder, the shipped one."""
    path = Path(folder).expanduser() / FILE_NAME if folder else SHIPPED
    if not path.is_file():
        raise ReasonerError(
            f"There is no {path}. Set answers.calibration to a folder that `train calibration` wrote."
        )
    return validate(Calibration, read_yaml(path), path)
