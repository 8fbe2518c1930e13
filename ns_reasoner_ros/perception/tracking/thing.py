"""One tracked thing."""

import math
from dataclasses import dataclass, field

from ns_reasoner_ros.perception.recognition.patches import Floats
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import Condition
from ns_reasoner_ros.perception.tracking.naming import Naming


@dataclass(frozen=True)
class Touch:
    """Someone was at a place while it changed."""

    handler: str
    """Empty if nobody was seen."""
    start: float
    end: float
    certainty: float


@dataclass(eq=False)
class Thing:
    """A tracked thing: its place, name, look and condition."""

    id: str
    rect: Rect
    naming: Naming
    since: float
    """When its condition began."""
    present_since: float
    """It may have lain there long before it was found."""
    colour: str = ""
    condition: Condition = Condition.AT_REST
    witnessed: float = 0.0
    handler: str = ""
    home: Rect | None = None
    """Where it rests, or last did."""
    support: "Thing | None" = None
    """What it was seen to be put on or in."""
    colours: Floats | None = None
    patches: Floats | None = None
    """As it looked at rest."""
    carrier: str | None = None
    """Who last took it."""
    hidden_at: float = -math.inf
    """When someone last covered some of it."""
    full_area: float = 0.0
    """Of its box when it was taken. It may be put down with a part still hidden."""
    held_at: float = 0.0
    """The last sign that it is in a hand."""
    is_reported: bool = False
    misses: int = 0
    """Looks in a row that had its place in plain sight and did not find it."""
    disturbed: Touch | None = None
    """Its place has changed, and the detector has yet to say whether it moved."""
    cues: dict[str, float] = field(default_factory=dict)
    """Measured on the present frame."""

    @property
    def portable(self) -> bool:
        return "fixed" not in self.naming.traits

    @property
    def movable(self) -> bool:
        """A chair is too, and a bed is not."""
        return self.portable or self.naming.traits & {"seat", "surface"} == {"seat"}

    @property
    def rests(self) -> bool:
        return self.condition in (Condition.AT_REST, Condition.HIDDEN)

    def become(self, condition: Condition, since: float, touch: Touch | None = None) -> None:
        if self.condition is Condition.GONE and condition is not Condition.GONE:
            self.present_since = touch.start if touch else since
        self.condition, self.since = condition, since
        self.witnessed, self.handler = (touch.certainty, touch.handler) if touch else (0.0, "")
