"""Clauses in every tense and voice, whole or with a gap where the thing asked about belongs."""

from functools import partial

from ns_reasoner_ros.language.acts import Act, Adjunct, Timing
from ns_reasoner_ros.language.chart import alias, rule
from ns_reasoner_ros.language.grammar.adjuncts import adjusted, role
from ns_reasoner_ros.language.meanings import ANYTHING, IT, THE_ROBOT, THEY, NounPhrase
from ns_reasoner_ros.reasoning.values import NotUnderstoodError
from ns_reasoner_ros.reasoning.words import BE, verb_entry
from ns_reasoner_ros.world.facts import PRESENT


def with_particle(verb: str, particle: str | None) -> str:
    """A verb with its particle if it has one: "take out"."""
    return f"{verb} {particle}" if particle else verb


def _intransitive(verb: str, adjuncts: Adjunct | None) -> Act:
    return adjusted(Act(verb), adjuncts)


def _transitive(verb: str, obj: NounPhrase, particle: str | None, adjuncts: Adjunct | None) -> Act:
    if particle == "in" and verb_entry(verb) is verb_entry("put"):
        return adjusted(Act(verb, object=obj, roles=(("in", NounPhrase(ANYTHING)),)), adjuncts)
    return adjusted(Act(with_particle(verb, particle), object=obj), adjuncts)


def _prepositional(verb: str, preposition: str, obj: NounPhrase, adjuncts: Adjunct | None) -> Act:
    if preposition == "with" and obj.is_body_part:
        return adjusted(Act(verb, roles=((preposition, obj),)), adjuncts)
    return adjusted(Act(f"{verb} {preposition}", object=obj), adjuncts)


def _stranding(
    verb: str, obj: NounPhrase | None, particle: str | None, preposition: str, rest: Adjunct | None
) -> Act:
    return adjusted(Act(with_particle(verb, particle), object=obj, stranded=preposition), rest)


def _ditransitive(verb: str, recipient: NounPhrase, obj: NounPhrase | None, adjuncts: Adjunct | None) -> Act:
    if verb_entry(verb).scope:
        raise NotUnderstoodError(f'"{verb}" has two objects')
    return adjusted(Act(verb, object=obj, roles=(("to", recipient),)), adjuncts)


def _with_adverb(adverb: Adjunct, act: Act) -> Act:
    return adverb(act)


for form in ("Base", "Past", "Ing"):
    alias(f"{form}Verb", f"{form}Word")
    rule(f"{form}Verb", f"{form}Word Particle", cost=1.5)(with_particle)
    rule(f"{form}Phrase", f"{form}Verb Adjuncts?")(_intransitive)
    rule(f"{form}Phrase", f"{form}Verb Np Particle? Adjuncts?")(_transitive)
    rule(f"{form}Phrase", f"{form}Verb Preposition Np Adjuncts?", cost=0.1)(_prepositional)
    rule(f"{form}Phrase", f"{form}Word Owner Np Adjuncts?", cost=6)(_ditransitive)
    rule(f"{form}Phrase", f"Adverb {form}Phrase")(_with_adverb)
    rule(f"{form}Gap", f"{form}Verb Adjuncts?")(_intransitive)
    rule(f"{form}Gap", f"{form}Verb Np? Particle? Preposition Adjuncts?", cost=0.5)(_stranding)
    rule(f"{form}Gap", f"{form}Word Owner Adjuncts?", cost=7)(
        lambda verb, recipient, rest: _ditransitive(verb, recipient, None, rest)
    )
    rule(f"{form}Gap", f"Adverb {form}Gap")(_with_adverb)

alias("BasePhrase", "start|begin to BasePhrase", "start|begin IngPhrase")
alias("PastPhrase", "started|began|begun to BasePhrase", "started|began|begun IngPhrase")
alias("IngPhrase", "starting|beginning to BasePhrase")


@rule("BasePhrase", "perform|do Occurrence Adjuncts?", "carry out Occurrence Adjuncts?", cost=1)
@rule("PastPhrase", "performed|did|done Occurrence Adjuncts?", "carried out Occurrence Adjuncts?", cost=1)
def performing(act: Act, adjuncts: Adjunct | None) -> Act:
    return adjusted(act._replace(passive=False, quantifier=""), adjuncts)


@rule("Predicate", "is PastVerb Np Particle? Adjuncts?", cost=4)
def shortened_has(verb: str, obj: NounPhrase, particle: str | None, adjuncts: Adjunct | None) -> Act:
    """ "Who's used it" is spelt out as "who is"."""
    return _transitive(verb, obj, particle, adjuncts)


@rule("Predicate", "has|have|is still? got Np Adjuncts?", cost=-1)
def has_got(obj: NounPhrase | None, adjuncts: Adjunct | None) -> Act:
    return adjusted(Act("have", object=obj, present=True), adjuncts)


rule("Inverted", "has|have Np still? got Np Adjuncts?", cost=-1)(
    lambda who, *rest: has_got(*rest).said_of(who)
)
rule("InvertedWithGap", "has|have Np still? got Adjuncts?", cost=-1)(
    lambda who, thing: has_got(None, thing).said_of(who)
)


@rule("Passive", "PastVerb Adjuncts?")
def passive(verb: str, adjuncts: Adjunct | None) -> Act:
    return adjusted(Act(verb, passive=True), adjuncts)


rule("Passive", "Adverb Passive")(_with_adverb)


@rule("Passive", "given|handed|passed Np Adjuncts?", cost=1)
def was_given(obj: NounPhrase | None, adjuncts: Adjunct | None) -> Act:
    """In "Ben was given the book", the subject is who received it."""
    return adjusted(Act("receive", object=obj), adjuncts)


rule("BeingWithGap", "given|handed|passed Adjuncts?")(lambda adjuncts: was_given(None, adjuncts))


@rule("Passive", "PastVerb and|but Passive", cost=0.5)
def both_passives(verb: str, other: Act) -> Act:
    return Act(verb, passive=True, timings=other.timings, also=other)


@rule("Passive", "PastVerb Adjuncts? and? $then Passive", cost=-0.5)
def one_then_another(verb: str, adjuncts: Adjunct | None, other: Act) -> Act:
    earlier = Timing("after", (passive(verb, adjuncts).said_of(NounPhrase(IT)),))
    return other._replace(timings=(earlier, *other.timings))


rule("Passive", "PastVerb When and PastVerb afterwards|afterward|later", cost=-0.5)(
    lambda verb, when, other: one_then_another(verb, when, passive(other, None))
)


@rule("Predicate", "$receives Occurrence Adjuncts?", "required|requires|needed|needs Occurrence Adjuncts?")
@rule("Predicate", "$be the focus|target|subject of Occurrence Adjuncts?")
@rule("BasePhrase", "undergo|receive Occurrence Adjuncts?", "go through Occurrence Adjuncts?")
@rule("BasePhrase", "enter Occurrence Adjuncts?", cost=2)
def undergone(act: Act, adjuncts: Adjunct | None) -> Act:
    if act.object:
        act = act._replace(stranded="to")
    return adjusted(act, adjuncts)


rule("Predicate", "$receives Np Adjuncts?", cost=1)(
    lambda thing, rest: undergone(Act("do", object=thing, passive=True), rest)
)


@rule("Predicate", "$stayed Adverb? in Np Adjuncts?", cost=1)
def stayed_in(adverb: Adjunct | None, place: NounPhrase, adjuncts: Adjunct | None) -> Act:
    held = role("with", place)(Act("hold", passive=True))
    return adjusted(held if place.is_body_part else Act(BE + "in", object=place), adverb, adjuncts)


@rule("Condition", "State Adjuncts?")
def in_a_state(state: str, adjuncts: Adjunct | None) -> Act:
    return adjusted(Act(BE + state), adjuncts)


rule("Being", "in use Adjuncts?", "put to use Adjuncts?", cost=-1)(lambda adjuncts: passive("use", adjuncts))
rule("Condition", "$in_sight Adjuncts?", "there|around Adjuncts?")(
    lambda adjuncts: in_a_state(PRESENT, adjuncts)
)


@rule("Condition", "Relation Np Adjuncts?")
def in_a_relation(relation: str, obj: NounPhrase, adjuncts: Adjunct | None) -> Act:
    return adjusted(Act(BE + relation, object=obj), adjuncts)


# What may follow a form of "be". A bare passive tells of the past even after "is".
rule("Being", "IngPhrase", "being Passive")(lambda act: act._replace(present=True))
rule("Being", "Condition", cost=2.5)(lambda act: act._replace(present=True))
rule("Being", "$still Condition", cost=2.6)(lambda act: act._replace(present=True))
rule("Being", "sat|seated Preposition Np Adjuncts?", cost=-1, reserves=False)(
    lambda *parts: _prepositional("sit", *parts)._replace(present=True)
)
alias("BasePhrase", "get Passive", cost=0.5)
alias("PastPhrase", "stayed|remained Condition", cost=3, reserves=False)
alias("BasePhrase", "stay|remain Condition", "remember|manage to BasePhrase")
rule("BaseGap", "give|hand|pass Owner Adjuncts?", cost=-1)(
    lambda to, rest: _ditransitive("give", to, None, rest)
)
rule("Being", "Passive")(lambda act: act._replace(present=verb_entry(act.verb).lasting and not act.timings))


def _after_be(tense: str, act: Act) -> Act:
    """ "Is the box closed" asks for its state, and "was it closed" for the action."""
    leaves = verb_entry(act.verb).leaves
    if tense == "present" and leaves and act == Act(act.verb, passive=True):
        return Act(BE + leaves, present=True)
    if tense == "present" and len(act.roles) == 1 and act == Act("leave", roles=act.roles, passive=True):
        # What "is left in the box" is in it, whoever put it there.
        ((relation, place),) = act.roles
        return Act(BE + relation, object=place, present=True)
    if act.present and not act.object:
        act = act._replace(verb=verb_entry(act.verb).continuous or act.verb)
    return act._replace(present=act.present and tense == "present")


rule("Predicate", "Be Being")(_after_be)
alias("Predicate", "$have? PastPhrase")
rule("Predicate", "$have Adverb been Being")(lambda adverb, act: adverb(act._replace(present=False)))
rule("Predicate", "BasePhrase", cost=1)(lambda act: act.in_tense("present", progressive=False))
rule("Predicate", "Do BasePhrase")(lambda tense, act: act.in_tense(tense, progressive=False))
alias("Predicate", "get|gets|got Passive", cost=-0.1)
rule("Predicate", "Adverb get|gets|got Passive", cost=-0.1)(_with_adverb)


@rule("Clause", "Np Predicate")
def clause(subject: NounPhrase, act: Act) -> Act:
    return act.said_of(subject)


rule("ClauseWithGap", "Simple $have? PastGap")(clause)


@rule("ClauseWithGap", "Simple BaseGap", cost=1)
def present_with_gap(subject: NounPhrase, act: Act) -> Act:
    return clause(subject, act.in_tense("present", progressive=False))


rule("BeingWithGap", "IngGap")(lambda act: act._replace(present=True))
rule("BeingWithGap", "Adverb BeingWithGap", cost=0.5)(_with_adverb)
rule("BeingWithGap", "Relation Adjuncts?", cost=1)(
    lambda relation, rest: adjusted(Act(BE + relation, present=True), rest)
)
rule("Being", "seated|sat Adjuncts?", cost=-1, reserves=False)(
    lambda rest: adjusted(Act("sit", present=True), rest)
)
rule("Being", "left Condition", cost=-1)(lambda act: act._replace(present=False))
rule("BasePhrase", "change hands Adjuncts?", cost=-1, reserves=False)(partial(passive, "give"))
rule("PastPhrase", "changed hands Adjuncts?", cost=-1, reserves=False)(partial(passive, "give"))


@rule("BeingWithGap", "PastVerb Preposition Adjuncts?", cost=3)
def passive_with_gap(verb: str, preposition: str, adjuncts: Adjunct | None) -> Act:
    return adjusted(Act(verb, passive=True, stranded=preposition), adjuncts)


rule("ClauseWithGap", "Simple Be BeingWithGap")(
    lambda subject, tense, act: clause(subject, _after_be(tense, act))
)


@rule("Inverted", "Do not? Np BasePhrase")
@rule("InvertedWithGap", "Do Np BaseGap")
def asked_with_do(tense: str, subject: NounPhrase, act: Act) -> Act:
    is_anyone = subject.things == THE_ROBOT or (
        subject.plural and not subject.definite and not subject.may_be_someone
    )
    if tense == "present" and is_anyone and not verb_entry(act.verb).lasting:
        # "How long do you boil an egg?" and "What do pandas eat?"
        raise NotUnderstoodError("I know what was done here, but not what is done in general")
    return clause(subject, act.in_tense(tense, progressive=False))


rule("InvertedWithGap", "Do not Np BaseGap")(lambda *parts: asked_with_do(*parts)._replace(negated=True))


rule("Inverted", "Do either|any|one of them BasePhrase")(
    lambda tense, act: asked_with_do(tense, NounPhrase(THEY), act)
)


@rule("Inverted", "Be Np $still? in Owner s hand|hands", cost=-3)
def in_the_hand_of(tense: str, obj: NounPhrase, holder: NounPhrase) -> Act:
    return Act("hold", holder, obj, present=tense == "present")


rule("Inverted", "Be Np $still? in his|her|their hand|hands", cost=-3)(
    lambda tense, obj: in_the_hand_of(tense, obj, NounPhrase(THEY))
)


@rule("Inverted", "Be not? Np Being")
@rule("InvertedWithGap", "Be Np BeingWithGap")
def asked_with_be(tense: str, subject: NounPhrase, act: Act) -> Act:
    return clause(subject, _after_be(tense, act))


@rule("Inverted", "$have Np PastPhrase", "$have Np $still? been Being", "did Np get Passive")
@rule(
    "Inverted",
    "$did_you_see Np BasePhrase",
    "$did_you_see Np IngPhrase",
    "$did_you_see Np being? Passive",
    cost=1,
)
@rule("InvertedWithGap", "$have Np PastGap", "$have Np been BeingWithGap")
def asked_with_have(subject: NounPhrase, act: Act) -> Act:
    return clause(subject, act._replace(present=False))


@rule("Predicate", "required|requires|needed|involved Np Adjuncts?")
def needing(phrase: NounPhrase, rest: Adjunct | None) -> Act:
    """What "required both hands" was handled with them."""
    return adjusted(Act("handle", passive=True), role("with", phrase), rest)


@rule(
    "Predicate", "supplied|provided|supplies|provides Np Adjuncts?", "$be the source of Np Adjuncts?", cost=1
)
def supplied(phrase: NounPhrase, adjuncts: Adjunct | None) -> Act:
    return adjusted(Act("do", object=phrase, passive=True, stranded="from"), adjuncts)


@rule("BasePhrase", "keep|hold Np $steady Adjuncts?")
@rule("PastPhrase", "kept|held Np $steady Adjuncts?")
@rule("IngPhrase", "keeping|holding Np $steady Adjuncts?")
def kept_steady(obj: NounPhrase, adjuncts: Adjunct | None) -> Act:
    return _transitive("hold", obj, None, adjuncts)
