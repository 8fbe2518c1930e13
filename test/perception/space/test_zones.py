import numpy as np
import pytest

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.perception.scene import Condition
from ns_reasoner_ros.perception.space.zones import load_zones
from ns_reasoner_ros.reasoning.answer import Cause

POLYGONS = """
zones:
  - {name: The Left_Bin, polygon: [[0.1, 0.4], [0.4, 0.4], [0.4, 0.7], [0.1, 0.7]]}
  - {name: right bin, polygon: [[0.6, 0.4], [0.9, 0.4], [0.9, 0.7], [0.6, 0.7]]}
"""
BOXES = """
zones:
  - {name: left bin, box: {frame: map, center: [4.5, 4, 1], size: [0.8, 0.3, 0.4], yaw_deg: 90}}
  - {name: right bin, box: {frame: map, center: [5.5, 4, 1], size: [0.4, 0.4, 0.4]}}
"""


@pytest.fixture
def stage_with(new_stage, tmp_path):
    def create(text):
        (tmp_path / "zones.yaml").write_text(text)
        stage = new_stage(tmp_path / "zones.yaml")
        stage.stand((5, 2, 1), yaw=90)
        return stage

    return create


def test_furniture_stands_in_a_zone_that_is_larger_than_itself(stage_with):
    stage = stage_with(POLYGONS)
    stage.show("table", 0.25, 0.5, 2.0, traits=frozenset({"fixed"}))
    stage.watch()
    assert stage.says("is the table in the left bin") == "yes"


@pytest.mark.parametrize("zones", [POLYGONS, BOXES], ids=["polygons", "boxes"])
def test_a_cup_is_moved_from_one_bin_to_the_other(stage_with, zones):
    stage = stage_with(zones)
    stage.has_depth = zones is BOXES
    stage.show("person", 0.5, 0.2, 3.0)
    stage.show("bin", 0.2, 0.6, 2.0)
    stage.show("table", 0.3, 0.45, 2.6, half=0.27, traits=frozenset({"fixed"}))
    stage.show("cup", 0.75, 0.5, 2.0)
    stage.watch()
    assert stage.says("is the cup in the right bin") == "yes"
    assert stage.says("what is in the left bin") == "nothing"

    stage.show("cup", 0.75, 0.5, 1.5, Condition.HIDDEN)
    stage.watch()
    assert stage.says("where is the cup") == "in the right bin"
    stage.handle("cup", 0.25, 0.5, 1.0, Condition.LOOSE)
    stage.watch()
    assert stage.says("is the cup in the left bin") == "no"
    stage.handle("cup", 0.25, 0.5, 2.0, Condition.AT_REST)
    stage.watch()

    expected = {
        "is the cup in the left bin": "yes",
        "is the cup in the right bin": "no",
        "was the cup in the right bin": "yes",
        "what is in the left bin": "cup",
        "which zone is the cup in": "left bin",
        "did the person put the cup in the left bin": "yes",
        "did the person put the cup in the right bin": "no",
        "did the person take the cup from the right bin": "yes",
        "did the person take the cup out of the left bin": "no",
        "where did the person put the cup": "left bin",
    }
    assert {question: stage.says(question) for question in expected} == expected


def test_depth_that_comes_late_still_says_where_a_thing_was_put(stage_with):
    stage = stage_with(BOXES)
    stage.show("person", 0.5, 0.2, 3.0)
    for metres, condition in ((1.0, Condition.LOOSE), (np.nan, Condition.AT_REST), (2.0, Condition.AT_REST)):
        stage.handle("cup", 0.25, 0.5, metres, condition)
        stage.watch(0.3)
    assert stage.says("did the person put the cup in the left bin") == "yes"


@pytest.mark.parametrize(("name", "more"), [("top shelf", ""), ("conveyor", ", surface: true")])
def test_things_are_put_on_a_surface(stage_with, name, more):
    stage = stage_with(POLYGONS.replace("right bin", name + more))
    stage.show("person", 0.5, 0.2, 3.0)
    for condition in (Condition.LOOSE, Condition.AT_REST):
        stage.handle("cup", 0.75, 0.5, 2.0, condition)
        stage.watch()
    assert stage.says("where is the cup") == f"on the {name}"
    assert stage.says(f"what is on the {name}") == "cup"
    assert stage.says(f"did the person put the cup on the {name}") == "yes"


@pytest.mark.parametrize("zones", [POLYGONS, BOXES], ids=["polygons", "boxes"])
def test_a_zone_is_a_landmark_but_not_the_nearest_thing(stage_with, zones):
    stage = stage_with(zones)
    stage.show("cup", 0.25, 0.5, 2.0)
    stage.show("box", 0.5, 0.5, 3.0)
    stage.watch()
    assert stage.says("what is nearest to the cup") == "box"
    assert stage.says("what is right of the cup") == "box"
    assert stage.says("is the box left of the right bin") == "yes"


def test_a_person_is_in_a_polygon_by_their_feet(stage_with):
    stage = stage_with(POLYGONS)
    stage.show("person", 0.25, 0.37, 3.0)
    stage.watch()
    assert stage.says("is anyone in the left bin") == "yes"
    stage.show("person", 0.25, 0.68, 3.0)
    stage.watch()
    assert stage.says("is anyone in the left bin") == "no"


@pytest.mark.parametrize("trouble", ["no depth", "another frame", "turned away"])
def test_a_box_that_cannot_be_watched_is_never_called_empty(stage_with, caplog, trouble):
    stage = stage_with(BOXES)
    stage.has_depth = trouble != "no depth"
    stage.stand(
        (5, 2, 1),
        yaw=-90 if trouble == "turned away" else 90,
        frame_id="odom" if "frame" in trouble else "map",
    )
    stage.show("cup", 0.25, 0.5, 2.0)
    stage.watch(3)
    for question in (
        "is the cup in the left bin",
        "what is in the left bin",
        "did anyone put the cup in the left bin",
    ):
        assert stage.ask(question).cause is Cause.OUT_OF_VIEW, question
    assert len(caplog.messages) == (0 if trouble == "turned away" else 2)


def test_a_glass_in_line_with_a_box_is_not_ruled_out(stage_with):
    stage = stage_with(BOXES)
    stage.show("cup", 0.25, 0.5, np.nan)
    stage.watch()
    assert stage.ask("is the cup in the left bin").confidence < 0.6
    assert stage.ask("is the cup in the right bin").confidence > 0.9


def test_a_zone_for_another_camera_is_left_to_it(stage_with):
    stage = stage_with(POLYGONS.replace("right bin,", "right bin, camera: /wrist,"))
    stage.watch()
    assert [entity.label for entity in stage.reasoner.world.snapshot().entities()] == ["left bin"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "zones: Field required"),
        ("zones: [{name: bin}]", "either a polygon or a box"),
        ("zones: [{name: bin, polygon: [[0, 0], [1, 1]]}]", "at least 3"),
        ("zones: [{name: bin, polygon: [[0, 0], [320, 0], [320, 240]]}]", "divide pixels by"),
        ("zones: [{name: bin, polygon: [[0, 0], [1, 0], [0, 1], [0.7, 0.8]]}]", "crosses itself"),
        ("zones: [{name: bin, box: {center: [0, 0, 0], size: [1, 0, 1]}}]", "size.1: .* greater than 0"),
        ("zones: [{name: bin, box: {center: [0, 0, 0], size: [1, 1, 1], yaw: 3}}]", "box.yaw"),
        (POLYGONS.replace("right bin", "left bin"), 'two zones are called "left bin"'),
    ],
)
def test_a_bad_file_gets_one_line(tmp_path, text, message):
    (tmp_path / "zones.yaml").write_text(text)
    with pytest.raises(ReasonerError, match=f"^Correct .*zones.yaml: .*{message}.*$"):
        load_zones(str(tmp_path / "zones.yaml"))
