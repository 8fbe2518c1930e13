"""Programs, and their text form: `count(having(things("cup"), "color", "red"))`."""

import ast
import json
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from ns_reasoner_ros.errors import ReasonerError

MAX_DEPTH = 40
_MAX_TEXT_LENGTH = 20_000
_TOO_DEEP = f"The program is nested over {MAX_DEPTH} deep. Ask it in parts."


class ProgramError(ReasonerError):
    """A program that cannot be read, or whose types do not fit."""


@dataclass(frozen=True, slots=True)
class Program:
    """An operation and its arguments. Two programs are equal if their texts are."""

    op: str = field(compare=False)
    args: tuple["Argument", ...] = field(default=(), compare=False)
    text: str = field(init=False)
    depth: int = field(init=False, compare=False)

    def __post_init__(self) -> None:
        spelt, depth = [], 1
        for arg in self.args:
            if isinstance(arg, Program):
                spelt.append(arg.text)
                depth = max(depth, arg.depth + 1)
            else:
                spelt.append(json.encoder.encode_basestring(arg) if isinstance(arg, str) else f"{arg:.12g}")
        text = f"{self.op}({', '.join(spelt)})"
        if depth > MAX_DEPTH:
            raise ProgramError(_TOO_DEEP)
        if len(text) > _MAX_TEXT_LENGTH:
            raise ProgramError("The program is too large. Ask it in parts.")
        object.__setattr__(self, "text", text)
        object.__setattr__(self, "depth", depth)

    def __hash__(self) -> int:
        return hash(self.text)

    def __repr__(self) -> str:
        return self.text

    def child(self, place: int = 0) -> "Program":
        arg = self.args[place]
        assert isinstance(arg, Program)
        return arg

    def walk(self) -> Iterator["Program"]:
        yield self
        for arg in self.args:
            if isinstance(arg, Program):
                yield from arg.walk()

    def map(self, change: Callable[["Program"], "Program"]) -> "Program":
        """The same operation on changed sub-programs."""
        args = tuple([change(arg) if isinstance(arg, Program) else arg for arg in self.args])
        return self if args == self.args else Program(self.op, args)

    def replace(self, old: "Program", new: "Program") -> "Program":
        if old.text not in self.text:
            return self
        return new if self == old else self.map(lambda child: child.replace(old, new))


Argument = Program | str | float


def call(op: str, *args: Argument) -> Program:
    """The program that applies an operation to these arguments."""
    return Program(op, args)


def looks_like_program(text: str) -> bool:
    """Whether a question's text starts as a program does, and not as English."""
    return re.match(r"\s*[a-z_]+\(", text) is not None


def read_program(text: str) -> Program:
    """The text form is a subset of Python's calls, so `ast` reads it. Nothing is ever evaluated."""
    try:
        tree = ast.parse(text.strip(), mode="eval").body
    except SyntaxError as error:
        message = _TOO_DEEP if "nested" in error.msg else f"The program cannot be read: {error.msg}."
        raise ProgramError(message) from error
    except (ValueError, RecursionError, MemoryError) as error:
        raise ProgramError("The program cannot be read. Write it as calls on quoted words.") from error
    program = _argument(tree, 0)
    if not isinstance(program, Program):
        raise ProgramError('A program is a call, such as count(things("cup")).')
    return program


def _argument(node: ast.expr, depth: int) -> Argument:
    if depth > MAX_DEPTH:
        raise ProgramError(_TOO_DEEP)
    match node:
        case ast.Call(func=ast.Name(id=op), args=args, keywords=[]):
            return Program(op, tuple(_argument(arg, depth + 1) for arg in args))
        case ast.Constant(value=str(word)):
            return word
        case ast.Constant(value=int(number) | float(number)) if abs(number) < 1e15 and math.isfinite(number):
            return number
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(number) | float(number))) if (
            number < 1e15
        ):
            return -number
    raise ProgramError(
        f"Column {node.col_offset + 1} of the program is not a call, a quoted word or a number."
    )
