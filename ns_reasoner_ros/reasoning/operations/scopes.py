"""Narrowing the window from within a question."""

from collections.abc import Mapping
from dataclasses import replace

from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.inflection import plain
from ns_reasoner_ros.reasoning.registry import operation
from ns_reasoner_ros.reasoning.values import NoAnswerError
from ns_reasoner_ros.reasoning.window import Window


@operation("{1:*}, since {0:g} s")
def since(window: Window, time: float) -> Window:
    """From this time on."""
    return replace(window, since=max(window.start, time))


@operation("{1:*}, up to {0:g} s")
def until(window: Window, time: float) -> Window:
    """Up to this time."""
    return replace(window, until=time if window.until is None else min(window.until, time))


@operation("{1:*}, at {0:g} s")
def at(window: Window, time: float) -> Window:
    """At this time alone."""
    return since(until(window, time), time)


@operation("{1:*}, {0:g} s ago")
def ago(window: Window, seconds: float) -> Window:
    """At the moment so long before the end of the window."""
    return at(window, window.asked_end - seconds)


@operation("{1:*}, in the last {0:g} s")
def in_last(window: Window, seconds: float) -> Window:
    """The end of the window, and so long before it. It reaches no further back than the World does."""
    return since(window, max(window.asked_end - seconds, 0.0))


def _mark(marks: Mapping[str, float], name: str) -> float:
    time = next((time for mark, time in marks.items() if plain(mark) == plain(name)), None)
    if time is None:
        known = f"the marks are {', '.join(marks)}" if marks else "none has been set"
        raise NoAnswerError(f'there is no mark called "{name}"; {known}', Cause.BAD_REQUEST)
    return time


@operation('{1:*}, since "{0}"')
def since_mark(window: Window, name: str) -> Window:
    """From a named moment on."""
    return since(window, _mark(window.marks, name))


@operation('{1:*}, up to "{0}"')
def until_mark(window: Window, name: str) -> Window:
    """Up to a named moment."""
    return until(window, _mark(window.marks, name))
