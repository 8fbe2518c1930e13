"""The actions in a window, in order, and each as a step in English."""

from collections import Counter

import numpy as np

from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.executor import Executor
from ns_reasoner_ros.reasoning.inflection import base_form
from ns_reasoner_ros.reasoning.program import Program, call
from ns_reasoner_ros.reasoning.values import Events
from ns_reasoner_ros.reasoning.words import verb_entry
from ns_reasoner_ros.world.entity_table import spell
from ns_reasoner_ros.world.facts import FactKind

_INCIDENTAL = ("walk", "hold", "carry", "move", "touch")
"""A camera sees these between the steps of any job."""


def actions_of(executor: Executor, doers: Program) -> Events:
    """The likely ones that have a time. Each is as probable as a question about its verb would find it."""
    context = executor.context
    verbs = [word for kind, word in context.glossary.predicates if kind is FactKind.ACTION]
    verbs = [verb for verb in verbs if not (context.has_cameras and verb in _INCIDENTAL)]
    everything = executor.run(call("events", "do", doers, call("anything")))
    assert isinstance(everything, Events)
    facts = [context.fact(row) for row in everything.rows.tolist()]
    is_a_step = [fact.kind is FactKind.ACTION and fact.predicate in verbs for fact in facts]
    found = everything.take(np.array(is_a_step, np.bool_)).likely()
    starts = context.starts(found.rows)
    in_order = np.argsort(starts, kind="stable")
    timed = in_order[np.isfinite(starts[in_order]) & (starts[in_order] >= context.window.start)]
    return found.take(timed).but(doubt=everything.doubt)


def verb_of(context: Context, row: int) -> str:
    """An action's verb as an order gives it."""
    verb, _, particle = context.fact(row).predicate.partition(" ")
    return f"{base_form(verb)} {particle}".strip()


def described(context: Context, number: int) -> str:
    """An entity in words that would find its like in another run: "the red cup"."""
    entity = context.entity(number)
    if entity.name:
        return entity.name
    alike = [other for other in context.snapshot.entities() if other.label == entity.label]
    for key in ("color", "size") if len(alike) > 1 and not context.has_cameras else ():
        values = Counter(other.attributes.get(key) for other in alike)
        if key in entity.attributes and len(values) > 1:
            return f"the {spell(entity.attributes[key])} {entity.label}"
    return f"the {entity.label}"


def as_an_order(context: Context, row: int, *, with_roles: bool) -> str:
    """ "put down the cup on the shelf" """
    verb, thing, fact = verb_of(context, row), context.columns.object.item(row), context.fact(row)
    preposition = verb_entry(verb).preposition if thing and " " not in verb else ""
    words = [verb, preposition, described(context, thing) if thing else ""]
    for role, ids in fact.roles.items() if with_roles else ():
        numbers = filter(None, map(context.snapshot.index.numbers.get, ids))
        if names := [described(context, number) for number in numbers]:
            words += [role, " and ".join(names)]
    return " ".join(filter(None, words))
