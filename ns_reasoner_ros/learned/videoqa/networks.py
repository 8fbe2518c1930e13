"""Loads the networks that the settings ask for, and reads their outputs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ns_reasoner_ros.inference.engine import Engine
from ns_reasoner_ros.inference.model_file import SHIPPED_DIR
from ns_reasoner_ros.inference.onnx_engine import OnnxEngine
from ns_reasoner_ros.learned.videoqa.appearance import looks_of
from ns_reasoner_ros.learned.videoqa.features import (
    ACTION_TICKS,
    APPEARANCE_WIDTH,
    RELATION_TICKS,
    Streams,
)
from ns_reasoner_ros.learned.videoqa.model_file import PARTS, Card, parts_in, read_model
from ns_reasoner_ros.learned.videoqa.segments import MIN_SCORE, Opinion
from ns_reasoner_ros.learned.videoqa.ticks import BODY_COLUMN, Floats, Tick
from ns_reasoner_ros.perception.actions.ledger import action
from ns_reasoner_ros.perception.scene import Relation
from ns_reasoner_ros.perception.settings import ActionSettings

_MIN_RELATION = 0.5
"""The rules that follow take any relation that they are given as likely."""
_BODILY = ("walk", "sit down", "stand up", "lie down")
"""A hand alone cannot be seen to do these."""


@dataclass(frozen=True)
class Network:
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

    def opinions(self, ticks: Sequence[Tick], person: str, streams: Streams) -> Iterator[Opinion]:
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
                yield Opinion(claim, max(began, ticks[0].stamp), max(ended, ticks[0].stamp))

    def _known(self, window: Floats) -> Floats:
        """The first release's networks have no inputs for joints and changes."""
        return np.delete(window, np.s_[self.width - APPEARANCE_WIDTH : -APPEARANCE_WIDTH], axis=-1)


def load_networks(settings: ActionSettings) -> list[Network]:
    """Where a site's model and a shipped one share a word, the site's answers for it."""
    site = Path(settings.trained_model).expanduser()
    files = [read_model(site, part) for part in parts_in(site)] if settings.trained_model else []
    files += [read_model(SHIPPED_DIR, part) for part in PARTS if settings.learned in (part, "both")]
    networks: list[Network] = []
    for file in files:
        labels = frozenset(file.card.labels).difference(*(each.labels for each in networks))
        width = file.graph.graph.input[0].type.tensor_type.shape.dim[-1].dim_value
        # They are so small that a second thread, or a GPU, would cost more than it saved.
        networks.append(Network(file.card, OnnxEngine(file.path, "fp32", threads=1), labels, width))
    return networks
