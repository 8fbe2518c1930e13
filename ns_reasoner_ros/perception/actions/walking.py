"""Walking: a standing body that moves across the floor."""

import math

from ns_reasoner_ros.perception.actions.ledger import Ledger, action
from ns_reasoner_ros.perception.actions.postures import Posture, Postures
from ns_reasoner_ros.perception.actions.trail import Trail

_WALK_SPEED = 0.17
"""In body heights a second. Lower counts shuffling and leaning as walking."""
_WINDOW_SEC = 1.2
_SAME_HEIGHT = 0.75
"""A box that grows or shrinks by more is of someone bending, rising or falling."""


def note_walking(ledger: Ledger, name: str, trail: Trail, postures: Postures) -> None:
    """Records that a person walks, if their last seconds show it."""
    now = trail.now
    then = trail.since(now.stamp - _WINDOW_SEC)[0]
    elapsed, (low, high) = now.stamp - then.stamp, sorted((now.rect.height, then.rect.height))
    if elapsed < 0.6 or low <= _SAME_HEIGHT * high or postures.seeming not in (None, Posture.STANDING):
        return
    way = math.hypot(now.rect.centre[0] - then.rect.centre[0], now.rect.bottom - then.rect.bottom)
    excess = way / max(high, 0.05) / elapsed / _WALK_SPEED
    if excess >= 1:
        claim = action(name, "walk", None, min(0.6 + 0.5 * (excess - 1), 0.95))
        ledger.sustain(claim, now.stamp, start=then.stamp, linger_sec=_WINDOW_SEC)
