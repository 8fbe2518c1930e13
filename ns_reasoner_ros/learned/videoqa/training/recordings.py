"""A site's labelled recordings become episodes: each label is tied to the tracks that it is about."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.cases import Recording
from ns_reasoner_ros.evaluation.deeds import main_verb, noun_covers
from ns_reasoner_ros.evaluation.labels import load_labels
from ns_reasoner_ros.inference.catalog import SIGLIP
from ns_reasoner_ros.learned.videoqa.training.examples import Episode
from ns_reasoner_ros.observing import Perceiver
from ns_reasoner_ros.perception.recognition.noun_scores import NounScorer
from ns_reasoner_ros.perception.recognition.phrase_scores import PhraseScorer
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.replay import SceneListener
from ns_reasoner_ros.perception.scene import Condition, Scene
from ns_reasoner_ros.perception.settings import ActionSettings
from ns_reasoner_ros.reasoning.glossary import noun_names
from ns_reasoner_ros.reasoning.inflection import plain
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.sources.frame import Frame
from ns_reasoner_ros.sources.open import open_source
from ns_reasoner_ros.world.facts import PERSON, Appearance, Entity, Fact, FactKind
from ns_reasoner_ros.world.file import load_world
from ns_reasoner_ros.world.world import World

Watching = Callable[[str], AbstractContextManager[SceneListener]]
"""Given a title, shows the progress through one recording."""
Namer = Callable[[str, Mapping[str, Sequence[Appearance]]], Mapping[str, float]]
"""Given a noun and things' views, the probability for each that the noun is a fair name."""

_FAIR_NAME = 0.3
_SLACK_SEC = 1.0
_REACH = 0.25
"""In the person's own sizes."""

logger = logging.getLogger(__name__)


def labels_path(recording: Recording) -> Path | None:
    """The labels beside a recording, if any: run.csv for run.mcap, or else run.truth.json."""
    return next((path for path in (_table_path(recording), recording.truth_path) if path.is_file()), None)


def _table_path(recording: Recording) -> Path:
    return recording.truth_path.with_name(f"{recording.name}.csv")


def read_truth(recording: Recording) -> World:
    """A recording's labels as a world. One with none is refused."""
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


def perceive(perceiver: Perceiver, recording: Recording, listener: SceneListener) -> list[Scene]:
    """The scenes of a recording."""
    scenes = []

    def keep(frame: Frame, scene: Scene, duration_sec: float | None) -> None:
        scenes.append(scene)
        listener(frame, scene, duration_sec)

    perceiver.observe(recording.path, topic=recording.topic, listener=keep)
    return scenes


def watch_episodes(
    labelled: Iterable[tuple[Recording, World | None]], settings: Settings, watching: Watching
) -> Iterator[Episode]:
    """Perceives each recording, and ties its labels, if it has any, to the tracks."""
    # The settings may already name the model that is about to be made.
    perceiver = Perceiver(settings.model_copy(update={"actions": ActionSettings()}), keeps_frames=False)
    scorer = NounScorer(PhraseScorer(settings.inference))

    def namer(noun: str, views: Mapping[str, Sequence[Appearance]]) -> Mapping[str, float]:
        return scorer.fairness(noun, noun_names(noun), views)

    for recording, truth in labelled:
        with watching(f"Watching {recording.path}") as listener:
            scenes = perceive(perceiver, recording, listener)
        yield episode_of(recording.name, scenes, truth, namer) if truth else Episode(scenes, [])


def episode_of(name: str, scenes: list[Scene], truth: World, namer: Namer | None = None) -> Episode:
    """Ties labels to the scenes' tracks. What cannot be tied is named in a warning."""
    snapshot, matcher, facts = truth.snapshot(), _Matcher(scenes, namer), list[Fact]()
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
        at_once = (other for other in facts if other.predicate == word and _overlaps(other, fact.start, end))
        taken = {other.object for other in at_once if other.object}
        if thing and (pair := matcher.pair(thing.label, fact.start, end, taken)):
            if pair[1] not in matcher.named(thing.label):
                seen = matcher.things[pair[1]].label
                logger.warning(
                    '%s: the %s is taken to be the "%s" that changed then', where, thing.label, seen
                )
            facts.append(replace(fact, subject=pair[0], predicate=word, object=pair[1], end=end))
        elif is_action and (person := _main_person(_around(scenes, fact.start, end), where)):
            if thing:
                logger.warning("%s: no %s was detected, so it is learned with no object", where, thing.label)
            facts.append(replace(fact, subject=person, predicate=word, object=None, end=end))
        else:
            logger.warning("%s is left out: no %s was detected", where, PERSON if is_action else "such pair")
    return Episode(scenes, facts)


def _overlaps(fact: Fact, start: float, end: float) -> bool:
    return (fact.start or 0.0) < end and (fact.end or 0.0) > start


def _main_person(scenes: Sequence[Scene], where: str) -> str | None:
    areas: dict[str, float] = {}
    for person in (person for scene in scenes for person in scene.persons if person.present):
        areas[person.entity.id] = areas.get(person.entity.id, 0.0) + Rect(*person.box).area
    if len(areas) > 1:
        logger.warning("%s: several persons are in view, and it is put down to the largest", where)
    return max(areas, key=areas.__getitem__, default=None)


def _around(scenes: Sequence[Scene], start: float, end: float) -> list[Scene]:
    return [scene for scene in scenes if start - _SLACK_SEC <= scene.stamp <= end + _SLACK_SEC]


class _Matcher:
    def __init__(self, scenes: Sequence[Scene], namer: Namer | None) -> None:
        self._scenes, self._namer = scenes, namer
        retracted = {name for scene in scenes for name in scene.retracted}
        # A thing's last name is its best.
        entities = (thing.entity for scene in scenes for thing in scene.things)
        self.things = {entity.id: entity for entity in entities if entity.id not in retracted}
        changes = (change for scene in scenes for change in scene.changes)
        self._changes = [
            change for change in changes if change.thing in self.things and change.certainty > 0.5
        ]
        self._views: dict[str, list[Appearance]] = {}
        for view in (look for scene in scenes for look in scene.appearances):
            if view.entity in self.things and view.model == SIGLIP.id:
                self._views.setdefault(view.entity, []).append(view)
        self._named: dict[str, set[str]] = {}

    def pair(self, noun: str, start: float, end: float, taken: Collection[str]) -> tuple[str, str] | None:
        """Best is a thing of that name that changed then; next one within reach; next any that changed."""
        contact, in_reach = self._contact(_around(self._scenes, start, end))
        named = self.named(noun)
        since, until = start - _SLACK_SEC / 2, end + _SLACK_SEC / 2
        changes = (change for change in self._changes if change.start <= until and change.end >= since)
        changed = {change.thing: change.handler for change in changes}

        def rank(pair: tuple[str, str]) -> tuple[bool, bool, bool, bool, float]:
            person, thing = pair
            is_named, has_changed = thing in named, changed.get(thing) in (person, "")
            is_at_hand = is_named and pair in in_reach
            return thing not in taken, is_named and has_changed, is_at_hand, has_changed, contact[pair]

        candidates = (pair for pair in contact if pair[1] in named or pair[1] in changed)
        return max(candidates, key=rank, default=None)

    def named(self, noun: str) -> set[str]:
        """By its default name, or by its views as when a question names it."""
        if noun not in self._named:
            fairness = self._namer(noun, self._views) if self._namer and self._views else {}
            by_label = {name for name, entity in self.things.items() if _may_be(entity, noun)}
            self._named[noun] = by_label | {name for name, chance in fairness.items() if chance >= 0.5}
        return self._named[noun]

    def _contact(self, scenes: Sequence[Scene]) -> tuple[dict[tuple[str, str], float], set[tuple[str, str]]]:
        contact: dict[tuple[str, str], float] = {}
        in_reach = set()
        for scene in scenes:
            for thing in scene.things:
                if thing.entity.id not in self.things or thing.condition is Condition.OUT_OF_VIEW:
                    continue
                if thing.condition is Condition.GONE and thing.since < scenes[0].stamp:
                    continue
                weight, rect = 3.0 if thing.condition is Condition.LOOSE else 1.0, Rect(*thing.box)
                for person in (person for person in scene.persons if person.present):
                    apart = min(rect.distance(Rect(*box)) for box in (person.box, *person.hands))
                    pair, body = (person.entity.id, thing.entity.id), Rect(*person.box)
                    contact[pair] = contact.get(pair, 0.0) + weight / (0.05 + apart)
                    if rect.gap(body) < _REACH * body.size:
                        in_reach.add(pair)
        return contact, in_reach


def _may_be(seen: Entity, noun: str) -> bool:
    others = (label for label, chance in seen.other_labels.items() if chance >= _FAIR_NAME)
    return any(noun_covers(noun, label) for label in (seen.label, *others))
