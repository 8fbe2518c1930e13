"""Trains the two parsers: from nothing on the simulator, or from the shipped weights on a site's episodes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import TypeVar

import numpy as np
import torch

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.model_file import SHIPPED_DIR, ModelFile, read_model
from ns_reasoner_ros.learned.arrays import principal_axes
from ns_reasoner_ros.learned.training.fitting import Progress, export, fit, seed_torch, weights_of
from ns_reasoner_ros.learned.videoqa.features import APPEARANCE_WIDTH
from ns_reasoner_ros.learned.videoqa.networks import PARTS, Card, Part, Projection
from ns_reasoner_ros.learned.videoqa.ticks import person_looks
from ns_reasoner_ros.learned.videoqa.training.examples import (
    ActionBatches,
    Episode,
    Example,
    RelationBatches,
    examples_of,
)
from ns_reasoner_ros.learned.videoqa.training.network import ActionLocaliser, RelationTransformer
from ns_reasoner_ros.learned.videoqa.training.simulator.episodes import simulate
from ns_reasoner_ros.learned.videoqa.training.simulator.scenario import PREDICATES, VERBS
from ns_reasoner_ros.perception.scene import Change
from ns_reasoner_ros.perception.settings import ActionSettings
from ns_reasoner_ros.world.facts import Fact, FactKind

SIMULATED_EPISODES = 500
PRETRAINING_STEPS: dict[Part, int] = {"relations": 1000, "actions": 3000}
TEACHING_STEPS = 300

_KINDS: dict[Part, FactKind] = {"relations": FactKind.RELATION, "actions": FactKind.ACTION}
_PRETRAINING_RATE, _TEACHING_RATE = 5e-3, 2e-3
"""Taught faster, a network forgets what a few recordings do not show, such as that a push is no hold."""
COUNTEREXAMPLE_EPISODES = 30
PACES = (0.8, 0.9, 1.0, 1.1, 1.25)
"""A site's few recordings are also played a little faster and slower."""
_Timed = TypeVar("_Timed", Fact, Change)


def pretrain(seed: int, progress: Progress) -> dict[str, bytes]:
    """The shipped networks' files, from simulated episodes."""
    examples: list[Example] = []
    for number in range(SIMULATED_EPISODES):
        examples += examples_of(simulate(f"train {seed} {number}"), None, ActionSettings().max_gap_sec)
        progress("Simulating", number + 1, SIMULATED_EPISODES)
    labels: dict[Part, tuple[str, ...]] = {"relations": PREDICATES, "actions": VERBS}
    cards = (_card(part, labels[part], examples, seed, None) for part in PARTS)
    return {card.part: _train(card, examples, PRETRAINING_STEPS[card.part], None, progress) for card in cards}


def train_further(
    episodes: Sequence[Episode], seed: int, max_gap_sec: float, progress: Progress
) -> dict[str, bytes]:
    """The shipped networks, trained further: a file for each kind of fact that the episodes have."""
    facts = [fact for episode in episodes for fact in episode.facts]
    if not facts:
        raise ReasonerError(
            "No label is of something that a detected person did. Check the labels' times, and see what "
            "is detected with `ns-reasoner observe`."
        )
    projection = fit_projection(episodes)
    examples: list[Example] = []
    for episode, pace in product(episodes, PACES):
        examples += examples_of(_slowed(episode, pace), projection, pace * max_gap_sec)
    models: dict[str, bytes] = {}
    for part in PARTS:
        if labels := tuple(sorted({fact.predicate for fact in facts if fact.kind is _KINDS[part]})):
            card = _card(part, labels, examples, seed, projection)
            others = list(_counterexamples(examples, labels, seed)) if part == "actions" else []
            shipped = read_model(SHIPPED_DIR, part, Card)
            models[part] = _train(card, examples + others, TEACHING_STEPS, shipped, progress)
    return models


def _counterexamples(site: Sequence[Example], labels: Sequence[str], seed: int) -> Iterator[Example]:
    """Simulated everyday motion, of which a few recordings show too little to tell an action from it.

    It borrows the site's looks from unlabelled times, or their absence would give it away. Verbs that the
    site shares with the simulator keep their examples, so that they are not unlearned.
    """
    random = np.random.default_rng(seed)
    looks = np.concatenate([example.looks[~example.is_labelled()] for example in site])
    for number in range(COUNTEREXAMPLE_EPISODES if len(looks) else 0):
        episode = simulate(f"everyday {seed} {number}")
        for example in examples_of(episode, None, ActionSettings().max_gap_sec):
            rows = random.integers(len(looks)) + np.arange(len(example.times))
            yield replace(example, looks=looks[rows % len(looks)])


def _card(
    part: Part, labels: tuple[str, ...], examples: Sequence[Example], seed: int, projection: Projection | None
) -> Card:
    uses = {(fact.predicate, fact.object is not None) for example in examples for fact in example.facts}
    return Card(
        part=part,
        labels=labels,
        with_object=tuple(label for label in labels if (label, True) in uses),
        without_object=tuple(label for label in labels if (label, False) in uses),
        seed=seed,
        appearance=projection,
    )


def _train(
    card: Card, examples: Sequence[Example], steps: int, shipped: ModelFile[Card] | None, progress: Progress
) -> bytes:
    seed_torch(card.seed)
    is_relations = card.part == "relations"
    network = RelationTransformer(len(card.labels)) if is_relations else ActionLocaliser(len(card.labels))
    batches = (RelationBatches if is_relations else ActionBatches)(examples, card.labels, card.seed)
    if batches.unseen_labels:
        raise ReasonerError(
            f'Nothing was being tracked at any time labelled "{batches.unseen_labels[0]}". Check its times.'
        )
    # An input that training never saw must do nothing when it appears.
    network.embed.weight.data *= torch.from_numpy(1 - batches.unused_features())
    if shipped:
        network.load_state_dict(_inherited(shipped, card.labels, network.state_dict()))
    rate = _TEACHING_RATE if shipped else _PRETRAINING_RATE
    fit(network, network.loss, batches, steps, progress, f"Learning {card.part}", rate)
    return export(network, {"features": torch.zeros(network.INPUT_SHAPE)}, network.OUTPUTS, card)


def _inherited(
    shipped: ModelFile[Card], labels: Sequence[str], fresh: dict[str, torch.Tensor]
) -> dict[str, torch.Tensor]:
    """The shipped weights, with fresh outputs for the labels that they lack."""
    weights, known = weights_of(shipped.graph), shipped.card.labels
    for name in ("head.weight", "head.bias"):
        old, new = weights[name].chunk(len(known)), fresh[name].chunk(len(labels))
        shipped_rows = dict(zip(known, old, strict=True))
        weights[name] = torch.cat(list(map(shipped_rows.get, labels, new)))
    return weights


def fit_projection(episodes: Sequence[Episode]) -> Projection | None:
    """The main axes of the persons' looks, if the episodes have any."""
    looks = [look for episode in episodes for scene in episode.scenes for look in person_looks(scene)]
    if len(looks) < 2:
        return None
    mean, axes = principal_axes([look.vector for look in looks], APPEARANCE_WIDTH)
    return Projection(model=looks[0].model, mean=mean.round(5).tolist(), axes=(1.5 * axes).round(5).tolist())


def _slowed(episode: Episode, pace: float) -> Episode:
    def timed(event: _Timed) -> _Timed:
        return replace(event, start=pace * (event.start or 0.0), end=pace * (event.end or 0.0))

    scenes = [
        replace(
            scene,
            stamp=pace * scene.stamp,
            things=tuple(replace(thing, since=pace * thing.since) for thing in scene.things),
            appearances=tuple(replace(look, time=pace * look.time) for look in scene.appearances),
            changes=tuple(map(timed, scene.changes)),
        )
        for scene in episode.scenes
    ]
    return Episode(scenes, list(map(timed, episode.facts)))
