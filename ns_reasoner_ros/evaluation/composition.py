"""Whether answers follow from the answers to their parts: CA, RWR, Delta and IC of AGQA-Decomp."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from ns_reasoner_ros.evaluation.run import Outcome
from ns_reasoner_ros.evaluation.scoring import Share, Verdict
from ns_reasoner_ros.reasoning.answer import Status
from ns_reasoner_ros.schema import Schema

_NEED_ALL_PARTS = ("interaction", "before", "after", "while", "and")


class Composition(Schema):
    """The compositional metrics of a run."""

    ca: Share
    """Right, among questions whose parts were all right."""
    rwr: Share
    """Right, among those with a part that was not."""
    rwr_n: dict[int, Share]
    delta: float | None
    ic: float | None
    ic_by_rule: dict[str, Share]


def score_composition(outcomes: list[Outcome]) -> Composition | None:
    """Scores the cases that have parts, or gives None if there are none."""
    by_key = {outcome.case.key: outcome for outcome in outcomes}
    right_by_missed_parts: defaultdict[int, list[bool]] = defaultdict(list)
    checks: defaultdict[str, list[bool]] = defaultdict(list)
    composed = [outcome for outcome in outcomes if outcome.case.parts]
    for whole in composed:
        parts = [by_key[str(part)] for part in whole.case.parts]
        if all(outcome.verdict is not Verdict.UNSCORED for outcome in (whole, *parts)):
            right_by_missed_parts[sum(part.is_miss for part in parts)].append(whole.verdict is Verdict.RIGHT)
        for rule, holds in _consistency_checks(whole, [_said(part) for part in parts]):
            checks[rule].append(holds)
    if not composed:
        return None
    ca = Share.of_flags(right_by_missed_parts.pop(0, []))
    rwr = Share.of_flags([right for group in right_by_missed_parts.values() for right in group])
    return Composition(
        ca=ca,
        rwr=rwr,
        rwr_n={count: Share.of_flags(group) for count, group in sorted(right_by_missed_parts.items())},
        delta=None if ca.value is None or rwr.value is None else round(rwr.value - ca.value, 4),
        ic=round(fmean(map(fmean, checks.values())), 4) if checks else None,
        ic_by_rule={rule: Share.of_flags(group) for rule, group in sorted(checks.items())},
    )


def _said(outcome: Outcome) -> str | None:
    return outcome.answer.answer.casefold() if outcome.answer.status is Status.ANSWERED else None


def _consistency_checks(whole: Outcome, parts: list[str | None]) -> Iterator[tuple[str, bool]]:
    """Each thing that the answers given imply, and whether it holds. Not answering contradicts nothing."""
    rule, said = whole.case.rule, _said(whole)
    if rule is None or said is None:
        return
    yeses = [part == "yes" for part in parts if part is not None]
    all_answered = len(yeses) == len(parts)
    if rule in _NEED_ALL_PARTS:
        if said == "yes":
            yield from ((f"{rule}: yes", yes) for yes in yeses)
        if not all(yeses):
            yield f"{rule}: no", said == "no"
        elif rule == "and" and said == "no" and all_answered:
            yield "and: no", False
    elif rule == "xor" and all_answered:
        yield f"xor: {said}", (sum(yeses) == 1) == (said == "yes")
    elif rule == "choose":
        if chosen := dict(zip(("before", "after"), parts, strict=False)).get(said):
            yield rule, chosen == "yes"
    elif rule == "count":
        yield from ((rule, yes == (said != "0")) for yes in yeses)
    elif rule in ("first", "last"):
        # Any object implies the first part. The others name the expected object.
        implied = parts if whole.verdict is Verdict.RIGHT else parts[:1]
        yield from ((rule, part == "yes") for part in implied if part and said != "nothing")
