from ns_reasoner_ros.effects.results import Action, Verdict
from ns_reasoner_ros.effects.state import Atom
from ns_reasoner_ros.reasoning.answer import AssumptionKind, Cause
from ns_reasoner_ros.world.facts import Entity


def test_it_predicts_and_plans_on_what_the_memory_holds(graph):
    def predict(action, question=None):
        return graph.client.predict(action, question=question, timeout_sec=60)

    graph.start("question_service")
    graph.start("effect_predictor")
    graph.tell(
        entities=[Entity(label, label) for label in ("cup", "box", "jar")],
        facts=[Atom("box", "closed").as_fact()],
    )
    graph.until(lambda: graph.health("effect_predictor")["message"] == "Running")

    refused = predict("put the cup in the box")
    assert (refused.status, refused.reason, refused.unmet.subject) == (
        Verdict.IMPOSSIBLE,
        "The box is closed.",
        "box",
    )
    typed = predict([Action("take", ("cup",)), Action("put in", ("cup", "jar"))], "Where is the cup?")
    assert ([fact.id for fact in typed.added], typed.answer.answer) == (["cup in jar"], "in the jar")
    assert "cup in jar" in {fact.id for fact in typed.state.facts}
    assert [assumption.kind for assumption in typed.answer.assumptions] == [AssumptionKind.NEVER_OBSERVED]

    plan = graph.client.plan("the cup is in the box and the box is closed", timeout_sec=60, pddl=True)
    assert [(step.verb, step.actor, step.entities) for step in plan.steps][-2:] == [
        ("put in", "robot", ("cup", "box")),
        ("close", "robot", ("box",)),
    ]
    assert plan.domain.startswith("(define (domain")
    assert (
        graph.ask("Is the cup in the box?", suppose=" ".join(step.text for step in plan.steps)).answer
        == "yes"
    )
    assert graph.ask("Is the cup in the box?").answer != "yes"

    assert graph.change_state("question_service", "deactivate")
    assert predict("take the cup").cause is Cause.NOT_WATCHING
