"""What other nodes add to the World: the robot's own actions, names, places and marks."""

import secrets
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Annotated

from pydantic import Field

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.schema import Schema, validate
from ns_reasoner_ros.world.contents import Contents
from ns_reasoner_ros.world.facts import PRESENT, ROBOT, TOLD, Entity, Fact, FactKind, Position, Told
from ns_reasoner_ros.world.records import tidy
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
    """Times are stamps."""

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


_Text = Annotated[str, Field(max_length=MAX_WORD_LENGTH)]
_Word = Annotated[_Text, Field(pattern=r"\S")]


class _EntityLimits(Schema, extra="ignore"):
    id: _Word
    label: Annotated[_Text, Field(pattern=r"^$|\S")]
    name: _Text | None
    attributes: dict[_Word, _Text | bool | int | float]
    position: Position | None
    confidence: float = Field(ge=0, le=1)
    other_labels: dict[_Word, Annotated[float, Field(ge=0, le=1)]] = Field(max_length=MAX_DETAILS)


class _FactLimits(Schema, extra="ignore"):
    id: _Text
    kind: FactKind
    subject: _Word
    predicate: _Word
    object: _Word | None
    roles: dict[_Word, Annotated[tuple[_Word, ...], Field(max_length=MAX_DETAILS)]] = Field(
        max_length=MAX_DETAILS
    )
    start: float | None
    end: float | None
    confidence: float = Field(ge=0, le=1)


class _Limits(Schema):
    entities: list[_EntityLimits]
    facts: list[_FactLimits]
    marks: dict[_Word, float | None]
    retracted: list[_Word]
    frame_id: _Text | None


def _mistake(problem: str) -> ReasonerError:
    return ReasonerError(f"Correct what was told: {problem}")


def check_form(telling: Telling, earliest: float, latest: float) -> None:
    """The checks that need no World. `earliest` and `latest` are the stamps that it may speak of."""
    count = sum(map(len, (telling.entities, telling.facts, telling.marks, telling.retracted)))
    if count > MAX_ITEMS:
        raise _mistake(f"it has {count} items, and the limit is {MAX_ITEMS}. Tell it in parts.")
    validate(_Limits, asdict(telling), "what was told")
    ids = Counter([it.id for it in telling.entities] + [it.id for it in telling.facts if it.id])
    if twice := [each for each, uses in ids.items() if uses > 1]:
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
    """All of it or none, returning the facts' ids. `seconds` turns a stamp into the time of `contents`."""
    retracted = set(telling.retracted)
    for name in telling.retracted:
        if not (contents.entities.get(name) or contents.facts.get(name) or name in contents.marks):
            raise _mistake(f'retracted: there is no fact, entity or mark "{name}"')

    def known(entity_id: str) -> Entity | None:
        return None if entity_id in retracted else contents.entities.get(entity_id)

    entities = list(telling.entities)
    described = {entity.id for entity in entities}
    if ROBOT not in described and not known(ROBOT) and any(ROBOT in it.participants for it in telling.facts):
        entities.append(Entity(ROBOT, ROBOT))
    told = {it.id: _merged(it, known(it.id), contents.told.get(it.id)) for it in entities}
    facts = []
    for place, fact in enumerate(telling.facts):
        if unknown := [each for each in fact.participants if each not in told and not known(each)]:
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
    given = {tidy(key): tidy(it) if isinstance(it, str) else it for key, it in entity.attributes.items()}
    attributes = {**before.attributes, **given}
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
    fact = replace(
        fact, predicate=tidy(fact.predicate), roles={tidy(role): it for role, it in fact.roles.items()}
    )
    return replace(fact, id=fact.id or f"told-{secrets.token_hex(6)}", start=start, end=end, source=TOLD)


def _check_room(contents: Contents, told: Mapping[str, Told], facts: list[Fact], telling: Telling) -> None:
    endless = {fact.id for fact in facts if fact.end is None}
    for what, held, new, limit in (
        ("told entities", contents.told.keys(), told.keys(), MAX_LASTING),
        ("told facts with no end", contents.lasting_facts, endless, MAX_LASTING),
        ("marks", contents.marks.keys(), telling.marks.keys(), MAX_MARKS),
    ):
        added = sum(each not in held for each in new) - sum(each in held for each in set(telling.retracted))
        if added > 0 and len(held) + added > limit:
            raise ReasonerError(f"The memory holds at most {limit} {what}. Retract some first.")


def _retract(contents: Contents, names: set[str], now: float) -> None:
    entities = set(filter(contents.entities.get, names))
    for fact, camera in list(contents.facts) if entities else ():
        if fact.subject in entities or fact.object in entities:
            contents.retract(fact.id, now)
        elif entities.intersection(fact.participants):
            roles = {role: tuple(it for it in ids if it not in entities) for role, ids in fact.roles.items()}
            contents.put_fact(replace(fact, roles={role: ids for role, ids in roles.items() if ids}), camera)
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
    gone = {it.subject for it in presences} - {it.subject for it in presences if it.end is None}
    new.told = {name: told for name, told in new.told.items() if not (told.lasting and name in gone)}
    lasting = {name for name, told in new.told.items() if told.lasting}
    new.fill(
        (entity for entity in old.entities if entity.id in lasting),
        (
            (replace(fact, start=None), None)
            for fact, _ in old.facts
            if fact.id in old.lasting_facts
            and fact.kind is not FactKind.ACTION
            and lasting.issuperset(fact.participants)
        ),
    )
    return new


def adopt_description(contents: Contents) -> None:
    """Take a complete description, such as a site's map, as told: cameras will add to it."""
    contents.told = {entity.id: Told(lasting=True) for entity in contents.entities} | contents.told
    contents.fill(list(contents.entities), [(replace(fact, source=TOLD), None) for fact, _ in contents.facts])
    contents.coverage = replace(contents.coverage, observed=(), told_until=0.0)
