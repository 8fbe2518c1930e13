"""Where things are from one another, and how large they are. Directions are the viewer's."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from ns_reasoner_ros.reasoning.answer import Cause
from ns_reasoner_ros.reasoning.context import Context
from ns_reasoner_ros.reasoning.glossary import value_names
from ns_reasoner_ros.reasoning.inflection import plain
from ns_reasoner_ros.reasoning.operations.attributes import values_of
from ns_reasoner_ros.reasoning.operations.event_doubts import is_about_the_floor
from ns_reasoner_ros.reasoning.operations.events import events, ongoing
from ns_reasoner_ros.reasoning.operations.participants import subjects
from ns_reasoner_ros.reasoning.operations.places import Places, places_of, sighting_of
from ns_reasoner_ros.reasoning.operations.stored_events import arrivals, deeper_in, joined, stored
from ns_reasoner_ros.reasoning.operations.things import either
from ns_reasoner_ros.reasoning.registry import operation
from ns_reasoner_ros.reasoning.values import (
    LIKELY,
    Doubt,
    Floats,
    Ints,
    Things,
    inheriting,
    made_total,
)
from ns_reasoner_ros.reasoning.words import BE, THING, main_word, word_meanings
from ns_reasoner_ros.world.facts import PERSON, ZONE

Quality = Literal["left", "right", "front", "back", "top", "bottom", "middle", "large", "small"]
Numbers = list[int] | Ints

_AXES = {"left": (1, 1), "right": (1, -1), "back": (0, 1), "front": (0, -1), "top": (2, 1), "bottom": (2, -1)}
_DIRECTIONS = {
    "left of": "left",
    "right of": "right",
    "behind": "back",
    "in front of": "front",
    "above": "top",
    "below": "bottom",
}
_POSED = ("sitting on", "lying on", "standing on")
_SUPERLATIVES = {"back": "rearmost", "middle": "most central", "large": "largest", "small": "smallest"}
NEAR_FACTOR = 1.3
"""With no "near" facts, a thing is near another if at most this much further than its nearest neighbour."""

_SINKING_SEC = 2.0
"""A thing that is missed this soon after it was in something may have sunk out of sight there."""

_BETWEEN = 1.2
"""A thing is between two others if the way through it is at most this much longer than the direct one."""

_PAIRS_AT_ONCE = 50_000
"""All pairs of a large world would take gigabytes."""


def _possible(things: Things) -> list[int]:
    found: list[int] = (np.flatnonzero(things.p[1:]) + 1).tolist()
    return found


def _solid(context: Context, things: Things) -> Things:
    """A zone is not what "the nearest thing" or "the largest thing" means."""
    if things.noun != THING:
        return things
    return things.weighted(things.p * (context.called(ZONE) == 0))


def _along(points: Floats, direction: str) -> Floats:
    axis, sign = _AXES[direction]
    return sign * points[:, axis]


def _distances(points: Floats, own: Numbers, others: Numbers) -> Floats:
    """From each of `own` to each of `others`: infinite to itself, and where a place is unknown."""
    own, others = np.asarray(own, int), np.asarray(others, int)
    distances: Floats = np.sqrt(sum(np.subtract.outer(axis[own], axis[others]) ** 2 for axis in points.T))
    distances[np.isnan(distances) | np.equal.outer(own, others)] = np.inf
    return distances


def _blocks(context: Context, numbers: Numbers, partners: int) -> Iterator[Ints]:
    """So few at a time that all their pairs with so many partners are small, and time can run out between."""
    size = max(_PAIRS_AT_ONCE // max(partners, 1), 1)
    for first in range(0, len(numbers), size):
        context.budget.check()
        yield np.asarray(numbers[first : first + size])


def _least_distances(context: Context, points: Floats, own: Numbers, others: Numbers) -> Floats:
    """From each of `own` to the nearest of `others`."""
    others = np.asarray(others, int)
    blocks = _blocks(context, own, len(others))
    return np.concatenate(
        [[], *(_distances(points, block, others).min(axis=1, initial=np.inf) for block in blocks)]
    )


def _placed(context: Context, things: Things, *others: Things, viewed: bool = True) -> Places:
    numbers = {*_possible(things), *(number for other in others for number in other.likely())}
    at_end = things.at_end or any(other.at_end for other in others)
    return places_of(context, sorted(numbers), at_end=at_end, viewed=viewed)


def _kept(things: Things, own: list[int], p: Floats, remoteness: Floats, doubt: Doubt | None) -> Things:
    fit, far = np.zeros_like(things.p), np.full_like(things.p, np.inf)
    fit[own], far[own] = p, remoteness
    return things.capped(fit).but(remoteness=far, doubt=doubt)


@operation("{0:*} {1} {2:a}", weighs_doubt=True)
def relate(context: Context, things: Things, relation: str, anchors: Things) -> Things:
    """Those "left of", "behind", "near", "on" or in any other relation to one of `anchors`."""
    relation = main_word("relations", plain(relation))
    needs_no_anchor = is_about_the_floor(context, BE + relation, things, anchors)
    found = _related(context, things, relation, anchors)
    return inheriting(found, [things] if needs_no_anchor else [things, anchors])


def _related(context: Context, things: Things, relation: str, anchors: Things) -> Things:
    recorded = context.glossary.verb(BE + relation).direct
    if relation in _POSED and not _has_postures(context, things):
        return either(context, *(relate(context, things, word, anchors) for word in ("on", "in")))
    if relation not in (*_DIRECTIONS, "near") or recorded or (relation == "near" and context.perceived):
        found = _related_by_facts(context, things, relation, anchors)
        if relation not in _DIRECTIONS or found.likely() or _placed(context, things, anchors).doubt:
            return found
    return _related_by_places(context, _solid(context, things), relation, anchors)


def _related_by_facts(context: Context, things: Things, relation: str, anchors: Things) -> Things:
    at_end = things.at_end or anchors.at_end
    facts = (ongoing if at_end else events)(context, BE + relation, things, anchors)
    doubt, missed = facts.doubt, facts.missed
    if relation == "in" and at_end and things.noun != THING:
        deeper = deeper_in(context, anchors)
        deeper = deeper.capped(things.p[deeper.subjects])
        facts = joined(facts, deeper) if len(deeper.rows) else facts
    if relation == "in" and at_end and context.perceived:
        doubt = doubt or _sunk_in(context, things, anchors)
    return subjects(context, facts).but(noun=things.noun, at_end=things.at_end, doubt=doubt, missed=missed)


def _related_by_places(context: Context, things: Things, relation: str, anchors: Things) -> Things:
    own, others = _possible(things), anchors.likely()
    if not own or not others:
        return things.only([])
    if relation == "near":
        everything = things.weighted(context.real * context.presence(at_end=things.at_end))
        places = _placed(context, everything, anchors, viewed=False)
        reach = NEAR_FACTOR * _least_distances(context, places.points, others, everything.likely())
    else:
        places = _placed(context, things, anchors)
        along = _along(places.points, _DIRECTIONS[relation])
    fit, remoteness, targets = [], [], np.array(others)
    for block in _blocks(context, own, len(others)):
        distances = _distances(places.points, block, targets)
        if relation == "near":
            fits = np.isfinite(distances) & (distances <= reach)
        else:
            fits = along[block][:, None] > along[targets]
        fit.append((fits * anchors.p[targets]).max(axis=1))
        remoteness.append(distances.min(axis=1))
    least = np.concatenate(remoteness)
    doubt = None if relation == "near" and np.isfinite(least).any() else places.doubt
    return _kept(things, own, np.concatenate(fit), least, doubt)


def _sunk_in(context: Context, things: Things, containers: Things) -> Doubt | None:
    """What was last seen in one of them, or going into it, may well be there still."""
    gone = context.real * (context.presence(at_end=True) < LIKELY)
    if things.noun not in (None, THING):
        gone = np.minimum(gone, context.called(things.noun or THING))
    # What was there when watching broke off did not sink out of sight.
    breaks = [span.end for span in context.snapshot.coverage.observed or ()]
    gone[np.isin(context.last_seen, breaks)] = 0
    inside = joined(stored(context, BE + "in", at_end=False), arrivals(context, "in", at_end=False)).likely()
    inside = inside.take((gone[inside.subjects] >= LIKELY) & (containers.p[inside.objects] >= LIKELY))
    inside = inside.take(context.ends(inside.rows) >= context.last_seen[inside.subjects] - _SINKING_SEC)
    if not len(inside.rows):
        return None
    thing, container = (context.name(int(numbers[-1])) for numbers in (inside.subjects, inside.objects))
    return Doubt(
        Cause.OUT_OF_VIEW, f"{thing} went out of sight in {container}; look inside, or tell where it is"
    )


def _has_postures(context: Context, things: Things) -> bool:
    """A thing is merely on or in another, as is anyone in a description that gives no postures."""
    are_told = context.perceived or any(context.glossary.verb(BE + posture).direct for posture in _POSED)
    others = things.p * (context.called(PERSON) == 0)
    return are_told and not others.any()


@operation("{0:*} {1} every {2}")
def relate_all(context: Context, things: Things, relation: str, anchors: Things) -> Things:
    """Those in the relation to every one of `anchors` but themselves."""
    p = things.p * bool(anchors.likely())
    doubt = anchors.doubt
    for number in anchors.likely():
        context.budget.check()
        found = relate(context, things, relation, anchors.only([number]))
        p = np.minimum(p, np.where(np.arange(len(p)) == number, 1, found.p))
        doubt = doubt or found.doubt
    return things.weighted(p).but(doubt=made_total(doubt))


@operation("{0:*} between {1:a} and {2:a}")
def in_between(context: Context, things: Things, one: Things, other: Things) -> Things:
    """Those that stand on the way from one thing to another."""
    things = _solid(context, things)
    own, starts, ends = _possible(things), one.likely(), other.likely()
    places = _placed(context, things, one, other, viewed=False)
    detour = np.full(len(own), np.inf)
    for block in _blocks(context, ends, len(own)):
        onwards = _distances(places.points, own, block)
        for start in starts:
            context.budget.check()
            direct = _distances(places.points, [start], block)
            ratio = _distances(places.points, own, [start]) + onwards
            usable = (direct[0] > 0) & np.isfinite(direct[0])
            detour = np.minimum(detour, (ratio[:, usable] / direct[:, usable]).min(axis=1, initial=np.inf))
    return _kept(
        things, own, np.where(detour <= _BETWEEN, min(one.best, other.best), 0.0), detour - 1, places.doubt
    )


def _sizes(context: Context, things: Things) -> Places:
    """By the attribute "size", a word or a number, or else by the area of the box."""
    scale = list(word_meanings().attributes["size"].values)
    likely, stated = things.likely(), values_of(context, things, "size")
    sizes = np.full(len(things.p), np.nan)
    for number, text in stated.items():
        word = value_names("size", text.lower())[0]
        if word in scale:
            sizes[number] = scale.index(word)
        elif text.replace(".", "", 1).isdecimal():
            sizes[number] = float(text)
    if np.isnan(sizes[likely]).any():
        for number in likely:
            seen = sighting_of(context, number, at_end=things.at_end)
            sizes[number] = (seen.box[2] - seen.box[0]) * (seen.box[3] - seen.box[1]) if seen else np.nan
    lost = next((number for number in likely if np.isnan(sizes[number])), None)
    doubt = Doubt(Cause.NOT_LOOKED_FOR, f"the size of {context.name(lost)} is not known") if lost else None
    return Places(sizes, doubt)


def _scores(context: Context, things: Things, quality: Quality) -> tuple[Floats, Doubt | None]:
    """How much of a quality each likely thing has."""
    if quality in ("large", "small"):
        sizes = _sizes(context, things)
        return sizes.points * (1 if quality == "large" else -1), sizes.doubt
    places = places_of(context, things.likely(), at_end=things.at_end)
    if quality != "middle":
        return _along(places.points, quality), places.doubt
    known = places.points[~np.isnan(places.points[:, 0])]
    middle = (known.min(axis=0) + known.max(axis=0)) / 2 if len(known) else np.zeros(3)
    return -np.linalg.norm(places.points - middle, axis=1), places.doubt


def _top(things: Things, scores: Floats, doubt: Doubt | None) -> Things:
    likely = things.likely()
    if len(likely) < 2:
        return things
    scores = np.nan_to_num(scores[likely], nan=-np.inf, neginf=-np.inf)
    return things.only(np.array(likely)[scores == scores.max()]).but(doubt=made_total(doubt or things.doubt))


@operation(lambda style, things, quality: f"{_SUPERLATIVES.get(quality, quality + 'most')} {things:*}")
def extreme(context: Context, things: Things, quality: Quality) -> Things:
    """The leftmost, the largest and so on. Several, if they tie."""
    things = _solid(context, things)
    return _top(things, *_scores(context, things, quality))


@operation("{0:*} in place {2} from the {1}")
def ranked(context: Context, things: Things, quality: Quality, place: int) -> Things:
    """The second from the left, the third largest and so on. A negative place counts from the other end."""
    scores, doubt = _scores(context, things, quality)
    levels = np.unique(scores[things.likely()])[::-1]
    wanted = levels[place - (place > 0)] if 0 < abs(place) <= len(levels) else np.nan
    return things.weighted(things.p * (scores == wanted)).but(doubt=made_total(doubt or things.doubt))


@operation("{0:*} at the {1}")
def region(context: Context, things: Things, quality: Quality) -> Things:
    """Those in that half of the scene."""
    scene = things.weighted(context.real * context.presence(at_end=things.at_end))
    scores, doubt = _scores(context, scene, quality)
    known = scores[~np.isnan(scores)]
    halfway = (known.min() + known.max()) / 2 if len(known) else np.inf
    placed = not np.isnan(scores[things.likely()]).any()
    return things.weighted(things.p * (scores >= halfway)).but(doubt=None if placed else doubt)


@operation("{0:*} that is more {1} than {2:the}")
def exceeding(context: Context, things: Things, quality: Quality, others: Things) -> Things:
    """Those that are larger, further left and so on than all of `others`."""
    if not others.likely():
        return things.only([])
    scores, doubt = _scores(context, things.weighted(np.maximum(things.p, others.p)), quality)
    found = things.weighted(np.minimum(things.p, others.best) * (scores > scores[others.likely()].max()))
    return found.but(doubt=made_total(doubt))


def _by_distance(context: Context, things: Things, anchors: Things, sign: int) -> Things:
    things, others = _solid(context, things), anchors.likely()
    candidates = things.weighted(np.where(anchors.p >= things.p, 0, things.p)) if len(others) == 1 else things
    if not others:
        return things.only([])
    places = _placed(context, candidates, anchors, viewed=False)
    own = candidates.likely()
    distances = np.full(len(things.p), np.nan)
    distances[own] = _least_distances(context, places.points, own, others)
    distances[np.isinf(distances)] = np.nan
    return _top(candidates, sign * distances, places.doubt)


@operation("{0:*} nearest to {1:a}")
def nearest(context: Context, things: Things, anchors: Things) -> Things:
    """The one that is nearest to an anchor."""
    return _by_distance(context, things, anchors, -1)


@operation("{0:*} farthest from {1:a}")
def farthest(context: Context, things: Things, anchors: Things) -> Things:
    """The one that is farthest from the anchors."""
    return _by_distance(context, things, anchors, 1)
