"""The things that are known, and what the detector adds to them: whatever nobody has touched."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from ns_reasoner_ros.inference.catalog import FEATURE_WIDTH, SIGLIP
from ns_reasoner_ros.perception import masks
from ns_reasoner_ros.perception.masks import Mask
from ns_reasoner_ros.perception.recognition.colour import colour_of
from ns_reasoner_ros.perception.recognition.describer import CropScores, Vector
from ns_reasoner_ros.perception.recognition.look import Detection, Look
from ns_reasoner_ros.perception.recognition.patches import Floats
from ns_reasoner_ros.perception.recognition.sight import Sight
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import Change, Condition
from ns_reasoner_ros.perception.settings import SceneSettings
from ns_reasoner_ros.perception.tracking.assignment import assign
from ns_reasoner_ros.perception.tracking.clutter import is_part_of, separate_things
from ns_reasoner_ros.perception.tracking.naming import SAME_KIND, Naming
from ns_reasoner_ros.perception.tracking.rest import Picture, Rest
from ns_reasoner_ros.perception.tracking.steadying import Warp
from ns_reasoner_ros.perception.tracking.thing import Thing, Touch
from ns_reasoner_ros.perception.view import View
from ns_reasoner_ros.world.facts import Appearance

_MAX_THINGS = 150
_WORTH_A_VIEW = 0.3
_CONTENTS_LOGITS = 8.0
_STILL_THERE = 0.5
_SHIFTED = 0.15
"""In its own sizes. The detector's boxes jitter by less."""


class Things:
    """The known things, kept up to date from detections and views."""

    def __init__(self, sight: Sight, id_prefix: str, settings: SceneSettings) -> None:
        self.sight = sight
        self._ids = (f"{id_prefix}thing{number}" for number in count(1))
        self._settings = settings
        self.known: list[Thing] = []
        self._parts: deque[Rect] = deque(maxlen=_MAX_THINGS)
        """So that the next look does not find them again."""
        self._appearances: dict[Thing, list[Vector]] = {}
        self._begin_frame(0.0)

    def _begin_frame(self, stamp: float) -> None:
        self._stamp = stamp
        self.changes: list[Change] = []
        self.retracted: list[str] = []

    def begin_frame(self, stamp: float) -> None:
        """Clear the news of the frame before, and forget what has long been gone."""
        self._begin_frame(stamp)
        for thing in self.known:
            thing.cues = {}
        away, oldest = (Condition.GONE, Condition.OUT_OF_VIEW), stamp - self._settings.forget_sec
        self.known = [
            thing for thing in self.known if thing.condition is not Condition.GONE or thing.since > oldest
        ]
        while len(self.known) > _MAX_THINGS:
            self.known.remove(
                min(self.known, key=lambda thing: (thing.condition not in away, thing.naming.real))
            )

    @property
    def resting(self) -> list[Thing]:
        return [thing for thing in self.known if thing.rests]

    @property
    def reported(self) -> list[Thing]:
        """The detector's faint finds are left out until something confirms them."""
        for thing in self.known:
            thing.is_reported = thing.is_reported or thing.naming.real >= _WORTH_A_VIEW
        return [thing for thing in self.known if thing.is_reported]

    @property
    def patches(self) -> Floats:
        """Of the plain things that a hand could move, which the person head may take for a part of it."""
        plain = (
            thing
            for thing in self.known
            if thing.naming.real > 0.5 and thing.movable and "worn" not in thing.naming.traits
        )
        none = np.empty((0, FEATURE_WIDTH), np.float32)
        return np.concatenate([none, *(thing.patches for thing in plain if thing.patches is not None)])

    def adopt(self, sight: Sight) -> None:
        self.sight = sight
        for thing in self.known:
            views = [sight.describer.score_embedding(view.vector) for view in thing.naming.views]
            thing.naming.adopt(sight.vocabulary, views)

    def add(self, view: View, rect: Rect, since: float, scores: Vector | None = None) -> Thing:
        naming = Naming(self.sight.vocabulary, scores)
        colour = colour_of(view.small, rect, view.white)
        self.known.append(Thing(next(self._ids), rect, naming, since, since, colour, home=rect))
        return self.known[-1]

    def retract(self, thing: Thing) -> None:
        self.known.remove(thing)
        if thing.is_reported:
            self.retracted.append(thing.id)

    def report(self, verb: str, thing: Thing, touch: Touch, place: tuple[str, str] = ("", "")) -> None:
        if touch.certainty:
            thing.is_reported = True
            self.changes.append(
                Change(verb, thing.id, touch.start, touch.end, touch.certainty, touch.handler, *place)
            )

    def give_view(self, thing: Thing, crop_scores: CropScores) -> None:
        naming = thing.naming
        if naming.viewed(crop_scores):
            self._appearances.setdefault(thing, []).append(crop_scores.vector)
        if "opens" in naming.traits and len(naming.views) == 1:
            thing.cues = {
                "open": 1 / (1 + math.exp(-self.sight.describer.openness(crop_scores.vector, naming.label)))
            }

    def take_appearances(self) -> Iterator[Appearance]:
        """The views of reported things that have yet to be passed on."""
        waiting, self._appearances = self._appearances, {}
        for thing, vectors in waiting.items():
            if thing in self.known and not thing.is_reported:
                self._appearances[thing] = vectors
            elif thing in self.known:
                # The World keeps one appearance for each time, and two views may be of one frame.
                for number, vector in enumerate(vectors):
                    yield Appearance(thing.id, self._stamp + 1e-3 * number, SIGLIP.id, vector)

    def view(self, thing: Thing, rest: Rest) -> None:
        """Name it from its look at rest, unless that has been done."""
        if thing.naming.views:
            return
        crop_scores = self.sight.describer.score_crop(rest.picture.view, thing.rect)
        # A view of a table with a bottle on it is a view of a bottle too.
        within = (
            other
            for other in self.resting
            if other.rect.share_in(thing.rect) > 0.3 and other.rect.area < 0.25 * thing.rect.area
        )
        contents = {other.naming.label for other in within if other.portable and other.naming.real > 0.5} - {
            thing.naming.label
        }
        vocabulary, scores = self.sight.vocabulary, thing.naming.scores
        misleading = np.isin(vocabulary.labels, list(contents))
        if contents and scores is not None and "fixed" in vocabulary.traits[int(scores.argmax())]:
            misleading = ~vocabulary.having("fixed")
        labels = crop_scores.labels - _CONTENTS_LOGITS * misleading
        self.give_view(thing, replace(crop_scores, labels=(labels - labels.max()).astype(np.float32)))

    def unviewed(self, rest: Rest) -> list[Thing]:
        """Those beside the last change first, and then the plainest."""
        things = [
            thing
            for thing in self.resting
            if not thing.naming.views
            and (thing.portable or thing.naming.real >= _WORTH_A_VIEW)
            and masks.cover(thing.rect, rest.known) > 0.6
        ]
        return sorted(
            things, key=lambda thing: (thing.rect.gap(rest.last_change) > 0, -thing.naming.strength)
        )

    def drop_parts(self) -> None:
        """The door of a fridge looks like a fridge, and the neck of a bottle like a bottle."""
        labels = self.sight.vocabulary.labels
        viewed = [
            other
            for other in self.resting
            if other.naming.views and other.naming.label in labels and other.naming.real >= _WORTH_A_VIEW
        ]
        for part in [other for other in viewed if not other.naming.is_proven]:
            for whole in viewed:
                is_nested = max(part.rect.share_in(whole.rect), whole.rect.share_in(part.rect)) > 0.6
                is_plainer = whole.naming.is_proven or whole.naming.strength > part.naming.strength
                is_stacked = whole.witnessed and part.present_since < whole.since - 1
                if (
                    whole is not part
                    and is_nested
                    and is_plainer
                    and not is_stacked
                    and whole in self.known
                    and part.naming.views[0].labels[labels.index(whole.naming.label)] > -1
                ):
                    self._parts.append(part.rect)
                    self.retract(part)
                    break

    def turn(self, warp: Warp, bounds: Rect) -> None:
        self._parts.clear()
        for thing in self.known:
            thing.rect, thing.home = warp.rect(thing.rect), thing.home and warp.rect(thing.home)
            if thing.rests and thing.rect.share_in(bounds) < (0.6 if thing.portable else 0.3):
                thing.become(Condition.OUT_OF_VIEW, self._stamp)

    def lose_sight(self, since: float) -> None:
        """The camera has turned away, and nobody knows by how much."""
        for thing in self.known:
            if thing.condition is not Condition.GONE:
                thing.become(Condition.OUT_OF_VIEW, since)
                thing.rect = thing.rect.moved(1e4, 0)

    def doubt_unlike(self, now: Picture, persons: Mask) -> None:
        """The scene at rest is being learned anew, so have the detector check what looks different."""
        for thing in self.resting:
            there = now.patches_in(thing.rect)
            if (
                thing.patches is None
                or not (len(thing.patches) and len(there))
                or masks.cover(thing.rect, persons)
            ):
                continue
            if (thing.patches @ there.T).max(axis=1).mean() < _STILL_THERE:
                thing.misses, thing.disturbed = 1, Touch("", self._stamp, self._stamp, 0.0)

    def note_cover(self, persons: Mask) -> None:
        for thing in self.resting:
            cover = masks.cover(thing.rect, persons)
            thing.hidden_at = self._stamp if cover > 0.2 else thing.hidden_at
            is_hidden = thing.portable and cover > 0.5
            if is_hidden != (thing.condition is Condition.HIDDEN):
                thing.become(Condition.HIDDEN if is_hidden else Condition.AT_REST, self._stamp)

    def see(self, view: View, look: Look, rest: Rest, persons: Mask, changed: Mask, *, drifted: bool) -> None:
        """Take in a look at the whole frame. With `drifted`, the camera has turned since the last one."""
        busy = persons | changed
        fresh = [
            found
            for found in separate_things(look.things, self.sight.vocabulary)
            if found.rect.share_in(view.bounds) > 0.5
            and masks.cover(found.rect, busy) < (0.6 if self._is_fixed(found) else 0.35)
        ]
        waiting = [
            thing
            for thing in self.known
            if thing.rests or (thing.condition is Condition.OUT_OF_VIEW and not thing.handler)
        ]
        for affinity in (_in_the_same_place, lambda thing, found: _nearby(thing, found, drifted=drifted)):
            for thing, found in assign(waiting, fresh, affinity):
                fresh.remove(found)
                waiting.remove(thing)
                self._find(thing, found, drifted=drifted)
        for found in fresh:
            if found.score >= self._settings.min_thing_score and not self._is_accounted_for(found):
                since = float(np.median(rest.since[masks.window(found.rect.padded(1))]))
                thing = self.add(view, found.rect, since, found.scores)
                if masks.cover(found.rect, busy) < 0.1 and not any(
                    body.rect.iou(found.rect) for body in look.bodies
                ):
                    thing.patches = rest.picture.patches_in(found.rect)
        for thing in waiting:
            if thing.rect.share_in(view.bounds) > 0.9 and masks.cover(thing.rect, busy) < 0.2:
                self._miss(thing, drifted=drifted)

    def _is_fixed(self, found: Detection) -> bool:
        return "fixed" in self.sight.vocabulary.traits[int(found.scores.argmax())]

    def _is_accounted_for(self, found: Detection) -> bool:
        return any(found.rect.iou(part) > 0.6 for part in self._parts) or any(
            found.rect.iou(thing.rect) > 0.5
            or is_part_of(found.rect, thing.rect, thing.naming)
            or (found.rect.share_in(thing.rect) > 0.7 and thing.naming.resemblance(found.scores) > 0.8)
            for thing in self.resting
        )

    def _find(self, thing: Thing, found: Detection, *, drifted: bool) -> None:
        touch, thing.disturbed, thing.misses = thing.disturbed, None, 0
        if touch and not drifted and _shift(thing.rect, found.rect) > _SHIFTED:
            self.report("move", thing, touch)
        if touch or drifted or not thing.rests:
            thing.rect = thing.home = found.rect
        if not thing.rests:
            thing.become(Condition.AT_REST, self._stamp)
        thing.naming.saw(found.scores)

    def _miss(self, thing: Thing, *, drifted: bool) -> None:
        """Pixels that have not changed outweigh the detector, which flickers."""
        thing.misses += bool(drifted or thing.disturbed)
        thing.disturbed = None
        if thing.misses >= 2 or not thing.rests:
            thing.become(Condition.GONE, self._stamp)
        elif not drifted:
            thing.naming.missed()

    def at(self, rect: Rect) -> Iterator[Thing]:
        """The resting things that a rectangle overlaps."""
        return (thing for thing in self.resting if thing.rect.iou(rect) > 0)


def _shift(old: Rect, new: Rect) -> float:
    """Opposite edges must both move, since a box also grows and shrinks with what hides it."""
    across, down = (
        min(abs(first), abs(second)) * (first * second > 0)
        for first, second in (
            (new.left - old.left, new.right - old.right),
            (new.top - old.top, new.bottom - old.bottom),
        )
    )
    return math.hypot(across, down) / old.size


def _in_the_same_place(thing: Thing, found: Detection) -> float:
    overlap = thing.rect.iou(found.rect)
    if overlap <= 0.25:
        return 0.0
    resemblance = thing.naming.resemblance(found.scores)
    return overlap + resemblance if overlap > 0.55 or resemblance >= SAME_KIND else 0.0


def _nearby(thing: Thing, found: Detection, *, drifted: bool) -> float:
    """Pushed aside, or not quite where the background says since the camera turned."""
    if not (drifted or thing.disturbed) or not 0.6 < found.rect.size / thing.rect.size < 1.6:
        return 0.0
    is_lost = thing.rect.left > 5e3
    nearness = 0.1 if is_lost else 1.5 - thing.rect.distance(found.rect) / (thing.rect.size + 20)
    return nearness if thing.naming.resemblance(found.scores) > SAME_KIND + 0.25 * is_lost else 0.0
