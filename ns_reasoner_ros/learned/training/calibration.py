"""Turns scores into probabilities, by cases that were kept back."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.learned.arrays import Array
from ns_reasoner_ros.learned.estimate import Calibration

_TEMPERATURES = np.geomspace(0.1, 30, 26).round(3).tolist()
_NOISES = (0.0, 0.02, 0.05, 0.1, 0.2, 0.4, 0.7)


class Trial(NamedTuple):
    """One case: each candidate's score, and whether it is right."""

    scores: Array
    rights: NDArray[np.bool_]

    @property
    def is_right(self) -> bool:
        return bool(self.rights[self.scores.argmax()])


def calibrate(trials: Sequence[Trial]) -> Calibration:
    """The calibration that best fits the trials. By Laplace's rule, few cases never give certainty."""
    least = round(2 / (len(trials) + 2), 4)
    noises = sorted({max(noise, least) for noise in _NOISES})

    settings = (Calibration(temperature=t, noise=n) for t, n in product(_TEMPERATURES, noises))
    return max(settings, key=lambda calibration: log_likelihood(trials, calibration))


def log_likelihood(trials: Sequence[Trial], calibration: Calibration) -> float:
    """The log probability that a calibration gives to the trials' right candidates."""
    chances = [calibration.chances(scores)[rights].sum() for scores, rights in trials]
    return float(np.log(np.clip(chances, 1e-6, None)).sum())
