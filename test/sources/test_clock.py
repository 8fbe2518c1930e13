import numpy as np
import pytest

from ns_reasoner_ros.sources.clock import Clock

START, COUNT = 1_790_000_000.0, 60
LATENCY_SEC = 0.02
TRUE = np.arange(COUNT) / 10


def shifted(by_sec, first, last=COUNT):
    stamps = START + TRUE
    stamps[first:last] += by_sec
    return stamps


def replayed(stamps, receipts=START + TRUE + LATENCY_SEC):
    frames = zip(stamps, receipts, range(COUNT), strict=True)
    return np.array([timed.time for timed, _ in Clock("/image", is_live=False).timed(frames)])


def heard(stamps, receipts=START + TRUE):
    clock = Clock("/image", is_live=True)
    released = [timed for frame in zip(stamps, receipts, strict=True) for timed in clock.update(*frame, None)]
    return np.array([timed.time for timed, _ in released])


OUTLIERS = {
    "one ahead": shifted(1.2, 30, 31),
    "one a little ahead": shifted(0.5, 30, 31),
    "one a year ahead": shifted(3e7, 30, 31),
    "one stale": shifted(-20, 30, 31),
    "one zero": np.where(np.arange(COUNT) == 30, 0, START + TRUE),
    "five stale": shifted(-20, 30, 35),
    "frozen": np.full(COUNT, START),
    "all zero": np.zeros(COUNT),
    "frozen from the middle": START + np.minimum(TRUE, 2),
    "frozen for a while": START + np.where((TRUE > 1) & (TRUE < 4), 1, TRUE),
    "from zero": TRUE,
}
IN_RECORDINGS = {
    "the first stale": shifted(-500, 0, 1),
    "the first ahead": shifted(500, 0, 1),
    "the last ahead": shifted(500, COUNT - 1),
    "the last stale": shifted(-500, COUNT - 1),
    "two seconds ahead": shifted(9, 20, 40),
    "whole seconds": START + np.floor(TRUE),
    "set back": shifted(-30, 30),
    "set back a little": shifted(-0.7, 30),
    "set back at the end": shifted(-30, COUNT - 4),
    "set forward": shifted(5e7, 30),
    "random": START + np.random.default_rng(0).uniform(0, 1000, COUNT),
}


@pytest.mark.parametrize("name", [*OUTLIERS, *IN_RECORDINGS])
def test_a_recording_keeps_every_frame_at_its_true_time(name):
    times = replayed((OUTLIERS | IN_RECORDINGS)[name])
    assert times - times[0] == pytest.approx(TRUE, abs=LATENCY_SEC + 1e-4)


@pytest.mark.parametrize("name", OUTLIERS)
def test_a_live_camera_is_not_thrown_by_bad_stamps(name):
    times = heard(OUTLIERS[name])
    assert times - times[0] == pytest.approx(TRUE, abs=1e-4)


@pytest.mark.parametrize("by_sec", [-30, 5e7])
@pytest.mark.parametrize("is_our_clock", [False, True])
def test_a_live_camera_follows_a_jump_that_lasts(by_sec, is_our_clock):
    stamps = shifted(by_sec, 30)
    assert heard(stamps, stamps if is_our_clock else START + TRUE) == pytest.approx(stamps, abs=1e-4)


def test_a_real_gap_stays():
    stamps = shifted(8, 30)
    assert replayed(stamps, stamps) == pytest.approx(stamps, abs=1e-4)


@pytest.mark.parametrize(
    "receipts",
    [START + TRUE / 1000, START + np.ceil(TRUE), START + 3 * TRUE],
    ids=["converted", "in bursts", "slow"],
)
def test_good_stamps_outrank_odd_receipts(receipts, caplog):
    assert replayed(START + TRUE, receipts) == pytest.approx(START + TRUE, abs=1e-4)
    assert not caplog.messages


def test_a_gap_in_a_converted_bag_is_not_closed():
    stamps = shifted(8, 30)
    assert replayed(stamps, START + TRUE / 1000) == pytest.approx(stamps, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "words"), [("from zero", []), ("frozen", ["stand still"]), ("set back", ["jump"])]
)
def test_only_a_real_fault_is_logged(name, words, caplog):
    replayed((OUTLIERS | IN_RECORDINGS)[name])
    assert len(caplog.messages) == len(words)
    assert all(word in caplog.text for word in words)
