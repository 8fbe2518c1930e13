"""What goes wrong on a robot, done to the real nodes. They share three processes and a memory file."""

import itertools
import math
import os
import signal
import time
import zlib
from contextlib import contextmanager

import cv2
import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from ns_reasoner_interfaces import msg
from ns_reasoner_interfaces.srv import Ask
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.messages.basics import from_time, to_image, to_time
from ns_reasoner_ros.reasoning.answer import Cause, Status
from ns_reasoner_ros.sources.drawn.clip import draw
from ns_reasoner_ros.world.database import list_epochs
from ns_reasoner_ros.world.facts import Entity, Fact, FactKind
from ns_reasoner_ros.world.file import load_world

PICTURE = cv2.resize(draw(0), (320, 240), interpolation=cv2.INTER_AREA)
OPENED = "did the person open the box"
CUP = "is there a cup"


class Robot:
    def __init__(self, graph, memory):
        self.graph, self.memory = graph, memory
        self.processes = {}
        self.scenes = graph.collect(msg.Scene, topics.SCENE, topics.SCENE_QOS)
        self.until, self.ask, self.health = graph.until, graph.ask, graph.health

    def start(self, name):
        parameters = (f"memory.file:={self.memory}", "inference.threads:=1")
        self.processes[name] = self.graph.start(
            name, ros=[word for setting in parameters for word in ("-p", setting)]
        )

    def filming(self, *, picture=PICTURE, clock=time.time, name="camera"):
        return self.graph.publishing(Image, topics.IMAGE, lambda: to_image(picture, clock(), name))

    def scenes_of(self, name):
        return [scene for scene in self.scenes if scene.header.frame_id == name]

    def sees(self):
        """Waits until the present is watched, and gives that answer."""
        return self.until(lambda: (answer := self.ask(OPENED)).answer == "no" and answer)

    @contextmanager
    def watching(self):
        with self.filming():
            since = time.time()
            # An earlier test may have left an epoch that lies in the future.
            self.until(
                lambda: (
                    (answer := self.ask(CUP)).truth and since < self.origin() + answer.as_of <= time.time()
                )
            )
            yield

    def origin(self):
        return self.graph.client.get_state().time_origin


@pytest.fixture(scope="module")
def robot(module_graph, tmp_path_factory):
    """Started against the flow of data, each node once the one before it is at work."""
    robot = Robot(module_graph, tmp_path_factory.mktemp("robot") / "memory.db")
    updates = module_graph.collect(msg.Update, topics.ACTIONS, topics.ACTIONS_QOS)
    with robot.filming():
        robot.start("scene_parser")
        robot.until(
            lambda: robot.scenes and any(thing.entity.label == "cup" for thing in robot.scenes[-1].things)
        )
        robot.start("action_parser")
        robot.until(lambda: updates)
        robot.start("question_service")
        robot.first_answer = robot.until(
            lambda: (answer := robot.ask(CUP)).status is Status.ANSWERED and answer
        )
    return robot


def test_nodes_that_start_in_the_worst_order_are_right_from_their_first_answer(robot):
    assert robot.first_answer.answer == "yes"


def test_a_camera_that_stops_gives_unknown_and_shows_in_the_diagnostics(robot):
    def at_work():
        health = robot.health("scene_parser")
        return health["message"] == "Watching" and float(health["input_rate_hz"]) > 0 and health

    with robot.watching():
        answers = robot.graph.watch(OPENED)
        robot.until(lambda: answers and answers[-1].answer == "no")
        health = robot.until(at_work)
    assert health["backend"] in ("cpu", "cuda", "tensorrt")
    assert float(health["latency_ms"]) > 0
    assert 0 <= float(health["staleness_sec"]) <= 3
    assert int(health["dropped"]) + int(health["parsed"]) <= int(health["received"])

    robot.until(lambda: answers[-1].cause is Cause.NOT_WATCHING)
    assert robot.ask("is anyone holding the cup").status is Status.UNKNOWN
    robot.until(lambda: "No frames arrive" in robot.health("scene_parser")["message"])
    assert robot.health("scene_parser")["level"] == DiagnosticStatus.ERROR


@pytest.mark.parametrize("name", ["action_parser", "scene_parser"])
def test_a_parser_that_is_killed_leaves_a_gap_and_loses_no_history(robot, name):
    with robot.watching():
        before = robot.sees().as_of
        answers = robot.graph.watch(CUP)
        robot.processes[name].stop(signal.SIGKILL)
        robot.until(lambda: robot.ask(OPENED).cause is Cause.NOT_WATCHING)
        robot.start(name)
        assert "nothing was watched" in robot.sees().reason
        assert robot.ask(OPENED, since=before).status is Status.UNKNOWN
        assert robot.ask(CUP, until=before).answer == "yes"
        assert robot.until(lambda: robot.ask("how many cups are there").number) == 1
    assert "no" not in [answer.answer for answer in answers]


def test_a_question_service_that_is_killed_takes_up_where_it_left_off(robot):
    with robot.watching():
        origin = robot.origin()
        robot.processes["question_service"].stop(signal.SIGKILL)
        killed_at = time.time()
        robot.start("question_service")
        robot.graph.await_new_service()

        def sees_the_cup():
            answer = robot.ask(CUP)
            assert answer.answer != "no"
            return answer.truth and origin + answer.as_of > killed_at

        robot.until(sees_the_cup)
    assert robot.origin() == origin


def test_an_inactive_scene_parser_takes_no_frames(robot):
    with robot.watching():
        assert robot.graph.change_state("scene_parser", "deactivate")
    with robot.filming(name="unseen"):
        robot.until(lambda: "is not active" in robot.health("scene_parser")["message"])
        assert not robot.scenes_of("unseen")
        assert robot.graph.change_state("scene_parser", "activate")
        robot.until(lambda: robot.scenes_of("unseen"))


def test_stamps_out_of_order_never_run_time_backwards(robot):
    with robot.watching():
        origin = robot.origin()
    jitter = itertools.cycle((0, -0.6, 0, -0.15, -0.4))
    with robot.filming(clock=lambda: time.time() + next(jitter), name="shuffled"):
        robot.until(lambda: len(robot.scenes_of("shuffled")) > 4)
        robot.sees()
    stamps = [from_time(scene.header.stamp) for scene in robot.scenes_of("shuffled")]
    assert stamps == sorted(set(stamps))
    assert robot.origin() == origin


def test_changes_of_resolution_keep_the_node_and_the_history(robot):
    with robot.watching():
        origin, before = (
            robot.origin(),
            robot.until(lambda: (answer := robot.ask(CUP)).truth and answer).as_of,
        )
    for size in ((1, 1), (4000, 2), (3, 900), (480, 270)):
        with robot.filming(picture=cv2.resize(PICTURE, size), name=str(size)):
            robot.until(lambda size=size: len(robot.scenes_of(str(size))) > 1)
        assert {(scene.width, scene.height) for scene in robot.scenes_of(str(size))} == {size}
    assert (robot.origin(), robot.ask(CUP, until=before).answer) == (origin, "yes")


def test_an_absurdly_large_image_is_refused_before_it_is_unpacked(robot):
    png = bytearray(cv2.imencode(".png", PICTURE)[1].tobytes())
    png[16:24] = (30_000).to_bytes(4, "big") * 2
    png[29:33] = zlib.crc32(png[12:29]).to_bytes(4, "big")

    def bomb():
        return CompressedImage(header=Header(stamp=to_time(time.time())), format="png", data=bytes(png))

    with robot.graph.publishing(CompressedImage, "image/compressed", bomb):
        robot.until(lambda: "million pixels; scale it down" in robot.health("scene_parser")["message"])
    with robot.filming(name="after the bomb"):
        robot.until(lambda: robot.scenes_of("after the bomb"))


@pytest.mark.parametrize("jump_sec", [-30, 400 * 86400], ids=["a bag loops", "the clock jumps on"])
def test_a_jump_in_time_starts_an_epoch_and_the_last_is_kept_apart(robot, jump_sec):
    waved = "did the robot wave"
    with robot.watching():
        robot.graph.tell(
            entities=[Entity("bell", "bell")], facts=[Fact("", FactKind.ACTION, "robot", "wave")]
        )
        robot.until(lambda: robot.ask(waved).answer == "yes")
        epoch, origin = list_epochs(robot.memory)[-1].number, robot.origin()
    with robot.filming(clock=lambda: time.time() + jump_sec):
        robot.until(lambda: robot.origin() != origin and robot.ask(CUP).truth)
        assert robot.ask(waved).answer != "yes"
        assert "The clock jumped" in robot.ask(OPENED).reason
        assert robot.until(lambda: robot.ask("how many cups are there").number) == 1
        robot.until(lambda: list_epochs(robot.memory)[-1].number == epoch + 1)
    assert f"epoch {epoch + 1} begins" in robot.processes["question_service"].output
    assert "wave" in {fact.predicate for fact in load_world(robot.memory, epoch).snapshot().facts()}


def slow_question(graph):
    """Six million ways to read it, and each must be tried to see that they agree."""
    labels = ("bolt", "nut", "washer", "pin")
    graph.tell(entities=[Entity(f"{label}{number}", label) for label in labels for number in range(50)])
    return "all_of(all_of({}, {}), all_of({}, {}))".format(
        *(f'exists(the(things("{label}")))' for label in labels)
    )


def test_a_very_slow_question_holds_up_neither_twenty_clients_nor_the_facts_nor_ctrl_c(robot):
    """It ends the processes, so it comes last."""
    graph = robot.graph
    clients = [graph.node.create_client(Ask, topics.ASK, qos_profile=topics.SERVICE_QOS) for _ in range(20)]
    watched = graph.collect(msg.Answer, "watch/cup", topics.WATCH_QOS)
    with robot.watching():
        graph.watch(CUP, name="cup")
        robot.until(lambda: watched and watched[-1].text == "yes")
        question = slow_question(graph)
        hurried = graph.call(Ask, topics.ASK, Ask.Request(question=question, timeout_sec=0.1)).answer
        assert hurried.cause == msg.Answer.CAUSE_TIMED_OUT
        robot.until(lambda: all(client.service_is_ready() for client in clients))
        slow = clients[0].call_async(Ask.Request(question=question, timeout_sec=math.inf))
        asked_at = time.time()

        def all_answered_from_later_frames():
            futures = [client.call_async(Ask.Request(question=CUP)) for client in clients]
            robot.until(lambda: all(future.done() for future in futures))
            answers = [future.result().answer for future in futures]
            return all(answer.text == "yes" and from_time(answer.as_of) > asked_at for answer in answers)

        robot.until(all_answered_from_later_frames)
        assert not slow.done()

        for process in robot.processes.values():
            began = time.monotonic()
            assert process.stop(signal.SIGINT) == 0
            assert time.monotonic() - began < 2 * max(1, os.getloadavg()[0])
            assert "Traceback" not in process.output
    robot.until(lambda: watched[-1].status == msg.Answer.UNKNOWN)
