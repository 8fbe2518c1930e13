"""The actions and the things that can matter to a goal. Planning with only these keeps it fast."""

from collections import defaultdict
from dataclasses import dataclass
from typing import TypeVar

from ns_reasoner_ros.effects.changes import LINKS, PLACINGS
from ns_reasoner_ros.effects.models import ACTOR, PORTABLE, ActionModel, Clause, Form
from ns_reasoner_ros.effects.simulator import Simulator
from ns_reasoner_ros.effects.state import AT, CLOSED, HOLDING, IN, NEAR, ON, OPEN, Atom, State
from ns_reasoner_ros.planning.goals import Goal

_Term = TypeVar("_Term")

_FURTHER_NESTING = 3
_SPARES = 2
"""Of things that the goal does not name and that no action tells apart, so many are kept."""


@dataclass(frozen=True, slots=True)
class Scope:
    """The actions, things and moves that a planner is given."""

    models: tuple[ActionModel, ...]
    things: tuple[str, ...]
    depth: int
    """How many things deep one may come to be carried."""
    moves: frozenset[tuple[str, str]] | None = None
    """Each thing that is worth moving, with a thing that it is worth moving to. None allows all."""


def carried_first(word: str, subject: _Term, other: _Term) -> tuple[_Term, _Term]:
    """A relation's terms as (thing, anchor), or back again: only "holding" has them the other way round."""
    return (other, subject) if word == HOLDING else (subject, other)


def containers_of(thing: str, state: State) -> list[str]:
    """What a thing is directly in."""
    return [carrier for link, carrier in state.carriers.get(thing, ()) if link == IN]


def scope_of(goal: Goal, simulator: Simulator) -> Scope:
    """The part of the world and of the library that bears on a goal."""
    state, models = simulator.present.state, tuple(_models(goal, simulator))
    needs = [need for model in models for need in model.needs]
    things = [goal.actor, *(key for clause in goal.clauses for key in (clause.subject, clause.object) if key)]
    holders = [thing for thing in things if simulator.judge.hands_of(state, thing)]
    things += [held for holder in holders for held in state.borne(holder, HOLDING)]
    if special := [need for model in models for need in model.needs if _may_call_for_more(need, model)]:
        things += _spares(simulator, set(things), needs, special)
    depth = max(simulator.depth_of(state, thing) for thing in things)
    things = list(dict.fromkeys([*things, *(base for thing in things for base in state.beneath(thing))]))
    leaving = (clause.object for clause in goal.clauses if clause.object and not clause.holds)
    if any(simulator.traits.is_place(state, anchor) for anchor in leaving):
        things += [place for place in state.entities if simulator.traits.is_place(state, place)]
        return Scope(models, tuple(dict.fromkeys(things)), depth + _FURTHER_NESTING)
    if any(map(_needs_a_placing, needs)):
        return Scope(models, tuple(things), depth + _FURTHER_NESTING)
    moves = _moves(goal, simulator, things, in_hand=bool(special) or any(map(_is_done_in_hand, models)))
    carriers = {anchor for _, anchor in moves} & {thing for thing, _ in moves}
    return Scope(models, tuple(things), depth + min(len(carriers), _FURTHER_NESTING) + 1, moves)


def _needs_a_placing(need: Clause) -> bool:
    is_a_placing = need.form is Form.FACT and bool(need.object) and need.word in PLACINGS
    return is_a_placing and (need.word, need.subject) != (HOLDING, ACTOR)


def _is_done_in_hand(model: ActionModel) -> bool:
    needs_holding = any(need.word == HOLDING and need.holds for need in model.needs)
    return needs_holding and not all(effect.object for effect in model.effects)


def _is_fixed(thing: str, simulator: Simulator) -> bool:
    return simulator.traits.has(simulator.present.state, thing, PORTABLE) is False


def _moves(
    goal: Goal, simulator: Simulator, things: list[str], *, in_hand: bool
) -> frozenset[tuple[str, str]]:
    state, actor = simulator.present.state, goal.actor
    places = [thing for thing in things if simulator.traits.is_place(state, thing)]
    moves = {(actor, place) for place in places}
    taken = set(things) if in_hand else set()
    for clause in goal.clauses:
        simulator.check_time()
        if clause.object is None:
            continue
        thing, anchor = carried_first(clause.word, clause.subject, clause.object)
        taken.add(thing)
        moves.add((thing, anchor))
        if clause.word not in LINKS and _may_have_to_stay(thing, goal, simulator):
            moves.add((anchor, thing))
            taken.add(anchor)
        if anchor in places:
            # One tray may carry several things there, but is not fetched for one.
            wanted = {wish.subject for wish in goal.clauses if wish.object == anchor}
            carriers = [
                base
                for base in state.beneath(thing)
                if len(wanted.intersection(state.carried_by(base))) > 1
                or (not state.borne(base, ON) and simulator.traits.has(state, base, PORTABLE))
                or _is_fixed(thing, simulator)
            ]
            taken.update(carriers)
            moves.update((base, anchor) for base in carriers)
        elif thing in state.beneath(anchor):
            taken.add(anchor)
        if clause.word == IN and _pouring_may_help(goal, simulator):
            taken.update(containers_of(thing, state))
    return frozenset(moves | {(thing, actor) for thing in taken if not _is_fixed(thing, simulator)})


def _may_have_to_stay(thing: str, goal: Goal, simulator: Simulator) -> bool:
    """Otherwise "the phone is near the lamp" is met by moving the phone, as anyone would expect."""
    wishes = sum(thing in (wish.subject, wish.object) for wish in goal.clauses if wish.object)
    return wishes > 1 or _is_fixed(thing, simulator)


def _topic(clause: Clause) -> tuple[str, bool]:
    return (IN, True) if clause.form is Form.POURED else (clause.word, clause.object is not None)


def _models(goal: Goal, simulator: Simulator) -> list[ActionModel]:
    """Those that bear on the goal, or on the needs of one that does."""
    library = simulator.library
    topics = {*map(_topic, goal.clauses), (OPEN, False), (CLOSED, False)}
    topics |= {(link, True) for link in (*LINKS, AT)}
    while True:
        states = [word for word, has_object in topics if not has_object]
        topics |= {(library.opposites[word], False) for word in states if word in library.opposites}
        models = [model for model in library.actions.values() if topics & set(map(_topic, model.effects))]
        needed = {_topic(need) for model in models for need in model.needs if _is_live(need, simulator)}
        if needed <= topics:
            break
        topics |= needed
    if _pouring_may_help(goal, simulator):
        return models
    return [model for model in models if [effect.form for effect in model.effects] != [Form.POURED]]


def _is_live(need: Clause, simulator: Simulator) -> bool:
    """ "Not locked" calls for no key while nothing is locked."""
    facts = simulator.present.state.facts
    return need.holds or need.form is not Form.FACT or any(atom.predicate == need.word for atom in facts)


def _pouring_may_help(goal: Goal, simulator: Simulator) -> bool:
    """One thing that can be taken is moved as quickly by hand, and more safely."""
    state = simulator.present.state
    things = {clause.subject for clause in goal.clauses if clause.word == IN and clause.object}
    sources = [(thing, source) for thing in things for source in containers_of(thing, state)]
    return len({source for _, source in sources}) < len(sources) or any(
        _is_fixed(thing, simulator) or Atom(goal.actor, HOLDING, source) in state.facts
        for thing, source in sources
    )


def _may_call_for_more(need: Clause, model: ActionModel) -> bool:
    """Whether it is about a tool: a participant that the action's effects do not name."""
    changed = {name for effect in model.effects for name in (effect.subject, effect.object)}
    return not {need.subject, need.object} <= {*changed, ACTOR, None} or (
        need.form is Form.FACT and need.object is not None and need.word not in (*LINKS, NEAR, AT)
    )


def _spares(simulator: Simulator, named: set[str], needs: list[Clause], special: list[Clause]) -> list[str]:
    state = simulator.present.state
    unary = {need._replace(subject="") for need in needs if need.object is None}
    words = {need.word for need in special if need.object and need.word not in PLACINGS}
    facts = [atom for atom in state.facts if atom.predicate in words]
    related = [thing for atom in facts for thing in (atom.subject, atom.object) if thing]
    kinds = defaultdict(list)
    for thing in sorted(state.entities.keys() - named, key=lambda key: (simulator.depth_of(state, key), key)):
        findings = (simulator.judge.judge(state, need._replace(subject=thing)) for need in unary)
        kinds[tuple(finding.obstacle is None for finding in findings)].append(thing)
    held = [borne for thing in sorted(named) for borne in state.borne(thing, HOLDING)]
    return [*related, *held, *(thing for things in kinds.values() for thing in things[:_SPARES])]
