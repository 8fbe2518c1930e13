"""Both parsers and the real networks, on the drawn clip and on what cameras do to it."""

import cv2
import numpy as np
import pytest

from ns_reasoner_ros.demo.drawing import DURATION_SEC, draw
from ns_reasoner_ros.perception.action_parser import ActionParser
from ns_reasoner_ros.perception.scene_parser import load_scene_parser
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.reasoning.answer import Cause, Status
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.sources.frame import Frame

SETTINGS = Settings()
STILL, CUP_GONE = draw(0.0), draw(5.6)


@pytest.fixture(scope="module")
def scene_parser():
    return load_scene_parser(SETTINGS.inference, SETTINGS.scene)


@pytest.fixture
def watch(scene_parser):
    def watch(picture_at, duration_sec, fps=10):
        scene_parser.reset()
        reasoner, action_parser = Reasoner(), ActionParser(SETTINGS.actions)
        for index in range(round(duration_sec * fps)):
            frame = Frame(index / fps, np.ascontiguousarray(picture_at(index / fps)))
            reasoner.world.apply(action_parser.update(scene_parser.update(frame)))
        return reasoner

    return watch


def answers(reasoner, *questions):
    return [reasoner.ask(question).answer for question in questions]


@pytest.mark.parametrize(
    ("alter", "fps"),
    [
        (lambda image: image, 10),
        (lambda image: image[:, ::-1], 6),
        (lambda image: image // 3, 10),
    ],
    ids=["plain", "mirrored at 6 fps", "dim"],
)
def test_the_cup_is_taken_before_the_box_is_opened(watch, alter, fps):
    reasoner = watch(lambda time: alter(draw(time)), DURATION_SEC, fps)
    answer = reasoner.ask("did the person take the cup before opening the box")
    assert answer.answer == "yes"
    take, opening = (item.fact for item in answer.evidence)
    assert (take.predicate, opening.predicate) == ("take", "open")
    assert 2.5 < take.start < 4.0
    assert 6.5 < opening.start < 8.5
    assert answers(
        reasoner,
        "did they open the box before taking the cup",
        "did the person take the box",
        "did the person close the box",
        "is there a cup",
        "how many times was the cup taken",
    ) == ["no", "no", "no", "no", "1"]


def test_backwards_swaps_the_actions(watch):
    reasoner = watch(lambda time: draw(11.5 - time), 11.5)
    assert answers(
        reasoner,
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
    assert answers(watch(shaken, 4), *questions) == ["no", "no", "1"]


def test_what_goes_while_the_camera_looks_away_is_unknown(watch):
    def panning(time):
        left = round(np.interp(time, [1.5, 3, 4, 5.5], [0, 270, 270, 0]))
        return (STILL if time < 3.5 else CUP_GONE)[80:, left : left + 370]

    reasoner = watch(panning, 8.5)
    answer = reasoner.ask("did anyone take the cup")
    assert (answer.status, answer.cause) == (Status.UNKNOWN, Cause.OUT_OF_VIEW)
    assert reasoner.ask("is there a cup").answer == "no"


def test_what_goes_while_the_lens_is_covered_is_not_put_down_to_anyone(watch):
    reasoner = watch(lambda time: STILL if time < 2 else 0 * STILL if time < 4 else CUP_GONE, 7)
    assert reasoner.ask("did anyone take the cup", since=2.2, until=3.8).cause is Cause.NOT_WATCHING
    assert reasoner.ask("did anyone take the cup").answer != "yes"
    assert reasoner.ask("is there a cup").answer == "no"


def test_a_hidden_cup_is_the_same_cup_afterwards(watch):
    def screened(time):
        image = STILL.copy()
        if 2 <= time < 7:
            image[190:370, 90:280] = 120
        return image

    questions = ("how many cups were there", "did anyone take the cup", "is there a cup")
    assert answers(watch(screened, 9), *questions) == ["1", "no", "yes"]


def test_a_jump_back_or_another_shape_starts_a_new_run(scene_parser):
    scene_parser.reset()
    first = scene_parser.update(Frame(100.0, STILL))
    assert scene_parser.update(Frame(99.9, STILL)) is None
    looped = scene_parser.update(Frame(50.0, STILL))
    reshaped = scene_parser.update(Frame(50.1, STILL[:, :300]))
    assert len({first.run, looped.run, reshaped.run}) == 3
    assert first.things
    assert not {each.entity.id for each in first.things} & {each.entity.id for each in looped.things}


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (900, 3), (17, 17)])
def test_odd_sizes_of_noise_give_no_action(watch, shape):
    rng = np.random.default_rng(0)
    reasoner = watch(lambda _: rng.integers(0, 256, (*shape, 3), np.uint8), 0.8)
    assert reasoner.ask("did anyone take the cup").answer != "yes"
