"""What someone sits or lies on: a seat among the things, or else the floor, which needs no detector."""

from dataclasses import dataclass

from ns_reasoner_ros.perception.actions.postures import Posture, Postures, ramp
from ns_reasoner_ros.perception.actions.trail import steadied
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import Condition, Scene, ThingTrack
from ns_reasoner_ros.perception.skeleton import ANKLES, HIPS

DOUBT_SEC = 1.0
"""Another support is believed after this long."""

_LEGS_SHARE = 0.2
"""Hips in this lowest part of a seat's box are on the floor in front of it."""
_MIN_FIT, _PLAIN_FIT = 0.15, 0.85
_AT_THE_FEET = 0.1
_FLOOR_WITH_NO_FOOTING = 0.65
"""For someone who was never seen standing, and so may be on a bed that was not found."""


@dataclass(frozen=True)
class Support:
    """What someone sits or lies on, and how sure that is."""

    seat: str | None
    """None for the floor."""
    confidence: float


class Supports:
    """Keeps to one support, since joints and boxes that stray for a moment would give another."""

    def __init__(self) -> None:
        self.latest: Support | None = None
        self._posture: Posture | None = None
        self._found_at = 0.0

    def update(self, scene: Scene, rect: Rect, postures: Postures) -> Support | None:
        found, old = _find(scene, rect, postures), self.latest
        is_other = old and (found is None or found.seat != old.seat)
        if postures.posture is self._posture:
            if postures.seeming is not self._posture:  # They are on their way to something else.
                return old
            if is_other and scene.stamp - self._found_at < DOUBT_SEC:
                return old
        self.latest, self._posture, self._found_at = found, postures.posture, scene.stamp
        return found


def _find(scene: Scene, rect: Rect, postures: Postures) -> Support | None:
    if postures.posture not in (Posture.SITTING, Posture.LYING):
        return None
    body, is_lying = postures.skeleton, postures.posture is Posture.LYING
    x, y = body.hips if body else (rect.centre[0], rect.top + (0.5 if is_lying else 0.6) * rect.height)
    hips = Rect.around(x, y, 0.3 * rect.size, 0.1 * rect.size)

    def fit(seat: ThingTrack) -> float:
        place = steadied(scene, seat.box)
        if is_lying and place.width < 0.7 * rect.width:
            return 0.0
        legs = _LEGS_SHARE * place.height if seat.box[3] < 0.98 else 0.0
        top = Rect(place.left, place.top - 0.15 * place.height, place.right, place.bottom - legs)
        return seat.entity.confidence * ramp(hips.share_in(top), 0.2, 0.7)

    seats = [
        thing
        for thing in scene.things
        if "seat" in thing.traits and thing.condition not in (Condition.GONE, Condition.OUT_OF_VIEW)
    ]
    # A bed that was not found still holds them above where their feet were, and a rug does not.
    feet = postures.on_foot
    raised = (feet.bottom - y) / max(feet.height, rect.width, 0.01) if feet else None
    is_low = is_lying and raised is not None and raised < _AT_THE_FEET
    if (seat := max(seats, key=fit, default=None)) and fit(seat) >= (_PLAIN_FIT if is_low else _MIN_FIT):
        return Support(seat.entity.id, 0.95)
    if not is_lying and not (body and body.shows(ANKLES) and body.drop(HIPS, ANKLES) < 0.4):
        return None
    if raised is None:
        return Support(None, _FLOOR_WITH_NO_FOOTING)
    return Support(None, 0.95 - 0.65 * ramp(raised, 0.22, 0.42))
