"""The table of operations, its description, and the type check. An operation's signature is its type."""

import inspect
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, Literal, TypeVar, get_args, get_origin

from ns_reasoner_ros.reasoning.program import Argument, Program, ProgramError
from ns_reasoner_ros.reasoning.window import Window

_Function = TypeVar("_Function", bound=Callable[..., Any])


@dataclass(frozen=True, slots=True)
class Operation:
    """One registered operation."""

    function: Callable[..., Any]
    english: str | Callable[..., str]
    """A template over the arguments, or a function of the style and the arguments: see `english.py`."""
    parameters: tuple[inspect.Parameter, ...]
    result: type
    weighs_doubt: bool
    """Whether it decides for itself what its arguments' doubts mean. Otherwise they pass to its result."""


OPERATIONS: dict[str, Operation] = {}


def operation(
    english: str | Callable[..., str], *, weighs_doubt: bool = False
) -> Callable[[_Function], _Function]:
    """Register a function of a `Context` and typed arguments, under its own name.

    One that returns a `Window` takes a `Window` in place of the context, and narrows it. In a program
    it has one more argument, last: the question to ask in that window.
    """

    def register(function: _Function) -> _Function:
        signature = inspect.signature(function)
        parameters = tuple(signature.parameters.values())[1:]
        entry = Operation(function, english, parameters, signature.return_annotation, weighs_doubt)
        OPERATIONS[function.__name__] = entry
        return function

    return register


@dataclass(frozen=True, slots=True)
class Description:
    """An operation, for someone who writes programs."""

    signature: str
    meaning: str


def catalogue() -> dict[str, list[Description]]:
    """The registered operations by the type that they give, each in alphabetical order."""
    by_result: dict[str, list[Description]] = {}
    for name, entry in sorted(OPERATIONS.items()):
        by_result.setdefault(entry.result.__name__, []).append(_description(name, entry))
    return dict(sorted(by_result.items()))


def _description(name: str, entry: Operation) -> Description:
    """Its meaning is its docstring's first paragraph, or else the English that a trace has for it."""
    arguments = []
    for each in entry.parameters:
        kind = " or ".join(map(json.dumps, get_args(each.annotation))) or each.annotation.__name__
        default = "" if each.default is each.empty else f" = {json.dumps(each.default)}"
        arguments.append(f"{each.name}: {kind}{default}")
    if entry.result is Window:
        arguments.append("question")
    template = entry.english if isinstance(entry.english, str) else ""
    slots = [each.partition(":")[0] for each in arguments]
    english = re.sub(r"{(\d)[^}]*}", lambda slot: f"*{slots[int(slot[1])]}*", template)
    summary = " ".join((inspect.getdoc(entry.function) or "").partition("\n\n")[0].split())
    return Description(f"{name}({', '.join(arguments)})", summary or english)


def is_scope(program: Program) -> bool:
    """Whether the program's outermost operation narrows the window."""
    return program.op in OPERATIONS and OPERATIONS[program.op].result is Window


def check_types(program: Program) -> type:
    """The type of the program's result. Raises `ProgramError` at the first misfit."""
    while is_scope(program):
        if not program.args or not isinstance(program.args[-1], Program):
            raise ProgramError(f"{program.op} takes a program as its last argument.")
        _check_arguments(program.op, program.args[:-1])
        program = program.child(-1)
    return _type_of(program)


def _type_of(program: Program) -> type:
    if program.op not in OPERATIONS:
        near = get_close_matches(program.op, OPERATIONS, n=1)
        remedy = f"Did you mean {near[0]}?" if near else "See docs/reference/operations.md."
        raise ProgramError(f"There is no operation {program.op}. {remedy}")
    if is_scope(program):
        raise ProgramError(f"{program.op} sets the window, so it must be outermost.")
    _check_arguments(program.op, program.args)
    return OPERATIONS[program.op].result


def _check_arguments(op: str, args: tuple[Argument, ...]) -> None:
    parameters = OPERATIONS[op].parameters
    if len(args) > len(parameters) or (
        len(args) < len(parameters) and parameters[len(args)].default is inspect.Parameter.empty
    ):
        names = ", ".join(parameter.name for parameter in parameters)
        raise ProgramError(f"{op} takes ({names}), not {len(args)} arguments.")
    for arg, parameter in zip(args, parameters, strict=False):
        wanted = parameter.annotation
        given = _type_of(arg) if isinstance(arg, Program) else type(arg)
        if given is wanted or (wanted is float and given is int):
            if not isinstance(arg, str) or any(map(str.isalnum, arg)):
                continue
            raise ProgramError(f"{op} needs a word as {parameter.name}.")
        if get_origin(wanted) is not Literal:
            raise ProgramError(f"{op} needs {wanted.__name__} as {parameter.name}, not {given.__name__}.")
        if arg not in get_args(wanted):
            raise ProgramError(f"{op} needs one of {', '.join(get_args(wanted))} as {parameter.name}.")
