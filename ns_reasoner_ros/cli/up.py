"""`ns-reasoner up`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from ns_reasoner_ros.nodes import executables


def up(
    context: typer.Context,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A ROS parameter file, such as config/jetson.yaml.")
    ] = None,
    memory: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help='A .db file for the memory, or "none" for RAM only. By default, one in your data folder.',
        ),
    ] = None,
) -> None:
    """Start all the nodes in one process. Remappings and parameters go after --ros-args."""
    from ns_reasoner_ros.settings import load_settings

    ros_args = context.args
    if config is not None:
        load_settings(config)  # ROS reads the file itself, but says less well what is wrong with it.
        ros_args = ["--ros-args", "--params-file", str(config), *ros_args]
    if memory is not None:
        # ROS reads the value as YAML, and a JSON string is that whatever the path holds.
        quoted = json.dumps(str(memory), ensure_ascii=False)
        ros_args = [*ros_args, "--ros-args", "-p", f"memory.file:={quoted}"]
    executables.run(ros_args)
