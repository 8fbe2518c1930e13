"""What is at a person's mouth: the gesture that eating and drinking share."""

from collections.abc import Sequence

from ns_reasoner_ros.perception.persons import Person
from ns_reasoner_ros.perception.prompts import HAND_AT_MOUTH, THING_AT_MOUTH
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import Condition
from ns_reasoner_ros.perception.thing import Thing


def mouth_cues(person: Person, things: Sequence[Thing]) -> dict[str, float]:
    """How much of the mouth a hand covers, and how much a drinking vessel. Nothing if no face is seen."""
    face = person.face
    if face is None:
        return {}
    mouth = Rect.around(face.centre[0], face.bottom - 0.1 * face.height, face.width, 0.5 * face.height)
    vessels = [
        thing.rect
        for thing in things
        if thing.condition is Condition.LOOSE
        and thing.seen_at == person.seen_at
        and "drink" in thing.naming.traits
    ]
    return {
        cue: max((mouth.share_in(rect) for rect in rects), default=0.0)
        for cue, rects in ((HAND_AT_MOUTH, person.hands), (THING_AT_MOUTH, vessels))
    }
