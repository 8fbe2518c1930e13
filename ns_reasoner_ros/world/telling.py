"""What other nodes add to the World: the robot's own actions, names, places and marks."""

import secrets
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Annotated, Any

from pydantic import Field

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.schema import Schema, validate
from ns_reasoner_ros.world.contents import Contents
from ns_reasoner_ros.world.facts import (
    PRESENT,
    ROBOT,
    TOLD,
    AttributeValue,
    Entity,
    Fact,
    FactKind,
    NonBlank,
    Probability,
    Told,
    restricted_to,
    tidy,
)
from ns_reasoner_ros.world.records import record_of
from ns_reasoner_ros.world.settling import dated, implied_by, settle_told

MAX_ITEMS = 1000
"""In one telling."""
MAX_WORD_LENGTH = 200
MAX_DETAILS = 50
"""An entity's attributes, a fact's roles, and the entities in one role."""
MAX_LASTING = 10_000
"""Told entities, and told facts with no end, each: these are never forgotten."""
MAX_MARKS = 1000


@dataclass(frozen=True, slots=True)
class Telling:
    """What a node adds to the World, or retracts, in one go. Times are stamps."""

    entities: tuple[Entity, ...] = ()
    """One with a known id adds to that entity, and its label may then be empty."""
    facts: tuple[Fact, ...] = ()
    """An id may be empty. With no times an action happened just now, and any other fact always holds."""
    marks: Mapping[str, float | None] = field(default_factory=dict)
    """None means now."""
    retracted: tuple[str, ...] = ()
    """Ids of facts and entities, and names of marks. They go first."""
    frame_id: str | None = None
    """Of the positions. None means the World's own."""


class _ShortWords(Schema, extra="ignore", str_max_length=MAX_WORD_LENGTH):
    pass


_Fillers = Annotated[tuple[NonBlank, ...], Field(max_length=MAX_DETAILS)]
_ToldEntity: Any = record_of(
    "entity",
    Entity,
    base=_ShortWords,
    label=(str, Field(pattern=r"^$|\S")),
    attributes=(dict[NonBlank, AttributeValue], ...),
    other_labels=(dict[NonBlank, Probability], Field(max_length=MAX_DETAILS)),
)
_ToldFact: Any = record_of(
    "fact",
    Fact,
    "source",
    base=_ShortWords,
    subject=(NonBlank, ...),
    object=(NonBlank | None, ...),
    roles=(dict[NonBlank, _Fillers], Field(max_length=MAX_DETAILS)),
)


class _Limits(_ShortWords):
    entities: list[_ToldEntity]
    facts: list[_ToldFact]
    marks: dict[NonBlank, float | None]
    retracted: list[NonBlank]
    frame_id: str | None


def _mistake(problem: str) -> ReasonerError:
    return ReasonerError(f"Correct what was told: {problem}")


def check_form(telling: Telling, earliest: float, latest: float) -> None:
    """Make the checks that need no World. A telling may speak of stamps from `earliest` to `latest`."""
    count = sum(map(len, (telling.entities, telling.facts, telling.marks, telling.retracted)))
    if count > MAX_ITEMS:
        raise _mistake(f"it has {count} items, and the limit is {MAX_ITEMS}. Tell it in parts.")
    validate(_Limits, asdict(telling), "what was told")
    ids = Counter([entity.id for entity in telling.entities] + [fact.id for fact in telling.facts if fact.id])
    if twice := [name for name, uses in ids.items() if uses > 1]:
        raise _mistake(f'the id "{twice[0]}" is used twice')
    times = [(f"marks.{name}", time, earliest) for name, time in telling.marks.items()]
    for place, fact in enumerate(telling.facts):
        times.append((f"facts.{place}.start", fact.start, -float("inf")))
        times.append((f"facts.{place}.end", fact.end, earliest))
    for name, time, limit in times:
        if time is not None and not limit <= time <= latest:
            when = "in the future" if time > latest else "older than memory.retention_sec"
            raise _mistake(f"{name}: {time:.3f} is {when}. Give a stamp on the clock of the images.")


def take_telling(
    contents: Contents, telling: Telling, now: float, seconds: Callable[[float], float]
) -> tuple[str, ...]:
    """Store all of it or none, and give its facts' ids. `seconds` turns a stamp into a World's time."""
    retracted = set(telling.retracted)
    for name in telling.retracted:
        if not (contents.entities.get(name) or contents.facts.get(name) or name in contents.marks):
            raise _mistake(f'retracted: there is no fact, entity or mark "{name}"')

    def known(entity_id: str) -> Entity | None:
        return None if entity_id in retracted else contents.entities.get(entity_id)

    entities = list(telling.entities)
    has_robot = known(ROBOT) or any(entity.id == ROBOT for entity in entities)
    if not has_robot and any(ROBOT in fact.participants for fact in telling.facts):
        entities.append(Entity(ROBOT, ROBOT))
    told = {new.id: _merged(new, known(new.id), contents.told.get(new.id)) for new in entities}
    facts = []
    for place, fact in enumerate(telling.facts):
        if unknown := [name for name in fact.participants if name not in told and not known(name)]:
            raise _mistake(f'facts.{place}: no entity has the id "{unknown[0]}". Tell the entity too.')
        earlier = None if fact.id in retracted else contents.facts.get(fact.id)
        facts.append(_completed(fact, earlier, now, seconds))
    _check_room(contents, told, facts, telling)

    _retract(contents, retracted, now)
    contents.told.update(told)
    for entity in entities:
        contents.put_entity(contents.entities.get(entity.id) or replace(entity, attributes={}))
    for given, fact in zip(telling.facts, facts, strict=True):
        is_untimed = given.start is None and fact.end is None
        contents.put_fact(dated(contents, fact, now) if is_untimed else fact, None)
    settle_told(contents, entities, facts, now)
    contents.marks.update(
        {tidy(name): now if at is None else seconds(at) for name, at in telling.marks.items()}
    )
    earlier_until = contents.coverage.told_until
    told_until = now if earlier_until is None else max(now, earlier_until)
    contents.coverage = replace(contents.coverage, told_until=told_until)
    return tuple(fact.id for fact in facts)


def _merged(entity: Entity, known: Entity | None, earlier: Told | None) -> Told:
    if known is None and not entity.label:
        raise _mistake(f'no entity has the id "{entity.id}". Give a new one a label.')
    before = (earlier or Told()) if known else Told(lasting=True)
    attributes = dict(before.attributes)
    for key, value in entity.attributes.items():
        attributes[tidy(key)] = tidy(value) if isinstance(value, str) else value
    if len(attributes) > MAX_DETAILS:
        raise _mistake(f'"{entity.id}" would have over {MAX_DETAILS} attributes')
    return Told(
        tidy(entity.label) or before.label,
        tidy(entity.name or "") or before.name,
        attributes,
        entity.position or before.position,
        before.lasting,
    )


def _completed(fact: Fact, earlier: Fact | None, now: float, seconds: Callable[[float], float]) -> Fact:
    if earlier and earlier.source != TOLD:
        raise _mistake(f'"{fact.id}" is the id of a fact that a camera saw. Choose another, or retract it.')
    start, end = (None if time is None else seconds(time) for time in (fact.start, fact.end))
    if start is None and earlier:
        start = earlier.start
        end = earlier.end if end is None and fact.kind is FactKind.ACTION else end
    elif start is None and fact.kind is FactKind.ACTION:
        start = end = now if end is None else end
    if start is not None and end is not None and end < start:
        raise _mistake(f'"{fact.predicate}" ends {start - end:g} s before it starts')
    roles = {tidy(role): ids for role, ids in fact.roles.items()}
    fact = replace(fact, predicate=tidy(fact.predicate), roles=roles)
    return replace(fact, id=fact.id or f"told-{secrets.token_hex(6)}", start=start, end=end, source=TOLD)


def _check_room(contents: Contents, told: Mapping[str, Told], facts: list[Fact], telling: Telling) -> None:
    endless = {fact.id for fact in facts if fact.end is None}
    for what, held, new, limit in (
        ("told entities", contents.told.keys(), told.keys(), MAX_LASTING),
        ("told facts with no end", contents.lasting_facts, endless, MAX_LASTING),
        ("marks", contents.marks.keys(), telling.marks.keys(), MAX_MARKS),
    ):
        added = sum(name not in held for name in new) - sum(name in held for name in set(telling.retracted))
        if added > 0 and len(held) + added > limit:
            raise ReasonerError(f"The memory holds at most {limit} {what}. Retract some first.")


def _retract(contents: Contents, names: set[str], now: float) -> None:
    entities = set(filter(contents.entities.get, names))
    for fact, camera in list(contents.facts) if entities else ():
        if entities.intersection(fact.participants):
            if kept := restricted_to(fact, lambda name: name not in entities):
                contents.put_fact(kept, camera)
            else:
                contents.retract(fact.id, now)
    for name in names:
        contents.retract(name, now)
        for implied in filter(contents.facts.get, implied_by(name)):
            contents.retract(implied, now)
        contents.marks.pop(name, None)


def carried_over(old: Contents) -> Contents:
    """The start of a new epoch: the told entities, and what was told to go on holding among them."""
    new = Contents()
    # Names for what a camera saw come back into use if its parser goes on with the same ids.
    new.told = {name: told for name, told in old.told.items() if old.entities.get(name)}
    presences = [fact for fact, _ in old.facts if fact.predicate == PRESENT]
    gone = {fact.subject for fact in presences} - {fact.subject for fact in presences if fact.end is None}
    new.told = {name: told for name, told in new.told.items() if not (told.lasting and name in gone)}
    lasting = {name for name, told in new.told.items() if told.lasting}
    facts = [
        (replace(fact, start=None), None)
        for fact, _ in old.facts
        if fact.id in old.lasting_facts
        and fact.kind is not FactKind.ACTION
        and lasting.issuperset(fact.participants)
    ]
    new.fill((entity for entity in old.entities if entity.id in lasting), facts)
    return new


def adopt_description(contents: Contents) -> None:
    """Take a complete description, such as a site's map, as told: cameras will add to it."""
    contents.told = {entity.id: Told(lasting=True) for entity in contents.entities} | contents.told
    contents.fill(list(contents.entities), [(replace(fact, source=TOLD), None) for fact, _ in contents.facts])
    contents.coverage = replace(contents.coverage, observed=(), told_until=0.0)
