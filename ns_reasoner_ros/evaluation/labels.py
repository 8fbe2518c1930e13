"""A CSV of labelled actions, as a spreadsheet saves it, becomes a true world."""

import csv
import io
import logging
import unicodedata
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.files import read_text
from ns_reasoner_ros.evaluation.generation import DISTRACTORS
from ns_reasoner_ros.evaluation.label_times import TimeReader
from ns_reasoner_ros.reasoning.inflection import base_form, known_verbs, plain
from ns_reasoner_ros.world.coverage import Coverage, Search
from ns_reasoner_ros.world.facts import PERSON, TOLD, Entity, Fact, FactKind, LookedFor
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

_Row = dict[str, str]
"""Its cells by column. Rows are kept by the number of their line."""

logger = logging.getLogger(__name__)


class _Label(NamedTuple):
    start: float
    end: float
    verb: str
    noun: str
    subject: str


def load_labels(path: Path, duration_sec: float | None) -> World:
    """The true world of a CSV. The recording's length, if known, catches times in the wrong unit."""
    rows = _read_rows(path)
    if not rows:
        raise ReasonerError(f"{path} has no actions under its heading. Add a row for each.")
    times = TimeReader((row[name] for row in rows.values() for name in ("start", "end")), duration_sec)
    lines: dict[_Label, int] = {}
    for line, row in rows.items():
        try:
            label = _label_of(row, times, duration_sec)
            if lines.setdefault(label, line) != line:
                raise ValueError(f"it repeats line {lines[label]}; delete one of them")
        except ValueError as error:
            raise ReasonerError(f"Correct {path}, line {line}: {error}.") from error
    return _world_of(sorted(lines))


def _read_rows(path: Path) -> dict[int, _Row]:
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


def _rows_under(headings: list[str], table: list[tuple[int, list[str]]], path: Path) -> dict[int, _Row]:
    columns = [_column_of(heading) for heading in headings]
    for column in _HEADINGS:
        if len(rivals := [heading for heading in headings if _column_of(heading) == column]) > 1:
            first, second = rivals[:2]
            raise ReasonerError(f'{path}: "{first}" and "{second}" both give the {column}. Rename one.')
    if ignored := [heading for heading in headings if heading and not _column_of(heading)]:
        logger.warning("Ignoring these columns of %s: %s", path, ", ".join(ignored))
    rows = {}
    for line, cells in table:
        if any(cells[len(headings) :]):
            raise ReasonerError(
                f"Correct {path}, line {line}: it has more cells than the heading; quote cells with commas."
            )
        named = {column: cell for column, cell in zip(columns, cells, strict=False) if column}
        if any(named.values()) and cells != headings:
            rows[line] = dict.fromkeys(_HEADINGS, "") | named
    return rows


def _label_of(row: _Row, times: TimeReader, duration_sec: float | None) -> _Label:
    start, end = (_time_of(name, row[name], times, duration_sec) for name in ("start", "end"))
    if end < start:
        raise ValueError(f'the end "{row["end"]}" is before the start "{row["start"]}"; swap them')
    action = row["action"]
    verb, noun = base_form(_words(action)), _words(row["object"])
    if not verb[:1].isalpha():
        raise ValueError(f'the action "{action}" is not a verb; write one such as "take"')
    if not noun and " " in verb and verb not in known_verbs() and verb.split()[-1] not in _PARTICLES.split():
        raise ValueError(f'the action "{action}" seems to hold its object; put that in an "object" column')
    return _Label(start, end, verb, noun, _words(row["subject"]) or PERSON)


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
    nouns = dict.fromkeys(label.noun for label in labels if label.noun)
    persons = {name: f"person{n}" for n, name in enumerate(names, 1)}
    things = {noun: f"thing{n}" for n, noun in enumerate(nouns, 1)}
    entities = [Entity(persons[name], PERSON, None if name == PERSON else name) for name in names]
    entities += [Entity(things[noun], noun) for noun in nouns]
    facts = []
    for number, (start, end, verb, noun, subject) in enumerate(labels, 1):
        action = Fact(f"action{number}", FactKind.ACTION, persons[subject], verb, things.get(noun))
        facts.append(replace(action, start=start, end=end, source=TOLD))
    # The labels say nothing of other verbs, so a question about one must not get "no".
    scope = LookedFor(frozenset({PERSON, *nouns, *DISTRACTORS}), frozenset(label.verb for label in labels))
    return World.of(entities, facts, coverage=Coverage(searches=(Search(scope),)))
