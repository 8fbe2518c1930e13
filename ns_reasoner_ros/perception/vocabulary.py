"""The things that are looked for, and what each can be used for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, StringConstraints, field_validator

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.perception.settings import SceneSettings
from ns_reasoner_ros.schema import CONFIG_DIR, Schema, read_yaml, validate
from ns_reasoner_ros.world.facts import PERSON

BODY_PARTS = (PERSON, "hand", "face")
MAX_LABELS = 2000
MAX_EXAMPLES = 20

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
    examples: tuple[Path, ...] = Field((), max_length=MAX_EXAMPLES)


class _VocabularyFile(Schema):
    labels: dict[_Phrase, _Label | None] = Field(min_length=1, max_length=MAX_LABELS)

    @field_validator("labels", mode="before")
    @classmethod
    def _accept_a_list(cls, labels: object) -> object:
        is_plain = isinstance(labels, list) and all(isinstance(label, str) for label in labels)
        return dict.fromkeys(labels) if isinstance(labels, list) and is_plain else labels


@dataclass(frozen=True)
class Vocabulary:
    """The labels that are looked for, with the traits, descriptions and examples of each."""

    labels: tuple[str, ...]
    traits: tuple[frozenset[str], ...]
    descriptions: tuple[tuple[str, ...], ...]
    """For each label, itself and its other looks."""
    examples: Mapping[str, tuple[Path, ...]]
    """Pictures, for the labels that are enrolled from them."""
    is_closed: bool = False
    """They are the classes of a site's own detector, whose word on them stands."""

    def having(self, *traits: str) -> NDArray[np.bool_]:
        """For each label, whether it has all of them."""
        return np.array([own.issuperset(traits) for own in self.traits])


def vocabulary_path(setting: str) -> Path:
    """The vocabulary file that a setting names, or else the shipped one."""
    return Path(setting).expanduser() if setting else CONFIG_DIR / "vocabulary.yaml"


def load_vocabulary(setting: str = "", more: Sequence[str] = (), *, only_those: bool = False) -> Vocabulary:
    """The file's labels and `more`. With `only_those`, the file gives just their traits."""
    path = vocabulary_path(setting)
    listed = validate(_VocabularyFile, read_yaml(path), path).labels
    added = validate(_VocabularyFile, {"labels": list(more)}, "scene.labels").labels if more else {}
    labels = [label for label in (added if only_those else listed | added) if label not in BODY_PARTS]
    if not labels:
        where = (
            "scene.labels, which must list the detector's classes" if only_those else f"the labels in {path}"
        )
        raise ReasonerError(f"Add a thing to {where}: persons and hands are not enough.")
    entries = {label: listed.get(label) or _Label() for label in labels}
    return Vocabulary(
        tuple(entries),
        tuple(frozenset(name for name, value in entry if value is True) for entry in entries.values()),
        tuple((label, *entry.looks) for label, entry in entries.items()),
        {
            label: tuple(path.parent / example.expanduser() for example in entry.examples)
            for label, entry in entries.items()
            if entry.examples
        },
        only_those,
    )


def vocabulary_of(settings: SceneSettings) -> Vocabulary:
    """The vocabulary that the settings give. Another detector's has only its own classes."""
    return load_vocabulary(settings.vocabulary, settings.labels, only_those=bool(settings.detector))


def with_article(noun: str) -> str:
    """The noun after its article: "a cup", "an apple", "clothes"."""
    if noun.endswith("s") and not noun.endswith("ss"):
        return noun
    return f"an {noun}" if noun[0] in "aeiou" else f"a {noun}"
