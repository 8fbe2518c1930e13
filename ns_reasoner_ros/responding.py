"""From a World and a request to an answer, a prediction or a plan. No World is changed or kept."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

import ns_reasoner_ros.maps.route_operations  # noqa: F401 (registers them)
from ns_reasoner_ros.effects.asking import answer_any
from ns_reasoner_ros.effects.results import Action, Plan, Prediction
from ns_reasoner_ros.learned.asking import Estimator
from ns_reasoner_ros.learned.graph2seq.parser.asking import SecondReader
from ns_reasoner_ros.reasoning.answer import Answer, Question
from ns_reasoner_ros.reasoning.glossary import noun_names
from ns_reasoner_ros.reasoning.grounding import Grounder
from ns_reasoner_ros.reasoning.inflection import gerund
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.world.world import World

if TYPE_CHECKING:
    from ns_reasoner_ros.perception.recognition.noun_scores import NounScorer
    from ns_reasoner_ros.perception.recognition.phrase_scores import PhraseScorer


class Responder:
    """Networks, the simulator and the planner are loaded by the first request that needs them."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._estimator = Estimator(settings.estimates, settings.answers)
        self._second_reader = SecondReader(settings.parser, settings.inference, settings.answers)

    def with_answers(self, answers: AnswerSettings) -> "Responder":
        """One with other settings for answers, which shares the text model."""
        other = Responder(self.settings.model_copy(update={"answers": answers}))
        other._scorers = self._scorers
        return other

    def answer(self, world: World, question: Question) -> Answer:
        """From the first that takes it: an answerer that was taught it, the grammar, the learned parser."""

        def by_grammar(asked: Question) -> Answer:
            return answer_any(
                world, asked, self.settings.effects, self.settings.answers, self._grounder(world)
            )

        by_program = partial(self._second_reader.answer, world, ask=by_grammar)
        return self._estimator.answer(world, question, by_program)

    def predict(self, world: World, action: str | Sequence[Action], question: Question) -> Prediction:
        """`question` is about the state afterwards. Its text may be empty."""
        from ns_reasoner_ros.effects.what_if import WhatIf

        effects, answers = self.settings.effects, self.settings.answers
        return WhatIf(world.snapshot(), question, effects, answers, self._grounder(world)).predict(action)

    def plan(self, world: World, goal: Question, actor: str | None = None, *, pddl: bool = False) -> Plan:
        from ns_reasoner_ros.planning.planner import find_plan

        effects, answers = self.settings.effects, self.settings.answers
        return find_plan(world.snapshot(), goal, actor, effects, answers, pddl=pddl)

    def _grounder(self, world: World) -> Grounder | None:
        if not world.snapshot().appearances:
            return None
        from ns_reasoner_ros.perception.grounding import AppearanceGrounder, Words

        return AppearanceGrounder(world, *self._scorers, Words(gerund, noun_names))

    @cached_property
    def _scorers(self) -> "tuple[PhraseScorer, NounScorer]":
        from ns_reasoner_ros.perception.recognition.noun_scores import NounScorer
        from ns_reasoner_ros.perception.recognition.phrase_scores import PhraseScorer

        phrases = PhraseScorer(self.settings.inference)
        return phrases, NounScorer(phrases)
