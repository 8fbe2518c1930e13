"""Whether a step that has no match was really not done."""

from dataclasses import replace

from ns_reasoner_ros.procedures.occurrences import occurrences_of
from ns_reasoner_ros.procedures.reading import Part
from ns_reasoner_ros.reasoning.answer import Answer, Status
from ns_reasoner_ros.reasoning.conclusion import conclude, sentence, unanswered
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.executor import Executor
from ns_reasoner_ros.reasoning.program import call
from ns_reasoner_ros.reasoning.summary import outcome_of
from ns_reasoner_ros.reasoning.values import NoAnswerError
from ns_reasoner_ros.reasoning.window import seconds


def gap_between(context: Context, since: float, until: float) -> Answer | None:
    """A question with no window lets an old gap pass, but within a run a gap may hide a step."""
    window = context.window
    if not (observed := window.coverage.observed):
        return None
    since, until = max(since, window.start, observed[0].start), min(until, window.end)
    doubt = replace(window, since=since, until=until).past_doubt if since < until else None
    return Answer(Status.UNKNOWN, sentence(doubt.reason), cause=doubt.cause) if doubt else None


def happened(context: Context, part: Part, since: float, until: float) -> Answer:
    """Whether a part was done between two times, weighed as that question would be."""
    window = context.window
    if since >= min(until, window.asked_end):  # There was no time in which to do it.
        return Answer(
            Status.ANSWERED, "It was not done in its turn.", "no", 1 - context.miss_rate, truth=False
        )
    window = replace(
        window,
        since=since if since > window.start else window.since,
        until=until if until < window.asked_end else window.until,
    )
    executor = Executor(context.snapshot, window, context.budget, context.grounder)
    try:
        value = executor.run(call("happened", part.program))
        answer = conclude(executor.context, value, outcome_of(executor.context, value))
    except NoAnswerError as error:
        context.budget.check()
        return unanswered(error)
    if answer.truth and not occurrences_of([part], executor):
        if any(shown.fact.start is None for shown in answer.evidence):
            return Answer(Status.UNKNOWN, f"{answer.reason} It is not known when.")
        # It began before the window, or was too short.
        short = f" for {seconds(part.lasts_sec)}" if part.lasts_sec else " in its turn"
        return replace(answer, reason=f"It was not done{short}.", answer="no", truth=False)
    return replace(answer, confidence=answer.confidence * part.probability)
