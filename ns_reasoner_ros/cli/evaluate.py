"""`ns-reasoner eval`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from ns_reasoner_ros.cli.console import notices, progress_bar, results
from ns_reasoner_ros.cli.options import Config
from ns_reasoner_ros.errors import ReasonerError


def evaluate(
    cases_file: Annotated[Path, typer.Argument(metavar="CASES", help="One JSON case a line.")],
    answers: Annotated[Path | None, typer.Option(metavar="FILE", help="Write each answer as JSON.")] = None,
    config: Config = None,
) -> None:
    """Answer a file of cases, and score those that carry an answer."""
    from ns_reasoner_ros.evaluation.cases import by_recording, load_cases
    from ns_reasoner_ros.evaluation.files import check_outputs, write_text
    from ns_reasoner_ros.evaluation.observer import Observer
    from ns_reasoner_ros.evaluation.run import replay_cases
    from ns_reasoner_ros.evaluation.scoring import Tally
    from ns_reasoner_ros.settings import load_settings

    cases = load_cases(cases_file)
    groups = by_recording(cases, cases_file.parent)
    check_outputs([answers], [cases_file, config, *(recording.path for recording in groups)])
    observer = Observer(load_settings(config))
    found, errors = {}, 0
    with progress_bar() as progress:
        for recording, group in progress.track(groups.items(), description="Sources"):
            replay = replay_cases(observer, recording, group)
            found.update({outcome.case.key: outcome for outcome in replay.outcomes})
            if replay.error:
                errors += 1
                notices.print(replay.error, style="red")
    outcomes = [found[case.key] for case in cases]
    if answers:
        lines = (json.dumps({"id": it.case.id, **it.answer.to_dict()}) + "\n" for it in outcomes)
        write_text(answers, "".join(lines))
    for kind in [*sorted({case.type for case in cases if case.type}), None]:
        tally = Tally.of(it.verdict for it in outcomes if kind in (None, it.case.type))
        results.print(
            f"{kind or 'all'}: right {tally.right}, wrong {tally.wrong}, not answered {tally.not_answered}"
        )
    if errors:
        raise ReasonerError(
            f"{errors} of {len(groups)} sources could not be read. Correct them, and run again."
        )
