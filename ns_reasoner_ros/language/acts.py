"""A clause about something done, and the program that it becomes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from ns_reasoner_ros.language.meanings import (
    ANY_PERSON,
    ANYTHING,
    EVERY_THING,
    IT,
    ORDINAL,
    THERE,
    THEY,
    NounPhrase,
    compare,
    distribute,
)
from ns_reasoner_ros.reasoning.program import Program, call
from ns_reasoner_ros.reasoning.values import NotUnderstoodError
from ns_reasoner_ros.reasoning.words import BE, verb_entry, word_meanings

SAME_VERB = ""
"""Stands in for the main clause's verb: "take the cup before the box"."""
AGAIN = ("at least", 2)

_PUTTING_IF_PLACED = ("leave", "dump", "pop", "plonk", "plop", "rest", "stick")


@dataclass(frozen=True, slots=True)
class Timing:
    """When an act happened, relative to others."""

    order: str
    """ "before", "after", "during", "between" or "unless"."""
    anchors: tuple["Act", ...]
    adjacent: bool = False
    within_sec: float | None = None


class Act(NamedTuple):
    """A clause, complete or with one participant left to ask about."""

    verb: str
    subject: NounPhrase | None = None
    object: NounPhrase | None = None
    roles: tuple[tuple[str, NounPhrase], ...] = ()
    timings: tuple[Timing, ...] = ()
    present: bool = False
    passive: bool = False
    negated: bool = False
    stranded: str = ""
    """A preposition whose noun is elsewhere: "what did they cut it with"."""
    instrumental: bool = False
    """For "was used to cut", whose subject is what the cutting was done with."""
    ordinal: int | None = None
    lasting: str = ""
    quantifier: str = ""
    """Of its occasions: "any", "all", "each", "usually", or "ended" for when the last is over."""
    times: tuple[str, int] | None = None
    in_a_row: int = 0
    also: "Act | None" = None
    """A second clause about the same participants: "was opened and closed"."""
    extended: bool = False
    """For "the washing sequence", which runs from the first washing to the last."""

    def said_of(self, phrase: NounPhrase) -> "Act":
        """With the sentence's subject, which in a passive is not the doer."""
        if self.also:
            return self._replace(also=None).said_of(phrase)._replace(also=self.also.said_of(phrase))
        if not self.passive:
            return self._replace(subject=phrase)
        if self.stranded and (self.object or self.instrumental):
            return self._replace(roles=(*self.roles, (self.stranded, phrase)), stranded="")
        return self._replace(object=phrase)

    def with_object(self, phrase: NounPhrase) -> "Act":
        if self.object is None:
            return self._replace(verb=f"{self.verb} {self.stranded}".strip(), object=phrase, stranded="")
        if not self.stranded:
            raise NotUnderstoodError(f'"{self.verb}" has two objects')
        return self._replace(roles=(*self.roles, (self.stranded, phrase)), stranded="")

    def in_tense(self, tense: str, *, progressive: bool) -> "Act":
        """ "Is taking" and "holds" are about now; "takes" tells a story."""
        return self._replace(present=tense == "present" and (progressive or verb_entry(self.verb).lasting))

    def events(self, *, asking: bool = False) -> Program:
        """`asking` is for "what did they take right after", which grants that they took something."""
        if self.also:
            return call("after", self.also.events(), self._replace(also=None).events(), "object")
        if self.negated or self.times:
            raise NotUnderstoodError('I cannot use "not" or a number of times in that part of a question')
        if self.stranded:
            raise NotUnderstoodError(f'"{self.stranded}" lacks its noun')
        if self.object and self.object.things == IT and self.timings:
            # In "after opening the box, did they close it", the pronoun comes first once the clause is moved.
            (timing, *others), earlier = self.timings, self.timings[0].anchors[0]
            if earlier.object and earlier.object.things != IT:
                timing = replace(timing, anchors=(earlier._replace(object=self.object), *timing.anchors[1:]))
                return self._replace(object=earlier.object, timings=(timing, *others)).events(asking=asking)
        subject = self.subject.any if self.subject else ANYTHING
        obj, ordinal = (self.object.any if self.object else ANYTHING), self.ordinal
        if obj.op == ORDINAL:
            obj, ordinal = obj.child(), int(obj.args[1])  # type: ignore[arg-type]
        if subject.op == ORDINAL and verb_entry(self.verb).arrives:
            subject, ordinal = subject.child(), int(subject.args[1])  # type: ignore[arg-type]
        doer = ANY_PERSON if subject in (ANYTHING, THEY) else subject
        if self.verb == SAME_VERB:
            raise NotUnderstoodError("a verb is missing")
        if self.verb == "have" and self.subject and not self.subject.may_be_someone:
            raise NotUnderstoodError('I see what people "have", but not what things do')
        found = call("ongoing" if self.present else "events", self._verb(), subject, obj.replace(THEY, doer))
        for name, phrase in self.roles:
            for part in phrase.parts if phrase.conjunction == "and" else (phrase,):
                if part.things.op == ORDINAL:
                    ordinal = int(part.things.args[1])  # type: ignore[arg-type]
                    part = replace(part, things=part.things.child())
                found = _in_role(found, name, part)
        found = call("in_a_row", found, self.in_a_row) if self.in_a_row else found
        for timing in self.timings:
            found = (self._replace(ordinal=ordinal) if ordinal else self)._timed(found, timing, asking)
        found = pick(found, ordinal) if ordinal else found
        return call(self.lasting, found) if self.lasting else found

    def _verb(self) -> str:
        """To leave a cup on the shelf is not to leave a room."""
        is_placed = self.object and any(name not in ("with", "from", "through") for name, _ in self.roles)
        return "put down" if is_placed and self.verb in _PUTTING_IF_PLACED else self.verb

    def antecedent_for(self, later: "Act") -> NounPhrase | None:
        """What "it" is in a later step. In "put the tube in the box and close it", that is the box."""
        places = [phrase for name, phrase in self.roles if name in ("in", "from")]
        return places[-1] if places and verb_entry(later.verb).leaves else self.object

    def meaning_it(self, phrase: NounPhrase) -> tuple["Act", bool]:
        """With "it" as `phrase`, and whether "it" was the object."""
        itself = NounPhrase(phrase.things.child() if phrase.things.op == ORDINAL else phrase.things)
        subject, obj = (
            itself if phrase and phrase.things == IT else phrase for phrase in (self.subject, self.object)
        )
        roles = tuple((name, itself if phrase.things == IT else phrase) for name, phrase in self.roles)
        return self._replace(subject=subject, object=obj, roles=roles), obj is itself

    def anchor(self, other: "Act", order: str) -> tuple[Program, tuple[str, ...]]:
        """The events of a clause that this one is timed by, and the tie that its pronouns make."""
        if other.verb == SAME_VERB and verb_entry(self.verb).arrives and other.object:
            # "Did the spoon go in the sink before the knife?"
            other = other._replace(verb=self.verb, subject=other.object, object=self.object)
        if other.verb == SAME_VERB:
            obj = other.object or (self.object and NounPhrase(IT))
            other = other._replace(verb=self.verb, object=obj, passive=self.passive)
        if places := [role for role in self.roles if role[0] != "with"]:
            other = other._replace(
                roles=tuple(places[0] if role[1].things == THERE else role for role in other.roles)
            )
        inherits = other.subject is None and not other.passive
        tie = "none"
        is_asked = self.subject and self.subject.things == ANY_PERSON
        if (
            is_asked
            and self.object
            and self.object.things.op == "named"
            and self.object.may_be_someone
            and other.subject
            and other.subject.things == THEY
        ):
            other = other._replace(subject=self.object)  # "Who helped Edith after she fell?"
        elif self.subject and (inherits or (other.subject and other.subject.things == THEY)):
            other = other._replace(subject=self.subject)
            tie = "none" if self.subject.things.op == "named" else "subject"
        # "It" is what was acted on, or in "was it open before ..." what the clause is about.
        about = self.object if self.object and not self.verb.startswith(BE) else self.subject
        if about and about.things != IT and (about is self.object or self.verb.startswith(BE)):
            other, same_object = other.meaning_it(about)
            tie = "object" if same_object and about is self.object else tie
        every = other.quantifier == "all" or (other.object is not None and other.object.quantifier == "all")
        if other.times and other.times[0] == "equal" and order == "after":
            other = other._replace(ordinal=other.times[1], times=None)
        found = other._replace(present=self.present and other.present).events()
        if not other.ordinal and tie != "object" and order in ("before", "after"):
            if other.quantifier == "ended":
                found = call("last", found)
            elif order == "before" and (every or other.quantifier == "any" or self._leads_up_to(other)):
                found = call("first", found)
            elif every:
                found = call("last", found)
        return found, (() if tie == "none" else (tie,))

    def _leads_up_to(self, other: "Act") -> bool:
        """ "The last thing before the washing" comes before all of it, not before its last occasion."""
        return self.ordinal == -1 and not other.quantifier

    def _timed(self, found: Program, timing: Timing, asking: bool) -> Program:
        if timing.order == "between":
            earlier, later = timing.anchors
            later = later.meaning_it(earlier.object)[0] if earlier.object else later
            return call("between", found, *(self.anchor(each, "between")[0] for each in (earlier, later)))
        anchors, ties = self.anchor(timing.anchors[0], timing.order)
        op = timing.order
        if op == "during" and timing.anchors[0].extended:
            return call("throughout", found, anchors)
        if timing.adjacent and op in ("before", "after"):
            op = {"before": "last_before", "after": "next_after"}[op] if asking else f"right_{op}"
        found = call(op, found, anchors, *ties)
        return found if timing.within_sec is None else call("within", found, timing.within_sec)

    def truth(self) -> Program:
        if self.negated:
            return call("negate", self._replace(negated=False).truth())
        if self.also:
            return call("all_of", self._replace(also=None).truth(), self.also.truth())
        for slot in ("subject", "object"):
            if quantified := self._quantified(slot):
                return quantified
        if self.times == AGAIN and self.timings:
            # In "again after closing it", the earlier time lies outside the timing.
            return call("all_of", self._replace(timings=()).truth(), self._replace(times=None).truth())
        if self.times:
            return compare(self.times[0], call("times", self._replace(times=None).events()), self.times[1])
        each = [
            timing
            for timing in self.timings
            if self.quantifier == "each" or timing.anchors[0].quantifier == "each"
        ]
        if each and each[0].order != "between":
            rest = self._replace(timings=tuple(timing for timing in self.timings if timing is not each[0]))
            anchors, ties = self.anchor(each[0].anchors[0], "each")
            return call("every_time", rest.events(), each[0].order.replace("during", "when"), anchors, *ties)
        if self.quantifier == "usually":
            return compare("more", call("times", self.events()), 1)
        if self.quantifier == "each":
            raise NotUnderstoodError('"always" needs an occasion, such as "after opening the door"')
        if self.ordinal and self.object and not self.timings and not self.present:
            # "Did they take the cup first?" compares it with all else that they took.
            picked = self._replace(object=NounPhrase(EVERY_THING)).events()
            return call("exists", call("both", call("objects", picked), self.object.any))
        return call("happened", self.events())

    def _quantified(self, slot: str) -> Program | None:
        phrase: NounPhrase | None = getattr(self, slot)

        def about(part: NounPhrase) -> "Act":
            return self._replace(subject=part) if slot == "subject" else self._replace(object=part)

        if phrase is None:
            return None
        if phrase.conjunction == "and":
            return distribute(phrase, lambda part: about(part).truth())
        if not phrase.quantifier and (phrase.count is None or phrase.definite):
            return None
        events = about(NounPhrase(phrase.things)).events()
        if phrase.quantifier == "only":
            whoever = NounPhrase(ANY_PERSON if slot == "subject" else EVERY_THING)
            return call("every", call(f"{slot}s", about(whoever).events()), phrase.things)
        if phrase.quantifier == "no":
            return call("negate", call("happened", events))
        if phrase.quantifier == "all":
            return call("every", phrase.things, call(f"{slot}s", events))
        return compare(
            phrase.quantifier or "at least", call("count", call(f"{slot}s", events)), phrase.count or 0
        )

    def which(self, things: Program, *, as_subject: bool, single: bool = False) -> Program:
        """Those of `things` that fill the clause's gap, or that it is said of."""
        if self.negated:
            return call("without", things, self._replace(negated=False).which(things, as_subject=as_subject))
        if self.subject and self.subject.quantifier == "no":
            return self._replace(subject=NounPhrase(self.subject.things), negated=True).which(
                things, as_subject=as_subject
            )
        for rival in (timing.anchors[0] for timing in self.timings):
            named = rival.subject if as_subject and not self.passive else rival.object
            if rival.verb == SAME_VERB and named and things.op != ORDINAL:
                # "Who had it before Ana?" is not answered by Ana.
                things = call("without", things, named.any)
        if things.op == ORDINAL:
            ordinal = int(things.args[1])  # type: ignore[arg-type]
            return self._replace(ordinal=ordinal).which(things.child(), as_subject=as_subject)
        if self.also:
            rest = self._replace(also=None)
            return call("both", *(act.which(things, as_subject=as_subject) for act in (rest, self.also)))
        if self.times == AGAIN and self.timings:
            return self._replace(times=None).which(things, as_subject=as_subject, single=single)
        if self.times:
            bound, count = self.times
            return call(
                "so_often", self._replace(times=None).which(things, as_subject=as_subject), bound, count
            )
        state = self.verb.removeprefix(BE)
        if as_subject and state in word_meanings().states and self == Act(BE + state, present=True):
            # Facts alone would miss a state that is an attribute, or that an action left.
            return call("in_state", things, state)
        phrase = NounPhrase(things)
        if self.object and self.object.conjunction == "and":
            one, other = (
                self._replace(object=part).which(things, as_subject=as_subject) for part in self.object.parts
            )
            return call("both", one, other)
        if as_subject and not self.passive and self._is_done_with(phrase):
            found = call("fillers", self.asked(single), "with", things)
        elif as_subject and not self.passive:
            found = call("subjects", self._replace(subject=phrase).asked(single))
        elif self.stranded and (self.object or self.passive or self.instrumental):
            verb = self._replace(object=phrase, roles=((self.stranded, phrase),))._verb()
            found = call(
                "fillers", self._replace(verb=verb, stranded="").asked(single), self.stranded, things
            )
        elif (
            any(timing.adjacent for timing in self.timings)
            and things.op == "things"
            and not verb_entry(self.verb).scope
        ):
            # No tool was taken "right after", if something else was taken first.
            found = call("objects", self.with_object(NounPhrase(EVERY_THING)).asked(single))
            found = found if things == EVERY_THING else call("both", things, found)
        else:
            found = call("objects", self.with_object(phrase).asked(single))
        return call("most_often", found) if self.quantifier in ("usually", "each") else found

    def _is_done_with(self, phrase: NounPhrase) -> bool:
        """In "which spoon stirred the soup", somebody stirred it with the spoon."""
        is_action = not (self.present or self.verb.startswith(BE) or verb_entry(self.verb).lasting)
        return is_action and self.object is not None and phrase.is_tool

    def asked(self, single: bool) -> Program:
        """For a question that expects one answer, "before" and "after" mean the nearest in time."""
        found = self.events(asking=True)
        if single and found.op in ("during", "throughout") and verb_entry(self.verb).lasting:
            return Program("alongside", found.args)
        if single and found.op in ("before", "after") and self.quantifier == "each":
            return Program({"before": "last_before", "after": "next_after"}[found.op], found.args)
        ordered = found.op in ("before", "after", "last_before", "next_after", "between")
        return call("closest", found) if single and ordered and not self.quantifier else found


def _in_role(events: Program, role: str, phrase: NounPhrase) -> Program:
    """ "With one hand" is not with two."""
    if not phrase.count:
        return call("role", events, role, phrase.any)
    enough, more = (call("role", events, role, phrase.things, phrase.count + extra) for extra in (0, 1))
    if phrase.quantifier in ("less", "at most"):
        raise NotUnderstoodError(f'I cannot use "{phrase.quantifier}" in that part of a question')
    if phrase.quantifier == "equal" or (phrase.count == 1 and not phrase.quantifier):
        return call("other_events", enough, more)
    return more if phrase.quantifier == "more" else enough


def pick(events: Program, ordinal: int) -> Program:
    """The nth of some events. A negative ordinal counts from the last."""
    events = events.child() if events.op == "closest" else events
    if ordinal in (1, -1):
        return call("first" if ordinal == 1 else "last", events)
    return call("nth", events, ordinal)


Adjunct = Callable[[Act], Act]
