"""Compares how something that opens looked before and after a person was at it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ns_reasoner_ros.perception.recognition.sight import Sight
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import Condition
from ns_reasoner_ros.perception.tracking.contact import is_covered, is_gripped
from ns_reasoner_ros.perception.tracking.history import History, Patch, likeness, patch_of
from ns_reasoner_ros.perception.tracking.persons import Person
from ns_reasoner_ros.perception.tracking.thing import Thing
from ns_reasoner_ros.perception.view import View

_PERIOD_SEC = 0.29
_UNCHANGED = 0.85
_MIN_REAL = 0.6
_LEFT_ALONE_SEC = 0.75
_COMPARE_PERIOD_SEC = 1.5
_MEASURE_PERIOD_SEC = 8.0


@dataclass(eq=False)
class _Picture:
    rect: Rect
    """In the first frame's pixels, so that it stays put when the camera moves."""
    patch: Patch
    cutout: View
    """Embedded only when there is a reason to."""
    openness: float | None = None
    stirred_at: float | None = None
    """When a hand was first on it, or it first looked different."""


class Openings:
    def __init__(self, history: History) -> None:
        self._history = history
        self._before: dict[str, _Picture] = {}
        self._updated_at = self._compared_at = self._measured_at = -math.inf

    def update(self, sight: Sight, view: View, things: Sequence[Thing], persons: Sequence[Person]) -> None:
        """Sets the cues "was open" and "open" of a thing that has been changed, and "open" of a new one."""
        if view.stamp - self._updated_at < _PERIOD_SEC:
            return
        last, self._updated_at = self._updated_at, view.stamp
        watched = [
            thing
            for thing in things
            if "opens" in thing.naming.traits
            and thing.naming.real >= _MIN_REAL
            and thing.condition in (Condition.AT_REST, Condition.HIDDEN)
            and not thing.unwatched
        ]
        self._before = {each.id: self._before[each.id] for each in watched if each.id in self._before}
        for thing in watched:
            before = self._before.get(thing.id)
            if before is None:
                if self._is_left_alone(thing, view, persons, 0.0):
                    self._before[thing.id] = self._look_at(thing, view)
            elif before.stirred_at is None:
                if thing.gripped_at > last or self._differs(before, view):
                    before.stirred_at = view.stamp
            elif self._is_left_alone(thing, view, persons, _LEFT_ALONE_SEC):
                self._conclude(sight, thing, before, before.stirred_at, view, persons)
        self._measure_one(sight, view, [thing for thing in watched if thing.id in self._before])

    def _conclude(
        self,
        sight: Sight,
        thing: Thing,
        before: _Picture,
        since: float,
        view: View,
        persons: Sequence[Person],
    ) -> None:
        if not self._differs(before, view):
            before.stirred_at = None
            return
        if view.stamp - self._compared_at < _COMPARE_PERIOD_SEC:
            return
        after = self._look_at(thing, view)
        # Hands are often missed. But if the camera moved, or everyone in view kept away, nobody did this.
        may_be_unseen = thing.shaken_at < since and not any(person.has_body for person in persons)
        if thing.touched_at >= since or may_be_unseen:
            self._compared_at = view.stamp
            if (now_open := _openness(sight, thing, after)) is None:
                return
            was_open = _openness(sight, thing, before)
            thing.cues = {"open": now_open} | ({} if was_open is None else {"was open": was_open})
            thing.changed_at, thing.is_measured = since, True
        self._before[thing.id] = after

    def _measure_one(self, sight: Sight, view: View, things: Sequence[Thing]) -> None:
        """A thing's first state is seldom worth an embedding, unless there is time to spare."""
        new = [thing for thing in things if not thing.is_measured]
        is_overdue = view.stamp - self._measured_at >= _MEASURE_PERIOD_SEC
        if new and sight.budget.allows(credit_sec=0.0 if is_overdue else -0.8):
            thing = max(new, key=lambda each: each.naming.real)
            self._measured_at, thing.is_measured = view.stamp, True
            openness = _openness(sight, thing, self._before[thing.id])
            thing.cues = {"open": 0.5 if openness is None else openness}

    def _look_at(self, thing: Thing, view: View) -> _Picture:
        rect = thing.surroundings.slid_into(view.bounds)
        return _Picture(
            rect.moved(*self._history.pose.inverse()), patch_of(view.small, rect), view.cutout(rect)
        )

    def _differs(self, before: _Picture, view: View) -> bool:
        rect = before.rect.moved(*self._history.pose)
        return (
            rect.share_in(view.bounds) > 0.8
            and likeness(before.patch, patch_of(view.small, rect)) < _UNCHANGED
        )

    def _is_left_alone(self, thing: Thing, view: View, persons: Sequence[Person], still_sec: float) -> bool:
        if thing.condition is not Condition.AT_REST:
            return False
        if is_gripped(thing.rect, persons) or is_covered(thing.rect, persons, 0.4):
            return False
        steady_since = self._history.steady_since(thing.surroundings.slid_into(view.bounds), still_sec)
        return view.stamp - steady_since >= still_sec


def _openness(sight: Sight, thing: Thing, look: _Picture) -> float | None:
    if look.openness is None:
        vector = sight.describer.embed(look.cutout, look.cutout.bounds)
        look.openness = sight.describer.openness(vector, thing.naming.label)
    return look.openness
