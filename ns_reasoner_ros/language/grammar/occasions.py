"""Timing one event by another: "after they sat down", "before being washed", "during the first cut"."""

from ns_reasoner_ros.language.acts import SAME_VERB, Act, Adjunct, Timing
from ns_reasoner_ros.language.chart import alias, rule
from ns_reasoner_ros.language.grammar.adjuncts import adjusted, role
from ns_reasoner_ros.language.grammar.noun_phrases import head
from ns_reasoner_ros.language.meanings import IT, OTHER, UNCHANGED, NounPhrase
from ns_reasoner_ros.language.phrases import Noun
from ns_reasoner_ros.reasoning.program import call
from ns_reasoner_ros.reasoning.values import NotUnderstoodError
from ns_reasoner_ros.reasoning.words import BE, verb_entry

INTERACT = "interact with"


def timed_by(order: str, *anchors: Act, adjacent: bool = False) -> Adjunct:
    """An adjunct that times an act by other acts."""
    return lambda act: act._replace(timings=(*act.timings, Timing(order, anchors, adjacent)))


rule("When", "Order Event")(timed_by)
rule("When", "$exactly Order Event", "straight|next|soon|shortly Order Event")(
    lambda order, event: timed_by(order, event, adjacent=True)
)


@rule("When", "within Seconds Sooner Event", "less than Seconds Sooner Event", "at most Seconds Sooner Event")
def soon(seconds: float, order: str, event: Act) -> Adjunct:
    return lambda act: act._replace(timings=(*act.timings, Timing(order, (event,), within_sec=seconds)))


@rule("When", "while|whilst Simple was|were State", cost=-3)
def while_in_state(phrase: NounPhrase, state: str) -> Adjunct:
    """ "While it was locked" is not while someone locked it."""
    return timed_by("during", Act(BE + state, phrase))


@rule("Inverted", "was|were Simple still|already? State $while Event", cost=-3)
def _in_state_while(phrase: NounPhrase, state: str, event: Act) -> Act:
    """Nor is "was it closed when she left" about closing it."""
    return timed_by("during", event)(Act(BE + state, phrase))


rule("Sooner", "of|after")(lambda: "after")
rule("Sooner", "before")(lambda: "before")


@rule("When", "without IngPhrase")
def without_doing(event: Act) -> Adjunct:
    if not verb_entry(event.verb).lasting:
        raise NotUnderstoodError('I can use "without" only for what lasts, such as wearing or holding')
    return timed_by("unless", event)


@rule("When", "without being Passive")
def never_undergoing(other: Act) -> Adjunct:
    return lambda act: act._replace(also=other._replace(negated=True))


@rule("When", "without Simple", cost=1)
def without_a_thing(phrase: NounPhrase) -> Adjunct:
    return lambda act: adjusted(
        act, *(timed_by("unless", Act(verb, object=phrase)) for verb in ("have", "use"))
    )


rule("When", "in? between Event and Event")(lambda one, other: timed_by("between", one, other))
rule("When", "in|across Occurrence", cost=1.5)(lambda event: timed_by("during", event))
rule("When", "and|but Order Event", cost=0.5)(timed_by)


@rule("When", "$together_with Simple", cost=1)
def along_with(other: NounPhrase) -> Adjunct:
    return lambda act: timed_by("during", Act(act.verb, object=other))(act)


@rule("When", "Order? every|each time that? Clause", "Order? whenever Clause")
def every_time(order: str | None, event: Act) -> Adjunct:
    return timed_by(order or "during", event._replace(quantifier="each"))


@rule("When", "in? between the? Noun ActionWord and ActionWord $act?")
def between_two_on_one(noun: Noun, one: str, other: str) -> Adjunct:
    return timed_by("between", on_a_thing(noun, one), on_a_thing(noun, other))


@rule("When", "in? between the? Noun and the? Noun ActionWord $act?")
def between_one_on_two(one: Noun, other: Noun, verb: str) -> Adjunct:
    return timed_by("between", on_a_thing(one, verb), on_a_thing(other, verb))


@rule("When", "in? between the Ordinal and the? Ordinal Activity")
def between_occasions(one: int, other: int, act: Act) -> Adjunct:
    return timed_by("between", occurrence("", one, act), occurrence("", other, act))


@rule("When", "in? between IngVerb and IngPhrase", cost=-0.5)
def between_with_one_object(verb: str, other: Act) -> Adjunct:
    return timed_by(
        "between", Act(verb, object=None if verb_entry(verb).needs_no_object else other.object), other
    )


@rule("When", "both? before and after Event")
def before_and_after(event: Act) -> Adjunct:
    return lambda act: timed_by("before", event)(act)._replace(also=timed_by("after", event)(act))


@rule("When", "in? between the Noun and the Noun", cost=8)
def between_two_things(one: Noun, other: Noun) -> Adjunct:
    """ "What was washed between the plate and the pan" leaves the verb out."""
    return timed_by("between", *(Act(SAME_VERB, object=NounPhrase(head(noun).head)) for noun in (one, other)))


rule("When", "in? between Occurrence", cost=1)(lambda event: timed_by("between", event, event))
alias("Event", "IngPhrase", "Clause", "having PastPhrase", "performing|doing Occurrence")
rule("Event", "$starting Occurrence")(lambda act: act._replace(quantifier=act.quantifier or "any"))
rule("Event", "Occurrence $occurred?", "Occurrence $occurred Adjuncts", cost=0.5)(adjusted)
rule("Event", "being Passive", "having been Passive")(lambda act: act.said_of(NounPhrase(IT)))
# The verb is understood: "before Ben did", "before the book".
rule("Event", "Name did?", cost=-0.1)(lambda name: Act(SAME_VERB, NounPhrase(call("named", name))))
rule("Event", "the Adjectives? Noun", cost=6)(
    lambda said, noun: Act(SAME_VERB, object=NounPhrase((said or UNCHANGED).apply(head(noun).head)))
)
rule("Event", "the other Noun", cost=6)(
    lambda noun: Act(SAME_VERB, object=NounPhrase(call(OTHER, head(noun).head)))
)
rule("Event", "Np IngPhrase", cost=3)(lambda subject, act: act.said_of(subject))


@rule("Event", "Occurrence $ended", "$completing Occurrence", "$completing IngPhrase", cost=0.4)
def completed(act: Act) -> Act:
    """Work is complete after its last occasion, unless one occasion is named."""
    return act if act.ordinal or act.quantifier == "each" else act._replace(quantifier="ended")


rule("Event", "Np was|were completely|fully Passive")(lambda phrase, act: completed(act.said_of(phrase)))


@rule("Event", "the Ordinal $occasion Event")
def nth_time(place: int, act: Act) -> Act:
    return act._replace(ordinal=place)


rule("Occasions", "$the", "a|an|multiple|several|repeated|two", "the repeated|two|multiple")(lambda: "")
rule("Occasions", "the majority of the?", "most of the", "the? $consecutive")(lambda: "")
rule("Occasions", "the Count", cost=1)(lambda _: "all")
rule("Occasions", "any")(lambda: "any")
rule("Occasions", "all of? the?", "both")(lambda: "all")
rule("Occasions", "each|every")(lambda: "each")


@rule("Occurrence", "Occasions? Ordinal? $whole? Activity", cost=0.5)
def occurrence(quantifier: str | None, place: int | None, act: Act) -> Act:
    """An event named by a noun, whoever did it."""
    return act._replace(quantifier=quantifier or "", ordinal=place, passive=True)


rule("Occurrence", "the? Count $consecutive Activity")(
    lambda count, act: occurrence("all", None, act._replace(in_a_row=int(count)))
)
rule("Activity", "Handed Activity")(lambda hands, act: hands(act))
rule("Handed", "two|both handed")(lambda: role("with", NounPhrase(call("things", "hand"), True, count=2)))
rule("Handed", "one|single handed")(lambda: role("with", NounPhrase(call("things", "hand"), count=1)))
rule("Occurrence", "the first Count Activity")(lambda count, act: occurrence("", int(count), act))
rule("Occurrence", "its Ordinal? ActionWord")(
    lambda place, verb: occurrence("", place, Act(verb, object=NounPhrase(IT)))
)
rule("Event", "$completing with Simple")(lambda phrase: Act(INTERACT, object=phrase, quantifier="ended"))
rule("Event", "the work on Simple")(lambda phrase: Act(INTERACT, object=phrase))
rule("Event", "use")(lambda: Act("use", object=NounPhrase(IT)))
alias("ActionWord", "IngVerb")
alias("ActionWord", "NominalWord", cost=0.5)
rule("ActionWord", "NominalWord Particle", cost=2)(lambda verb, particle: f"{verb} {particle}")


alias("Topic", "Noun", "Noun $aspect", "Noun s")
rule("Topic", "Noun Noun", cost=4)(lambda first, second: Noun(f"{first.word} {second.word}", second.plural))


@rule("Activity", "Topic? ActionWord $act?")
def on_a_thing(noun: Noun | None, verb: str) -> Act:
    return Act(verb, object=noun and NounPhrase(head(noun).head))


rule("Activity", "Topic? ActionWord $spell")(
    lambda noun, verb: on_a_thing(noun, verb)._replace(extended=True)
)


@rule(
    "Activity",
    "ActionWord $act? of|with|on Simple Adjuncts?",
    "ActionWord $spell of|with|on Simple Adjuncts?",
)
def of_a_thing(verb: str, phrase: NounPhrase, adjuncts: Adjunct | None) -> Act:
    return adjusted(Act(verb, object=phrase), adjuncts)


rule("Activity", "ActionWord $act? Preposition Simple", cost=0.4)(
    lambda verb, preposition, place: role(preposition, place)(Act(verb))
)
alias("Activity", "$act|$spell of IngPhrase")
alias("Activity", "$round|$spell of Activity", cost=1)
rule("Activity", "Topic? ActionWord $round")(on_a_thing)
rule("Activity", "Noun related? $act|$spell", cost=0.4)(lambda noun: on_a_thing(noun, INTERACT))
rule("Activity", "$act involving|on|with Simple")(lambda phrase: Act(INTERACT, object=phrase))
rule("Activity", "other? $act", cost=1)(lambda: Act("do"))
