"""Episodes become each person's streams with their truth, and those become random batches."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.learned.arrays import Array
from ns_reasoner_ros.learned.videoqa.features import (
    ACTION_TICKS,
    GEOMETRY_WIDTH,
    RELATION_TICKS,
    SLOTS,
    Streams,
    streams_of,
)
from ns_reasoner_ros.learned.videoqa.networks import Projection, looks_of
from ns_reasoner_ros.learned.videoqa.ticks import CHANGE_VERBS, Resampler, Tick
from ns_reasoner_ros.observing import learned_starter
from ns_reasoner_ros.perception.action_parser import ActionParser
from ns_reasoner_ros.perception.scene import Scene
from ns_reasoner_ros.perception.settings import ActionSettings
from ns_reasoner_ros.perception.space.reporter import SpaceReporter
from ns_reasoner_ros.world.facts import Fact, FactKind
from ns_reasoner_ros.world.world import World

_BATCH = 32
_RECOGNISED_AFTER_SEC = 0.75
"""Until an action is this old, or half done, to say either yes or no is excused."""
_REPORTED_FOR_SEC = 2.0
"""An action stays the answer for this long after its end, and is so again when a change of then shows."""
_EXCUSED_FOR_SEC = 3.5
_MAX_AGO_SEC = 8.0
_MIN_LENGTH_SEC = 0.5
_FEATURE_NOISE = 0.04
_LOOK_NOISE = 0.3


@dataclass(frozen=True)
class Episode:
    """What the parsers are trained on, whether simulated or recorded."""

    scenes: list[Scene]
    facts: list[Fact]
    """All that truly happened, with a start and an end, about the scenes' own tracks."""

    def parsed(self, settings: ActionSettings) -> World:
        """The world that an action parser with these settings makes of the scenes."""
        parser = ActionParser(settings, start_learned=learned_starter(settings))
        reporter, world = SpaceReporter(), World()
        for scene in self.scenes:
            world.apply(reporter.update(scene, parser.update(scene)))
        return world


@dataclass(frozen=True)
class Example:
    """One person, through one unbroken stretch of watching."""

    times: Array
    streams: Streams
    looks: Array
    facts: list[Fact]

    def is_labelled(self) -> NDArray[np.bool_]:
        """For each tick, whether it is in an action or just after one."""
        labelled = np.zeros(len(self.times), np.bool_)
        for fact in self.facts:
            if fact.kind is FactKind.ACTION:
                start, end = fact.start or 0.0, (fact.end or 0.0) + _REPORTED_FOR_SEC
                labelled |= (self.times >= start) & (self.times <= end)
        return labelled

    def spans(self, labels: Sequence[str]) -> Iterator[tuple[int, int, float, float]]:
        """The stream, label, start and end of each fact, earliest first."""
        for fact in sorted(self.facts, key=lambda fact: fact.start or 0.0):
            if fact.predicate in labels and fact.object in self.streams.things:
                stream = self.streams.things.index(fact.object)
                yield stream, labels.index(fact.predicate), fact.start or 0.0, fact.end or 0.0


def examples_of(episode: Episode, projection: Projection | None, max_gap_sec: float) -> Iterator[Example]:
    """An example for each person in each unbroken stretch of an episode."""
    for ticks in _stretches(episode, max_gap_sec):
        times = np.array([tick.stamp for tick in ticks], np.float32)
        for person in dict.fromkeys(name for tick in ticks for name in tick.persons):
            facts = [fact for fact in episode.facts if fact.subject == person]
            yield Example(times, streams_of(ticks, person), looks_of(ticks, person, projection), facts)


def _stretches(episode: Episode, max_gap_sec: float) -> list[list[Tick]]:
    stretches: list[list[Tick]] = []
    resampler, previous = Resampler(), None
    for scene in episode.scenes:
        if not scene.covered:
            if previous is None or scene.run != previous.run or scene.stamp - previous.stamp > max_gap_sec:
                resampler = Resampler()
                stretches.append([])
            stretches[-1] += resampler.update(scene)
        previous = None if scene.covered else scene
    return stretches


class _Batches(ABC):
    """Half of a batch is drawn where some label is true, and each label as often as any other."""

    def __init__(self, examples: Iterable[Example], labels: Sequence[str], seed: int) -> None:
        self._examples, self._labels = list(examples), labels
        self._random = np.random.default_rng(seed)
        self._targets = [self._target(example) for example in self._examples]
        self._anywhere = self._places(example.streams.known for example in self._examples)
        self._where_true = {
            label: self._places(target[..., number, 0] > 0 for target in self._targets)
            for number, label in enumerate(labels)
        }

    @property
    def unseen_labels(self) -> list[str]:
        return [label for label, places in self._where_true.items() if not len(places)]

    def unused_features(self) -> Array:
        """1 for each feature that is zero throughout."""
        geometry = [example.streams.geometry.any(axis=(0, 1)) for example in self._examples]
        looks = [example.looks.any(axis=0) for example in self._examples]
        return np.asarray(~np.hstack([geometry, looks]).any(axis=0), np.float32)

    @abstractmethod
    def __call__(self) -> Sequence[Array]:
        """The arguments of the network's loss."""

    @abstractmethod
    def _target(self, example: Example) -> Array:
        """(streams, ticks, labels, values), of which the first is the truth."""

    @staticmethod
    def _places(masks: Iterable[NDArray[np.bool_]]) -> NDArray[np.intp]:
        """Rows of example, stream and tick."""
        return np.concatenate([np.insert(np.argwhere(mask), 0, n, axis=1) for n, mask in enumerate(masks)])

    def _draw(self) -> Iterator[tuple[int, int, int]]:
        choices = list(self._where_true.values())
        for row in range(_BATCH):
            places = choices[self._random.integers(len(choices))] if row % 2 else self._anywhere
            example, stream, tick = places[self._random.integers(len(places))]
            yield int(example), int(stream), int(tick)

    def _blurred(self, features: Array) -> Array:
        """Noise keeps a few examples from being learned by heart. What is zero stays so."""
        noise = self._random.random(features.shape, np.float32) - np.float32(0.5)
        noise[..., :GEOMETRY_WIDTH] *= _FEATURE_NOISE * 12**0.5
        noise[..., GEOMETRY_WIDTH:] *= _LOOK_NOISE * 12**0.5
        return np.asarray(features + noise * (features != 0), np.float32)


class RelationBatches(_Batches):
    """Windows of all a person's slots, with the relations that hold at the last tick."""

    def __call__(self) -> Sequence[Array]:
        windows = []
        truth = np.zeros((_BATCH, SLOTS, len(self._labels)), np.float32)
        weight = np.zeros((_BATCH, SLOTS), np.float32)
        for row, (number, _, tick) in enumerate(self._draw()):
            example = self._examples[number]
            nearest, window = example.streams.slots(tick, RELATION_TICKS, example.looks)
            windows.append(window)
            truth[row, : len(nearest)] = self._targets[number][nearest, tick, :, 0]
            weight[row, 1 : len(nearest)] = example.streams.known[nearest[1:], tick]
        return self._blurred(np.stack(windows)), truth, weight

    def _target(self, example: Example) -> Array:
        known = example.streams.known
        target = np.zeros((*known.shape, len(self._labels), 1), np.float32)
        for stream, label, start, end in example.spans(self._labels):
            target[stream, (example.times >= start) & (example.times <= end) & known[stream], label] = 1
        return target


class ActionBatches(_Batches):
    """Windows of single streams, with the actions that are due to be reported at each tick."""

    def __call__(self) -> Sequence[Array]:
        windows = []
        targets = np.zeros((_BATCH, ACTION_TICKS, len(self._labels), 4), np.float32)
        for row, (number, stream, tick) in enumerate(self._draw()):
            example = self._examples[number]
            last = min(tick + int(self._random.integers(ACTION_TICKS // 2)), len(example.times) - 1)
            windows.append(example.streams.window(np.array([stream]), last, ACTION_TICKS, example.looks))
            target = self._targets[number][stream, max(last + 1 - ACTION_TICKS, 0) : last + 1]
            targets[row, -len(target) :] = target
        return self._blurred(np.concatenate(windows)), targets[..., 0], targets[..., 1], targets[..., 2:]

    def _target(self, example: Example) -> Array:
        """The values are the truth, its weight, and the seconds since the start and since the end."""
        times, known = example.times, example.streams.known
        target = np.zeros((*known.shape, len(self._labels), 4), np.float32)
        target[..., 1] = 1
        for stream, label, start, labelled_end in example.spans(self._labels):
            end, values = max(labelled_end, start + _MIN_LENGTH_SEC), target[stream, :, label]
            values[(times >= start) & (times <= end + _EXCUSED_FOR_SEC) & (values[:, 0] == 0), 1] = 0
            first = start + min(_RECOGNISED_AFTER_SEC, (end - start) / 2)
            tracked = np.maximum.accumulate(known[stream])
            news = example.streams.news[stream]
            is_explained = (news >= start - _MIN_LENGTH_SEC) & (news <= end + _MIN_LENGTH_SEC)
            if self._labels[label] in CHANGE_VERBS and is_explained.any():
                # Until its change shows, opening looks like closing and taking like touching.
                first = max(first, times[is_explained.argmax()])
            due = (times >= first) & ((times <= end + _REPORTED_FOR_SEC) | is_explained) & tracked
            values[due, :2] = 1
            values[due, 2] = np.minimum(times[due] - start, _MAX_AGO_SEC)
            values[due, 3] = np.maximum(times[due] - end, 0)
        return target
