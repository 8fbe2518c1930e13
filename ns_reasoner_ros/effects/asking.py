"""Sends a question that supposes something to the simulator, and all others straight to the World."""

from collections.abc import Callable

from ns_reasoner_ros.effects.settings import EffectSettings
from ns_reasoner_ros.effects.wording.conditionals import asks_for_an_outcome, may_suppose, surely_supposes
from ns_reasoner_ros.language.asking import MAX_QUESTION_LENGTH, answer_question
from ns_reasoner_ros.reasoning.answer import Answer, Cause, Question, Status
from ns_reasoner_ros.reasoning.grounding import Grounder
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.world.world import World


def answer_any(
    world: World,
    question: Question,
    effects: EffectSettings,
    answers: AnswerSettings,
    grounder: Grounder | None = None,
) -> Answer:
    def supposing(plainly: Callable[[], Answer]) -> Answer:
        from ns_reasoner_ros.effects.what_if import WhatIf

        what_if = WhatIf(world.snapshot(), question, effects, answers, grounder)
        if supposed := what_if.answer():
            return supposed
        answer = plainly()
        return what_if.misreading if what_if.misreading and answer.status is Status.NOT_UNDERSTOOD else answer

    text = question.text[:MAX_QUESTION_LENGTH]
    if question.suppose or surely_supposes(text):
        return supposing(lambda: answer_question(world, question, answers, grounder))
    answer = answer_question(world, question, answers, grounder)
    never_happened = answer.status is Status.UNKNOWN and answer.cause is Cause.FALSE_PREMISE
    if (answer.status is Status.NOT_UNDERSTOOD and may_suppose(text)) or (
        never_happened and asks_for_an_outcome(text)
    ):
        return supposing(lambda: answer)
    return answer
