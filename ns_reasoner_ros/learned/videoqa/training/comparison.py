"""Scores a pair of networks beside the rules, on simulated episodes that no training has seen."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ns_reasoner_ros.evaluation.action_map import match_actions, score_actions
from ns_reasoner_ros.learned.videoqa.ticks import TICK_SEC
from ns_reasoner_ros.learned.videoqa.training.episode import Episode
from ns_reasoner_ros.learned.videoqa.training.simulator.episodes import simulate
from ns_reasoner_ros.learned.videoqa.training.simulator.script import PREDICATES, VERBS
from ns_reasoner_ros.observing import learned_starter
from ns_reasoner_ros.perception.action_parser import ActionParser
from ns_reasoner_ros.perception.settings import ActionSettings
from ns_reasoner_ros.world.facts import PERSON, Entity, Fact, FactKind
from ns_reasoner_ros.world.world import World

IOU = 0.1
"""Loose, because the rules date a change of posture only roughly."""


def held_out_episodes(count: int = 60) -> list[Episode]:
    return [simulate(f"test {number}") for number in range(count)]


def score_parser(settings: ActionSettings, episodes: Sequence[Episode]) -> dict[str, float]:
    """For each relation its F1 over ticks, and for each verb its average precision at `IOU`."""
    matches, counts = [], Counter[tuple[str, str]]()
    for episode in episodes:
        parser, world = ActionParser(settings, start_learned=learned_starter(settings)), World()
        for scene in episode.scenes:
            world.apply(parser.update(scene))
        facts, end = world.snapshot().facts(), episode.scenes[-1].stamp
        matches.append(match_actions(_actions_of(facts), _actions_of(episode.facts)))
        found, true = _relation_ticks(facts, end), _relation_ticks(episode.facts, end)
        counts.update((each[0], "agreed") for each in found & true)
        counts.update((each[0], "said") for each in (*found, *true))
    relations = {word: 2 * counts[word, "agreed"] / max(counts[word, "said"], 1) for word in PREDICATES}
    return relations | next(score.by_verb for score in score_actions(matches) if score.iou == IOU)


def _actions_of(facts: Iterable[Fact]) -> World:
    """Each thing is named by its id, so that an action on the wrong one of two cups is a miss."""
    actions = [replace(it, roles={}) for it in facts if it.kind is FactKind.ACTION and it.predicate in VERBS]
    entities = {it.subject: Entity(it.subject, PERSON) for it in actions}
    entities |= {it.object: Entity(it.object, it.object) for it in actions if it.object}
    return World.of(list(entities.values()), actions)


def _relation_ticks(facts: Iterable[Fact], end: float) -> set[tuple[str, str, str | None, int]]:
    return {
        (fact.predicate, fact.subject, fact.object, int(tick))
        for fact in facts
        if fact.predicate in PREDICATES and fact.confidence >= 0.5
        for tick in np.arange(round((fact.start or 0.0) / TICK_SEC), round((fact.end or end) / TICK_SEC))
    }
