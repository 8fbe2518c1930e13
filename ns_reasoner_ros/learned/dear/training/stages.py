"""DEAR's two stages of training, and the check of what came of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ns_reasoner_ros.learned.dear.graphs import MOVED, Edit, Vocabulary
from ns_reasoner_ros.learned.dear.predictor import likeliest_edit
from ns_reasoner_ros.learned.dear.training.examples import Batches, Example, arrays_of
from ns_reasoner_ros.learned.dear.training.network import (
    DifferenceEncoder,
    EffectReasoner,
    GraphFeatures,
    contrastive_loss,
    reconstruction_loss,
)
from ns_reasoner_ros.learned.training.fitting import Progress, fit, seed_torch

_CONSISTENCY_WEIGHT = 0.1
_PLACE_TOLERANCE_M = 0.5


@dataclass(frozen=True)
class Recipe:
    difference_steps: int
    """Stage 1. With none, there is no vector for the contrastive loss to align with either."""
    text_steps: int
    contrast_weight: float = 0.2
    trains_decoder: bool = False
    """In stage 2. The paper freezes it."""


def train_network(
    examples: Sequence[Example], vocabulary: Vocabulary, recipe: Recipe, seed: int, progress: Progress
) -> EffectReasoner:
    seed_torch(seed)
    sizes = vocabulary.columns, vocabulary.channels
    network, batches = EffectReasoner(len(vocabulary.words), *sizes), Batches(examples, vocabulary, seed)
    encoder, features = DifferenceEncoder(*sizes), GraphFeatures(*sizes)

    def difference_loss(_words: Tensor, nodes: Tensor, edges: Tensor, *edit: Tensor) -> Tensor:
        decoded = network.decoder(nodes, edges, encoder(nodes, edges, *edit))
        rebuilt = features(nodes, edges, decoded[0].sigmoid(), decoded[1].sigmoid())
        inconsistency = (rebuilt - features(nodes, edges, *edit[:2])).norm(dim=-1).mean()
        return torch.add(reconstruction_loss(nodes, decoded, edit), _CONSISTENCY_WEIGHT * inconsistency)

    def text_loss(words: Tensor, nodes: Tensor, edges: Tensor, *edit: Tensor) -> Tensor:
        said = network.text(words)
        loss = reconstruction_loss(nodes, network.decoder(nodes, edges, said), edit)
        if recipe.difference_steps and recipe.contrast_weight:
            return loss + recipe.contrast_weight * contrastive_loss(encoder(nodes, edges, *edit), said)
        return loss

    if steps := recipe.difference_steps:
        both = torch.nn.ModuleList([encoder, network.decoder])
        fit(both, difference_loss, batches, steps, lambda step: progress("Learning differences", step, steps))
    encoder.requires_grad_(False)
    network.decoder.requires_grad_(recipe.trains_decoder)
    steps = recipe.text_steps
    fit(network, text_loss, batches, steps, lambda step: progress("Learning words", step, steps))
    return network


def judge_examples(
    network: EffectReasoner, examples: Sequence[Example], vocabulary: Vocabulary
) -> Iterator[tuple[str, bool]]:
    """Each example's form, and whether the network predicts the whole of it."""
    with torch.no_grad():
        outputs = network(*map(torch.from_numpy, arrays_of(examples)[:3]))
    for example, *chances in zip(examples, *(it.numpy() for it in outputs), strict=True):
        edit, _ = likeliest_edit(example.graph, Edit(*chances), vocabulary.masks(example.form))
        truth = example.edit
        is_same = not example.is_beyond and all(map(np.array_equal, edit[:2], truth[:2]))
        placed = truth.offsets.any(-1) & (edit.node_flips[:, MOVED] > 0)
        errors = np.linalg.norm(edit.offsets - truth.offsets, axis=-1)[placed]
        yield example.form, is_same and bool((errors <= _PLACE_TOLERANCE_M).all())
