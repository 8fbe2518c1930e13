"""`ns-reasoner train compare-answers` and `train compare-executors`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ns_reasoner_ros.cli.console import results
from ns_reasoner_ros.cli.train.answers import with_worlds
from ns_reasoner_ros.cli.train.shared import Force, Output, Seed, check_ready, stages

if TYPE_CHECKING:
    from ns_reasoner_ros.learned.hostr.training.episodes import Labelled
    from ns_reasoner_ros.responding import Responder

TEST_EPISODES = 150
TEST_SCENE_CASES = 600

_NETWORKS = {"hostr": True, "no-hierarchy": False}
_EVERYDAY = "everyday"


def compare_answers(
    output: Output,
    cases: Annotated[
        list[Path] | None,
        typer.Argument(
            help="Cases on real clips. Those that simulation can teach are scored, and not trained on."
        ),
    ] = None,
    episodes: Annotated[int, typer.Option(min=30, max=500, help="How many to train on.")] = 200,
    seed: Seed = 0,
    force: Force = False,
) -> None:
    """Teach questions on simulated episodes, and score the answers beside the baselines."""
    from ns_reasoner_ros.evaluation.cases import load_cases
    from ns_reasoner_ros.learned.hostr.card import PART
    from ns_reasoner_ros.learned.hostr.training.episodes import everyday_cases, site_cases
    from ns_reasoner_ros.learned.hostr.wordings import read_wordings
    from ns_reasoner_ros.settings import Settings

    for name in (*_NETWORKS, _EVERYDAY):
        check_ready(output / name, [PART], force=force)
    real = {path: load_cases(path) for path in cases or ()}
    taught, tried = site_cases(f"train {seed}", episodes), site_cases("test", TEST_EPISODES)
    models = {name: _teach(output / name, taught, seed, has_hierarchy=it) for name, it in _NETWORKS.items()}
    for question in sorted({case.question for case, _ in tried}):
        _show(question, taught, [it for it in tried if it[0].question == question], models)
    if real:
        taught = everyday_cases(f"train {seed}", episodes)
        models = {"hostr": _teach(output / _EVERYDAY, taught, seed, has_hierarchy=True)}
        wordings = read_wordings(output / _EVERYDAY)
        tried = [it for it in everyday_cases("test", TEST_EPISODES // 2) if wordings.find(it[0].question)]
        _show("Everyday questions, simulated", taught, tried, models)
        for path, each in real.items():
            known = (it for it in each if it.answer and wordings.find(it.question))
            _show(
                f"Everyday questions in {path}", taught, with_worlds(known, path.parent, Settings()), models
            )


def compare_executors(
    cases: Annotated[
        Path | None, typer.Argument(help="Questions on lists of objects. With none, generated ones are used.")
    ] = None,
    model: Annotated[
        str, typer.Option(metavar="FOLDER", help="From `train executor`, in place of the shipped network.")
    ] = "",
) -> None:
    """Score the graph executor beside the exact one, as wrong attributes and missed objects rise."""
    from ns_reasoner_ros.evaluation.cases import load_cases
    from ns_reasoner_ros.learned.hostr.training.comparison import (
        FAULTS,
        generated_scene_cases,
        score_cases,
        with_faults,
    )
    from ns_reasoner_ros.settings import Settings

    if cases:
        labelled = with_worlds(load_cases(cases), cases.parent, Settings())
    else:
        labelled = generated_scene_cases(TEST_SCENE_CASES)
    modes = {"exact": "never", "graph": "always", "fallback": "fallback"}
    responders = {name: _responder(graph_executor=mode, executor_model=model) for name, mode in modes.items()}
    for faults in FAULTS:
        results.print(f"{faults.wrong_value:.0%} of values wrong, {faults.missed:.0%} of objects missed")
        faulty = list(with_faults(labelled, faults))
        for name, responder in responders.items():
            results.print(f"  {name:15}{score_cases(responder, faulty)}")


def _responder(**estimates: str) -> "Responder":
    from ns_reasoner_ros.responding import Responder
    from ns_reasoner_ros.settings import Settings

    return Responder(Settings.model_validate({"estimates": estimates}))


def _teach(folder: Path, labelled: "Labelled", seed: int, *, has_hierarchy: bool) -> "Responder":
    from ns_reasoner_ros.learned.hostr.training.lessons import examples_of
    from ns_reasoner_ros.learned.hostr.training.teaching import teach, write_answerer
    from ns_reasoner_ros.learned.hostr.wordings import Wordings
    from ns_reasoner_ros.reasoning.settings import AnswerSettings

    with stages() as progress:
        model, reports = teach(
            examples_of(labelled, AnswerSettings()), seed, progress, has_hierarchy=has_hierarchy
        )
    write_answerer(folder, model, reports, Wordings({}))
    return _responder(trained_model=str(folder))


def _show(title: str, taught: "Labelled", tried: "Labelled", models: dict[str, "Responder"]) -> None:
    from ns_reasoner_ros.learned.hostr.training.comparison import question_only, score_cases, with_no_floor

    results.print(title)
    forced = {f"{name}, no floor": with_no_floor(it) for name, it in models.items()}
    for name, responder in {**models, **forced, "no teaching": _responder()}.items():
        results.print(f"  {name:24}{score_cases(responder, tried)}")
    results.print(f"  {'question only':24}{question_only(taught, tried)} right")
