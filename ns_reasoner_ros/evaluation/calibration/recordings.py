"""From cases files to the worlds that a calibration is fitted on."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.benchmarks.alterations import Alteration
from ns_reasoner_ros.evaluation.benchmarks.altered_video import altered_copy, is_video
from ns_reasoner_ros.evaluation.cache import content_hash
from ns_reasoner_ros.evaluation.calibration.lessons import Lesson
from ns_reasoner_ros.evaluation.cases import by_recording, load_cases
from ns_reasoner_ros.evaluation.observer import Observer

if TYPE_CHECKING:
    from ns_reasoner_ros.learned.training.fitting import Progress


def lessons_of(
    observer: Observer, plain: Sequence[Path], altered: Sequence[Path], progress: "Progress"
) -> dict[Path, list[Lesson]]:
    """Each cases file's lessons. Every file is checked before anything is perceived."""
    work = []
    for path in dict.fromkeys([*plain, *altered]):
        labelled = [case for case in load_cases(path) if case.answer is not None]
        if not labelled:
            raise ReasonerError(f'No case of {path} has an "answer". Add the right ones.')
        work += [(path, *group) for group in by_recording(labelled, path.parent).items()]
    lessons: dict[Path, list[Lesson]] = {}
    numbers: dict[str, int] = {}
    for done, (path, recording, cases) in enumerate(work):
        progress("Perceiving", done, len(work))
        world = observer.world_of(recording)
        # Two files may hold one clip under two names, and it must be left out as one.
        number = numbers.setdefault(content_hash(recording.content_files()), len(numbers))
        lessons.setdefault(path, []).append(Lesson(number, world, cases))
        for alteration in Alteration if path in altered and is_video(recording) else ():
            with altered_copy(recording, cases, alteration) as (copy, changed):
                lessons[path].append(Lesson(number, observer.world_of(copy), changed, is_altered=True))
    return lessons
