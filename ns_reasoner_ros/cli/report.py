"""`ns-reasoner report`"""

from pathlib import Path
from typing import Annotated

import typer

from ns_reasoner_ros.cli.console import notices
from ns_reasoner_ros.cli.evaluate import NoCache, fail_if_unread, replay_all
from ns_reasoner_ros.cli.options import Config, Topic
from ns_reasoner_ros.errors import ReasonerError

_PAGE = Path("report.html")


def report(
    subject: Annotated[
        Path, typer.Argument(metavar="CASES_OR_SOURCE", help="A cases file (.jsonl), a recording or a world.")
    ],
    questions: Annotated[list[str] | None, typer.Argument(help="Questions about the source.")] = None,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The page.")] = _PAGE,
    topic: Topic = None,
    no_cache: NoCache = False,
    config: Config = None,
) -> None:
    """Write one HTML page with the timeline, and each answer's evidence frames and trace."""
    from ns_reasoner_ros.evaluation.cases import Case, Recording, by_recording, files_of, load_cases
    from ns_reasoner_ros.evaluation.files import check_outputs, write_text
    from ns_reasoner_ros.evaluation.report.page import render_page, section_of
    from ns_reasoner_ros.evaluation.results import results_of
    from ns_reasoner_ros.settings import load_settings

    is_cases_file = subject.suffix.lower() == ".jsonl"
    if is_cases_file:
        if questions or topic:
            raise ReasonerError(f"{subject} brings its own questions and topics. Add yours to it.")
        cases = load_cases(subject)
        groups = by_recording(cases, subject.parent)
    else:
        texts = questions or ["What happened?"]
        cases = [Case(id=n, source=str(subject), question=text) for n, text in enumerate(texts, 1)]
        groups = {Recording(subject, topic): cases}
    check_outputs([output], [subject, config, *files_of(groups)])
    settings, replays, sections = load_settings(config), [], []
    for replay in replay_all(settings, groups, use_cache=not no_cache):
        sections.append(section_of(replay, settings.scene))
        replays.append(replay.without_worlds())
    scores = results_of(cases, replays, settings)
    if scores.errors and not is_cases_file:
        raise typer.Exit(1)
    write_text(output, render_page(str(subject), scores, sections), is_private=True)  # It shows people.
    notices.print(f"Wrote {output}")
    fail_if_unread(replays)
