"""Mean average precision of perceived actions against true ones, matched by temporal IoU."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import fmean

from ns_reasoner_ros.evaluation.deeds import Deed, deeds_of, main_verb, noun_covers
from ns_reasoner_ros.schema import Schema
from ns_reasoner_ros.world.world import World

IOU_THRESHOLDS = (0.1, 0.3, 0.5)
_MIN_LENGTH_SEC = 0.5
"""Shorter actions are widened to this, or one labelled as an instant could never be matched."""
_FAIR_NAME = 0.5


class ActionScore(Schema):
    """Average precision at one IoU threshold: for each verb, and their mean."""

    iou: float
    mean: float
    by_verb: dict[str, float]


@dataclass(frozen=True)
class _Detection:
    verb: str
    confidence: float
    hit_at: frozenset[float]
    """The thresholds at which it matches a true action."""


@dataclass(frozen=True)
class ActionMatches:
    """One recording's part in the score."""

    true_counts: Counter[str]
    detections: tuple[_Detection, ...]


def _temporal_iou(first: Deed, second: Deed) -> float:
    starts, ends = zip(_widened(first), _widened(second), strict=True)
    return max(min(ends) - max(starts), 0.0) / (max(ends) - min(starts))


def _widened(deed: Deed) -> tuple[float, float]:
    padding = max(_MIN_LENGTH_SEC - (deed.end - deed.start), 0.0) / 2
    return deed.start - padding, deed.end + padding


def match_actions(world: World, truth: World) -> ActionMatches:
    """Each true action goes to the most confident perceived one with its verb and object."""
    true_deeds, searches = deeds_of(truth.snapshot()), truth.snapshot().coverage.searches
    labelled = {main_verb(verb) for search in searches or () for verb in search.looked_for.verbs}
    taken: set[tuple[float, int]] = set()
    detections = []
    for deed in sorted(deeds_of(world.snapshot()), key=lambda deed: -deed.confidence):
        verb = main_verb(deed.verb)
        if searches is not None and verb not in labelled:
            continue
        overlaps = [
            (_temporal_iou(deed, true), n) for n, true in enumerate(true_deeds) if _same_deed(deed, true)
        ]
        hit_at = set()
        for threshold in IOU_THRESHOLDS:
            if free := [(iou, n) for iou, n in overlaps if iou >= threshold and (threshold, n) not in taken]:
                taken.add((threshold, max(free)[1]))
                hit_at.add(threshold)
        detections.append(_Detection(verb, deed.confidence, frozenset(hit_at)))
    return ActionMatches(Counter(main_verb(deed.verb) for deed in true_deeds), tuple(detections))


def _same_deed(perceived: Deed, true: Deed) -> bool:
    if main_verb(perceived.verb) != main_verb(true.verb):
        return False
    if true.thing is None or perceived.thing is None:
        return true.thing is None
    fair_names = [name for name, chance in perceived.thing.other_labels.items() if chance >= _FAIR_NAME]
    return any(noun_covers(true.thing.label, name) for name in (perceived.thing.label, *fair_names))


def score_actions(recordings: list[ActionMatches]) -> list[ActionScore]:
    """Pools the recordings into a score at each threshold, or none if there is no true action."""
    true_counts = sum((matches.true_counts for matches in recordings), Counter[str]())
    ranked: defaultdict[str, list[_Detection]] = defaultdict(list)
    detections = (detection for matches in recordings for detection in matches.detections)
    for detection in sorted(detections, key=lambda detection: -detection.confidence):
        ranked[detection.verb].append(detection)
    scores = []
    for threshold in IOU_THRESHOLDS if true_counts else ():
        by_verb = {
            verb: round(average_precision([threshold in found.hit_at for found in ranked[verb]], count), 4)
            for verb, count in sorted(true_counts.items())
        }
        scores.append(ActionScore(iou=threshold, mean=round(fmean(by_verb.values()), 4), by_verb=by_verb))
    return scores


def average_precision(hits: list[bool], true_count: int) -> float:
    """The area under the interpolated precision-recall curve. `hits` runs from the most confident."""
    found, best, area = sum(hits), 0.0, 0.0
    for rank in range(len(hits), 0, -1):
        if hits[rank - 1]:
            best = max(best, found / rank)
            area += best
            found -= 1
    return area / true_count
