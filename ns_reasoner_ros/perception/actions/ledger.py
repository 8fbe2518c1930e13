"""The facts that the action parser has made, and which of them the World has yet to hear."""

import math
from collections import deque
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import count

from ns_reasoner_ros.world.facts import Fact, FactKind

_RECENT_FACTS = 2000


@dataclass(frozen=True)
class Claim:
    """A fact without its id and times."""

    kind: FactKind
    subject: str
    predicate: str
    object: str | None = None
    confidence: float = 1.0
    roles: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def key(self) -> Hashable:
        return self.kind, self.subject, self.predicate, self.object


def action(subject: str, verb: str, thing: str | None, confidence: float, **roles: str | None) -> Claim:
    """The claim that `subject` did `verb`. A role's name may end in an underscore, as `from_` must."""
    known = {role.rstrip("_"): (entity,) for role, entity in roles.items() if entity}
    return Claim(FactKind.ACTION, subject, verb, thing, confidence, known)


class Ledger:
    """Gives facts their ids and times, and keeps those that are going on or not yet sent."""

    def __init__(self, id_prefix: str, min_confidence: float) -> None:
        self._ids = (f"{id_prefix}fact{number}" for number in count(1))
        self._min_confidence = min_confidence
        self.watching_since = -math.inf
        """An action's estimated start is never put before this."""
        self._going: dict[Hashable, Fact] = {}
        self._ends: dict[Hashable, tuple[float, float]] = {}
        """For each going fact, when it last held and how long it may lapse."""
        self._news: dict[str, Fact] = {}
        self._retracted: list[str] = []
        self._recent: deque[Fact] = deque(maxlen=_RECENT_FACTS)

    @property
    def going(self) -> Iterable[Fact]:
        return self._going.values()

    def record(self, claim: Claim, start: float, end: float | None) -> Fact | None:
        if claim.confidence < self._min_confidence:
            return None
        if claim.kind is FactKind.ACTION:
            start = max(start, self.watching_since)
        fact = Fact(
            next(self._ids),
            claim.kind,
            claim.subject,
            claim.predicate,
            claim.object,
            claim.roles,
            start,
            None if end is None else max(start, end),
            round(claim.confidence, 2),
            "camera",
        )
        return self.revise(fact)

    def revise(self, fact: Fact) -> Fact:
        self._news[fact.id] = fact
        self._recent.append(fact)
        return fact

    def retract(self, fact: Fact) -> None:
        for key in [key for key, going in self._going.items() if going.id == fact.id]:
            del self._going[key], self._ends[key]
        self._news.pop(fact.id, None)
        self._retracted.append(fact.id)

    def retract_entity(self, entity_id: str) -> None:
        """With what has lately been said of it."""
        for fact in {kept.id: kept for kept in (*self._recent, *self.going)}.values():
            if entity_id in fact.participants:
                self.retract(fact)
        self._retracted.append(entity_id)

    def sustain(
        self, claim: Claim, now: float, *, start: float | None = None, linger_sec: float = 0.0
    ) -> Fact | None:
        """Say that something holds now. It ends when it goes unsaid for longer than `linger_sec`."""
        fact = self._going.get(claim.key)
        if fact and fact.confidence < 0.5 <= claim.confidence:
            # Earlier doubtful signs must not lend their start to what is now believed.
            self._end(claim.key, self._ends[claim.key][0])
            fact = None
        if fact is None:
            fact = self.record(claim, now if start is None else start, None)
        elif claim.confidence >= fact.confidence + 0.05:
            fact = self.revise(replace(fact, confidence=round(claim.confidence, 2)))
        if fact:
            self._going[claim.key] = fact
            self._ends[claim.key] = (now, linger_sec)
        return fact

    def end(self, claim: Claim, time: float) -> None:
        """End a going fact at a time that is known better than when it was last said."""
        self._end(claim.key, time)

    def expire(self, now: float) -> None:
        for key, (held_at, linger_sec) in list(self._ends.items()):
            if now - held_at > linger_sec:
                self._end(key, held_at)

    def end_activity(self) -> None:
        """End all but the states, because the camera cannot see whether it goes on."""
        for key, fact in list(self._going.items()):
            if fact.kind is not FactKind.STATE:
                self._end(key, self._ends[key][0])

    def take_news(self, *, with_going: bool) -> tuple[tuple[Fact, ...], tuple[str, ...]]:
        """The facts changed, and the ids retracted, since the last call."""
        facts = {fact.id: fact for fact in self.going if with_going} | self._news
        retracted = tuple(self._retracted)
        self._news, self._retracted = {}, []
        return tuple(facts.values()), retracted

    def _end(self, key: Hashable, time: float) -> None:
        if fact := self._going.pop(key, None):
            del self._ends[key]
            self.revise(replace(fact, end=max(time, fact.start or 0.0)))
