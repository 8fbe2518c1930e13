"""What the question service itself has heard of a camera's updates."""

import math
from dataclasses import replace

from ns_reasoner_ros.world.facts import RESEND_SEC, Fact, Span, Update
from ns_reasoner_ros.world.world import World


class Reception:
    """Counts a stretch as observed only if every update from it arrived.

    A service that starts late never hears of an action that has already ended, and must not answer "no".
    Nor does it know how things stand until the parser has repeated that.
    """

    def __init__(self, world: World) -> None:
        self.missed = 0
        self._world = world
        self._run: str | None = None
        self._next_sequence = 0
        self._last_stamp = -math.inf
        self._complete_since = -math.inf
        self._repeated: set[str] | None = None
        """The ids of the facts heard since updates were missed, until all that go on must be among them."""

    @property
    def is_catching_up(self) -> bool:
        return self._repeated is not None

    def limit(self, update: Update, sequence: int) -> Update:
        is_new_run = update.run != self._run
        if is_new_run or sequence >= self._next_sequence:  # Anything else is a repeat.
            if sequence not in (0, self._next_sequence):
                self._complete_since, self._repeated = update.stamp + RESEND_SEC, set()
                self.missed += max(sequence - self._next_sequence, 0) if self._run is not None else 0
            elif is_new_run or update.stamp < self._last_stamp:  # The old limit now means nothing.
                self._complete_since, self._repeated = -math.inf, None
            if is_new_run and (heard_until := self._heard_before_restart(update)) is not None:
                self._complete_since, self._repeated = max(update.stamp, heard_until) + RESEND_SEC, set()
            self._run, self._next_sequence, self._last_stamp = update.run, sequence + 1, update.stamp

        if self._repeated is not None:
            self._repeated.update(fact.id for fact in update.facts)
        if update.observed is None or update.stamp < self._complete_since:
            return replace(update, observed=None)
        start, end = update.observed
        if self._repeated is not None:
            ended = self._ended_unheard(update.camera, self._repeated)
            update = replace(update, facts=(*update.facts, *ended))
            self._repeated = None
        return replace(update, observed=Span(max(start, self._complete_since), end))

    def _heard_before_restart(self, update: Update) -> float | None:
        """A memory that is opened again has ended all that was going, and waits to hear it repeated."""
        snapshot = self._world.snapshot()
        known = snapshot.coverage.cameras.get(update.camera)
        return (snapshot.time_origin or 0.0) + known.stamp if known and known.run == update.run else None

    def _ended_unheard(self, camera: str, repeated: set[str]) -> list[Fact]:
        """Without this, a person whose putting down was missed would hold the knife for ever."""
        snapshot = self._world.snapshot()
        if camera not in snapshot.coverage.cameras:
            return []
        origin, last_heard = snapshot.time_origin or 0.0, snapshot.coverage.cameras[camera].watched_until
        return [
            replace(fact, start=origin + fact.start, end=origin + max(fact.start, last_heard))
            for fact, seen_by in snapshot.facts_with_cameras()
            if seen_by == camera and fact.start is not None and fact.end is None and fact.id not in repeated
        ]
