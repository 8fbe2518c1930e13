"""From a network's scores to an Answer that says what it is."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from pydantic import Field

from ns_reasoner_ros.language.choices import canonical
from ns_reasoner_ros.learned.arrays import Array
from ns_reasoner_ros.reasoning.answer import Answer, Cause, Evidence, Method, Status
from ns_reasoner_ros.reasoning.conclusion import referent_of, sentence, too_unsure
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.values import NoAnswerError
from ns_reasoner_ros.schema import Schema
from ns_reasoner_ros.world.facts import Fact, FactKind, Span

NO, YES = "no", "yes"
ATTENDED = "attended to"
"""The predicate of an estimate's evidence, whose confidence is its share of the attention."""


class Calibration(Schema):
    """Turns scores into probabilities. It is fitted on cases that the network was not trained on."""

    temperature: float = Field(1.0, gt=0)
    noise: float = Field(0.0, ge=0, le=1)
    """How often the scores say nothing at all."""

    def chances(self, scores: Array) -> Array:
        weights = np.exp((scores - scores.max()) / self.temperature)
        return np.asarray((1 - self.noise) * weights / weights.sum() + self.noise / len(scores))


def attended(context: Context, number: int, share: float, span: Span) -> Evidence:
    """Evidence that a network gave an entity this share of its attention."""
    entity = context.entity(number)
    start, end = round(span.start, 2), round(span.end, 2)
    name = f"attention-{entity.id}-{start:g}"
    fact = Fact(name, FactKind.STATE, entity.id, ATTENDED, None, {}, start, end, round(share, 3), "learned")
    return Evidence(f"{context.word_for(number)} {ATTENDED}", fact)


def estimate(
    context: Context,
    chances: Mapping[str, float],
    choices: Sequence[str],
    grounds: str,
    evidence: Sequence[Evidence],
) -> Answer:
    """The likeliest of `chances`, or of `choices` where there are any. `grounds` follows "an estimate"."""
    chance_of = _among(choices, chances) if choices else chances
    text = max(chance_of, key=chance_of.__getitem__)
    meaning = _meaning(text)
    numbers = dict.fromkeys(context.snapshot.index.numbers[piece.fact.subject] for piece in evidence)
    answer = Answer(
        Status.ANSWERED,
        sentence(f"this is an estimate {grounds}"),
        text,
        round(float(chance_of[text]), 4),
        evidence=tuple(evidence),
        truth={YES: True, NO: False}.get(meaning),
        number=float(meaning) if meaning.isdecimal() else None,
        entities=tuple(referent_of(context, number) for number in numbers),
    )
    if answer.confidence < context.settings.min_confidence:
        answer = too_unsure(answer)
        answer = replace(answer, reason=f"The estimate {answer.reason}")
    return replace(answer, method=Method.LEARNED, as_of=context.window.end)


def _meaning(text: str) -> str:
    synonyms = {canonical("true"): YES, canonical("false"): NO, canonical(NO): NO, canonical(YES): YES}
    return synonyms.get(canonical(text), canonical(text))


def _among(choices: Sequence[str], chances: Mapping[str, float]) -> dict[str, float]:
    """They are not scaled up to a sum of one: the right answer may be missing from the choices."""
    by_meaning = {_meaning(text): chance for text, chance in chances.items()}
    found = {choice: chances.get(choice, by_meaning.get(_meaning(choice))) for choice in choices}
    if known := {choice: chance for choice, chance in found.items() if chance is not None}:
        return known
    reason = "none of the choices is an answer that the model can give; ask without them"
    raise NoAnswerError(reason, Cause.BAD_REQUEST)
