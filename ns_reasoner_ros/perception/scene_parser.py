"""All the pixel work: a frame goes in, and tracks, relations and embeddings come out."""

from collections.abc import Iterator

from threadpoolctl import ThreadpoolController

from ns_reasoner_ros.inference.backend import load_backend
from ns_reasoner_ros.inference.catalog import SIGLIP
from ns_reasoner_ros.inference.settings import InferenceSettings
from ns_reasoner_ros.perception.recognition.describer import Vector
from ns_reasoner_ros.perception.recognition.sight import Sight, load_sight
from ns_reasoner_ros.perception.scene import PersonTrack, Scene, ThingTrack
from ns_reasoner_ros.perception.settings import SceneSettings
from ns_reasoner_ros.perception.tracking.attention import Attention
from ns_reasoner_ros.perception.tracking.history import History
from ns_reasoner_ros.perception.tracking.motion import CameraMotion, Shift, Stirring
from ns_reasoner_ros.perception.tracking.mouth import hand_is_rising
from ns_reasoner_ros.perception.tracking.openings import Openings
from ns_reasoner_ros.perception.tracking.persons import Person, PersonTracker
from ns_reasoner_ros.perception.tracking.relations import hold_confidence, relate, seat_of
from ns_reasoner_ros.perception.tracking.thing import Thing
from ns_reasoner_ros.perception.tracking.things import ThingTracker
from ns_reasoner_ros.perception.view import View
from ns_reasoner_ros.perception.vocabulary import load_vocabulary
from ns_reasoner_ros.sources.frame import Frame
from ns_reasoner_ros.world.facts import PERSON, Appearance, Entity

_JUMP_BACK_SEC = 1.0
_RISE_SEC = 0.35
_MOUTH_PERIOD_SEC = 1.5


def load_scene_parser(
    inference: InferenceSettings, settings: SceneSettings, camera: str = "camera", run: str = ""
) -> "SceneParser":
    """Slow: it downloads, exports and builds whatever the model folder lacks."""
    vocabulary = load_vocabulary(settings.vocabulary)
    return SceneParser(
        load_sight(load_backend(inference), vocabulary, inference, settings), settings, camera, run
    )


class SceneParser:
    def __init__(self, sight: Sight, settings: SceneSettings, camera: str = "camera", run: str = "") -> None:
        """`run` starts every id, so that two cameras, or two starts of one, never share an id."""
        self._sight, self._settings = sight, settings
        self._labels = frozenset((PERSON, *sight.vocabulary.labels))
        self._camera, self._first_run = camera, run
        self._thread_pools = ThreadpoolController()
        self.reset()

    def reset(self) -> None:
        """Forget every frame so far, but keep the models."""
        self._restarts = 0
        self._start(self._first_run)

    def _start(self, run: str) -> None:
        prefix = f"{run}-" if run else ""
        self._run = run
        self._previous: View | None = None
        self._last_clear: View | None = None
        self._history = History()
        self._camera_motion = CameraMotion()
        self._stirring = Stirring()
        self._attention = Attention(self._settings)
        self._persons = PersonTracker(prefix, self._settings.forget_sec)
        self._things = ThingTracker(self._sight.vocabulary, self._history, prefix, self._settings)
        self._openings = Openings(self._sight.describer, self._history)
        self._sight.budget.reset()
        self._fresh_cues: dict[str, dict[str, float]] = {}

    def update(self, frame: Frame) -> Scene | None:
        """None for a frame that is slightly out of order. A larger jump back starts a new run."""
        view, previous = View(frame, self._sight.device), self._previous
        if previous and 0 <= previous.stamp - view.stamp < _JUMP_BACK_SEC:
            return None
        if previous and (view.stamp < previous.stamp or view.bounds != previous.bounds):
            self._restarts += 1
            self._start(f"{self._first_run}r{self._restarts}")
        covered = view.is_blank
        # NumPy's matrices are small here, and its spinning threads would take a core from the networks.
        with self._thread_pools.limit(limits=1, user_api="blas"):
            appearances = () if covered else self._observe(view)
        self._previous = view
        return self._scene(view, covered, appearances)

    def _observe(self, view: View) -> tuple[Appearance, ...]:
        self._follow(view)
        self._fresh_cues = {}
        self._sight.budget.advance(view.stamp)
        glance = self._attention.choose(view, self._persons.present) if self._sight.budget.allows() else None
        if glance:
            look = self._sight.detector.detect(view, glance.region, glance.effort)
            self._persons.update(view, look, self._history)
            self._history.note_persons([person.rect for person in self._persons.in_sight])
            self._things.update(view, look, self._persons.present)
        self._things.conclude(view, self._persons.in_sight)
        self._openings.update(view, self._things.known, self._persons.in_sight)
        return tuple(self._describe_persons(view, is_busy=glance is not None))

    def _follow(self, view: View) -> None:
        earlier, self._last_clear = self._last_clear, view
        self._stirring.update(view.gray)
        shift = self._camera_motion.update(view.gray, [person.rect for person in self._persons.present])
        if earlier:
            interrupted = (
                earlier is not self._previous or view.stamp - earlier.stamp > self._settings.max_gap_sec
            )
            if interrupted or shift is None:
                self._history.clear()
                self._persons.lose_all()
                self._things.lose_sight(earlier.stamp, turned_away=shift is None)
            self._persons.follow(earlier, view, shift or Shift())
            self._things.follow(earlier, view, shift or Shift(), self._stirring)
            for person in self._persons.in_sight:
                rested = (
                    person.mouth_due_at is None and view.stamp - person.mouth_seen_at >= _MOUTH_PERIOD_SEC
                )
                if person.has_body and rested and hand_is_rising(person, earlier, view):
                    person.mouth_due_at = view.stamp + _RISE_SEC
        self._history.add(view, shift or Shift(), [person.rect for person in self._persons.in_sight])

    def _describe_persons(self, view: View, *, is_busy: bool) -> Iterator[Appearance]:
        """Waits a frame if the detector has just run, so that no one frame holds up the next for long."""
        budget = self._sight.budget
        persons = [person for person in self._persons.in_sight if person.confidence >= 0.5]
        period = self._settings.appearance_period_sec * (len(persons) if budget.is_limited else 1)
        for person in sorted(persons, key=lambda each: each.described_at):
            if not budget.allows(credit_sec=0.5):
                return
            if person.mouth_due_at is not None and view.stamp >= person.mouth_due_at:
                person.mouth_due_at, person.mouth_seen_at = None, view.stamp
                bust = self._sight.describer.embed(view, person.bust)
                self._fresh_cues[person.id] = self._sight.describer.mouth(bust) | {"hand rose": 1.0}
            elif view.stamp - person.described_at >= (1.5 * period if is_busy else period - 0.04):
                person.described_at = view.stamp
                vector = self._sight.describer.embed(view, person.upper_body)
                if person.has_body:
                    person.cues = self._sight.describer.posture(vector)
                    self._fresh_cues[person.id] = person.cues | self._sight.describer.mouth(vector)
                self._name_what_is_used(person, vector)
                yield Appearance(person.id, view.stamp, SIGLIP.id, vector)

    def _name_what_is_used(self, person: Person, vector: Vector) -> None:
        things = [thing for thing in self._things.known if thing.in_scene]
        if seat := seat_of(person, things):
            seat.naming.hear_opinion(self._sight.describer.seat_logits(vector))
        held = [
            thing for thing in things if hold_confidence(person, thing) and thing.seen_at >= thing.looked_at
        ]
        if held:
            max(held, key=lambda thing: thing.naming.real).naming.hear_opinion(
                self._sight.describer.held_logits(vector)
            )

    def _scene(self, view: View, covered: bool, appearances: tuple[Appearance, ...]) -> Scene:
        height, width = view.frame.image.shape[:2]
        if covered:
            return Scene(self._camera, self._run, view.stamp, width, height, self._labels, covered=True)
        bounds, undo = view.bounds, self._history.pose.inverse()
        x, y = bounds.moved(*undo).centre
        things = [thing for thing in self._things.known if thing.id]
        return Scene(
            self._camera,
            self._run,
            view.stamp,
            width,
            height,
            self._labels,
            offset=(round(x / bounds.width - 0.5, 4), round(y / bounds.height - 0.5, 4)),
            persons=tuple(self._person_track(person, view) for person in self._persons.known),
            things=tuple(_thing_track(thing, view) for thing in things),
            relations=tuple(relate(self._persons.present, [thing for thing in things if thing.in_scene])),
            appearances=appearances,
        )

    def _person_track(self, person: Person, view: View) -> PersonTrack:
        return PersonTrack(
            Entity(person.id, PERSON, confidence=round(person.confidence, 2)),
            person.rect.as_fractions(view.bounds),
            person.present,
            person.since,
            person.has_body,
            tuple(hand.as_fractions(view.bounds) for hand in person.hands),
            self._fresh_cues.get(person.id, {}),
        )


def _thing_track(thing: Thing, view: View) -> ThingTrack:
    return ThingTrack(
        thing.naming.entity(thing.id),
        thing.rect.as_fractions(view.bounds),
        thing.condition,
        thing.since,
        thing.naming.traits,
        thing.witnessed,
        thing.handler,
        thing.cues,
        thing.changed_at,
    )
