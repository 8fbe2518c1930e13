"""What can be said of a thing: "red", "left of the box", "the same size as the cup", "that they took"."""

from dataclasses import replace
from functools import partial, reduce

from ns_reasoner_ros.language.acts import Act
from ns_reasoner_ros.language.chart import alias, rule
from ns_reasoner_ros.language.meanings import EVERY_THING, OTHERS, UNCHANGED, Filter, NounPhrase
from ns_reasoner_ros.language.phrases import Noun
from ns_reasoner_ros.reasoning.program import Argument, Program, call
from ns_reasoner_ros.reasoning.words import APPEARANCE

_BEYOND_ALL = {
    "left of": "left",
    "right of": "right",
    "in front of": "front",
    "behind": "back",
    "above": "top",
}


def _by(op: str, *args: Argument, picks: bool = False, word: str = "") -> Filter:
    return Filter(lambda things: call(op, things, *args), picks, word)


@rule("Adjective", "Value", "Value $in_that_respect")
def value(meaning: tuple[str, str]) -> Filter:
    return replace(_by("having", *meaning, word=meaning[1]), key=meaning[0])


@rule("Adjective", "State", cost=1)
def state(word: str) -> Filter:
    return _by("in_state", word, word=word)


@rule("Adjective", "Shaped shaped?")
def shaped(noun: str) -> Filter:
    kind = call("things", noun)
    return Filter(lambda things: kind if things == EVERY_THING else call("both", things, kind), word=noun)


rule("Adjective", "Noun shaped")(lambda noun: shaped(noun.word))


@rule("Adjective", "non Adjective")
@rule("Property", "not Plain")
@rule("Predication", "$do not Having")
def negation(inner: Filter) -> Filter:
    if inner.alike_in:
        return replace(inner, apply=lambda things: call("without", things, inner.apply(things)), negated=True)
    return Filter(lambda things: call("without", things, inner.apply(things)), inner.picks)


@rule("Adjectives", "Adjective Adjectives")
@rule("Property", "both? Plain and|but Property", cost=1)
@rule("Predication", "Statement and|but Predication", cost=1)
def conjunction(one: Filter, other: Filter) -> Filter:
    return Filter(lambda things: other.apply(one.apply(things)), one.picks or other.picks)


@rule("Plain", "either? Adjectives or Adjectives", "either? Place or Place", cost=0.5)
@rule("Modifier", "Adjective or Adjective", cost=2)
@rule("Predication", "Statement or Predication", cost=3)
def disjunction(one: Filter, other: Filter) -> Filter:
    return Filter(lambda things: call("either", one.apply(things), other.apply(things)))


@rule("Property", "neither Plain nor Plain")
def neither(one: Filter, other: Filter) -> Filter:
    return negation(disjunction(one, other))


alias("Adjectives", "Adjective")


@rule("Extreme", "Superlative sized?")
@rule("Extreme", "Comparative", "Side", cost=1)
@rule(
    "Farthest", "the? farthest|furthest|most|closest|nearest to|in|on|at|toward|towards? the? Side InScene?"
)
@rule("Farthest", "to|on|in|at the far|very|extreme|farthest|furthest Side InScene?")
@rule("Farthest", "the? Superlative InScene?", "in|on the Superlative position|side", cost=1.5)
@rule("Farthest", "all the way to|on|in|at the Side")
def extreme(quality: str, _: None = None) -> Filter:
    return _by("extreme", quality, picks=True)


@rule("Extreme", "Ordinal Superlative", cost=-0.5)
@rule("Farthest", "the? Ordinal from the Side")
def ranked(place: int, quality: str) -> Filter:
    return _by("ranked", quality, place, picks=True)


rule("Farthest", "the? $nearest $viewer", cost=-1)(lambda: extreme("front"))
rule("Farthest", "the? $farthest_from $viewer", cost=-1)(lambda: extreme("back"))
alias("InScene", "in|of|on|within $the $scene", "in this", cost=-0.5)
alias("Place", "Farthest")


@rule("Place", "in|on|at|to|toward|towards the? Side half? InScene?", cost=0.5)
def region(side: str, _: None) -> Filter:
    return _by("region", side, picks=True)


@rule("Place", "$exactly? Relation Anchor")
def related(relation: str, anchor: NounPhrase) -> Filter:
    if anchor.things == OTHERS and relation in _BEYOND_ALL:
        return extreme(_BEYOND_ALL[relation])
    relation = "on" if relation == "in" and anchor.is_seat else relation  # "In the armchair".
    return _by("relate_all" if anchor.quantifier == "all" else "relate", relation, anchor.one)


rule("Place", "by Anchor", cost=3)(lambda anchor: related("near", anchor))
rule("Place", "the? $nearest Simple")(lambda anchor: _by("nearest", anchor.one, picks=True))
rule("Place", "the? $farthest_from Simple")(lambda anchor: _by("farthest", anchor.one, picks=True))


@rule("Place", "$exactly? in? between Simple and Simple", "in the middle of Simple and Simple")
@rule("Place", "$exactly? in? between Simple", "in the middle of Simple", cost=1)
def between(one: NounPhrase, other: NounPhrase | None = None) -> Filter:
    return _by("in_between", one.one, other.one) if other else _by("in_between", one.things, one.things)


@rule("Place", "the? farthest|furthest Relation Simple", cost=-1)
def farthest_that_way(relation: str, anchor: NounPhrase) -> Filter:
    return conjunction(related(relation, anchor), _by("farthest", anchor.one, picks=True))


@rule("Place", "Relation and Relation Anchor")
def related_twice(one: str, other: str, anchor: NounPhrase) -> Filter:
    return conjunction(related(one, anchor), related(other, anchor))


@rule("Detail", "$besides Simple", cost=0.5)
def other_than(excluded: NounPhrase) -> Filter:
    return _by("without", excluded.any)


rule("Plain", "a Key other than Adjective", "any Key but Adjective")(lambda _, said: negation(said))


@rule("Place", "Comparative than|then Anchor")
def exceeding(quality: str, other: NounPhrase) -> Filter:
    return extreme(quality) if other.things == OTHERS else _by("exceeding", quality, other.one)


rule("Place", "closer|nearer to $viewer than Anchor")(lambda other: exceeding("front", other))
rule("Place", "farther|further away? from $viewer than Anchor")(lambda other: exceeding("back", other))
rule("Keys", "Key")(lambda key: (key,))
rule("Keys", "Key and? the? same? Keys", cost=0.5)(lambda key, rest: (key, *rest))


def _compared(op: str, keys: tuple[str, ...], other: NounPhrase | None) -> Filter:
    among_themselves = other is None or other.things == OTHERS

    def apply(things: Program) -> Program:
        anchor = things if other is None or among_themselves else other.one
        if op == "same":
            return call(op, things, " and ".join(keys), anchor)
        return reduce(lambda found, key: call(op, found, key, anchor), keys, things)

    return Filter(apply, among_themselves, op, () if other else keys)


@rule("Likeness", "the? $same Keys as|to|with Anchor", "the? $same in Keys as|to Anchor")
@rule("Having", "share|shares|sharing a|the|its|their? Keys with Anchor", "$matches the Keys of Anchor")
@rule("Having", "$matches in Keys", "share|shares|sharing a Keys", cost=1)
@rule("Likeness", "the|a? $same Keys", "the? $same Keys as each other", cost=1)
def same(keys: tuple[str, ...], other: NounPhrase | None = None) -> Filter:
    return _compared("same", keys, other)


@rule("Likeness", "a? different Keys from|than|to Anchor", "different in Keys from|than|to Anchor")
@rule("Likeness", "a? different|unique Keys", cost=1)
def different(keys: tuple[str, ...], other: NounPhrase | None = None) -> Filter:
    return _compared("different", keys, other)


rule("Having", "$matches Anchor in Keys")(lambda other, keys: same(keys, other))
rule("Plain", "$alike", "exactly? the same", cost=0.5)(lambda: same((APPEARANCE,)))
rule("Plain", "identical to Anchor")(lambda other: same((APPEARANCE,), other))
rule("Modifier", "$alike")(lambda: same((APPEARANCE,)))
rule("Plain", "$gone", cost=-0.5)(lambda: _by("gone"))
rule("Plain", "clear|bare", cost=3, reserves=False)(lambda: _by("empty"))
rule("Plain", "empty", cost=2)(lambda: _by("empty"))
rule("Statement", "$have? $vanished", cost=-0.5)(lambda: _by("gone"))
rule("Plain", "as big|large|small|tall as Anchor")(lambda other: same(("size",), other))


@rule("Plain", "Np", cost=1)
def identified(phrase: NounPhrase) -> Filter:
    if phrase.quantifier == "no":
        return _by("without", phrase.things)
    word = str(phrase.things.args[0]) if phrase.things.op == "things" else ""
    return replace(_by("both", phrase.any, word=word), kind=bool(word) and not phrase.definite)


@rule("Plain", "in the shape of a|an Noun", "shaped like a|an Noun")
def in_the_shape_of(noun: Noun) -> Filter:
    return shaped(noun.word)


@rule("Plain", "Adjectives in Key", "the Key Adjectives")
@rule("Having", "$shares a|an? Adjectives Key")
def with_its_key(one: Filter | str, other: Filter | str) -> Filter:
    return one if isinstance(one, Filter) else other if isinstance(other, Filter) else UNCHANGED


alias("Plain", "Adjectives", "$located? Place", "of? Likeness", "$made_of Likeness", "$made_of Adjectives")
alias("Plain", "$made_of a? Adjectives material")
rule("Plain", "$in_sight", "InScene", "$in_sight InScene")(lambda _=None: UNCHANGED)
alias("Plain", "back|out|up|down|over Place", cost=3)
alias("Detail", "still|currently|now Place", cost=2)
rule("Plain", "out of Simple", "outside of? Simple", cost=2, reserves=False)(
    lambda place: negation(related("in", place))
)


def _posed(posture: str, place: Filter) -> Filter:
    """A cup that is "lying on" the floor is merely on it. Of a person, the posture is asked too."""

    def apply(things: Program) -> Program:
        found = place.apply(things)
        if found.op != "relate" or not NounPhrase(things).may_have_a_posture:
            return found
        relation, anchor = found.args[1], found.child(2)
        is_on = relation == "on" or (relation == "in" and NounPhrase(anchor).is_seat)
        return call("relate", found.child(), f"{posture} on", anchor) if is_on else found

    return replace(place, apply=apply)


for _posture in ("sitting", "lying", "standing"):
    rule("Plain", f"{_posture} Place", cost=-0.01)(partial(_posed, _posture))
    rule("Detail", f"{_posture} Place", cost=0.99)(partial(_posed, _posture))

alias("Property", "Plain")
alias("Property", "still|currently|already|now Plain", cost=1)
alias("Having", "$shares Likeness")

alias("Statement", "$be also|both|all|currently|now|still? Property", "Having")
alias("Statement", "look|looks|seem|seems|appear|appears Adjectives", "seems|appears to be Property")
alias("Predication", "Statement")
alias("Statement", "lie|lies|lay|sits|stands|rests|appear|appears Place")
rule("Statement", "$appear InScene?")(lambda _: UNCHANGED)

alias("Detail", "$located? Place", "Having", "$made_of Likeness", "$made_of Adjectives", cost=1)
alias("Detail", "$that Predication", cost=1)
alias("Detail", "Likeness", cost=3)
alias("Statement", "$be $in_sight $that Predication", "$be there $that Predication")
rule("Detail", "$in_sight", "InScene", cost=0.5)(lambda _=None: UNCHANGED)


@rule("Statement", "Predicate", cost=0.5)
@rule("Detail", "Passive", "IngPhrase", cost=2)
@rule("Detail", "to be Passive", "to BasePhrase", cost=3)
def doing(act: Act) -> Filter:
    return Filter(lambda things: act.which(things, as_subject=True))


rule("Modifier", "Participle", cost=4.5)(lambda verb: doing(Act(verb, passive=True)))
rule("Modifier", "Adverb PastVerb", cost=3)(lambda adverb, verb: doing(adverb(Act(verb, passive=True))))


@rule("Detail", "$that ClauseWithGap", cost=1.5)
@rule("Detail", "ClauseWithGap", cost=2.1)
def done_to(act: Act) -> Filter:
    return Filter(lambda things: act.which(things, as_subject=False))


rule("Plain", "empty handed", reserves=False)(
    lambda: doing(Act("hold", object=NounPhrase(EVERY_THING), present=True, negated=True))
)
