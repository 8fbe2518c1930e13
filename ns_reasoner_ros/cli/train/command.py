"""`ns-reasoner train`: one command for each learned part, and those that compare them."""

import typer

from ns_reasoner_ros.cli.train import calibration, compare, heads, papers

training = typer.Typer(help="Make a learned part, from a seed or from your own data.", no_args_is_help=True)
for command in (
    *(calibration.calibration, heads.persons, heads.upright),
    *(papers.actions, compare.compare_teaching),
    *(papers.effects, compare.compare_effects),
    *(papers.parser, compare.compare_parsers),
    *(papers.answers, compare.compare_answers),
    *(papers.executor, compare.compare_executors),
):
    training.command()(command)
