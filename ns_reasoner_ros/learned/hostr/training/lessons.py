"""From labelled windows to what the network is to be taught, and what it has inputs for."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.cases import Case
from ns_reasoner_ros.evaluation.scoring import same_answer
from ns_reasoner_ros.language.asking import refusal_of
from ns_reasoner_ros.learned.estimate import Array
from ns_reasoner_ros.learned.hostr.card import AnswersCard, Head, Lesson, pieces_of
from ns_reasoner_ros.learned.hostr.tracks import OWN_TRAITS, Looks, Room, Senses, Stretch, terms_of
from ns_reasoner_ros.learned.hostr.wordings import Gist, gist_of
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.reasoning.values import NoAnswerError
from ns_reasoner_ros.world.facts import Appearance, Entity
from ns_reasoner_ros.world.world import World

MIN_CASES = 12
MAX_CASES = 10_000
MAX_COUNT = 50

_FEW_CASES = 3
_MAX_TERMS, _MAX_PREDICATES, _LOOK_AXES = 64, 48, 8
_MAX_LOOKS_SAMPLED = 2000
_COUNTING_WORDS = frozenset(["many", "often", "count"])

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Example:
    case: Case
    answer: str
    world: World
    stretch: Stretch


def group_cases(cases: Iterable[Case]) -> list[list[Case]]:
    """By question, without those that cannot be learned. It needs no recording, so it comes first."""
    groups: dict[Gist, list[Case]] = {}
    for case in cases:
        if refusal := refusal_of(case.to_question()):
            raise ReasonerError(f'Correct the case "{case.id}": {refusal.reason}')
        if case.choices and case.answer and not any(same_answer(case.answer, it) for it in case.choices):
            raise ReasonerError(f'Correct the case "{case.id}": its answer is not among its choices')
        if (case.answer or "").strip() and not case.suppose:
            groups.setdefault(gist_of(case.question), []).append(case)
    if sum(map(len, groups.values())) > MAX_CASES:
        raise ReasonerError(f"There are over {MAX_CASES} labelled cases. Train on a part of them.")
    return _learnable(list(groups.values()))


def _learnable(groups: Sequence[list[Case]]) -> list[list[Case]]:
    kept, faults = [], []
    for group in groups:
        if len(group) < MIN_CASES:
            faults.append(
                f'"{group[0].question}" has only {len(group)} of the {MIN_CASES} cases that it needs'
            )
        elif all(same_answer(it.answer or "", group[0].answer or "") for it in group):
            faults.append(f'"{group[0].question}" always has the answer "{group[0].answer}"')
        else:
            kept.append(group)
    if not kept:
        fault = faults[0] if faults else 'no case has an "answer" and no "suppose"'
        raise ReasonerError(f"There is nothing to learn: {fault}. Label more cases.")
    for fault in faults:
        logger.warning("Left out: %s.", fault)
    return kept


def examples_of(labelled: Iterable[tuple[Case, World]], settings: AnswerSettings) -> list[list[Example]]:
    """By question. A window that was not watched throughout is left out, as `ask` would not answer on it."""
    stretches: dict[tuple[World, object], Stretch] = {}
    found: dict[int, Example] = {}
    for case, world in labelled:
        try:
            if (world, case.window) not in stretches:
                stretches[world, case.window] = Stretch(world.snapshot(), case.to_question(), settings)
        except NoAnswerError as error:
            logger.warning('Left out the case "%s": %s.', case.id, error.reason.partition(";")[0])
            continue
        found[id(case)] = Example(case, (case.answer or "").strip(), world, stretches[world, case.window])
    return [[found[id(case)] for case in group] for group in group_cases(it.case for it in found.values())]


def card_for(groups: Sequence[Sequence[Example]], seed: int) -> AnswersCard:
    lessons = [_lesson(group) for group in groups]
    choices = {choice for group in groups for it in group for choice in it.case.choices or ()}
    choices |= {answer for it in lessons if it.head == "choice" for answer in it.answers}
    return AnswersCard(
        seed=seed,
        senses=_senses(list(dict.fromkeys(it.stretch for group in groups for it in group))),
        lessons=tuple(lessons),
        words=tuple(sorted({word for it in lessons for word in it.words})),
        answers=tuple(sorted({answer for it in lessons if it.head == "open" for answer in it.answers})),
        pieces=tuple(sorted({piece for choice in choices for piece in pieces_of(choice)})),
    )


def _lesson(group: Sequence[Example]) -> Lesson:
    question, answers = group[0].case.question.strip(), list[str]()
    for answer in sorted({it.answer for it in group}, reverse=True):  # Lower case goes first.
        if not any(same_answer(answer, it) for it in answers):
            answers.append(answer)
    head: Head = "choice" if any(it.case.choices for it in group) else "open"
    asks_how_many = not _COUNTING_WORDS.isdisjoint(gist_of(question))
    if asks_how_many and all(it.answer.isdecimal() and float(it.answer) <= MAX_COUNT for it in group):
        head, answers = "count", [str(count) for count in range(max(map(int, answers)) + 2)]
    if head == "open":
        _warn_of_rare_answers(group, answers)
    durations = [round(it.stretch.duration_sec, 2) for it in group]
    return Lesson(
        question=question,
        words=gist_of(question),
        head=head,
        answers=tuple(answers),
        shortest_sec=min(durations),
        longest_sec=max(durations),
        cases=len(group),
        labels=tuple(sorted(set.intersection(*(it.stretch.labels for it in group)))),
    )


def _warn_of_rare_answers(group: Sequence[Example], answers: Sequence[str]) -> None:
    """A slip such as "yse" or "Y" would be taught as an answer of its own."""
    for answer in answers:
        cases = [it.case for it in group if same_answer(it.answer, answer)]
        if len(cases) < _FEW_CASES:
            ids = ", ".join(str(it.id) for it in cases)
            logger.warning('The answer "%s" is too rare to learn (case %s). Is it a slip?', answer, ids)


def naming_of(card: AnswersCard) -> Array:
    """(traits, outputs): 1 where an open answer or a piece of a choice says a label or an attribute."""
    rows = [[False] * card.output_width] * OWN_TRAITS
    for term in card.senses.terms:
        value = term.partition("=")[2]
        answers = (same_answer(it, value) for it in card.answers)
        rows.append([False, *answers, *np.isin(card.pieces, pieces_of(value))])
    rows += [[False] * card.output_width] * card.senses.view_width
    return np.array(rows, np.float32)


def _senses(stretches: Sequence[Stretch]) -> Senses:
    terms = Counter(term for it in stretches for entity in it.entities for term in terms_of(entity))
    predicates = Counter(word for it in stretches for word in it.rows)
    filled = [it for it in stretches if it.numbers]
    if not filled:
        raise ReasonerError("Nothing was seen in any case's window. Check the recordings and the vocabulary.")
    return Senses(
        terms=tuple(sorted(term for term, _ in terms.most_common(_MAX_TERMS))),
        predicates=tuple(sorted(word for word, _ in predicates.most_common(_MAX_PREDICATES))),
        has_boxes=all(any(map(it.sightings, it.entities)) for it in filled),
        has_empty_scenes=len(filled) < len(stretches),
        room=_room(filled),
        looks=_looks(filled, Stretch.appearances),
        views=_looks(filled, Stretch.views),
    )


def _room(stretches: Sequence[Stretch]) -> Room | None:
    points = [
        position
        for it in stretches
        for entity in it.entities
        for position in (entity.position, *(seen.position for seen in it.sightings(entity)))
        if position
    ]
    frames = {it.context.snapshot.frame_id for it in stretches}
    if not points:
        return None
    if len(frames) > 1:
        logger.warning("The recordings have their positions in different frames, so only boxes are read.")
        return None
    x, y, z = np.mean(points, axis=0).tolist()
    return Room(
        frame_id=frames.pop(), centre=(x, y, z), radius=max(float(np.std(points, axis=0).max()), 0.01)
    )


def _looks(
    stretches: Sequence[Stretch], of: Callable[[Stretch, Entity], Sequence[Appearance]]
) -> Looks | None:
    seen = [[each for entity in it.entities for each in of(it, entity)] for it in stretches]
    models = Counter(each.model for it in seen for each in it)
    if not models:
        return None
    ((model, count),) = models.most_common(1)
    vectors = [each.vector for it in seen for each in it if each.model == model]
    sample = np.array(vectors[:: 1 + count // _MAX_LOOKS_SAMPLED], np.float64)
    _, spreads, axes = np.linalg.svd(sample - sample.mean(0), full_matrices=False)
    # One scale for all axes, since the weak ones are mostly noise.
    axes = axes[:_LOOK_AXES] * len(sample) ** 0.5 / max(spreads[0], 1e-3)
    return Looks(
        model=model,
        mean=sample.mean(0).round(5).tolist(),
        axes=axes.round(4).tolist(),
        is_needed=all(any(each.model == model for each in it) for it in seen),
    )
