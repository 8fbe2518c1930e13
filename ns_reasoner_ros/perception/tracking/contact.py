"""Whether a person is in contact with a place in the picture."""

from collections.abc import Sequence

from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.tracking.persons import Person

IN_HAND = 3
WITHIN_ARMS = 2
"""Where hands that the detector has missed could be."""
WITHIN_REACH = 1


def grip(person: Person, rect: Rect) -> int:
    """One of the degrees above, or 0."""
    if any(hand.gap(rect) < 0.1 * hand.size for hand in person.hands):
        return IN_HAND
    body = person.rect
    if rect.gap(body) >= (0.25 if person.has_body else 1.0) * body.size:
        return 0
    arms = Rect(body.left, body.top, body.right, body.top + 0.75 * body.height).padded(0.1 * body.size)
    return WITHIN_ARMS if rect.share_in(arms) > 0.5 else WITHIN_REACH


def is_covered(rect: Rect, persons: Sequence[Person], share: float = 0.25) -> bool:
    return any(rect.share_in(part) > share for person in persons for part in (person.rect, *person.hands))


def is_gripped(rect: Rect, persons: Sequence[Person]) -> bool:
    return any(grip(person, rect) == IN_HAND for person in persons)
