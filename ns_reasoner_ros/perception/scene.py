"""What the scene parser tells the action parser about one frame. Times are stamps."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

from ns_reasoner_ros.world.facts import Appearance, Box, Entity, Pose

Joint = tuple[float, float, float]
"""x and y as fractions of the image, and the probability that it is in sight."""

FLOOR, LIGHT = "floor", "light"
"""These stand where an id would, since neither is tracked."""

FOUND_OPEN = "found open"
"""The cue of a thing that has been opened or closed unseen."""

ATTRIBUTES = frozenset({"color", "size"})
RELATIONS = frozenset({"holding", "touching", "on", "in", "near", "sitting on", "lying on", "looking at"})


@dataclass(frozen=True, slots=True)
class LabelledBox:
    """One result of a detector other than the built-in one."""

    label: str
    score: float
    box: Box


class Condition(str, Enum):
    """Whether a thing is at rest, in someone's hands, unseen or gone."""

    AT_REST = "at rest"
    HIDDEN = "hidden"
    """Someone is in front of its place."""
    LOOSE = "loose"
    """In someone's hands."""
    GONE = "gone"
    OUT_OF_VIEW = "out of view"


@dataclass(frozen=True, slots=True)
class PersonTrack:
    """One person as of one frame."""

    entity: Entity
    box: Box
    present: bool
    since: float
    """When they came into view, or else when they left it."""
    has_body: bool
    """False for a hand or an arm alone."""
    hands: tuple[Box, ...] = ()
    cues: Mapping[str, float] = field(default_factory=dict)
    """Probabilities measured on this very frame, such as "sitting". Most frames have none."""
    joints: tuple[Joint, ...] = ()
    """Measured on this very frame, where the whole body shows: MediaPipe's 33, in its order."""
    is_hidden: bool = False
    """Lost away from any edge or door, so they have not left. `box` is where they were last seen."""


@dataclass(frozen=True, slots=True)
class ThingTrack:
    """One thing as of one frame."""

    entity: Entity
    box: Box
    condition: Condition
    since: float
    """When the condition began, which is often known only some frames later."""
    traits: frozenset[str] = frozenset()
    """From the vocabulary: "fixed", "drink" and so on."""
    witnessed: float = 0.0
    """The probability that the camera saw it come into this condition, and did not merely find it so."""
    handler: str = ""
    """The person who was in contact with it then."""
    cues: Mapping[str, float] = field(default_factory=dict)
    """Measured on this very frame: "open", by its look alone, and FOUND_OPEN."""
    present_since: float = 0.0
    """When it last came into the scene, which may be long before it was found."""


@dataclass(frozen=True, slots=True)
class Change:
    """What was done to a thing, as the pixels of its place show. It is known some frames after its end."""

    verb: str
    """Or UNEXPLAINED: once with no thing, and once for each thing that lies there."""
    thing: str
    start: float
    end: float
    certainty: float
    handler: str = ""
    """Empty if nobody was seen."""
    preposition: str = ""
    place: str = ""
    """What it was "on" or "in" before a take, or is after being put down."""


@dataclass(frozen=True, slots=True)
class Relation:
    """A relation between two tracks that holds in one frame."""

    subject: str
    predicate: str
    object: str
    confidence: float


@dataclass(frozen=True, slots=True)
class ZoneState:
    """One zone as of one frame, with what is in it."""

    entity: Entity
    in_view: bool
    """False while this camera cannot tell what is in it."""
    members: Mapping[str, float] = field(default_factory=dict)
    """The probability of being in it, by entity id."""
    box: Box | None = None
    """The bounds of a polygon."""
    relation: str = "in"
    """How its members stand to it: "in", or "on" for a surface."""


@dataclass(frozen=True, slots=True)
class Scene:
    """All that the scene parser knows as of one frame."""

    camera: str
    run: str
    """Changes whenever the tracks start afresh."""
    stamp: float
    width: int
    height: int
    labels: frozenset[str]
    """Everything that was looked for."""
    covered: bool = False
    """Nothing can be seen: the lens is covered, or the room is dark."""
    offset: tuple[float, float] = (0.0, 0.0)
    """Added to a box, this undoes the camera's own turning."""
    persons: tuple[PersonTrack, ...] = ()
    things: tuple[ThingTrack, ...] = ()
    relations: tuple[Relation, ...] = ()
    appearances: tuple[Appearance, ...] = ()
    frame_id: str | None = None
    """The fixed frame of positions. With none they are from the camera: x away, y left, z up."""
    pose: Pose | None = None
    """Of the camera's optical frame, in the fixed one."""
    zones: tuple[ZoneState, ...] = ()
    changes: tuple[Change, ...] = ()
    retracted: tuple[str, ...] = ()
    """Things that have turned out to be another one."""
    sideways: bool = False
    """The camera is plainly on its side or upside down."""
