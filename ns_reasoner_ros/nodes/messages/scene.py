"""A Scene and its tracks."""

from ns_reasoner_interfaces import msg
from std_msgs.msg import Header

from ns_reasoner_ros.nodes.messages import facts
from ns_reasoner_ros.nodes.messages.basics import (
    from_box,
    from_scores,
    from_time,
    read_sideways,
    sideways_extras,
    to_box,
    to_scores,
    to_time,
)
from ns_reasoner_ros.perception.scene import (
    Change,
    Condition,
    PersonTrack,
    Relation,
    Scene,
    ThingTrack,
    ZoneState,
)
from ns_reasoner_ros.world.facts import Viewpoint

_CONDITION_CODES = {condition: getattr(msg.ThingTrack, condition.name) for condition in Condition}
_CONDITIONS = {code: condition for condition, code in _CONDITION_CODES.items()}


def to_scene(scene: Scene) -> msg.Scene:
    return msg.Scene(
        header=Header(stamp=to_time(scene.stamp)),
        camera=scene.camera,
        run=scene.run,
        width=scene.width,
        height=scene.height,
        labels=sorted(scene.labels),
        covered=bool(scene.covered),
        viewpoint=facts.to_viewpoint(Viewpoint(scene.camera, scene.stamp, scene.offset, scene.pose)),
        position_frame=scene.frame_id or "",
        persons=[_to_person(person) for person in scene.persons],
        things=[_to_thing(thing) for thing in scene.things],
        relations=[_to_relation(relation) for relation in scene.relations],
        appearances=[facts.to_appearance(look) for look in scene.appearances],
        zones=[_to_zone(zone) for zone in scene.zones],
        changes=[_to_change(change) for change in scene.changes],
        retracted=list(scene.retracted),
        extras=sideways_extras(scene.sideways),
    )


def from_scene(message: msg.Scene) -> Scene:
    viewpoint = facts.from_viewpoint(message.viewpoint)
    return Scene(
        camera=message.camera,
        run=message.run,
        stamp=from_time(message.header.stamp),
        width=message.width,
        height=message.height,
        labels=frozenset(message.labels),
        covered=message.covered,
        offset=viewpoint.offset,
        persons=tuple(map(_from_person, message.persons)),
        things=tuple(map(_from_thing, message.things)),
        relations=tuple(Relation(r.subject, r.predicate, r.object, r.confidence) for r in message.relations),
        appearances=tuple(map(facts.from_appearance, message.appearances)),
        frame_id=message.position_frame or None,
        pose=viewpoint.pose,
        zones=tuple(map(_from_zone, message.zones)),
        changes=tuple(map(_from_change, message.changes)),
        retracted=tuple(message.retracted),
        sideways=read_sideways(message),
    )


def _to_person(person: PersonTrack) -> msg.PersonTrack:
    return msg.PersonTrack(
        entity=facts.to_entity(person.entity),
        box=to_box(person.box),
        present=bool(person.present),
        since=to_time(person.since),
        has_body=bool(person.has_body),
        hands=[to_box(hand) for hand in person.hands],
        cues=to_scores(person.cues),
        joints=[float(value) for joint in person.joints for value in joint],
        is_hidden=bool(person.is_hidden),
    )


def _from_person(message: msg.PersonTrack) -> PersonTrack:
    return PersonTrack(
        entity=facts.from_entity(message.entity),
        box=from_box(message.box),
        present=message.present,
        since=from_time(message.since),
        has_body=message.has_body,
        hands=tuple(map(from_box, message.hands)),
        cues=from_scores(message.cues),
        joints=tuple(zip(*(message.joints[axis::3] for axis in range(3)), strict=True)),
        is_hidden=message.is_hidden,
    )


def _to_thing(thing: ThingTrack) -> msg.ThingTrack:
    return msg.ThingTrack(
        entity=facts.to_entity(thing.entity),
        box=to_box(thing.box),
        traits=sorted(thing.traits),
        condition=_CONDITION_CODES[thing.condition],
        since=to_time(thing.since),
        witnessed=float(thing.witnessed),
        handler=thing.handler,
        cues=to_scores(thing.cues),
        present_since=to_time(thing.present_since),
    )


def _from_thing(message: msg.ThingTrack) -> ThingTrack:
    return ThingTrack(
        entity=facts.from_entity(message.entity),
        box=from_box(message.box),
        traits=frozenset(message.traits),
        condition=_CONDITIONS[message.condition],
        since=from_time(message.since),
        witnessed=message.witnessed,
        handler=message.handler,
        cues=from_scores(message.cues),
        present_since=from_time(message.present_since),
    )


def _to_change(change: Change) -> msg.SeenChange:
    return msg.SeenChange(
        verb=change.verb,
        thing=change.thing,
        start=to_time(change.start),
        end=to_time(change.end),
        certainty=float(change.certainty),
        handler=change.handler,
        preposition=change.preposition,
        place=change.place,
    )


def _from_change(message: msg.SeenChange) -> Change:
    times = from_time(message.start), from_time(message.end)
    return Change(
        message.verb,
        message.thing,
        *times,
        message.certainty,
        message.handler,
        message.preposition,
        message.place,
    )


def _to_zone(zone: ZoneState) -> msg.Zone:
    return msg.Zone(
        entity=facts.to_entity(zone.entity),
        has_box=zone.box is not None,
        box=to_box(zone.box) if zone.box else msg.Box(),
        in_view=zone.in_view,
        relation=zone.relation,
        members=to_scores(zone.members),
    )


def _from_zone(message: msg.Zone) -> ZoneState:
    box = from_box(message.box) if message.has_box else None
    members = from_scores(message.members)
    return ZoneState(facts.from_entity(message.entity), message.in_view, members, box, message.relation)


def _to_relation(relation: Relation) -> msg.Relation:
    return msg.Relation(
        subject=relation.subject,
        predicate=relation.predicate,
        object=relation.object,
        confidence=float(relation.confidence),
    )
