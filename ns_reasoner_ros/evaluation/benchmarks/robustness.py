"""Repeats cases on altered copies of their videos, through the code that `eval` runs."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.benchmarks.alterations import Alteration, altered_case
from ns_reasoner_ros.evaluation.benchmarks.altered_video import write_altered
from ns_reasoner_ros.evaluation.cases import Case, Recording, by_recording, load_cases
from ns_reasoner_ros.evaluation.observer import Observer
from ns_reasoner_ros.evaluation.run import Outcome, replay_cases
from ns_reasoner_ros.sources.open import open_source
from ns_reasoner_ros.sources.video import VideoSource
from ns_reasoner_ros.world.file import is_world_file

Suite = dict[Recording, list[Case]]

logger = logging.getLogger(__name__)


def load_suite(cases_file: Path) -> Suite:
    """Its scored cases on videos. A bag would lose its depth and its poses, which is another alteration."""
    scored = [case for case in load_cases(cases_file) if case.answer is not None]
    groups = by_recording(scored, cases_file.parent)
    suite = {recording: cases for recording, cases in groups.items() if is_video(recording)}
    if not suite:
        raise ReasonerError(f'No case of {cases_file} has both an "answer" and a video as its source.')
    if left_out := len(scored) - sum(map(len, suite.values())):
        logger.warning("Leaving out %d of the cases of %s: only videos are altered", left_out, cases_file)
    return suite


def outcomes_of(observer: Observer, suite: Suite, alteration: Alteration | None) -> Iterator[Outcome]:
    """With no alteration, on the videos themselves. Only one copy is on disk at a time."""
    for recording, cases in suite.items():
        if alteration:
            with altered_copy(recording, alteration) as copy:
                replay = replay_cases(observer, copy, [altered_case(case, alteration) for case in cases])
        else:
            replay = replay_cases(observer, recording, cases)
        if replay.error:  # Counted as not answered, it would pass for an effect of the alteration.
            raise ReasonerError(replay.error)
        yield from replay.outcomes


@contextmanager
def altered_copy(recording: Recording, alteration: Alteration) -> Iterator[Recording]:
    with TemporaryDirectory() as folder:
        copy = Recording(Path(folder) / f"{recording.name}-{alteration.value}.mp4")
        write_altered(recording.path, alteration, copy.path)
        yield copy


def is_video(recording: Recording) -> bool:
    return not is_world_file(recording.path) and isinstance(
        open_source(recording.path, topic=recording.topic), VideoSource
    )
