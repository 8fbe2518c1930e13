"""The `check` action, on a real question service."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from ns_reasoner_interfaces import msg

from ns_reasoner_ros import Entity, Fact, FactKind, Procedure, ReasonerError
from ns_reasoner_ros.nodes import topics

STEPS = Procedure.parse("Packing\n1. Open the box\n2. Take the cup\n3. Close the box")


def test_runs_are_followed_one_after_another(graph):
    service = graph.start("question_service")
    graph.tell(entities=[Entity(label, label) for label in ("person", "box", "cup")])
    published = graph.collect(msg.ProcedureCheck, topics.PROCEDURE, topics.WATCH_QOS)
    checks = []

    def do(verb, thing):
        graph.tell(facts=[Fact("", FactKind.ACTION, "person", verb, thing)])
        seen = len(checks)
        graph.until(lambda: checks[-1].progress != last.progress or len(checks) > seen)

    with pytest.raises(ReasonerError, match="line 2"):
        graph.client.check(Procedure.parse("Open the box\nFlorble it"), timeout_sec=60)
    stop = threading.Event()
    with ThreadPoolExecutor() as threads:
        following = threads.submit(
            graph.client.follow, STEPS, checks.append, cycles=0, stop=stop, timeout_sec=60
        )
        try:
            for deed in ("open box", "take cup", "close box", "open box", "close box"):
                last = graph.until(lambda: checks and checks[-1])
                do(*deed.split())
            graph.until(lambda: checks[-1].status.value == "not_followed")
            assert [step.status.value for step in checks[-1].steps] == ["done", "skipped", "done"]
            assert checks[-1].cycle == 2
            assert graph.ask("Which step was skipped?").answer == "Take the cup"
            graph.until(lambda: published and published[-1].status == msg.ProcedureCheck.NOT_FOLLOWED)
        finally:
            stop.set()
        assert following.result().followed == 1
        assert graph.client.check(STEPS, timeout_sec=60).status.value == "not_followed"

        checks.clear()
        following = threads.submit(graph.client.follow, STEPS, checks.append, timeout_sec=60)
        graph.until(lambda: checks)
        segments = service.shared_memory()
        assert service.stop() == 0
        assert not any(path.exists() for path in segments)
        with pytest.raises(ReasonerError, match="silent|reply"):
            following.result()
