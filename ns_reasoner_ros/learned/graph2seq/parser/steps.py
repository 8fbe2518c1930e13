"""A program as the decoder's row of tokens. Each fills a typed slot, so any finished row is well typed."""

import inspect
import json
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, Literal, NamedTuple, get_args, get_origin

import ns_reasoner_ros.reasoning.operations  # noqa: F401 (registers them)
from ns_reasoner_ros.language.tense import in_tense
from ns_reasoner_ros.reasoning.program import Argument, Program
from ns_reasoner_ros.reasoning.registry import OPERATIONS
from ns_reasoner_ros.reasoning.window import Window

REFUSE, NOW, AS_WRITTEN = "refuse", "now", "as written"
"""The first token. `NOW` stands for every `present` that the tense calls for."""

COPIED_KINDS = ("noun", "name", "verb", "value", "key", "state", "relation", "role", "mark", "word", "number")
_KIND_OF_WORD = {
    "things": "noun",
    "named": "name",
    "events": "verb",
    "ongoing": "verb",
    "in_state": "state",
    "relate": "relation",
    "relate_all": "relation",
    "role": "role",
    "fillers": "role",
    "since_mark": "mark",
    "until_mark": "mark",
}


class Slot(NamedTuple):
    """A place in a program that the next token fills, with its type."""

    name: str
    kind: str
    wanted: Any = None
    place: int = 0
    """Which argument it is."""


class Step(NamedTuple):
    """A slot and the token that fills it."""

    slot: Slot
    token: str


OPENING = Slot("opening", "opening")
_ROOT = Slot("question", "operation")


def token_of(kind: str, meaning: object) -> str:
    """An operation or a literal as the decoder's token."""
    whole = int(meaning) if isinstance(meaning, float) and meaning.is_integer() else meaning
    return f"{kind} {json.dumps(whole)}"


def _meaning_of(token: str) -> Any:
    return json.loads(token.partition(" ")[2])


@cache
def _slots_of(op: str) -> tuple[Slot, ...]:
    """Words come before sub-programs, as adjectives come before their noun. What is optional comes last."""
    if op == "having":  # One word, "red", gives both the key and the value.
        return Slot("having.value", "value", place=1), Slot("having.things", *_typed(op, 0))
    parameters = OPERATIONS[op].parameters
    slots = [Slot(f"{op}.{parameter.name}", *_typed(op, place)) for place, parameter in enumerate(parameters)]
    slots.sort(
        key=lambda slot: (
            parameters[slot.place].default is not inspect.Parameter.empty,
            slot.kind == "operation",
        )
    )
    scoped = [_ROOT._replace(place=len(parameters))] if OPERATIONS[op].result is Window else []
    return (*slots, *scoped)


def _typed(op: str, place: int) -> tuple[str, Any, int]:
    parameter = OPERATIONS[op].parameters[place]
    wanted = parameter.annotation
    if wanted is str:
        return _KIND_OF_WORD.get(op, "key" if parameter.name == "key" else "word"), wanted, place
    if wanted in (int, float):
        return "number", wanted, place
    return "choice" if get_origin(wanted) is Literal else "operation", wanted, place


def fits(token: str, slot: Slot) -> bool:
    """Whether the token has the type that the slot wants."""
    if slot.kind == "opening":
        return token in (REFUSE, NOW, AS_WRITTEN)
    if not token.startswith(f"{slot.kind} "):
        return False
    meaning = _meaning_of(token)
    if slot.kind == "operation":
        return meaning in OPERATIONS and slot.wanted in (None, OPERATIONS[meaning].result)
    if slot.kind == "choice":
        return meaning in get_args(slot.wanted)
    return slot.wanted is not int or isinstance(meaning, int)


def slots_after(step: Step) -> Sequence[Slot]:
    """Those that its token opens, in the order in which they are filled."""
    if step.slot.kind == "opening":
        return () if step.token == REFUSE else (_ROOT,)
    return _slots_of(_meaning_of(step.token)) if step.slot.kind == "operation" else ()


def steps_of(program: Program | None) -> list[Step]:
    """None is a refusal."""
    if program is None:
        return [Step(OPENING, REFUSE)]
    bare = _untensed(program)
    if bare != program and in_tense(bare, present=True) == program:
        return [Step(OPENING, NOW), *_steps(bare, _ROOT)]
    return [Step(OPENING, AS_WRITTEN), *_steps(program, _ROOT)]


def _untensed(program: Program) -> Program:
    return _untensed(program.child()) if program.op == "present" else program.map(_untensed)


def _defaults(op: str) -> list[Any]:
    return [parameter.default for parameter in OPERATIONS[op].parameters]


def _steps(program: Program, slot: Slot) -> Iterator[Step]:
    yield Step(slot, token_of("operation", program.op))
    args = (*program.args, *_defaults(program.op)[len(program.args) :])
    for inner in _slots_of(program.op):
        if isinstance(arg := args[inner.place], Program):
            yield from _steps(arg, inner)
        else:
            yield Step(inner, token_of(inner.kind, args[1:] if inner.kind == "value" else arg))


def program_of(tokens: Sequence[str]) -> Program | None:
    """The program that a row of tokens spells, or None for a refusal."""
    if tokens[0] == REFUSE:
        return None
    program = _program(iter(tokens[1:]))
    return in_tense(program, present=True) if tokens[0] == NOW else program


def _program(tokens: Iterator[str]) -> Program:
    op = _meaning_of(next(tokens))
    filled: dict[int, Argument] = {}
    for slot in _slots_of(op):
        if slot.kind == "value":
            filled[1], filled[2] = _meaning_of(next(tokens))
        else:
            filled[slot.place] = _program(tokens) if slot.kind == "operation" else _meaning_of(next(tokens))
    args = [filled[place] for place in sorted(filled)]
    return Program(op, tuple(args[:-1] if args[-1:] == _defaults(op)[-1:] else args))
