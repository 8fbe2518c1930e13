"""Runs the learned networks along one run of scenes."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from ns_reasoner_ros.learned.videoqa.features import ACTION_TICKS, streams_of
from ns_reasoner_ros.learned.videoqa.networks import Network
from ns_reasoner_ros.learned.videoqa.segments import Detection, Segments
from ns_reasoner_ros.learned.videoqa.ticks import Resampler, Tick
from ns_reasoner_ros.perception.actions.ledger import Ledger
from ns_reasoner_ros.perception.scene import Condition, Relation, Scene
from ns_reasoner_ros.world.facts import Fact, FactKind

_DEPARTED_TICKS = 12
"""What someone did often shows only once they have gone."""
_SUPPORTS = ("on", "in", "sitting on", "lying on")
_ROLES = {"take": "from", "put down": "on", "sit down": "on", "lie down": "on"}
_SUPPORT_SEC = 10.0


class LearnedParsers:
    """Puts learned relations and actions in the place of the rules' own, for the words that it knows."""

    def __init__(self, networks: Sequence[Network], ledger: Ledger) -> None:
        """`ledger` is for the learned actions alone."""
        self._relators = [network for network in networks if network.card.part == "relations"]
        self._localisers = [network for network in networks if network.card.part == "actions"]
        self.predicates = frozenset(label for network in self._relators for label in network.labels)
        self.verbs = frozenset(label for network in self._localisers for label in network.labels)
        self._ledger = ledger
        self._segments = Segments(ledger)
        self.interrupt()

    def interrupt(self) -> None:
        """Frames were missed, so what follows has no past."""
        self._segments.close()
        self._resampler = Resampler()
        self._ticks: deque[Tick] = deque(maxlen=ACTION_TICKS)
        self._relations: list[Relation] = []
        self._supports: dict[str, tuple[str, float]] = {}

    def update(self, scene: Scene) -> Scene:
        """Gives the scene with learned relations in the place of the rules' own."""
        for tick in self._resampler.update(scene):
            self._ticks.append(tick)
            self._parse(list(self._ticks), scene.stamp)
        for name in scene.retracted:
            self._forget(name)
        kept = (relation for relation in scene.relations if relation.predicate not in self.predicates)
        # The rules end a hold when its thing comes to rest, and a late detection would start another.
        resting = {thing.entity.id for thing in scene.things if thing.condition is Condition.AT_REST}
        ended = {("holding", name) for name in resting}
        learned = (found for found in self._relations if (found.predicate, found.object) not in ended)
        # Where two persons hold one thing, the rules believe the last.
        relations = (*kept, *sorted(learned, key=lambda relation: relation.confidence))
        self._supports = {
            name: seen for name, seen in self._supports.items() if scene.stamp - seen[1] < _SUPPORT_SEC
        }
        for relation in relations[::-1]:
            if relation.predicate in _SUPPORTS:
                self._supports[relation.subject] = relation.object, scene.stamp
        return replace(scene, relations=relations)

    def merge(
        self, by_rules: Sequence[Fact], *, with_going: bool
    ) -> tuple[tuple[Fact, ...], tuple[str, ...]]:
        """The rules' news, less the verbs that a network answers for, and its own; then retractions."""
        kept = [
            replace(fact, source="learned") if fact.predicate in self.predicates else fact
            for fact in by_rules
            if fact.kind is not FactKind.ACTION or fact.predicate not in self.verbs
        ]
        news, retracted = self._ledger.take_news(with_going=False)
        learned = {fact.id: fact for fact in (*(self._segments.going if with_going else ()), *news)}
        return (*kept, *(replace(fact, source="learned") for fact in learned.values())), retracted

    def _forget(self, thing: str) -> None:
        """It has turned out to be another one."""
        for tick in self._ticks:
            tick.things.pop(thing, None)
        self._relations = [relation for relation in self._relations if relation.object != thing]
        self._supports = {name: seen for name, seen in self._supports.items() if seen[0] != thing}
        self._segments.forget(thing)

    def _parse(self, ticks: list[Tick], now: float) -> None:
        self._relations, detections = [], list[Detection]()
        for person in dict.fromkeys(name for tick in ticks[-_DEPARTED_TICKS:] for name in tick.persons):
            streams = streams_of(ticks, person)
            for network in self._relators if person in ticks[-1].persons else ():
                self._relations += network.relations(ticks, person, streams)
            for network in self._localisers:
                detections += map(self._with_role, network.detections(ticks, person, streams))
        # The ticks that close a recording lie after its end.
        clipped = [
            replace(found, start=min(found.start, now), end=min(found.end, now)) for found in detections
        ]
        self._segments.update(clipped, ticks[-1].stamp)

    def _with_role(self, detection: Detection) -> Detection:
        """What it was taken from, or put or sat on."""
        claim = detection.claim
        role = _ROLES.get(claim.predicate)
        support, seen_at = self._supports.get(claim.object or claim.subject, ("", -math.inf))
        if role is None or seen_at < (detection.start - 2.0 if role == "from" else detection.start):
            return detection
        return replace(detection, claim=replace(claim, roles={role: (support,)}))
