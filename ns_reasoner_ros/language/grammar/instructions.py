"""One line of a procedure: "take the cup, then put it in the box". It is read after a "do"."""

from dataclasses import replace
from functools import partial

from ns_reasoner_ros.language import chart
from ns_reasoner_ros.language.acts import Act, Adjunct
from ns_reasoner_ros.language.readings import Instruction

rule, alias = partial(chart.rule, reserves=False), partial(chart.alias, reserves=False)
chart.SPANNING_SENTENCES.update(("Instruction", "Instructed"))

# No camera can tell these, and the step is done without them.
alias("Manner", "carefully|gently|slowly|quickly|firmly|fully|completely|please")
alias("Turn", "first|second|third|next|then|finally|lastly|now|afterwards Manner?", "after that", "Manner")

rule("Deed", "BasePhrase")(lambda act: Instruction((act,)))
rule("Deed", "PastPhrase", cost=2)(lambda act: Instruction((act,)))
rule("Deed", "Clause", cost=3)(lambda act: Instruction((act,)))
rule("Deed", "make sure that? Clause", "check|ensure|verify|confirm that? Clause", "wait until Clause")(
    lambda act: Instruction((act,))
)
rule("Deed", "BasePhrase for at? least? Seconds", cost=-1)(
    lambda act, seconds: Instruction((act,), lasts_sec=seconds)
)


@rule("Deed", "BaseVerb and $then? BasePhrase", cost=1)
def _two_verbs(verb: str, act: Act) -> Instruction:
    """ "Open and close the box." """
    return Instruction((Act(verb, object=act.object), act))


@rule("Deed", "When BasePhrase", cost=2)
def _timed_first(when: Adjunct, act: Act) -> Instruction:
    return Instruction((when(act),))


rule("Instructed", "Turn? Deed Manner?")(lambda _, deed, __: deed)


@rule("Instructed", "Turn? Deed Manner? and Instructed", "Turn? Deed Manner? $comma|$stop Instructed", cost=1)
@rule("Instructed", "Turn? Deed Manner? and? $then Instructed", cost=0.5)
def _in_turn(_: None, first: Instruction, __: None, rest: Instruction) -> Instruction:
    return replace(rest, acts=(*first.acts, *rest.acts), lasts_sec=first.lasts_sec or rest.lasts_sec)


alias("Optionally", "optional|optionally", "if needed|necessary|required|wanted|desired", cost=-1)
alias("Instruction", "do Instructed")
rule("Instruction", "do Instructed within Seconds", cost=-2)(
    lambda said, seconds: replace(said, within_sec=seconds)
)
rule("Instruction", "do Optionally Instructed")(lambda _, said: replace(said, is_optional=True))
rule("Instruction", "do Instructed Optionally")(lambda said, _: replace(said, is_optional=True))
rule("Instruction", "do do not ever? Instructed", "do never Instructed", cost=-5)(
    lambda said: replace(said, is_forbidden=True)
)
