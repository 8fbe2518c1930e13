"""Runs a trained HOSTR network on one taught question."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.engine import Engine
from ns_reasoner_ros.inference.model_file import read_model
from ns_reasoner_ros.inference.onnx_engine import OnnxEngine
from ns_reasoner_ros.learned.estimate import Array, attended, estimate
from ns_reasoner_ros.learned.hostr.card import PART, AnswersCard, Lesson
from ns_reasoner_ros.learned.hostr.tracks import CLIPS, TICKS_IN_A_CLIP, Stretch, terms_of, tracks_of
from ns_reasoner_ros.learned.hostr.wordings import FILE_NAME, Narrowing, gist_of
from ns_reasoner_ros.reasoning.answer import Answer, Cause, Evidence, Question
from ns_reasoner_ros.reasoning.english import listed
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.reasoning.values import NoAnswerError
from ns_reasoner_ros.reasoning.window import seconds
from ns_reasoner_ros.world.facts import Span
from ns_reasoner_ros.world.snapshot import Snapshot

WINDOW_FACTOR = 2.0
"""A window may be this many times longer than the longest that was taught, or shorter than the shortest."""

_OBJECTS_SHOWN = 3


class TaughtAnswerer:
    def __init__(self, folder: Path) -> None:
        file = read_model(folder, PART, AnswersCard)
        self._folder, self._card = folder, file.card
        self._lessons = {gist_of(it.question): it for it in file.card.lessons}
        self._engine: Engine = OnnxEngine(file.path, "fp32", threads=1)

    def answer(
        self, snapshot: Snapshot, question: Question, settings: AnswerSettings, narrowing: Narrowing | None
    ) -> Answer:
        """Raises `NoAnswerError` for a window that was not watched, or is unlike those that were taught."""
        card, lesson = self._card, self._lessons.get(gist_of(question.text))
        if lesson is None:
            raise ReasonerError(
                f'{self._folder / FILE_NAME} lists "{question.text}", which the model was not taught. '
                "Delete it there, or add cases of it and train again."
            )
        if settings.min_confidence and not lesson.has_learned:
            reason = "the model did not learn this question better than a guess; label more cases of it"
            raise NoAnswerError(reason, Cause.LOW_CONFIDENCE)
        stretch = Stretch(snapshot, question, settings, narrowing)
        _check_length(stretch, lesson)
        if lack := self._lack(stretch, lesson):
            raise NoAnswerError(f"{lack}; train it on recordings like this one", Cause.NOT_LOOKED_FOR)
        reads_details = card.senses.has_boxes or card.senses.looks
        if reads_details and (doubt := stretch.context.window.looks_doubt(at_end=False)):
            raise NoAnswerError(doubt.reason, doubt.cause)
        candidates = self._candidates(lesson, question.choices)
        tracks, query = tracks_of(stretch, card.senses), card.query(lesson, stretch.duration_sec)
        stretch.context.budget.check()
        inputs = {"traits": tracks.traits, "ticks": tracks.ticks, "query": query}
        outputs = self._engine.run({name: array[None] for name, array in inputs.items()})
        if lesson.head == "count" and outputs["outputs"][0, 0] > len(lesson.answers) - 0.5:
            reason = f"it is over {lesson.answers[-1]}, which is more than was taught; train on higher counts"
            raise NoAnswerError(reason, Cause.LOW_CONFIDENCE)
        chances = lesson.calibration.chances(card.scores(lesson, candidates, outputs["outputs"][0]))
        evidence = list(_evidence(stretch, outputs["attention"][0]))
        answer = estimate(
            stretch.context,
            dict(zip(candidates, chances.tolist(), strict=True)),
            question.choices,
            _grounds(stretch, lesson, evidence),
            evidence,
        )
        return replace(answer, understood_as=lesson.question)

    def _candidates(self, lesson: Lesson, choices: tuple[str, ...]) -> tuple[str, ...]:
        if lesson.head != "choice" or not choices:
            return lesson.answers
        choices = tuple(dict.fromkeys(choices))
        for choice, reader in zip(choices, self._card.readers(lesson, choices), strict=True):
            if not reader.any():
                reason = f'no word of the choice "{choice}" was taught; leave it out, or train with it'
                raise NoAnswerError(reason, Cause.NOT_LOOKED_FOR)
        return choices

    def _lack(self, stretch: Stretch, lesson: Lesson) -> str | None:
        """What every taught case had, and this window has not."""
        senses, entities = self._card.senses, stretch.entities
        if not entities:
            may_be_empty = senses.has_empty_scenes and not lesson.labels
            return None if may_be_empty else "nothing was seen, unlike in every taught case"
        if set(senses.terms).isdisjoint(next(terms_of(it)) for it in entities):
            return "the model was taught on none of the things that are here"
        if missing := sorted(set(lesson.labels) - stretch.labels):
            return f"no {listed(missing, 'or')} was seen, unlike in every taught case"
        if senses.has_boxes and not any(map(stretch.sightings, entities)):
            return "the model reads sightings, and there are none"
        if senses.room and senses.room.frame_id != stretch.context.snapshot.frame_id:
            return "the model was taught with positions in another frame"
        for looks, of in ((senses.looks, stretch.appearances), (senses.views, stretch.views)):
            if (
                looks
                and looks.is_needed
                and not any(looks.can_read(seen) for it in entities for seen in of(it))
            ):
                return f"the model reads appearances from {looks.model}, and there are none"
        return None


def _check_length(stretch: Stretch, lesson: Lesson) -> None:
    if not lesson.shortest_sec / WINDOW_FACTOR <= stretch.duration_sec <= lesson.longest_sec * WINDOW_FACTOR:
        taught = " to ".join(dict.fromkeys(map(seconds, (lesson.shortest_sec, lesson.longest_sec))))
        raise NoAnswerError(
            f"this question was taught on windows of {taught}, not {seconds(stretch.duration_sec)}; "
            'give "since", or end it with words such as "in the last 30 seconds"',
            Cause.BAD_REQUEST,
        )


def _evidence(stretch: Stretch, attention: Array) -> Iterator[Evidence]:
    """The objects that had most attention, each in the clip where it had most. `attention` is by tick."""
    by_clip = attention[: len(stretch.numbers)].reshape(-1, CLIPS, TICKS_IN_A_CLIP).sum(2)
    edges = stretch.edges[::TICKS_IN_A_CLIP].tolist()
    for place in np.argsort(-by_clip.sum(1), kind="stable")[:_OBJECTS_SHOWN]:
        clip = by_clip[place].argmax()
        span = Span(edges[clip], edges[clip + 1])
        yield attended(stretch.context, stretch.numbers[place], float(by_clip[place].sum()), span)


def _grounds(stretch: Stretch, lesson: Lesson, evidence: list[Evidence]) -> str:
    context, (start, end) = stretch.context, stretch.span
    grounds = f"for {seconds(start)} to {seconds(end)}, by a model taught on {lesson.cases} cases"
    places = [
        f"{context.name(context.snapshot.index.numbers[it.fact.subject])} from {seconds(it.fact.start or 0)}"
        for it in evidence
    ]
    return f"{grounds}, which attended most to {listed(list(dict.fromkeys(places)))}" if places else grounds
