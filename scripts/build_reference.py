"""Write the pages of docs/reference that come from the code. `make reference` runs this."""

import inspect
import json
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from pathlib import Path
from typing import Any, get_args, get_type_hints

from typer.main import get_command

import ns_reasoner_ros.reasoner  # noqa: F401  It fills the table of operations.
from ns_reasoner_ros.cli.app import app
from ns_reasoner_ros.reasoning.registry import catalogue
from ns_reasoner_ros.settings import Settings

ROOT = Path(__file__).parents[1]
NOTICE = "<!-- Written by scripts/build_reference.py. Change the source, then run `make reference`. -->"
BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (head, ["---"] * len(head), *rows)
    return "\n".join(f"| {' | '.join(cell.replace('|', '&#124;') for cell in line)} |" for line in lines)


def code(values: Iterable[object]) -> str:
    return ", ".join(f"`{value}`" for value in values)


def settings() -> Iterator[str]:
    yield "# Settings"
    yield (
        "Each has the same name in a parameter file, as a ROS parameter and in Python. The guide shows "
        "[how to set them](../guide/3-on-a-robot.md#settings), and the nodes have "
        "[a few parameters of their own](ros.md#parameters)."
    )
    for stage, group in Settings():
        rows = []
        for name, field in group.model_json_schema()["properties"].items():
            bounds = ", ".join(f"{sign} {field[key]:g}" for key, sign in BOUNDS.items() if key in field)
            allowed = code(field.get("enum", ())) or bounds
            rows.append(
                [f"`{stage}.{name}`", code([json.dumps(field["default"])]), allowed, field["description"]]
            )
        yield f"## {stage}"
        yield table(["Setting", "Default", "Allowed", "Meaning"], rows)


def commands() -> Iterator[str]:
    yield "# Commands"
    yield "`ns-reasoner COMMAND --help` prints the same text."
    yield from subcommands(get_command(app), "")


def subcommands(group: Any, prefix: str) -> Iterator[str]:
    """The types are typer's copy of click's in some releases, and click's own in others."""
    for name, command in group.commands.items():
        yield f"## {prefix}{name}"
        yield inspect.cleandoc(command.help)
        if hasattr(command, "commands"):
            yield from subcommands(command, f"{prefix}{name} ")
        elif command.params:
            hints = get_type_hints(inspect.unwrap(command.callback))
            rows = (argument_row(each, hints[each.name]) for each in command.params if not each.hidden)
            yield table(["Argument", "Default", "Meaning"], rows)


def choices_in(annotation: object) -> list[object]:
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return [member.value for member in annotation]
    return [choice for inner in get_args(annotation) for choice in choices_in(inner)]


def argument_row(parameter: Any, annotation: object) -> list[str]:
    names = [*parameter.opts, *parameter.secondary_opts]
    if parameter.param_type_name == "argument":
        names = [parameter.name.upper()]
    repeats = "…" if parameter.multiple or parameter.nargs == -1 else ""
    default = getattr(parameter.default, "value", parameter.default)
    shown = code([default]) if default or type(default) is int else ""
    choices = code(choices_in(annotation))
    meaning = f"{parameter.help or ''} One of {choices}." if choices else parameter.help or ""
    return [code(names) + repeats, "required" if parameter.required else shown, meaning]


def interfaces() -> Iterator[str]:
    yield "# Interfaces"
    yield (
        "The public types of `ns_reasoner_interfaces`: the services, the action, then the messages. "
        "[ros.md](ros.md) says where each is used, and which types are private."
    )
    kinds = ("srv", "action", "msg")
    for path in [path for kind in kinds for path in sorted(ROOT.glob(f"interfaces/{kind}/*.{kind}"))]:
        text = path.read_text().strip()
        if "private" not in text.partition("\n")[0].lower():
            yield f"## {path.stem}"
            yield f"```\n{text}\n```"


def operations() -> Iterator[str]:
    yield "# Operations"
    yield (
        "The steps of a [program](programs.md), by the type that they give. "
        "An argument with a default may be left out."
    )
    for result, entries in catalogue().items():
        yield f"## {result}"
        yield table(["Operation", "Gives"], ([code([each.signature]), each.meaning] for each in entries))


def pages() -> dict[Path, str]:
    return {
        ROOT / "docs" / "reference" / f"{page.__name__}.md": "\n\n".join([NOTICE, *page()]) + "\n"
        for page in (settings, commands, interfaces, operations)
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
