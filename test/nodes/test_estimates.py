"""A taught question, asked of the real question service."""

from pathlib import Path

from ns_reasoner_ros.reasoning.answer import Cause, Method
from ns_reasoner_ros.world.file import load_world, save_world

MODEL = Path(__file__).parents[1] / "learned" / "hostr" / "version_1"
SEATED = "Was the part seated properly?"


def test_the_service_estimates_what_was_watched_and_not_the_time_of_a_dead_camera(graph, tmp_path):
    save_world(load_world(MODEL / "recording.json"), tmp_path / "memory.db")
    parameters = ("-p", f"memory.file:={tmp_path}/memory.db", "-p", f"estimates.trained_model:={MODEL}")
    graph.start("question_service", ros=parameters)
    graph.await_new_service()

    answer = graph.ask(SEATED, until=10.0)
    assert (answer.answer, answer.method) == ("yes", Method.LEARNED)
    assert {evidence.fact.subject for evidence in answer.evidence} == {"p", "part", "t"}
    assert graph.ask(SEATED).cause is Cause.NOT_WATCHING
