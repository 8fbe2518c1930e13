"""Persons who may have been taken for one another: what one of them did, the other may have done."""

import numpy as np

from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.values import LIKELY, Events, Floats
from ns_reasoner_ros.world.facts import MISTAKABLE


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
    matters = np.all([np.bincount(moment, each) > 0 for each in (is_meant, ~is_meant, has_acted)], axis=0)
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
