"""What "they", "it" and "the other cup" mean, where their own clause has not settled it."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ns_reasoner_ros.language.meanings import (
    ANYTHING,
    FINDERS,
    IT,
    ORDINAL,
    OTHER,
    OTHERS,
    THE_PERSON,
    THE_ROBOT,
    THERE,
    THEY,
    NounPhrase,
)
from ns_reasoner_ros.language.phrases import Phrases
from ns_reasoner_ros.language.tagging import is_known
from ns_reasoner_ros.language.tense import in_tense, is_past
from ns_reasoner_ros.reasoning.glossary import is_a
from ns_reasoner_ros.reasoning.inflection import base_form
from ns_reasoner_ros.reasoning.program import Program, call
from ns_reasoner_ros.reasoning.values import NotUnderstoodError
from ns_reasoner_ros.reasoning.words import main_word, verb_entry

HE_OR_SHE = frozenset(["he", "she", "him", "her", "his"])
PRONOUNS = HE_OR_SHE | {"it", "them", "they"}

_DESCRIPTIONS = ("having", "in_state", "extreme", "region", "relate", "nearest", "farthest")
_UNRESOLVED = {
    IT.op: 'I cannot tell what "it" refers to',
    OTHERS.op: 'I cannot tell what "the others" are',
    THERE.op: 'I cannot tell where "there" is',
    OTHER: 'I cannot tell what "other" is other than',
    ORDINAL: '"first" and "last" need something that was done',
}


class Afterwards(NamedTuple):
    """What a question needs to know of the steps that were supposed before it."""

    topic: Program | None = None
    """What "it" means, where the question does not say."""
    is_empty_handed: bool = False
    person: Program | None = None
    """Who "he" or "she" is."""
    mentioned: Sequence[tuple[str, Program]] = ()
    """The label of each thing that the steps named, and that thing: "the box" among several is that one."""
    added: str = ""
    """The label of all that they added, in the plural, if that is all that they did."""


def completed(program: Program, words: Sequence[str], phrases: Phrases, afterwards: Afterwards) -> Program:
    """A question's meaning as a program that can run."""
    if afterwards.person:
        program = program.replace(THEY, afterwards.person)
    if afterwards.topic:
        program = program.replace(IT, afterwards.topic)
        program = program.replace(THEY, afterwards.topic) if "they" in words else program
    for step in program.walk() if afterwards.mentioned else ():
        if step.op == "the" and step.child().op == "things":
            meant = {thing for label, thing in afterwards.mentioned if is_a(label, str(step.child().args[0]))}
            program = program.replace(step, call("the", meant.pop())) if len(meant) == 1 else program
    program = resolved(program)
    if "i" in words and "robot" not in words and is_past(words):
        program = program.replace(THE_ROBOT, call("speaker"))
    _check_new_verbs(program, [word for word in words if not is_known(word, phrases)])
    program = _with_recorded_placings(program, phrases.verbs)
    return in_tense(program, present=not is_past(words, "was" if "events(" in program.text else "is"))


def _with_recorded_placings(program: Program, recorded: Collection[str]) -> Program:
    """To pack a jar in a box is to put it there, in a world that records no packing."""
    for step in program.walk() if "put down" in recorded else ():
        if step.op == "events" and step.args[0] == "put away" and "put away" not in recorded:
            put = call("events", "put down", *step.args[1:])
            program = program.replace(step, call("role", put, "in", ANYTHING))
        if (
            step.op in ("role", "fillers")
            and step.args[1] in ("in", "on", "to")
            and step.child().op == "events"
        ):
            verb, *participants = step.child().args
            if verb_entry(str(verb)).places and main_word("verbs", str(verb)) not in recorded:
                placing = "send" if step.args[1] == "to" and "give" in recorded else "put down"
                program = program.replace(step.child(), call("events", placing, *participants))
    return program


def _check_new_verbs(program: Program, unknown: Sequence[str]) -> None:
    """A person may do what nobody has a word for, but "the cup resembles the jar" tells of no action."""
    for word in unknown:
        for step in program.walk():
            is_the_verb = step.op in FINDERS and str(step.args[0]).split()[0] == base_form(word)
            if is_the_verb and not NounPhrase(step.child(1)).may_be_someone:
                raise NotUnderstoodError(f'I cannot place the word "{word}"')


def resolved(program: Program) -> Program:
    """With no pronoun left, or it raises `NotUnderstoodError`."""
    program = program.replace(THEY, THE_PERSON)
    if not any(f"{op}(" in program.text for op in _UNRESOLVED):
        return program
    acted_on = {step.child(2) for step in program.walk() if step.op in ("events", "ongoing")} - {ANYTHING}
    if len(acted_on := {each for each in acted_on if IT not in each.walk()}) == 1:
        program = program.replace(IT, acted_on.pop())
    for step in program.walk():
        if step.op == OTHER and len(described := _descriptions(program, _noun_of(step))) == 1:
            program = program.replace(step, call("without", step.child(), described.pop()))
    for step in program.walk():
        if step.op in _UNRESOLVED:
            raise NotUnderstoodError(_UNRESOLVED[step.op])
    return program


def _noun_of(step: Program) -> str | None:
    """Of things that are only described, and not found in events."""
    if step.op == "things":
        return main_word("nouns", str(step.args[0]))
    return _noun_of(step.child()) if step.op in (*_DESCRIPTIONS, OTHER) else None


def _descriptions(program: Program, noun: str | None) -> set[Program]:
    if program.op in _DESCRIPTIONS and _noun_of(program) == noun and f"{OTHER}(" not in program.text:
        return {program}
    return {found for arg in program.args if isinstance(arg, Program) for found in _descriptions(arg, noun)}
