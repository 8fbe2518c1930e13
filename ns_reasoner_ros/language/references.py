"""What "they", "it" and "the other cup" mean, where their own clause has not settled it."""

from ns_reasoner_ros.language.meanings import (
    ANYTHING,
    IT,
    ORDINAL,
    OTHER,
    OTHERS,
    THE_PERSON,
    THERE,
    THEY,
    NotUnderstoodError,
)
from ns_reasoner_ros.reasoning.program import Program, call
from ns_reasoner_ros.reasoning.words import main_word

_DESCRIPTIONS = ("having", "in_state", "extreme", "region", "relate", "nearest", "farthest")
_UNRESOLVED = {
    IT.op: 'I cannot tell what "it" refers to',
    OTHERS.op: 'I cannot tell what "the others" are',
    THERE.op: 'I cannot tell where "there" is',
    OTHER: 'I cannot tell what "other" is other than',
    ORDINAL: '"first" and "last" need something that was done',
}


def resolved(program: Program) -> Program:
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
