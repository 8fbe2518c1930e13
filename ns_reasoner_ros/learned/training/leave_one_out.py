"""Whether a site's labels beat no teaching: each recording is judged by models trained on the others."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.action_map import IOU_THRESHOLDS, match_actions
from ns_reasoner_ros.evaluation.cache import content_hash
from ns_reasoner_ros.evaluation.cases import Case, Recording, by_recording, load_cases
from ns_reasoner_ros.evaluation.deeds import deeds_of, main_verb
from ns_reasoner_ros.evaluation.scoring import Verdict, judge
from ns_reasoner_ros.learned.hostr.training import fitting as hostr
from ns_reasoner_ros.learned.hostr.training.examples import MIN_CASES, examples_of, group_cases
from ns_reasoner_ros.learned.hostr.wordings import gist_of
from ns_reasoner_ros.learned.training.fitting import Progress
from ns_reasoner_ros.learned.training.model_folder import write_folder
from ns_reasoner_ros.learned.training.scoring import responder_with, table_lines, with_no_floor
from ns_reasoner_ros.learned.videoqa.training import fitting as videoqa
from ns_reasoner_ros.learned.videoqa.training.examples import Episode
from ns_reasoner_ros.learned.videoqa.training.recordings import (
    Watching,
    labels_path,
    read_truth,
    watch_episodes,
)
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.sources.open import open_source
from ns_reasoner_ros.world.facts import FactKind
from ns_reasoner_ros.world.file import is_world_file
from ns_reasoner_ros.world.world import World

_UNTAUGHT, _ACTIONS, _ANSWERS, _FORCED = "no teaching", "taught actions", "taught answers", "with no floor"
_TALLIED = (Verdict.RIGHT, Verdict.WRONG, Verdict.NOT_ANSWERED)
_BELIEVED = 0.5

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Clip:
    """One recording, with its labelled actions if it has any, and the world that the rules make of it."""

    name: str
    episode: Episode
    truth: World | None
    world: World
    cases: Sequence[Case]
    teachable: Sequence[Case]
    """Those of its cases whose question is asked often enough to be taught."""


def load_clips(path: Path, settings: Settings, watching: Watching) -> Iterator[Clip]:
    """Watches the recordings of a cases file, once it is plain that they can be compared."""
    cases = load_cases(path)
    groups = by_recording(cases, path.parent)
    _check_recordings(list(groups))
    truths = {recording: read_truth(recording) if labels_path(recording) else None for recording in groups}
    # Rare questions are only scored, so they get no warning.
    counts = Counter(gist_of(case.question) for case in cases if case.answer)
    common = [case for case in cases if counts[gist_of(case.question)] >= MIN_CASES]
    teachable = {id(case) for group in (group_cases(common) if common else ()) for case in group}
    if not any(truths.values()) and not teachable:
        raise ReasonerError(
            f"There is nothing to learn. Label the recordings, or give a question {MIN_CASES} cases."
        )
    episodes = watch_episodes(truths.items(), settings, watching)
    for (recording, own), episode in zip(groups.items(), episodes, strict=True):
        world, taught = episode.parsed(settings.actions), [case for case in own if id(case) in teachable]
        yield Clip(recording.name, episode, truths[recording], world, own, taught)


def _check_recordings(recordings: Sequence[Recording]) -> None:
    if len(recordings) < 2:
        raise ReasonerError("Leaving one recording out takes at least two. Add cases on others.")
    seen: dict[tuple[str, str | None], Recording] = {}
    for recording in recordings:
        if is_world_file(recording.path) or open_source(recording.path, topic=recording.topic).is_live:
            raise ReasonerError(f"{recording.path} is not a video or a bag. Name the recording itself.")
        twin = seen.setdefault((content_hash(recording.content_files()), recording.topic), recording)
        if twin is not recording:
            raise ReasonerError(
                f"{recording.path} is a copy of {twin.path}, so neither can be left out. "
                "Name one of them in all their cases."
            )


def compare(clips: Sequence[Clip], settings: Settings, seed: int, progress: Progress) -> Iterator[str]:
    """Tables of the answers and the actions found, by way of teaching. `settings` name no taught model."""
    verdicts: defaultdict[str, Counter[tuple[str, Verdict]]] = defaultdict(Counter)
    detections: defaultdict[str, Counter[tuple[str, bool]]] = defaultdict(Counter)
    for clip in clips:
        for way, responder, world in _trials(clip, clips, settings, seed, progress):
            for case in clip.cases:
                answer = responder.answer(world, case.to_question())
                verdicts[way][case.type or "cases", judge(answer, case.answer)] += 1
            if clip.truth and way in (_UNTAUGHT, _ACTIONS):
                detections[way].update(_detections(world, clip.truth))
    rows = [["Right / wrong / not answered", *verdicts]]
    for kind in sorted({kind for kind, _ in verdicts[_UNTAUGHT]}):
        cells = (" / ".join(str(tally[kind, verdict]) for verdict in _TALLIED) for tally in verdicts.values())
        rows.append([f"  {kind}", *cells])
    yield from table_lines(rows)
    if labelled := _labelled_verbs(clips):
        rows = [["Actions found / invented", *detections]]
        for verb, count in sorted(labelled.items()):
            cells = (f"{tally[verb, True]} / {tally[verb, False]}" for tally in detections.values())
            rows.append([f"  {verb}, of {count}", *cells])
        yield from table_lines(rows)


def _trials(
    clip: Clip, clips: Sequence[Clip], settings: Settings, seed: int, progress: Progress
) -> Iterator[tuple[str, Responder, World]]:
    """Each way to answer about a clip. Where the others teach nothing, it gets the untaught answers."""

    def report(task: str, done: int, total: int) -> None:
        progress(f"Without {clip.name}: {task}", done, total)

    others, exact = [other for other in clips if other is not clip], Responder(settings)
    yield _UNTAUGHT, exact, clip.world
    with TemporaryDirectory() as folder:
        if _labelled_verbs(clips):
            episodes, actions = [other.episode for other in others if other.truth], settings.actions
            try:
                write_folder(Path(folder), videoqa.train_further(episodes, seed, actions.max_gap_sec, report))
                actions = actions.model_copy(update={"trained_model": folder})
            except ReasonerError as error:
                logger.warning("Without %s: %s", clip.name, error)
            yield _ACTIONS, exact, clip.episode.parsed(actions)
        if clip.teachable or any(other.teachable for other in others):
            labelled, taught = [(case, other.world) for other in others for case in other.teachable], exact
            try:
                hostr.train_answerer(examples_of(labelled, settings.answers), Path(folder), seed, report)
                taught = responder_with(settings, trained_model=folder)
            except ReasonerError as error:
                logger.warning("Without %s: %s", clip.name, error)
            yield _ANSWERS, taught, clip.world
            yield _FORCED, with_no_floor(taught), clip.world


def _labelled_verbs(clips: Sequence[Clip]) -> Counter[str]:
    truths = (clip.truth.snapshot() for clip in clips if clip.truth)
    return Counter(main_verb(action.verb) for truth in truths for action in deeds_of(truth))


def _detections(world: World, truth: World) -> Iterator[tuple[str, bool]]:
    """Each believed action's verb, and whether a label has it then. The questions judge its object."""
    snapshot = truth.snapshot()
    actions = [replace(fact, object=None) for fact in snapshot.facts() if fact.kind is FactKind.ACTION]
    for detection in match_actions(world, World.of(snapshot.entities(), actions)).detections:
        if detection.confidence >= _BELIEVED:
            yield detection.verb, IOU_THRESHOLDS[0] in detection.hit_at
