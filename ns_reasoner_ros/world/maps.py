"""The words in which a map is kept, shared by those who write one and those who follow it."""

from ns_reasoner_ros.world.fact_table import Predicate
from ns_reasoner_ros.world.facts import FactKind
from ns_reasoner_ros.world.snapshot import Snapshot

MAP, STATION, LINE = "map", "station", "line"

CONNECTED = "connected to"

ON = "on"
"""Relates a station to a line."""

NAMED_ON = "named on"
"""Relates a station to the map that it was read from. Its confidence is that of the name's spelling."""

READ_IN_FULL = "read in full"
"""A state of a map. Its confidence is that no station or connection was missed."""

LINKS = (CONNECTED, "connected with", "connects to", "connects", "linked to", "leads to", "opens onto")
"""The relations that can be travelled, all of them both ways."""

_LINK_PREDICATES = frozenset(Predicate(FactKind.RELATION, link) for link in LINKS)


def has_links(snapshot: Snapshot) -> bool:
    """Whether the World has any relation that can be travelled."""
    return not _LINK_PREDICATES.isdisjoint(snapshot.columns.predicates)


def is_one_picture(snapshot: Snapshot) -> bool:
    """Whether all that was ever seen is a single still."""
    coverage = snapshot.coverage
    return bool(coverage.cameras) and coverage.latest == 0
