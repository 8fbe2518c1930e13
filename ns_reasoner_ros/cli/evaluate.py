"""`ns-reasoner eval`"""

import json
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ns_reasoner_ros.cli.console import notices, progress_bar, results
from ns_reasoner_ros.cli.options import Config
from ns_reasoner_ros.errors import ReasonerError

if TYPE_CHECKING:
    from rich.progress import Progress

    from ns_reasoner_ros.evaluation.cases import Case, Suite
    from ns_reasoner_ros.evaluation.run import Replay
    from ns_reasoner_ros.evaluation.workers import Replays
    from ns_reasoner_ros.settings import Settings
    from ns_reasoner_ros.sources.frame import Frame

NoCache = Annotated[bool, typer.Option("--no-cache", help="Perceive afresh, and keep no world on disk.")]


def evaluate(
    cases_file: Annotated[Path, typer.Argument(metavar="CASES", help="One JSON case a line.")],
    answers: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write each whole answer as a line of JSON.")
    ] = None,
    results_file: Annotated[
        Path | None, typer.Option("--results", metavar="FILE", help="Write scores and verdicts as JSON.")
    ] = None,
    baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="List the cases that flipped since these --results.")
    ] = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML.")] = None,
    min_right: Annotated[
        float | None, typer.Option(metavar="PERCENT", help="Fail if a smaller share is right.")
    ] = None,
    jobs: Annotated[
        int, typer.Option("--jobs", "-j", min=1, metavar="N", help="Spread the recordings over N processes.")
    ] = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Spread them over the Dask cluster at this address.")
    ] = None,
    no_cache: NoCache = False,
    config: Config = None,
) -> None:
    """Answer a file of cases, and score those that carry an answer. An interrupted run resumes."""
    from ns_reasoner_ros.evaluation.cases import by_recording, files_of, load_cases
    from ns_reasoner_ros.evaluation.files import check_outputs, write_text
    from ns_reasoner_ros.evaluation.junit import junit_xml
    from ns_reasoner_ros.evaluation.results import load_baseline, outcomes_of, results_of
    from ns_reasoner_ros.evaluation.summary import findings, flip_lines, table_lines
    from ns_reasoner_ros.settings import load_settings

    if scheduler is not None and not scheduler.strip():
        raise ReasonerError("--scheduler is empty. Give the address that `dask scheduler` prints.")
    if scheduler is not None and jobs > 1:
        raise ReasonerError("Give --jobs or --scheduler, not both: a cluster has its own workers.")
    cases = load_cases(cases_file)
    _check_threshold(min_right, cases)
    groups = by_recording(cases, cases_file.parent)
    check_outputs([answers, results_file, junit], [cases_file, config, baseline, *files_of(groups)])
    earlier = load_baseline(baseline) if baseline else None
    settings = load_settings(config)
    arriving = replay_all(settings, groups, use_cache=not no_cache, jobs=jobs, scheduler=scheduler)
    replays = [replay.without_worlds() for replay in arriving]
    scores, outcomes = results_of(cases, replays, settings), outcomes_of(cases, replays)
    lines = [*table_lines(scores), *(f"{name}: {text}" for name, text in findings(scores))]
    for line in lines if earlier is None else lines + flip_lines(earlier, scores.cases):
        results.print(line)
    if answers:
        records = ({"id": outcome.case.id, **outcome.answer.to_dict()} for outcome in outcomes)
        write_text(answers, "".join(json.dumps(record) + "\n" for record in records))
    if results_file:
        write_text(results_file, json.dumps(scores.model_dump(mode="json"), indent=1) + "\n")
    if junit:
        write_text(junit, junit_xml(outcomes))
    fail_if_unread(replays)
    right = scores.overall.right
    if min_right is not None and 100 * right.count < min_right * right.of:
        raise ReasonerError(f"{right} is right, under {min_right:g}%. `ns-reasoner report` shows why.")


def replay_all(
    settings: "Settings", suite: "Suite", *, use_cache: bool, jobs: int = 1, scheduler: str | None = None
) -> Iterator["Replay"]:
    """Replays each recording under a bar that counts the cases. Only one process's replays have worlds."""
    from ns_reasoner_ros.evaluation.workers import replay_in_processes, replay_on_cluster

    with progress_bar() as progress:
        overall = progress.add_task("Cases", total=sum(map(len, suite.values())))
        if scheduler is not None:
            replays = replay_on_cluster(scheduler, settings, suite, use_cache=use_cache)
        elif jobs > 1:
            replays = replay_in_processes(jobs, settings, suite, use_cache=use_cache)
        else:
            replays = _replay_here(progress, settings, suite, use_cache=use_cache)
        with closing(replays):
            for replay in replays:
                if replay.error:
                    notices.print(replay.error, style="red")
                yield replay
                progress.advance(overall, len(replay.outcomes))


def _replay_here(progress: "Progress", settings: "Settings", suite: "Suite", *, use_cache: bool) -> "Replays":
    """A second bar follows the recording that is being perceived."""
    from ns_reasoner_ros.evaluation.observer import Observer
    from ns_reasoner_ros.evaluation.run import replay_cases

    observer, watching = Observer(settings, use_cache=use_cache), progress.add_task("", visible=False)

    def follow(frame: "Frame", _scene: object, duration_sec: float | None) -> None:
        progress.update(watching, completed=frame.stamp, total=duration_sec, visible=True)

    for recording, cases in suite.items():
        progress.reset(watching, description=f"Watching {recording.path.name}", visible=False)
        yield replay_cases(observer, recording, cases, follow)


def fail_if_unread(replays: list["Replay"]) -> None:
    """Ends the command with an error if any source could not be read."""
    if unread := sum(bool(replay.error) for replay in replays):
        raise ReasonerError(
            f"{unread} of {len(replays)} sources could not be read, so their cases were not "
            "answered. Correct them as told above."
        )


def _check_threshold(min_right: float | None, cases: list["Case"]) -> None:
    if min_right is None:
        return
    # 0.9 is almost surely meant as 90, and would let every run pass.
    if not (min_right == 0 or 1 < min_right <= 100):
        raise ReasonerError(f"--min-right is a percentage, not {min_right:g}. For nine in ten, give 90.")
    if all(case.answer is None for case in cases):
        raise ReasonerError('No case carries an "answer", so --min-right has nothing to check. Add some.')
