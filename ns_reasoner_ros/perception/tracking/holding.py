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
class _Glimpse:
    stamp: float
    found: Detection


class Holding:
    def __init__(self, things: Things) -> None:
        self._things = things
        self._glimpses: dict[Person, _Glimpse] = {}
        self._looked_at = -math.inf

    def follow(self, persons: Sequence[Person], stamp: float) -> None:
        self._glimpses = {
            each: it for each, it in self._glimpses.items() if stamp - it.stamp < _SECOND_LOOK_SEC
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
            (each, rect) for each in persons if each.posed_at == view.stamp and (rect := each.raised_hands)
        ]
        period_sec = _PERIOD_SEC / (1 if sight.budget.is_limited else 2)
        is_due = view.stamp - self._looked_at >= period_sec and sight.budget.allows(credit_sec=2.0)
        if not (raised and is_due and sight.detector):
            return
        self._looked_at = view.stamp
        person, hands = raised[round(view.stamp / period_sec) % len(raised)]
        region = hands.padded(0.8 * hands.size).slid_into(view.bounds)
        look = sight.detector.detect(view, region, _CLOSE_EFFORT)
        found = next((each for each in look.things if self._is_at_hand(each, hands)), None)
        if found is None or found.score < _LEAST_SCORE:
            return
        earlier, self._glimpses[person] = self._glimpses.get(person), _Glimpse(view.stamp, found)
        if held := self._held_by(person):
            held[0].held_at = view.stamp
        elif earlier and earlier.found.score + found.score >= _PLAIN_SCORES:
            opinion = sight.describer.opinion_of_held(view, region)
            naming = Naming(sight.vocabulary, earlier.found.scores)
            naming.saw(found.scores)
            thing = self._grasp(
                view, person, found.rect, sight.vocabulary.labels[int(opinion.labels.argmax())], earlier.stamp
            )
            if not thing.naming.views:
                thing.naming, naming.is_proven = naming, True
                self._things.give_view(thing, opinion)

    def _is_at_hand(self, found: Detection, hands: Rect) -> bool:
        traits, rect = self._things.sight.vocabulary.traits[int(found.scores.argmax())], found.rect
        rests_there = any(each.rect.iou(rect) > 0.4 for each in self._things.resting)
        is_near = rect.gap(hands.padded(-0.3 * hands.size)) == 0 and rect.area < 3 * hands.area
        return is_near and not rests_there and not traits & {"fixed", "worn"}

    def take_detections(self, view: View, found: Sequence[Detection], person: Person, moved: Mask) -> None:
        """From a site's own detector. `moved` is all that is not as at rest."""
        vocabulary = self._things.sight.vocabulary
        for each in found:
            best = int(each.scores.argmax())
            at_hand = any(hand.gap(each.rect) == 0 for hand in person.hands or [person.upper_body])
            rests_there = any(thing.rect.iou(each.rect) > 0.4 for thing in self._things.resting)
            if vocabulary.traits[best] & {"fixed", "worn"} or rests_there or not at_hand:
                continue
            if masks.cover(each.rect, moved) > 0.6:
                label, held = vocabulary.labels[best], self._held_by(person)
                thing = next(
                    (it for it in held if it.naming.label == label or it.naming.scores is None), None
                )
                thing = thing or self._grasp(view, person, each.rect, label, view.stamp)
                thing.held_at, thing.rect = view.stamp, each.rect
                thing.naming.saw(each.scores)

    def _held_by(self, person: Person) -> list[Thing]:
        """The latest first."""
        things = self._things.known
        held = [each for each in things if each.condition is Condition.LOOSE and each.handler == person.id]
        return sorted(held, key=lambda each: -each.held_at)

    def _grasp(self, view: View, person: Person, rect: Rect, label: str, since: float) -> Thing:
        things = self._things
        away = (each for each in things.known if each.naming.is_proven and not each.rests)
        thing = next((each for each in away if each.naming.label == label), None) or things.add(
            view, rect, since
        )
        thing.naming.is_proven, thing.held_at, thing.rect = True, view.stamp, rect
        since = max(since, thing.since)
        thing.become(Condition.LOOSE, since, Touch(person.id, since, since, _SEEN_IN_HAND))
        return thing
