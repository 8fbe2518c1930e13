import numpy as np
from typer.testing import CliRunner

from ns_reasoner_ros.cli.train.command import training
from ns_reasoner_ros.inference.backend import load_backend
from ns_reasoner_ros.perception.sideways import UprightHead
from ns_reasoner_ros.perception.view import View
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.sources.frame import Frame


def test_a_head_learns_which_way_up_its_footage_is(tmp_path, write_video):
    room = np.tile(np.linspace(250, 20, 96, dtype=np.uint8)[:, None, None], (1, 128, 3))
    room[60:90, 20:50] = 200, 40, 40
    video = write_video(tmp_path / "room.mp4", [room])
    assert CliRunner().invoke(training, ["upright", str(video), "-o", str(tmp_path)]).exit_code == 0
    head, backend = UprightHead(str(tmp_path)), load_backend(Settings().inference)
    views = (View(Frame(0, np.rot90(room, turns).copy()), backend.device) for turns in range(4))
    assert [head.turnedness(backend, view) > 0 for view in views] == [False, True, True, True]
