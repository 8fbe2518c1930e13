"""Entities that no track stands for: the floor, the lights, and someone who acted unseen."""

from ns_reasoner_ros.perception.actions.ledger import Claim, Ledger
from ns_reasoner_ros.perception.scene import FLOOR, LIGHT, Change
from ns_reasoner_ros.world.facts import PERSON, PRESENT, Entity, FactKind


class ImpliedEntities:
    """Makes each entity that has no track when the first fact needs it."""

    def __init__(self, ledger: Ledger, id_prefix: str) -> None:
        self._ledger, self._prefix = ledger, id_prefix
        self.entities: dict[str, Entity] = {}

    def id_of(self, name: str) -> str:
        """A track's id stays as it is."""
        return self._entity(name, name) if name in (FLOOR, LIGHT) else name

    def actor(self, change: Change) -> tuple[str, float]:
        """Who made a change, and how sure it is that they did."""
        if change.handler:
            return change.handler, change.certainty
        actor = self._entity("someone", PERSON)
        presence = Claim(FactKind.STATE, actor, PRESENT, None, max(change.certainty, 0.1))
        self._ledger.record(presence, change.start, change.end)
        return actor, change.certainty

    def _entity(self, name: str, label: str) -> str:
        return self.entities.setdefault(name, Entity(self._prefix + name, label, confidence=0.95)).id
