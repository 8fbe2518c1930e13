"""From labelled windows to what the network is to be taught, and what it has inputs for."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.cases import Case
from ns_reasoner_ros.evaluation.scoring import same_answer
from ns_reasoner_ros.language.requests import refusal_of
from ns_reasoner_ros.learned.arrays import Array, principal_axes
from ns_reasoner_ros.learned.hostr.card import AnswersCard, Head, TaughtQuestion, pieces_of
from ns_reasoner_ros.learned.hostr.tracks import OWN_TRAITS, InputLayout, Looks, Room, WatchedWindow, terms_of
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
    """A labelled case with the window that it is about."""

    case: Case
    answer: str
    world: World
    watched: WatchedWindow


def group_cases(cases: Iterable[Case]) -> list[list[Case]]:
    """Cases by question, less those that cannot be learned. It needs no recording, so it comes first."""
    groups: dict[Gist, list[Case]] = {}
    for case in cases:
        if refusal := refusal_of(case.to_question()):
            raise ReasonerError(f'Correct the case "{case.id}": {refusal.reason}')
        choices = case.choices or ()
        if choices and case.answer and not any(same_answer(case.answer, choice) for choice in choices):
            raise ReasonerError(f'Correct the case "{case.id}": its answer is not among its choices')
        if (case.answer or "").strip() and not case.suppose:
            groups.setdefault(gist_of(case.question), []).append(case)
    if sum(map(len, groups.values())) > MAX_CASES:
        raise ReasonerError(f"There are over {MAX_CASES} labelled cases. Train on a part of them.")
    return _learnable(list(groups.values()))


def _learnable(groups: Sequence[list[Case]]) -> list[list[Case]]:
    kept, faults = [], []
    for group in groups:
        question, answer = group[0].question, group[0].answer or ""
        if len(group) < MIN_CASES:
            faults.append(f'"{question}" has only {len(group)} of the {MIN_CASES} cases that it needs')
        elif all(same_answer(case.answer or "", answer) for case in group):
            faults.append(f'"{question}" always has the answer "{answer}"')
        else:
            kept.append(group)
    if not kept:
        fault = faults[0] if faults else 'no case has an "answer" and no "suppose"'
        raise ReasonerError(f"There is nothing to learn: {fault}. Label more cases.")
    for fault in faults:
        logger.warning("Left out: %s.", fault)
    return kept


def examples_of(labelled: Iterable[tuple[Case, World]], settings: AnswerSettings) -> list[list[Example]]:
    """Examples by question. A window that was not all watched is left out, as `ask` would not answer it."""
    windows: dict[tuple[World, object], WatchedWindow] = {}
    found: dict[int, Example] = {}
    for case, world in labelled:
        try:
            if (world, case.window) not in windows:
                windows[world, case.window] = WatchedWindow(world.snapshot(), case.to_question(), settings)
        except NoAnswerError as error:
            logger.warning('Left out the case "%s": %s.', case.id, error.reason.partition(";")[0])
            continue
        found[id(case)] = Example(case, (case.answer or "").strip(), world, windows[world, case.window])
    groups = group_cases(example.case for example in found.values())
    return [[found[id(case)] for case in group] for group in groups]


def card_for(groups: Sequence[Sequence[Example]], seed: int) -> AnswersCard:
    """The card of a model for these examples, before it is calibrated."""
    questions = [_taught_question(group) for group in groups]
    choices = {choice for group in groups for example in group for choice in example.case.choices or ()}
    choices |= {answer for taught in questions if taught.head == "choice" for answer in taught.answers}
    answers = {answer for taught in questions if taught.head == "open" for answer in taught.answers}
    return AnswersCard(
        seed=seed,
        senses=_input_layout(list(dict.fromkeys(example.watched for group in groups for example in group))),
        lessons=tuple(questions),
        words=tuple(sorted({word for taught in questions for word in taught.words})),
        answers=tuple(sorted(answers)),
        pieces=tuple(sorted({piece for choice in choices for piece in pieces_of(choice)})),
    )


def _taught_question(group: Sequence[Example]) -> TaughtQuestion:
    question, answers = group[0].case.question.strip(), list[str]()
    for answer in sorted({example.answer for example in group}, reverse=True):  # Lower case goes first.
        if not any(same_answer(answer, text) for text in answers):
            answers.append(answer)
    head: Head = "choice" if any(example.case.choices for example in group) else "open"
    asks_how_many = not _COUNTING_WORDS.isdisjoint(gist_of(question))
    are_counts = (example.answer.isdecimal() and float(example.answer) <= MAX_COUNT for example in group)
    if asks_how_many and all(are_counts):
        head, answers = "count", [str(count) for count in range(max(map(int, answers)) + 2)]
    if head == "open":
        _warn_of_rare_answers(group, answers)
    durations = [round(example.watched.duration_sec, 2) for example in group]
    return TaughtQuestion(
        question=question,
        words=gist_of(question),
        head=head,
        answers=tuple(answers),
        shortest_sec=min(durations),
        longest_sec=max(durations),
        cases=len(group),
        labels=tuple(sorted(set.intersection(*(example.watched.labels for example in group)))),
    )


def _warn_of_rare_answers(group: Sequence[Example], answers: Sequence[str]) -> None:
    """A slip such as "yse" or "Y" would be taught as an answer of its own."""
    for answer in answers:
        cases = [example.case for example in group if same_answer(example.answer, answer)]
        if len(cases) < _FEW_CASES:
            ids = ", ".join(str(case.id) for case in cases)
            logger.warning('The answer "%s" is too rare to learn (case %s). Is it a slip?', answer, ids)


def naming_of(card: AnswersCard) -> Array:
    """(traits, outputs): 1 where an open answer or a piece of a choice says a label or an attribute."""
    rows = [[False] * card.output_width] * OWN_TRAITS
    for term in card.senses.terms:
        value = term.partition("=")[2]
        answers = (same_answer(text, value) for text in card.answers)
        rows.append([False, *answers, *np.isin(card.pieces, pieces_of(value))])
    rows += [[False] * card.output_width] * card.senses.view_width
    return np.array(rows, np.float32)


def _input_layout(windows: Sequence[WatchedWindow]) -> InputLayout:
    terms = Counter(term for watched in windows for entity in watched.entities for term in terms_of(entity))
    predicates = Counter(word for watched in windows for word in watched.rows)
    filled = [watched for watched in windows if watched.numbers]
    if not filled:
        raise ReasonerError("Nothing was seen in any case's window. Check the recordings and the vocabulary.")
    return InputLayout(
        terms=tuple(sorted(term for term, _ in terms.most_common(_MAX_TERMS))),
        predicates=tuple(sorted(word for word, _ in predicates.most_common(_MAX_PREDICATES))),
        has_boxes=all(any(map(watched.sightings, watched.entities)) for watched in filled),
        has_empty_scenes=len(filled) < len(windows),
        room=_room(filled),
        looks=_looks(filled, WatchedWindow.appearances),
        views=_looks(filled, WatchedWindow.views),
    )


def _room(windows: Sequence[WatchedWindow]) -> Room | None:
    points = [
        position
        for watched in windows
        for entity in watched.entities
        for position in (entity.position, *(seen.position for seen in watched.sightings(entity)))
        if position
    ]
    frames = {watched.context.snapshot.frame_id for watched in windows}
    if not points:
        return None
    if len(frames) > 1:
        logger.warning("The recordings have their positions in different frames, so only boxes are read.")
        return None
    radius = max(float(np.std(points, axis=0).max()), 0.01)
    return Room(frame_id=frames.pop(), centre=np.mean(points, axis=0).tolist(), radius=radius)


def _looks(
    windows: Sequence[WatchedWindow], of: Callable[[WatchedWindow, Entity], Sequence[Appearance]]
) -> Looks | None:
    seen = [[look for entity in watched.entities for look in of(watched, entity)] for watched in windows]
    models = Counter(look.model for looks in seen for look in looks)
    if not models:
        return None
    ((model, count),) = models.most_common(1)
    vectors = [look.vector for looks in seen for look in looks if look.model == model]
    mean, axes = principal_axes(vectors[:: 1 + count // _MAX_LOOKS_SAMPLED], _LOOK_AXES)
    is_needed = all(any(look.model == model for look in looks) for looks in seen)
    return Looks(model=model, mean=mean.round(5).tolist(), axes=axes.round(4).tolist(), is_needed=is_needed)
