"""Questions about what would be, and what can be done: "if I took the cup, what would be on the table"."""

from functools import partial

from ns_reasoner_ros.language import chart
from ns_reasoner_ros.language.meanings import THE_ROBOT, NounPhrase
from ns_reasoner_ros.language.readings import (
    BLANK,
    CanDo,
    Supposition,
    WhatCanBeDone,
    WhatChanges,
    WhoOrWhatCan,
)
from ns_reasoner_ros.language.tense import is_past
from ns_reasoner_ros.language.tokens import words_in
from ns_reasoner_ros.reasoning.values import NotUnderstoodError

rule, alias = partial(chart.rule, reserves=False), partial(chart.alias, reserves=False)
chart.KEEPING_RUNNERS_UP.update(("Hypothetical", "Supposition"))
chart.SPANNING_SENTENCES.update(("Hypothetical", "Supposition", "Pause", "QuestionWords"))

_WHAT_HAPPENS = "what would happen"
_DESCRIBING = ("there", "the", "a", "an", "one", "two", "three", "some", "all", "this", "that", "it", "both")

rule("Hypothetical", "Lead? Supposition", "Lead? Possibility", "Lead? Outcome")(lambda _, meaning: meaning)
rule("Hypothetical", "Lead? Possibility Trail", "Lead? Outcome Trail", cost=-4)(
    lambda _, meaning, __: meaning
)

rule("QuestionWords", "Lead? $question_word Words", "what then", quotes=True)(lambda text, *_: text)
# A pause before the question makes it the likelier place to part it from the steps.
alias("FullStop", "$stop")
alias("Pause", "$comma", "$stop", "then", cost=-1)

rule("Supposition", "what? $supposing Words Pause? QuestionWords")(
    lambda steps, _, question: Supposition(steps, question)
)
# "If I shut it, the box is closed?"
rule("Supposition", "what? $supposing Words $comma|$stop Words", cost=2.8)(Supposition)
rule("Supposition", "were|had|should Words $comma QuestionWords")(Supposition)
rule("Supposition", "what? $supposing Words", cost=3)(lambda steps: Supposition(steps, _WHAT_HAPPENS))


@rule("Supposition", "QuestionWords $supposing Words")
def _supposed_last(question: str, steps: str) -> Supposition:
    return Supposition(steps, question, question_comes_first=True)


@rule("Supposition", "QuestionWords were Words", cost=2)
def _supposed_by_were(question: str, steps: str) -> Supposition:
    return Supposition(steps, question, is_marked=False, question_comes_first=True)


def _about_the_present(supposition: Supposition) -> Supposition:
    words = words_in(supposition.question)
    if is_past(words, unmarked="was" if any(word.endswith("ed") for word in words[:2]) else "is"):
        raise NotUnderstoodError("it asks about the past")
    return supposition


rule("Supposition", "$after|when Words Pause? QuestionWords", cost=0.5)(
    lambda steps, _, question: _about_the_present(Supposition(steps, question, is_marked=False))
)
rule("Supposition", "QuestionWords $after|when Words", cost=0.5)(
    lambda question, steps: _about_the_present(Supposition(steps, question, False, question_comes_first=True))
)


@rule("Supposition", "Words Pause? QuestionWords", cost=2.5)
@rule("Supposition", "Words FullStop Words", cost=5)
def _after_plain_steps(steps: str, _: None, question: str) -> Supposition:
    """ "There is a cube behind it; what color is it?" describes the scene, and changes nothing."""
    if steps.split()[0] in _DESCRIBING and {"would", "will"}.isdisjoint(question.split()):
        raise NotUnderstoodError("it describes, and supposes nothing")
    return Supposition(steps, question, is_marked=False)


rule("Quoted", "Np", quotes=True)(lambda text, _: text)
rule("Circumstance", "without Quoted", "with Quoted $removed")(lambda things: f"{things} is gone")
rule("Circumstance", "with Np Property", quotes=True, cost=1)(
    lambda text, *_: f"have {text.removeprefix('with ')}"
)
rule("Supposition", "Circumstance $comma? QuestionWords", cost=1)(partial(Supposition, is_marked=False))
rule("Supposition", "QuestionWords Circumstance", cost=1)(
    lambda question, steps: Supposition(steps, question, False, question_comes_first=True)
)

rule("Outcome", "what $changes", "what then")(WhatChanges)
rule("Outcome", "what $changes to|of|with Np")(WhatChanges)

rule("Possibility", "can|could Words", "$is_it_possible Words", cost=1.5)(CanDo)
rule("Possibility", "$be|am|would|will Quoted still? be? able to Words")(
    lambda actor, steps: CanDo(f"{actor} {steps}")
)
rule(
    "Possibility",
    "can|could Words without IngWord Np? first|again?",
    "$is_it_possible Words without IngWord Np? first|again?",
    cost=-5,
)(lambda steps, verb, _: CanDo(steps, barred_verb=verb))
rule("Possibility", "why can|could not Words")(lambda steps: CanDo(steps, asks_why=True))
rule("Possibility", "why can|could Quoted not Words")(lambda actor, steps: CanDo(f"{actor} {steps}", True))
rule("Possibility", "who can|could Words", cost=1)(lambda steps: WhoOrWhatCan(f"{BLANK} {steps}", True))
rule("Possibility", "who|whom can|could Words to")(lambda steps: WhoOrWhatCan(f"{steps} to {BLANK}", True))


@rule("Possibility", "what|which things|objects|items? can|could Quoted Word Words?", cost=1)
def _what_can(actor: str, verb: str, rest: str | None) -> WhoOrWhatCan:
    words = (verb, rest, BLANK) if rest in ("on", "off", "up", "down") else (verb, BLANK, rest)
    return WhoOrWhatCan(" ".join(filter(None, (actor, *words))), asks_who=False)


alias("Concerning", "with|to|on|for Np")
rule("Possibility", "what|which action|actions? else? can|could Np do Concerning? now|next?", cost=-1)(
    WhatCanBeDone
)
rule(
    "Possibility",
    "what else? can|could be done Concerning? now|next?",
    "what|which actions are possible|available Concerning? now|next?",
)(partial(WhatCanBeDone, NounPhrase(THE_ROBOT)))


@rule("Possibility", "$how_to Words", cost=-1)
def _asks_for_a_plan(_: str) -> CanDo:
    raise NotUnderstoodError(
        "that asks for steps, not for an answer; give it to `plan` as a goal", is_final=True
    )
