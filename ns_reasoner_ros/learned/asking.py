"""Decides which questions go to a learned answerer. No network is loaded until one does."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ns_reasoner_ros.language.asking import refusal_of, unanswered
from ns_reasoner_ros.learned.hostr.wordings import Wordings, read_wordings
from ns_reasoner_ros.learned.settings import EstimateSettings
from ns_reasoner_ros.reasoning.answer import Answer, Cause, Method, Question
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.reasoning.values import NoAnswerError
from ns_reasoner_ros.world.world import World

if TYPE_CHECKING:
    from ns_reasoner_ros.learned.graph2seq.executor.runner import GraphExecutor
    from ns_reasoner_ros.learned.hostr.answerer import TaughtAnswerer


class Estimator:
    def __init__(self, settings: EstimateSettings, answers: AnswerSettings) -> None:
        self._settings, self._answers = settings, answers
        self._folder = Path(settings.trained_model).expanduser()
        self._wordings = read_wordings(self._folder) if settings.trained_model else Wordings({})

    def answer(self, world: World, question: Question, exact: Callable[[Question], Answer]) -> Answer:
        """`exact` gives the answer that there would be with no learned answerer."""
        if question.suppose or not (self._wordings or self._settings.graph_executor != "never"):
            return exact(question)
        if refusal := refusal_of(question):
            return refusal
        taught, narrowing = self._wordings.find_with_window(question.text)
        if taught:
            try:
                return self._taught.answer(
                    world.snapshot(), replace(question, text=taught), self._answers, narrowing
                )
            except NoAnswerError as error:
                return replace(unanswered(error), method=Method.LEARNED)
        answer = exact(question)
        if self._wants_graph(answer):
            return self._graph.answer(world.snapshot(), question, answer, self._answers) or answer
        return answer

    def _wants_graph(self, answer: Answer) -> bool:
        """A network cannot make up for a camera that was not watching, or for a thing not looked for."""
        mode = self._settings.graph_executor
        if mode == "never" or not answer.program or answer.method:
            return False
        is_open = answer.cause in (None, Cause.BAD_REQUEST, Cause.FALSE_PREMISE, Cause.LOW_CONFIDENCE)
        return is_open and (mode == "always" or not answer.answer)

    @cached_property
    def _taught(self) -> "TaughtAnswerer":
        from ns_reasoner_ros.learned.hostr.answerer import TaughtAnswerer

        return TaughtAnswerer(self._folder)

    @cached_property
    def _graph(self) -> "GraphExecutor":
        from ns_reasoner_ros.learned.graph2seq.executor.runner import GraphExecutor

        return GraphExecutor(self._settings.executor_model)
