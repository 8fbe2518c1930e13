"""The `check` action, on a real question service."""

import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from ns_reasoner_interfaces import msg

from ns_reasoner_ros import Entity, Fact, FactKind, Procedure, ReasonerError
from ns_reasoner_ros.nodes import topics
from ns_reasoner_ros.nodes.messages.perception import to_update
from ns_reasoner_ros.world.facts import LookedFor, Span, Update

ORIGIN = 1000.0
SOUGHT = LookedFor(frozenset({"person", "cup", "box"}), frozenset({"take", "open", "close"}))
STEPS = Procedure.parse("Packing\n1. Open the box\n2. Take the cup\n3. Close the box")


def test_runs_are_followed_one_after_another(graph):
    service = graph.start("question_service", ros=("-p", "use_sim_time:=true"))
    camera = graph.node.create_publisher(msg.Update, topics.ACTIONS, topics.ACTIONS_QOS)
    published = graph.collect(msg.ProcedureCheck, topics.PROCEDURE, topics.WATCH_QOS)
    checks, sequence = [], count()

    def see(*deeds):
        """Ten more seconds, which start with these."""
        number = next(sequence)
        start = ORIGIN + 10 * number
        facts = tuple(
            Fact(
                f"f{start + at}",
                FactKind.ACTION,
                "person",
                *deed.split(),
                start=start + at,
                end=start + at + 0.5,
            )
            for at, deed in enumerate(deeds, 1)
        )
        entities = tuple(Entity(label, label) for label in SOUGHT.labels)
        message = to_update(
            Update("head", "one", start + 10, Span(ORIGIN, start + 10), SOUGHT, entities, facts)
        )
        message.sequence = number
        camera.publish(message)

    def statuses():
        return checks and (checks[-1].cycle, " ".join(step.status.value for step in checks[-1].steps))

    see("take cup")  # Before the goal, so it is no part of any run.
    graph.until(lambda: graph.ask("did the person take the cup").truth)
    with pytest.raises(ReasonerError, match="line 2"):
        graph.client.check(Procedure.parse("Open the box\nFlorble it"), timeout_sec=60)
    stop = threading.Event()
    with ThreadPoolExecutor() as threads:
        following = threads.submit(
            graph.client.follow, STEPS, checks.append, cycles=0, stop=stop, timeout_sec=60
        )
        try:
            graph.until(lambda: statuses() == (1, "next pending pending"))
            see("open box")
            graph.until(lambda: statuses() == (1, "done next pending"))
            assert graph.ask("What is the next step?").answer == "Take the cup"
            see("take cup", "close box")
            graph.until(lambda: statuses() == (2, "next pending pending"))
            see("open box", "close box")
            see()
            graph.until(lambda: statuses() == (3, "next pending pending"))
            assert [step.status.value for step in checks[-2].steps] == ["done", "skipped", "done"]
            assert graph.ask("Which step was skipped?").answer == "Take the cup"
            graph.until(lambda: any(message.status == message.NOT_FOLLOWED for message in published))
        finally:
            stop.set()
        assert (following.result().followed, following.result().not_followed) == (1, 1)
        assert graph.client.check(STEPS, timeout_sec=60).status.value == "not_followed"

        checks.clear()
        following = threads.submit(graph.client.follow, STEPS, checks.append, timeout_sec=60)
        graph.until(lambda: checks)
        segments = service.shared_memory()
        assert service.stop() == 0
        assert not any(path.exists() for path in segments)
        with pytest.raises(ReasonerError, match=r"silent|reply"):
            following.result()
