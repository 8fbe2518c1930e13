"""Logistic regressions that stay near what was believed before, since labelled cases are few."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from ns_reasoner_ros.reasoning.answer import Weighing
from ns_reasoner_ros.reasoning.calibration import Calibration
from ns_reasoner_ros.reasoning.values import Floats

UNFITTED = Calibration(
    weights={
        **{name: {"score": 1.0} for name in ("seen", "having", "phrase", "posture", "listing")},
        "missed": {"faint": 1.0},
        "order": {},
    }
)
"""It takes every score at its word, and knows nothing else."""

_STIFFNESS = 1.0
"""One over the variance of a weight about its earlier value."""
_STIFFNESS_OF_A_BIAS = 0.25
_BOUNDS = {
    **dict.fromkeys(("score", "faint", "weakest", "apart", "thing found"), (0.0, None)),
    **dict.fromkeys(("unfound", "unexplained", "on another", "touched", "handled"), (0.0, None)),
    **dict.fromkeys(("contradicted", "cut off", "by looks"), (None, 0.0)),
}
"""A few cases may suggest the opposite of what a sign means."""


@dataclass(frozen=True)
class Example:
    """The signs that an answer rested on, and whether what it claimed was so."""

    recording: int
    weighing: Weighing
    was_so: bool
    weight: float


def fit(examples: Sequence[Example], earlier: Calibration) -> Calibration:
    """Fits each calibrator to its own examples. One that has none keeps its earlier weights."""
    weights = {}
    for name, prior in (UNFITTED.weights | earlier.weights).items():
        own = [example for example in examples if example.weighing.calibrator == name]
        weights[name] = _fit_one(own, prior) if own else prior
    return Calibration(weights=weights)


def _fit_one(examples: Sequence[Example], earlier: dict[str, float]) -> dict[str, float]:
    names = sorted({*earlier, *(name for example in examples for name in example.weighing.signs)})
    signs = np.array([[example.weighing.signs.get(name, 0.0) for name in names] for example in examples])
    truths, weights = np.array([(example.was_so, example.weight) for example in examples]).T
    prior = np.array([earlier.get(name, 0.0) for name in names])
    stiffness = np.array([_STIFFNESS_OF_A_BIAS if name == "bias" else _STIFFNESS for name in names])

    def loss(fitted: Floats) -> tuple[float, Floats]:
        logits, drift = signs @ fitted, fitted - prior
        value = weights @ (np.logaddexp(0, logits) - truths * logits) + stiffness @ drift**2 / 2
        return float(value), signs.T @ (weights * (expit(logits) - truths)) + stiffness * drift

    bounds = [_BOUNDS.get(name, (None, None)) for name in names]
    return dict(zip(names, minimize(loss, prior, jac=True, bounds=bounds).x.round(2).tolist(), strict=True))
