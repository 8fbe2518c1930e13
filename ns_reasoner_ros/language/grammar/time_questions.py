"""Questions about time: when, how long, how often, and which took longer."""

from collections.abc import Callable

from ns_reasoner_ros.language.acts import Act, pick
from ns_reasoner_ros.language.chart import alias, rule
from ns_reasoner_ros.language.grammar.occasions import timed_by
from ns_reasoner_ros.language.grammar.scene_questions import alternatives
from ns_reasoner_ros.language.meanings import NounPhrase, compare
from ns_reasoner_ros.reasoning.program import Program, call
from ns_reasoner_ros.reasoning.words import BE


def _named(act: Act) -> str:
    nouns = (
        (str(step.args[0]) for step in act.object.things.walk() if step.op == "things") if act.object else ()
    )
    return " ".join([act.verb or "do", *list(nouns)[:1]])


def _one_of(op: str, one: Act, other: Act) -> Program:
    """Which of two events came first or last, or went on longer in all."""
    own, theirs = one.events(), one.anchor(other, "order")[0]
    if op in ("longest", "shortest"):
        measures = [call("duration", each) for each in (own, theirs)]
    else:
        measures = [call("start_time", call(op, each)) for each in (own, theirs)]
    wins = "more" if op in ("longest", "last") else "less"
    return alternatives(_named(one), _named(other), call(wins, *measures), call(wins, *reversed(measures)))


alias("Contest", "Lasting")
rule("Contest", "first|earlier|sooner")(lambda: "first")
rule("Contest", "last|later")(lambda: "last")
alias("Rival", "Event", "BasePhrase")
rule("Question", "$what $act? took|lasted|happened|came|was Contest Rival or Rival", cost=-2)(_one_of)


@rule("Question", "$what $do Np do Contest Rival or Rival", cost=-2)
@rule("Question", "$do Np spend Contest IngPhrase or IngPhrase")
def which_did_they_do(subject: NounPhrase, op: str, one: Act, other: Act) -> Program:
    return _one_of(op, one._replace(subject=subject), other)


@rule("Question", "Inverted or AnyPhrase Contest", cost=-0.5)
def one_or_the_other(one: Act, other: Act, op: str) -> Program:
    return _one_of(op, one, other)


@rule("Question", "Inverted Lasting than Rival", "did Event take|last Lasting than Rival")
@rule("Question", "$be Event Lasting than Rival")
def longer_than(act: Act, op: str, other: Act) -> Program:
    spans = (call("duration", each) for each in (act.events(), act.anchor(other, "order")[0]))
    return call("more" if op == "longest" else "less", *spans)


@rule("Question", "Inverted Lasting than Simple")
def longer_than_another(act: Act, op: str, other: NounPhrase) -> Program:
    return longer_than(act, op, act._replace(object=other))


rule("Question", "Inverted for Bound? Seconds")(
    lambda act, bound, seconds: compare(bound or "at least", call("duration", act.events()), seconds)
)


def _measuring(op: str) -> Callable[[Act], Program]:
    return lambda act: call(op, act._replace(present=False).events())


rule("Question", "how many times Inverted", "how often Inverted")(_measuring("times"))
rule("Question", "how many times Frame Inverted")(lambda frame, act: frame(_measuring("times")(act)))
rule("Question", "when Inverted", "at? what time Inverted")(_measuring("start_time"))
rule("Question", "how long ago Inverted", "how long since Clause", "how long has it been since Clause")(
    _measuring("time_ago")
)
rule(
    "Question",
    "for? how long Inverted for?",
    "how long did Event take|last",
)(_measuring("duration"))
rule("Question", "how long did it take to BasePhrase", cost=-2)(_measuring("duration"))
rule("Question", "for? how long has|have Np been Being", cost=-1)(
    lambda subject, act: call("duration", act.said_of(subject).events())
)
rule("Question", "when did Np stop|finish IngPhrase")(
    lambda who, act: _measuring("end_time")(act.said_of(who))
)


@rule("Question", "how much time did Np spend IngPhrase", "how long did Np spend IngPhrase", cost=-1)
@rule(
    "Question",
    "how long did it take Np to BasePhrase",
    "what $be the total? time that? Np spent IngPhrase",
    reserves=False,
)
def time_spent(subject: NounPhrase, act: Act) -> Program:
    return call("duration", act.said_of(subject).events())


@rule("Question", "when $be the Ordinal time that? Clause")
def when_was_the_nth(place: int, act: Act) -> Program:
    return call("start_time", pick(act.events(), place))


@rule("Question", "how long after Event Inverted")
def how_long_after(earlier: Act, act: Act) -> Program:
    later = call("first", timed_by("after", earlier)(act).events())
    anchors, ties = act.anchor(earlier, "after")
    return call(
        "difference", call("start_time", call("before", anchors, later, *ties)), call("start_time", later)
    )


@rule("Question", "how long before Event Inverted")
def how_long_before(later: Act, act: Act) -> Program:
    earlier = call("last", timed_by("before", later)(act).events())
    anchors, ties = act.anchor(later, "before")
    following = call("first", call("after", anchors, earlier, *ties))
    return call("difference", call("start_time", earlier), call("start_time", following))


@rule(
    "Question", "how much time $passed between Event and Event", "how long $passed? between Event and Event"
)
def time_between(earlier: Act, later: Act) -> Program:
    return how_long_after(earlier, later.meaning_it(earlier.object)[0] if earlier.object else later)


rule("Question", "how many Unit Inverted for?")(lambda _, act: _measuring("duration")(act))
rule("Question", "how many Unit ago Inverted")(lambda _, act: _measuring("time_ago")(act))
rule("Indirect", "when Clause", "what time Clause")(_measuring("start_time"))
rule("Indirect", "how long Clause")(_measuring("duration"))
rule("Indirect", "how long ago Clause")(_measuring("time_ago"))
rule("Indirect", "how many times Clause", "how often Clause")(_measuring("times"))


alias("HowLong", "for? how long", "for? how much time", "for? how many seconds")
rule("Question", "for? how much time Inverted for?", "for how many seconds Inverted", cost=1)(
    _measuring("duration")
)
rule("Question", "how long did Np take IngPhrase", "how long did Np take to BasePhrase", cost=-1)(time_spent)
rule("Question", "Wh did Np spend Lasting IngGap", cost=-1)(
    lambda noun, who, op, act: act._replace(lasting=op).said_of(who).which(noun.things(), as_subject=False)
)


# Said of a stretch of time, "closed" is the state and not the action.
@rule("Question", "HowLong was|were Np left|kept? State for? $in_sight?", cost=-4, reserves=False)
@rule(
    "Question",
    "HowLong did? Np stay|remain|stand|stayed|remained State for?",
    "HowLong did we|you|they have Np State for?",
    cost=-4,
)
def how_long_in_state(_: None, phrase: NounPhrase, state: str, *, now: bool = False) -> Program:
    return call("duration", Act(BE + state, phrase, present=now).events())


rule("Question", "for? how long has|have Np been State", cost=-5)(
    lambda phrase, state: how_long_in_state(None, phrase, state, now=True)
)
rule("Sentence", "$opening? was|were Np State Instant", cost=-4)(
    lambda phrase, state, instant: instant(Act(BE + state, phrase).truth())
)


rule("Question", "HowLong $have Np been left State for?", cost=-5)(
    lambda *parts: how_long_in_state(*parts, now=True)
)
