"""The phrases that the parser knows: the lexicon's, and those that one world brings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from ns_reasoner_ros.language.chart import RESERVED
from ns_reasoner_ros.reasoning.glossary import is_a, label_names
from ns_reasoner_ros.reasoning.inflection import (
    action_nouns,
    base_form,
    gerund,
    known_verbs,
    participle,
    past,
    plain,
    plural,
    plural_spellings,
    singular,
    verb_forms,
    with_s,
)
from ns_reasoner_ros.reasoning.words import EMPTY, WordList, known_nouns, main_word, rivals_of, word_meanings
from ns_reasoner_ros.schema import CONFIG_DIR, Schema, read_yaml, validate
from ns_reasoner_ros.world.entity_table import LABEL, NAME, REAL, Term
from ns_reasoner_ros.world.fact_table import Predicate
from ns_reasoner_ros.world.facts import OUT_OF_VIEW, PRESENT, FactKind, LookedFor
from ns_reasoner_ros.world.snapshot import Snapshot

_WORLDS_OWN = -0.01
"""A world's own meaning of a word wins a tie with the lexicon's."""


_UNLISTED_ROLE = 4
"""The cost of reading a word as a preposition only because a world names a role by it."""


class SmallWords(Schema):
    """config/lexicon_phrases.yaml."""

    classes: dict[str, WordList]
    categories: dict[str, dict[str, WordList]]
    beyond_reach: WordList
    abstract: WordList
    rewordings: dict[str, WordList]
    afterwards: dict[str, WordList]
    totals: WordList
    mere_adverbs: WordList
    unlearned_classes: WordList


class Noun(NamedTuple):
    """A noun in the singular, and whether it was typed in the plural."""

    word: str
    plural: bool


class Entry(NamedTuple):
    """One phrase of the lexicon, with its category, meaning and cost."""

    words: tuple[str, ...]
    category: str
    meaning: object
    cost: float


class Phrases:
    """A table of phrases, each with its category and its meaning."""

    def __init__(self) -> None:
        self.by_opening: defaultdict[tuple[str, ...], list[Entry]] = defaultdict(list)
        """Phrases by their first two words."""
        self.words: set[str] = set()
        self.verbs: set[str] = set()
        """Those that a world's actions are recorded under, by their main words."""
        self.well_spelt: set[str] = set()
        """The words that a typing error may be mended to, without forms such as "eated"."""

    def at(self, words: Sequence[str], start: int) -> list[Entry]:
        """The phrases that the words spell from `start` on."""
        openings = dict.fromkeys((tuple(words[start : start + 1]), tuple(words[start : start + 2])))
        entries = (entry for opening in openings for entry in self.by_opening.get(opening, ()))
        return [entry for entry in entries if tuple(words[start : start + len(entry.words)]) == entry.words]

    def add(self, phrase: str, category: str, meaning: object, cost: float = 0, *, sure: bool = True) -> None:
        if words := tuple(phrase.split()):
            self.by_opening[words[:2]].append(Entry(words, category, meaning, cost))
            self.words.update(words)
            if sure:
                self.well_spelt.update(words)

    def add_noun(self, noun: str, cost: float = 0) -> None:
        one = singular(noun)
        self.add(one, "Noun", Noun(one, False), cost)
        for many in {plural(one), noun} - {one}:
            self.add(many, "Noun", Noun(one, True), cost)

    def add_verb(self, verb: str, cost: float = 0) -> None:
        head, _, rest = verb.partition(" ")
        usual = {head, with_s(head), past(head), gerund(head), participle(head)}
        for form, spellings in {**verb_forms(head), "Nominal": action_nouns(head)}.items():
            for spelling in spellings:
                self.add(f"{spelling} {rest}", f"{form}Word", verb, cost, sure=spelling in usual)
        if not rest:
            self.add(participle(verb), "Participle", verb, cost)


@cache
def small_words() -> SmallWords:
    """The contents of config/lexicon_phrases.yaml."""
    path = CONFIG_DIR / "lexicon_phrases.yaml"
    return validate(SmallWords, read_yaml(path), path)


@cache
def general_phrases() -> Phrases:
    """The phrases that are known in every world."""
    phrases, words, found = small_words(), word_meanings(), Phrases()
    found.words.update(RESERVED)
    found.well_spelt.update(RESERVED)
    for name, members in {**phrases.classes, "beyond_reach": phrases.beyond_reach}.items():
        for phrase in members:
            found.add(phrase, f"${name}", None)
    for category, meanings in phrases.categories.items():
        for meaning, members in meanings.items():
            for phrase in members:
                found.add(phrase, category, int(meaning) if meaning.lstrip("-").isdecimal() else meaning)
    # The first wins a tie, and "glasses" are spectacles before they are several of "glass".
    for noun in sorted(known_nouns(), reverse=True):
        # "Shape" names an attribute before it names a thing.
        found.add_noun(noun, 0.6 if noun in words.attributes else 0)
    for main, noun_entry in words.nouns.items():
        for adjective in noun_entry.adjectives:
            found.add(adjective, "Shaped", main)
    for verb in sorted(known_verbs()):
        found.add_verb(verb)
    for main, verb_entry in words.verbs.items():
        for noun in verb_entry.nouns:
            found.add(noun, "NominalWord", main)
    for key, attribute in words.attributes.items():
        _add_key(found, key, attribute.also)
        for value, synonyms in attribute.values.items():
            for word in (value, *synonyms):
                found.add(word, "Value", (key, value))
    for category, entries in (("State", words.states), ("Relation", words.relations)):
        for main, entry in entries.items():
            for phrase in (main, *entry.also):
                found.add(phrase, category, main)
    return found


def _add_key(phrases: Phrases, key: str, synonyms: Iterable[str] = ()) -> None:
    for word in (key, *synonyms):
        phrases.add(word, "Key", key)
        phrases.add(plural(word), "Key", key)


def phrases_of(snapshot: Snapshot) -> Phrases:
    """The labels, names, verbs and values that one world adds."""
    sought = tuple(search.looked_for for search in snapshot.coverage.searches or ())
    return _phrases_of(
        snapshot.index.terms,
        tuple(snapshot.columns.predicates),
        tuple(snapshot.columns.roles),
        sought,
        tuple(snapshot.marks),
    )


@lru_cache(maxsize=16)
def _phrases_of(
    terms: frozenset[Term],
    predicates: tuple[Predicate, ...],
    roles: tuple[str, ...],
    sought: tuple[LookedFor, ...],
    marks: tuple[str, ...],
) -> Phrases:
    found = Phrases()
    labels = {term.value for term in terms if term.key == LABEL}.union(*(each.labels for each in sought))
    nouns = {plain(label) for label in labels}.union(*map(label_names, labels))
    for noun in sorted(nouns, reverse=True):
        # A "paper bag" that the world has is no bag made of paper.
        found.add_noun(noun, _WORLDS_OWN - 0.5 * noun.count(" "))
        for many in plural_spellings(singular(noun)) - {plural(noun)}:
            found.add(many, "Noun", Noun(singular(noun), True), sure=False, cost=0.1)
    # "The oil" takes for granted that there is some, and so means the one "oil bottle".
    openings = Counter(plain(label).partition(" ")[0] for label in labels)
    for label in sorted(map(plain, labels)):
        opening, _, rest = label.partition(" ")
        if (
            rest
            and openings[opening] == 1
            and not any(is_a(other, opening) for other in nouns)
            and opening in known_nouns()
            and not sought
        ):
            found.add(opening, "ShortLabel", Noun(singular(label), False), -0.1)
    attributes = sorted((plain(key), plain(value)) for key, value in terms - {REAL} if key != LABEL)
    for key in sorted({key for key, _ in attributes}.union(*(each.attributes for each in sought))):
        _add_key(found, key)
    for key, value in attributes:
        if key == NAME:
            found.add(value, "Name", value, _WORLDS_OWN)
        elif value in ("yes", "no") and (state := key.removeprefix("is ")) in word_meanings().states:
            for each in filter(None, (state, word_meanings().states[state].opposite)):
                found.add(each, "State", each, _WORLDS_OWN)
        elif value in ("yes", "no"):
            found.add(key, "Value", (key, "yes"), _WORLDS_OWN)
        elif key in ("state", "status"):
            found.add(value, "State", value, _WORLDS_OWN)
        else:
            # "2" alone is a count before it is some attribute's value.
            found.add(
                value, "Value", (main_word("attributes", key), value), 2 if value.isdecimal() else _WORLDS_OWN
            )
    for kind, word in predicates:
        _add_predicate(found, kind, plain(word))
        if kind is FactKind.ACTION:
            found.verbs.add(main_word("verbs", base_form(plain(word))))
    for verb in sorted(
        {plain(verb) for each in sought for verb in each.verbs} - found.words - general_phrases().words
    ):
        found.add_verb(base_form(verb))
    for role in roles:
        found.add(plain(role), "Preposition", role, _UNLISTED_ROLE)
    for mark in marks:
        found.add(plain(mark), "Mark", mark)
    return found


def _add_predicate(phrases: Phrases, kind: FactKind, word: str) -> None:
    is_verb = word.partition(" ")[0].endswith("ing")
    if kind is FactKind.STATE:
        if word not in (PRESENT, OUT_OF_VIEW):
            # Where the world has the state, "is it locked" asks about that, and not about a locking.
            is_a_participle = word not in word_meanings().states and word == participle(base_form(word))
            phrases.add(word, "State", main_word("states", word), -2.0 if is_a_participle else 0)
            for rival in set(rivals_of(word)) - {EMPTY}:  # The grammar has that one already.
                phrases.add(rival, "State", rival)
    elif kind is FactKind.RELATION and not is_verb:
        phrases.add(word, "Relation", main_word("relations", word))
    elif word:
        for verb in (base_form(word),) if is_verb else dict.fromkeys((word, base_form(word))):
            if verb not in known_verbs():
                phrases.add_verb(verb, _WORLDS_OWN if verb == word else 0)
