"""Questions about a procedure's steps, and about what comes next."""

from functools import partial

from ns_reasoner_ros.language import chart
from ns_reasoner_ros.language.readings import AboutSteps, WhatNext

rule, alias = partial(chart.rule, reserves=False), partial(chart.alias, reserves=False)

KEY_WORDS = frozenset(
    ["step", "steps", "procedure", "checklist", "next", "skip", "skipped", "about", "miss", "forget", "now"]
)
"""Each of these questions has one."""

alias("TheProcedure", "the|this procedure|checklist", "the whole procedure")
alias("OfProcedure", "of|in TheProcedure", "so far", "yet")
alias("Operator", "i|we|he|she|they|anyone|someone|anybody|somebody", "the person|operator|worker")
alias("Was", "was|were|is|are|got|get", "has|have|had been")
rule("StepNumber", "step number? Count", "the Ordinal step")(int)
rule("StepNumber", "the last|final step")(lambda: -1)

for status, done_to_it, doing_it in (
    (
        "skipped",
        ["skipped|missed|missing|omitted|forgotten", "left out"],
        ["skip|miss|omit|forget", "leave out"],
    ),
    ("done", ["done|completed|complete|finished|performed|followed"], ["do|complete|finish|perform|follow"]),
    ("out_of_order", ["done? out of order|sequence|turn", "done? in the wrong order", "swapped"], []),
    ("remaining", ["still? left|remaining|pending|outstanding", "still|left to do", "still to be done"], []),
):
    rule("StepState", *done_to_it)(partial(str, status))
    rule("StepVerb", *doing_it)(partial(str, status))


def _about(asked: str, status: str = "", number: int | None = None) -> AboutSteps:
    return AboutSteps(asked, status, number)


for asked, opening in (("which", "which|what step|steps"), ("count", "how many steps")):
    rule("AboutSteps", f"{opening} Was StepState OfProcedure?")(
        lambda _, status, __, asked=asked: _about(asked, status)
    )
    rule("AboutSteps", f"{opening} did Operator StepVerb", f"{opening} has|have Operator StepState")(
        lambda _, status, asked=asked: _about(asked, status)
    )
    rule("AboutSteps", f"{opening} remain|remains")(partial(_about, asked, "remaining"))
rule("AboutSteps", "what was|got skipped")(partial(_about, "which", "skipped"))
rule("AboutSteps", "what did Operator skip|miss|forget")(lambda _: _about("which", "skipped"))
rule("AboutSteps", "how many steps are there", "how many steps does TheProcedure have")(
    lambda _=None: _about("count")
)

rule("AboutSteps", "was|were|is|are|has|have a|any step|steps been? StepState", "was|is anything StepState")(
    partial(_about, "any")
)
rule("AboutSteps", "did Operator StepVerb a|any step|steps", "has|have Operator StepState a|any step|steps")(
    lambda _, status: _about("any", status)
)
rule("AboutSteps", "did Operator skip|miss|forget anything")(lambda _: _about("any", "skipped"))
rule("AboutSteps", "was|is|has StepNumber been? StepState yet?")(
    lambda number, status: _about("any", status, number)
)
rule("AboutSteps", "did Operator StepVerb StepNumber yet?", "has|have Operator StepState StepNumber yet?")(
    lambda _, status, number: _about("any", status, number)
)
rule("AboutSteps", "was|is|has TheProcedure been? followed correctly?", "did Operator follow TheProcedure")(
    lambda *_: _about("followed")
)
rule("AboutSteps", "was|is|has TheProcedure been? done|finished|complete|completed yet?")(
    lambda _: _about("finished")
)
rule("AboutSteps", "were|are|have all the? steps been? done|finished|complete|completed")(
    partial(_about, "finished")
)

for asked, patterns in {
    "duration": [
        "how long did StepNumber take|last",
        "how long was StepNumber",
        "how much time did StepNumber take",
    ],
    "when": ["when was StepNumber done|started|performed", "when did StepNumber start|begin|happen"],
    "who": ["who did|performed|completed StepNumber"],
    "text": ["what is|was StepNumber"],
}.items():
    rule("AboutSteps", *patterns)(partial(_about, asked, ""))
rule("AboutSteps", "how long did TheProcedure take")(lambda _: _about("duration"))

rule(
    "AboutSteps",
    "what|which is the next step OfProcedure?",
    "what|which step is|comes next",
    "what is|comes next",
    "the? next step",
    "what should|must|do Operator do next|now",
    "what do|does Operator have|need to do next",
    "what|which step is|are|am Operator on|at",
)(lambda _=None: _about("which", "next"))

rule(
    "AboutSteps",
    "what will|might Simple probably? do next",
    "what is|are Simple going|likely to do next",
    "what is|are Simple about to do",
)(WhatNext)
rule(
    "AboutSteps",
    "what will|might probably? happen next",
    "what happens next",
    "what is going|likely to happen next",
)(WhatNext)

rule("ProcedureQuestion", "Lead? AboutSteps Trail?")(lambda _, asked, __: asked)
