"""`ns-reasoner train compare-teaching`"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ns_reasoner_ros.cli.console import results, watching
from ns_reasoner_ros.cli.options import Config
from ns_reasoner_ros.cli.train.shared import Seed, check_torch, stages
from ns_reasoner_ros.errors import ReasonerError

if TYPE_CHECKING:
    from ns_reasoner_ros.evaluation.cases import Case, Recording
    from ns_reasoner_ros.learned.training.leave_one_out import Clip, Findings
    from ns_reasoner_ros.settings import Settings


def compare_teaching(
    cases: Annotated[
        Path,
        typer.Argument(
            metavar="CASES",
            help="Cases on videos or bags. Actions are taught from those with labels beside them, as for "
            "`train actions`.",
        ),
    ],
    seed: Seed = 0,
    config: Config = None,
) -> None:
    """Score teaching beside no teaching on your own recordings, leaving each out in turn."""
    from ns_reasoner_ros.evaluation.cases import by_recording, load_cases
    from ns_reasoner_ros.learned.settings import EstimateSettings
    from ns_reasoner_ros.settings import load_settings

    check_torch()
    settings = load_settings(config)
    actions = settings.actions.model_copy(update={"trained_model": ""})
    settings = settings.model_copy(update={"actions": actions, "estimates": EstimateSettings()})
    groups = by_recording(load_cases(cases), cases.parent)
    _check_recordings(list(groups))
    clips = _clips(groups, settings)
    from ns_reasoner_ros.learned.training.leave_one_out import compare

    with stages() as progress:
        findings = compare(clips, settings, seed, progress)
    _show(findings)


def _check_recordings(recordings: "Sequence[Recording]") -> None:
    from ns_reasoner_ros.evaluation.cache import content_hash
    from ns_reasoner_ros.sources.open import open_source
    from ns_reasoner_ros.world.file import is_world_file

    if len(recordings) < 2:
        raise ReasonerError("Leaving one recording out takes at least two. Add cases on others.")
    seen: dict[tuple[str, str | None], Recording] = {}
    for each in recordings:
        if is_world_file(each.path) or open_source(each.path, topic=each.topic).is_live:
            raise ReasonerError(f"{each.path} is not a video or a bag. Name the recording itself.")
        twin = seen.setdefault((content_hash(each.content_files()), each.topic), each)
        if twin is not each:
            raise ReasonerError(
                f"{each.path} is a copy of {twin.path}, so neither can be left out. "
                "Name one of them in all their cases."
            )


def _clips(groups: "dict[Recording, list[Case]]", settings: "Settings") -> "list[Clip]":
    from ns_reasoner_ros.learned.hostr.training.lessons import MIN_CASES
    from ns_reasoner_ros.learned.training.leave_one_out import Clip
    from ns_reasoner_ros.learned.videoqa.training import recordings
    from ns_reasoner_ros.learned.videoqa.training.episode import Episode
    from ns_reasoner_ros.observing import Perceiver

    truths = {each: recordings.read_truth(each) for each in groups if recordings.labels_path(each)}
    lessons = {id(it) for it in _teachable([it for each in groups.values() for it in each])}
    if not truths and not lessons:
        raise ReasonerError(
            f"There is nothing to learn. Label the recordings, or give a question {MIN_CASES} cases."
        )
    perceiver, namer, clips = Perceiver(settings), recordings.namer_of(settings), []
    for recording, cases in groups.items():
        with watching(f"Watching {recording.path}") as listener:
            scenes = recordings.perceive(perceiver, recording, listener)
        truth = truths.get(recording)
        episode = (
            recordings.episode_of(recording.name, scenes, truth, namer) if truth else Episode(scenes, [])
        )
        clips.append(Clip(recording.name, episode, truth, cases, [it for it in cases if id(it) in lessons]))
    return clips


def _teachable(cases: "Sequence[Case]") -> "list[Case]":
    """The others are only scored, so they get no warning."""
    from ns_reasoner_ros.learned.hostr.training.lessons import MIN_CASES, group_cases
    from ns_reasoner_ros.learned.hostr.wordings import gist_of

    counts = Counter(gist_of(it.question) for it in cases if it.answer)
    common = [it for it in cases if counts[gist_of(it.question)] >= MIN_CASES]
    return [it for group in group_cases(common) for it in group] if common else []


def _show(findings: "Findings") -> None:
    from ns_reasoner_ros.evaluation.scoring import Tally

    def row(title: str, cells: Sequence[str]) -> None:
        results.print(f"{title:30}" + "".join(f"{cell:>18}" for cell in cells))

    row("Right / wrong / not answered", list(findings.verdicts))
    for kind in sorted(next(iter(findings.verdicts.values()))):
        tallies = (Tally.of(each[kind]) for each in findings.verdicts.values())
        row(f"  {kind}", [f"{it.right.count} / {it.wrong.count} / {it.not_answered.count}" for it in tallies])
    if findings.labelled:
        row("Actions found / invented", list(findings.found))
    for verb, count in sorted(findings.labelled.items()):
        cells = [f"{found[verb]} / {findings.invented[way][verb]}" for way, found in findings.found.items()]
        row(f"  {verb}, of {count}", cells)
