"""What the question service itself has heard of a camera's updates."""

import math
from dataclasses import replace

from ns_reasoner_ros.world.facts import Span, Update


class Reception:
    """Counts a stretch as observed only if every update from it arrived.

    A service that starts late never hears of an action that has already ended, and must not answer "no".
    """

    def __init__(self) -> None:
        self._begin(run=None)

    def _begin(self, run: str | None) -> None:
        self._run = run
        self._next_sequence = 0
        self._last_stamp = -math.inf
        self._complete_since = -math.inf

    def limit(self, update: Update, sequence: int) -> Update:
        if update.run != self._run:
            self._begin(update.run)
        if sequence >= self._next_sequence:  # Anything less is a repeat.
            if sequence > self._next_sequence:
                self._complete_since = update.stamp
            elif update.stamp < self._last_stamp:  # Time has jumped back, so the old limit means nothing.
                self._complete_since = -math.inf
            self._next_sequence = sequence + 1
            self._last_stamp = update.stamp

        if update.observed is None or update.observed.start >= self._complete_since:
            return update
        start = min(self._complete_since, update.observed.end)
        return replace(update, observed=Span(start, update.observed.end))
