"""The reply of `get_state`."""

from dataclasses import dataclass

from ns_reasoner_interfaces.srv import GetState

from ns_reasoner_ros.nodes.messages.basics import from_time, to_time
from ns_reasoner_ros.nodes.messages.facts import from_entity, from_fact, to_entity, to_fact
from ns_reasoner_ros.reasoning.answer import Question
from ns_reasoner_ros.reasoning.executor import window_for
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.world.facts import PRESENT, UNPLUGGED, Entity, Fact
from ns_reasoner_ros.world.file import world_to_json
from ns_reasoner_ros.world.parts import present_of
from ns_reasoner_ros.world.world import World


@dataclass(frozen=True, slots=True)
class MemoryState:
    """Times are stamps, so a fact can be changed and told again."""

    as_of: float
    time_origin: float
    watching: bool
    """If not, the entities and facts are how things were last known to be."""
    frame_id: str | None
    entities: tuple[Entity, ...]
    facts: tuple[Fact, ...]


def to_state(world: World, now: float, settings: AnswerSettings, *, with_world: bool) -> GetState.Response:
    whole = world.snapshot()
    origin = whole.time_origin or 0.0
    window = window_for(whole, Question("", now=now - origin), settings)
    present = present_of(whole)
    facts = present.snapshot().facts()
    holding = [fact for fact in facts if fact.end is None]
    gone = _subjects_of_presence(facts) - _subjects_of_presence(holding)

    def is_of_the_gone(fact: Fact) -> bool:
        return fact.source == UNPLUGGED and fact.subject in gone

    return GetState.Response(
        as_of=to_time(origin + window.now),
        time_origin=to_time(origin),
        watching=window.present_doubt is None,
        frame_id=whole.frame_id or "",
        entities=[to_entity(entity) for entity in present.snapshot().entities() if entity.id not in gone],
        facts=[
            to_fact(fact, origin)
            for fact in holding
            if fact.predicate != PRESENT and not is_of_the_gone(fact)
        ],
        world=world_to_json(present) if with_world else "",
    )


def _subjects_of_presence(facts: list[Fact]) -> set[str]:
    return {fact.subject for fact in facts if fact.predicate == PRESENT}


def from_state(response: GetState.Response) -> MemoryState:
    return MemoryState(
        from_time(response.as_of),
        from_time(response.time_origin),
        response.watching,
        response.frame_id or None,
        tuple(map(from_entity, response.entities)),
        tuple(map(from_fact, response.facts)),
    )
