"""How a thing comes to rest in a place, and how it leaves it.

A thing at rest is pinned to the pixels of its place, so a flickering detector cannot move or lose it.
The detector is believed about a thing only once those pixels have changed.
"""

from collections.abc import Sequence

from ns_reasoner_ros.perception.scene import Condition
from ns_reasoner_ros.perception.tracking.contact import IN_HAND, grip, is_covered, is_gripped
from ns_reasoner_ros.perception.tracking.history import (
    SAME_PLACE,
    SETTLE_SEC,
    History,
    Patch,
    likeness,
    patch_of,
)
from ns_reasoner_ros.perception.tracking.naming import PLAIN
from ns_reasoner_ros.perception.tracking.persons import Person
from ns_reasoner_ros.perception.tracking.thing import CONTACT_SLACK_SEC, Thing
from ns_reasoner_ros.perception.view import View

_SETTLE_ON_PERSON_SEC = 2.0
_LOST_SEC = 0.9
_LOST_IN_HAND_SEC = 2.5
_DOUBT_SEC = 2.0
_DROPPED_BELOW = 0.25


def check(thing: Thing, view: View, *, camera_moved: bool) -> None:
    """Compare a thing's place with the present frame."""
    carried = thing.condition is Condition.LOOSE and (thing.handled or not camera_moved)
    if thing.rect.share_in(view.bounds) < (0.3 if carried or not thing.portable else 0.6):
        if carried:
            thing.become(Condition.GONE, view.stamp)
        elif thing.condition is not Condition.OUT_OF_VIEW:
            thing.become(Condition.OUT_OF_VIEW, view.stamp)
            thing.unwatched = True
    elif thing.place is None:
        if thing.condition is Condition.OUT_OF_VIEW:
            thing.become(Condition.LOOSE, view.stamp)
            thing.seen_at = view.stamp  # The detector gets its usual time to find it again.
    elif _is_in_place(thing, thing.place, view, search=camera_moved or thing.unwatched):
        if thing.condition is not Condition.AT_REST:
            thing.become(Condition.AT_REST, view.stamp)
        thing.unwatched = False
    elif thing.condition is not Condition.HIDDEN:
        thing.become(Condition.HIDDEN, view.stamp)


def settle(thing: Thing, view: View, history: History, persons: Sequence[Person]) -> None:
    """A loose thing is at rest once it is still and let go of, and gone once it is lost."""
    now = view.stamp
    on_person = thing.portable and is_covered(thing.rect, persons)
    # What is clear of everyone in the very first frame is at rest, and may be taken the next moment.
    needed_sec = _SETTLE_ON_PERSON_SEC if on_person else 0.0 if now == history.start else SETTLE_SEC
    in_hand = thing.portable and is_gripped(thing.rect, persons)
    steady_since = now if in_hand else history.steady_since(thing.rect, needed_sec)
    if not in_hand and now - steady_since >= needed_sec and thing.seen_at >= steady_since:
        since, certainty = history.steady_since(thing.rect), 0.0
        was_there = history.was_there(thing.rect, since)
        if thing.portable and (thing.handled or was_there is False):
            certainty = max(_certainty(thing, since), 0.6 * thing.handled)
        elif was_there:
            since = history.start
        _pin(thing, view, since, certainty)
        return
    missing_sec = max(thing.looked_at, now - _DOUBT_SEC) - thing.seen_at
    is_easily_missed = on_person and thing.naming.strength < 2 * PLAIN
    if missing_sec >= (_LOST_IN_HAND_SEC if is_easily_missed else _LOST_SEC):
        thing.become(Condition.GONE, thing.seen_at)


def explain_change(
    thing: Thing, view: View, history: History, persons: Sequence[Person], others: Sequence[Thing]
) -> None:
    """Once a changed place is clear and still, the thing is either there, looking different, or gone."""
    if thing.looked_at < thing.since or (is_covered(thing.rect, persons) and thing.seen_at < view.stamp):
        return
    steady_since = history.steady_since(thing.rect, 2 * _SETTLE_ON_PERSON_SEC)
    if view.stamp - steady_since < SETTLE_SEC or thing.looked_at < steady_since:
        return
    is_found = thing.seen_at >= steady_since
    if is_found or not thing.portable:
        if not is_gripped(thing.rect, persons) and not is_covered(thing.rect, persons, 0.5):
            thing.rect = (is_found and thing.found_at) or thing.rect
            _pin(thing, view, steady_since, 0.0)
    elif not any(_hides(other, thing) for other in others):
        leave(thing, Condition.GONE)


def leave(thing: Thing, condition: Condition) -> None:
    certainty = _certainty(thing, thing.since)
    thing.handled = certainty > 0.5
    thing.become(condition, thing.since, witnessed=certainty)


def doubt(thing: Thing, persons: Sequence[Person], now: float) -> None:
    """Let go of what the detector keeps missing, unless it was plain and something is in the way."""
    is_obscured = thing.condition is Condition.HIDDEN or is_covered(thing.rect, persons)
    is_excused = is_covered(thing.rect, persons, 0.5) or (is_obscured and thing.shaken_at < thing.seen_at)
    if is_excused and thing.naming.strength >= PLAIN:
        return
    if not is_gripped(thing.rect, persons):
        thing.naming.missed()
    if thing.doubted_since is None:
        thing.doubted_since = now
    is_pinned = thing.condition is Condition.AT_REST and thing.naming.real > _DROPPED_BELOW
    if now - thing.doubted_since >= _DOUBT_SEC and not is_pinned:
        thing.become(Condition.GONE, thing.doubted_since)


def note_contact(thing: Thing, persons: Sequence[Person], now: float) -> None:
    """Keep `handler` as the person most in contact, until the thing has been left alone."""
    contact, handler = max(((grip(person, thing.rect), person.id) for person in persons), default=(0.0, ""))
    if contact:
        thing.handler, thing.touched_at = handler, now
        if contact == IN_HAND:
            thing.gripped_at = now
    elif thing.condition is Condition.AT_REST and now - thing.touched_at > CONTACT_SLACK_SEC:
        thing.handler = ""


def _is_in_place(thing: Thing, place: Patch, view: View, *, search: bool) -> bool:
    """After the camera has moved, near things are a little off where the background says."""
    steps = ((0, 0), (-2, 0), (2, 0), (0, -2), (0, 2)) if search else ((0, 0),)
    for step in steps:
        rect = thing.rect.moved(*step)
        if likeness(place, patch_of(view.small, rect)) >= SAME_PLACE:
            thing.rect = rect
            return True
    return False


def _pin(thing: Thing, view: View, since: float, certainty: float) -> None:
    thing.become(Condition.AT_REST, since, witnessed=certainty)
    thing.place, thing.home = patch_of(view.small, thing.rect), thing.rect
    thing.handled = thing.unwatched = False


def _hides(other: Thing, thing: Thing) -> bool:
    came_later = other.since >= thing.since and other.condition is not Condition.HIDDEN
    return other.in_scene and other.portable and came_later and thing.rect.share_in(other.rect) > 0.6


def _certainty(thing: Thing, time: float) -> float:
    """That it really went or came then. Faint things, and any in a moving view, seem to by themselves."""
    if thing.unwatched:
        return 0.0
    doubts = (thing.naming.strength < PLAIN) + (thing.shaken_at >= time - CONTACT_SLACK_SEC)
    return ((1.0, 0.75, 0.45) if thing.was_gripped(time - CONTACT_SLACK_SEC) else (1.0, 0.25, 0.0))[doubts]
