"""What was done in a world, in plain words: the common ground of labels and perception."""

from dataclasses import dataclass

from ns_reasoner_ros.reasoning.inflection import base_form, plain, singular
from ns_reasoner_ros.reasoning.words import main_word, verb_entry, word_meanings
from ns_reasoner_ros.world.facts import Entity, Fact, FactKind
from ns_reasoner_ros.world.snapshot import Snapshot


@dataclass(frozen=True)
class Deed:
    """An action with its entities looked up, and with both of its times."""

    actor: Entity
    verb: str
    thing: Entity | None
    start: float
    end: float
    confidence: float
    others: tuple[Entity, ...] = ()
    """The entities in its roles."""

    @property
    def noun(self) -> str | None:
        return plain(self.thing.label) if self.thing else None

    def overlap_sec(self, other: "Deed") -> float:
        """Negative for a gap."""
        return min(self.end, other.end) - max(self.start, other.start)


def main_verb(verb: str) -> str:
    """The one word that stands for a verb's forms and synonyms."""
    return main_word("verbs", base_form(plain(verb)))


def main_noun(noun: str) -> str:
    """The one word that stands for a noun's forms and synonyms."""
    return main_word("nouns", singular(plain(noun)))


def verb_covers(general: str, specific: str) -> bool:
    """Whether doing `specific` may be a way of doing `general`, as to carry is to hold."""
    entry = verb_entry(general)
    ways = map(main_verb, (general, *entry.includes, *entry.loosely))
    return bool(entry.scope) or main_verb(specific) in ways


def noun_covers(general: str, specific: str) -> bool:
    """Whether `specific` names a kind of `general`, as a chair is a seat."""
    wanted, seen, waiting = main_noun(specific), set(), [main_noun(general)]
    while waiting:
        noun = waiting.pop()
        if noun == "thing" or f" {wanted}".endswith(f" {noun}"):
            return True
        if noun not in seen and noun in word_meanings().nouns:
            seen.add(noun)
            waiting.extend(map(main_noun, word_meanings().nouns[noun].kinds))
    return False


def last_moment(snapshot: Snapshot) -> float:
    """The latest time that a fact or the coverage mentions."""
    times = [time for fact in snapshot.facts() for time in (fact.start, fact.end) if time is not None]
    return max([*times, *(span.end for span in snapshot.coverage.observed or ())], default=0.0)


def deeds_of(snapshot: Snapshot) -> list[Deed]:
    """Timed actions, and relations that name one ("sitting on") unless an action says the same."""
    end_of_world = last_moment(snapshot)
    entities = {entity.id: entity for entity in snapshot.entities()}

    def deed_of(fact: Fact) -> Deed:
        return Deed(
            entities[fact.subject],
            base_form(plain(fact.predicate)),
            None if fact.object is None else entities[fact.object],
            fact.start or 0.0,
            end_of_world if fact.end is None else fact.end,
            fact.confidence,
            tuple(entities[entity_id] for ids in fact.roles.values() for entity_id in ids),
        )

    timed = [fact for fact in snapshot.facts() if fact.start is not None and plain(fact.predicate)]
    deeds = [deed_of(fact) for fact in timed if fact.kind is FactKind.ACTION]
    for fact in timed:
        if fact.kind is FactKind.RELATION and plain(fact.predicate).split()[0].endswith("ing"):
            deed = deed_of(fact)
            same = (deed.actor, deed.verb, deed.thing)
            twins = (other for other in deeds if (other.actor, other.verb, other.thing) == same)
            if not any(twin.overlap_sec(deed) >= 0 for twin in twins):
                deeds.append(deed)
    return sorted(deeds, key=lambda deed: deed.start)
