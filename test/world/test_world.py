import threading
from dataclasses import replace

import numpy as np
import pytest

from ns_reasoner_ros.reasoning.answer import Question
from ns_reasoner_ros.reasoning.executor import window_for
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.world.facts import (
    PRESENT,
    Appearance,
    Entity,
    Fact,
    FactKind,
    LookedFor,
    Sighting,
    Span,
    Update,
)
from ns_reasoner_ros.world.file import world_from_json, world_to_json
from ns_reasoner_ros.world.settings import MemorySettings
from ns_reasoner_ros.world.world import World

SOUGHT = LookedFor(frozenset({"person", "cup"}), frozenset({"holding"}))
PEOPLE = (Entity("p", "person"), Entity("c", "cup"))


def update(stamp, *facts, began=100.0, camera="front", run="1", **more):
    more.setdefault("entities", PEOPLE)
    return Update(camera, run, stamp, Span(began, stamp), SOUGHT, facts=facts, **more)


def holding(start, end=None, id="h"):
    return Fact(id, FactKind.RELATION, "p", "holding", "c", start=start, end=end)


def world_after(*updates, settings=None):
    world = World(settings)
    for update in updates:
        world.apply(update)
    return world


def test_times_count_from_the_first_update():
    world = world_after(update(100), update(103, holding(101.5, 102)))
    assert world.time_origin == 100
    assert world.snapshot().facts() == [holding(1.5, 2)]
    assert world.snapshot().coverage.observed == (Span(0, 3),)


def test_another_origin_gives_the_same_world():
    def facts_from(origin):
        stamps = [origin + frame * 1001 / 30000 for frame in range(200)]
        updates = (update(stamp, holding(stamp, id=str(n)), began=origin) for n, stamp in enumerate(stamps))
        return world_after(*updates).snapshot().facts()

    assert facts_from(0.0) == facts_from(1_766_000_000.123)


@pytest.mark.parametrize("last_stamp", [102, 160])
def test_a_repeated_or_late_update_undoes_nothing(last_stamp):
    early = update(101, holding(100.5), holding(100.5, id="mistake"))
    world = world_after(early, update(last_stamp, holding(100.5, 101.5), retracted=("mistake",)), early)
    assert world.epoch == 0
    assert world.snapshot().facts() == [holding(0.5, 1.5)]


@pytest.mark.parametrize(
    ("watched_sec", "entities", "forgotten_until"), [(9, PEOPLE, 0), (9, PEOPLE[1:], None), (0, PEOPLE, None)]
)
def test_a_jump_back_leaves_the_past_open_if_someone_was_watched(watched_sec, entities, forgotten_until):
    world = World(MemorySettings())
    world.apply(update(100 + watched_sec, entities=entities))
    world.apply(update(20, began=20, run="2"))
    assert (world.epoch, world.snapshot().coverage.forgotten_until) == (1, forgotten_until)


def test_a_sideways_camera_gives_no_answer_about_its_time():
    world = World(MemorySettings())

    def reason(**window):
        stored = world_from_json(world_to_json(world))
        doubt = window_for(stored.snapshot(), Question("", **window), AnswerSettings()).past_doubt
        return doubt and doubt.reason

    world.apply(update(105))
    world.apply(update(110, sideways=True))
    assert "scene.rotation_deg" in reason(until=2)
    world.apply(update(111))
    assert reason() is None
    world.apply(update(112, sideways=True))
    world.apply(update(120, began=113, run="turned"))
    assert (reason(), reason(since=14)) == (None, None)
    assert "sideways" in reason(since=5)


def test_a_jump_backwards_starts_an_epoch_that_stragglers_stay_out_of():
    world = world_after(
        update(160, holding(150)),
        update(160, camera="back"),
        update(20, began=20),
        update(160.2, holding(150), camera="back"),
        update(20.1, began=20.1, camera="back"),
    )
    assert (world.epoch, world.time_origin) == (1, 20)
    assert world.snapshot().facts() == []


def test_cameras_may_be_out_of_step():
    world = world_after(update(110, holding(105)), update(104, camera="back"))
    assert (world.epoch, len(world.snapshot().facts())) == (0, 1)


def test_a_new_run_ends_only_its_own_cameras_facts():
    world = world_after(
        update(105, holding(101)),
        update(105, holding(102, id="other"), camera="back"),
        update(109, began=109, run="2"),
        update(105, holding(101)),
    )
    assert {fact.id: fact.end for fact in world.snapshot().facts()} == {"h": 5, "other": None}


def test_a_retracted_entity_takes_its_facts_with_it():
    world = world_after(update(102, holding(101)), update(103, entities=(), retracted=("c",)))
    assert world.snapshot().facts() == []


def test_it_rolls_and_remembers_that_it_forgot():
    visit = Fact("v", FactKind.STATE, "gone", PRESENT, start=100, end=101)
    sightings = [Sighting("c", 100 + second, "front", (0, 0, 1, 1)) for second in range(3)]
    first = update(103, holding(100, 101), visit, holding(102, id="still"), sightings=tuple(sightings))
    first = replace(first, entities=(*PEOPLE, Entity("gone", "cup")))
    snapshot = world_after(first, update(130), settings=MemorySettings(retention_sec=10)).snapshot()
    assert [fact.id for fact in snapshot.facts()] == ["still"]
    assert snapshot.entities() == list(PEOPLE)
    assert [sighting.time for sighting in snapshot.sightings["c"]] == [2]
    assert snapshot.coverage.forgotten_until == 20


def test_a_things_views_last_as_long_as_it_does_and_a_persons_looks_do_not():
    looks = tuple(Appearance(person.id, 100.0, "model", np.ones(4, np.float32)) for person in PEOPLE)
    first = update(103, holding(102, id="still"), appearances=looks)
    snapshot = world_after(first, update(130), settings=MemorySettings(retention_sec=10)).snapshot()
    assert list(snapshot.appearances) == ["c"]


def test_a_fact_that_keeps_changing_does_not_grow_the_table():
    world = world_after(*(update(101 + step, holding(100, 101 + step)) for step in range(3000)))
    assert len(world.snapshot().columns.facts) < 1100


def test_snapshots_stay_whole_while_updates_stream_in():
    world = world_after(update(101, holding(100, 101), holding(100, 101, id="twin")))
    first = world.snapshot()

    def stream():
        for end in range(102, 2000):
            world.apply(update(end, holding(100, end), holding(100, end, id="twin")))

    writer = threading.Thread(target=stream)
    writer.start()
    while writer.is_alive():
        one, twin = world.snapshot().facts()
        assert one.end == twin.end
    assert [fact.end for fact in first.facts()] == [1, 1]
