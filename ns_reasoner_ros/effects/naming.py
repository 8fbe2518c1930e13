"""English for entities, clauses and steps."""

from itertools import combinations

from ns_reasoner_ros.effects.models import ActionModel, Clause, Form, Library
from ns_reasoner_ros.effects.results import Action
from ns_reasoner_ros.effects.state import STATE_KEYS, State
from ns_reasoner_ros.language.templates import SLOT
from ns_reasoner_ros.reasoning.answer import Condition
from ns_reasoner_ros.reasoning.conclusion import sentence
from ns_reasoner_ros.reasoning.english import listed
from ns_reasoner_ros.reasoning.glossary import is_a
from ns_reasoner_ros.reasoning.inflection import with_article, with_s
from ns_reasoner_ros.reasoning.operations.things import BY_ID
from ns_reasoner_ros.reasoning.values import LIKELY
from ns_reasoner_ros.reasoning.words import word_meanings
from ns_reasoner_ros.world.entity_table import LABEL, spell
from ns_reasoner_ros.world.facts import Entity

RELATION, STATE = "relation", "state"
"""Among an edit's values."""

_ORDER = ("size", "color", "material")


def is_called(entity: Entity, noun: str) -> bool:
    """Whether a noun fits the entity by its label or a likely other one."""
    return is_a(entity.label, noun) or any(
        p >= LIKELY and is_a(label, noun) for label, p in entity.other_labels.items()
    )


def name_of(state: State, entity_id: str) -> str:
    """The fewest words that tell it from all others, and its id where no words do."""
    entity = state.entities[entity_id]
    if entity.name:
        namesakes = [other for other in state.entities.values() if other.name == entity.name]
        plainly = entity.name.islower() and entity.name.isalpha()
        if len(namesakes) == 1:
            return f"the {entity.name}" if plainly else entity.name
    alike = (things for label, things in state.by_label.items() if is_a(label, entity.label))
    rivals = [other for things in alike for other in things if other is not entity]
    keys = [key for key in _ORDER if key in entity.attributes]
    for length in range(len(keys) + 1):
        for chosen in combinations(keys, length):
            left = rivals
            for key in chosen:
                left = [other for other in left if other.attributes.get(key) == entity.attributes[key]]
            if not left:
                return " ".join(["the", *(spell(entity.attributes[key]) for key in chosen), entity.label])
    return f"the {entity.label} {BY_ID}{entity_id}"


def as_phrase(reason: str) -> str:
    """A sentence as a short answer. A name keeps its capital."""
    opening = reason.partition(" ")[0]
    return (reason[0].lower() if opening in ("The", "There", "Nothing") else reason[0]) + reason[1:-1]


def condition_of(clause: Clause, state: State, library: Library) -> Condition:
    """A clause as users get it, with its English."""
    subject = name_of(state, clause.subject)
    other = name_of(state, clause.object) if clause.object else ""
    is_ = "is" if clause.holds else "is not"
    predicate = clause.word
    match clause.form:
        case Form.REACH:
            predicate, text = "can reach", f"{subject} {'can' if clause.holds else 'cannot'} reach {other}"
        case Form.FREE_HAND:
            predicate, text = "has a free hand", f"{subject} has {'a' if clause.holds else 'no'} free hand"
        case Form.TRAIT:
            text = f"{subject} {is_} {library.traits[clause.word].means or clause.word}"
        case Form.LABEL:
            text = f"{subject} {is_} {with_article(clause.word)}"
        case Form.ATTRIBUTE:
            predicate = f"{clause.word} {clause.value}"
            text = f"the {clause.word} of {subject} {is_} {clause.value}"
        case _:
            text = f"{subject} {is_} {clause.word} {other}".strip()
    return Condition(text, clause.subject, predicate, clause.object or "", clause.holds)


def worded(model: ActionModel, actor: str, names: list[str]) -> str:
    """An action as a sentence in its first wording, with these names in its slots."""
    verb, *rest = model.wordings[0]
    by_slot = dict(zip(model.participants, names, strict=True))
    words = [by_slot[item[1:]] if item[0] == SLOT else item for item in rest]
    return sentence(" ".join([actor, with_s(verb), *words]))


def text_of(action: Action, state: State, library: Library) -> str:
    """A sentence that can be supposed in `state`."""
    names = [name_of(state, each) for each in action.entities]
    if model := library.actions.get(action.verb):
        return worded(model, name_of(state, action.actor), names)
    values = {key: spell(value) for key, value in action.values.items()}
    relation, label = values.pop(RELATION, ""), values.pop(LABEL, None)
    qualities = [
        value
        if key in (*word_meanings().attributes, *STATE_KEYS)
        else key
        if value == "yes"
        else f"{key} {value}"
        for key, value in values.items()
    ]
    described = " ".join(qualities)
    if label or action.verb == "add":
        described = with_article(f"{described} {label or 'object'}".strip())
    match action.verb:
        case "add":
            return sentence(f"add {described} {relation} {listed(names)}".strip())
        case "change":
            return sentence(f"make {names[0]} {described}")
        case "move":
            return sentence(f"move {names[0]} {relation.replace('holding', 'to')} {listed(names[1:])}")
    return sentence(f"{action.verb} {listed(names)}")
