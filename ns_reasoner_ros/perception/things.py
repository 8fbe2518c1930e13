"""Tracks things, and keeps them the same entity while they are hidden, carried or away.

A thing at rest is pinned to the pixels of its place, so a flickering detector cannot move or lose it.
The detector is believed about a thing only once those pixels have changed.
"""

from collections.abc import Callable, Sequence
from itertools import count

from ns_reasoner_ros.perception.assignment import assign
from ns_reasoner_ros.perception.contact import grip, is_covered
from ns_reasoner_ros.perception.detector import Detection, Look
from ns_reasoner_ros.perception.history import SAME_PLACE, History, likeness, patch_of
from ns_reasoner_ros.perception.motion import Shift, follow
from ns_reasoner_ros.perception.naming import Naming
from ns_reasoner_ros.perception.persons import Person
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import Condition
from ns_reasoner_ros.perception.thing import Place, Thing
from ns_reasoner_ros.perception.view import View
from ns_reasoner_ros.perception.vocabulary import Vocabulary
from ns_reasoner_ros.sources.frame import Image

_MAX_THINGS = 150
_REPORTED_FROM = 0.35
_SETTLE_SEC = 0.3
_SETTLE_ON_PERSON_SEC = 2.0
_LOST_SEC = 0.9
_LOST_IN_HAND_SEC = 2.5
_SAME_KIND = 0.6
_CONTACT_SLACK_SEC = 1.0


class ThingTracker:
    def __init__(self, vocabulary: Vocabulary, history: History, id_prefix: str, forget_sec: float) -> None:
        self._vocabulary = vocabulary
        self._history = history
        self._ids = (f"{id_prefix}thing{number}" for number in count(1))
        self._forget_sec = forget_sec
        self.known: list[Thing] = []

    def follow(self, previous: Image, view: View, camera: Shift) -> None:
        for thing in self.known:
            thing.cues = {}
            if thing.condition is Condition.LOOSE:
                thing.rect = follow(previous, view.gray, thing.rect, camera)
            else:
                thing.rect = thing.rect.moved(*camera)
            if thing.condition is not Condition.GONE:
                self._check_place(thing, view, camera_moved=camera != Shift())

    def lose_sight(self, stamp: float, *, turned_away: bool) -> None:
        """Frames were missed, so whatever is different afterwards happened unseen."""
        for thing in self.known:
            thing.unwatched = True
            if turned_away and thing.condition is not Condition.GONE:
                thing.become(Condition.OUT_OF_VIEW, stamp)
                thing.rect = thing.rect.moved(1e4, 0)

    def update(self, view: View, look: Look, persons: Sequence[Person]) -> None:
        fresh = [found for found in look.things if not self._is_part_of_person(found, look, persons)]
        waiting = [thing for thing in self.known if thing.in_scene and thing.rect.share_in(look.region) > 0.6]
        for thing in waiting:
            thing.looked_at = view.stamp

        def match(
            things: list[Thing], affinity: Callable[[Thing, Detection], float]
        ) -> list[tuple[Thing, Detection]]:
            pairs = assign([thing for thing in things if thing.seen_at < view.stamp], fresh, affinity)
            for thing, found in pairs:
                fresh.remove(found)
                thing.naming.saw(found.scores)
                thing.seen_at = view.stamp
            return pairs

        for thing, found in match(waiting, _overlap):
            thing.found_at = found.rect
            if thing.condition is Condition.LOOSE:
                thing.rect = found.rect
        fresh[:] = [found for found in fresh if not self._is_duplicate(found, view, look)]
        displaced = [each for each in self.known if each.condition in (Condition.HIDDEN, Condition.LOOSE)]
        for thing, found in match(displaced, lambda thing, found: self._could_have_moved(thing, found, view)):
            if thing.condition is Condition.HIDDEN:
                thing.handled = not thing.unwatched
                thing.become(Condition.LOOSE, thing.since, witnessed=thing.handled)
            thing.rect, thing.place = found.rect, None
        away = [thing for thing in self.known if not thing.in_scene]
        for thing, found in match(away, lambda thing, found: self._could_be_back(thing, found, view)):
            thing.handled = thing.handled and thing.condition is Condition.GONE
            thing.become(Condition.LOOSE, view.stamp)
            thing.rect, thing.place, thing.unwatched = found.rect, None, False
        for found in fresh:
            if not self._is_duplicate(found, view, look) and not _is_cut_off(found.rect, look.region, view):
                self.known.append(
                    Thing(found.rect, Naming(self._vocabulary, found.scores), view.stamp, view.stamp)
                )
        for thing in waiting:
            if thing.seen_at < view.stamp and thing.condition is not Condition.HIDDEN and not thing.handled:
                thing.naming.missed()

    def conclude(self, view: View, persons: Sequence[Person]) -> None:
        """Decide, on every frame, which things have come to rest and which are gone."""
        for thing in self.known:
            if thing.in_scene:
                _note_contact(thing, persons, view.stamp)
            if thing.condition is Condition.LOOSE:
                self._conclude_loose(thing, view, persons)
            elif thing.condition is Condition.HIDDEN:
                self._conclude_hidden(thing, view, persons)
            if not thing.id and thing.in_scene and thing.naming.real >= _REPORTED_FROM:
                thing.id = next(self._ids)
        kept = [thing for thing in self.known if self._worth_keeping(thing, view.stamp)]
        if len(kept) > _MAX_THINGS:
            kept.remove(min(kept, key=lambda thing: (thing.in_scene, thing.naming.real)))
        self.known = kept

    def _check_place(self, thing: Thing, view: View, *, camera_moved: bool) -> None:
        visible = thing.rect.share_in(view.bounds)
        carried = thing.condition is Condition.LOOSE and (thing.handled or not camera_moved)
        if visible < (0.3 if carried or not thing.portable else 0.6):
            if carried:
                thing.become(Condition.GONE, view.stamp)
            elif thing.condition is not Condition.OUT_OF_VIEW:
                thing.become(Condition.OUT_OF_VIEW, view.stamp)
                thing.unwatched = True
        elif thing.place is None:
            if thing.condition is Condition.OUT_OF_VIEW:
                thing.become(Condition.LOOSE, view.stamp)
        elif self._is_in_place(thing, thing.place, view, search=camera_moved or thing.unwatched):
            if thing.condition is not Condition.AT_REST:
                thing.become(Condition.AT_REST, view.stamp)
            thing.unwatched = False
        elif thing.condition is not Condition.HIDDEN:
            thing.become(Condition.HIDDEN, view.stamp)

    @staticmethod
    def _is_in_place(thing: Thing, place: Place, view: View, *, search: bool) -> bool:
        """After the camera has moved, near things are a little off where the background says."""
        steps = ((0, 0), (-2, 0), (2, 0), (0, -2), (0, 2)) if search else ((0, 0),)
        match, rect = max(
            (likeness(place.patch, patch_of(view.small, rect)), rect)
            for rect in (thing.rect.moved(x, y) for x, y in steps)
        )
        if match >= SAME_PLACE:
            thing.rect = rect
        return match >= SAME_PLACE

    def _conclude_loose(self, thing: Thing, view: View, persons: Sequence[Person]) -> None:
        now = view.stamp
        on_person = is_covered(thing.rect, persons) and thing.portable
        needed = _SETTLE_ON_PERSON_SEC if on_person else _SETTLE_SEC
        in_hand = thing.portable and any(grip(person, thing.rect) > 0.5 for person in persons)
        steady_since = self._history.steady_since(thing.rect, needed)
        if now - steady_since >= needed - 0.01 and thing.seen_at >= steady_since and not in_hand:
            steady_since = self._history.steady_since(thing.rect)
            was_there = self._history.was_there(thing.rect, steady_since)
            arrived = thing.portable and (thing.handled or was_there is False)
            if not arrived and (was_there or steady_since == self._history.start):
                steady_since = self._history.start
            thing.become(Condition.AT_REST, steady_since, witnessed=arrived)
            self._pin(thing, view)
        elif thing.looked_at - thing.seen_at >= (_LOST_IN_HAND_SEC if on_person else _LOST_SEC):
            thing.become(Condition.GONE, thing.seen_at)

    def _conclude_hidden(self, thing: Thing, view: View, persons: Sequence[Person]) -> None:
        if is_covered(thing.rect, persons) and thing.seen_at < view.stamp:
            return
        steady_since = self._history.steady_since(thing.rect, 2 * _SETTLE_ON_PERSON_SEC)
        if view.stamp - steady_since < _SETTLE_SEC - 0.01 or thing.looked_at < steady_since:
            return
        if thing.seen_at >= steady_since or not thing.portable:
            if any(grip(person, thing.rect) > 0.5 for person in persons) or is_covered(
                thing.rect, persons, 0.5
            ):
                return
            if thing.place and not thing.unwatched and thing.handler:
                thing.earlier_picture, thing.changed_at = thing.place.picture, thing.since
            thing.rect = thing.found_at if thing.found_at and thing.seen_at >= steady_since else thing.rect
            thing.become(Condition.AT_REST, steady_since)
            self._pin(thing, view)
        elif not any(self._hides(other, thing) for other in self.known):
            thing.handled = not thing.unwatched
            thing.become(Condition.GONE, thing.since, witnessed=thing.handled)

    @staticmethod
    def _hides(other: Thing, thing: Thing) -> bool:
        came_later = other.since >= thing.since and other.condition is not Condition.HIDDEN
        return other.in_scene and other.portable and came_later and thing.rect.share_in(other.rect) > 0.6

    @staticmethod
    def _pin(thing: Thing, view: View) -> None:
        opens = "opens" in thing.naming.traits
        picture = view.cutout(thing.surroundings.slid_into(view.bounds)) if opens else None
        thing.place = Place(patch_of(view.small, thing.rect), picture)
        thing.handled = thing.unwatched = False

    def _could_have_moved(self, thing: Thing, found: Detection, view: View) -> float:
        reach = 1.5 * thing.rect.size + (
            0.0 if thing.place is None and not thing.handled else 0.4 * view.bounds.size
        )
        distance = thing.rect.distance(found.rect)
        if not thing.portable or distance > reach or not _alike(thing, found):
            return 0.0
        if self._history.steady_since(found.rect) < min(thing.since, thing.seen_at) or (
            thing.place and self._history.was_there(found.rect, thing.since)
        ):
            return 0.0
        return thing.naming.resemblance(found.scores) - 0.5 * distance / reach

    def _could_be_back(self, thing: Thing, found: Detection, view: View) -> float:
        if not thing.id or not _alike(thing, found):
            return 0.0
        if thing.condition is Condition.OUT_OF_VIEW:
            match = likeness(thing.place.patch, patch_of(view.small, found.rect)) if thing.place else 0.0
            return match if match > 0.6 else 0.0
        if thing.handled and self._history.steady_since(found.rect) < thing.since:
            return 0.0
        nearness = 1 / (1 + thing.rect.distance(found.rect) / thing.rect.size)
        return thing.naming.resemblance(found.scores) + nearness if thing.handled or nearness > 0.4 else 0.0

    def _is_duplicate(self, found: Detection, view: View, look: Look) -> bool:
        """A second box on a thing that is accounted for, or on a part of it such as a bottle's cap."""
        for thing in self.known:
            if thing.seen_at == view.stamp or thing.condition is Condition.AT_REST:
                rect = (
                    thing.found_at
                    if thing.found_at and thing.seen_at == view.stamp and thing.place
                    else thing.rect
                )
                inside = found.rect.share_in(rect) > 0.6
                alike = thing.naming.resemblance(found.scores) > _SAME_KIND
                holds_things = bool(thing.naming.traits & {"fixed", "surface", "container"})
                is_part = not holds_things and thing.naming.real > 0.5 and found.score < 0.2
                if found.rect.iou(rect) > 0.5 or (inside and (alike or is_part)):
                    return True
        return False

    def _is_part_of_person(self, found: Detection, look: Look, persons: Sequence[Person]) -> bool:
        worn = "worn" in self._vocabulary.traits[int(found.scores.argmax())]
        if any(
            found.rect.iou(part.rect) > 0.6 and found.score < 1.2 * part.score
            for part in look.hands + look.faces
        ):
            return True
        return any(
            found.rect.iou(person.rect.clipped(look.region)) > 0.6
            or (worn and found.rect.share_in(person.rect) > 0.6)
            for person in persons
            if person.has_body or person.rect not in person.hands
        )

    def _worth_keeping(self, thing: Thing, now: float) -> bool:
        if not thing.id:
            return thing.in_scene and thing.looked_at - thing.seen_at < 5.0
        return thing.in_scene or now - thing.since < self._forget_sec


def _overlap(thing: Thing, found: Detection) -> float:
    """A partly hidden thing shrinks inside its place, and an opened one grows around it."""
    overlap, resemblance = thing.rect.iou(found.rect), thing.naming.resemblance(found.scores)
    nested = max(found.rect.share_in(thing.rect), thing.rect.share_in(found.rect)) > 0.75
    if overlap > 0.5 or (overlap > 0.25 and resemblance > _SAME_KIND and (nested or thing.place is None)):
        return overlap + resemblance
    return 0.0


def _alike(thing: Thing, found: Detection) -> bool:
    return (
        thing.naming.resemblance(found.scores) > _SAME_KIND and 0.5 < found.rect.size / thing.rect.size < 2.0
    )


def _is_cut_off(rect: Rect, region: Rect, view: View) -> bool:
    """Whether it runs out of a close look, which then saw only part of it."""
    return any(
        abs(edge - limit) < 2 and limit != end
        for edge, limit, end in zip(rect, region, view.bounds, strict=True)
    )


def _note_contact(thing: Thing, persons: Sequence[Person], now: float) -> None:
    """Keep `handler` as the person most in contact since the thing was last left alone."""
    person = max(persons, key=lambda each: grip(each, thing.rect), default=None)
    if person and grip(person, thing.rect) > 0:
        thing.handler, thing.touched_at = person.id, now
    elif thing.condition is Condition.AT_REST and now - thing.touched_at > _CONTACT_SLACK_SEC:
        thing.handler = ""
