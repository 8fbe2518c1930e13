"""Trains the graph executor: each step learns, from a faulty scene, what that step gives on the true one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.cases import Case
from ns_reasoner_ros.evaluation.scoring import same_answer
from ns_reasoner_ros.learned.arrays import Array, stacked
from ns_reasoner_ros.learned.graph2seq.executor.runner import WIDTH, ExecutorCard, layer_inputs
from ns_reasoner_ros.learned.graph2seq.executor.steps import (
    NODES,
    OPS,
    SELECTING,
    SceneProgram,
    scene_program,
    scores_of,
)
from ns_reasoner_ros.learned.graph2seq.executor.training.network import ExecutorLayer
from ns_reasoner_ros.learned.graph2seq.executor.training.scenes import Faults, executor_on, scene_questions
from ns_reasoner_ros.learned.training.calibration import Trial, calibrate
from ns_reasoner_ros.learned.training.fitting import Batch, Progress, export, fit, seed_torch
from ns_reasoner_ros.learned.training.layers import choice_loss
from ns_reasoner_ros.learned.training.scoring import Labelled
from ns_reasoner_ros.reasoning.answer import Question
from ns_reasoner_ros.reasoning.program import read_program
from ns_reasoner_ros.reasoning.values import Things
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.world.world import World

EXAMPLES, CHECKS, STEPS = 6000, 600, 1200

_BATCH_SIZE = 32
_OWN_SHARE = 0.25
"""Of a batch, for the user's cases."""
_UNKNOWN = -1
_MIN_SCENES, _KEPT_BACK_EVERY = 8, 4


@dataclass(frozen=True)
class Sample:
    """A program on a scene that may be faulty, with its true results."""

    scene: SceneProgram
    answer: str
    members: Array
    """(steps, nodes): whether each step truly selects each node, where that is known."""

    @property
    def right_slots(self) -> list[str]:
        """A value that no node has goes by the empty name."""
        return [text for text in self.scene.slots if text and same_answer(text, self.answer)] or [""]


def _generated(seed: str) -> Iterator[Sample]:
    chance = Random(f"faults {seed}")
    for question in scene_questions(seed):
        faults = Faults(chance.choice((0, 0, 0.05, 0.1, 0.2)), chance.choice((0, 0, 0.1)))
        executor = executor_on(World.of(faults.seen(question.things, chance)), Question(""))
        if scene := scene_program(executor, question.program):
            numbers = question.truth.context.snapshot.index.numbers
            true_numbers = [numbers[executor.context.entity(number).id] for number in scene.numbers]
            members = np.full((len(scene.steps), len(scene.numbers)), _UNKNOWN, np.float32)
            for row, step in zip(members, scene.steps, strict=True):
                selecting = step.program if step.program.op in SELECTING else step.program.child()
                if isinstance(found := question.truth.evaluate(selecting), Things):
                    row[:] = found.p[true_numbers]
            yield Sample(scene, question.answer, members)


def samples_of(labelled: Labelled, exact: Responder) -> tuple[list[Sample], list[Sample], Labelled]:
    """The cases that the network can answer: samples to train on, and those kept back with their cases."""
    usable = [(case, world, sample) for case, world in labelled if (sample := _sample_of(case, world, exact))]
    worlds = list(dict.fromkeys(world for _, world, _ in usable))
    if len(worlds) < _MIN_SCENES:
        raise ReasonerError(
            f"Only {len(worlds)} of the sources have a labelled question that the network can run, and it "
            f"needs {_MIN_SCENES}. Add more: docs/reference/limits.md says which."
        )
    unseen = set(worlds[::_KEPT_BACK_EVERY])
    own = [sample for _, world, sample in usable if world not in unseen]
    kept_back = [sample for _, world, sample in usable if world in unseen]
    return own, kept_back, [(case, world) for case, world, _ in usable if world in unseen]


def _sample_of(case: Case, world: World, exact: Responder) -> Sample | None:
    if not case.answer or case.suppose:
        return None
    answer = exact.answer(world, case.to_question())
    if not answer.program or answer.method:
        return None
    if not (scene := scene_program(executor_on(world, case.to_question()), read_program(answer.program))):
        return None
    sample = Sample(scene, case.answer, np.full((len(scene.steps), len(scene.numbers)), _UNKNOWN, np.float32))
    return sample if sample.right_slots[0] in scene.slots else None


def train_executor(
    own: Sequence[Sample], kept_back: Sequence[Sample], seed: int, progress: Progress
) -> bytes:
    """The model file. The user's `own` cases join generated ones, and `kept_back` ones set the confidence."""
    seed_torch(seed)
    chance, layer, samples = Random(seed), ExecutorLayer(), []
    for sample in islice(_generated(f"train {seed}"), EXAMPLES):
        samples.append(sample)
        progress("Generating scenes", len(samples), EXAMPLES)
    samples.sort(key=lambda sample: len(sample.scene.numbers))

    def next_batch() -> Batch:
        # Scenes of a like size need little padding.
        centre, reach = chance.randrange(len(samples)), max(len(samples) // 10, 1)
        chosen = chance.choices(samples[max(centre - reach, 0) : centre + reach], k=_BATCH_SIZE)
        mine = chance.choices(own, k=round(_OWN_SHARE * _BATCH_SIZE)) if own else []
        return _batch([*mine, *chosen[len(mine) :]])

    def loss_of(*batch: Tensor) -> Tensor:
        *inputs, members, lasts, marks = batch
        scores, known = _scores(layer, *inputs), members != _UNKNOWN
        selected = scores[:, NODES.start :][known]
        selection = functional.binary_cross_entropy_with_logits(selected, members[known])
        return 3 * selection + choice_loss(scores[lasts], marks)

    fit(layer, loss_of, next_batch, STEPS, progress, "Training")
    trials = _trials(layer, kept_back or list(islice(_generated(f"check {seed}"), CHECKS)))
    card = ExecutorCard(seed=seed, calibration=calibrate(trials))
    return export(layer, layer_inputs(samples[0].scene.steps[0], []), layer.OUTPUTS, card)


def _batch(samples: Sequence[Sample]) -> Batch:
    """The steps of all programs, in order of their heights, so that a layer runs once for each height."""
    order = sorted(
        (step.height, which, place)
        for which, sample in enumerate(samples)
        for place, step in enumerate(sample.scene.steps)
    )
    rows = {(which, place): row for row, (_, which, place) in enumerate(order)}
    steps = [samples[which].scene.steps[place] for which, place in rows]
    links = np.zeros((len(steps), 4), np.float32)
    for link, step, (which, _) in zip(links, steps, rows, strict=True):
        inputs = [1 + rows[which, place] for place in step.inputs]
        link[: 2 + len(inputs)] = step.height, step.op, *inputs
    nodes, edges = stacked([step.nodes for step in steps]), stacked([step.edges for step in steps])
    members = stacked([samples[which].members[place] for which, place in rows], fill=_UNKNOWN)
    lasts = np.array([rows[which, len(sample.members) - 1] for which, sample in enumerate(samples)])
    marks = np.full((len(samples), NODES.start + nodes.shape[1]), -1, np.float32)
    for mark, sample in zip(marks, samples, strict=True):
        rights = sample.right_slots
        for text, places in sample.scene.slots.items():
            mark[places] = text in rights
    return links, nodes, edges, members, lasts, marks


def _scores(layer: ExecutorLayer, links: Tensor, nodes: Tensor, edges: Tensor) -> Tensor:
    heights, ops, firsts, seconds = links.long().unbind(1)
    sizes = heights.bincount().tolist()
    states, scores = torch.zeros(1, nodes.shape[1], WIDTH), []
    columns = torch.eye(len(OPS))[ops], firsts, seconds, nodes, edges
    levels = (torch.split(column, sizes) for column in columns)
    for op, first, second, level_nodes, level_edges in zip(*levels, strict=True):
        earlier = states.index_select(0, first), states.index_select(0, second)
        state, score = layer(op, *earlier, level_nodes, level_edges)
        states = torch.cat([states, state])
        scores.append(score)
    return torch.cat(scores)


def _trials(layer: ExecutorLayer, samples: Sequence[Sample]) -> list[Trial]:
    trials = []
    for start in range(0, len(samples), _BATCH_SIZE):
        chosen = samples[start : start + _BATCH_SIZE]
        *inputs, _, lasts, _ = map(torch.from_numpy, _batch(chosen))
        with torch.no_grad():
            finals = _scores(layer, *inputs)[lasts].numpy()
        for sample, scores in zip(chosen, finals, strict=True):
            slots = sample.scene.slots
            trials.append(Trial(scores_of(slots, scores), np.isin(list(slots), sample.right_slots)))
    return trials
