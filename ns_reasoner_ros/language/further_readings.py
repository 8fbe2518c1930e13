"""When a further reading of a question is worth a try, and when its answer replaces the first one's."""

from ns_reasoner_ros.language.meanings import ANY_PERSON, doers_in
from ns_reasoner_ros.language.readings import Query, QuestionReading
from ns_reasoner_ros.reasoning.answer import Answer, Cause, Status
from ns_reasoner_ros.reasoning.registry import check_types
from ns_reasoner_ros.reasoning.summary import NONE_FOUND
from ns_reasoner_ros.reasoning.values import Number, Truth, WordMatching

_PARTICULARS = {"role", "fillers", "in_a_row", "between", "during", "throughout"}
_PARTICULARS |= {"before", "after", "last_before", "next_after"}


def falls_short(reading: QuestionReading, answer: Answer) -> bool:
    """Whether the question takes something for granted, and this reading did not find it."""
    if not isinstance(reading.meaning, Query):
        return False
    program = reading.meaning.program
    if answer.answer in NONE_FOUND:
        # "What was brushed on the dough?" expects something, but not "what was brushed?" or "who did it?".
        if program.op == "subjects":
            return ANY_PERSON not in doers_in(program)
        return any(step.op in _PARTICULARS for step in program.walk())
    return answer.cause in (Cause.FALSE_PREMISE, Cause.NOT_LOOKED_FOR)


def settles(first: Answer, further: QuestionReading, second: Answer) -> bool:
    """Whether `second` finds what `first` lacked. A "yes" or a "no" never stands in for "I cannot tell"."""
    if not isinstance(further.meaning, Query):
        return first.cause is Cause.FALSE_PREMISE
    program, said = further.meaning.program, second.answer or second.leaning
    result = check_types(program)
    if further.meaning.matching is WordMatching.LOOSER:
        # Only that one thing must fit makes so loose a reading likely.
        grants_little = first.status is Status.ANSWERED or program.op in ("order", "subjects")
        if grants_little or result is Number or "," in said:
            return False
    is_found = bool(said and second.entities) and said not in NONE_FOUND
    return is_found and (result is not Truth or first.cause is Cause.FALSE_PREMISE)
