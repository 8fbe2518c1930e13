import pytest

from ns_reasoner_ros.sources.chooser import FrameChooser


def chosen(stamps, period_sec):
    chooser = FrameChooser(period_sec)
    indices = []
    for index, stamp in enumerate(stamps):
        if chooser.wants(stamp):
            chooser.take(stamp)
            indices.append(index)
    return indices


def test_takes_the_first_frame_of_each_slot_without_drifting():
    assert chosen([index / 25 for index in range(11)], 0.1) == [0, 3, 5, 8, 10]


@pytest.mark.parametrize("fps", [6, 24, 29.97, 30, 60])
def test_epoch_stamps_in_nanoseconds_choose_the_same_frames(fps):
    times = [index / fps for index in range(3000)]
    epoch = [(1_750_000_000_123_456_789 + round(time * 1e9)) * 1e-9 for time in times]
    assert chosen(epoch, 0.1) == chosen(times, 0.1)


def test_a_jump_back_restarts_but_a_late_frame_is_passed_over():
    assert chosen([10.0, 10.2, 10.15, 10.3, 3.05, 3.1, 3.15], 0.1) == [0, 1, 3, 4, 6]


def test_no_period_takes_everything():
    assert chosen([1.0, 1.0, 0.9], 0) == [0, 1, 2]
