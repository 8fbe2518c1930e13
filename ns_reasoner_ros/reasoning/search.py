"""What a step looks for among a camera's facts."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.glossary import covers_verb
from ns_reasoner_ros.reasoning.values import Ints, Things
from ns_reasoner_ros.reasoning.words import BE
from ns_reasoner_ros.world.facts import POSTURES


class Kind(str, Enum):
    """Of fact, by the rules that find it."""

    HANDLING = "handling"
    POSTURE = "posture"
    SWITCHING = "switching"
    MOTION = "motion"
    MEAL = "meal"
    STATE = "state"
    OTHER = "other"

    @property
    def is_by_hand(self) -> bool:
        return self not in (Kind.POSTURE, Kind.MOTION, Kind.STATE)


PREDICATES = {
    Kind.HANDLING: frozenset({"take", "put down", "move", "hold", "carry", "holding"}),
    Kind.POSTURE: frozenset({*POSTURES, "sitting on", "lying on"}),
    Kind.SWITCHING: frozenset({"open", "close", "turn on", "turn off"}),
    Kind.MOTION: frozenset({"fall", "fall on", "sit down", "lie down", "stand up", "walk", "enter", "leave"}),
    Kind.MEAL: frozenset({"eat", "drink"}),
}
"""In order: "lie" is a posture, though it includes lying down."""

FAINTEST = 0.1
"""Every thing looks a little like every noun."""


@dataclass(frozen=True, eq=False)
class Search:
    """A verb with its subjects and objects, in the whole window or at its end."""

    verb: str
    subjects: Things
    objects: Things
    at_end: bool

    @cached_property
    def kind(self) -> Kind:
        is_state = self.verb.startswith(BE)  # To "be open" is no switching.
        kinds = (Kind.HANDLING, Kind.POSTURE) if is_state else PREDICATES
        fitting = (kind for kind in kinds if covers_verb(PREDICATES[kind], self.verb))
        return next(fitting, Kind.STATE if is_state else Kind.OTHER)

    def rows(self, context: Context, predicates: Iterable[str]) -> Ints:
        """The facts of the time that is searched."""
        return context.rows(context.predicates_of(frozenset(predicates)), at_end=self.at_end)
