"""Doubts about who or what is which: persons who were mixed up, and things that two cameras see."""

import math
from collections import defaultdict
from itertools import combinations

import numpy as np

from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.values import LIKELY, Events, Floats, Things
from ns_reasoner_ros.world.fact_table import TELLER
from ns_reasoner_ros.world.facts import MISTAKABLE, Sighting

_EVEN_ODDS = 0.5
_APART_M = 0.5
"""Two cameras see different sides of one thing, so their positions for it may differ by this much."""
_SAME_ACTION_SEC = 1.0


def weigh_mix_ups(context: Context, events: Events, meant: Floats) -> None:
    """Lower the answer's sureness if it tells apart doers who were mixed up. `meant` says who counts."""
    rows = context.state_rows(MISTAKABLE)
    if not len(rows):
        return
    columns = context.columns
    persons = columns.subject[rows]
    _, moment = np.unique(columns.start[rows], return_inverse=True)
    is_meant = meant[persons] >= LIKELY
    has_acted = np.isin(persons, events.likely().subjects)
    matters = np.all([np.bincount(moment, flags) > 0 for flags in (is_meant, ~is_meant, has_acted)], axis=0)
    chance = float(columns.confidence[rows[matters[moment]]].max(initial=0.0))
    context.sureness = min(context.sureness, 1 - chance)


def weigh_names(context: Context, events: Events) -> None:
    """The same for an answer that says who it was, which tells them apart only if one has a name."""
    if context.snapshot.told and len(rows := context.state_rows(MISTAKABLE)):
        for number in np.intersect1d(context.columns.subject[rows], events.likely().subjects).tolist():
            moments = context.columns.start[rows[context.columns.subject[rows] == number]]
            mixed = np.unique(context.columns.subject[rows[np.isin(context.columns.start[rows], moments)]])
            if any(context.real[other] and context.entity(other).name for other in mixed.tolist()):
                alone = context.nothing()
                alone[number] = 1
                weigh_mix_ups(context, events, alone)


def sureness_of_distinct_things(context: Context, things: Things) -> float:
    """That none of them is another of them, seen by a second camera."""
    if len(context.snapshot.coverage.cameras) < 2:
        return 1.0
    by_label: defaultdict[str, list[Sighting]] = defaultdict(list)
    for entity in map(context.entity, things.likely()):
        by_label[entity.label] += context.snapshot.sightings.get(entity.id, ())[-1:]
    for sightings in by_label.values():
        if len({sighting.camera for sighting in sightings}) > 1:
            for one, other in combinations(sightings, 2):
                context.budget.check()
                are_apart = (
                    one.position and other.position and math.dist(one.position, other.position) > _APART_M
                )
                if one.camera != other.camera and not are_apart:
                    return _EVEN_ODDS
    return 1.0


def sureness_of_distinct_events(context: Context, events: Events) -> float:
    """The same for events: two cameras that see the like at one time may be seeing the same."""
    if len(context.snapshot.coverage.cameras) < 2:
        return 1.0
    columns, rows = context.columns, events.likely().rows
    rows = rows[columns.camera[rows] != columns.cameras.get(TELLER, -1)]
    rows = rows[np.lexsort((context.starts(rows), columns.predicate[rows]))]
    are_twins = (
        (np.diff(columns.predicate[rows]) == 0)
        & (np.diff(columns.camera[rows]) != 0)
        & (context.starts(rows[1:]) <= context.ends(rows[:-1]) + _SAME_ACTION_SEC)
    )
    return _EVEN_ODDS if are_twins.any() else 1.0
