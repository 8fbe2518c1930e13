"""A question service that is given no memory file."""

import os
import signal

import pytest
from ns_reasoner_interfaces import msg

from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.reasoning.answer import Status
from ns_reasoner_ros.world.facts import Entity, Fact, FactKind

TAKEN = "did the robot take the cup"


def tell_taken(graph):
    graph.tell(entities=[Entity("cup", "cup")], facts=[Fact("", FactKind.ACTION, "robot", "take", "cup")])


def test_what_was_told_and_what_is_watched_outlast_a_kill(graph, data_home):
    service = graph.start("question_service")
    tell_taken(graph)
    answers = graph.watch(TAKEN, name="taken")
    graph.until(lambda: answers)
    folder = data_home / "ns_reasoner" / "memory"
    path = folder / f"domain{os.environ['ROS_DOMAIN_ID']}.{graph.namespace[1:]}.db"
    assert str(path) in service.output
    assert [place.stat().st_mode & 0o777 for place in (folder.parent, folder, path)] == [0o700, 0o700, 0o600]

    service.stop(signal.SIGKILL)
    graph.until(lambda: answers[-1].status is Status.UNKNOWN)
    # So it was the watch's own lease that ran out, and not DDS's far longer one.
    assert graph.node.count_publishers(f"{graph.namespace}/watch/taken")
    graph.start("question_service")
    graph.until(lambda: answers[-1].answer == "yes")
    plain = graph.collect(msg.Answer, "watch/taken", topics.WATCH_QOS)
    graph.until(lambda: plain and plain[-1].text == "yes")


def test_a_watch_recovers_from_a_service_that_only_stalled(graph):
    service = graph.start("question_service")
    tell_taken(graph)
    answers = graph.watch(TAKEN)
    graph.until(lambda: answers)
    service.send(signal.SIGSTOP)
    try:
        graph.until(lambda: answers[-1].status is Status.UNKNOWN)
    finally:
        service.send(signal.SIGCONT)
    graph.until(lambda: answers[-1].answer == "yes")


@pytest.mark.parametrize("parameter", ["use_sim_time:=true", "memory.file:=none"])
def test_a_replay_and_ram_only_make_no_file(graph, data_home, parameter):
    service = graph.start("question_service", ros=("-p", parameter))
    graph.until(lambda: "RAM only" in service.output)
    assert not list(data_home.rglob(f"*{graph.namespace[1:]}*"))


def test_a_data_folder_that_cannot_be_made_is_named_with_the_remedy(graph, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "file"))
    service = graph.start("question_service")
    assert service.wait() != 0
    assert "Cannot make" in service.output
    assert '"none" for RAM only' in service.output
