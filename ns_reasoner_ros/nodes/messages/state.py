"""The reply of `get_state`."""

from ns_reasoner_interfaces.srv import GetState

from ns_reasoner_ros.nodes.messages.answers import ENTITY, FACT
from ns_reasoner_ros.nodes.messages.basics import to_time
from ns_reasoner_ros.reasoning.answer import Question
from ns_reasoner_ros.reasoning.executor import window_for
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.world.facts import PRESENT, UNPLUGGED, Fact
from ns_reasoner_ros.world.file import world_to_json
from ns_reasoner_ros.world.parts import present_of
from ns_reasoner_ros.world.world import World


def to_state(
    world: World, now: float, settings: AnswerSettings, *, with_world: bool, history_sec: float = 0.0
) -> GetState.Response:
    """Who and what is there at the stamp `now`, and the facts that still hold."""
    whole = world.snapshot()
    origin = whole.time_origin or 0.0
    window = window_for(whole, Question("", now=now - origin), settings)
    present = present_of(whole)
    facts = present.snapshot().facts()
    holding = [fact for fact in facts if fact.end is None]
    gone = _subjects_of_presence(facts) - _subjects_of_presence(holding)
    entities = [entity for entity in present.snapshot().entities() if entity.id not in gone]

    def is_shown(fact: Fact) -> bool:
        return fact.predicate != PRESENT and not (fact.source == UNPLUGGED and fact.subject in gone)

    return GetState.Response(
        as_of=to_time(origin + window.now),
        time_origin=to_time(origin),
        watching=window.present_doubt is None,
        frame_id=whole.frame_id or "",
        entities=[ENTITY.write(entity) for entity in entities],
        facts=[FACT.write(fact, origin) for fact in holding if is_shown(fact)],
        world=world_to_json(present_of(whole, history_sec) if history_sec else present) if with_world else "",
    )


def _subjects_of_presence(facts: list[Fact]) -> set[str]:
    return {fact.subject for fact in facts if fact.predicate == PRESENT}
