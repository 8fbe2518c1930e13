"""The words that one memory has, and its clock."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime, timezone
from typing import TYPE_CHECKING

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.mcp_server.results import Json, entity_json
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.reasoning.answer import Cause, Question
from ns_reasoner_ros.reasoning.executor import window_for
from ns_reasoner_ros.reasoning.summary import NONE_FOUND
from ns_reasoner_ros.reasoning.values import LIKELY
from ns_reasoner_ros.world.facts import MISTAKABLE, PRESENT, UNEXPLAINED, Entity, Fact, FactKind

if TYPE_CHECKING:
    from ns_reasoner_ros.nodes.client.client import ReasonerClient

_BOOKKEEPING = (MISTAKABLE, PRESENT, UNEXPLAINED)
_DATES = (1e9, 1e10)
"""Stamps outside these, before 2001 or after 2286, are of a simulated or an unset clock."""

# `get_state` has only the present, so the running nodes are asked for the past's words.
_PAST = {
    "labels": 'attribute(anything(), "type")',
    "names": 'attribute(anything(), "name")',
    "verbs": 'verbs(events("do", anything(), anything()))',
}


def recorded_overview(reasoner: Reasoner) -> Json:
    """Of all that a source showed."""
    snapshot = reasoner.world.snapshot()
    return {
        "now": window_for(snapshot, Question(""), reasoner.settings.answers).now,
        "time_zero": _date(snapshot.time_origin),
        "observed": list(snapshot.coverage.observed or ()),
        "marks": [{"name": name, "time": time} for name, time in snapshot.marks.items()],
        **_words(snapshot.entities(), snapshot.facts()),
    }


def live_overview(client: "ReasonerClient", timeout_sec: float) -> Json:
    """Of the present state, with the labels, names and verbs of the past."""
    state = client.get_state(timeout_sec=timeout_sec)
    words = _words(state.entities, state.facts)
    for key, program in _PAST.items():
        answer = client.ask(program, timeout_sec=timeout_sec)
        if answer.cause is Cause.TIMED_OUT:
            raise ReasonerError(answer.reason)
        if (found := answer.answer or answer.leaning) not in ("", *NONE_FOUND):
            words[key] = list(dict.fromkeys([*words[key], *found.split(", ")]))
    return {
        "now": state.as_of - state.time_origin if state.time_origin else None,
        "time_zero": _date(state.time_origin),
        "watching": state.watching,
        **words,
    }


def _words(all_entities: Sequence[Entity], all_facts: Sequence[Fact]) -> Json:
    entities = [entity for entity in all_entities if entity.confidence >= LIKELY]
    facts = [fact for fact in all_facts if fact.confidence >= LIKELY and fact.predicate not in _BOOKKEEPING]

    def predicates(kind: FactKind) -> list[str]:
        return _commonest_first(fact.predicate for fact in facts if fact.kind is kind)

    return {
        "labels": _commonest_first(entity.label for entity in entities),
        "names": _commonest_first(entity.name for entity in entities if entity.name),
        "verbs": predicates(FactKind.ACTION),
        "relations": predicates(FactKind.RELATION),
        "states": predicates(FactKind.STATE),
        "entities": [entity_json(entity) for entity in entities],
    }


def _commonest_first(words: Iterable[str]) -> list[str]:
    return [word for word, _ in Counter(words).most_common()]


def _date(stamp: float | None) -> str | None:
    if stamp is None or not _DATES[0] < stamp < _DATES[1]:
        return None
    return datetime.fromtimestamp(stamp, timezone.utc).isoformat(timespec="seconds")
