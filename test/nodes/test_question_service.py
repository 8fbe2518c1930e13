"""The question service alone, fed with updates by the test."""

import itertools
import signal
import time
from contextlib import suppress

import pytest
from ns_reasoner_interfaces import msg
from ns_reasoner_interfaces.srv import Ask
from rosgraph_msgs.msg import Clock

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.client.client import ReasonerClient
from ns_reasoner_ros.nodes.messages.basics import from_time, to_time
from ns_reasoner_ros.nodes.messages.perception import to_update
from ns_reasoner_ros.reasoning.answer import Cause, Status
from ns_reasoner_ros.world.facts import Entity, Fact, FactKind, LookedFor, Span, Update

SIM_TIME = ("-p", "use_sim_time:=true")
TOOK = "did the person take the cup"
ORDER = "did the person take the cup before opening the box"
HOLDING = "is the person holding the cup"


def story(origin, *, seconds=10, sequence=0, actions=True):
    """A person takes a cup, opens a box and goes on holding the cup."""
    facts = (
        Fact("f1", FactKind.ACTION, "p", "take", "c", start=origin + 2, end=origin + 3, confidence=0.9),
        Fact("f2", FactKind.ACTION, "p", "open", "b", start=origin + 6, end=origin + 7, confidence=0.9),
        Fact("f3", FactKind.RELATION, "p", "holding", "c", start=origin + 3, confidence=0.9),
    )
    update = Update(
        camera="head",
        run="one",
        stamp=origin + seconds,
        observed=Span(origin, origin + seconds),
        looked_for=LookedFor(frozenset({"person", "cup", "box"}), frozenset({"take", "open", "holding"})),
        entities=(Entity("p", "person"), Entity("c", "cup"), Entity("b", "box")),
        facts=facts if actions else (),
    )
    message = to_update(update)
    message.sequence = sequence
    return message


def actions(graph):
    return graph.node.create_publisher(msg.Update, topics.ACTIONS, topics.ACTIONS_QOS)


def answered(graph, question):
    return graph.until(lambda: (answer := graph.ask(question)).status is Status.ANSWERED and answer)


def test_unknown_before_any_frame_and_why(graph):
    service = graph.start("question_service")
    answer = graph.ask(TOOK)
    assert (answer.status, answer.cause) == (Status.UNKNOWN, Cause.NOT_WATCHING)

    statuses = graph.node.create_publisher(msg.CameraStatus, topics.CAMERA_STATUS, topics.CAMERA_STATUS_QOS)
    statuses.publish(msg.CameraStatus(state=msg.CameraStatus.LOADING))
    graph.until(lambda: "still loading" in graph.ask(TOOK).reason)
    statuses.publish(msg.CameraStatus(state=msg.CameraStatus.WAITING, topic="/head/image"))
    graph.until(lambda: "No frame has arrived on /head/image" in graph.ask(TOOK).reason)

    assert graph.ask("  ").status is Status.NOT_UNDERSTOOD
    assert service.stop(signal.SIGINT) == 0
    assert "Traceback" not in service.output


def test_a_late_service_catches_up_and_answers_many_clients_with_stamped_evidence(graph):
    origin = time.time() - 10
    actions(graph).publish(story(origin))
    graph.start("question_service")
    answer = answered(graph, ORDER)
    assert (answer.answer, answer.truth) == ("yes", True)
    assert {evidence.fact.predicate: evidence.fact.start for evidence in answer.evidence} == {
        "take": 2,
        "open": 6,
    }
    assert graph.ask(TOOK, since=4, until=9).answer == "no"

    windows = [(1, 4), (4, 9)] * 10
    requests = [
        Ask.Request(question=TOOK, since=to_time(origin + a), until=to_time(origin + b)) for a, b in windows
    ]
    replies = [response.answer for response in graph.call_all(Ask, topics.ASK, requests)]
    assert [reply.text for reply in replies] == ["yes", "no"] * 10
    assert from_time(replies[0].time_origin) == pytest.approx(origin, abs=1e-3)
    assert from_time(replies[0].evidence[0].fact.start) == pytest.approx(origin + 2, abs=1e-3)


def test_a_stretch_whose_updates_were_missed_or_malformed_never_gives_no(graph):
    origin = time.time() - 10
    publisher = actions(graph)
    publisher.publish(story(origin, seconds=0.5, actions=False))
    publisher.publish(msg.Update(camera="head", sequence=1, facts=[msg.Fact(kind=9)]))
    for sequence, seconds in enumerate((7, 9, 10), start=90):
        publisher.publish(story(origin, seconds=seconds, sequence=sequence, actions=False))
    graph.start("question_service")
    graph.until(lambda: graph.ask(TOOK, since=9.2, until=9.8).answer == "no")
    assert graph.ask(TOOK, since=1, until=8).status is Status.UNKNOWN


def test_simulated_time_says_when_the_camera_is_dead(graph):
    service = graph.start("question_service", ros=SIM_TIME)
    clock = graph.node.create_publisher(Clock, "/clock", 1)
    message = story(100.0)
    message.received = message.header.stamp
    actions(graph).publish(message)

    def at(seconds):
        clock.publish(Clock(clock=to_time(seconds)))
        return graph.ask(HOLDING)

    graph.until(lambda: at(110.1).answer == "yes")
    graph.until(lambda: at(200.0).cause is Cause.NOT_WATCHING)
    assert "follows the stamps" not in service.output


def test_now_follows_stamps_that_are_far_from_the_clock(graph):
    service = graph.start("question_service")
    publisher = actions(graph)
    sequence = itertools.count()

    def after_another_frame():
        index = next(sequence)
        publisher.publish(story(1_500_000_000.0, seconds=10 + index / 100, sequence=index))
        return graph.ask(HOLDING)

    graph.until(lambda: after_another_frame().answer == "yes")
    graph.until(lambda: "set use_sim_time" in service.output)


def test_the_client_never_waits_for_ever(graph):
    with ReasonerClient(namespace=graph.namespace) as client:
        with pytest.raises(
            ReasonerError, match=f"Nothing serves {graph.namespace}/ask. Start `ns-reasoner up`"
        ):
            client.ask(TOOK, timeout_sec=0.1)

        def once_found():
            with suppress(ReasonerError):
                return client.ask(TOOK, timeout_sec=0.3)

        # Nothing spins this service while the client waits, so it never answers in time.
        graph.node.create_service(Ask, topics.ASK, lambda _, response: response)
        assert graph.until(once_found).cause is Cause.TIMED_OUT


def test_an_argument_of_the_wrong_type_raises_and_does_not_end_the_caller(graph):
    client = graph.client
    for mistake in (
        lambda: client.ask(None),
        lambda: client.ask("how many cups are there", choices=[1, 2]),
        lambda: client.tell(entities=[Entity(7, "cup")]),
        lambda: client.save(overwrite=1),
        lambda: client.tell(retracted="c1"),
    ):
        # Humble checks fields itself, with assertions.
        with pytest.raises((ReasonerError, AssertionError), match=r"Give a|field must"):
            mistake()
