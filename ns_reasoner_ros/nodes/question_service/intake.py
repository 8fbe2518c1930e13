"""The flow of the parsers' updates into the World, and the "now" that goes with their stamps."""

import traceback
from collections import defaultdict
from collections.abc import Callable

from ns_reasoner_interfaces import msg

from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.managed import ManagedNode, clock_sec
from ns_reasoner_ros.nodes.messages.basics import from_time
from ns_reasoner_ros.nodes.messages.perception import from_update
from ns_reasoner_ros.nodes.meter import Meter
from ns_reasoner_ros.nodes.question_service.reception import Reception
from ns_reasoner_ros.printable import printable
from ns_reasoner_ros.world.world import World

_SAME_CLOCK_SEC = 1.0


class Intake:
    """Applies the parsers' updates to the World, and knows why none arrive."""

    def __init__(self, node: ManagedNode, world: World, on_change: Callable[[], None]) -> None:
        self.updates = Meter()
        """Their latency is from a frame's arrival at the scene parser."""
        self._node, self._world, self._on_change = node, world, on_change
        self._receptions: defaultdict[str, Reception] = defaultdict(lambda: Reception(world))
        self._status: msg.CameraStatus | None = None
        self._camera_topics: set[str] = set()
        self._stamps_ahead_sec = 0.0
        node.create_subscription(msg.Update, topics.ACTIONS, self._on_update, topics.ACTIONS_QOS)
        node.create_subscription(
            msg.CameraStatus, topics.CAMERA_STATUS, self._on_status, topics.CAMERA_STATUS_QOS
        )

    @property
    def missed(self) -> int:
        return sum(reception.missed for reception in self._receptions.values())

    @property
    def camera_topic(self) -> str | None:
        """What the scene parser watches, if there is just one."""
        return next(iter(self._camera_topics)) if len(self._camera_topics) == 1 else None

    def now(self) -> float:
        return clock_sec(self._node) + self._stamps_ahead_sec

    def why_not_watching(self) -> str | None:
        """What the World cannot know of why it hears nothing."""
        if any(reception.is_catching_up for reception in list(self._receptions.values())):
            return "Some of the parsers' updates were missed, and they are catching up; ask again shortly."
        status = self._status
        if self.updates.count or status is None or status.state == msg.CameraStatus.WATCHING:
            return None
        if status.state == msg.CameraStatus.LOADING:
            return "The scene parser is still loading its models; ask again shortly."
        if status.broken:
            return f"No usable frame has arrived on {status.topic}; the scene parser's log says why."
        return f"No frame has arrived on {status.topic}; start the camera, or remap `image` to its topic."

    def _on_update(self, message: msg.Update) -> None:
        if not self._node.is_active:
            return
        try:
            self._take_in(message)
        except Exception:  # The memory is worth more than one update.
            self._node.get_logger().error(
                printable(f"Skipped an update from {message.camera}\n{traceback.format_exc()}"),
                throttle_duration_sec=5.0,
            )

    def _take_in(self, message: msg.Update) -> None:
        update = self._receptions[message.camera].limit(from_update(message), message.sequence)
        clock = clock_sec(self._node)
        received = from_time(message.received) or clock
        self._follow_stamps(update.stamp - received)
        self._world.apply(update)
        self.updates.note(clock - received)
        self._on_change()

    def _follow_stamps(self, ahead_sec: float) -> None:
        """On the node's own clock, a bag recorded last year would look like a camera dead for a year."""
        on_another_clock = abs(ahead_sec) > _SAME_CLOCK_SEC
        self._stamps_ahead_sec = ahead_sec if on_another_clock else 0.0
        if on_another_clock:
            self._node.get_logger().warning(
                f'The stamps are {ahead_sec:+.1f} s from the ROS clock, so "now" follows the stamps. '
                "For a bag, set use_sim_time and play with --clock; for a camera, synchronise the clocks.",
                once=True,
            )

    def _on_status(self, status: msg.CameraStatus) -> None:
        self._status = status
        self._camera_topics.add(status.topic)
