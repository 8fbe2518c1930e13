"""clingo as a unified-planning engine: planning as satisfiability, with a proof that no plan is shorter.

The engines that come with unified-planning are under the GPL or have no build for aarch64. Here clingo does
all the searching; this file only states a problem as a logic program, in which every name is a number.
"""

import re
import time
from collections.abc import Iterable, Sequence
from typing import Any

import clingo
from unified_planning.engines import Engine, OptimalityGuarantee, PlanGenerationResult
from unified_planning.engines import PlanGenerationResultStatus as Status
from unified_planning.engines.mixins import OneshotPlannerMixin
from unified_planning.model import ProblemKind
from unified_planning.plans import ActionInstance, SequentialPlan

_FEATURES = (
    "ACTION_BASED", "FLAT_TYPING", "NEGATIVE_CONDITIONS", "DISJUNCTIVE_CONDITIONS", "EQUALITIES",
    "EXISTENTIAL_CONDITIONS", "CONDITIONAL_EFFECTS", "FORALL_EFFECTS",
)  # fmt: skip

_SHORT_PLAN, _SHORT_PLAN_CONFLICTS = 8, 3000
"""Most plans are short, and a short program is quick to state. Showing that one is too short may not be."""

# A step costs 1, as its action's first use or as a repeat. Put so, the solver finds the actions that
# every plan needs without trying them in every order.
_FRAME = """
#program step(t).
{ occurs(A, t) : action(A) } 1.
busy(t) :- occurs(_, t).
:- busy(t), t > 1, not busy(t - 1).
holds(F, t) :- added(F, t).
holds(F, t) :- holds(F, t - 1), not deleted(F, t).
done(A, t) :- occurs(A, t).
done(A, t) :- done(A, t - 1).
again(t) :- occurs(A, t), done(A, t - 1).
#program last(t).
#minimize { 1, A : done(A, t); 1, T : again(T) }.
#show occurs/2.
"""


class ClingoPlanner(Engine, OneshotPlannerMixin):
    """Finds a shortest plan of at most `max_steps`."""

    def __init__(self, max_steps: int = 24) -> None:
        Engine.__init__(self)
        OneshotPlannerMixin.__init__(self)
        self._max_steps = max_steps

    @property
    def name(self) -> str:
        return "clingo"

    @staticmethod
    def supported_kind() -> ProblemKind:
        return ProblemKind(_FEATURES, version=2)

    @staticmethod
    def supports(problem_kind: ProblemKind) -> bool:
        return set(problem_kind.features) <= set(_FEATURES)

    @staticmethod
    def satisfies(optimality_guarantee: OptimalityGuarantee) -> bool:
        return True

    def _solve(
        self, problem: Any, heuristic: Any = None, timeout: float | None = None, output_stream: Any = None
    ) -> PlanGenerationResult:
        deadline = time.monotonic() + (1e9 if timeout is None else timeout)
        program = _Program(problem).text()
        status, steps = Status.TIMEOUT, list[clingo.Symbol]()
        if self._max_steps > _SHORT_PLAN:
            status, steps = _solved(program, _SHORT_PLAN, deadline, f"--solve-limit={_SHORT_PLAN_CONFLICTS}")
        if status is not Status.SOLVED_OPTIMALLY:
            status, steps = _solved(program, self._max_steps, deadline)
        if status is not Status.SOLVED_OPTIMALLY:
            return PlanGenerationResult(status, None, self.name)
        things, make = problem.all_objects, problem.environment.expression_manager
        actions = []
        for step in steps:
            arguments = [make.ObjectExp(things[argument.number]) for argument in step.arguments]
            actions.append(ActionInstance(problem.actions[int(step.name[1:])], arguments))
        return PlanGenerationResult(status, SequentialPlan(actions, problem.environment), self.name)


def _solved(program: str, horizon: int, deadline: float, *options: str) -> tuple[Status, list[clingo.Symbol]]:
    control = clingo.Control(["--opt-strategy=usc", "--warn=none", *options])
    control.add("base", [], program + _FRAME)
    control.ground([("base", []), ("state", [clingo.Number(0)])])
    # A step at a time, since grounding cannot be interrupted.
    for step in map(clingo.Number, range(1, horizon + 1)):
        if time.monotonic() > deadline:
            return Status.TIMEOUT, []
        control.ground([("step", [step]), ("state", [step])])
    control.ground([("last", [clingo.Number(horizon)])])
    models: list[Sequence[clingo.Symbol]] = []
    with control.solve(on_model=lambda last: models.append(last.symbols(shown=True)), async_=True) as handle:
        if not handle.wait(max(0.0, deadline - time.monotonic())):
            handle.cancel()
        result = handle.get()
    if result.unsatisfiable:
        return Status.UNSOLVABLE_INCOMPLETELY, []
    if not models or not (result.exhausted or not models[-1]):
        return Status.TIMEOUT, []
    in_order = sorted(models[-1], key=lambda occurs: occurs.arguments[1])
    return Status.SOLVED_OPTIMALLY, [occurs.arguments[0] for occurs in in_order]


def _term(name: str, arguments: Iterable[str]) -> str:
    return f"{name}({','.join(arguments)})"


class _Program:
    """Each subformula gets a predicate of its own, over only the variables that it has."""

    def __init__(self, problem: Any) -> None:
        self._problem = problem
        self._objects = {thing: str(number) for number, thing in enumerate(problem.all_objects)}
        self._fluents = {fluent: f"f{number}" for number, fluent in enumerate(problem.fluents)}
        self._static = problem.get_static_fluents()
        self._variables: dict[str, str] = {}
        self._defined: dict[tuple[str, ...], str] = {}
        self._parts: dict[str, list[str]] = {"base": [], "state(t)": [], "step(t)": [], "last(t)": []}

    def text(self) -> str:
        base = self._parts["base"]
        base += [f"is({self._types(thing.type)},{number})." for thing, number in self._objects.items()]
        for atom, value in self._problem.explicit_initial_values.items():
            if value.is_true():
                base.append(self._literal(atom, "0")[0] + ".")
        for number, action in enumerate(self._problem.actions):
            self._add_action(f"a{number}", action)
        for goal in self._problem.goals:
            self._parts["last(t)"].append(f":- {_denial(self._literal(goal, 't')[0])}.")
        return "".join(f"#program {name}.\n" + "\n".join(rules) + "\n" for name, rules in self._parts.items())

    def _types(self, kind: Any) -> int:
        return int(self._problem.user_types.index(kind))

    def _variable(self, parameter: Any) -> str:
        number = self._variables.setdefault(parameter.name, str(len(self._variables)))
        return f"V{self._types(parameter.type)}_{number}"

    def _add_action(self, name: str, action: Any) -> None:
        parameters = list(map(self._variable, action.parameters))
        head, steps = _term(name, parameters), self._parts["step(t)"]

        def occurring(variables: Iterable[str]) -> str:
            """That it occurs with these of its arguments, whatever the others are."""
            used = [parameter for parameter in parameters if parameter in variables]
            atom = _term(f"{name}_{'_'.join(used)}", [*used, "t"])
            if (rule := f"{atom} :- occurs({head},t).") not in steps:
                steps.append(rule)
            return atom

        fixed = _domains(parameters)
        for condition in action.preconditions:
            literal, variables = self._literal(condition, "t-1")
            if "t-1" in literal:
                steps.append(f":- {occurring(variables)}, {_denial(literal)}.")
            else:
                fixed.append(literal)
        self._parts["base"].append(f"action({head}) :- {', '.join([*fixed, '#true'])}.")
        for effect in action.effects:
            own = list(map(self._argument, effect.fluent.args))
            literal, variables = self._literal(effect.condition, "t-1")
            body = [occurring([*own, *variables]), literal, *_domains(map(self._variable, effect.forall))]
            atom = _term(self._fluents[effect.fluent.fluent()], own)
            change = "added" if effect.value.is_true() else "deleted"
            steps.append(f"{change}({atom},t) :- {', '.join(body)}.")

    def _argument(self, node: Any) -> str:
        if node.is_object_exp():
            return self._objects[node.object()]
        return self._variable(node.parameter() if node.is_parameter_exp() else node.variable())

    def _literal(self, node: Any, when: str) -> tuple[str, list[str]]:
        """The literal that says that the formula holds at `when`, and the variables in it."""
        if node.is_bool_constant():
            return "#true" if node.is_true() else "#false", []
        if node.is_not():
            literal, variables = self._literal(node.arg(0), when)
            return _denial(literal), variables
        if node.is_fluent_exp() or node.is_equals():
            arguments = list(map(self._argument, node.args))
            variables = [argument for argument in dict.fromkeys(arguments) if argument[0] == "V"]
            if node.is_equals():
                return "=".join(arguments), variables
            atom = _term(self._fluents[node.fluent()], arguments)
            return atom if node.fluent() in self._static else f"holds({atom},{when})", variables
        parts = [self._literal(part, "t") for part in node.args]
        bound = list(map(self._variable, node.variables())) if node.is_exists() else []
        free = list(dict.fromkeys(variable for _, own in parts for variable in own if variable not in bound))
        literals = [literal for literal, _ in parts]
        bodies = literals if node.is_or() else [", ".join(literals)]
        return _term(self._define(free, bound, bodies), [*free, when]), free

    def _define(self, free: list[str], bound: list[str], bodies: list[str]) -> str:
        """Formulas that differ only in their variables' names share one predicate."""
        names = {old: f"{old.partition('_')[0]}_n{place}" for place, old in enumerate([*free, *bound])}
        renamed = (re.sub(r"V\d+_\d+", lambda match: names[match[0]], body) for body in bodies)
        bodies = [", ".join([*_domains(names.values()), body]) for body in renamed]
        key = (str(len(free)), *bodies)
        if key not in self._defined:
            self._defined[key] = f"d{len(self._defined)}"
            head = _term(self._defined[key], [*map(names.__getitem__, free), "t"])
            self._parts["state(t)"] += [f"{head} :- {body}." for body in bodies]
        return self._defined[key]


def _domains(variables: Iterable[str]) -> list[str]:
    return [f"is({variable[1:].partition('_')[0]},{variable})" for variable in variables]


def _denial(literal: str) -> str:
    return literal[4:] if literal.startswith("not ") else f"not {literal}"
