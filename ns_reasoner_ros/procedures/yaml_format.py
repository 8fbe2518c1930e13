"""A procedure in YAML, whose steps may be optional, in any order, repeated, limited in time or forbidden."""

from typing import Any

import yaml
from pydantic import Field

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.procedures.procedure import Contents, Step
from ns_reasoner_ros.schema import Schema, parse_yaml, validate


class _Step(Schema):
    step: str = Field(min_length=1)
    optional: bool = False
    times: int = Field(1, ge=1, le=100)
    within_sec: float | None = Field(None, gt=0)


class _Group(Schema):
    any_order: list[Any] = Field(min_length=1)


class _File(Schema):
    title: str = ""
    steps: list[Any] = Field(default_factory=list)
    forbidden: list[str] = Field(default_factory=list)
    within_sec: float | None = Field(None, gt=0)


def read_steps(text: str, origin: str) -> Contents:
    """The text is a list of steps, or a mapping that has one under `steps`."""
    content, root = parse_yaml(text.encode(errors="replace"), origin), yaml.compose(text, yaml.SafeLoader)
    if not isinstance(content, dict | list | None):
        raise ReasonerError(f'Correct {origin}: it is no YAML list. Start each step with "- ".')
    file = validate(_File, {"steps": content} if isinstance(content, list) else content, origin)
    nodes = root.value if isinstance(root, yaml.SequenceNode) else _items(root, "steps")
    groups = tuple(_group(item, node, origin) for item, node in zip(file.steps, nodes, strict=True))
    forbidden = zip(file.forbidden, _items(root, "forbidden"), strict=True)
    return Contents(file.title, groups, tuple(_step(*pair, origin) for pair in forbidden), file.within_sec)


def _items(mapping: yaml.Node | None, key: str) -> list[yaml.Node]:
    """The nodes of a list in a mapping, which know their lines."""
    if not isinstance(mapping, yaml.MappingNode):
        return []
    yaml.SafeLoader("").flatten_mapping(mapping)
    return next((list(value.value) for name, value in reversed(mapping.value) if name.value == key), [])


def _group(item: Any, node: yaml.Node, origin: str) -> tuple[Step, ...]:
    if not (isinstance(item, dict) and "any_order" in item):
        return (_step(item, node, origin),)
    members = validate(_Group, item, f"{origin}, line {node.start_mark.line + 1}").any_order
    return tuple(_step(*pair, origin) for pair in zip(members, _items(node, "any_order"), strict=True))


def _step(item: Any, node: yaml.Node, origin: str) -> Step:
    line = node.start_mark.line + 1
    if isinstance(item, dict) and "step" not in item:
        raise ReasonerError(
            f'Correct {origin}, line {line}: give the words under "step:", or in quotes if they have a colon.'
        )
    said = validate(_Step, item if isinstance(item, dict) else {"step": item}, f"{origin}, line {line}")
    return Step(" ".join(said.step.split()), line, said.optional, said.times, said.within_sec)
