"""A procedure as people type it: a step a line, with numbers or bullets, blank lines and a title."""

import re
from typing import NamedTuple

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.language.tagging import is_english
from ns_reasoner_ros.language.tokens import words_in
from ns_reasoner_ros.procedures.procedure import Contents, Step
from ns_reasoner_ros.reasoning.inflection import base_form, known_verbs

_MARKER = re.compile(
    r"(?:[-*+\N{EN DASH}\N{EM DASH}](?!\*)\s*|[•·◦▪●‣☐☑✓]\s*|\[[ xX]?\]\s*|\(?[a-zA-Z][.)]\s+"
    r"|(?:[sS]tep\s*|#)?\(?(?P<number>\d{1,3})(?:\.\d{1,3})*(?:\s*[.):\N{EN DASH}-]+\s*|\s+))+"
)
_RULE = re.compile(r"[-=_*~\s]{3,}|```.*")
_HEADING = re.compile(r"#+(?!\d)\s*(.*)|(?:title|procedure)\s*:\s*(.+)|(.+):", re.IGNORECASE)
_NOTE = re.compile(r"(?:note|tip|hint|nb)\s*:(?!.*(?:\b(?:not|never|must|always)|n.t)\b).*", re.IGNORECASE)
_RULING_HEADING = re.compile(
    r"(?:do not|don.?ts?|never|avoid|forbidden|prohibited|not allowed|optional(?:ly| steps)?):?"
    r"|(?:if|unless|either|repeat)\b.*:|.*\b(?:(?:any|either) order|twice|(?:\d+|\w+) times):?",
    re.IGNORECASE,
)
"""These change what the lines below them mean, and nothing shows how many lines."""
_PROHIBITION = re.compile(r"(?:do not|don.?t|never)\b", re.IGNORECASE)
_OPENS_A_STEP = re.compile(
    "take|pick|grab|lift|put|place|open|close|shut|pour|give|go|turn|switch|sit|stand|wash|wipe|press|push|pull"
    "|scan|please|carefully|gently|slowly|quickly|firmly"
)
"""A first line that starts with one of these is a step, even where it stands apart."""


class _Line(NamedTuple):
    number: int
    text: str
    is_marked: bool
    is_heading: bool
    step_number: int | None = None


def read_list(text: str, origin: str) -> Contents:
    """Headings, notes and lines that start with "#" are no steps. The first heading is the title."""
    lines = _lines(text, origin)
    is_titled = bool(lines) and (lines[0].is_heading or _starts_with_a_title(lines))
    steps: list[Step] = []
    for line in lines[is_titled:]:
        if not line.is_heading:
            steps.append(Step(line.text, line.number, number=line.step_number))
    return Contents(lines[0].text if is_titled else "", tuple((step,) for step in steps))


def _lines(text: str, origin: str) -> list[_Line]:
    found: list[_Line] = []
    marked_indent = 0
    for number, typed in enumerate(re.split(r"\r\n?|\n", text), 1):
        line = " ".join(re.sub(r"\*\*|__|[\u200b\ufeff]", "", typed).split())
        indent, marker = len(typed) - len(typed.lstrip()), _MARKER.match(line)
        follows = bool(found) and found[-1].number == number - 1
        if _RULE.fullmatch(typed.strip()):
            if follows and len(found) == 1 and not found[0].is_marked:  # An underlined title.
                found[0] = found[0]._replace(is_heading=True)
        elif marker:
            marked_indent = indent
            words, step_number = line[marker.end() :], int(marker["number"] or 0) or None
            found += [_Line(number, words, True, False, step_number)] if words else []
        elif _NOTE.fullmatch(line):
            continue
        elif heading := _HEADING.fullmatch(line):
            if _RULING_HEADING.fullmatch(line.lstrip("# ")):
                raise ReasonerError(
                    f'Correct {origin}, line {number}, "{line[:80]}": a heading cannot rule other lines. '
                    'Say it in each step, as in "Never take the knife" or "Fold it twice", or use YAML.'
                )
            found.append(_Line(number, heading[heading.lastindex or 0], False, True))
        elif line and follows and found[-1].is_marked and indent > marked_indent:  # A step that wraps.
            found[-1] = found[-1]._replace(text=f"{found[-1].text} {line}")
        elif line:
            found.append(_Line(number, line, False, False))
    return found


def _starts_with_a_title(lines: list[_Line]) -> bool:
    first, *rest = lines
    rest = [line for line in rest if not line.is_heading]
    words = words_in(first.text)
    if first.is_marked or not rest or not words or _PROHIBITION.match(first.text):
        return False
    if rest[0].is_marked:
        return True
    is_used_again = any(words[:1] == words_in(line.text)[:1] for line in rest)
    # "First, open the box" is a step, and "First aid" a title.
    is_sequenced = words[0] == "first" and not known_verbs().isdisjoint(words[1:2]) and len(words) > 2
    # "Ana opens the box" is a step, and "Coffee orders" a title.
    is_a_clause = len(words) > 2 and words[1].endswith("s") and base_form(words[1]) != words[1]
    if _OPENS_A_STEP.fullmatch(words[0]) or is_used_again or is_sequenced:
        return False
    is_spaced_alike = len(rest) > 1 and rest[1].number > rest[0].number + 1
    if rest[0].number > first.number + 1 and not is_spaced_alike:
        return True
    # "Making tea" and "Tea procedure" give no order. A slip such as "Tkae the cup" is no title.
    is_a_name = is_english(words[0]) and words[0] not in known_verbs() and "the" not in words[1:2]
    is_a_name = is_a_name and len(words) < 5 and not is_a_clause
    return words[0].endswith("ing") or words[:2] == ["how", "to"] or is_a_name
