"""A whole utterance: a question, with its courtesies, its time frame and a sentence that sets it up."""

from collections.abc import Callable

from ns_reasoner_ros.language.acts import Act
from ns_reasoner_ros.language.chart import SPANNING_SENTENCES, alias, rule
from ns_reasoner_ros.language.grammar.noun_phrases import Nominal, as_one
from ns_reasoner_ros.language.meanings import EVERY_THING, IT, THEY, NounPhrase
from ns_reasoner_ros.reasoning.program import Argument, Program, call
from ns_reasoner_ros.reasoning.values import NotUnderstoodError

Frame = Callable[[Program], Program]

SPANNING_SENTENCES.update(("Sentence", "Lead", "Trail"))

_A_FEW = 5
_OF_TWO = ("either", "all_of", "any_of", "xor", "choose", "equal", "more", "less", "same_words")


def _frame(op: str) -> Callable[[Argument], Frame]:
    return lambda argument: lambda question: call(op, argument, question)


rule("Seconds", "Count Unit")(lambda count, unit: count * unit)
rule("Seconds", "a|an Unit")(lambda unit: unit)
rule("Seconds", "half a|an Unit")(lambda unit: unit / 2)
alias("Stretch", "Seconds", "Unit")
rule("Stretch", "few|several Unit")(lambda unit: _A_FEW * unit)
rule("Stretch", "couple of? Unit")(lambda unit: 2 * unit)
rule("Stretch", "half Unit")(lambda unit: unit / 2)
rule("Frame", "recently|lately")(lambda: _frame("in_last")(_A_FEW * 60))
rule("Frame", "in|within|during|over|for the last|past Stretch", cost=-1)(_frame("in_last"))
rule("Frame", "in|within|during the first Stretch", "before|until|by Seconds", "up to Seconds", cost=-1)(
    _frame("until")
)
rule("Frame", "since|after Seconds", "after the first Stretch", cost=-1)(_frame("since"))
rule("Instant", "at Seconds in?", "at the Seconds mark|point", "at time|t Seconds", reserves=False)(
    _frame("at")
)
rule("Instant", "at second Count")(_frame("at"))
rule("Instant", "Seconds ago")(_frame("ago"))
alias("Frame", "Instant", cost=-1)
rule("Frame", "since|after the? mark? Mark mark?", cost=-0.5)(_frame("since_mark"))
rule("Frame", "before|until the? mark? Mark mark?", cost=-0.5)(_frame("until_mark"))


@rule("Frame", "between|from Count Unit? and|to Count Unit", cost=-1)
def from_to(start: float, start_unit: int | None, end: float, unit: int) -> Frame:
    return lambda question: call("since", start * (start_unit or unit), call("until", end * unit, question))


rule("Frame", "at? around Seconds", "at about Seconds", cost=-1)(
    lambda time: from_to(time - _A_FEW, 1, time + _A_FEW, 1)
)


alias("Lead", "$opening Lead?")
alias("Lead", "$aside Lead?", cost=1)
alias("Trail", "$closing Trail?", cost=0.5)
alias("Trail", "$now Trail?", cost=2)


@rule("Sentence", "Lead? Question Frame? InScene? Trail?", "Lead Indirect|Whether Frame? InScene? Trail?")
@rule("Sentence", "Lead? Indirect Frame? InScene? Trail?", cost=6)
def _sentence(_: None, question: Program, frame: Frame | None, *__: None) -> Program:
    return frame(question) if frame else question


rule("Sentence", "Lead? Frame Question Trail?", cost=1)(lambda _, frame, question, __: frame(question))


@rule("Sentence", "Lead? Question $comma Simple Meant? Trail?", cost=-4)
@rule("Sentence", "Lead? Question Simple Meant Trail?")
def _with_its_pronoun_named(_: None, question: Program, named: NounPhrase, *__: None) -> Program:
    """ "Who signed it, the contract?" """
    steps = set(question.walk())
    pronoun = THEY if THEY in steps and named.may_be_someone else IT
    if pronoun not in steps:
        raise NotUnderstoodError("I cannot tell what the words after the comma go with")
    return question.replace(pronoun, named.any)


alias("Meant", "i mean", "that is", reserves=False)


@rule("Sentence", "there $be $a? Count? Nominal Sentence")
def introduced(_: int | None, noun: Nominal, question: Program) -> Program:
    things = noun.things()
    topic = things if noun.plural else call("the", as_one(things))
    question = question.replace(IT, topic)
    return question.replace(THEY, topic) if noun.plural else question


@rule("Sentence", "$seeking Np Sentence")
def sought(phrase: NounPhrase, question: Program) -> Program:
    return question.replace(IT, phrase.any).replace(THEY, phrase.any)


rule("Sentence", "$opening? summarise|summarize|recap the last|past Stretch $closing?")(
    lambda seconds: call("in_last", seconds, Act("do").events())
)
rule("Question", "summarise|summarize|recap what happened")(lambda: Act("do").events())
rule("Question", "list|name Np", "show me Np", cost=1)(lambda phrase: phrase.any)


def _narrowed(question: Program, narrow: Frame) -> Program:
    """With the things that it asks about narrowed, and not those that it compares them with."""
    if question.op == "things":
        return narrow(question)
    if question.op in _OF_TWO or not question.args or not isinstance(question.args[0], Program):
        raise NotUnderstoodError("I cannot tell what the opening phrase narrows")
    return call(question.op, _narrowed(question.child(), narrow), *question.args[1:])


@rule("Sentence", "of|among Np Question", "out of Np Question", cost=1)
def among(phrase: NounPhrase, question: Program) -> Program:
    return _narrowed(
        question,
        lambda things: phrase.things if things == EVERY_THING else call("both", things, phrase.things),
    )


@rule("Sentence", "$besides Np Question", cost=1)
def besides(phrase: NounPhrase, question: Program) -> Program:
    return _narrowed(question, lambda things: call("without", things, phrase.any))
