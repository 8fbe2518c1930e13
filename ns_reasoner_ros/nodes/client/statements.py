"""Telling the running nodes something in English."""

from dataclasses import dataclass, replace

from ns_reasoner_interfaces import srv

from ns_reasoner_ros.effects.models import load_library
from ns_reasoner_ros.effects.statements.statement import read_statement
from ns_reasoner_ros.effects.statements.words import statement_wordings
from ns_reasoner_ros.language.phrases import general_phrases
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.client.client import ReasonerClient, Receipt
from ns_reasoner_ros.nodes.messages.basics import from_time
from ns_reasoner_ros.reasoning.answer import Answer
from ns_reasoner_ros.world.facts import Fact
from ns_reasoner_ros.world.file import world_from_json


@dataclass(frozen=True, slots=True)
class StatementReceipt(Receipt):
    """The ids of what was told, and each change in words. All are empty if the memory agreed already."""

    changes: tuple[str, ...]


def tell_in_english(
    client: ReasonerClient, text: str, *, actions_file: str = "", timeout_sec: float = 10.0
) -> StatementReceipt:
    """Store all that a statement says, or raise `ReasonerError` and store nothing."""
    library = load_library(actions_file)
    # Before the state is fetched, which would otherwise be old by the time that it is changed.
    statement_wordings(library)
    general_phrases()
    state = client._granted(topics.GET_STATE, srv.GetState.Request(with_world=True), timeout_sec)
    now = from_time(state.as_of)

    def ask(program: str) -> Answer:
        return client.ask(program, timeout_sec=timeout_sec)

    def on_arrival(fact: Fact) -> Fact:
        """A zero stamp is the node's own "now", which is never before its memory's origin."""
        start, end = (0.0 if stamp == now == fact.start else stamp for stamp in (fact.start, fact.end))
        return replace(fact, start=start, end=end)

    statement = read_statement(text, world_from_json(state.world).snapshot(), now, ask, library)
    entities, facts = statement.telling.entities, [on_arrival(fact) for fact in statement.telling.facts]
    if not entities and not facts:
        return StatementReceipt((), (), ())
    receipt = client.tell(entities=entities, facts=facts, timeout_sec=timeout_sec)
    return StatementReceipt(receipt.entity_ids, receipt.fact_ids, statement.changes)
