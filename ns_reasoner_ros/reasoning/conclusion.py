"""From a program's value to the Answer that a caller gets."""

from collections import Counter
from dataclasses import replace

import numpy as np

from ns_reasoner_ros.reasoning.answer import Answer, Cause, Evidence, Referent, Status, Weighing
from ns_reasoner_ros.reasoning.calibration import Signs, log_odds
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.english import capitalised, listed, none_of, phrase_of
from ns_reasoner_ros.reasoning.inflection import plural
from ns_reasoner_ros.reasoning.narration import fact_text, tell
from ns_reasoner_ros.reasoning.operations.order import never
from ns_reasoner_ros.reasoning.operations.places import position_of, sighting_of
from ns_reasoner_ros.reasoning.summary import NONE_FOUND, Outcome
from ns_reasoner_ros.reasoning.values import LIKELY, MAX_EVIDENCE, Events, NoAnswerError, Things, Truth, Value

_FACTS_IN_A_REASON = 4


def sentence(clause: str) -> str:
    """A clause with a capital and a full stop."""
    return capitalised(clause) + "."


def conclude(context: Context, value: Value, outcome: Outcome) -> Answer:
    """Raises `NoAnswerError` where the question rests on something that did not happen."""
    doubt = value.doubt
    if doubt and (doubt.total or not outcome.found):
        is_weighed = isinstance(value, Truth) and doubt.cause is Cause.LOW_CONFIDENCE
        weighing = value.weighing if is_weighed else None
        return Answer(Status.UNKNOWN, sentence(doubt.reason), cause=doubt.cause, weighing=weighing)
    if value.baseless and not outcome.found and not isinstance(value, Truth):
        raise NoAnswerError(value.note, Cause.FALSE_PREMISE)
    rows = sorted(dict.fromkeys(outcome.support), key=context.columns.start.__getitem__)[-2 * MAX_EVIDENCE :]
    reason = _reason(context, value, outcome, rows)
    if value.missed and value.missed.grounds and (outcome.truth is False or outcome.text in NONE_FOUND):
        reason = f"{reason}: {value.missed.grounds}"
    confidence, weighing = _calibrated(context, value, outcome, rows)
    confidence = min(confidence, context.sureness)
    if context.loose:
        reason = f"nothing fits to the letter, but {reason}"
        confidence = min(confidence, context.matching.confidence)
    if outcome.leaves_out_unsure:
        reason = f"{reason}, leaving out what is less sure"
    caveat = f"there may be more, as {doubt.reason}" if doubt else context.window.caveat
    answer = Answer(
        Status.ANSWERED,
        sentence(f"{reason} ({caveat})" if caveat else reason),
        outcome.text,
        round(float(confidence), 4),
        evidence=tuple(Evidence(fact_text(context, row), context.fact(row)) for row in rows),
        truth=outcome.truth,
        number=outcome.number,
        entities=_referents(context, outcome.about, rows),
        weighing=weighing,
    )
    return answer if answer.confidence >= context.settings.min_confidence else too_unsure(answer)


def unanswered(error: NoAnswerError) -> Answer:
    """The answer that says why there is none."""
    return Answer(error.status, sentence(error.reason), cause=error.cause)


def doubted(answer: Answer, reading_probability: float, floor: float) -> Answer:
    """An answer is right only if its question was read rightly."""
    if reading_probability == 1:
        return answer
    answer = replace(
        answer,
        confidence=round(answer.confidence * reading_probability, 4),
        leaning_confidence=round(answer.leaning_confidence * reading_probability, 4),
    )
    if answer.status is Status.ANSWERED and answer.confidence < floor:
        return too_unsure(replace(answer, reason="I am not sure enough what was asked; say it more plainly."))
    return answer


def too_unsure(answer: Answer) -> Answer:
    """The same answer withheld, as a leaning, for being under the floor."""
    leaning = f'it leans to "{answer.answer}", but with a confidence of only {answer.confidence:.2f}'
    return replace(
        answer,
        status=Status.UNKNOWN,
        reason=f"{sentence(leaning)} {answer.reason}",
        cause=Cause.LOW_CONFIDENCE,
        answer="",
        confidence=0.0,
        truth=None,
        number=None,
        leaning=answer.answer,
        leaning_confidence=round(answer.confidence, 4),
    )


def _calibrated(
    context: Context, value: Value, outcome: Outcome, rows: list[int]
) -> tuple[float, Weighing | None]:
    """The confidence, and the one weighing that decided it, if any did."""
    if not (context.has_cameras and value.program):
        return outcome.confidence, None
    if isinstance(value, Truth) or value.program.op == "order":
        return outcome.confidence, value.weighing
    is_told = rows and not context.is_from_camera(np.array(rows)).any() and outcome.confidence == 1
    if is_told or (isinstance(value, Events) and outcome.found):
        return outcome.confidence, None
    signs: Signs = {"bias": 1, "score": log_odds(outcome.confidence), "wide": context.wideness}
    _, weighing = context.weigh("listing", signs, most=outcome.confidence)
    return weighing.probability, weighing


def _reason(context: Context, value: Value, outcome: Outcome, rows: list[int]) -> str:
    is_guess = any(context.columns.confidence[row] < LIKELY for row in rows)
    if value.note and (is_guess or not rows or value.explained or isinstance(value, Truth)):
        return value.note
    if isinstance(value, Things | Events) and not outcome.found:
        if value.note:
            return value.note
        return none_of(value) if isinstance(value, Things) else never(value)
    if rows:
        more = len(rows) - _FACTS_IN_A_REASON
        told = [tell(context, row) for row in rows[-_FACTS_IN_A_REASON:]]
        return listed(told) + (", among others" if more > 0 else "")
    if isinstance(value, Truth):
        return ("" if outcome.truth else "it is not so that ") + phrase_of(value)
    if isinstance(value, Things):
        counts = Counter(map(context.name, value.likely()[:MAX_EVIDENCE]))
        names = [
            name if count == 1 else f"{count} {plural(name.removeprefix('the '))}"
            for name, count in counts.items()
        ]
        if len(names) == 1 < counts.total():
            return f"there are {counts.total()} {phrase_of(value, 's')}"
        return (
            f"the {phrase_of(value, 's')} are {listed(names)}"
            if len(names) > 1
            else f"{phrase_of(value, 'the')} is {names[0]}"
        )
    return f"{phrase_of(value)} is {outcome.text}"


def _referents(context: Context, about: Things | None, rows: list[int]) -> tuple[Referent, ...]:
    if about is not None:
        numbers = list(about.order) or about.likely()[:MAX_EVIDENCE]
    else:
        columns = context.columns
        both = [column.item(row) for column in (columns.object, columns.subject) for row in rows]
        numbers = [number for number in dict.fromkeys(both) if number][:MAX_EVIDENCE]
    return tuple(referent_of(context, number) for number in numbers)


def referent_of(context: Context, number: int) -> Referent:
    """An entity as an answer describes it, at the end of the window."""
    entity, sighting = context.entity(number), sighting_of(context, number, at_end=True)
    position = position_of(context, number, sighting)
    frame = context.snapshot.frame_id if position else None
    timed = context.snapshot.coverage.observed
    last_seen = float(context.last_seen[number]) if timed else None
    return Referent(entity.id, entity.label, frame, position, last_seen, entity.name)
