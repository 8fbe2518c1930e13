"""Compares how something that opens looked before and after a person was at it."""

from collections.abc import Sequence
from dataclasses import dataclass

from ns_reasoner_ros.perception.recognition.describer import Describer
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import Condition
from ns_reasoner_ros.perception.tracking.contact import is_covered, is_gripped
from ns_reasoner_ros.perception.tracking.history import SETTLE_SEC, History, Patch, likeness, patch_of
from ns_reasoner_ros.perception.tracking.persons import Person
from ns_reasoner_ros.perception.tracking.thing import Thing
from ns_reasoner_ros.perception.view import View

_UNCHANGED = 0.85
_MIN_REAL = 0.6
_COMPARE_PERIOD_SEC = 2.0


@dataclass(eq=False)
class _Before:
    rect: Rect
    """In the first frame's pixels, so that it stays put when the camera moves."""
    patch: Patch
    picture: View
    """Embedded only if there turns out to be a change."""
    touched_at: float | None = None


class Openings:
    def __init__(self, describer: Describer, history: History) -> None:
        self._describer = describer
        self._history = history
        self._before: dict[str, _Before] = {}
        self._compared_at = -float("inf")

    def update(self, view: View, things: Sequence[Thing], persons: Sequence[Person]) -> None:
        """Sets the cues "was open" and "open" of a thing that has been changed."""
        watched = [
            thing
            for thing in things
            if "opens" in thing.naming.traits
            and thing.naming.real >= _MIN_REAL
            and thing.condition in (Condition.AT_REST, Condition.HIDDEN)
        ]
        self._before = {each.id: self._before[each.id] for each in watched if each.id in self._before}
        for thing in watched:
            before = self._before.get(thing.id)
            if thing.unwatched:
                self._before.pop(thing.id, None)
            elif before and before.touched_at is None:
                if view.stamp - thing.gripped_at < 0.05 or (
                    thing.condition is Condition.HIDDEN and thing.handler
                ):
                    before.touched_at = view.stamp
            elif self._is_clear(thing, view, persons):
                if before and before.touched_at is not None:
                    self._compare(thing, before, view)
                    thing.changed_at = before.touched_at
                rect = thing.surroundings.slid_into(view.bounds)
                fixed_rect = rect.moved(*self._history.pose.inverse())
                self._before[thing.id] = _Before(fixed_rect, patch_of(view.small, rect), view.cutout(rect))

    def _is_clear(self, thing: Thing, view: View, persons: Sequence[Person]) -> bool:
        if thing.condition is not Condition.AT_REST or view.stamp - self._compared_at < _COMPARE_PERIOD_SEC:
            return False
        if is_gripped(thing.rect, persons) or is_covered(thing.rect, persons, 0.4):
            return False
        return (
            view.stamp - self._history.steady_since(thing.surroundings.slid_into(view.bounds), SETTLE_SEC)
            >= SETTLE_SEC
        )

    def _compare(self, thing: Thing, before: _Before, view: View) -> None:
        rect = before.rect.moved(*self._history.pose)
        if (
            rect.share_in(view.bounds) > 0.8
            and likeness(before.patch, patch_of(view.small, rect)) < _UNCHANGED
        ):
            self._compared_at = view.stamp
            for cue, picture, area in (
                ("was open", before.picture, before.picture.bounds),
                ("open", view, rect),
            ):
                thing.cues[cue] = self._describer.openness(
                    self._describer.embed(picture, area), thing.naming.label
                )
