"""The ways in which a detection can be a known thing. Each gives an affinity, or 0 for "cannot be"."""

from collections.abc import Sequence
from dataclasses import dataclass

from ns_reasoner_ros.perception.recognition.look import Detection
from ns_reasoner_ros.perception.scene import Condition
from ns_reasoner_ros.perception.tracking.contact import WITHIN_ARMS, grip, is_gripped
from ns_reasoner_ros.perception.tracking.history import History, likeness, patch_of
from ns_reasoner_ros.perception.tracking.naming import FAINT, SAME_KIND
from ns_reasoner_ros.perception.tracking.persons import Person
from ns_reasoner_ros.perception.tracking.thing import Thing
from ns_reasoner_ros.perception.view import View

_STILL_IN_HAND_SEC = 5.0
_SAME_LOOK = 0.6


@dataclass(frozen=True)
class Matching:
    view: View
    history: History
    persons: Sequence[Person]

    @staticmethod
    def in_the_same_place(thing: Thing, found: Detection) -> float:
        """A partly hidden thing shrinks inside its place, and an opened one grows around it."""
        overlap = thing.rect.iou(found.rect)
        if overlap <= 0.25:
            return 0.0
        resemblance = thing.naming.resemblance(found.scores)
        nested = max(found.rect.share_in(thing.rect), thing.rect.share_in(found.rect)) > 0.75
        fits = overlap > 0.5 or (resemblance > SAME_KIND and (nested or thing.place is None))
        return overlap + resemblance if fits else 0.0

    def moved(self, thing: Thing, found: Detection) -> float:
        """It is not where it was, and something like it has newly appeared within reach."""
        if thing.condition not in (Condition.HIDDEN, Condition.LOOSE) or not thing.portable:
            return 0.0
        had_a_place = thing.place is not None
        # From one hand to the next look at a hand, it may go far and need not look like itself.
        in_hand = thing.was_gripped(thing.seen_at) and is_gripped(found.rect, self.persons)
        reach = 1.5 * thing.rect.size + 0.4 * self.view.bounds.size * (
            had_a_place or thing.handled or in_hand
        )
        distance = thing.rect.distance(found.rect)
        just_lifted = thing.was_gripped(thing.since) and distance < thing.rect.size
        fits = _similar_size(found, thing, 1.6 if in_hand else 1.4) and _is_solid(found, thing)
        is_alike = _alike(thing, found) or ((just_lifted or in_hand) and fits)
        if distance > reach or not is_alike:
            return 0.0
        if self.history.steady_since(found.rect) < min(thing.since, thing.seen_at):
            return 0.0
        if had_a_place and self.history.was_there(found.rect, thing.since):
            return 0.0
        return 0.5 + thing.naming.resemblance(found.scores) - 0.5 * distance / reach

    def in_the_same_hands(self, thing: Thing, found: Detection) -> float:
        """A small thing among fingers gets another label at each look, so only its place and size count."""
        holder = next((each for each in self.persons if each.id == thing.handler and each.has_body), None)
        if holder is None or thing.condition not in (Condition.LOOSE, Condition.GONE) or not thing.portable:
            return 0.0
        if self.view.stamp - thing.seen_at > _STILL_IN_HAND_SEC or found.score >= FAINT:
            return 0.0
        if not _similar_size(found, thing, 2.2) or grip(holder, found.rect) < WITHIN_ARMS:
            return 0.0
        return 0.6 - thing.rect.distance(found.rect) / holder.rect.size

    def back(self, thing: Thing, found: Detection) -> float:
        """Of several that were taken away, the one that is brought nearest to its old place."""
        if thing.in_scene or not thing.id or not _alike(thing, found):
            return 0.0
        if thing.condition is Condition.OUT_OF_VIEW:
            match = (
                0.0 if thing.place is None else likeness(thing.place, patch_of(self.view.small, found.rect))
            )
            return match if match > _SAME_LOOK else 0.0
        if thing.handled and self.history.steady_since(found.rect) < thing.since:
            return 0.0
        last = thing.home or thing.rect
        nearness = 1 / (1 + last.distance(found.rect) / last.size)
        return thing.naming.resemblance(found.scores) + nearness if thing.handled or nearness > 0.4 else 0.0


def _alike(thing: Thing, found: Detection) -> bool:
    fits = _is_solid(found, thing) and _similar_size(found, thing, 2.2)
    return fits and thing.naming.resemblance(found.scores) > SAME_KIND


def _is_solid(found: Detection, thing: Thing) -> bool:
    """Not so faint as to be the thing's shadow or reflection."""
    return found.score > 0.3 * thing.naming.strength


def _similar_size(found: Detection, thing: Thing, ratio: float) -> bool:
    return 1 / ratio < found.rect.size / (thing.home or thing.rect).size < ratio
