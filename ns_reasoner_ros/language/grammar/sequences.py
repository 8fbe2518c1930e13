"""Questions about several steps: "did she take it, open the box and then sit down"."""

from ns_reasoner_ros.language.acts import Act
from ns_reasoner_ros.language.meanings import ANY_PERSON, IT, NounPhrase
from ns_reasoner_ros.language.parser import rule
from ns_reasoner_ros.reasoning.program import Program, call

# Commas are lost by now, so only "then" before the last step shows that the steps are in order.
rule("LaterSteps", "and? $then AnyPhrase")(lambda act: (act,))


@rule("LaterSteps", "and? $then AnyPhrase LaterSteps")
@rule("LaterSteps", "and? AnyPhrase LaterSteps", cost=2)
def later_steps(first: Act, rest: tuple[Act, ...]) -> tuple[Act, ...]:
    return (first, *rest)


@rule("Question", "Inverted and? $then AnyPhrase LaterSteps", cost=-1)
@rule("Question", "Inverted and? AnyPhrase LaterSteps", cost=1.5)
def in_turn(first: Act, second: Act, rest: tuple[Act, ...]) -> Program:
    """Each step comes after an occasion of the last that was itself in turn."""
    found, previous, meant = first.events(), first, first.object
    for step in (second, *rest):
        step, is_it = step.meaning_it(meant) if meant else (step, False)
        step = step._replace(subject=first.subject)
        tie = "object" if is_it and previous.object else "subject"
        found = call("after", step.events(), found, tie)
        previous, meant = step, step.object or meant
    return call("happened", found)


rule("FurtherSteps", "and AnyPhrase")(lambda act: (act,))
rule("FurtherSteps", "and? AnyPhrase FurtherSteps", cost=2)(later_steps)


@rule("Question", "Inverted and? AnyPhrase FurtherSteps", cost=3)
def in_any_order(first: Act, second: Act, rest: tuple[Act, ...]) -> Program:
    truth, meant = first.truth(), first.object
    for step in (second, *rest):
        step = (step.meaning_it(meant)[0] if meant else step)._replace(subject=first.subject)
        truth, meant = call("all_of", truth, step.truth()), step.object or meant
    return truth


@rule("Question", "did the same person BasePhrase and BasePhrase")
def by_one_person(first: Act, second: Act) -> Program:
    first = first if first.object else first._replace(object=second.object)
    if second.object and second.object.things == IT:
        second = second._replace(object=first.object)
    doers = (act.said_of(NounPhrase(ANY_PERSON)).events() for act in (first, second))
    return call("exists", call("both", *(call("subjects", each) for each in doers)))
