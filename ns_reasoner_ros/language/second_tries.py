"""A question may take for granted something that a written description has put in other words."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from ns_reasoner_ros.language.meanings import ANY_PERSON, ANYTHING
from ns_reasoner_ros.reasoning.answer import Answer, Cause, Status
from ns_reasoner_ros.reasoning.executor import Executor
from ns_reasoner_ros.reasoning.program import Program, ProgramError
from ns_reasoner_ros.reasoning.registry import check_types
from ns_reasoner_ros.reasoning.summary import NONE_FOUND
from ns_reasoner_ros.reasoning.values import NoAnswerError, WordMatching

_PARTICULARS = {
    "role",
    "fillers",
    "before",
    "after",
    "last_before",
    "next_after",
    "between",
    "during",
    "throughout",
    "in_a_row",
}


def _doers(program: Program) -> set[Program]:
    return {step.child(1) for step in program.walk() if step.op in ("events", "ongoing")}


def is_worth_another_try(executor: Executor, program: Program, answer: Answer) -> bool:
    """Perception always uses the same words, so there what was not found was not seen."""
    if executor.context.perceived:
        return False
    if answer.answer in NONE_FOUND:
        # "What was brushed on the dough?" expects something, but not "what was brushed?" or "who did it?".
        if program.op == "subjects":
            return ANY_PERSON not in _doers(program)
        return any(step.op in _PARTICULARS for step in program.walk())
    return answer.cause in (Cause.FALSE_PREMISE, Cause.NOT_LOOKED_FOR)


def other_tries(
    program: Program, first: Answer, rivals: Iterable[Program]
) -> Iterator[tuple[Program, WordMatching]]:
    """`rivals` are other ways to read the same words. They are slow to find, so that waits until needed."""
    yield program, WordMatching.LOOSE
    others: dict[Program, None] = {}
    with suppress(NoAnswerError):  # Out of time.
        for rival in rivals:
            with suppress(ProgramError):
                # "After eating" is about the same person, and no reading may make it about anyone.
                if (
                    rival != program
                    and ANYTHING not in _doers(rival) - _doers(program)
                    and check_types(rival)
                ):
                    others[rival] = None
    yield from ((other, WordMatching.LOOSE) for other in others)
    # A question that allows "nothing" or "nobody", or asks for an order, grants too little for more.
    if first.status is not Status.ANSWERED and program.op not in ("order", "subjects"):
        yield from ((other, WordMatching.LOOSER) for other in (program, *others))


def settles(first: Answer, second: Answer, matching: WordMatching) -> bool:
    """A "yes" or a "no" grants nothing, so it never stands in for "I cannot tell"."""
    said = second.answer or second.leaning
    if matching is WordMatching.LOOSER and (second.number is not None or said[:1].isdigit() or "," in said):
        return False  # Only that one thing fits makes so loose a reading likely.
    is_found = bool(said and second.entities) and said not in NONE_FOUND
    is_a_truth = second.truth is not None or said in ("yes", "no")
    return is_found and (not is_a_truth or first.cause is Cause.FALSE_PREMISE)
