"""The relations that hold in one frame, from where things are in the picture."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from ns_reasoner_ros.perception import masks
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import Condition, Relation
from ns_reasoner_ros.perception.tracking.persons import Person
from ns_reasoner_ros.perception.tracking.thing import Thing

_SUPPORTS = frozenset({"container", "surface", "seat"})
_LIKELY_REAL = 0.4


def relate(persons: Sequence[Person], things: Sequence[Thing]) -> Iterator[Relation]:
    """The relations in one frame. It has no depth, so overlap is evidence of contact and never proof."""
    resting = [thing for thing in things if thing.rests and thing.naming.real >= _LIKELY_REAL]
    for person in persons:
        yield from _contacts(person, resting)
        for thing in things:
            if thing.condition is Condition.LOOSE and thing.handler == person.id:
                for predicate in ("holding", "touching", "near"):
                    yield Relation(person.id, predicate, thing.id, thing.witnessed)
                if (attention := person.cues.get("looking down", 0.0)) > 0.5:
                    yield Relation(person.id, "looking at", thing.id, attention * thing.witnessed)
    portable = [thing for thing in resting if thing.portable]
    for thing in portable:
        for preposition, other in supports(thing.rect, resting):
            is_doubtful = preposition == "in" and not (other.portable or other is thing.support)
            yield Relation(thing.id, preposition, other.id, 0.4 if is_doubtful else 0.8)
    for first, second in combinations(portable, 2):
        if first.rect.gap(second.rect) < min(first.rect.size, second.rect.size):
            yield Relation(first.id, "near", second.id, 0.7)
            yield Relation(second.id, "near", first.id, 0.7)


def supports(rect: Rect, things: Sequence[Thing]) -> Iterator[tuple[str, Thing]]:
    """What a thing in this place is "on" or "in", innermost first."""
    for other in sorted(beneath(rect, things), key=lambda base: base.rect.area):
        traits = other.naming.traits
        if "container" in traits and rect.share_in(other.rect) > (0.4 if other.portable else 0.85):
            yield "in", other
        elif traits & _SUPPORTS - {"container"}:
            yield "on", other


def beneath(rect: Rect, things: Sequence[Thing]) -> Iterator[Thing]:
    """The larger things that its foot lies within, whatever they are."""
    foot = Rect.around(rect.centre[0], rect.bottom - 0.1 * rect.height, 0.5 * rect.width, 0.1 * rect.height)
    for other in things:
        if (
            other.rect.area > 1.3 * rect.area
            and foot.share_in(other.rect.padded(0.03 * other.rect.size)) > 0.5
        ):
            yield other


def _contacts(person: Person, things: Sequence[Thing]) -> Iterator[Relation]:
    for thing in things:
        if thing.rect.gap(person.rect) < 0.25 * person.rect.size:
            yield Relation(person.id, "near", thing.id, 0.7)
            at_hand = any(hand.gap(thing.rect) == 0 for hand in person.hands)
            if at_hand and masks.cover(thing.rect, person.mask) > 0.05:
                yield Relation(person.id, "touching", thing.id, 0.4)
