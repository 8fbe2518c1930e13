"""Every wording of the actions and the edits, as one tree."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from ns_reasoner_ros.effects.models import Form, Library
from ns_reasoner_ros.effects.wording.templates import Branch, spellings
from ns_reasoner_ros.language.lexicon import Lexicon
from ns_reasoner_ros.reasoning.words import WordList
from ns_reasoner_ros.schema import CONFIG_DIR, Schema, read_yaml, validate

EDIT = "edit "
"""Starts the verb of a wording from config/edits.yaml."""

NEWNESS = ("new", "extra", "additional", "more", "remaining", "existing")
_LOOSE = 6.0
"""Costs are on the scale of the question grammar's."""
_PREFERRED = {
    "edit move": 0.2,
    "edit bring": 0.3,
    "edit take out": -0.15,
    "edit hold": -0.2,
    "edit clear": -0.05,
    "edit add": -0.1,
    "edit add to": 1.0,
}
_AS_RELATION = {"into": "in", "onto": "on", "underneath": "below", "towards": "near", "toward": "near"}


class _Edits(Schema):
    set_phrases: dict[str, str]
    parts: dict[str, str]
    edits: dict[str, tuple[str, ...]]
    loose_edits: dict[str, tuple[str, ...]]
    loose_actions: dict[str, tuple[str, ...]]
    rewordings: dict[str, WordList]
    fillers: WordList
    auxiliaries: WordList


@cache
def _edits() -> _Edits:
    path = CONFIG_DIR / "edits.yaml"
    return validate(_Edits, read_yaml(path), path)


def _with_noun_slots(items: Iterable[str]) -> list[str]:
    """An action's slots are all noun phrases, whatever they are called."""
    return [it + " " if it[0] == "{" else it for it in items]


class Wordings:
    def __init__(self, library: Library) -> None:
        edits, self.root, self.fillers = _edits(), Branch(), Branch()
        for model in library.actions.values():
            for items in model.wordings:
                self.root.add(_with_noun_slots(items), model.verb, float(model.is_a_placing))
        for verb, templates in edits.loose_actions.items():
            if verb in library.actions and library.actions[verb].participants == ("thing",):
                for items in (items for template in templates for items in spellings(template)):
                    self.root.add(_with_noun_slots(items), verb, _LOOSE)
        for cost, section in ((0.1, edits.edits), (_LOOSE, edits.loose_edits)):
            for verb, templates in section.items():
                for template in templates:
                    for items in spellings(
                        re.sub(r"<(\w+)>", lambda it: f"({edits.parts[it[1]]})", template)
                    ):
                        self.root.add(items, EDIT + verb, cost + _PREFERRED.get(EDIT + verb, 0))
        self.set_phrases = {name: Branch() for name in edits.set_phrases}
        for name, template in edits.set_phrases.items():
            for items in spellings(template):
                self.set_phrases[name].add(items, name, 0)
        self.terse = Branch()
        self.terse.add(spellings("{thing} {property}")[0], f"{EDIT}state", _LOOSE / 2)
        for items in spellings("{other} (want|wants|need|needs|would like|should get) {thing}"):
            self.terse.add(items, f"{EDIT}hold", _LOOSE)
        for filler in edits.fillers:
            self.fillers.add(filler.split(), filler, 0)
        self._rewordings = {old: new for new, olds in edits.rewordings.items() for old in olds}
        self._reworded = re.compile(rf"\b({'|'.join(self._rewordings)})\b(?! of\b)", re.IGNORECASE)
        self.auxiliaries = frozenset(edits.auxiliaries)
        self.active, self.passive = self.root.by_form("Base", "Past", "Ing"), self.root.by_form("Past")
        self.words = {
            *self.active,
            *self.auxiliaries,
            *NEWNESS,
            *self.root.all_words(),
            *self.fillers.all_words(),
        }
        clauses = [it for model in library.actions.values() for it in (*model.needs, *model.effects)]
        self.lexicon = Lexicon()
        for word in {it.word for it in clauses if it.form is Form.FACT and not it.object}.union(
            library.opposites
        ):
            self.lexicon.add(word, "State", word)
        for clause in clauses:
            if clause.form is Form.FACT and clause.object and clause.word != "holding":
                self.lexicon.add(clause.word, "Relation", clause.word, 0.5)
            elif clause.form is Form.ATTRIBUTE:
                self.lexicon.add(clause.value, "Value", (clause.word, clause.value), 0.5)
        for word, relation in _AS_RELATION.items():
            self.lexicon.add(word, "Relation", relation)
        for word in NEWNESS:
            self.lexicon.add(word, "$alone", None)
        self.words.update(self.lexicon.words, *(it.all_words() for it in self.set_phrases.values()))

    def reworded(self, text: str) -> str:
        return self._reworded.sub(lambda found: self._rewordings.get(found[0].lower(), found[0]), text)


wordings_of = lru_cache(maxsize=8)(Wordings)
