"""Prepares an update for a World: drops a repeated one, and converts its positions and times."""

import logging
import sys
from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ns_reasoner_ros.world.facts import (
    RESEND_SEC,
    Entity,
    Fact,
    Sighting,
    Span,
    Update,
    compact_fact,
    fields_of,
)

_ENDED_RUNS_KEPT = 200


logger = logging.getLogger(__name__)


class Run(NamedTuple):
    """One run of a camera's parsers, and how far it has been heard."""

    camera: str
    run: str
    heard_until: float | None
    """A stamp, or None once another run has followed run."""


class Runs:
    """The runs that have been heard. It outlasts epochs and restarts."""

    def __init__(self, before_restart: Iterable[Run] = ()) -> None:
        runs = list(before_restart)
        self._ended = deque((run for run in runs if run.heard_until is None), _ENDED_RUNS_KEPT)
        self._current = {run.camera: run for run in runs if run.heard_until is not None}
        self._catching_up = set(self._current)

    def listed(self) -> tuple[Run, ...]:
        return (*self._ended, *self._current.values())

    def is_old_news(self, update: Update) -> bool:
        """Whether its run has ended, or it is being sent again because this process restarted."""
        current = self._current.get(update.camera)
        if current and current.run == update.run:
            return update.camera in self._catching_up and update.stamp <= (current.heard_until or 0.0)
        return Run(update.camera, update.run, None) in self._ended

    def hear(self, update: Update) -> None:
        current = self._current.get(update.camera)
        if current and current.run != update.run:
            self._ended.append(current._replace(heard_until=None))
        self._current[update.camera] = Run(update.camera, update.run, update.stamp)
        self._catching_up.discard(update.camera)


class FrameKeeper:
    """Keeps positions in one frame: the first camera's, though a fixed frame displaces a camera's own."""

    def __init__(self) -> None:
        self._leader: str | None = None
        self._refused: set[tuple[str, str | None]] = set()

    def pin(self) -> None:
        """Positions were told in the present frame, so no camera may change it."""
        self._leader = "tell"

    def admit(self, update: Update, frame_id: str | None) -> tuple[Update, str | None]:
        """The update, less positions that do not fit, and the frame that a World in `frame_id` goes on in."""
        placed: list[Entity | Sighting] = [*update.entities, *update.sightings]
        if update.frame_id is None and not any(thing.position for thing in placed):
            return update, frame_id
        if self._leader in (None, update.camera) or (update.frame_id and not frame_id):
            self._leader = update.camera
            return update, update.frame_id
        if frame_id and update.frame_id == frame_id:
            return update, frame_id
        if (update.camera, update.frame_id) not in self._refused:
            self._refused.add((update.camera, update.frame_id))
            logger.warning(
                "Positions from %s are left out: they are not in the frame of those from %s. Publish "
                "transforms that join the cameras.",
                update.camera,
                self._leader,
            )
        unplaced = replace(
            update,
            entities=tuple(replace(entity, position=None) for entity in update.entities),
            sightings=tuple(replace(sighting, position=None) for sighting in update.sightings),
            viewpoint=replace(update.viewpoint, pose=None) if update.viewpoint else None,
        )
        return unplaced, frame_id


def seconds_from(origin: float, stamp: float) -> float:
    # The inner rounding removes a large stamp's float error, which would otherwise decide ties.
    """A stamp as seconds from `origin`, to the millisecond."""
    return round(round(stamp - origin, 5), 3) + 0.0


def in_seconds(update: Update, origin: float) -> Update:
    """The update with all its stamps as seconds from `origin`."""
    seconds = partial(seconds_from, origin)

    def optional(stamp: float | None) -> float | None:
        return None if stamp is None else seconds(stamp)

    def stored(fact: Fact) -> Fact:
        return compact_fact(fields_of(fact) | {"start": optional(fact.start), "end": optional(fact.end)})

    observed, viewpoint = update.observed, update.viewpoint
    return replace(
        update,
        camera=sys.intern(update.camera),
        stamp=seconds(update.stamp),
        observed=Span(seconds(min(observed)), seconds(observed.end)) if observed else None,
        facts=tuple(map(stored, update.facts)),
        sightings=tuple(replace(sighting, time=seconds(sighting.time)) for sighting in update.sightings),
        appearances=tuple(replace(look, time=seconds(look.time)) for look in update.appearances),
        viewpoint=replace(viewpoint, time=seconds(viewpoint.time)) if viewpoint else None,
    )


def within_epoch(update: Update) -> Update:
    """The update without what it says of times before 0, which are another epoch's or were erased."""
    observed = update.observed
    if observed and observed.start < 0:
        # Until the parser has repeated what is there, the World cannot say that something is not.
        observed = Span(RESEND_SEC, observed.end) if observed.end >= RESEND_SEC else None
    facts = tuple(
        replace(fact, start=0.0) if fact.start is not None and fact.start < 0 else fact
        for fact in update.facts
        if fact.end is None or fact.end >= 0
    )
    return replace(update, observed=observed, facts=facts)
