"""Noun phrases: "the leftmost red cup", "something that they took", "it"."""

from dataclasses import dataclass, replace

from ns_reasoner_ros.language.meanings import (
    ANY_PERSON,
    ANYTHING,
    EVERY_THING,
    FOUND_IN_EVENTS,
    IT,
    ORDINAL,
    OTHERS,
    THEY,
    UNCHANGED,
    Act,
    Filter,
    NotUnderstoodError,
    NounPhrase,
    pick,
)
from ns_reasoner_ros.language.parser import alias, rule
from ns_reasoner_ros.language.vocabulary import Noun
from ns_reasoner_ros.reasoning.lexicon import THING, main_word
from ns_reasoner_ros.reasoning.program import Program, call

_OTHER = Filter(lambda things: things, word="other")


@dataclass(frozen=True, slots=True)
class Nominal:
    """A noun and its descriptions, before any article."""

    head: Program
    plural: bool
    filters: tuple[Filter, ...] = ()

    def things(self, *more: Filter) -> Program:
        found = self.head
        for each in sorted((*self.filters, *more), key=lambda each: each.picks):
            found = each.apply(found)
        return found


def _is_generic(noun: Noun) -> bool:
    return main_word("nouns", noun.word) == THING


@rule("Head", "Noun", "NewNoun")
@rule("Head", "Noun $aspect", "piece|pieces|item|items of Noun", cost=2)
def head(noun: Noun) -> Nominal:
    return Nominal(EVERY_THING if _is_generic(noun) else call("things", noun.word), noun.plural)


@rule("Head", "Noun Noun", "NewNoun NewNoun", cost=4)
def compound(first: Noun, second: Noun) -> Nominal:
    """A "cube shape" is a cube; a "paper cup" is a label of its own."""
    if _is_generic(first):
        return head(second)
    word = first.word if _is_generic(second) else f"{first.word} {second.word}"
    return head(Noun(word, second.plural))


@rule("Head", "IngWord Noun", cost=4)
def purposed(verb: str, noun: Noun) -> Nominal:
    """A "cutting tool" is what something was cut with."""
    return Nominal(call("fillers", Act(verb).events(), "with", head(noun).head), noun.plural)


@rule("Nominal", "Modifiers? Head Details?")
def nominal(before: tuple[Filter, ...] | None, noun: Nominal, after: tuple[Filter, ...] | None) -> Nominal:
    if _OTHER in (before or ()) and not noun.plural and not after and noun.head != EVERY_THING:
        raise NotUnderstoodError('I cannot tell what "other" is other than')
    return replace(noun, filters=(*reversed(before or ()), *(after or ())))


@rule("Nominal", "$something else? Adjectives? Details?", cost=0.5)
def something(adjectives: Filter | None, details: tuple[Filter, ...] | None) -> Nominal:
    return Nominal(EVERY_THING, False, (adjectives or UNCHANGED, *(details or ())))


@rule("Modifiers", "Modifier Modifiers?")
@rule("Details", "Detail")
def filters(first: Filter, rest: tuple[Filter, ...] | None = None) -> tuple[Filter, ...]:
    return (first, *(rest or ()))


# A description goes with the nearest noun unless it cannot.
rule("Details", "Detail Details", cost=1)(filters)
rule("Details", "Detail and|but Details", cost=1.5)(filters)
rule("Modifiers", "Adjective and Modifiers", cost=1)(filters)
alias("Modifier", "Adjective", "Extreme")
rule("Modifier", "$alone", cost=1)(lambda: UNCHANGED)
rule("Modifier", "other|different", cost=1)(lambda: _OTHER)


@rule("Modifier", "Ordinal", cost=1.6)
def ordinal(place: int) -> Filter:
    """ "The first thing taken" orders the taking. With no clause of its own, it orders the one around it."""

    def apply(things: Program) -> Program:
        if things.op in FOUND_IN_EVENTS:
            return call(things.op, pick(things.child(), place), *things.args[1:])
        return call(ORDINAL, things, place)

    return Filter(apply, picks=True)


def as_one(things: Program) -> Program:
    """ "The cup on the left" is the leftmost, and "the thing taken before" the one taken just before."""
    if things.op == "region":
        return Program("extreme", things.args)
    if things.op in FOUND_IN_EVENTS and things.child().op in ("before", "after"):
        return call(things.op, call("closest", things.child()), *things.args[1:])
    return things


@rule("Simple", "Nominal", cost=0.5)
@rule("Simple", "$a Nominal", "any|some|one|either of $the Nominal")
def indefinite(noun: Nominal) -> NounPhrase:
    return NounPhrase(noun.things(), noun.plural)


@rule("Simple", "$the only? Count? Nominal")
def definite(count: int | None, noun: Nominal) -> NounPhrase:
    things = noun.things()
    return NounPhrase(things if noun.plural else as_one(things), noun.plural, True, count=count)


@rule("Simple", "the Extreme Details?", cost=2)
def headless(extreme: Filter, details: tuple[Filter, ...] | None) -> NounPhrase:
    return definite(None, Nominal(EVERY_THING, False, (extreme, *(details or ()))))


@rule("Simple", "$all $the? Count? Nominal")
def every(_: int | None, noun: Nominal) -> NounPhrase:
    return NounPhrase(noun.things(), True, quantifier="all")


@rule("Simple", "both $the? Nominal")
def both(noun: Nominal) -> NounPhrase:
    return NounPhrase(noun.things(), True, True, "all", 2)


@rule("Simple", "Bound? Count Nominal", "Bound? Count of $the Nominal", "any Bound? Count Nominal", cost=0.2)
def counted(bound: str | None, count: int, noun: Nominal) -> NounPhrase:
    return NounPhrase(noun.things(), noun.plural, quantifier=bound or "", count=int(count))


rule("Simple", "multiple|several Nominal")(lambda noun: counted("at least", 2, noun))


@rule("Simple", "no Nominal", "none of $the Nominal")
def no(noun: Nominal) -> NounPhrase:
    return NounPhrase(noun.things(), noun.plural, quantifier="no")


@rule("Simple", "the? Noun? Name", "a|an|the Noun called|named Name")
def name(noun: Noun | None, name: str) -> NounPhrase:
    named = call("named", name)
    return NounPhrase(call("both", head(noun).head, named) if noun else named, definite=True)


@rule("Simple", "$someone Details?")
def someone(details: tuple[Filter, ...] | None) -> NounPhrase:
    return NounPhrase(Nominal(ANY_PERSON, False, details or ()).things())


rule("Simple", "$something")(lambda: NounPhrase(ANYTHING))
rule("Simple", "everything")(lambda: NounPhrase(EVERY_THING, True, quantifier="all"))
rule("Simple", "nothing")(lambda: NounPhrase(EVERY_THING, quantifier="no"))
rule("Simple", "nobody", "no one", cost=-0.1)(lambda: NounPhrase(ANY_PERSON, quantifier="no"))
rule("Simple", "i|you")(lambda: NounPhrase(call("things", "robot")))
rule("Simple", "$they")(lambda: NounPhrase(THEY))
rule("Simple", "$it")(lambda: NounPhrase(IT))
rule("Others", "$others", "$all? the? other Head", "any other Head", "the rest of the Head", cost=-1)(
    lambda _=None: NounPhrase(OTHERS, True)
)
alias("Anchor", "Simple", "Others")
alias("Np", "Simple")


def _joined(conjunction: str, one: NounPhrase, other: NounPhrase) -> NounPhrase:
    things = (
        call("either", one.one, other.one) if conjunction == "and" else call("either", one.any, other.any)
    )
    return NounPhrase(things, True, parts=(one, other), conjunction=conjunction)


rule("Np", "both? Simple and Np", cost=1)(lambda one, other: _joined("and", one, other))
rule("Np", "either? Simple or Np", cost=1)(lambda one, other: _joined("or", one, other))


@rule("Np", "neither Simple nor Simple")
def neither(one: NounPhrase, other: NounPhrase) -> NounPhrase:
    return NounPhrase(call("either", one.any, other.any), True, quantifier="no")


@rule("Wh", "$what Nominal", "$what kind|type|sort of Nominal", "which one? of $the Nominal")
def wh(noun: Nominal) -> Nominal:
    return noun


rule("Wh", "what|which", cost=0.5)(lambda: Nominal(EVERY_THING, True))
rule("Wh", "who|whom")(lambda: Nominal(ANY_PERSON, True))
