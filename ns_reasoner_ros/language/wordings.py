"""The rules and words that the wordings of actions and of scene edits add to the grammar."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

from ns_reasoner_ros.language.chart import WORDED, Rule, Rules
from ns_reasoner_ros.language.grammar.steps import FRONTED, with_fronted
from ns_reasoner_ros.language.meanings import IT, NounPhrase
from ns_reasoner_ros.language.phrases import Phrases
from ns_reasoner_ros.language.readings import EDIT, Command, Steps
from ns_reasoner_ros.language.templates import SLOT, spellings
from ns_reasoner_ros.reasoning.inflection import verb_forms
from ns_reasoner_ros.reasoning.values import NotUnderstoodError
from ns_reasoner_ros.reasoning.words import WordList, main_word, verb_entry
from ns_reasoner_ros.schema import CONFIG_DIR, Schema, read_yaml, validate

# Costs are on the scale of the grammar's.
_LOOSE, _SYNONYM, _SAME_VERB_AGAIN, _UNSAID_PLACE = 6.0, 1.0, 1.5, 5.0
_EDIT_COSTS = {
    "move": 0.3,
    "bring": 0.4,
    "take out": -0.05,
    "hold": -0.1,
    "clear": 0.05,
    "add": 0,
    "add to": 1.1,
    "exit": 2.0,
}
_PARTICLES = ("up", "down", "away", "back", "out", "off", "on", "over", "aside")
_EDIT_SLOTS = {
    "property": "Property",
    "former": "Property",
    "quality": "Adjectives",
    "likeness": "Likeness",
    "key": "Key",
    "place": "Place",
    "word": "Word",
}


class Wording(NamedTuple):
    """One way to say an action: words, and slots that start with `SLOT`."""

    verb: str
    items: tuple[str, ...]
    cost: float = 0.0
    symbols: dict[str, str] = {}  # noqa: RUF012
    """What fills each slot that no noun phrase does."""
    unsaid: str = ""
    """A last slot that has no words, and means "it"."""


class _EditFile(Schema):
    classes: dict[str, WordList]
    set_phrases: dict[str, str]
    parts: dict[str, str]
    edits: dict[str, tuple[str, ...]]
    loose_edits: dict[str, tuple[str, ...]]
    loose_actions: dict[str, tuple[str, ...]]
    relations: dict[str, WordList]


@cache
def _edit_file() -> _EditFile:
    path = CONFIG_DIR / "edits.yaml"
    return validate(_EditFile, read_yaml(path), path)


def edit_wordings() -> Iterator[Wording]:
    """Those of config/edits.yaml: adding, removing, changing and moving things, and plain statements."""
    file = _edit_file()
    symbols = _EDIT_SLOTS | {name: f"$set {name}" for name in file.set_phrases}
    for least, section in ((0.0, file.edits), (_LOOSE, file.loose_edits)):
        for verb, templates in section.items():
            for template in templates:
                cost = least + _EDIT_COSTS.get(verb, 0.1) + _LOOSE * ("{word}" in template)
                for items in spellings(re.sub(r"<(\w+)>", lambda part: f"({file.parts[part[1]]})", template)):
                    yield Wording(EDIT + verb, items, cost, symbols)


def further_wordings(first: Wording) -> Iterator[Wording]:
    """An action's first wording with each synonym that its verb has in a question, and its loose wordings."""
    verb, items = first.verb, first.items
    at = next((place for place, item in enumerate(items) if item[0] == SLOT), len(items))
    said = " ".join(items[:at])
    for synonym in map(str.split, (main_word("verbs", said), *verb_entry(said).also)):
        yield Wording(verb, (*synonym, *items[at:]), first.cost + _SYNONYM)
        if synonym[1:] and synonym[-1] in _PARTICLES:
            split = (*synonym[:-1], *items[at : at + 1], synonym[-1], *items[at + 1 :])
            yield Wording(verb, split, first.cost + _SYNONYM)
    if items[at:] == (f"{SLOT}thing",):
        for template in _edit_file().loose_actions.get(verb, ()):
            for loose in spellings(template):
                yield Wording(verb, loose, _LOOSE, unsaid="" if items[at] in loose else "thing")


def _command(
    verb: str, slots: Sequence[str], before: Sequence[Any], after: Sequence[Any], *said: Any
) -> Steps:
    return (Command(verb, dict(zip(slots, (*before, *said, *after), strict=True))),)


@cache
def _rule(verb: str, slots: tuple[str, ...], cost: float, is_passive: bool, ends_in_it: bool) -> Rule:
    before, after = [FRONTED] * is_passive, [NounPhrase(IT, words=("it",))] * ends_in_it
    given = (True,) * (len(slots) - is_passive - ends_in_it)
    return Rule(partial(_command, verb, slots, before, after), cost, given)


_PASS_ON = Rule(lambda steps: steps, 0, (True,))
_AND_AGAIN = Rule(lambda first, _, rest: (*first, *rest), _SAME_VERB_AGAIN, (True, True, True))


def _and_the_same_thing(first: Steps, _: bool, rest: Steps) -> Steps:
    """ "Put it on the table and then on the shelf." """
    if len(rest[0].slots) < 2:
        raise NotUnderstoodError("nothing follows the last step")
    return (*first, *with_fronted(NounPhrase(IT, words=("it",)), rest))


_AND_THE_SAME_THING = Rule(_and_the_same_thing, 4, (True, True, True))


class Wordings:
    """The rules of `WordedOrder`, `WordedPassive` and `WordedStatement`, and the phrases that they use."""

    def __init__(self, wordings: Iterable[Wording], phrases: Phrases) -> None:
        """`phrases` has the states, relations and values that only the actions speak of, and is added to."""
        self.rules, self.phrases, self._heads = Rules(), phrases, set[str]()
        file = _edit_file()
        for name, members in file.classes.items():
            for member in members:
                phrases.add(member, f"${name}", None)
        for name, template in file.set_phrases.items():
            for items in spellings(template):
                phrases.add(" ".join(items), f"$set {name}", None)
        for relation, others in file.relations.items():
            for word in others:
                phrases.add(word, "Relation", relation)
        for wording in wordings:
            self._add(wording)
            *words, last = wording.items
            if words[-1:] in (["in"], ["inside"]) and last[0] == SLOT and not wording.symbols:
                # "Open the box and put the cup in", or "in there".
                for said in (words, [*words, "there"]):
                    self._add(
                        Wording(wording.verb, tuple(said), wording.cost + _UNSAID_PLACE, unsaid=last[1:])
                    )

    def _add(self, wording: Wording) -> None:
        items, slots = list[str](), list[str]()
        for item in wording.items:
            symbol = wording.symbols.get(item[1:], "Participant") if item[0] == SLOT else item
            items.append(symbol)
            if symbol[0].isupper():
                slots.append(item[1:])
            elif symbol[0] != "$":
                self.phrases.words.add(item)
                self.phrases.well_spelt.add(item)
        slots += filter(None, [wording.unsaid])
        rule = partial(_rule, wording.verb, tuple(slots), wording.cost, ends_in_it=bool(wording.unsaid))
        at = next((place for place, item in enumerate(items) if item[0].isupper()), len(items))
        if not at:
            self.rules.add(f"{WORDED}Statement", items, rule(is_passive=False))
            return
        (head, *particles), tail = items[:at], items[at:]
        self._add_verb(head)
        self.rules.add(self._tail_symbol(head, particles), tail, rule(is_passive=False))
        if tail[:1] == ["Participant"]:
            self.rules.add(f"{self._tail_symbol(head, particles)} rest", tail[1:], rule(is_passive=True))

    def _tail_symbol(self, head: str, particles: list[str]) -> str:
        """For what follows a verb. There may be several: "put the cup in the box and the book on it"."""
        tail = " ".join([WORDED, head, *particles])
        if tail not in self.rules:
            self.rules.add(f"{WORDED}Order", [f"$verb {head}", *particles, f"{tail} +"], _PASS_ON)
            self.rules.add(f"{WORDED}Passive", [f"$done {head}", *particles, f"{tail} rest"], _PASS_ON)
            self.rules.add(f"{tail} +", [tail], _PASS_ON)
            self.rules.add(f"{tail} +", [tail, "Joint", f"{tail} rest"], _AND_THE_SAME_THING)
            self.rules.add(f"{tail} +", [tail, "Joint", f"{tail} +"], _AND_AGAIN)
        return tail

    def _add_verb(self, head: str) -> None:
        if head not in self._heads:
            self._heads.add(head)
            for form, spelt in verb_forms(head).items():
                for spelling in spelt:
                    for category in ("$verb", "$done") if form == "Past" else ("$verb",):
                        self.phrases.add(spelling, f"{category} {head}", None)
