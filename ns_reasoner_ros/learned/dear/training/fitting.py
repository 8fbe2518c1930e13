"""Trains DEAR in its two stages: on scene edits from a seed, or on a site's actions."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.learned.dear.graphs import MOVED, Edit, Scope, Vocabulary, fixed_inputs
from ns_reasoner_ros.learned.dear.predictor import EffectCard, likeliest_edit
from ns_reasoner_ros.learned.dear.training import network as dear
from ns_reasoner_ros.learned.dear.training.examples import (
    Batches,
    Example,
    Pair,
    arrays_of,
    example_of,
    vocabulary_of,
)
from ns_reasoner_ros.learned.dear.training.network import EffectReasoner
from ns_reasoner_ros.learned.dear.training.scene_edits import edit_pairs
from ns_reasoner_ros.learned.training.fitting import Progress, export, fit, seed_torch

_CONSISTENCY_WEIGHT = 0.1
_PLACE_TOLERANCE_M = 0.5
EDIT_PAIRS = 4000
TEACHING_STEPS = 100
"""Of each stage, for one verb."""
STEPS_FOR_EACH_FURTHER_VERB = 60


@dataclass(frozen=True)
class Recipe:
    """How long each of the two stages lasts, and what stage 2 trains."""

    difference_steps: int
    """Stage 1. With none, there is no vector for the contrastive loss to align with either."""
    text_steps: int
    contrast_weight: float = 0.2
    trains_decoder: bool = False
    """In stage 2. The paper freezes it."""


EDIT_RECIPE = Recipe(difference_steps=600, text_steps=600)


def _train_network(
    examples: Sequence[Example], vocabulary: Vocabulary, recipe: Recipe, seed: int, progress: Progress
) -> EffectReasoner:
    seed_torch(seed)
    sizes = vocabulary.columns, vocabulary.channels
    network, batches = EffectReasoner(len(vocabulary.words), *sizes), Batches(examples, vocabulary, seed)
    encoder, features = dear.DifferenceEncoder(*sizes), dear.GraphFeatures(*sizes)

    def difference_loss(_words: Tensor, nodes: Tensor, edges: Tensor, *edit: Tensor) -> Tensor:
        decoded = network.decoder(nodes, edges, encoder(nodes, edges, *edit))
        rebuilt = features(nodes, edges, decoded[0].sigmoid(), decoded[1].sigmoid())
        inconsistency = (rebuilt - features(nodes, edges, *edit[:2])).norm(dim=-1).mean()
        return torch.add(dear.reconstruction_loss(nodes, decoded, edit), _CONSISTENCY_WEIGHT * inconsistency)

    def text_loss(words: Tensor, nodes: Tensor, edges: Tensor, *edit: Tensor) -> Tensor:
        said = network.text(words)
        loss = dear.reconstruction_loss(nodes, network.decoder(nodes, edges, said), edit)
        if recipe.difference_steps and recipe.contrast_weight:
            return loss + recipe.contrast_weight * dear.contrastive_loss(encoder(nodes, edges, *edit), said)
        return loss

    if steps := recipe.difference_steps:
        both = torch.nn.ModuleList([encoder, network.decoder])
        fit(both, difference_loss, batches, steps, progress, "Learning differences")
    encoder.requires_grad_(False)
    network.decoder.requires_grad_(recipe.trains_decoder)
    fit(network, text_loss, batches, recipe.text_steps, progress, "Learning words")
    return network


def _judge_examples(
    network: EffectReasoner, examples: Sequence[Example], vocabulary: Vocabulary
) -> Iterator[tuple[str, bool]]:
    """Each example's form, and whether the network predicts the whole of it."""
    with torch.no_grad():
        outputs = network(*map(torch.from_numpy, arrays_of(examples)[:3]))
    for example, *chances in zip(examples, *(output.numpy() for output in outputs), strict=True):
        edit, _ = likeliest_edit(example.graph, Edit(*chances), vocabulary.masks(example.form))
        truth = example.edit
        is_same = not example.is_beyond and all(map(np.array_equal, edit[:2], truth[:2]))
        placed = truth.offsets.any(-1) & (edit.node_flips[:, MOVED] > 0)
        errors = np.linalg.norm(edit.offsets - truth.offsets, axis=-1)[placed]
        yield example.form, is_same and bool((errors <= _PLACE_TOLERANCE_M).all())


@dataclass(frozen=True)
class Report:
    """How a form fared on examples that the network under test had not seen."""

    right: int
    tried: int
    changes_anything: bool


def pretrain(seed: int, progress: Progress, recipe: Recipe = EDIT_RECIPE) -> bytes:
    """The shipped model file, from generated scene edits."""
    pairs = edit_pairs(f"train {seed}", EDIT_PAIRS)
    forms = {pair.step.form for pair in pairs}
    vocabulary = Vocabulary(scopes=dict.fromkeys(sorted(forms), Scope()))
    examples = [example_of(pair, vocabulary) for pair in pairs]
    checks = edit_pairs(f"check {seed}", EDIT_PAIRS)
    kept_back = [example_of(pair, vocabulary) for pair in checks if pair.step.form in forms]
    network = _train_network(examples, vocabulary, recipe, seed, progress)
    return _export(network, examples, vocabulary, _judge_examples(network, kept_back, vocabulary), seed)[0]


def train_on_actions(
    actions: Sequence[Sequence[Pair]], seed: int, progress: Progress
) -> tuple[bytes, dict[str, Report]]:
    """A model of a site's actions, and how each form fared. An action is one pair in each of its wordings.

    Those of a verb should be together in the list.
    Two more networks each learn half of the actions and are tried on the rest, to measure the confidence.
    """
    vocabulary = vocabulary_of(pair for wordings in actions for pair in wordings)
    verbs = {wordings[0].step.form for wordings in actions}
    steps = TEACHING_STEPS + STEPS_FOR_EACH_FURTHER_VERB * (len(verbs) - 1)
    # A frozen decoder would be told by the difference what it must here work out from the state.
    recipe = Recipe(steps, steps, trains_decoder=True)
    pairs = [[pair for wordings in actions[start::2] for pair in wordings] for start in range(2)]
    halves = [[example_of(pair, vocabulary) for pair in half] for half in pairs]
    frame_id = _frame_of_moves(actions, vocabulary)
    verdicts: list[tuple[str, bool]] = []
    for learned, kept_back in (halves, halves[::-1]):
        network = _train_network(learned, vocabulary, recipe, seed, progress)
        verdicts += _judge_examples(network, kept_back, vocabulary)
    examples = halves[0] + halves[1]
    network = _train_network(examples, vocabulary, recipe, seed, progress)
    return _export(network, examples, vocabulary, verdicts, seed, frame_id)


def _frame_of_moves(actions: Sequence[Sequence[Pair]], vocabulary: Vocabulary) -> str | None:
    frames = {pair.before.frame_id for pair, *_ in actions if example_of(pair, vocabulary).edit.offsets.any()}
    if len(frames) > 1:
        raise ReasonerError(
            "These memories move things in different frames of positions. Train on those of one frame."
        )
    return next(iter(frames), None)


def _export(
    network: EffectReasoner,
    examples: Sequence[Example],
    vocabulary: Vocabulary,
    verdicts: Iterable[tuple[str, bool]],
    seed: int,
    frame_id: str | None = None,
) -> tuple[bytes, dict[str, Report]]:
    counts = Counter(verdicts)
    changing = {example.form for example in examples if any(flips.any() for flips in example.edit[:2])}
    reports = {
        form: Report(counts[form, True], counts[form, True] + counts[form, False], form in changing)
        for form in vocabulary.scopes
    }
    # Laplace's rule: few examples never give certainty.
    forms = {form: round((report.right + 1) / (report.tried + 2), 3) for form, report in reports.items()}
    card = EffectCard(seed=seed, vocabulary=vocabulary, forms=forms, frame_id=frame_id)
    inputs = fixed_inputs(examples[0].words, examples[0].graph.nodes, examples[0].graph.edges)
    return export(network, inputs, network.OUTPUTS, card), reports
