"""Says what each difference from the scene at rest is: a thing, a fixture that swings, or nothing."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ns_reasoner_ros.perception import masks
from ns_reasoner_ros.perception.masks import Mask
from ns_reasoner_ros.perception.recognition.describer import CropScores
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import Change
from ns_reasoner_ros.perception.tracking import thingness
from ns_reasoner_ros.perception.tracking.carrying import Carrying
from ns_reasoner_ros.perception.tracking.colours import colours_of, likeness
from ns_reasoner_ros.perception.tracking.differences import SETTLE_SEC, Difference
from ns_reasoner_ros.perception.tracking.openings import Openings
from ns_reasoner_ros.perception.tracking.persons import Person, last_visit
from ns_reasoner_ros.perception.tracking.rest import Picture, Rest
from ns_reasoner_ros.perception.tracking.thing import Touch
from ns_reasoner_ros.perception.tracking.things import Things
from ns_reasoner_ros.world.facts import UNEXPLAINED

_CLEAR, _MOSTLY_HIDDEN = 0.08, 0.5
"""Shares of an outline that run along a person."""
_PART_SEC, _LET_GO_SEC = 1.1, 1.5
_SMALL_SHARE, _SWINGING_SHARE = 0.004, 0.01
_IN_A_FIXTURE_SHARE = 0.015
_SHIFTED = 0.75
_RETRY_SEC = 0.75
_UNSEEN_HANDLER = 0.6
_CREDIT_SEC = 2.5
_DISTURBED_SHARE = 0.15


class Changes:
    """Explains each settled difference from the scene at rest, and updates the things by it."""

    def __init__(self, things: Things) -> None:
        self._things = things
        self.openings = Openings(things)
        self._carrying = Carrying(things)
        self._tried: list[tuple[Rect, float]] = []
        self.watching_since = -math.inf
        """What began to differ before this was not seen to."""

    def turn(self) -> None:
        self.openings.turn()
        self._carrying.turn()

    def update(
        self,
        now: Picture,
        rest: Rest,
        differences: Sequence[Difference],
        hidden: Mask,
        persons: Sequence[Person],
        *,
        last: bool,
    ) -> Mask:
        """Gives the pixels that are explained, and so at rest. With `last`, no later frame will come."""
        stamp = now.view.stamp
        self._tried = [attempt for attempt in self._tried if stamp - attempt[1] < _RETRY_SEC]
        nearby = next((person.id for person in persons if stamp - person.seen_at < 3.0), "")
        returned = self.openings.follow(
            now, rest, hidden, nearby if len(persons) == 1 else "", self.watching_since
        )
        explained, moving = (
            self._carrying.notice_returns(now, rest, hidden, persons, self.watching_since),
            np.zeros_like(hidden),
        )
        returned |= explained
        for difference in sorted(differences, key=lambda difference: difference.arrival > -0.3):
            if masks.share(difference.mask, returned) > 0.5:
                continue
            is_settled = self._is_settled(difference, last=last) and (
                last or not _is_a_foot(difference, differences)
            )
            if (
                not is_settled
                and (part := difference.still_part(stamp - SETTLE_SEC))
                and self._is_vacated(part)
            ):
                moving |= difference.mask & ~part.mask
                difference, is_settled = part, True
            touch = self._touch(difference, persons)
            if self.openings.absorb(difference):
                pass
            elif not (last or self._things.sight.budget.allows(credit_sec=_CREDIT_SEC)):
                is_settled = False
            elif is_settled:
                self._explain(difference, touch)
            elif self._may_be_swinging(difference, touch):
                self._tried.append((difference.rect, stamp))
                self._try_opening(difference, self._view(difference, came=True), replace(touch, end=stamp))
            if is_settled:
                explained |= masks.grown(difference.mask, 4) & ~hidden
                difference.rest.since[difference.mask] = difference.still_since
            else:
                moving |= difference.mask
        self.openings.settle(moving | hidden & masks.grown(moving, 3), stamp)
        return explained

    def _is_settled(self, difference: Difference, *, last: bool) -> bool:
        still_sec = difference.now.view.stamp - difference.still_since
        if last:
            return difference.contact < (_MOSTLY_HIDDEN if still_sec > 0.05 else _CLEAR)
        # The foot of a bottle comes to rest before the rest of it is let go.
        may_be_a_part = difference.area < _SMALL_SHARE * difference.mask.size
        if still_sec < (_PART_SEC if may_be_a_part else SETTLE_SEC):
            return False
        return difference.contact < (_MOSTLY_HIDDEN if still_sec >= _LET_GO_SEC else _CLEAR)

    def _is_vacated(self, difference: Difference) -> bool:
        """The place of a known thing need not be clear of the hand that took it."""
        if difference.contact > _MOSTLY_HIDDEN + 0.1 or difference.arrival > -0.3:
            return False
        occupant = self._carrying.occupant(difference)
        return bool(occupant and occupant.portable and difference.novelty > 0.5)

    def _may_be_swinging(self, difference: Difference, touch: Touch) -> bool:
        """A door may be shut again before it has ever been still."""
        is_large = difference.area >= _SWINGING_SHARE * difference.mask.size
        if not (
            is_large
            and difference.novelty > 0.4
            and touch.handler
            and touch.certainty
            and difference.contact < _MOSTLY_HIDDEN
        ):
            return False
        is_recent = any(rect.iou(difference.rect) > 0.4 for rect, _ in self._tried)
        return (
            not is_recent
            and bool(self.openings.hosts(difference))
            and bool(masks.shrunk(difference.mask, 4).any())
        )

    def _touch(self, difference: Difference, persons: Sequence[Person]) -> Touch:
        began, end = difference.began, difference.still_since
        if began < self.watching_since:
            return Touch("", end, end, 0.0)
        occupant, place = self._carrying.occupant(difference), difference.mask
        visited_at, handler = last_visit(
            persons, place | masks.mask_of(occupant.rect, place.shape) if occupant else place
        )
        if visited_at >= began - 0.5:
            return Touch(handler, began, end, 0.97)
        about = [person for person in persons if person.seen_at >= began - 1.0]
        if about:  # An arm may be missed, but seldom across the room.
            nearest = min(about, key=lambda person: person.rect.gap(difference.rect))
            in_reach = not nearest.has_body or nearest.rect.gap(difference.rect) < 0.4 * nearest.rect.size
            return Touch(nearest.id, began, end, _UNSEEN_HANDLER if in_reach else 0.0)
        # A hand takes some frames to come and go, and a cut in a recording takes none.
        return Touch("", began, end, _UNSEEN_HANDLER if end - began > 0.25 else 0.0)

    def _explain(self, difference: Difference, touch: Touch) -> None:
        carrying = self._carrying
        if difference.arrival > 0.1 and carrying.was_filled(difference):
            return
        if awaited := carrying.awaited(difference, touch.handler):
            crop_scores = self._view(awaited, came=True)
            if max(self._by_look(crop_scores), -1.5) + thingness.by_shape(awaited, is_expected=True) > 0:
                carrying.arrive(awaited, crop_scores, touch)
                return
        if difference.arrival <= 0.1 and (
            carrying.was_vacated(difference) or carrying.was_filled(difference)
        ):
            return
        halves = difference.halves
        if halves and carrying.was_vacated(halves[0]):
            difference = halves[1]
        elif halves and _are_alike(*halves) and self._explain_shift(difference, *halves, touch):
            return
        came, shifted = difference.arrival > 0, carrying.shifted(difference)
        occupant = carrying.occupant(difference)
        shape = thingness.by_shape(difference, is_expected=bool(not came and occupant and occupant.portable))
        is_large = difference.area >= _SMALL_SHARE * difference.mask.size
        if not (is_large or shifted) and (shape < -1 or not (touch.certainty or occupant)):
            return
        crop_scores = self._view(difference, came=came)
        logits = shape + self._by_look(crop_scores)
        is_a_thing = logits > 2 or (
            shape > 1.5 and difference.area < _IN_A_FIXTURE_SHARE * difference.mask.size
        )
        if self._try_opening(difference, crop_scores, touch, is_a_thing=is_a_thing):
            return
        if shifted and touch.handler and (came or logits <= 0):
            touch = replace(touch, certainty=_SHIFTED * touch.certainty)
            place = replace(difference, mask=masks.mask_of(shifted.rect, difference.mask.shape))
            carrying.arrive(place, crop_scores, touch, carrying.leave(place, crop_scores, touch, shifted))
        elif logits > 0 and abs(difference.arrival) > 0.1:
            touch = replace(touch, certainty=touch.certainty / (1 + math.exp(-1.5 * logits)))
            (carrying.arrive if came else carrying.leave)(difference, crop_scores, touch)
        else:
            self._note_unexplained(difference, touch, shape)
            if shape > 0.5 and difference.arrival < -0.5 and touch.handler:
                carrying.doubt(difference, touch)
            else:
                self._note_push(difference, touch)

    def _note_unexplained(self, difference: Difference, touch: Touch, shape: float) -> None:
        """It counts against a "no", most of all about the things that lie there."""
        if not (touch.handler and touch.certainty):
            return
        score = 0.5 / (1 + math.exp(-0.5 * shape - 1))  # Always short of being believed.
        things = self._things.at(difference.rect)
        there = [
            thing.id
            for thing in things
            if thing.is_reported and masks.cover(thing.rect, difference.mask) > _DISTURBED_SHARE
        ]
        self._things.changes += [
            Change(UNEXPLAINED, name, touch.start, touch.end, score, touch.handler) for name in ("", *there)
        ]

    def _explain_shift(self, whole: Difference, gone: Difference, come: Difference, touch: Touch) -> bool:
        """Whether one thing has gone from the one place to the other."""
        before, after = self._view(gone, came=False), self._view(come, came=True)
        odds = (
            self._by_look(scores) + thingness.by_shape(half, is_expected=True)
            for scores, half in ((before, gone), (after, come))
        )
        if max(odds) <= 2:
            return False
        if not self._try_opening(whole, after, touch):
            thing = self._carrying.leave(gone, before, replace(touch, start=gone.began))
            self._carrying.arrive(come, after, touch, thing)
        return True

    def _note_push(self, difference: Difference, touch: Touch) -> None:
        """Furniture changes in scraps, so the detector is left to say whether it has moved."""
        plain = (
            candidate
            for candidate in self._things.at(difference.rect)
            if candidate.movable and candidate.naming.real > 0.7
        )
        pushed = max(plain, key=lambda candidate: candidate.rect.iou(difference.rect), default=None)
        if (
            pushed
            and touch.certainty
            and pushed.rect.iou(difference.rect) > 0.1
            and "opens" not in pushed.naming.traits
        ):
            pushed.disturbed = replace(touch, start=(pushed.disturbed or touch).start)

    def _try_opening(
        self, difference: Difference, close_up: CropScores, touch: Touch, *, is_a_thing: bool = False
    ) -> bool:
        """The difference alone must look like something that opens, or at least not like some other thing."""
        if difference.area < _SMALL_SHARE * difference.mask.size:
            return False
        vocabulary, hosts = self._things.sight.vocabulary, self.openings.hosts(difference)
        fixtures = vocabulary.having("opens", "fixed") | np.isin(
            vocabulary.labels, [host.naming.label for host in hosts]
        )
        fit = float(close_up.labels[fixtures].max(initial=-np.inf))
        is_portable = "fixed" not in vocabulary.traits[int(close_up.labels.argmax())]
        if not (touch.certainty or hosts):
            return False
        if is_a_thing and any(_is_deep_inside(difference.rect, host.rect) for host in hosts):
            return False
        least = -1.0 if is_a_thing or not hosts else -3.0 if is_portable else -6.0
        return fit > least and close_up.no_thing < -2 and self.openings.consider(difference, close_up, touch)

    def _view(self, difference: Difference, *, came: bool) -> CropScores:
        occupant = None if came else self._carrying.occupant(difference)
        picture = difference.now if came else difference.before
        return self._things.sight.describer.score_crop(picture.view, (occupant or difference).rect)

    def _by_look(self, crop_scores: CropScores) -> float:
        return thingness.by_look(crop_scores, self._things.sight.vocabulary)


def _is_a_foot(difference: Difference, others: Sequence[Difference]) -> bool:
    """Of something clear or patterned, whose upper part is still being set down."""
    rect, stamp = difference.rect, difference.now.view.stamp
    if difference.arrival < 0.1 or stamp - difference.still_since > _LET_GO_SEC:
        return False
    above = Rect(rect.left, rect.top - rect.size, rect.right, rect.top)
    return any(other.area > difference.area and masks.cover(above, other.mask) > 0.2 for other in others)


def _is_deep_inside(changed: Rect, fixture: Rect) -> bool:
    """A door, a lid or a drawer spans much of its fixture one way or the other."""
    spans = changed.width > 0.4 * fixture.width or changed.height > 0.4 * fixture.height
    return changed.share_in(fixture) > 0.9 and not spans


def _are_alike(gone: Difference, come: Difference) -> bool:
    return likeness(colours_of(gone.before.view, gone.mask), colours_of(come.now.view, come.mask)) > 0.7
