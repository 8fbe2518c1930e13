"""Which frames to use, decided by their stamps and never by the wall clock."""

import math

# Epoch stamps lose digits as floats and Matroska rounds to 1 ms; neither may change the choice.
_TOLERANCE_SEC = 0.002
JUMP_BACK_SEC = 1.0


class FrameChooser:
    """Chooses the first frame in each period-long slot, counted from the first frame.

    A stamp that is slightly out of order is passed over, and a jump backwards starts the count again.
    A period of zero chooses everything.
    """

    def __init__(self, period_sec: float) -> None:
        self._period_sec = period_sec
        self._first = math.inf
        self._last = math.inf

    def wants(self, stamp: float) -> bool:
        if self._period_sec <= 0 or self._restarts(stamp):
            return True
        return self._slot(stamp) > self._slot(self._last)

    def take(self, stamp: float) -> None:
        """Fill the slot. This is apart from `wants` so that a broken frame leaves it to the next."""
        if self._restarts(stamp):
            self._first = stamp
        self._last = stamp

    def _restarts(self, stamp: float) -> bool:
        return stamp < self._last - JUMP_BACK_SEC

    def _slot(self, stamp: float) -> int:
        return math.floor((stamp - self._first + _TOLERANCE_SEC) / self._period_sec)
