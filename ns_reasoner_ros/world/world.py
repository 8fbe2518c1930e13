"""The rolling memory that updates flow into."""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.world.contents import Contents
from ns_reasoner_ros.world.coverage import Coverage, Lapse
from ns_reasoner_ros.world.exposure import pictured_spans
from ns_reasoner_ros.world.facts import (
    PERSON,
    RESEND_SEC,
    Appearance,
    Entity,
    Fact,
    FactKind,
    Sighting,
    Told,
    Update,
    Viewpoint,
)
from ns_reasoner_ros.world.forgetting import Retention
from ns_reasoner_ros.world.intake import FrameKeeper, Run, Runs, in_seconds, seconds_from, within_epoch
from ns_reasoner_ros.world.key_frames import FramesByCamera, KeyFrame, KeyFrames
from ns_reasoner_ros.world.settings import MemorySettings
from ns_reasoner_ros.world.settling import settle_seen
from ns_reasoner_ros.world.snapshot import Snapshot
from ns_reasoner_ros.world.telling import Telling, adopt_description, carried_over, check_form, take_telling
from ns_reasoner_ros.world.unplugging import end_spells_unseen, follow_cameras

logger = logging.getLogger(__name__)

_UNSAVED_EPOCHS = 10
_NONE_KEPT = "No frames are kept, since memory.pictures_mb is 0."


class Checkpoint(NamedTuple):
    """What a memory file needs in order to be up to date."""

    snapshots: tuple[Snapshot, ...]
    """Of the epochs that ended and are not yet saved, and last of the current one."""
    runs: tuple[Run, ...]


class World:
    """Safe to share between threads: writers hold a lock briefly, and readers take a `snapshot`.

    With no settings it keeps everything, as suits a recording. Times are seconds from `time_origin`.
    """

    def __init__(self, settings: MemorySettings | None = None, *, time_origin: float | None = None) -> None:
        self._lock = threading.Lock()
        self._last_epoch_end: float | None = None
        self._last_epoch_runs: dict[str, str] = {}
        self._heard_at = time.monotonic()
        self._runs = Runs()
        self._frames = FrameKeeper()
        self._contents = Contents()
        self._snapshot: Snapshot | None = None
        self._configure(settings)
        self.epoch = 0
        self.time_origin = time_origin
        self.frame_id: str | None = None

    def _configure(self, settings: MemorySettings | None) -> None:
        self._settings = settings or MemorySettings()
        self._retention = Retention(settings) if settings else None
        limit_mb = self._settings.pictures_mb
        self.key_frames = KeyFrames(limit_mb, "" if limit_mb else _NONE_KEPT)
        """Change it only before the World is shared."""
        self._ended: deque[Snapshot] = deque(maxlen=_UNSAVED_EPOCHS if self._settings.named_file else 0)

    @classmethod
    def of(
        cls,
        entities: Iterable[Entity],
        facts: Iterable[Fact] = (),
        *,
        coverage: Coverage | None = None,
        seen_by: Mapping[str, str] | None = None,
        sightings: Iterable[Sighting] = (),
        appearances: Iterable[Appearance] = (),
        viewpoints: Iterable[Viewpoint] = (),
        marks: Mapping[str, float] | None = None,
        told: Mapping[str, Told] | None = None,
        time_origin: float | None = None,
        frame_id: str | None = None,
    ) -> "World":
        """A World with this content: a complete description, unless `coverage` says otherwise.

        `seen_by` gives the camera of a fact, by the fact's id.
        """
        world = cls(time_origin=time_origin)
        world.frame_id = frame_id
        contents, cameras = world._contents, seen_by or {}
        contents.coverage = coverage or Coverage()
        contents.marks = dict(marks or {})
        contents.told = dict(told or {})
        contents.fill(entities, ((fact, cameras.get(fact.id)) for fact in facts))
        contents.record(sightings, appearances, viewpoints)
        return world

    def resume(self, settings: MemorySettings, runs: Iterable[Run]) -> None:
        """Make a stored World live again. What the cameras left going ends where they stopped watching."""
        with self._lock:
            self._configure(settings)
            self._runs = Runs(runs)
            # Nothing tells downtime from a jump of the clock, so it is believed while it loses no epoch.
            self._heard_at = time.monotonic() - settings.retention_sec
            contents = self._contents
            if contents.coverage.observed is None:
                adopt_description(contents)
                self.time_origin = self.time_origin or 0.0
            for name in contents.coverage.cameras:
                contents.end_facts_of(name)
            # The cameras may be others now, so those that were missing are not waited for again.
            end_spells_unseen(contents, contents.coverage.latest)
            contents.details_since = contents.coverage.details_forgotten_until or 0.0
            contents.mentioned = {entity.id: contents.coverage.latest for entity in contents.entities}
            if self.frame_id and any(told.position for told in contents.told.values()):
                self._frames.pin()
            self._snapshot = None

    def snapshot(self) -> Snapshot:
        with self._lock:
            return self._frozen()

    def snapshot_with_frames(self) -> tuple[Snapshot, FramesByCamera]:
        """Both of one moment, and so of one epoch."""
        with self._lock:
            return self._frozen(), self.key_frames.by_camera()

    def offer_frame(self, frame: KeyFrame) -> None:
        """Keep a frame as evidence. It may come before or after the update of its scene."""
        with self._lock:
            self.key_frames.offer(frame)
            self._tend_frames()

    def checkpoint(self, saved_epoch: int) -> Checkpoint:
        """`saved_epoch` is the latest that the file has, which may not be whole there yet."""
        with self._lock:
            while self._ended and self._ended[0].epoch < saved_epoch:
                self._ended.popleft()
            return Checkpoint((*self._ended, self._frozen()), self._runs.listed())

    def apply(self, update: Update) -> None:
        """Take in an update, whose times are stamps."""
        with self._lock:
            if self._runs.is_old_news(update) or self._is_left_over(update):
                return
            self._runs.hear(update)
            if self._jumps_back(update) or self._leaps(update.stamp):
                self._start_epoch(update.stamp)
            if self.time_origin is None:
                self.time_origin = (
                    update.observed.start if update.observed and not self.epoch else update.stamp
                )
            update, frame_id = self._frames.admit(update, self.frame_id)
            self._use_frame(frame_id)
            update = in_seconds(update, self.time_origin)
            self._contents.take_in(within_epoch(update) if self.epoch else update)
            settle_seen(self._contents, update)
            follow_cameras(self._contents, update.camera)
            self._changed()

    def note_lapse(self, start: float, end: float, reason: str) -> None:
        """Its times are stamps."""
        with self._lock:
            coverage, lapse = self._contents.coverage, Lapse(self._seconds(start), self._seconds(end), reason)
            self._contents.coverage = replace(coverage, lapses=(*coverage.lapses, lapse))
            self._snapshot = None

    def tell(self, telling: Telling, now: float) -> tuple[str, ...]:
        """Take all of it or none, and return its facts' ids. `now` is a stamp."""
        if not math.isfinite(now):
            raise ReasonerError(f"The time is {now}. Check the clock.")
        earliest = now - self._settings.retention_sec if self._retention else -math.inf
        check_form(telling, earliest, now + self._settings.max_lateness_sec)
        with self._lock:
            has_positions = any(entity.position for entity in telling.entities)
            frame_id = telling.frame_id if has_positions else None
            if frame_id and self.frame_id not in (None, frame_id):
                raise ReasonerError(
                    f'Positions are kept in "{self.frame_id}", not "{frame_id}". Transform them first.'
                )
            leaps = self._leaps(now)
            contents = self._next_contents() if leaps else self._contents
            origin = now if leaps or self.time_origin is None else self.time_origin
            seconds = partial(seconds_from, origin)
            pictured = pictured_spans(contents, telling.retracted)
            ids = take_telling(contents, telling, seconds(now), seconds)
            if pictured:
                self.key_frames.erase(pictured, contents.coverage.latest)
            if leaps:
                self._start_epoch(now)
            self._contents, self.time_origin = contents, origin
            self._use_frame(frame_id or self.frame_id)
            if self.frame_id and has_positions:
                self._frames.pin()
            self._changed()
            return ids

    def reset(self) -> None:
        """Forget all that was seen and told. A new epoch begins."""
        with self._lock:
            self._ended.clear()
            self.key_frames.wipe()
            self._contents, self._frames = Contents(), FrameKeeper()
            self.time_origin = self.frame_id = self._snapshot = None
            self.epoch += 1

    def _frozen(self) -> Snapshot:
        if self._snapshot is None:
            contents = self._contents
            self._snapshot = Snapshot(
                contents.entities.freeze(),
                contents.facts.freeze(),
                contents.coverage,
                dict(contents.sightings),
                dict(contents.appearances),
                dict(contents.viewpoints),
                dict(contents.marks),
                self.time_origin,
                self.frame_id,
                dict(contents.told),
                self.epoch,
            )
        return self._snapshot

    def _use_frame(self, frame_id: str | None) -> None:
        if frame_id != self.frame_id:
            self.frame_id = frame_id
            self._contents.drop_positions()

    def _changed(self) -> None:
        contents = self._contents
        if self._retention:
            self._retention.enforce(contents)
        if contents.facts.mostly_retired:
            contents.fill(list(contents.entities), list(contents.facts))
        self._heard_at, self._snapshot = time.monotonic(), None
        self._tend_frames()

    def _tend_frames(self) -> None:
        frames, contents, settings = self.key_frames, self._contents, self._settings
        if self.time_origin is None:
            return
        frames.admit(contents.coverage, self.time_origin)
        latest = contents.coverage.latest
        if self._retention:
            kept_sec = min(settings.retention_sec, settings.detail_retention_sec)
            frames.forget_before(max(latest - kept_sec, contents.details_since))
        if frames.is_full:
            frames.thin(self._frozen().columns, latest)

    def _start_epoch(self, stamp: float) -> None:
        coverage = self._contents.coverage
        end = self._last_epoch_end = (self.time_origin or 0.0) + coverage.latest
        self._last_epoch_runs = {name: camera.run for name, camera in coverage.cameras.items()}
        if self._retention:
            file = self._settings.named_file
            logger.warning(
                "Time jumped %s by %.1f s, so epoch %d begins, and questions are about it. %s",
                "back" if stamp < end else "forward",
                abs(stamp - end),
                self.epoch + 1,
                f"`ns-reasoner memory export {file} --epoch {self.epoch} -o old.json` gives the one before."
                if file
                else "The one before is lost: set memory.file to keep earlier epochs.",
            )
        self._ended.append(self._frozen())
        self._contents = self._next_contents()
        self.key_frames.clear()
        self.time_origin = self._snapshot = None
        self.epoch += 1

    def _next_contents(self) -> Contents:
        """Whichever way the clock has jumped, what happened before is still the past."""
        old, new = self._contents, carried_over(self._contents)
        if _has_past(old):
            new.coverage = replace(new.coverage, forgotten_until=0.0)
        return new

    def _seconds(self, stamp: float) -> float:
        return seconds_from(self.time_origin or 0.0, stamp)

    def _ahead_sec(self, stamp: float) -> float:
        return self._seconds(stamp) - self._contents.coverage.latest

    def _is_left_over(self, update: Update) -> bool:
        """Whether it was still on its way when its epoch ended."""
        is_new_run = self._last_epoch_runs.get(update.camera, update.run) != update.run
        if self._last_epoch_end is None or self.time_origin is None or is_new_run:
            return False
        slack = self._settings.max_lateness_sec
        elsewhere = self._ahead_sec(update.stamp) > slack or self._leaps(update.stamp)
        return abs(update.stamp - self._last_epoch_end) <= slack and elsewhere

    def _leaps(self, stamp: float) -> bool:
        """Whether it is on another clock than all that came before."""
        coverage = self._contents.coverage
        if not self._retention or not (coverage.cameras or coverage.told_until is not None):
            return False
        limit = self._settings.max_jump_sec
        return not -limit <= self._ahead_sec(stamp) <= limit + time.monotonic() - self._heard_at

    def _jumps_back(self, update: Update) -> bool:
        camera = self._contents.coverage.cameras.get(update.camera)
        if camera is None:
            return False
        lateness = camera.stamp - self._seconds(update.stamp)
        if update.run != camera.run:
            return lateness > 0
        began = self._seconds(update.observed.start) if update.observed else None
        repeated = any(span.start == began for span in camera.observed)
        return lateness > self._settings.max_lateness_sec and not repeated


def _has_past(contents: Contents) -> bool:
    """An empty room has none: it will be seen again as it was. Nor has a glimpse under one bad stamp."""
    coverage = contents.coverage
    has_actions = any(fact.kind is FactKind.ACTION for fact, _ in contents.facts)
    has_watched = any(end - start > RESEND_SEC for start, end in coverage.observed or ())
    has_persons = any(entity.label == PERSON and contents.is_seen(entity.id) for entity in contents.entities)
    return coverage.forgotten_until is not None or has_actions or (has_watched and has_persons)
