"""A goal as a unified-planning problem, for any engine that takes ADL."""

from collections.abc import Callable
from itertools import count, permutations, product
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
from ns_reasoner_ros.planning.goals import Goal
from ns_reasoner_ros.planning.names import Names
from ns_reasoner_ros.planning.scope import Scope

Expression = Any
_Key = tuple[Form, str, str, bool]
"""A fluent: the form, word and value of its clauses, and whether they have an object."""

_WORTH_MOVING = "worth moving to"


def _key(clause: Clause) -> _Key:
    return clause.form, clause.word, clause.value, clause.object is not None


class Task:
    def __init__(self, goal: Goal, scope: Scope, simulator: Simulator, environment: Environment) -> None:
        self._goal, self._scope, self._simulator, self._state = (
            goal,
            scope,
            simulator,
            simulator.present.state,
        )
        self._environment, self._make = environment, environment.expression_manager
        self._names = Names()
        self._type = environment.type_manager.UserType("entity")
        self._fluents: dict[_Key, Fluent] = {}
        self._numbers = count(1)
        self.problem = Problem("ns_reasoner", environment)
        self._objects = {it: Object(self._names.fresh(it), self._type, environment) for it in scope.things}
        self.problem.add_objects(self._objects.values())
        self._places = [it for it in scope.things if simulator.traits.is_place(self._state, it)]
        clauses = [*goal.clauses, *(it for model in scope.models for it in (*model.needs, *model.effects))]
        self._mentioned = list(dict.fromkeys(map(_key, clauses)))
        self._verbs = {self._add_action(model): model.verb for model in scope.models}
        for options in goal.requirements:
            met = (
                self._make.And([self._holds(it, self._objects, is_goal=True) for it in option])
                for option in options
            )
            self.problem.add_goal(self._make.Or(list(met)))
        self._set_initial_state()

    def steps_of(self, plan: Any) -> list[Action]:
        ids = {thing.name: key for key, thing in self._objects.items()}
        rows = (
            (it.action.name, [ids[each.object().name] for each in it.actual_parameters])
            for it in plan.actions
        )
        return [Action(self._verbs[name], tuple(entities), actor) for name, (actor, *entities) in rows]

    def _atom(self, word: str, *terms: Any, form: Form = Form.FACT, value: str = "") -> Expression:
        key = (form, word, value, len(terms) > 1)
        if key not in self._fluents:
            name = self._names.fresh(
                word if word == HOLDING else f"{'has' if value else 'is'} {word} {value}"
            )
            parameters = dict.fromkeys(("x", "y")[: len(terms)], self._type)
            self._fluents[key] = Fluent(
                name, self._environment.type_manager.BoolType(), None, self._environment, **parameters
            )
            self.problem.add_fluent(self._fluents[key], default_initial_value=False)
        return self._fluents[key](*terms)

    def _variable(self, name: str = "") -> Variable:
        return Variable(name or f"v{next(self._numbers)}", self._type, self._environment)

    def _exists(self, body: Callable[[Variable], Expression]) -> Expression:
        variable = self._variable()
        return self._make.Exists(body(variable), variable)

    def _link(self, thing: Any, carrier: Any) -> Expression:
        return self._make.Or(
            self._atom(ON, thing, carrier),
            self._atom(IN, thing, carrier),
            self._atom(HOLDING, carrier, thing),
        )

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

    def _reaches(self, actor: Any, thing: Any) -> Expression:
        make = self._make
        shut_in = self._shut_in(thing, self._scope.depth)
        if not self._places:
            return make.Not(shut_in)
        elsewhere = self._exists(
            lambda it: make.And(
                self._is_place(it),
                make.Or(make.Equals(thing, it), self._within(thing, it)),
                make.Not(self._within(actor, it)),
            )
        )
        return make.And(make.Not(shut_in), make.Not(elsewhere))

    def _has_free_hand(self, someone: Any) -> Expression:
        make, full = self._make, []
        limits = {self._simulator.judge.hands_of(self._state, it) for it in self._scope.things} - {0}
        for hands in sorted(limits):
            things = [self._variable() for _ in range(hands)]
            apart = [make.Not(make.Equals(one, other)) for one, other in permutations(things, 2)]
            held = make.Exists(
                make.And(*(self._atom(HOLDING, someone, it) for it in things), *apart), *things
            )
            full.append(make.And(self._atom("hands", someone, form=Form.FREE_HAND, value=str(hands)), held))
        return make.Not(make.Or(full)) if full else make.TRUE()

    def _holds(self, clause: Clause, terms: dict[str, Any], *, is_goal: bool = False) -> Expression:
        make, subject = self._make, terms[clause.subject]
        other = terms[clause.object] if clause.object else None
        opposite = self._simulator.library.opposites.get(clause.word)
        if clause.form is Form.REACH:
            found = self._reaches(subject, other)
        elif clause.form is Form.FREE_HAND:
            found = self._has_free_hand(subject)
        elif clause.form is Form.EMPTY:
            found = make.Not(
                make.Or(self._atom(FULL, subject), self._exists(lambda it: self._atom(IN, it, subject)))
            )
        elif other is None and clause.form is Form.FACT and opposite and clause.holds and not is_goal:
            # A state that was never observed may be assumed, but a goal has to be brought about.
            found = make.Not(self._atom(opposite, subject))
        elif other is None:
            found = self._atom(clause.word, subject, form=clause.form, value=clause.value)
        elif clause.word in (IN, AT) and self._places:
            plainly = self._atom(IN if clause.word == IN else NEAR, subject, other)
            found = make.Or(plainly, make.And(self._is_place(other), self._within(subject, other)))
        else:
            found = self._atom(NEAR if clause.word == AT else clause.word, subject, other)
        return found if clause.holds else make.Not(found)

    def _add_action(self, model: ActionModel) -> str:
        names = (ACTOR, *model.participants)
        spelt = {name: f"the_{name}" for name in names}
        action = InstantaneousAction(
            self._names.fresh(model.verb),
            None,
            self._environment,
            **dict.fromkeys(spelt.values(), self._type),
        )
        terms = {name: action.parameter(spelt[name]) for name in names}
        make = self._make
        action.add_precondition(self._atom(ACTOR, terms[ACTOR], form=Form.REACH))
        for place, one in enumerate(names):
            for other in names[:place]:
                action.add_precondition(make.Not(make.Equals(terms[one], terms[other])))
        for name in names if any(key[0] is Form.GONE for key in self._mentioned) else ():
            action.add_precondition(make.Not(self._atom("gone", terms[name], form=Form.GONE)))
        for need in model.needs:
            action.add_precondition(self._holds(need, terms))
        only, *others = model.effects
        if (
            self._scope.moves is not None
            and not others
            and only.word in (*PLACINGS, AT)
            and only.object
            and only.holds
        ):
            ends = terms[only.subject], terms[only.object]
            action.add_precondition(
                self._atom(_WORTH_MOVING, *ends[:: -1 if only.word == HOLDING else 1], form=Form.REACH)
            )
        for effect in model.effects:
            self._add_effect(action, effect, terms[effect.subject], terms.get(effect.object or ""))
        self.problem.add_action(action)
        return str(action.name)

    def _add_effect(self, action: InstantaneousAction, effect: Clause, subject: Any, other: Any) -> None:
        word, each = effect.word, self._variable("each")
        if effect.form is Form.POURED:
            action.add_precondition(self._make.Not(self._within(other, subject)))
            action.add_effect(self._atom(IN, each, other), True, self._atom(IN, each, subject), [each])
            action.add_effect(self._atom(IN, each, subject), False, forall=[each])
        elif other is None:
            action.add_effect(self._atom(word, subject, form=effect.form, value=effect.value), effect.holds)
            if effect.form is Form.FACT and (opposite := self._simulator.library.opposites.get(word)):
                action.add_effect(self._atom(opposite, subject), not effect.holds)
            for form, key, value, _ in self._mentioned:
                if form is effect.form is Form.ATTRIBUTE and key == word and value != effect.value:
                    action.add_effect(self._atom(key, subject, form=form, value=value), False)
            if effect.form is Form.GONE:
                self._lift(action, subject)
        elif effect.holds and word in (*PLACINGS, AT):
            self._place(action, word, *((other, subject) if word == HOLDING else (subject, other)))
        else:
            action.add_effect(self._atom(NEAR if word == AT else word, subject, other), effect.holds)
            if word in LINKS and self._places:
                thing = other if word == HOLDING else subject
                there = self._make.And(
                    self._is_place(each),
                    self._within(thing, each),
                    self._make.Not(self._make.Equals(each, other)),
                )
                action.add_effect(self._atom(IN, thing, each), True, there, [each])

    def _lift(self, action: InstantaneousAction, thing: Any) -> None:
        each = self._variable("each")
        atoms = [self._atom(ON, thing, each), self._atom(IN, thing, each), self._atom(HOLDING, each, thing)]
        for word in self._beside():
            atoms += [self._atom(word, thing, each), self._atom(word, each, thing)]
        for atom in atoms:
            action.add_effect(atom, False, forall=[each])

    def _beside(self) -> list[str]:
        """The relations other than carrying that a move undoes, as far as anything asks for them."""
        asked = [*self._goal.clauses, *(need for model in self._scope.models for need in model.needs)]
        words = {NEAR if it.word == AT else it.word for it in asked if it.object and it.form is Form.FACT}
        return sorted(words & {NEAR, *OPPOSITE_WAYS})

    def _place(self, action: InstantaneousAction, word: str, thing: Any, anchor: Any) -> None:
        make, each = self._make, self._variable("each")
        action.add_precondition(make.Not(self._within(anchor, thing)))
        self._lift(action, thing)
        if word in LINKS:
            action.add_effect(
                self._atom(word, *((anchor, thing) if word == HOLDING else (thing, anchor))), True
            )
            return
        way = NEAR if word == AT else word
        action.add_effect(self._atom(way, thing, anchor), True)
        if (back := OPPOSITE_WAYS.get(way, NEAR)) in self._beside():
            action.add_effect(self._atom(back, anchor, thing), True)
        if word != AT:
            for link in (ON, IN):
                action.add_effect(self._atom(link, thing, each), True, self._atom(link, anchor, each), [each])
        elif self._places:
            there = make.And(
                self._is_place(each), make.Or(make.Equals(each, anchor), self._within(anchor, each))
            )
            action.add_effect(self._atom(IN, thing, each), True, there, [each])

    def _set_initial_state(self) -> None:
        for key, fluent in self._fluents.items():
            for ids in product(self._scope.things, repeat=1 + key[3]):
                self._simulator.present.context.budget.check()
                if self._is_so(key, *ids):
                    self.problem.set_initial_value(fluent(*(self._objects[it] for it in ids)), True)

    def _is_so(self, key: _Key, subject: str, other: str | None = None) -> bool:
        (form, word, value, _), judge, state = key, self._simulator.judge, self._state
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
        if other is not None and word in (NEAR, *OPPOSITE_WAYS) and word not in self._beside():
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
            return not any(it.object == place for it in self._goal.clauses)
        carriers = (it for _, it in state.carriers.get(thing, ()) if it not in self._places)
        return Atom(thing, IN, place) in state.facts and not any(
            place in traits.places_of(state, it) for it in carriers
        )
