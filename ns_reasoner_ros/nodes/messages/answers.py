"""Questions and answers. The core counts seconds from the World's origin, and ROS uses stamps."""

import json
from dataclasses import asdict

from builtin_interfaces.msg import Time
from ns_reasoner_interfaces import msg
from ns_reasoner_interfaces.srv import Ask

from ns_reasoner_ros.nodes.messages import basics
from ns_reasoner_ros.nodes.messages.basics import from_time, to_time
from ns_reasoner_ros.nodes.messages.facts import from_fact, to_fact
from ns_reasoner_ros.reasoning.answer import (
    Answer,
    Assumption,
    AssumptionKind,
    Cause,
    Condition,
    Evidence,
    Method,
    Question,
    Referent,
    Status,
    Step,
    Weighing,
)
from ns_reasoner_ros.world.facts import AttributeValue

_STATUS_CODES = {status: getattr(msg.Answer, status.name) for status in Status}
_STATUSES = {code: status for status, code in _STATUS_CODES.items()}
_CAUSE_CODES = {cause: getattr(msg.Answer, f"CAUSE_{cause.name}") for cause in Cause}
_CAUSES = {code: cause for cause, code in _CAUSE_CODES.items()}
_KIND_CODES = {kind: getattr(msg.Assumption, kind.name) for kind in AssumptionKind}
_KINDS = {code: kind for kind, code in _KIND_CODES.items()}


def to_request(question: Question) -> Ask.Request:
    return Ask.Request(
        question=question.text,
        since=_to_bound(question.since),
        until=_to_bound(question.until),
        from_origin=True,
        suppose=question.suppose or "",
        choices=list(question.choices),
        timeout_sec=float(question.timeout_sec or 0),
    )


def _to_bound(seconds: float | None) -> Time:
    if seconds is None:
        return Time()
    return to_time(seconds or 1e-9)  # Zero itself would mean "not given".


def from_request(request: Ask.Request, *, origin: float, now: float | None) -> Question:
    """`origin` and `now` are stamps."""
    shift = 0.0 if request.from_origin else origin
    since, until = from_time(request.since), from_time(request.until)
    return Question(
        text=request.question,
        since=since - shift if since else None,
        until=until - shift if until else None,
        suppose=request.suppose or None,
        choices=tuple(request.choices),
        timeout_sec=request.timeout_sec if request.timeout_sec > 0 else None,
        now=None if now is None else now - origin,
    )


def to_answer(answer: Answer, origin: float) -> msg.Answer:
    return msg.Answer(
        status=_STATUS_CODES[answer.status],
        text=answer.answer,
        confidence=float(answer.confidence),
        reason=answer.reason,
        cause=to_cause(answer.cause),
        has_truth=answer.truth is not None,
        truth=bool(answer.truth),
        has_number=answer.number is not None,
        number=float(answer.number or 0),
        entities=[_to_referent(referent, origin) for referent in answer.entities],
        **basics.time_fields("as_of", answer.as_of, origin),
        time_origin=to_time(origin),
        understood_as=answer.understood_as,
        program=answer.program,
        evidence=[msg.Evidence(text=item.text, fact=to_fact(item.fact, origin)) for item in answer.evidence],
        trace=[msg.Step(program=step.program, result=step.result) for step in answer.trace],
        method=answer.method.value if answer.method else "",
        assumptions=[to_assumption(each) for each in answer.assumptions],
        extras=basics.to_attributes(_extras(answer)),
    )


def _extras(answer: Answer) -> dict[str, AttributeValue]:
    extras: dict[str, AttributeValue] = {}
    if answer.leaning:
        extras |= {"leaning": answer.leaning, "leaning_confidence": answer.leaning_confidence}
    if answer.weighing:
        extras["weighing"] = json.dumps(asdict(answer.weighing))
    return extras


def from_answer(message: msg.Answer) -> Answer:
    origin = from_time(message.time_origin)
    number = int(message.number) if message.number.is_integer() else message.number
    extras = basics.from_attributes(message.extras)
    return Answer(
        status=_STATUSES[message.status],
        reason=message.reason,
        answer=message.text,
        confidence=message.confidence,
        understood_as=message.understood_as,
        program=message.program,
        evidence=tuple(Evidence(item.text, from_fact(item.fact, origin)) for item in message.evidence),
        trace=tuple(Step(step.program, step.result) for step in message.trace),
        truth=message.truth if message.has_truth else None,
        number=number if message.has_number else None,
        entities=tuple(_from_referent(referent, origin) for referent in message.entities),
        as_of=basics.read_time(message, "as_of", origin),
        cause=from_cause(message.cause),
        method=Method(message.method) if message.method else None,
        assumptions=tuple(map(from_assumption, message.assumptions)),
        leaning=str(extras.get("leaning", "")),
        leaning_confidence=float(extras.get("leaning_confidence", 0.0)),
        weighing=Weighing(**json.loads(str(extras["weighing"]))) if "weighing" in extras else None,
    )


def to_cause(cause: Cause | None) -> int:
    return int(msg.Answer.CAUSE_NONE if cause is None else _CAUSE_CODES[cause])


def from_cause(code: int) -> Cause | None:
    return _CAUSES.get(code)


def to_condition(condition: Condition) -> msg.Condition:
    return msg.Condition(**asdict(condition))


def from_condition(message: msg.Condition) -> Condition:
    return Condition(message.text, message.subject, message.predicate, message.object, message.holds)


def to_assumption(assumption: Assumption) -> msg.Assumption:
    return msg.Assumption(kind=_KIND_CODES[assumption.kind], condition=to_condition(assumption.condition))


def from_assumption(message: msg.Assumption) -> Assumption:
    return Assumption(_KINDS.get(message.kind, AssumptionKind.UNSPECIFIED), from_condition(message.condition))


def _to_referent(referent: Referent, origin: float) -> msg.Referent:
    return msg.Referent(
        id=referent.id,
        label=referent.label,
        name=referent.name or "",
        frame=referent.frame or "",
        **basics.position_fields(referent.position),
        **basics.time_fields("last_seen", referent.last_seen, origin),
    )


def _from_referent(message: msg.Referent, origin: float) -> Referent:
    return Referent(
        id=message.id,
        label=message.label,
        name=message.name or None,
        frame=message.frame or None,
        position=basics.read_position(message),
        last_seen=basics.read_time(message, "last_seen", origin),
    )
