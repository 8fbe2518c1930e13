import pytest
from rclpy.serialization import serialize_message
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from ns_reasoner_ros.nodes.messages.basics import to_time
from ns_reasoner_ros.nodes.scene_parser.arrival import Arrival
from ns_reasoner_ros.nodes.scene_parser.inbox import Inbox
from ns_reasoner_ros.sources.source import BrokenFrameError


def arrival(stamp):
    return Arrival(serialize_message(Image(header=Header(stamp=to_time(stamp)))), Image, received=77.0)


def test_the_stamp_is_read_without_deserialising():
    assert arrival(1_750_000_000.25).stamp == 1_750_000_000.25
    assert arrival(0).stamp == 77.0
    assert Arrival(bytes([0, 0, 0, 0, 0, 0, 0, 9, 0, 0, 0, 0]), Image, received=77.0).stamp == 9


def test_an_absurdly_large_message_is_never_deserialised():
    with pytest.raises(BrokenFrameError, match="over 128 MB"):
        Arrival(bytes(129_000_000), Image, received=77.0).message()


def test_a_parser_that_was_busy_for_a_moment_gets_every_slot():
    inbox = Inbox(period_sec=0.1)
    for index in [*range(11), 4]:
        inbox.put(arrival(5 + index / 30))
    assert [inbox.take().stamp for _ in range(4)] == pytest.approx([5.0, 5.1, 5.2, 5.3])
    assert inbox.dropped == 0


def test_a_parser_that_is_far_behind_loses_the_oldest_frames_and_they_are_counted():
    inbox = Inbox(period_sec=0.4)
    for index in range(121):
        inbox.put(arrival(5 + index / 30))
    assert inbox.take().stamp == pytest.approx(7.8)
    assert inbox.dropped == 7


def test_large_frames_do_not_pile_up():
    inbox, padding = Inbox(period_sec=0.1), bytes(50_000_000)
    for index in range(5):
        inbox.put(Arrival(arrival(5 + index / 10).serialized + padding, Image, received=77.0))
    assert inbox.dropped == 3


def test_a_parser_that_keeps_up_drops_nothing():
    inbox = Inbox(period_sec=0.1)
    taken = []
    for index in range(9):
        inbox.put(arrival(5 + index / 30))
        if index % 3 == 0:
            taken.append(inbox.take().stamp)
    assert taken == pytest.approx([5.0, 5.1, 5.2])
    assert inbox.dropped == 0
    inbox.close()
    assert inbox.take() is None
