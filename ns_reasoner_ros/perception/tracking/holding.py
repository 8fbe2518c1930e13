"""What is in people's hands: things that were seen to be taken, and those that plainly show there."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ns_reasoner_ros.perception import masks
from ns_reasoner_ros.perception.masks import Mask
from ns_reasoner_ros.perception.recognition.look import Detection
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import Condition
from ns_reasoner_ros.perception.tracking.naming import Naming
from ns_reasoner_ros.perception.tracking.persons import Person
from ns_reasoner_ros.perception.tracking.thing import Thing, Touch
from ns_reasoner_ros.perception.tracking.things import Things
from ns_reasoner_ros.perception.view import View

_HANDS = 2
_UNSEEN_SEC = 20.0
"""Without a sign of it for this long, it may have been put down out of sight."""
_PERIOD_SEC = 1.15
_SECOND_LOOK_SEC = 5.0
_CLOSE_EFFORT = 0.16
_LEAST_SCORE, _PLAIN_SCORES = 0.08, 0.22
"""Of one look, and of two together. An empty hand seldom scores over 0.05."""
_SEEN_IN_HAND = 0.8


@dataclass(frozen=True, eq=False)
class _HandCheck:
    stamp: float
    found: Detection


class Holding:
    """Keeps held things with their holders, and looks for things in raised hands."""

    def __init__(self, things: Things) -> None:
        self._things = things
        self._hand_checks: dict[Person, _HandCheck] = {}
        self._looked_at = -math.inf

    def follow(self, persons: Sequence[Person], stamp: float) -> None:
        self._hand_checks = {
            person: check
            for person, check in self._hand_checks.items()
            if stamp - check.stamp < _SECOND_LOOK_SEC
        }
        for person in persons:
            for number, thing in enumerate(self._held_by(person)):
                if not person.present:
                    thing.become(Condition.GONE, max(person.since, thing.since))
                elif number >= _HANDS or person.is_hidden or stamp - thing.held_at > _UNSEEN_SEC:
                    thing.become(Condition.OUT_OF_VIEW, stamp, Touch(person.id, stamp, stamp, 0.0))
                else:
                    hand = min(person.hands, key=thing.rect.distance, default=person.upper_body)
                    thing.rect = Rect.around(*hand.centre, thing.rect.width, thing.rect.height)

    def look_at_hands(self, view: View, persons: Sequence[Person]) -> None:
        """Closely, where the joints show a raised hand. It takes two looks that find something there."""
        sight = self._things.sight
        raised = [
            (person, rect)
            for person in persons
            if person.posed_at == view.stamp and (rect := person.raised_hands)
        ]
        period_sec = _PERIOD_SEC / (1 if sight.budget.is_limited else 2)
        is_due = view.stamp - self._looked_at >= period_sec and sight.budget.allows(credit_sec=2.0)
        if not (raised and is_due and sight.detector):
            return
        self._looked_at = view.stamp
        person, hands = raised[round(view.stamp / period_sec) % len(raised)]
        region = hands.padded(0.8 * hands.size).slid_into(view.bounds)
        look = sight.detector.detect(view, region, _CLOSE_EFFORT)
        found = next((detection for detection in look.things if self._is_at_hand(detection, hands)), None)
        if found is None or found.score < _LEAST_SCORE:
            return
        earlier, self._hand_checks[person] = self._hand_checks.get(person), _HandCheck(view.stamp, found)
        if held := self._held_by(person):
            held[0].held_at = view.stamp
        elif earlier and earlier.found.score + found.score >= _PLAIN_SCORES:
            crop_scores = sight.describer.score_held_crop(view, region)
            naming = Naming(sight.vocabulary, earlier.found.scores)
            naming.saw(found.scores)
            thing = self._grasp(
                view,
                person,
                found.rect,
                sight.vocabulary.labels[int(crop_scores.labels.argmax())],
                earlier.stamp,
            )
            if not thing.naming.views:
                thing.naming, naming.is_proven = naming, True
                self._things.give_view(thing, crop_scores)

    def _is_at_hand(self, found: Detection, hands: Rect) -> bool:
        traits, rect = self._things.sight.vocabulary.traits[int(found.scores.argmax())], found.rect
        rests_there = any(thing.rect.iou(rect) > 0.4 for thing in self._things.resting)
        is_near = rect.gap(hands.padded(-0.3 * hands.size)) == 0 and rect.area < 3 * hands.area
        return is_near and not rests_there and not traits & {"fixed", "worn"}

    def take_detections(self, view: View, found: Sequence[Detection], person: Person, moved: Mask) -> None:
        """From a site's own detector. `moved` is all that is not as at rest."""
        vocabulary = self._things.sight.vocabulary
        for detection in found:
            best = int(detection.scores.argmax())
            at_hand = any(hand.gap(detection.rect) == 0 for hand in person.hands or [person.upper_body])
            rests_there = any(thing.rect.iou(detection.rect) > 0.4 for thing in self._things.resting)
            if vocabulary.traits[best] & {"fixed", "worn"} or rests_there or not at_hand:
                continue
            if masks.cover(detection.rect, moved) > 0.6:
                label, held = vocabulary.labels[best], self._held_by(person)
                thing = next(
                    (thing for thing in held if thing.naming.label == label or thing.naming.scores is None),
                    None,
                )
                thing = thing or self._grasp(view, person, detection.rect, label, view.stamp)
                thing.held_at, thing.rect = view.stamp, detection.rect
                thing.naming.saw(detection.scores)

    def _held_by(self, person: Person) -> list[Thing]:
        """The latest first."""
        things = self._things.known
        held = [
            thing for thing in things if thing.condition is Condition.LOOSE and thing.handler == person.id
        ]
        return sorted(held, key=lambda thing: -thing.held_at)

    def _grasp(self, view: View, person: Person, rect: Rect, label: str, since: float) -> Thing:
        things = self._things
        away = (other for other in things.known if other.naming.is_proven and not other.rests)
        thing = next((other for other in away if other.naming.label == label), None) or things.add(
            view, rect, since
        )
        thing.naming.is_proven, thing.held_at, thing.rect = True, view.stamp, rect
        since = max(since, thing.since)
        thing.become(Condition.LOOSE, since, Touch(person.id, since, since, _SEEN_IN_HAND))
        return thing
