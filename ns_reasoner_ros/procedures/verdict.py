"""From its steps' statuses to whether a procedure was followed."""

from collections.abc import Sequence

from ns_reasoner_ros.procedures.results import ProcedureCheck, ProcedureStatus, StepCheck, StepStatus
from ns_reasoner_ros.reasoning.conclusion import sentence
from ns_reasoner_ros.reasoning.english import listed

WAITING = (StepStatus.NEXT, StepStatus.PENDING)
_FAULTS_IN_A_REASON = 4
_FAULTS = {StepStatus.SKIPPED: "was skipped", StepStatus.OUT_OF_ORDER: "was out of order"}


def verdict_on(
    title: str,
    steps: Sequence[StepCheck],
    required: Sequence[bool],
    forbidden: Sequence[StepCheck],
    overrun: str,
) -> ProcedureCheck:
    """One sure fault decides it, whatever else is unknown. `overrun` says how the whole took too long."""
    needed = [step for step, is_required in zip(steps, required, strict=True) if is_required]
    faults = [f"step {step.number} {_FAULTS.get(step.status, 'is late')}" for step in steps if step.is_fault]
    faults += [f'"{step.text}" was broken' for step in forbidden if step.is_fault]
    waiting = [step for step in needed if step.status in WAITING]
    unknown = [step for step in (*needed, *forbidden) if step.status is StepStatus.UNKNOWN]
    done = [step.confidence for step in steps if step.status is StepStatus.DONE]
    if faults or overrun:
        status = ProcedureStatus.NOT_FOLLOWED
        sure = [step.confidence for step in (*steps, *forbidden) if step.is_fault]
        confidence = max([*sure, min(done, default=1.0) if overrun else 0.0])
        more = ["there is more"] if len(faults) > _FAULTS_IN_A_REASON else []
        reason = sentence(listed([*faults[:_FAULTS_IN_A_REASON], *filter(None, [overrun]), *more]))
    elif waiting:
        status, confidence = ProcedureStatus.UNFINISHED, max(step.confidence for step in waiting)
        reason = f"{len(done)} of {len(steps)} steps are done, and step {waiting[0].number} is still to come."
    elif unknown:
        status, confidence = ProcedureStatus.UNKNOWN, 0.0
        reason = f'I cannot tell about "{unknown[0].text}". {unknown[0].reason}'
    else:
        status = ProcedureStatus.FOLLOWED
        confidence = min((step.confidence for step in (*needed, *forbidden)), default=1.0)
        reason = "Every step that is needed was done, in order." if needed else "No rule was broken."
    return ProcedureCheck(title, status, round(confidence, 4), reason, tuple(steps), tuple(forbidden))
