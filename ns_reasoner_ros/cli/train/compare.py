"""`ns-reasoner train compare-…`, which score the learned parts beside their baselines."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ns_reasoner_ros.cli.console import results, watching
from ns_reasoner_ros.cli.options import Config
from ns_reasoner_ros.cli.train import shared
from ns_reasoner_ros.cli.train.shared import Force, Output, Seed
from ns_reasoner_ros.learned.training import Progress
from ns_reasoner_ros.learned.training.model_folder import check_folder


def compare_teaching(
    cases: Annotated[
        Path, typer.Argument(help="Cases on videos or bags. Labels beside those teach actions too.")
    ],
    seed: Seed = 0,
    config: Config = None,
) -> None:
    """Score teaching beside no teaching on your own recordings, leaving each out in turn."""
    shared.check_torch()
    from ns_reasoner_ros.learned.training.leave_one_out import compare, load_clips

    settings = shared.untaught_settings(config)
    actions = settings.actions.model_copy(update={"trained_model": ""})
    settings = settings.model_copy(update={"actions": actions})
    _show(partial(compare, list(load_clips(cases, settings, watching)), settings, seed))


def compare_effects(
    output: Output,
    cases: Annotated[
        Path | None,
        typer.Argument(help='Cases with a "suppose". Those of the type two-step are scored apart.'),
    ] = None,
    seed: Seed = 0,
    force: Force = False,
) -> None:
    """Train the model of scene edits whole and with parts left out, and score each beside the exact path."""
    shared.check_torch()
    from ns_reasoner_ros.learned.dear.predictor import PART
    from ns_reasoner_ros.learned.dear.training.comparison import RECIPES, compare

    for name in RECIPES:
        check_folder(output / name, [PART], may_replace=force)
    _show(partial(compare, cases, output, seed))


def compare_parsers(
    examples: Annotated[
        int, typer.Option(min=1000, max=200_000, help="The size of the larger set.")
    ] = 15_000,
    steps: Annotated[int, typer.Option(min=1, help="How long to train on it.")] = 1200,
    seed: Seed = 0,
    config: Config = None,
) -> None:
    """Train the parser with each graph, and a BiLSTM parser, and score them on wording that is held out."""
    shared.check_torch()
    from ns_reasoner_ros.learned.graph2seq.parser.training import comparison, fitting

    embed = shared.word_embedder(shared.untaught_settings(config))
    _show(partial(comparison.compare, fitting.Recipe(examples, steps), seed, embed))


def compare_answers(
    output: Output,
    cases: Annotated[
        list[Path] | None, typer.Argument(help="Cases on real clips, to score and not to train on.")
    ] = None,
    episodes: Annotated[int, typer.Option(min=30, max=500, help="How many to train on.")] = 200,
    seed: Seed = 0,
    force: Force = False,
) -> None:
    """Teach questions on simulated episodes, and score the answers beside the baselines."""
    shared.check_torch()
    from ns_reasoner_ros.learned.hostr.card import PART
    from ns_reasoner_ros.learned.hostr.training.comparison import FOLDERS, compare

    for name in FOLDERS:
        check_folder(output / name, [PART], may_replace=force)
    _show(partial(compare, cases or (), episodes, output, seed))


def compare_executors(
    cases: Annotated[
        Path | None, typer.Argument(help="Questions on lists of objects. With none, generated ones are used.")
    ] = None,
    model: Annotated[
        str, typer.Option(metavar="FOLDER", help="From `train executor`, in place of the shipped network.")
    ] = "",
) -> None:
    """Score the graph executor beside the exact one, as wrong attributes and missed objects rise."""
    from ns_reasoner_ros.learned.graph2seq.executor.training.comparison import compare

    _show(partial(compare, cases, model))


def _show(compare: Callable[[Progress], Iterable[str]]) -> None:
    with shared.progress_shown() as progress:
        lines = list(compare(progress))
    results.print(*lines, sep="\n")
