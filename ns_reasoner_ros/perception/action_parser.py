"""Scenes go in, and updates for the World come out. It is causal: it never waits for a later frame."""

import math
from collections.abc import Callable, Sequence
from typing import Protocol

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.perception.actions import body, handling, switching
from ns_reasoner_ros.perception.actions.implied_entities import ImpliedEntities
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

VERBS = handling.VERBS | switching.VERBS | body.VERBS | RELATIONS | {PRESENT, OUT_OF_VIEW}

_RELATION_LINGER_SEC = 1.2
_MOVED = 0.02


class LearnedRun(Protocol):
    """Learned networks along one run of scenes. They answer for their verbs and predicates."""

    verbs: frozenset[str]
    predicates: frozenset[str]

    def update(self, scene: Scene) -> Scene:
        """The scene, with learned relations in the place of the rules' own."""

    def interrupt(self) -> None:
        """Frames were missed, so what follows has no past."""

    def merge(
        self, by_rules: Sequence[Fact], *, with_going: bool
    ) -> tuple[tuple[Fact, ...], tuple[str, ...]]:
        """The rules' news with the networks' own, and the ids of the facts that they retract."""


LearnedRunStarter = Callable[[Ledger], LearnedRun]
"""Starts a run, which records its facts in the given ledger."""


class ActionParser:
    """Turns one camera's scenes into actions, states and relations."""

    def __init__(
        self, settings: ActionSettings, token: str = "", *, start_learned: LearnedRunStarter | None = None
    ) -> None:
        """`token` goes into every id, so that a restarted parser does not overwrite its earlier facts."""
        if settings.uses_networks and start_learned is None:
            raise ReasonerError(
                "actions.trained_model or actions.learned is set, but this action parser was given no "
                "networks. Pass `start_learned=observing.learned_starter(settings)`."
            )
        self._settings = settings
        self._token = token
        self._start_learned = start_learned
        self._scene_run: str | None = None

    def _start(self, scene_run: str) -> None:
        self._scene_run = scene_run
        self._run = scene_run + self._token
        prefix = f"{self._run}-" if self._run else ""
        self._ledger = Ledger(prefix, self._settings.min_confidence)
        self._implied = ImpliedEntities(self._ledger, prefix)
        self._handling = handling.Handling(self._ledger, self._implied)
        self._switching = switching.Switching(self._ledger, self._implied)
        self._bodies = body.BodyActions(self._ledger, self._implied)
        learned_ledger = Ledger(f"{prefix}learned-", self._settings.min_confidence)
        self._learned = self._start_learned(learned_ledger) if self._start_learned else None
        self._verbs = VERBS | self._learned.verbs | self._learned.predicates if self._learned else VERBS
        self._stamp = self._resent_at = -math.inf
        self._watching_since: float | None = None
        self._entities: dict[str, Entity] = {}
        self._boxes: dict[str, Box] = {}
        self._offset: tuple[float, float] | None = None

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
            entities = tuple(self._implied.entities.values())
            return Update(
                scene.camera,
                self._run,
                scene.stamp,
                None,
                looked_for,
                entities,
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
        states = [(person.entity.id, PRESENT, person.present, person.since) for person in scene.persons]
        states += [(person.entity.id, OUT_OF_VIEW, person.is_hidden, scene.stamp) for person in scene.persons]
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
        for relation in scene.relations:
            if relation.predicate != "holding":  # Handling knows better when that starts and ends.
                claim = Claim(
                    FactKind.RELATION,
                    relation.subject,
                    relation.predicate,
                    relation.object,
                    relation.confidence,
                )
                self._ledger.sustain(claim, scene.stamp, linger_sec=_RELATION_LINGER_SEC)

    def _entity_news(self, scene: Scene, resend: bool) -> tuple[Entity, ...]:
        entities = [person.entity for person in scene.persons] + [thing.entity for thing in scene.things]
        entities += self._implied.entities.values()
        known, self._entities = self._entities, {entity.id: entity for entity in entities}
        return tuple(entity for entity in entities if resend or known.get(entity.id) != entity)

    def _sighting_news(self, scene: Scene) -> tuple[Sighting, ...]:
        boxes = {person.entity.id: person.box for person in scene.persons if person.present}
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
