"""The cases file: one question a line, with its source and perhaps its right answer."""

import json
import logging
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, ConfigDict, Field, StrictInt, field_validator

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.files import read_text
from ns_reasoner_ros.reasoning.answer import Question
from ns_reasoner_ros.schema import Schema, validate
from ns_reasoner_ros.sources.open import pictures_in

_TRUTH_SUFFIX = ".truth.json"
_BAG_FILES = (".mcap", ".db3", ".zstd", ".bag", ".yaml")

logger = logging.getLogger(__name__)


def _as_text(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value).removesuffix(".0") if isinstance(value, int | float) else value


_Text = Annotated[str, BeforeValidator(_as_text)]

Rule = Literal["interaction", "before", "after", "while", "and", "xor", "choose", "first", "last", "count"]
"""How a question is composed of its parts, and so which answers to them it commits to."""


class Case(Schema):
    """One line of a cases file."""

    # People keep their own notes in such files.
    model_config = ConfigDict(extra="ignore")

    id: str | StrictInt | bool | float
    source: str = Field(pattern=r"^[^\x00]+$")
    question: str
    answer: _Text | None = None
    choices: tuple[_Text, ...] | None = None
    window: tuple[float | None, float | None] | None = None
    suppose: str | None = None
    type: _Text | None = None
    topic: str | None = None
    parts: tuple[str | StrictInt, ...] = ()
    """The ids of its direct sub-questions."""
    rule: Rule | None = None

    @field_validator("window")
    @classmethod
    def _ordered(cls, window: tuple[float | None, float | None] | None) -> object:
        since, until = window or (None, None)
        if since is not None and until is not None and since > until:
            raise ValueError(f"it ends ({until:g}) before it starts ({since:g})")
        return window

    @property
    def key(self) -> str:
        return str(self.id)

    def to_question(self) -> Question:
        since, until = self.window or (None, None)
        return Question(self.question, since, until, self.suppose, self.choices or ())


@dataclass(frozen=True)
class Recording:
    """A source, with the camera to take from it."""

    path: Path
    topic: str | None = None

    @property
    def name(self) -> str:
        return self._whole.name if self._whole.is_dir() else self._whole.stem

    @property
    def truth_path(self) -> Path:
        """Where its true world lies, if it has one: run.truth.json for run.mcap or the bag folder run/."""
        return self._whole.parent / (self.name + _TRUTH_SUFFIX)

    def content_files(self) -> list[Path]:
        if not self._whole.is_dir():
            return [self._whole]
        bag_files = (path for path in self._whole.glob("*") if path.suffix in _BAG_FILES)
        return pictures_in(self._whole) or sorted(bag_files)

    @property
    def _whole(self) -> Path:
        path = self.path.parent if self.path.name == "metadata.yaml" else self.path
        return path.resolve() if path.name in ("", "..") else path


Suite = dict[Recording, list[Case]]


def files_of(recordings: Iterable[Recording]) -> list[Path]:
    """Everything that a run reads for them, and so must not write."""
    return [path for recording in recordings for path in (*recording.content_files(), recording.truth_path)]


def by_recording(cases: list[Case], folder: Path) -> Suite:
    """Groups cases by their source, relative to `folder`. Two spellings of one path are one recording."""
    recordings: dict[tuple[Path, str | None], Recording] = {}
    groups: Suite = {}
    for case in cases:
        path = folder / Path(case.source).expanduser()
        topic = case.topic or None
        recording = recordings.setdefault((path.resolve(), topic), Recording(path, topic))
        groups.setdefault(recording, []).append(case)
    return groups


def load_cases(path: Path) -> list[Case]:
    """Reads a cases file, and names the line and the field of a mistake."""
    cases: list[Case] = []
    line_of: dict[str, int] = {}
    unknown_fields: set[str] = set()
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        if not line.strip():
            continue
        place = f"{path}, line {number}"
        content = json_object(line, place)
        case = validate(Case, content, place)
        if first := line_of.get(case.key):
            raise ReasonerError(f'Correct {place}: id: "{case.id}" is already used on line {first}')
        unknown_fields |= content.keys() - Case.model_fields.keys()
        line_of[case.key] = number
        cases.append(case)
    if not cases:
        raise ReasonerError(f'{path} has no cases. Give each a line with "id", "source" and "question".')
    for case in cases:
        if missing := [part for part in case.parts if str(part) not in line_of]:
            place = f"{path}, line {line_of[case.key]}"
            raise ReasonerError(f'Correct {place}: parts: no case has the id "{missing[0]}"')
    if unknown_fields:
        logger.warning("Ignoring these fields in %s: %s", path, ", ".join(sorted(unknown_fields)))
    return cases


def json_object(line: str, place: str) -> dict[str, object]:
    """Parses one line of JSON. `place` says where it is from, for the error."""
    remedy = "Write each case as one JSON object on one line."
    try:
        content = json.loads(line)
    except json.JSONDecodeError as error:
        raise ReasonerError(f"{place} is not JSON ({error.msg}, column {error.colno}). {remedy}") from error
    except (ValueError, RecursionError) as error:
        raise ReasonerError(f"{place} has a number too long or a value nested too deep. {remedy}") from error
    if not isinstance(content, dict):
        raise ReasonerError(f"{place} is not a JSON object. {remedy}")
    return content
