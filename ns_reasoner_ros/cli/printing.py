"""Answers, predictions, plans and checks on a terminal."""

from ns_reasoner_ros.cli.console import results
from ns_reasoner_ros.effects.results import Plan, Prediction, Verdict
from ns_reasoner_ros.procedures.results import ProcedureCheck, ProcedureStatus, StepCheck, StepStatus
from ns_reasoner_ros.reasoning.answer import SUPPOSED, Answer, Evidence, Method, Status
from ns_reasoner_ros.world.facts import Fact

_MAX_EVIDENCE_LINES = 8


def print_result(result: Answer | Prediction | Plan, *, trace: bool = False) -> None:
    """Print the outcome, its reason and what it rests on. `trace` adds the steps of an answer's program."""
    _print_outcome(result)
    _line(f"  {result.reason}")
    if isinstance(result, Answer):
        _print_evidence(result.evidence)
    else:
        for number, action in enumerate(result.steps, 1):
            _line(f"  {number}. {action.text}")
    if isinstance(result, Prediction):
        for sign, facts in (("+", result.added), ("-", result.removed)):
            for fact in facts:
                _line(f"  {sign} {fact.id}", style="cyan")
        if result.answer:
            print_result(result.answer)
    elif result.understood_as:
        _line(f"  Understood as: {result.understood_as}", style="dim")
    if trace and isinstance(result, Answer):
        for step in result.trace:
            _line(f"  {step.program} = {step.result}", style="dim")


def print_check(check: ProcedureCheck) -> None:
    """Print whether a procedure was followed, and what became of each step."""
    colours = {ProcedureStatus.FOLLOWED: "green", ProcedureStatus.NOT_FOLLOWED: "red"}
    about = ", ".join(filter(None, [check.title, f"run {check.cycle}" if check.cycle > 1 else ""]))
    sureness = "" if check.status is ProcedureStatus.UNKNOWN else f"  (confidence {check.confidence:.2f})"
    outcome = f"{about}{': ' if about else ''}{check.status.value.replace('_', ' ')}{sureness}"
    _line(outcome, style=f"bold {colours.get(check.status, 'yellow')}")
    _line(f"  {check.reason}")
    for step in check.steps:
        _print_step(step, step.status.value.replace("_", " "), f"{step.number}. {step.text}")
    for step in check.forbidden:
        words = {StepStatus.DONE: "broken", StepStatus.PENDING: "kept"}
        _print_step(step, words.get(step.status, "unknown"), f"Forbidden: {step.text}")


def _print_step(step: StepCheck, status: str, text: str) -> None:
    is_doubtful = step.status is StepStatus.UNKNOWN
    style = "red" if step.is_fault else "yellow" if is_doubtful else None
    when = f"  ({_times(step.evidence[0].fact)})" if step.evidence else ""
    _line(f"  {status:>12}  {text}{when}", style=style)
    if step.is_fault or is_doubtful:
        _line(f"{'':16}{step.reason}", style="dim")


def _print_outcome(result: Answer | Prediction | Plan) -> None:
    if result.status is Status.ANSWERED or result.status is Verdict.OK:
        outcome = result.answer if isinstance(result, Answer) else "ok"
        found_by = None if isinstance(result, Plan) else result.method
        is_shown = isinstance(result, Prediction) or found_by is Method.ESTIMATED
        method = f"{found_by.value}, " if found_by and is_shown else ""
        _line(f"{outcome}  ({method}confidence {result.confidence:.2f})", style="bold green")
    else:
        needs_cause = isinstance(result, Answer) or result.status is Verdict.UNKNOWN
        cause = f" ({result.cause.value})" if result.cause and needs_cause else ""
        _line(result.status.value.replace("_", " ") + cause, style="bold yellow")


def _print_evidence(all_evidence: tuple[Evidence, ...]) -> None:
    for evidence in all_evidence[:_MAX_EVIDENCE_LINES]:
        _line(
            f"  {_times(evidence.fact):>17}  {evidence.text} ({evidence.fact.confidence:.2f})", style="cyan"
        )
    if len(all_evidence) > _MAX_EVIDENCE_LINES:
        _line(f"  and {len(all_evidence) - _MAX_EVIDENCE_LINES} more facts; --json lists them")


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
