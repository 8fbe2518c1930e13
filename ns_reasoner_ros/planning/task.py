"""A goal as a unified-planning problem, for any engine that takes ADL."""

from collections.abc import Iterable
from itertools import combinations, count, product
from typing import Any

from unified_planning.environment import Environment
from unified_planning.model import Fluent, InstantaneousAction, Object, Problem, Variable

from ns_reasoner_ros.effects.changes import LINKS, PLACINGS
from ns_reasoner_ros.effects.geometry import OPPOSITE_WAYS
from ns_reasoner_ros.effects.judging import FULL
from ns_reasoner_ros.effects.models import ACTOR, PLACE, ActionModel, Clause, Form
from ns_reasoner_ros.effects.results import Action
from ns_reasoner_ros.effects.simulator import Simulator
from ns_reasoner_ros.effects.state import AT, CLOSED, HOLDING, IN, NEAR, ON, Atom
from ns_reasoner_ros.planning.encoding import Encoding
from ns_reasoner_ros.planning.goals import Goal
from ns_reasoner_ros.planning.scope import Scope, carried_first

Expression = Any
_Key = tuple[Form, str, str, bool]
"""A fluent: the form, word and value of its clauses, and whether they have an object."""

_WORTH_MOVING = "worth moving to"


def _at_as_near(word: str) -> str:
    return NEAR if word == AT else word


class Task(Encoding):
    """The unified-planning `problem` of a goal, and the way back from its plans to steps."""

    def __init__(self, goal: Goal, scope: Scope, simulator: Simulator, environment: Environment) -> None:
        super().__init__(goal, scope, simulator)
        self._environment, self._make = environment, environment.expression_manager
        self._type = environment.type_manager.UserType("entity")
        self._fluents: dict[_Key, Fluent] = {}
        self._numbers = count(1)
        self.problem = Problem("ns_reasoner", environment)
        self._objects = {key: Object(self._fresh_name(key), self._type, environment) for key in scope.things}
        self.problem.add_objects(self._objects.values())
        clauses = [*self._conditions, *(effect for model in scope.models for effect in model.effects)]
        self._things_may_go = any(clause.form is Form.GONE for clause in clauses)
        relations = [clause.word for clause in self._conditions if clause.object and clause.form is Form.FACT]
        self._beside = sorted(set(map(_at_as_near, relations)) & {NEAR, *OPPOSITE_WAYS})
        """The relations other than carrying that a move undoes, as far as anything asks for them."""
        self._verbs = {self._add_action(model): model.verb for model in scope.models}
        for options in goal.requirements:
            met = [[self._holds(clause, self._objects) for clause in option] for option in options]
            self.problem.add_goal(self._make.Or(list(map(self._make.And, met))))
        self._set_initial_state()

    def steps_of(self, plan: Any) -> list[Action]:
        ids = {thing.name: key for key, thing in self._objects.items()}
        steps = []
        for step in plan.actions:
            actor, *entities = (ids[argument.object().name] for argument in step.actual_parameters)
            steps.append(Action(self._verbs[step.action.name], tuple(entities), actor))
        return steps

    def _atom(self, word: str, *terms: Any, form: Form = Form.FACT, value: str = "") -> Expression:
        key = (form, word, value, len(terms) > 1)
        if key not in self._fluents:
            name = self._fresh_name(word if word == HOLDING else f"{'has' if value else 'is'} {word} {value}")
            parameters = dict.fromkeys(("x", "y")[: len(terms)], self._type)
            boolean = self._environment.type_manager.BoolType()
            self._fluents[key] = Fluent(name, boolean, None, self._environment, **parameters)
            self.problem.add_fluent(self._fluents[key], default_initial_value=False)
        return self._fluents[key](*terms)

    def _variable(self, name: str = "") -> Variable:
        return Variable(name or f"v{next(self._numbers)}", self._type, self._environment)

    def _links(self, thing: Any, carrier: Any) -> list[Expression]:
        return [self._atom(word, *carried_first(word, thing, carrier)) for word in (ON, IN, HOLDING)]

    def _link(self, thing: Any, carrier: Any) -> Expression:
        return self._make.Or(self._links(thing, carrier))

    def _shut_in(self, thing: Any, depth: int) -> Expression:
        make, around = self._make, self._variable()
        found = make.And(self._atom(IN, thing, around), self._atom(CLOSED, around))
        if depth > 1:
            found = make.Or(found, make.And(self._link(thing, around), self._shut_in(around, depth - 1)))
        return make.Exists(found, around)

    def _within(self, thing: Any, carrier: Any, depth: int = 0) -> Expression:
        make, around = self._make, self._variable()
        if (depth := depth or self._scope.depth) == 1:
            return self._link(thing, carrier)
        further = make.And(self._link(thing, around), self._within(around, carrier, depth - 1))
        return make.Or(self._link(thing, carrier), make.Exists(further, around))

    def _is_place(self, thing: Any) -> Expression:
        return self._atom(PLACE, thing, form=Form.TRAIT)

    def _is_place_of(self, place: Any, thing: Any) -> Expression:
        there = self._make.Or(self._make.Equals(thing, place), self._within(thing, place))
        return self._make.And(self._is_place(place), there)

    def _reaches(self, actor: Any, thing: Any) -> Expression:
        make, shut_in = self._make, self._shut_in(thing, self._scope.depth)
        if not self._places:
            return make.Not(shut_in)
        place = self._variable()
        elsewhere = make.And(self._is_place_of(place, thing), make.Not(self._within(actor, place)))
        return make.And(make.Not(shut_in), make.Not(make.Exists(elsewhere, place)))

    def _differ(self, terms: Iterable[Any]) -> list[Expression]:
        return [self._make.Not(self._make.Equals(one, other)) for one, other in combinations(terms, 2)]

    def _has_free_hand(self, someone: Any) -> Expression:
        make, full = self._make, []
        for hands in sorted({self._judge.hands_of(self._state, thing) for thing in self._scope.things} - {0}):
            things = [self._variable() for _ in range(hands)]
            holding = [self._atom(HOLDING, someone, thing) for thing in things]
            held = make.Exists(make.And(*holding, *self._differ(things)), *things)
            full.append(make.And(self._atom("hands", someone, form=Form.FREE_HAND, value=str(hands)), held))
        return make.Not(make.Or(full)) if full else make.TRUE()

    def _holds(self, clause: Clause, terms: dict[str, Any]) -> Expression:
        make, subject = self._make, terms[clause.subject]
        other = terms[clause.object] if clause.object else None
        if clause.form is Form.REACH:
            found = self._reaches(subject, other)
        elif clause.form is Form.FREE_HAND:
            found = self._has_free_hand(subject)
        elif clause.form is Form.EMPTY:
            full, content = self._atom(FULL, subject), self._variable()
            found = make.Not(make.Or(full, make.Exists(self._atom(IN, content, subject), content)))
        elif other is None:
            found = self._atom(clause.word, subject, form=clause.form, value=clause.value)
        else:
            found = self._atom(_at_as_near(clause.word), subject, other)
            if clause.word in (IN, AT) and self._places:
                found = make.Or(found, make.And(self._is_place(other), self._within(subject, other)))
        return found if clause.holds else make.Not(found)

    def _add_action(self, model: ActionModel) -> str:
        names = (ACTOR, *model.participants)
        parameters = {f"the_{name}": self._type for name in names}
        action = InstantaneousAction(self._fresh_name(model.verb), None, self._environment, **parameters)
        terms = dict(zip(names, action.parameters, strict=True))
        needs = [self._atom(ACTOR, terms[ACTOR], form=Form.REACH), *self._differ(terms.values())]
        if self._things_may_go:
            needs += [self._make.Not(self._atom("gone", term, form=Form.GONE)) for term in terms.values()]
        needs += [self._holds(self._as_needed(need), terms) for need in model.needs]
        only, *others = model.effects
        only_moves = not others and only.holds and only.word in (*PLACINGS, AT)
        if only_moves and only.object and self._scope.moves is not None:
            ends = carried_first(only.word, terms[only.subject], terms[only.object])
            needs.append(self._atom(_WORTH_MOVING, *ends, form=Form.REACH))
        for need in needs:
            action.add_precondition(need)
        for effect in model.effects:
            self._add_effect(action, effect, terms[effect.subject], terms.get(effect.object or ""))
        self.problem.add_action(action)
        return str(action.name)

    def _add_effect(self, action: InstantaneousAction, effect: Clause, subject: Any, other: Any) -> None:
        make, word, anything = self._make, effect.word, self._variable("each")
        thing, anchor = carried_first(word, subject, other)
        if effect.form is Form.POURED:
            content = self._atom(IN, anything, subject)
            action.add_precondition(make.Not(self._within(other, subject)))
            action.add_effect(self._atom(IN, anything, other), True, content, [anything])
            action.add_effect(content, False, forall=[anything])
        elif other is None:
            for change in self._with_implied(effect):
                atom = self._atom(change.word, subject, form=change.form, value=change.value)
                action.add_effect(atom, change.holds)
            if effect.form is Form.GONE:
                self._lift(action, subject)
        elif effect.holds and word in (*PLACINGS, AT):
            self._place(action, word, thing, anchor)
        else:
            action.add_effect(self._atom(_at_as_near(word), subject, other), effect.holds)
            if word in LINKS and self._places:
                around = self._is_place(anything), self._within(thing, anything)
                there = make.And(*around, make.Not(make.Equals(anything, other)))
                action.add_effect(self._atom(IN, thing, anything), True, there, [anything])

    def _lift(self, action: InstantaneousAction, thing: Any) -> None:
        anything = self._variable("each")
        atoms = self._links(thing, anything)
        for word in self._beside:
            atoms += [self._atom(word, thing, anything), self._atom(word, anything, thing)]
        for atom in atoms:
            action.add_effect(atom, False, forall=[anything])

    def _place(self, action: InstantaneousAction, word: str, thing: Any, anchor: Any) -> None:
        way, base = _at_as_near(word), self._variable("each")
        action.add_precondition(self._make.Not(self._within(anchor, thing)))
        self._lift(action, thing)
        action.add_effect(self._atom(way, *carried_first(word, thing, anchor)), True)
        if word in LINKS:
            return
        if (back := OPPOSITE_WAYS.get(way, NEAR)) in self._beside:
            action.add_effect(self._atom(back, anchor, thing), True)
        if word != AT:
            for link in (ON, IN):
                action.add_effect(self._atom(link, thing, base), True, self._atom(link, anchor, base), [base])
        elif self._places:
            action.add_effect(self._atom(IN, thing, base), True, self._is_place_of(base, anchor), [base])

    def _set_initial_state(self) -> None:
        for key, fluent in self._fluents.items():
            for ids in product(self._scope.things, repeat=1 + key[3]):
                self._simulator.present.context.budget.check()
                if self._is_so(key, *ids):
                    self.problem.set_initial_value(fluent(*(self._objects[thing] for thing in ids)), True)

    def _is_so(self, key: _Key, subject: str, other: str | None = None) -> bool:
        (form, word, value, _), judge, state = key, self._judge, self._state
        clause = Clause(form, subject, word, other, value=value)
        if form is Form.REACH:
            return (subject, other) in (self._scope.moves or ()) if other else subject == self._goal.actor
        if form is Form.FREE_HAND:
            return judge.hands_of(state, subject) == int(value)
        if form is Form.GONE or subject == other:
            return False
        if other is not None and word == IN and other in self._places:
            return self._starts_in(subject, other)
        if other is not None and word in LINKS:
            return Atom(subject, word, other) in state.facts
        if word == FULL and not state.borne(subject, IN):
            return not judge.judge(state, Clause(Form.EMPTY, subject, "empty", holds=False)).obstacle
        if other is not None and word in (NEAR, *OPPOSITE_WAYS) and word not in self._beside:
            return False
        if form is not Form.FACT or other is not None:
            found = judge.judge(state, clause)
            return not found.obstacle and not (found.assumed and clause in self._goal.clauses)
        opposite = self._simulator.library.opposites.get(word, "")
        if Atom(subject, word) in state.facts or Atom(subject, opposite) in state.facts:
            return Atom(subject, word) in state.facts
        # What was never observed is taken to be not yet as the goal wants it.
        goals = self._goal.clauses
        return clause._replace(word=opposite) in goals or (
            clause.denied() in goals and bool(judge.judge(state, clause.denied()).assumed)
        )

    def _starts_in(self, thing: str, place: str) -> bool:
        """Only what nothing carries is in a place itself. With one place in play, the actor starts there."""
        traits, state = self._simulator.traits, self._state
        if thing == self._goal.actor and len(self._places) == 1 and not traits.places_of(state, thing):
            return not any(clause.object == place for clause in self._goal.clauses)
        carriers = [carrier for _, carrier in state.carriers.get(thing, ()) if carrier not in self._places]
        is_carried_there = any(place in traits.places_of(state, carrier) for carrier in carriers)
        return Atom(thing, IN, place) in state.facts and not is_carried_there
