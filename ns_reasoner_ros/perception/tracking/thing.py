"""One tracked thing."""

from dataclasses import dataclass, field

import numpy as np

from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import Condition
from ns_reasoner_ros.perception.tracking.history import Patch
from ns_reasoner_ros.perception.tracking.naming import Naming

CONTACT_SLACK_SEC = 1.0
"""Hands are detected only now and then, so contact is known to about this."""


@dataclass(eq=False)
class Thing:
    rect: Rect
    naming: Naming
    grain: float
    """Of the coarsest look that can be trusted to find it."""
    since: float
    seen_at: float
    id: str = ""
    """Empty until it has been seen well enough to report."""
    condition: Condition = Condition.LOOSE
    witnessed: float = 0.0
    place: Patch | None = None
    """How it looked where it came to rest."""
    home: Rect | None = None
    """Where it last rested."""
    found_at: Rect | None = None
    """Where the detector last put it, while `rect` stays on its place."""
    looked_at: float = -np.inf
    checked_at: float = -np.inf
    is_unchecked: bool = False
    """Its place has stirred since it was last compared."""
    unwatched: bool = False
    """The camera has not seen its place since a time when it could not see at all."""
    handled: bool = False
    """It left a place, or came back, so it is more than a detection on someone's clothes."""
    colour: str = ""
    handler: str = ""
    touched_at: float = -np.inf
    gripped_at: float = -np.inf
    shaken_at: float = -np.inf
    """When the camera last moved, which shifts near things against the background."""
    doubted_since: float | None = None
    """The first of an unbroken run of looks that missed it."""
    is_measured: bool = False
    """Whether it is open has been judged at least once."""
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

    def was_gripped(self, since: float) -> bool:
        return self.gripped_at >= since - CONTACT_SLACK_SEC

    def become(self, condition: Condition, since: float, *, witnessed: float = 0.0) -> None:
        self.condition, self.since, self.witnessed = condition, since, witnessed
