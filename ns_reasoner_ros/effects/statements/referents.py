"""Which entities a statement's noun phrases mean: ones that are there, ones that were, or new ones."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace

from ns_reasoner_ros.effects.features import Features, features_of
from ns_reasoner_ros.effects.referring import Choices, NothingFitsError, Referrer
from ns_reasoner_ros.effects.statements.draft import Draft
from ns_reasoner_ros.language.meanings import ANY_PERSON, IT, OTHER, THE_ROBOT, THEY, NounPhrase
from ns_reasoner_ros.language.references import resolved
from ns_reasoner_ros.language.tagging import is_english
from ns_reasoner_ros.reasoning.answer import Answer, Cause
from ns_reasoner_ros.reasoning.dictionary import look_up
from ns_reasoner_ros.reasoning.english import listed
from ns_reasoner_ros.reasoning.glossary import is_a
from ns_reasoner_ros.reasoning.inflection import plural, with_article
from ns_reasoner_ros.reasoning.operations.things import BY_ID
from ns_reasoner_ros.reasoning.program import Program, call
from ns_reasoner_ros.reasoning.values import NoAnswerError, NotUnderstoodError
from ns_reasoner_ros.world.facts import PERSON, Entity

Ask = Callable[[str], Answer]
"""Answers a program from the whole memory, which also has what has left the scene."""

_MAX_NAMED = 4
_PICKING = ("extreme", "ranked", "region", "nearest", "farthest")
_OF_THE_MOMENT = ("relate", "relate_all", "in_state", "ongoing", *_PICKING)


def is_another(phrase: NounPhrase) -> bool:
    """Whether it says that its thing is none of those known."""
    return not phrase.definite and (
        not {"other", "new", "extra"}.isdisjoint(phrase.words[:3])
        or any(step.op == OTHER for step in phrase.things.walk())
    )


def _picks(phrase: NounPhrase) -> bool:
    return any(step.op in _PICKING for step in phrase.things.walk())


class Referents:
    """Finds entities for one reading of a statement. It never picks one of several."""

    def __init__(self, draft: Draft, ask: Ask, names: Mapping[str, str], first_word: str) -> None:
        """`names` has the text's own, as they were typed."""
        self._draft, self._ask, self._names, self._first_word = draft, ask, names, first_word
        self.mentioned: list[tuple[str, ...]] = []
        """By the last clause."""

    def spelt(self, name: str) -> str:
        return self._names.get(name, name.title())

    def there(self, phrase: NounPhrase) -> tuple[str, ...]:
        """All that are there and fit it."""
        found = self._choices(NounPhrase(phrase.things, True, quantifier="all"))
        return found.groups[0] if found else ()

    def known(self, phrase: NounPhrase) -> tuple[str, ...]:
        """Those that it means, or none if the memory has none that fit."""
        if phrase.things in (IT, THEY):
            return self._pronoun(phrase.things)
        if phrase.conjunction == "or" or phrase.quantifier not in ("", "all"):
            raise NotUnderstoodError(f'"{" ".join(phrase.words)}" does not say which; name each one')
        if phrase.parts:
            return tuple(each for part in phrase.parts for each in self.known(part))
        if not (found := self._choices(phrase)):
            return self._recalled(phrase)
        if found.undecided:
            raise NoAnswerError.ambiguous(found.undecided)
        return found.groups[0] or self._recalled(phrase)

    def meant(self, phrase: NounPhrase, make: Callable[[Features], str], *, acts: bool) -> tuple[str, ...]:
        """As `known`, but what the memory lacks is made. `acts` is for one who does or holds something."""
        if phrase.conjunction == "and":
            return tuple(each for part in phrase.parts for each in self.meant(part, make, acts=acts))
        is_specific = phrase.definite or phrase.quantifier == "all" or phrase.things in (IT, THEY, THE_ROBOT)
        if phrase.things == ANY_PERSON:
            raise NotUnderstoodError('it does not say who; give a name, or say "the person"')
        if found := () if is_another(phrase) else self.known(phrase):
            if is_specific:
                return found
            raise NoAnswerError.ambiguous(
                f'it does not say whether {self._draft.name(found[0])} is meant; use "the" or "another"'
            )
        features = self._described(phrase)
        if features.name and not features.label:
            return (self._stranger(features.name, acts=acts),)
        label = features.label or ""
        head = label.rpartition(" ")[2]
        if phrase.definite and self.there(NounPhrase(call("things", head))):
            raise NothingFitsError(
                f'no {head} that is known fits those words; if it is another, begin with "there is"'
            )
        if not is_english(head):
            raise NothingFitsError(
                f'I do not know the word "{head}"; first say "there is {with_article(label)}"'
            )
        return (make(replace(features, label=plural(label) if phrase.plural else label)),)

    def _described(self, phrase: NounPhrase) -> Features:
        with suppress(NotUnderstoodError):
            features = features_of(phrase.things)
            is_one = phrase.count in (None, 1) and not phrase.quantifier
            if is_one and (features.label or features.name) and BY_ID not in (features.name or ""):
                return features
        raise NothingFitsError(
            f'nothing that is known fits "{" ".join(phrase.words) or "those words"}"; say which'
        )

    def _stranger(self, name: str, *, acts: bool) -> str:
        senses = look_up(name)
        if name == self._first_word and senses and senses.noun and not acts:
            # Only its place at the start may have given "Bleach" a capital.
            raise NothingFitsError(
                f'nobody is called {self.spelt(name)}; first say "there is a person called '
                f'{self.spelt(name)}", or say "the {name}" for a thing'
            )
        return self._draft.add_passing(PERSON, self.spelt(name))

    def _choices(self, phrase: NounPhrase) -> Choices | None:
        simulator = self._draft.simulator()
        try:
            return Referrer(simulator, simulator.begin()).choices(phrase)
        except NothingFitsError:
            return None
        except NoAnswerError as error:
            # A room that nobody has spoken of is new, but "the nurse" may be one of those who are there.
            nouns = [str(step.args[0]) for step in phrase.things.walk() if step.op == "things"]
            is_unsure = any(is_a(noun, PERSON) and noun != PERSON for noun in nouns)
            if error.cause is Cause.NOT_LOOKED_FOR and is_unsure:
                raise NothingFitsError(
                    'nothing says who that is; give a name, or say "the person"'
                ) from error
            if error.cause is Cause.NOT_LOOKED_FOR and not _picks(phrase):
                return None
            raise

    def _recalled(self, phrase: NounPhrase) -> tuple[str, ...]:
        if any(step.op in (*_OF_THE_MOMENT, OTHER, IT.op, THEY.op) for step in phrase.things.walk()):
            return ()
        if phrase.things.op == "named" and (passing := self._draft.called(str(phrase.things.args[0]))):
            return passing
        answer = self._ask(resolved(phrase.things).text)
        if answer.cause is Cause.TIMED_OUT:
            raise NoAnswerError(answer.reason.removesuffix("."), Cause.TIMED_OUT)
        if len(answer.entities) > 1:
            ids = listed([BY_ID + each.id for each in answer.entities[-_MAX_NAMED:]], "or")
            raise NoAnswerError.ambiguous(
                f"{len(answer.entities)} that fit were there earlier; say which, such as {ids}"
            )
        for each in answer.entities:
            self._draft.recall(Entity(each.id, each.label, each.name))
        return tuple(each.id for each in answer.entities)

    def _pronoun(self, pronoun: Program) -> tuple[str, ...]:
        def fits(group: tuple[str, ...]) -> bool:
            label = self._draft.entity(group[0]).label
            return label != "robot" and (is_a(label, PERSON) or len(group) > 1) == (pronoun == THEY)

        groups = list(dict.fromkeys(filter(fits, filter(None, self.mentioned))))
        if len(groups) != 1:
            raise NoAnswerError.ambiguous("I cannot tell what the pronoun refers to; name it")
        return groups[0]
