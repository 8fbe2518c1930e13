"""What words mean, from config/lexicon.yaml."""

from functools import cache, lru_cache
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from ns_reasoner_ros.schema import CONFIG_DIR, Schema, read_yaml, validate

THING = "thing"
"""The noun for any entity but a person or a part of one."""

BODY_PART = "body part"
ROOM = "room"

APPEARANCE = "appearance"
"""The attribute that identical things share: their label and all their other attributes."""

BE = "be "
"""Makes a verb of a state or a relation: "be open", "be on"."""
EMPTY = "empty"

RIVAL_STATES = (
    ("clean", "dirty"),
    ("wet", "dry"),
    ("hot", "warm", "cold"),
    ("full", EMPTY),
    ("broken", "working", "intact"),
    ("occupied", "vacant"),
    ("awake", "asleep"),
    ("heavy",),
    ("fragile",),
)
"""No camera makes these out. Each ends the others in its group."""


def _split(text: object) -> object:
    return tuple(filter(None, map(str.strip, text.split(",")))) if isinstance(text, str) else text


WordList = Annotated[tuple[str, ...], BeforeValidator(_split)]


class NounEntry(Schema):
    """A noun of the lexicon. config/lexicon.yaml explains the fields, here and below."""

    also: WordList = ()
    kinds: WordList = ()
    adjectives: WordList = ()
    role: str | None = None
    never: WordList = ()
    all_but: str | None = None
    loosely: WordList = ()
    broad: bool = False
    distinct: bool = False


class VerbEntry(Schema):
    """A verb of the lexicon."""

    also: WordList = ()
    includes: WordList = ()
    loosely: WordList = ()
    nouns: WordList = ()
    perhaps: WordList = ()
    back: WordList = ()
    out: WordList = ()
    receives: WordList = ()
    spreads: bool = False
    places: bool = False
    in_state: str | None = None
    arrives: str | None = None
    lasting: bool = False
    rests: bool = False
    hides_object: bool = False
    changes: bool = False
    by_itself: bool = False
    needs_no_object: bool = False
    of_persons: bool = False
    continuous: str | None = None
    leaves: str | None = None
    preposition: str = ""
    scope: Literal["any", "use"] | None = None
    roles: WordList = ()


class AttributeEntry(Schema):
    """An attribute of the lexicon, with its values."""

    also: WordList = ()
    values: dict[str, WordList] = Field(default_factory=dict)
    loosely: dict[str, WordList] = Field(default_factory=dict)
    or_label: bool = False


class StateEntry(Schema):
    """A state of the lexicon, such as "open"."""

    also: WordList = ()
    opposite: str | None = None


class RelationEntry(Schema):
    """A relation of the lexicon, such as "on"."""

    also: WordList = ()
    includes: WordList = ()
    symmetric: bool = False


class WordMeanings(Schema):
    """The whole of config/lexicon.yaml."""

    nouns: dict[str, NounEntry]
    other_nouns: WordList
    mass_nouns: WordList
    verbs: dict[str, VerbEntry]
    other_verbs: WordList
    attributes: dict[str, AttributeEntry]
    states: dict[str, StateEntry]
    relations: dict[str, RelationEntry]
    roles: dict[str, WordList]


@cache
def word_meanings() -> WordMeanings:
    """The lexicon, read once."""
    path = CONFIG_DIR / "lexicon.yaml"
    return validate(WordMeanings, read_yaml(path), path)


@cache
def known_nouns() -> frozenset[str]:
    """Every noun of the lexicon."""
    words = word_meanings()
    listed = (name for main, entry in words.nouns.items() for name in (main, *entry.also, *entry.kinds))
    return frozenset((*listed, *words.other_nouns))


@cache
def _main_words(section: str) -> dict[str, str]:
    entries = getattr(word_meanings(), section)
    synonyms = {word: main for main, entry in entries.items() for word in entry.also}
    return synonyms | {main: main for main in entries}


@lru_cache(maxsize=8192)
def main_word(section: Literal["nouns", "verbs", "attributes", "states", "relations"], word: str) -> str:
    """The word under which the lexicon lists `word`: "take" for "grab"."""
    return _main_words(section).get(word, word)


_PLAIN_VERB = VerbEntry()


@lru_cache(maxsize=4096)
def verb_entry(verb: str) -> VerbEntry:
    """The lexicon's entry for a verb or its synonym, or else an empty one."""
    return word_meanings().verbs.get(main_word("verbs", verb), _PLAIN_VERB)


@lru_cache(maxsize=1024)
def role_names(role: str) -> tuple[str, ...]:
    """Every preposition under which a world may have recorded `role`."""
    roles = word_meanings().roles
    main = role if role in roles else next((main for main, names in roles.items() if role in names), role)
    return (main, *roles.get(main, ()))


def rivals_of(state: str) -> tuple[str, ...]:
    """The states that cannot hold with one of `RIVAL_STATES`."""
    return tuple(other for group in RIVAL_STATES if state in group for other in group if other != state)
