"""One fact in words."""

from ns_reasoner_ros.reasoning.answer import SUPPOSED
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.inflection import is_plural, participle, past, with_article
from ns_reasoner_ros.reasoning.values import LIKELY
from ns_reasoner_ros.reasoning.window import seconds
from ns_reasoner_ros.reasoning.words import verb_entry
from ns_reasoner_ros.world.facts import Fact, FactKind
from ns_reasoner_ros.world.maps import LINKS


def tell(context: Context, row: int) -> str:
    """A fact as a clause: "the person took the cup at 7.4 s"."""
    fact, grounded = context.fact(row), context.grounded.get(row)
    subject, obj = context.columns.subject.item(row), context.columns.object.item(row)
    predicate, noun = (grounded.verb, grounded.noun) if grounded else (fact.predicate, None)
    doer = context.entity(subject) if subject else None
    verb = _verb(fact, predicate, are_several=bool(doer and not doer.name and is_plural(doer.label)))
    what = context.name(obj) if obj else with_article(noun) if noun else ""
    takes_preposition = what and fact.kind is FactKind.ACTION and " " not in predicate
    preposition = verb_entry(predicate).preposition if takes_preposition else ""
    words = [context.name(subject) if subject else "someone", verb, preposition, what]
    for role, entity_ids in fact.roles.items():
        known = filter(context.snapshot.entity, entity_ids)
        if names := [context.name(context.snapshot.index.numbers[entity_id]) for entity_id in known]:
            words += [role, " and ".join(names)]
    return " ".join(filter(None, [*words, _when(fact)]))


def _verb(fact: Fact, predicate: str, *, are_several: bool) -> str:
    is_action = fact.kind is FactKind.ACTION
    if fact.source == SUPPOSED:
        return f"would have {participle(predicate)}" if is_action else f"would be {predicate}"
    if fact.confidence < LIKELY:
        return f"may have {participle(predicate)}" if is_action else f"may have been {predicate}"
    if is_action:
        return past(predicate)
    was, is_, has = ("were", "are", "have") if are_several else ("was", "is", "has")
    copula = was if fact.end is not None else is_ if fact.start is None else f"{has} been"
    return f"{copula} {predicate}"


def _when(fact: Fact) -> str:
    if fact.start is None or fact.source == SUPPOSED:
        return ""
    start = seconds(fact.start)
    if fact.kind is FactKind.ACTION:
        return f"at {start}"
    return f"since {start}" if fact.end is None else f"from {start} to {seconds(fact.end)}"


def fact_text(context: Context, row: int) -> str:
    """A fact in the world's own words: "person take cup"."""
    subject, obj = context.columns.subject.item(row), context.columns.object.item(row)
    text = context.fact(row).predicate
    if text in LINKS and subject and obj:
        one, other = (place.name or place.label for place in map(context.entity, (subject, obj)))
        return f"{one} {text} {other}"
    text = f"{context.word_for(subject)} {text}" if subject else text
    return f"{text} {context.word_for(obj)}" if obj else text
