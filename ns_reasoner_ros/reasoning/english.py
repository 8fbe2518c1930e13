"""A program in English, from the templates that its operations were registered with.

A template's format spec is the style that an argument is put in. Things take `a`, `the` or `s` (plural),
and are bare without one. Events are clauses: `never` denies them, `what` asks for them, and `subject` or
`object` gives the noun phrase for that participant. `*` passes on the style that was asked of the operation.
"""

from dataclasses import dataclass
from functools import lru_cache

from ns_reasoner_ros.reasoning.inflection import with_article
from ns_reasoner_ros.reasoning.program import Program
from ns_reasoner_ros.reasoning.registry import OPERATIONS
from ns_reasoner_ros.reasoning.values import Events, Things, Truth, Value

_NO_ARTICLE = ("anything", "named", "speaker")
_UNSPOKEN = ("the", "present", "remembered")
_NONE = {"thing": "nothing", "person": "nobody"}


@dataclass(frozen=True, slots=True)
class Phrase:
    """An argument in a template, which renders itself in the style of its format spec."""

    program: Program
    inherited_style: str

    def __format__(self, style: str) -> str:
        return render(self.program, style.replace("*", self.inherited_style))


@lru_cache(maxsize=4096)
def render(program: Program, style: str = "") -> str:
    """A program as an English phrase in one style."""
    if style in ("a", "the"):
        bare = render(program)
        inner = program.child() if program.op in _UNSPOKEN else program
        if inner.op in _NO_ARTICLE or bare[0].isupper():
            return bare
        if style == "the" or program.op in ("the", "extreme", "nearest", "farthest"):
            return f"the {bare}"
        return with_article(bare)
    entry = OPERATIONS[program.op]
    args = [Phrase(arg, style) if isinstance(arg, Program) else arg for arg in program.args]
    return entry.english.format(*args) if isinstance(entry.english, str) else entry.english(style, *args)


def phrase_of(value: Value, style: str = "") -> str:
    """The phrase for the program that gave a value."""
    return render(value.program, style) if value.program else "it"


def _spoken(program: Program) -> Program:
    return _spoken(program.child()) if program.op in _UNSPOKEN else program


def none_of(things: Things) -> str:
    """That there are none: "there is no red cup", "nobody took a cup"."""
    program = things.program and _spoken(things.program)
    if program and program.op in ("subjects", "objects"):
        return render(program.child(), "never")
    if program and program.op == "named":
        return f"{render(program)} is not there"
    if program and program.op == "relate" and (one := _spoken(program.child())).op == "named":
        return f"{render(one)} is not{render(program).removeprefix(render(one))}"
    noun, space, rest = phrase_of(things).partition(" ")
    return f"there is {_NONE.get(noun, f'no {noun}')}{space}{rest}"


def describe(program: Program, result: type) -> str:
    """What the program asks, as a phrase that can stand alone."""
    if result is Things:
        text = render(program, "the")
    elif result is Events:
        text = render(program, "what")
    else:
        text = ("whether " if result is Truth else "") + render(program)
    return capitalised(text)


def capitalised(text: str) -> str:
    """With its first letter in upper case, and the rest left alone."""
    return text[:1].upper() + text[1:]


def listed(words: list[str], conjunction: str = "and") -> str:
    """Words as "a, b and c"."""
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else "".join(words)
