"""What a written description may have recorded in other words than a question's."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.inflection import known_verbs
from ns_reasoner_ros.reasoning.narration import tell
from ns_reasoner_ros.reasoning.operations.stored_events import (
    PART_OF,
    arrivals,
    done_by,
    events_at,
    stored,
    through_roles,
    united,
)
from ns_reasoner_ros.reasoning.search import Search
from ns_reasoner_ros.reasoning.values import LIKELY, LOOSE_CONFIDENCE, Doubt, Events
from ns_reasoner_ros.reasoning.words import BE, main_word, role_names, verb_entry, word_meanings


class LooseSearch:
    """Whoever wrote "place the cover" may have meant what is now asked about as installing it."""

    def __init__(self, context: Context, search: Search) -> None:
        self._context, self._verb, self._entry = context, search.verb, verb_entry(search.verb)
        self._subjects, self._objects, self._at_end = search.subjects, search.objects, search.at_end

    def same_in_effect(self) -> Events:
        """Near enough for a "yes". What she "is carrying" is what she holds."""
        lasting = self._entry.perhaps if self._entry.lasting else ()
        found = self._fitting(self._named(*_with_other_particle(self._verb), *lasting))
        return found.but(p=found.p * LOOSE_CONFIDENCE)

    def vagueness(self) -> Doubt | None:
        """That the bread was cut does not rule out that it was sliced."""
        akin = self._named(*self._entry.loosely) if not self._entry.changes else self._named()
        found = self._fitting(self._named("do") if self._is_an_idiom() else united(self._wider(), akin))
        if found.best < LIKELY:
            return None
        told = tell(self._context, int(found.rows[found.p.argmax()]))
        return Doubt(Cause.NOT_LOOKED_FOR, f'{told}, but not whether that was to "{self._verb}"')

    def _is_an_idiom(self) -> bool:
        """A verb with a particle may mean anything: nothing says what it is to "knock off" a machine."""
        match = self._context.glossary.verb(self._verb)
        is_unknown = " " in self._verb and self._verb not in known_verbs() and not self._verb.startswith(BE)
        return is_unknown and not (match.direct or match.through_role or match.with_preposition)

    def widened(self, found: Events) -> Events:
        context, verb, entry = self._context, self._verb, self._entry
        done = self._named(verb)
        if entry.spreads:
            # To brush the dough with oil is to brush oil on it.
            found = united(self._fitting(through_roles(context, done, role_names("with"))), found)
        bare = _with_other_particle(verb)
        others = [*bare, *(other for word in (verb, *bare) for other in verb_entry(word).loosely)]
        others += entry.perhaps if context.looser else ()
        others += () if entry.changes else (verb.partition(" ")[0],)
        found = united(found, self._fitting(self._named(*others)))
        if not entry.changes:
            # To tighten a bolt on the engine is to tighten the engine.
            found = united(found, self._fitting(through_roles(context, done, PART_OF)))
        if len(found.rows):
            return found
        return next(
            (events for events in map(self._fitting, self._last_resorts()) if len(events.rows)), found
        )

    def _last_resorts(self) -> Iterator[Events]:
        context, verb, main = self._context, self._verb, main_word("verbs", self._verb)
        if verb.startswith("re") and main not in word_meanings().verbs:
            once = verb.removeprefix("re").lstrip()
            done = self._fitting(self._named(once, *verb_entry(once).loosely))
            yield done.take(context.starts(done.rows) > context.starts(done.rows).min(initial=np.inf))
            if context.looser:  # What was taken off is "reattached" the first time that it is seen attached.
                yield done
        if verb in (BE + "on", BE + "in"):
            yield arrivals(context, verb.removeprefix(BE), at_end=self._at_end)
        if main == "take":
            given = through_roles(context, self._named("give"), ("to",))
            yield given.but(subjects=given.objects, objects=context.columns.object[given.rows])
        if main == "hold":
            # Whatever something is done with, or done to by hand, is held meanwhile.
            yield through_roles(context, self._named("do"), role_names("with"))
            yield self._named("use")
        yield self._wider()
        if context.looser and not self._entry.changes:
            yield through_roles(context, self._named(verb, *self._entry.loosely), context.columns.roles)

    def _wider(self) -> Events:
        """Facts recorded under a verb that includes this one, and not under another that it includes."""
        wider, predicates = _wider_verbs(self._verb), self._context.glossary.predicates
        numbers = [
            number
            for number, (_, word) in enumerate(predicates)
            if wider and main_word("verbs", word) in wider
        ]
        return events_at(self._context, self._context.rows(numbers, at_end=self._at_end))

    def _named(self, *verbs: str) -> Events:
        found = events_at(self._context, self._context.rows(()))
        for verb in verbs:
            found = united(found, stored(self._context, verb, at_end=self._at_end))
        return found

    def _fitting(self, events: Events) -> Events:
        if not len(events.rows):
            return events
        return done_by(self._context, events, self._subjects).done_to(self._objects)


@lru_cache(maxsize=1024)
def _with_other_particle(verb: str) -> tuple[str, ...]:
    """To chop up is to chop, and to pull out is to pull, but to take off is not to take."""
    if main_word("verbs", verb) not in word_meanings().verbs and verb.endswith((" up", " down")):
        return (verb.rpartition(" ")[0],)
    longer = () if " " in verb or verb_entry(verb).changes else (f"{verb} out", f"{verb} off")
    return tuple(phrase for phrase in longer if not verb_entry(phrase).changes)


@lru_cache(maxsize=1024)
def _wider_verbs(verb: str) -> frozenset[str]:
    if verb_entry(verb).changes or verb_entry(verb).lasting:
        return frozenset()
    names = {verb, main_word("verbs", verb), *_with_other_particle(verb)}
    entries = word_meanings().verbs.items()
    return frozenset(
        word for word, entry in entries if not entry.lasting and not names.isdisjoint(entry.includes)
    )
