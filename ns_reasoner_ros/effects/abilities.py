"""Answers about which steps are open: "Can I take the ball?", "What can Ana do with the box?"."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import islice, permutations

from ns_reasoner_ros.effects.differences import assuming
from ns_reasoner_ros.effects.household import Household
from ns_reasoner_ros.effects.models import ANIMATE
from ns_reasoner_ros.effects.naming import as_phrase, name_of
from ns_reasoner_ros.effects.predictor import Predictor
from ns_reasoner_ros.effects.results import (
    Action,
    RefusalError,
    Rollout,
)
from ns_reasoner_ros.effects.state import HOLDING, Atom
from ns_reasoner_ros.language.readings import BLANK, CanDo, WhatCanBeDone, WhoOrWhatCan
from ns_reasoner_ros.reasoning.answer import (
    Answer,
    AssumptionKind,
    Method,
    Referent,
    Status,
)
from ns_reasoner_ros.reasoning.conclusion import sentence
from ns_reasoner_ros.reasoning.english import listed
from ns_reasoner_ros.reasoning.operations.things import BY_ID
from ns_reasoner_ros.reasoning.summary import NONE_FOUND
from ns_reasoner_ros.reasoning.values import LOOSE_CONFIDENCE, NotUnderstoodError
from ns_reasoner_ros.reasoning.words import main_word

_MAX_BINDINGS = 200
_GOING = ("go", "leave", "move", "walk", "enter")


class Abilities:
    """Tries steps in the simulator, to say which are possible."""

    def __init__(self, predictor: Predictor) -> None:
        self._predictor, self._present, self._simulator = predictor, predictor.present, predictor.simulator

    def answer(self, asked: CanDo | WhoOrWhatCan | WhatCanBeDone, rollout: Rollout) -> Answer:
        start = replace(rollout, assumptions=())
        if isinstance(asked, WhatCanBeDone):
            return self._options(start, asked)
        if isinstance(asked, WhoOrWhatCan):
            return self._candidates(start, asked)
        answer = self._ability(start, asked.steps, asked.barred_verb)
        return replace(answer, answer=as_phrase(answer.reason), truth=None) if asked.asks_why else answer

    def _attempt(self, start: Rollout, steps: str) -> Rollout:
        after = self._predictor.follow(steps, start)[0]
        if after.method is Method.LEARNED:
            return after
        checked = Household(self._simulator).by_hand(start, after.steps[len(start.steps) :])
        return replace(after, assumptions=tuple(dict.fromkeys((*after.assumptions, *checked.assumptions))))

    def _ability(self, start: Rollout, steps: str, barred_verb: str) -> Answer:
        asked = f"Whether this can be done: {steps}"
        try:
            after = self._attempt(start, steps)
            if barred_verb:
                self._check_none_is(barred_verb, after.steps[len(start.steps) :])
        except RefusalError as error:
            sure = 1 - self._present.context.miss_rate
            no = Answer(Status.ANSWERED, sentence(error.reason), "no", sure, asked, truth=False)
            return replace(no, as_of=self._present.as_of)
        reason = "nothing stands in the way" + (f" ({assuming(after)})" if after.assumptions else "")
        return self._listing(
            after, [after], (), Answer(Status.ANSWERED, sentence(reason), "yes", 1.0, asked, truth=True)
        )

    def _check_none_is(self, verb: str, steps: Iterable[Action]) -> None:
        barred = "go to" if verb in _GOING else main_word("verbs", verb)
        if barred not in self._simulator.library.actions:
            raise NotUnderstoodError(f'no action is known as "{verb}"')
        for step in steps:
            if step.verb == barred:
                raise RefusalError(f"it takes this step: {step.text[:-1]}")

    def _candidates(self, start: Rollout, asked: WhoOrWhatCan) -> Answer:
        state, found = start.state, {}
        for entity in state.entities:
            if bool(self._simulator.traits.has(state, entity, ANIMATE)) == asked.asks_who:
                with suppress(RefusalError):
                    found[entity] = self._attempt(start, asked.steps.replace(BLANK, BY_ID + entity))
        # Anything at all "may" open, so guesses at what a thing is good for count only if nothing is surer.
        sure = [
            entity
            for entity, after in found.items()
            if all(assumed.kind is not AssumptionKind.ABILITY for assumed in after.assumptions)
        ] or list(found)
        names, are_doers = [name_of(state, entity) for entity in sure], asked.steps.startswith(BLANK)
        reason = (
            f"it can be done {'by' if are_doers else 'with'} {listed(names)}"
            if sure
            else "no choice meets its needs"
        )
        if perhaps := [name_of(state, entity) for entity in found if entity not in sure]:
            reason += f", and perhaps {listed(perhaps)}"
        short = ", ".join(name.removeprefix("the ") for name in names) or NONE_FOUND[asked.asks_who]
        understood_as = (
            f"{'Who can do' if are_doers else 'What allows'} this: {asked.steps.replace(BLANK, '…')}"
        )
        answer = Answer(
            Status.ANSWERED, sentence(reason), short, LOOSE_CONFIDENCE if perhaps else 1.0, understood_as
        )
        return self._listing(start, [found[entity] for entity in sure], sure, answer)

    def _listing(
        self, rollout: Rollout, found: list[Rollout], about: Iterable[str], answer: Answer
    ) -> Answer:
        state = rollout.state
        assumptions = tuple(dict.fromkeys(each for prediction in found for each in prediction.assumptions))
        return replace(
            answer,
            confidence=min(
                [
                    LOOSE_CONFIDENCE if assumptions else answer.confidence,
                    *(prediction.confidence for prediction in found),
                ]
            ),
            entities=tuple(
                Referent(
                    entity.id,
                    entity.label,
                    state.frame_id if entity.position else None,
                    entity.position,
                    name=entity.name,
                )
                for entity in map(state.entities.__getitem__, about)
            ),
            as_of=self._present.as_of,
            assumptions=assumptions,
            method=rollout.method,
        )

    def _options(self, rollout: Rollout, asked: WhatCanBeDone) -> Answer:
        """Each action that some binding of its participants makes possible, with the fewest assumptions."""
        state, actor = rollout.state, self._predictor.one(rollout, asked.actor)
        thing = self._predictor.one(rollout, asked.thing) if asked.thing else None
        start = replace(rollout, steps=(), assumptions=())
        # What is held comes first, since most actions with two participants need one in hand.
        others = sorted(
            (other for other in state.entities if other not in (actor, thing)),
            key=lambda other: Atom(actor, HOLDING, other) not in state.facts,
        )
        found: list[Rollout] = []
        for model in self._predictor.library.actions.values():
            free = len(model.participants) - (thing is not None)
            if free < 0 or model.is_a_placing:
                continue
            possible = []
            for rest in islice(permutations(others, free), _MAX_BINDINGS):
                for at in range(free + 1) if thing else (0,):
                    try:
                        entities = (*rest[:at], thing, *rest[at:]) if thing else rest
                        possible.append(self._simulator.step(start, Action(model.verb, entities, actor)))
                    except RefusalError:
                        continue
                if possible and not possible[-1].assumptions:
                    break
            found += sorted(possible, key=lambda prediction: len(prediction.assumptions))[:1]
        understood_as = f"What {name_of(state, actor)} can do" + (
            f" with {name_of(state, thing)}" if thing else ""
        )
        examples = [
            prediction.steps[0].text[:-1] + (f" ({assuming(prediction)})" if prediction.assumptions else "")
            for prediction in found
        ]
        reason = f"These can be done: {'; '.join(examples)}." if found else "No action's needs are met."
        verbs = ", ".join(prediction.steps[0].verb for prediction in found) or "nothing"
        return self._listing(
            rollout,
            found,
            filter(None, (thing, actor)),
            Answer(Status.ANSWERED, reason, verbs, 1.0, understood_as),
        )
