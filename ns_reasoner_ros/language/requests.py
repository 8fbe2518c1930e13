"""What is refused before any word is read."""

import math

from ns_reasoner_ros.reasoning.answer import Answer, Cause, Question
from ns_reasoner_ros.reasoning.conclusion import unanswered
from ns_reasoner_ros.reasoning.values import NoAnswerError, NotUnderstoodError

MAX_QUESTION_LENGTH = 1000


def refusal_of(question: Question) -> Answer | None:
    """The answer to a question that is empty or too long, or whose options make no sense."""
    if not question.text.strip():
        problem = 'the question is empty; ask something like "Did the person take the cup?"'
        return unanswered(NotUnderstoodError(problem))
    if max(map(len, (question.text, *question.choices))) > MAX_QUESTION_LENGTH:
        problem = f"the question is over {MAX_QUESTION_LENGTH} characters long; ask it in parts"
        return unanswered(NotUnderstoodError(problem))
    problem_found = bad_option(question)
    return unanswered(NoAnswerError(problem_found, Cause.BAD_REQUEST)) if problem_found else None


def bad_option(question: Question) -> str | None:
    """What makes no sense in a request's window or time limit, if anything."""
    for name in ("since", "until", "now", "timeout_sec"):
        value = getattr(question, name)
        if value is not None and not math.isfinite(value):
            return f'"{name}" is {value}; give a finite number of seconds'
    if question.since is not None and question.until is not None and question.since > question.until:
        return f'"since" ({question.since:g}) is later than "until" ({question.until:g}); swap them'
    if (question.timeout_sec or 0) < 0:
        return '"timeout_sec" is negative; give the seconds that the question may take'
    return None
