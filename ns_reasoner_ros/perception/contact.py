"""Whether a person is in contact with a place in the picture."""

from collections.abc import Sequence

from ns_reasoner_ros.perception.persons import Person
from ns_reasoner_ros.perception.rect import Rect


def grip(person: Person, rect: Rect) -> float:
    """0.9 with a hand on it, 0.4 when it is where unseen hands could be, 0.1 within reach, else 0."""
    if any(hand.gap(rect) < 0.1 * hand.size for hand in person.hands):
        return 0.9
    body = person.rect
    arms = Rect(body.left, body.top, body.right, body.top + 0.75 * body.height).padded(0.1 * body.size)
    if rect.share_in(arms) > 0.5:
        return 0.4
    return 0.1 if rect.gap(body) < (0.25 if person.has_body else 1.0) * body.size else 0.0


def is_covered(rect: Rect, persons: Sequence[Person], share: float = 0.25) -> bool:
    return any(rect.share_in(part) > share for person in persons for part in (person.rect, *person.hands))
