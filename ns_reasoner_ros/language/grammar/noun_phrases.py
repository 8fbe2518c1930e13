"""Noun phrases: "the leftmost red cup", "something that they took", "it"."""

from dataclasses import dataclass, replace
from functools import partial, reduce

from ns_reasoner_ros.language.acts import Act, pick
from ns_reasoner_ros.language.chart import alias, rule
from ns_reasoner_ros.language.grammar.descriptions import disjunction, doing, other_than, ranked, same
from ns_reasoner_ros.language.meanings import (
    ANY_PERSON,
    ANYTHING,
    EVERY_THING,
    FOUND_IN_EVENTS,
    IT,
    ORDINAL,
    OTHER,
    OTHERS,
    THE_PERSON,
    THE_ROBOT,
    THEY,
    UNCHANGED,
    Filter,
    NounPhrase,
)
from ns_reasoner_ros.language.phrases import Noun
from ns_reasoner_ros.reasoning.program import Program, call
from ns_reasoner_ros.reasoning.values import NotUnderstoodError
from ns_reasoner_ros.reasoning.words import APPEARANCE, THING, main_word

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


@rule("Head", "Noun", "NewNoun", "Compound")
@rule("Head", "Noun s? $aspect", "piece|pieces|item|items of Noun", cost=2)
def head(noun: Noun) -> Nominal:
    return Nominal(EVERY_THING if _is_generic(noun) else call("things", noun.word), noun.plural)


@rule("Head", "part|parts|component|components|piece|pieces|aspect|property of the Noun", cost=2)
def part_of(whole: Noun) -> Nominal:
    return Nominal(call("part_of", EVERY_THING, head(whole).head), False)


@rule("Head", "Noun Noun", "NewNoun NewNoun", "NewAdjective NewNoun", cost=4)
def compound(first: Noun, second: Noun) -> Nominal:
    """A "cube shape" is a cube; a "paper cup" is a label of its own."""
    if first.plural:
        raise NotUnderstoodError(f'I cannot place the word "{second.word}"')
    if _is_generic(first):
        return head(second)
    word = first.word if _is_generic(second) else f"{first.word} {second.word}"
    return head(Noun(word, second.plural))


rule("Head", "Noun unit|units", cost=2)(head)
for opening in ("door", "lid"):
    rule("Head", f"Noun s? {opening}", cost=0.5, reserves=False)(
        partial(compound, second=Noun(opening, False))
    )
rule("Head", "kind|type of Noun", cost=6)(head)


@rule("Head", "IngWord Noun", cost=4)
def purposed(verb: str, noun: Noun) -> Nominal:
    """A "cutting tool" is what something was cut with."""
    return Nominal(call("fillers", Act(verb).events(), "with", head(noun).head), noun.plural)


@rule("Nominal", "Modifiers? Head Details?")
def nominal(before: tuple[Filter, ...] | None, noun: Nominal, after: tuple[Filter, ...] | None) -> Nominal:
    if noun.plural and before and before[1:] and len({said.key or said for said in before}) == 1:
        before = (reduce(disjunction, before),)  # "The red and blue books" are of either colour.
    if _OTHER in (before or ()) and not noun.plural and not after and noun.head != EVERY_THING:
        after = (Filter(lambda things: call(OTHER, things)),)
    return replace(noun, filters=(*reversed(before or ()), *(after or ())))


@rule("Nominal", "$something Adjectives? Details?", "$something else Adjectives? Details", cost=0.5)
def something(adjectives: Filter | None, details: tuple[Filter, ...] | None) -> Nominal:
    return Nominal(EVERY_THING, False, (adjectives or UNCHANGED, *(details or ())))


@rule("Nominal", "Modifiers? one|ones who Predication", cost=-1)
def one_who(before: tuple[Filter, ...] | None, said: Filter) -> Nominal:
    return nominal(before, Nominal(ANY_PERSON, False), (said,))


rule("Nominal", "Modifiers? one to BasePhrase")(lambda before, act: one_who(before, doing(act)))


@rule("Modifiers", "Modifier Modifiers?")
@rule("Details", "Detail")
def filters(first: Filter, rest: tuple[Filter, ...] | None = None) -> tuple[Filter, ...]:
    return (first, *(rest or ()))


# A description goes with the nearest noun unless it cannot.
rule("Details", "Detail Details", cost=1)(filters)
rule("Details", "Detail and|but Details", cost=1.5)(filters)
rule("Modifiers", "Adjective and Modifiers", cost=1)(filters)
alias("Modifier", "Adjective", "Extreme")
rule("Modifier", "$alone|$new", cost=1)(lambda: UNCHANGED)
rule("Modifier", "other|different", cost=1)(lambda: _OTHER)


@rule("Modifier", "Ordinal", cost=1.6)
def ordinal(place: int) -> Filter:
    """ "The first thing taken" orders the taking. With no clause of its own, it orders the one around it."""

    def apply(things: Program) -> Program:
        if things.op in FOUND_IN_EVENTS:
            return call(things.op, pick(things.child(), place), *things.args[1:])
        return call(ORDINAL, things, place)

    return Filter(apply, picks=True)


@rule("Modifier", "next|subsequent|following", cost=1)
def following() -> Filter:
    def apply(things: Program) -> Program:
        if things.op not in FOUND_IN_EVENTS or things.child().op not in ("after", "next_after"):
            raise NotUnderstoodError('"next" needs something to come after')
        return ordinal(1).apply(things)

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


rule("Simple", "a|any person|human", cost=-0.1)(lambda: NounPhrase(ANY_PERSON))


@rule("Simple", "$the only? Count? Nominal")
def definite(count: int | None, noun: Nominal) -> NounPhrase:
    things = noun.things()
    return NounPhrase(things if noun.plural else as_one(things), noun.plural, True, count=count)


rule("Simple", "the Count same Head")(
    lambda count, noun: definite(count, replace(noun, filters=(same((APPEARANCE,)),)))
)


@rule("Simple", "the Modifiers Unchecked Noun Details", cost=3)
def unchecked(before: tuple[Filter, ...], word: Noun, noun: Noun, after: tuple[Filter, ...]) -> NounPhrase:
    return definite(None, nominal(before, compound(word, noun), after))


@rule("Simple", "the Extreme Details?", cost=2)
def headless(extreme: Filter, details: tuple[Filter, ...] | None) -> NounPhrase:
    return definite(None, Nominal(EVERY_THING, False, (extreme, *(details or ()))))


rule("Simple", "the Extreme one? of|among $the Count? Nominal", cost=1)(
    lambda extreme, _, noun: NounPhrase(noun.things(extreme), definite=True)
)
rule("Simple", "the nearest|closest Nominal to Simple")(
    lambda noun, anchor: NounPhrase(call("nearest", noun.things(), anchor.one), definite=True)
)
rule("Simple", "the Ordinal Nominal from the Side")(
    lambda place, noun, side: NounPhrase(noun.things(ranked(place, side)), definite=True)
)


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


@rule("Simple", "the? Noun? Name", cost=1.5)
@rule("Simple", "the Noun Id", cost=-3)
@rule("Simple", "a|an|the Noun called|named Name")
def name(noun: Noun | None, name: str) -> NounPhrase:
    named = call("named", name)
    return NounPhrase(call("both", head(noun).head, named) if noun else named, definite=True)


rule("Simple", "$the ShortLabel")(lambda label: definite(None, head(label)))
rule("Simple", "the? Name")(lambda word: name(None, word))


@rule("Simple", "Owner s Nominal", cost=0.5)
def possessed(owner: NounPhrase, noun: Nominal) -> NounPhrase:
    """A camera cannot see who owns a thing, so "Ana's cup" is one that she has had."""
    if not owner.may_be_someone:
        return NounPhrase(
            noun.things(Filter(lambda things: call("part_of", things, owner.things))), noun.plural, True
        )
    had = Filter(lambda things: Act("have", owner).which(things, as_subject=False))
    return NounPhrase(noun.things(had), noun.plural, True)


rule("Owner", "Name")(lambda word: name(None, word))
rule("Owner", "$someone")(lambda: NounPhrase(ANY_PERSON))
rule("Owner", "$they")(lambda: NounPhrase(THEY))
rule("Owner", "$speaker")(lambda: NounPhrase(THE_ROBOT))
rule("Owner", "the Noun")(lambda noun: NounPhrase(head(noun).head))


@rule("Simple", "$someone Details?", "$someone else Details")
def someone(details: tuple[Filter, ...] | None) -> NounPhrase:
    return NounPhrase(Nominal(ANY_PERSON, False, details or ()).things())


rule("Simple", "$something")(lambda: NounPhrase(ANYTHING))
rule("Simple", "$someone else? but|than Simple")(lambda excluded: someone((other_than(excluded),)))
rule("Simple", "$something else? but|than Simple")(
    lambda excluded: indefinite(something(None, (other_than(excluded),)))
)
rule("Simple", "everything Details?")(lambda details: every(None, something(None, details)))
rule("Simple", "everyone|everybody Details?")(
    lambda described: replace(someone(described), plural=True, quantifier="all")
)
rule("Simple", "nothing")(lambda: NounPhrase(EVERY_THING, quantifier="no"))
rule("Simple", "nobody", "no one", cost=-0.1)(lambda: NounPhrase(ANY_PERSON, quantifier="no"))
rule("Simple", "i|you")(lambda: NounPhrase(THE_ROBOT))
rule("Simple", "$speaker", cost=3)(lambda: NounPhrase(THE_ROBOT))
rule("Simple", "both of them", "they both", cost=2)(lambda: NounPhrase(THE_PERSON, True, True, "all", 2))
rule("Simple", "$they")(lambda: NounPhrase(THEY))
rule("Simple", "$it")(lambda: NounPhrase(IT))
rule("Others", "$others", "$all? the? other Head", "any other Head", "the rest of the Head", cost=-1)(
    lambda _=None: NounPhrase(OTHERS, True)
)


@rule("Others", "the other Head", cost=-1.1)
def the_other(noun: Nominal) -> NounPhrase:
    if noun.plural or noun.head == EVERY_THING:
        return NounPhrase(OTHERS, True)
    return NounPhrase(call(OTHER, noun.head), definite=True)


rule("Simple", "the contents of Simple", reserves=False)(
    lambda container: NounPhrase(call("relate", EVERY_THING, "in", container.one), True, True)
)
alias("Anchor", "Simple", "Others")
alias("Np", "Simple")


def _joined(conjunction: str, one: NounPhrase, other: NounPhrase) -> NounPhrase:
    things = (
        call("either", one.one, other.one) if conjunction == "and" else call("either", one.any, other.any)
    )
    return NounPhrase(things, True, parts=(one, other), conjunction=conjunction)


rule("Np", "both? Simple and Np", cost=1)(lambda one, other: _joined("and", one, other))
rule("Np", "Simple $comma Listed", cost=1)(lambda one, rest: _joined(rest.conjunction, one, rest))
rule("Listed", "Simple $comma Listed")(lambda one, rest: _joined(rest.conjunction, one, rest))
rule("Listed", "Simple and Simple")(partial(_joined, "and"))
rule("Listed", "Simple or Simple")(partial(_joined, "or"))
rule("Np", "either? Simple or Np", cost=1)(lambda one, other: _joined("or", one, other))


@rule("Np", "only Np", "nothing|nobody but|except Np", "no one but|except Np")
def only(phrase: NounPhrase) -> NounPhrase:
    if phrase.count is not None and not phrase.definite:
        return replace(phrase, quantifier="equal")
    return NounPhrase(phrase.any, True, quantifier="only")


@rule("Np", "neither Simple nor Simple")
def neither(one: NounPhrase, other: NounPhrase) -> NounPhrase:
    return NounPhrase(call("either", one.any, other.any), True, quantifier="no")


@rule("Wh", "$what Nominal", "$what kind|type|sort of Nominal", "which one? of $the Nominal")
def wh(noun: Nominal) -> Nominal:
    return noun


rule("Wh", "$what Unchecked Noun Details?", cost=3)(
    lambda word, noun, rest: nominal(None, compound(word, noun), rest)
)
alias("Wh", "Asked")
rule("Wh", "$what two|three Nominal")(wh)
rule("Asked", "what|which", cost=0.5)(lambda: Nominal(EVERY_THING, True))
rule("Asked", "who|whom", "which of them", "who $be it $that", "who if anyone|anybody", reserves=False)(
    lambda: Nominal(ANY_PERSON, True)
)


@rule("Wh", "Asked else? $besides Simple")
def excluding(noun: Nominal, excluded: NounPhrase) -> Nominal:
    return replace(noun, filters=(*noun.filters, other_than(excluded)))
