import math

from ns_reasoner_ros.world.entity_table import Term
from ns_reasoner_ros.world.facts import Entity, Fact, FactKind, Sighting
from ns_reasoner_ros.world.world import World

RED, BLUE = Term("color", "red"), Term("color", "blue")
ENTITIES = [Entity("p", "person"), Entity("c", "cup", attributes={"color": "red"})]
HELD = Fact("held", FactKind.RELATION, "p", "holding", "c", start=1)
LATER = Fact("later", FactKind.ACTION, "p", "wave", start=9, end=9)


def test_changes_follow_the_past_and_leave_the_snapshot_as_it_was():
    before = World.of(ENTITIES, [HELD, LATER]).snapshot()
    put = Fact("put", FactKind.ACTION, "p", "put down", "c", {"in": ("b",)}, 5, 5)
    entities = [Entity("c", "cup", attributes={"color": "blue"}), Entity("b", "box")]
    seen = {"b": [Sighting("b", 5, "front", (0, 0, 1, 1))]}
    after = before.with_changes(5, facts=[put, put], ends={0: 4}, entities=entities, sightings=seen)

    assert [fact.id for fact in after.facts()] == ["held", "put", "put"]
    assert after.columns.end[0] == 4
    assert after.columns.role_entity.tolist() == [after.index.numbers["b"]] * 2
    assert (after.entities(), after.sightings) == ([ENTITIES[0], *entities], seen)
    assert [after.index.members[term].numbers.tolist() for term in (RED, BLUE)] == [[], [2]]
    assert {RED, BLUE} <= after.index.terms

    assert (before.facts(), before.entities(), before.sightings) == ([HELD, LATER], ENTITIES, {})
    assert before.columns.end[0] == math.inf
    assert before.index.members[RED].numbers.tolist() == [2]


def test_changes_and_a_live_world_never_write_over_one_another(frame):
    world = World()
    world.apply(frame(1001))
    changed = world.snapshot().with_changes(1, facts=[Fact("sat", FactKind.STATE, "p", "sitting", start=7)])
    world.apply(frame(1002))
    assert world.snapshot().columns.start.tolist() == [0, 1, 2]
    assert changed.columns.start.tolist() == [0, 1, 7]
    assert [fact.id for fact in changed.facts()] == ["1-p-there", "take1001", "sat"]
