"""Which events are worth telling, in answer to "what happened"."""

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.operations.intervals import best_overlapping
from ns_reasoner_ros.reasoning.values import LIKELY, Events

_MOST_TOLD = 20
_GOES_WITH_A_TAKE = frozenset({"hold", "carry"})
_TAKEN_WITHIN_SEC = 1.0


def worth_telling(context: Context, events: Events) -> Events:
    """What is sure, or one doubtful step would withhold it all; and of what a camera saw, what matters."""
    floor = context.settings.min_confidence
    told = events.take(events.p >= floor) if events.best >= floor > LIKELY else events.likely()
    if not context.has_cameras:
        return told

    def having(verbs: frozenset[str]) -> NDArray[np.bool_]:
        return np.isin(context.columns.predicate[told.rows], context.predicates_of(verbs))

    holds = told.take(having(frozenset({"hold"})))
    takes = told.take(having(frozenset({"take"})))
    begun = holds.take(best_overlapping(context, holds, takes, "object", _TAKEN_WITHIN_SEC).p > 0)
    is_implied = having(_GOES_WITH_A_TAKE) & np.isin(told.objects, begun.objects)
    is_minor = is_implied | having(frozenset({"walk"}))
    return told if is_minor.all() else told.take(~is_minor)


def latest_of(context: Context, events: Events) -> Events:
    """In order of time. A fall is kept however much has happened since."""
    is_fall = np.isin(context.columns.predicate[events.rows], context.predicates_of(frozenset({"fall"})))
    starts = context.starts(events.rows)
    kept = np.lexsort((starts, is_fall))[-_MOST_TOLD:]
    return events.take(kept[np.argsort(starts[kept], kind="stable")])
