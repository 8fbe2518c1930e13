"""The base of all settings, and reading the YAML files that users write."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from ns_reasoner_ros.errors import ReasonerError, describe_invalid

CONFIG_DIR = Path(__file__).parent / "config"
MAX_YAML_DEPTH = 50
MAX_ALIASED_CHARACTERS = 1_000_000
_LEFT_BY_PASTING = {
    rb"^```": "a Markdown fence; remove it",
    rb"^ *\t": "a tab, and YAML is indented with spaces, never tabs",
    rb"(^ *|[:-])\xc2\xa0": "a no-break space; type a plain one",
}


class Schema(BaseModel):
    """Immutable, and refuses a misspelt field by name."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


SchemaT = TypeVar("SchemaT", bound=Schema)


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """PyYAML would let the second of two equal keys drop the first in silence."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            # A key from further up came by a merge (<<), and is there to be overridden.
            if isinstance(key, yaml.ScalarNode) and key.start_mark.index >= node.start_mark.index:
                if key.value in seen:
                    raise yaml.YAMLError(
                        f'"{key.value}" is given twice; line {key.start_mark.line + 1} repeats it'
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        try:
            return super().construct_object(node, deep)
        except (ValueError, KeyError, AttributeError) as error:  # As from the date 2024-13-45.
            kind, line = node.tag.rpartition(":")[2], node.start_mark.line + 1
            raise yaml.YAMLError(f"line {line} has a bad {kind}; if it is text, put it in quotes") from error


def _check_extent(text: bytes, path: object) -> None:
    """Aliases let a few lines stand for billions of values, and deep nesting overflows the parser's stack."""
    unclosed: list[tuple[str | None, int]] = []  # Each collection's anchor, and the size before it.
    heights = [0]  # Of the tallest child so far, for the document and for each of those.
    anchored: dict[str | None, tuple[int, int]] = {}
    size = aliased = 0
    for event in yaml.parse(text, _Loader):
        problem, height = "", 0
        if isinstance(event, yaml.CollectionStartEvent):
            unclosed.append((event.anchor, size))
            heights.append(0)
            size += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            (anchor, before), height = unclosed.pop(), heights.pop() + 1
            anchored[anchor] = size - before, height
        elif isinstance(event, yaml.ScalarEvent):
            anchored[event.anchor] = len(event.value) + 1, 0
            size += len(event.value) + 1
        elif isinstance(event, yaml.AliasEvent):
            more, height = anchored.get(event.anchor, (0, 0))
            size, aliased = size + more, aliased + more
            if any(event.anchor == anchor for anchor, _ in unclosed):
                problem = f"the alias *{event.anchor} is inside what it stands for"
            elif aliased > MAX_ALIASED_CHARACTERS:
                problem = f"its aliases stand for over {MAX_ALIASED_CHARACTERS:,} characters"
        heights[-1] = max(heights[-1], height)
        if len(unclosed) + height > MAX_YAML_DEPTH:
            problem = f"it is nested over {MAX_YAML_DEPTH} deep"
        if problem and event.start_mark:
            raise ReasonerError(f"Correct {path}, line {event.start_mark.line + 1}: {problem}.")


def read_yaml(path: Path) -> Any:
    """A YAML file's content, or a ReasonerError that names the line at fault."""
    try:
        return parse_yaml(path.read_bytes(), path)
    except OSError as error:
        raise ReasonerError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def parse_yaml(text: bytes, origin: object) -> Any:
    """The same for text that came from `origin`."""
    try:
        _check_extent(text, origin)
        return yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        problem = " ".join(str(error).replace('in "<byte string>", ', "at ").split())
        raise ReasonerError(f"{origin} is not valid YAML: {problem}{_hint(text)}") from error


def _hint(text: bytes) -> str:
    """What an editor or a web page leaves in a file, and the parser's message does not name."""
    for pattern, hint in _LEFT_BY_PASTING.items():
        if found := re.search(pattern, text, re.MULTILINE):
            line = text.count(b"\n", 0, found.start()) + 1
            return f". Line {line} has {hint}."
    return ""


def validate(schema: type[SchemaT], content: Any, origin: object) -> SchemaT:
    """Check `content`, blaming `origin` (a path, or words such as "ROS parameters") for a mistake."""
    try:
        checked = schema.model_validate({} if content is None else content)
    except ValidationError as error:
        raise ReasonerError(f"Correct {origin}: {describe_invalid(error)}") from error
    for name in _truths_taken_for_numbers(content, checked):
        raise ReasonerError(f"Correct {origin}: {name}: Input should be a number, not true or false")
    return checked


def _truths_taken_for_numbers(content: Any, checked: Schema) -> Iterator[str]:
    """pydantic reads `true`, and so YAML's `on` and `yes`, as 1."""
    for name, given in content.items() if isinstance(content, dict) else ():
        value = getattr(checked, name, None)
        if isinstance(value, Schema):
            yield from (f"{name}.{inner}" for inner in _truths_taken_for_numbers(given, value))
        elif isinstance(given, bool) and type(value) in (int, float):
            yield name
