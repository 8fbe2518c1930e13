"""English word forms. In a phrase, a noun inflects on its last word and a verb on its first."""

import re
from functools import cache, lru_cache

from ns_reasoner_ros.reasoning.dictionary import Senses, look_up
from ns_reasoner_ros.reasoning.words import word_meanings

_DOUBLES = re.compile(r"^(un|re(?![aeiou])|trans)?(qu|[^aeiou])*[aeiou][^aeiouwxy]$")
_OTHER_PLURALS = (
    *(("f", "ves"), ("fe", "ves"), ("o", "oes"), ("man", "men")),
    *(("us", "i"), ("is", "es"), ("ex", "ices"), ("ix", "ices"), ("um", "a"), ("na", "nae")),
)
_LOST_AN_E = re.compile(
    r"(^[^aeiou]*[aeiou][^aeiouwxy]|[cvuz]|[^s]s|[^aeioulr]l|[^aeo]at|[dr]g|[^aeiou][iu][dnr]|[^aeiou]ar|uir)$"
)


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Lower case, with hyphens and underscores as spaces."""
    return " ".join(re.findall(r"\d+\.\d+|[^\W_]+", text.lower()))


@lru_cache(maxsize=4096)
def singular(noun: str) -> str:
    rest, space, word = noun.rpartition(" ")
    if word in word_meanings().irregular_plurals:
        word = word_meanings().irregular_plurals[word]
    elif word.endswith("ies") and len(word) > 4:
        word = word[:-1] if look_up(word[:-1]) and not look_up(word[:-3] + "y") else word[:-3] + "y"
    elif word.endswith(("ches", "shes", "xes", "sses")) or (word.endswith("ses") and _ends_in_s(word[:-2])):
        word = word[:-2]
    elif (
        word.endswith("s")
        and len(word) > 2
        and not word.endswith(("ss", "us", "is"))
        and not _ends_in_s(word)
    ):
        word = word[:-1]
    return rest + space + word


def _ends_in_s(word: str) -> bool:
    """Whether its "s" is part of the singular, as in "lens"."""
    senses, shorter = look_up(word), look_up(word[:-1])
    return bool(senses and senses.noun) and (word.endswith(("us", "is")) or not (shorter and shorter.noun))


def plural_spellings(noun: str) -> set[str]:
    """The plurals to recognise. They err on the generous side: "roofs" and "rooves"."""
    return {
        plural(noun),
        *(noun.removesuffix(old) + new for old, new in _OTHER_PLURALS if noun.endswith(old)),
    }


@lru_cache(maxsize=4096)
def plural(noun: str) -> str:
    rest, space, word = singular(noun).rpartition(" ")
    irregular = next((many for many, one in word_meanings().irregular_plurals.items() if one == word), None)
    return rest + space + (irregular or with_s(word))


def is_plural(noun: str) -> bool:
    return plural(noun) == noun


@lru_cache(maxsize=4096)
def with_article(phrase: str) -> str:
    """ "a cup" and "an apple", but "food" and "clothes"."""
    noun = re.split(" (?:that|which|with|of|on|in|other) ", phrase)[0]
    if is_plural(noun) or noun.rpartition(" ")[2] in word_meanings().mass_nouns:
        return phrase
    return f"{'an' if phrase[0] in 'aeiou' else 'a'} {phrase}"


def for_several(copula: str) -> str:
    return {"is": "are", "was": "were", "has been": "have been"}[copula]


def with_s(word: str) -> str:
    if word == "have":
        return "has"
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("ch", "sh", "x", "s", "go", "do")) else "s")


@lru_cache(maxsize=4096)
def past(verb: str) -> str:
    word, space, rest = verb.partition(" ")
    if word == "be":
        return "was" + space + rest
    word = _known_bases().get(word, word)  # A world may spell its verbs in the past.
    return word_meanings().irregular_verbs.get(word, (_with_ed(word),))[0] + space + rest


def participle(verb: str) -> str:
    word, space, rest = verb.partition(" ")
    word = _known_bases().get(word, word)
    return word_meanings().irregular_verbs.get(word, (_with_ed(word),))[-1] + space + rest


@lru_cache(maxsize=4096)
def gerund(verb: str) -> str:
    word, space, rest = verb.partition(" ")
    if word.endswith("ie"):
        stem = word[:-2] + "y"
    elif word.endswith("e") and not word.endswith("ee") and word != "be":
        stem = word[:-1]
    else:
        stem = word + word[-1] if _DOUBLES.match(word) else word
    return stem + "ing" + space + rest


def _with_ed(word: str) -> str:
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ied"
    if word.endswith("e"):
        return word + "d"
    return word + (word[-1] if _DOUBLES.match(word) else "") + "ed"


def verb_forms(word: str) -> dict[str, set[str]]:
    """The spellings to recognise, by form. They err on the generous side: "lied", "transferred"."""
    return {
        "Base": {word, with_s(word)},
        "Past": {_with_ed(word), word + word[-1] + "ed", *word_meanings().irregular_verbs.get(word, ())},
        "Ing": {gerund(word), word + word[-1] + "ing"},
    }


def action_nouns(word: str) -> set[str]:
    """The nouns that may be made of a verb: "placement", "examination", "application", "removal"."""
    stem = word.removesuffix("e")
    endings = {stem + ending for ending in ("ion", "ation", "ition", "al", "age", "ure", "ance")}
    if stem.endswith(("bl", "er")):
        endings.add(stem + "y")
    nouns = {word, word + "ment", word.removesuffix("y") + "ication", *endings}
    return nouns | set(map(with_s, nouns))


@cache
def known_verbs() -> frozenset[str]:
    words = word_meanings()
    listed = [
        verb
        for main, entry in words.verbs.items()
        for verb in (main, *entry.also, *entry.includes, *entry.loosely)
    ]
    return frozenset(
        verb for verb in (*listed, *words.other_verbs, *words.irregular_verbs) if "ing" not in verb[3:]
    )


@cache
def _known_bases() -> dict[str, str]:
    heads = sorted({verb.split()[0] for verb in known_verbs()})
    bases = {form: head for head in heads for forms in verb_forms(head).values() for form in forms}
    return bases | {head: head for head in heads}


@lru_cache(maxsize=4096)
def base_form(verb: str) -> str:
    """ "sitting on" gives "sit on". For a verb outside the lexicon it is a guess from the spelling."""
    word, space, rest = verb.partition(" ")
    return (_known_bases().get(word) or _base_in_dictionary(word) or _guess_base(word)) + space + rest


def _base_in_dictionary(word: str) -> str | None:
    stem = word.removesuffix("ing") if word.endswith("ing") else word.removesuffix("ed")
    if stem == word:
        return None
    bases = [base for base in (_guess_base(word), stem + "e", stem) if look_up(base)]
    forms = [base for base in bases if word in (_with_ed(base), gerund(base), base + "ing")]
    return max(forms, key=lambda base: look_up(base) != Senses(), default=None)


def _guess_base(word: str) -> str:
    found = re.fullmatch(r"(.*[aeiouy].*?)(ing|(?<!e)ed)", word)
    if not found:
        return singular(word)
    stem = found[1]
    if found[2] == "ed" and stem.endswith("i"):
        return stem[:-1] + "y"
    if len(stem) > 3 and stem[-1] == stem[-2] and stem[-1] not in "lsfz":
        return stem[:-1]
    return stem + "e" if _LOST_AN_E.search(stem) else stem
