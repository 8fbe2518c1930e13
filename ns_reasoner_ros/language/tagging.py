"""Finding what each word may be: by the tables of phrases, as a number, or by a guess."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise, product

from text_to_num import alpha2digit

from ns_reasoner_ros.language.chart import RESERVED, Match, Tags
from ns_reasoner_ros.language.phrases import Noun, Phrases, general_phrases, small_words
from ns_reasoner_ros.reasoning.dictionary import Senses, look_up
from ns_reasoner_ros.reasoning.inflection import action_nouns, base_form, known_verbs, singular
from ns_reasoner_ros.reasoning.words import main_word, word_meanings

_Tags = list[defaultdict[str, dict[int, Match]]]

GUESS = 5.0
"""The cost of reading a word that nobody knows as a noun or a verb."""

_BEFORE_A_NOUN = {"$a", "$the", "$all", "$what", "$how_many", "Value", "Superlative", "Ordinal", "$new"}
_AFTER_A_MODAL = {"i", "we", "you", "he", "she", "they", "the", "be", "not"}
_BEFORE_A_VERB = {"do", "does", "did"}
_OPEN_CATEGORIES = {"BaseWord", "PastWord", "IngWord", "NominalWord", "Participle", "Noun", "Key"}
_NUMBER = re.compile(r"([0-9]{1,9}(?:\.[0-9]+)?)(st|nd|rd|th)?")
_LONGEST_NUMBER = 7


@lru_cache(maxsize=4096)
def number_in(phrase: str) -> tuple[str, float] | None:
    """The category and value of a number in digits or words: "Count" for "12", "Ordinal" for "twelfth"."""
    digits = phrase if phrase[:1].isdecimal() or len(phrase) < 3 else alpha2digit(phrase, "en", threshold=0)
    if not (found := _NUMBER.fullmatch(digits.removeprefix("a ") if digits.endswith("00") else digits)):
        return None
    return "Ordinal" if found[2] else "Count", float(found[1]) if "." in found[1] else int(found[1])


def is_known(word: str, phrases: Phrases) -> bool:
    """Whether it is a number, or part of one of the world's or the general phrases."""
    return (
        word in phrases.words
        or word in general_phrases().words
        or word[0].isdecimal()
        or bool(number_in(word))
    )


def is_manner(word: str) -> bool:
    """Whether it says only how something was done, so that the question stands without it."""
    return word in small_words().mere_adverbs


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
    """Whether the dictionary has the word, in any form."""
    return _senses(word) is not None


def tag(
    words: Sequence[str], phrases: Phrases, *, guess: bool = True, more: Phrases | None = None
) -> list[Tags]:
    """What each word may be. `more` adds to that, and does not keep a word from being guessed at."""
    tags: _Tags = [defaultdict(dict) for _ in words]
    _look_up(words, (general_phrases(), phrases), tags)
    _find_numbers(words, tags)
    for at in range(len(words) - 1):
        if _is_the_modal_can(words, tags, at):
            tags[at].pop("Noun", None)
    further: _Tags = [defaultdict(dict) for _ in words]
    _look_up(words, [more] if more else [], further)
    if guess:
        noun_may_start = {
            end
            for found in (*tags, *further)
            for category in _BEFORE_A_NOUN.intersection(found)
            for end in found[category]
        }
        _guess_words(words, phrases, tags, noun_may_start)
        _guess_pairs(words, phrases, tags, noun_may_start)
    for found, extra in zip(tags, further, strict=True):
        for category, matches in extra.items():
            found[category] = matches | found[category]
    return list(tags)


def _is_the_modal_can(words: Sequence[str], tags: _Tags, at: int) -> bool:
    """ "What can I open?" is about no tin."""
    if words[at] != "can" or (at and _BEFORE_A_NOUN.intersection(tags[at - 1]) - {"$what"}):
        return False
    return words[at + 1] in _AFTER_A_MODAL or not {"Name", "BaseWord"}.isdisjoint(tags[at + 1])


def _look_up(words: Sequence[str], tables: Sequence[Phrases], tags: _Tags) -> None:
    for (start, found), table in product(enumerate(tags), tables):
        for entry in table.at(words, start):
            end = start + len(entry.words)
            rival = found[entry.category].get(end)
            if rival is None or entry.cost < rival.cost:
                found[entry.category][end] = Match(entry.cost, None, entry.meaning)


def _find_numbers(words: Sequence[str], tags: _Tags) -> None:
    for start, word in enumerate(words):
        is_spelt_out = not word[0].isdecimal()
        if number_in(word) or word == "a":
            for end in range(
                start + 1, min(start + (_LONGEST_NUMBER if is_spelt_out else 1), len(words)) + 1
            ):
                if number := number_in(" ".join(words[start:end])):
                    tags[start][number[0]].setdefault(end, Match(0, None, number[1]))


def _guess_words(words: Sequence[str], phrases: Phrases, tags: _Tags, noun_may_start: set[int]) -> None:
    for start, (word, found) in enumerate(zip(words, tags, strict=True)):
        if not _is_open(word, start + 1, found):
            continue
        is_new_noun = (
            start in noun_may_start
            or (start - 1 in noun_may_start and not is_known(words[start - 1], phrases))
            or (start > 0 and "NewNoun" in tags[start - 1])
        )
        if start > 0 and words[start - 1] == "since":
            found["Mark"].setdefault(start + 1, Match(GUESS, None, word))
        expects_verb = not _BEFORE_A_VERB.isdisjoint(words[:start]) or "to" in words[:start][-1:]
        for category, meaning in _guesses(word, phrases, is_new_noun, expects_verb).items():
            if category != "NewNoun" or "Noun" not in found:
                found[category].setdefault(start + 1, Match(GUESS, None, meaning))


def _guess_pairs(words: Sequence[str], phrases: Phrases, tags: _Tags, noun_may_start: set[int]) -> None:
    for start, (first, second) in enumerate(pairwise(words)):
        # "Conveyor belt" and "angle grinder".
        is_new = not is_known(first, phrases) or "NewNoun" in tags[start + 1]
        if is_new and (senses := look_up(noun := singular(f"{first} {second}"))) and senses.noun:
            tags[start]["Compound"][start + 2] = Match(GUESS, None, Noun(noun, noun != f"{first} {second}"))
    for start, (found, following) in enumerate(pairwise(tags)):
        describing = Match(GUESS, None, Noun(words[start], False))
        if "NewNoun" in following and start in noun_may_start and not is_known(words[start], phrases):
            # Where there is no prism at all, it does not matter what "hexagonal" means.
            found["NewAdjective"][start + 1] = describing
        if _is_open(words[start], start + 1, found) and any(
            map(_is_broad, following.get("Noun", {}).values())
        ):
            # The question grants that the answer is an "electrical component", and nothing says which are.
            found["Unchecked"][start + 1] = describing
        if "Noun" in following or "Key" in following:
            # Before a noun it describes that noun, in a way that nothing knows.
            found.pop("NewNoun", None)


@cache
def _verbs_by_noun() -> dict[str, str]:
    return {noun: verb for verb in sorted(known_verbs()) for noun in action_nouns(verb) - {verb}}


def _is_broad(noun: Match) -> bool:
    entry = word_meanings().nouns.get(main_word("nouns", noun.content.word))
    return entry is not None and entry.broad


def _is_open(word: str, end: int, found: Tags) -> bool:
    """Whether it is a word of content: a known noun may yet be a new verb, but "the" is neither."""
    return word not in RESERVED and all(name in _OPEN_CATEGORIES or end not in found[name] for name in found)


def _guesses(word: str, phrases: Phrases, after_determiner: bool, expects_verb: bool) -> dict[str, object]:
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
    is_visible = senses is None or senses.is_visible_verb or base_form(word) in phrases.words
    if (expects_verb or form != "Base") and is_visible:
        guesses[f"{form}Word"] = base_form(word)
    if word.startswith("re") and (verb := _verbs_by_noun().get(word.removeprefix("re"))):
        guesses["NominalWord"] = f"re{verb}"
    return guesses
