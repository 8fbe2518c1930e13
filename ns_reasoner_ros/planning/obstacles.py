"""Why a goal has no plan."""

from collections.abc import Iterator
from itertools import combinations, islice, product

from ns_reasoner_ros.effects.models import ACTOR, ActionModel, Clause, Form
from ns_reasoner_ros.effects.naming import condition_of
from ns_reasoner_ros.effects.results import RefusalError
from ns_reasoner_ros.effects.simulator import Simulator
from ns_reasoner_ros.effects.state import AT, IN, NEAR, OPEN
from ns_reasoner_ros.planning.goals import Goal, Option, clash, link_of
from ns_reasoner_ros.planning.scope import containers_of

_MAX_BINDINGS = 200


class Obstacles:
    """Looks for what makes a goal impossible. What it finds is final, and the rest is left to the planner."""

    def __init__(self, goal: Goal, simulator: Simulator) -> None:
        self._goal, self._simulator, self._state = goal, simulator, simulator.present.state
        self._known: dict[Clause, Clause | None] = {}

    def check(self) -> None:
        """Raises `RefusalError`, naming what nothing can bring about."""
        requirements = self._goal.requirements
        certain = [clause for options in requirements if len(options) == 1 for clause in options[0]]
        for one, other in combinations(certain, 2):
            self._simulator.check_time()
            if clash(one, other, self._simulator):
                raise RefusalError(f"it cannot be both that {self._text(one)} and that {self._text(other)}")
        for options in requirements:
            refusals = [self._refusal(option) for option in options]
            if all(refusals):
                raise next(filter(None, refusals))

    def _text(self, clause: Clause) -> str:
        return condition_of(clause, self._state, self._simulator.library).text

    def _refusal(self, option: Option) -> RefusalError | None:
        for clause in option:
            if clause.subject == clause.object and clause.holds:
                return RefusalError(f"nothing can be {clause.word} itself")
            if missing := self._missing(clause, is_goal=True):
                because = "no action brings that about" if missing == clause else self._text(missing.denied())
                if missing != clause and missing.form is Form.FACT:
                    because += ", and no action changes that"
                unmet = condition_of(missing, self._state, self._simulator.library)
                return RefusalError(f"there is no way to have it that {self._text(clause)}: {because}", unmet)
        return None

    def _missing(self, clause: Clause, *, is_goal: bool = False) -> Clause | None:
        """The clause at the root of why this one can never hold."""
        simulator, state = self._simulator, self._state
        simulator.check_time()
        clause = simulator.judge.settled(state, clause)
        if is_goal and simulator.judge.is_known(state, clause):
            return None
        if not is_goal:
            obstacle = simulator.judge.judge(state, clause).obstacle
            if not obstacle or clause.form in (Form.FREE_HAND, Form.EMPTY):
                return None
            if clause.form is Form.REACH:
                return self._shut_for_good(clause.object or "")
        if self._may_follow(clause):
            return None
        if clause not in self._known:
            self._known[clause] = None
            causes = []
            for model, ids in islice(self._ways(clause), _MAX_BINDINGS + 1):
                causes.append(next(filter(None, (self._missing(need.of(ids)) for need in model.needs)), None))
                if causes[-1] is None or len(causes) > _MAX_BINDINGS:
                    return None
            self._known[clause] = causes[0] if causes else clause
        return self._known[clause]

    def _shut_for_good(self, thing: str) -> Clause | None:
        reach = Clause(Form.REACH, self._goal.actor, object=thing)
        closed = self._simulator.judge.judge(self._state, reach).obstacle
        if not closed or closed.object:
            return None
        return self._missing(Clause(Form.FACT, closed.subject, OPEN))

    def _may_follow(self, clause: Clause) -> bool:
        """As a side effect: a move ends relations, and a thing goes where its carrier goes."""
        if clause.form is not Form.FACT or clause.object is None:
            return False
        if clause.holds and link_of(clause, self._simulator):
            return False
        is_carried_in = clause.word == IN and bool(self._state.beneath(clause.subject))
        return not clause.holds or clause.word == NEAR or is_carried_in

    def _ways(self, clause: Clause) -> Iterator[tuple[ActionModel, dict[str, str]]]:
        """Each action that brings the clause about, with each way to fill its participants."""
        for model in self._simulator.library.actions.values():
            for effect, subject in self._effects_giving(model, clause):
                pairs = ((effect.subject, subject), (effect.object, clause.object))
                ids = {name: thing for name, thing in pairs if name and thing}
                if ids.setdefault(ACTOR, self._goal.actor) != self._goal.actor:
                    continue
                free = [name for name in model.participants if name not in ids]
                for rest in product(self._state.entities, repeat=len(free)):
                    if len({*rest, *ids.values()}) == len(model.participants) + 1:
                        yield model, ids | dict(zip(free, rest, strict=True))

    def _effects_giving(self, model: ActionModel, clause: Clause) -> Iterator[tuple[Clause, str]]:
        """Each with the id of its subject, which for pouring is what the clause's subject is in."""
        for effect in model.effects:
            if effect.form is Form.POURED and clause.word == IN and clause.object:
                yield from ((effect, source) for source in containers_of(clause.subject, self._state))
            elif self._gives(effect, clause):
                yield effect, clause.subject

    def _gives(self, effect: Clause, clause: Clause) -> bool:
        if effect.form is not clause.form or (effect.object is None) != (clause.object is None):
            return False
        if clause.form is Form.ATTRIBUTE:
            return effect.word == clause.word and (effect.value == clause.value) == clause.holds
        if effect.word == AT:
            return clause.word == IN and not link_of(clause, self._simulator)
        opposite = self._simulator.library.opposites.get(clause.word) if clause.object is None else None
        return (effect.word, effect.holds) in ((clause.word, clause.holds), (opposite, not clause.holds))
