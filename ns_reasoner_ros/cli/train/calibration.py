"""`ns-reasoner train calibration`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ns_reasoner_ros.cli.console import results
from ns_reasoner_ros.cli.options import Config
from ns_reasoner_ros.cli.train.shared import Force, progress_shown, say_how_to_use
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.learned.training.model_folder import check_folder

if TYPE_CHECKING:
    from ns_reasoner_ros.evaluation.run import Outcome


def calibration(
    cases: Annotated[
        list[Path], typer.Argument(help="Cases files, with answers, about your own recordings.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where to write the calibration.")
    ] = Path("calibration"),
    altered: Annotated[
        list[Path] | None,
        typer.Option(metavar="CASES", help="Fit on altered copies of this file's videos too. Repeat it."),
    ] = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Start from nothing, not from the fit in use.")
    ] = False,
    config: Config = None,
    force: Force = False,
) -> None:
    """Fit the confidence of answers to your own labelled recordings."""
    from ns_reasoner_ros.evaluation.calibration.lessons import learn, left_out, text_of
    from ns_reasoner_ros.evaluation.calibration.recordings import lessons_of
    from ns_reasoner_ros.evaluation.calibration.regression import UNFITTED
    from ns_reasoner_ros.evaluation.observer import Observer
    from ns_reasoner_ros.inference.store import write_atomically
    from ns_reasoner_ros.reasoning.calibration import FILE_NAME, load_calibration
    from ns_reasoner_ros.settings import load_settings

    observer = Observer(load_settings(config))
    earlier = UNFITTED if fresh else load_calibration(observer.settings.answers.calibration)
    check_folder(output, (), may_replace=force)
    if (output / FILE_NAME).exists() and not force:
        raise ReasonerError(f"{output} already holds a calibration. Add --force to replace it.")
    with progress_shown() as progress:
        by_file = lessons_of(observer, cases, altered or (), progress)
        progress("Fitting", 0, 1)
        lessons = [lesson for own in by_file.values() for lesson in own]
        fitted, examples = learn(observer.responder, lessons, earlier)
        if not examples:
            raise ReasonerError(
                "No case was answered from what a camera saw. Run `ns-reasoner eval` on them to see why."
            )
        progress("Scoring", 0, 1)
        scores: dict[str, list[Outcome]] = {str(path): [] for path in by_file}
        for path, own in by_file.items():
            for lesson in own:
                if not lesson.is_altered:
                    scores[str(path)] += left_out(observer.responder, lesson, examples, earlier)
    write_atomically(output / FILE_NAME, text_of(fitted).encode())
    results.print(f"Fitted to {len(examples)} answers. With each recording left out of the fit in turn:")
    _print_scores(scores)
    say_how_to_use("answers.calibration", output)


def _print_scores(scores: "dict[str, list[Outcome]]") -> None:
    from ns_reasoner_ros.evaluation.reliability import reliability_of
    from ns_reasoner_ros.evaluation.scoring import Tally
    from ns_reasoner_ros.evaluation.summary import reliability_findings

    every = [outcome for outcomes in scores.values() for outcome in outcomes]
    for name, outcomes in (scores | ({"All": every} if len(scores) > 1 else {})).items():
        tally = Tally.of(outcome.verdict for outcome in outcomes)
        results.print(f"{name}: {tally.right} right, {tally.wrong} wrong")
    for name, text in reliability_findings(reliability_of(every)):
        results.print(f"{name}: {text}")
