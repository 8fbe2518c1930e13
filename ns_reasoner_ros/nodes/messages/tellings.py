"""The `tell` request. It is forgiving, since people type it by hand."""

import secrets
from typing import Any

from ns_reasoner_interfaces import msg
from ns_reasoner_interfaces.srv import Tell

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes.messages.answers import ENTITY, FACT
from ns_reasoner_ros.nodes.messages.basics import from_time
from ns_reasoner_ros.world.facts import Entity, Fact
from ns_reasoner_ros.world.telling import Telling


def from_tell(request: Tell.Request, now: float) -> Telling:
    """What a request tells, with `now` for the times that it leaves at zero."""
    if not (request.entities or request.facts or request.marks or request.retracted):
        raise ReasonerError("There is nothing to tell. Give entities, facts, marks or retracted.")
    return Telling(
        entities=tuple(map(_told_entity, request.entities)),
        facts=tuple(_told_fact(fact, now) for fact in request.facts),
        marks={mark.name: from_time(mark.time) or now for mark in request.marks},
        retracted=tuple(request.retracted),
        frame_id=request.frame_id or None,
    )


def _told_entity(message: msg.Entity) -> Entity:
    point = message.position
    message.has_position = message.has_position or any((point.x, point.y, point.z))
    for attribute in message.attributes:
        if attribute.type == msg.Attribute.TEXT and attribute.number and not attribute.text:
            attribute.type = msg.Attribute.REAL
    return ENTITY.read(message, id=message.id or f"told-{secrets.token_hex(4)}")


def _told_fact(message: msg.Fact, now: float) -> Fact:
    if message.kind not in (msg.Fact.ACTION, msg.Fact.RELATION, msg.Fact.STATE):
        raise ReasonerError(f"A fact's kind is {message.kind}. Give 0 (action), 1 (relation) or 2 (state).")
    return FACT.read(message, start=_told_time(message, "start", now), end=_told_time(message, "end", now))


def _told_time(message: Any, name: str, now: float) -> float | None:
    return from_time(getattr(message, name)) or (now if getattr(message, f"has_{name}") else None)
