"""The written models of actions, from config/actions.yaml and a site's own file."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pydantic import Field

from ns_reasoner_ros.effects.geometry import OPPOSITE_WAYS
from ns_reasoner_ros.effects.state import HOLDING, NEAR
from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.language.readings import ACTOR as ACTOR
from ns_reasoner_ros.language.templates import SLOT, spellings
from ns_reasoner_ros.reasoning.inflection import plain
from ns_reasoner_ros.reasoning.words import WordList, main_word, word_meanings
from ns_reasoner_ros.schema import CONFIG_DIR, Schema, read_yaml, validate

ORIGIN = "from"
"""In a wording, where the first participant has to be. It is no participant itself."""

PORTABLE, HOLLOW, ANIMATE, PLACE = "portable", "hollow", "animate", "place"
EDITS = ("add", "remove", "change", "move", "swap")

_MAX_PARTICIPANTS = 3


class Form(Enum):
    """The kinds of clause that an action may need or bring about."""

    FACT = auto()
    TRAIT = auto()
    LABEL = auto()
    ATTRIBUTE = auto()
    REACH = auto()
    FREE_HAND = auto()
    EMPTY = auto()
    GONE = auto()
    POURED = auto()


class Clause(NamedTuple):
    """A need, an effect or a part of a goal. Subject and object are participants' names, or entity ids."""

    form: Form
    subject: str
    word: str = ""
    object: str | None = None
    holds: bool = True
    value: str = ""
    """Of the attribute that `word` names."""

    def of(self, ids: Mapping[str, str]) -> "Clause":
        return self._replace(subject=ids[self.subject], object=self.object and ids[self.object])

    def denied(self) -> "Clause":
        return self._replace(holds=not self.holds)


class _ActionEntry(Schema):
    say: tuple[str, ...] = Field(min_length=1)
    needs: tuple[str, ...] = ()
    effects: tuple[str, ...] = Field(min_length=1)


class Trait(Schema):
    """Something that things are fit for, such as being opened, and the labels that have it."""

    means: str = ""
    has: WordList = ()
    lacks: WordList = ()
    states: WordList = ()
    closed_list: bool = False


class _ActionFile(Schema):
    actions: dict[str, _ActionEntry | None] = Field(default_factory=dict)
    traits: dict[str, Trait] = Field(default_factory=dict)
    opposites: dict[str, str] = Field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class ActionModel:
    """One action: how it is worded, what it needs and what it changes."""

    verb: str
    participants: tuple[str, ...]
    """Without the actor."""
    wordings: tuple[tuple[str, ...], ...]
    needs: tuple[Clause, ...]
    effects: tuple[Clause, ...]

    @property
    def is_a_placing(self) -> bool:
        """ "Put it left of the box" is for plans: as a supposition it is an edit, which moves anything."""
        return self.verb.removeprefix("put ") in (NEAR, *OPPOSITE_WAYS)


@dataclass(frozen=True, eq=False)
class Library:
    """All written actions, traits and opposite states."""

    actions: Mapping[str, ActionModel]
    traits: Mapping[str, Trait]
    opposites: Mapping[str, str]
    """Both ways round."""


@lru_cache(maxsize=8)
def _library(paths: tuple[Path, ...], _modified: tuple[int, ...]) -> Library:
    files = {path: validate(_ActionFile, read_yaml(path), path) for path in paths}
    traits: dict[str, Trait] = {}
    opposites = {state: entry.opposite for state, entry in word_meanings().states.items() if entry.opposite}
    for file in files.values():
        for name, trait in file.traits.items():
            traits[plain(name)] = _extended(traits.get(plain(name)), trait)
        for one, other in file.opposites.items():
            opposites |= {plain(one): plain(other), plain(other): plain(one)}
    actions: dict[str, ActionModel] = {}
    for path, file in files.items():
        for name, entry in file.actions.items():
            try:
                if entry is not None:
                    actions[plain(name)] = _model(plain(name), entry, traits)
                elif not actions.pop(plain(name), None):
                    raise ValueError('give it "say" and "effects"; only a shipped action can be left empty')
            except ValueError as error:
                raise ReasonerError(f"Correct {path}: actions.{name}: {error}") from error
    return Library(actions, traits, opposites)


def load_library(actions_file: str = "") -> Library:
    """The shipped actions, and over them those of a site's file."""
    paths = (CONFIG_DIR / "actions.yaml", *([Path(actions_file).expanduser()] if actions_file else []))
    return _library(paths, tuple(path.stat().st_mtime_ns for path in paths[1:] if path.exists()))


def _extended(shipped: Trait | None, own: Trait) -> Trait:
    if shipped is None:
        return own
    has = (*(label for label in shipped.has if label not in own.lacks), *own.has)
    lacks = (*(label for label in shipped.lacks if label not in own.has), *own.lacks)
    return shipped.model_copy(update={**own.model_dump(exclude_unset=True), "has": has, "lacks": lacks})


def _model(verb: str, entry: _ActionEntry, traits: Mapping[str, Trait]) -> ActionModel:
    if not verb or verb in EDITS:
        raise ValueError(f"give it a name other than {', '.join(EDITS)}, which are the scene edits")
    wordings = tuple(each for template in entry.say for each in spellings(template))
    named = [[item[1:] for item in each if item[0] == SLOT and item[1:] != ORIGIN] for each in wordings]
    if any(not each or each[0][0] == SLOT for each in wordings):
        raise ValueError("start every wording with its verb")
    if any(sorted(each) != sorted(set(named[0])) for each in named) or ACTOR in named[0]:
        raise ValueError(f"name the same participants once in every wording, and leave out {{{ACTOR}}}")
    if len(named[0]) > _MAX_PARTICIPANTS:
        raise ValueError(f"it has over {_MAX_PARTICIPANTS} participants; split it into several actions")
    needs, effects = (
        tuple(_clause(text, [ACTOR, *named[0]], traits) for text in texts)
        for texts in (entry.needs, entry.effects)
    )
    for text, need in zip(entry.needs, needs, strict=True):
        if need.form in (Form.GONE, Form.POURED):
            raise ValueError(f'"{text}" can only be an effect')
    for text, effect in zip(entry.effects, effects, strict=True):
        if effect.form is not Form.FACT and not (
            effect.holds and effect.form in (Form.ATTRIBUTE, Form.GONE, Form.POURED)
        ):
            raise ValueError(f'"{text}" can only be a need')
    return ActionModel(verb, tuple(named[0]), wordings, needs, effects)


def _clause(text: str, names: list[str], traits: Mapping[str, Trait]) -> Clause:
    words, name = plain(text), f"(?:the )?({'|'.join(names)})"
    if found := re.fullmatch(f"what is in {name} is in {name}", words):
        return Clause(Form.POURED, found[1], object=found[2])
    if found := re.fullmatch(f"{name} can reach {name}", words):
        return Clause(Form.REACH, found[1], object=found[2])
    if found := re.fullmatch(f"{name} has a free hand", words):
        return Clause(Form.FREE_HAND, found[1])
    if found := re.fullmatch(f"the (.+) of {name} is (not )?(.+)", words):
        key = main_word("attributes", found[1])
        return Clause(Form.ATTRIBUTE, found[2], key, holds=not found[3], value=found[4])
    if found := re.fullmatch(f"{name} is (not )?an? (.+)", words):
        return Clause(Form.LABEL, found[1], found[3], holds=not found[2])
    if not (found := re.fullmatch(f"{name} is (not )?(.+?)(?: {name})?", words)):
        raise ValueError(f'"{text}" is not like "{names[-1]} is open"; it can speak of {", ".join(names)}')
    subject, holds, word, other = found[1], not found[2], found[3], found[4]
    if other:
        return Clause(Form.FACT, subject, main_word("relations", word), other, holds)
    if word == HOLDING or any(word.startswith(f"{each} ") for each in (HOLDING, *word_meanings().relations)):
        raise ValueError(f'"{text}" must end with one of {", ".join(names)}')
    form = Form.TRAIT if word in traits else {"empty": Form.EMPTY, "gone": Form.GONE}.get(word, Form.FACT)
    return Clause(form, subject, main_word("states", word), holds=holds)
