"""Steps, statements and goals: "open the box, then put the cup in". `wordings.py` has the verbs' rules."""

from dataclasses import replace
from functools import partial

from ns_reasoner_ros.language import chart
from ns_reasoner_ros.language.meanings import IT, OTHER, Filter, NounPhrase
from ns_reasoner_ros.language.readings import ACTOR, EDIT, Command, Steps
from ns_reasoner_ros.reasoning.program import call
from ns_reasoner_ros.reasoning.values import NotUnderstoodError

FRONTED = object()
"""Fills the slot of a passive's subject, until that is known."""

rule, alias = partial(chart.rule, reserves=False), partial(chart.alias, reserves=False)
chart.KEEPING_RUNNERS_UP.update(("Supposed", "Steps", "Goal", "Link", "Step", "Wish"))
chart.SPANNING_SENTENCES.update(("Supposed", "Steps", "Goal", "Joint", "Fillers"))


@rule("Participant", "Np", quotes=True)
def _participant(text: str, phrase: NounPhrase) -> NounPhrase:
    """A question takes "any cube" and "one of the cubes" alike, but an order does not."""
    words = tuple(text.replace(",", "").split())
    phrase = replace(phrase, words=words)
    if phrase.parts or phrase.quantifier not in ("", "all"):
        return phrase
    if words[:2] in (("one", "of"), ("either", "of"), ("any", "one")):
        return replace(phrase, plural=False)
    if words[0] in ("any", "anything") and phrase.count is None:
        return replace(phrase, plural=True, quantifier="all")
    if "other" in words[:3] and phrase.plural and phrase.count is None and "than" not in words:
        return replace(phrase, things=call(OTHER, phrase.things))
    if words[0] == "some" and phrase.plural:
        raise NotUnderstoodError('"some" is no number')
    return phrase


def with_fronted(thing: NounPhrase, steps: Steps) -> Steps:
    """With `thing` in the slot that their words left out."""
    (step,) = steps
    return (
        replace(step, slots={name: thing if said is FRONTED else said for name, said in step.slots.items()}),
    )


def _done_by(actor: NounPhrase | None, steps: Steps) -> Steps:
    if actor is None:
        return steps
    return tuple(replace(step, slots={ACTOR: actor, **step.slots}) for step in steps)


@rule("Step", "WordedOrder", "WordedStatement", quotes=True)
def _step(text: str, steps: Steps) -> Steps:
    for step in steps:
        if not replace(step, text=text).is_a_statement and any(
            phrase.quantifier == "no" for phrase in step.phrases
        ):
            raise NotUnderstoodError(f'"{text}" says what is not done; say what is done, or is so')
    return tuple(replace(step, text=text) for step in steps)


alias("Auxiliaries", "$auxiliary Auxiliaries?")
alias("PassiveAuxiliaries", "$auxiliary PassiveAuxiliaries", "$passive Auxiliaries?")


@rule("Step", "Participant Auxiliaries? WordedOrder", quotes=True)
def _step_with_a_doer(text: str, actor: NounPhrase, _: None, steps: Steps) -> Steps:
    return _step(text, _done_by(actor, steps))


@rule("Step", "Participant PassiveAuxiliaries WordedPassive", cost=2, quotes=True)
@rule("Step", "Participant PassiveAuxiliaries WordedPassive by Participant", cost=2, quotes=True)
def _passive_step(
    text: str, thing: NounPhrase, _: None, steps: Steps, actor: NounPhrase | None = None
) -> Steps:
    return _step(text, _done_by(actor, with_fronted(thing, steps)))


alias("Link", "Step", "$after Step")


@rule("Link", "Step $comma? before Step")
def _in_turn(earlier: Steps, later: Steps) -> Steps:
    """In "Ana takes the cup and puts it down", she does both."""
    return (*earlier, *_done_by(earlier[-1].slots.get(ACTOR), later))


@rule("Link", "Step Joint back? State", cost=2)
def _switched_back(earlier: Steps, _: bool, state: str) -> Steps:
    """ "Turn the lamp off and back on." """
    if state not in ("on", "off") or earlier[-1].verb not in ("turn on", "turn off"):
        raise NotUnderstoodError(f'I cannot tell what is to be "{state}"')
    return (*earlier, replace(earlier[-1], verb=f"turn {state}"))


rule("Link", "Step for Name", cost=3)(lambda steps, _: steps)


@rule("Link", "Step and $removed", "Step and it|they $be $removed", cost=-1)
def _and_gone(steps: Steps) -> Steps:
    removal = Command(f"{EDIT}remove", {"thing": NounPhrase(IT, words=("it",))})
    return steps if steps[-1].verb == removal.verb else (*steps, removal)


@rule("Link", "Step $comma? $after Step")
@rule("Link", "before Step Fillers? Step", "before Step $comma Fillers? Step")
def _last_step_first(later: Steps, *rest: Steps | None) -> Steps:
    first, *others = _done_by(later[0].slots.get(ACTOR), rest[-1] or ())
    return (replace(first, named_earlier=later[0].phrases), *others, *later)


alias("Fillers", "$filler Fillers?", cost=0.01)
alias("Fillers", "$aside|$closing|$opening|$now Fillers?", cost=2)
rule("Joint", "$comma", "$comma Fillers", "Fillers", "Fillers? and $supposing")(lambda _=None: False)
rule("Joint", "Fillers? $stop Fillers? $supposing?")(lambda *_: True)


rule("Wish", "Participant back? to Participant", cost=3, quotes=True)(
    lambda text, thing, goal: (Command(f"{EDIT}bring", {"thing": thing, "other": goal}, text),)
)


@rule("Wish", "Participant back? Property", cost=3, quotes=True)
def _without_a_verb(text: str, thing: NounPhrase, said: Filter) -> Steps:
    return (Command(f"{EDIT}state", {"thing": thing, "property": said}, text),)


@rule("Wish", "Participant $wants Participant", cost=6, quotes=True)
def _wanted(text: str, someone: NounPhrase, thing: NounPhrase) -> Steps:
    return (Command(f"{EDIT}hold", {"thing": thing, "other": someone}, text),)


def _joined(first: Steps, ends_the_sentence: bool, rest: Steps) -> Steps:
    return (*first, *rest) if ends_the_sentence else _in_turn(first, rest)


# A goal may also do without a verb: "cup in box".
for whole, part in (("Steps", "Link"), ("Goal", "Link"), ("Goal", "Wish")):
    rule(whole, f"Fillers? {part} after? Fillers? $end")(lambda _, steps, __: steps)
    rule(whole, f"Fillers? {part} Joint {whole}")(lambda _, *parts: _joined(*parts))
    rule(whole, f"Fillers? {part} {whole}", cost=3)(lambda _, first, rest: _in_turn(first, rest))
rule("Supposed", "Fillers? $supposing? Steps")(lambda _, steps: steps)
