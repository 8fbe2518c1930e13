"""Runs a trained HOSTR network on one taught question."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.inference.engine import Engine
from ns_reasoner_ros.inference.model_file import read_model
from ns_reasoner_ros.inference.onnx_engine import OnnxEngine
from ns_reasoner_ros.learned.arrays import Array
from ns_reasoner_ros.learned.estimate import attended, estimate
from ns_reasoner_ros.learned.hostr.card import PART, AnswersCard, TaughtQuestion
from ns_reasoner_ros.learned.hostr.tracks import CLIPS, TICKS_IN_A_CLIP, WatchedWindow, terms_of, tracks_of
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
    """Answers the questions that a folder's model was taught."""

    def __init__(self, folder: Path) -> None:
        file = read_model(folder, PART, AnswersCard)
        self._folder, self._card = folder, file.card
        self._questions = {gist_of(taught.question): taught for taught in file.card.lessons}
        self._engine: Engine = OnnxEngine(file.path, "fp32", threads=1)

    def answer(
        self, snapshot: Snapshot, question: Question, settings: AnswerSettings, narrowing: Narrowing | None
    ) -> Answer:
        """Raises `NoAnswerError` for a window that was not watched, or is unlike those that were taught."""
        card, taught = self._card, self._questions.get(gist_of(question.text))
        if taught is None:
            raise ReasonerError(
                f'{self._folder / FILE_NAME} lists "{question.text}", which the model was not taught. '
                "Delete it there, or add cases of it and train again."
            )
        if settings.min_confidence and not taught.has_learned:
            reason = "the model did not learn this question better than a guess; label more cases of it"
            raise NoAnswerError(reason, Cause.LOW_CONFIDENCE)
        watched = WatchedWindow(snapshot, question, settings, narrowing)
        _check_length(watched, taught)
        if lack := self._lack(watched, taught):
            raise NoAnswerError(f"{lack}; train it on recordings like this one", Cause.NOT_LOOKED_FOR)
        reads_details = card.senses.has_boxes or card.senses.looks
        if reads_details and (doubt := watched.context.window.looks_doubt(at_end=False)):
            raise NoAnswerError(doubt.reason, doubt.cause)
        candidates = self._candidates(taught, question.choices)
        tracks, query = tracks_of(watched, card.senses), card.query(taught, watched.duration_sec)
        watched.context.budget.check()
        inputs = {"traits": tracks.traits, "ticks": tracks.ticks, "query": query}
        outputs = self._engine.run({name: array[None] for name, array in inputs.items()})
        if taught.head == "count" and outputs["outputs"][0, 0] > len(taught.answers) - 0.5:
            reason = f"it is over {taught.answers[-1]}, which is more than was taught; train on higher counts"
            raise NoAnswerError(reason, Cause.LOW_CONFIDENCE)
        chances = taught.calibration.chances(card.scores(taught, candidates, outputs["outputs"][0]))
        evidence = list(_evidence(watched, outputs["attention"][0]))
        chance_of = dict(zip(candidates, chances.tolist(), strict=True))
        grounds = _grounds(watched, taught, evidence)
        answer = estimate(watched.context, chance_of, question.choices, grounds, evidence)
        return replace(answer, understood_as=taught.question)

    def _candidates(self, taught: TaughtQuestion, choices: tuple[str, ...]) -> tuple[str, ...]:
        if taught.head != "choice" or not choices:
            return taught.answers
        choices = tuple(dict.fromkeys(choices))
        for choice, reader in zip(choices, self._card.readers(taught, choices), strict=True):
            if not reader.any():
                reason = f'no word of the choice "{choice}" was taught; leave it out, or train with it'
                raise NoAnswerError(reason, Cause.NOT_LOOKED_FOR)
        return choices

    def _lack(self, watched: WatchedWindow, taught: TaughtQuestion) -> str | None:
        """What every taught case had, and this window has not."""
        layout, entities = self._card.senses, watched.entities
        if not entities:
            may_be_empty = layout.has_empty_scenes and not taught.labels
            return None if may_be_empty else "nothing was seen, unlike in every taught case"
        if set(layout.terms).isdisjoint(next(terms_of(entity)) for entity in entities):
            return "the model was taught on none of the things that are here"
        if missing := sorted(set(taught.labels) - watched.labels):
            return f"no {listed(missing, 'or')} was seen, unlike in every taught case"
        if layout.has_boxes and not any(map(watched.sightings, entities)):
            return "the model reads sightings, and there are none"
        if layout.room and layout.room.frame_id != watched.context.snapshot.frame_id:
            return "the model was taught with positions in another frame"
        for looks, of in ((layout.looks, watched.appearances), (layout.views, watched.views)):
            appearances = (seen for entity in entities for seen in of(entity))
            if looks and looks.is_needed and not any(map(looks.can_read, appearances)):
                return f"the model reads appearances from {looks.model}, and there are none"
        return None


def _check_length(watched: WatchedWindow, taught: TaughtQuestion) -> None:
    if not taught.shortest_sec / WINDOW_FACTOR <= watched.duration_sec <= taught.longest_sec * WINDOW_FACTOR:
        lengths = " to ".join(dict.fromkeys(map(seconds, (taught.shortest_sec, taught.longest_sec))))
        raise NoAnswerError(
            f"this question was taught on windows of {lengths}, not {seconds(watched.duration_sec)}; "
            'give "since", or end it with words such as "in the last 30 seconds"',
            Cause.BAD_REQUEST,
        )


def _evidence(watched: WatchedWindow, attention: Array) -> Iterator[Evidence]:
    """The objects that had most attention, each in the clip where it had most. `attention` is by tick."""
    by_clip = attention[: len(watched.numbers)].reshape(-1, CLIPS, TICKS_IN_A_CLIP).sum(2)
    edges = watched.edges[::TICKS_IN_A_CLIP].tolist()
    for place in np.argsort(-by_clip.sum(1), kind="stable")[:_OBJECTS_SHOWN]:
        clip = by_clip[place].argmax()
        span = Span(edges[clip], edges[clip + 1])
        yield attended(watched.context, watched.numbers[place], float(by_clip[place].sum()), span)


def _grounds(watched: WatchedWindow, taught: TaughtQuestion, evidence: list[Evidence]) -> str:
    context, (start, end) = watched.context, watched.span
    grounds = f"for {seconds(start)} to {seconds(end)}, by a model taught on {taught.cases} cases"
    facts, numbers = (piece.fact for piece in evidence), context.snapshot.index.numbers
    places = [f"{context.name(numbers[fact.subject])} from {seconds(fact.start or 0)}" for fact in facts]
    return f"{grounds}, which attended most to {listed(list(dict.fromkeys(places)))}" if places else grounds
