"""What the written and the learned actions add to the lexicon."""

from collections.abc import Iterator
from functools import lru_cache

from ns_reasoner_ros.effects.models import Form, Library
from ns_reasoner_ros.effects.state import HOLDING
from ns_reasoner_ros.language.phrases import Phrases
from ns_reasoner_ros.language.templates import SLOT
from ns_reasoner_ros.language.wordings import Wording, Wordings, edit_wordings, further_wordings

LEARNED = "learned "
"""Starts the verb of a form that a model was taught. The rest is the form."""

_AFTER_ALL_WRITTEN = 30.0
"""The cost of a learned form: a step that a written model reads never goes to the learned one."""


@lru_cache(maxsize=8)
def wordings_of(
    library: Library, learned_forms: tuple[str, ...] = (), *, learned_only: bool = False
) -> Wordings:
    """Those of the library's actions and of the scene edits, and after them the learned forms."""
    written = () if learned_only else (*action_wordings(library), *edit_wordings())
    return Wordings((*written, *map(_of_form, learned_forms)), phrases_in(library))


def action_wordings(library: Library) -> Iterator[Wording]:
    """Each way to say each of the library's actions."""
    for model in library.actions.values():
        wordings = [Wording(model.verb, items, float(model.is_a_placing)) for items in model.wordings]
        yield from (*wordings, *further_wordings(wordings[0]))


def _of_form(form: str) -> Wording:
    """Its slots are named by their kind and their place: "{thing}" may become "thing 2"."""
    items = [f"{word[:-1]} {at}" if word[0] == SLOT else word for at, word in enumerate(form.split())]
    values = {item[1:]: "Adjectives" for item in items if item.startswith(f"{SLOT}value")}
    return Wording(LEARNED + form, tuple(items), _AFTER_ALL_WRITTEN, values)


def phrases_in(library: Library) -> Phrases:
    """The states, relations and values that the library's actions speak of."""
    phrases = Phrases()
    clauses = [clause for model in library.actions.values() for clause in (*model.needs, *model.effects)]
    states = {clause.word for clause in clauses if clause.form is Form.FACT and not clause.object}
    for word in states.union(library.opposites):
        phrases.add(word, "State", word)
    for clause in clauses:
        if clause.form is Form.FACT and clause.object and clause.word != HOLDING:
            phrases.add(clause.word, "Relation", clause.word, 0.5)
        elif clause.form is Form.ATTRIBUTE:
            phrases.add(clause.value, "Value", (clause.word, clause.value), 0.5)
    return phrases
