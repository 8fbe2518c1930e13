"""Which wordings are a taught question.

Sentence embeddings put "seated" beside "sealed" and "before" beside "after", so rules decide, and a file
beside the network lists further wordings. Reading that file needs no ONNX library.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Literal

import yaml

from ns_reasoner_ros.errors import ReasonerError
from ns_reasoner_ros.language.chart import Match, TaggedText, rule
from ns_reasoner_ros.language.phrases import Phrases
from ns_reasoner_ros.language.readings import Corrections, Taught
from ns_reasoner_ros.language.tagging import tag
from ns_reasoner_ros.language.tense import without_opening
from ns_reasoner_ros.language.tokens import words_in
from ns_reasoner_ros.reasoning.inflection import base_form
from ns_reasoner_ros.reasoning.program import Program, call
from ns_reasoner_ros.reasoning.registry import OPERATIONS, is_scope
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
    return (*(f"({opening})" for opening in mood), *stems)


def _stem(word: str) -> str:
    noun = main_word("nouns", word)
    stem = word if noun == THING else noun
    stem = stem if stem.endswith(("s", "ing")) else base_form(stem)
    return _SAME.get(stem, stem)


class Wordings:
    """The taught questions, as a tagger for the lexicon."""

    symbol = "TaughtSentence"

    def __init__(self, others: Mapping[str, Sequence[str]]) -> None:
        """`others` has each taught question, with its other wordings."""
        self.others = others
        self._questions = {
            gist_of(wording): name for name, more in others.items() for wording in (name, *more)
        }

    def __bool__(self) -> bool:
        return bool(self._questions)

    def find(self, text: str) -> str | None:
        return self._questions.get(gist_of(text)) if self else None

    def tag(self, text: str, *, is_last_resort: bool) -> tuple[TaggedText, float] | None:
        """Tags each taught question that the text starts with. What is left may be a window."""
        words = words_in(text)
        taught = {end: self.find(" ".join(words[:end])) for end in range(1, len(words) + 1)}
        if is_last_resort or not any(taught.values()):
            return None
        tags = tag(words, Phrases())
        # The whole text as a taught question goes before a part of it with a window.
        tags[0] = {
            "Taught": {end: Match(-end, None, question) for end, question in taught.items() if question}
        }
        if "since" in words[:-1]:
            start = len(words) - words[::-1].index("since")
            start += words[start] == "the" and start + 1 < len(words)
            tags[start] = {**tags[start], "Mark": {len(words): Match(1, None, " ".join(words[start:]))}}
        return TaggedText(words, tags), math.inf

    def corrections(self, meaning: Program) -> Corrections:
        return ()


@rule("TaughtSentence", "Taught Frame? $closing?")
def _taught(question: str, frame: Callable[[Program], Program] | None) -> Taught:
    return Taught(question, frame and partial(_narrowed, frame(call("taught"))))


def _narrowed(scopes: Program, window: Window) -> Window:
    while is_scope(scopes):
        window, scopes = OPERATIONS[scopes.op].function(window, *scopes.args[:-1]), scopes.child(-1)
    return window


def read_wordings(folder: Path) -> Wordings:
    """The taught questions and their wordings, from a trained model's folder."""
    path = folder / FILE_NAME
    if not path.exists():
        raise ReasonerError(
            f"There is no {FILE_NAME} in {folder}. "
            "Set estimates.trained_model to the folder that `ns-reasoner train answers` wrote."
        )
    questions = validate(_File, read_yaml(path), path).questions or {}
    wordings = Wordings({name: more or () for name, more in questions.items()})
    for name, more in wordings.others.items():
        if shared := next((wording for wording in (name, *more) if wordings.find(wording) != name), None):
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
