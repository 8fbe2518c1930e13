"""Prints the public surface, one promise a line. An addition that breaks nobody changes no line."""

import dataclasses
import enum
import inspect
import os
import re
from functools import cached_property
from importlib import import_module
from pathlib import Path

import rclpy
import typer

from ns_reasoner_ros.cli.app import app
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.action_parser import ActionParserNode
from ns_reasoner_ros.nodes.effect_predictor import EffectPredictorNode
from ns_reasoner_ros.nodes.local_dds import local_dds_environment
from ns_reasoner_ros.nodes.process import leave_workers
from ns_reasoner_ros.nodes.question_service.node import QuestionServiceNode
from ns_reasoner_ros.nodes.scene_parser.node import SceneParserNode
from ns_reasoner_ros.reasoning.registry import OPERATIONS

ROOT = Path(__file__).parents[2]
PUBLIC_MODULES = ("ns_reasoner_ros", "ns_reasoner_ros.client", "ns_reasoner_ros.behaviours")
PRIVATE_COMMAND = re.compile(r"ns-reasoner (bench|train compare-)")
ROS_OWN = re.compile(r"/rosout|/parameter_events|serves \S+/|use_sim_time|type_description")
"""What rclpy gives every node, which differs between distributions."""
PRIVATE_ARGUMENTS = {("Reasoner", "world")}


def arguments(name, parameters):
    parameters = [it for it in parameters if it.name != "self" and (name, it.name) not in PRIVATE_ARGUMENTS]
    yield f"{name} needs ({', '.join(it.name for it in parameters if it.default is it.empty)})"
    for place, it in enumerate(parameters, 1):
        yield f"{name} takes {it.name}" + ("" if it.kind is it.KEYWORD_ONLY else f" at {place}")


def python():
    for module in map(import_module, PUBLIC_MODULES):
        for name in module.__all__:
            yield f"{module.__name__}.{name}"
            yield from members(name, getattr(module, name))


def members(name, kind):
    if issubclass(kind, enum.Enum):
        yield from (f"{name}.{it.name} = {it.value}" for it in kind)
        return
    if dataclasses.is_dataclass(kind):
        fields = enumerate(dataclasses.fields(kind), 1)
        yield from (f"{name}.{it.name} at {place}" for place, it in fields if it.name[0] != "_")
    elif "__init__" in vars(kind):
        yield from arguments(name, inspect.signature(kind).parameters.values())
    for member, value in vars(kind).items():
        if member[0] != "_" and inspect.isfunction(value):
            yield from arguments(f"{name}.{member}", inspect.signature(value).parameters.values())
        elif member[0] != "_" and isinstance(value, property | cached_property):
            yield f"{name}.{member}"


def commands(command, name):
    if PRIVATE_COMMAND.match(name):
        return
    yield f"{name} needs ({', '.join(it.opts[0] for it in command.params if it.required)})"
    for it in command.params:
        yield from (f"{name} {flag}" for flag in (*it.opts, *it.secondary_opts) if flag.startswith("-"))
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{name} {word}")


def is_private(path):
    return path.is_file() and path.read_text().startswith("# Private")


def public_name(kind):
    return "(private)" if is_private(ROOT / f"interfaces/msg/{kind.__name__}.msg") else kind.__name__


def declared(node):
    for verb, ends in (("publishes", node.publishers), ("hears", node.subscriptions)):
        yield from (f"{verb} {it.topic_name} {public_name(it.msg_type)}" for it in ends)
    yield from (f"serves {it.srv_name} {it.srv_type.__name__}" for it in node.services)
    yield from (f"parameter {it}" for it in node.get_parameters_by_prefix(""))


def nodes():
    """As real nodes declare them. The names in `topics` cover those that are opened only on demand."""
    yield from (f"name {it}" for key, it in vars(topics).items() if key.isupper() and isinstance(it, str))
    os.environ.update(local_dds_environment())
    rclpy.init(
        args=["--ros-args", "-p", "memory.file:=none", "--disable-stdout-logs", "--disable-external-lib-logs"]
    )
    for kind in (QuestionServiceNode, EffectPredictorNode, ActionParserNode, SceneParserNode):
        node = kind()
        yield from (f"{node.get_name()} {it}" for it in declared(node) if not ROS_OWN.search(it))
        node.stop()
        node.destroy_node()
    rclpy.shutdown()


def launch_arguments():
    for path in ROOT.glob("launch/*.launch.py"):
        names = re.findall(r'DeclareLaunchArgument\(\s*"(\w+)"', path.read_text())
        yield from (path.name, *(f"{path.name} {name}:=" for name in names))


def interfaces():
    for path in ROOT.glob("interfaces/*/*.*"):
        parts = [] if is_private(path) else path.read_text().split("\n---\n")
        names = (path.name, f"{path.name} reply", f"{path.name} feedback")
        for name, part in zip(names, parts, strict=False):
            lines = [it for line in part.splitlines() if (it := line.partition("#")[0].strip())]
            yield from (f"{name} {it}" for it in lines if "=" in it)
            fields = [it for it in lines if "=" not in it]
            yield from (f"{name} {it} at {place}" for place, it in enumerate(fields, 1))
            yield f"{name} ends after {len(fields)}"  # One more field would break compiled clients.


if __name__ == "__main__":
    surface = {
        "python": python(),
        "command": commands(typer.main.get_command(app), "ns-reasoner"),
        "ros": nodes(),
        "launch": launch_arguments(),
        "interface": interfaces(),
        "operation": OPERATIONS,
    }
    print(*sorted({f"{kind} {line}" for kind, lines in surface.items() for line in lines}), sep="\n")
    leave_workers()
