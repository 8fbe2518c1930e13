"""A goal as PDDL that PlanSys2 can take: durative actions, with no negated or quantified conditions.

Without those, what a step depends on has to be among its parameters. So after the actor and the participants
come what the thing leaves, and each link of the way down from what is reached to the place where it is.
"""

from itertools import product
from typing import NamedTuple

from ns_reasoner_ros.effects.changes import LINKS, PLACINGS
from ns_reasoner_ros.effects.models import ACTOR, PLACE, ActionModel, Clause, Form
from ns_reasoner_ros.effects.simulator import Simulator
from ns_reasoner_ros.effects.state import AT, CLOSED, HOLDING, IN, Atom
from ns_reasoner_ros.planning.goals import Goal
from ns_reasoner_ros.planning.names import Names
from ns_reasoner_ros.planning.scope import Scope
from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.values import NoAnswerError

_ANYWHERE = ""
"""The id of the place of all that is in no known place."""

_RESTS, _GATE, _WORKS_IN, _DIFFERS, _IDLE = "rests on", "is shut by", "can work in", "differs from", "is idle"
"""A thing rests on what it is on, in or held by. It is shut by what it is in, or else by the actor."""

_MAY_REST, _MAY_GATE, _IS_ACTOR, _IS_ANYWHERE = "may rest on", "may be shut by", "is the actor", "is anywhere"
"""These never change, which lets a planner skip nearly all ways to fill the parameters."""


def _own(word: str, subject: str, other: str | None = None) -> Clause:
    return Clause(Form.REACH, subject, word, other)


def _link(word: str, thing: str, carrier: str) -> Clause:
    subject, other = (carrier, thing) if word == HOLDING else (thing, carrier)
    return Clause(Form.FACT, subject, word, other)


class _Schema(NamedTuple):
    parameters: list[str]
    needs: list[Clause]
    gains: list[Clause]
    losses: list[Clause]


class PlanSysTask:
    def __init__(self, goal: Goal, scope: Scope, simulator: Simulator) -> None:
        self._goal, self._scope, self._simulator, self._state = (
            goal,
            scope,
            simulator,
            simulator.present.state,
        )
        self._names = Names()
        self._places = [it for it in scope.things if simulator.traits.is_place(self._state, it)]
        self._objects = {it: self._names.fresh(it or "anywhere") for it in (*scope.things, _ANYWHERE)}
        self._schemas = {it.verb: self._schema(it) for it in scope.models if self._can_state(it)}
        self._wanted = [clause for options in goal.requirements for clause in options[0]]
        if any(it.object and it.word in PLACINGS and it.word not in LINKS for it in self._wanted):
            raise NoAnswerError(
                'PlanSys2 cannot be given a goal about "near" or a direction', Cause.BAD_REQUEST
            )
        needs = [*self._wanted, *(it for schema in self._schemas.values() for it in schema.needs)]
        kinds = dict.fromkeys(map(self._kind, needs))
        self._predicates = {kind: self._names.fresh(self._words(kind)) for kind in kinds}

    @staticmethod
    def _kind(clause: Clause) -> Clause:
        return clause._replace(subject="x", object=None if clause.object is None else "y")

    @staticmethod
    def _words(kind: Clause) -> str:
        if kind.form in (Form.REACH, Form.FREE_HAND):
            return kind.word or "has a free hand"
        return f"is {'' if kind.holds else 'not'} {kind.word} {kind.value}"

    @staticmethod
    def _can_state(model: ActionModel) -> bool:
        beside = (it for it in (*model.needs, *model.effects) if it.object and it.word in PLACINGS)
        return all(it.word in LINKS for it in beside) and all(it.word != AT for it in model.needs)

    def _schema(self, model: ActionModel) -> _Schema:
        schema = _Schema(
            [ACTOR, *model.participants], [_own(_IDLE, ACTOR)], [_own(_IDLE, ACTOR)], [_own(_IDLE, ACTOR)]
        )
        schema.needs.append(_own(_IS_ACTOR, ACTOR))
        named, way = list(schema.parameters), list[str]()
        schema.needs.extend(_own(_DIFFERS, a, b) for at, a in enumerate(named) for b in named[:at])
        for need in model.needs:
            opposite = self._simulator.library.opposites.get(need.word) if need.object is None else None
            if need.form is Form.REACH:
                way += self._reach(schema, need.object or "")
            elif need.form is Form.FACT and opposite and need.holds:
                schema.needs.append(need._replace(word=opposite, holds=False))
            elif need.form is Form.FREE_HAND:
                schema.needs.extend([need] * (need.subject == ACTOR and self._is_one_handed))
            elif need.form is not Form.EMPTY:
                schema.needs.append(need)
        for effect in model.effects:
            self._add_effect(schema, effect, way)
        return schema

    @property
    def _is_one_handed(self) -> bool:
        """Two hands are planned for as one."""
        return self._simulator.judge.hands_of(self._state, self._goal.actor) > 0

    def _parameter(self, schema: _Schema, name: str) -> str:
        schema.parameters.append(f"{name}_{len(schema.parameters)}")
        return schema.parameters[-1]

    def _reach(self, schema: _Schema, thing: str) -> list[str]:
        """A place rests on itself, so that a short way has as many links as a long one."""
        way = []
        for _ in range(self._scope.depth + (not self._places)):
            carrier, gate = self._parameter(schema, "under"), self._parameter(schema, "gate")
            schema.needs.extend([_own(_RESTS, thing, carrier), _own(_GATE, thing, gate)])
            schema.needs.extend([_own(_MAY_REST, thing, carrier), _own(_MAY_GATE, thing, gate)])
            schema.needs.append(Clause(Form.FACT, gate, CLOSED, holds=False))
            way.append(thing := carrier)
        schema.needs.append(_own(_WORKS_IN, ACTOR, thing))
        return way

    def _add_effect(self, schema: _Schema, effect: Clause, way: list[str]) -> None:
        subject, word, other = effect.subject, effect.word, effect.object or ""
        thing, anchor = (other, subject) if word == HOLDING else (subject, other)
        if effect.form is Form.POURED:
            content = self._parameter(schema, "content")
            schema.needs.extend([_link(IN, content, subject), _own(_DIFFERS, content, other)])
            self._move(schema, content, IN, other, way, origin=subject)
        elif other and word == AT:
            schema.needs.append(Clause(Form.TRAIT, other, PLACE))
            origin = self._move(schema, subject, IN, other, [])
            schema.losses.append(_own(_WORKS_IN, subject, origin))
            anywhere = self._parameter(schema, "anywhere")
            schema.needs.append(_own(_IS_ANYWHERE, anywhere))
            schema.gains.extend([_own(_WORKS_IN, subject, other), _own(_WORKS_IN, subject, anywhere)])
        elif other and word in LINKS and effect.holds:
            held = _link(HOLDING, thing, ACTOR) in schema.needs
            self._move(schema, thing, word, anchor, way, origin=ACTOR if held else None)
        elif other and word in LINKS:
            floor = self._parameter(schema, "floor")
            schema.needs.extend([_own(_RESTS, ACTOR, floor), _own(_WORKS_IN, ACTOR, floor)])
            self._move(schema, thing, IN, floor, [], origin=anchor)
        else:
            self._set(schema, effect)
            opposite = None if other else self._simulator.library.opposites.get(word)
            if effect.form is Form.FACT and opposite:
                self._set(schema, effect._replace(word=opposite, holds=not effect.holds))
            for rival in (*self._goal.clauses, *(it for model in self._scope.models for it in model.needs)):
                if (
                    rival.form is effect.form is Form.ATTRIBUTE
                    and rival.word == word
                    and rival.value != effect.value
                ):
                    self._set(schema, effect._replace(value=rival.value, holds=False))

    @staticmethod
    def _set(schema: _Schema, clause: Clause) -> None:
        schema.gains.append(clause)
        schema.losses.append(clause.denied())

    def _move(
        self, schema: _Schema, thing: str, word: str, anchor: str, way: list[str], origin: str | None = None
    ) -> str:
        origin = origin or self._parameter(schema, "origin")
        schema.needs.extend([_own(_RESTS, thing, origin), _own(_DIFFERS, origin, anchor)])
        schema.needs.extend([_own(_MAY_REST, thing, origin), _own(_MAY_REST, thing, anchor)])
        schema.needs.extend(_own(_DIFFERS, thing, each) for each in way)
        schema.losses.extend(
            [_own(_RESTS, thing, origin), _own(_GATE, thing, origin), _own(_GATE, thing, ACTOR)]
        )
        schema.gains.extend(
            [_own(_RESTS, thing, anchor), _own(_GATE, thing, anchor if word == IN else ACTOR)]
        )
        for link in LINKS:
            self._set(schema, _link(link, thing, origin).denied())
        self._set(schema, _link(word, thing, anchor))
        if ACTOR in (origin, anchor):
            (schema.gains if origin == ACTOR else schema.losses).append(Clause(Form.FREE_HAND, ACTOR))
        return origin

    def _atom(self, clause: Clause, names: dict[str, str]) -> str:
        terms = (names[each] for each in (clause.subject, clause.object) if each is not None)
        return f"({self._predicates[self._kind(clause)]} {' '.join(terms)})"

    def domain(self) -> str:
        lines = [
            "(define (domain ns_reasoner)",
            "(:requirements :strips :typing :durative-actions)",
            "(:types entity)",
            "(:predicates",
        ]
        lines += [
            f"  {self._atom(kind, {'x': '?x - entity', 'y': '?y - entity'})}" for kind in self._predicates
        ]
        lines.append(")")
        for verb, schema in self._schemas.items():
            names = {each: f"?{each}" for each in schema.parameters}
            needs, gains, losses = (
                [self._atom(it, names) for it in dict.fromkeys(clauses) if self._kind(it) in self._predicates]
                for clauses in (schema.needs, schema.gains, schema.losses)
            )
            lines += [
                f"(:durative-action {self._names.fresh(verb)}",
                f"  :parameters ({' '.join(f'{each} - entity' for each in names.values())})",
                "  :duration (= ?duration 1)",
                "  :condition (and",
                *(f"    (at start {atom})" for atom in needs),
                "  )\n  :effect (and",
                *(f"    (at start (not {atom}))" for atom in losses),
                *(f"    (at end {atom})" for atom in gains),
                "  )\n)",
            ]
        return "\n".join([*lines, ")\n"])

    def problem(self) -> str:
        candidates = (
            kind._replace(subject=ids[0], object=ids[1] if kind.object else None)
            for kind in self._predicates
            for ids in product(self._objects, repeat=2 if kind.object else 1)
        )
        lines = [
            "(define (problem goal)",
            "(:domain ns_reasoner)",
            f"(:objects {' '.join(self._objects.values())} - entity)",
            "(:init",
        ]
        lines += [f"  {self._atom(clause, self._objects)}" for clause in candidates if self._is_so(clause)]
        lines += [
            ")",
            "(:goal (and",
            *(f"  {self._atom(it, self._objects)}" for it in self._wanted),
            "))",
            ")\n",
        ]
        return "\n".join(lines)

    def _carrier(self, thing: str) -> tuple[str, str]:
        if thing in (*self._places, _ANYWHERE):
            return "", thing
        carriers = sorted(self._state.carriers.get(thing, ()), key=lambda it: it[1] in self._places)
        return next((it for it in carriers if it[1] in self._objects), ("", _ANYWHERE))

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
            return self._simulator.judge.is_known(state, clause)
        if clause.form is Form.FACT:
            return (Atom(subject, clause.word, other) in state.facts) == clause.holds
        return self._simulator.judge.judge(state, clause).obstacle is None
