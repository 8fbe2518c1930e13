"""Questions about where something is, was or went, and about the state that it was left in."""

from ns_reasoner_ros.language.acts import Act, Adjunct
from ns_reasoner_ros.language.chart import alias, rule
from ns_reasoner_ros.language.grammar.adjuncts import adjusted
from ns_reasoner_ros.language.grammar.descriptions import related
from ns_reasoner_ros.language.grammar.noun_phrases import Nominal
from ns_reasoner_ros.language.grammar.occasions import timed_by
from ns_reasoner_ros.language.grammar.scene_questions import is_it
from ns_reasoner_ros.language.meanings import ANY_PERSON, EVERY_THING, NounPhrase, compare
from ns_reasoner_ros.reasoning.program import Program, call
from ns_reasoner_ros.reasoning.values import NotUnderstoodError
from ns_reasoner_ros.reasoning.words import BE, verb_entry, word_meanings

_TO_A_PLACE = {"go": "go to", "go to": "go to", "sit": "sit on", "lie": "lie on"}


def _where(name: str, act: Act) -> Program:
    return call("presumed", call("fillers", act.asked(single=True), name, EVERY_THING))


@rule("Question", "where Inverted to?", cost=1)
@rule("Indirect", "where Clause", cost=1)
def where_to(act: Act) -> Program:
    if (
        act.verb in ("go", "go to", "get to")
        and act.subject
        and not (act.subject.may_be_someone or act.object)
    ):
        act = act._replace(verb="send", subject=None, object=act.subject, ordinal=act.ordinal or -1)
    elif act.verb in _TO_A_PLACE and not act.object:
        return call(
            "presumed",
            act._replace(verb=_TO_A_PLACE[act.verb]).which(EVERY_THING, as_subject=False, single=True),
        )
    if act.verb == "find" and act.object:
        return _where("from", act._replace(verb="take"))
    return _where("place", act._replace(verb="put down") if act.verb == "leave" and act.object else act)


rule("Question", "where Inverted from", "where Inverted out of", "from where Inverted")(
    lambda act: _where("from", act)
)


@rule("Question", "where did Np use|used to be", "where did Np start out|off?", cost=-1)
@rule(
    "Question",
    "where did Np come from",
    "where did Np come out of",
    "where $be Np $at_first kept|stored?",
    cost=-3,
    reserves=False,
)
@rule(
    "Question", "what|where $be the initial|original|first|starting location|position|source of Np", cost=-2
)
def origin(phrase: NounPhrase) -> Program:
    if phrase.may_have_a_posture:
        return call("at", 0, call("last_place", phrase.any))
    return _where("from", Act("take", object=phrase, ordinal=1))


@rule("Question", "what|where $be the Ordinal? $destination of|for Simple Adjuncts?", cost=-1)
def destination(place: int | None, phrase: NounPhrase, adjuncts: Adjunct | None = None) -> Program:
    return _where("place", adjusted(Act("put down", object=phrase, ordinal=place), adjuncts))


rule("Question", "Wh $be the Ordinal? $destination of|for Occurrence", cost=-1)(
    lambda noun, place, work: call(
        "presumed",
        call("fillers", work._replace(ordinal=place or work.ordinal).events(), "place", noun.things()),
    )
)
rule("Question", "what|where $be the Ordinal $destination Adjuncts?", cost=-1)(
    lambda place, adjuncts: destination(place, NounPhrase(EVERY_THING), adjuncts)
)
rule("Question", "what $be the Ordinal location|position|place of Simple", cost=-1)(destination)
rule("Question", "where did Np end up Adjuncts?", cost=-1)(lambda *parts: destination(-1, *parts))

alias(
    "Seen",
    "$be Np last? seen last?",
    "did you|we last? see Np last?",
    "$be Np last here|there|present|visible",
)
rule("Question", "where Seen", cost=-2)(lambda phrase: call("last_place", phrase.any))
rule("Question", "when Seen", cost=-2)(lambda phrase: call("last_seen", phrase.any))
rule("Question", "how long ago Seen", "for? how long $have Np been $gone", cost=-2)(
    lambda phrase: call("difference", call("last_seen", phrase.any), call("now"))
)
rule("Question", "$have|did Np $vanished", "$have Np gone", cost=-1)(
    lambda phrase: call("exists", call("gone", phrase.any))
)


@rule(
    "Question",
    "where is|are|has|have Np Strayed",
    "where is|are Np at|hiding|kept|stored|parked",
    cost=-3,
    reserves=False,
)
@rule(
    "Question",
    "where do we|you keep|store Np",
    "what is the present location|position of Np",
    cost=-2,
    reserves=False,
)
@rule("Question", "where is|are Np now|located?", "what is the current? location|position of Np")
@rule("Question", "where can|do|would|could|might|will i|we find Np", "whereabouts is|are Np")
@rule("Question", "in|at $what place|location|spot is|are Np", cost=-1)
@rule("Indirect", "where Np is|are now?")
def where_now(phrase: NounPhrase, _: None = None) -> Program:
    return call("places" if phrase.plural else "place", phrase.any)


alias("Strayed", "got|gone|wandered|disappeared off? to", "gone", "ended up", "been left", reserves=False)


@rule("Question", "where|whereabouts was|were Np")
@rule("Indirect", "where Np was|were")
def where_last(phrase: NounPhrase) -> Program:
    return call("last_place", phrase.any)


@rule("Question", "where was|were Np Order Event")
def where_then(phrase: NounPhrase, order: str, event: Act) -> Program:
    on, inside = (Act(verb, phrase, NounPhrase(EVERY_THING)) for verb in ("be on", "be in"))
    anywhere = call("either_event", on.events(), inside.events())
    return call("objects", timed_by(order, event)(on).asked(single=True).replace(on.events(), anywhere))


rule("Question", "what $be the state|status of Simple", "what state $be Simple in", cost=0.5)(
    lambda phrase: call("state_of", phrase.one)
)


def _left(phrase: NounPhrase, state: str) -> Program:
    return call("in_state", call("present", phrase.any), state)


@rule("Question", "who left Simple State")
def who_left_it(phrase: NounPhrase, state: str) -> Program:
    verb = next((verb for verb, entry in word_meanings().verbs.items() if entry.leaves == state), None)
    if verb is None:
        raise NotUnderstoodError(f'I know of no action that leaves something "{state}"')
    return Act(verb, object=NounPhrase(_left(phrase, state)), ordinal=-1).which(ANY_PERSON, as_subject=True)


rule("Question", "Wh Be left State", cost=-1)(lambda noun, _, state: _left(NounPhrase(noun.things()), state))
rule("Question", "$be Simple left State", "$have Simple been left State", cost=-1)(
    lambda phrase, state: call("exists", _left(phrase, state))
)


@rule("Question", "did Simple leave Simple State", "$have Simple left Simple State")
def did_they_leave_it(who: NounPhrase, phrase: NounPhrase, state: str) -> Program:
    return call("exists", call("both", who.any, who_left_it(phrase, state)))


@rule("Question", "$be Simple left State for Bound? Seconds", cost=-3)
def left_for(phrase: NounPhrase, state: str, bound: str | None, seconds: float) -> Program:
    spell = call("longest", Act(BE + state, phrase).events())
    return compare(bound or "at least", call("duration", spell), seconds)


@rule("Question", "did Simple forget|fail|neglect to BasePhrase")
def forgot(who: NounPhrase, act: Act) -> Program:
    """Whoever closed it once, opened it again and went away has forgotten to close it."""
    state = word_meanings().states.get(verb_entry(act.verb).leaves or "")
    if state and state.opposite in ("open", "on") and act.object and act == Act(act.verb, object=act.object):
        return did_they_leave_it(who, act.object, str(state.opposite))
    return act.said_of(who)._replace(negated=True).truth()


@rule("Question", "$do Np contain Np", cost=2)
def contains(container: NounPhrase, contents: NounPhrase) -> Program:
    return is_it(contents, related("in", container))


rule("Sentence", "Lead? Wh was|were Place $at_first", cost=-2)(
    lambda _, noun, place: call("at", 0, noun.things(place))
)
rule("Question", "Wh $do Np contain", cost=2)(lambda noun, container: noun.things(related("in", container)))


@rule("Question", "$do Np have Np Relation it|them", "$have Np got Np Relation it|them", cost=-2)
def has_in_it(container: NounPhrase, contents: NounPhrase, relation: str) -> Program:
    return is_it(contents, related(relation, container))


@rule("Question", "Wh has|have got? Np Relation it|them", "Wh has|have|s got Np Relation", cost=-2)
def which_has_in_it(noun: Nominal, contents: NounPhrase, relation: str) -> Program:
    return Act(BE + relation, contents, present=True).which(noun.things(), as_subject=False)


def _count_in(noun: Nominal, container: Program) -> Program:
    return call(
        "count", call("either", *(call("relate", noun.things(), link, container) for link in ("in", "on")))
    )


@rule("Question", "does Simple have|hold|contain Comparison Nominal than Simple", cost=-2)
def _holds_more(one: NounPhrase, op: str, noun: Nominal, other: NounPhrase) -> Program:
    if one.may_be_someone:
        counts = (
            call("count", Act("have", who, present=True).which(noun.things(), as_subject=False))
            for who in (one, other)
        )
        return call(op, *counts)
    return call(op, _count_in(noun, one.one), _count_in(noun, other.one))


@rule(
    "Question",
    "Wh has|holds|contains the? more|most Nominal in|on? it?",
    "Wh is holding|carrying the? more|most Nominal",
    cost=-2,
    reserves=False,
)
def _which_holds_most(containers: Nominal, noun: Nominal) -> Program:
    contents = NounPhrase(noun.things())
    if containers.head == ANY_PERSON:
        return call(
            "most_often",
            Act("hold", object=contents, present=True).which(containers.things(), as_subject=True),
        )
    within = (
        Act(BE + link, contents, NounPhrase(containers.things()), present=True).events()
        for link in ("in", "on")
    )
    return call(
        "most_often", call("both", call("objects", call("either_event", *within)), containers.things())
    )


@rule("Question", "$be Np in|at the same place|spot|location as Np", cost=-4, reserves=False)
def in_the_same_place(one: NounPhrase, other: NounPhrase) -> Program:
    return call("same_words", call("place", one.any), call("place", other.any))


rule("Question", "$be Simple and Simple in|at the same place|spot|location", cost=-4, reserves=False)(
    in_the_same_place
)
