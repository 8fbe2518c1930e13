"""English word forms, from LemmInflect: its tables as the dictionary holds them, and else its rules.

In a phrase, a verb inflects on its first word, and a noun on its last or on the one before "of".
"""

import re
import sys
from functools import cache, lru_cache
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from threading import Lock
from typing import Any

from ns_reasoner_ros.reasoning.dictionary import Forms, listed_forms, look_up
from ns_reasoner_ros.reasoning.words import word_meanings

_LOOKS_INFLECTED = re.compile(r"[aeiouy].*(ing|(?<!e)ed)$")
_LOOKS_PLURAL = re.compile(r".[^isu]s$")
_IMPORTING = Lock()


@cache
def _library(name: str) -> Any:
    """One of LemmInflect's classes, without running its `__init__`, which takes seconds to import spaCy."""
    with _IMPORTING:
        spec = find_spec("lemminflect") if "lemminflect" not in sys.modules else None
        if spec:
            sys.modules["lemminflect"] = module_from_spec(spec)
        try:
            return getattr(import_module(f"lemminflect.core.{name}"), name)
        finally:
            if spec:
                del sys.modules["lemminflect"]


def _plurals(word: str) -> tuple[str, ...]:
    return listed_forms(word).plural or tuple(_library("InflectionRules").buildRegNoun(word))


@lru_cache(maxsize=4096)
def _conjugated(word: str) -> Forms:
    if (listed := listed_forms(word)).past:
        return listed
    by_rule = _library("Inflections")().getAllInflectionsOOV(word, "VERB")
    return Forms((), *(by_rule[tag] for tag in ("VBZ", "VBD", "VBN", "VBG")))


def _lemma_by_rule(word: str, part_of_speech: str) -> str:
    lemmas = _library("Lemmatizer")().getAllLemmasOOV(word, part_of_speech).get(part_of_speech)
    return lemmas[0] if lemmas and lemmas[0] else word


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Lower case, with hyphens and underscores as spaces."""
    return " ".join(re.findall(r"\d+\.\d+|[^\W_]+", text.lower()))


def split_at_head(noun: str) -> tuple[str, str, str]:
    """A noun phrase around the word that inflects: "big ", "box", " of gloves"."""
    front, of, rest = noun.partition(" of ")
    before, space, head = front.rpartition(" ")
    return before + space, head, of + rest


@lru_cache(maxsize=4096)
def singular(noun: str) -> str:
    """The noun for one of them. One that has no such form, as "pliers", stays as it is."""
    before, head, after = split_at_head(noun)
    listed = listed_forms(head)
    if listed.singular:
        head = listed.singular[0]
    elif _LOOKS_PLURAL.search(head) and not listed.plural and look_up(head) is None:
        guess = _lemma_by_rule(head, "NOUN")
        head = guess if head in _plurals(guess) else head
    return before + head + after


@lru_cache(maxsize=4096)
def plural(noun: str) -> str:
    """The usual plural of a noun, which may be in the plural already."""
    before, head, after = split_at_head(singular(noun))
    return before + _plurals(head)[0] + after


def plural_spellings(noun: str) -> set[str]:
    """The plurals to recognise, which err on the generous side: "cactuses" and "cacti", "sheeps"."""
    before, head, after = split_at_head(noun)
    spellings = {*_plurals(head), *_library("InflectionRules").buildGrecNoun(head)}
    return {before + spelling + after for spelling in spellings}


def is_plural(noun: str) -> bool:
    """Whether it takes "are". A noun whose two forms are the same, as "sheep", is taken for one."""
    return singular(noun) != noun or (plural(noun) == noun and split_at_head(noun)[1].endswith("s"))


@lru_cache(maxsize=4096)
def with_article(phrase: str) -> str:
    """With "a" or "an" where it takes one: "a cup" and "an apple", but "food" and "clothes"."""
    noun = re.split(" (?:that|which|with|of|on|in|other) ", phrase)[0]
    if is_plural(noun) or noun.rpartition(" ")[2] in word_meanings().mass_nouns:
        return phrase
    return f"{'an' if phrase[0] in 'aeiou' else 'a'} {phrase}"


def _in_form(verb: str, form: str) -> str:
    word, space, rest = verb.partition(" ")
    forms = _conjugated(_verb_base(word))  # A world may spell its verbs in the past.
    return f"{getattr(forms, form)[0]}{space}{rest}"


def with_s(verb: str) -> str:
    """The third person of a verb: "takes"."""
    return _in_form(verb, "third_person")


def past(verb: str) -> str:
    """The past tense of a verb: "took"."""
    return _in_form(verb, "past")


def participle(verb: str) -> str:
    """The past participle of a verb: "taken"."""
    return _in_form(verb, "participle")


def gerund(verb: str) -> str:
    """The "ing" form of a verb: "taking"."""
    return _in_form(verb, "gerund")


def verb_forms(word: str) -> dict[str, set[str]]:
    """The spellings to recognise, by form. They err on the generous side: "eated", "openned"."""
    forms, doubled = _conjugated(word), word + word[-1]
    return {
        "Base": {word, *forms.third_person},
        "Past": {*forms.past, *forms.participle, doubled + "ed"},
        "Ing": {*forms.gerund, doubled + "ing"},
    }


def action_nouns(word: str) -> set[str]:
    """The nouns that may be made of a verb: "placement", "examination", "application", "removal"."""
    stem = word.removesuffix("e")
    endings = {stem + ending for ending in ("ion", "ation", "ition", "al", "age", "ure", "ance")}
    if stem.endswith(("bl", "er")):
        endings.add(stem + "y")
    nouns = {word, word + "ment", word.removesuffix("y") + "ication", *endings}
    return nouns.union(_conjugated(word).third_person, *map(_library("InflectionRules").buildRegNoun, nouns))


@cache
def known_verbs() -> frozenset[str]:
    """Every verb of the lexicon, in its base form."""
    words = word_meanings()
    listed = [
        verb
        for main, entry in words.verbs.items()
        for verb in (main, *entry.also, *entry.includes, *entry.loosely)
    ]
    return frozenset(verb for verb in (*listed, *words.other_verbs) if "ing" not in verb[3:])


@cache
def _known_bases() -> dict[str, str]:
    heads = sorted({verb.split()[0] for verb in known_verbs()})
    bases = {form: head for head in heads for forms in verb_forms(head).values() for form in forms}
    return bases | {head: head for head in heads}


@lru_cache(maxsize=4096)
def _verb_base(word: str) -> str:
    """The lexicon's verbs come first: "found" is of "find", though one may also "found" a firm."""
    if word in _known_bases():
        return _known_bases()[word]
    listed = listed_forms(word)
    if listed.base or listed.past:
        return listed.base[0] if listed.base else word
    return _lemma_by_rule(word, "VERB") if _LOOKS_INFLECTED.search(word) else word


def base_form(verb: str) -> str:
    """A verb without its inflection: "sitting on" gives "sit on"."""
    word, space, rest = verb.partition(" ")
    base = _verb_base(word)
    return (base if listed_forms(base).past or base != word else singular(word)) + space + rest
