"""From a World and a request to an answer, a check, a prediction or a plan. No World is changed or kept.

A question's whole way is in `_Request`, from the top down.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from ns_reasoner_ros.effects.results import Action, Plan, Prediction, Rollout, Verdict
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.language.choices import choose, for_choices
from ns_reasoner_ros.language.further_readings import falls_short, settles
from ns_reasoner_ros.language.lexicon import Lexicon
from ns_reasoner_ros.language.parse import parse, special_reading
from ns_reasoner_ros.language.phrases import general_phrases
from ns_reasoner_ros.language.readings import (
    AboutSteps,
    Query,
    QuestionReading,
    Supposition,
    Taught,
    WhatNext,
)
from ns_reasoner_ros.language.requests import bad_option, refusal_of
from ns_reasoner_ros.parts import Parts
from ns_reasoner_ros.procedures.procedure import Procedure, ProcedureInUse
from ns_reasoner_ros.procedures.results import ProcedureCheck
from ns_reasoner_ros.reasoning.answer import Answer, Cause, Method, Question, Status
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.reasoning.conclusion import conclude, doubted, sentence, unanswered
from ns_reasoner_ros.reasoning.english import describe
from ns_reasoner_ros.reasoning.executor import Executor, window_for
from ns_reasoner_ros.reasoning.program import Program, ProgramError
from ns_reasoner_ros.reasoning.registry import check_types
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.reasoning.summary import outcome_of
from ns_reasoner_ros.reasoning.values import NoAnswerError, NotUnderstoodError
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.world.parts import told_part
from ns_reasoner_ros.world.snapshot import Snapshot
from ns_reasoner_ros.world.world import World

if TYPE_CHECKING:
    from ns_reasoner_ros.effects.predictor import Predictor
    from ns_reasoner_ros.effects.what_if import WhatIf
    from ns_reasoner_ros.procedures.checking import CheckedRun
    from ns_reasoner_ros.procedures.request import ProcedureRequest


class Responder:
    """Answers, predicts and plans for any World, by one set of settings."""

    def __init__(self, settings: Settings, parts: Parts | None = None) -> None:
        self.settings, self._parts = settings, parts or Parts(settings)

    def with_answers(self, answers: AnswerSettings) -> "Responder":
        """One with other settings for answers, which shares the networks."""
        return Responder(self.settings.model_copy(update={"answers": answers}), self._parts)

    def prepare_effects(self) -> None:
        """Load the actions and their model now. Raises `ReasonerError` for a bad file."""
        _Request(self.settings, self._parts, World(), Question("")).predictor.lexicon()

    def answer(self, world: World, question: Question, procedure: ProcedureInUse | None = None) -> Answer:
        """Answer English, or a program in its text form. No text makes it raise."""
        return (
            refusal_of(question) or _Request(self.settings, self._parts, world, question, procedure).answer()
        )

    def check(self, world: World, procedure: Procedure, window: Question) -> ProcedureCheck:
        """The latest run in the window. Raises `ReasonerError` for a step that cannot be read."""
        return self._procedures(world, window).check(procedure)

    def runs(self, world: World, procedure: Procedure, window: Question) -> "list[CheckedRun]":
        """Every run in the window, oldest first."""
        return self._procedures(world, window).runs(procedure)

    def learn(self, world: World, window: Question) -> str:
        """The procedure that the window shows, under its text as the title."""
        return self._procedures(world, window).learn(window.text)

    def _procedures(self, world: World, window: Question) -> "ProcedureRequest":
        if problem := bad_option(window):
            raise ReasonerError(sentence(problem))
        return _Request(self.settings, self._parts, world, window).procedures(window)

    def predict(self, world: World, steps: str | Sequence[Action], question: Question) -> Prediction:
        """`question` is about the state afterwards. Its text may be empty."""
        if refusal := refusal_of(replace(question, text=question.text.strip() or "?")):
            return Prediction(Verdict(refusal.status.value), refusal.reason, cause=refusal.cause)
        request = _Request(self.settings, self._parts, world, question)
        prediction, rollouts = request.predictor.predict(steps)
        if rollouts and question.text.strip():
            return replace(prediction, answer=request.answer_after(rollouts, question.text))
        return prediction

    def plan(self, world: World, goal: Question, actor: str | None = None, *, pddl: bool = False) -> Plan:
        from ns_reasoner_ros.planning.planner import find_plan

        effects, answers = self.settings.effects, self.settings.answers
        return find_plan(world.snapshot(), goal, actor, effects, answers, pddl=pddl)


class _Request:
    def __init__(
        self,
        settings: Settings,
        parts: Parts,
        world: World,
        question: Question,
        procedure: ProcedureInUse | None = None,
    ) -> None:
        self._settings, self._parts, self._question, self._procedure = settings, parts, question, procedure
        self._snapshot, self._grounder = world.snapshot(), parts.grounder(world)
        self._window = window_for(self._snapshot, question, settings.answers)
        general_phrases()  # Loads on first use, which is not this question's time.
        self._budget = Budget(question.timeout_sec or settings.answers.timeout_sec)

    def answer(self) -> Answer:
        text, suppose = self._question.text, (self._question.suppose or "").strip()
        if not suppose:
            answer = self._answer_text(text)
            return self._by_graph_executor(answer) or answer
        try:
            # "The corridor is closed" is no step that anyone takes, but a route can keep out of it.
            lexicon = self._parts.lexicon(self._snapshot, is_supposed=True)
            if special_reading(f"{text} if {suppose}", lexicon, self._budget):
                return self._answer_text(f"{text} if {suppose}")
            return self.answer_after(self.predictor.follow(suppose), text)
        except NoAnswerError as error:
            return self._what_if.refusal(error)

    def answer_after(self, rollouts: list[Rollout], text: str) -> Answer:
        """There are several where the steps leave a choice, as "take a cup" does."""
        rollouts = self._what_if.for_each_person(rollouts, text)
        return self._what_if.agreed(rollouts, [self._answer_text(text, rollout) for rollout in rollouts])

    def _answer_text(self, text: str, rollout: Rollout | None = None) -> Answer:
        """By the first reading that has a meaning here, unless it falls short and a later one does not."""
        snapshot, afterwards = self._what_if.world_after(rollout, text) if rollout else (self._snapshot, None)
        lexicon = self._parts.lexicon(snapshot, is_supposed=rollout is not None)
        first = misread = None
        try:
            for reading in parse(text, lexicon, self._budget, afterwards=afterwards):
                answer = self._answer_reading(reading, snapshot, lexicon, rollout)
                if answer is None or answer.status is Status.NOT_UNDERSTOOD:
                    misread = misread or answer
                elif first is None:
                    first = answer
                    if not falls_short(reading, answer):
                        break
                elif settles(first, reading, answer):
                    return answer
        except NoAnswerError as error:
            misread = misread if misread and error.status is Status.NOT_UNDERSTOOD else unanswered(error)
        assert first or misread
        return first or misread  # type: ignore[return-value]

    def _answer_reading(
        self, reading: QuestionReading, snapshot: Snapshot, lexicon: Lexicon, rollout: Rollout | None
    ) -> Answer | None:
        match reading.meaning:
            case Query() as query:
                answer = self._answer_query(query, snapshot, lexicon, is_supposed=rollout is not None)
                answer = self._what_if.with_names(answer, rollout) if rollout else answer
            case Taught() as taught:
                answer = self._answer_taught(taught)
            case Supposition() as supposition:
                return self._answer_supposition(supposition, rollout)
            case AboutSteps() | WhatNext() as asked:
                answer = self._answer_about_steps(asked)
            case possibility:
                answer = self._what_if.answer(possibility, rollout)
        answer = doubted(answer, reading.probability, self._settings.answers.min_confidence)
        method = Method.LEARNED if reading.is_learned else answer.method
        return replace(answer, understood_as=answer.understood_as + reading.note, method=method)

    def _answer_query(
        self, query: Query, snapshot: Snapshot, lexicon: Lexicon, *, is_supposed: bool
    ) -> Answer:
        program = for_choices(query.program) if self._question.choices else query.program
        try:
            understood_as = describe(program, check_types(program))
        except ProgramError as error:
            return unanswered(NotUnderstoodError(str(error).removesuffix(".")))
        window = self.predictor.present.context.window if is_supposed else self._window
        executor = Executor(snapshot, window, self._budget, self._grounder, query.matching)
        answer = self._run(executor, program, lexicon)
        if (
            answer.cause is Cause.NOT_WATCHING
            and snapshot.told
            and snapshot.coverage.cameras
            and not is_supposed
        ):
            # What was told does not wait for a camera.
            told = told_part(snapshot).snapshot()
            unseeing = Executor(told, replace(window, coverage=told.coverage), self._budget)
            if (second := self._run(unseeing, program, lexicon)).status is Status.ANSWERED:
                executor, answer = unseeing, second
        as_of = None if snapshot.coverage.observed == () else executor.context.window.end
        return replace(
            answer, understood_as=understood_as, program=program.text, trace=executor.trace(), as_of=as_of
        )

    def _run(self, executor: Executor, program: Program, lexicon: Lexicon) -> Answer:
        choices = self._question.choices
        try:
            value = executor.run(program)
            outcome = (
                choose(executor, value, choices, lexicon) if choices else outcome_of(executor.context, value)
            )
            return conclude(executor.context, value, outcome)
        except NoAnswerError as error:
            return unanswered(error)

    def _answer_supposition(self, supposition: Supposition, rollout: Rollout | None) -> Answer | None:
        """None if its first part is no steps after all."""
        try:
            rollouts = self._what_if.follow(supposition, rollout)
        except NotUnderstoodError as error:
            return unanswered(error) if supposition.is_marked else None
        except NoAnswerError as error:
            return self._what_if.refusal(error)
        return self.answer_after(rollouts, supposition.question)

    def _answer_taught(self, taught: Taught) -> Answer:
        question = replace(self._question, text=taught.question)
        try:
            return self._parts.taught_answerer.answer(
                self._snapshot, question, self._settings.answers, taught.narrow
            )
        except NoAnswerError as error:
            return replace(unanswered(error), method=Method.LEARNED)

    def _answer_about_steps(self, asked: AboutSteps | WhatNext) -> Answer:
        question, in_use = self._question, self._procedure
        if in_use and question.since is None and question.until is None:
            question = replace(question, since=in_use.since, until=in_use.until)
        if in_use is None or (isinstance(asked, WhatNext) and asked.who and asked.who.things.op == "named"):
            return self.procedures(self._question).estimate(asked, self.predictor)
        return self.procedures(question).answer(asked, in_use.procedure)

    def procedures(self, question: Question) -> "ProcedureRequest":
        from ns_reasoner_ros.procedures.request import ProcedureRequest

        window = window_for(self._snapshot, question, self._settings.answers)
        return ProcedureRequest(self._snapshot, window, self._grounder, question.timeout_sec)

    def _by_graph_executor(self, exact: Answer) -> Answer | None:
        """A network cannot make up for a camera that was not watching, or for a thing not looked for."""
        mode = self._settings.estimates.graph_executor
        is_open = exact.cause in (None, Cause.BAD_REQUEST, Cause.FALSE_PREMISE, Cause.LOW_CONFIDENCE)
        if (
            mode == "never"
            or (mode == "fallback" and exact.answer)
            or exact.method
            or not (is_open and exact.program)
        ):
            return None
        return self._parts.graph_executor.answer(
            self._snapshot, self._question, exact, self._settings.answers
        )

    @cached_property
    def predictor(self) -> "Predictor":
        with self._budget.paused():
            from ns_reasoner_ros.effects.predictor import Predictor

            learned = self._parts.learned_effects
        return Predictor(self._snapshot, self._window, self._budget, self._settings.effects, learned)

    @cached_property
    def _what_if(self) -> "WhatIf":
        with self._budget.paused():
            from ns_reasoner_ros.effects.what_if import WhatIf

        return WhatIf(self.predictor)
