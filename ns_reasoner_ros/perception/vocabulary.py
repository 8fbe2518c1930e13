"""The things that are looked for, and what each can be used for."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field, StringConstraints, field_validator

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.schema import CONFIG_DIR, Schema, read_yaml, validate
from ns_reasoner_ros.world.facts import PERSON

MAX_LABELS = 2000

_Phrase = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, min_length=1, max_length=60)]


class _Label(Schema):
    fixed: bool = False
    surface: bool = False
    container: bool = False
    seat: bool = False
    opens: bool = False
    drink: bool = False
    food: bool = False
    worn: bool = False
    looks: tuple[_Phrase, ...] = ()


class _VocabularyFile(Schema):
    labels: dict[_Phrase, _Label | None] = Field(min_length=1, max_length=MAX_LABELS)

    @field_validator("labels", mode="before")
    @classmethod
    def _accept_a_list(cls, labels: object) -> object:
        is_plain = isinstance(labels, list) and all(isinstance(label, str) for label in labels)
        return dict.fromkeys(labels) if isinstance(labels, list) and is_plain else labels


@dataclass(frozen=True)
class Vocabulary:
    labels: tuple[str, ...]
    traits: tuple[frozenset[str], ...]
    descriptions: tuple[tuple[str, ...], ...]
    """For each label, itself and its other looks."""


def vocabulary_path(setting: str) -> Path:
    return Path(setting).expanduser() if setting else CONFIG_DIR / "vocabulary.yaml"


def load_vocabulary(setting: str = "") -> Vocabulary:
    path = vocabulary_path(setting)
    listed = validate(_VocabularyFile, read_yaml(path), path).labels
    entries = {label: entry or _Label() for label, entry in listed.items() if label not in (PERSON, "hand")}
    if not entries:
        raise ReasonerError(f"Add a thing to the labels in {path}: persons and hands are always looked for.")
    return Vocabulary(
        tuple(entries),
        tuple(frozenset(name for name, value in entry if value is True) for entry in entries.values()),
        tuple((label, *entry.looks) for label, entry in entries.items()),
    )


def with_article(noun: str) -> str:
    """ "a cup", "an apple", "clothes"."""
    if noun.endswith("s") and not noun.endswith("ss"):
        return noun
    return f"an {noun}" if noun[0] in "aeiou" else f"a {noun}"
