"""One run of frames. Pixels are compared on every frame, and the networks run a few times a second."""

import math
from collections.abc import Sequence

import numpy as np

from ns_reasoner_ros.perception import masks
from ns_reasoner_ros.perception.masks import Mask
from ns_reasoner_ros.perception.recognition.look import Look, look_of
from ns_reasoner_ros.perception.recognition.patches import Floats, input_side, patches_of
from ns_reasoner_ros.perception.recognition.sight import Sight
from ns_reasoner_ros.perception.scene import LIGHT, Change, LabelledBox, Relation
from ns_reasoner_ros.perception.settings import SceneSettings
from ns_reasoner_ros.perception.tracking.changes import Changes
from ns_reasoner_ros.perception.tracking.differences import MIN_SHARE, SETTLE_SEC, find_differences
from ns_reasoner_ros.perception.tracking.holding import Holding
from ns_reasoner_ros.perception.tracking.lights import Lights, Switch
from ns_reasoner_ros.perception.tracking.person_embeddings import PersonEmbedder
from ns_reasoner_ros.perception.tracking.person_finder import PersonFinder
from ns_reasoner_ros.perception.tracking.persons import PersonTracker
from ns_reasoner_ros.perception.tracking.poses import Poses
from ns_reasoner_ros.perception.tracking.relations import relate
from ns_reasoner_ros.perception.tracking.rest import Comparison, Picture, Rest, Tones
from ns_reasoner_ros.perception.tracking.steadying import Steadier, Warp
from ns_reasoner_ros.perception.tracking.things import Things
from ns_reasoner_ros.perception.view import STAMP_TOLERANCE_SEC, View
from ns_reasoner_ros.world.facts import Appearance

_FEATURES_COST = 64
_AFTERGLOW_SEC = 2.5
"""Glances go on for this long after the last movement, to see how things were left."""
_UNSURVEYED_SHARE = 0.08
_LAST_VIEWS = 8


class Tracker:
    """Runs every stage of tracking on each frame of one run."""

    def __init__(self, sight: Sight, settings: SceneSettings, id_prefix: str) -> None:
        self._settings = settings
        self.steadier = Steadier()
        self.persons = PersonTracker(id_prefix, settings.forget_sec)
        self.things = Things(sight, id_prefix, settings)
        self.relations: tuple[Relation, ...] = ()
        self.person_embeddings: list[Appearance] = []
        self._changes, self._holding = Changes(self.things), Holding(self.things)
        self._lights, self._embedder, self._poses = Lights(), PersonEmbedder(), Poses()
        self._person_finder = PersonFinder(self.things, self.persons, self._poses)
        self._rest: Rest | None = None
        self._latest: tuple[View, Tones, Comparison | None] | None = None
        self._picture: Picture | None = None
        self._given: Look | None = None
        self._glanced_at = self._surveyed_at = -math.inf
        self._stirred_at = self._turned_at = self._sure_at = -math.inf
        self._unsurveyed: Mask | None = None
        """What the detector has not seen as it is now. None is everything."""
        self._is_unsettled = False
        """The light or the camera has changed, so the next glance shows how the scene now rests."""

    @property
    def sight(self) -> Sight:
        return self.things.sight

    def adopt(self, sight: Sight) -> None:
        self.things.adopt(sight)
        self._given, self._holding = None, Holding(self.things)  # Their scores are for the old labels.
        self._unsurveyed, self._surveyed_at, self._stirred_at = None, -math.inf, self._glanced_at + 1e-3

    def update(self, view: View, boxes: Sequence[LabelledBox] | None, *, after_gap: bool) -> None:
        self._begin_frame(view.stamp)
        if switch := self._lights.update(view):
            self._switch(switch)
        if view.is_blank:
            return
        self.sight.budget.advance(view.stamp)
        if after_gap:
            self._changes.watching_since = view.stamp
            self.persons.lose_sight()
        view = self._steady(view)
        tones = Tones.of(view.small, view.white)
        comparison = self._rest.watch(view, tones, self.persons.mask(view)) if self._rest else None
        self._latest = view, tones, comparison
        if self._rest is None or masks.area(self._rest.stirred_at == view.stamp) > MIN_SHARE * view.gray.size:
            self._stirred_at = view.stamp
        if boxes is not None and self.sight.detector is None:
            look = look_of(boxes, view.bounds, self.sight.vocabulary)
            self._given = look.moved(self.steadier.to_frame.inverse().rect)
        self._read_poses(view)
        if self._is_glance_due(view.stamp):
            self._glance(last=False)
            self._read_poses(view)  # Of those whom it has only now found.
        if not self.sight.vocabulary.is_closed:
            self._holding.look_at_hands(view, self.persons.in_sight)
        self._use_spare_time(view)
        if view.stamp - self._stirred_at < _AFTERGLOW_SEC or any(
            view.stamp - person.described_at > self._settings.idle_period_sec
            for person in self.persons.in_sight
        ):
            self._embedder.start(
                self.sight, view, self.persons.in_sight, self._settings.appearance_period_sec
            )
        self.person_embeddings = list(self._embedder.collect(self.sight.describer, view.stamp))

    def finish(self, stamp: float) -> None:
        """No more frames will come, so conclude now what the next seconds would have."""
        self._begin_frame(stamp)
        if self._latest and self._rest and self._latest[0].stamp == stamp:
            self._glance(last=True)
            for thing in self.things.unviewed(self._rest)[:_LAST_VIEWS]:
                self.things.view(thing, self._rest)
            self.things.drop_parts()
            self._relate()
        self.person_embeddings = list(self._embedder.collect(self.sight.describer, math.inf))

    def _read_poses(self, view: View) -> None:
        if self._rest:
            self._poses.update(
                self.sight, view, self.persons.in_sight, self._rest.stirred_at > view.stamp - 0.25
            )

    def _begin_frame(self, stamp: float) -> None:
        self.things.begin_frame(stamp)
        for person in self.persons.present:
            person.fresh_cues = {}

    def _switch(self, switch: Switch) -> None:
        about = [person for person in self.persons.known if person.seen_at > switch.start - 2.0]
        certainty = 0.95 if switch.is_same_scene else 0.6 if about or switch.was_dim else 0.0
        if certainty and switch.start > self._turned_at + 0.5:
            verb = "turn on" if switch.on else "turn off"
            handler = about[0].id if about else ""
            self.things.changes.append(Change(verb, LIGHT, switch.start, switch.end, certainty, handler))
        self._is_unsettled |= bool(certainty)
        if certainty:
            self.steadier.start_afresh()
        self._unsurveyed = None if switch.on else self._unsurveyed

    def _steady(self, view: View) -> View:
        if self._lights.is_switching and self._rest:  # Nothing can be followed through a change of light.
            return self.steadier.hold(view)
        steadied = self.steadier.update(view, self._latest and self.persons.mask(view))
        if steadied.turn is not None:
            self._turn(steadied.turn, view, is_lost=steadied.is_lost)
        self._sure_at = view.stamp if steadied.is_sure else self._sure_at
        return steadied.view

    def _turn(self, warp: Warp, view: View, *, is_lost: bool) -> None:
        self._turned_at, self._is_unsettled = view.stamp, True
        self._changes.turn()
        if is_lost or self._rest is None:
            self.things.lose_sight(self._sure_at)
            self.persons.lose_sight()
            self._rest = self._unsurveyed = None
            return
        self.things.turn(warp, view.bounds)
        self.persons.turn(warp)
        self._rest.turn(warp)
        if self._unsurveyed is not None:
            self._unsurveyed = ~warp.mask(~self._unsurveyed)

    def _is_glance_due(self, stamp: float) -> bool:
        period_sec = self._settings.detect_period_sec / (1 if self.sight.budget.is_limited else 2)
        persons = self.persons.in_sight
        if persons and all(
            stamp - person.posed_at < period_sec and stamp > person.sinks_until for person in persons
        ):
            period_sec *= 2  # Their joints follow them meanwhile.
        if self._lights.is_switching or stamp - self._glanced_at < period_sec - STAMP_TOLERANCE_SEC:
            return False
        is_wanted = stamp - self._stirred_at < _AFTERGLOW_SEC or self._given or self._is_survey_due(stamp)
        return bool(is_wanted) and self.sight.budget.allows(credit_sec=3.0)

    def _is_survey_due(self, stamp: float) -> bool:
        if self._sure_at < stamp:
            return False
        if self._unsurveyed is None:
            return stamp - self._surveyed_at >= 1.0
        is_disturbed = any(thing.disturbed for thing in self.things.resting)
        is_new = (
            masks.area(self._unsurveyed & self._rest.known if self._rest else self._unsurveyed)
            > _UNSURVEYED_SHARE * self._unsurveyed.size
        )
        period_sec = self._settings.idle_period_sec * (1 if stamp - self._turned_at > 0.5 else 2)
        is_due = (
            is_disturbed or is_new or self._turned_at > self._surveyed_at
        ) and stamp - self._surveyed_at >= period_sec
        return is_due and self.sight.budget.allows(credit_sec=1.0)

    def _glance(self, *, last: bool) -> None:
        assert self._latest
        view, tones, comparison = self._latest
        sight, stamp, rest = self.sight, view.stamp, self._rest
        now = self._picture = Picture(view, tones, self._patches(view, comparison))
        look = self._wide_look(view, last=last)
        doors = [thing.rect for thing in self.things.resting if thing.naming.label == "door"]
        stirring = rest.stirred_at > self._glanced_at if rest else ~view.valid
        bodies = look.bodies if look else self._person_finder.search(view, stirring)
        figures = self._person_finder.figures(now, rest, comparison, bodies, doors)
        self.persons.update(view, figures, stirring, doors, steady=stamp - self._turned_at > 1.0)
        persons = self.persons.mask(view)
        self._glanced_at = stamp
        self.steadier.avoid(stamp, persons)
        changed = np.zeros_like(persons)
        if rest is None or comparison is None:
            suspects = persons | masks.union((figure.mask for figure in figures), persons.shape)
            rest = self._rest = Rest(now, masks.grown(suspects, 4))
            self._is_unsettled = False
        elif self._sure_at == stamp:
            changed = self._compare(now, rest, comparison, masks.grown(persons, 2), last=last)
        self.things.note_cover(persons)
        if look:
            drifted = self._turned_at > self._surveyed_at
            self.things.see(view, look, rest, persons, changed, drifted=drifted)
            self._surveyed_at, self._unsurveyed = stamp, persons | changed
        for person in self.persons.in_sight if look and sight.vocabulary.is_closed else ():
            self._holding.take_detections(view, look.things if look else (), person, persons | changed)
        self.things.drop_parts()
        self._holding.follow(self.persons.known, stamp)
        self._relate()

    def _patches(self, view: View, comparison: Comparison | None) -> Floats:
        """The network runs only on a picture that is new."""
        rest, backend = self._rest, self.sight.backend
        if self._picture and self._stirred_at <= self._picture.view.stamp:
            return self._picture.patches
        if rest and comparison and not (self._is_unsettled or self.persons.in_sight):
            unlike = masks.shrunk((comparison.changed | ~rest.known) & view.valid, 1)
            if masks.area(unlike) < MIN_SHARE * unlike.size / 2:
                return rest.picture.patches
        self.sight.budget.spend(_FEATURES_COST)
        return patches_of(backend, view.pixels(view.bounds, *[input_side(backend)] * 2))

    def _relate(self) -> None:
        self.relations = tuple(relate(self.persons.in_sight, self.things.known))

    def _wide_look(self, view: View, *, last: bool) -> Look | None:
        detector, given, self._given = self.sight.detector, self._given, None
        is_disturbed = last and any(thing.disturbed for thing in self.things.resting)
        if detector and (self.sight.vocabulary.is_closed or is_disturbed or self._is_survey_due(view.stamp)):
            return detector.detect(view, view.bounds)
        return given

    def _compare(
        self, now: Picture, rest: Rest, comparison: Comparison, persons: Mask, *, last: bool
    ) -> Mask:
        """Bring the scene at rest up to date, and give what still differs from it."""
        stamp, clear = now.view.stamp, ~masks.grown(persons, 4)
        if self._is_unsettled:
            self._is_unsettled = False
            rest.learn(now, clear, hidden=persons)
            if self._turned_at < self._surveyed_at and self._unsurveyed is None:
                self.things.doubt_unlike(now, persons)
            return np.zeros_like(persons)
        hidden = persons | ~rest.known | ~now.view.valid
        differences = list(find_differences(rest, now, comparison, hidden))
        explained = self._changes.update(now, rest, differences, hidden, self.persons.known, last=last)
        changed = masks.union((difference.mask for difference in differences), persons.shape) & ~explained
        # Shadows and all else that is nothing become the rest too, once they have lasted.
        quiet = rest.stirred_at < stamp - np.where(rest.known, 4 * SETTLE_SEC, SETTLE_SEC)
        lasting = quiet & (clear & ~rest.known | ~masks.grown(persons | changed, 12))
        rest.learn(now, explained | lasting, hidden=persons, changed=explained)
        return changed

    def _use_spare_time(self, view: View) -> None:
        sight, rest = self.sight, self._rest
        if rest is None or (self._glanced_at == view.stamp and sight.budget.is_limited):
            return
        for thing in self.things.unviewed(rest):
            if thing.naming.label in sight.vocabulary.examples or sight.budget.allows():
                self.things.view(thing, rest)
