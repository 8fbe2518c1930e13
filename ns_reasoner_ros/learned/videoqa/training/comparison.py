"""Scores a pair of networks beside the rules, on simulated episodes that no training has seen."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ns_reasoner_ros.evaluation.action_map import match_actions, score_actions
from ns_reasoner_ros.learned.training.scoring import table_lines
from ns_reasoner_ros.learned.videoqa.ticks import TICK_SEC
from ns_reasoner_ros.learned.videoqa.training.examples import Episode
from ns_reasoner_ros.learned.videoqa.training.simulator.episodes import simulate
from ns_reasoner_ros.learned.videoqa.training.simulator.scenario import PREDICATES, VERBS
from ns_reasoner_ros.perception.settings import ActionSettings
from ns_reasoner_ros.world.facts import PERSON, Entity, Fact, FactKind
from ns_reasoner_ros.world.world import World

IOU = 0.1
"""Loose, because the rules date a change of posture only roughly."""


def held_out_episodes(count: int = 60) -> list[Episode]:
    """Simulated episodes from seeds that no training uses."""
    return [simulate(f"test {number}") for number in range(count)]


def compare(folder: Path) -> Iterator[str]:
    """A table of the scores of the rules and of the networks in a folder."""
    episodes = held_out_episodes()
    rules = score_parser(ActionSettings(), episodes)
    learned = score_parser(ActionSettings(trained_model=str(folder)), episodes)
    rows = [(word, f"{rules[word]:.2f}", f"{learned[word]:.2f}") for word in rules]
    return table_lines([("", "rules", "learned"), *rows])


def score_parser(settings: ActionSettings, episodes: Sequence[Episode]) -> dict[str, float]:
    """For each relation its F1 over ticks, and for each verb its average precision at `IOU`."""
    matches, counts = [], Counter[tuple[str, str]]()
    for episode in episodes:
        facts, end = episode.parsed(settings).snapshot().facts(), episode.scenes[-1].stamp
        matches.append(match_actions(_actions_of(facts), _actions_of(episode.facts)))
        found, true = _relation_ticks(facts, end), _relation_ticks(episode.facts, end)
        counts.update((tick[0], "agreed") for tick in found & true)
        counts.update((tick[0], "said") for tick in (*found, *true))
    relations = {word: 2 * counts[word, "agreed"] / max(counts[word, "said"], 1) for word in PREDICATES}
    return relations | next(score.by_verb for score in score_actions(matches) if score.iou == IOU)


def _actions_of(facts: Iterable[Fact]) -> World:
    """Each thing is named by its id, so that an action on the wrong one of two cups is a miss."""
    scored = (fact for fact in facts if fact.kind is FactKind.ACTION and fact.predicate in VERBS)
    actions = [replace(fact, roles={}) for fact in scored]
    entities = {fact.subject: Entity(fact.subject, PERSON) for fact in actions}
    entities |= {fact.object: Entity(fact.object, fact.object) for fact in actions if fact.object}
    return World.of(list(entities.values()), actions)


def _relation_ticks(facts: Iterable[Fact], end: float) -> set[tuple[str, str, str | None, int]]:
    return {
        (fact.predicate, fact.subject, fact.object, int(tick))
        for fact in facts
        if fact.predicate in PREDICATES and fact.confidence >= 0.5
        for tick in np.arange(round((fact.start or 0.0) / TICK_SEC), round((fact.end or end) / TICK_SEC))
    }
