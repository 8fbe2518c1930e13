import numpy as np
import pytest

from ns_reasoner_ros.perception.scene import Condition
from ns_reasoner_ros.perception.space.surface import surface_point
from ns_reasoner_ros.sources.geometry import Lens

LENS = Lens("eye", (1.0, 1.0), (0.5, 0.5))
BOX = (0.6, 0.4, 0.8, 0.6)


def depth_with(paint, size=200):
    across, down = np.meshgrid(*[(np.arange(size) + 0.5) / size] * 2)
    return paint((across - 0.7) / 0.1, (down - 0.5) / 0.1).astype(np.float32)


@pytest.mark.parametrize("size", [60, 200])
@pytest.mark.parametrize(
    "paint",
    [
        pytest.param(lambda x, y: np.where(np.hypot(x, y) < 1, 2, 5), id="round"),
        pytest.param(lambda x, _: np.where(abs(x) < 0.3, 2, 2.5), id="mostly background"),
        pytest.param(lambda x, y: np.where(abs(np.hypot(x, y) - 0.7) < 0.25, 2, 5), id="a ring"),
        pytest.param(lambda x, y: np.where(np.hypot(x, y) < 0.5, np.nan, 2), id="a hole in the middle"),
        pytest.param(lambda x, _: np.where(x < -0.6, 1, 2), id="something in front of its edge"),
    ],
)
def test_the_thing_is_told_from_what_else_is_in_its_box(paint, size):
    assert surface_point(depth_with(paint, size), LENS, BOX) == pytest.approx((0.4, 0, 2), abs=0.03)


def test_glass_does_not_get_the_place_of_the_wall_behind_it():
    assert surface_point(depth_with(lambda x, y: np.where(np.hypot(x, y) < 1, np.nan, 5)), LENS, BOX) is None


def set_table(stage):
    """The far box is low in the picture, where boxes alone would call it the nearest."""
    stage.show("cup", 0.3, 0.5, 1.0)
    stage.show("box", 0.45, 0.65, 3.0)
    stage.show("bottle", 0.8, 0.5, 1.2)
    stage.watch()


def test_without_transforms_positions_are_from_the_viewer(new_stage):
    stage = new_stage()
    set_table(stage)
    answer = stage.ask("where is the cup")
    (cup,) = answer.entities
    assert answer.answer.startswith("at (1.00 0.20")
    assert (cup.frame, cup.position) == (None, pytest.approx((1, 0.2, 0), abs=0.02))


@pytest.mark.parametrize("pose", [None, {"yaw": 180}, {"yaw": 70, "pitch": 30}])
def test_directions_are_the_viewer_s_wherever_it_stands(new_stage, tmp_path, pose):
    stage = new_stage()
    if pose:
        stage.stand((5, 2, 1), **pose)
    set_table(stage)
    stage.reasoner.save(tmp_path / "world.json")
    stage.reasoner.observe(tmp_path / "world.json")
    assert stage.says("is the cup left of the bottle") == "yes"
    assert stage.says("is the cup right of the bottle") == "no"
    assert stage.says("is the box behind the cup") == "yes"
    assert stage.says("is the box in front of the bottle") == "no"
    assert stage.says("what is nearest to the cup") == "bottle"


def test_under_a_camera_that_looks_down_behind_is_the_top_of_the_picture(new_stage):
    stage = new_stage()
    stage.stand((0, 0, 2), yaw=130, pitch=90)
    stage.show("cup", 0.3, 0.2, 1.8)
    stage.show("box", 0.6, 0.7, 2.0)
    stage.watch()
    for relation in ("behind", "left of", "above"):
        assert stage.says(f"is the cup {relation} the box") == "yes"


def test_in_a_fixed_frame_a_thing_stays_put_while_the_robot_drives(new_stage):
    stage = new_stage()
    for step in range(10):
        stage.stand((5, 2 + step / 10, 1), yaw=90)
        stage.show("cup", 0.5, 0.5, 2 - step / 10)
        stage.watch(0.1)
    (cup,) = stage.ask("where is the cup").entities
    assert (cup.frame, cup.position) == ("map", pytest.approx((5, 4, 1), abs=0.02))
    assert sum(len(update.sightings) for update in stage.updates) == 1


def test_noise_and_a_passing_hand_are_not_news_but_a_move_is(new_stage):
    stage = new_stage()
    stage.stand((0, 0, 0))
    for metres, seconds in ((2.0, 3), (1.0, 0.2), (2.0, 3)):
        stage.show("cup", 0.5, 0.5, metres)
        stage.watch(seconds)
    stage.show("cup", 0.5, 0.5, 0.7, Condition.HIDDEN)
    stage.watch(2)
    assert sum(len(update.sightings) + bool(update.viewpoint) for update in stage.updates) == 2
    assert len({update.entities[0].position for update in stage.updates if update.entities}) == 1

    stage.show("cup", 0.5, 0.5, 1.8)
    stage.watch()
    assert stage.ask("where is the cup").entities[0].position[0] == pytest.approx(1.8, abs=0.02)


def test_a_thing_that_moves_where_depth_fails_loses_its_position(new_stage):
    stage = new_stage()
    set_table(stage)
    stage.show("cup", 0.9, 0.2, np.nan, Condition.LOOSE)
    stage.watch()
    assert stage.says("where is the cup") == "on the right of the picture"


def test_without_depth_boxes_still_answer(new_stage):
    stage = new_stage()
    stage.has_depth = False
    set_table(stage)
    assert stage.says("is the cup left of the bottle") == "yes"
    assert stage.ask("where is the cup").entities[0].position is None


def test_transforms_that_come_late_leave_no_position_in_the_old_frame(new_stage):
    stage = new_stage()
    set_table(stage)
    stage.stand((10, 0, 0))
    stage.watch()
    snapshot = stage.reasoner.world.snapshot()
    assert snapshot.frame_id == "map"
    positions = [sighting.position for sighting in snapshot.sightings["head-cup"]]
    assert positions == [None, pytest.approx((11, 0.2, 0), abs=0.02)]


@pytest.mark.parametrize("joined", [True, False])
def test_two_cameras_share_positions_only_in_a_shared_frame(new_stage, caplog, joined):
    head = new_stage()
    wrist = new_stage(camera="wrist", reasoner=head.reasoner)
    if joined:
        head.stand((0, 0, 1))
        wrist.stand((4, 0, 1), yaw=180)
    head.show("cup", 0.5, 0.5, 1.0)
    wrist.show("box", 0.5, 0.5, 1.0)
    head.watch()
    wrist.watch()
    (box,) = head.ask("where is the box").entities
    assert box.position == (pytest.approx((3, 0, 1), abs=0.02) if joined else None)
    assert len(caplog.messages) == (0 if joined else 1)
