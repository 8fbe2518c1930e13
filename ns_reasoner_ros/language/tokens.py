"""Splitting a text into words and pauses."""

import re
from collections.abc import Collection, Sequence

from ns_reasoner_ros.reasoning.inflection import plain
from ns_reasoner_ros.reasoning.operations.things import BY_ID
from ns_reasoner_ros.world.facts import tidy

COMMA, STOP = PAUSES = ",", "."

_SHORT_FORMS = (
    (re.compile(r"\banother\b"), "an other"),
    (re.compile(r"\bwon't\b"), "will not"),
    (re.compile(r"\b(is|are|was|were|do|does|did|has|have|had|would|could|should)n'?t\b"), r"\1 not"),
    (re.compile(r"\b(what|who|there|that|it|he|she)'?s (been|got)\b"), r"\1 has \2"),
    (re.compile(r"\b(what|where|when|how|who)'d\b(?= be\b| have\b)"), r"\1 would"),
    (re.compile(r"\b(what|where|when|how|who|long)'d\b"), r"\1 did"),
    (re.compile(r"\bcan'?t\b|\bcannot\b"), "can not"),
    (re.compile(r"\bhow long's\b"), "how long has"),
    (re.compile(r"\b((?:no|some|any|every)(?:body|one))'s (\w+(?:ed|en))\b"), r"\1 has \2"),
    (re.compile(r"\bi'm\b"), "i am"),
    (re.compile(r"'ve\b"), " have"),
    (re.compile(r"'ll\b"), " will"),
    (re.compile(r"'d\b"), " would"),
    (re.compile(r"\b(what|who|where|there|that|it|he|she)'s\b|\b(what|where|who|there|that)s\b"), r"\1\2 is"),
    (re.compile(r"\bre-(?=[a-z])"), "re"),
    (re.compile(r"'re\b"), " are"),
    (re.compile(r"\b(\d+)(s|sec|min|h)\b"), r"\1 \2"),
    (re.compile(r" & "), " and "),
)
_ANY_SHORT_FORM = re.compile(r"['&\d]|another|nt\b|cannot|re-|whats|wheres|whos|theres|thats")
_PAUSE = re.compile(
    r"(?P<stop>(?:[;!?]|(?<!\b[DMS][rst])(?<!\bMrs)(?<!\b[Nn]o)(?<!\b\w)\.)(?=\s|$)|\n(?=\s*[-*•A-Z\d]))"
    r"|[,:\n\N{EM DASH}]| [-\N{EN DASH}] "
)


def words_in(text: str) -> list[str]:
    """The words in lower case, with short forms such as "didn't" spelt out."""
    text = tidy(text).lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    for short, long in _SHORT_FORMS if _ANY_SHORT_FORM.search(text) else ():
        text = short.sub(long, text)
    return plain(text).split()


def tokens_in(text: str, ids: Collection[str] = ()) -> list[str]:
    """The words, with a `COMMA` or a `STOP` at each pause. One of `ids`, as in "#c1", stays one word."""
    numbering = r"(?:^|\s)\d+[.)]\s" if re.match(r"\s*1[.)]\s", text) else r"(?m)^\s*\d+[.)]\s"
    pieces = [re.sub(numbering, " ; ", text)]
    if BY_ID in text:
        known = [*map(re.escape, sorted(ids, key=len, reverse=True)), r"new\d+", "robot"]
        pieces = re.split(rf"({BY_ID}(?:{'|'.join(known)}))(?!\w)", pieces[0])
    tokens: list[str] = []
    for place, piece in enumerate(pieces):
        if place % 2:
            tokens.append(piece)
            continue
        start = 0
        for pause in _PAUSE.finditer(piece):
            tokens += [*words_in(piece[start : pause.start()]), STOP if pause["stop"] else COMMA]
            start = pause.end()
        tokens += words_in(piece[start:])
    return tokens


def words_and_pauses(tokens: Sequence[str]) -> tuple[list[str], dict[int, str]]:
    """The words alone, and each pause between two by the place of the second."""
    words: list[str] = []
    pauses: dict[int, str] = {}
    for token in tokens:
        if token not in PAUSES:
            words.append(token)
        elif pauses.get(len(words)) != STOP:
            pauses[len(words)] = token
    return words, {at: pause for at, pause in pauses.items() if 0 < at < len(words)}
