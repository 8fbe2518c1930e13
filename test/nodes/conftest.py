"""Real nodes in processes of their own, and a node in the test's process to talk to them."""

import secrets
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

import pytest
import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from ns_reasoner_interfaces.srv import Ask
from rclpy.executors import SingleThreadedExecutor

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.client.client import ReasonerClient
from ns_reasoner_ros.reasoning.answer import Cause

PATIENCE_SEC = 90
_POLL_SEC = 0.03


class Process:
    def __init__(self, command, log):
        self._log = log
        self._killed = False
        self.left_behind = []
        with log.open("w") as output:
            self._popen = subprocess.Popen(command, stdout=output, stderr=subprocess.STDOUT)
        self.pid = self._popen.pid

    @property
    def output(self):
        return self._log.read_text()

    @property
    def failed(self):
        return bool(self._popen.poll()) and not self._killed

    def shared_memory(self):
        """Fast DDS's own segments, each with the lock file that the process holds open."""
        held = []
        for link in Path(f"/proc/{self.pid}/fd").iterdir():
            with suppress(FileNotFoundError):  # It has been closed meanwhile.
                held.append(link.readlink())
        locks = [path for path in held if path.match("/dev/shm/fast*_el") and "_port" not in path.name]
        return [*locks, *(lock.with_name(lock.name.removesuffix("_el")) for lock in locks)]

    def send(self, number):
        if number == signal.SIGKILL:
            self._killed = True
            self.left_behind = self.shared_memory()
        self._popen.send_signal(number)

    def wait(self):
        return self._popen.wait(PATIENCE_SEC)

    def stop(self, number=signal.SIGTERM):
        self.send(number)
        try:
            return self.wait()
        finally:
            self._popen.kill()


class Graph:
    """One namespace of the private graph, so that tests never hear each other."""

    def __init__(self, folder):
        self.namespace = f"/test_{secrets.token_hex(4)}"
        self._folder = folder
        self._processes = []
        self._context = rclpy.Context()
        self._context.init(args=[])
        self.node = rclpy.create_node("probe", namespace=self.namespace, context=self._context)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self.client = ReasonerClient(namespace=self.namespace)
        for name in ("tell", "watch", "unwatch", "get_state", "save", "reset", "read_map"):
            setattr(self.client, name, partial(getattr(self.client, name), timeout_sec=PATIENCE_SEC))
        self._ask_probe = self.node.create_client(Ask, "ask")
        self._health = {}

    def start(self, executable, *args, ros=()):
        command = [
            Path(sys.executable).with_name(executable),
            *args,
            "--ros-args",
            "-r",
            f"__ns:={self.namespace}",
            "-p",  # Watches and plain questions bring no limit, and a busy machine can overrun the usual one.
            f"answers.timeout_sec:={PATIENCE_SEC}",
        ]
        self._processes.append(Process([*command, *ros], self._folder / f"{len(self._processes)}.log"))
        return self._processes[-1]

    def until(self, condition):
        """Spin until `condition()` is true, and return its value."""
        deadline = time.monotonic() + PATIENCE_SEC
        while not (value := condition()):
            assert time.monotonic() < deadline, "\n".join(
                ["Timed out.", *(p.output for p in self._processes)]
            )
            for process in self._processes:
                assert not process.failed, process.output
            # For a while and not once, so that a busy topic is kept up with however slow the condition is.
            spin_until = time.monotonic() + _POLL_SEC
            while (left_sec := spin_until - time.monotonic()) > 0:
                self._executor.spin_once(timeout_sec=left_sec)
        return value

    def collect(self, message_type, topic, qos):
        messages = []
        self.node.create_subscription(message_type, topic, messages.append, qos)
        return messages

    def call(self, service_type, name, request):
        return self.call_all(service_type, name, [request])[0]

    def call_all(self, service_type, name, requests):
        client = self.node.create_client(service_type, name, qos_profile=topics.SERVICE_QOS)
        self.until(client.service_is_ready)
        futures = [client.call_async(request) for request in requests]
        self.until(lambda: all(future.done() for future in futures))
        self.node.destroy_client(client)
        return [future.result() for future in futures]

    def ask(self, question, **options):
        self.until(self._ask_probe.service_is_ready)
        return self.client.ask(question, timeout_sec=PATIENCE_SEC, **options)

    def await_new_service(self):
        """DDS counts one that was killed as there for a while yet, and a request to it is lost."""

        def answers():
            with suppress(ReasonerError):
                return self.client.ask("is there a cup", timeout_sec=0.5).cause is not Cause.TIMED_OUT

        self.until(answers)

    def tell(self, **telling):
        return self.client.tell(**telling)

    def watch(self, question, **options):
        """The list that its answers are added to."""
        answers = []
        self.client.watch(question, answers.append, **options)
        return answers

    def health(self, node):
        """Its latest line on /diagnostics, as a dict."""
        if not self._health:
            self.node.create_subscription(DiagnosticArray, "/diagnostics", self._on_diagnostics, 50)
        name = f"{self.namespace[1:]}/{node}"
        self._health.setdefault(name, None)
        return self.until(lambda: self._health[name])

    def _on_diagnostics(self, message):
        for status in message.status:
            values = {pair.key: pair.value for pair in status.values}
            self._health[status.name] = {"level": status.level, "message": status.message, **values}

    def change_state(self, node, transition):
        request = ChangeState.Request(transition=Transition(label=transition))
        return self.call(ChangeState, f"{node}/change_state", request).success

    @contextmanager
    def publishing(self, message_type, topic, make_message, *, qos=5, period_sec=0.1):
        """Publishes whenever `until` is waiting."""
        publisher = self.node.create_publisher(message_type, topic, qos)
        timer = self.node.create_timer(period_sec, lambda: publisher.publish(make_message()))
        try:
            yield
        finally:
            self.node.destroy_timer(timer)
            self.node.destroy_publisher(publisher)

    def close(self):
        for process in self._processes:
            process.send(signal.SIGTERM)
        for process in self._processes:
            process.stop()
            for path in process.left_behind:
                path.unlink(missing_ok=True)
        self.client.close()
        self._executor.shutdown()
        self.node.destroy_node()
        self._context.shutdown()


@pytest.fixture(scope="session")
def _ros_logs(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ROS_LOG_DIR", str(tmp_path_factory.mktemp("ros_logs")))
        yield


@pytest.fixture
def graph(_ros_logs, tmp_path):
    with closing(Graph(tmp_path)) as graph:
        yield graph


@pytest.fixture(scope="module")
def module_graph(_ros_logs, tmp_path_factory):
    """For tests that share a node which is slow to start."""
    with closing(Graph(tmp_path_factory.mktemp("graph"))) as graph:
        yield graph
