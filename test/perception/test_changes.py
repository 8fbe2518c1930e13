"""What changes show, with the real networks on drawn scenes."""

import numpy as np
import pytest

from ns_reasoner_ros.sources.drawn import sprites
from ns_reasoner_ros.sources.drawn.clip import draw
from ns_reasoner_ros.sources.frame import Frame


def moved_cup(time):
    """A hand lifts the cup on the left, and sets it down on the right."""
    path = [(1.0, 90, -40, 0), (2.2, 170, 255, 0), (2.8, 170, 262, 1), (3.8, 320, 150, 1), (4.8, 470, 262, 1)]
    times, *columns = np.transpose([*path, (5.4, 470, 255, 0), (6.4, 400, -40, 0)])
    x, y, grasp = (float(np.interp(time, times, column)) for column in columns)
    canvas, is_held = sprites.room(), 2.8 < time < 4.8
    cup = (x - 5, y + 73) if is_held else (165, 335) if time <= 2.8 else (465, 335)
    sprites.cup(canvas, *cup, standing=not is_held)
    sprites.hand(canvas, x, y, grasp)
    return canvas.clip(0, 255).astype(np.uint8)


def test_a_moved_thing_is_one_entity_and_is_held_only_in_between(viewer):
    seen = viewer().watch(moved_cup, 9)
    expected = {
        "how many cups were there": "1",
        "how many times did the person take the cup": "1",
        "did the person take the cup before putting down the cup": "yes",
        "what did the person put the cup on": "table",
        "is anyone holding the cup": "no",
    }
    assert dict(zip(expected, seen.answers(*expected), strict=True)) == expected
    hold = seen.ask("did the person hold the cup").evidence[0].fact
    assert (hold.start, hold.end) == pytest.approx((2.8, 5.2), abs=1.0)


def test_a_noun_that_nobody_configured_names_what_was_taken(viewer, tmp_path):
    (tmp_path / "few.yaml").write_text("labels: [box, table]")
    seen = viewer(vocabulary=str(tmp_path / "few.yaml")).watch(draw, 7)
    answer = seen.ask("did the person take the coffee mug")
    assert answer.answer == "yes"
    assert "coffee mug" in answer.reason
    assert seen.ask("did the person take the cup").answer == "yes"
    assert seen.answers("did the person take the banana", "did the person take the box") == ["no", "no"]


def test_a_box_is_closed_until_it_is_opened(viewer):
    seen = viewer().watch(draw, 13)
    assert [seen.ask("is the box open", until=time).answer for time in (1, 6, 12)] == ["no", "no", "yes"]


def test_lights_are_events_and_no_other_change(viewer):
    seen = viewer().watch(lambda time: draw(0.0) // 4 if 2 <= time < 5 else draw(0.0), 8)
    expected = {
        "did someone turn off the light before turning on the light": "yes",
        "is the light on": "yes",
        "did anyone take anything": "no",
        "did anyone open anything": "no",
        "how many cups were there": "1",
    }
    assert dict(zip(expected, seen.answers(*expected), strict=True)) == expected


def test_a_passing_shadow_is_nothing(viewer):
    still, columns = draw(0.0), np.arange(640)

    def shaded(time):
        middle = np.interp(time, [1, 2, 4, 5], [-200, 170, 170, -200])
        return (still * (1 - 0.4 * np.exp(-(((columns - middle) / 90) ** 2)))[:, None]).astype(np.uint8)

    questions = ("did anyone take anything", "did anyone put down anything", "was anyone there")
    assert viewer().watch(shaded, 7).answers(*questions) == ["no", "no", "no"]


def test_a_still_scene_runs_no_network(viewer, backend, monkeypatch):
    still, runs = draw(0.0), []
    seen = viewer().watch(lambda _: still, 6)
    engine = type(backend.features)
    monkeypatch.setattr(engine, "run", lambda *arguments: runs.append(arguments))
    scenes = [seen.scene_parser.update(Frame(6 + step / 10, still)) for step in range(100)]
    assert not runs
    assert scenes[-1].things


def test_a_thing_that_returns_after_it_was_forgotten_is_there(viewer):
    seen = viewer(forget_sec=2).watch(draw, 5.7).watch(lambda _: draw(5.6), 5).watch(lambda _: draw(0.0), 3)
    assert seen.answers("is there a cup") == ["yes"]


def test_what_goes_in_the_dark_is_gone_when_the_lights_return(viewer):
    lit, dark, empty = draw(0.0), draw(0.0) // 4, draw(5.6)
    seen = viewer().watch(lambda time: lit if time < 2 else dark if time < 4 else empty, 10)
    assert seen.answers("is there a cup", "is there a box") == ["no", "yes"]


def test_what_is_opened_and_closed_in_gaps_changes_its_state_but_is_nobodys_doing(viewer):
    closed, opened = draw(5.6), draw(12.0)
    seen = viewer().watch(lambda _: closed, 3).pause(100).watch(lambda _: opened, 3)
    assert seen.answers("is the box open") == ["yes"]
    seen.pause(100).watch(lambda _: closed, 3)
    assert seen.answers("is the box open") == ["no"]
    assert "yes" not in seen.answers("did anyone open the box", "did anyone close the box")


def test_lights_are_noticed_at_two_frames_a_second(viewer):
    seen = viewer().watch(lambda time: draw(0.0) // (4 if time >= 2 else 1), 5, fps=2)
    assert seen.answers("did someone turn off the light") == ["yes"]


def test_an_unnamed_table_is_not_the_floor(viewer, tmp_path):
    (tmp_path / "few.yaml").write_text("labels: [cup, box]")
    seen = viewer(vocabulary=str(tmp_path / "few.yaml")).watch(draw, 7)
    assert seen.answers("did the person take the cup") == ["yes"]
    assert seen.answers("did the person take the cup from the floor") != ["yes"]
