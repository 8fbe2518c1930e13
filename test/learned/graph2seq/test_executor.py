"""The shipped graph executor behind `ask`, and training another."""

import json
from dataclasses import replace
from random import Random

import pytest
from typer.testing import CliRunner

from ns_reasoner_ros.cli.app import app
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.learned.graph2seq.executor.training import comparison
from ns_reasoner_ros.learned.graph2seq.executor.training import fitting as executor
from ns_reasoner_ros.learned.graph2seq.executor.training.comparison import generated_scene_cases, with_faults
from ns_reasoner_ros.learned.graph2seq.executor.training.scenes import Faults
from ns_reasoner_ros.learned.settings import EstimateSettings
from ns_reasoner_ros.learned.training.scoring import score_cases
from ns_reasoner_ros.reasoner import Reasoner
from ns_reasoner_ros.reasoning.answer import Cause, Method, Question, Status
from ns_reasoner_ros.responding import Responder
from ns_reasoner_ros.settings import Settings
from ns_reasoner_ros.world.coverage import Coverage
from ns_reasoner_ros.world.facts import Entity, Span
from ns_reasoner_ros.world.file import save_world
from ns_reasoner_ros.world.world import World

# No training scene has these labels.
THINGS = [
    Entity("a", "wrench", None, {"color": "yellow", "size": "small", "material": "metal"}, (1, 2, 0)),
    Entity("b", "wrench", None, {"color": "gray", "size": "large", "material": "rubber"}, (2, 1, 0)),
    Entity("c", "hammer", None, {"color": "gray", "size": "large", "material": "wood"}, (3, 0, 0)),
    Entity("d", "drill", None, {"color": "brown", "size": "large", "material": "rubber"}, (0, -1, 0)),
]
NEAR_FIT = "What material is the small orange wrench?"


def reasoner_for(mode, world=None, **more):
    settings = Settings(estimates=EstimateSettings(graph_executor=mode, **more))
    return Reasoner(settings, world=world or World.of(THINGS))


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How many wrenches are left of the hammer?", "2"),
        ("What color is the thing in front of the yellow wrench?", "brown"),
        ("Is there anything else of the same color as the hammer?", "yes"),
        ("Does the drill have the same size as the yellow wrench?", "no"),
    ],
)
def test_it_runs_programs_on_words_that_it_never_saw(question, expected):
    answer, exact = (reasoner_for(mode).ask(question) for mode in ("always", "never"))
    assert (answer.answer, answer.method, answer.program) == (expected, Method.LEARNED, exact.program)
    assert (exact.answer, exact.method) == (expected, None)
    assert answer.reason.startswith("This is an estimate")


def test_weights_of_version_1_still_work(released_weights):
    reasoner = reasoner_for("always", executor_model=str(released_weights))
    assert reasoner.ask("How many wrenches are left of the hammer?").answer == "2"


def test_as_a_fallback_it_runs_only_where_nothing_fits():
    reasoner = reasoner_for("fallback")
    assert reasoner.ask("How many wrenches are there?").method is None
    assert reasoner_for("never").ask(NEAR_FIT).status is Status.UNKNOWN
    answer = reasoner.ask(NEAR_FIT, choices=["wooden", "metallic"])
    assert (answer.answer, answer.method) == ("metallic", Method.LEARNED)
    assert [entity.id for entity in answer.entities] == ["a"]
    assert answer.trace[-1].result.startswith("a (")


def test_the_exact_answer_stands_where_the_network_cannot_help():
    reasoner, count = reasoner_for("always"), "How many wrenches are there?"
    assert reasoner.ask("What is the most common color?").method is None
    assert reasoner.ask(count, suppose="remove the yellow wrench").method is Method.EXACT
    assert reasoner.ask("Why is the sky blue?").status is Status.NOT_UNDERSTOOD
    reasoner.world = World.of(replace(THINGS[0], id=str(number)) for number in range(17))
    assert (reasoner.ask(count).answer, reasoner.ask(count).method) == ("17", None)
    world = World.of(THINGS, coverage=Coverage((Span(0, 10),)))
    assert Responder(reasoner.settings).answer(world, Question(count, now=60)).cause is Cause.NOT_WATCHING


def test_it_gets_more_right_than_the_exact_executor_on_faulty_scenes():
    faulty = with_faults(generated_scene_cases(60), Faults(wrong_value=0.2))
    graph, exact = (
        score_cases(Responder(reasoner_for(mode).settings), faulty)[0] for mode in ("always", "never")
    )
    assert graph.right.count > exact.right.count


def test_faults_are_as_asked():
    assert Faults().seen(THINGS, Random(0)) == THINGS
    assert Faults(missed=1).seen(THINGS, Random(0)) == []
    swapped = Faults(wrong_value=1).seen(THINGS, Random(0))
    assert all(new.label != old.label for new, old in zip(swapped, THINGS, strict=True))


def test_it_trains_on_a_cases_file_and_is_compared(tmp_path, monkeypatch):
    for name, value in (("EXAMPLES", 20), ("STEPS", 3)):
        monkeypatch.setattr(executor, name, value)
    monkeypatch.setattr(comparison, "TEST_SCENE_CASES", 3)
    lines = []
    for case, world in generated_scene_cases(12):
        save_world(world, tmp_path / f"{case.id}.json")
        lines.append(json.dumps(case.model_dump(exclude_none=True) | {"source": f"{case.id}.json"}))
    cases, model = tmp_path / "cases.jsonl", str(tmp_path / "model")

    def train(*args):
        return CliRunner().invoke(app, ["train", *map(str, args)], catch_exceptions=False).output

    cases.write_text("\n".join(lines[:3]))
    with pytest.raises(ReasonerError, match="Only 3 of the sources"):
        train("executor", cases, "-o", model)
    cases.write_text("\n".join(lines))
    assert "exact  100.0% (3 of 3) right" in train("executor", cases, "-o", model)
    assert "exact     100.0% (3 of 3) right" in train("compare-executors", "--model", model)
    assert reasoner_for("always", executor_model=model).ask("Is there a drill?").method is Method.LEARNED
