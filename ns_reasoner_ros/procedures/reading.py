"""From a procedure's English to the programs that find each of its steps."""

import math
import re
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

from ns_reasoner_ros.language.acts import AGAIN, Act
from ns_reasoner_ros.language.lexicon import Lexicon
from ns_reasoner_ros.language.meanings import ANY_PERSON, IT, THEY, NounPhrase
from ns_reasoner_ros.language.parse import Expected, parse
from ns_reasoner_ros.language.readings import Instruction
from ns_reasoner_ros.language.references import Afterwards, completed
from ns_reasoner_ros.language.tagging import is_english, is_known
from ns_reasoner_ros.procedures.procedure import Procedure, Step
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.reasoning.program import Program, ProgramError, call
from ns_reasoner_ros.reasoning.registry import check_types
from ns_reasoner_ros.reasoning.values import NotUnderstoodError
from ns_reasoner_ros.reasoning.words import BE, verb_entry

MAX_ORDERS = 1024
"""Of the ways in which one group can be partly done: ten steps in any order."""
_CROSS_REFERENCE = re.compile(r"\(see [^()]*\)", re.IGNORECASE)
_TIMES_SIGN = re.compile(
    r"\(?(?:(?<!\w)[x\N{MULTIPLICATION SIGN}] ?(\d+)|\b(\d+) ?[x\N{MULTIPLICATION SIGN}])\)?\.?$"
)
_NO_MORE = re.compile(
    r"\b(?:exactly|only|just) (?:once|twice|\w+ times?)\b|\b(?:once|twice|times) only\b", re.IGNORECASE
)
_WHOEVER_DOES_IT = ("operator", "worker")


@dataclass(frozen=True, eq=False)
class Part:
    """One thing to be done. "Take the cup and the book" has two."""

    step: Step
    program: Program
    times: int = 1
    lasts_sec: float = 0.0
    is_a_condition: bool = False
    """Whether it has only to hold at its turn, as "the box is closed" does."""
    probability: float = 1.0
    """That its words were read rightly."""
    different_things: int = 1
    """How many it must be done to, as in "tighten four screws"."""


class Stages(NamedTuple):
    """A procedure as the parts to look for."""

    stages: list[list[Part]]
    """In order. The parts of one stage may come in any order."""
    forbidden: list[list[Part]]
    """Each with the parts of one step."""


def read_stages(procedure: Procedure, lexicon: Lexicon, budget: Budget) -> Stages:
    """Raises `ReasonerError`, with the line, for a step that cannot be read."""
    reader, found = _Reader(procedure, lexicon, budget), Stages([], [])
    for group in procedure.contents.groups:
        read = [reader.read(step) for step in group]
        found.forbidden.extend(list(chain(*stages)) for stages, is_forbidden in read if is_forbidden)
        stages = [stage for stages, is_forbidden in read if not is_forbidden for stage in stages]
        limited = [part for part in chain(*stages) if _NO_MORE.search(part.step.text)]
        found.forbidden.extend([replace(part, times=part.times + 1)] for part in limited)
        if stages and not found.stages and (first := stages[0][0].step).within_sec:
            raise procedure.refusal(first, "the first step has none before it to count the time from")
        for stage in [list(chain(*stages))] if len(group) > 1 and stages else stages:
            if math.prod(part.times + 1 for part in stage) > MAX_ORDERS:
                raise procedure.refusal(stage[-1].step, "too many steps may come in any order; group them")
            found.stages.append(stage)
    found.forbidden.extend(list(chain(*reader.read(step)[0])) for step in procedure.contents.forbidden)
    return found


class _Reader:
    """Reads steps in turn, so that "it" can mean what an earlier one named."""

    def __init__(self, procedure: Procedure, lexicon: Lexicon, budget: Budget) -> None:
        self._procedure, self._lexicon, self._budget = procedure, lexicon, budget
        self._earlier: list[Act] = []

    def read(self, step: Step) -> tuple[list[list[Part]], bool]:
        """The step's stages, and whether its own words forbid it."""
        try:
            text = _TIMES_SIGN.sub(r"\1\2 times", _CROSS_REFERENCE.sub("", step.text).strip())
            reading = next(parse(text, self._lexicon, self._budget, Expected.INSTRUCTION))
            said = reading.meaning
            step = replace(
                step,
                is_optional=step.is_optional or said.is_optional,
                within_sec=step.within_sec or said.within_sec,
            )
            if step.times > 1 and len(said.acts) > 1:
                stages = [self._parts(step, said, act, 1) for act in said.acts]
                stages = [[replace(part) for part in stage] for stage in stages * step.times]
            else:
                stages = [self._parts(step, said, act, step.times) for act in said.acts]
        except (NotUnderstoodError, ProgramError) as error:
            raise self._procedure.refusal(step, str(error).removesuffix(".")) from error
        sure = reading.probability
        return [[replace(part, probability=sure) for part in stage] for stage in stages], said.is_forbidden

    def _parts(self, step: Step, said: Instruction, act: Act, times: int) -> list[Part]:
        verb = act.verb.split()[0]
        if not (is_known(verb, self._lexicon.phrases) or is_english(verb)):
            raise NotUnderstoodError(f'I cannot place the word "{verb}"; say it in other words')
        if act.negated:
            raise NotUnderstoodError('to forbid something, start the line with "Do not" or "Never"')
        if act.times and act.times[0] not in ("equal", "at least"):
            raise NotUnderstoodError("give the least number of times")
        if act.times and (said.is_forbidden or not (act.times == AGAIN and "again" in step.text.lower())):
            times *= act.times[1]
        act = self._with_pronouns_named(act._replace(times=None, present=False))
        self._earlier.append(act)
        is_joined = act.object and act.object.conjunction == "and"
        parts = []
        for thing in _members(act.object) if act.object and is_joined else [act.object]:
            if thing and (thing.quantifier not in ("", "equal", "at least") and thing.count is None):
                raise NotUnderstoodError("name each thing, or say how many")
            count = thing.count if thing and thing.count else 1
            if thing and thing.count and thing.quantifier in ("", "equal", "at least"):
                thing = replace(thing, definite=True)  # It is counted here, and not by the program.
            events = act._replace(object=thing).events()
            program = completed(events, ["did"], self._lexicon.phrases, Afterwards())
            check_types(program)
            is_a_condition = act.verb.startswith(BE)
            parts.append(
                Part(step, program, times * count, said.lasts_sec, is_a_condition, different_things=count)
            )
        return parts

    def _with_pronouns_named(self, act: Act) -> Act:
        unassigned = [word for word in _WHOEVER_DOES_IT if word not in self._lexicon.phrases.words]
        if act.subject and act.subject.things in (THEY, *(call("things", word) for word in unassigned)):
            act = act._replace(subject=NounPhrase(ANY_PERSON))
        earlier = self._earlier[::-1]
        if verb_entry(act.verb).leaves:  # "Close it" is about what was opened, not about what was taken out.
            earlier = [other for other in earlier if verb_entry(other.verb).leaves or other.roles] or earlier
        meant = next(filter(None, (other.antecedent_for(act) for other in earlier)), None)
        if meant and act.object and act.object.things in (IT, THEY):
            return act._replace(object=meant)  # With its number: "put them down" is each of them.
        return act.meaning_it(meant)[0] if meant else act


def _members(phrase: NounPhrase) -> list[NounPhrase]:
    if phrase.conjunction != "and":
        return [phrase]
    return [member for part in phrase.parts for member in _members(part)]
