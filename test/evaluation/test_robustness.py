"""`ns-reasoner bench --robustness`, and the copies that it makes."""

import json

import numpy as np
import pytest
from typer.testing import CliRunner

from ns_reasoner_ros.cli.app import app
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.evaluation.benchmarks.alterations import Alteration, altered_case, swap_sides
from ns_reasoner_ros.evaluation.benchmarks.altered_video import write_altered
from ns_reasoner_ros.evaluation.cases import Case
from ns_reasoner_ros.inference.store import ModelStore
from ns_reasoner_ros.observing import Perceiver
from ns_reasoner_ros.sources.drawn.clip import draw
from ns_reasoner_ros.sources.open import open_source
from ns_reasoner_ros.world.facts import Entity
from ns_reasoner_ros.world.file import save_world
from ns_reasoner_ros.world.world import World

MODELS = ModelStore("").folder


@pytest.fixture(autouse=True)
def _installed_models(monkeypatch):
    """Each test here has an empty cache folder, in which the models would be prepared again."""
    monkeypatch.setenv("NS_REASONER_MODELS", str(MODELS))


@pytest.fixture(scope="module")
def clip(tmp_path_factory, write_video):
    """The drawn clip's first picture, for two seconds."""
    return write_video(tmp_path_factory.mktemp("drawn") / "clip.mp4", [draw(0.0)] * 30, fps=15)


def frames_of(video, alteration=None):
    if alteration:
        write_altered(video, alteration, video.with_name("copy.mp4"))
    frames = list(open_source(video.with_name("copy.mp4") if alteration else video).frames())
    return np.array([frame.stamp for frame in frames]), np.array(
        [frame.image for frame in frames], np.float32
    )


def bench(folder, cases, *options):
    lines = (json.dumps({"id": number, **case}) for number, case in enumerate(cases))
    (folder / "cases.jsonl").write_text("\n".join(lines))
    arguments = ["bench", "--robustness", str(folder / "cases.jsonl"), *map(str, options)]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return [" ".join(line.split()) for line in result.stdout.splitlines()]


def test_pictures_are_altered_and_keep_their_times(clip):
    stamps, plain = frames_of(clip)
    mirrored_stamps, mirrored = frames_of(clip, Alteration.MIRRORED)
    assert mirrored_stamps == pytest.approx(stamps, abs=1e-4)
    assert abs(mirrored[-1] - plain[-1, :, ::-1]).mean() < 2 < abs(mirrored[-1] - plain[-1]).mean()
    _, darker = frames_of(clip, Alteration.DARKER)
    assert darker.mean() / plain.mean() == pytest.approx(0.4, abs=0.02)
    assert 0.3 < (darker[-1] - darker[-2]).std() < 4
    _, halved = frames_of(clip, Alteration.HALF_SIZE)
    assert [2 * side for side in halved.shape[1:3]] == list(plain.shape[1:3])


def test_shaking_is_smooth_seeded_and_shows_no_border(tmp_path, write_video):
    picture = np.full((180, 320, 3), 230, np.uint8)
    picture[84:96, 154:166] = 0
    video = write_video(tmp_path / "dot.mp4", [picture] * 90)
    _, shaken = frames_of(video, Alteration.SHAKEN)
    assert min(shaken[:, [0, -1]].min(), shaken[:, :, [0, -1]].min()) > 215
    path = np.array([np.argwhere(image[..., 1] < 115).mean(0) for image in shaken]) - (89.5, 159.5)
    assert 0.005 * 320 < abs(path).max() < 0.012 * 320
    assert abs(np.diff(path, axis=0)).max() < 1.5
    assert np.array_equal(shaken, frames_of(video, Alteration.SHAKEN)[1])


@pytest.mark.parametrize(("fps", "kept"), [(30, 29), (10, 28), (8, 24)])
def test_frames_are_dropped_and_the_rest_keep_their_times(tmp_path, write_video, fps, kept):
    pictures = [np.full((34, 50, 3), 2 * number, np.uint8) for number in range(4 * fps)]
    stamps, frames = frames_of(write_video(tmp_path / "ramp.mp4", pictures, fps=fps), Alteration.FRAME_RATE)
    assert len(stamps) == kept
    assert stamps[-1] == pytest.approx(4 - 1 / fps, abs=1e-4)
    assert frames.mean((1, 2, 3)) == pytest.approx(2 * fps * stamps, abs=3)


@pytest.mark.parametrize(
    ("text", "swapped"),
    [
        ("Take the leftmost cup before the rightmost?", "Take the rightmost cup before the leftmost?"),
        ("What is left of the cup on the right?", "What is right of the cup on the left?"),
        ("Did she turn left or right?", "Did she turn right or left?"),
        ("Left", "Right"),
        ('count(relate(the(things("cup")), "left"))', 'count(relate(the(things("cup")), "right"))'),
        ("Has the person left the room right after eating leftovers?", None),
        ("How many cups are left right now?", None),
    ],
)
def test_only_words_that_name_a_side_are_swapped(text, swapped):
    assert swap_sides(text) == (swapped or text)


def test_only_a_mirror_changes_a_case():
    case = Case(id=1, source="a.mp4", question="Which side?", answer="left", choices=("left", "neither"))
    mirrored = altered_case(case, Alteration.MIRRORED)
    assert (mirrored.answer, mirrored.choices) == ("right", ("right", "neither"))
    assert altered_case(case, Alteration.DARKER) == case


def test_the_drawn_clip_is_perceived_again_in_a_mirror(clip, tmp_path):
    questions = {"Is the cup left of the box?": "yes", "Is the cup right of the box?": "no"}
    cases = [{"source": str(clip), "question": text, "answer": answer} for text, answer in questions.items()]
    assert bench(tmp_path, cases, "--alteration", "mirrored")[2:] == [
        "plain 2 100.0% 0 0.0% 0 0.0%",
        "mirrored 2 100.0% 0 0.0% 0 0.0% +0.0",
    ]


def test_what_an_alteration_loses_is_counted_and_named(clip, tmp_path, monkeypatch):
    def observe(_self, source, **_options):
        is_lit = next(open_source(source).frames()).image.max() > 150
        return World.of([Entity("box", "box"), *[Entity("cup", "cup")] * bool(is_lit)])

    monkeypatch.setattr(Perceiver, "observe", observe)
    save_world(World.of([Entity("cup", "cup")]), tmp_path / "world.json")
    asked = [(clip, "box"), (clip, "cup"), ("world.json", "cup")]
    cases = [{"source": str(at), "question": f"Is there a {noun}?", "answer": "yes"} for at, noun in asked]
    (tmp_path / "more.jsonl").write_text(json.dumps({"id": 1, **cases[0]}))
    lines = bench(tmp_path, cases, tmp_path / "more.jsonl", "--alteration", "darker")
    assert lines[0].endswith("cases.jsonl: 2 cases")
    assert lines[3] == "darker 1 50.0% 1 50.0% 0 0.0% -50.0 lost: 1"
    assert (lines[-4], lines[-1]) == ("All: 3 cases", "darker 2 66.7% 1 33.3% 0 0.0% -33.3")


def test_mistakes_are_named_before_any_work(clip, tmp_path):
    with pytest.raises(ReasonerError, match='has both an "answer" and a video'):
        bench(tmp_path, [{"source": str(clip), "question": "Is there a cup?"}])
    with pytest.raises(ReasonerError, match=r"gone\.mp4 does not exist"):
        bench(tmp_path, [{"source": "gone.mp4", "question": "Is there a cup?", "answer": "yes"}])
    for options, message in ((["--robustness"], "cases files"), (["--alteration", "darker"], "goes with")):
        with pytest.raises(ReasonerError, match=message):
            CliRunner().invoke(app, ["bench", *options], catch_exceptions=False)
