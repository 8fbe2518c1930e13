"""Fits a sentence to a form that was taught, matching its other words to the words of the things there."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from ns_reasoner_ros.effects.state import State
from ns_reasoner_ros.learned.dear.steps import (
    LABEL,
    NEW,
    SLOTS,
    STATE,
    THING,
    VALUE,
    AbstainError,
    Mention,
    Step,
    Term,
    UntaughtError,
    terms_of,
)
from ns_reasoner_ros.reasoning.glossary import is_a, noun_names, value_names
from ns_reasoner_ros.reasoning.inflection import plain, singular, verb_forms
from ns_reasoner_ros.reasoning.words import THING as ANY_NOUN
from ns_reasoner_ros.reasoning.words import main_word, word_meanings
from ns_reasoner_ros.world.facts import PERSON, ROBOT, ZONE, Entity

MAX_WORDS = 40

_ONE = ("a", "an", "one", "another")
_EVERY = ("all", "every", "each", "both")
_DETERMINERS = (*_ONE, *_EVERY, "the", "of", "that", "this", "my", "its", "their")
_DEFAULT_ACTOR = ("", "i", "you", "we", "robot", "the robot")
_FORMS_SHOWN = 3

Words = Sequence[str]


def read_step(text: str, state: State, actor: str, verbs: Mapping[str, Sequence[str]]) -> Step:
    """`verbs` gives the forms that begin with each word. `actor` acts unless the sentence names another."""
    words = [word for word in plain(text).split() if word != "please"]
    if len(words) > MAX_WORDS:
        raise AbstainError(f"A learned step has at most {MAX_WORDS} words. Shorten it.")
    reader = _Reader(state)
    tried: list[str] = []
    for start, word in enumerate(words):
        for verb in (it for it in verbs if any(word in each for each in verb_forms(it).values())):
            tried += verbs[verb]
            for form in verbs[verb]:
                for spans in _splits(form.split()[1:], words[start + 1 :]):
                    if step := reader.step(form, words[:start], spans, actor):
                        return step
    if not tried:
        raise UntaughtError(f'No action in "{text}" was learned. Teach it with `ns-reasoner train effects`.')
    if reader.obstacles:
        raise min(reader.obstacles, key=lambda it: it[:2])[-1]
    shown = (f'"{form}"' for form in sorted(tried, key=len)[:_FORMS_SHOWN])
    raise AbstainError(f'"{text}" was not learned in that form. Say it as {" or ".join(shown)}.')


def _splits(tokens: Words, words: Words) -> Iterator[list[tuple[str, Words]]]:
    """Every way to give each slot some words, so that the rest are the form's own."""
    if not tokens or not words:
        if not tokens and not words:
            yield []
    elif tokens[0] in SLOTS:
        for end in range(1, len(words) + 1):
            yield from ([(tokens[0], words[:end]), *rest] for rest in _splits(tokens[1:], words[end:]))
    elif tokens[0] == words[0]:
        yield from _splits(tokens[1:], words[1:])


class _Reader:
    def __init__(self, state: State) -> None:
        self._entities, self._terms = state.entities, terms_of(state)
        listed = (
            Term(key, value) for key, entry in word_meanings().attributes.items() for value in entry.values
        )
        present = sorted({term for terms in self._terms.values() for term in terms if term.key != LABEL})
        # The world's own spelling of a value comes last, and so wins.
        self._values = {name: term for term in (*listed, *present) for name in _names(term)}
        self.obstacles: list[tuple[bool, int, AbstainError]] = []
        """Why readings failed. The least is of the reading that came nearest."""

    def step(self, form: str, subject: Words, spans: Sequence[tuple[str, Words]], actor: str) -> Step | None:
        has_actor = " ".join(subject) not in _DEFAULT_ACTOR
        slots = [*spans, *([(THING, subject)] if has_actor else [])]
        readers = {THING: self._things, NEW: self._new_thing, VALUE: self._value}
        found = [readers[slot](words) for slot, words in slots]
        mentions = [each for each in found if isinstance(each, Mention)]
        if errors := [each for each in found if isinstance(each, AbstainError)]:
            unread = sum(len(words) for (_, words), it in zip(slots, found, strict=True) if it in errors)
            self.obstacles.append((not all(it.is_ambiguity for it in errors), unread, errors[0]))
            return None
        return Step(form, tuple(mentions[: len(spans)]), min(mentions[-1].ids) if has_actor else actor)

    def _things(self, words: Words) -> Mention | AbstainError:
        phrase, bare = " ".join(words), _without(_DETERMINERS, words)
        ids = frozenset(it.id for it in self._entities.values() if bare and self._is_called(it, bare))
        if not ids:
            return AbstainError(f'Nothing here is known as "{phrase}". Name it by its label and attributes.')
        if len(ids) > 1 and words[0] not in _EVERY and singular(words[-1]) == words[-1]:
            return AbstainError(
                f'{len(ids)} things fit "{phrase}". Say which, or say "all".', is_ambiguity=True
            )
        return Mention(ids=ids)

    def _is_called(self, entity: Entity, words: Words) -> bool:
        if " ".join(words) in (plain(entity.id), plain(entity.name or "")):
            return True
        return any(
            _is_noun_for(entity, " ".join(words[start:]))
            and any(terms <= self._terms[entity.id] for terms in self._adjectives(words[:start], entity.id))
            for start in range(len(words))
        )

    def _adjectives(self, words: Words, owner: str | None = None) -> Iterator[frozenset[Term]]:
        """Each way to read all the words as values: those of `owner`, or any."""
        if not words:
            yield frozenset()
            return
        values = {name: it for it in self._terms[owner] for name in _names(it)} if owner else self._values
        for end in range(len(words), 0, -1):
            if term := values.get(" ".join(words[:end])):
                yield from (rest | {term} for rest in self._adjectives(words[end:], owner))

    def _new_thing(self, words: Words) -> Mention | AbstainError:
        bare = _without(("new",), words[1:]) if words[0] in _ONE else []
        labels = {plain(it.label): it.label for it in self._entities.values()}
        for start in range(len(bare)):
            noun = " ".join(bare[start:])
            if noun in labels or noun in _listed_nouns():
                for terms in self._adjectives(bare[:start]):
                    return Mention(terms=terms | {Term(LABEL, labels.get(noun, noun))})
        return AbstainError(f'"{" ".join(words)}" is no known kind of thing. Describe it as in "a red cup".')

    def _value(self, words: Words) -> Mention | AbstainError:
        phrase = " ".join(words)
        if term := self._values.get(phrase):
            return Mention(terms=frozenset([term]))
        return AbstainError(f'"{phrase}" is no known value of an attribute. Use one that a thing here has.')


@cache
def _listed_nouns() -> frozenset[str]:
    return frozenset(word_meanings().other_nouns).union(*map(noun_names, word_meanings().nouns))


def _without(leading: Words, words: Words) -> Words:
    return next((words[start:] for start, word in enumerate(words) if word not in leading), [])


def _names(term: Term) -> tuple[str, ...]:
    value = plain(term.value)
    return (value,) if term.key in (LABEL, STATE) else value_names(term.key, value)


def _is_noun_for(entity: Entity, noun: str) -> bool:
    if main_word("nouns", singular(noun)) == ANY_NOUN and not is_a(entity.label, PERSON):
        return ZONE not in entity.other_labels and entity.label != ROBOT
    return is_a(entity.label, noun)
