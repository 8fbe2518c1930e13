"""What each word of a route question may be. Any words may be a name, at a cost."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from ns_reasoner_ros.language.chart import RESERVED, Match, Tags
from ns_reasoner_ros.language.phrases import Phrases, general_phrases
from ns_reasoner_ros.language.tagging import number_in, tag
from ns_reasoner_ros.language.tokens import words_in
from ns_reasoner_ros.maps.grammar import routes  # noqa: F401 (registers the rules)
from ns_reasoner_ros.maps.grammar.notation import PREFIX, WORDS, class_category
from ns_reasoner_ros.maps.names import Gazetteer, folded
from ns_reasoner_ros.maps.place_operations import ANY_KIND
from ns_reasoner_ros.reasoning.inflection import singular
from ns_reasoner_ros.reasoning.words import WordList
from ns_reasoner_ros.schema import CONFIG_DIR, Schema, read_yaml, validate
from ns_reasoner_ros.world.entity_table import LABEL, NAME

UNKNOWN_WORD = 10.0
OTHER_THING = 100.0
"""The costs of reading as a place a word that the world lacks, and one that names some other thing in it."""

_LONGEST_PHRASE = 6
_LONGEST_GUESS = 3
_BORROWED = {"$opening": "opening", "$closing": "closing", "$how_many": "how_many"}
_FUNCTION_WORDS = {
    "the",
    "a",
    "an",
    "and",
    "or",
    "not",
    "no",
    "to",
    "from",
    "of",
    "via",
    "without",
    "if",
    "is",
}

_Meaning = tuple[str, object, float]


class _Wording(Schema):
    classes: dict[str, WordList]
    keys: dict[str, WordList]
    qualities: dict[str, WordList]


@cache
def _fixed_phrases() -> dict[str, list[_Meaning]]:
    path = CONFIG_DIR / "lexicon_routes.yaml"
    wording, found = validate(_Wording, read_yaml(path), path), defaultdict[str, list[_Meaning]](list)
    for word in WORDS:
        found[word] = []
    for name, phrases in wording.classes.items():
        for phrase in phrases:
            found[phrase].append((class_category(name), None, 0))
    for key, others in {"music": (), **wording.keys}.items():
        for phrase in (key, f"{key}s", *others):
            found[phrase].append((f"{PREFIX}Key", key, 1))
    for quality, others in wording.qualities.items():
        for phrase in (quality, *others):
            found[phrase].append((PREFIX + ("Feature" if " " in quality else "Quality"), quality, 1))
    return dict(found)


def route_words(text: str, names: Gazetteer) -> list[str]:
    """Less the words that add nothing. A name such as "Dont" or "Then" is left as it is."""
    filler, words = (class_category("filler"), None, 0), []
    for before, typed in pairwise(["", *re.sub(r"(?i)\bi['\u2019]m\b", "i am", text).split()]):
        if folded(typed) in names.terms or before in ("called", "named"):
            words += folded(typed).split()
        else:
            words += [word for word in words_in(typed) if filler not in _fixed_phrases().get(word, ())]
    return words


def tag_route(words: Sequence[str], names: Gazetteer, phrases: Phrases) -> list[Tags]:
    """The categories that each word may have on this map."""
    tags: list[defaultdict[str, dict[int, Match]]] = [defaultdict(dict) for _ in words]
    fixed, words = _fixed_phrases(), [folded(word) or word for word in words]
    for start, general in enumerate(tag(words, phrases, guess=False)):
        found = tags[start]
        for category, name in _BORROWED.items():
            found.update({class_category(name): dict(general[category])} if category in general else {})
        whole = {
            end: match for end, match in general.get("Count", {}).items() if isinstance(match.content, int)
        }
        found.update({f"{PREFIX}Count": whole} if whole else {})
        for end in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1):
            phrase = " ".join(words[start:end])
            own = [*_in_the_world(phrase, names), *_guesses(words[start:end], names)]
            for category, meaning, cost in [
                *fixed.get(phrase, ()),
                *((PREFIX + entry[0], *entry[1:]) for entry in own),
            ]:
                if end not in found[category] or cost < found[category][end].cost:
                    found[category][end] = Match(cost, None, meaning)
    return list(tags)


def _in_the_world(phrase: str, names: Gazetteer) -> Iterator[_Meaning]:
    if found := names.exactly(phrase):
        is_place = found <= names.places
        spelt = names.spoken(min(found)) if len(found) == 1 else phrase
        # "The station" is no name, and "Hyiw station" is one name.
        cost = (0.5 if singular(phrase) in ANY_KIND else 0) if is_place else OTHER_THING
        yield "Name", spelt if folded(spelt) == phrase else phrase, cost
    if names.line(phrase):
        yield "LineName", phrase.title(), 0
    noun = singular(phrase)
    if noun in ANY_KIND or names.having(LABEL, noun) & names.places:
        yield "Kind", noun, 0
    for term in names.terms.get(phrase, ()):
        if term.key not in (NAME, LABEL):
            yield "Feature" if term.value in ("yes", "no") else "Quality", phrase, 0
    if key := names.keys.get(phrase) or names.keys.get(noun):
        yield "Key", key, 0


def _guesses(words: Sequence[str], names: Gazetteer) -> Iterator[_Meaning]:
    phrase, fixed = " ".join(words), _fixed_phrases()
    if _FUNCTION_WORDS.isdisjoint(words) or names.exactly(phrase):
        yield "Text", phrase, 0.2 * len(words) + UNKNOWN_WORD * any(word in fixed for word in words[1:])
    elif len(words) == 1:
        yield "Text", phrase, 1
    if len(words) > _LONGEST_GUESS or not _FUNCTION_WORDS.isdisjoint(words) or names.exactly(phrase):
        return
    # Words of the grammar, or a name with a word added, make a name only if they nearly spell one.
    is_free = not any(word in fixed or names.exactly(word) & names.places for word in words)
    if is_free or (len(words) > 1 and words[0] not in fixed and names.nearly(phrase)):
        is_thing = any(names.exactly(word) - names.places for word in words)
        cost = (OTHER_THING if is_thing else UNKNOWN_WORD) + len(words)
        yield from [("Name", phrase, cost), ("LineName", phrase, cost + 1)]
        if (words[0] not in RESERVED and not any(map(_is_more_than_a_quality, words))) or phrase == "none":
            yield "NewQuality", phrase, cost


def _is_more_than_a_quality(word: str) -> bool:
    """A number, "first" or "largest" would be wrongly found to describe nothing."""
    is_ordinal = any(entry.category == "Ordinal" for entry in general_phrases().at([word], 0))
    return word[0].isdecimal() or word.endswith("est") or is_ordinal or bool(number_in(word))
