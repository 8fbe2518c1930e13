"""How likely what a camera saw is to be so, and how likely it is to have missed something."""

from collections.abc import Iterable

import numpy as np

from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.calibration import log_odds
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.glossary import covers_verb, is_a
from ns_reasoner_ros.reasoning.lexicon import BE, THING
from ns_reasoner_ros.reasoning.values import LIKELY, UNLIKELY, Doubt, Events, Ints, Missed, Things
from ns_reasoner_ros.world.entity_table import LABEL, NOBODY, Term
from ns_reasoner_ros.world.facts import PERSON, UNEXPLAINED, UNNAMED

_HANDLING, _SWITCHING, _POSTURE = "handling", "switching", "posture"
_KINDS = {
    _HANDLING: frozenset({"take", "put down", "move", "hold", "carry", "holding"}),
    _SWITCHING: frozenset({"open", "close", "turn on", "turn off"}),
    "motion": frozenset({"fall", "fall on", "sit down", "lie down", "stand up", "walk", "enter", "leave"}),
    "meal": frozenset({"eat", "drink"}),
    _POSTURE: frozenset({"standing", "sitting", "lying", "sitting on", "lying on"}),
}
"""Perception's words, by the rules that find them."""
_BY_HAND = (_HANDLING, _SWITCHING, "meal", "other")
_POSTURES = ("standing", "sitting", "lying")
_FAINTEST = 0.1


def kind_of(verb: str) -> str:
    """ "Lie" is a posture, though it includes lying down, and to "be open" is no switching."""
    order = (_HANDLING, _POSTURE) if verb.startswith(BE) else (_HANDLING, _POSTURE, *_KINDS)
    other = "state" if verb.startswith(BE) else "other"
    return next((kind for kind in order if covers_verb(_KINDS[kind], verb)), other)


def weigh_seen(context: Context, verb: str, found: Events) -> Events:
    """A rule's decision stands, but its score gives way to the measured chance that it is right."""
    which = np.flatnonzero((found.p >= LIKELY) & (found.p < 1) & context.is_from_camera(found.rows))
    if not len(which):
        return found
    kind, p = kind_of(verb), found.p.copy()
    signs = {"bias": 1, "score": log_odds(p[which]), kind: 1, "wide": context.wideness * (kind in _BY_HAND)}
    p[which] = context.weigh("seen", signs, least=LIKELY)
    return found.but(p=p)


def weigh_found(context: Context, things: Things) -> float:
    """The same for there being one of these things."""
    if not context.has_cameras or things.events is not None or things.best == 1:
        return things.best
    signs = {"bias": 1, "score": log_odds(things.best), "wide": context.wideness, "thing": 1}
    return float(context.weigh("seen", signs, least=LIKELY))


def never_found(context: Context, noun: str, best: float) -> Missed:
    """The chance that there is one all the same. `best` is how well anything fits the noun."""
    is_person = is_a(noun, PERSON)
    signs = {"bias": 1, "faint": _faintness(best), "wide": context.wideness}
    signs |= {"nobody": 1} if is_person else {"thing": 1, "unfound": 1}
    reason = f"no {noun} was ever found, but one may be hidden or have been missed"
    doubt = Doubt(Cause.OUT_OF_VIEW, f"{reason}; bring it into view, or tell of it")
    return Missed(float(context.weigh("missed", signs, most=UNLIKELY)), never_found=doubt)


def weigh_missed(context: Context, verb: str, found: Events, objects: Things, *, at_end: bool) -> Missed:
    """The chance that it happened, or happened once more, with no likely fact to show for it."""
    kind = kind_of(verb)
    signs = {"bias": 1.0, kind: 1.0, "nobody": float(not context.has_persons)}
    is_by_hand = kind in _BY_HAND
    signs["wide" if is_by_hand else "whole body"] = context.wideness
    if found.best >= LIKELY:
        return Missed(float(context.weigh("missed", signs, most=UNLIKELY)))
    signs["faint"] = _faintness(found.best)
    is_named = not objects.p[NOBODY] and objects.noun != THING
    unfound = 1 - objects.best if is_named else 1.0
    if is_by_hand:
        alike = _rows(context, _KINDS.get(kind, _KINDS[_HANDLING]), at_end=at_end)
        stirs = context.in_window(context.state_rows(UNEXPLAINED), at_end=at_end)
        signs["unexplained"] = 2 * unfound * float(context.columns.confidence[stirs].max(initial=0))
        if is_named:
            signs["unfound"] = unfound
            signs["on another"] = unfound * float(context.columns.confidence[alike].max(initial=0))
            signs["touched"] = 2 * min(_best_on(context, _rows(context, ["touching"], at_end=at_end), objects), LIKELY)
            signs["handled"] = _best_on(context, alike, objects) if kind != _SWITCHING else 0.0
    p = float(context.weigh("missed", signs, most=UNLIKELY))
    return Missed(p, _grounds(context, signs, objects) if is_by_hand else "")


def _grounds(context: Context, signs: dict[str, float], objects: Things) -> str:
    """What a "no" rests on."""
    if signs["nobody"]:
        return "nobody was seen"
    if "unfound" not in signs:
        return "something changed at their hand that was not made out" if signs["unexplained"] else ""
    if not objects.likely():
        if signs["unexplained"] >= LIKELY:
            return "none was found, and something changed that was not made out"
        return "none was found, and nothing happened that could have been it"
    name = context.name(int(objects.p.argmax()))
    if max(signs["touched"], signs["handled"]) >= LIKELY:
        return f"{name} was in view, though a hand was at it"
    return f"{name} was in view, and no such change was seen in it"


def unearned_doubt(
    context: Context, verb: str, subjects: Things, objects: Things, *, at_end: bool
) -> Doubt | None:
    """Why not having seen it says nothing, whatever the odds."""
    kind = kind_of(verb)
    no_subject, no_object = (each.missed.never_found if each.missed else None for each in (subjects, objects))
    if kind == "state":
        return no_object or no_subject
    if kind == _POSTURE:
        is_unplaced = no_object and _rests_on_something_unseen(context, verb, at_end=at_end)
        return no_subject or _posture_doubt(context, subjects, at_end=at_end) or (no_object if is_unplaced else None)
    if not no_object or kind not in (_HANDLING, _SWITCHING):
        return None
    rows = _rows(context, _KINDS[kind], at_end=at_end)
    rows = rows[context.columns.confidence[rows] >= LIKELY]
    may_be_it = np.maximum(objects.p, context.members([Term(LABEL, UNNAMED)])) >= _FAINTEST
    if not len(rows := rows[may_be_it[context.columns.object[rows]]]):
        return None
    reason = f"no {objects.noun} was found, but {context.tell(int(rows[0]))}, which may have been one"
    return Doubt(Cause.LOW_CONFIDENCE, reason)


def _posture_doubt(context: Context, persons: Things, *, at_end: bool) -> Doubt | None:
    if context.window.unsought("", lambda sought: "lying" in sought.verbs, ""):
        return None
    posed = context.columns.subject[_rows(context, _POSTURES, at_end=at_end)]
    there = np.minimum(persons.p, context.members([Term(LABEL, PERSON)])) * context.presence(at_end=at_end)
    unposed = np.setdiff1d(np.flatnonzero(there >= LIKELY), posed)
    # A camera may take one human's arm for a further person, which says nothing of the past.
    if not len(unposed) or (len(posed) and not at_end):
        return None
    return Doubt(Cause.OUT_OF_VIEW, f"too little of {context.name(int(unposed[0]))} shows to tell their posture")


def _rests_on_something_unseen(context: Context, verb: str, *, at_end: bool) -> bool:
    for posture in ("sitting", "lying"):
        if covers_verb(frozenset({f"{posture} on"}), verb):
            spells, placed = (_rows(context, [word], at_end=at_end) for word in (posture, f"{posture} on"))
            return len(spells) > np.count_nonzero(context.columns.confidence[placed] >= LIKELY)
    return False


def _faintness(score: float) -> float:
    return float(log_odds(max(score, _FAINTEST)) - log_odds(_FAINTEST))


def _rows(context: Context, words: Iterable[str], *, at_end: bool) -> Ints:
    return context.rows(context.predicates_of(frozenset(words)), at_end=at_end)


def _best_on(context: Context, rows: Ints, objects: Things) -> float:
    columns = context.columns
    return float(np.minimum(columns.confidence[rows], objects.p[columns.object[rows]]).max(initial=0))
