"""The same thing said in the words, the order or the tense that the grammar's rules have."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby, islice

from ns_reasoner_ros.language.chart import Tags
from ns_reasoner_ros.language.phrases import small_words
from ns_reasoner_ros.language.tense import without_opening
from ns_reasoner_ros.language.tokens import COMMA, PAUSES, STOP

QUESTION_OPENERS = frozenset(
    [
        "what",
        "which",
        "who",
        "where",
        "when",
        "how",
        "did",
        "does",
        "do",
        "is",
        "are",
        "was",
        "were",
        "has",
        "have",
    ]
)
_AUXILIARIES = frozenset(["is", "are", "was", "were", "has", "have", "does", "do", "did"])
_LEFT_BEFORE = ("", "in", "on", "inside", "over", "that", "which", "now", "then")
_NOT_LEFT_AFTER = ("the", "far", "to", "farthest", "furthest", "or")
_REMAINS = ("remain", "remains", "stay", "stays")


def _replaced(tokens: Sequence[str], plainer: Mapping[tuple[str, ...], list[str]]) -> list[str]:
    """The longest phrase wins. None is replaced before "of": "the rest of the cups" is read as it is."""
    done: list[str] = []
    at, longest = 0, max(map(len, plainer))
    while at < len(tokens):
        phrases = (tuple(tokens[at : at + length]) for length in range(longest, 0, -1))
        phrase = next((found for found in phrases if found in plainer), ())
        is_replaced = phrase and tokens[at + len(phrase) : at + len(phrase) + 1] != ["of"]
        done += plainer[phrase] if is_replaced else [tokens[at]]
        at += len(phrase) if is_replaced else 1
    return done


@cache
def _plainer(section: str) -> dict[tuple[str, ...], list[str]]:
    listed: dict[str, tuple[str, ...]] = getattr(small_words(), section)
    return {tuple(old.split()): new.split() for new, olds in listed.items() for old in olds}


def reworded(tokens: Sequence[str]) -> list[str]:
    """With "as well as" as "and", and the other `rewordings` of config/lexicon_phrases.yaml."""
    return _replaced(tokens, _plainer("rewordings"))


def with_verb_for_s(tokens: Sequence[str]) -> Iterator[list[str]]:
    """An apostrophe and an "s" may be "is" or "has": "what colour's the cup", "the oven's off"."""
    places = [
        at for at, token in enumerate(tokens) if token == "s" or (token == "is" and "got" in tokens[at:])
    ]
    for chosen in (*([at] for at in places), *[places] * (len(places) > 1)):
        for verb in ("is", "has"):
            yield [verb if at in chosen else token for at, token in enumerate(tokens)]


def completions(tokens: Sequence[str], tags: Sequence[Tags]) -> Iterator[list[str]]:
    """A terse question, such as "oven still on?", with the small words that it leaves out."""
    words = [token for token in tokens if token not in PAUSES]
    if STOP in tokens[:-1]:
        return
    if words[0] not in QUESTION_OPENERS:
        if ("$question_word" in tags[0] and words[0] not in ("anything", "anyone")) or "$supposing" in tags[
            0
        ]:
            return
        if "BaseWord" not in tags[0] or {"Noun", "Key", "Name"}.intersection(tags[0]):
            asks_what = not {"Ordinal", "Key", "Superlative"}.isdisjoint(tags[0])
            for opening in ("what is the", "what was the") if asks_what else ("is", "is there", "has", "did"):
                yield [*opening.split(), *words]
        # "The lamp is still on?"
        for at, word in enumerate(words):
            if word in _AUXILIARIES:
                yield [word, *words[:at], *words[at + 1 :]]
    elif _AUXILIARIES.isdisjoint(words):
        yield from (
            [*words[:at], "are", *words[at:]] for at in range(2, len(words)) if "Relation" in tags[at]
        )
        yield [*words, "are", "there"]


def rearrangements(tokens: Sequence[str], first_tags: Tags) -> Iterator[list[str]]:
    """Other forms of a question that did not parse. `first_tags` are those of its first word."""
    tokens = list(tokens)
    if (plainer := reworded(tokens)) != tokens:
        yield plainer
    # "After sitting down, what did they take?" is read from "what" on.
    if not {"Order", "Preposition", "$exactly", "$all"}.isdisjoint(first_tags):
        starts = (at for at, token in enumerate(tokens) if at and token in QUESTION_OPENERS)
        words = [token for token in tokens if token != STOP]
        yield from ([*words[at:], COMMA, *words[:at]] for at in islice(starts, 3))
    yield from with_verb_for_s(tokens)
    # "Which is bigger? The cube or the ball?"
    for at, token in enumerate(tokens[:-1]):
        if token == STOP and tokens[at + 1] in ("the", "a", "an", "or"):
            yield [*tokens[:at], *tokens[at + 1 :]]
    if len(once := [token for token, _ in groupby(tokens)]) < len(tokens):
        yield once


def in_the_present(tokens: Sequence[str], *, is_empty_handed: bool, added: str) -> list[str]:
    """A question about the state after some steps: "how many would be left" is "how many are there".

    So is "how many would I have", from someone who holds nothing. A bare "how many" counts what was `added`.
    """
    words = _replaced([token for token in tokens if token not in PAUSES], _plainer("afterwards"))
    words = list(without_opening(words))
    if added and words[:2] == ["how", "many"] and words[2:3] and words[2] in (*_AUXILIARIES, "would", "will"):
        words[2:2] = added.split()
    if words[-1:] == ["inside"]:
        words.append("it")
    for ending in small_words().totals:
        if words[-len(ending.split()) :] == ending.split():
            words[-len(ending.split()) :] = ["are", "there"]
    if words[-2:] == ["have", "been"]:
        words[-2:] = ["be"]
    may_own = words[:1] == ["how"] and (is_empty_handed or "we" in words)
    finding = ("see", "have") if may_own else ("see",)
    for at in range(len(words) - 2):
        auxiliary, who, verb, *rest = (word for word in [*words[at:], ""] if word != "still")
        is_asked = auxiliary in ("would", "will", "do") and who in ("i", "you", "we") and verb in finding
        if is_asked and rest in ([""], ["left", ""], ["in", "total", ""]):
            words[at:] = ["are", "there"]
            break
    return without_remaining(_without_would(words))


def _without_would(words: list[str]) -> list[str]:
    modals = ("would", "will", "does", "do") if "be" in words else ("would", "will")
    at = next((place for place, word in enumerate(words) if word in modals), None)
    if at is None or words[at : at + 2] == ["would", "like"]:
        return words
    before, after = words[:at], words[at + 1 :]
    if "be" in after:
        be = after.index("be")
        return [*before, "is", *after[:be], *after[be + 1 :]]
    if "have" in after[:-1] and ("times" in before or after[after.index("have") + 1].endswith("ed")):
        return [*before, "has", *(word for word in after if word != "have")]
    if after[:2] == ["have", "been"]:
        return [*before, "is", *after[2:]]
    stays = next((place for place, word in enumerate(after) if word in _REMAINS), None)
    if stays is not None:
        return [*before, "is", *after[:stays], "remaining", *after[stays + 1 :]]
    has_its_subject = before and after[:1] in (["have"], ["exist"], ["hold"])
    return [*before, *after] if has_its_subject else [*before, "does", *after]


def without_remaining(words: list[str]) -> list[str]:
    """What "is left" or "remains" somewhere is there now, whoever put it there."""
    for at, word in enumerate(words):
        following = words[at + 1] if at + 1 < len(words) else ""
        is_left = word == "left" and following in _LEFT_BEFORE and words[at - 1] not in _NOT_LEFT_AFTER
        if is_left or word in ("remaining", "leftover", *_REMAINS):
            rest = words[at + 1 + (following == "over") :]
            verb = ["is"] if word in _REMAINS else []
            there = ["there"] if not rest and {"there", "got", "have"}.isdisjoint(words) else []
            if there and words[0] in ("is", "are"):
                return [words[0], "there", *words[1:at]]
            return [*words[:at], *verb, *there, *rest]
    return words
