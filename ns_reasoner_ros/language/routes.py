"""Telling a question about a map from any other, and reading it."""

import re
from collections.abc import Callable
from typing import NamedTuple

from ns_reasoner_ros.language.chart import Chart, Match
from ns_reasoner_ros.language.lexicon import lexicon_of
from ns_reasoner_ros.language.meanings import NotUnderstoodError
from ns_reasoner_ros.language.tagging import words_in
from ns_reasoner_ros.language.understanding import Understanding
from ns_reasoner_ros.maps.names import Gazetteer
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.world.maps import has_links, is_one_picture
from ns_reasoner_ros.world.snapshot import Snapshot

_SIGN = re.compile(
    r"\b(?:stations?|stops|routes?|paths?|waypoints?|lines?|cycles?|loops?|adjacent|reachable|directions|way"
    r"|(?:get|go|travel|navigate) (?:from|to))\b",
    re.IGNORECASE,
)
_MAX_WORDS = 60


class _RouteReading(NamedTuple):
    reading: Match
    names: Gazetteer
    is_plain: bool
    """Whether it goes before a reading as any other question."""

    def understanding(self) -> Understanding:
        program, names = self.reading.meaning(), self.names
        typed = dict.fromkeys(str(step.args[0]) for step in program.walk() if step.op == "stop")
        near = {name: names.nearly(name) for name in typed if not names.exactly(name)}
        return Understanding(
            program, tuple((name, names.spoken(*it)) for name, it in near.items() if len(it) == 1)
        )


def with_routes(
    text: str, snapshot: Snapshot, budget: Budget, otherwise: Callable[[], Understanding]
) -> Understanding:
    """`otherwise` reads it as any other question. A World with no map pays nothing for this."""
    expected = _may_be_about_a_map(text, snapshot)
    route = _read(text, snapshot, budget) if expected else None
    if route and route.is_plain:
        return route.understanding()
    try:
        return otherwise()
    except NotUnderstoodError:
        if route := route if expected else _read(text, snapshot, budget):
            return route.understanding()
        raise


def asks_for_route(text: str, snapshot: Snapshot, budget: Budget) -> bool:
    """ "Can I get to the lab without the lift?" supposes no step, where there is a map to answer it."""
    route = _read(text, snapshot, budget) if _may_be_about_a_map(text, snapshot) else None
    return route is not None and route.is_plain


def _may_be_about_a_map(text: str, snapshot: Snapshot) -> bool:
    if not has_links(snapshot):
        return is_one_picture(snapshot)
    words = words_in(text)[:_MAX_WORDS]
    return bool(
        _SIGN.search(text) or {"rooms", "places"} & set(words) or Gazetteer(snapshot).is_mentioned_in(words)
    )


def _read(text: str, snapshot: Snapshot, budget: Budget) -> _RouteReading | None:
    has_sign = _SIGN.search(text) is not None
    if not has_sign and not has_links(snapshot):
        return None
    with budget.paused():
        from ns_reasoner_ros.maps.grammar import notation as route_notation
        from ns_reasoner_ros.maps.grammar import tagging as route_tagging

    names = Gazetteer(snapshot)
    words = route_tagging.route_words(text, names)
    if len(words) > _MAX_WORDS:
        return None
    tags = route_tagging.tag_route(words, names, lexicon_of(snapshot))
    reading = Chart(words, tags, budget).whole(f"{route_notation.PREFIX}Sentence")
    limit = route_tagging.OTHER_THING if has_sign else route_tagging.UNKNOWN_WORD
    return _RouteReading(reading, names, reading.cost < limit) if reading else None
