"""Pairs what left one place with what came to another, so that a moved thing stays one entity."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ns_reasoner_ros.perception import masks
from ns_reasoner_ros.perception.masks import Mask
from ns_reasoner_ros.perception.recognition.describer import CropScores
from ns_reasoner_ros.perception.recognition.patches import Floats
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import Condition
from ns_reasoner_ros.perception.tracking.colours import colours_of, likeness
from ns_reasoner_ros.perception.tracking.differences import SETTLE_SEC, Difference
from ns_reasoner_ros.perception.tracking.persons import Person, last_visit
from ns_reasoner_ros.perception.tracking.rest import Picture, Rest
from ns_reasoner_ros.perception.tracking.support import find_support
from ns_reasoner_ros.perception.tracking.thing import Thing, Touch
from ns_reasoner_ros.perception.tracking.things import Things

_SAME_THING = 0.72
_IN_HAND_BONUS = 0.2
_CRISP = 0.08
_SAME_COLOURS = 0.93
_PLACING_SEC = 0.6
_LET_GO_SEC = 4.0
_MAX_ABSENCES = 8
_BARED_WITHIN_SEC = 0.5
_UNEXPLAINED_SEC, _HINDSIGHT_SEC = 30.0, 10.0


@dataclass(frozen=True, eq=False)
class _Arrival:
    """Of a thing that had not been seen to leave anywhere. Its old place may still be behind the person."""

    thing: Thing
    touch: Touch
    place: tuple[str, str]


@dataclass(frozen=True, eq=False)
class _Absence:
    thing: Thing
    place: Mask
    was: Picture
    novelty: float
    """Of the place without it."""
    noticed_at: float


class Carrying:
    """Follows things from the place that they left to the place where they arrive."""

    def __init__(self, things: Things) -> None:
        self._things = things
        self._vacated: deque[tuple[Rect, float]] = deque(maxlen=8)
        self._absences: list[_Absence] = []
        self._unexplained: list[_Arrival] = []
        self._doubtful: tuple[Difference, Touch] | None = None

    def occupant(self, difference: Difference) -> Thing | None:
        """The known thing whose place this is."""

        def fit(thing: Thing) -> float:
            seen = masks.mask_of(thing.rect, difference.mask.shape) & ~difference.hidden
            shared = masks.area(seen & difference.mask)
            # A thing that is pushed along bares only a part of its place, but plainly.
            is_bared = difference.arrival < -0.6 and shared > max(
                0.8 * difference.area, 0.12 * masks.area(seen)
            )
            return shared / max(masks.area(seen | difference.mask), 1) + 0.2 * (is_bared and thing.portable)

        best = max(self._things.at(difference.rect), key=fit, default=None)
        return best if best and fit(best) > 0.3 else None

    def was_vacated(self, difference: Difference) -> bool:
        """Whether it is only more of a place that a thing is known to have left."""
        return any(
            difference.began < stamp + _BARED_WITHIN_SEC
            and masks.share(difference.mask, masks.mask_of(rect, difference.mask.shape)) > 0.7
            for rect, stamp in self._vacated
        )

    def was_filled(self, difference: Difference) -> bool:
        """Whether it is only more of a thing that has just been put down, which then grows to include it."""
        for thing in self._things.resting:
            if not thing.witnessed or difference.still_since - thing.since > _LET_GO_SEC:
                continue
            if difference.arrival < 0.1:  # It, or a finger on it, was taken to be at rest too soon.
                is_scrap = difference.arrival > -0.6 and difference.area < 0.4 * thing.rect.area
                is_within = difference.rect.share_in(thing.rect.padded(8)) > 0.7
                if is_within and (is_scrap or difference.began < thing.since - 0.5):
                    return True
                continue
            whole = thing.rect.joined(difference.rect)
            if thing.rect.gap(difference.rect) < thing.rect.size and whole.area < 1.5 * max(
                thing.rect.area, thing.full_area
            ):
                thing.rect = thing.home = whole
                return True
        return False

    def notice_returns(
        self, now: Picture, rest: Rest, hidden: Mask, persons: Sequence[Person], watching_since: float
    ) -> Mask:
        """What is put back where it was makes its place look as it did. Gives those places."""
        back = np.zeros_like(hidden)
        away = [other for other in self._things.known if not other.rests]
        self._absences = [absence for absence in self._absences[-_MAX_ABSENCES:] if absence.thing in away]
        for absence in self._absences:
            thing, place = absence.thing, absence.place
            still_since = float(np.percentile(rest.stirred_at[place], 75))
            is_clear = (
                masks.share(masks.grown(place, 4), hidden) < 0.05
                and now.view.stamp - still_since >= SETTLE_SEC
            )
            if (
                is_clear
                and still_since > absence.noticed_at
                and absence.was.novelty(now, place) < 0.5 * absence.novelty
            ):
                visited_at, handler = last_visit(persons, place)
                was_seen = visited_at > absence.noticed_at
                start = max(still_since - _PLACING_SEC, absence.noticed_at - SETTLE_SEC)
                thing.rect = thing.home or thing.rect
                certainty = 0.0 if still_since <= watching_since else 0.97 if was_seen else 0.6
                self._put_down(thing, rest, Touch(handler if was_seen else "", start, still_since, certainty))
                back |= masks.grown(place, 6) & ~hidden
        return back

    def turn(self) -> None:
        """What was remembered of places no longer lies over the picture."""
        self._absences, self._unexplained, self._doubtful = [], [], None
        self._vacated.clear()

    def awaited(self, difference: Difference, handler: str) -> Difference | None:
        """The part of it that has the colours of something which that person has lately had in hand."""
        for thing in self._things.known:
            if thing.carrier == handler and not thing.rests and thing.colours is not None:
                part = difference.part_showing(thing.colours)
                if (
                    part
                    and 0.1 * thing.full_area < part.area < 3 * thing.full_area
                    and part.sharpness > _CRISP
                ):
                    return part
        return None

    def shifted(self, difference: Difference) -> Thing | None:
        """The known thing that is still about there, but not as it was."""
        for thing in self._things.at(difference.rect):
            place = masks.mask_of(thing.rect, difference.mask.shape)
            if not (thing.portable and thing.naming.real > 0.5 and thing.hidden_at >= difference.began - 0.5):
                continue
            if masks.share(place, difference.mask) > 0.2 and difference.rect.area < 3 * thing.rect.area:
                before, now = (
                    colours_of(picture.view, place | difference.mask)
                    for picture in (difference.before, difference.now)
                )
                if likeness(before, now) > _SAME_COLOURS:
                    return thing
        return None

    def leave(
        self, difference: Difference, crop_scores: CropScores, touch: Touch, known: Thing | None = None
    ) -> Thing:
        things, rest, view = self._things, difference.rest, difference.before.view
        thing = (
            known
            or self.occupant(difference)
            or things.add(view, difference.rect, float(np.median(rest.since[difference.mask])))
        )
        for part in [other for other in things.resting if other is not thing and other.portable]:
            was_behind = part.present_since < thing.present_since - 1
            if (
                not was_behind
                and part.rect.share_in(thing.rect) > 0.7
                and masks.cover(part.rect, difference.mask) > 0.5
            ):
                part.become(Condition.GONE, touch.start)
        self._vacated.append((thing.rect.padded(4), difference.now.view.stamp))
        outline = masks.mask_of(thing.rect.padded(-0.1 * thing.rect.size), difference.mask.shape)
        outline = outline if outline.any() else difference.mask
        self._absences.append(
            _Absence(thing, outline, difference.before, difference.novelty, difference.now.view.stamp)
        )
        thing.full_area, thing.carrier = thing.rect.area, touch.handler
        rest.last_change = thing.rect.padded(thing.rect.size)
        thing.colours, thing.patches = (
            colours_of(view, difference.mask),
            difference.before.patches_in(thing.rect),
        )
        thing.naming.is_proven |= touch.certainty > 0.5
        things.give_view(thing, crop_scores)
        place = self._place(thing, rest) if touch.certainty > 0.5 else ("", "")
        is_held = bool(touch.handler and touch.certainty > 0.5)
        thing.become(Condition.LOOSE if is_held else Condition.GONE, touch.start, touch if is_held else None)
        thing.held_at, thing.support, thing.disturbed = touch.end, None, None
        things.report("take", thing, replace(touch, end=min(touch.end, touch.start + 1.0)), place)
        self._explain_arrival(thing, touch)
        return thing

    def arrive(
        self, difference: Difference, crop_scores: CropScores, touch: Touch, known: Thing | None = None
    ) -> None:
        things, view, rect = self._things, difference.now.view, difference.rect
        colours = colours_of(view, difference.mask)
        self._vacated = deque((vacated for vacated in self._vacated if vacated[0].iou(rect) < 0.5), maxlen=8)

        def fit(thing: Thing) -> float:
            nearness = 1 / (1 + (thing.home or thing.rect).distance(rect) / rect.size)
            in_hand = thing.condition is not Condition.GONE and thing.handler == touch.handler
            return _sameness(thing, rect, colours, crop_scores) + 0.05 * nearness + _IN_HAND_BONUS * in_hand

        away = [other for other in things.known if not other.rests and other.naming.is_proven]
        thing = known or max(
            (candidate for candidate in away if fit(candidate) > _SAME_THING), key=fit, default=None
        )
        thing = thing or self._leave_in_hindsight(difference, crop_scores, touch)
        is_new = thing is None
        thing = thing or things.add(view, rect, touch.start)
        thing.rect = thing.home = rect
        thing.colours = colours
        thing.naming.is_proven |= touch.certainty > 0.5 or not touch.handler
        things.give_view(thing, crop_scores)
        touch = replace(
            touch, start=max(touch.end - _PLACING_SEC, touch.start if is_new else thing.since + 0.05)
        )
        touch = replace(touch, end=max(touch.end, touch.start))
        place = self._put_down(thing, difference.rest, touch)
        if is_new:
            recent = (
                arrival for arrival in self._unexplained if touch.end - arrival.touch.end < _UNEXPLAINED_SEC
            )
            self._unexplained = [*recent, _Arrival(thing, touch, place)]

    def doubt(self, difference: Difference, touch: Touch) -> None:
        """Something may have left that place, but it was too small to be made out."""
        self._doubtful = difference, touch

    def _leave_in_hindsight(self, arrived: Difference, crop_scores: CropScores, touch: Touch) -> Thing | None:
        """What the same person then puts down came from there."""
        if self._doubtful is None:
            return None
        left, taking = self._doubtful
        is_recent = taking.handler == touch.handler and 0 < touch.end - taking.start < _HINDSIGHT_SEC
        if not (is_recent and 0.2 < left.area / arrived.area < 5):
            return None
        self._doubtful = None
        return self.leave(left, crop_scores, replace(taking, certainty=0.8 * taking.certainty))

    def _put_down(self, thing: Thing, rest: Rest, touch: Touch) -> tuple[str, str]:
        thing.become(Condition.AT_REST, touch.end, touch)
        place = self._place(thing, rest) if touch.certainty > 0.5 else ("", "")
        self._things.report("put down", thing, touch, place)
        return place

    def _explain_arrival(self, thing: Thing, left: Touch) -> None:
        for arrival in self._unexplained:
            twin, touch = arrival.thing, arrival.touch
            if (
                twin is thing
                or twin not in self._things.resting
                or twin.colours is None
                or touch.end < left.start
            ):
                continue
            if _sameness(thing, twin.rect, twin.colours, twin.naming.views[0]) + _IN_HAND_BONUS > _SAME_THING:
                self._unexplained.remove(arrival)
                self._things.retract(twin)
                self._things.give_view(thing, twin.naming.views[0])
                thing.rect, thing.home, thing.support = twin.rect, twin.rect, twin.support
                thing.become(Condition.AT_REST, touch.end, touch)
                start = min(max(touch.start, left.start + 0.05), touch.end)
                self._things.report("put down", thing, replace(touch, start=start), arrival.place)
                return

    def _place(self, thing: Thing, rest: Rest) -> tuple[str, str]:
        preposition, support = find_support(self._things, thing, rest)
        if isinstance(support, str):
            return preposition, support
        support.naming.is_proven, thing.support = True, support
        return preposition, support.id


def _sameness(thing: Thing, rect: Rect, colours: Floats, crop_scores: CropScores) -> float:
    """About 0.9 for two views of one thing, and 0.5 for two things."""
    look = max((float(view.vector @ crop_scores.vector) for view in thing.naming.views), default=0.6)
    colour = 0.6 if thing.colours is None else likeness(thing.colours, colours)
    growth = abs(np.log(rect.size / (thing.home or thing.rect).size))
    return (look + colour) / 2 - 0.2 * max(float(growth) - 0.5, 0.0)
