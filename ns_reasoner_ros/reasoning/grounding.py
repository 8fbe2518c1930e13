"""Finding, when a question asks for it, an action or a thing that perception was not set to look for."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from ns_reasoner_ros.world.facts import Candidate


class Grounder(Protocol):
    """Looks at stored views for what a question names."""

    def ground(self, verb: str, noun: str | None) -> Sequence[Candidate] | None:
        """When persons may have done `verb` (a base form: "lie on") to a `noun`; None if it cannot tell.

        The facts are actions with no object, since the noun is already accounted for.
        """

    def can_deny(self, noun: str | None) -> bool:
        """Whether weak candidates show that it did not happen."""

    def name(self, noun: str) -> Mapping[str, float]:
        """By id, for each thing whose look is known, the probability that `noun` is a fair name for it."""
