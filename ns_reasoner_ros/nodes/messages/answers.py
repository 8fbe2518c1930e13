"""Questions, answers, predictions and plans. The core counts from the World's origin, and ROS uses stamps."""

import json
from dataclasses import asdict

from builtin_interfaces.msg import Time
from ns_reasoner_interfaces import msg, srv

from ns_reasoner_ros.effects.results import Action, Plan, PredictedState, Prediction
from ns_reasoner_ros.effects.state import Atom, State
from ns_reasoner_ros.nodes.messages.basics import from_attributes, from_time, to_attributes, to_time
from ns_reasoner_ros.nodes.messages.converter import Codec, Converter
from ns_reasoner_ros.reasoning.answer import Answer, Question, Weighing
from ns_reasoner_ros.world.facts import AttributeValue, Entity, Fact


def _to_bound(seconds: float, _origin: float) -> Time:
    return to_time(seconds or 1e-9)  # Zero itself would mean "not given".


def _from_bound(bound: Time, origin: float) -> float | None:
    stamp = from_time(bound)
    return stamp - origin if stamp else None


def to_request(question: Question) -> srv.Ask.Request:
    """The request for a question whose times count from the memory's first frame."""
    return _QUESTION.write(question, question=question.text, from_origin=True)


def from_request(request: srv.Ask.Request, *, origin: float, now: float) -> Question:
    """The question that a request asks. `origin` and `now` are stamps."""
    return _QUESTION.read(
        request,
        0.0 if request.from_origin else origin,
        text=request.question,
        timeout_sec=request.timeout_sec if request.timeout_sec > 0 else None,
        now=now - origin,
    )


def to_answer(answer: Answer, origin: float) -> msg.Answer:
    """The message for an answer. What it has no field for goes in its extras."""
    extras: dict[str, AttributeValue] = {}
    if answer.leaning:
        extras |= {"leaning": answer.leaning, "leaning_confidence": answer.leaning_confidence}
    if answer.since is not None:
        extras["since_sec"] = float(answer.since)
    if answer.weighing:
        extras["weighing"] = json.dumps(asdict(answer.weighing))
    return _ANSWER.write(
        answer, origin, text=answer.answer, time_origin=to_time(origin), extras=to_attributes(extras)
    )


def from_answer(message: msg.Answer) -> Answer:
    """The answer that a message carries."""
    extras = from_attributes(message.extras)
    number = int(message.number) if message.number.is_integer() else message.number
    return _ANSWER.read(
        message,
        from_time(message.time_origin),
        answer=message.text,
        number=number if message.has_number else None,
        since=float(extras["since_sec"]) if "since_sec" in extras else None,
        _origin=from_time(message.time_origin) if message.has_as_of else None,
        leaning=str(extras.get("leaning", "")),
        leaning_confidence=float(extras.get("leaning_confidence", 0.0)),
        weighing=Weighing(**json.loads(str(extras["weighing"]))) if "weighing" in extras else None,
    )


def to_prediction(prediction: Prediction, origin: float = 0.0) -> srv.Predict.Response:
    """The reply of `predict`."""
    state = prediction.state or PredictedState(State({}, {}))
    return _PREDICTION.write(
        prediction,
        origin,
        time_origin=to_time(origin),
        frame_id=state.frame_id or "",
        entities=[ENTITY.write(entity) for entity in state.entities],
        facts=[FACT.write(fact) for fact in state.facts],
    )


def from_prediction(response: srv.Predict.Response) -> Prediction:
    """The prediction in a reply of `predict`."""
    entities = {entity.id: ENTITY.read(entity) for entity in response.entities}
    facts = {
        Atom(fact.subject, fact.predicate, fact.object or None): fact.confidence for fact in response.facts
    }
    state = State(entities, facts, frame_id=response.frame_id or None)
    return _PREDICTION.read(
        response,
        from_time(response.time_origin),
        state=PredictedState(state) if entities else None,
        changed=tuple(entities[entity_id] for entity_id in response.changed),
    )


def to_plan(plan: Plan, origin: float = 0.0) -> srv.Plan.Response:
    """The reply of `plan`."""
    return _PLAN.write(plan, origin, time_origin=to_time(origin))


def from_plan(response: srv.Plan.Response) -> Plan:
    """The plan in a reply of `plan`."""
    return _PLAN.read(response, from_time(response.time_origin))


ACTION = Converter(Action, msg.Action)
ENTITY = Converter(Entity, msg.Entity)
FACT = Converter(Fact, msg.Fact)

_BOUND = Codec(_to_bound, _from_bound)
_QUESTION = Converter(Question, srv.Ask.Request, since=_BOUND, until=_BOUND)
_ANSWER = Converter(Answer, msg.Answer)
_PLAN = Converter(Plan, srv.Plan.Response)
_PREDICTION = Converter(
    Prediction,
    srv.Predict.Response,
    answer=Codec(to_answer, lambda message, _: from_answer(message)),
    changed=Codec(lambda entities, _: [entity.id for entity in entities], lambda ids, _: ids),
)
