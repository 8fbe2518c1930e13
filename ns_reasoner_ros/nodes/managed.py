"""What every node shares: the managed lifecycle, and a line on /diagnostics."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from lifecycle_msgs.srv import ChangeState
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.lifecycle import LifecycleNode, LifecycleState, TransitionCallbackReturn
from rclpy.node import Node
from rclpy.timer import Timer
from std_msgs.msg import Header

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.parameters import given_parameters

OK, WARN, ERROR = DiagnosticStatus.OK, DiagnosticStatus.WARN, DiagnosticStatus.ERROR

_DIAGNOSTICS_PERIOD_SEC = 1.0


class Health(NamedTuple):
    """A node's line on /diagnostics. A value that is None is left out."""

    level: bytes
    message: str
    values: Mapping[str, object]


class ManagedNode(LifecycleNode):
    """A lifecycle node that reports its health.

    It builds everything in its constructor, so that a bad setting ends the process at once.
    The lifecycle only switches `is_active`, and a node does no work while that is false.
    """

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.is_active = False
        self._stops = ExitStack()
        self.on_stop = self._stops.callback
        """Takes a function for `stop` to call, and its arguments. The last one given is called first."""
        self._autostart = self.fixed_parameter(
            "autostart", True, "Become active at once. False leaves that to a lifecycle manager."
        )
        self._diagnostics = self.create_publisher(DiagnosticArray, topics.DIAGNOSTICS, 10)
        steady_timer(self, _DIAGNOSTICS_PERIOD_SEC, self._publish_health)
        for service in self.services:
            if service.srv_type is ChangeState:
                service.callback = partial(_refusing_bad_transitions, service.callback)

    def start(self) -> None:
        if self._autostart:
            self.trigger_configure()
            self.trigger_activate()

    def stop(self) -> None:
        """Tell the workers to end. Unlike destroy_node, this is never called on a half-built node."""
        self._stops.close()

    def destroy_node(self) -> None:
        # rclpy leaves this to the collector. Until then DDS lives, and a hasty exit leaks its shared memory.
        self._state_machine.destroy_when_not_in_use()
        super().destroy_node()

    def health(self) -> Health:
        raise NotImplementedError

    @property
    def why_inactive(self) -> str:
        name = self.get_fully_qualified_name()
        return f"{name} is not active; activate it with `ros2 lifecycle set`."

    def fixed_parameter(self, name: str, default: Any, description: str) -> Any:
        given = given_parameters(self).get(name, default)
        if type(given) is not type(default):
            raise ReasonerError(f"Correct the ROS parameters: {name} should be a {type(default).__name__}")
        descriptor = ParameterDescriptor(description=description, read_only=True)
        return self.declare_parameter(name, default, descriptor).value

    def on_activate(self, state: LifecycleState) -> TransitionCallbackReturn:
        self.is_active = True
        return super().on_activate(state)

    def on_deactivate(self, state: LifecycleState) -> TransitionCallbackReturn:
        self.is_active = False
        return super().on_deactivate(state)

    def on_shutdown(self, state: LifecycleState) -> TransitionCallbackReturn:
        self.is_active = False
        return super().on_shutdown(state)

    def _publish_health(self) -> None:
        level, message, values = self.health()
        if not self.is_active:
            level, message = WARN, self.why_inactive
        name = self.get_fully_qualified_name().lstrip("/")
        status = DiagnosticStatus(level=level, name=name, message=message, hardware_id="ns_reasoner")
        status.values = [
            KeyValue(key=key, value=f"{value:.3f}" if isinstance(value, float) else str(value))
            for key, value in values.items()
            if value is not None
        ]
        header = Header(stamp=self.get_clock().now().to_msg())
        self._diagnostics.publish(DiagnosticArray(header=header, status=[status]))


def _refusing_bad_transitions(
    change_state: Callable[..., Any], request: ChangeState.Request, response: ChangeState.Response
) -> Any:
    """Humble's rclpy raises at a transition that the state does not allow, which would end the process."""
    try:
        return change_state(request, response)
    except RuntimeError:
        return ChangeState.Response(success=False)


def steady_timer(node: Node, period_sec: float, callback: Callable[[], None]) -> Timer:
    """A timer that runs even when simulated time stands still."""
    return node.create_timer(period_sec, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))


def clock_sec(node: Node) -> float:
    """The node's ROS time, which may be simulated."""
    return float(node.get_clock().now().nanoseconds / 1e9)
