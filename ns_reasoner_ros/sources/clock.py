"""The time of each frame: its stamp, judged by its time of receipt and by the frames that follow."""

import logging
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

from ns_reasoner_ros.sources.chooser import JUMP_BACK_SEC

_Frame = TypeVar("_Frame")

JITTER_SEC = 0.3
"""By this much a step of the stamps may differ from the time that passed."""
_CONFIRMING_SEC = 1.2
"""Over a second, so that stamps in whole seconds are not taken to stand still."""
_CONFIRMING_FRAMES, _MAX_HELD = 3, 64

logger = logging.getLogger(__name__)


class Timed(NamedTuple):
    """A frame's time, once the Clock has judged it."""

    time: float
    stamp: float
    """The same moment on the camera's own clock, which differs after a jump in a recording."""


class _Mark(NamedTuple):
    stamp: float
    received: float


class Clock(Generic[_Frame]):
    """Holds back frames whose stamps are out of step, until later ones tell an outlier from a jump.

    Outliers, and stamps that stand still, are timed by receipt. A recording's time goes on across a jump.
    A live camera's follows it, as the robot's other stamps do.
    """

    def __init__(self, name: str, *, is_live: bool) -> None:
        self._name, self._is_live = name, is_live
        self._last: _Mark | None = None
        self._held: list[tuple[_Mark, _Frame]] = []
        self._frozen_at: float | None = None
        self._step_sec = self._shift_sec = 0.0
        self._received: float | None = None
        self._rewound_sec = self._interval_sec = 0.0
        self._warned: set[str] = set()

    def timed(self, frames: Iterable[tuple[float, float, _Frame]]) -> Iterator[tuple[Timed, _Frame]]:
        """A whole recording, given as stamps, times of receipt and frames."""
        for stamp, received, frame in frames:
            yield from self.update(stamp, received, frame)
        if self._held:
            yield from self._settle()

    def update(self, stamp: float, received: float, frame: _Frame) -> list[tuple[Timed, _Frame]]:
        """The frames whose times are now known, in the order of their coming."""
        mark, last = _Mark(stamp, self._steady(received)), self._last
        if last is None and self._is_live and stamp and not self._held:
            return [self._release(mark, frame)]
        if last and stamp == self._frozen_at:
            return [*self._by_receipt(last), self._release(_placed(mark, last), frame)]
        if last and self._is_in_step(mark, last):
            self._frozen_at = None
            self._step_sec = self._step_sec if self._held else min(stamp - last.stamp, self._step_sec * 2 + 1)
            return [*self._by_receipt(last, before=stamp), self._release(mark, frame)]
        self._held.append((mark, frame))
        held_sec, count = mark.received - self._held[0][0].received, len(self._held)
        is_unstamped = count > 1 and not any(held.stamp for held, _ in self._held[:2]) and last is None
        is_confirmed = count >= _CONFIRMING_FRAMES and held_sec >= _CONFIRMING_SEC
        return self._settle() if is_unstamped or is_confirmed or count >= _MAX_HELD else []

    def _steady(self, received: float) -> float:
        """The receiver's own clock may be the one that is set back."""
        interval_sec = 0.0 if self._received is None else received - self._received
        if interval_sec < 0:
            self._rewound_sec += self._interval_sec - interval_sec
        else:
            self._interval_sec = interval_sec
        self._received = received
        return received + self._rewound_sec

    def _is_in_step(self, mark: _Mark, last: _Mark) -> bool:
        step_sec = mark.stamp - last.stamp
        is_usual = not self._held and step_sec <= self._step_sec + JITTER_SEC
        return step_sec > 0 and (is_usual or abs(step_sec - (mark.received - last.received)) <= JITTER_SEC)

    def _settle(self) -> list[tuple[Timed, _Frame]]:
        marks, last = [mark for mark, _ in self._held], self._last
        first = _start_of_last_run(marks)
        start, end = marks[first], marks[-1]
        is_ahead = last is None or start.stamp > last.stamp
        if len(marks) - first < _CONFIRMING_FRAMES and (first or not is_ahead or self._is_spike(marks)):
            if len(marks) > 1 and end.stamp == marks[-2].stamp:
                self._frozen_at = end.stamp
                if end.stamp:
                    self._warn("The stamps of %s stand still, so its frames are timed by their receipt")
            return self._by_receipt(last or _Mark(end.received, end.received))
        run, self._held = self._held[first:], self._held[:first]
        released = self._by_receipt(last or start, before=start.stamp if is_ahead else None)
        self._frozen_at, self._step_sec = None, (end.stamp - start.stamp) / max(len(run) - 1, 1)
        if last and not self._is_live:
            self._bridge(self._last or last, start, end)
        return released + [self._release(*held) for held in run]

    def _is_spike(self, marks: list[_Mark]) -> bool:
        """Too few frames follow to judge it, as at the end of a recording."""
        if self._last is None:
            return not marks[-1].stamp
        return marks[-1].stamp - _placed(marks[-1], self._last).stamp > JUMP_BACK_SEC + self._step_sec

    def _bridge(self, last: _Mark, start: _Mark, end: _Mark) -> None:
        """Receipts that do not keep pace, as in a converted bag, cannot tell a leap from a gap."""
        jump_sec = start.stamp - _placed(start, last).stamp
        if start.stamp <= last.stamp or (jump_sec > JUMP_BACK_SEC and _keeps_pace(start, end)):
            self._shift_sec -= jump_sec
            self._warn("The stamps of %s jump, so its times of receipt join the parts")

    def _by_receipt(self, anchor: _Mark, before: float | None = None) -> list[tuple[Timed, _Frame]]:
        held, self._held = self._held, []
        placed = [(_placed(mark, anchor), frame) for mark, frame in held]
        return [self._release(mark, frame) for mark, frame in placed if before is None or mark.stamp < before]

    def _release(self, mark: _Mark, frame: _Frame) -> tuple[Timed, _Frame]:
        self._last = mark
        return Timed(mark.stamp + self._shift_sec, mark.stamp), frame

    def _warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            logger.warning(message, self._name)


def _placed(mark: _Mark, anchor: _Mark) -> _Mark:
    """With the stamp that its time of receipt implies."""
    return _Mark(anchor.stamp + (mark.received - anchor.received), mark.received)


def _keeps_pace(start: _Mark, end: _Mark) -> bool:
    stamped_sec, passed_sec = end.stamp - start.stamp, end.received - start.received
    return passed_sec / 2 < stamped_sec < passed_sec * 2


def _start_of_last_run(marks: list[_Mark]) -> int:
    """From this index on, the stamps rise with no leap that the receipts do not share."""
    steps = [(b.stamp - a.stamp, b.received - a.received) for a, b in pairwise(marks)]
    usual_sec = sorted(step for step, _ in steps)[(len(steps) - 1) // 2] if steps else 0.0
    for index in reversed(range(len(steps))):
        step_sec, passed_sec = steps[index]
        is_leap = step_sec > max(usual_sec, passed_sec) + JITTER_SEC
        is_paced = passed_sec > usual_sec / 2
        if step_sec <= 0 or (is_leap and is_paced):
            return index + 1
    return 0
