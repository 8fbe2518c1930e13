"""What an answer owes to the steps that were supposed."""

from dataclasses import replace

from ns_reasoner_ros.effects.predictor import assuming
from ns_reasoner_ros.effects.present import Present
from ns_reasoner_ros.effects.results import (
    Rollout,
)
from ns_reasoner_ros.reasoning.answer import (
    Answer,
    AssumptionKind,
    Condition,
    Status,
)
from ns_reasoner_ros.reasoning.conclusion import too_unsure
from ns_reasoner_ros.reasoning.program import read_program
from ns_reasoner_ros.reasoning.values import LOOSE_CONFIDENCE

_MAX_EXAMPLES = 6


def qualified(answer: Answer, rollout: Rollout, present: Present) -> Answer:
    """With what was supposed and assumed, and no surer than those allow."""
    if answer.status is Status.NOT_UNDERSTOOD or not (rollout.steps or rollout.assumptions):
        return answer
    rollout = _with_unspecified(rollout, answer.program, present)
    told = " ".join(step.text for step in rollout.steps[:_MAX_EXAMPLES])
    assumptions = tuple(dict.fromkeys((*rollout.assumptions, *answer.assumptions)))
    understood_as = f"{answer.understood_as}, after: {told}"
    answer = replace(answer, understood_as=understood_as, method=rollout.method, assumptions=assumptions)
    if answer.status is not Status.ANSWERED:
        return answer
    confidence = min(answer.confidence, rollout.confidence, LOOSE_CONFIDENCE if rollout.assumptions else 1.0)
    if confidence < present.context.settings.min_confidence:
        unsure = too_unsure(replace(answer, confidence=confidence))
        return replace(unsure, understood_as=understood_as, method=rollout.method, assumptions=assumptions)
    reason = f"{answer.reason[:-1]} ({assuming(rollout)})." if rollout.assumptions else answer.reason
    return replace(answer, reason=reason, confidence=round(confidence, 4))


def _with_unspecified(rollout: Rollout, program: str, present: Present) -> Rollout:
    """An added cube has some colour, and the answer takes it for none of those that were asked about."""
    state = rollout.state
    new = [it for key, it in state.entities.items() if key not in present.state.entities]
    for step in read_program(program).walk() if new and program else ():
        for entity in new:
            key, value = ("", "")
            if step.op == "having" and step.args[1] not in entity.attributes:
                key, value = map(str, step.args[1:])
            elif step.op == "things" and entity.label == "object" and step.args[0] != "thing":
                key, value = "kind", str(step.args[0])
            if key and value != "yes":
                text = f"the {key} of the added {entity.label} is not {value}"
                rollout = rollout.assuming(
                    AssumptionKind.UNSPECIFIED, Condition(text, entity.id, f"{key} {value}", holds=False)
                )
    return rollout
