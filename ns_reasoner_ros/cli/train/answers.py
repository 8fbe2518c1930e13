"""`ns-reasoner train answers` and `train executor`"""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ns_reasoner_ros.cli.console import notices, progress_bar, results
from ns_reasoner_ros.cli.options import Config
from ns_reasoner_ros.cli.train.shared import Force, Output, Seed, check_ready, stages
from ns_reasoner_ros.errors import ReasonerError

if TYPE_CHECKING:
    from ns_reasoner_ros.evaluation.cases import Case
    from ns_reasoner_ros.learned.hostr.training.episodes import Labelled
    from ns_reasoner_ros.settings import Settings

_MIN_SCENES = 8
_KEPT_BACK_EVERY = 4


def answers(
    cases: Annotated[
        Path, typer.Argument(metavar="CASES", help="One JSON case a line, each with its answer.")
    ],
    output: Output,
    seed: Seed = 0,
    force: Force = False,
    config: Config = None,
) -> None:
    """Learn your own questions from recordings that you have labelled."""
    from ns_reasoner_ros.evaluation.cases import load_cases
    from ns_reasoner_ros.learned.hostr.card import PART
    from ns_reasoner_ros.learned.hostr.training.lessons import examples_of, group_cases
    from ns_reasoner_ros.learned.hostr.wordings import FILE_NAME, Wordings, read_wordings
    from ns_reasoner_ros.responding import Responder

    check_ready(output, [PART], force=force)
    earlier = read_wordings(output) if (output / FILE_NAME).exists() else Wordings({})
    settings, chosen = (
        _exact_settings(config),
        [it for group in group_cases(load_cases(cases)) for it in group],
    )
    groups = examples_of(with_worlds(chosen, cases.parent, settings), settings.answers)
    from ns_reasoner_ros.learned.hostr.training.comparison import score_cases
    from ns_reasoner_ros.learned.hostr.training.teaching import teach, write_answerer

    with stages() as progress:
        model, reports = teach(groups, seed, progress)
    write_answerer(output, model, reports, earlier)
    responder = Responder(settings)
    for report, group in zip(reports, groups, strict=True):
        exact = score_cases(responder, [(it.case, it.world) for it in group]).tally.right
        results.print(f'"{report.lesson.question}" ({report.lesson.head})')
        results.print(f"  right when kept back  {report.right}, mean confidence {report.confidence:.2f}")
        results.print(f"  by the question alone {report.question_only}")
        results.print(f"  with no teaching      {exact}")
        if not report.lesson.has_learned:
            remedy = "Label more cases, and check that the answer shows in the objects' tracks."
            warning = f"It is not clearly better than a guess, so `ask` will say unknown. {remedy}"
            notices.print(f"  {warning}", style="yellow")
        elif report.confidence < settings.answers.min_confidence:
            notices.print("  That is under answers.min_confidence, so expect unknown.", style="yellow")
        if exact.count >= report.right.count and exact.count > report.question_only.count:
            remedy = f"To leave it to the grammar, delete it from {output / FILE_NAME}."
            notices.print(f"  Teaching has not made it better. {remedy}", style="yellow")
    notices.print(f"To use it, set estimates.trained_model to {output.resolve()}")


def executor(
    output: Output,
    cases: Annotated[
        Path | None,
        typer.Argument(
            help="Questions about scenes, with answers. With none, the shipped model is made again."
        ),
    ] = None,
    seed: Seed = 0,
    force: Force = False,
    config: Config = None,
) -> None:
    """Train the graph network that runs programs on a scene (experimental)."""
    from ns_reasoner_ros.evaluation.cases import load_cases
    from ns_reasoner_ros.learned.graph2seq.executor.runner import PART
    from ns_reasoner_ros.learned.settings import EstimateSettings
    from ns_reasoner_ros.learned.training.model_folder import write_folder
    from ns_reasoner_ros.responding import Responder

    check_ready(output, [PART], force=force)
    settings = _exact_settings(config)
    labelled = with_worlds(load_cases(cases), cases.parent, settings) if cases else []
    from ns_reasoner_ros.learned.graph2seq.executor.training.fitting import labelled_samples, train_executor
    from ns_reasoner_ros.learned.hostr.training.comparison import score_cases

    usable = list(labelled_samples(labelled))
    worlds = list(dict.fromkeys(world for _, world, _ in usable))
    if cases and len(worlds) < _MIN_SCENES:
        raise ReasonerError(
            f"Only {len(worlds)} of the sources have a labelled question that the network can run, and it "
            f"needs {_MIN_SCENES}. Add more: docs/learned-answers.md says which."
        )
    unseen = set(worlds[::_KEPT_BACK_EVERY])
    own, kept_back = ([it for it in usable if (it[1] in unseen) == side] for side in (False, True))
    with stages() as progress:
        model = train_executor(seed, progress, [it[2] for it in own], [it[2] for it in kept_back])
    write_folder(output, [PART], {PART: model})
    if cases:
        results.print(f"It can run {len(usable)} of the {len(labelled)} cases. Of those kept back:")
        learned = EstimateSettings(graph_executor="always", executor_model=str(output))
        for name, estimates in (("exact", settings.estimates), ("graph", learned)):
            responder = Responder(settings.model_copy(update={"estimates": estimates}))
            results.print(f"  {name}  {score_cases(responder, [it[:2] for it in kept_back])}")
    notices.print(
        f"To use it, set estimates.graph_executor, and estimates.executor_model to {output.resolve()}"
    )


def with_worlds(cases: Iterable["Case"], folder: Path, settings: "Settings") -> "Labelled":
    """Recordings are perceived as `eval` does it, and share its cache."""
    from ns_reasoner_ros.evaluation.cases import by_recording
    from ns_reasoner_ros.evaluation.observer import Observer

    observer, labelled = Observer(settings), []
    with progress_bar() as bar:
        for recording, group in bar.track(by_recording(list(cases), folder).items(), description="Watching"):
            world = observer.world_of(recording)
            labelled += [(case, world) for case in group]
    return labelled


def _exact_settings(config: Path | None) -> "Settings":
    """The file may already name the folder that is about to be written."""
    from ns_reasoner_ros.learned.settings import EstimateSettings
    from ns_reasoner_ros.settings import load_settings

    return load_settings(config).model_copy(update={"estimates": EstimateSettings()})
