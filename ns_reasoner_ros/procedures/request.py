"""One request about a procedure: to check it, to ask about its steps, or to learn it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.language.lexicon import Lexicon
from ns_reasoner_ros.language.meanings import ANY_PERSON, THEY
from ns_reasoner_ros.language.readings import AboutSteps, WhatNext
from ns_reasoner_ros.language.references import resolved
from ns_reasoner_ros.procedures.checking import CheckedRun, check_runs
from ns_reasoner_ros.procedures.learning import learned_procedure
from ns_reasoner_ros.procedures.procedure import Procedure
from ns_reasoner_ros.procedures.reading import read_stages
from ns_reasoner_ros.procedures.results import ProcedureCheck, ProcedureStatus
from ns_reasoner_ros.procedures.step_answers import answer_about, in_words
from ns_reasoner_ros.reasoning.answer import Answer, Cause, Method, Status
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.reasoning.conclusion import sentence, too_unsure, unanswered
from ns_reasoner_ros.reasoning.executor import Executor
from ns_reasoner_ros.reasoning.grounding import Grounder
from ns_reasoner_ros.reasoning.values import NoAnswerError
from ns_reasoner_ros.reasoning.window import Window
from ns_reasoner_ros.world.snapshot import Snapshot

if TYPE_CHECKING:
    from ns_reasoner_ros.effects.predictor import Predictor

_QUESTIONS_OF_TIME = 5
"""A check is many questions, and may take as long as this many."""
_EARLIER_RUNS = 10
_NEXT_STEP = AboutSteps("which", "next")


class ProcedureRequest:
    """All that is asked about procedures, on one snapshot and one window."""

    def __init__(
        self, snapshot: Snapshot, window: Window, grounder: Grounder | None, timeout_sec: float | None
    ) -> None:
        self._lexicon = Lexicon.of(snapshot)
        self._budget = Budget(timeout_sec or _QUESTIONS_OF_TIME * window.settings.timeout_sec)
        self._executor = Executor(snapshot, window, self._budget, grounder)

    def check(self, procedure: Procedure) -> ProcedureCheck:
        """The latest run, with a word on those before it."""
        with _as_refusal():
            *earlier, last = (run.check for run in self._runs(procedure, 1 + _EARLIER_RUNS))
        if not earlier:
            return last
        good = sum(check.status is ProcedureStatus.FOLLOWED for check in earlier)
        return replace(
            last, reason=f"{last.reason} Of the {len(earlier)} before this run, {good} went right."
        )

    def runs(self, procedure: Procedure) -> list[CheckedRun]:
        with _as_refusal():
            return self._runs(procedure, 0)

    def learn(self, title: str) -> str:
        with _as_refusal():
            return learned_procedure(self._executor, self._lexicon, title)

    def answer(self, asked: AboutSteps | WhatNext, procedure: Procedure) -> Answer:
        about = asked if isinstance(asked, AboutSteps) else _NEXT_STEP
        try:
            answer = answer_about(self._runs(procedure, 1)[0].check, about, self._executor.context)
        except NoAnswerError as error:
            answer = unanswered(error)
        except ReasonerError as error:  # A word that a former world knew.
            answer = Answer(Status.UNKNOWN, str(error), cause=Cause.BAD_REQUEST)
        if isinstance(asked, WhatNext):
            reason = f"This is an estimate, by the procedure. {answer.reason}"
            answer = replace(answer, reason=reason, method=Method.ESTIMATED)
        return self._finished(answer, in_words(about))

    def estimate(self, asked: AboutSteps | WhatNext, predictor: "Predictor") -> Answer:
        """With no procedure, only what comes next can be asked."""
        from ns_reasoner_ros.procedures.estimating import estimate_next

        if isinstance(asked, AboutSteps) and asked != _NEXT_STEP:
            reason = "No procedure has been checked; run `check` first, or give `ask` one with --procedure."
            return self._finished(Answer(Status.UNKNOWN, reason, cause=Cause.BAD_REQUEST), in_words(asked))
        who = asked.who.things if isinstance(asked, WhatNext) and asked.who else THEY
        try:
            answer = estimate_next(self._executor, ANY_PERSON if who == THEY else resolved(who), predictor)
        except NoAnswerError as error:
            answer = replace(unanswered(error), method=Method.ESTIMATED)
        return self._finished(answer, "What is likely to be done next")

    def _runs(self, procedure: Procedure, latest: int) -> list[CheckedRun]:
        stages = read_stages(procedure, self._lexicon, self._budget)
        return check_runs(procedure.contents, stages, self._executor, latest=latest)

    def _finished(self, answer: Answer, understood_as: str) -> Answer:
        context = self._executor.context
        if answer.status is Status.ANSWERED and answer.confidence < context.settings.min_confidence:
            answer = too_unsure(answer)
        as_of = None if context.snapshot.coverage.observed == () else context.window.end
        return replace(answer, understood_as=understood_as, as_of=as_of)


@contextmanager
def _as_refusal() -> Iterator[None]:
    try:
        yield
    except NoAnswerError as error:
        raise ReasonerError(sentence(error.reason)) from error
