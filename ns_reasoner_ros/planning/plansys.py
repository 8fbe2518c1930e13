"""A goal as PDDL that PlanSys2 can take: durative actions, with no negated or quantified conditions.

Without those, what a step depends on has to be among its parameters. So after the actor and the participants
come what the thing leaves, and each link of the way down from what is reached to the place where it is.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from ns_reasoner_ros.effects.changes import LINKS, PLACINGS
from ns_reasoner_ros.effects.models import ACTOR, PLACE, ActionModel, Clause, Form
from ns_reasoner_ros.effects.simulator import Simulator
from ns_reasoner_ros.effects.state import AT, CLOSED, HOLDING, IN, Atom
from ns_reasoner_ros.planning.encoding import Encoding
from ns_reasoner_ros.planning.goals import Goal
from ns_reasoner_ros.planning.scope import Scope, carried_first
from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.values import NoAnswerError

_ANYWHERE = ""
"""The id of the place of all that is in no known place."""

_RESTS, _GATE, _WORKS_IN, _DIFFERS, _IDLE = "rests on", "is shut by", "can work in", "differs from", "is idle"
"""A thing rests on what it is on, in or held by. It is shut by what it is in, or else by the actor."""

_MAY_REST, _MAY_GATE, _IS_ACTOR, _IS_ANYWHERE = "may rest on", "may be shut by", "is the actor", "is anywhere"
"""These never change, which lets a planner skip nearly all ways to fill the parameters."""

_DOMAIN = (
    "(define (domain ns_reasoner)\n(:requirements :strips :typing :durative-actions)\n(:types entity)\n"
    "(:predicates\n{predicates})\n{actions})\n"
)
_ACTION = (
    "(:durative-action {name}\n  :parameters ({parameters})\n  :duration (= ?duration 1)\n"
    "  :condition (and\n{needs}  )\n  :effect (and\n{losses}{gains}  )\n)\n"
)
_PROBLEM = (
    "(define (problem goal)\n(:domain ns_reasoner)\n(:objects {objects} - entity)\n"
    "(:init\n{start})\n(:goal (and\n{goal}))\n)\n"
)


def _lines(form: str, atoms: Iterable[str]) -> str:
    return "".join(form.format(atom) + "\n" for atom in atoms)


def _own(word: str, subject: str, other: str | None = None) -> Clause:
    return Clause(Form.REACH, subject, word, other)


def _link(word: str, thing: str, carrier: str) -> Clause:
    subject, other = carried_first(word, thing, carrier)
    return Clause(Form.FACT, subject, word, other)


def _kind(clause: Clause) -> Clause:
    return clause._replace(subject="x", object=None if clause.object is None else "y")


def _words(kind: Clause) -> str:
    if kind.form in (Form.REACH, Form.FREE_HAND):
        return kind.word or "has a free hand"
    return f"is {'' if kind.holds else 'not'} {kind.word} {kind.value}"


def _is_beside(clause: Clause) -> bool:
    """ "Near" or a direction."""
    return bool(clause.object) and clause.word in PLACINGS and clause.word not in LINKS


def _can_state(model: ActionModel) -> bool:
    is_about_beside = any(map(_is_beside, (*model.needs, *model.effects)))
    return not is_about_beside and all(need.word != AT for need in model.needs)


@dataclass
class _Schema:
    parameters: list[str]
    needs: list[Clause]
    gains: list[Clause]
    losses: list[Clause]

    def new_parameter(self, name: str) -> str:
        self.parameters.append(f"{name}_{len(self.parameters)}")
        return self.parameters[-1]

    def bring_about(self, clause: Clause) -> None:
        self.gains.append(clause)
        self.losses.append(clause.denied())

    def move(self, thing: str, word: str, anchor: str, way: list[str], origin: str | None = None) -> str:
        """Gives the parameter for what the thing leaves."""
        origin = origin or self.new_parameter("origin")
        self.needs += [_own(_RESTS, thing, origin), _own(_DIFFERS, origin, anchor)]
        self.needs += [_own(_MAY_REST, thing, origin), _own(_MAY_REST, thing, anchor)]
        self.needs += [_own(_DIFFERS, thing, carrier) for carrier in way]
        self.losses += [_own(_RESTS, thing, origin), _own(_GATE, thing, origin), _own(_GATE, thing, ACTOR)]
        self.gains += [_own(_RESTS, thing, anchor), _own(_GATE, thing, anchor if word == IN else ACTOR)]
        for link in LINKS:
            self.bring_about(_link(link, thing, origin).denied())
        self.bring_about(_link(word, thing, anchor))
        if ACTOR in (origin, anchor):
            (self.gains if origin == ACTOR else self.losses).append(Clause(Form.FREE_HAND, ACTOR))
        return origin


class PlanSysTask(Encoding):
    """The PDDL domain and problem of a goal."""

    def __init__(self, goal: Goal, scope: Scope, simulator: Simulator) -> None:
        super().__init__(goal, scope, simulator)
        self._objects = {key: self._fresh_name(key or "anywhere") for key in (*scope.things, _ANYWHERE)}
        self._schemas = {model.verb: self._schema(model) for model in scope.models if _can_state(model)}
        self._wanted = [clause for options in goal.requirements for clause in options[0]]
        if any(map(_is_beside, self._wanted)):
            reason = 'PlanSys2 cannot be given a goal about "near" or a direction'
            raise NoAnswerError(reason, Cause.BAD_REQUEST)
        needs = [*self._wanted, *(need for schema in self._schemas.values() for need in schema.needs)]
        self._predicates = {kind: self._fresh_name(_words(kind)) for kind in dict.fromkeys(map(_kind, needs))}

    def _schema(self, model: ActionModel) -> _Schema:
        named, idle, way = [ACTOR, *model.participants], _own(_IDLE, ACTOR), list[str]()
        schema = _Schema(list(named), [idle, _own(_IS_ACTOR, ACTOR)], [idle], [idle])
        schema.needs += [_own(_DIFFERS, one, other) for at, one in enumerate(named) for other in named[:at]]
        for need in model.needs:
            if need.form is Form.REACH:
                way += self._reach(schema, need.object or "")
            elif need.form is Form.FREE_HAND:
                # Two hands are planned for as one.
                if need.subject == ACTOR and self._judge.hands_of(self._state, self._goal.actor) > 0:
                    schema.needs.append(need)
            elif need.form is not Form.EMPTY:
                schema.needs.append(self._as_needed(need))
        for effect in model.effects:
            self._add_effect(schema, effect, way)
        return schema

    def _reach(self, schema: _Schema, thing: str) -> list[str]:
        """A place rests on itself, so that a short way has as many links as a long one."""
        way = []
        for _ in range(self._scope.depth + (not self._places)):
            carrier, gate = schema.new_parameter("under"), schema.new_parameter("gate")
            schema.needs += [_own(_RESTS, thing, carrier), _own(_GATE, thing, gate)]
            schema.needs += [_own(_MAY_REST, thing, carrier), _own(_MAY_GATE, thing, gate)]
            schema.needs.append(Clause(Form.FACT, gate, CLOSED, holds=False))
            way.append(thing := carrier)
        schema.needs.append(_own(_WORKS_IN, ACTOR, thing))
        return way

    def _add_effect(self, schema: _Schema, effect: Clause, way: list[str]) -> None:
        subject, word, other = effect.subject, effect.word, effect.object or ""
        thing, anchor = carried_first(word, subject, other)
        if effect.form is Form.POURED:
            content = schema.new_parameter("content")
            schema.needs += [_link(IN, content, subject), _own(_DIFFERS, content, other)]
            schema.move(content, IN, other, way, origin=subject)
        elif other and word == AT:
            schema.needs.append(Clause(Form.TRAIT, other, PLACE))
            origin = schema.move(subject, IN, other, [])
            schema.losses.append(_own(_WORKS_IN, subject, origin))
            anywhere = schema.new_parameter("anywhere")
            schema.needs.append(_own(_IS_ANYWHERE, anywhere))
            schema.gains += [_own(_WORKS_IN, subject, other), _own(_WORKS_IN, subject, anywhere)]
        elif other and word in LINKS and effect.holds:
            held = _link(HOLDING, thing, ACTOR) in schema.needs
            schema.move(thing, word, anchor, way, origin=ACTOR if held else None)
        elif other and word in LINKS:
            floor = schema.new_parameter("floor")
            schema.needs += [_own(_RESTS, ACTOR, floor), _own(_WORKS_IN, ACTOR, floor)]
            schema.move(thing, IN, floor, [], origin=anchor)
        else:
            for change in self._with_implied(effect):
                schema.bring_about(change)

    def _atoms(self, clauses: Iterable[Clause], names: dict[str, str]) -> Iterator[str]:
        """Less those of a kind that nothing needs."""
        for clause in clauses:
            if predicate := self._predicates.get(_kind(clause)):
                terms = (names[term] for term in (clause.subject, clause.object) if term is not None)
                yield f"({predicate} {' '.join(terms)})"

    def domain(self) -> str:
        predicates = self._atoms(self._predicates, {"x": "?x - entity", "y": "?y - entity"})
        actions = "".join(self._action(verb, schema) for verb, schema in self._schemas.items())
        return _DOMAIN.format(predicates=_lines("  {}", predicates), actions=actions)

    def _action(self, verb: str, schema: _Schema) -> str:
        names = {parameter: f"?{parameter}" for parameter in schema.parameters}
        return _ACTION.format(
            name=self._fresh_name(verb),
            parameters=" ".join(f"{name} - entity" for name in names.values()),
            needs=_lines("    (at start {})", self._atoms(dict.fromkeys(schema.needs), names)),
            losses=_lines("    (at start (not {}))", self._atoms(dict.fromkeys(schema.losses), names)),
            gains=_lines("    (at end {})", self._atoms(dict.fromkeys(schema.gains), names)),
        )

    def problem(self) -> str:
        candidates = (
            kind._replace(subject=ids[0], object=ids[1] if kind.object else None)
            for kind in self._predicates
            for ids in product(self._objects, repeat=2 if kind.object else 1)
        )
        start = _lines("  {}", self._atoms(filter(self._is_so, candidates), self._objects))
        goal = _lines("  {}", self._atoms(self._wanted, self._objects))
        return _PROBLEM.format(objects=" ".join(self._objects.values()), start=start, goal=goal)

    def _carrier(self, thing: str) -> tuple[str, str]:
        if thing in (*self._places, _ANYWHERE):
            return "", thing
        carriers = sorted(self._state.carriers.get(thing, ()), key=lambda pair: pair[1] in self._places)
        return next((pair for pair in carriers if pair[1] in self._objects), ("", _ANYWHERE))

    def _is_so(self, clause: Clause) -> bool:
        subject, other, actor, state = clause.subject, clause.object, self._goal.actor, self._state
        link, carrier = self._carrier(subject)
        if clause.form is Form.REACH:
            moves, roots = self._scope.moves, (*self._places, _ANYWHERE)
            moved = subject not in roots and (moves is None or (subject, other) in moves)
            dropped = subject not in roots and other in roots and (moves is None or (subject, actor) in moves)
            return {
                _MAY_REST: other == carrier or moved or dropped,
                _MAY_GATE: other == actor or (other == carrier and link == IN) or moved or dropped,
                _IS_ACTOR: subject == actor,
                _IS_ANYWHERE: subject == _ANYWHERE,
                _RESTS: other == carrier,
                _GATE: other == (carrier if link == IN else actor),
                _WORKS_IN: subject == actor and other in (carrier, _ANYWHERE),
                _DIFFERS: subject != other,
                _IDLE: subject == actor,
            }[clause.word]
        if _ANYWHERE in (subject, other) or clause.form is Form.GONE:
            return not clause.holds
        if clause.form is Form.FREE_HAND:
            return not state.borne(subject, HOLDING)
        if clause in self._wanted:
            return self._judge.is_known(state, clause)
        if clause.form is Form.FACT:
            return (Atom(subject, clause.word, other) in state.facts) == clause.holds
        return self._judge.judge(state, clause).obstacle is None
