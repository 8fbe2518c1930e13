"""Timing one event by another: "after they sat down", "before being washed", "during the first cut"."""

from dataclasses import replace

from ns_reasoner_ros.language.grammar.clauses import adjusted
from ns_reasoner_ros.language.grammar.noun_phrases import head
from ns_reasoner_ros.language.meanings import IT, Act, Adjunct, NounPhrase, Timing
from ns_reasoner_ros.language.parser import alias, rule
from ns_reasoner_ros.language.vocabulary import Noun

INTERACT = "interact with"


def timed_by(order: str, *anchors: Act, adjacent: bool = False) -> Adjunct:
    return lambda act: replace(act, timings=(*act.timings, Timing(order, anchors, adjacent)))


rule("Adjunct", "Order Event")(timed_by)
rule("Adjunct", "$exactly Order Event", "straight|next|soon|shortly Order Event")(
    lambda order, event: timed_by(order, event, adjacent=True)
)
rule("Adjunct", "in? between Event and Event")(lambda one, other: timed_by("between", one, other))
rule("Adjunct", "in|for Occurrence", cost=1.5)(lambda event: timed_by("during", event))
rule("Adjunct", "and|but Order Event", cost=0.5)(timed_by)


@rule("Adjunct", "Order? every|each time that? Clause", "Order? whenever Clause")
def every_time(order: str | None, event: Act) -> Adjunct:
    return timed_by(order or "during", replace(event, quantifier="each"))


@rule("Adjunct", "in? between the? Noun ActionWord and ActionWord $act?")
def between_two_on_one(noun: Noun, one: str, other: str) -> Adjunct:
    return timed_by("between", on_a_thing(noun, one), on_a_thing(noun, other))


alias("Event", "IngPhrase", "Clause", "having PastPhrase", "$starting Occurrence")
alias("Event", "Occurrence $occurred?", cost=0.5)
rule("Event", "being Passive", "having been Passive")(lambda act: act.said_of(NounPhrase(IT)))
rule("Event", "Np IngPhrase", cost=3)(lambda subject, act: act.said_of(subject))


@rule("Event", "Occurrence $ended", "$completing Occurrence", "$completing IngPhrase", cost=0.4)
def completed(act: Act) -> Act:
    """Work is complete after its last occasion, unless one occasion is named."""
    return act if act.ordinal or act.quantifier == "each" else replace(act, quantifier="all")


@rule("Event", "the Ordinal $occasion Event")
def nth_time(place: int, act: Act) -> Act:
    return replace(act, ordinal=place)


rule("Occasions", "$the", "a|an|multiple|several|repeated", "the repeated")(lambda: "")
rule("Occasions", "any")(lambda: "any")
rule("Occasions", "all of? the?", "both")(lambda: "all")
rule("Occasions", "each|every")(lambda: "each")


@rule("Occurrence", "Occasions? Ordinal? Activity", cost=1)
def occurrence(quantifier: str | None, place: int | None, act: Act) -> Act:
    """An event named by a noun, whoever did it."""
    return replace(act, quantifier=quantifier or "", ordinal=place, passive=True)


alias("ActionWord", "IngVerb")
alias("ActionWord", "NominalWord", cost=0.5)
rule("ActionWord", "NominalWord Particle", cost=2)(lambda verb, particle: f"{verb} {particle}")


@rule("Activity", "Noun? ActionWord $act?")
def on_a_thing(noun: Noun | None, verb: str) -> Act:
    return Act(verb, object=noun and NounPhrase(head(noun).head))


@rule("Activity", "ActionWord $act? of|with|on Simple Adjuncts?")
def of_a_thing(verb: str, phrase: NounPhrase, adjuncts: Adjunct | None) -> Act:
    return adjusted(Act(verb, object=phrase), adjuncts)


alias("Activity", "$act of IngPhrase")
rule("Activity", "Noun related? $act", cost=1)(lambda noun: on_a_thing(noun, INTERACT))
rule("Activity", "$act", cost=1)(lambda: Act("do"))
