"""A week on a robot, simulated: how the process and its memory file grow, and what is still known."""

import os
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ns_reasoner_ros.evaluation.benchmarks.measuring import timed
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.world.facts import (
    MAX_VIEWS,
    PERSON,
    PRESENT,
    ROBOT,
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
from ns_reasoner_ros.world.memory import Memory
from ns_reasoner_ros.world.settings import MemorySettings
from ns_reasoner_ros.world.telling import Telling

_START = 1_800_000_000.0
_LABELS = ("cup", "box", "bottle", "book", "knife", "phone")
_SOUGHT = LookedFor(frozenset({PERSON, *_LABELS}), frozenset({"take", "put down", "holding", PRESENT}))
_PERSONS, _THINGS = 2, 12
_STAY_SEC = 120.0
"""How long a person stays, on average. A thing stays five times as long."""
_HANDLING_SEC = 5.0
_DAY_SEC = 86_400
_BUSY_SEC = 8 * 3600
"""Of each day. The parsers start afresh with it, and afterwards the room is empty."""
_QUIET_PERIOD_SEC = 300
"""An empty room changes nothing, so most of its updates are left out."""
_TELLING_SEC = 1800
_EMBEDDING_SIZE = 768


def measure(days: int = 7) -> Iterator[str]:
    """Feeds a memory file, at the default settings, with a busy room and the robot's actions."""
    random, beep = np.random.default_rng(0), Fact("", FactKind.ACTION, ROBOT, "beep")
    with TemporaryDirectory() as folder, Memory(MemorySettings(file=f"{folder}/soak.db")) as memory:
        reasoner = Reasoner(world=memory.world)
        for day in range(days):
            times_ms: list[float] = []  # CPU time: of each update, and last of the question.
            for update in _a_day(random, day):
                with timed(times_ms, time.thread_time):
                    memory.world.apply(update)
                if update.stamp % _TELLING_SEC == 0:
                    memory.tell(Telling(facts=(beep,), marks={"cycle start": None}), update.stamp)
            memory.save()
            with timed(times_ms, time.thread_time):
                answer = reasoner.ask("How many times did anyone take a knife?", until=3600.0)
            yield (
                f"Day {day + 1}: {_sizes(memory)}, longest update {max(times_ms[:-1]):.0f} ms; "
                f"knives taken in the first hour: {answer.answer or answer.reason} ({times_ms[-1]:.0f} ms)"
            )


def _sizes(memory: Memory) -> str:
    process_bytes = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    snapshot = memory.world.snapshot()
    return (
        f"process {process_bytes / 1e6:.1f} MB, file {memory.size_bytes / 1e6:.1f} MB, "
        f"{sum(map(len, snapshot.columns.by_predicate)):,} facts, {len(snapshot.entities()):,} entities"
    )


def _a_day(random: np.random.Generator, day: int) -> Iterator[Update]:
    began = _START + day * _DAY_SEC
    yield from map(_Room(random, f"day{day}", began).update, range(_BUSY_SEC))
    for second in range(_BUSY_SEC, _DAY_SEC, _QUIET_PERIOD_SEC):
        now = began + second
        yield Update("camera", f"night{day}", now, Span(began + _BUSY_SEC, now), _SOUGHT)


class _Room:
    """Persons and things come and go, each time with a new id, and the persons keep handling the things."""

    def __init__(self, random: np.random.Generator, run: str, began: float) -> None:
        self._random, self._run, self._began = random, run, began
        self._ids = (f"{run}-{number}" for number in count())
        self._there = [self._arrival(place, began) for place in range(_PERSONS + _THINGS)]
        self._holding: dict[int, Fact] = {}

    def update(self, second: int) -> Update:
        now, random = self._began + second, self._random
        entities: list[Entity] = []
        facts: list[Fact] = []
        persons = [entity.id for entity, _ in self._there[:_PERSONS]]
        looks = [self._look(person, now) for person in persons]
        for place, chance in enumerate(random.random(len(self._there)).tolist()):
            if chance * _STAY_SEC * (1 if place < _PERSONS else 5) < 1:
                facts.append(replace(self._there[place][1], end=now))
                entity, presence = self._there[place] = self._arrival(place, now)
                entities.append(entity)
                facts.append(presence)
                if place >= _PERSONS:
                    looks += (self._look(entity.id, now - view / 10) for view in reversed(range(MAX_VIEWS)))
            if place < _PERSONS and random.random() * _HANDLING_SEC < 1:
                facts += self._handle(place, now)
        if second == 0:  # A parser repeats these, which changes nothing.
            entities += (entity for entity, _ in self._there)
            facts += (presence for _, presence in self._there)
        moving = persons + [fact.object for fact in self._holding.values() if fact.object]
        sightings = (
            Sighting(name, now, "camera", (left, 0.2, left + 0.1, 0.9))
            for name, left in zip(moving, random.random(len(moving)).tolist(), strict=True)
        )
        viewpoint = Viewpoint("camera", now, (random.random(), 0.0))
        news = (tuple(entities), tuple(facts), (), tuple(sightings), tuple(looks), viewpoint)
        return Update("camera", self._run, now, Span(self._began, now), _SOUGHT, *news)

    def _look(self, entity_id: str, now: float) -> Appearance:
        return Appearance(entity_id, now, "model", self._random.random(_EMBEDDING_SIZE, np.float32))

    def _arrival(self, place: int, now: float) -> tuple[Entity, Fact]:
        label = PERSON if place < _PERSONS else _LABELS[place % len(_LABELS)]
        entity = Entity(next(self._ids), label, attributes={"color": "red"}, confidence=0.9)
        return entity, self._fact(FactKind.STATE, entity.id, PRESENT, None, now, None)

    def _handle(self, place: int, now: float) -> list[Fact]:
        if held := self._holding.pop(place, None):
            put = self._fact(FactKind.ACTION, held.subject, "put down", held.object, now, now)
            return [replace(held, end=now), put]
        person, thing = self._there[place][0].id, self._there[_PERSONS + self._random.integers(_THINGS)][0].id
        self._holding[place] = self._fact(FactKind.RELATION, person, "holding", thing, now, None)
        return [self._fact(FactKind.ACTION, person, "take", thing, now, now), self._holding[place]]

    def _fact(
        self, kind: FactKind, subject: str, word: str, thing: str | None, start: float, end: float | None
    ) -> Fact:
        return Fact(next(self._ids), kind, subject, word, thing, {}, start, end, 0.9, "camera")
