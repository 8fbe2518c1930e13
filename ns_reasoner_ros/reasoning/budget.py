"""The time that one question may take."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.values import NoAnswerError


class Budget:
    """A deadline, which long loops check."""

    def __init__(self, timeout_sec: float) -> None:
        self._timeout_sec = timeout_sec
        self._deadline = time.monotonic() + timeout_sec

    @property
    def left_sec(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    def check(self) -> None:
        if time.monotonic() > self._deadline:
            reason = f"the question took over {self._timeout_sec:g} s; allow it more time, or narrow it"
            raise NoAnswerError(reason, Cause.TIMED_OUT)

    @contextmanager
    def paused(self) -> Iterator[None]:
        began = time.monotonic()
        try:
            yield
        finally:
            self._deadline += time.monotonic() - began
