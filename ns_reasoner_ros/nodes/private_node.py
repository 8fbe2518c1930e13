"""The node behind the client and the tools."""

import secrets

import rclpy
from rclpy.context import Context
from rclpy.exceptions import InvalidNamespaceException
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from ns_reasoner_ros.errors import ReasonerError

POLL_SEC = 0.02


class PrivateNode:
    """A node with a context of its own, so it works with or without rclpy.init, and inside a callback."""

    def __init__(self, name: str, namespace: str = "") -> None:
        self._context = Context()
        try:
            rclpy.init(args=[], context=self._context, signal_handler_options=SignalHandlerOptions.NO)
            self.node = rclpy.create_node(
                f"{name}_{secrets.token_hex(4)}",
                context=self._context,
                namespace=namespace.rstrip("/"),
                enable_rosout=False,
                start_parameter_services=False,
            )
        except InvalidNamespaceException as error:
            self._context.try_shutdown()
            raise ReasonerError(f"'{namespace}' is not a ROS namespace. Give one such as /robot1.") from error
        except RuntimeError as error:
            raise failure_to_start(error) from error
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)

    def spin_once(self, timeout_sec: float = POLL_SEC) -> None:
        self._executor.spin_once(timeout_sec=timeout_sec)

    def close(self) -> None:
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.try_shutdown()


def failure_to_start(error: RuntimeError) -> ReasonerError:
    """What rclpy raised at its start, as one line with the remedy."""
    cause = " ".join(str(error).split(", at ")[0].split())
    return ReasonerError(f"ROS did not start ({cause}). Check --ros-args and the ROS_ variables.")
