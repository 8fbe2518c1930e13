"""How often something has happened of late, and how long it took."""

import time
from collections import deque
from statistics import median

_RECENT_SEC = 5.0
_KEPT = 2000


class Meter:
    """The count, rate and latency of an event. One thread may note while another reads."""

    def __init__(self) -> None:
        self.count = 0
        self._events: deque[tuple[float, float]] = deque(maxlen=_KEPT)

    def note(self, latency_sec: float = 0.0) -> None:
        self.count += 1
        self._events.append((time.monotonic(), latency_sec))

    @property
    def idle_sec(self) -> float | None:
        """None until it first happens."""
        return time.monotonic() - self._events[-1][0] if self._events else None

    @property
    def rate_hz(self) -> float:
        recent = self._recent()
        return (len(recent) - 1) / (time.monotonic() - recent[0][0]) if len(recent) > 1 else 0.0

    @property
    def latency_ms(self) -> float | None:
        """The median."""
        recent = self._recent()
        return 1000 * median(latency for _, latency in recent) if recent else None

    def diagnostics(self) -> dict[str, object]:
        """The figures of a node's input, under their names on /diagnostics."""
        return {"input_rate_hz": self.rate_hz, "latency_ms": self.latency_ms, "staleness_sec": self.idle_sec}

    def _recent(self) -> list[tuple[float, float]]:
        horizon = time.monotonic() - _RECENT_SEC
        return [event for event in self._events.copy() if event[0] > horizon]
