"""Answers, predictions and plans on a terminal."""

from ns_reasoner_ros.cli.console import results
from ns_reasoner_ros.effects.results import Plan, Prediction, Verdict
from ns_reasoner_ros.reasoning.answer import SUPPOSED, Answer, Evidence, Status

_MAX_EVIDENCE_LINES = 8


def print_answer(answer: Answer, *, trace: bool = False) -> None:
    if answer.status is Status.ANSWERED:
        _line(f"{answer.answer}  (confidence {answer.confidence:.2f})", style="bold green")
    else:
        cause = f" ({answer.cause.value})" if answer.cause else ""
        _line(answer.status.value.replace("_", " ") + cause, style="bold yellow")
    _line(f"  {answer.reason}")
    for item in answer.evidence[:_MAX_EVIDENCE_LINES]:
        _line(f"  {_times(item):>17}  {item.text} ({item.fact.confidence:.2f})", style="cyan")
    if len(answer.evidence) > _MAX_EVIDENCE_LINES:
        _line(f"  and {len(answer.evidence) - _MAX_EVIDENCE_LINES} more facts; --json lists them")
    if answer.understood_as:
        _line(f"  Understood as: {answer.understood_as}", style="dim")
    for step in answer.trace if trace else ():
        _line(f"  {step.program} = {step.result}", style="dim")


def print_prediction(prediction: Prediction) -> None:
    _print_steps(prediction, f"{prediction.method.value}, ")
    for sign, facts in (("+", prediction.added), ("-", prediction.removed)):
        for fact in facts:
            _line(f"  {sign} {fact.id}", style="cyan")
    if prediction.answer:
        print_answer(prediction.answer)


def print_plan(plan: Plan) -> None:
    _print_steps(plan)
    if plan.understood_as:
        _line(f"  Understood as: {plan.understood_as}", style="dim")


def _print_steps(result: Prediction | Plan, method: str = "") -> None:
    if result.status is Verdict.OK:
        _line(f"ok  ({method}confidence {result.confidence:.2f})", style="bold green")
    else:
        cause = f" ({result.cause.value})" if result.cause and result.status is Verdict.UNKNOWN else ""
        _line(result.status.value.replace("_", " ") + cause, style="bold yellow")
    _line(f"  {result.reason}")
    for number, step in enumerate(result.steps, 1):
        _line(f"  {number}. {step.text}")


def _times(item: Evidence) -> str:
    start, end = item.fact.start, item.fact.end
    if item.fact.source == SUPPOSED:
        return "supposed"
    if start is None:
        return "always" if end is None else f"until {end:.1f} s"
    return f"since {start:.1f} s" if end is None else f"{start:.1f} to {end:.1f} s"


def _line(text: str, style: str | None = None) -> None:
    """A new line in a label must not pass for a line of ours."""
    results.print(text.replace("\n", "\\n"), style=style)
