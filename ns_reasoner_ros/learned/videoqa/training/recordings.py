"""A site's labelled recordings become episodes: each label is tied to the tracks that it is about."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.cases import Recording
from ns_reasoner_ros.evaluation.deeds import main_verb
from ns_reasoner_ros.evaluation.labels import load_labels
from ns_reasoner_ros.learned.videoqa.training.episode import Episode
from ns_reasoner_ros.learned.videoqa.training.matching import Matcher, Namer, around
from ns_reasoner_ros.observing import Perceiver
from ns_reasoner_ros.perception.recognition.noun_scores import NounScorer
from ns_reasoner_ros.perception.recognition.phrase_scores import PhraseScorer
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import Scene
from ns_reasoner_ros.reasoning.glossary import noun_names
from ns_reasoner_ros.reasoning.inflection import plain
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.sources.open import open_source
from ns_reasoner_ros.world.facts import PERSON, Fact, FactKind
from ns_reasoner_ros.world.file import load_world
from ns_reasoner_ros.world.world import World

if TYPE_CHECKING:
    from ns_reasoner_ros.perception.replay import SceneListener
    from ns_reasoner_ros.sources.frame import Frame

logger = logging.getLogger(__name__)


def labels_path(recording: Recording) -> Path | None:
    """run.csv for run.mcap, or else run.truth.json."""
    return next((path for path in (_table_path(recording), recording.truth_path) if path.is_file()), None)


def _table_path(recording: Recording) -> Path:
    return recording.truth_path.with_name(f"{recording.name}.csv")


def read_truth(recording: Recording) -> World:
    source = open_source(recording.path, topic=recording.topic)
    if source.is_live:
        raise ReasonerError(f"{recording.path} is a camera, which has no labels. Record it first.")
    path = labels_path(recording)
    if path is None:
        raise ReasonerError(
            f"{recording.path} has no labels. Write them in {_table_path(recording)}, "
            "with the columns start, end, action and object."
        )
    return load_labels(path, source.duration_sec) if path.suffix == ".csv" else load_world(path)


def perceive(perceiver: Perceiver, recording: Recording, listener: "SceneListener") -> list[Scene]:
    scenes = []

    def keep(frame: "Frame", scene: Scene, duration_sec: float | None) -> None:
        scenes.append(scene)
        listener(frame, scene, duration_sec)

    perceiver.observe(recording.path, topic=recording.topic, listener=keep)
    return scenes


def namer_of(settings: Settings) -> Namer:
    """The text model is loaded by the first noun."""
    scorer = NounScorer(PhraseScorer(settings.inference))
    return lambda noun, views: scorer.fairness(noun, noun_names(noun), views)


def episode_of(name: str, scenes: list[Scene], truth: World, namer: Namer | None = None) -> Episode:
    """What cannot be tied to a track is named in a warning."""
    snapshot, matcher, facts = truth.snapshot(), Matcher(scenes, namer), list[Fact]()
    for fact in snapshot.facts():
        actor, thing = snapshot.entity(fact.subject), snapshot.entity(fact.object or "")
        is_action = fact.kind is FactKind.ACTION
        is_learnable = is_action or (fact.kind is FactKind.RELATION and thing)
        if not (is_learnable and actor and actor.label == PERSON and scenes) or fact.start is None:
            continue
        word = main_verb(fact.predicate) if is_action else plain(fact.predicate)
        end = scenes[-1].stamp if fact.end is None else fact.end
        where = f'{name}, "{word}" at {fact.start:g} s'
        # Two labels at once, such as a bottle in each hand, are about two things.
        taken = {
            it.object for it in facts if it.object and it.predicate == word and _overlaps(it, fact.start, end)
        }
        if thing and (pair := matcher.pair(thing.label, fact.start, end, taken)):
            if pair[1] not in matcher.named(thing.label):
                label = matcher.things[pair[1]].label
                logger.warning(
                    '%s: the %s is taken to be the "%s" that changed then', where, thing.label, label
                )
            facts.append(replace(fact, subject=pair[0], predicate=word, object=pair[1], end=end))
        elif is_action and (person := _main_person(around(scenes, fact.start, end), where)):
            if thing:
                logger.warning("%s: no %s was detected, so it is learned with no object", where, thing.label)
            facts.append(replace(fact, subject=person, predicate=word, object=None, end=end))
        else:
            logger.warning("%s is left out: no %s was detected", where, PERSON if is_action else "such pair")
    return Episode(scenes, facts)


def count_examples(episodes: Sequence[Episode]) -> Counter[str]:
    facts: list[Fact] = [fact for episode in episodes for fact in episode.facts]
    if not facts:
        raise ReasonerError(
            "No label is of something that a detected person did. Check the labels' times, and see what "
            "is detected with `ns-reasoner observe`."
        )
    return Counter(fact.predicate for fact in facts)


def _overlaps(fact: Fact, start: float, end: float) -> bool:
    return (fact.start or 0.0) < end and (fact.end or 0.0) > start


def _main_person(scenes: Sequence[Scene], where: str) -> str | None:
    areas: dict[str, float] = {}
    for person in (each for scene in scenes for each in scene.persons if each.present):
        areas[person.entity.id] = areas.get(person.entity.id, 0.0) + Rect(*person.box).area
    if len(areas) > 1:
        logger.warning("%s: several persons are in view, and it is put down to the largest", where)
    return max(areas, key=areas.__getitem__, default=None)
