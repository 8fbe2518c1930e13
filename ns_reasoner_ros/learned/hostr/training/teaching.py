"""Trains HOSTR on labelled windows, and tries it on recordings that it was not trained on."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.files import write_text
from ns_reasoner_ros.evaluation.scoring import Share, same_answer
from ns_reasoner_ros.inference.model_file import model_bytes
from ns_reasoner_ros.learned.estimate import Array, Calibration
from ns_reasoner_ros.learned.hostr.card import PART, AnswersCard, Lesson
from ns_reasoner_ros.learned.hostr.tracks import Tracks, tracks_of
from ns_reasoner_ros.learned.hostr.training.lessons import Example, card_for, naming_of
from ns_reasoner_ros.learned.hostr.training.network import Committee, Hostr, Member
from ns_reasoner_ros.learned.hostr.training.tally import Tally
from ns_reasoner_ros.learned.hostr.wordings import FILE_NAME, Wordings, wordings_text
from ns_reasoner_ros.learned.training.calibration import Trial, calibrate, log_likelihood
from ns_reasoner_ros.learned.training.export import to_onnx
from ns_reasoner_ros.learned.training.fitting import Batch, Progress, fit, seed_torch
from ns_reasoner_ros.learned.training.layers import HIDDEN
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

    lesson: Lesson
    right: Share
    question_only: Share
    """The score of always giving the commonest answer."""
    confidence: float
    """The mean, which should be near the share that is right."""


@dataclass(frozen=True, eq=False)
class _Item:
    example: Example
    lesson: Lesson
    fold: int
    tracks: Tracks
    query: Array
    candidates: tuple[str, ...]
    readers: Array
    rights: NDArray[np.bool_]


def teach(
    groups: Sequence[Sequence[Example]], seed: int, progress: Progress, *, has_hierarchy: bool = True
) -> tuple[bytes, list[Report]]:
    """Each of several networks keeps other cases back. So every case is tried once, and none is wasted."""
    seed_torch(seed)
    card = card_for(groups, seed)
    items = _items(groups, card, seed)
    members, trials = [], {}
    for fold in range(FOLDS):
        learned = [it for it in items if it.fold != fold]
        chance, name = random.Random(f"{seed} {fold}"), f"Network {fold + 1} of {FOLDS}"
        tallies = {
            place: _trained_tally(
                _of(lesson, learned), chance, partial(progress, f"{name}, count {place + 1}")
            )
            for place, lesson in enumerate(card.lessons)
            if lesson.head == "count"
        }
        others = [it for it in learned if it.lesson.head != "count"]
        hostr = (
            _trained_hostr(others, card, chance, partial(progress, name), has_hierarchy) if others else None
        )
        members.append(network := Member(hostr, tallies, card.output_width).eval())
        with torch.no_grad():
            for item in (it for it in items if it.fold == fold):
                outputs = network(*map(torch.from_numpy, _inputs([item])))[0][0].numpy()
                trials[item] = Trial(card.scores(item.lesson, item.candidates, outputs), item.rights)
    reports = [_report({it: trials[it] for it in _of(lesson, items)}) for lesson in card.lessons]
    first = items[0]
    arrays = {"traits": first.tracks.traits, "ticks": first.tracks.ticks, "query": first.query}
    inputs = {name: torch.from_numpy(array[None]) for name, array in arrays.items()}
    graph = to_onnx(Committee(members).eval(), inputs, Committee.OUTPUTS)
    return model_bytes(
        graph, card.model_copy(update={"lessons": tuple(it.lesson for it in reports)})
    ), reports


def write_answerer(folder: Path, model: bytes, reports: Sequence[Report], earlier: Wordings) -> None:
    write_folder(folder, [PART], {PART: model})
    write_text(folder / FILE_NAME, wordings_text((it.lesson.question for it in reports), earlier))


def commonest(answers: Sequence[str], candidates: Sequence[str]) -> str:
    """The question-only baseline."""
    return max(candidates, key=lambda it: _times_given(it, answers))


def _times_given(candidate: str, answers: Sequence[str]) -> int:
    return sum(count for answer, count in Counter(answers).items() if same_answer(answer, candidate))


def _items(groups: Sequence[Sequence[Example]], card: AnswersCard, seed: int) -> list[_Item]:
    examples = [it for group in groups for it in group]
    folds = _folds(examples, random.Random(seed))
    tracks = {it: tracks_of(it, card.senses) for it in dict.fromkeys(it.stretch for it in examples)}
    items = []
    for lesson, group in zip(card.lessons, groups, strict=True):
        if len({folds[it] for it in group}) < FOLDS:
            raise ReasonerError(
                f'The cases of "{lesson.question}" come from too few separate stretches to try it on unseen '
                "ones. Label more recordings, or windows that do not overlap."
            )
        for it in group:
            candidates = (it.case.choices if lesson.head == "choice" else None) or lesson.answers
            answer = str(int(it.answer)) if lesson.head == "count" else it.answer
            rights = np.array([same_answer(each, answer) for each in candidates])
            query = card.query(lesson, it.stretch.duration_sec)
            readers = card.readers(lesson, () if lesson.head == "count" else candidates)
            items.append(_Item(it, lesson, folds[it], tracks[it.stretch], query, candidates, readers, rights))
    return items


def _folds(examples: Sequence[Example], chance: random.Random) -> dict[Example, int]:
    """A recording stays in one fold. With just a few recordings, windows that overlap stay together."""
    worlds = {world: place for place, world in enumerate(dict.fromkeys(it.world for it in examples))}
    blocks: list[list[Example]] = []
    reach = (-1, 0.0)
    for it in sorted(examples, key=lambda it: (worlds[it.world], it.stretch.span)):
        start, end = it.stretch.span if len(worlds) < 2 * FOLDS else (0.0, 1.0)
        if (worlds[it.world], start) >= reach:
            blocks.append([])
        blocks[-1].append(it)
        reach = max(reach, (worlds[it.world], end))
    chance.shuffle(blocks)
    # Dealt out in order of their answers, so that each fold gets its share of a rare one.
    blocks.sort(key=lambda block: (block[0].case.question, block[0].answer))
    return {it: place % FOLDS for place, block in enumerate(blocks) for it in block}


def _of(lesson: Lesson, items: Sequence[_Item]) -> list[_Item]:
    return [it for it in items if it.lesson is lesson]


def _trained_hostr(
    items: Sequence[_Item],
    card: AnswersCard,
    chance: random.Random,
    progress: "partial[None]",
    has_hierarchy: bool,
) -> Hostr:
    _, ticks, query = (it.shape[-1] for it in _inputs(items[:1]))
    network = Hostr(torch.from_numpy(naming_of(card)), ticks, query, has_hierarchy=has_hierarchy)
    steps = min(max(_PASSES * len(items) // _BATCH_SIZE, MIN_STEPS), MAX_STEPS)

    def loss_of(traits: Tensor, ticks: Tensor, query: Tensor, readers: Tensor, marks: Tensor) -> Tensor:
        outputs, _ = network(traits, ticks, query)
        scores = (readers @ outputs[..., None])[..., 0] + HIDDEN * (marks < 0)
        surprise: Tensor = scores.logsumexp(1) - (scores + HIDDEN * (marks < 1)).logsumexp(1)
        return surprise.mean() + _SPARSITY * network.sparsity_loss()

    def next_batch() -> Batch:
        chosen = chance.choices(items, k=_BATCH_SIZE)
        return (*_inputs(chosen), *_targets(chosen, card))

    fit(network, loss_of, next_batch, steps, lambda done: progress(done, steps), _LEARNING_RATE)
    return network


def _trained_tally(items: Sequence[_Item], chance: random.Random, progress: "partial[None]") -> Tally:
    network = Tally(items[0].tracks.traits.shape[-1], items[0].tracks.ticks.shape[-1])

    def loss_of(traits: Tensor, ticks: Tensor, counts: Tensor) -> Tensor:
        errors = network(traits, ticks).sum((1, 2)) - counts
        return torch.square(errors).mean() + _SPARSITY * network.sparsity_loss()

    def next_batch() -> Batch:
        chosen = chance.choices(items, k=_BATCH_SIZE)
        return (*_inputs(chosen)[:2], np.array([int(it.example.answer) for it in chosen], np.float32))

    fit(network, loss_of, next_batch, MAX_STEPS, lambda done: progress(done, MAX_STEPS), _LEARNING_RATE)
    return network


def _inputs(items: Sequence[_Item]) -> tuple[Array, Array, Array]:
    count = max(1, *(len(it.example.stretch.numbers) for it in items))
    return (
        np.stack([it.tracks.traits[:count] for it in items]),
        np.stack([it.tracks.ticks[:count] for it in items]),
        np.stack([it.query for it in items]),
    )


def _targets(items: Sequence[_Item], card: AnswersCard) -> tuple[Array, Array]:
    """Each candidate's reader, and 1 if it is right, 0 if wrong and -1 for padding."""
    most = max(len(it.readers) for it in items)
    readers = np.zeros((len(items), most, card.output_width), np.float32)
    marks = np.full((len(items), most), -1, np.float32)
    for place, item in enumerate(items):
        readers[place, : len(item.rights)], marks[place, : len(item.rights)] = item.readers, item.rights
    return readers, marks


def _report(trials: dict[_Item, Trial]) -> Report:
    tried, total = list(trials.values()), len(trials)
    calibration, right = calibrate(tried), sum(it.is_right for it in tried)
    # Over all folds: an answer that is common in the others tends to be rare in the one kept back.
    answers = [it.example.answer for it in trials]
    guessed = sum(same_answer(commonest(answers, it.candidates), it.example.answer) for it in trials)
    counts = {it: _times_given(it, answers) for it in {each for it in trials for each in it.candidates}}
    guesses = [Trial(np.log([counts[each] + 0.5 for each in it.candidates]), it.rights) for it in trials]
    gain = log_likelihood(tried, calibration) - log_likelihood(guesses, Calibration())
    findings = {"calibration": calibration, "has_learned": right > guessed and gain > _CLEAR_GAIN}
    return Report(
        next(iter(trials)).lesson.model_copy(update=findings),
        Share(count=right, of=total),
        Share(count=guessed, of=total),
        float(np.mean([calibration.chances(it.scores).max() for it in tried])),
    )
