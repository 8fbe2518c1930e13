"""From a goal in English to checked steps."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import Any

from ns_reasoner_ros.effects.differences import assuming
from ns_reasoner_ros.effects.models import Clause
from ns_reasoner_ros.effects.naming import condition_of, name_of, worded
from ns_reasoner_ros.effects.predictor import Predictor
from ns_reasoner_ros.effects.results import Action, Plan, RefusalError, Rollout, Verdict, verdict_on
from ns_reasoner_ros.effects.settings import EffectSettings
from ns_reasoner_ros.effects.state import HOLDING, State
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.language.parse import Expected, parse, parse_phrase
from ns_reasoner_ros.language.requests import refusal_of
from ns_reasoner_ros.planning.goals import Goal, GoalReader
from ns_reasoner_ros.planning.obstacles import Obstacles
from ns_reasoner_ros.planning.plansys import PlanSysTask
from ns_reasoner_ros.planning.scope import Scope, scope_of
from ns_reasoner_ros.reasoning.answer import AssumptionKind, Cause, Condition, Question
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.reasoning.conclusion import sentence
from ns_reasoner_ros.reasoning.english import capitalised, listed
from ns_reasoner_ros.reasoning.executor import window_for
from ns_reasoner_ros.reasoning.operations.things import BY_ID
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.reasoning.values import NoAnswerError, NotUnderstoodError
from ns_reasoner_ros.world.snapshot import Snapshot

MAX_THINGS = 30
MAX_GROUND_ACTIONS = 30_000

_OWN_ENGINE = "clingo"
_PLANNING = threading.Lock()
"""unified-planning is not safe to share between threads."""


@cache
def load_planner() -> None:
    """It takes seconds, which are no request's time."""
    import ns_reasoner_ros.planning.engine
    import ns_reasoner_ros.planning.task  # noqa: F401


def find_plan(
    snapshot: Snapshot,
    request: Question,
    actor: str | None,
    effects: EffectSettings,
    answers: AnswerSettings,
    *,
    pddl: bool = False,
) -> Plan:
    """`request.text` is the goal."""
    if not request.text.strip():
        reason = 'the goal is empty; try "the cup is in the box"'
        return Plan(Verdict.NOT_UNDERSTOOD, sentence(reason), cause=Cause.BAD_REQUEST)
    if refusal := refusal_of(request):
        return Plan(
            Verdict(refusal.status.value), refusal.reason.replace("question", "goal"), cause=refusal.cause
        )
    timeout_sec = request.timeout_sec or effects.plan_timeout_sec
    budget, window = Budget(timeout_sec), window_for(snapshot, request, answers)
    planning = _Planning(Predictor(snapshot, window, budget, effects), pddl)
    try:
        return planning.run(request.text, actor)
    except NoAnswerError as error:
        reason = error.reason
        if error.cause is Cause.TIMED_OUT:
            remedy = "allow more time, or split the goal"
            reason = f"no plan was shown to be the shortest in {timeout_sec:g} s; {remedy}"
        unmet = error.unmet if isinstance(error, RefusalError) else None
        return replace(
            planning.so_far, status=verdict_on(error), reason=sentence(reason), cause=error.cause, unmet=unmet
        )


class _Planning:
    def __init__(self, predictor: Predictor, pddl: bool) -> None:
        self._predictor, self._simulator, self._pddl = predictor, predictor.simulator, pddl
        self.so_far = Plan(Verdict.UNKNOWN, "", as_of=predictor.present.as_of)

    def run(self, text: str, actor: str | None) -> Plan:
        predictor, start = self._predictor, self._simulator.begin()
        if actor and actor not in start.state.entities:
            if not (phrase := parse_phrase(actor, predictor.lexicon(), predictor.budget)):
                raise NotUnderstoodError(f'I cannot read "{actor}" as a person or a thing')
            actor = predictor.one(start, phrase)
        goal = GoalReader(self._simulator).read(
            parse(text, predictor.lexicon(), predictor.budget, Expected.GOAL),
            actor or predictor.present.robot,
        )
        self.so_far = replace(self.so_far, understood_as=capitalised(self._described(goal)))
        if self._pddl:
            self._export(goal)
        if not (is_met := self._is_met(goal, start.state)):
            self._check_nesting(goal)
        Obstacles(goal, self._simulator).check()
        steps = [] if is_met else self._solve(goal)
        try:
            rollout = self._checked(goal, self._tidied(goal, steps))
        except RefusalError as error:
            reason = f"the planner's steps fail in the simulator, where {error.reason}; split the goal"
            raise NoAnswerError(reason, Cause.BAD_REQUEST) from error
        for unsure in goal.unsure:
            rollout = rollout.assuming(AssumptionKind.NEVER_OBSERVED, Condition(unsure))
        reason = f"it takes {len(steps)} step{'s' * (len(steps) > 1)}" if steps else "the goal holds already"
        return replace(
            self.so_far,
            status=Verdict.OK,
            reason=sentence(f"{reason} ({assuming(rollout)})" if rollout.assumptions else reason),
            steps=self._readable(rollout.steps),
            confidence=round(min(goal.confidence, rollout.confidence), 4),
            assumptions=rollout.assumptions,
        )

    def _described(self, goal: Goal) -> str:
        state, library = self._simulator.present.state, self._simulator.library

        def text_of(clause: Clause) -> str:
            self._simulator.check_time()
            return condition_of(clause, state, library).text

        def told(option: tuple[Clause, ...]) -> str:
            return listed([text_of(clause) for clause in option])

        return "; ".join(filter(None, (", or ".join(map(told, options)) for options in goal.requirements)))

    def _is_met(self, goal: Goal, state: State) -> bool:
        is_known = self._simulator.judge.is_known
        return all(
            any(all(is_known(state, clause) for clause in option) for option in each)
            for each in goal.requirements
        )

    def _check_nesting(self, goal: Goal) -> None:
        """Before all that works its way down through what carries a thing."""
        state = self._simulator.present.state
        for thing in dict.fromkeys(
            each for clause in goal.clauses for each in (clause.subject, clause.object)
        ):
            if thing and (depth := self._simulator.depth_of(state, thing)) > MAX_THINGS:
                reason = (
                    f"{name_of(state, thing)} is in or on {depth} things, and a plan can have {MAX_THINGS}"
                )
                raise NoAnswerError(reason, Cause.BAD_REQUEST)

    def _scope(self, goal: Goal) -> Scope:
        scope = scope_of(goal, self._simulator)
        ground = sum(len(scope.things) ** len(model.participants) for model in scope.models)
        if len(scope.things) > MAX_THINGS or ground > MAX_GROUND_ACTIONS:
            limit = f"a plan can have {MAX_THINGS} things and {MAX_GROUND_ACTIONS} possible steps"
            raise NoAnswerError(
                f"the goal involves {len(scope.things)} things, and {limit}; split it", Cause.BAD_REQUEST
            )
        return scope

    def _solve(self, goal: Goal) -> list[Action]:
        scope = self._scope(goal)
        with self._environment() as environment:
            return self._ask_the_planner(goal, scope, environment)

    @contextmanager
    def _environment(self) -> Iterator[Any]:
        """A new one each time, because one keeps every expression that was ever made in it."""
        budget = self._predictor.budget
        with budget.paused():
            load_planner()
        from unified_planning.environment import Environment

        if not _PLANNING.acquire(timeout=min(budget.left_sec, threading.TIMEOUT_MAX)):
            raise NoAnswerError("", Cause.TIMED_OUT)
        try:
            environment = Environment()
            environment.credits_stream = None
            yield environment
        finally:
            _PLANNING.release()

    def _export(self, goal: Goal) -> None:
        self._check_nesting(goal)
        task = PlanSysTask(goal, self._scope(goal), self._simulator)
        self.so_far = replace(self.so_far, domain=task.domain(), problem=task.problem())

    def _ask_the_planner(self, goal: Goal, scope: Scope, environment: Any) -> list[Action]:
        from unified_planning.engines import PlanGenerationResultStatus as Status

        from ns_reasoner_ros.planning.task import Task

        settings = self._predictor.settings
        task = Task(goal, scope, self._simulator, environment)
        with _engine(environment, settings) as engine:
            engine.skip_checks = settings.planner == _OWN_ENGINE
            result = engine.solve(task.problem, timeout=self._predictor.budget.left_sec)
        if result.plan is not None:
            return task.steps_of(result.plan)
        if result.status is Status.TIMEOUT:
            raise NoAnswerError("", Cause.TIMED_OUT)
        if result.status in (Status.UNSOLVABLE_PROVEN, Status.UNSOLVABLE_INCOMPLETELY):
            bound = (
                f" within {settings.max_steps} steps (effects.max_steps)"
                if settings.planner == _OWN_ENGINE
                else ""
            )
            raise RefusalError(f"no order of the known actions brings all of it about{bound}")
        raise ReasonerError(
            f'The planner "{settings.planner}" ended with {result.status.name}. Try "{_OWN_ENGINE}".'
        )

    def _checked(self, goal: Goal, steps: list[Action]) -> Rollout:
        rollout = self._simulator.begin()
        for action in steps:
            rollout = self._simulator.step(rollout, action)
        if not self._is_met(goal, rollout.state):
            raise RefusalError("they do not reach the goal")
        found = (
            self._simulator.judge.judge(rollout.state, clause)
            for clause in goal.clauses
            if clause.subject in rollout.state.entities
        )
        return replace(rollout, confidence=min([rollout.confidence, *(finding.p for finding in found)]))

    def _tidied(self, goal: Goal, steps: list[Action]) -> list[Action]:
        """Each thing is taken as late as it can be, so that one gripper is enough wherever it can be."""
        actions = self._simulator.library.actions
        for taking in [
            step
            for step in reversed(steps)
            if any(e.word == HOLDING and e.holds for e in actions[step.verb].effects)
        ]:
            at = next(place for place, step in enumerate(steps) if step is taking)
            uses = (
                place
                for place, step in enumerate(steps)
                if place > at and set(step.entities) & set(taking.entities[:1])
            )
            for later in range(next(uses, len(steps)), at + 1, -1):
                moved = [*steps[:at], *steps[at + 1 : later], taking, *steps[later:]]
                try:
                    self._checked(goal, moved)
                except RefusalError:
                    continue
                steps = moved
                break
        return steps

    def _readable(self, steps: tuple[Action, ...]) -> tuple[Action, ...]:
        """A step whose words would not be read back as that very step names its entities by id."""
        rollout, found = self._simulator.begin(), []
        for action in steps:
            try:
                read = [
                    followed.steps[len(rollout.steps) :]
                    for followed in self._predictor.follow(action.text, rollout)
                ]
            except NoAnswerError as error:
                if error.cause is Cause.TIMED_OUT:
                    raise
                read = []
            after, model = self._simulator.step(rollout, action), self._simulator.library.actions[action.verb]
            if [[step.entities for step in each] for each in read] != [[action.entities]]:
                action = replace(
                    action,
                    text=worded(model, BY_ID + action.actor, [BY_ID + entity for entity in action.entities]),
                )
            rollout = after
            found.append(action)
        return tuple(found)


def _engine(environment: Any, settings: EffectSettings) -> Any:
    factory = environment.factory
    if settings.planner == _OWN_ENGINE:
        factory.add_engine(_OWN_ENGINE, "ns_reasoner_ros.planning.engine", "ClingoPlanner")
        return factory.OneshotPlanner(name=_OWN_ENGINE, params={"max_steps": settings.max_steps})
    if settings.planner not in factory.engines or not factory.engine(settings.planner).is_oneshot_planner():
        raise ReasonerError(
            f'The planner "{settings.planner}" is not installed. Install it, or use "{_OWN_ENGINE}".'
        )
    return factory.OneshotPlanner(name=settings.planner)
