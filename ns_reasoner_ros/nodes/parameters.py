"""ROS parameters made from the settings classes, so that a new field needs nothing here."""

import sys
from collections.abc import Collection, Iterator
from typing import Any

from pydantic import BaseModel
from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.node import Node

from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.settings import Settings, settings_from_parameters

_LARGEST_INTEGER = 2**63 - 1


def given_parameters(node: Node) -> dict[str, Any]:
    """All that the node was given at its start, declared or not."""
    # rclpy has no public view of these, and would drop a misspelt name in silence.
    return {name: parameter.value for name, parameter in node._parameter_overrides.items()}


def declare_settings(node: Node, *stages: str, settable: Collection[str] = ()) -> Settings:
    """Declare the fields of `stages` as `stage.name`, and return the values that the node was given.

    Only those named in `settable` may be changed later.
    """
    given = given_parameters(node)
    ours = {name: value for name, value in given.items() if name.partition(".")[0] in Settings.model_fields}
    settings = settings_from_parameters(ours, origin="the ROS parameters")

    for stage in stages:
        for name, value, descriptor in _parameters(getattr(settings, stage), stage):
            descriptor.read_only = name not in settable
            # The checked value is the one to declare: rclpy would refuse 600 for a float.
            node.declare_parameter(name, value, descriptor, ignore_override=True)

    # Not an error, since a robot's `/**` section may well hold other nodes' parameters.
    strays = [name for name in given if name not in ours and not node.has_parameter(name) and "." in name]
    strays = [name for name in strays if not name.startswith(f"{topics.WATCH}.")]
    if strays:
        node.get_logger().warning(
            f"Ignoring {', '.join(strays)}. Settings begin with one of: {', '.join(Settings.model_fields)}"
        )
    return settings


def _parameters(group: BaseModel, prefix: str) -> Iterator[tuple[str, Any, ParameterDescriptor]]:
    schemas = group.model_json_schema()["properties"]
    for field, value in group.model_dump(mode="json").items():
        inner = getattr(group, field)
        if isinstance(inner, BaseModel):
            yield from _parameters(inner, f"{prefix}.{field}")
        else:
            yield f"{prefix}.{field}", value, _descriptor(schemas[field], value)


def _descriptor(schema: dict[str, Any], value: Any) -> ParameterDescriptor:
    descriptor = ParameterDescriptor(
        description=schema.get("description", ""),
        dynamic_typing=value is None or isinstance(value, list),  # None and [] have no type in ROS.
    )
    if "enum" in schema:
        descriptor.additional_constraints = f"One of: {', '.join(map(str, schema['enum']))}"
    low = schema.get("minimum", schema.get("exclusiveMinimum"))
    high = schema.get("maximum", schema.get("exclusiveMaximum"))
    if low is None and high is None:
        return descriptor
    is_integer = isinstance(value, int)
    largest = _LARGEST_INTEGER if is_integer else sys.float_info.max
    low, high = -largest if low is None else low, largest if high is None else high
    if is_integer:
        descriptor.integer_range = [IntegerRange(from_value=int(low), to_value=int(high))]
    else:
        descriptor.floating_point_range = [FloatingPointRange(from_value=float(low), to_value=float(high))]
    return descriptor
