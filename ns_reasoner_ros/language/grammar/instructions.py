"""One line of a procedure: "take the cup, then put it in the box". It is read after a "do"."""

from dataclasses import replace
from functools import partial

from ns_reasoner_ros.language import chart
from ns_reasoner_ros.language.acts import Act, Adjunct
from ns_reasoner_ros.language.grammar.adjuncts import role
from ns_reasoner_ros.language.meanings import NounPhrase
from ns_reasoner_ros.language.readings import Instruction

rule, alias = partial(chart.rule, reserves=False), partial(chart.alias, reserves=False)
chart.SPANNING_SENTENCES.update(("Instruction", "Instructed"))

# No camera can tell these, and the step is done without them.
alias("Manner", "carefully|gently|slowly|quickly|firmly|fully|completely|thoroughly|securely|properly|please")
alias("Turn", "first|second|third|next|then|finally|lastly|now|afterwards Manner?", "after that", "Manner")

rule("OrderedDeed", "BasePhrase")(lambda act: Instruction((act,)))
rule("OrderedDeed", "PastPhrase", cost=2)(lambda act: Instruction((act,)))
rule("OrderedDeed", "Clause", cost=3)(lambda act: Instruction((act,)))
rule(
    "OrderedDeed", "make sure that? Clause", "check|ensure|verify|confirm that? Clause", "wait until Clause"
)(lambda act: Instruction((act,)))
rule("OrderedDeed", "BasePhrase for at? least? Seconds", cost=-1)(
    lambda act, seconds: Instruction((act,), lasts_sec=seconds)
)


@rule("OrderedDeed", "BaseVerb and $then? BasePhrase", cost=1)
def _two_verbs(verb: str, act: Act) -> Instruction:
    """ "Open and close the box." """
    return Instruction((Act(verb, object=act.object), act))


@rule("OrderedDeed", "When BasePhrase", cost=2)
def _timed_first(when: Adjunct, act: Act) -> Instruction:
    return Instruction((when(act),))


@rule("OrderedDeed", "using|with Np BasePhrase", cost=2)
def _tool_first(tool: NounPhrase, act: Act) -> Instruction:
    return Instruction((role("with", tool)(act),))


rule("Instructed", "Turn? OrderedDeed Manner?")(lambda _, deed, __: deed)


@rule(
    "Instructed",
    "Turn? OrderedDeed Manner? and Instructed",
    "Turn? OrderedDeed Manner? $comma|$stop Instructed",
    cost=1,
)
@rule("Instructed", "Turn? OrderedDeed Manner? and? $then Instructed", cost=0.5)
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
