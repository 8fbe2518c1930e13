"""Where what was told of a thing and what was seen of it disagree, the one that began later holds."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ns_reasoner_ros.world.claims import SUPPORT, Slot, claim_of, has_verb
from ns_reasoner_ros.world.contents import Contents
from ns_reasoner_ros.world.fact_table import Predicate
from ns_reasoner_ros.world.facts import IMPLIED, PRESENT, TOLD, Entity, Fact, FactKind, Update

_LIKELY = 0.5
_INSTANT_SEC = 0.001
_NOTICING_SEC = 5.0
"""A thing that the camera misses this soon after its place was told has gone to that place."""


def dated(contents: Contents, fact: Fact, now: float) -> Fact:
    """A told fact with no times, starting now if it is of a seen thing, whose past the camera knows."""
    claim, earlier = claim_of(fact, contents.entities), contents.facts.get(fact.id)
    if claim is None or not contents.is_seen(claim.slot.entity):
        return fact
    goes_on = earlier and earlier.end is None and claim_of(earlier, contents.entities) == claim
    return fact if goes_on else replace(fact, start=now)


def _outcome_of(contents: Contents, action: Fact) -> Fact | None:
    """Where a told putting down has left a seen thing."""
    thing = action.object
    if not has_verb(action, "put down") or action.end is None or not thing or not contents.is_seen(thing):
        return None
    for role, places in action.roles.items():
        relation = (thing, role.removesuffix("to"), next(iter(places), None))
        outcome = Fact(_outcome_id(action.id), FactKind.RELATION, *relation, start=action.end, source=TOLD)
        if outcome.object and claim_of(outcome, contents.entities):
            return replace(outcome, confidence=action.confidence)
    return None


def implied_by(fact_id: str) -> tuple[str, ...]:
    """The ids of the facts that may have been drawn from a told one."""
    return _presence_id(fact_id), _outcome_id(fact_id), _presence_id(_outcome_id(fact_id))


def settle_told(contents: Contents, entities: Iterable[Entity], facts: Sequence[Fact], now: float) -> None:
    """End what these newly told facts contradict, and add what they imply."""
    for entity in entities:
        if entity.position and (sightings := contents.sightings.get(entity.id)):
            contents.record([replace(sightings[-1], time=now, position=entity.position)], (), ())
    outcomes = [outcome for fact in facts if (outcome := _outcome_of(contents, fact))]
    for outcome in outcomes:
        contents.put_fact(outcome, None)
    going = contents.facts.going() if contents.told_claims else []
    for fact in (*facts, *outcomes):
        claim = claim_of(fact, contents.entities)
        if claim and fact.id in contents.told_claims.get(claim.slot, ()):
            for other, _ in going:
                if claim.slot.entity in (other.subject, other.object):
                    _settle(contents, fact.id, other.id)
        if claim is None and has_verb(fact, "take"):
            _lift(contents, fact)
        _match_presence(contents, fact.id)


def settle_seen(contents: Contents, update: Update) -> None:
    """Settle a stored update against what was told. A repeated fact holds again once a telling ends."""
    for sighting in update.sightings:
        told = contents.told.get(sighting.entity)
        is_latest = contents.sightings.get(sighting.entity, [sighting])[-1] is sighting
        if told and told.position and sighting.position and is_latest:
            contents.told[sighting.entity] = replace(told, position=None)
            if entity := contents.entities.get(sighting.entity):
                contents.put_entity(replace(entity, position=sighting.position))
    for fact in update.facts if contents.told_claims else ():
        if claim := claim_of(fact, contents.entities):
            for told_id in list(contents.told_claims.get(claim.slot, ())):
                _settle(contents, told_id, fact.id)
        elif fact.predicate == PRESENT and fact.end is not None:
            for told_id in list(contents.told_claims.get(Slot(fact.subject, SUPPORT), ())):
                _match_presence(contents, told_id)


def _outcome_id(fact_id: str) -> str:
    return f"{fact_id}{IMPLIED}outcome"


def _presence_id(fact_id: str) -> str:
    return f"{fact_id}{IMPLIED}{PRESENT}"


def _settle(contents: Contents, told_id: str, other_id: str) -> None:
    told, other = contents.facts.get(told_id), contents.facts.get(other_id)
    if not told or not other or told.start is None or other.start is None or told.end is not None:
        return
    claim, rival = (claim_of(fact, contents.entities) for fact in (told, other))
    if not claim or not rival or claim.slot != rival.slot or told.id == other.id:
        return
    if claim.value == rival.value and other.source != TOLD:
        return
    earlier, later = (told, other) if other.start > told.start else (other, told)
    ends_at = round(max(told.start, other.start) - _INSTANT_SEC, 3)
    if later.confidence >= _LIKELY and (earlier.end is None or earlier.end > ends_at):
        ended = replace(earlier, end=max(ends_at, min(told.start, other.start)))
        contents.put_fact(ended, contents.facts.camera_of(earlier.id))
        _match_presence(contents, earlier.id)


def _lift(contents: Contents, taking: Fact) -> None:
    """A thing that is told to have been taken is no longer where it was told to be."""
    for told_id in list(contents.told_claims.get(Slot(taking.object or "", SUPPORT), ())):
        told, time = contents.facts.get(told_id), taking.start or 0.0
        if told and told.end is None and told.subject == taking.object and (told.start or 0.0) < time:
            contents.put_fact(replace(told, end=round(time - _INSTANT_SEC, 3)), None)
            _match_presence(contents, told_id)


def _match_presence(contents: Contents, told_id: str) -> None:
    """A thing that has left the picture is still there for as long as it is told to be somewhere."""
    told, presence = contents.facts.get(told_id), contents.facts.get(_presence_id(told_id))
    if told is None or told.source != TOLD or told.start is None:
        return
    if presence and presence.end is None and told.end is not None:
        contents.put_fact(replace(presence, end=max(told.end, presence.start or 0.0)), None)
    claim = claim_of(told, contents.entities)
    thing = claim.slot.entity if claim and claim.slot.name == SUPPORT else None
    if told.end is not None or thing is None or not contents.is_seen(thing):
        return
    presences = contents.facts.about(thing, Predicate(FactKind.STATE, PRESENT))
    ends = [fact.end for fact in presences if fact.source != TOLD]
    if ends and all(end is not None and end <= told.start + _NOTICING_SEC for end in ends):
        there = Fact(_presence_id(told_id), FactKind.STATE, thing, PRESENT, start=told.start, source=TOLD)
        contents.put_fact(there, None)
