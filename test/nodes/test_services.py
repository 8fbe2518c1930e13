"""What the question service offers besides `ask`. The tests share one process, and feed it updates."""

import itertools
import json
import math
import resource
import time
from contextlib import contextmanager
from dataclasses import replace

import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from lifecycle_msgs.srv import GetState as GetLifecycleState
from ns_reasoner_interfaces import msg
from ns_reasoner_interfaces.srv import GetState, Reset, Save, Tell, Watch
from std_msgs.msg import String

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.messages.basics import to_time
from ns_reasoner_ros.nodes.messages.perception import to_update
from ns_reasoner_ros.nodes.question_service.saving import MAX_FILES
from ns_reasoner_ros.nodes.question_service.watches import MAX_WATCHES
from ns_reasoner_ros.reasoning.answer import Cause, Status
from ns_reasoner_ros.world.facts import Entity, Fact, FactKind, LookedFor, Span, Update
from ns_reasoner_ros.world.file import load_world, world_from_json

HOLDING = "is anyone holding the knife"
CUP = Entity("cup", "cup")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("service")


@pytest.fixture(scope="module")
def service(module_graph, folder):
    parameters = (f"memory.file:={folder}/memory.db", f"save_dir:={folder}/saved", f"watch.knife:={HOLDING}")
    return module_graph.start(
        "question_service", ros=[word for setting in parameters for word in ("-p", setting)]
    )


@pytest.fixture
def robot(module_graph, service):
    assert module_graph.call(Reset, topics.RESET, Reset.Request()).result.status == msg.Result.OK
    return module_graph


class Parsers:
    """Stands where a camera's parsers do. It sees a person and a knife, and repeats all in every update."""

    def __init__(self):
        self._began = None
        self._facts = ()
        self._sequence = itertools.count()

    def take_knife(self):
        self._facts = (Fact("held", FactKind.RELATION, "p", "holding", "k", start=time.time()),)

    def held_knife_briefly(self):
        now = time.time()
        self._facts = (
            Fact("brief", FactKind.RELATION, "p", "holding", "k", start=now - 0.02, end=now - 0.01),
        )

    def update(self):
        now = time.time()
        self._began = self._began or now
        sought = LookedFor(frozenset({"person", "knife"}), frozenset({"holding", "take"}))
        entities = (Entity("p", "person"), Entity("k", "knife"))
        update = Update("head", str(self._began), now, Span(self._began, now), sought, entities, self._facts)
        message = to_update(update)
        message.sequence, message.received = next(self._sequence), message.header.stamp
        return message


@contextmanager
def watching(graph):
    parsers = Parsers()
    with graph.publishing(msg.Update, topics.ACTIONS, parsers.update, qos=topics.ACTIONS_QOS):
        graph.until(lambda: graph.ask(HOLDING).answer == "no")
        yield parsers


def test_a_request_typed_by_hand_needs_no_ids_times_or_flags_and_is_on_disk_when_acknowledged(robot, folder):
    kettle = msg.Entity(label="kettle", attributes=[msg.Attribute(name="litres", number=1.5)])
    kettle.position.x = 2.0
    request = Tell.Request(
        entities=[msg.Entity(id="cup", label="cup"), kettle],
        facts=[msg.Fact(subject="robot", predicate="take", object="cup")],
        marks=[msg.Mark(name="lunch")],
    )
    reply = robot.call(Tell, topics.TELL, request)
    assert reply.result.status == msg.Result.OK

    stored = load_world(folder / "memory.db").snapshot()
    assert [fact.id for fact in stored.facts()] == list(reply.fact_ids)
    assert "lunch" in stored.marks
    kettle = stored.entity(reply.entity_ids[1])
    assert (kettle.position, kettle.attributes) == ((2, 0, 0), {"litres": 1.5})
    assert robot.ask("did the robot take the cup").answer == "yes"


def test_a_told_state_holds_from_now_until_it_is_ended(robot):
    receipt = robot.tell(entities=[Entity("", "door")])
    (door,) = receipt.entity_ids

    def tell(**times):
        fact = msg.Fact(id="ajar", kind=msg.Fact.STATE, subject=door, predicate="open", **times)
        assert robot.call(Tell, topics.TELL, Tell.Request(facts=[fact])).result.status == msg.Result.OK
        return robot.client.get_state().facts

    began = time.time()
    (fact,) = tell(has_start=True)
    assert began - 0.01 < fact.start < time.time()
    assert tell(start=to_time(began - 5))[0].start == pytest.approx(began - 5, abs=0.01)
    assert tell(has_end=True) == ()


@pytest.mark.parametrize(
    ("facts", "says"),
    [
        ([msg.Fact(subject="nobody", predicate="take")], '"nobody"'),
        ([msg.Fact(subject="cup", predicate="fall", kind=9)], "kind is 9"),
        ([msg.Fact(subject="cup", predicate="fall", confidence=math.nan)], "confidence"),
        ([msg.Fact(subject="cup")], "predicate"),
    ],
)
def test_a_bad_telling_is_refused_whole(robot, facts, says):
    request = Tell.Request(entities=[msg.Entity(id="cup", label="cup")], facts=facts)
    result = robot.call(Tell, topics.TELL, request).result
    assert (result.status, says in result.reason) == (msg.Result.BAD_REQUEST, True)
    assert robot.client.get_state().entities == ()


def test_what_cannot_be_written_is_not_acknowledged(robot, service):
    request = Tell.Request(entities=[msg.Entity(id="cup", label="cup")])
    usual = resource.prlimit(service.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(service.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
    try:
        assert robot.call(Tell, topics.TELL, request).result.status == msg.Result.NOT_STORED
        assert robot.call(Save, topics.SAVE, Save.Request()).result.status == msg.Result.NOT_STORED
        robot.until(lambda: "memory.db" in robot.health("question_service")["message"])
    finally:
        resource.prlimit(service.pid, resource.RLIMIT_FSIZE, usual)
    assert robot.call(Tell, topics.TELL, request).result.status == msg.Result.OK


def test_the_state_is_what_holds_now_and_says_whether_anything_watches(robot):
    assert not robot.client.get_state().watching
    with watching(robot) as parsers:
        parsers.take_knife()
        robot.tell(entities=[Entity("p", "", "Ana")], facts=[Fact("", FactKind.ACTION, "p", "wave")])
        state = robot.until(lambda: (latest := robot.client.get_state()).facts and latest.watching and latest)
        reply = robot.call(GetState, topics.GET_STATE, GetState.Request(with_world=True))
    assert {entity.id: entity.name for entity in state.entities} == {"p": "Ana", "k": None}
    assert [fact.predicate for fact in state.facts] == ["holding"]
    assert state.time_origin <= state.facts[0].start <= state.as_of <= time.time()
    assert world_from_json(reply.world).snapshot().entity("p").name == "Ana"


def test_reset_erases_the_file_too_and_the_erased_time_is_unknown(robot, folder):
    with watching(robot):
        robot.tell(entities=[Entity("p", "", "Anastasia")])
        robot.client.reset()
        assert not any(b"Anastasia" in file.read_bytes() for file in folder.glob("memory.db*"))
        robot.until(lambda: robot.ask(HOLDING).answer == "no")
        assert robot.ask("did anyone take the knife", since=-5).status is Status.UNKNOWN


def test_save_writes_only_world_files_in_its_own_folder(robot, folder):
    def status(name, overwrite=True):
        return robot.call(Save, topics.SAVE, Save.Request(name=name, overwrite=overwrite)).result.status

    saved = folder / "saved"
    robot.tell(entities=[CUP])
    assert robot.client.save("shift") == str(saved / "shift.json")
    assert load_world(robot.client.save()).snapshot().entity("cup")
    with pytest.raises(ReasonerError, match="set overwrite"):
        robot.client.save("shift.json")
    assert status("shift.json") == msg.Result.OK

    (saved / "notes.json").write_text('{"mine": 1}')
    (folder / "outside.json").write_bytes((saved / "shift.json").read_bytes())
    (saved / "link.json").symlink_to(folder / "outside.json")
    for name in ("notes.json", "link.json", "../up.json", f"{folder}/up.json", ".hidden", "x" * 300):
        assert status(name) == msg.Result.BAD_REQUEST, name
    assert json.loads((saved / "notes.json").read_text()) == {"mine": 1}
    assert not (folder / "up.json").exists()

    for number in range(MAX_FILES):
        (saved / f"{number}.json").touch()
    assert (status("more"), status("shift")) == (msg.Result.OVER_LIMIT, msg.Result.OK)


def test_a_watch_publishes_each_change_once_and_turns_unknown_when_the_camera_stops(robot):
    answers = robot.watch(HOLDING, name="sharp")
    robot.until(lambda: answers)
    with watching(robot) as parsers:
        robot.until(lambda: answers[-1].answer == "no")
        parsers.take_knife()
        robot.until(lambda: answers[-1].answer == "yes")
        from_the_parameter = robot.collect(msg.Answer, "watch/knife", topics.WATCH_QOS)
        robot.until(lambda: from_the_parameter and from_the_parameter[-1].text == "yes")
    robot.until(lambda: answers[-1].cause is Cause.NOT_WATCHING)
    assert answers[0].status is Status.UNKNOWN
    assert all((a.answer, a.cause) != (b.answer, b.cause) for a, b in itertools.pairwise(answers))
    robot.until(lambda: robot.health("question_service")["level"] == DiagnosticStatus.ERROR)
    assert float(robot.health("question_service")["staleness_sec"]) >= 3
    robot.client.unwatch("sharp")


def test_a_watch_reports_what_was_over_before_it_was_heard_of(robot):
    answers = robot.watch(HOLDING, name="brief")
    with watching(robot) as parsers:
        robot.until(lambda: answers and answers[-1].answer == "no")
        answers.clear()
        parsers.held_knife_briefly()
        robot.until(lambda: len(answers) > 1)
    assert [answer.answer for answer in answers[:2]] == ["yes", "no"]
    robot.client.unwatch("brief")


def test_a_watch_over_a_window_lapses_and_a_removed_one_ends_on_unknown(robot):
    robot.tell(entities=[CUP])
    answers = robot.watch("did the robot take the cup", name="lately", window_sec=600)
    heard = robot.collect(msg.Answer, "watch/lately", topics.WATCH_QOS)
    take = Fact("take", FactKind.ACTION, "robot", "take", "cup")
    robot.tell(facts=[take])
    robot.until(lambda: answers and answers[-1].answer == "yes")
    robot.tell(facts=[replace(take, start=time.time() - 700, end=time.time() - 699)])
    robot.until(lambda: answers[-1].answer != "yes")
    robot.tell(facts=[replace(take, start=time.time() - 1, end=time.time())])
    robot.until(lambda: heard and heard[-1].text == "yes")
    robot.client.unwatch("lately")
    robot.until(lambda: heard[-1].status == msg.Answer.UNKNOWN and "removed" in heard[-1].reason)


def test_watches_are_checked_and_bounded(robot):
    def statuses(requests):
        return [reply.result.status for reply in robot.call_all(Watch, topics.WATCH, requests)]

    bad = [
        Watch.Request(question="flibber the jabberwock purple"),
        Watch.Request(question=HOLDING, name="../x"),
        Watch.Request(question=HOLDING, window_sec=math.nan),
        Watch.Request(name="absent", remove=True),
    ]
    assert statuses(bad) == [msg.Result.BAD_REQUEST] * 4
    first, again = robot.call_all(Watch, topics.WATCH, [Watch.Request(question=HOLDING)] * 2)
    assert first.topic == again.topic == f"{robot.namespace}/watch/{first.name}"

    names = [f"w{number}" for number in range(MAX_WATCHES)]
    assert msg.Result.OVER_LIMIT in statuses([Watch.Request(question=HOLDING, name=name) for name in names])
    robot.until(lambda: robot.health("question_service")["watches"] == str(MAX_WATCHES))
    statuses([Watch.Request(name=name, remove=True) for name in (*names, first.name)])


def test_plain_questions_get_plain_answers_in_order(robot):
    robot.tell(entities=[CUP], facts=[Fact("", FactKind.ACTION, "robot", "take", "cup")])
    answers = robot.collect(String, topics.ANSWER, 10)
    questions = robot.node.create_publisher(String, topics.QUESTION, 10)
    # Until both topics are matched; and seldom, since a pile of questions is refused out of turn.
    greeting = robot.node.create_timer(1.0, lambda: questions.publish(String(data="is there a cup")))
    robot.until(lambda: answers)
    robot.node.destroy_timer(greeting)
    for text in ("What did the robot take?", " ", HOLDING, "flibber the jabberwock purple"):
        questions.publish(String(data=text))
    robot.until(lambda: answers[-1].data.startswith("I don't understand."))
    assert answers[-3].data == "cup"
    assert answers[-2].data.startswith("I don't know.")


def test_an_inactive_service_refuses_and_afterwards_knows_that_it_missed_something(robot):
    def inactive_for_longer_than_a_gap_may_be():
        health = robot.health("question_service")
        return "is not active" in health["message"] and float(health["staleness_sec"]) > 1.5 and health

    state = robot.call(GetLifecycleState, "question_service/get_state", GetLifecycleState.Request())
    assert state.current_state.label == "active"
    heard = robot.collect(msg.Answer, "watch/knife", topics.WATCH_QOS)
    with watching(robot):
        assert robot.change_state("question_service", "deactivate")
        assert "is not active" in robot.ask(HOLDING).reason
        assert robot.call(Reset, topics.RESET, Reset.Request()).result.status == msg.Result.NOT_ACTIVE
        robot.until(lambda: heard and heard[-1].status == msg.Answer.UNKNOWN)
        health = robot.until(inactive_for_longer_than_a_gap_may_be)
        assert not robot.change_state("question_service", "configure")
        assert robot.change_state("question_service", "activate")
        robot.until(lambda: robot.health("question_service")["missed_updates"] != health["missed_updates"])
        # For its first seconds, a silence is not yet taken for a gap.
        origin, active_at = robot.client.get_state().time_origin, time.time()
        robot.until(
            lambda: (answer := robot.ask(HOLDING)).answer == "no" and origin + answer.as_of > active_at
        )
        robot.until(lambda: heard[-1].text == "no")
        assert robot.ask("did anyone take the knife", since=0).status is Status.UNKNOWN
