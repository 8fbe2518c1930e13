"""What may be added to a clause: "with the knife", "to cut it", "twice", "at the end"."""

from ns_reasoner_ros.language.acts import AGAIN, Act, Adjunct, Timing
from ns_reasoner_ros.language.chart import rule
from ns_reasoner_ros.language.meanings import IT, THERE, NounPhrase
from ns_reasoner_ros.reasoning.values import NotUnderstoodError
from ns_reasoner_ros.reasoning.words import main_word, verb_entry


def adjusted(act: Act, *adjuncts: Adjunct | None) -> Act:
    """The act with each adjunct applied in turn."""
    for adjunct in filter(None, adjuncts):
        act = adjunct(act)
    return act


# After "before cutting it", "with the knife" goes with the cutting, but a second timing with the main verb.
@rule("Adjuncts", "Adjunct Adjuncts?", "When")
@rule("Adjuncts", "When When", cost=-0.1)
@rule("Adjuncts", "When Adjuncts", cost=0.3)
def adjuncts(first: Adjunct, rest: Adjunct | None = None) -> Adjunct:
    return lambda act: adjusted(act, first, rest)


@rule("Adjunct", "Preposition Np", cost=0.5)
def role(preposition: str, phrase: NounPhrase) -> Adjunct:
    name = "with" if phrase.is_body_part and preposition == "in" else preposition

    def apply(act: Act) -> Act:
        if preposition == "on" and verb_entry(act.verb).scope == "use":
            return purpose(Act("handle", object=phrase))(act)
        if preposition in ("on", "to") and act.verb == "do" and not act.object and not act.passive:
            return act._replace(object=phrase)
        return act._replace(roles=(*act.roles, (name, phrase)))

    return apply


rule("Adjunct", "there", cost=3)(lambda: role("place", NounPhrase(THERE)))


rule("Adjunct", "with|using both Head simultaneously|together", "with|using both Head at once", cost=-1)(
    lambda noun: role("with", NounPhrase(noun.head, True, True, "all", 2))
)
rule("Adjunct", "Times $in_a_row", "Count $consecutive times")(
    lambda count: lambda act: act._replace(in_a_row=int(count))
)
rule("Adjunct", "$in_a_row")(lambda: lambda act: act._replace(in_a_row=2))


@rule("Adverb", "only", cost=0.5)
def nothing_else() -> Adjunct:
    def apply(act: Act) -> Act:
        if act.times:
            return act
        if not act.object or act.timings:
            raise NotUnderstoodError('I cannot tell what "only" goes with')
        return act._replace(object=NounPhrase(act.object.any, True, quantifier="only"))

    return apply


@rule("Adjunct", "directly? by Np")
def agent(phrase: NounPhrase) -> Adjunct:
    if phrase.is_body_part:
        return role("with", phrase)
    return lambda act: act._replace(subject=phrase) if act.passive else role("near", phrase)(act)


@rule("Adjunct", "to help? BasePhrase", "for|in IngPhrase", "to perform|do Occurrence", cost=1)
@rule("Adjunct", "for Occurrence", cost=2)
def purpose(goal: Act) -> Adjunct:
    """ "Used to cut the bread" is what the bread was cut with."""

    def apply(act: Act) -> Act:
        if main_word("verbs", act.verb) == "take":
            # No purpose can be seen, but what was done with the thing afterwards can.
            then = role("with", NounPhrase(IT))(goal) if goal.object else goal._replace(object=NounPhrase(IT))
            return act._replace(timings=(*act.timings, Timing("before", (then,))))
        if verb_entry(act.verb).scope is None or act.verb == "do":
            raise NotUnderstoodError("I see what is done, but not what it is done for")
        if verb_entry(act.verb).scope == "any":
            return act._replace(
                verb=goal.verb, timings=act.timings + goal.timings, ordinal=act.ordinal or goal.ordinal
            )
        used = act._replace(verb=goal.verb, object=goal.object, timings=act.timings + goal.timings)
        used = used._replace(roles=act.roles + goal.roles, ordinal=act.ordinal or goal.ordinal)
        used = used._replace(quantifier=act.quantifier or goal.quantifier)
        return (
            role("with", act.object)(used)
            if act.object
            else used._replace(stranded="with", instrumental=True)
        )

    return apply


rule("Adverb", "$still")(lambda: lambda act: act)
rule("Adverb", "not|never")(lambda: lambda act: act._replace(negated=True))
rule("Adverb", "always|consistently")(lambda: lambda act: act._replace(quantifier="each"))
rule("Adverb", "$usually")(lambda: lambda act: act._replace(quantifier="usually"))
rule("Adverb", "Ordinal")(lambda place: lambda act: act._replace(ordinal=place))
rule(
    "Adjunct",
    "$still",
    "in his|her|their hand|hands",
    "in hand",
    "back in|into place",
    "in|during|throughout|within|across|of $the $whole? $story",
    "before the end of $the $story",
)(lambda: lambda act: act)
rule("Adjunct", "always|consistently")(lambda: lambda act: act._replace(quantifier="each"))
rule("Adjunct", "$usually")(lambda: lambda act: act._replace(quantifier="usually"))
rule("Adjunct", "Lasting")(lambda op: lambda act: act._replace(lasting=op))


@rule("Adjunct", "Ordinal", "for? the|a Ordinal time round|around?", reserves=False)
def ordinal(place: int) -> Adjunct:
    return lambda act: act._replace(ordinal=place)


rule("Adjunct", "at|near|toward|towards|in the very? end", "at the very? end of $the $whole? $story")(
    lambda: ordinal(-1)
)
rule("Adjunct", "at the very? start|beginning", "at the very? start|beginning of $the $whole? $story")(
    lambda: ordinal(1)
)


@rule("Adjunct", "at|near|toward|towards the very? Extremity of Occurrence", cost=1)
def at_one_end_of(place: int, work: Act) -> Adjunct:
    if work.quantifier == "each":
        beside = Timing("before" if place == 1 else "after", (work,), adjacent=True)
        return lambda act: act._replace(quantifier="usually", timings=(*act.timings, beside))
    spell = Timing("during", (work._replace(extended=True),))
    return lambda act: act._replace(ordinal=place, timings=(*act.timings, spell))


rule(
    "Adjunct",
    "in|during|at the Stage $stage",
    "in|during|at the Stage $stage of $the $whole? $story",
    cost=-1,
)(ordinal)
rule("Stage", "initial|opening|early|setup|starting")(lambda: 1)
rule("Stage", "final|closing|finishing|concluding|last")(lambda: -1)
rule("Extremity", "start|beginning")(lambda: 1)
rule("Extremity", "end")(lambda: -1)


@rule("Adjunct", "Bound? Times")
def so_many_times(bound: str | None, count: int) -> Adjunct:
    return lambda act: act._replace(times=(bound or "equal", count))


rule("Times", "once")(lambda: 1)
rule("Times", "twice")(lambda: 2)
rule("Times", "Count times|time")(int)
rule("Adjunct", "again")(lambda: so_many_times(*AGAIN))
