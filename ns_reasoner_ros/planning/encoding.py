"""What the two ways of stating a goal to a planner share: as a unified-planning problem, and for PlanSys2."""

import re
from itertools import chain, count

from ns_reasoner_ros.effects.models import Clause, Form
from ns_reasoner_ros.effects.simulator import Simulator
from ns_reasoner_ros.planning.goals import Goal
from ns_reasoner_ros.planning.scope import Scope

_MAX_LENGTH = 40
# PDDL's words, as POPF reserves them. Those with a hyphen or a colon cannot arise. "entity" is our own type.
_RESERVED = (
    "all always and assign at decrease define domain duration either end entity exists forall imply increase "
    "maximize minimize not number object or over preference problem sometime start undefined when whenever "
    "within"
)


class Encoding:
    """A goal and its scope, on their way to a planner."""

    def __init__(self, goal: Goal, scope: Scope, simulator: Simulator) -> None:
        self._goal, self._scope, self._simulator = goal, scope, simulator
        self._state, self._judge = simulator.present.state, simulator.judge
        self._places = [thing for thing in scope.things if simulator.traits.is_place(self._state, thing)]
        self._conditions = [*goal.clauses, *(need for model in scope.models for need in model.needs)]
        self._taken_names = set(_RESERVED.split(" "))

    def _fresh_name(self, words: str) -> str:
        """No word of a user's reaches PDDL as typed: each name is made anew of letters and digits."""
        stem = re.sub(r"[^a-z0-9]+", "_", words.lower()).strip("_")[:_MAX_LENGTH]
        stem = stem if stem[:1].isalpha() else f"e_{stem}"
        options = chain([stem], (f"{stem}_{number}" for number in count(2)))
        name = next(option for option in options if option not in self._taken_names)
        self._taken_names.add(name)
        return name

    def _opposite(self, clause: Clause) -> Clause | None:
        """The same thing said of the opposite state: "not closed" for "open"."""
        word = self._simulator.library.opposites.get(clause.word)
        if word and clause.form is Form.FACT and clause.object is None:
            return clause._replace(word=word, holds=not clause.holds)
        return None

    def _as_needed(self, need: Clause) -> Clause:
        """A state that was never observed may be assumed, so a step needs only its opposite not to hold."""
        return (self._opposite(need) or need) if need.holds else need

    def _with_implied(self, effect: Clause) -> list[Clause]:
        """An effect, and the end of its opposite state or of its attribute's other values."""
        if effect.form is not Form.ATTRIBUTE:
            return list(filter(None, [effect, self._opposite(effect)]))
        asked = [
            clause.value
            for clause in self._conditions
            if (clause.form, clause.word) == (effect.form, effect.word)
        ]
        others = [value for value in dict.fromkeys(asked) if value != effect.value]
        return [effect, *(effect._replace(value=value, holds=False) for value in others)]
