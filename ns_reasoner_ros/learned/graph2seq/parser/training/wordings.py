"""Generates a question twice over: as the grammar would have it, and as somebody else might."""

import re
import zlib
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from random import Random
from typing import NamedTuple

from ns_reasoner_ros.language.phrases import Phrases, small_words
from ns_reasoner_ros.reasoning.inflection import gerund, known_verbs, participle, past, plural, with_s
from ns_reasoner_ros.reasoning.words import THING, WordList, main_word, verb_entry, word_meanings
from ns_reasoner_ros.schema import CONFIG_DIR, Schema, read_yaml, validate

_FOLDER = CONFIG_DIR / "wordings"
_RULE_FILES = ("things", "scenes", "events", "utterances")
_SLOT = re.compile(r"<(([A-Za-z_]+)\d?)(?:\.([#a-z]+))?>")
_CHOICE = re.compile(r"\(([^()]*)\)")
_VARIANT = re.compile(r"\$([a-z_]+)")
_BY_NUMBER = re.compile(r"\{(\w+)/(\w+)\}")
_WEIGHTED = re.compile(r"(?:([\d.]+)\* ?)?(.*)")
_HELD_OUT_ONE_IN = 9
_NOUN_OF_VERB = {
    "place": "placement",
    "remove": "removal",
    "adjust": "adjustment",
    "inspect": "inspection",
    "install": "installation",
    "apply": "application",
    "prepare": "preparation",
    "assemble": "assembly",
    "insert": "insertion",
    "measure": "measurement",
    "attach": "attachment",
    "collect": "collection",
    "align": "alignment",
    "rotate": "rotation",
}


class _Words(Schema):
    words: dict[str, WordList]
    variants: dict[str, str]


class _Rule(NamedTuple):
    canonical: str
    wordings: tuple[str, ...]


@dataclass(frozen=True)
class Phrase:
    """One drawn wording of a rule, with what fills its slots."""

    rule: _Rule
    wording: str
    parts: dict[str, "Phrase | str"]

    @property
    def is_held_out(self) -> bool:
        """A whole way of asking is held out, whatever fills it."""
        question = self.parts.get("Question")
        if not isinstance(question, Phrase) or question.wording not in question.rule.wordings[1:]:
            return False
        return zlib.crc32(question.wording.encode()) % _HELD_OUT_ONE_IN == 0


def is_program(text: str) -> bool:
    """Whether a rule's key is a program with [noun phrases], and not English."""
    return "[" in text


class Wordings:
    """The rules of config/wordings/, from which phrases are drawn and written out."""

    def __init__(self) -> None:
        path = _FOLDER / "words.yaml"
        listed = validate(_Words, read_yaml(path), path)
        self._variants = {name: text.replace("| ", "|") for name, text in listed.variants.items()}
        for name, members in small_words().classes.items():
            if f"$any_{name}" in " ".join(listed.variants.values()):
                self._variants[f"any_{name}"] = f"({'|'.join(members)})"
        self._lists = _with_the_lexicons({name: list(words) for name, words in listed.words.items()})
        self.world = _world_of(self._lists)
        """The words that a site's world would bring."""
        self._rules: dict[str, list[_Rule]] = {}
        self._weights: dict[str, list[float]] = {}
        for name in _RULE_FILES:
            for symbol, rules in read_yaml(_FOLDER / f"{name}.yaml").items():
                for key, lines in rules.items():
                    weight, canonical = _WEIGHTED.findall(key)[0]
                    own = () if is_program(canonical) else (canonical,)
                    self._rules.setdefault(symbol, []).append(_Rule(canonical, (*own, *lines.splitlines())))
                    self._weights.setdefault(symbol, []).append(float(weight or 1))
        self._weights = {symbol: list(accumulate(weights)) for symbol, weights in self._weights.items()}

    def framing_words(self) -> set[str]:
        """Those that the wordings of answerable questions are made of."""
        rules = (rule for symbol, rules in self._rules.items() if symbol != "Refusal" for rule in rules)
        texts = [*self._variants.values(), *(wording for rule in rules for wording in rule.wordings)]
        return set(re.findall(r"[a-z0-9]+", _VARIANT.sub(" ", _SLOT.sub(" ", " ".join(texts)))))

    def draw(self, symbol: str, random: Random) -> Phrase:
        (rule,) = random.choices(self._rules[symbol], cum_weights=self._weights[symbol])
        # The grammar's own wording is needed least, as the learned parser is asked only where that fails.
        rewordings = rule.wordings[1:] or rule.wordings
        wording = random.choice(rule.wordings if random.random() < 0.5 else rewordings)
        parts: dict[str, Phrase | str] = {}
        for name, kind in _slots_in(rule.canonical + wording):
            parts[name] = self.draw(kind, random) if kind[0].isupper() else random.choice(self._lists[kind])
        return Phrase(rule, wording, parts)

    def canonical(self, phrase: Phrase | str, form: str = "") -> str:
        if isinstance(phrase, str):
            return _inflected(phrase, form)
        return _SLOT.sub(
            lambda slot: self.canonical(phrase.parts[slot[1]], (slot[3] or "").replace("#", form)),
            _in_number(phrase.rule.canonical, form),
        )

    def reworded(self, phrase: Phrase | str, random: Random, form: str = "") -> str:
        if isinstance(phrase, str):
            return _inflected(phrase, form)
        text = phrase.wording
        while "$" in text:
            text = _VARIANT.sub(lambda name: self._variants[name[1]], text)
        while "(" in text:
            text = _CHOICE.sub(lambda options: random.choice(options[1].split("|")), text)
        return _SLOT.sub(
            lambda slot: self.reworded(phrase.parts[slot[1]], random, (slot[3] or "").replace("#", form)),
            _in_number(text, form),
        )


@cache
def _slots_in(text: str) -> tuple[tuple[str, str], ...]:
    return tuple(dict.fromkeys((name, kind) for name, kind, _ in _SLOT.findall(text)))


def _in_number(text: str, form: str) -> str:
    return _BY_NUMBER.sub(r"\2" if form == "s" else r"\1", text) if "{" in text else text


@cache
def _inflected(word: str, form: str) -> str:
    if form.endswith("head"):
        return _inflected(word, form.removesuffix("head")).split()[0]
    if form == "s" and word in known_verbs():
        head, space, rest = word.partition(" ")
        return with_s(head) + space + rest
    if form == "tion":
        return _NOUN_OF_VERB.get(word, word)
    if form == "tail":
        return word.split()[-1]
    return {"": str, "s": plural, "ed": past, "en": participle, "ing": gerund}[form](word)  # type: ignore[operator,no-any-return]


def _with_the_lexicons(lists: dict[str, list[str]]) -> dict[str, list[str]]:
    known = word_meanings()
    nouns = {name for main, entry in known.nouns.items() for name in (main, *entry.also, *entry.kinds)}
    every_noun = sorted(nouns.union(known.other_nouns))
    things = [noun for noun in every_noun if main_word("nouns", noun) not in (THING, "person")]
    lists["noun"] = things + 3 * lists["site_noun"] + lists["new_noun"]
    short_verbs = sorted(verb for verb in known_verbs() if len(verb.split()) < 3)
    verbs = [verb for verb in short_verbs if not verb_entry(verb).needs_no_object]
    general = ["use", "handle", "interact with", "manipulate", "touch", "hold", "move", "pick up", "place"]
    lists["verb"] = verbs + 4 * lists["site_verb"] + 14 * general + 4 * list(_NOUN_OF_VERB)
    for key in ("color", "size", "material"):
        values = known.attributes[key].values
        lists[key] = [word for value, others in values.items() for word in (value, value, value, *others)]
    own = [pair.split()[1] for pair in lists["site_value"]]
    lists["value"] = 2 * lists["color"] + 3 * lists["size"] + 2 * lists["material"] + own
    adjectives = (word for entry in known.nouns.values() for word in entry.adjectives)
    lists["shaped"] = [word for word in adjectives if word not in nouns]
    return lists


def _world_of(lists: dict[str, list[str]]) -> Phrases:
    world = Phrases()
    for noun in lists["site_noun"]:
        world.add_noun(noun)
    for verb in sorted(set(lists["site_verb"]) - known_verbs()):
        world.add_verb(verb)
    for key, value in map(str.split, lists["site_value"]):
        world.add(value, "Value", (key, value))
    for category in ("Name", "Mark"):
        for word in lists[category.lower()]:
            world.add(word, category, word)
    return world
