"""Drops detections that are only a part of a person, or of a plainer thing."""

from collections.abc import Sequence

from ns_reasoner_ros.perception.recognition.look import Detection, Look
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import Condition
from ns_reasoner_ros.perception.tracking.naming import FAINT, SAME_KIND
from ns_reasoner_ros.perception.tracking.persons import Person
from ns_reasoner_ros.perception.tracking.thing import Thing
from ns_reasoner_ros.perception.vocabulary import Vocabulary

_PLAINER = 2.0
_HOLDS_THINGS = frozenset({"fixed", "surface", "container"})


def separate_things(look: Look, persons: Sequence[Person], vocabulary: Vocabulary) -> list[Detection]:
    def traits(found: Detection) -> frozenset[str]:
        return vocabulary.traits[int(found.scores.argmax())]

    bodies = [person.rect.clipped(look.region) for person in persons if person.rect not in person.hands]

    arms = [person.rect for person in persons if not person.has_body]

    def is_part_of_a_person(found: Detection) -> bool:
        if any(
            found.rect.iou(part.rect) > 0.6 and found.score < 1.2 * part.score
            for part in look.hands + look.faces
        ):
            return True
        if found.score < FAINT and any(
            arm.share_in(found.rect) > 0.7 and found.rect.iou(arm) > 0.3 for arm in arms
        ):
            return True
        worn = "worn" in traits(found)
        return any(
            found.rect.iou(body) > 0.6 or (worn and found.rect.share_in(body) > 0.6) for body in bodies
        )

    things = [found for found in look.things if not is_part_of_a_person(found)]
    solid = [found for found in things if not traits(found) & _HOLDS_THINGS]

    def is_part_of_a_thing(found: Detection) -> bool:
        """A bottle's cap between two fingers passes for a pen."""
        hands = [
            hand.rect
            for hand in look.hands
            if max(found.rect.share_in(hand.rect), hand.rect.share_in(found.rect)) > 0.5
        ]
        return any(
            found.rect.share_in(whole.rect) > 0.3 or any(hand.gap(whole.rect) == 0 for hand in hands)
            for whole in solid
            if whole.score > _PLAINER * found.score
        )

    return [found for found in things if not is_part_of_a_thing(found)]


def is_duplicate(found: Detection, things: Sequence[Thing], now: float) -> bool:
    """A second box on a thing that is accounted for, on a part of it, or on it and the arm that holds it."""
    accounted = (thing for thing in things if thing.seen_at == now or thing.condition is Condition.AT_REST)
    return any(_repeats(found, thing, now) for thing in accounted)


def is_absorbed(thing: Thing, others: Sequence[Thing], now: float) -> bool:
    """Whether a faint track that never had a place has turned out to be a part of a plain thing."""
    if thing.seen_at < now or thing.home or thing.handled or not thing.found_at:
        return False
    found = Detection(thing.found_at, thing.naming.scores)
    plainer = [other for other in others if other.naming.strength > _PLAINER * thing.naming.strength]
    return is_duplicate(found, plainer, now)


def _repeats(found: Detection, thing: Thing, now: float) -> bool:
    rect, naming = (thing.seen_at == now and thing.found_at) or thing.rect, thing.naming
    inside, around = found.rect.share_in(rect), rect.share_in(found.rect)
    if not inside:
        return False
    is_alike = naming.resemblance(found.scores) > SAME_KIND
    is_part = inside > 0.6 and found.score < FAINT and naming.real > 0.5 and not naming.traits & _HOLDS_THINGS
    opens = "opens" in naming.traits and thing.portable and thing.since < now
    is_flap = (
        opens and inside > 0.1 and found.score < naming.strength / 2 and (is_alike or bool(thing.handler))
    )
    with_arm = thing.handled and around > 0.7 and inside > 0.2
    is_nested = inside > 0.6 or (inside > 0.3 and around > 0.7)
    return found.rect.iou(rect) > 0.5 or (is_nested and is_alike) or is_part or is_flap or with_arm


def is_cut_off(rect: Rect, region: Rect, frame: Rect) -> bool:
    """Whether it runs out of a close look, which then saw only part of it."""
    return any(
        abs(edge - limit) < 2 and limit != end for edge, limit, end in zip(rect, region, frame, strict=True)
    )
