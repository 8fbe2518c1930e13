"""Trains HOSTR on labelled windows, and tries it on recordings that it was not trained on."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.files import write_text
from ns_reasoner_ros.evaluation.scoring import Share, same_answer
from ns_reasoner_ros.learned.arrays import Array, stacked
from ns_reasoner_ros.learned.estimate import Calibration
from ns_reasoner_ros.learned.hostr.card import PART, AnswersCard, TaughtQuestion
from ns_reasoner_ros.learned.hostr.tracks import Tracks, tracks_of
from ns_reasoner_ros.learned.hostr.training.examples import Example, card_for, naming_of
from ns_reasoner_ros.learned.hostr.training.network import Ensemble, Hostr, Member, Tally
from ns_reasoner_ros.learned.hostr.wordings import FILE_NAME, Wordings, read_wordings, wordings_text
from ns_reasoner_ros.learned.training.calibration import Trial, calibrate, log_likelihood
from ns_reasoner_ros.learned.training.fitting import Batch, Progress, export, fit, seed_torch
from ns_reasoner_ros.learned.training.layers import choice_loss, group_lasso
from ns_reasoner_ros.learned.training.model_folder import write_folder

FOLDS = 3
MIN_STEPS, MAX_STEPS = 150, 500

_BATCH_SIZE = 16
_PASSES = 25
_LEARNING_RATE = 0.01
_SPARSITY = 0.02
_CLEAR_GAIN = 3.0
"""In log likelihood over a guess. Two fitted numbers gain as much by luck once in twenty times."""


@dataclass(frozen=True)
class Report:
    """How a question fared on cases that the network under test had not seen."""

    taught: TaughtQuestion
    right: Share
    question_only: Share
    """The score of always giving the commonest answer."""
    confidence: float
    """The mean, which should be near the share that is right."""


@dataclass(frozen=True, eq=False)
class _Item:
    example: Example
    taught: TaughtQuestion
    fold: int
    tracks: Tracks
    query: Array
    candidates: tuple[str, ...]
    readers: Array
    rights: NDArray[np.bool_]


def train_answerer(
    groups: Sequence[Sequence[Example]],
    folder: Path,
    seed: int,
    progress: Progress,
    has_hierarchy: bool = True,
) -> list[Report]:
    """Writes an answerer. Each of its networks keeps other cases back, so every case is tried once."""
    earlier = read_wordings(folder) if (folder / FILE_NAME).exists() else Wordings({})
    seed_torch(seed)
    card = card_for(groups, seed)
    items = _items(groups, card, seed)
    members, trials = [], {}
    for fold in range(FOLDS):
        learned = [item for item in items if item.fold != fold]
        chance, task = random.Random(f"{seed} {fold}"), f"Network {fold + 1} of {FOLDS}"
        tallies = {
            place: _trained_tally(_of(taught, learned), chance, progress, f"{task}, count {place + 1}")
            for place, taught in enumerate(card.lessons)
            if taught.head == "count"
        }
        others = [item for item in learned if item.taught.head != "count"]
        hostr = _trained_hostr(others, card, chance, progress, task, has_hierarchy) if others else None
        members.append(network := Member(hostr, tallies, card.output_width).eval())
        with torch.no_grad():
            for item in (item for item in items if item.fold == fold):
                outputs = network(*map(torch.from_numpy, _inputs([item])))[0][0].numpy()
                trials[item] = Trial(card.scores(item.taught, item.candidates, outputs), item.rights)
    reports = [_report({item: trials[item] for item in _of(taught, items)}) for taught in card.lessons]
    card = card.model_copy(update={"lessons": tuple(report.taught for report in reports)})
    tracks, query = items[0].tracks, items[0].query
    inputs = {"traits": tracks.traits[None], "ticks": tracks.ticks[None], "query": query[None]}
    write_folder(folder, {PART: export(Ensemble(members).eval(), inputs, Ensemble.OUTPUTS, card)})
    write_text(folder / FILE_NAME, wordings_text((taught.question for taught in card.lessons), earlier))
    return reports


def commonest(answers: Sequence[str], candidates: Sequence[str]) -> str:
    """The candidate that is most often the answer, which is the question-only baseline."""
    return max(candidates, key=lambda candidate: _times_given(candidate, answers))


def _times_given(candidate: str, answers: Sequence[str]) -> int:
    return sum(count for answer, count in Counter(answers).items() if same_answer(answer, candidate))


def _items(groups: Sequence[Sequence[Example]], card: AnswersCard, seed: int) -> list[_Item]:
    examples = [example for group in groups for example in group]
    folds = _folds(examples, random.Random(seed))
    windows = dict.fromkeys(example.watched for example in examples)
    tracks = {watched: tracks_of(watched, card.senses) for watched in windows}
    items = []
    for taught, group in zip(card.lessons, groups, strict=True):
        if len({folds[example] for example in group}) < FOLDS:
            raise ReasonerError(
                f'The cases of "{taught.question}" come from too few separate stretches to try it on unseen '
                "ones. Label more recordings, or windows that do not overlap."
            )
        for example in group:
            candidates = (example.case.choices if taught.head == "choice" else None) or taught.answers
            answer = str(int(example.answer)) if taught.head == "count" else example.answer
            rights = np.array([same_answer(candidate, answer) for candidate in candidates])
            query = card.query(taught, example.watched.duration_sec)
            readers = card.readers(taught, () if taught.head == "count" else candidates)
            fold, own_tracks = folds[example], tracks[example.watched]
            items.append(_Item(example, taught, fold, own_tracks, query, candidates, readers, rights))
    return items


def _folds(examples: Sequence[Example], chance: random.Random) -> dict[Example, int]:
    """A recording stays in one fold. With just a few recordings, windows that overlap stay together."""
    recordings = dict.fromkeys(example.world for example in examples)
    worlds = {world: place for place, world in enumerate(recordings)}
    blocks: list[list[Example]] = []
    reach = (-1, 0.0)
    for example in sorted(examples, key=lambda example: (worlds[example.world], example.watched.span)):
        start, end = example.watched.span if len(worlds) < 2 * FOLDS else (0.0, 1.0)
        if (worlds[example.world], start) >= reach:
            blocks.append([])
        blocks[-1].append(example)
        reach = max(reach, (worlds[example.world], end))
    chance.shuffle(blocks)
    # Dealt out in order of their answers, so that each fold gets its share of a rare one.
    blocks.sort(key=lambda block: (block[0].case.question, block[0].answer))
    return {example: place % FOLDS for place, block in enumerate(blocks) for example in block}


def _of(taught: TaughtQuestion, items: Sequence[_Item]) -> list[_Item]:
    return [item for item in items if item.taught is taught]


def _trained_hostr(
    items: Sequence[_Item],
    card: AnswersCard,
    chance: random.Random,
    progress: Progress,
    task: str,
    has_hierarchy: bool,
) -> Hostr:
    _, ticks, query = (array.shape[-1] for array in _inputs(items[:1]))
    network = Hostr(torch.from_numpy(naming_of(card)), ticks, query, has_hierarchy=has_hierarchy)
    steps = min(max(_PASSES * len(items) // _BATCH_SIZE, MIN_STEPS), MAX_STEPS)

    def loss_of(traits: Tensor, ticks: Tensor, query: Tensor, readers: Tensor, marks: Tensor) -> Tensor:
        scores = (readers @ network(traits, ticks, query)[0][..., None])[..., 0]
        return choice_loss(scores, marks) + _SPARSITY * group_lasso(network.ticks)

    def next_batch() -> Batch:
        chosen = chance.choices(items, k=_BATCH_SIZE)
        marks = stacked([item.rights.astype(np.float32) for item in chosen], fill=-1)
        return (*_inputs(chosen), stacked([item.readers for item in chosen]), marks)

    fit(network, loss_of, next_batch, steps, progress, task, _LEARNING_RATE)
    return network


def _trained_tally(items: Sequence[_Item], chance: random.Random, progress: Progress, task: str) -> Tally:
    network = Tally(items[0].tracks.traits.shape[-1], items[0].tracks.ticks.shape[-1])

    def loss_of(traits: Tensor, ticks: Tensor, counts: Tensor) -> Tensor:
        errors = network(traits, ticks).sum((1, 2)) - counts
        return torch.square(errors).mean() + _SPARSITY * group_lasso(network.ticks)

    def next_batch() -> Batch:
        chosen = chance.choices(items, k=_BATCH_SIZE)
        return (*_inputs(chosen)[:2], np.array([int(item.example.answer) for item in chosen], np.float32))

    fit(network, loss_of, next_batch, MAX_STEPS, progress, task, _LEARNING_RATE)
    return network


def _inputs(items: Sequence[_Item]) -> list[Array]:
    count = max(1, *(len(item.example.watched.numbers) for item in items))
    rows = ((item.tracks.traits[:count], item.tracks.ticks[:count], item.query) for item in items)
    return [np.stack(column) for column in zip(*rows, strict=True)]


def _report(trials: dict[_Item, Trial]) -> Report:
    tried, total = list(trials.values()), len(trials)
    calibration, right = calibrate(tried), sum(trial.is_right for trial in tried)
    # Over all folds: an answer that is common in the others tends to be rare in the one kept back.
    answers = [item.example.answer for item in trials]
    guessed = sum(same_answer(commonest(answers, item.candidates), item.example.answer) for item in trials)
    candidates = {candidate for item in trials for candidate in item.candidates}
    counts = {candidate: _times_given(candidate, answers) + 0.5 for candidate in candidates}
    guesses = [Trial(np.log([counts[text] for text in item.candidates]), item.rights) for item in trials]
    gain = log_likelihood(tried, calibration) - log_likelihood(guesses, Calibration())
    findings = {"calibration": calibration, "has_learned": right > guessed and gain > _CLEAR_GAIN}
    taught = next(iter(trials)).taught.model_copy(update=findings)
    confidence = float(np.mean([calibration.chances(trial.scores).max() for trial in tried]))
    return Report(taught, Share(count=right, of=total), Share(count=guessed, of=total), confidence)
