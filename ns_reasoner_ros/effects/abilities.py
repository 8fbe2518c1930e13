"""Answers about which steps are open: "Can I take the ball?", "What can Ana do with the box?"."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice, permutations

from ns_reasoner_ros.effects.household import Household
from ns_reasoner_ros.effects.models import ANIMATE, Clause, Form
from ns_reasoner_ros.effects.naming import as_phrase, name_of
from ns_reasoner_ros.effects.predictor import Predictor, assuming
from ns_reasoner_ros.effects.qualifying import qualified
from ns_reasoner_ros.effects.results import (
    Action,
    RefusalError,
    Rollout,
)
from ns_reasoner_ros.effects.state import HOLDING, Atom
from ns_reasoner_ros.effects.wording import conditionals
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
from ns_reasoner_ros.reasoning.values import LOOSE_CONFIDENCE, NoAnswerError

_MAX_BINDINGS = 200


class Abilities:
    def __init__(self, predictor: Predictor) -> None:
        self._predictor, self._present, self._simulator = predictor, predictor.present, predictor.simulator
        self.misreading: NoAnswerError | None = None
        """Where `answer` gave None, what was not understood in the step."""

    def answer(self, rollout: Rollout, text: str) -> Answer | None:
        if self._predictor.is_about_a_route(text):
            return None
        if phrases := conditionals.asked_options(text):
            return self._options(rollout, *phrases)
        if step := conditionals.asked_who_or_what(text):
            return self._candidates(rollout, step)
        if step := conditionals.asked_ability(text):
            answer = self._ability(rollout, step)
            if answer and conditionals.asks_why_not(text):
                return replace(answer, answer=as_phrase(answer.reason), truth=None)
            return answer
        return None

    def _attempt(self, rollout: Rollout, step: str) -> Rollout:
        if phrases := conditionals.asked_reach(step):
            actor, thing = (self._predictor.one(rollout, it) for it in phrases)
            return self._simulator.require(rollout, Clause(Form.REACH, actor, object=thing))
        after = self._predictor.follow(step, rollout)[0]
        if after.method is Method.LEARNED:
            return after
        checked = Household(self._simulator).by_hand(rollout, after.steps[len(rollout.steps) :])
        return replace(after, assumptions=tuple(dict.fromkeys((*after.assumptions, *checked.assumptions))))

    def _ability(self, rollout: Rollout, step: str) -> Answer | None:
        asked = f"Whether this can be done: {step}"
        try:
            after = self._attempt(replace(rollout, assumptions=()), step)
        except RefusalError as error:
            sure = 1 - self._present.context.miss_rate
            return Answer(
                Status.ANSWERED,
                sentence(error.reason),
                "no",
                sure,
                asked,
                truth=False,
                as_of=self._present.as_of,
            )
        except NoAnswerError as error:
            if error.status is Status.NOT_UNDERSTOOD:
                self.misreading = error
                return None
            raise
        answer = Answer(
            Status.ANSWERED, "Nothing stands in the way.", "yes", 1.0, truth=True, as_of=self._present.as_of
        )
        return replace(qualified(answer, after, self._present), understood_as=asked)

    def _candidates(self, rollout: Rollout, step: str) -> Answer | None:
        """Those for which the step, with them in its blank, can be done."""
        state, start, found = rollout.state, replace(rollout, assumptions=()), {}
        doers = step.startswith(conditionals.BLANK)
        persons = doers or step.endswith(conditionals.TO_WHOM)
        for each in state.entities:
            if bool(self._simulator.traits.has(state, each, ANIMATE)) != persons:
                continue
            try:
                found[each] = self._attempt(start, step.replace(conditionals.BLANK, BY_ID + each))
            except RefusalError:
                continue
            except NoAnswerError as error:
                if error.status is Status.NOT_UNDERSTOOD:
                    return None
                raise
        # Anything at all "may" open, so guesses at what a thing is good for count only if nothing is surer.
        guessed = {
            key for key, it in found.items() if any(a.kind is AssumptionKind.ABILITY for a in it.assumptions)
        }
        sure = [it for it in found if it not in guessed] or list(found)
        names = [name_of(state, it) for it in sure]
        reason = (
            f"it can be done {'by' if doers else 'with'} {listed(names)}"
            if sure
            else "no choice meets its needs"
        )
        if perhaps := [name_of(state, it) for it in found if it not in sure]:
            reason += f", and perhaps {listed(perhaps)}"
        short = ", ".join(it.removeprefix("the ") for it in names) or ("nobody" if persons else "nothing")
        asked = f"{'Who can do' if doers else 'What allows'} this: {step.replace(conditionals.BLANK, '…')}"
        return self._listing(
            rollout,
            [found[it] for it in sure],
            sure,
            Answer(Status.ANSWERED, sentence(reason), short, LOOSE_CONFIDENCE if perhaps else 1.0, asked),
        )

    def _listing(
        self, rollout: Rollout, found: list[Rollout], about: Iterable[str], answer: Answer
    ) -> Answer:
        state = rollout.state
        assumptions = tuple(dict.fromkeys(each for it in found for each in it.assumptions))
        return replace(
            answer,
            confidence=min(
                [LOOSE_CONFIDENCE if assumptions else answer.confidence, *(it.confidence for it in found)]
            ),
            entities=tuple(
                Referent(it.id, it.label, state.frame_id if it.position else None, it.position, name=it.name)
                for it in map(state.entities.__getitem__, about)
            ),
            as_of=self._present.as_of,
            assumptions=assumptions,
            method=rollout.method,
        )

    def _options(self, rollout: Rollout, who: str, what: str | None) -> Answer:
        """Each action that some binding of its participants makes possible, with the fewest assumptions."""
        state, actor = rollout.state, self._predictor.one(rollout, who)
        thing = self._predictor.one(rollout, what) if what else None
        start = replace(rollout, steps=(), assumptions=())
        # What is held comes first, since most actions with two participants need one in hand.
        others = sorted(
            (it for it in state.entities if it not in (actor, thing)),
            key=lambda it: Atom(actor, HOLDING, it) not in state.facts,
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
            found += sorted(possible, key=lambda it: len(it.assumptions))[:1]
        asked = f"What {name_of(state, actor)} can do" + (f" with {name_of(state, thing)}" if thing else "")
        examples = [it.steps[0].text[:-1] + (f" ({assuming(it)})" if it.assumptions else "") for it in found]
        reason = f"These can be done: {'; '.join(examples)}." if found else "No action's needs are met."
        verbs = ", ".join(it.steps[0].verb for it in found) or "nothing"
        return self._listing(
            rollout, found, filter(None, (thing, actor)), Answer(Status.ANSWERED, reason, verbs, 1.0, asked)
        )
