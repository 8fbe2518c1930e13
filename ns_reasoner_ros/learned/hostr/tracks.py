"""A window of the World as the network reads it: each object at each of a fixed number of ticks."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import TypeVar

import numpy as np

from ns_reasoner_ros.learned.arrays import Array
from ns_reasoner_ros.learned.hostr.wordings import Narrowing
from ns_reasoner_ros.reasoning.answer import Question
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.executor import window_for
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.reasoning.values import Floats, NoAnswerError
from ns_reasoner_ros.schema import Schema
from ns_reasoner_ros.world.entity_table import LABEL, spell
from ns_reasoner_ros.world.facts import (
    MAX_VIEWS,
    PERSON,
    Appearance,
    Entity,
    FactKind,
    Position,
    Sighting,
    Span,
)
from ns_reasoner_ros.world.snapshot import Snapshot

MAX_OBJECTS = 12
CLIPS, TICKS_IN_A_CLIP = 8, 6
TICKS = CLIPS * TICKS_IN_A_CLIP
OWN_TRAITS = 2
"""Before its terms, an object has a 1 and its confidence. After them comes its mean view."""

_BOX_WIDTH, _POSITION_WIDTH = 15, 6
_SUBJECT, _OBJECT, _ROLE, _BEGINS = _FACT_CHANNELS = range(4)
_LEAST_SEC = 0.01

_Timed = TypeVar("_Timed", Sighting, Appearance)
_time_of = attrgetter("time")


class Looks(Schema):
    """The main directions in which the taught appearances differ, scaled to a spread of one."""

    model: str
    mean: tuple[float, ...]
    axes: tuple[tuple[float, ...], ...]
    is_needed: bool
    """Whether every taught window with anything in it had some."""

    def can_read(self, appearance: Appearance) -> bool:
        return appearance.model == self.model and len(appearance.vector) == len(self.mean)

    def reduced(self, vectors: Floats) -> Floats:
        return np.asarray((vectors - self.mean) @ np.transpose(self.axes)).clip(-4, 4)


class Room(Schema):
    """Where the taught positions lay."""

    frame_id: str | None
    centre: Position
    radius: float


class InputLayout(Schema):
    """What the network has inputs for."""

    terms: tuple[str, ...]
    """Labels and attributes, as `terms_of` spells them."""
    predicates: tuple[str, ...]
    has_boxes: bool
    """Whether every taught window with anything in it had sightings."""
    has_empty_scenes: bool
    room: Room | None = None
    looks: Looks | None = None
    """Of persons, at each tick."""
    views: Looks | None = None
    """Of things. They have axes of their own, which would otherwise mostly tell a thing from a person."""

    @property
    def view_width(self) -> int:
        return len(self.views.axes) if self.views else 0


@dataclass(frozen=True)
class Tracks:
    """A window's objects as the network's inputs."""

    traits: Array
    """(objects, width): what each is. The first column is 0 for padding."""
    ticks: Array
    """(objects, TICKS, width): how each is at each tick."""


class WatchedWindow:
    """The part of a snapshot that a question is about. Raises `NoAnswerError` unless all was watched."""

    def __init__(
        self,
        snapshot: Snapshot,
        question: Question,
        settings: AnswerSettings,
        narrowing: Narrowing | None = None,
    ) -> None:
        window, observed = window_for(snapshot, question, settings), snapshot.coverage.observed
        if observed is None:
            ends = (seen[-1].time for seen in snapshot.sightings.values() if seen)
            window = replace(window, now=max([window.now, *ends]))
        window = narrowing(window) if narrowing else window
        if window.since is None:
            window = replace(window, since=min(observed[0].start if observed else 0.0, window.asked_end))
        if doubt := window.past_doubt:
            raise NoAnswerError(doubt.reason, doubt.cause)
        self.context = Context(snapshot, window, Budget(question.timeout_sec or settings.timeout_sec), None)
        self.span = Span(window.start, max(window.end, window.start + _LEAST_SEC))
        self.duration_sec = self.span.end - self.span.start
        self.edges = np.linspace(*self.span, TICKS + 1)
        self.times = (self.edges[:-1] + self.edges[1:]) / 2

    @cached_property
    def rows(self) -> dict[str, list[int]]:
        """Of its facts, by predicate."""
        rows: dict[str, list[int]] = {}
        for (_, word), number in self.context.columns.predicates.items():
            if found := self.context.rows([number]).tolist():
                rows.setdefault(word, []).extend(found)
        return rows

    @cached_property
    def numbers(self) -> list[int]:
        """Of its objects. Among too many, those go first that acted or were acted on, and then persons."""
        context = self.context
        facts = (context.fact(row) for rows in self.rows.values() for row in rows)
        active = {name for fact in facts if fact.kind is FactKind.ACTION for name in fact.participants}
        there = np.minimum(context.real, context.ever_there)

        def rank(number: int) -> tuple[bool, bool, bool, float]:
            entity = context.entity(number)
            return entity.id in active, entity.label == PERSON, len(self.sightings(entity)) > 1, there[number]

        return sorted(np.flatnonzero(there).tolist(), key=rank, reverse=True)[:MAX_OBJECTS]

    @property
    def entities(self) -> list[Entity]:
        return [self.context.entity(number) for number in self.numbers]

    @property
    def labels(self) -> set[str]:
        return {entity.label.lower() for entity in self.entities}

    def sightings(self, entity: Entity) -> list[Sighting]:
        """By the one camera that saw it most, since boxes of two cameras cannot be compared."""
        seen = self._within(self.context.snapshot.sightings.get(entity.id, ()))
        cameras = Counter(sighting.camera for sighting in seen).most_common(1)
        return [sighting for sighting in seen if sighting.camera == cameras[0][0]]

    def appearances(self, entity: Entity) -> Sequence[Appearance]:
        """Of a person, or of anything else that has a stream of them."""
        seen = self.context.snapshot.appearances.get(entity.id, ())
        return self._within(seen) if _is_stream(entity, seen) else ()

    def views(self, entity: Entity) -> Sequence[Appearance]:
        """Of a thing, up to the window's end. Its first may be later, as it waits for spare time."""
        seen = self.context.snapshot.appearances.get(entity.id, ())
        count = max(bisect_right(seen, self.span.end, key=_time_of), 1)
        return () if _is_stream(entity, seen) else seen[:count]

    def at_ticks(self, items: Sequence[_Timed], values: Floats) -> Floats:
        """Each value holds until the next."""
        places = np.searchsorted([timed.time for timed in items], self.times, "right") - 1
        return np.asarray(values[places.clip(0)])

    def _within(self, items: Sequence[_Timed]) -> Sequence[_Timed]:
        first = max(bisect_right(items, self.span.start, key=_time_of) - 1, 0)
        return items[first : bisect_right(items, self.span.end, key=_time_of)]


def _is_stream(entity: Entity, seen: Sequence[Appearance]) -> bool:
    return entity.label == PERSON or len(seen) > MAX_VIEWS


def terms_of(entity: Entity) -> Iterator[str]:
    """An entity's label and attributes, each as "key=value"."""
    yield f"{LABEL}={entity.label.lower()}"
    yield from (f"{key}={spell(value)}".lower() for key, value in entity.attributes.items())


def tracks_of(watched: WatchedWindow, layout: InputLayout) -> Tracks:
    """Each object's traits, and its boxes, positions, looks and facts at each tick."""
    traits = np.zeros((MAX_OBJECTS, OWN_TRAITS + len(layout.terms) + layout.view_width), np.float32)
    looks_width = len(layout.looks.axes) if layout.looks else 0
    seen = np.zeros((MAX_OBJECTS, TICKS, _BOX_WIDTH + _POSITION_WIDTH + looks_width))
    for place, entity in enumerate(watched.entities):
        terms, sightings = set(terms_of(entity)), watched.sightings(entity)
        view = _view(watched, entity, layout.views) if layout.views else ()
        traits[place] = [1, entity.confidence, *(term in terms for term in layout.terms), *view]
        boxes, positions, looks = np.split(seen[place], [_BOX_WIDTH, _BOX_WIDTH + _POSITION_WIDTH], axis=1)
        if sightings:
            boxes[:] = _boxes(watched, sightings)
        if layout.room:
            positions[:] = _positions(watched, entity, sightings, layout.room)
        if layout.looks:
            looks[:] = _looks(watched, entity, layout.looks)
    return Tracks(traits, np.concatenate([seen, _facts(watched, layout.predicates)], 2, dtype=np.float32))


def _boxes(watched: WatchedWindow, sightings: Sequence[Sighting]) -> Floats:
    """Where it is; and in its own sizes, how it has grown and, less the camera's turning, moved."""
    viewpoints = map(watched.context.snapshot.viewpoint_of, sightings)
    turns = [viewpoint.offset if viewpoint else (0.0, 0.0) for viewpoint in viewpoints]
    offsets = watched.at_ticks(sightings, np.array(turns))
    boxes = watched.at_ticks(sightings, np.array([sighting.box for sighting in sightings]))
    centres, sizes = (boxes[:, :2] + boxes[:, 2:]) / 2, (boxes[:, 2:] - boxes[:, :2]).clip(1e-3)
    usual = np.median(sizes, axis=0)
    moved, grown = (centres + offsets - (centres + offsets)[0]) / usual, np.log(sizes / usual)
    steps, growth = np.diff(moved, axis=0, prepend=moved[:1]), 2 * np.gradient(grown, axis=0)
    distances = np.linalg.norm(np.stack([moved, steps], 1), axis=2)
    changes = np.tanh(np.concatenate([moved / 2, steps, distances / 2, grown, growth], 1)) * 2
    has_appeared = watched.times[:, None] >= sightings[0].time
    return np.asarray(np.concatenate([has_appeared, centres - 0.5, sizes, changes], 1) * has_appeared)


def _positions(watched: WatchedWindow, entity: Entity, sightings: Sequence[Sighting], room: Room) -> Floats:
    if placed := [sighting for sighting in sightings if sighting.position]:
        points = watched.at_ticks(placed, np.array([sighting.position for sighting in placed]))
    else:
        points = np.tile(entity.position or room.centre, (TICKS, 1))
    offsets = np.concatenate([points - room.centre, points - points[0]], 1)
    return np.asarray((offsets / room.radius).clip(-4, 4))


def _looks(watched: WatchedWindow, entity: Entity, looks: Looks) -> Floats:
    seen = [look for look in watched.appearances(entity) if looks.can_read(look)]
    if not seen:
        return np.zeros((TICKS, len(looks.axes)))
    return looks.reduced(watched.at_ticks(seen, np.array([sighting.vector for sighting in seen])))


def _view(watched: WatchedWindow, entity: Entity, views: Looks) -> Floats:
    vectors = [look.vector for look in watched.views(entity) if views.can_read(look)]
    return views.reduced(np.mean(vectors, axis=0)) if vectors else np.zeros(len(views.axes))


def _facts(watched: WatchedWindow, predicates: Sequence[str]) -> Floats:
    """For each predicate, the part that the object plays in it, and whether it begins in the tick."""
    context, begins, ends = watched.context, watched.edges[:-1], watched.edges[1:]
    places = {entity.id: place for place, entity in enumerate(watched.entities)}
    facts = np.zeros((MAX_OBJECTS, TICKS, len(predicates), len(_FACT_CHANNELS)))
    for column, predicate in enumerate(predicates):
        for row in watched.rows.get(predicate, ()):
            fact, start, end = context.fact(row), context.columns.start[row], context.columns.end[row]
            holds = fact.confidence * ((start <= ends) & (end >= begins))
            for name in places.keys() & fact.participants:
                cells = facts[places[name], :, column]
                part = _SUBJECT if name == fact.subject else _OBJECT if name == fact.object else _ROLE
                cells[:, part] = np.maximum(cells[:, part], holds)
                cells[:, _BEGINS] += holds * (start > begins)
    return facts.reshape(MAX_OBJECTS, TICKS, -1)
