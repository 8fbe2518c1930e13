"""py_trees behaviours that ask the running nodes. A tick never waits: a thread does the asking."""

import logging
import math
import time

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes.client.polling import Polled, poller_for
from ns_reasoner_ros.printable import printable
from ns_reasoner_ros.reasoning.answer import Answer, Cause
from ns_reasoner_ros.reasoning.answer import Status as AnswerStatus

try:
    from py_trees.behaviour import Behaviour
    from py_trees.common import Status
except ImportError as error:
    raise ImportError("The behaviours need py_trees: pip install 'ns_reasoner_ros[trees]'") from error

__all__ = ["AskCondition", "WaitUntil"]

logger = logging.getLogger(__name__)

_LINGER_SEC = 5.0
"""Asking goes on for this long after a result, so that a tree which comes back finds a current answer."""
_QUIET_SEC = 5.0
"""Being without an answer for longer is logged."""


class _Asking(Behaviour):
    def __init__(
        self, question: str, expected: str, name: str | None, namespace: str, max_age_sec: float
    ) -> None:
        for field, text in (("question", question), ("expected", expected), ("namespace", namespace)):
            if not isinstance(text, str) or not (text.strip() or field == "namespace"):
                raise ReasonerError(f"{field} is {text!r:.40}. Give some text.")
        _check_seconds("max_age_sec", max_age_sec)
        super().__init__(name or question)
        self.answer: Answer | None = None
        """What the last tick went by, with its reason and evidence. None if there was no current one."""
        self._expected, self._max_age_sec = expected.strip().casefold(), max_age_sec
        self._poller, self._polled = poller_for(namespace), Polled(question)
        self._started_at = self._warn_at = math.inf

    def initialise(self) -> None:
        self._started_at = time.monotonic()
        self._warn_at = self._started_at + _QUIET_SEC
        self._poller.want(self._polled, math.inf)

    def terminate(self, new_status: Status) -> None:
        self._polled.wanted_until = min(self._polled.wanted_until, time.monotonic() + _LINGER_SEC)

    def shutdown(self) -> None:
        self._polled.wanted_until = 0.0

    def _is_as_expected(self, *, asked_since: float = -math.inf) -> bool | None:
        """None where there is no current answer."""
        if failure := self._poller.failure:
            raise ReasonerError(f'"{self.name}" cannot ask. {failure}') from failure
        now, reply = time.monotonic(), self._polled.reply
        is_current = reply is not None and reply.asked_at >= max(asked_since, now - self._max_age_sec)
        self.answer = answer = reply.answer if reply and is_current else None
        if reply and (is_current or reply.asked_at >= self._started_at):
            self._check_answerable(reply.answer)
        if answer and answer.status is AnswerStatus.ANSWERED:
            self.feedback_message, self._warn_at = answer.reason, now + _QUIET_SEC
            return answer.answer.casefold() == self._expected
        self.feedback_message = f"No answer has come within max_age_sec, {self._max_age_sec:g} s."
        if reply and reply.answer.status is not AnswerStatus.ANSWERED:
            self.feedback_message = reply.answer.reason
        if now > self._warn_at:
            logger.warning("%s", printable(f'"{self.name}" has no answer. {self.feedback_message}'))
            self._warn_at = math.inf
        return None

    def _check_answerable(self, answer: Answer) -> None:
        """Failure would pass for "no", and to keep running would hide the mistake."""
        if answer.status is AnswerStatus.NOT_UNDERSTOOD or answer.cause is Cause.BAD_REQUEST:
            problem = f"is not understood. {answer.reason}"
        elif answer.answer and (answer.truth is not None) != (self._expected in ("yes", "no")):
            problem = f'gets answers such as "{answer.answer}", never "{self._expected}". Change `expected`.'
        else:
            return
        raise ReasonerError(f'"{self._polled.question}" {problem}')


class AskCondition(_Asking):
    """SUCCESS at the expected answer, FAILURE at any other, and RUNNING while there is none.

    An answer counts for `max_age_sec` from when it was asked for. A tick raises `ReasonerError` if the
    question is not understood.
    """

    def __init__(
        self,
        question: str,
        *,
        expected: str = "yes",
        name: str | None = None,
        namespace: str = "",
        max_age_sec: float = 1.0,
    ) -> None:
        super().__init__(question, expected, name, namespace, max_age_sec)

    def update(self) -> Status:
        holds = self._is_as_expected()
        return Status.RUNNING if holds is None else Status.SUCCESS if holds else Status.FAILURE


class WaitUntil(_Asking):
    """RUNNING until the expected answer, which is SUCCESS, or until `timeout_sec`, which is FAILURE.

    Only what it asks after it starts counts, so it suits checking what an action before it has done.
    """

    def __init__(
        self,
        question: str,
        *,
        timeout_sec: float,
        expected: str = "yes",
        name: str | None = None,
        namespace: str = "",
        max_age_sec: float = 1.0,
    ) -> None:
        _check_seconds("timeout_sec", timeout_sec)
        super().__init__(question, expected, name, namespace, max_age_sec)
        self._timeout_sec = timeout_sec

    def update(self) -> Status:
        if self._is_as_expected(asked_since=self._started_at):
            return Status.SUCCESS
        if time.monotonic() - self._started_at < self._timeout_sec:
            return Status.RUNNING
        self.feedback_message = f"Timed out after {self._timeout_sec:g} s. {self.feedback_message}"
        return Status.FAILURE


def _check_seconds(field: str, seconds: float) -> None:
    if not isinstance(seconds, int | float) or not seconds > 0:
        raise ReasonerError(f"{field} is {seconds!r:.40}. Give seconds above zero.")
