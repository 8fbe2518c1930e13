"""Tracks persons by their masks, so that a lone arm or a headless body counts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count

import cv2
import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.perception import masks
from ns_reasoner_ros.perception.masks import Mask
from ns_reasoner_ros.perception.recognition.patches import Floats
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import Joint
from ns_reasoner_ros.perception.skeleton import HIPS, SHOULDERS, Skeleton
from ns_reasoner_ros.perception.tracking.assignment import assign
from ns_reasoner_ros.perception.tracking.colours import colours_of, likeness
from ns_reasoner_ros.perception.tracking.figures import Figure, is_at_edge
from ns_reasoner_ros.perception.tracking.steadying import Warp
from ns_reasoner_ros.perception.view import View
from ns_reasoner_ros.world.facts import MISTAKABLE

_SAME_CLOTHES = 0.6
_CLEARLY_LIKER = 0.1
"""By this much a figure must be more like one person than like another, for clothes to tell the two apart."""
_EVEN_ODDS = 0.5
_MISSED_SEC = 0.7
_ESTABLISHED_SEC = 1.5
_BODY_SHARE = 0.012
"""A smaller figure is a person only if it reaches in from an edge."""
_TRUNK_SHARE = 0.11
"""A figure whose thickest part has this radius, as a share of the picture's size, is more than an arm."""
_EXIT_SHARE = 0.12
_REACH_PIXELS = 20
_SINKING_TRUNKS, _SINKING_SEC = 0.1, 1.5
_FINGERS = (19, 20)


@dataclass(eq=False)
class Person:
    """One tracked person."""

    id: str
    mask: Mask
    rect: Rect
    since: float
    seen_at: float
    visited_at: NDArray[np.float64]
    """For each pixel, when they last covered it."""
    present: bool = True
    is_hidden: bool = False
    """Lost away from any way out, so still there for all that is known."""
    has_body: bool = False
    is_a_limb: bool = False
    """By their latest portrait."""
    confidence: float = 0.0
    alone_sec: float = 0.0
    """For how long they have had a figure of their own."""
    colours: Floats | None = None
    tangled_with: set[str] = field(default_factory=set)
    """The ids of those with whom they have shared a figure, until each has one again."""
    mistakable_at: float = -np.inf
    """When they may last have been taken for another."""
    hands: list[Rect] = field(default_factory=list)
    joints: tuple[Joint, ...] = ()
    """In pixels."""
    posed_at: float = -np.inf
    sinks_until: float = -np.inf
    """Their shoulders have just dropped, so they are watched closely for a fall."""
    described_at: float = -np.inf
    cues: dict[str, float] = field(default_factory=dict)
    """Their latest posture and gaze."""
    fresh_cues: dict[str, float] = field(default_factory=dict)
    """Measured on the present frame."""

    @property
    def upper_body(self) -> Rect:
        """A square that holds the face, the hands and what is in them."""
        if not self.has_body and self.hands:
            return Rect.around(*self.hands[0].centre, *[4 * self.hands[0].size] * 2)
        x, y = self.rect.centre
        side = max(1.25 * self.rect.width, 0.7 * self.rect.height)
        return Rect.around(x, min(self.rect.top + 0.46 * side, y), side, side)

    @property
    def raised_hands(self) -> Rect | None:
        """A square about the higher hand, and the other if that is near. Empty hands mostly hang."""
        if not self.joints or not self.hands:
            return None
        shoulders, hips = (np.array(self.joints)[pair, :2].mean(axis=0) for pair in (SHOULDERS, HIPS))
        trunk = float(np.linalg.norm(hips - shoulders))
        higher = min(self.hands, key=lambda hand: hand.top)
        x, y = np.mean([hand.centre for hand in self.hands if hand.distance(higher) < 0.7 * trunk], axis=0)
        is_upright = hips[1] - shoulders[1] > 0.5 * trunk
        return (
            Rect.around(x, y, 0.7 * trunk, 0.7 * trunk) if is_upright and y < hips[1] - 0.1 * trunk else None
        )

    def cues_at(self, stamp: float) -> dict[str, float]:
        """All that the present frame shows of them."""
        return self.fresh_cues | ({MISTAKABLE: _EVEN_ODDS} if self.mistakable_at == stamp else {})

    def take_pose(self, joints: tuple[Joint, ...], stamp: float) -> None:
        if self.joints:
            old, new = (Skeleton(points, aspect=1.0) for points in (self.joints, joints))
            is_sinking = new.shoulders[1] - old.shoulders[1] > _SINKING_TRUNKS * new.trunk
            self.sinks_until = stamp + _SINKING_SEC if is_sinking else self.sinks_until
        self.joints, self.posed_at, self.has_body = joints, stamp, True
        side = 0.14 * max(self.rect.width, self.rect.height)
        fingers = (joints[index] for index in _FINGERS)
        self.hands = [Rect.around(x, y, side, side) for x, y, in_sight in fingers if in_sight > 0.5]


class PersonTracker:
    """Matches each frame's figures to the known persons, and notes who comes and goes."""

    def __init__(self, id_prefix: str, forget_sec: float) -> None:
        self._ids = (f"{id_prefix}person{number}" for number in count(1))
        self._forget_sec = forget_sec
        self.known: list[Person] = []

    @property
    def present(self) -> list[Person]:
        return [person for person in self.known if person.present]

    @property
    def in_sight(self) -> list[Person]:
        return [person for person in self.present if not person.is_hidden]

    def mask(self, view: View) -> Mask:
        return masks.union((person.mask for person in self.in_sight), view.gray.shape)

    def reach_of_fading(self, view: View, figures: Sequence[Figure], doors: Sequence[Rect]) -> Mask:
        """Around the bodies of which far less shows than just before, though they had no way out."""
        reaches = []
        for person in self.in_sight:
            around = person.rect.padded(0.6 * person.rect.size)
            shown = sum(figure.area for figure in figures if figure.rect.gap(person.rect) == 0)
            is_leaving = _is_at_exit(person.rect, view, doors) and not person.joints
            if person.posed_at > person.since and shown < 0.6 * masks.area(person.mask) and not is_leaving:
                reaches.append(masks.mask_of(around, person.mask.shape))
        return masks.union(reaches, view.gray.shape)

    def turn(self, warp: Warp) -> None:
        for person in self.present:
            person.mask, person.rect = warp.mask(person.mask), warp.rect(person.rect)
            person.hands = [warp.rect(hand) for hand in person.hands]
            person.joints = tuple((*warp.point(x, y), sight) for x, y, sight in person.joints)
            person.visited_at = np.where(person.mask, person.seen_at, -np.inf)

    def lose_sight(self) -> None:
        for person in self.in_sight:
            (self._hide if person.has_body else self._leave)(person)

    def update(
        self, view: View, figures: Sequence[Figure], stirring: Mask, doors: Sequence[Rect], *, steady: bool
    ) -> None:
        """`stirring` is what has just moved, and `steady` says that the camera has not."""
        colours = {figure: colours_of(view, masks.shrunk(figure.mask, 3)) for figure in figures}

        def affinity(person: Person, figure: Figure) -> float:
            rect, reach = person.rect, 0.15 * view.bounds.size
            nearness = rect.iou(figure.rect) + 0.2 * (1 - rect.gap(figure.rect) / reach)
            fits = nearness > 0 and (
                _could_be_whole(figure, view)
                or rect.iou(figure.rect) > 0.3 * person.has_body + 0.6 * (not person.has_body)
            )
            return nearness + _likeness(person, colours[figure]) if fits else 0.0

        owned = dict(assign(self.in_sight, figures, affinity))
        for figure in [figure for figure in figures if figure not in owned.values()]:
            moves = masks.share(figure.mask, stirring) > 0.15
            least_score = 0.55 if steady and is_at_edge(figure.rect, view.bounds) else 0.85
            if figure.is_detected or (moves and figure.score > least_score and _could_be_whole(figure, view)):
                person = self._owner(view, figure, colours[figure], owned)
                owned[person] = owned[person].joined(figure) if person in owned else figure
        self._untangle(owned, colours, view.stamp)
        for person, figure in owned.items():
            self._place(person, figure, view)
            if figure in colours and all(
                other.rect.gap(figure.rect) > 0 for other in self.in_sight if other is not person
            ):
                old = colours[figure] if person.colours is None else person.colours
                person.colours = 0.8 * old + 0.2 * colours[figure]
        for person in [person for person in self.in_sight if person not in owned]:
            self._miss(person, view, owned, doors)
        for person in self.present:
            if person.is_hidden and view.stamp - person.seen_at > self._forget_sec:
                self._leave(person)
        self.known = [
            person for person in self.known if person.present or view.stamp - person.since < self._forget_sec
        ]

    def _untangle(self, owned: dict[Person, Figure], colours: dict[Figure, Floats], stamp: float) -> None:
        """When two who were one figure part, only their clothes say which is which."""
        for person, figure in owned.items():
            for other in [other for other in self.known if other.id in person.tangled_with]:
                if other in owned or other not in self.in_sight:
                    person.tangled_with.discard(other.id)
                    other.tangled_with.discard(person.id)
                    _doubt_if_alike(person, [other], colours.get(figure), stamp)

    def _owner(self, view: View, figure: Figure, colours: Floats, owned: dict[Person, Figure]) -> Person:
        """Someone who was here before, unless their clothes differ. Arms cannot be told apart."""
        is_limb = not _has_trunk(figure, view)
        if is_limb and owned:
            return min(owned, key=lambda person: owned[person].rect.gap(figure.rect))
        free = [
            person
            for person in self.known
            if person not in owned
            and (is_limb or not person.has_body or _likeness(person, colours) >= _SAME_CLOTHES)
        ]
        if not free:
            never = np.full(figure.mask.shape, -np.inf)
            self.known.append(
                Person(next(self._ids), figure.mask, figure.rect, view.stamp, view.stamp, never)
            )
            return self.known[-1]
        person = max(free, key=lambda person: (person.present, _likeness(person, colours), person.seen_at))
        if not is_limb:
            _doubt_if_alike(
                person,
                [other for other in free if other is not person and other.has_body],
                colours,
                view.stamp,
            )
        if not person.present:
            person.present, person.has_body, person.since = True, False, view.stamp
        person.is_hidden, person.seen_at = False, view.stamp
        return person

    @staticmethod
    def _place(person: Person, figure: Figure, view: View) -> None:
        person.alone_sec += view.stamp - person.seen_at
        person.mask, person.rect, person.seen_at = figure.mask, figure.rect, view.stamp
        person.visited_at[figure.mask] = view.stamp
        person.has_body = person.has_body or _has_trunk(figure, view)
        doubt = 0.1 if figure.is_detected else 1 - 0.7 * figure.score
        person.confidence = min(1 - (1 - person.confidence) * doubt, 0.99)
        person.hands = _hands(person, view)

    def _miss(self, person: Person, view: View, owned: dict[Person, Figure], doors: Sequence[Rect]) -> None:
        is_established = person.alone_sec >= _ESTABLISHED_SEC
        other = next((owner for owner in owned if person.rect.share_in(owned[owner].rect) > 0.5), None)
        if other and is_established and person.has_body:  # One is in front of the other.
            shared = owned[other]
            person.tangled_with.add(other.id)
            other.tangled_with.add(person.id)
            person.rect, person.seen_at = person.rect.slid_into(shared.rect), view.stamp
            person.mask = shared.mask & masks.mask_of(person.rect, shared.mask.shape)
            return
        person.mask, person.hands = np.zeros_like(person.mask), []
        if view.stamp - person.seen_at < _MISSED_SEC:
            return
        if _is_at_exit(person.rect, view, doors) or not (is_established and person.has_body):
            self._leave(person)
        else:
            self._hide(person)

    @staticmethod
    def _hide(person: Person) -> None:
        person.is_hidden, person.mask = True, np.zeros_like(person.mask)
        person.hands, person.joints, person.cues, person.fresh_cues = [], (), {}, {}

    def _leave(self, person: Person) -> None:
        self._hide(person)
        person.present, person.is_hidden, person.since = False, False, person.seen_at


def last_visit(persons: Sequence[Person], place: Mask) -> tuple[float, str]:
    """When someone was last within a hand's length of a place, and who."""
    around = masks.grown(place, _REACH_PIXELS)
    return max(
        ((float(person.visited_at[around].max()), person.id) for person in persons), default=(-np.inf, "")
    )


def _is_at_exit(rect: Rect, view: View, doors: Sequence[Rect]) -> bool:
    is_in_door = any(rect.share_in(door) > 0.5 for door in doors)
    return is_in_door or is_at_edge(rect, view.bounds, _EXIT_SHARE * view.bounds.size)


def _could_be_whole(figure: Figure, view: View) -> bool:
    return figure.area >= _BODY_SHARE * figure.mask.size or is_at_edge(figure.rect, view.bounds)


def _has_trunk(figure: Figure, view: View) -> bool:
    if figure.is_detected or not is_at_edge(figure.rect, view.bounds):
        return True
    depths = cv2.distanceTransform(np.pad(figure.mask, 1).view(np.uint8), cv2.DIST_L2, 3)
    return (
        float(depths.max()) > _TRUNK_SHARE * view.bounds.size
        and figure.rect.height > 0.7 * view.bounds.height
    )


def _hands(person: Person, view: View) -> list[Rect]:
    """Without joints, at the point that is furthest from where the body comes into the picture."""
    if person.joints:
        return person.hands
    inside = masks.shrunk(person.mask, 3)
    root = inside & ~masks.mask_of(view.bounds.padded(-3), inside.shape)
    if not root.any():
        return []
    away = cv2.distanceTransform((~root).view(np.uint8), cv2.DIST_L2, 3) * inside
    y, x = np.unravel_index(away.argmax(), away.shape)
    return [Rect.around(float(x), float(y), *[0.16 * view.bounds.size] * 2)]


def _doubt_if_alike(person: Person, others: Sequence[Person], colours: Floats | None, stamp: float) -> None:
    """`colours` are those of the figure that was taken for `person`."""
    for other in others:
        if colours is None or _likeness(other, colours) > _likeness(person, colours) - _CLEARLY_LIKER:
            person.mistakable_at = other.mistakable_at = stamp


def _likeness(person: Person, colours: Floats) -> float:
    """With nothing to compare, just enough to be the same."""
    return _SAME_CLOTHES if person.colours is None else likeness(person.colours, colours)
