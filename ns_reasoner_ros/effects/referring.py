"""Which entities a noun phrase means, after the steps so far."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, islice, product
from typing import NamedTuple

from ns_reasoner_ros.effects.models import ANIMATE
from ns_reasoner_ros.effects.naming import name_of
from ns_reasoner_ros.effects.results import RefusalError, Rollout
from ns_reasoner_ros.effects.simulator import Simulator
from ns_reasoner_ros.effects.supposed import supposed
from ns_reasoner_ros.language.meanings import (
    ANYTHING,
    EVERY_THING,
    IT,
    OTHER,
    OTHERS,
    THEY,
    NounPhrase,
)
from ns_reasoner_ros.language.references import resolved
from ns_reasoner_ros.language.tense import in_tense
from ns_reasoner_ros.reasoning.answer import Cause, Condition
from ns_reasoner_ros.reasoning.english import listed, none_of, phrase_of
from ns_reasoner_ros.reasoning.executor import Executor
from ns_reasoner_ros.reasoning.operations.things import BY_ID, SeveralFitError, the
from ns_reasoner_ros.reasoning.program import Program, call
from ns_reasoner_ros.reasoning.values import NoAnswerError, NotUnderstoodError, Things
from ns_reasoner_ros.world.facts import PRESENT, ROBOT

MAX_CHOICES = 24
"""How many of the things that a phrase may mean are tried."""

_CLEARLY_LIKELIER = 0.2
_MAX_NAMED = 4


class NothingFitsError(RefusalError):
    """Another reading of the sentence may yet find its things."""


class Choices(NamedTuple):
    """The groups of entities that a noun phrase may mean."""

    groups: list[tuple[str, ...]]
    """Each is one thing that the phrase may mean: some entities, all of which are meant."""
    ranked: bool = False
    """Whether the first that works is the one."""
    undecided: str = ""
    """For "the" among several, the question to ask back."""
    unsure: str = ""
    """What is assumed, if there may be more than were found."""
    p: float = 1.0


def by_ids(ids: tuple[str, ...]) -> Program:
    """A program that finds exactly these entities."""
    programs = [call("named", BY_ID + each) for each in ids]
    while len(programs) > 1:
        pairs = (programs[at : at + 2] for at in range(0, len(programs), 2))
        programs = [call("either", *pair) if pair[1:] else pair[0] for pair in pairs]
    return programs[0]


def _rewritten(program: Program, *, definite: bool) -> Program:
    """A robot acts on what it remembers, whether or not it is looking that way."""
    program = program.map(lambda child: _rewritten(child, definite=definite))
    if program.op == OTHER or (program.op == "the" and not definite):
        return program.child()
    return Program("remembered", program.args) if program.op == "present" else program


class Referrer:
    """Finds what noun phrases mean in one rollout."""

    def __init__(self, simulator: Simulator, rollout: Rollout) -> None:
        self._simulator, self._rollout, self._state = simulator, rollout, rollout.state
        self._executor: Executor | None = None

    def choices(self, phrase: NounPhrase, *, besides: tuple[str, ...] = ()) -> Choices:
        """`besides` is what "the others" are other than."""
        if phrase.conjunction:
            return self._joined(phrase)
        if phrase.things in (IT, THEY):
            return Choices(self._mentioned(phrase.things), ranked=True)
        if phrase.things == call("things", ROBOT):
            return Choices([(self._simulator.present.robot,)])
        if phrase.things == OTHERS or phrase.things.op == OTHER:
            besides = besides or next(iter(self._rollout.mentioned), ())
        things = self._things(EVERY_THING if phrase.things in (OTHERS, ANYTHING) else phrase.things)
        several = phrase.quantifier in ("all", "no") or (
            phrase.plural and (phrase.definite or not phrase.count)
        )
        if phrase.definite and not several and phrase.count is None:
            things = self._clearest(things)
        context = self._context().context
        found = {context.entity(number).id: things.p.item(number) for number in things.likely()}
        ids = [each for each in found if each in self._state.entities and each not in besides]
        if things.doubt and (things.doubt.total or not ids):
            raise NoAnswerError(things.doubt.reason, things.doubt.cause)
        if not ids and things.best > 0 and not found:
            reason = f"{phrase_of(things, 'the')} was seen with a confidence of only {things.best:.2f}"
            raise NoAnswerError(f"{reason}; look at it more closely", Cause.LOW_CONFIDENCE)
        p = min((found[each] for each in ids), default=1.0)
        if several and (ids or not phrase.definite):
            unsure = f"there are no more {phrase_of(things, 's')} than were seen" if things.doubt else ""
            return Choices([tuple(ids)], unsure=unsure, p=p)
        if len(ids) < (phrase.count or 1):
            reason = f"there are not {phrase.count} {phrase_of(things, 's')}" if ids else none_of(things)
            raise NothingFitsError(reason, Condition(f"there is {phrase_of(things, 'a')}", predicate=PRESENT))
        if phrase.quantifier not in ("", "equal", "only", "at least"):
            raise NotUnderstoodError(f'say how many, rather than "{phrase.quantifier}"')
        groups = list(islice(combinations(ids, phrase.count or 1), MAX_CHOICES + 1))
        if not phrase.definite or len(groups) == 1:
            return Choices(groups, p=p)
        names = listed([name_of(self._state, each) for each in ids[:_MAX_NAMED]], "or")
        return Choices(
            groups,
            undecided=f"there are {len(ids)} {phrase_of(things, 's')}; say which, such as {names}",
            p=p,
        )

    def primed(self, phrases: Iterable[NounPhrase]) -> Rollout:
        """The rollout, in which "it" may now mean what one of these plainly names."""
        named = []
        for phrase in phrases:
            with suppress(NoAnswerError):
                groups = self.choices(phrase).groups
                named += groups if len(groups) == 1 else []
        return replace(self._rollout, mentioned=(*named, *self._rollout.mentioned))

    def _joined(self, phrase: NounPhrase) -> Choices:
        first, second = phrase.parts
        if first.quantifier == "all" and not second.definite and second.plural:
            second = replace(second, quantifier="all")
        one, other = self.choices(first), self.choices(second)
        if phrase.conjunction == "or" and not (first.plural or first.quantifier):
            groups = one.groups + other.groups
        else:
            pairs = product(
                one.groups[: 1 if one.ranked else None], other.groups[: 1 if other.ranked else None]
            )
            groups = [tuple(dict.fromkeys(a + b)) for a, b in islice(pairs, MAX_CHOICES + 1)]
        return Choices(
            groups, False, one.undecided or other.undecided, one.unsure or other.unsure, min(one.p, other.p)
        )

    def _mentioned(self, pronoun: Program) -> list[tuple[str, ...]]:
        state, traits = self._state, self._simulator.traits
        groups = [
            group
            for group in self._rollout.mentioned
            if group and all(each in state.entities for each in group)
        ]
        persons = [
            group
            for group in groups
            if traits.has(state, group[0], ANIMATE) and group != (self._simulator.present.robot,)
        ]
        if pronoun == THEY:
            everyone: list[tuple[str, ...]] = [
                (each,)
                for each in state.entities
                if each != self._simulator.present.robot and traits.has(state, each, ANIMATE)
            ]
            groups = (
                persons or [group for group in groups if len(group) > 1] or everyone * (len(everyone) == 1)
            )
        else:
            groups = [group for group in groups if not traits.has(state, group[0], ANIMATE)] + persons
        if not groups:
            raise NotUnderstoodError(f'I cannot tell what "{pronoun.op}" refers to; name it')
        return groups

    def _context(self) -> Executor:
        if self._executor is None:
            present = self._simulator.present
            snapshot = supposed(present, self._rollout, self._simulator.library)
            self._executor = Executor(snapshot, present.context.window, present.context.budget)
        return self._executor

    def _things(self, program: Program) -> Things:
        if IT in program.walk():
            program = program.replace(IT, by_ids(self._mentioned(IT)[0]))
        program = in_tense(resolved(program.child() if program.op == OTHER else program), present=True)
        if "present(" not in program.text:
            program = call("present", program)
        try:
            found = self._context().evaluate(_rewritten(program, definite=True))
        except SeveralFitError:
            # "The cup on the table" is clear enough if only one of the tables has a cup.
            found = self._context().evaluate(_rewritten(program, definite=False))
        assert isinstance(found, Things)
        return found

    def _clearest(self, things: Things) -> Things:
        """The nearest of those "behind the box", or the one that looks far more like a door than the rest."""
        try:
            return the(self._context().context, things).but(doubt=things.doubt, program=things.program)
        except SeveralFitError:
            best, second = sorted(things.likely(), key=lambda number: -things.p[number])[:2]
            if things.p[best] - things.p[second] < _CLEARLY_LIKELIER:
                return things
            return things.only([best]).but(doubt=things.doubt, program=things.program)
