"""Answers to questions about a procedure's steps, from its check."""

from collections.abc import Sequence

from ns_reasoner_ros.language.readings import AboutSteps
from ns_reasoner_ros.procedures.results import ProcedureCheck, ProcedureStatus, StepCheck, StepStatus
from ns_reasoner_ros.procedures.verdict import WAITING
from ns_reasoner_ros.reasoning.answer import Answer, Cause, Evidence, Status
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.values import MAX_EVIDENCE, NoAnswerError
from ns_reasoner_ros.reasoning.window import seconds

_WAS_DONE = (StepStatus.DONE, StepStatus.OUT_OF_ORDER)
_STATUSES = {
    "done": _WAS_DONE,
    "skipped": (StepStatus.SKIPPED,),
    "out_of_order": (StepStatus.OUT_OF_ORDER,),
    "next": (StepStatus.NEXT,),
    "remaining": WAITING,
}
_IN_WORDS = {
    "which": "Which steps are {status}",
    "count": "How many steps are {status}",
    "any": "Whether {step} is {status}",
    "followed": "Whether the procedure was followed",
    "finished": "Whether the procedure is finished",
    "duration": "How long {step} took",
    "when": "When {step} began",
    "who": "Who did {step}",
    "text": "What {step} is",
}


def in_words(asked: AboutSteps) -> str:
    """How the question was understood."""
    whole = "any step" if asked.status else "the procedure"
    step = whole if asked.number is None else "the last step" if asked.number < 0 else f"step {asked.number}"
    return _IN_WORDS[asked.asked].format(step=step, status=asked.status.replace("_", " ") or "listed")


def answer_about(check: ProcedureCheck, asked: AboutSteps, context: Context) -> Answer:
    """Raises `NoAnswerError` where the check cannot tell, or the question takes too much for granted."""
    steps = check.steps
    if asked.number is not None:
        steps = (
            steps[-1:] if asked.number < 0 else tuple(step for step in steps if step.number == asked.number)
        )
        if not steps:
            raise NoAnswerError("the procedure has no such step to be done", Cause.FALSE_PREMISE)
    match asked.asked:
        case "text":
            return Answer(Status.ANSWERED, f'It is "{steps[0].text}".', _phrase(steps[0]), 1.0)
        case "count" if not asked.status:
            return Answer(Status.ANSWERED, "They are as listed.", str(len(steps)), 1.0, number=len(steps))
        case "followed" | "finished":
            return _about_the_whole(check, asks_followed=asked.asked == "followed")
        case "duration" | "when" | "who":
            return _about_the_doing(steps, asked.asked, context)
    return _by_status(steps, asked)


def _by_status(steps: Sequence[StepCheck], asked: AboutSteps) -> Answer:
    found = [step for step in steps if step.status in _STATUSES[asked.status]]
    reached = max((step.number for step in steps if step.status in _WAS_DONE), default=0)
    # What is unknown beyond the last step that was done cannot have been skipped yet.
    bearing = [step for step in steps if asked.status != "skipped" or step.number < reached or not reached]
    doubtful = [step for step in bearing if step.status is StepStatus.UNKNOWN]
    if doubtful and (not found or asked.asked == "count"):
        raise _cannot_tell(doubtful[-1 if asked.status == "skipped" else 0])
    shown = found or (steps if len(steps) == 1 else [])
    reason = " ".join(f"Step {step.number} is {_status(step)}: {step.reason}" for step in shown[:3])
    reason = reason or f"No step is {asked.status.replace('_', ' ')}."
    reason += (
        f" I cannot tell about step {doubtful[0].number}." if doubtful and asked.status != "next" else ""
    )
    sure = [step.confidence for step in found or bearing or steps if step.status is not StepStatus.UNKNOWN]
    confidence = (max if found and asked.asked == "any" else min)(sure, default=1.0)
    truth = number = None
    if asked.asked == "any":
        text, truth = "yes" if found else "no", bool(found)
    elif asked.asked == "count":
        text, number = str(len(found)), len(found)
    else:
        text, number = ", ".join(map(_phrase, found)) or "none", found[0].number if len(found) == 1 else None
    return Answer(
        Status.ANSWERED, reason, text, confidence, evidence=_evidence(shown), truth=truth, number=number
    )


def _about_the_whole(check: ProcedureCheck, *, asks_followed: bool) -> Answer:
    if check.status is ProcedureStatus.UNKNOWN:
        raise NoAnswerError(check.reason.removesuffix("."), Cause.LOW_CONFIDENCE)
    truth = check.status is ProcedureStatus.FOLLOWED
    if not asks_followed and check.status is ProcedureStatus.NOT_FOLLOWED:
        if doubtful := [step for step in check.steps if step.status is StepStatus.UNKNOWN]:
            raise _cannot_tell(doubtful[0])
        is_undone = [step.is_fault and step.status is StepStatus.SKIPPED for step in check.steps]
        truth = not any(is_undone) and all(step.status not in WAITING for step in check.steps)
    text, evidence = "yes" if truth else "no", _evidence(check.steps)
    return Answer(Status.ANSWERED, check.reason, text, check.confidence, evidence=evidence, truth=truth)


def _about_the_doing(steps: Sequence[StepCheck], asked: str, context: Context) -> Answer:
    if not steps:
        raise NoAnswerError("the procedure has no steps", Cause.FALSE_PREMISE)
    for step in (steps[0], steps[-1]):
        if step.status is StepStatus.UNKNOWN:
            raise _cannot_tell(step)
        if step.status not in _WAS_DONE:
            raise NoAnswerError(f"step {step.number} is {_status(step)}", Cause.FALSE_PREMISE)
    facts = [shown.fact for step in steps for shown in step.evidence]
    start = min(fact.start or 0.0 for fact in facts)
    end = max(context.window.end if fact.end is None else fact.end for fact in facts)
    number = None
    if asked == "who":
        doers = [context.snapshot.index.numbers.get(fact.subject) for fact in facts]
        text = ", ".join(dict.fromkeys(context.word_for(doer) for doer in doers if doer)) or "someone"
    else:
        number = round(start if asked == "when" else end - start, 3)
        text = seconds(number)
    reason = f"It went from {seconds(start)} to {seconds(end)}. {steps[0].reason if len(steps) == 1 else ''}"
    confidence = min(steps[0].confidence, steps[-1].confidence)
    return Answer(Status.ANSWERED, reason.strip(), text, confidence, evidence=_evidence(steps), number=number)


def _cannot_tell(step: StepCheck) -> NoAnswerError:
    reason = f"I cannot tell about step {step.number}. {step.reason.removesuffix('.')}"
    return NoAnswerError(reason, step.cause or Cause.LOW_CONFIDENCE)


def _phrase(step: StepCheck) -> str:
    return step.text.rstrip(".!;, ")


def _status(step: StepCheck) -> str:
    return step.status.value.replace("_", " ")


def _evidence(steps: Sequence[StepCheck]) -> tuple[Evidence, ...]:
    return tuple(shown for step in steps for shown in step.evidence)[-MAX_EVIDENCE:]
