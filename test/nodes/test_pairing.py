from rclpy.serialization import serialize_message
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from ns_reasoner_ros.nodes.messages.basics import to_time
from ns_reasoner_ros.nodes.scene_parser.arrival import Arrival
from ns_reasoner_ros.nodes.scene_parser.pairing import PairingInbox


def film(inbox, stamps):
    for stamp in stamps:
        inbox.put(
            Arrival(serialize_message(Image(header=Header(stamp=to_time(stamp)))), Image, received=77.0)
        )


def taken(inbox, count):
    return [(round(frame.stamp, 2), frame.detections) for frame in (inbox.take() for _ in range(count))]


def test_late_detections_meet_their_image_and_the_frames_between_are_kept():
    inbox = PairingInbox(period_sec=0.1)
    film(inbox, [5 + index / 20 for index in range(12)])
    inbox.put_detections(5.0, "first")
    assert taken(inbox, 1) == [(5.0, "first")]
    inbox.put_detections(5.35, "second")
    assert taken(inbox, 4) == [(5.1, None), (5.2, None), (5.3, None), (5.35, "second")]
    assert inbox.dropped == 0


def test_detections_may_overtake_their_image():
    inbox = PairingInbox(period_sec=0.1)
    inbox.put_detections(4.0, "of a lost image")
    inbox.put_detections(5.0, "early")
    film(inbox, [5.0])
    assert taken(inbox, 1) == [(5.0, "early")]


def test_a_parser_that_is_behind_gets_the_newest_detections_next():
    inbox = PairingInbox(period_sec=0.1)
    film(inbox, [5 + index / 10 for index in range(7)])
    for stamp in (5.0, 5.3, 5.6):
        inbox.put_detections(stamp, stamp)
    assert taken(inbox, 1) == [(5.6, 5.6)]
    assert inbox.dropped == 6


def test_frames_that_no_detector_answers_are_never_parsed():
    inbox = PairingInbox(period_sec=0.1)
    film(inbox, range(1, 11))
    assert inbox.unanswered == 7
    inbox.put_detections(3.0, "too late")
    inbox.put_detections(8.0, "back")
    assert (taken(inbox, 1), inbox.unanswered) == ([(8.0, "back")], 0)
