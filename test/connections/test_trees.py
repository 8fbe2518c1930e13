"""Real py_trees trees against a real question service, and the BehaviorTree.CPP example's names."""

import re
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from ns_reasoner_interfaces.msg import Answer
from ns_reasoner_interfaces.srv import Ask
from py_trees.behaviours import Running
from py_trees.common import Status
from py_trees.composites import Sequence

from ns_reasoner_ros import ReasonerError
from ns_reasoner_ros.behaviours import AskCondition, WaitUntil
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.client.statements import tell_in_english

EXAMPLES = Path(__file__).parents[2] / "examples"
PATIENCE_SEC = 90


def tick_until(graph, behaviour, condition=None):
    """Gives each status that it had. By default it stops at success or failure."""
    statuses = set()

    def tick():
        behaviour.tick_once()
        statuses.add(behaviour.status)
        return condition() if condition else behaviour.status is not Status.RUNNING

    graph.until(tick)
    return statuses


def test_the_example_tree_waits_and_then_succeeds(told_nodes):
    command = [sys.executable, EXAMPLES / "py_trees_tree.py", "--namespace", told_nodes.namespace]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as tree:
        assert any("No camera is watching" in line or "No frames" in line for line in tree.stdout)
        tell_in_english(told_nodes.client, "the cup is on the tray and the door is open")
        output, errors = tree.communicate(timeout=PATIENCE_SEC)
    assert tree.returncode == 0, errors
    assert "Drive through [o]" in output


def test_a_condition_runs_while_there_is_no_answer_and_then_follows_it(told_nodes):
    cup = AskCondition("where is the cup", expected="on the tray", namespace=told_nodes.namespace)
    assert tick_until(told_nodes, cup, lambda: cup.answer) == {Status.RUNNING}
    for statement, status in (("is on the tray", Status.SUCCESS), ("is in the sink", Status.FAILURE)):
        tell_in_english(told_nodes.client, f"the cup {statement}")
        tick_until(told_nodes, cup, lambda status=status: cup.status is status)
    tell_in_english(told_nodes.client, "there is another cup on the tray")
    tick_until(told_nodes, cup, lambda: cup.answer and cup.answer.status.value == "ambiguous")
    assert cup.status is Status.RUNNING
    cup.shutdown()


def test_wait_until_takes_no_answer_from_before_it_began_and_fails_in_time(told_nodes):
    tell_in_english(told_nodes.client, "the box is open")
    patient, hasty = (
        WaitUntil("is the box open", timeout_sec=limit_sec, namespace=told_nodes.namespace, max_age_sec=60)
        for limit_sec in (PATIENCE_SEC, 0.3)
    )
    assert Status.SUCCESS in tick_until(told_nodes, patient)
    tell_in_english(told_nodes.client, "I closed the box")
    patient.tick_once()
    assert patient.status is Status.RUNNING
    assert tick_until(told_nodes, hasty) == {Status.RUNNING, Status.FAILURE}
    assert hasty.feedback_message.startswith("Timed out")
    patient.shutdown()


@pytest.mark.parametrize(
    ("question", "cause"), [("cup the flurb of", "is not understood"), ("where is the cup", 'never "yes"')]
)
def test_a_question_that_can_never_succeed_stops_the_tree(told_nodes, question, cause):
    tell_in_english(told_nodes.client, "the cup is on the tray")
    condition = AskCondition(question, namespace=told_nodes.namespace)
    with pytest.raises(ReasonerError, match=cause):
        tick_until(told_nodes, condition)
    condition.shutdown()


def test_a_bad_namespace_stops_the_tree(told_nodes):
    with pytest.raises(ReasonerError, match="not a ROS namespace"):
        tick_until(told_nodes, AskCondition("is there a cup", namespace="no such"))


def test_a_guard_stops_its_action_when_the_nodes_fall_silent(told_nodes):
    tell_in_english(told_nodes.client, "the door is open")
    guard, drive = AskCondition("is the door open", namespace=told_nodes.namespace), Running()
    tree = Sequence("Guarded", memory=False, children=[guard, drive])
    tick_until(told_nodes, tree, lambda: drive.status is Status.RUNNING)
    told_nodes.service.send(signal.SIGSTOP)
    try:
        statuses = tick_until(told_nodes, tree, lambda: guard.status is not Status.SUCCESS)
    finally:
        told_nodes.service.send(signal.SIGCONT)
    assert (statuses, guard.answer, drive.status) == ({Status.RUNNING}, None, Status.INVALID)
    tick_until(told_nodes, tree, lambda: drive.status is Status.RUNNING)
    guard.shutdown()


def test_the_xml_the_cpp_and_the_service_agree(told_nodes):
    root = ElementTree.parse(EXAMPLES / "behaviortree_cpp" / "deliver.xml").getroot()
    source = (EXAMPLES / "behaviortree_cpp" / "ask_node.hpp").read_text()
    declared = {(port.tag, port.get("name")) for port in root.find("TreeNodesModel/Action[@ID='Ask']")}
    ports = re.findall(r'BT::(Input|Output)Port<std::string>\("(\w+)"', source)
    # BehaviorTree.ROS2 adds service_name.
    assert declared == {(f"{way.lower()}_port", name) for way, name in [*ports, ("Input", "service_name")]}
    assert set(re.findall(r'(?:get|set)(Input|Output)\("(\w+)"', source)) == set(ports)
    for pattern, message in (
        (r"request->(\w+)", Ask.Request),
        (r"response->(\w+)", Ask.Response),
        (r"\banswer\.(\w+)", Answer),
        (r"Answer::(\w+)", Answer),
    ):
        names = re.findall(pattern, source)
        assert names
        assert [name for name in names if not hasattr(message, name)] == []
    tell_in_english(told_nodes.client, "the cup is on the tray and the door is open")
    calls = [call.attrib for call in root.iter("Ask")]
    assert [(call["service_name"], told_nodes.ask(call["question"]).answer) for call in calls] == [
        (topics.ASK, "yes")
    ] * 2
    assert all(set(call) == {name for _, name in declared} for call in calls)
