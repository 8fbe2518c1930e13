"""Questions about what happened: whether, who, what, and with what."""

from collections.abc import Callable

from ns_reasoner_ros.language.acts import AGAIN, Act, Adjunct
from ns_reasoner_ros.language.chart import alias, rule
from ns_reasoner_ros.language.grammar.adjuncts import adjusted, role
from ns_reasoner_ros.language.grammar.clauses import with_particle
from ns_reasoner_ros.language.grammar.descriptions import state
from ns_reasoner_ros.language.grammar.noun_phrases import Nominal, excluding
from ns_reasoner_ros.language.grammar.occasions import timed_by
from ns_reasoner_ros.language.grammar.scene_questions import alternatives, contrast, is_it, is_there
from ns_reasoner_ros.language.meanings import ANY_PERSON, ANYTHING, EVERY_THING, IT, THEY, NounPhrase
from ns_reasoner_ros.reasoning.program import Program, call
from ns_reasoner_ros.reasoning.values import NotUnderstoodError
from ns_reasoner_ros.reasoning.words import BE, main_word, verb_entry
from ns_reasoner_ros.world.facts import PRESENT

NEGATIVE_WITH_A_TAG = 'a "no" to that could mean either; ask it without the negative'


@rule("Question", "Inverted", "$be it true that Clause", cost=0.2)
@rule("Whether", "whether|if|that Clause", cost=0.2)
def whether(act: Act) -> Program:
    """ "The cup or the box?" asks which; "a cup or a box?" asks whether."""
    obj = act.object
    if (
        act.subject
        and act == Act(BE + PRESENT, act.subject, present=act.present)
        and not act.subject.quantifier
    ):
        # What never came or went has no fact that says that it is there.
        return is_there(act.subject)
    if (
        act.subject
        and act.verb.startswith(BE)
        and act == Act(act.verb, act.subject, present=True)
        and act.verb != BE + PRESENT
    ):
        return is_it(act.subject, state(act.verb.removeprefix(BE)))
    if obj and obj.conjunction == "or" and all(part.definite for part in obj.parts):
        truths = [act._replace(object=part).truth() for part in obj.parts]
        return alternatives(*contrast(*(part.things for part in obj.parts)), *truths)
    return act.truth()


@rule("Question", "Clause $tag", cost=0.2)
def tagged(act: Act) -> Program:
    if act.negated or any(phrase and phrase.quantifier == "no" for phrase in (act.subject, act.object)):
        raise NotUnderstoodError(NEGATIVE_WITH_A_TAG, is_final=True)
    return whether(act)


@rule("Question", "$be it Np $that Predicate")
def was_it(who: NounPhrase, act: Act) -> Program:
    if who.conjunction == "or":
        return act.which(who.any, as_subject=True)
    return act.said_of(who).truth()


alias("AnyPhrase", "BasePhrase", "PastPhrase", "IngPhrase")


def _sharing(first: Act, second: Act) -> tuple[Act, Act]:
    """The second verb has the first's subject and tense; "it" and a timing at the end belong to both."""
    obj = first.antecedent_for(second) if second.object and second.object.things == IT else second.object
    if not first.object and (verb_entry(first.verb).leaves or main_word("verbs", first.verb) == "take"):
        first = first._replace(object=obj)
    second = second._replace(subject=first.subject, object=obj, present=first.present)
    return first._replace(timings=first.timings or second.timings), second


def _joining(op: str) -> Callable[[Act, Act], Program]:
    return lambda first, second: call(op, *(act.truth() for act in _sharing(first, second)))


rule("Question", "Inverted and|but AnyPhrase", cost=1)(_joining("all_of"))
rule("Question", "Inverted or AnyPhrase", cost=1)(_joining("any_of"))
rule("Question", "Inverted or AnyPhrase but not both")(_joining("xor"))
rule("Adverb", "both|either")(lambda: lambda act: act)
rule("Question", "Inverted and Inverted", cost=1)(
    lambda one, other: call("all_of", one.truth(), other.truth())
)
rule("Question", "Inverted or Inverted", cost=1)(
    lambda one, other: call("any_of", one.truth(), other.truth())
)


@rule("Question", "Do Np neither BasePhrase nor BasePhrase")
def neither(tense: str, subject: NounPhrase, first: Act, second: Act) -> Program:
    return call(
        "negate", _joining("any_of")(first.in_tense(tense, progressive=False).said_of(subject), second)
    )


@rule("Question", "Inverted but not both")
def one_of_two(act: Act) -> Program:
    if not act.object or len(act.object.parts) != 2:
        raise NotUnderstoodError('"but not both" needs two alternatives')
    return call("xor", *(act._replace(object=part).truth() for part in act.object.parts))


@rule("Question", "Inverted but not Simple")
def but_not(act: Act, other: NounPhrase) -> Program:
    return call("all_of", act.truth(), call("negate", act._replace(object=other).truth()))


@rule("Question", "Inverted and? $then AnyPhrase", cost=-0.5)
def and_then(first: Act, second: Act) -> Program:
    if (meant := first.antecedent_for(second)) and meant is not first.object:
        second = second.meaning_it(meant)[0]
    return timed_by("before", second)(first).truth()


@rule("Question", "Inverted $at_once")
def at_the_same_time(act: Act) -> Program:
    slot = "object" if act.object and act.object.conjunction == "and" else "subject"
    phrase = getattr(act, slot)
    if not phrase or phrase.conjunction != "and":
        raise NotUnderstoodError('"at the same time" needs two things or two people')
    one, other = (act._replace(**{slot: part}).events() for part in phrase.parts)
    return call("happened", call("during", one, other))


@rule("Question", "Inverted before or after Event", "Inverted after or before Event")
def before_or_after(act: Act, other: Act) -> Program:
    anchors, ties = act.anchor(other, "order")
    return call("order", act.events(), anchors, *ties)


rule("Inverted", "did Event happen|occur Adjuncts?")(adjusted)
rule("Inverted", "did $something happen Adjuncts?", "has $something happened Adjuncts?", cost=-1)(
    lambda adjuncts: adjusted(Act("do"), adjuncts)
)
rule("Question", "what Be that? in Simple s hand|hands")(
    lambda tense, who: Act("hold", who, present=tense == "present").which(EVERY_THING, as_subject=False)
)


@rule("Question", "Wh $be the? Ordinal one? to BasePhrase", cost=-0.5)
def which_was_nth_to(noun: Nominal, place: int, act: Act) -> Program:
    return _which(noun, act._replace(ordinal=place), as_subject=True)


def _which(noun: Nominal, act: Act, *, as_subject: bool) -> Program:
    """ "Which tool did they take after that?" expects one, where "what did they take?" allows none."""
    found = act.which(noun.things(), as_subject=as_subject, single=not noun.plural)
    particular = act.timings or act.roles or act.stranded or act.ordinal or act.quantifier
    if (act.ordinal or act.quantifier) and not noun.plural:
        found = call("the", found)
    return call("presumed", found) if particular and not noun.plural else found


@rule("Question", "Wh Be the Ordinal one? to be Passive", "Wh Be the Ordinal one? Passive")
def which_was_nth(noun: Nominal, _: str, place: int, act: Act) -> Program:
    return _which(noun, act._replace(ordinal=place), as_subject=True)


@rule("Question", "Wh InvertedWithGap")
@rule("Indirect", "Wh ClauseWithGap")
def which_object(noun: Nominal, act: Act) -> Program:
    if act.verb in ("do", "do to", "do with") and act.object is None and noun.head == EVERY_THING:
        return _what_was_done(act, single=not noun.plural)
    return _which(noun, act, as_subject=False)


rule("Question", "$what Key Nominal InvertedWithGap", cost=1)(
    lambda key, noun, act: call("attribute", which_object(noun, act), key)
)


@rule("Question", "Wh Predicate", "$did_you_see Wh Predicate")
def which_subject(noun: Nominal, act: Act) -> Program:
    return _which(noun, act, as_subject=True)


rule("Question", "by Wh Inverted", "Wh Inverted by")(
    lambda noun, act: which_subject(noun, act._replace(passive=False))
)
rule("Question", "Inverted $all_along", cost=-1)(
    lambda act: call("all_along", act._replace(present=False).events())
)


@rule("Question", "Preposition Wh Inverted")
def which_role(preposition: str, noun: Nominal, act: Act) -> Program:
    return which_object(noun, act._replace(stranded=preposition))


alias("Options", "Listed")
alias("Options", "$comma Listed", cost=-4)
rule("Options", "$comma? out? of the Count of them", reserves=False)(lambda _: NounPhrase(ANY_PERSON))
alias("Options", "out? of Np", "between Np", cost=1)


@rule("Question", "Wh InvertedWithGap Options", cost=1)
def _which_object_of(noun: Nominal, act: Act, options: NounPhrase) -> Program:
    return act.which(options.any, as_subject=False)


rule("Question", "Wh Predicate Options", cost=1)(
    lambda _, act, options: act.which(options.any, as_subject=True)
)
rule("Question", "Wh Predication Options", cost=1.5)(lambda _, said, options: said.apply(options.any))
rule("Question", "which of Np Predicate", cost=1)(
    lambda options, act: act.which(options.any, as_subject=True)
)
rule("More", "more", "the? most")(lambda: "more")
rule("More", "fewer|less", "the? fewest|least")(lambda: "less")


@rule("Question", "Asked $have|is? PastVerb More Nominal Particle? Adjunct? Options?", cost=-1)
def _who_did_more(
    who: Nominal,
    verb: str,
    op: str,
    noun: Nominal,
    particle: str | None,
    how: Adjunct | None,
    options: NounPhrase | None,
) -> Program:
    act = adjusted(Act(with_particle(verb, particle)), how)
    if options and len(options.parts) == 2 and not options.parts[1].parts:
        counts = [
            call("count", act.said_of(one).which(noun.things(), as_subject=False)) for one in options.parts
        ]
        return alternatives(
            *contrast(*(one.things for one in options.parts)), call(op, *counts), call(op, *counts[::-1])
        )
    if op == "less":
        raise NotUnderstoodError("name the two who are to be compared")
    doers = options.any if options else who.things()
    return call("most_often", act._replace(object=NounPhrase(noun.things())).which(doers, as_subject=True))


rule("Question", "Wh else? InvertedWithGap $besides Simple")(
    lambda noun, act, excluded: which_object(excluding(noun, excluded), act)
)
rule("Question", "Wh else Predicate $besides Simple")(
    lambda noun, act, excluded: which_subject(excluding(noun, excluded), act)
)
rule("Question", "$how_many Nominal InvertedWithGap")(
    lambda noun, act: call("count", act.which(noun.things(), as_subject=False))
)


def _what_was_done(act: Act, *, single: bool = False, verbs: bool = False) -> Program:
    if act.times and act.times != AGAIN:
        return call("verbs_so_often", act._replace(verb="do", stranded="", times=None).events(), *act.times)
    found = act._replace(verb="do", stranded="").asked(single)
    if act.quantifier:
        return call("commonest_verbs", found)
    return call("verbs", found) if verbs or act.object else found


@rule("DoneTo", "to|with|on Np")
def done_to(phrase: NounPhrase) -> Adjunct:
    return role("with", phrase) if phrase.is_body_part else lambda act: act._replace(object=phrase)


alias("Doing", "do|doing|done|perform|performed")


@rule("Question", "what Auxiliary Np Adverb? Doing DoneTo? Adjuncts?", cost=-1)
def what_did_they_do(
    present: bool,
    subject: NounPhrase,
    adverb: Adjunct | None,
    _: None,
    obj: Adjunct | None,
    rest: Adjunct | None,
) -> Program:
    return _what_was_done(adjusted(Act("do", subject, present=present), adverb, obj, rest))


rule("Auxiliary", "$do", "$have", "was|were")(lambda: False)
rule("Auxiliary", "is|are")(lambda: True)
rule("Happened", "$have? happened|occurred", "happens|occurs", "took place", "was going on")(lambda: False)
rule("Happened", "came|comes", cost=3)(lambda: False)
rule("Happened", "$be done|performed", "was happening")(lambda: False)
rule("Happened", "is happening", "is going on")(lambda: True)


rule("Question", "what $have? just happened")(lambda: _what_was_done(Act("do", ordinal=-1)))


@rule("Question", "what Happened DoneTo? Adjuncts?", cost=-1)
def what_happened(present: bool, obj: Adjunct | None, rest: Adjunct | None) -> Program:
    return _what_was_done(adjusted(Act("do", present=present), obj, rest))


@rule("Question", "$what $act Adverb? Happened DoneTo? Adjuncts?", cost=-1)
def which_action(adverb: Adjunct | None, present: bool, obj: Adjunct | None, rest: Adjunct | None) -> Program:
    return _what_was_done(adjusted(Act("do", present=present), adverb, obj, rest), single=True, verbs=True)


rule("Question", "$what $act $be Adverb? done|performed|taken|applied|executed DoneTo? Adjuncts?", cost=-1)(
    lambda adverb, obj, rest: which_action(adverb, False, obj, rest)
)
rule("Question", "$what $act Adverb? required|requires|involved|involves|used|uses Np Adjuncts?", cost=-1)(
    lambda adverb, phrase, rest: which_action(adverb, False, role("with", phrase), rest)
)
rule("Question", "$what $act $be most? repeated DoneTo? Adjuncts?", cost=-1)(
    lambda obj, rest: which_action(lambda act: act._replace(quantifier="usually"), False, obj, rest)
)


@rule("Question", "$what $act $do Np Adverb? Doing DoneTo? Adjuncts?", cost=-1)
def which_action_of(
    who: NounPhrase, adverb: Adjunct | None, _: None, obj: Adjunct | None, rest: Adjunct | None
) -> Program:
    return _what_was_done(adjusted(Act("do", who), adverb, obj, rest), single=True, verbs=True)


@rule("Question", "$what $act Adverb? $alternated with Event Adjuncts?", cost=-1)
def what_alternated(adverb: Adjunct | None, event: Act, rest: Adjunct | None) -> Program:
    act = adjusted(Act("do", quantifier="usually"), adverb, timed_by("between", event, event), rest)
    return _what_was_done(act)


rule("Bounds", "began|begins|started|starts|opened|initiated|initiates")(lambda: 1)
rule("Bounds", "ended|ends|completed|completes|concluded|concludes|finished|finishes|finalized")(lambda: -1)


rule("Question", "$what $act Bounds $the $whole? $story", cost=-1)(
    lambda place: _what_was_done(Act("do", ordinal=place), single=True, verbs=True)
)
rule("Follows", "follows|followed")(lambda: "after")
rule("Follows", "precedes|preceded")(lambda: "before")


@rule("Question", "$what $act? Adverb? $exactly? Follows $exactly? after? Event", cost=-1)
def what_followed(adverb: Adjunct | None, order: str, event: Act) -> Program:
    act = adjusted(Act("do"), adverb, timed_by(order, event, adjacent=True))
    return _what_was_done(act, single=True, verbs=True)


rule("Rank", "Ordinal")(lambda place: lambda act: act._replace(ordinal=place))
rule("Rank", "Lasting")(lambda op: lambda act: act._replace(lasting=op))
rule("Rank", "most $common")(lambda: lambda act: act._replace(quantifier="usually"))
rule("Rank", "next")(lambda: lambda act: act)
rule("Doer", "$that? Np did|performed", "of Np")(lambda who: lambda act: act._replace(subject=who))
rule("Whose", "Owner s")(lambda who: lambda act: act._replace(subject=who))
rule("Whose", "his|her|their")(lambda: lambda act: act._replace(subject=NounPhrase(THEY)))
rule("Doer", "$that? $be? done|performed|applied|executed", "$that? $occurred", "to happen")(
    lambda: lambda act: act
)


@rule("Deed", "the Rank $act Doer? DoneTo? Adjuncts?")
@rule("Deed", "the Rank Handed $act Doer? DoneTo? Adjuncts?")
@rule("Deed", "the Rank $act taken DoneTo? Adjuncts?", "Whose Rank $act DoneTo? Adjuncts?")
@rule("Doings", "the Rank thing Doer DoneTo? Adjuncts?")
def deed(*adjuncts: Adjunct | None) -> Act:
    return adjusted(Act("do"), *adjuncts)


@rule("Question", "$what $be Deed", cost=-1)
def which_deed(act: Act) -> Program:
    return _what_was_done(act, single=True, verbs=not act.lasting and not act.subject)


rule("Question", "$what $act? took|lasted Lasting", cost=-1)(lambda op: _what_was_done(Act("do", lasting=op)))


rule("Question", "$what $be Doings", cost=-1)(lambda act: act.asked(single=True))
alias("AnyDeed", "Deed", "Doings")


@rule("Question", "$be AnyDeed the same as AnyDeed")
def same_verbs(one: Act, other: Act) -> Program:
    return call("same_words", *(call("verbs", act.asked(single=True)) for act in (one, other)))


@rule("Question", "$be AnyDeed Event", "$be AnyDeed the same as Event")
def same_deed(one: Act, other: Act) -> Program:
    return call("happened", call("both_events", one.asked(single=True), other.asked(single=True)))


@rule("Question", "what $have? changed Adjuncts?", "what is new|different Adjuncts?", cost=-1)
def what_changed(adjuncts: Adjunct | None) -> Program:
    act = adjusted(Act("do"), adjuncts)
    return act.events().replace(call("events", "do", ANYTHING, ANYTHING), call("changes"))


# A choice in a multiple-choice question about actions: "Put down the cup.", "Sat on."
alias("ActionChoice", "AnyPhrase", "Clause")
rule("ActionChoice", "BaseVerb Preposition", "PastVerb Preposition", "IngVerb Preposition", cost=1)(
    lambda verb, preposition: Act(f"{verb} {preposition}")
)


def _empty_handed(who: NounPhrase) -> Act:
    return Act("hold", who, NounPhrase(EVERY_THING), present=True, negated=True)


rule(
    "Inverted",
    "are|is Owner s hand|hands empty|free",
    "does|do Simple have empty hands",
    cost=-6,
    reserves=False,
)(_empty_handed)
rule("Predicate", "has|have got? empty hands", "has|have nothing in their|his|her hand|hands", cost=-4)(
    lambda: _empty_handed(NounPhrase(ANY_PERSON))._replace(subject=None)
)
rule("Question", "whose hands are empty|free", reserves=False)(
    lambda: _empty_handed(NounPhrase(ANY_PERSON))._replace(subject=None).which(ANY_PERSON, as_subject=True)
)
rule("Question", "$how_many ActionWord did|has|have Np $performed Adjuncts?", cost=-2)(
    lambda verb, who, rest: call("times", adjusted(Act(verb, who), rest).events())
)


@rule("Question", "Wh took|takes Lasting to BaseGap Options?", cost=-3)
def _which_took_longest(noun: Nominal, op: str, act: Act, options: NounPhrase | None) -> Program:
    return act._replace(lasting=op).which(options.any if options else noun.things(), as_subject=False)


@rule("Question", "did|has Simple BaseVerb|PastVerb More Nominal Particle? than Simple", cost=-1)
def _did_more_than(
    one: NounPhrase, verb: str, op: str, noun: Nominal, particle: str | None, other: NounPhrase
) -> Program:
    acts = (Act(with_particle(verb, particle), doer) for doer in (one, other))
    return call(op, *(call("count", act.which(noun.things(), as_subject=False)) for act in acts))
