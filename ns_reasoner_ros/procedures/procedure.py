"""A procedure, as a list of steps or as YAML gives it."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ns_reasoner_ros.errors import ReasonerError

MAX_CHARACTERS = 50_000
MAX_STEPS = 200
MAX_STEP_LENGTH = 300


@dataclass(frozen=True, slots=True)
class Step:
    """One step in English, with what its file says of it."""

    text: str
    line: int
    is_optional: bool = False
    times: int = 1
    within_sec: float | None = None
    """From the end of the step before."""
    number: int | None = None
    """As it was typed."""


class Contents(NamedTuple):
    """What a procedure's text says."""

    title: str
    groups: tuple[tuple[Step, ...], ...]
    """In order. The steps of one group may come in any order."""
    forbidden: tuple[Step, ...] = ()
    within_sec: float | None = None


class Procedure:
    """Steps to check a memory against. Make one with `read` or `parse`; its attributes are not public."""

    def __init__(self, text: str, is_yaml: bool, origin: str) -> None:
        from ns_reasoner_ros.procedures.list_format import read_list
        from ns_reasoner_ros.procedures.yaml_format import read_steps

        if len(text) > MAX_CHARACTERS:
            raise ReasonerError(f"Correct {origin}: it is over {MAX_CHARACTERS:,} characters long; split it.")
        self.text, self.is_yaml, self.origin = text, is_yaml, origin
        self.contents = read_steps(text, origin) if is_yaml else read_list(text, origin)
        steps = [step for group in (*self.contents.groups, self.contents.forbidden) for step in group]
        if not steps:
            raise ReasonerError(f'Correct {origin}: it has no steps. Give one a line, as in "Open the box".')
        if len(steps) > MAX_STEPS:
            raise ReasonerError(f"Correct {origin}: it has over {MAX_STEPS} steps; split it.")
        for step in steps:
            if len(step.text) > MAX_STEP_LENGTH:
                raise self.refusal(step, f"it is over {MAX_STEP_LENGTH} characters long; give it in parts")

    @classmethod
    def parse(cls, text: str, *, is_yaml: bool = False) -> "Procedure":
        """From one English step a line, or from YAML."""
        return cls(text, is_yaml, "the procedure")

    @classmethod
    def read(cls, path: str | Path) -> "Procedure":
        """From a file, which is YAML if its name ends in .yaml or .yml."""
        path = Path(path)
        try:
            with path.open(encoding="utf-8-sig") as file:
                text = file.read(MAX_CHARACTERS + 1)
        except OSError as error:
            raise ReasonerError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
        except UnicodeDecodeError as error:
            raise ReasonerError(f"{path} is not UTF-8 text. Save it as that.") from error
        if "\0" in text:
            raise ReasonerError(f"{path} is not UTF-8 text. Save it as that.")
        return cls(text, path.suffix.lower() in (".yaml", ".yml"), str(path))

    def refusal(self, step: Step, problem: str) -> ReasonerError:
        """The error that blames one step, by its line."""
        return ReasonerError(f'Correct {self.origin}, line {step.line}, "{step.text[:80]}": {problem}.')


class ProcedureInUse(NamedTuple):
    """The procedure that questions about steps mean, and the window in which it was checked."""

    procedure: Procedure
    since: float | None = None
    until: float | None = None


def as_procedure(procedure: Procedure | str | Path) -> Procedure:
    """The procedure itself, or the one in a file."""
    return procedure if isinstance(procedure, Procedure) else Procedure.read(procedure)
