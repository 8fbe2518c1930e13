"""A CSV of labelled actions, as a spreadsheet saves it, becomes a true world."""

import csv
import io
import logging
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.files import read_text
from ns_reasoner_ros.evaluation.generation import DISTRACTORS
from ns_reasoner_ros.evaluation.label_times import TimeReader
from ns_reasoner_ros.reasoning.inflection import base_form, known_verbs, plain
from ns_reasoner_ros.world.coverage import Coverage, Search
from ns_reasoner_ros.world.facts import PERSON, Entity, Fact, FactKind, LookedFor
from ns_reasoner_ros.world.world import World

_HEADINGS = {
    "start": ("start", "begin", "from"),
    "end": ("end", "stop", "finish", "to"),
    "action": ("action", "verb", "activity"),
    "object": ("object", "thing", "item", "noun"),
    "subject": ("subject", "person", "who", "actor"),
}
_COLUMN_OF = {heading: column for column, headings in _HEADINGS.items() for heading in headings}
_REQUIRED = ("start", "end", "action")
_HEADING_FILLERS = ("time", "in", "s", "sec", "secs", "seconds")
_BLANKS = ("n a", "na", "none", "null", "nan")
_ARTICLES = ("a", "an", "the")
_PARTICLES = "about around at away back by down for from in into off on onto out over through to up with"
_END_SLACK_SEC = 1.0
"""People round the last action's end up."""

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Row:
    line: int
    start: str
    end: str
    action: str
    object: str = ""
    subject: str = ""


@dataclass(frozen=True)
class _Label:
    subject: str
    verb: str
    noun: str
    start: float
    end: float


def load_labels(path: Path, duration_sec: float | None) -> World:
    """`duration_sec` is the recording's length, if known, which catches times in the wrong unit."""
    rows = _read_rows(path)
    if not rows:
        raise ReasonerError(f"{path} has no actions under its heading. Add a row for each.")
    times = TimeReader((cell for row in rows for cell in (row.start, row.end)), duration_sec)
    lines: dict[_Label, int] = {}
    for row in rows:
        try:
            label = _label_of(row, times, duration_sec)
            if lines.setdefault(label, row.line) != row.line:
                raise ValueError(f"it repeats line {lines[label]}; delete one of them")
        except ValueError as error:
            raise ReasonerError(f"Correct {path}, line {row.line}: {error}.") from error
    return _world_of(sorted(lines, key=lambda it: (it.start, it.end, it.verb, it.noun, it.subject)))


def _read_rows(path: Path) -> list[_Row]:
    text = unicodedata.normalize("NFKC", read_text(path))
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            table = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
        except csv.Error as error:
            raise ReasonerError(
                f"{path}, line {reader.line_num} is not CSV ({error}). Save it again."
            ) from error
        for place, (_, cells) in enumerate(table):
            if set(_REQUIRED) <= set(map(_column_of, cells)):
                return _rows_under(cells, table[place + 1 :], path)
    raise ReasonerError(
        f"{path} has no heading row. Name its columns start, end, action and object, with times in seconds."
    )


def _column_of(heading: str) -> str | None:
    return _COLUMN_OF.get(" ".join(word for word in plain(heading).split() if word not in _HEADING_FILLERS))


def _rows_under(headings: list[str], table: list[tuple[int, list[str]]], path: Path) -> list[_Row]:
    columns = [_column_of(heading) for heading in headings]
    for column in _HEADINGS:
        if len(rivals := [it for it in headings if _column_of(it) == column]) > 1:
            raise ReasonerError(
                f'{path}: "{rivals[0]}" and "{rivals[1]}" both give the {column}. Rename one.'
            )
    if ignored := [heading for heading in headings if heading and not _column_of(heading)]:
        logger.warning("Ignoring these columns of %s: %s", path, ", ".join(ignored))
    rows = []
    for line, cells in table:
        if any(cells[len(headings) :]):
            raise ReasonerError(
                f"Correct {path}, line {line}: it has more cells than the heading; quote cells with commas."
            )
        padded = cells + [""] * (len(columns) - len(cells))
        named = {column: cell for column, cell in zip(columns, padded, strict=False) if column}
        if any(named.values()) and cells != headings:
            rows.append(_Row(line, **named))
    return rows


def _label_of(row: _Row, times: TimeReader, duration_sec: float | None) -> _Label:
    start, end = (
        _time_of(name, cell, times, duration_sec) for name, cell in (("start", row.start), ("end", row.end))
    )
    if end < start:
        raise ValueError(f'the end "{row.end}" is before the start "{row.start}"; swap them')
    verb, noun = base_form(_words(row.action)), _words(row.object)
    if not verb[:1].isalpha():
        raise ValueError(f'the action "{row.action}" is not a verb; write one such as "take"')
    if not noun and " " in verb and verb not in known_verbs() and verb.split()[-1] not in _PARTICLES.split():
        raise ValueError(
            f'the action "{row.action}" seems to hold its object; put that in an "object" column'
        )
    return _Label(_words(row.subject) or PERSON, verb, noun, start, end)


def _time_of(name: str, cell: str, times: TimeReader, duration_sec: float | None) -> float:
    try:
        seconds = times.seconds(cell)
    except ValueError as error:
        raise ValueError(f'the {name} "{cell}" {error}') from error
    if duration_sec is not None and seconds > duration_sec + _END_SLACK_SEC:
        raise ValueError(
            f'the {name} "{cell}" ({seconds:g} s) is past the recording\'s end ({duration_sec:.1f} s); '
            "write seconds from the first frame"
        )
    return round(seconds, 3)


def _words(cell: str) -> str:
    first, _, rest = (text := plain(cell)).partition(" ")
    return "" if text in _BLANKS else rest if first in _ARTICLES and rest else text


def _world_of(labels: list[_Label]) -> World:
    names = dict.fromkeys(label.subject for label in labels)
    persons = {
        name: Entity(f"person{n}", PERSON, None if name == PERSON else name)
        for n, name in enumerate(names, 1)
    }
    nouns = dict.fromkeys(label.noun for label in labels if label.noun)
    things = {noun: Entity(f"thing{n}", noun) for n, noun in enumerate(nouns, 1)}
    facts = [
        Fact(
            f"action{n}",
            FactKind.ACTION,
            persons[label.subject].id,
            label.verb,
            things[label.noun].id if label.noun else None,
            start=label.start,
            end=label.end,
            source="told",
        )
        for n, label in enumerate(labels, 1)
    ]
    # The labels say nothing of other verbs, so a question about one must not get "no".
    scope = LookedFor(frozenset({PERSON, *nouns, *DISTRACTORS}), frozenset(label.verb for label in labels))
    return World.of(
        [*persons.values(), *things.values()], facts, coverage=Coverage(searches=(Search(scope),))
    )
