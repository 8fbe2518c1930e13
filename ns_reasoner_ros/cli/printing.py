"""Answers, predictions and plans on a terminal."""

import json

from ns_reasoner_ros.cli.console import results
from ns_reasoner_ros.effects.results import Plan, Prediction, Verdict
from ns_reasoner_ros.reasoning.answer import SUPPOSED, Answer, Status
from ns_reasoner_ros.world.facts import Fact

_MAX_EVIDENCE_LINES = 8


def show(result: Answer | Prediction | Plan, *, as_json: bool = False, trace: bool = False) -> None:
    """Print a result for a person, or whole as JSON. `trace` adds the steps of an answer's program."""
    if as_json:
        print(json.dumps(result.to_dict()))
    elif isinstance(result, Answer):
        _print_answer(result, trace=trace)
    elif isinstance(result, Prediction):
        _print_prediction(result)
    else:
        _print_plan(result)


def _print_answer(answer: Answer, *, trace: bool = False) -> None:
    if answer.status is Status.ANSWERED:
        _line(f"{answer.answer}  (confidence {answer.confidence:.2f})", style="bold green")
    else:
        cause = f" ({answer.cause.value})" if answer.cause else ""
        _line(answer.status.value.replace("_", " ") + cause, style="bold yellow")
    _line(f"  {answer.reason}")
    for evidence in answer.evidence[:_MAX_EVIDENCE_LINES]:
        _line(
            f"  {_times(evidence.fact):>17}  {evidence.text} ({evidence.fact.confidence:.2f})", style="cyan"
        )
    if len(answer.evidence) > _MAX_EVIDENCE_LINES:
        _line(f"  and {len(answer.evidence) - _MAX_EVIDENCE_LINES} more facts; --json lists them")
    if answer.understood_as:
        _line(f"  Understood as: {answer.understood_as}", style="dim")
    for step in answer.trace if trace else ():
        _line(f"  {step.program} = {step.result}", style="dim")


def _print_prediction(prediction: Prediction) -> None:
    _print_steps(prediction, f"{prediction.method.value}, ")
    for sign, facts in (("+", prediction.added), ("-", prediction.removed)):
        for fact in facts:
            _line(f"  {sign} {fact.id}", style="cyan")
    if prediction.answer:
        _print_answer(prediction.answer)


def _print_plan(plan: Plan) -> None:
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


def _times(fact: Fact) -> str:
    start, end = fact.start, fact.end
    if fact.source == SUPPOSED:
        return "supposed"
    if start is None:
        return "always" if end is None else f"until {end:.1f} s"
    return f"since {start:.1f} s" if end is None else f"{start:.1f} to {end:.1f} s"


def _line(text: str, style: str | None = None) -> None:
    """A new line in a label must not pass for a line of ours."""
    results.print(text.replace("\n", "\\n"), style=style)
