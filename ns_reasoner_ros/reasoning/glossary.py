"""Which of one world's labels, values and predicates a word in a program stands for."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from ns_reasoner_ros.reasoning.dictionary import is_kind_of
from ns_reasoner_ros.reasoning.inflection import base_form, plain, plural_spellings, singular, split_at_head
from ns_reasoner_ros.reasoning.words import (
    BE,
    ROOM,
    known_nouns,
    main_word,
    role_names,
    verb_entry,
    word_meanings,
)
from ns_reasoner_ros.world.entity_table import LABEL, Term
from ns_reasoner_ros.world.fact_table import Predicate
from ns_reasoner_ros.world.facts import PERSON, FactKind

_PARTICLES = ("up", "down", "away", "off", "out", "back")


@lru_cache(maxsize=4096)
def noun_names(noun: str) -> frozenset[str]:
    """The noun, its synonyms and everything that is a kind of it, in the singular."""
    names: set[str] = set()
    waiting = [singular(plain(noun))]
    while waiting:
        word = waiting.pop()
        if word not in names:
            names.add(word)
            main = main_word("nouns", word)
            if entry := word_meanings().nouns.get(main):
                waiting += map(singular, (main, *entry.also, *entry.kinds))
    return frozenset(names)


def label_names(label: str) -> set[str]:
    """What a label answers to: an "oven door" is a door, a "box of gloves" a box, and "hand1" a hand."""
    name = singular(plain(label))
    return {name, split_at_head(name)[1], singular(name.rpartition(" ")[2]), name.rstrip("0123456789 ")}


@lru_cache(maxsize=4096)
def is_a(noun: str, kind: str) -> bool:
    """Whether the lexicon has `noun` as `kind`, as its synonym, or as a kind of it."""
    return not noun_names(kind).isdisjoint(label_names(noun))


def value_names(key: str, value: str) -> tuple[str, ...]:
    """An attribute's value and its synonyms, the main one first."""
    entry = word_meanings().attributes.get(main_word("attributes", key))
    groups = ((main, *others) for main, others in (entry.values if entry else {}).items())
    return next((group for group in groups if value in group), (value,))


def verbs_of(predicate: Predicate) -> set[str]:
    """The verbs that name a predicate outright: the relation "sitting on" is "sit on"."""
    word = plain(predicate.word)
    if predicate.kind is FactKind.ACTION:
        return {main_word("verbs", word), main_word("verbs", base_form(word))}
    if predicate.kind is FactKind.STATE:
        # What is "running" runs.
        return {BE + main_word("states", word), *([base_form(word)] if word.endswith("ing") else [])}
    return {BE + main_word("relations", word), main_word("verbs", base_form(word))}


def _means(verb: str, predicate: Predicate) -> bool:
    entry = verb_entry(verb)
    if entry.scope and predicate.kind is FactKind.ACTION:
        return True
    relation = word_meanings().relations.get(verb.removeprefix(BE)) if verb.startswith(BE) else None
    included = plain(predicate.word) in (relation or entry).includes and predicate.kind is not FactKind.STATE
    return included or verb in verbs_of(predicate)


@dataclass(frozen=True, slots=True)
class VerbMatch:
    """Predicates by number."""

    direct: tuple[int, ...]
    with_preposition: tuple[int, ...]
    """Those that count if no object is named: "walk" covers "walk through"."""
    through_role: tuple[int, ...]
    """Those whose role stands in for the object: "sit on" covers "sit down" with a role "on"."""
    roles: tuple[str, ...]


class Glossary:
    """The lexicon, matched with one world's terms and predicates."""

    def __init__(self, terms: frozenset[Term], predicates: tuple[Predicate, ...]) -> None:
        self.terms = terms
        self.predicates = predicates
        self._label_terms = {term for term in terms if term.key == LABEL}
        self._labels: defaultdict[str, list[Term]] = defaultdict(list)
        self._values: defaultdict[tuple[str, str], list[Term]] = defaultdict(list)
        for term in sorted(terms):
            if term.key == LABEL:
                for name in label_names(term.value):
                    self._labels[name].append(term)
            else:
                self._values[main_word("attributes", plain(term.key)), plain(term.value)].append(term)
        self._singulars = {many: name for name in self._labels for many in plural_spellings(name)}
        self.activities = tuple(
            number
            for number, (kind, word) in enumerate(predicates)
            if kind is FactKind.RELATION and word.partition(" ")[0].endswith("ing")
        )
        """Relations such as "sitting on", which someone can be said to be doing."""
        self.labels = lru_cache(maxsize=1024)(self._labels_of)
        self.kinds = lru_cache(maxsize=1024)(self._kinds_of)
        self.verb = lru_cache(maxsize=1024)(self._match_verb)

    def _labels_of(self, noun: str) -> set[Term]:
        # The world's labels say whether "axes" are of "axe" or of "axis". "Glasses" is a word of its own.
        one = noun if noun in known_nouns() else self._singulars.get(noun, noun)
        return {term for name in noun_names(noun) | noun_names(one) for term in self._labels.get(name, ())}

    def _kinds_of(self, noun: str) -> set[Term]:
        """Labels that the dictionary puts under `noun`. The lexicon decides the pairs that it knows."""
        nouns = word_meanings().nouns
        is_category = (entry := nouns.get(main_word("nouns", noun))) is not None and entry.kinds
        if self.has_label(noun) and not is_category:
            return set()
        wider = {noun, *(name for name in noun_names(noun) if name in nouns and nouns[name].kinds)}
        labels = self.unlisted() if noun in known_nouns() else self._label_terms
        return {
            term
            for term in labels
            if any(is_kind_of(name, kind) for name in label_names(term.value) for kind in wider)
        }

    def own_labels(self, noun: str) -> set[Term]:
        """Whoever wrote both "box" and "crate" tells them apart."""
        main = main_word("nouns", noun)
        entry = word_meanings().nouns.get(main)
        names = (noun,) if noun != main else (main, *entry.also) if entry and entry.distinct else ()
        return {term for name in names for term in self._labels.get(name, ())}

    def unlisted(self) -> set[Term]:
        """The labels that the lexicon says nothing of."""
        return {term for term in self._label_terms if known_nouns().isdisjoint(label_names(term.value))}

    def labels_like(self, noun: str) -> set[Term]:
        """The "dough" may be "dough pieces", the "brush" a "paintbrush", and "the kitchen table" a table."""
        entry = word_meanings().nouns.get(main_word("nouns", noun))
        whole, _, part = noun.rpartition(" ")
        if whole and (alike := {term for term in self.labels(part) if whole in plain(term.value)}):
            return alike
        others = (*(entry.loosely if entry else ()), *([part] if whole and is_a(whole, ROOM) else []))
        others += (PERSON,) if is_a(noun, PERSON) else ()
        joined = noun.replace(" ", "")
        longer = (
            terms
            for name, terms in self._labels.items()
            if f" {noun} " in f" {name} "
            or name.replace(" ", "") == joined
            or (name.endswith(noun) and name.removesuffix(noun) in known_nouns())
        )
        return set().union(*longer, *map(self.labels, others))

    def has_label(self, noun: str) -> bool:
        return noun in self._labels

    def described_as(self, word: str) -> list[Term]:
        """The attributes that say `word`, as "state": "open", "is_open": true or "closed": false."""
        entry = word_meanings().states.get(word)
        said = {(word, "yes"), (entry and entry.opposite, "no")}
        return [
            term
            for (key, value), terms in self._values.items()
            if word == value or (key.removeprefix("is "), value) in said
            for term in terms
        ]

    def values(self, key: str, value: str) -> list[Term]:
        """A world that uses the very word means just that; otherwise a synonym will do."""
        key, value = main_word("attributes", plain(key)), plain(value)
        return self._values.get((key, value)) or [
            term for name in value_names(key, value) for term in self._values.get((key, name), ())
        ]

    def _numbers(self, verb: str) -> tuple[int, ...]:
        verb = main_word("verbs", verb)
        return tuple(number for number, predicate in enumerate(self.predicates) if _means(verb, predicate))

    def _match_verb(self, verb: str) -> VerbMatch:
        direct = self._numbers(verb)
        longer = tuple(
            number
            for number, predicate in enumerate(self.predicates)
            for name in verbs_of(predicate)
            if name.startswith(verb + " ") and not name.endswith(_PARTICLES)
        )
        entry = verb_entry(verb)
        if entry.scope == "use":
            # Picking a thing up or putting it down is not yet using it.
            using = tuple(n for n in direct if not verb_entry(plain(self.predicates[n].word)).changes)
            return VerbMatch(using, (), direct, entry.roles)
        if entry.scope:
            return VerbMatch(direct, (), direct if entry.roles else (), entry.roles)
        if entry.preposition:
            return VerbMatch(direct, longer, direct, role_names(entry.preposition))
        stem, _, preposition = main_word("verbs", verb).rpartition(" ")
        if (
            not stem
            or verb.startswith(BE)
            or preposition in _PARTICLES
            or main_word("verbs", stem) == "put down"
        ):
            return VerbMatch(direct, longer, (), ())
        through_role = tuple(number for number in self._numbers(stem) if number not in direct)
        return VerbMatch(direct, longer, through_role, role_names(preposition))


glossary_of = lru_cache(maxsize=16)(Glossary)


@lru_cache(maxsize=4096)
def covers_noun(labels: frozenset[str], noun: str) -> bool:
    """Whether looking for `labels` would have found `noun`."""
    return any(singular(plain(label)) in noun_names(noun) for label in labels)


@lru_cache(maxsize=4096)
def covers_verb(verbs: frozenset[str], verb: str) -> bool:
    """Whether looking for `verbs` would have found `verb`."""
    verb = main_word("verbs", verb)
    entry = verb_entry(verb)
    if entry.scope == "any":
        return bool(verbs)
    sought: Iterable[Predicate] = (Predicate(kind, word) for word in verbs for kind in FactKind)
    names = {name for predicate in sought for name in verbs_of(predicate)}
    return verb in names or (entry.lasting and not names.isdisjoint(entry.includes))
