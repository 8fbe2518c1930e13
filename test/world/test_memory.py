import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from ns_reasoner_ros.cli.app import app
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.reasoning.answer import Cause, Question
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.world.database import StandingQuestion, check_whole, list_epochs
from ns_reasoner_ros.world.facts import Entity, Fact, FactKind
from ns_reasoner_ros.world.file import load_world, save_world, world_to_json
from ns_reasoner_ros.world.memory import Memory
from ns_reasoner_ros.world.privacy import make_private_folder
from ns_reasoner_ros.world.settings import MemorySettings
from ns_reasoner_ros.world.telling import Telling
from ns_reasoner_ros.world.world import World

RESPONDER = Responder(Settings(parser={"enabled": False}))
FILE = Path("robot.db")
BEEP = Telling(facts=(Fact("", FactKind.ACTION, "robot", "beep"),))


def opened(**settings):
    return Memory(MemorySettings(file=str(FILE), **settings))


def whole(world):
    return world_to_json(world, embeddings=True)


def on_disk():
    return b"".join(path.read_bytes() for path in Path().glob(f"{FILE}*"))


def cli(*arguments, **options):
    return CliRunner().invoke(app, [str(argument) for argument in arguments], **options)


@pytest.mark.parametrize("seed", range(3))
def test_the_file_follows_the_world_through_any_change(frame, seed):
    random = np.random.default_rng(seed)
    with opened(retention_sec=20) as memory:
        stamp, began, run = 1000.0, 1000.0, 0
        for step in range(150):
            stamp += 1
            if random.random() < 0.04:
                stamp = began = stamp + float(random.choice([5, -30, 1e6]))
                run += 1
            person = f"p{step // 15}"
            update = frame(stamp, began=began, run=str(run), person=person)
            mistakes = (f"take{stamp - 2:g}", f"p{step // 15 - 1}") if random.random() < 0.1 else ()
            memory.world.apply(replace(update, retracted=mistakes, frame_id="map" if step > 70 else None))
            memory.world.apply(frame(stamp - 0.5, began=began, run=str(run), person=person))
            if random.random() < 0.1:
                memory.tell(replace(BEEP, entities=(Entity(person, "", f"name {step}"),)), stamp)
            if random.random() < 0.15:
                memory.save()
                assert whole(load_world(FILE)) == whole(memory.world)
    assert whole(load_world(FILE)) == whole(memory.world)
    assert list(Path().iterdir()) == [FILE]


WRITER = """
import itertools, sys, time
from ns_reasoner_ros.world.facts import *
from ns_reasoner_ros.world.memory import Memory, MemorySettings, Telling
memory, began = Memory(MemorySettings(file="robot.db")), time.time()
for n in itertools.count():
    now = time.time()
    seen = Fact(f"{began}-{n}", FactKind.ACTION, "p", "wave", start=now, end=now)
    sought = LookedFor(frozenset(), frozenset())
    news = (Entity("p", "person"),), (seen,)
    memory.world.apply(Update("front", str(began), now, Span(began, now), sought, *news))
    if sys.argv[1] == "tell":
        print(*memory.tell(Telling(facts=(Fact("", FactKind.ACTION, "robot", "beep"),)), now), flush=True)
    else:
        print(seen.id, flush=True)
        time.sleep(0.02)
"""


@pytest.fixture
def writer():
    """writer(mode) starts a process that prints each fact's id once it is told, or seen."""
    processes = []

    def start(mode):
        processes.append(
            subprocess.Popen([sys.executable, "-c", WRITER, mode], stdout=subprocess.PIPE, text=True)
        )
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.communicate()


def stored_ids():
    return {fact.id for fact in load_world(FILE).snapshot().facts()}


def test_all_that_was_acknowledged_outlasts_kill_9(writer):
    acknowledged = set()
    for count in (1, 60, 23):
        process = writer("tell")
        acknowledged |= {process.stdout.readline().strip() for _ in range(count)}
        assert acknowledged <= stored_ids()
        with pytest.raises(ReasonerError, match="being written by another process"):
            opened()
        process.kill()
        acknowledged |= set(process.stdout.read().split())
        assert process.wait() == -signal.SIGKILL
        check_whole(FILE)
        assert acknowledged <= stored_ids()


def test_perception_is_saved_unasked_and_a_plain_copy_has_it(writer):
    process = writer("see")
    first = process.stdout.readline().strip()
    deadline = time.monotonic() + 30
    while first not in stored_ids():
        assert process.stdout.readline()
        assert time.monotonic() < deadline
    process.kill()
    process.wait()
    assert first in stored_ids()


def test_taking_in_facts_does_not_wait_for_the_disk(frame):
    with opened() as memory, closing(sqlite3.connect(FILE)) as blocker:
        blocker.execute("BEGIN IMMEDIATE")
        memory.world.apply(frame(1001))
        saving = threading.Thread(target=memory.save)
        saving.start()
        saving.join(0.2)
        memory.world.apply(frame(1002))
        assert memory.world.snapshot().coverage.latest == 2
        assert saving.is_alive()
        blocker.rollback()
        saving.join(30)
    assert "take1002" in stored_ids()


def test_downtime_is_unobserved_and_ends_what_was_going_on(frame):
    with opened() as memory:
        memory.world.apply(frame(1010))
    with opened() as memory:
        assert [fact.end for fact in memory.world.snapshot().facts()] == [10, 10]
        memory.world.apply(frame(3010, began=3000, run="2"))
        asked = [Question("Did anyone take a cup?", *window) for window in ((0, 10), (20, 900), (2001, 2005))]
        answers = [RESPONDER.answer(memory.world, question) for question in asked]
    assert [answer.answer or answer.cause for answer in answers] == ["yes", Cause.NOT_WATCHING, "no"]


@pytest.mark.parametrize("erased", [False, True])
def test_updates_sent_again_after_a_restart_change_nothing(frame, erased):
    updates = [frame(1001), frame(1030), frame(1040, began=1040, run="2"), frame(1070, began=1040, run="2")]
    with opened(retention_sec=10) as memory:
        for update in updates:
            memory.world.apply(update)
        if erased:
            memory.reset()
    with opened(retention_sec=10) as memory:
        before = (memory.world.epoch, whole(memory.world))
        for update in updates:
            memory.world.apply(update)
        assert (memory.world.epoch, whole(memory.world)) == before


@pytest.mark.parametrize("restart", [False, True])
@pytest.mark.parametrize(("stamp", "way"), [(5.0, "back"), (1.8e9, "forward")])
def test_a_jump_of_the_clock_neither_mixes_nor_loses_history(frame, caplog, restart, stamp, way):
    memory = opened()
    memory.world.apply(frame(1010))
    if restart:
        memory.close()
        memory = opened()
    with memory:
        memory.world.apply(frame(stamp, began=stamp, run="2", person="q"))
        memory.world.apply(frame(1010.2, camera="straggler"))
    assert f"Time jumped {way}" in caplog.text
    assert f"`ns-reasoner memory export {FILE} --epoch 0 -o old.json`" in caplog.text
    assert [entity.id for entity in load_world(FILE).snapshot().entities()] == ["q", "c"]
    assert cli("memory", "export", FILE, "--epoch", 0, "-o", "old.json").exit_code == 0
    assert [entity.id for entity in load_world("old.json").snapshot().entities()] == ["p", "c"]
    assert cli("memory", "list", FILE).stdout.splitlines()[1].split()[:3] == ["0", "1970-01-01", "00:16:40"]
    assert "has no epoch 7" in str(cli("memory", "export", FILE, "--epoch", 7, "-o", "old.json").exception)


def test_earlier_epochs_age_out(frame):
    with opened(retention_sec=25) as memory:
        for loop in range(6):
            for stamp in (1000, 1010):
                memory.world.apply(frame(stamp, run=str(loop)))
            memory.save()
    assert [epoch.number for epoch in list_epochs(FILE)] == [3, 4, 5]


def test_the_size_is_bounded_over_all_epochs(frame, caplog):
    sizes = []
    with opened(max_size_mb=1) as memory:
        for step in range(3000):
            memory.world.apply(frame(1000 + step % 1500, run=str(step // 1500)))
            if step % 100 == 0:
                memory.save()
                sizes.append(FILE.stat().st_size)
        snapshot = memory.world.snapshot()
    assert 0.5e6 < max(sizes) <= 1e6
    assert 25 < len(snapshot.appearances["p"]) < 65
    assert 500 < snapshot.coverage.forgotten_until < 1100
    assert "Raise memory.max_size_mb" in caplog.text


def test_an_earlier_epoch_loses_its_details_first(frame):
    with opened(detail_retention_sec=25) as memory:
        for run, stamp in ((0, 1000), (0, 1010), (1, 1000), (1, 1030)):
            memory.world.apply(frame(stamp, run=str(run)))
            memory.save()
    earlier = load_world(FILE, epoch=0).snapshot()
    assert (earlier.appearances, earlier.coverage.details_forgotten_until) == ({}, 10)
    assert [sighting.time for sighting in earlier.sightings["p"]] == [10]
    assert {"take1000", "take1010"} <= {fact.id for fact in earlier.facts()}


def test_all_that_is_written_is_private_whatever_the_umask(frame):
    usual = os.umask(0)
    try:
        Path("old.json").touch(0o644)
        with opened() as memory:
            memory.world.apply(frame(1001))
            memory.save()
            for name in ("copy.db", "old.json", "new.json", "new.json"):
                assert cli("memory", "export", FILE, "-o", name).exit_code == 0
            modes = {path.name: path.stat().st_mode & 0o777 for path in Path().iterdir()}
        Path("mine").mkdir(0o755)
        make_private_folder(Path("mine/a/b"))
    finally:
        os.umask(usual)
    assert {"robot.db-wal", "robot.db-shm", "copy.db", "new.json"} < modes.keys()
    assert set(modes.values()) == {0o600}
    assert [Path(name).stat().st_mode & 0o777 for name in ("mine", "mine/a", "mine/a/b")] == [
        0o755,
        0o700,
        0o700,
    ]


def test_watches_outlast_a_restart_and_a_reset_but_not_an_erasure():
    question = StandingQuestion("who has the cup", ("Ana", "Ben"), 5.0)
    with opened() as memory:
        for name, kept in (("cup", question), ("gone", question), ("gone", None)):
            memory.keep_watch(name, kept)
        memory.reset()
    with opened() as memory:
        assert memory.watches == {"cup": question}
    assert cli("memory", "erase", FILE, "--yes").exit_code == 0
    assert b"Ana" not in on_disk()


@pytest.mark.parametrize("how", ["retract", "reset", "command", "age"])
def test_erasing_leaves_no_trace_of_a_person_in_the_file(frame, how):
    updates = [frame(1000 + n % 40, run=str(n // 40), person="pq"[n % 2]) for n in range(80)]
    traces = [b"Ana Lopez", *(update.appearances[0].vector.tobytes()[40:72] for update in updates[::2])]
    with opened(retention_sec=100) as memory:
        for update in updates:
            memory.world.apply(update)
        memory.tell(Telling((Entity("p", "", "Ana Lopez"),)), 1040)
        assert all(trace in FILE.read_bytes() for trace in traces)
        if how == "retract":
            memory.tell(Telling(retracted=("p",)), 1040)
            assert "q" in load_world(FILE, epoch=0).snapshot().appearances
        if how == "reset":
            memory.reset()
        if how == "age":
            memory.world.apply(frame(1300, began=1300, run="later", person="r"))
        left = on_disk() if how in ("retract", "reset") else b""
    if how == "command":
        assert cli("memory", "erase", FILE, input="n\n").exit_code == 1
        assert traces[0] in on_disk()
        assert cli("memory", "erase", FILE, input="y\n").exit_code == 0
    assert not any(trace in left + on_disk() for trace in traces)
    check_whole(FILE)


def test_a_full_disk_is_reported_and_then_caught_up_with(frame):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with opened() as memory:
        kept = memory.tell(BEEP, 1000)
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, limits[1]))
        try:
            for stamp in range(1000, 1200):
                memory.world.apply(frame(stamp))
            for _ in range(2):
                with pytest.raises(ReasonerError, match=r"Cannot write .*robot\.db.* has room"):
                    memory.tell(BEEP, 1200)
            assert memory.problem
            assert set(kept) <= stored_ids()
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        memory.tell(BEEP, 1200)
        assert memory.problem is None
        assert whole(load_world(FILE)) == whole(memory.world)


def run_sql(script):
    with closing(sqlite3.connect(FILE)) as database:
        database.executescript(script)


def zero_the_middle():
    content = FILE.read_bytes()
    FILE.write_bytes(content[:8192] + bytes(len(content) - 16384) + content[-8192:])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda: FILE.write_text("my notes\n" * 100), "is damaged, or is not a memory"),
        (lambda: os.truncate(FILE, FILE.stat().st_size // 2), "is damaged"),
        (zero_the_middle, "is damaged"),
        (lambda: run_sql("DROP TABLE facts"), "is damaged"),
        (lambda: run_sql("UPDATE entities SET content = '{}'"), "is damaged"),
        (lambda: run_sql("PRAGMA user_version = 2"), "format 2.*Upgrade"),
        (lambda: (FILE.unlink(), run_sql("CREATE TABLE map (x)")), "another program's SQLite file"),
    ],
)
def test_a_file_that_is_not_a_sound_memory_is_refused_and_left_alone(frame, spoil, message):
    world = World()
    for stamp in range(1000, 1020):
        world.apply(frame(stamp))
    save_world(world, FILE)
    spoil()
    before = FILE.read_bytes()
    for attempt in (opened, lambda: load_world(FILE), lambda: save_world(world, FILE)):
        with pytest.raises(ReasonerError, match=message):
            attempt()
    assert (FILE.read_bytes(), list(Path().iterdir())) == (before, [FILE])


def test_the_file_in_use_is_not_replaced_by_another_name_for_it():
    Path("link.db").symlink_to(FILE)
    with opened(), pytest.raises(ReasonerError, match="being written by another"):
        save_world(World(), "link.db")


@pytest.mark.parametrize(
    ("name", "message"), [("robot.json", r"End it in \.db"), ("no/x.db", "folder exists")]
)
def test_an_unusable_name_is_refused(name, message):
    with pytest.raises(ReasonerError, match=message):
        Memory(MemorySettings(file=name))


def test_a_read_only_copy_of_a_running_memory_is_read_without_a_write(frame):
    folder = Path("copy ?#%")
    folder.mkdir()
    with opened() as memory:
        memory.world.apply(frame(1001))
        memory.save()
        copy = Path(shutil.copy(FILE, folder))
    copy.chmod(0o444)
    folder.chmod(0o555)
    assert cli("ask", "did the person take the cup", "--from", copy).stdout.startswith("yes")
    assert list(folder.iterdir()) == [copy]


def test_a_file_removed_while_in_use_is_written_anew(frame):
    with opened() as memory:
        memory.world.apply(frame(1001))
        memory.save()
        FILE.unlink()
        memory.tell(BEEP, 1002)
    assert whole(load_world(FILE)) == whole(memory.world)


def test_a_bad_value_from_a_parser_does_not_spoil_the_file(frame, caplog):
    with opened() as memory:
        memory.world.apply(
            replace(frame(1001), entities=(Entity("p", "person"), Entity("c", "cup", confidence=np.nan)))
        )
    assert [entity.id for entity in load_world(FILE).snapshot().entities()] == ["p"]
    assert "entity is left out of the memory file (confidence" in caplog.text


def test_a_written_description_can_seed_a_memory(frame):
    door = Fact("door", FactKind.RELATION, "k", "connected to", "h")
    save_world(World.of([Entity("k", "kitchen"), Entity("h", "hall")], [door]), "site.json")
    assert cli("observe", "site.json", "-o", FILE).exit_code == 0
    assert whole(load_world(FILE)) == whole(load_world("site.json"))
    with opened() as memory:
        assert RESPONDER.answer(memory.world, Question("Is there a cup?")).cause is Cause.NOT_WATCHING
        memory.world.apply(frame(1.8e9, began=1.8e9))
    assert "door" in stored_ids()
