"""Running a program: each distinct sub-program once, innermost first, leaving a trace."""

import numpy as np

import ns_reasoner_ros.reasoning.operations  # noqa: F401 (registers them)
from ns_reasoner_ros.reasoning.answer import Cause, Question, Step
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.english import listed, phrase_of
from ns_reasoner_ros.reasoning.grounding import Grounder
from ns_reasoner_ros.reasoning.operations.things import SeveralFitError
from ns_reasoner_ros.reasoning.program import Program
from ns_reasoner_ros.reasoning.registry import OPERATIONS, is_scope
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.reasoning.summary import outcome_of, summarise
from ns_reasoner_ros.reasoning.values import Events, NoAnswerError, Things, Value, WordMatching, inheriting
from ns_reasoner_ros.reasoning.window import Window
from ns_reasoner_ros.world.snapshot import Snapshot


def window_for(snapshot: Snapshot, question: Question, settings: AnswerSettings) -> Window:
    """The stretch of a snapshot's time that a question asks about."""
    coverage, columns = snapshot.coverage, snapshot.columns
    if coverage.observed is None:
        times = np.concatenate([columns.start, columns.end])
        latest = float(times[np.isfinite(times)].max(initial=question.since or 0.0))
    else:
        latest = coverage.latest
    now = latest if question.now is None else max(latest, question.now)
    return Window(
        coverage, settings, snapshot.marks, now, question.now is not None, question.since, question.until
    )


class Executor:
    """Runs type-checked programs on one snapshot. Programs run on the same executor share their steps."""

    def __init__(
        self,
        snapshot: Snapshot,
        window: Window,
        budget: Budget,
        grounder: Grounder | None = None,
        matching: WordMatching = WordMatching.EXACT,
    ) -> None:
        self.context = Context(snapshot, window, budget, grounder, matching)
        self._values: dict[Program, Value] = {}

    def run(self, program: Program) -> Value:
        """Raises `NoAnswerError` if the program has no one value."""
        while is_scope(program):
            context = self.context
            window = OPERATIONS[program.op].function(context.window, *program.args[:-1])
            if window.until is not None and window.start > window.until:
                raise NoAnswerError(
                    "the times asked about leave an empty window; widen it", Cause.BAD_REQUEST
                )
            self.context = Context(
                context.snapshot, window, context.budget, context.grounder, context.matching
            )
            self._values = {}
            program = program.child(-1)
        try:
            return self.evaluate(program)
        except SeveralFitError as several:
            return self._run_for_each(program, several.candidates)

    def trace(self) -> tuple[Step, ...]:
        return tuple(Step(step.text, summarise(self.context, value)) for step, value in self._values.items())

    def evaluate(self, program: Program) -> Value:
        """As `run` does, but "the" among several raises `SeveralFitError`."""
        if program not in self._values:
            operation = OPERATIONS[program.op]
            args = [self.evaluate(arg) if isinstance(arg, Program) else arg for arg in program.args]
            self.context.budget.check()
            value = operation.function(self.context, *args)
            inputs = [] if operation.weighs_doubt else [arg for arg in args if isinstance(arg, Value)]
            missed = value.missed or (
                args[0].missed if args and isinstance(args[0], Things | Events) else None
            )
            self._values[program] = inheriting(value, inputs).but(program=program, missed=missed)
        return self._values[program]

    def _run_for_each(self, program: Program, candidates: Things) -> Value:
        """ "The cup" among several is ambiguous only if the answer depends on which."""
        assert candidates.program is not None
        the_one = Program("the", (candidates.program,))
        known, first = self._values, None
        failure: NoAnswerError | None = None
        for number in candidates.likely():
            chosen = candidates.only([number]).but(doubt=candidates.doubt, program=the_one)
            self._values = {**known, the_one: chosen}
            try:
                value = self.run(program)
            except NoAnswerError as error:
                if error.cause in (None, Cause.TIMED_OUT):
                    raise
                failure = error
                continue
            outcome = outcome_of(self.context, value).text
            first = first or (outcome, value, self._values)
            if outcome != first[0]:
                self._values = known
                count, things = len(candidates.likely()), phrase_of(candidates, "s")
                answers = listed([f'"{first[0]}"', f'"{outcome}"'], "or")
                raise NoAnswerError.ambiguous(
                    f"there are {count} {things}, and it may be {answers}; say which"
                )
        if failure or first is None:
            raise failure or AssertionError
        _, value, self._values = first
        return value
