"""Gathers the commands, and turns a ReasonerError into one line."""

import io
import os
import sys

import typer

from ns_reasoner_ros.cli.bench import bench
from ns_reasoner_ros.cli.cases import cases
from ns_reasoner_ros.cli.check import check
from ns_reasoner_ros.cli.console import notices, show_log
from ns_reasoner_ros.cli.demo.command import demo
from ns_reasoner_ros.cli.doctor.command import doctor
from ns_reasoner_ros.cli.evaluate import evaluate
from ns_reasoner_ros.cli.mcp import mcp
from ns_reasoner_ros.cli.memory import memory
from ns_reasoner_ros.cli.models import models
from ns_reasoner_ros.cli.observe import observe
from ns_reasoner_ros.cli.play import play
from ns_reasoner_ros.cli.queries import ask, plan, predict
from ns_reasoner_ros.cli.read_map import read_map
from ns_reasoner_ros.cli.report import report
from ns_reasoner_ros.cli.tell import tell
from ns_reasoner_ros.cli.train.command import training
from ns_reasoner_ros.cli.up import up
from ns_reasoner_ros.cli.view import view
from ns_reasoner_ros.cli.watch import watch
from ns_reasoner_ros.errors import ReasonerError

app = typer.Typer(
    help="A robot's memory of what it saw, and answers about it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    ask,
    check,
    predict,
    plan,
    tell,
    watch,
    view,
    mcp,
    observe,
    read_map,
    demo,
    models,
    doctor,
    bench,
):
    app.command()(command)
app.command("eval")(evaluate)
app.command()(cases)
app.command()(report)
app.add_typer(memory, name="memory")
app.add_typer(training, name="train")
for ros_command in (up, play):
    app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(ros_command)


def main() -> None:
    """Run the command line."""
    # Otherwise pydantic reads the metadata of every installed package, to look for plug-ins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    show_log()
    try:
        app(prog_name="ns-reasoner")
    except ReasonerError as error:
        notices.print(f"Error: {error}", style="red")
        sys.exit(1)
