"""Decides which crops of persons and things are embedded, and passes on what each shows."""

from collections.abc import Iterator, Sequence

from ns_reasoner_ros.inference.catalog import SIGLIP
from ns_reasoner_ros.perception.recognition.describer import Describer, Vector
from ns_reasoner_ros.perception.recognition.sight import Sight
from ns_reasoner_ros.perception.tracking.contact import is_covered
from ns_reasoner_ros.perception.tracking.mouth import hand_is_rising
from ns_reasoner_ros.perception.tracking.persons import Person
from ns_reasoner_ros.perception.tracking.relations import hold_confidence, seat_of
from ns_reasoner_ros.perception.tracking.thing import Thing
from ns_reasoner_ros.perception.view import STAMP_TOLERANCE_SEC, View
from ns_reasoner_ros.world.facts import Appearance

_RISE_SEC = 0.35
_MOUTH_PERIOD_SEC = 1.5
_CREDIT_SEC = 0.5
"""Embeddings may overdraw the budget by this much, so that detection cannot starve them."""


def watch_hands(persons: Sequence[Person], earlier: View, view: View) -> None:
    for person in persons:
        is_due = person.mouth_due_at is None and view.stamp - person.mouth_seen_at >= _MOUTH_PERIOD_SEC
        if person.has_body and is_due and hand_is_rising(person, earlier, view):
            person.mouth_due_at = view.stamp + _RISE_SEC


def portray(
    sight: Sight, view: View, persons: Sequence[Person], things: Sequence[Thing], period_sec: float
) -> Iterator[Appearance]:
    """On a CPU the persons share one embedding a period."""
    describer = sight.describer
    persons = [person for person in persons if person.confidence >= 0.5]
    period_sec *= len(persons) if sight.budget.is_limited else 1
    for person in sorted(persons, key=lambda each: each.described_at):
        if not sight.budget.allows(credit_sec=_CREDIT_SEC):
            return
        if person.mouth_due_at is not None and view.stamp >= person.mouth_due_at:
            person.mouth_due_at, person.mouth_seen_at = None, view.stamp
            person.fresh_cues = describer.mouth(describer.embed(view, person.bust)) | {"hand rose": 1.0}
        elif view.stamp - person.described_at >= period_sec - STAMP_TOLERANCE_SEC:
            person.described_at = view.stamp
            vector = describer.embed(view, person.upper_body)
            if person.has_body:
                person.cues = describer.posture(vector) | describer.gaze(vector)
                person.fresh_cues = person.cues | describer.mouth(vector)
            _name_what_is_used(describer, person, things, vector)
            yield Appearance(person.id, view.stamp, SIGLIP.id, vector)


def identify(sight: Sight, view: View, persons: Sequence[Person], things: Sequence[Thing]) -> None:
    """Compare what may be an enrolled part with the examples, once it is in plain sight."""
    for thing in things:
        is_plain = thing.seen_at == view.stamp and not is_covered(thing.rect, persons)
        if is_plain and thing.id and thing.naming.wants_identifying and thing.found_at:
            crop = sight.describer.embed(view, thing.found_at.padded(0.08 * thing.found_at.size))
            thing.naming.identify(sight.describer.example_logits(crop))


def _name_what_is_used(describer: Describer, person: Person, things: Sequence[Thing], vector: Vector) -> None:
    if seat := seat_of(person, things):
        seat.naming.hear_opinion(describer.seat_logits(vector))
    held = [thing for thing in things if hold_confidence(person, thing) and thing.seen_at >= thing.looked_at]
    if held:
        max(held, key=lambda thing: thing.naming.real).naming.hear_opinion(describer.held_logits(vector))
