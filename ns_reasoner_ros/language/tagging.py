"""Splitting a question into words, and finding what each may be."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise

from ns_reasoner_ros.language.chart import LITERALS, Match, Tags
from ns_reasoner_ros.language.lexicon import Entry, Lexicon, Noun, general_lexicon, small_words
from ns_reasoner_ros.reasoning.dictionary import Senses, look_up
from ns_reasoner_ros.reasoning.inflection import action_nouns, base_form, known_verbs, plain, singular
from ns_reasoner_ros.reasoning.words import main_word, word_meanings
from ns_reasoner_ros.world.records import tidy

_GUESS = 5.0
"""The cost of reading a word that nobody knows as a noun or a verb."""

_BEFORE_A_NOUN = {"$a", "$the", "$all", "$what", "$how_many", "Value", "Superlative", "Ordinal"}
_BEFORE_A_VERB = {"do", "does", "did"}
_OPEN_CATEGORIES = {"BaseWord", "PastWord", "IngWord", "NominalWord", "Participle", "Noun", "Key"}
_NUMBER = re.compile(r"([0-9]{1,9}(?:\.[0-9]+)?)(st|nd|rd|th)?")
_SHORT_FORMS = (
    (re.compile(r"\banother\b"), "an other"),
    (re.compile(r"\b(is|are|was|were|do|does|did|has|have|had)n'?t\b"), r"\1 not"),
    (re.compile(r"\b(what|who|there|that|it|he|she)'s (been|got)\b"), r"\1 has \2"),
    (re.compile(r"\b(what|where|when|how)'d\b"), r"\1 did"),
    (re.compile(r"\bcan'?t\b|\bcannot\b"), "can not"),
    (re.compile(r"\bhow long's\b"), "how long has"),
    (re.compile(r"\bi'm\b"), "i am"),
    (re.compile(r"'ve\b"), " have"),
    (re.compile(r"\b(what|who|where|there|that|it|he|she)'s\b|\b(what|where|who)s\b"), r"\1\2 is"),
    (re.compile(r"\bre-(?=[a-z])"), "re"),
    (re.compile(r"'re\b"), " are"),
    (re.compile(r"\b(\d+)(s|sec|min|h)\b"), r"\1 \2"),
)
_ANY_SHORT_FORM = re.compile(r"'|\d|another|nt\b|cannot|re-|whats|wheres|whos")


def words_in(text: str) -> list[str]:
    text = tidy(text).lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    for short, long in _SHORT_FORMS if _ANY_SHORT_FORM.search(text) else ():
        text = short.sub(long, text)
    return plain(text).split()


def without_opening(words: Sequence[str]) -> Sequence[str]:
    """ "Do you know who ..." is in the tense of what follows."""
    entries = general_lexicon().by_opening.get(tuple(words[:2]), ())
    openings = (it.words for it in entries if it.category == "$opening")
    return words[max((len(it) for it in openings if tuple(words[: len(it)]) == it), default=0) :]


def is_known(word: str, lexicon: Lexicon) -> bool:
    return word in lexicon.words or word in general_lexicon().words or word[0].isdecimal()


@lru_cache(maxsize=4096)
def _senses(word: str) -> Senses | None:
    """Of the word in any form, or None if it is not English."""
    noun, verb = (look_up(base) or look_up(word) for base in (singular(word), base_form(word)))
    if not noun and not verb:
        return None
    if not {word, singular(word), base_form(word)}.isdisjoint(small_words().abstract):
        return Senses()
    return Senses(noun.noun if noun else (), bool(verb and verb.is_visible_verb))


def is_english(word: str) -> bool:
    return _senses(word) is not None


@lru_cache(maxsize=4096)
def _phrases_opening(lexicon: Lexicon, *words: str) -> tuple[Entry, ...]:
    """Those that are the first word, or that start with both."""
    sources = (general_lexicon().by_opening, lexicon.by_opening)
    openings = dict.fromkeys((words[:1], words))
    return tuple(it for source in sources for opening in openings for it in source.get(opening, ()))


def tag(words: Sequence[str], lexicon: Lexicon, *, guess: bool = True) -> list[Tags]:
    tags: list[defaultdict[str, dict[int, Match]]] = [defaultdict(dict) for _ in words]
    noun_may_start = set()
    for start, word in enumerate(words):
        found = tags[start]
        for entry in _phrases_opening(lexicon, *words[start : start + 2]):
            end = start + len(entry.words)
            if end <= start + 2 or tuple(words[start:end]) == entry.words:
                rival = found[entry.category].get(end)
                if rival is None or entry.cost < rival.cost:
                    found[entry.category][end] = Match(entry.cost, None, entry.meaning)
                if entry.category in _BEFORE_A_NOUN:
                    noun_may_start.add(end)
        if word[0].isdecimal() and (number := _NUMBER.fullmatch(word)):
            value = float(number[1]) if "." in number[1] else int(number[1])
            found["Ordinal" if number[2] else "Count"][start + 1] = Match(0, None, value)
        elif guess and _is_open(word, start + 1, found):
            is_new_noun = (
                start in noun_may_start
                or (start - 1 in noun_may_start and not is_known(words[start - 1], lexicon))
                or (start > 0 and "NewNoun" in tags[start - 1])
            )
            if start > 0 and words[start - 1] == "since":
                found["Mark"].setdefault(start + 1, Match(_GUESS, None, word))
            expects_verb = not _BEFORE_A_VERB.isdisjoint(words[:start]) or "to" in words[:start][-1:]
            for category, meaning in _guesses(word, lexicon, is_new_noun, expects_verb).items():
                if category != "NewNoun" or "Noun" not in found:
                    found[category].setdefault(start + 1, Match(_GUESS, None, meaning))
    for start, (first, second) in enumerate(pairwise(words)) if guess else ():
        # "Conveyor belt" and "angle grinder".
        is_new = not is_known(first, lexicon) or "NewNoun" in tags[start + 1]
        if is_new and (senses := look_up(noun := singular(f"{first} {second}"))) and senses.noun:
            tags[start]["Compound"][start + 2] = Match(_GUESS, None, Noun(noun, noun != f"{first} {second}"))
    for start, (found, following) in enumerate(pairwise(tags)):
        if "NewNoun" in following and start in noun_may_start and not is_known(words[start], lexicon):
            # Where there is no prism at all, it does not matter what "hexagonal" means.
            found["NewAdjective"][start + 1] = Match(_GUESS, None, Noun(words[start], False))
        if _is_open(words[start], start + 1, found) and any(
            map(_is_broad, following.get("Noun", {}).values())
        ):
            # The question grants that the answer is an "electrical component", and nothing says which are.
            found["Unchecked"][start + 1] = Match(_GUESS, None, Noun(words[start], False))
        if "Noun" in following or "Key" in following:
            # Before a noun it describes that noun, in a way that nothing knows.
            found.pop("NewNoun", None)
    return list(tags)


@cache
def _verbs_by_noun() -> dict[str, str]:
    return {noun: verb for verb in sorted(known_verbs()) for noun in action_nouns(verb) - {verb}}


def _is_broad(noun: Match) -> bool:
    entry = word_meanings().nouns.get(main_word("nouns", noun.content.word))
    return entry is not None and entry.broad


def _is_open(word: str, end: int, found: Tags) -> bool:
    """Whether it is a word of content: a known noun may yet be a new verb, but "the" is neither."""
    return word not in LITERALS and all(name in _OPEN_CATEGORIES or end not in found[name] for name in found)


def _guesses(word: str, lexicon: Lexicon, after_determiner: bool, expects_verb: bool) -> dict[str, object]:
    """A guess that "hear" is one more action would answer "no" to what no camera can know."""
    guesses: dict[str, object] = {}
    senses = _senses(word)
    if senses is None and word.endswith(("ly", "est")):
        return guesses
    # Only an article or a plural shows that a word is a noun: "walk home" has no object.
    if (after_determiner or singular(word) != word) and (senses is None or senses.noun):
        guesses["NewNoun"] = Noun(singular(word), singular(word) != word)
    form = "Ing" if word.endswith("ing") else "Past" if word.endswith("ed") else "Base"
    # The name of a thing that is there may be a verb too: to "glue" or to "mop".
    is_visible = senses is None or senses.is_visible_verb or base_form(word) in lexicon.words
    if (expects_verb or form != "Base") and is_visible:
        guesses[f"{form}Word"] = base_form(word)
    if word.startswith("re") and (verb := _verbs_by_noun().get(word.removeprefix("re"))):
        guesses["NominalWord"] = f"re{verb}"
    return guesses
