"""How every benchmark takes a time, and words a set of them."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.reasoning.answer import Answer, Cause

Clock = Callable[[], float]


@contextmanager
def timed(times_ms: list[float], clock: Clock = time.perf_counter) -> Iterator[None]:
    """Adds the time that the block takes to `times_ms`."""
    began = clock()
    yield
    times_ms.append(1000 * (clock() - began))


def latency(times_ms: Sequence[float]) -> str:
    """The median and the 99th percentile, in words."""
    return f"median {np.median(times_ms):.2f} ms, 99th percentile {np.percentile(times_ms, 99):.1f} ms"


def check_answered(question: str, answer: Answer) -> None:
    """Refuses a question that was not run to its end, whose time would mean nothing."""
    if not answer.program or answer.cause is Cause.TIMED_OUT:
        raise ReasonerError(f'The benchmark could not ask "{question}": {answer.reason}')
