"""Matching words against the wordings, a step at a time."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, NamedTuple

from ns_reasoner_ros.effects.models import ACTOR
from ns_reasoner_ros.effects.wording.templates import Branch
from ns_reasoner_ros.effects.wording.wordings import EDIT, Wordings
from ns_reasoner_ros.language.chart import Chart, Match
from ns_reasoner_ros.language.meanings import IT, OTHER, NotUnderstoodError, NounPhrase
from ns_reasoner_ros.reasoning.program import call

_SYMBOLS = {
    "property": "Property",
    "former": "Property",
    "quality": "Adjectives",
    "likeness": "Likeness",
    "key": "Key",
    "place": "Place",
}
MAX_READINGS = 8
_PASSIVE, _ACROSS_SENTENCES, _UNJOINED, _ANY_WORD = 2.0, 12.0, 3.0, 6.0
"""Costs, on the scale of the question grammar's."""
_STATEMENTS = ("state", "hold", "with", "release", "contain", "bear", "outside", "off", "open", "closed")
_UNSAID = Match(5.0, None, NounPhrase(IT))
_PASSIVE_MARKS = {"is", "are", "was", "were", "be", "been", "being", "get", "gets", "got"}


@dataclass(frozen=True, slots=True)
class Command:
    verb: str
    slots: Mapping[str, Any]
    """Each slot's meaning in the question grammar. The doer, where one is named, is under "actor"."""
    words: Mapping[str, tuple[str, ...]]
    """The words that fill each slot."""
    text: str
    ahead: tuple[NounPhrase, ...] = ()
    """What was named earlier in the sentence, for a later step: "it" may mean one of these."""

    @property
    def is_a_statement(self) -> bool:
        if self.verb == f"{EDIT}add":
            return self.text.startswith("there ")
        return self.verb.removeprefix(EDIT) in _STATEMENTS and self.verb.startswith(EDIT)

    @property
    def phrases(self) -> tuple[NounPhrase, ...]:
        return tuple(it for it in self.slots.values() if isinstance(it, NounPhrase))

    @property
    def denies_a_deed(self) -> bool:
        """As "nobody takes the cup" and "remove no cubes" do."""
        return not self.is_a_statement and any(it.quantifier == "no" for it in self.phrases)


class _Filled(NamedTuple):
    slot: str
    start: int
    end: int
    reading: Match


class _Match(NamedTuple):
    cost: float
    end: int
    verb: str
    filled: tuple[_Filled, ...]
    after_verb: Branch | None
    """Where "and the book on the table" may take up the wording again."""


class Parse:
    def __init__(
        self,
        words: list[str],
        chart: Chart,
        wordings: Wordings,
        stops: set[int],
        commas: set[int],
        terse: bool,
    ) -> None:
        self._words, self._chart, self._wordings = [*words, ""], chart, wordings
        self._stops, self._commas, self._terse = stops, commas, terse
        self._rests: dict[tuple[int, Branch | None], list[tuple[float, tuple[tuple[int, _Match], ...]]]] = {}
        self.reached = 0

    def commands(self) -> list[list[Command]]:
        found = []
        for _, matches in self._rest(0, None):
            try:
                found.append(self._in_order(matches, list(self._built(matches))))
            except NotUnderstoodError:
                continue
        return [each for each in found if each]

    def _built(self, matches: tuple[tuple[int, _Match], ...]) -> Iterator[Command]:
        doer: _Filled | None = None
        last_end = 0
        for start, match in matches:
            if any(last_end <= stop <= start for stop in self._stops):
                doer = None
            # In "Ana takes the cup and puts it down", she does both.
            doer, last_end = next((it for it in match.filled if it.slot == ACTOR), doer), match.end
            filled = {it.slot.strip(): it for it in (*match.filled, *filter(None, [doer]))}
            yield Command(
                match.verb,
                {slot: self._meaning(it) for slot, it in filled.items()},
                {slot: tuple(self._words[it.start : it.end]) for slot, it in filled.items()},
                " ".join(self._words[start : match.end]),
            )

    def _meaning(self, filled: _Filled) -> Any:
        """A question takes "any cube" and "one of the cubes" alike, but an order does not."""
        meaning, words = filled.reading.meaning(), self._words[filled.start : filled.end]
        if not isinstance(meaning, NounPhrase) or meaning.parts or meaning.quantifier not in ("", "all"):
            return meaning
        if words[:2] in (["one", "of"], ["either", "of"], ["any", "one"]):
            return replace(meaning, plural=False)
        if words[:1] in (["any"], ["anything"]) and meaning.count is None:
            return replace(meaning, plural=True, quantifier="all")
        if "other" in words[:3] and meaning.plural and meaning.count is None and "than" not in words:
            return replace(meaning, things=call(OTHER, meaning.things))
        if words[:1] == ["some"] and meaning.plural:
            raise NotUnderstoodError('"some" is no number')
        return meaning

    def _in_order(self, matches: tuple[tuple[int, _Match], ...], commands: list[Command]) -> list[Command]:
        """ "Close it after taking the cup" and "before closing it, take the cup" name the last step first."""
        last_end = 0
        for place, (start, match) in enumerate(matches):
            between = self._words[last_end:start]
            opens = place == 0 or last_end in self._stops or "then" in between or "and" in between
            if between[-1:] == ["after"] and not opens:
                later = commands[place - 1]
                commands[place - 1 : place + 1] = replace(commands[place], ahead=later.phrases), later
            elif between[-1:] == ["before"] and opens:
                commands[place : place + 2] = commands[place : place + 2][::-1]
            last_end = match.end
        return commands

    def _past_fillers(self, start: int) -> list[int]:
        places = [start]
        for at in places:
            # "Open it if it is closed" is no list of steps.
            if self._words[at] != "if" or at == 0 or at in self._stops or self._words[at - 1] == "and":
                places += [end for end in self._wordings.fillers.ends(self._words, at) if end not in places]
        return places

    def _rest(
        self, start: int, after_verb: Branch | None
    ) -> list[tuple[float, tuple[tuple[int, _Match], ...]]]:
        """The best ways to read all from `start` on."""
        if (start, after_verb) not in self._rests:
            found: list[tuple[float, tuple[tuple[int, _Match], ...]]] = []
            for at in self._past_fillers(start):
                if not self._words[at]:
                    found.append((0.0, ()))
                    continue
                joined = at > start or start == 0 or start in self._stops or start in self._commas
                if self._words[at] == "without" and not joined:
                    continue
                matches = list(self._clauses(at))
                if after_verb and joined:
                    gapped = self._follow(after_verb, at, 1.5, (), after_verb)
                    matches += [it for it in gapped if it.filled and it.filled[0].start == at]
                if self._terse and joined:
                    matches += self._into_slots(self._wordings.terse, at, 0, (), None)
                for match in matches:
                    cost = match.cost + (0.0 if joined else _UNJOINED) + 0.01 * (at - start)
                    rests = self._rest(match.end, match.after_verb)
                    found += [(cost + more, ((at, match), *rest)) for more, rest in rests]
            self._rests[start, after_verb] = sorted(found, key=lambda it: it[0])[:MAX_READINGS]
        return self._rests[start, after_verb]

    def _clauses(self, start: int) -> Iterator[_Match]:
        wordings, words = self._wordings, self._words
        yield from self._from_verb(start, 0, ())
        yield from self._into_slots(wordings.root, start, 0, (), None)
        for cost, subject in self._fillings(ACTOR, start):
            at = subject.end
            while True:
                yield from self._from_verb(at, cost, (subject,))
                if not _PASSIVE_MARKS.isdisjoint(words[subject.end : at]):
                    for branch in wordings.passive.get(words[at], ()):
                        for match in self._follow(branch, at + 1, cost + _PASSIVE, (), None, subject):
                            yield from chain([match], self._with_agent(match))
                if words[at] not in wordings.auxiliaries:
                    break
                at += 1

    def _with_agent(self, match: _Match) -> Iterator[_Match]:
        for cost, agent in self._fillings(ACTOR, match.end + 1) if self._words[match.end] == "by" else ():
            yield match._replace(cost=match.cost + cost, end=agent.end, filled=(*match.filled, agent))

    def _from_verb(self, at: int, cost: float, filled: tuple[_Filled, ...]) -> Iterator[_Match]:
        for branch in self._wordings.active.get(self._words[at], ()):
            yield from self._follow(branch, at + 1, cost, filled, None)

    def _fillings(self, slot: str, start: int) -> Iterator[tuple[float, _Filled]]:
        if slot.endswith(" ") and self._words[start - 1] in ("in", "inside"):
            # "Open the box and put the cup in", or "in there".
            yield _UNSAID.cost, _Filled(slot, start, start + (self._words[start] == "there"), _UNSAID)
        if not self._words[start]:
            return
        if slot == "word":
            readings: Mapping[int, Match] = {start + 1: Match(_ANY_WORD, None, self._words[start])}
        elif phrases := self._wordings.set_phrases.get(slot):
            readings = dict.fromkeys(phrases.ends(self._words, start), Match(0, None, None))
        else:
            readings = self._chart.starting(_SYMBOLS.get(slot, "Np"), start)
        for end, reading in list(readings.items()):
            crossed = sum(start < stop < end for stop in self._stops)
            yield reading.cost + crossed * _ACROSS_SENTENCES, _Filled(slot, start, end, reading)

    def _follow(
        self,
        branch: Branch,
        at: int,
        cost: float,
        filled: tuple[_Filled, ...],
        after_verb: Branch | None,
        fronted: _Filled | None = None,
    ) -> Iterator[_Match]:
        """`fronted` is a passive's subject, which fills the first slot without being there."""
        self.reached = max(self.reached, at)
        if following := branch.words.get(self._words[at]):
            crossed = _ACROSS_SENTENCES * (at in self._stops)
            yield from self._follow(following, at + 1, cost + crossed, filled, after_verb, fronted)
        if fronted:
            for slot, following in branch.slots.items():
                if slot not in _SYMBOLS and slot not in self._wordings.set_phrases:
                    yield from self._follow(following, at, cost, (fronted._replace(slot=slot),), None)
            return
        yield from (_Match(cost + more, at, verb, filled, after_verb) for verb, more in branch.verbs.items())
        first = all(it.slot == ACTOR for it in filled)
        crossed = _ACROSS_SENTENCES * (at in self._stops)
        yield from self._into_slots(branch, at, cost + crossed, filled, branch if first else after_verb)

    def _into_slots(
        self, branch: Branch, at: int, cost: float, filled: tuple[_Filled, ...], after_verb: Branch | None
    ) -> Iterator[_Match]:
        for slot, following in branch.slots.items():
            for more, filling in self._fillings(slot, at):
                yield from self._follow(following, filling.end, cost + more, (*filled, filling), after_verb)
