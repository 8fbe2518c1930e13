"""Which wordings are a taught question.

Sentence embeddings put "seated" beside "sealed" and "before" beside "after", so rules decide, and a file
beside the network lists further wordings. Reading that file needs no ONNX library.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Literal

import yaml

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.language.tagging import without_opening, words_in
from ns_reasoner_ros.reasoning.inflection import base_form
from ns_reasoner_ros.reasoning.operations.scopes import in_last, since_mark
from ns_reasoner_ros.reasoning.window import Window
from ns_reasoner_ros.reasoning.words import THING, main_word
from ns_reasoner_ros.schema import Schema, read_yaml, validate

FILE_NAME = "answers.yaml"

Gist = tuple[str, ...]
Narrowing = Callable[[Window], Window]

_HEADING = (
    "# These questions go to the learned answerer. List other wordings of one in its brackets, in quotes.\n"
    "# Delete one to leave it to the grammar.\n"
)
_UNITS_SEC = {"second": 1, "minute": 60, "hour": 3600}
_LATELY = re.compile(
    r" (?:in|over|during) the (?:last|past) (?:(\d{1,6}(?:\.\d+)?) )?(second|minute|hour)s?$"
)
_FILLERS = frozenset(["a", "an", "the", "please", "actually", "really", "if", "whether"])
_AUXILIARIES = {
    **dict.fromkeys(("is", "are"), ("present", "be")),
    **dict.fromkeys(("do", "does"), ("present",)),
    **dict.fromkeys(("was", "were"), ("past", "be")),
    **dict.fromkeys(("did", "has", "have", "had"), ("past",)),
}
# The lexicon's verbs are too generous here: to a site, "put back" need not be "put down".
_SAME = {
    "pick up": "take",
    "grab": "take",
    "correctly": "properly",
    "anybody": "anyone",
    "somebody": "anyone",
    "someone": "anyone",
    "something": "anything",
    "everybody": "everyone",
    "which": "what",
}


class _File(Schema):
    format: Literal["ns-questions/1"]
    questions: dict[str, tuple[str, ...] | None] | None


@lru_cache(maxsize=1024)
def gist_of(text: str) -> Gist:
    """Equal for close rewordings. Tense, voice, number, negation and the order of the words all count."""
    words = [word for word in without_opening(words_in(text)) if word not in _FILLERS]
    auxiliary = next((word for word in words if word in _AUXILIARIES), None)
    mood: Gist = ()
    if auxiliary:
        words.remove(auxiliary)
        mood = _AUXILIARIES[auxiliary]
    if mood == ("past",) and "been" in words:
        words.remove("been")
        mood = _AUXILIARIES["was"]
    stems: list[str] = []
    for word in map(_stem, words):
        stems.append(_SAME[f"{stems.pop()} {word}"] if stems and f"{stems[-1]} {word}" in _SAME else word)
    if stems.count("properly") == 1:  # It may stand before the verb or after it.
        stems.sort(key=lambda stem: stem == "properly")
    return (*(f"({it})" for it in mood), *stems)


def _stem(word: str) -> str:
    noun = main_word("nouns", word)
    stem = word if noun == THING else noun
    stem = stem if stem.endswith(("s", "ing")) else base_form(stem)
    return _SAME.get(stem, stem)


class Wordings:
    def __init__(self, others: Mapping[str, Sequence[str]]) -> None:
        """`others` has each taught question, with its other wordings."""
        self.others = others
        self._questions = {gist_of(it): name for name, more in others.items() for it in (name, *more)}

    def __bool__(self) -> bool:
        return bool(self._questions)

    def find(self, text: str) -> str | None:
        return self._questions.get(gist_of(text)) if self else None

    def find_with_window(self, text: str) -> tuple[str | None, Narrowing | None]:
        if whole := self.find(text):
            return whole, None
        question, narrowing = _split_window(text)
        return narrowing and self.find(question), narrowing


def _split_window(text: str) -> tuple[str, Narrowing | None]:
    """Takes off an ending such as "in the last 30 seconds" or "since cycle start"."""
    text = " ".join(text.lower().split()).rstrip("?.! ")
    if lately := _LATELY.search(text):
        length_sec = float(lately[1] or 1) * _UNITS_SEC[lately[2]]
        return text[: lately.start()], partial(in_last, seconds=length_sec)
    question, since, mark = text.rpartition(" since ")
    return (question, partial(since_mark, name=mark.removeprefix("the "))) if since else (text, None)


def read_wordings(folder: Path) -> Wordings:
    path = folder / FILE_NAME
    if not path.exists():
        raise ReasonerError(
            f"There is no {FILE_NAME} in {folder}. "
            "Set estimates.trained_model to the folder that `ns-reasoner train answers` wrote."
        )
    questions = validate(_File, read_yaml(path), path).questions or {}
    wordings = Wordings({name: more or () for name, more in questions.items()})
    for name, more in wordings.others.items():
        if shared := next((it for it in (name, *more) if wordings.find(it) != name), None):
            raise ReasonerError(
                f'Correct {path}: "{shared}" stands for both "{name}" and "{wordings.find(shared)}"'
            )
    return wordings


def wordings_text(questions: Iterable[str], earlier: Wordings) -> str:
    """The file, with the wordings that an earlier one listed for the same questions."""
    listed = {name: list(earlier.others.get(earlier.find(name) or "", ())) for name in questions}
    content = {"format": "ns-questions/1", "questions": listed}
    text = yaml.safe_dump(content, sort_keys=False, allow_unicode=True, default_flow_style=None, width=1000)
    return _HEADING + text
