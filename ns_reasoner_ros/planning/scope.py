"""The actions and the things that can matter to a goal. Planning with only these keeps it fast."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial

from ns_reasoner_ros.effects.changes import LINKS, PLACINGS
from ns_reasoner_ros.effects.models import ACTOR, PORTABLE, ActionModel, Clause, Form
from ns_reasoner_ros.effects.simulator import Simulator
from ns_reasoner_ros.effects.state import AT, CLOSED, HOLDING, IN, NEAR, ON, OPEN, Atom
from ns_reasoner_ros.planning.goals import Goal

_FURTHER_NESTING = 3
_SPARES = 2
"""Of things that the goal does not name and that no action tells apart, so many are kept."""


@dataclass(frozen=True, slots=True)
class Scope:
    models: tuple[ActionModel, ...]
    things: tuple[str, ...]
    depth: int
    """How many things deep one may come to be carried."""
    moves: frozenset[tuple[str, str]] | None = None
    """Each thing that is worth moving, with a thing that it is worth moving to. None allows all."""


def scope_of(goal: Goal, simulator: Simulator) -> Scope:
    state = simulator.present.state
    named = [each for clause in goal.clauses for each in (clause.subject, clause.object) if each]
    models = _models(goal, simulator)
    needs = [need for model in models for need in model.needs]
    things = [goal.actor, *named]
    things += [
        held
        for each in things
        if simulator.judge.hands_of(state, each)
        for held in state.borne(each, HOLDING)
    ]
    if special := [need for model in models for need in model.needs if _may_call_for_more(need, model)]:
        things += _spares(simulator, set(things), needs, special)
    depth = max(simulator.depth_of(state, each) for each in things)
    things = list(dict.fromkeys([*things, *(each for thing in things for each in state.beneath(thing))]))
    leaving = (it.object for it in goal.clauses if it.object and not it.holds)
    if any(simulator.traits.is_place(state, each) for each in leaving):
        things = list(
            dict.fromkeys([*things, *filter(partial(simulator.traits.is_place, state), state.entities)])
        )
        return Scope(tuple(models), tuple(things), depth + _FURTHER_NESTING)
    if any(
        need.form is Form.FACT
        and need.object
        and need.word in PLACINGS
        and (need.word, need.subject) != (HOLDING, ACTOR)
        for need in needs
    ):
        return Scope(tuple(models), tuple(things), depth + _FURTHER_NESTING)
    moves = _moves(goal, simulator, things, in_hand=bool(special) or any(map(_is_done_in_hand, models)))
    carriers = {anchor for _, anchor in moves} & {thing for thing, _ in moves}
    return Scope(tuple(models), tuple(things), depth + min(len(carriers), _FURTHER_NESTING) + 1, moves)


def _is_done_in_hand(model: ActionModel) -> bool:
    return any(need.word == HOLDING and need.holds for need in model.needs) and not all(
        it.object for it in model.effects
    )


def _moves(
    goal: Goal, simulator: Simulator, things: list[str], *, in_hand: bool
) -> frozenset[tuple[str, str]]:
    state, actor = simulator.present.state, goal.actor
    places = [each for each in things if simulator.traits.is_place(state, each)]
    moves = {(actor, place) for place in places}
    taken = set(things) if in_hand else set()
    for clause in goal.clauses:
        simulator.check_time()
        if clause.object is None:
            continue
        thing, anchor = (
            (clause.object, clause.subject) if clause.word == HOLDING else (clause.subject, clause.object)
        )
        taken.add(thing)
        moves.add((thing, anchor))
        if clause.word not in LINKS and _may_have_to_stay(thing, goal, simulator):
            moves.add((anchor, thing))
            taken.add(anchor)
        if anchor in places:
            # One tray may carry several things there, but is not fetched for one.
            wanted = {it.subject for it in goal.clauses if it.object == anchor}
            carriers = [
                each
                for each in state.beneath(thing)
                if len(wanted.intersection(state.carried_by(each))) > 1
                or (not state.borne(each, ON) and simulator.traits.has(state, each, PORTABLE))
                or simulator.traits.has(state, thing, PORTABLE) is False
            ]
            taken.update(carriers)
            moves.update((each, anchor) for each in carriers)
        elif thing in state.beneath(anchor):
            taken.add(anchor)
        if clause.word == IN and _pouring_may_help(goal, simulator):
            taken.update(around for link, around in state.carriers.get(thing, ()) if link == IN)
    return frozenset(
        moves
        | {(thing, actor) for thing in taken if simulator.traits.has(state, thing, PORTABLE) is not False}
    )


def _may_have_to_stay(thing: str, goal: Goal, simulator: Simulator) -> bool:
    """Otherwise "the phone is near the lamp" is met by moving the phone, as anyone would expect."""
    wishes = sum(thing in (it.subject, it.object) for it in goal.clauses if it.object)
    state = simulator.present.state
    return wishes > 1 or simulator.traits.has(state, thing, PORTABLE) is False


def _topic(clause: Clause) -> tuple[str, bool]:
    return (IN, True) if clause.form is Form.POURED else (clause.word, clause.object is not None)


def _models(goal: Goal, simulator: Simulator) -> list[ActionModel]:
    """Those that bear on the goal, or on the needs of one that does."""
    library = simulator.library
    topics = {
        *map(_topic, goal.clauses),
        *((link, True) for link in (*LINKS, AT)),
        (OPEN, False),
        (CLOSED, False),
    }
    while True:
        topics |= {
            (library.opposites[word], False)
            for word, binary in topics
            if word in library.opposites and not binary
        }
        models = [it for it in library.actions.values() if not topics.isdisjoint(map(_topic, it.effects))]
        needed = {_topic(need) for model in models for need in model.needs if _is_live(need, simulator)}
        if needed <= topics:
            return [
                it
                for it in models
                if it.effects[0].form is not Form.POURED
                or it.effects[1:]
                or _pouring_may_help(goal, simulator)
            ]
        topics |= needed


def _is_live(need: Clause, simulator: Simulator) -> bool:
    """ "Not locked" calls for no key while nothing is locked."""
    facts = simulator.present.state.facts
    return need.holds or need.form is not Form.FACT or any(atom.predicate == need.word for atom in facts)


def _pouring_may_help(goal: Goal, simulator: Simulator) -> bool:
    """One thing that can be taken is moved as quickly by hand, and more safely."""
    state = simulator.present.state
    things = {it.subject for it in goal.clauses if it.word == IN and it.object}
    sources = [(it, around) for it in things for link, around in state.carriers.get(it, ()) if link == IN]
    return len({around for _, around in sources}) < len(sources) or any(
        simulator.traits.has(state, thing, PORTABLE) is False
        or Atom(goal.actor, HOLDING, around) in state.facts
        for thing, around in sources
    )


def _may_call_for_more(need: Clause, model: ActionModel) -> bool:
    """Whether it is about a tool: a participant that the action's effects do not name."""
    changed = {each for effect in model.effects for each in (effect.subject, effect.object)}
    return not {need.subject, need.object} <= {*changed, ACTOR, None} or (
        need.form is Form.FACT and need.object is not None and need.word not in (*LINKS, NEAR, AT)
    )


def _spares(simulator: Simulator, named: set[str], needs: list[Clause], special: list[Clause]) -> list[str]:
    state = simulator.present.state
    unary = {need._replace(subject="") for need in needs if need.object is None}
    words = {need.word for need in special if need.object and need.word not in PLACINGS}
    related = [
        each for it in state.facts if it.predicate in words for each in (it.subject, it.object) if each
    ]
    kinds = defaultdict(list)
    for thing in sorted(state.entities.keys() - named, key=lambda it: (simulator.depth_of(state, it), it)):
        findings = (simulator.judge.judge(state, need._replace(subject=thing)) for need in unary)
        kinds[tuple(it.obstacle is None for it in findings)].append(thing)
    held = [each for thing in sorted(named) for each in state.borne(thing, HOLDING)]
    return [*related, *held, *(thing for things in kinds.values() for thing in things[:_SPARES])]
