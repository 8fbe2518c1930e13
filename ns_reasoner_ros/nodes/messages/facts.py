"""Entities, facts and the Update that carries them."""

import array

import numpy as np
from geometry_msgs.msg import Point, Pose, Quaternion
from ns_reasoner_interfaces import msg
from std_msgs.msg import Header

from ns_reasoner_ros.nodes.messages import basics
from ns_reasoner_ros.nodes.messages.basics import from_time, read_sideways, sideways_extras, to_time
from ns_reasoner_ros.world.facts import (
    Appearance,
    Entity,
    Fact,
    FactKind,
    LookedFor,
    Sighting,
    Span,
    Update,
    Viewpoint,
)

_KIND_CODES = {kind: getattr(msg.Fact, kind.name) for kind in FactKind}
_KINDS = {code: kind for kind, code in _KIND_CODES.items()}


def to_fact(fact: Fact, origin: float = 0.0) -> msg.Fact:
    return msg.Fact(
        id=fact.id,
        kind=_KIND_CODES[fact.kind],
        subject=fact.subject,
        predicate=fact.predicate,
        object=fact.object or "",
        roles=[msg.Role(preposition=word, entities=list(ids)) for word, ids in fact.roles.items()],
        **basics.time_fields("start", fact.start, origin),
        **basics.time_fields("end", fact.end, origin),
        confidence=float(fact.confidence),
        source=fact.source or "",
    )


def from_fact(message: msg.Fact, origin: float = 0.0) -> Fact:
    return Fact(
        id=message.id,
        kind=_KINDS[message.kind],
        subject=message.subject,
        predicate=message.predicate,
        object=message.object or None,
        roles={role.preposition: tuple(role.entities) for role in message.roles},
        start=basics.read_time(message, "start", origin),
        end=basics.read_time(message, "end", origin),
        confidence=message.confidence,
        source=message.source or None,
    )


def to_entity(entity: Entity) -> msg.Entity:
    return msg.Entity(
        id=entity.id,
        label=entity.label,
        name=entity.name or "",
        attributes=basics.to_attributes(entity.attributes),
        **basics.position_fields(entity.position),
        confidence=float(entity.confidence),
        other_labels=basics.to_scores(entity.other_labels),
    )


def from_entity(message: msg.Entity) -> Entity:
    return Entity(
        id=message.id,
        label=message.label,
        name=message.name or None,
        attributes=basics.from_attributes(message.attributes),
        position=basics.read_position(message),
        confidence=message.confidence,
        other_labels=basics.from_scores(message.other_labels),
    )


def to_appearance(look: Appearance) -> msg.Appearance:
    vector = array.array("f", look.vector.astype(np.float32).tobytes())
    return msg.Appearance(entity=look.entity, time=to_time(look.time), model=look.model, vector=vector)


def from_appearance(message: msg.Appearance) -> Appearance:
    return Appearance(
        message.entity, from_time(message.time), message.model, np.array(message.vector, np.float32)
    )


def to_looked_for(looked_for: LookedFor) -> msg.LookedFor:
    return msg.LookedFor(
        labels=sorted(looked_for.labels),
        verbs=sorted(looked_for.verbs),
        attributes=sorted(looked_for.attributes),
    )


def from_looked_for(message: msg.LookedFor) -> LookedFor:
    return LookedFor(frozenset(message.labels), frozenset(message.verbs), frozenset(message.attributes))


def to_viewpoint(viewpoint: Viewpoint) -> msg.Viewpoint:
    x, y = map(float, viewpoint.offset)
    message = msg.Viewpoint(camera=viewpoint.camera, time=to_time(viewpoint.time), offset_x=x, offset_y=y)
    if viewpoint.pose:
        x, y, z, qx, qy, qz, qw = map(float, viewpoint.pose)
        message.has_pose = True
        message.pose = Pose(position=Point(x=x, y=y, z=z), orientation=Quaternion(x=qx, y=qy, z=qz, w=qw))
    return message


def from_viewpoint(message: msg.Viewpoint) -> Viewpoint:
    at, turn = message.pose.position, message.pose.orientation
    pose = (at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w) if message.has_pose else None
    return Viewpoint(message.camera, from_time(message.time), (message.offset_x, message.offset_y), pose)


def _to_sighting(sighting: Sighting) -> msg.Sighting:
    return msg.Sighting(
        entity=sighting.entity,
        time=to_time(sighting.time),
        camera=sighting.camera,
        box=basics.to_box(sighting.box),
        **basics.position_fields(sighting.position),
    )


def _from_sighting(message: msg.Sighting) -> Sighting:
    return Sighting(
        entity=message.entity,
        time=from_time(message.time),
        camera=message.camera,
        box=basics.from_box(message.box),
        position=basics.read_position(message),
    )


def to_update(update: Update) -> msg.Update:
    message = msg.Update(
        header=Header(stamp=to_time(update.stamp), frame_id=update.frame_id or ""),
        camera=update.camera,
        run=update.run,
        looked_for=to_looked_for(update.looked_for),
        entities=[to_entity(entity) for entity in update.entities],
        facts=[to_fact(fact) for fact in update.facts],
        retracted=list(update.retracted),
        sightings=[_to_sighting(sighting) for sighting in update.sightings],
        appearances=[to_appearance(look) for look in update.appearances],
        extras=sideways_extras(update.sideways),
    )
    if update.observed is not None:
        message.has_observed = True
        message.observed_start, message.observed_end = map(to_time, update.observed)
    if update.viewpoint is not None:
        message.has_viewpoint = True
        message.viewpoint = to_viewpoint(update.viewpoint)
    return message


def from_update(message: msg.Update) -> Update:
    observed = Span(from_time(message.observed_start), from_time(message.observed_end))
    return Update(
        camera=message.camera,
        run=message.run,
        stamp=from_time(message.header.stamp),
        observed=observed if message.has_observed else None,
        looked_for=from_looked_for(message.looked_for),
        entities=tuple(map(from_entity, message.entities)),
        facts=tuple(map(from_fact, message.facts)),
        retracted=tuple(message.retracted),
        sightings=tuple(map(_from_sighting, message.sightings)),
        appearances=tuple(map(from_appearance, message.appearances)),
        viewpoint=from_viewpoint(message.viewpoint) if message.has_viewpoint else None,
        frame_id=message.header.frame_id or None,
        sideways=read_sideways(message),
    )
