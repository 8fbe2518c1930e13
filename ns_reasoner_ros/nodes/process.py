"""The life of a process that runs nodes: start, logging, signals and the end."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes.managed import ManagedNode
from ns_reasoner_ros.nodes.private_node import failure_to_start
from ns_reasoner_ros.printable import printable

CHECK_SEC = 0.05
_SWITCH_SEC = 0.001
"""A question changes threads several times, and may wait this long behind a busy one each time."""
_WORKER_GRACE_SEC = 0.3


class Stopping:
    """A flag that Ctrl-C and SIGTERM set, and that the main thread polls.

    Not a threading.Event: a handler that meets its lock held, as by a first signal's, waits for ever.
    """

    def __init__(self) -> None:
        self.is_set = False
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._set)

    def _set(self, *_: object) -> None:
        self.is_set = True

    def wait(self, timeout_sec: float) -> bool:
        """Whether a signal has come, by the end of that time."""
        deadline = time.monotonic() + timeout_sec
        while not self.is_set and (left_sec := deadline - time.monotonic()) > 0:
            time.sleep(min(left_sec, CHECK_SEC))
        return self.is_set


def run_nodes(factories: Sequence[Callable[[], ManagedNode]], ros_args: Sequence[str]) -> None:
    """Run the nodes until Ctrl-C or SIGTERM. What a callback raises ends them too."""
    sys.setswitchinterval(_SWITCH_SEC)
    with ros_context(ros_args) as stopping, ExitStack() as running:
        running.callback(lambda: logging.getLogger("ns_reasoner_ros").handlers.clear())
        spins: list[Future[None]] = []
        for factory in factories:
            node = factory()
            running.callback(node.destroy_node)
            running.callback(node.stop)
            if not spins:
                _forward_logging(node)
            node.start()
            spins.append(running.enter_context(_spinning(node)))
        while not stopping.is_set and not any(spin.done() for spin in spins):
            time.sleep(CHECK_SEC)


@contextmanager
def _spinning(node: Node) -> Iterator["Future[None]"]:
    """A thread for each node: an executor's every step costs in proportion to all that it waits on."""
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    ending = threading.Event()

    def spin() -> None:
        while not ending.is_set():
            executor.spin_once()

    with ThreadPoolExecutor(1, node.get_name()) as thread:
        spun = thread.submit(spin)
        try:
            yield spun
        finally:
            executor.create_task(ending.set)  # Merely woken, it would go back to waiting for work.
    executor.shutdown()
    spun.result()


@contextmanager
def ros_context(ros_args: Sequence[str]) -> Iterator[Stopping]:
    """Start ROS, and give a flag that Ctrl-C and SIGTERM set."""
    if ros_args and ros_args[0] != "--ros-args":
        raise ReasonerError(f"Unexpected argument '{ros_args[0]}'. Arguments for ROS go after --ros-args.")
    # rclpy's own handlers would pull the context away from under a worker that is publishing.
    stopping = Stopping()
    try:
        rclpy.init(args=list(ros_args), signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        raise failure_to_start(error) from error
    try:
        yield stopping
    finally:
        rclpy.try_shutdown()


def leave_workers() -> None:
    """Exit after a moment. A model that is loading cannot be interrupted, and Python's own ending is slow."""
    deadline = time.monotonic() + _WORKER_GRACE_SEC
    for thread in threading.enumerate():
        if thread is not threading.current_thread():
            thread.join(max(0.0, deadline - time.monotonic()))
    sys.stdout.flush()
    os._exit(0)


def _forward_logging(node: Node) -> None:
    core = logging.getLogger("ns_reasoner_ros")
    core.handlers = [_RosLogHandler(node)]
    core.setLevel(logging.INFO)
    core.propagate = False


class _RosLogHandler(logging.Handler):
    def __init__(self, node: Node) -> None:
        super().__init__()
        self._log = node.get_logger()

    def emit(self, record: logging.LogRecord) -> None:
        # rclpy ties each call site to one severity.
        if record.levelno >= logging.ERROR:
            self._log.error(printable(self.format(record)))
        elif record.levelno >= logging.WARNING:
            self._log.warning(printable(self.format(record)))
        else:
            self._log.info(printable(self.format(record)))
