"""Results as a model gets them: JSON with nothing empty in it, and of a bounded size."""

import base64
import json
from collections.abc import Sequence
from enum import Enum
from typing import Any

from mcp.types import CallToolResult, ContentBlock, ImageContent, TextContent

from ns_reasoner_ros.effects.results import Plan, Prediction
from ns_reasoner_ros.pictures.picture import EvidencePictures
from ns_reasoner_ros.procedures.results import ProcedureCheck, StepCheck
from ns_reasoner_ros.reasoning.answer import Answer, Evidence
from ns_reasoner_ros.world.facts import Entity, Fact

Json = dict[str, Any]

MAX_RESULT_LENGTH = 16_000
_MAX_TEXT_LENGTH = 1000
_MAX_ITEMS = 100
_MAX_PICTURES = 12
_MAX_EVIDENCE = 10
_MAX_EVIDENCE_OF_A_STEP = 2


def result_of(content: Json, *more: ContentBlock) -> CallToolResult:
    """Structured, and as text for clients that read only that. Lists are cut until it fits."""
    most = _MAX_ITEMS
    while True:
        compact = _compact(content, most)
        text = json.dumps(compact, ensure_ascii=False, separators=(",", ":"))
        if len(text) <= MAX_RESULT_LENGTH or not most:
            return CallToolResult(content=[TextContent(text=text), *more], structured_content=compact)
        most = most * 3 // 4


def shortened(text: str) -> str:
    """The text, or its beginning and an ellipsis."""
    return text if len(text) <= _MAX_TEXT_LENGTH else text[: _MAX_TEXT_LENGTH - 1] + "…"


def _compact(value: Any, most: int) -> Any:
    match value:
        case Enum():
            return value.value
        case str():
            return shortened(value)
        case float():
            return round(value, 2)
        case list() | tuple():
            return [_compact(item, most) for item in value]
        case dict():
            kept: Json = {}
            for key, field in value.items():
                if isinstance(field, list):
                    field, left_out = field[:most], len(field[most:]) + value.get(f"{key}_left_out", 0)
                    kept |= {key: field, f"{key}_left_out": left_out or None}
                elif key not in kept:
                    kept[key] = field
            return {key: _compact(field, most) for key, field in kept.items() if field not in (None, "", [])}
    return value


def answer_json(answer: Answer, *, with_trace: bool = False) -> Json:
    """An answer, with its latest evidence."""
    return {
        **_outcome(answer),
        "answer": answer.answer,
        "number": answer.number,
        "leaning": answer.leaning,
        "leaning_confidence": answer.leaning_confidence or None,
        "understood_as": answer.understood_as,
        "program": "" if with_trace else answer.program,
        "method": answer.method,
        **_evidence(answer.evidence, _MAX_EVIDENCE),
        "entities": [
            {
                "id": each.id,
                "label": each.label,
                "name": each.name,
                "position": each.position,
                "frame": each.frame,
            }
            for each in answer.entities[:_MAX_EVIDENCE]
        ],
        "entities_left_out": len(answer.entities[_MAX_EVIDENCE:]),
        "trace": [f"{step.program} = {step.result}" for step in answer.trace if with_trace],
    }


def prediction_json(prediction: Prediction) -> Json:
    """What would change, without the rest of the state."""
    return {
        **_outcome(prediction),
        "method": prediction.method,
        "steps": [step.text for step in prediction.steps],
        "added": [fact_words(fact) for fact in prediction.added],
        "removed": [fact_words(fact) for fact in prediction.removed],
        "changed": [entity_json(entity) | {"position": entity.position} for entity in prediction.changed],
        "unmet": prediction.unmet and prediction.unmet.text,
        "answer": prediction.answer and answer_json(prediction.answer),
    }


def plan_json(plan: Plan) -> Json:
    """A plan, with its steps as sentences that `predict` reads."""
    return {
        **_outcome(plan),
        "understood_as": plan.understood_as,
        "steps": [step.text for step in plan.steps],
        "unmet": plan.unmet and plan.unmet.text,
    }


def check_json(check: ProcedureCheck) -> Json:
    """A check. The faults' numbers stand apart, since a long list of steps may be cut."""
    return {
        "status": check.status,
        "confidence": check.confidence or None,
        "reason": check.reason,
        "title": check.title,
        "run": check.cycle if check.cycle > 1 else None,
        "faulty_steps": [step.number for step in check.steps if step.is_fault],
        "steps": [_step_json(step) for step in check.steps],
        "forbidden": [_step_json(step) for step in check.forbidden],
    }


def pictures_result(found: EvidencePictures) -> CallToolResult:
    """Each picture as an image after its caption, which has its time."""
    shown, blocks = found[:_MAX_PICTURES], list[ContentBlock]()
    for picture in shown:
        blocks.append(TextContent(text=shortened(picture.caption)))
        blocks.append(ImageContent(data=base64.b64encode(picture.jpeg).decode(), mime_type="image/jpeg"))
    content = {
        "pictures": [{"time": each.time, "caption": each.caption} for each in shown],
        "pictures_left_out": len(found) - len(shown),
        "why_missing": found.why_missing,
    }
    return result_of(content, *blocks)


def entity_json(entity: Entity) -> Json:
    """An entity, with its attributes as a list so that they can be cut."""
    attributes = [f"{key}: {value}" for key, value in entity.attributes.items()]
    return {"id": entity.id, "label": entity.label, "name": entity.name, "attributes": attributes}


def fact_words(fact: Fact) -> str:
    """A relation or a state by ids, as "cup1 on table"."""
    return " ".join(filter(None, (fact.subject, fact.predicate, fact.object)))


def _outcome(result: Answer | Prediction | Plan) -> Json:
    return {
        "status": result.status,
        "cause": result.cause,
        "confidence": result.confidence or None,  # Beside "unknown", a 0 would read as a sure "no".
        "reason": result.reason,
        "assumptions": [f"{each.condition.text} ({each.kind.value})" for each in result.assumptions],
        "as_of": result.as_of,
    }


def _step_json(step: StepCheck) -> Json:
    return {
        "number": step.number,
        "text": step.text,
        "status": step.status,
        "cause": step.cause,
        "confidence": step.confidence or None,
        "is_fault": step.is_fault or None,
        "reason": step.reason,
        **_evidence(step.evidence, _MAX_EVIDENCE_OF_A_STEP),
    }


def _evidence(evidence: Sequence[Evidence], most: int) -> Json:
    shown = [
        {
            "text": each.text,
            "start": each.fact.start,
            "end": each.fact.end,
            "score": each.fact.confidence,
            "source": each.fact.source,
        }
        for each in evidence[-most:]
    ]
    return {"evidence": shown, "evidence_left_out": len(evidence) - len(shown)}
