"""Open and close, from how a fixture's own pixels leave their rest and return."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ns_reasoner_ros.perception import masks
from ns_reasoner_ros.perception.masks import Mask
from ns_reasoner_ros.perception.recognition.describer import CropScores
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import FOUND_OPEN
from ns_reasoner_ros.perception.tracking.differences import NOVEL, Difference
from ns_reasoner_ros.perception.tracking.rest import Comparison, Picture, Rest
from ns_reasoner_ros.perception.tracking.thing import Thing, Touch
from ns_reasoner_ros.perception.tracking.things import Things

_EVEN_ODDS_LOGITS = 1.0
"""The change in openness at which it was as likely opened as not. A bag changes when it is moved, too."""
_PLAINLY_SWUNG = 0.7
"""A swing takes in every change around it, so a doubtful one would hide a take or a put-down there."""
_FOUND_SO = 0.85
_RETURNED = 0.12
"""The share of its greatest change that may be left when it counts as being as it was."""
_CONTENTS = 0.2
"""A change smaller than this share of an open fixture is a thing in it."""


@dataclass(eq=False)
class _ChangedFixture:
    """A fixture that is not as it was."""

    thing: Thing
    was: Picture
    region: Mask
    opened: bool
    touch: Touch
    widest: int
    wide_at: float
    """When it was last near its widest."""
    is_moving: bool = True


class Openings:
    """Follows the fixtures that differ from their rest, and reports them opened and closed."""

    def __init__(self, things: Things) -> None:
        self._things = things
        self._changed: list[_ChangedFixture] = []

    def turn(self) -> None:
        """Their earlier looks no longer lie over the picture."""
        self._changed = []

    def hosts(self, difference: Difference) -> list[Thing]:
        """The known things that open, and that this could be a part of."""
        return [
            thing
            for thing in self._things.resting
            if "opens" in thing.naming.traits
            and masks.share(difference.mask, masks.mask_of(_sweep(thing.rect), difference.mask.shape)) > 0.5
            and difference.area > 0.02 * thing.rect.area
        ]

    def follow(self, now: Picture, rest: Rest, hidden: Mask, handler: str, watching_since: float) -> Mask:
        """Notice those that are back as they were. Gives their pixels, which rest as they did before."""
        explained, stamp = np.zeros_like(hidden), now.view.stamp
        for fixture in list(self._changed):
            visible = masks.share(fixture.region, ~hidden)
            if visible < 0.5:
                continue
            changed = Comparison(fixture.was.tones, now.tones, ~hidden).changed & fixture.region & ~hidden
            extent = round(masks.area(changed & (fixture.was.novelties(now) > 0.8 * NOVEL)) / visible)
            fixture.widest = max(fixture.widest, extent)
            if extent > 0.7 * fixture.widest:
                fixture.wide_at = stamp
            elif extent < _RETURNED * fixture.widest:
                start = max(fixture.wide_at, stamp - 3.0, fixture.touch.start + 0.1)
                certainty = 0.0 if fixture.wide_at < watching_since else max(fixture.touch.certainty, 0.6)
                touch = Touch(handler or fixture.touch.handler, start, stamp, certainty)
                self._report(fixture.thing, touch, opened=not fixture.opened)
                self._changed.remove(fixture)
                rest.learn(
                    fixture.was,
                    masks.grown(fixture.region, 4) & rest.known,
                    hidden=hidden,
                    changed=fixture.region,
                )
                explained |= masks.grown(fixture.region, 4)
        return explained

    def absorb(self, difference: Difference) -> bool:
        """Whether it is only more of the movement of something that is already known to be moving."""
        for fixture in self._changed:
            near = masks.share(difference.mask, masks.grown(fixture.region, 20 if fixture.is_moving else 6))
            if near > 0.25 and (fixture.is_moving or difference.area > _CONTENTS * fixture.widest):
                fixture.region |= difference.mask
                fixture.is_moving = True
                return True
        return False

    def settle(self, moving: Mask, stamp: float) -> None:
        """`moving` is all that has not come to rest."""
        for fixture in list(self._changed):
            fixture.is_moving = masks.share(fixture.region, moving) > 0.05 or stamp <= fixture.touch.end
            if not (fixture.opened or fixture.is_moving):
                self._changed.remove(fixture)  # It may next be opened to any other width.

    def consider(self, difference: Difference, close_up: CropScores, touch: Touch) -> bool:
        """Whether something was opened or closed there. `close_up` is of the difference alone."""
        things, vocabulary = self._things, self._things.sight.vocabulary
        describer, hosts = things.sight.describer, self.hosts(difference)
        host = max(
            hosts, key=lambda host: host.naming.strength * _fit(host.rect, difference.rect), default=None
        )
        rect = (
            difference.rect.joined(host.rect)
            if host and host.rect.area < 30 * difference.rect.area
            else difference.rect
        )
        rect = rect.padded(0.1 * rect.size)
        # Anyone who stands before a door makes it look open, so they are left out.
        alone = difference.before.with_part_of(
            difference.now, masks.filled(masks.grown(masks.bridged(difference.mask, 6), 2))
        )
        before, now = (describer.score_crop(shown, rect) for shown in (difference.before.view, alone))
        logits = np.mean([scores.labels for scores in (before, now, close_up)], axis=0)
        logits -= logits.max()
        for rival in hosts:
            logits[vocabulary.labels.index(rival.naming.label)] += 2 * rival.naming.real / len(hosts) ** 0.5
        opening = vocabulary.having("opens")
        best = int(np.where(opening, logits, -np.inf).argmax())
        label = vocabulary.labels[best]
        if not opening[best] or logits[best] < -1.5 or max(before.no_thing, now.no_thing) > 0:
            return False
        alike = [host for host in hosts if host.naming.label == label]
        if not alike and (logits[best] < -0.5 or max(before.no_thing, now.no_thing) > -4):
            return False
        is_portable = "fixed" not in vocabulary.traits[best]
        if is_portable and (difference.contact > 0.2 or min(before.labels[best], now.labels[best]) < -4):
            return False  # It is in a hand, or has come or gone, lid and all.
        change = describer.openness(now.vector, label) - describer.openness(before.vector, label)
        certainty = 1 / (1 + math.exp(-3 * (abs(change) - _EVEN_ODDS_LOGITS * (1 + is_portable))))
        may_be_a_thing = "fixed" not in vocabulary.traits[int(close_up.labels.argmax())]
        if certainty < (_PLAINLY_SWUNG if may_be_a_thing else 0.5):
            return False
        thing = max(alike, key=lambda host: _fit(host.rect, difference.rect), default=None) or things.add(
            difference.before.view, rect, float(np.median(difference.rest.since[difference.mask]))
        )
        opened = next(
            (fixture for fixture in self._changed if fixture.thing is thing and fixture.opened), None
        )
        if opened and change > 0:  # Only wider.
            opened.region |= difference.mask
            return True
        thing.naming.is_proven = True
        for view in (before, now):
            things.give_view(
                thing,
                replace(
                    view,
                    labels=np.where(np.arange(len(logits)) == best, 0, np.minimum(logits - logits[best], -1)),
                ),
            )
        thing.cues = {}
        touch = replace(touch, certainty=touch.certainty * certainty)
        self._report(thing, touch, opened=change > 0)
        self._changed = [fixture for fixture in self._changed if fixture.thing is not thing]
        self._changed.append(
            _ChangedFixture(thing, difference.before, difference.mask.copy(), change > 0, touch, 0, touch.end)
        )
        return True

    def _report(self, thing: Thing, touch: Touch, *, opened: bool) -> None:
        self._things.report("open" if opened else "close", thing, touch)
        if not touch.certainty:
            thing.cues = {FOUND_OPEN: _FOUND_SO if opened else 1 - _FOUND_SO}


def _sweep(rect: Rect) -> Rect:
    """Where a door, a lid or a drawer may reach."""
    return rect.padded(0.45 * rect.size)


def _fit(fixture: Rect, changed: Rect) -> float:
    return fixture.iou(changed) + 0.1 * changed.share_in(_sweep(fixture))
