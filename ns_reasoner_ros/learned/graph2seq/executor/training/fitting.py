"""Trains the graph executor: each step learns, from a faulty scene, what that step gives on the true one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ns_reasoner_ros.evaluation.cases import Case
from ns_reasoner_ros.evaluation.scoring import same_answer
from ns_reasoner_ros.inference.model_file import model_bytes
from ns_reasoner_ros.language.asking import answer_question
from ns_reasoner_ros.learned.estimate import Array
from ns_reasoner_ros.learned.graph2seq.executor.runner import WIDTH, ExecutorCard, layer_inputs
from ns_reasoner_ros.learned.graph2seq.executor.steps import (
    EDGE_WIDTH,
    NODE_WIDTH,
    NODES,
    OPS,
    SELECTING,
    SceneProgram,
    scene_program,
    scores_of,
)
from ns_reasoner_ros.learned.graph2seq.executor.training.network import ExecutorLayer
from ns_reasoner_ros.learned.graph2seq.executor.training.scenes import Faults, executor_on, puzzles
from ns_reasoner_ros.learned.training.calibration import Trial, calibrate
from ns_reasoner_ros.learned.training.export import to_onnx
from ns_reasoner_ros.learned.training.fitting import Batch, Progress, fit, seed_torch
from ns_reasoner_ros.learned.training.layers import HIDDEN
from ns_reasoner_ros.reasoning.answer import Question
from ns_reasoner_ros.reasoning.program import read_program
from ns_reasoner_ros.reasoning.values import Things
from ns_reasoner_ros.world.world import World

EXAMPLES, CHECKS, STEPS = 6000, 600, 1200

_BATCH_SIZE = 32
_OWN_SHARE = 0.25
"""Of a batch, for the user's cases."""
_UNKNOWN = -1


@dataclass(frozen=True)
class Sample:
    scene: SceneProgram
    answer: str
    members: Array
    """(steps, nodes): whether each step truly selects each node, where that is known."""

    @property
    def right_slots(self) -> list[str]:
        """A value that no node has goes by the empty name."""
        return [it for it in self.scene.slots if it and same_answer(it, self.answer)] or [""]


def generated(seed: str) -> Iterator[Sample]:
    chance = Random(f"faults {seed}")
    for puzzle in puzzles(seed):
        faults = Faults(chance.choice((0, 0, 0.05, 0.1, 0.2)), chance.choice((0, 0, 0.1)))
        executor = executor_on(World.of(faults.seen(puzzle.things, chance)), Question(""))
        if scene := scene_program(executor, puzzle.program):
            numbers = puzzle.truth.context.snapshot.index.numbers
            true_numbers = [numbers[executor.context.entity(it).id] for it in scene.numbers]
            members = np.full((len(scene.steps), len(scene.numbers)), _UNKNOWN, np.float32)
            for row, step in zip(members, scene.steps, strict=True):
                selecting = step.program if step.program.op in SELECTING else step.program.child()
                if isinstance(found := puzzle.truth.evaluate(selecting), Things):
                    row[:] = found.p[true_numbers]
            yield Sample(scene, puzzle.answer, members)


def labelled_samples(labelled: Iterable[tuple[Case, World]]) -> Iterator[tuple[Case, World, Sample]]:
    """Those cases whose programs the network can run, and whose answers it can give."""
    for case, world in labelled:
        text = answer_question(world, case.to_question()).program if case.answer and not case.suppose else ""
        scene = scene_program(executor_on(world, case.to_question()), read_program(text)) if text else None
        if scene and case.answer:
            members = np.full((len(scene.steps), len(scene.numbers)), _UNKNOWN, np.float32)
            sample = Sample(scene, case.answer, members)
            if sample.right_slots[0] in scene.slots:
                yield case, world, sample


def train_executor(
    seed: int, progress: Progress, own: Sequence[Sample] = (), kept_back: Sequence[Sample] = ()
) -> bytes:
    """The user's `own` cases are mixed in with generated ones, and `kept_back` ones set the confidence."""
    seed_torch(seed)
    chance, layer, samples = Random(seed), ExecutorLayer(), []
    for sample in islice(generated(f"train {seed}"), EXAMPLES):
        samples.append(sample)
        progress("Generating scenes", len(samples), EXAMPLES)
    samples.sort(key=lambda it: len(it.scene.numbers))

    def next_batch() -> Batch:
        # Scenes of a like size need little padding.
        centre, reach = chance.randrange(len(samples)), max(len(samples) // 10, 1)
        chosen = chance.choices(samples[max(centre - reach, 0) : centre + reach], k=_BATCH_SIZE)
        mine = chance.choices(own, k=round(_OWN_SHARE * _BATCH_SIZE)) if own else []
        return _batch([*mine, *chosen[len(mine) :]])

    def loss_of(*batch: Tensor) -> Tensor:
        *inputs, members, lasts, marks = batch
        scores, known = _scores(layer, *inputs), members != _UNKNOWN
        selection = functional.binary_cross_entropy_with_logits(
            scores[:, NODES.start :][known], members[known]
        )
        final = scores[lasts.long()] + HIDDEN * (marks < 0)
        return 3 * selection + (final.logsumexp(1) - (final + HIDDEN * (marks < 1)).logsumexp(1)).mean()

    fit(layer, loss_of, next_batch, STEPS, lambda done: progress("Training", done, STEPS))
    trials = _trials(layer, kept_back or list(islice(generated(f"check {seed}"), CHECKS)))
    inputs = {name: torch.from_numpy(it) for name, it in layer_inputs(samples[0].scene.steps[0], []).items()}
    return model_bytes(
        to_onnx(layer, inputs, layer.OUTPUTS), ExecutorCard(seed=seed, calibration=calibrate(trials))
    )


def _batch(samples: Sequence[Sample]) -> Batch:
    """The steps of all programs, in order of their heights, so that a layer runs once for each height."""
    count = max(len(it.scene.numbers) for it in samples)
    order = sorted(
        (step.height, which, place)
        for which, it in enumerate(samples)
        for place, step in enumerate(it.scene.steps)
    )
    rows = {(which, place): row for row, (_, which, place) in enumerate(order)}
    links = np.zeros((len(order), 4), np.float32)
    nodes = np.zeros((len(order), count, NODE_WIDTH), np.float32)
    edges = np.zeros((len(order), count, count, EDGE_WIDTH), np.float32)
    members = np.full((len(order), count), _UNKNOWN, np.float32)
    for row, (height, which, place) in enumerate(order):
        step = samples[which].scene.steps[place]
        size, inputs = len(step.nodes), [1 + rows[which, it] for it in step.inputs]
        links[row, : 2 + len(inputs)] = height, step.op, *inputs
        nodes[row, :size], edges[row, :size, :size] = step.nodes, step.edges
        members[row, :size] = samples[which].members[place]
    lasts = np.array([rows[which, len(it.scene.steps) - 1] for which, it in enumerate(samples)], np.float32)
    marks = np.full((len(samples), NODES.start + count), -1, np.float32)
    for mark, sample in zip(marks, samples, strict=True):
        rights = sample.right_slots
        for text, places in sample.scene.slots.items():
            mark[places] = text in rights
    return links, nodes, edges, members, lasts, marks


def _scores(layer: ExecutorLayer, links: Tensor, nodes: Tensor, edges: Tensor) -> Tensor:
    heights, ops, firsts, seconds = links.long().unbind(1)
    sizes = heights.bincount().tolist()
    states, scores = torch.zeros(1, nodes.shape[1], WIDTH), []
    levels = (torch.split(it, sizes) for it in (torch.eye(len(OPS))[ops], firsts, seconds, nodes, edges))
    for op, first, second, level_nodes, level_edges in zip(*levels, strict=True):
        state, score = layer(
            op, states.index_select(0, first), states.index_select(0, second), level_nodes, level_edges
        )
        states = torch.cat([states, state])
        scores.append(score)
    return torch.cat(scores)


def _trials(layer: ExecutorLayer, samples: Sequence[Sample]) -> list[Trial]:
    trials = []
    for start in range(0, len(samples), _BATCH_SIZE):
        chosen = samples[start : start + _BATCH_SIZE]
        *inputs, _, lasts, _ = map(torch.from_numpy, _batch(chosen))
        with torch.no_grad():
            finals = _scores(layer, *inputs)[lasts.long()].numpy()
        for sample, scores in zip(chosen, finals, strict=True):
            slots = sample.scene.slots
            trials.append(Trial(scores_of(slots, scores), np.isin(list(slots), sample.right_slots)))
    return trials
