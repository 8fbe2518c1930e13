"""Both parsers and the real networks, on the drawn clip and on what cameras do to it."""

import cv2
import numpy as np
import pytest

from ns_reasoner_ros.reasoning.answer import Cause, Status
from ns_reasoner_ros.sources.drawn.clip import draw
from ns_reasoner_ros.sources.frame import Frame

STILL, CUP_GONE = draw(0.0), draw(5.6)


@pytest.fixture
def watch(viewer):
    return viewer().watch


@pytest.mark.parametrize(
    ("alter", "fps"),
    [
        (lambda image: image, 10),
        (lambda image: image[:, ::-1], 6),
        (lambda image: image // 3, 10),
        (lambda image: cv2.copyMakeBorder(image, 0, 440, 0, 0, cv2.BORDER_REPLICATE), 10),
    ],
    ids=["plain", "mirrored at 6 fps", "dim", "portrait"],
)
def test_the_cup_is_taken_before_the_box_is_opened(watch, alter, fps):
    seen = watch(lambda time: alter(draw(time)), 13, fps=fps)
    answer = seen.ask("did the person take the cup before opening the box")
    assert answer.answer == "yes"
    take, opening = (evidence.fact for evidence in answer.evidence)
    assert (take.predicate, opening.predicate) == ("take", "open")
    assert 2.5 < take.start < 4.0
    assert 6.5 < opening.start < 8.5
    assert seen.answers(
        "did they open the box before taking the cup",
        "did the person take the box",
        "did the person close the box",
        "is there a cup",
        "is there a mug",
        "is anyone there",
        "how many times was the cup taken",
    ) == ["no", "no", "no", "no", "no", "no", "1"]


def test_backwards_swaps_the_actions(watch):
    seen = watch(lambda time: draw(11.5 - time), 11.5)
    assert seen.answers(
        "did the person close the box before putting down the cup",
        "did the person take the cup",
        "did the person open the box",
        "is there a cup",
    ) == ["yes", "no", "no", "yes"]


def test_a_shaking_camera_makes_no_take(watch):
    rng = np.random.default_rng(0)

    def shaken(_time):
        shift = np.array([[1, 0, rng.uniform(-14, 14)], [0, 1, rng.uniform(-9, 9)]])
        return cv2.warpAffine(STILL, shift, STILL.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)

    questions = ("did anyone take anything", "did anyone put down anything", "how many cups were there")
    assert watch(shaken, 4).answers(*questions) == ["no", "no", "1"]


def test_what_goes_while_the_camera_looks_away_is_unknown(watch):
    def panning(time):
        left = round(np.interp(time, [1.5, 3, 4, 5.5], [0, 270, 270, 0]))
        return (STILL if time < 3.5 else CUP_GONE)[80:, left : left + 370]

    seen = watch(panning, 8.5)
    answer = seen.ask("did anyone take the cup")
    assert (answer.status, answer.cause) == (Status.UNKNOWN, Cause.OUT_OF_VIEW)
    assert seen.ask("is there a cup").answer == "no"


def test_what_goes_while_the_lens_is_covered_is_not_put_down_to_anyone(watch):
    seen = watch(lambda time: STILL if time < 2 else 0 * STILL if time < 4 else CUP_GONE, 7)
    assert seen.ask("did anyone take the cup", since=2.2, until=3.8).cause is Cause.NOT_WATCHING
    assert seen.ask("did anyone take the cup").answer != "yes"
    assert seen.ask("is there a cup").answer == "no"


def test_a_hidden_cup_is_the_same_cup_afterwards(watch):
    def screened(time):
        image = STILL.copy()
        if 2 <= time < 7:
            image[190:370, 90:280] = 120
        return image

    questions = ("how many cups were there", "did anyone take the cup", "is there a cup")
    assert watch(screened, 9).answers(*questions) == ["1", "no", "yes"]


def test_a_jump_back_or_another_shape_starts_a_new_run(viewer):
    scene_parser = viewer().scene_parser
    first = scene_parser.update(Frame(100.0, STILL))
    assert scene_parser.update(Frame(99.9, STILL)) is None
    looped = scene_parser.update(Frame(50.0, STILL))
    reshaped = scene_parser.update(Frame(50.1, STILL[:, :300]))
    assert len({first.run, looped.run, reshaped.run}) == 3
    assert first.things
    assert not {thing.entity.id for thing in first.things} & {thing.entity.id for thing in looped.things}


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (900, 3), (17, 17)])
def test_odd_sizes_of_noise_give_no_action(watch, shape):
    rng = np.random.default_rng(0)
    seen = watch(lambda _: rng.integers(0, 256, (*shape, 3), np.uint8), 0.8)
    assert seen.ask("did anyone take the cup").answer != "yes"


@pytest.mark.parametrize(("time", "is_open"), [(0.0, "no"), (12.0, "yes")])
def test_colour_and_state_with_nobody_about(watch, time, is_open):
    picture = draw(time)
    assert watch(lambda _: picture, 3).answers("what colour is the box", "is the box open") == [
        "brown",
        is_open,
    ]
