"""What came and went between two snapshots, so that a question about the present saw it in neither."""

import numpy as np

from ns_reasoner_ros.world.facts import Fact
from ns_reasoner_ros.world.snapshot import Snapshot

_LIKELY = 0.5
_HINDSIGHT_SEC = 60.0
"""What is learned later than this is history, and no longer news."""


def passed_between(old: Snapshot, new: Snapshot) -> list[Fact]:
    """The likely facts that were over when they were first known, oldest first."""
    if old is new or old.epoch != new.epoch:
        return []
    before, after = old.columns, new.columns
    horizon = old.coverage.latest - _HINDSIGHT_SEC
    # Rows are only appended, until the table is rebuilt.
    first = len(before.start) if after.facts is before.facts else 0
    ends = after.end[first:]
    is_over = (ends >= horizon) & (ends < np.inf) & (after.start[first:] > -np.inf)
    rows = first + np.flatnonzero(is_over & (after.confidence[first:] >= _LIKELY))
    passed = {fact.id: fact for fact in map(after.facts.__getitem__, rows.tolist())}
    if not passed:
        return []
    subjects = [old.index.numbers.get(fact.subject, -1) for fact in passed.values()]
    known = (before.end >= horizon) & (before.confidence >= _LIKELY) & np.isin(before.subject, subjects)
    for row in np.flatnonzero(known).tolist():
        passed.pop(before.facts[row].id, None)
    return sorted(passed.values(), key=lambda fact: fact.start or 0.0)
