"""Compares how something that opens looked before and after a person was at it."""

from collections.abc import Sequence
from dataclasses import dataclass

from ns_reasoner_ros.perception.recognition.describer import Describer
from ns_reasoner_ros.perception.recognition.sight import Sight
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
_MEASURE_PERIOD_SEC = 8.0


@dataclass(eq=False)
class _Before:
    rect: Rect
    """In the first frame's pixels, so that it stays put when the camera moves."""
    patch: Patch
    picture: View
    """Embedded only if there turns out to be a change."""
    touched_at: float | None = None


class Openings:
    def __init__(self, history: History) -> None:
        self._history = history
        self._before: dict[str, _Before] = {}
        self._compared_at = self._measured_at = -float("inf")

    def update(self, sight: Sight, view: View, things: Sequence[Thing], persons: Sequence[Person]) -> None:
        """Sets the cues "was open" and "open" of a thing that has been changed, and "open" of a new one."""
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
                    self._compare(sight.describer, thing, before, view)
                    thing.changed_at = before.touched_at
                rect = thing.surroundings.slid_into(view.bounds)
                fixed_rect = rect.moved(*self._history.pose.inverse())
                self._before[thing.id] = _Before(fixed_rect, patch_of(view.small, rect), view.cutout(rect))

        self._measure_one(sight, view, [each for each in watched if each.id in self._before])

    def _measure_one(self, sight: Sight, view: View, things: Sequence[Thing]) -> None:
        """A thing's first state is worth an embedding only when there is time to spare."""
        thing = max(
            (each for each in things if not each.is_measured), key=lambda each: each.naming.real, default=None
        )
        is_overdue = view.stamp - self._measured_at >= _MEASURE_PERIOD_SEC
        if thing and not thing.cues and sight.budget.allows(credit_sec=0.0 if is_overdue else -0.8):
            picture = self._before[thing.id].picture
            thing.cues["open"] = sight.describer.openness(
                sight.describer.embed(picture, picture.bounds), thing.naming.label
            )
            self._measured_at = view.stamp
        for each in things:
            each.is_measured = each.is_measured or "open" in each.cues

    def _is_clear(self, thing: Thing, view: View, persons: Sequence[Person]) -> bool:
        if thing.condition is not Condition.AT_REST or view.stamp - self._compared_at < _COMPARE_PERIOD_SEC:
            return False
        if is_gripped(thing.rect, persons) or is_covered(thing.rect, persons, 0.4):
            return False
        return (
            view.stamp - self._history.steady_since(thing.surroundings.slid_into(view.bounds), SETTLE_SEC)
            >= SETTLE_SEC
        )

    def _compare(self, describer: Describer, thing: Thing, before: _Before, view: View) -> None:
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
                thing.cues[cue] = describer.openness(describer.embed(picture, area), thing.naming.label)
