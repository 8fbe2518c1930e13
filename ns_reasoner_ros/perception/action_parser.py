"""Scenes go in, and updates for the World come out. It is causal: it never waits for a later frame."""

import math
from functools import cached_property
from typing import TYPE_CHECKING

from ns_reasoner_ros.perception.actions import body, handling, switching
from ns_reasoner_ros.perception.actions.cast import Cast
from ns_reasoner_ros.perception.actions.ledger import Claim, Ledger
from ns_reasoner_ros.perception.scene import ATTRIBUTES, RELATIONS, Condition, Scene
from ns_reasoner_ros.perception.settings import ActionSettings
from ns_reasoner_ros.world.facts import (
    MISTAKABLE,
    OUT_OF_VIEW,
    PRESENT,
    RESEND_SEC,
    Box,
    Entity,
    Fact,
    FactKind,
    LookedFor,
    Sighting,
    Span,
    Update,
    Viewpoint,
)

if TYPE_CHECKING:
    from ns_reasoner_ros.learned.videoqa.networks import Network
    from ns_reasoner_ros.learned.videoqa.parsers import LearnedParsers

VERBS = handling.VERBS | switching.VERBS | body.VERBS | RELATIONS | {PRESENT, OUT_OF_VIEW}

_RELATION_LINGER_SEC = 1.2
_MOVED = 0.02


class ActionParser:
    def __init__(self, settings: ActionSettings, token: str = "") -> None:
        """`token` goes into every id, so that a restarted parser does not overwrite its earlier facts."""
        self._settings = settings
        self._token = token
        self._scene_run: str | None = None

    def _start(self, scene_run: str) -> None:
        self._scene_run = scene_run
        self._run = scene_run + self._token
        prefix = f"{self._run}-" if self._run else ""
        self._ledger = Ledger(prefix, self._settings.min_confidence)
        self._cast = Cast(self._ledger, prefix)
        self._handling = handling.Handling(self._ledger, self._cast)
        self._switching = switching.Switching(self._ledger, self._cast)
        self._bodies = body.BodyActions(self._ledger, self._cast)
        self._learned = self._learned_parsers(prefix)
        self._verbs = VERBS | self._learned.verbs | self._learned.predicates if self._learned else VERBS
        self._stamp = self._resent_at = -math.inf
        self._watching_since: float | None = None
        self._entities: dict[str, Entity] = {}
        self._boxes: dict[str, Box] = {}
        self._offset: tuple[float, float] | None = None

    def _learned_parsers(self, prefix: str) -> "LearnedParsers | None":
        if self._settings.learned == "none" and not self._settings.trained_model:
            return None
        from ns_reasoner_ros.learned.videoqa.parsers import LearnedParsers

        return LearnedParsers(self._networks, Ledger(f"{prefix}learned-", self._settings.min_confidence))

    @cached_property
    def _networks(self) -> "list[Network]":
        from ns_reasoner_ros.learned.videoqa.networks import load_networks

        return load_networks(self._settings)

    def update(self, scene: Scene) -> Update:
        if scene.run != self._scene_run:
            self._start(scene.run)
        if scene.covered or scene.stamp - self._stamp > self._settings.max_gap_sec:
            self._watching_since = None
            self._ledger.end_activity()
            if self._learned:
                self._learned.interrupt()
        self._stamp = scene.stamp
        looked_for = LookedFor(scene.labels, self._verbs, ATTRIBUTES)
        if scene.covered:
            if scene.changes:  # The lights have gone out.
                self._switching.update(scene)
            facts, retracted = self._take_news(with_going=False)
            cast = tuple(self._cast.entities.values())
            return Update(
                scene.camera,
                self._run,
                scene.stamp,
                None,
                looked_for,
                cast,
                facts,
                retracted,
                sideways=scene.sideways,
            )

        if self._watching_since is None:
            self._watching_since = self._ledger.watching_since = scene.stamp
        if self._learned:
            scene = self._learned.update(scene)
        self._note_presence(scene)
        self._note_relations(scene)
        self._bodies.update(scene, self._watching_since)
        self._handling.update(scene)
        self._switching.update(scene)
        for name in scene.retracted:
            self._ledger.retract_entity(name)
        self._ledger.expire(scene.stamp)

        resend = scene.stamp - self._resent_at >= RESEND_SEC
        if resend:
            self._resent_at = scene.stamp
        facts, retracted = self._take_news(with_going=resend)
        return Update(
            scene.camera,
            self._run,
            scene.stamp,
            Span(self._watching_since, scene.stamp),
            looked_for,
            self._entity_news(scene, resend),
            facts,
            retracted,
            self._sighting_news(scene),
            scene.appearances,
            self._viewpoint_news(scene),
            sideways=scene.sideways,
        )

    def _take_news(self, *, with_going: bool) -> tuple[tuple[Fact, ...], tuple[str, ...]]:
        facts, retracted = self._ledger.take_news(with_going=with_going)
        if self._learned is None:
            return facts, retracted
        facts, withdrawn = self._learned.merge(facts, with_going=with_going)
        return facts, tuple(dict.fromkeys((*retracted, *withdrawn)))

    def _note_presence(self, scene: Scene) -> None:
        states = [(each.entity.id, PRESENT, each.present, each.since) for each in scene.persons]
        states += [(each.entity.id, OUT_OF_VIEW, each.is_hidden, scene.stamp) for each in scene.persons]
        for thing in scene.things:
            is_gone = thing.condition is Condition.GONE
            came_at = thing.present_since
            if not is_gone or (thing.entity.id not in self._entities and came_at < thing.since):
                states.append((thing.entity.id, PRESENT, True, came_at))
            if is_gone:
                states.append((thing.entity.id, PRESENT, False, thing.since))
            states.append(
                (thing.entity.id, OUT_OF_VIEW, thing.condition is Condition.OUT_OF_VIEW, thing.since)
            )
        for name, state, holds, since in states:
            claim = Claim(FactKind.STATE, name, state)
            if holds:
                self._ledger.sustain(claim, scene.stamp, start=since)
            else:
                self._ledger.end(claim, since)
        for person in scene.persons:
            if chance := person.cues.get(MISTAKABLE):
                claim = Claim(FactKind.STATE, person.entity.id, MISTAKABLE, None, chance)
                self._ledger.record(claim, scene.stamp, scene.stamp)

    def _note_relations(self, scene: Scene) -> None:
        for each in scene.relations:
            if each.predicate != "holding":  # Handling knows better when that starts and ends.
                claim = Claim(FactKind.RELATION, each.subject, each.predicate, each.object, each.confidence)
                self._ledger.sustain(claim, scene.stamp, linger_sec=_RELATION_LINGER_SEC)

    def _entity_news(self, scene: Scene, resend: bool) -> tuple[Entity, ...]:
        entities = [each.entity for each in scene.persons] + [each.entity for each in scene.things]
        entities += self._cast.entities.values()
        known, self._entities = self._entities, {entity.id: entity for entity in entities}
        return tuple(entity for entity in entities if resend or known.get(entity.id) != entity)

    def _sighting_news(self, scene: Scene) -> tuple[Sighting, ...]:
        boxes = {each.entity.id: each.box for each in scene.persons if each.present}
        for thing in scene.things:
            if thing.condition not in (Condition.GONE, Condition.OUT_OF_VIEW):
                boxes[thing.entity.id] = thing.box
        moved = {name: box for name, box in boxes.items() if _differs(box, self._boxes.get(name))}
        self._boxes = {name: moved.get(name) or self._boxes[name] for name in boxes}
        return tuple(Sighting(name, scene.stamp, scene.camera, box) for name, box in moved.items())

    def _viewpoint_news(self, scene: Scene) -> Viewpoint | None:
        if not _differs(scene.offset, self._offset):
            return None
        self._offset = scene.offset
        return Viewpoint(scene.camera, scene.stamp, scene.offset)


def _differs(new: tuple[float, ...], old: tuple[float, ...] | None) -> bool:
    return old is None or any(abs(a - b) > _MOVED for a, b in zip(new, old, strict=True))
