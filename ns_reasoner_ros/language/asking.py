"""A question in, an Answer out."""

import math
import re
from dataclasses import replace

from ns_reasoner_ros.language.choices import choose, for_choices
from ns_reasoner_ros.language.lexicon import general_lexicon, lexicon_of
from ns_reasoner_ros.language.meanings import NotUnderstoodError
from ns_reasoner_ros.language.routes import with_routes
from ns_reasoner_ros.language.second_tries import is_worth_another_try, other_tries, settles
from ns_reasoner_ros.language.suggestion import suggestion
from ns_reasoner_ros.language.understanding import Understanding, understand
from ns_reasoner_ros.reasoning.answer import Answer, Cause, Question, Status
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.reasoning.conclusion import conclude, sentence
from ns_reasoner_ros.reasoning.english import describe
from ns_reasoner_ros.reasoning.executor import Executor, window_for
from ns_reasoner_ros.reasoning.grounding import Grounder
from ns_reasoner_ros.reasoning.program import Program, ProgramError, looks_like_program, read_program
from ns_reasoner_ros.reasoning.registry import check_types
from ns_reasoner_ros.reasoning.settings import AnswerSettings
from ns_reasoner_ros.reasoning.summary import outcome_of
from ns_reasoner_ros.reasoning.values import NoAnswerError
from ns_reasoner_ros.reasoning.window import Window
from ns_reasoner_ros.world.parts import told_part
from ns_reasoner_ros.world.snapshot import Snapshot
from ns_reasoner_ros.world.world import World

MAX_QUESTION_LENGTH = 1000
_TWO_QUESTIONS = re.compile(
    r"\w\?\s+(did|does|do|is|are|was|were|has|have|who|when|where)\s[^?]*\w", re.IGNORECASE
)
_DEFAULTS = AnswerSettings()


def answer_question(
    world: World, question: Question, settings: AnswerSettings | None = None, grounder: Grounder | None = None
) -> Answer:
    """Answer English, or a program in its text form. No text makes it raise.

    `question.suppose` is the business of `effects.asking`, which calls this for all other questions.
    """
    settings = settings or _DEFAULTS
    if refusal := refusal_of(question):
        return refusal
    snapshot = world.snapshot()
    general_lexicon()  # Loads on first use, which is not this question's time.
    budget = Budget(question.timeout_sec or settings.timeout_sec)
    return answer_in(snapshot, question, window_for(snapshot, question, settings), budget, grounder)


def answer_in(
    snapshot: Snapshot,
    question: Question,
    window: Window,
    budget: Budget,
    grounder: Grounder | None,
    topic: Program | None = None,
) -> Answer:
    """`topic` is what "it" means, where the question does not say."""
    try:
        understanding = _understood(question, snapshot, budget, topic)
        program = for_choices(understanding.program) if question.choices else understanding.program
        understood_as = describe(program, check_types(program))
    except NotUnderstoodError as error:
        return _not_understood(f'{error}; try "{error.suggestion or suggestion(question.text, snapshot)}"')
    except ProgramError as error:
        return _not_understood(str(error).removesuffix("."))
    except RecursionError:
        return _not_understood("the question is nested too deeply; ask it in parts")
    except NoAnswerError as error:
        return unanswered(error)
    executor = Executor(snapshot, window, budget, grounder)
    answer = _run(executor, program, question.choices)
    if is_worth_another_try(executor, program, answer):
        for other, matching in other_tries(
            program, answer, () if question.choices else understanding.rivals()
        ):
            lenient = Executor(snapshot, window, budget, grounder, matching)
            second = _run(lenient, other, question.choices)
            if settles(answer, second, matching):
                executor, answer, program = lenient, second, other
                understood_as = describe(program, check_types(program))
                break
    if answer.cause is Cause.NOT_WATCHING and snapshot.told and snapshot.coverage.cameras and not topic:
        # What was told does not wait for a camera.
        told = told_part(snapshot).snapshot()
        unseeing = Executor(told, replace(window, coverage=told.coverage), budget)
        if (second := _run(unseeing, program, question.choices)).status is Status.ANSWERED:
            executor, answer = unseeing, second
    corrections = "".join(f' (reading "{typed}" as "{word}")' for typed, word in understanding.corrections)
    return replace(
        answer,
        understood_as=understood_as + corrections,
        program=program.text,
        trace=executor.trace(),
        as_of=None if snapshot.coverage.observed == () else executor.context.window.end,
    )


def _run(executor: Executor, program: Program, choices: tuple[str, ...]) -> Answer:
    try:
        value = executor.run(program)
        if choices:
            outcome = choose(executor, value, choices, lexicon_of(executor.context.snapshot))
        else:
            outcome = outcome_of(executor.context, value)
        return conclude(executor.context, value, outcome)
    except NoAnswerError as error:
        return unanswered(error)


def _understood(
    question: Question, snapshot: Snapshot, budget: Budget, topic: Program | None
) -> Understanding:
    if looks_like_program(question.text):
        return Understanding(read_program(question.text))
    text = question.text
    return with_routes(text, snapshot, budget, lambda: understand(text, lexicon_of(snapshot), budget, topic))


def _not_understood(reason: str) -> Answer:
    return Answer(Status.NOT_UNDERSTOOD, sentence(reason), cause=Cause.BAD_REQUEST)


def unanswered(error: NoAnswerError) -> Answer:
    return Answer(error.status, sentence(error.reason), cause=error.cause)


def refusal_of(question: Question) -> Answer | None:
    if not question.text.strip():
        return _not_understood('the question is empty; ask something like "Did the person take the cup?"')
    if max(map(len, (question.text, *question.choices))) > MAX_QUESTION_LENGTH:
        return _not_understood(f"the question is over {MAX_QUESTION_LENGTH} characters long; ask it in parts")
    if _TWO_QUESTIONS.search(question.text):
        return _not_understood("those are two questions; ask one at a time")
    problem = _bad_option(question)
    return Answer(Status.UNKNOWN, sentence(problem), cause=Cause.BAD_REQUEST) if problem else None


def _bad_option(question: Question) -> str | None:
    for name in ("since", "until", "now", "timeout_sec"):
        value = getattr(question, name)
        if value is not None and not math.isfinite(value):
            return f'"{name}" is {value}; give a finite number of seconds'
    if question.since is not None and question.until is not None and question.since > question.until:
        return f'"since" ({question.since:g}) is later than "until" ({question.until:g}); swap them'
    if (question.timeout_sec or 0) < 0:
        return '"timeout_sec" is negative; give the seconds that the question may take'
    return None
