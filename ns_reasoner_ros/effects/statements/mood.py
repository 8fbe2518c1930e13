"""Telling a statement from an order, a wish or a guess, all of which the grammar reads as the same steps."""

from ns_reasoner_ros.language.readings import ACTOR, EDIT, Command, Reading, Steps
from ns_reasoner_ros.language.rephrasing import QUESTION_OPENERS, reworded
from ns_reasoner_ros.language.tokens import COMMA, PAUSES, tokens_in, words_in
from ns_reasoner_ros.reasoning.inflection import base_form, participle, past
from ns_reasoner_ros.reasoning.values import NotUnderstoodError

EXAMPLE = 'say what is so or was done, such as "the cup is on the table" or "I closed the box"'

_JOINING = {"and", "but", "then", "now", "also", "too", "first", "finally", "after", "before", "s"}
_CLOSING = {"any", "more", "anymore", "right", "again"}
_PRESENT = {"is", "are", "am", "has", "have", "holds", "contains", "contain", "does", "do", "s"}
_UNREAL = {"will", "would", "should", "must", "going", "decided", "decides", "wants", "needs", "be", "being"}
_POSTURES = {f"{EDIT}{verb}" for verb in ("sit", "lie", "stand", "exit")}


def check_not_a_question(text: str) -> None:
    """Raises `NotUnderstoodError` for a question."""
    if "?" in text or not QUESTION_OPENERS.isdisjoint(words_in(text)[:1]):
        raise NotUnderstoodError(f"that is a question or a request; give a question to `ask`, or {EXAMPLE}")


def is_a_deed(command: Command) -> bool:
    """Whether it is of something done, and not of how things are."""
    return not command.verb.startswith(EDIT) or command.verb in _POSTURES


def check_stated(text: str, reading: Reading[Steps]) -> None:
    """Raises `NotUnderstoodError` unless every word goes to say that something is so, or was done."""
    tokens = reworded(tokens_in(text))
    for typed, word in reading.corrections:
        # With no article it may be a name, and "carl" must not be stored as a car.
        if any(phrase.words[:1] == (word,) for command in reading.meaning for phrase in command.phrases):
            raise NotUnderstoodError(f'I do not know "{typed}"; write a new name with a capital')
    used = {word for command in reading.meaning for word in words_in(command.text)}
    used |= {*_JOINING, *_CLOSING, *PAUSES, *(typed for typed, _ in reading.corrections)}
    if unused := [word for word in tokens if word not in used]:
        raise NotUnderstoodError(f'with "{" ".join(unused)}" it is no plain statement; {EXAMPLE}')
    for command in reading.meaning:
        words = own_words(command)
        if is_a_deed(command):
            _check_done(command, words, tokens)
        else:
            _check_present(command, words[1:] if words[:1] == ["there"] else words)


def _check_present(command: Command, words: list[str]) -> None:
    verb, second, third = [*words, "", "", ""][:3]
    is_a_duty = second == "to" and third not in ("the", "left", "right")  # "Has to go", not "is to the left".
    if verb not in _PRESENT or second == "been" or is_a_duty or _UNREAL.intersection(words):
        raise NotUnderstoodError(f'"{command.text}" does not say how things are now; {EXAMPLE}')


def _check_done(command: Command, words: list[str], tokens: list[str]) -> None:
    actor = command.slots.get(ACTOR)
    if actor is None:
        raise NotUnderstoodError(f'"{command.text}" is an order, or does not say who did it; {EXAMPLE}')
    is_addressed = tokens[: len(actor.words) + 1] == [*actor.words, COMMA]
    auxiliaries = ("has", "have", "was", "were", "been", "just", "already", "also", "then", "now", "first")
    verb = next((word for word in words if word not in auxiliaries), "be")
    is_past = verb in (past(base_form(verb)), participle(base_form(verb)), "lay")
    is_yet_to_do = _UNREAL.intersection(words) or verb == "had" or (verb == "got" and words[1:2] == ["to"])
    if is_addressed or is_yet_to_do or not is_past:
        raise NotUnderstoodError(f'"{command.text}" does not say that it was done; {EXAMPLE}')


def own_words(command: Command) -> list[str]:
    """Its words without its noun phrases, in which any tense may stand."""
    text = f" {command.text.replace(COMMA, '')} "
    for phrase in command.phrases:
        text = text.replace(f" {' '.join(phrase.words)} ", " ", 1)
    return text.split()
