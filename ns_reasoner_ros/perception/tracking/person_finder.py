"""Finds the persons in a frame, by the person head first, and then by joints, the detector and change."""

from collections.abc import Sequence

import numpy as np

from ns_reasoner_ros.perception import masks
from ns_reasoner_ros.perception.masks import Mask
from ns_reasoner_ros.perception.recognition.look import Detection
from ns_reasoner_ros.perception.recognition.patches import Floats
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.tracking.figures import Figure, find_figures
from ns_reasoner_ros.perception.tracking.persons import PersonTracker
from ns_reasoner_ros.perception.tracking.poses import Poses
from ns_reasoner_ros.perception.tracking.rest import Comparison, Picture, Rest
from ns_reasoner_ros.perception.tracking.things import Things
from ns_reasoner_ros.perception.view import View

_BENEFIT_OF_DOUBT = 0.4
"""The power to which a probability is raised where there is another sign of a person."""
_PLAIN_BODY = 0.3
_SMALLEST_SHARE = 0.015
_MAX_STRANGERS = 3
_SEARCH_SEC, _SEARCH_EFFORT, _STIRRING_SHARE = 2.0, 0.35, 0.003


class PersonFinder:
    """Finds the figures in a frame that may be persons."""

    def __init__(self, things: Things, persons: PersonTracker, poses: Poses) -> None:
        self._things, self._persons, self._poses = things, persons, poses
        self._search_at, self._patience_sec = 0.0, _SEARCH_SEC

    def search(self, view: View, stirring: Mask) -> list[Detection]:
        """Ask the detector about lasting movement in which the person head has found nobody."""
        detector = self._things.sight.detector
        if self._persons.in_sight:
            self._patience_sec = _SEARCH_SEC
        if self._persons.in_sight or masks.area(stirring) < _STIRRING_SHARE * stirring.size:
            self._search_at = max(self._search_at, view.stamp + 0.5)
        if view.stamp < self._search_at or not detector:
            return []
        self._search_at = view.stamp + self._patience_sec
        self._patience_sec = min(2 * self._patience_sec, 8 * _SEARCH_SEC)  # It may be a fan or a screen.
        return detector.detect(view, view.bounds, _SEARCH_EFFORT).bodies

    def figures(
        self,
        now: Picture,
        rest: Rest | None,
        comparison: Comparison | None,
        bodies: Sequence[Detection],
        doors: Sequence[Rect],
    ) -> list[Figure]:
        sight, view = self._things.sight, now.view
        head, is_closed = sight.person_head, sight.vocabulary.is_closed
        height, width = view.gray.shape
        probabilities = head.probabilities(now.patches, height, width, self._things.patches)
        for outline in self._poses.outlines(view):
            probabilities = np.maximum(probabilities, outline)
        for person in self._persons.in_sight:
            # A body that has not stirred is where it was, however the head's opinion drifts.
            if (
                rest
                and person.posed_at >= person.since
                and masks.share(person.mask, rest.stirred_at > person.seen_at) < 0.15
            ):
                kept = masks.shrunk(person.mask, 1) & (rest.stirred_at <= person.seen_at)
                probabilities = np.maximum(probabilities, np.float32(0.6) * kept)
        for body in () if is_closed else self._strangers(bodies):
            outline = self._outline(now, body)
            probabilities = np.maximum(probabilities, outline)
            if rest and comparison and masks.share(outline > 0.5, rest.known & ~comparison.unlike) > 0.3:
                self._unlearn(rest, masks.grown(outline > 0.3, 4))
        unexplained = view.valid & (comparison.unlike | ~rest.known) if rest and comparison else view.valid
        figures = find_figures(probabilities, unexplained, bodies, trust_bodies=is_closed)
        reach = self._persons.reach_of_fading(view, figures, doors)
        if comparison is None or not reach.any():
            return figures
        # A body on a bed looks much like bedclothes, but it is where they went, and was not there before.
        faint = head.probabilities(now.patches, *view.gray.shape) ** _BENEFIT_OF_DOUBT
        probabilities = np.maximum(probabilities, faint * (reach & comparison.changed))
        return find_figures(probabilities, unexplained, bodies, trust_bodies=is_closed)

    def _strangers(self, bodies: Sequence[Detection]) -> list[Detection]:
        known = self._persons.in_sight
        unknown = [body for body in bodies if all(body.rect.iou(person.rect) < 0.4 for person in known)]
        return unknown[:_MAX_STRANGERS]

    def _outline(self, now: Picture, body: Detection) -> Floats:
        """Empty unless joints or the head bear the detector out, since it takes coats for persons too."""
        sight, view = self._things.sight, now.view
        if body.rect.area < _SMALLEST_SHARE * view.bounds.area:
            return np.zeros(view.gray.shape, np.float32)
        if pose := self._poses.read(sight, view, body.rect):
            return pose.mask(view.bounds)
        faint = sight.person_head.probabilities(now.patches, *view.gray.shape) ** _BENEFIT_OF_DOUBT
        return faint * masks.mask_of(body.rect, faint.shape) * np.float32(body.score >= _PLAIN_BODY)

    def _unlearn(self, rest: Rest, person: Mask) -> None:
        """They had been taken for a part of the room, and their clothes for things."""
        rest.known &= ~person
        for thing in self._things.resting:
            cover = masks.cover(thing.rect, person)
            thing.patches = None if cover else thing.patches
            if thing.portable and not thing.naming.is_proven and cover > 0.6:
                self._things.retract(thing)
