"""Answers about the state after some steps."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, pairwise

from ns_reasoner_ros.effects.abilities import Abilities
from ns_reasoner_ros.effects.branching import MEANT
from ns_reasoner_ros.effects.naming import as_phrase, name_of
from ns_reasoner_ros.effects.predictor import Predictor, the_one
from ns_reasoner_ros.effects.qualifying import qualified
from ns_reasoner_ros.effects.referring import MAX_CHOICES, NothingFitsError, Referrer, by_ids
from ns_reasoner_ros.effects.results import (
    Action,
    Prediction,
    RefusalError,
    Rollout,
    Verdict,
    not_understood,
    verdict_on,
)
from ns_reasoner_ros.effects.settings import EffectSettings
from ns_reasoner_ros.effects.state import HOLDING, IN, ON
from ns_reasoner_ros.effects.supposed import supposed
from ns_reasoner_ros.effects.wording import conditionals
from ns_reasoner_ros.language.asking import answer_in, refusal_of, unanswered
from ns_reasoner_ros.language.tagging import words_in
from ns_reasoner_ros.language.understanding import is_past
from ns_reasoner_ros.reasoning.answer import (
    Answer,
    Question,
    Status,
)
from ns_reasoner_ros.reasoning.conclusion import sentence
from ns_reasoner_ros.reasoning.english import capitalised, listed
from ns_reasoner_ros.reasoning.grounding import Grounder
from ns_reasoner_ros.reasoning.operations.things import BY_ID
from ns_reasoner_ros.reasoning.program import looks_like_program
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.reasoning.values import NoAnswerError
from ns_reasoner_ros.world.snapshot import Snapshot

_MAX_SPLITS = 12


class WhatIf:
    def __init__(
        self,
        snapshot: Snapshot,
        question: Question,
        effects: EffectSettings,
        answers: AnswerSettings,
        grounder: Grounder | None = None,
    ) -> None:
        self._question, self._grounder = question, grounder
        self._predictor = Predictor(snapshot, question, effects, answers)
        self._present, self._simulator = self._predictor.present, self._predictor.simulator
        self.misreading: Answer | None = None
        """Where `answer` gave None, why the words could not be read as the supposition that they seem."""

    def predict(self, steps: str | Sequence[Action]) -> Prediction:
        """With the answer to the question, if it has any text."""
        question = self._question
        if refusal := refusal_of(replace(question, text=question.text.strip() or "?")):
            return Prediction(Verdict(refusal.status.value), refusal.reason, cause=refusal.cause)
        try:
            rollouts = self._predictor.follow(steps)
            prediction = self._predictor.prediction(the_one(rollouts))
        except NoAnswerError as error:
            refused = error if isinstance(error, RefusalError) else RefusalError("")
            rollout = refused.rollout or self._simulator.begin()
            so_far = (
                self._predictor.prediction(rollout) if error is refused else Prediction(Verdict.UNKNOWN, "")
            )
            reason = sentence(error.reason)
            return replace(
                so_far, status=verdict_on(error), reason=reason, unmet=refused.unmet, cause=error.cause
            )
        return replace(prediction, answer=self._answer(rollouts)) if question.text.strip() else prediction

    def answer(self) -> Answer | None:
        """None if nothing is supposed, either apart from the question or in it."""
        question = self._question
        if refusal := refusal_of(question):
            return refusal
        try:
            if question.suppose and question.suppose.strip():
                # "The corridor is closed" is no step that anyone takes, but a route can keep out of it.
                if self._predictor.is_about_a_route(limited := f"{question.text} if {question.suppose}"):
                    return self._after(self._simulator.begin(), limited)
                return self._answer(self._predictor.follow(question.suppose))
            if conditionals.asks_for_a_plan(question.text) and not self._predictor.is_about_a_route(
                question.text
            ):
                raise not_understood("that asks for steps, not for an answer; give it to `plan` as a goal")
            return self._supposing_within(self._simulator.begin())
        except NoAnswerError as error:
            return self._unanswered(error)

    def _unanswered(self, error: NoAnswerError) -> Answer:
        answer = replace(unanswered(error), as_of=self._present.as_of)
        if isinstance(error, RefusalError) and not isinstance(error, NothingFitsError):
            return replace(answer, reason=sentence(f"that cannot be done: {error.reason}"))
        return answer

    def _answer(self, rollouts: list[Rollout]) -> Answer:
        try:
            within = self._supposing_within(the_one(rollouts)) if len(rollouts) == 1 else None
            return within or self._agreed(rollouts, self._question.text)
        except NoAnswerError as error:
            return self._unanswered(error)

    def _supposing_within(self, rollout: Rollout) -> Answer | None:
        text = self._question.text
        if looks_like_program(text) or (rollout.steps and not conditionals.surely_supposes(text)):
            return None
        if self._predictor.is_about_a_route(text):
            return None
        failure = None
        for steps, question in islice(conditionals.splits(text), _MAX_SPLITS):
            try:
                answer = self._agreed(
                    self._predictor.follow(steps, self._primed(rollout, steps, question)), question
                )
            except NoAnswerError as error:
                # "Tell me if the box is open" supposes nothing.
                if error.status is not Status.NOT_UNDERSTOOD and conditionals.is_question(question):
                    raise
                failure = failure or unanswered(error)
                self.misreading = self.misreading or (
                    failure if conditionals.plainly_supposes(text) else None
                )
                continue
            if answer.status is not Status.NOT_UNDERSTOOD:
                return answer
            failure = self.misreading = answer
        if failure and {"would", "will", "suppose", "imagine"} & set(words_in(text)) and not rollout.steps:
            return failure
        return None if rollout.steps else self._about_ability(rollout, text)

    def _about_ability(self, rollout: Rollout, text: str) -> Answer | None:
        abilities = Abilities(self._predictor)
        answer = abilities.answer(rollout, text)
        if abilities.misreading and conditionals.surely_supposes(text):
            self.misreading = self.misreading or unanswered(abilities.misreading)
        return answer

    def _primed(self, rollout: Rollout, steps: str, question: str) -> Rollout:
        """In "Is the box open if I shut it?", the question names what the step points back to."""
        if not self._question.text.startswith(question) or not {"it", "them", "there"} & set(words_in(steps)):
            return rollout
        phrases = self._predictor.passage(question, rollout).definite_phrases()
        return Referrer(self._simulator, rollout).primed(phrases)

    def _agreed(self, rollouts: list[Rollout], text: str) -> Answer:
        """ "A cube" among several is ambiguous only if the answer depends on which."""
        first, *others = (self._after(rollout, text) for rollout in rollouts)
        if rival := next(
            (it for it in others if (it.status, it.answer) != (first.status, first.answer)), None
        ):
            either = listed([f'"{it.answer or it.status.value}"' for it in (first, rival)], "or")
            undecided = next((it.undecided for it in rollouts if it.undecided), "say which is meant")
            raise NoAnswerError.ambiguous(f"it may be {either}: {undecided}")
        rollout = rollouts[0]
        if 1 < len(rollouts) <= MAX_CHOICES:
            kept = tuple(it for it in rollout.assumptions if it.condition.predicate != MEANT)
            rollout = replace(rollout, assumptions=kept)
        return qualified(first, rollout, self._present)

    def _changes_asked(self, rollout: Rollout, text: str) -> str | None:
        predictor = self._predictor
        if conditionals.asks_for_changes(text):
            return predictor.prediction(replace(rollout, assumptions=())).reason
        if rollout.steps and (phrase := conditionals.asked_fate(text)):
            # It is looked for before the steps, which may well remove it.
            start = replace(self._simulator.begin(), mentioned=rollout.mentioned)
            return sentence(predictor.fate(rollout, predictor.one(start, phrase)))
        return None

    def _after(self, rollout: Rollout, text: str) -> Answer:
        if not looks_like_program(text) and (reason := self._changes_asked(rollout, text)):
            return Answer(
                Status.ANSWERED,
                reason,
                as_phrase(reason),
                1.0,
                "What would change",
                as_of=self._present.as_of,
            )
        if answer := Abilities(self._predictor).answer(rollout, text):
            return answer
        words = words_in(text)
        if not looks_like_program(text):
            text = conditionals.in_the_present(
                text, empty_handed=not rollout.state.borne(self._present.robot, HOLDING)
            )
        context = self._present.context
        back = is_past(words) and words_in(text) == words
        snapshot = supposed(
            self._present, rollout, self._predictor.library, looking_back=back, new="new" in words
        )
        topics = [it for it in rollout.mentioned if it and all(map(snapshot.entity, it))]
        topics.sort(key=lambda it: it[0] in {step.actor for step in rollout.steps})
        if {("in", "it"), ("on", "it"), ("inside", "it")} & set(pairwise(words_in(text))):
            states = (rollout.state, self._present.state)
            topics.sort(key=lambda it: not any(state.borne(it[0], IN, ON) for state in states))
        topic = topics[0] if topics else ()
        question = replace(self._question, text=text, suppose=None)
        answer = answer_in(
            snapshot,
            question,
            context.window,
            context.budget,
            self._grounder,
            by_ids(topic) if topic else None,
        )
        reason, understood_as = (_named(it, topic, rollout) for it in (answer.reason, answer.understood_as))
        return replace(answer, reason=capitalised(reason), understood_as=understood_as)


def _named(text: str, ids: tuple[str, ...], rollout: Rollout) -> str:
    """The question was given "it" by id, and a person wants words."""
    names = {it: name_of(rollout.state, it) for it in ids if it in rollout.state.entities}
    if not names:
        return text
    mention = rf"(?:\b(?:an?|the) )?{BY_ID}({'|'.join(map(re.escape, names))})(?!\w)"
    return re.sub(mention, lambda found: names[found[1]], text)
