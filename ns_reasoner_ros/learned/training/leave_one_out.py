"""Whether a site's labels beat no teaching: each recording is judged by what the others taught."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.action_map import IOU_THRESHOLDS, match_actions
from ns_reasoner_ros.evaluation.cases import Case
from ns_reasoner_ros.evaluation.deeds import deeds_of, main_verb
from ns_reasoner_ros.evaluation.scoring import Verdict, judge
from ns_reasoner_ros.learned.hostr.training import teaching
from ns_reasoner_ros.learned.hostr.training.comparison import with_no_floor
from ns_reasoner_ros.learned.hostr.training.lessons import examples_of
from ns_reasoner_ros.learned.hostr.wordings import Wordings
from ns_reasoner_ros.learned.settings import EstimateSettings
from ns_reasoner_ros.learned.training.fitting import Progress
from ns_reasoner_ros.learned.training.model_folder import write_folder
from ns_reasoner_ros.learned.videoqa.model_file import PARTS
from ns_reasoner_ros.learned.videoqa.training import parsers
from ns_reasoner_ros.learned.videoqa.training.episode import Episode
from ns_reasoner_ros.perception.action_parser import ActionParser
from ns_reasoner_ros.perception.scene import Scene
from ns_reasoner_ros.perception.settings import ActionSettings
from ns_reasoner_ros.perception.space.reporter import SpaceReporter
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.world.facts import FactKind
from ns_reasoner_ros.world.world import World

UNTAUGHT, ACTIONS, ANSWERS, FORCED = "no teaching", "taught actions", "taught answers", "with no floor"

_BELIEVED = 0.5

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Clip:
    name: str
    episode: Episode
    truth: World | None
    """Its labelled actions, if it has any."""
    cases: Sequence[Case]
    lessons: Sequence[Case]
    """Those of its cases whose question is asked often enough to be taught."""


@dataclass
class Findings:
    """Each is by the way of teaching first."""

    verdicts: dict[str, dict[str, list[Verdict]]] = field(default_factory=dict)
    """Then by the cases' type."""
    found: dict[str, Counter[str]] = field(default_factory=dict)
    invented: dict[str, Counter[str]] = field(default_factory=dict)
    labelled: Counter[str] = field(default_factory=Counter)
    """By verb alone."""

    def add_answers(self, way: str, responder: Responder, world: World, cases: Sequence[Case]) -> None:
        verdicts = self.verdicts.setdefault(way, defaultdict(list))
        for case in cases:
            verdicts[case.type or "cases"].append(
                judge(responder.answer(world, case.to_question()), case.answer)
            )

    def add_actions(self, way: str, world: World, truth: World) -> None:
        """By verb and time. The questions judge whether the right thing is named."""
        snapshot = truth.snapshot()
        actions = [replace(it, object=None) for it in snapshot.facts() if it.kind is FactKind.ACTION]
        found, invented = (each.setdefault(way, Counter()) for each in (self.found, self.invented))
        for each in match_actions(world, World.of(snapshot.entities(), actions)).detections:
            if each.confidence >= _BELIEVED and each.verb in self.labelled:
                (found if IOU_THRESHOLDS[0] in each.hit_at else invented)[each.verb] += 1


def compare(clips: Sequence[Clip], settings: Settings, seed: int, progress: Progress) -> Findings:
    """`settings` name no taught model. Where the others teach nothing, a clip gets the untaught answers."""
    verbs = (it.verb for clip in clips if clip.truth for it in deeds_of(clip.truth.snapshot()))
    findings, exact = Findings(labelled=Counter(map(main_verb, verbs))), Responder(settings)
    worlds = {clip: _world_of(clip.episode.scenes, settings.actions) for clip in clips}

    def trials(clip: Clip, folder: Path, step: Progress) -> Iterator[tuple[str, Responder, World]]:
        others = [each for each in clips if each is not clip]
        yield UNTAUGHT, exact, worlds[clip]
        if findings.labelled:
            actions = settings.actions
            episodes = [each.episode for each in others if each.truth]
            if _attempt(clip, lambda: _teach_actions(episodes, actions, seed, step, folder)):
                actions = actions.model_copy(update={"trained_model": str(folder)})
            yield ACTIONS, exact, _world_of(clip.episode.scenes, actions)
        if any(each.lessons for each in clips):
            labelled, responder = [(case, worlds[each]) for each in others for case in each.lessons], exact
            if _attempt(clip, lambda: _teach_answers(labelled, settings, seed, step, folder)):
                estimates = EstimateSettings(trained_model=str(folder))
                responder = Responder(settings.model_copy(update={"estimates": estimates}))
            yield ANSWERS, responder, worlds[clip]
            yield FORCED, with_no_floor(responder), worlds[clip]

    for clip in clips:
        with TemporaryDirectory() as folder:
            for way, responder, world in trials(clip, Path(folder), _without(clip, progress)):
                findings.add_answers(way, responder, world, clip.cases)
                if clip.truth and way in (UNTAUGHT, ACTIONS):
                    findings.add_actions(way, world, clip.truth)
    return findings


def _without(clip: Clip, progress: Progress) -> Progress:
    return lambda stage, done, total: progress(f"Without {clip.name}: {stage}", done, total)


def _attempt(clip: Clip, teach: Callable[[], None]) -> bool:
    try:
        teach()
    except ReasonerError as error:
        logger.warning("Without %s: %s", clip.name, error)
        return False
    return True


def _teach_actions(
    episodes: Sequence[Episode], settings: ActionSettings, seed: int, progress: Progress, folder: Path
) -> None:
    if not any(each.facts for each in episodes):
        raise ReasonerError("No action is left to teach. Label more recordings.")
    write_folder(folder, PARTS, parsers.teach(episodes, seed, settings.max_gap_sec, progress))


def _teach_answers(
    labelled: Sequence[tuple[Case, World]], settings: Settings, seed: int, progress: Progress, folder: Path
) -> None:
    model, reports = teaching.teach(examples_of(labelled, settings.answers), seed, progress)
    teaching.write_answerer(folder, model, reports, Wordings({}))


def _world_of(scenes: Sequence[Scene], settings: ActionSettings) -> World:
    parser, reporter, world = ActionParser(settings), SpaceReporter(), World()
    for scene in scenes:
        world.apply(reporter.update(scene, parser.update(scene)))
    return world
