"""Which of a watch's answers are published: news at once, and its passing only once that has lasted."""

import math

from ns_reasoner_interfaces import msg

from ns_reasoner_ros.reasoning.summary import NONE_FOUND

SETTLING_SEC = 2.0
_RECENT_SEC = 5.0
"""A return to the answer of so lately may be a flicker."""


def is_a_finding(answer: msg.Answer) -> bool:
    """Whether it reports something: a "yes", a count above zero, or what was found."""
    if answer.status != msg.Answer.ANSWERED:
        return False
    if answer.has_truth or answer.has_number:
        return bool(answer.truth if answer.has_truth else answer.number)
    return answer.text not in NONE_FOUND


def _urgency(answer: msg.Answer) -> int:
    return 2 if is_a_finding(answer) else int(answer.status != msg.Answer.ANSWERED)


def _gist(answer: msg.Answer) -> object:
    """Confidence and evidence shift with every frame. Two persons share a text, and differ only by id."""
    named = [] if answer.has_truth or answer.has_number else answer.entities
    return answer.status, answer.cause, answer.text, {entity.id for entity in named}


class Steadier:
    """Keeps one watch's published answer from flickering."""

    def __init__(self) -> None:
        self.shown: msg.Answer | None = None
        self._before: object = None
        self._changed_at = -math.inf
        self._differs_since: float | None = None

    def admits(self, answer: msg.Answer, now: float) -> bool:
        """Whether to publish it. `now` is on a steady clock."""
        if self.shown is not None:
            if _gist(answer) == _gist(self.shown):
                self._differs_since = None
                return False
            if self._differs_since is None:
                self._differs_since = now
            if now - self._differs_since < SETTLING_SEC and not self._is_urgent(answer, self.shown, now):
                return False
            self._before = _gist(self.shown)
        self.shown, self._changed_at, self._differs_since = answer, now, None
        return True

    def _is_urgent(self, answer: msg.Answer, shown: msg.Answer, now: float) -> bool:
        """A robot acts on "no", so that never stands for a moment longer than it holds."""
        if not _urgency(shown) or answer.cause == msg.Answer.CAUSE_NOT_WATCHING:
            return True
        is_a_return = _gist(answer) == self._before and now - self._changed_at < _RECENT_SEC
        return _urgency(answer) >= _urgency(shown) and not is_a_return
