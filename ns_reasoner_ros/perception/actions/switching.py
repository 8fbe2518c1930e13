"""What is opened, closed, turned on and turned off, and its state at every moment."""

from dataclasses import dataclass, field

from ns_reasoner_ros.perception.actions.implied_entities import ImpliedEntities
from ns_reasoner_ros.perception.actions.ledger import Claim, Ledger, action
from ns_reasoner_ros.perception.scene import FOUND_OPEN, Change, Condition, Scene
from ns_reasoner_ros.world.facts import Fact, FactKind

_OPENNESS, _POWER = ("open", "closed"), ("on", "off")
_LEAVES = {"open": _OPENNESS, "close": _OPENNESS[::-1], "turn on": _POWER, "turn off": _POWER[::-1]}
"""The state that each verb brings about, and the one that it ends."""
VERBS = frozenset({*_LEAVES, *_OPENNESS})

_USUALLY_OPEN = 0.25


@dataclass
class _State:
    odds: dict[str, float]
    """The probability of each of its two states."""
    since: float
    is_guess: bool = True
    """From one picture or none, so the first change that is seen says better how it was."""
    facts: dict[str, Fact] = field(default_factory=dict)


class Switching:
    """Records opening, closing and switching, and the states that they leave."""

    def __init__(self, ledger: Ledger, implied: ImpliedEntities) -> None:
        self._ledger, self._implied = ledger, implied
        self._states: dict[str, _State] = {}

    def update(self, scene: Scene) -> None:
        for thing in scene.things:
            name, state = thing.entity.id, self._states.get(thing.entity.id)
            if thing.condition is Condition.GONE or "opens" not in thing.traits:
                if state and (state.is_guess or thing.condition is Condition.GONE):
                    self._drop(name, retract=thing.condition is not Condition.GONE)
            elif FOUND_OPEN in thing.cues:
                self._begin(name, _OPENNESS, thing.cues[FOUND_OPEN], scene.stamp)
            elif state is None or (state.is_guess and "open" in thing.cues):
                # One picture says less than a change does, and most things that open are closed.
                chance = 0.05 + 0.85 * thing.cues["open"] ** 1.5 if "open" in thing.cues else _USUALLY_OPEN
                self._guess(name, _OPENNESS, chance, state.since if state else thing.since)
        known = {thing.entity.id for thing in scene.things} | {
            entity.id for entity in self._implied.entities.values()
        }
        if not scene.covered:
            self._states = {name: state for name, state in self._states.items() if name in known}
        for change in scene.changes:
            if change.verb in _LEAVES:
                self._switch(change)
            elif change.preposition == "in" and (state := self._states.get(change.place)) and state.is_guess:
                self._guess(change.place, _OPENNESS, 0.9 * change.certainty, state.since)
        for name, state in self._states.items():
            self._say(name, state, scene.stamp)

    def _switch(self, change: Change) -> None:
        name, (begun, ended) = self._implied.id_of(change.thing), _LEAVES[change.verb]
        actor, certainty = self._implied.actor(change)
        self._ledger.record(action(actor, change.verb, name, certainty), change.start, change.end)
        if change.certainty <= 0.5:
            return
        state = self._states.get(name)
        if state is None or state.is_guess:
            since = state.since if state else self._ledger.watching_since
            state = self._guess(name, (ended, begun), change.certainty, min(since, change.start))
            self._say(name, state, change.start)
        # Ajar is open, so a door is open from the start of opening to the end of closing.
        time = max(change.start if change.verb == "open" else change.end, state.since)
        self._begin(name, (begun, ended), change.certainty, time)

    def _begin(self, name: str, words: tuple[str, str], chance: float, time: float) -> None:
        for word in words:
            self._ledger.end(Claim(FactKind.STATE, name, word), time)
        self._states[name] = _State(dict(zip(words, (chance, 1 - chance), strict=True)), time, False)

    def _guess(self, name: str, words: tuple[str, str], chance: float, since: float) -> _State:
        self._drop(name, retract=True)
        self._states[name] = _State(dict(zip(words, (chance, 1 - chance), strict=True)), since)
        return self._states[name]

    def _drop(self, name: str, *, retract: bool) -> None:
        state = self._states.pop(name, None)
        for fact in state.facts.values() if state and retract else ():
            self._ledger.retract(fact)

    def _say(self, name: str, state: _State, now: float) -> None:
        for word, chance in state.odds.items():
            if fact := self._ledger.sustain(
                Claim(FactKind.STATE, name, word, None, chance), now, start=state.since
            ):
                state.facts[word] = fact
