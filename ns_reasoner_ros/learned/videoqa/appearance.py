"""Reduces a person's embedding to the few directions in which a site's recordings vary."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.learned.videoqa.features import APPEARANCE_WIDTH
from ns_reasoner_ros.learned.videoqa.ticks import Floats, Tick
from ns_reasoner_ros.schema import Schema


class Projection(Schema):
    model: str
    """The id of the network whose embeddings it was fitted to."""
    mean: list[float]
    axes: list[list[float]]

    @cached_property
    def _arrays(self) -> tuple[Floats, Floats]:
        return np.array(self.mean, np.float32), np.array(self.axes, np.float32)

    def __call__(self, vector: Floats) -> Floats:
        mean, axes = self._arrays
        return np.asarray(np.einsum("ij,j", axes, vector - mean).clip(-3, 3))


def looks_of(ticks: Sequence[Tick], person: str, projection: Projection | None) -> Floats:
    """(ticks, APPEARANCE_WIDTH), with zeros where there is no embedding."""
    looks = np.zeros((len(ticks), APPEARANCE_WIDTH), np.float32)
    for row, tick in zip(looks, ticks, strict=True):
        if projection and (look := tick.looks.get(person)):
            if look.model != projection.model:
                raise ReasonerError(
                    f"The trained model knows embeddings from {projection.model}, and these are from "
                    f"{look.model}. Run `ns-reasoner train actions` again."
                )
            row[: len(projection.axes)] = projection(look.vector)
    return looks
