"""Whether a question is about now or about the past, and what that does to its program."""

from collections.abc import Sequence

from ns_reasoner_ros.language.meanings import FINDERS, FOUND_IN_EVENTS
from ns_reasoner_ros.language.phrases import general_phrases
from ns_reasoner_ros.reasoning.program import Program, call

_PRESENT_WORDS = {"is", "are", "do", "does", "can", "would", "will"}
_PAST_WORDS = {"was", "were", "did", "had", "been", "seen"}
_ABOUT_THE_PAST = ("place", "places", "last_place", "last_seen", "gone")


def without_opening(words: Sequence[str]) -> Sequence[str]:
    """The words after a courtesy such as "do you know", which has a tense of its own."""
    openings = (entry.words for entry in general_phrases().at(words, 0) if entry.category == "$opening")
    length = max(map(len, openings), default=0)
    return without_opening(words[length:]) if length else words


def is_past(words: Sequence[str], unmarked: str = "is") -> bool:
    """Whether the first word that shows a tense shows the past. With none, `unmarked` decides."""
    marked = (word for word in without_opening(words) if word in _PRESENT_WORDS or word in _PAST_WORDS)
    return next(marked, unmarked) in _PAST_WORDS


def in_tense(program: Program, *, present: bool, in_event: bool = False) -> Program:
    """In the present, things are those that are there now. In the past, "the cup" is any cup."""
    if program.op in ("things", "named", "anyone"):
        return call("present", program) if present else program
    if program.op == "the" and (in_event or (not present and program.child().op in ("things", "having"))):
        return in_tense(program.child(), present=present, in_event=in_event)
    if program.op in (*FINDERS, *FOUND_IN_EVENTS, "role", *_ABOUT_THE_PAST):
        return program.map(lambda child: in_tense(child, present=False, in_event=True))
    if program.op == "attribute" and program.child().op == "the":
        inner = in_tense(program.child().child(), present=present, in_event=in_event)
        return call("attribute", call("the", inner), *program.args[1:])
    changed = program.map(lambda child: in_tense(child, present=present, in_event=in_event))
    if present and program.op in ("in_state", "relate") and "present(" not in changed.child().text:
        return call(changed.op, call("present", changed.child()), *changed.args[1:])
    return changed


def asks_about_now(program: Program) -> bool:
    """Whether the first events that it looks for, if any, are those still going on."""
    return next((step.op for step in program.walk() if step.op in FINDERS), "ongoing") == "ongoing"
