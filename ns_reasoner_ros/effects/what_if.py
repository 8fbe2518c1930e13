"""What a question about the state after some steps sees, and what its answer owes to those steps."""

import re
from dataclasses import replace
from functools import partial
from itertools import pairwise, product

from ns_reasoner_ros.effects.abilities import Abilities
from ns_reasoner_ros.effects.branching import MEANT
from ns_reasoner_ros.effects.differences import assuming, changes_in_words, fate_in_words
from ns_reasoner_ros.effects.models import ANIMATE
from ns_reasoner_ros.effects.naming import as_phrase, name_of
from ns_reasoner_ros.effects.predictor import Predictor
from ns_reasoner_ros.effects.referring import MAX_CHOICES, NothingFitsError, Referrer, by_ids
from ns_reasoner_ros.effects.results import RefusalError, Rollout
from ns_reasoner_ros.effects.state import HOLDING, IN, ON
from ns_reasoner_ros.effects.supposed import supposed
from ns_reasoner_ros.language.parse import definite_phrases
from ns_reasoner_ros.language.readings import CanDo, Supposition, WhatCanBeDone, WhatChanges, WhoOrWhatCan
from ns_reasoner_ros.language.references import HE_OR_SHE, PRONOUNS, Afterwards
from ns_reasoner_ros.language.tense import is_past
from ns_reasoner_ros.language.tokens import words_in
from ns_reasoner_ros.reasoning.answer import Answer, AssumptionKind, Condition, Status
from ns_reasoner_ros.reasoning.conclusion import sentence, too_unsure, unanswered
from ns_reasoner_ros.reasoning.english import capitalised, listed
from ns_reasoner_ros.reasoning.inflection import plural
from ns_reasoner_ros.reasoning.operations.things import BY_ID
from ns_reasoner_ros.reasoning.program import read_program
from ns_reasoner_ros.reasoning.values import LOOSE_CONFIDENCE, NoAnswerError, NotUnderstoodError
from ns_reasoner_ros.world.entity_table import LABEL
from ns_reasoner_ros.world.snapshot import Snapshot

_MAX_STEPS_TOLD = 6
_WITHIN = frozenset(product(("in", "on", "inside"), ("it", "there")))


class WhatIf:
    """The parts of one request that concern supposed steps."""

    def __init__(self, predictor: Predictor) -> None:
        self._predictor, self._present, self._simulator = predictor, predictor.present, predictor.simulator

    def follow(self, supposition: Supposition, start: Rollout | None) -> list[Rollout]:
        start = start or self._simulator.begin()
        if supposition.question_comes_first and (PRONOUNS | {"there"}).intersection(
            words_in(supposition.steps)
        ):
            # In "Is the box open if I shut it?", the question names what the step points back to.
            named = definite_phrases(
                supposition.question, self._predictor.lexicon(start), self._predictor.budget
            )
            start = Referrer(self._simulator, start).primed(named)
        return self._predictor.follow(supposition.steps, start)

    def refusal(self, error: NoAnswerError) -> Answer:
        answer = replace(unanswered(error), as_of=self._present.as_of)
        if isinstance(error, RefusalError) and not isinstance(error, NothingFitsError):
            return replace(answer, reason=sentence(f"that cannot be done: {error.reason}"))
        return answer

    def world_after(self, rollout: Rollout, question: str) -> tuple[Snapshot, Afterwards]:
        words = words_in(question)
        snapshot = supposed(
            self._present, rollout, self._predictor.library, looking_back=is_past(words), new="new" in words
        )
        topics = [group for group in rollout.mentioned if group and all(map(snapshot.entity, group))]
        doers = {*self._persons_in(rollout), *(step.actor for step in rollout.steps)}
        is_place = partial(self._simulator.traits.is_place, self._present.state)
        topics.sort(
            key=lambda group: (
                group[0] in doers,
                group[0] in self._present.state.entities and is_place(group[0]),
            )
        )
        if _WITHIN.intersection(pairwise(words)) or words[-1:] in (["inside"], ["contain"]):
            states = (rollout.state, self._present.state)
            topics.sort(key=lambda group: not any(state.borne(group[0], IN, ON) for state in states))
        is_empty_handed = not rollout.state.borne(self._present.robot, HOLDING)
        persons = self._persons_in(rollout) if HE_OR_SHE.intersection(words) else []
        entities = rollout.state.entities
        named = [group[0] for group in topics if len(group) == 1 and group[0] in self._present.state.entities]
        added = {str(step.values.get(LABEL)) if step.verb == "add" else "" for step in rollout.steps}
        return snapshot, Afterwards(
            by_ids(topics[0]) if topics else None,
            is_empty_handed,
            by_ids((persons[0],)) if persons else None,
            [(entities[thing].label, by_ids((thing,))) for thing in named if thing in entities],
            plural(added.pop()) if len(added) == 1 and "" not in added else "",
        )

    def for_each_person(self, rollouts: list[Rollout], question: str) -> list[Rollout]:
        """Nothing says who is "he" and who is "she", so each whom the steps named is tried."""
        if HE_OR_SHE.isdisjoint(words_in(question)) or len(persons := self._persons_in(rollouts[0])) < 2:
            return rollouts
        return [
            replace(rollout, mentioned=((person,), *rollout.mentioned), undecided="name the person")
            for rollout in rollouts
            for person in persons
        ]

    def _persons_in(self, rollout: Rollout) -> list[str]:
        state, traits = rollout.state, self._simulator.traits
        named = dict.fromkeys(group[0] for group in rollout.mentioned if len(group) == 1)
        others = (one for one in named if one in state.entities and one != self._present.robot)
        return [one for one in others if traits.has(state, one, ANIMATE)]

    def with_names(self, answer: Answer, rollout: Rollout) -> Answer:
        """The question was given "it" by id, and a person wants words."""
        ids = {each for group in rollout.mentioned for each in group if each in rollout.state.entities}
        if not ids:
            return answer
        mention = re.compile(rf"(?:\b(?:an?|the) )?{BY_ID}({'|'.join(map(re.escape, ids))})(?!\w)")
        reason, understood_as = (
            mention.sub(lambda found: name_of(rollout.state, found[1]), text)
            for text in (answer.reason, answer.understood_as)
        )
        return replace(answer, reason=capitalised(reason), understood_as=understood_as)

    def answer(
        self, asked: WhatChanges | CanDo | WhoOrWhatCan | WhatCanBeDone, rollout: Rollout | None
    ) -> Answer:
        try:
            if not isinstance(asked, WhatChanges):
                return Abilities(self._predictor).answer(asked, rollout or self._simulator.begin())
            if rollout is None:
                raise NotUnderstoodError('say what is done, as in "What happens if I open the box?"')
            if asked.thing is None:
                reason = sentence(changes_in_words(self._simulator, rollout))
            else:
                # It is looked for before the steps, which may well remove it.
                start = replace(self._simulator.begin(), mentioned=rollout.mentioned)
                reason = sentence(
                    fate_in_words(self._simulator, rollout, self._predictor.one(start, asked.thing))
                )
        except NoAnswerError as error:
            return self.refusal(error)
        return Answer(
            Status.ANSWERED, reason, as_phrase(reason), 1.0, "What would change", as_of=self._present.as_of
        )

    def agreed(self, rollouts: list[Rollout], answers: list[Answer]) -> Answer:
        """ "A cube" among several is ambiguous only if the answer depends on which."""
        first, rollout = answers[0], rollouts[0]
        for rival in answers:
            if (rival.status, rival.answer) != (first.status, first.answer):
                either = listed([f'"{each.answer or each.status.value}"' for each in (first, rival)], "or")
                undecided = next(
                    (each.undecided for each in rollouts if each.undecided), "say which is meant"
                )
                return self.refusal(NoAnswerError.ambiguous(f"it may be {either}: {undecided}"))
        if 1 < len(rollouts) <= MAX_CHOICES:
            kept = tuple(assumed for assumed in rollout.assumptions if assumed.condition.predicate != MEANT)
            rollout = replace(rollout, assumptions=kept)
        return self._qualified(first, self._with_unspecified(rollout, first.program))

    def _qualified(self, answer: Answer, rollout: Rollout) -> Answer:
        """With what was supposed and assumed, and no surer than those allow."""
        if answer.status is Status.NOT_UNDERSTOOD or not (rollout.steps or rollout.assumptions):
            return answer
        told = " ".join(step.text for step in rollout.steps[:_MAX_STEPS_TOLD])
        answer = replace(
            answer,
            understood_as=f"{answer.understood_as}, after: {told}",
            method=answer.method or rollout.method,
            assumptions=tuple(dict.fromkeys((*rollout.assumptions, *answer.assumptions))),
        )
        if answer.status is not Status.ANSWERED:
            return answer
        confidence = min(
            answer.confidence, rollout.confidence, LOOSE_CONFIDENCE if rollout.assumptions else 1.0
        )
        if confidence < self._present.context.settings.min_confidence:
            return too_unsure(replace(answer, confidence=confidence))
        reason = f"{answer.reason[:-1]} ({assuming(rollout)})." if rollout.assumptions else answer.reason
        return replace(answer, reason=reason, confidence=round(confidence, 4))

    def _with_unspecified(self, rollout: Rollout, program: str) -> Rollout:
        """An added cube has some colour, and the answer takes it for none of those that were asked about."""
        added = [
            entity
            for key, entity in rollout.state.entities.items()
            if key not in self._present.state.entities
        ]
        for step in read_program(program).walk() if added and program else ():
            for entity in added:
                key, value = ("", "")
                if step.op == "having" and step.args[1] not in entity.attributes:
                    key, value = map(str, step.args[1:])
                elif step.op == "things" and entity.label == "object" and step.args[0] != "thing":
                    key, value = "kind", str(step.args[0])
                if key and value != "yes":
                    text = f"the {key} of the added {entity.label} is not {value}"
                    condition = Condition(text, entity.id, f"{key} {value}", holds=False)
                    rollout = rollout.assuming(AssumptionKind.UNSPECIFIED, condition)
        return rollout
