"""Questions about several steps: "did she take it, open the box and then sit down"."""

from collections.abc import Sequence
from functools import partial, reduce
from itertools import pairwise

from ns_reasoner_ros.language.acts import Act
from ns_reasoner_ros.language.chart import rule
from ns_reasoner_ros.language.meanings import ANY_PERSON, IT, NounPhrase
from ns_reasoner_ros.reasoning.program import Program, call


def _spelt_out(steps: Sequence[Act]) -> list[Act]:
    """Each with the first one's subject, and with what its "it" means."""
    done = [steps[0]]
    for step in steps[1:]:
        meant = next(filter(None, (earlier.antecedent_for(step) for earlier in reversed(done))), None)
        done.append((step.meaning_it(meant)[0] if meant else step)._replace(subject=steps[0].subject))
    return done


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
    found, spoken = first.events(), (first, second, *rest)
    for said, (previous, step) in zip(spoken[1:], pairwise(_spelt_out(spoken)), strict=True):
        is_same_thing = (
            said.object != step.object
            and previous.object
            and step.object == NounPhrase(previous.object.things)
        )
        found = call("after", step.events(), found, "object" if is_same_thing else "subject")
    return call("happened", found)


rule("FurtherSteps", "and AnyPhrase")(lambda act: (act,))
rule("FurtherSteps", "and? AnyPhrase FurtherSteps", cost=2)(later_steps)


@rule("Question", "Inverted and? AnyPhrase FurtherSteps", cost=3)
def in_any_order(first: Act, second: Act, rest: tuple[Act, ...]) -> Program:
    return reduce(partial(call, "all_of"), (step.truth() for step in _spelt_out((first, second, *rest))))


@rule("Question", "did the same person BasePhrase and BasePhrase")
def by_one_person(first: Act, second: Act) -> Program:
    first = first if first.object else first._replace(object=second.object)
    if second.object and second.object.things == IT:
        second = second._replace(object=first.object)
    doers = (act.said_of(NounPhrase(ANY_PERSON)).events() for act in (first, second))
    return call("exists", call("both", *(call("subjects", each) for each in doers)))
