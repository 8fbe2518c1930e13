"""Questions about how things are: whether, which, and of what colour, size or kind."""

from dataclasses import replace
from functools import reduce

from ns_reasoner_ros.language.chart import alias, rule
from ns_reasoner_ros.language.grammar.descriptions import identified, related
from ns_reasoner_ros.language.grammar.noun_phrases import Nominal, as_one, excluding
from ns_reasoner_ros.language.meanings import (
    ANYTHING,
    EVERY_THING,
    FOUND_IN_EVENTS,
    IT,
    UNCHANGED,
    Filter,
    NounPhrase,
    compare,
    distribute,
)
from ns_reasoner_ros.reasoning.program import Program, call
from ns_reasoner_ros.reasoning.values import NotUnderstoodError
from ns_reasoner_ros.reasoning.words import THING, main_word


def alternatives(one: str, other: str, if_one: Program, if_other: Program) -> Program:
    """A program that answers with whichever of two words is true."""
    return call("choose", call("option", one, if_one), call("option", other, if_other))


def contrast(one: Program, other: Program) -> tuple[str, str]:
    """The word that tells each of two descriptions from the other: the noun, if that differs."""

    def words(things: Program) -> list[str]:
        steps = [step for step in things.walk() if step.op in ("things", "named", "having", "in_state")]
        found = [str(step.args[-1]) for step in sorted(steps, key=lambda step: step.depth)]
        return [main_word("nouns", word) for word in found if word != THING] or [THING]

    own, theirs = words(one), words(other)
    return (
        next((word for word in own if word not in theirs), own[0]),
        next((word for word in theirs if word not in own), theirs[0]),
    )


def _set(phrase: NounPhrase) -> Program:
    return EVERY_THING if phrase.things == ANYTHING else phrase.things


@rule(
    "Question",
    "$be there $still? Np $still?",
    "$have there $still? been Np",
    "do|can you see|find|spot Np",
    "$be Np still there",
    "$we_have Np",
    cost=0.1,
)
@rule(
    "Question", "did you $still? see Np", "have you $still? seen Np", "does $the $scene contain|have|show Np"
)
def is_there(phrase: NounPhrase) -> Program:
    if phrase.conjunction == "and":
        return distribute(phrase, is_there)
    things = _set(phrase)
    if phrase.quantifier == "only":
        return call("every", EVERY_THING, things)
    if phrase.count is not None and not phrase.definite:
        # "Two of the same colour" asks for a pair, however many there are.
        bound = phrase.quantifier or ("at least" if things.op == "same" else "equal")
        return compare(bound, call("count", things), phrase.count)
    return call("negate", call("exists", things)) if phrase.quantifier == "no" else call("exists", things)


def _is_bare(things: Program) -> bool:
    return things.op == "things" and things != EVERY_THING


def _alike(phrase: NounPhrase, said: Filter) -> Program:
    if len(phrase.parts) == 2 and not any(part.plural for part in phrase.parts):
        tests = [
            call("same_words", *(call("attribute", part.one, key) for part in phrase.parts))
            for key in said.alike_in
        ]
    elif said.word == "different":
        tests = [call("exists", call("same", phrase.things, key, phrase.things)) for key in said.alike_in]
    else:
        tests = [call("uniform", phrase.things, key) for key in said.alike_in]
    alike = reduce(lambda one, other: call("all_of", one, other), tests)
    return call("negate", alike) if said.negated != (said.word == "different") else alike


@rule("Question", "$be Np all|both|also|still|currently|ever? Property $still?", "$do Np all|both? Having")
@rule("Question", "$do Np $seems Property")
def is_it(phrase: NounPhrase, said: Filter) -> Program:
    if said.kind and not (phrase.definite or phrase.quantifier) and _is_bare(phrase.things):
        raise NotUnderstoodError("I know what is here, but not what things are in general")
    if phrase.quantifier == "only":
        return call("every", said.apply(EVERY_THING), phrase.things)
    whole = phrase.definite or phrase.quantifier == "all"
    if said.alike_in and (whole or (phrase.parts and all(part.definite for part in phrase.parts))):
        return _alike(phrase, said)
    if said.alike_in and phrase.conjunction == "and":
        one, other = (part.any for part in phrase.parts)
        return call("exists", call("same", one, " and ".join(said.alike_in), other))
    if phrase.conjunction == "and":
        return distribute(phrase, lambda part: is_it(part, said))
    things = phrase.one if phrase.definite else _set(phrase)
    # "Is the cube leftmost" compares it with everything, not with itself.
    fitting = call("both", things, said.apply(EVERY_THING)) if said.picks and whole else said.apply(things)
    if phrase.plural and whole:
        return call("every", things, fitting)
    if phrase.definite and fitting.op == "without" and fitting.child() == things:
        # Of a thing that is not there, "it is on the table" is false, and so its denial true.
        return call("negate", is_there(replace(phrase, things=fitting.child(1))))
    return is_there(replace(phrase, things=fitting))


# "Are A and B made of the same material" compares the two, whatever else the last words might describe.
rule("Question", "$be Np $made_of Likeness", "$be Np $made_of Adjectives", cost=-2)(is_it)


rule("Question", "Np $be Property $tag", cost=0.5)(is_it)
rule("Whether", "whether|if|that? Np $be Property")(is_it)
rule("Whether", "whether|if|that? there $be Np")(is_there)
rule("Question", "$something Adjectives? Place", cost=3)(
    lambda said, place: call("exists", place.apply((said or UNCHANGED).apply(EVERY_THING)))
)
rule("Question", "$be there both? Adjective and Adjective Head", cost=-1)(
    lambda one, other, noun: call(
        "all_of", *(call("exists", description.apply(noun.head)) for description in (one, other))
    )
)
rule("Question", "$be Simple the only Nominal", cost=-2)(
    lambda phrase, noun: call("every", noun.things(), phrase.one)
)


@rule("Question", "$be $most_of $the? Nominal Property")
def are_most(noun: Nominal, said: Filter) -> Program:
    fitting = noun.things(said)
    if said.alike_in:
        raise NotUnderstoodError('I cannot use "most" with "the same"')
    return call("more", call("count", fitting), call("count", call("without", noun.things(), fitting)))


@rule("Question", "$be exactly? half of? $the Nominal Property")
def are_half(noun: Nominal, said: Filter) -> Program:
    fitting = noun.things(said)
    return call("equal", call("count", fitting), call("count", call("without", noun.things(), fitting)))


@rule("Question", "$be there Simple and Simple Detail", cost=0.5)
def is_there_a_pair(one: NounPhrase, other: NounPhrase, said: Filter) -> Program:
    return is_it(
        NounPhrase(call("either", one.any, other.any), True, parts=(one, other), conjunction="and"), said
    )


@rule("Question", "$be Np next|close|adjacent to each other", "$be Np near|beside each other")
def together(phrase: NounPhrase) -> Program:
    one, other = (part.one for part in phrase.parts) if phrase.parts else (phrase.things, phrase.things)
    return call("exists", call("relate", one, "near", other))


alias("Alternative", "Adjectives", "$made_of Adjectives")
rule("Alternative", "a|an Head")(lambda noun: identified(NounPhrase(noun.head)))


@rule("Question", "$be Simple $now? Alternative or Alternative", cost=-1)
def this_or_that(phrase: NounPhrase, one: Filter, other: Filter) -> Program:
    if not phrase.definite and phrase.things != IT:
        return call("any_of", is_it(phrase, one), is_it(phrase, other))
    if not one.word or not other.word:
        raise NotUnderstoodError("each alternative must be one word")
    names = (main_word("nouns", each.word) for each in (one, other))
    return alternatives(next(names), next(names), is_it(phrase, one), is_it(phrase, other))


@rule("Question", "$be Simple Relation or Relation Simple")
def this_side_or_that(phrase: NounPhrase, one: str, other: str, anchor: NounPhrase) -> Program:
    if_one, if_other = (
        call("exists", call("relate", phrase.one, relation, anchor.one)) for relation in (one, other)
    )
    return alternatives(one.removesuffix(" of"), other.removesuffix(" of"), if_one, if_other)


@rule("Question", "$be Simple Relation the Head or Relation? the Head", cost=-1)
def here_or_there(
    phrase: NounPhrase, relation: str, one: Nominal, other_relation: str | None, other: Nominal
) -> Program:
    places = ((relation, one), (other_relation or relation, other))
    truths = (is_it(phrase, related(how, NounPhrase(where.head))) for how, where in places)
    return alternatives(*contrast(one.head, other.head), *truths)


@rule("Question", "$what one|object|item? $be Alternative Simple or Simple")
def which_of_them_is(said: Filter, one: NounPhrase, other: NounPhrase) -> Program:
    return alternatives(*contrast(one.things, other.things), is_it(one, said), is_it(other, said))


rule("Question", "$be Simple to|on? the? left or Relation Simple")(
    lambda phrase, other, anchor: this_side_or_that(phrase, "left of", other, anchor)
)


@rule("Question", "$what one|object|item? $be Comparative Simple or Simple")
def which_is_more(quality: str, one: NounPhrase, other: NounPhrase) -> Program:
    truths = (
        call("exists", call("exceeding", call("presumed", a.one), quality, b.one))
        for a, b in ((one, other), (other, one))
    )
    return alternatives(*contrast(one.things, other.things), *truths)


@rule(
    "Question",
    "$be Simple Comparative or $be? Simple",
    "$be Simple Comparative or $be Simple bigger|larger|smaller",
)
def is_it_more_or(one: NounPhrase, quality: str, other: NounPhrase) -> Program:
    return which_is_more(quality, one, other)


rule("Question", "$be Simple or Simple Comparative")(
    lambda one, other, quality: which_is_more(quality, one, other)
)


@rule(
    "Question",
    "$what Key $be Np",
    "$what Key $do Np have",
    "$what Key $be Np $made_of",
    "$what Key $be Np in",
    "$what Key $be on Np",
)
@rule("Question", "$what kind|type|sort of Key $be Np $made_of?", "of $what Key $be Np made?")
@rule("Attribute", "the Key of Simple")
@rule("Indirect", "$what Key Np $be")
def attribute(key: str, phrase: NounPhrase) -> Program:
    return call("attribute", phrase.one, key)


@rule("Question", "Np $be all|both? of|in? $what Key", "Np $have $what Key", "Np $be $made_of $what Key")
@rule("Attribute", "Simple s? Key")
def attribute_last(phrase: NounPhrase, key: str) -> Program:
    return attribute(key, phrase)


rule("Attribute", "its|their|that Key", cost=-1)(lambda key: call("attribute", IT, key))
alias("Question", "$what $be Attribute", cost=-0.5)
rule("Question", "what $be Np $made_of", "Np $be $made_of what")(lambda phrase: attribute("material", phrase))
rule("Question", "how big|large|small|tall $be Np")(lambda phrase: attribute("size", phrase))
rule("Question", "what $be Np called")(lambda phrase: attribute("name", phrase))


@rule("Question", "$be Attribute the same as Attribute", "$be Attribute equal|identical to Attribute")
def same_attribute(one: Program, other: Program) -> Program:
    return call("same_words", one, other)


@rule("Question", "$be Attribute the same as Simple", "$be Attribute the same as that of Simple")
def same_as_that_of(one: Program, other: NounPhrase) -> Program:
    return same_attribute(one, attribute(str(one.args[1]), other))


rule("Question", "$be Adjective Attribute")(lambda said, program: call("exists", said.apply(program.child())))
rule("Question", "$be Attribute Adjective")(lambda program, said: call("exists", said.apply(program.child())))


@rule(
    "Question",
    "$be Simple the same thing|object|one? as Simple",
    "$be Simple and Simple the same thing|object|one?",
)
def same_thing(one: NounPhrase, other: NounPhrase) -> Program:
    return call("exists", call("both", one.one, other.any))


@rule("Question", "$what Key Nominal? Predication", "$what Key of Nominal Predication", cost=1.2)
def attribute_of_which(key: str, noun: Nominal | None, said: Filter) -> Program:
    noun = noun or Nominal(EVERY_THING, False)
    things = noun.things(said)
    return call("attribute", things if noun.plural else call("the", as_one(things)), key)


rule("Question", "$what colored|coloured Nominal Predication")(
    lambda noun, said: attribute_of_which("color", noun, said)
)


@rule("Question", "Wh Predication", cost=0.8)
def which(noun: Nominal, said: Filter) -> Program:
    things = noun.things(said)
    if noun.plural:
        return things
    things = as_one(things)
    return call(
        "presumed", call("the", things) if things.op in ("relate", "in_between", "extreme") else things
    )


rule("Question", "Wh Predication $besides Simple", cost=0.7)(
    lambda noun, said, excluded: which(excluding(noun, excluded), said)
)
rule("Question", "$what Key $be there|here|present|visible", "$what Key $appear", cost=-1)(
    lambda key: call("attribute", EVERY_THING, key)
)
rule("Question", "$be Simple and Simple both? in the same Head", cost=-2)(
    lambda one, other, place: call("exists", call("both", *(_around(each, place) for each in (one, other))))
)
rule("Question", "$be Simple in the same Head as Simple", cost=-2)(
    lambda one, place, other: call("exists", call("both", _around(one, place), _around(other, place)))
)


rule("Question", "$be Simple both|all? in the same Head", cost=-1)(
    lambda group, place: compare("equal", call("count", _around(group, place)), 1)
)


def _around(phrase: NounPhrase, place: Nominal) -> Program:
    return call("objects", call("ongoing", "be in", phrase.any, place.head))


rule("Question", "Wh $be there", "Wh $appear", "Wh did you see", cost=0.5)(lambda noun: noun.things())


@rule("Question", "what|which|who $be Simple", cost=0.4)
def what_is(phrase: NounPhrase) -> Program:
    found = phrase.things.child() if phrase.things.op == "most_often" else phrase.things
    return call("presumed", phrase.one) if found.op in FOUND_IN_EVENTS else attribute("type", phrase)


rule("Question", "what $be that Place", cost=1)(lambda said: call("presumed", said.apply(EVERY_THING)))
rule("Question", "what $do Np have in common")(lambda phrase: call("in_common", phrase.things))
