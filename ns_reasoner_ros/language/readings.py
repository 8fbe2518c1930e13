"""What a text may mean."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from ns_reasoner_ros.language.acts import Act
from ns_reasoner_ros.language.meanings import NounPhrase
from ns_reasoner_ros.reasoning.program import Program
from ns_reasoner_ros.reasoning.values import WordMatching
from ns_reasoner_ros.reasoning.window import Window

ACTOR = "actor"
EDIT = "edit "
"""Starts the verb of a wording from config/edits.yaml."""
BLANK = "{}"
"""In the steps of `WhoOrWhatCan`, the place of the one asked for."""

_STATEMENTS = (
    "state",
    "deny",
    "hold",
    "with",
    "release",
    "contain",
    "bear",
    "outside",
    "off",
    "open",
    "closed",
)


@dataclass(frozen=True, slots=True)
class Query:
    """A question that a program answers."""

    program: Program
    matching: WordMatching = WordMatching.EXACT


@dataclass(frozen=True, slots=True)
class Taught:
    """A question that a site taught a network, and what its words do to the window."""

    question: str
    narrow: Callable[[Window], Window] | None = None


@dataclass(frozen=True, slots=True)
class Supposition:
    """Steps, and a question about the state afterwards. Each is read in the world that it meets."""

    steps: str
    question: str
    is_marked: bool = True
    """Whether a word such as "if" shows that something is supposed."""
    question_comes_first: bool = False


@dataclass(frozen=True, slots=True)
class WhatChanges:
    """What the steps so far change: of all things, or of one."""

    thing: NounPhrase | None = None


@dataclass(frozen=True, slots=True)
class CanDo:
    """Whether some steps are possible, or why they are not."""

    steps: str
    asks_why: bool = False
    barred_verb: str = ""
    """For "without opening it": what none of the steps, said or unsaid, may be."""


@dataclass(frozen=True, slots=True)
class WhoOrWhatCan:
    """Those that make some steps possible when put in their `BLANK`."""

    steps: str
    asks_who: bool


@dataclass(frozen=True, slots=True)
class WhatCanBeDone:
    """The actions that are open to someone, with any thing or with one."""

    actor: NounPhrase
    thing: NounPhrase | None = None


@dataclass(frozen=True, slots=True)
class AboutSteps:
    """A question about the steps of a procedure: all that have a `status`, or the one of a `number`."""

    asked: str
    """ "which", "count", "any", "followed", "finished", "duration", "when", "who" or "text"."""
    status: str = ""
    number: int | None = None
    """From 1, and -1 for the last."""


@dataclass(frozen=True, slots=True)
class WhatNext:
    """What someone, or anyone, will do next."""

    who: NounPhrase | None = None


@dataclass(frozen=True, slots=True)
class Instruction:
    """One line of a procedure: what is to be seen done, in turn."""

    acts: tuple[Act, ...]
    is_optional: bool = False
    is_forbidden: bool = False
    within_sec: float | None = None
    lasts_sec: float = 0.0


@dataclass(frozen=True, slots=True)
class Command:
    """One step or statement: an action's verb, or an edit's, and the phrases that fill its slots."""

    verb: str
    slots: Mapping[str, Any]
    """The doer, where one is named, is under `ACTOR`."""
    text: str = ""
    named_earlier: tuple[NounPhrase, ...] = ()
    """What a later step named before this one's words: "it" may mean one of these."""

    @property
    def is_a_statement(self) -> bool:
        if self.verb == f"{EDIT}add":
            return self.text.startswith("there ")
        return self.verb.startswith(EDIT) and self.verb.removeprefix(EDIT) in _STATEMENTS

    @property
    def phrases(self) -> tuple[NounPhrase, ...]:
        return tuple(filler for filler in self.slots.values() if isinstance(filler, NounPhrase))


Steps = tuple[Command, ...]
"""In the order in which they are taken. A goal is steps too."""

Hypothetical = Supposition | WhatChanges | CanDo | WhoOrWhatCan | WhatCanBeDone
Corrections = tuple[tuple[str, str], ...]
"""Each word that was taken for a typing error, and what it was read as."""

_Meaning = TypeVar("_Meaning", covariant=True)


@dataclass(frozen=True, slots=True)
class Reading(Generic[_Meaning]):
    """One meaning of a text, and the probability that it is what the words were meant to say."""

    meaning: _Meaning
    probability: float = 1.0
    corrections: Corrections = ()
    is_learned: bool = False

    @property
    def note(self) -> str:
        """How it goes beyond the words as typed, to follow what was understood."""
        parts = [f"by the learned parser, {self.probability:.2f} sure"] * self.is_learned
        parts += [f'reading "{typed}" as "{word}"' for typed, word in self.corrections]
        return f" ({', '.join(parts)})" if parts else ""


QuestionReading = Reading[Query | Taught | Hypothetical | AboutSteps | WhatNext]
