"""`ns-reasoner train`: one command for each learned part."""

import typer

from ns_reasoner_ros.cli.train.actions import actions
from ns_reasoner_ros.cli.train.answers import answers, executor
from ns_reasoner_ros.cli.train.calibration import calibration
from ns_reasoner_ros.cli.train.compare_answers import compare_answers, compare_executors
from ns_reasoner_ros.cli.train.compare_effects import compare_effects
from ns_reasoner_ros.cli.train.compare_teaching import compare_teaching
from ns_reasoner_ros.cli.train.effects import effects
from ns_reasoner_ros.cli.train.parser import compare_parsers, parser
from ns_reasoner_ros.cli.train.persons import persons
from ns_reasoner_ros.cli.train.upright import upright

training = typer.Typer(help="Make a learned part, from a seed or from your own data.", no_args_is_help=True)
for command in (
    calibration,
    persons,
    upright,
    actions,
    compare_teaching,
    effects,
    compare_effects,
    parser,
    compare_parsers,
    answers,
    compare_answers,
    executor,
    compare_executors,
):
    training.command()(command)
