"""What a handled thing was on or in. The detector names that badly, or misses it, so it is viewed."""

from dataclasses import replace

import numpy as np

from ns_reasoner_ros.perception import masks
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import FLOOR
from ns_reasoner_ros.perception.tracking.relations import beneath, supports
from ns_reasoner_ros.perception.tracking.rest import Rest
from ns_reasoner_ros.perception.tracking.thing import Thing
from ns_reasoner_ros.perception.tracking.things import Things

_SURROUNDINGS = 3.5
_NEARLY_AS_GOOD = 1.5
_PLAUSIBLE = -7.0


def find_support(things: Things, thing: Thing, rest: Rest) -> tuple[str, Thing | str]:
    """What a thing is on or in: the preposition, and a thing, FLOOR, or nothing if it cannot be told."""
    view, vocabulary = rest.picture.view, things.sight.vocabulary
    others = [other for other in things.resting if other is not thing]
    if nearest := min(beneath(thing.rect, others), key=lambda other: other.rect.area, default=None):
        things.view(nearest, rest)
    found = list(supports(thing.rect, others))
    if found and (found[0][1].portable or found[0][0] == "on"):
        return found[0]
    # In a picture, what stands on a counter also lies within the cabinet below.
    side = _SURROUNDINGS * max(thing.rect.size, 0.1 * view.bounds.size)
    around = Rect.around(thing.rect.centre[0], thing.rect.bottom, side, 0.7 * side).clipped(view.bounds)
    crop_scores = things.sight.describer.score_crop(view, around)
    surfaces = vocabulary.having("fixed", "surface")
    fitting = surfaces | vocabulary.having("fixed", "container")
    best = float(crop_scores.labels[fitting].max(initial=-np.inf))
    for preposition, support in found:
        shortfall = (
            max(best, crop_scores.floor) - crop_scores.labels[vocabulary.labels.index(support.naming.label)]
        )
        if shortfall <= (0 if preposition == "in" and "opens" in support.naming.traits else _NEARLY_AS_GOOD):
            return preposition, support
    if best < 0:  # A fixture that the detector has missed must be plain to be believed.
        fitting, best = surfaces, float(crop_scores.labels[surfaces].max(initial=-np.inf))
    if max(best, crop_scores.floor) < max(_PLAUSIBLE, crop_scores.no_thing - _NEARLY_AS_GOOD):
        return "", ""
    if crop_scores.floor > best:
        return ("on", FLOOR) if crop_scores.floor > crop_scores.other_thing else ("", "")
    labels = np.where(fitting, crop_scores.labels - best, -20)
    alike = (
        other for other in things.at(around) if other.naming.label == vocabulary.labels[int(labels.argmax())]
    )
    if same := next((other for other in alike if other.naming.scores is None), None):
        support = same
        support.rect = support.home = support.rect.joined(around)  # More of the same one.
    else:
        support = things.add(view, around, float(np.median(rest.since[masks.window(around)])))
        support.naming.viewed(replace(crop_scores, labels=labels))
    return "on" if "surface" in support.naming.traits else "in", support
