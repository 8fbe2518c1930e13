"""The changes that the scene parser has lately reported, as numbers for each person and thing."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.perception.scene import Change, Scene

# The networks' inputs are in this order.
VERBS = ("take", "put down", "move", "open", "close")
CHANGE_COLUMNS = len(VERBS) + 5

Pair = tuple[str, str | None]
"""A person, and a thing or else None for all that they changed."""

_KEPT_SEC = 8.0
_FADING_SEC = 3.0


@dataclass(frozen=True)
class Heard:
    change: Change
    stamp: float
    """When it was reported, which may be seconds after its end."""
    row: NDArray[np.float32]


class RecentChanges:
    def __init__(self) -> None:
        self._reports: list[tuple[Change, float]] = []

    def update(self, scene: Scene) -> None:
        self._reports += [(change, scene.stamp) for change in scene.changes if change.verb in VERBS]
        self._reports = [
            (change, stamp)
            for change, stamp in self._reports
            if scene.stamp - stamp < _KEPT_SEC and change.thing not in scene.retracted
        ]

    def at(self, stamp: float, persons: list[str]) -> dict[Pair, Heard]:
        """The latest of each pair. A change that nobody was seen to make may be anyone's."""
        latest: dict[Pair, Heard] = {}
        for change, heard_at in self._reports:
            strength = change.certainty * math.exp(min(heard_at - stamp, 0.0) / _FADING_SEC)
            ago = ((stamp - time) / _FADING_SEC for time in (change.start, change.end))
            details = (*ago, bool(change.handler), change.preposition == "in")
            for person in [change.handler] if change.handler else persons:
                for name in dict.fromkeys((None, change.thing, change.place or None)):
                    earlier = latest.get((person, name))
                    row = np.array([*[0.0] * len(VERBS), *details, name == change.place], np.float32)
                    if earlier:  # A take and a put-down are often reported together.
                        row[: len(VERBS)] = earlier.row[: len(VERBS)]
                    # What was done to a thing was not done to its place.
                    row[VERBS.index(change.verb)] = -strength if name == change.place else strength
                    latest[person, name] = Heard(change, heard_at, row)
        return latest
