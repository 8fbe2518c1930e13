"""When the cameras may have pictured an entity or a fact, so that retracting it can erase those frames."""

import math
from collections.abc import Iterable

from ns_reasoner_ros.world.contents import Contents
from ns_reasoner_ros.world.coverage import merge_spans
from ns_reasoner_ros.world.facts import TOLD, Fact, Span

_MARGIN_SEC = 3.0
"""Someone is partly in view before they are noticed, and after they are lost."""


def pictured_spans(contents: Contents, ids: Iterable[str]) -> tuple[Span, ...]:
    """The times of these facts, and of all that a camera saw of these entities."""
    names = set(ids)
    entities = set(filter(contents.entities.get, names))
    facts: list[Fact | None] = [contents.facts.get(name) for name in names]
    if entities:
        facts += [fact for fact, _ in contents.facts if entities.intersection(fact.participants)]
    times = [(fact.start, fact.end) for fact in facts if fact and fact.source != TOLD]
    for name in entities:
        times += [(seen.time, seen.time) for seen in contents.sightings.get(name, ())]
    return merge_spans(
        Span(
            -math.inf if start is None else start - _MARGIN_SEC,
            math.inf if end is None else end + _MARGIN_SEC,
        )
        for start, end in times
    )
