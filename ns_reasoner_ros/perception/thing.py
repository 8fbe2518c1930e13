"""One tracked thing."""

from dataclasses import dataclass, field

import numpy as np

from ns_reasoner_ros.perception.history import Patch
from ns_reasoner_ros.perception.naming import Naming
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import Condition
from ns_reasoner_ros.perception.view import View


@dataclass(frozen=True, eq=False)
class Place:
    """How a thing looked where it came to rest."""

    patch: Patch
    picture: View | None
    """Kept for things that open, to compare with once they have changed."""


@dataclass(eq=False)
class Thing:
    rect: Rect
    naming: Naming
    since: float
    seen_at: float
    id: str = ""
    """Empty until it has been seen well enough to report."""
    condition: Condition = Condition.LOOSE
    witnessed: bool = False
    place: Place | None = None
    found_at: Rect | None = None
    """Where the detector last put it, while `rect` stays on its place."""
    looked_at: float = -np.inf
    unwatched: bool = False
    """The camera has not seen its place since a time when it could not see at all."""
    handled: bool = False
    """It left a place, or came back, so it is more than a detection on someone's clothes."""
    handler: str = ""
    touched_at: float = -np.inf
    named_at: float = -np.inf
    earlier_picture: View | None = None
    """How it looked before it was changed in its place, until the two have been compared."""
    changed_at: float = 0.0
    cues: dict[str, float] = field(default_factory=dict)
    """Measured on the present frame."""

    @property
    def portable(self) -> bool:
        return "fixed" not in self.naming.traits

    @property
    def in_scene(self) -> bool:
        return self.condition not in (Condition.GONE, Condition.OUT_OF_VIEW)

    @property
    def surroundings(self) -> Rect:
        """A square around it, with some context."""
        side = 1.35 * max(self.rect.width, self.rect.height)
        return Rect.around(*self.rect.centre, side, side)

    def become(self, condition: Condition, since: float, *, witnessed: bool = False) -> None:
        self.condition, self.since, self.witnessed = condition, since, witnessed
