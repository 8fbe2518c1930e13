"""Trains the two parsers: from nothing on the simulator, or from the shipped weights on a site's episodes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import torch

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.model_file import SHIPPED_DIR, ModelFile, model_bytes
from ns_reasoner_ros.learned.training.export import to_onnx, weights_of
from ns_reasoner_ros.learned.training.fitting import Progress, fit, seed_torch
from ns_reasoner_ros.learned.videoqa.appearance import Projection
from ns_reasoner_ros.learned.videoqa.features import APPEARANCE_WIDTH
from ns_reasoner_ros.learned.videoqa.model_file import (
    PARTS,
    Card,
    Part,
    read_model,
)
from ns_reasoner_ros.learned.videoqa.ticks import person_looks
from ns_reasoner_ros.learned.videoqa.training.action_localiser import ActionLocaliser
from ns_reasoner_ros.learned.videoqa.training.episode import Episode
from ns_reasoner_ros.learned.videoqa.training.examples import (
    ActionBatches,
    Example,
    RelationBatches,
    examples_of,
)
from ns_reasoner_ros.learned.videoqa.training.relation_transformer import RelationTransformer
from ns_reasoner_ros.learned.videoqa.training.simulator.episodes import simulate
from ns_reasoner_ros.learned.videoqa.training.simulator.script import PREDICATES, VERBS
from ns_reasoner_ros.perception.scene import Scene
from ns_reasoner_ros.perception.settings import ActionSettings
from ns_reasoner_ros.world.facts import FactKind

SIMULATED_EPISODES = 500
PRETRAINING_STEPS: dict[Part, int] = {"relations": 1000, "actions": 3000}
TEACHING_STEPS = 300

_KINDS: dict[Part, FactKind] = {"relations": FactKind.RELATION, "actions": FactKind.ACTION}
_PRETRAINING_RATE, _TEACHING_RATE = 5e-3, 2e-3
"""Taught faster, a network forgets what a few recordings do not show, such as that a push is no hold."""
_COUNTEREXAMPLE_EPISODES = 30
_PACES = (0.8, 0.9, 1.0, 1.1, 1.25)
"""A site's few recordings are also played a little faster and slower."""


def pretrain(seed: int, progress: Progress) -> dict[str, bytes]:
    examples: list[Example] = []
    for number in range(SIMULATED_EPISODES):
        examples += examples_of(simulate(f"train {seed} {number}"), None, ActionSettings().max_gap_sec)
        progress("Simulating", number + 1, SIMULATED_EPISODES)
    labels: dict[Part, tuple[str, ...]] = {"relations": PREDICATES, "actions": VERBS}
    cards = (_card(part, labels[part], examples, seed, None) for part in PARTS)
    return {card.part: _train(card, examples, PRETRAINING_STEPS[card.part], None, progress) for card in cards}


def teach(episodes: Sequence[Episode], seed: int, max_gap_sec: float, progress: Progress) -> dict[str, bytes]:
    """A network for each kind of fact that the episodes have."""
    projection = _fit_projection(episodes)
    examples = [
        example
        for episode in episodes
        for pace in _PACES
        for example in examples_of(_stretched(episode, pace), projection, pace * max_gap_sec)
    ]
    facts = [fact for episode in episodes for fact in episode.facts]
    models: dict[str, bytes] = {}
    for part in PARTS:
        if labels := tuple(sorted({fact.predicate for fact in facts if fact.kind is _KINDS[part]})):
            card = _card(part, labels, examples, seed, projection)
            others = list(_counterexamples(examples, labels, seed)) if part == "actions" else []
            models[part] = _train(
                card, examples + others, TEACHING_STEPS, read_model(SHIPPED_DIR, part), progress
            )
    return models


def _counterexamples(site: Sequence[Example], labels: Sequence[str], seed: int) -> Iterator[Example]:
    """Simulated everyday motion, of which a few recordings show too little to tell an action from it.

    It borrows the site's looks from unlabelled times, or their absence would give it away. Verbs that the
    site shares with the simulator keep their examples, so that they are not unlearned.
    """
    random = np.random.default_rng(seed)
    looks = np.concatenate([each.looks[~each.is_labelled()] for each in site])
    for number in range(_COUNTEREXAMPLE_EPISODES if len(looks) else 0):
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
    stage, rate = f"Learning {card.part}", _TEACHING_RATE if shipped else _PRETRAINING_RATE
    fit(network, network.loss, batches, steps, lambda step: progress(stage, step, steps), rate)
    inputs = {"features": torch.zeros(network.INPUT_SHAPE)}
    return model_bytes(to_onnx(network, inputs, network.OUTPUTS), card)


def _inherited(
    shipped: ModelFile[Card], labels: Sequence[str], fresh: dict[str, torch.Tensor]
) -> dict[str, torch.Tensor]:
    """The shipped weights, with fresh outputs for the labels that they lack."""
    weights, known = weights_of(shipped.graph), shipped.card.labels
    for name in ("head.weight", "head.bias"):
        old, new = weights[name].chunk(len(known)), fresh[name].chunk(len(labels))
        rows = (old[known.index(it)] if it in known else new[place] for place, it in enumerate(labels))
        weights[name] = torch.cat(list(rows))
    return weights


def _fit_projection(episodes: Sequence[Episode]) -> Projection | None:
    """The principal axes, scaled together so that the weak ones stay weak."""
    looks = [look for episode in episodes for scene in episode.scenes for look in person_looks(scene)]
    if len(looks) < 2:
        return None
    vectors = np.array([look.vector for look in looks], np.float64)
    mean = vectors.mean(axis=0)
    _, spreads, axes = np.linalg.svd(vectors - mean, full_matrices=False)
    scale = 1.5 * len(looks) ** 0.5 / max(spreads[0], 1e-3)
    return Projection(
        model=looks[0].model,
        mean=mean.round(5).tolist(),
        axes=(scale * axes[:APPEARANCE_WIDTH]).round(5).tolist(),
    )


def _stretched(episode: Episode, pace: float) -> Episode:
    def scenes() -> Iterator[Scene]:
        for scene in episode.scenes:
            yield replace(
                scene,
                stamp=pace * scene.stamp,
                things=tuple(replace(thing, since=pace * thing.since) for thing in scene.things),
                appearances=tuple(replace(look, time=pace * look.time) for look in scene.appearances),
                changes=tuple(replace(it, start=pace * it.start, end=pace * it.end) for it in scene.changes),
            )

    facts = [replace(it, start=pace * (it.start or 0.0), end=pace * (it.end or 0.0)) for it in episode.facts]
    return Episode(list(scenes()), facts)
