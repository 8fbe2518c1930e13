"""Questions about how many there are, of which there are more, and what is most common."""

from ns_reasoner_ros.language.chart import alias, rule
from ns_reasoner_ros.language.grammar.descriptions import related
from ns_reasoner_ros.language.grammar.noun_phrases import Nominal
from ns_reasoner_ros.language.grammar.scene_questions import alternatives, contrast
from ns_reasoner_ros.language.meanings import (
    EVERY_THING,
    IT,
    UNCHANGED,
    Filter,
    NounPhrase,
)
from ns_reasoner_ros.reasoning.program import Program, call

alias("There", "$be there $still?", "$be", "$be left", "have there been", "did you see", "have you seen")
alias("There", "$we_have", cost=-1)
alias("Rest", "$we_have Place", cost=-3)
rule("Rest", "$we_have $in_sight", cost=-3)(lambda: UNCHANGED)
rule("Rest", "There")(lambda _: UNCHANGED)
alias("Rest", "Predication", "$be there Detail", "$be there $be? Property")
alias("Rest", "$be Property", cost=1)


@rule("Question", "$how_many Nominal Rest?", "$how_many of $the Nominal Rest?")
def how_many(noun: Nominal, said: Filter | None) -> Program:
    return call("count", noun.things(said or UNCHANGED))


@rule("Question", "$how_many Nominal and|or Nominal Rest?", cost=1)
def how_many_of_both(one: Nominal, other: Nominal, said: Filter | None) -> Program:
    return how_many(Nominal(call("either", one.things(), other.things()), True), said)


rule("Indirect", "how many Nominal there $be", "how many Nominal you can? see")(
    lambda noun: how_many(noun, None)
)
rule("Question", "$how_many Predication", "$how_many of these|those Predication", cost=1)(
    lambda said: how_many(Nominal(EVERY_THING, True), said)
)
rule("Question", "$how_many Nominal $do Np contain", cost=-2, reserves=False)(
    lambda noun, container: how_many(noun, related("in", container))
)
rule("Question", "$how_many of $it Predication")(lambda said: call("count", said.apply(IT)))


@rule("Variety", "different|distinct|unique Key", "different|distinct|unique? kinds|types of Key")
def variety(key: str) -> tuple[str, Program]:
    return key, EVERY_THING


rule("Variety", "Key", cost=0.9)(variety)
rule("Variety", "different|distinct|unique? Key of|among Np")(lambda key, phrase: (key, phrase.any))
rule("Variety", "different colored Nominal", cost=-1)(lambda noun: ("color", noun.things()))


@rule("Question", "$how_many Variety Rest?")
def how_many_values(variety: tuple[str, Program], said: Filter | None) -> Program:
    key, things = variety
    return call("count_words", call("attribute", (said or UNCHANGED).apply(things), key))


rule(
    "Question",
    "$how_many different|distinct|unique? Key $do Np have",
    "$how_many different|distinct|unique? Key $do Np come in",
    "$how_many different|distinct|unique? Key $be used|seen|found|represented for|in|on|among Np",
    "$how_many different|distinct|unique? Key $be Np $made_of",
    cost=-0.5,
)(lambda key, phrase: how_many_values((key, phrase.things), None))
rule("Question", "$be there an even number of Nominal", "$be the total? number of Nominal an? even number?")(
    lambda noun: call("even", how_many(noun, None))
)
rule("Question", "$be there an odd number of Nominal", "$be the total? number of Nominal an? odd number?")(
    lambda noun: call("negate", call("even", how_many(noun, None)))
)
rule("Question", "$how_many Key There? $in_sight? InScene?", cost=-1)(
    lambda key, *_: how_many_values(variety(key), None)
)


def _elliptic(adjectives: Filter, other: Nominal) -> tuple[Program, Program]:
    return adjectives.apply(other.head), other.things()


@rule("Than", "Nominal $be? there? than|then there? $be? Nominal")
@rule("Or", "Nominal or $be? there? more|fewer|less? Nominal")
@rule("And", "Nominal and|as Nominal", "Nominal as there $be Nominal")
def compared(one: Nominal, other: Nominal) -> tuple[Program, Program]:
    """ "More cups than other things" leaves the cups out of the second count."""
    is_the_rest = any(description.word == "other" for description in other.filters)
    return one.things(), call("without", other.things(), one.things()) if is_the_rest else other.things()


rule("Than", "Adjectives than Nominal")(_elliptic)
rule("Than", "Nominal than Adjectives", cost=1)(lambda one, other: _elliptic(other, one)[::-1])
rule("Than", "Modifiers? Head Place than Place")(
    lambda before, noun, one, other: tuple(
        noun.things(*(before or ()), description) for description in (one, other)
    )
)
rule("Or", "Adjectives or more|fewer|less? Nominal")(_elliptic)
rule("And", "Adjectives and|as Nominal")(_elliptic)


@rule("Question", "$be there Comparison Than")
def compare_counts(op: str, pair: tuple[Program, Program]) -> Program:
    return call(op, *(call("count", things) for things in pair))


rule("Question", "$be there $same_number And")(lambda pair: compare_counts("equal", pair))
rule("Question", "how many more Than $be? there?")(
    lambda pair: call("excess", *(call("count", things) for things in pair))
)
rule("Question", "how many fewer|less Than $be? there?")(
    lambda pair: call("excess", *(call("count", things) for things in pair[::-1]))
)
rule("Question", "$do Np outnumber Np")(lambda one, other: compare_counts("more", (one.any, other.any)))
rule("Comparing", "Comparison than")(lambda op: op)
rule("Comparing", "the same as", "equal to")(lambda: "equal")


@rule("Question", "$be the number|amount of Nominal Comparing the number|amount of Nominal")
def compare_numbers(one: Nominal, op: str, other: Nominal) -> Program:
    return compare_counts(op, (one.things(), other.things()))


@rule("Question", "$be there Comparison Or", "$what $be there Comparison of? Or", cost=-0.5)
def which_are_more(op: str, pair: tuple[Program, Program]) -> Program:
    one, other = pair
    return alternatives(
        *contrast(one, other), compare_counts(op, (one, other)), compare_counts(op, (other, one))
    )


rule("Frequency", "$most", "$be the? most $common")(lambda: "most_common")
rule("Frequency", "$least", "$be the? least $common")(lambda: "least_common")
alias("Among", "of|among|in|for Np")
rule("Among", "InScene", "$in_sight", "there", "of the Count", "of all")(
    lambda _=None: NounPhrase(EVERY_THING)
)


@rule("Question", "$what Key Among? Frequency Among?", cost=-1)
def commonest(key: str, among: NounPhrase | None, op: str, among_after: NounPhrase | None) -> Program:
    return call(op, (among or among_after or NounPhrase(EVERY_THING)).any, key)


rule("Question", "$what Key Nominal Frequency")(lambda key, noun, op: call(op, noun.things(), key))
rule("Question", "$what Frequency Key Among?", cost=-1)(
    lambda op, key, among: commonest(key, among, op, None)
)
rule("Question", "Wh Frequency", cost=1.5)(lambda noun, op: call(op, noun.things(), "type"))


@rule(
    "Question", "$what Key $be most of? $the? Nominal", "$what Key $be the majority of $the? Nominal", cost=-1
)
def most_of(key: str, noun: Nominal) -> Program:
    return call("most_common", noun.things(), key)


@rule(
    "Question",
    "$what Key $be Count of $the Nominal",
    "$what Key $do Count of? $the? Nominal share|have",
    cost=-1,
)
@rule("Question", "$what Key $be seen|found|shared|used in|on|by Count of? $the? Nominal", cost=-1)
def shared_by(key: str, count: int, noun: Nominal) -> Program:
    return call("shared_by", noun.things(), key, int(count))


rule("Question", "$what Key $is_unique", cost=-1)(lambda key: shared_by(key, 1, Nominal(EVERY_THING, True)))
rule(
    "Question",
    "$what Key appears|occurs only|exactly|just? Times",
    "$what Key $be used|seen|shown only|exactly|just? Times",
    cost=-1,
)(lambda key, count: shared_by(key, count, Nominal(EVERY_THING, True)))


@rule("Question", "Count of? $the? Nominal share|have|are $what Key")
def they_share_what(count: int, noun: Nominal, key: str) -> Program:
    return shared_by(key, count, noun)


@rule("Question", "$what Key $have|$be Comparison Head? $in_sight? Adjective or Adjective")
def which_value_is_more(_: str, op: str, noun: Nominal | None, one: Filter, other: Filter) -> Program:
    things = noun.head if noun else EVERY_THING
    return which_are_more(op, (one.apply(things), other.apply(things)))


@rule("Question", "$what Key Frequency Adjective or Adjective", cost=-1)
def commoner_of_two(key: str, op: str, one: Filter, other: Filter) -> Program:
    return which_value_is_more(key, "more" if op == "most_common" else "less", None, one, other)


@rule("Question", "$how_many Key $recurs", cost=-1)
def how_many_recur(key: str) -> Program:
    return how_many_values((key, call("same", EVERY_THING, key, EVERY_THING)), None)


rule("Question", "$what Key $recurs", cost=-1)(
    lambda key: call("attribute", call("same", EVERY_THING, key, EVERY_THING), key)
)
rule(
    "Question",
    "$what Key $do Np have in common",
    "$what Key $do Np share",
    "$what Key $be shared by Np",
    cost=-0.5,
)(lambda key, phrase: call("most_common", phrase.things, key))
