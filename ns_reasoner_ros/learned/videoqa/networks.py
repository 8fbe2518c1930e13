"""The trained relation and action networks: their files, their inputs and their outputs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.engine import Engine
from ns_reasoner_ros.inference.model_file import SHIPPED_DIR, ModelCard, path_of, read_model
from ns_reasoner_ros.inference.onnx_engine import OnnxEngine
from ns_reasoner_ros.learned.arrays import Array
from ns_reasoner_ros.learned.videoqa.features import ACTION_TICKS, APPEARANCE_WIDTH, RELATION_TICKS, Streams
from ns_reasoner_ros.learned.videoqa.segments import MIN_SCORE, Detection
from ns_reasoner_ros.learned.videoqa.ticks import BODY_COLUMN, Tick
from ns_reasoner_ros.perception.actions.ledger import action
from ns_reasoner_ros.perception.scene import Relation
from ns_reasoner_ros.perception.settings import ActionSettings
from ns_reasoner_ros.schema import Schema

Part = Literal["relations", "actions"]
PARTS: tuple[Part, ...] = ("relations", "actions")
_MIN_RELATION = 0.5
"""The rules that follow take any relation that they are given as likely."""
_BODILY = ("walk", "sit down", "stand up", "lie down")
"""A hand alone cannot be seen to do these."""


class Projection(Schema):
    """Reduces a person's embedding to the few directions in which a site's recordings vary."""

    model: str
    """The id of the network whose embeddings it was fitted to."""
    mean: list[float]
    axes: list[list[float]]

    @cached_property
    def _arrays(self) -> tuple[Array, Array]:
        return np.array(self.mean, np.float32), np.array(self.axes, np.float32)

    def __call__(self, vector: Array) -> Array:
        mean, axes = self._arrays
        return np.asarray(np.einsum("ij,j", axes, vector - mean).clip(-3, 3))


def looks_of(ticks: Sequence[Tick], person: str, projection: Projection | None) -> Array:
    """A person's reduced embeddings, (ticks, APPEARANCE_WIDTH), with zeros where there is none."""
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


class Card(ModelCard):
    """What a relation or action network's file says of itself."""

    part: Part
    labels: tuple[str, ...]
    """The predicates or verbs, in the order of the network's scores."""
    with_object: tuple[str, ...]
    without_object: tuple[str, ...]
    """The labels that training saw used in each way. A label is never reported in another."""
    appearance: Projection | None = None


@dataclass(frozen=True)
class Network:
    """A loaded network, which gives a person's relations or actions at the last tick."""

    card: Card
    engine: Engine
    labels: frozenset[str]
    """Those of its labels that it answers for."""
    width: int
    """Of its input."""

    def relations(self, ticks: Sequence[Tick], person: str, streams: Streams) -> Iterator[Relation]:
        looks = looks_of(ticks, person, self.card.appearance)
        nearest, window = streams.slots(len(ticks) - 1, RELATION_TICKS, looks)
        scores = self.engine.run({"features": self._known(window)[None]})["scores"][0, : len(nearest)]
        for slot, label in np.argwhere(scores >= _MIN_RELATION):
            thing, predicate = streams.things[nearest[slot]], self.card.labels[label]
            if thing and thing in ticks[-1].things and predicate in self.labels:
                yield Relation(person, predicate, thing, min(float(scores[slot, label]), 0.97))

    def detections(self, ticks: Sequence[Tick], person: str, streams: Streams) -> Iterator[Detection]:
        looks = looks_of(ticks, person, self.card.appearance)
        nearest, window = streams.slots(len(ticks) - 1, ACTION_TICKS, looks)
        outputs, now = self.engine.run({"features": self._known(window)}), ticks[-1].stamp
        has_body = any(tick.persons[person][BODY_COLUMN] for tick in ticks if person in tick.persons)
        scores = outputs["scores"][: len(nearest)]  # (slots, scales, verbs)
        for slot, label in np.argwhere(scores.max(axis=1) >= MIN_SCORE):
            thing, verb = streams.things[nearest[slot]], self.card.labels[label]
            is_fitting = verb in (self.card.with_object if thing else self.card.without_object)
            if verb in self.labels and is_fitting and (has_body or verb not in _BODILY):
                scale = scores[slot, :, label].argmax()
                began, ended = (now - float(ago) for ago in outputs["ago"][slot, scale, label])
                claim = action(person, verb, thing, float(scores[slot, scale, label]))
                yield Detection(claim, max(began, ticks[0].stamp), max(ended, ticks[0].stamp))

    def _known(self, window: Array) -> Array:
        """The first release's networks have no inputs for joints and changes."""
        return np.delete(window, np.s_[self.width - APPEARANCE_WIDTH : -APPEARANCE_WIDTH], axis=-1)


def load_networks(settings: ActionSettings) -> list[Network]:
    """The networks that the settings ask for. A site's model answers for a word that a shipped one shares."""
    site = Path(settings.trained_model).expanduser()
    site_parts = [part for part in PARTS if settings.trained_model and path_of(site, part).exists()]
    if settings.trained_model and not site_parts:
        raise ReasonerError(
            f"There is no trained model in {site}. "
            "Set actions.trained_model to the folder that `ns-reasoner train actions` wrote."
        )
    files = [read_model(site, part, Card) for part in site_parts]
    files += [read_model(SHIPPED_DIR, part, Card) for part in PARTS if settings.learned in (part, "both")]
    networks: list[Network] = []
    for file in files:
        labels = frozenset(file.card.labels).difference(*(network.labels for network in networks))
        width = file.graph.graph.input[0].type.tensor_type.shape.dim[-1].dim_value
        # They are so small that a second thread, or a GPU, would cost more than it saved.
        networks.append(Network(file.card, OnnxEngine(file.path, "fp32", threads=1), labels, width))
    return networks
