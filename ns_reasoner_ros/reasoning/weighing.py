"""How likely what a camera saw is to be so, and how likely it is to have missed something."""

import numpy as np

from ns_reasoner_ros.reasoning.answer import Cause, Weighing
from ns_reasoner_ros.reasoning.calibration import Signs, log_odds
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.denial import unearned_doubt
from ns_reasoner_ros.reasoning.glossary import is_a
from ns_reasoner_ros.reasoning.search import FAINTEST, PREDICATES, Kind, Search
from ns_reasoner_ros.reasoning.values import LIKELY, UNLIKELY, Doubt, Events, Ints, Missed, Things
from ns_reasoner_ros.reasoning.words import THING
from ns_reasoner_ros.world.entity_table import NOBODY
from ns_reasoner_ros.world.facts import PERSON, UNEXPLAINED


def weigh_events(context: Context, search: Search, found: Events, by_looks: Events | None) -> Events:
    """With the chance of a miss, and a doubt if a "no" is not earned. `by_looks` is the grounder's."""
    if max(found.best, by_looks.best if by_looks else 0.0) >= LIKELY:
        one_more = _missed(context, _signs_of_the_view(context, search))
        return _believed(context, search, found).but(missed=one_more, doubt=None)
    is_judged_by_looks = bool(by_looks and len(by_looks.rows))
    if by_looks and is_judged_by_looks:
        weighing = by_looks.weighing if by_looks.best <= UNLIKELY else None
        missed = Missed(min(by_looks.best, UNLIKELY), "that is judged by how they looked", None, weighing)
    else:
        signs = _signs_of_the_view(context, search) | _signs_of_a_miss(context, search, found)
        missed = _missed(
            context, signs, _grounds(context, signs, search.objects) if search.kind.is_by_hand else ""
        )
    return found.but(
        missed=missed, doubt=unearned_doubt(context, search, is_judged_by_looks=is_judged_by_looks)
    )


def weigh_found(context: Context, things: Things) -> tuple[float, Weighing | None]:
    """The probability that there is one of these things, when some is likely, and how it came about."""
    if things.events is not None:
        return things.best, things.events.weighing if things.best == things.events.best else None
    if not context.has_cameras or things.best == 1:
        return things.best, None
    signs: Signs = {"bias": 1, "score": log_odds(things.best), "wide": context.wideness, "thing": 1}
    _, weighing = context.weigh("seen", signs, least=LIKELY)
    return weighing.probability, weighing


def never_found(context: Context, noun: str, best: float) -> Missed:
    """The chance that there is one all the same. `best` is how well anything fits the noun."""
    signs = {"bias": 1, "faint": _faintness(best), "wide": context.wideness}
    signs |= {"nobody": 1} if is_a(noun, PERSON) else {"thing": 1, "unfound": 1}
    reason = f"no {noun} was ever found, but one may be hidden or have been missed"
    doubt = Doubt(Cause.OUT_OF_VIEW, f"{reason}; bring it into view, or tell of it")
    return _missed(context, signs, "none was ever found", doubt)


def _missed(context: Context, signs: Signs, grounds: str = "", unfound: Doubt | None = None) -> Missed:
    _, weighing = context.weigh("missed", signs, most=UNLIKELY)
    return Missed(weighing.probability, grounds, unfound, weighing)


def _believed(context: Context, search: Search, found: Events) -> Events:
    """A rule's decision stands, but its score gives way to the measured chance that it is right."""
    which = np.flatnonzero((found.p >= LIKELY) & (found.p < 1) & context.is_from_camera(found.rows))
    if not len(which):
        return found
    kind, p = search.kind, found.p.copy()
    signs: Signs = {
        "bias": 1,
        "score": log_odds(p[which]),
        kind.value: 1,
        "wide": context.wideness * kind.is_by_hand,
    }
    p[which], weighing = context.weigh("seen", signs, least=LIKELY)
    return found.but(p=p, weighing=weighing if p[which].max() == p.max() else None)


def _signs_of_the_view(context: Context, search: Search) -> dict[str, float]:
    return {
        "bias": 1.0,
        search.kind.value: 1.0,
        "nobody": float(not context.has_persons),
        "wide" if search.kind.is_by_hand else "whole body": context.wideness,
    }


def _signs_of_a_miss(context: Context, search: Search, found: Events) -> dict[str, float]:
    signs, objects, scores = {"faint": _faintness(found.best)}, search.objects, context.columns.confidence
    if not search.kind.is_by_hand:
        # "Nothing is on the table" is only as sure as that everything there was found.
        return signs | {"unfound": float(search.kind is Kind.STATE and search.subjects.noun == THING)}
    is_named = not objects.p[NOBODY] and objects.noun != THING
    unfound = 1 - objects.best if is_named else 1.0
    # Signs that are never believed score under one half.
    signs["unexplained"] = 2 * unfound * float(scores[search.rows(context, [UNEXPLAINED])].max(initial=0))
    if is_named:
        alike = search.rows(context, PREDICATES.get(search.kind, PREDICATES[Kind.HANDLING]))
        signs["unfound"] = unfound
        signs["on another"] = unfound * float(scores[alike].max(initial=0))
        signs["touched"] = 2 * min(_best_on(context, search.rows(context, ["touching"]), objects), LIKELY)
        signs["handled"] = _best_on(context, alike, objects) if search.kind is not Kind.SWITCHING else 0.0
    return signs


def _grounds(context: Context, signs: dict[str, float], objects: Things) -> str:
    """What a "no" rests on."""
    if signs["nobody"]:
        return "nobody was seen"
    if "unfound" not in signs:
        return "something changed at their hand that was not made out" if signs["unexplained"] else ""
    if not objects.likely():
        return "none was found, and nothing happened that could have been it"
    name = context.name(int(objects.p.argmax()))
    if max(signs["touched"], signs["handled"]) >= LIKELY:
        return f"{name} was in view, though a hand was at it"
    return f"{name} was in view, and showed no such change"


def _faintness(score: float) -> float:
    return float(log_odds(max(score, FAINTEST)) - log_odds(FAINTEST))


def _best_on(context: Context, rows: Ints, objects: Things) -> float:
    columns = context.columns
    return float(np.minimum(columns.confidence[rows], objects.p[columns.object[rows]]).max(initial=0))
