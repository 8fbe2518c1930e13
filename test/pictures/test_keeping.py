import shutil
from pathlib import Path

import pytest
from PIL import Image
from typer.testing import CliRunner

from ns_reasoner_ros import Reasoner, ReasonerError
from ns_reasoner_ros.cli.app import app

TAKEN = "did the person take the cup"
FOLDER = Path("robot.db-pictures")
ON_DISK = {"file": "robot.db", "pictures_disk_mb": 5}


def run(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def times_on_disk():
    return sorted(int(file.stem.split("_")[1].removesuffix("ms")) / 1000 for file in FOLDER.glob("*"))


def times_in_ram(room):
    return [frame.time for frame in room.memory.world.snapshot_with_frames()[1].get("front", ())]


def test_ram_keeps_within_its_bound_with_the_key_frames_and_the_recent_ones(room_with):
    room = room_with(pictures_mb=0.8)
    for _ in range(60):
        room.film(10)
        assert room.memory.world.key_frames.size_bytes <= 0.8e6
    assert len(times_in_ram(room)) < 5 * room.now / 6
    assert room.shown(TAKEN) == [12, 13]
    room.enter("person2")
    room.film(25)
    room.take("box", start := room.now - 24, start + 1, "person2")
    room.film(0.2)
    assert room.shown("did a person take the box") == [start, start + 1]


def test_a_setting_of_0_keeps_none(room_with):
    room = room_with(pictures_mb=0, **ON_DISK)
    room.memory.close()
    assert room.memory.world.key_frames.size_bytes == 0
    assert "memory.pictures_mb is 0" in room.pictures(TAKEN).why_missing
    assert not FOLDER.exists()


def test_no_frame_reaches_the_disk_unasked(room_with):
    room = room_with(file="robot.db")
    room.memory.close()
    room.reasoner.save("world.json")
    assert sorted(path.name for path in Path().iterdir()) == ["robot.db", "world.json"]
    assert b"JFIF" not in Path("robot.db").read_bytes()
    for source, why in (
        ("robot.db", "memory.pictures_disk_mb"),
        ("world.json", "A world file has no frames"),
    ):
        with pytest.raises(ReasonerError, match=f"No picture was written.*{why}"):
            run("ask", TAKEN, "--from", source, "--show", "why.png")
    assert not Path("why.png").exists()


def test_frames_on_disk_are_private_outlast_a_restart_and_show_in_the_report(room_with):
    room_with(**ON_DISK).memory.close()
    assert {path.stat().st_mode & 0o777 for path in FOLDER.iterdir()} == {0o600}
    assert FOLDER.stat().st_mode & 0o777 == 0o700
    assert room_with(is_empty=True, **ON_DISK).shown(TAKEN) == [12, 13]
    run("ask", TAKEN, "--from", "robot.db", "--show", "why.png")
    assert Image.open("why.png").width > 2 * 640
    assert Path("why.png").stat().st_mode & 0o777 == 0o600
    run("report", "robot.db", TAKEN)
    page = Path("report.html").read_text()
    assert page.count('<img src="data:image/jpeg') == 2
    assert "person take cup: end, at 13 s" in page


def test_the_disk_keeps_within_its_bound(room_with):
    room = room_with(file="robot.db", pictures_disk_mb=0.015)
    room.film(200)
    room.memory.close()
    assert sum(file.stat().st_size for file in FOLDER.iterdir()) <= 15_000
    assert {12, 13} <= set(times_on_disk())


@pytest.mark.parametrize(
    ("name", "first", "last"), [("person", 7, 19), ("person take cup", 9, 16), ("box", 0, 26)]
)
def test_retracting_erases_the_frames_that_may_show_it(room_with, name, first, last):
    room_with(**ON_DISK).memory.close()
    room = room_with(is_empty=True, **ON_DISK)
    before = times_on_disk()
    room.restart("b", 26.2)
    room.film(0.2, with_frames=False)
    room.retract(name)
    assert 12 in before
    assert times_on_disk() == times_in_ram(room) == [time for time in before if not first <= time <= last]


def test_retracting_erases_frames_in_ram_and_those_on_their_way(room):
    room.film(1, with_updates=False)
    room.retract("box")
    assert room.memory.world.key_frames.size_bytes == 0
    room.film(0.2)
    assert times_in_ram(room) == [27.2]


def test_retention_covers_ram_and_disk(room_with):
    room = room_with(detail_retention_sec=30, **ON_DISK)
    room.film(30)
    room.memory.close()
    assert min(times_in_ram(room) + times_on_disk()) >= room.now - 30
    assert room.reasoner.ask(TAKEN).answer == "yes"
    assert room.shown(TAKEN) == []


def test_reset_erases_ram_and_disk(room_with):
    room_with(**ON_DISK).memory.close()
    room = room_with(is_empty=True, **ON_DISK)
    room.restart("b", 30)
    room.film(2)
    room.memory.reset()
    assert (room.memory.world.key_frames.size_bytes, FOLDER.exists()) == (0, False)


@pytest.mark.parametrize("way", ["erase", "turn off", "replace", "delete"])
def test_frames_do_not_outlive_their_memory_or_their_setting(room_with, way):
    room_with(**ON_DISK).memory.close()
    assert times_on_disk()
    if way == "erase":
        run("memory", "erase", "robot.db", "--yes")
    elif way == "turn off":
        room_with(is_empty=True, file="robot.db")
    elif way == "replace":
        room_with().reasoner.save("robot.db")
    else:
        Path("robot.db").unlink()
        room_with(is_empty=True, **ON_DISK)
    assert not FOLDER.exists()


def test_a_damaged_frame_or_another_memory_s_is_not_shown(room_with):
    room_with(**ON_DISK).memory.close()
    other = room_with(is_empty=True, file="other.db")
    other.origin += 500
    other.film(15)
    other.memory.close()
    shutil.copytree(FOLDER, "other.db-pictures")
    next(FOLDER.glob("*_12000ms.jpg")).write_bytes(b"\xff\xd8")
    reasoner = Reasoner()
    reasoner.observe("robot.db")
    assert [picture.time for picture in reasoner.pictures(reasoner.ask(TAKEN))] == [13]
    reasoner.observe("other.db")
    assert reasoner.picture_at(13) is None


def test_a_folder_that_cannot_be_written_costs_only_the_pictures(room_with):
    FOLDER.write_text("mine")
    room = room_with(**ON_DISK)
    room.memory.close()
    assert (room.memory.problem, FOLDER.read_text(), room.shown(TAKEN)) == (None, "mine", [12, 13])


@pytest.mark.parametrize(
    ("name", "why"),
    [("why.jpg", "End it in .png"), ("nowhere/why.png", "no folder"), ("in.png", "already an input")],
)
def test_a_bad_name_for_the_sheet_is_refused_before_any_work(tmp_path, monkeypatch, name, why):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ReasonerError, match=why):
        run("ask", TAKEN, "--from", "in.png", "--show", name)
