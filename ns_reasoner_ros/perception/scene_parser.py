"""All the pixel work: a frame goes in, and tracks, relations and embeddings come out."""

from collections.abc import Iterator

from ns_reasoner_ros.inference.backend import load_backend
from ns_reasoner_ros.inference.catalog import SIGLIP
from ns_reasoner_ros.inference.engine import Device
from ns_reasoner_ros.inference.phrases import AppearancePhrases, DetectorPhrases
from ns_reasoner_ros.inference.settings import InferenceSettings
from ns_reasoner_ros.perception.attention import Attention
from ns_reasoner_ros.perception.describer import Describer
from ns_reasoner_ros.perception.detector import Detector
from ns_reasoner_ros.perception.history import History
from ns_reasoner_ros.perception.motion import CameraMotion, Shift
from ns_reasoner_ros.perception.mouth import mouth_cues
from ns_reasoner_ros.perception.persons import Person, PersonTracker
from ns_reasoner_ros.perception.relations import relate, seat_of
from ns_reasoner_ros.perception.scene import Condition, PersonTrack, Scene, ThingTrack
from ns_reasoner_ros.perception.settings import SceneSettings
from ns_reasoner_ros.perception.thing import Thing
from ns_reasoner_ros.perception.things import ThingTracker
from ns_reasoner_ros.perception.view import View
from ns_reasoner_ros.perception.vocabulary import Vocabulary, load_vocabulary
from ns_reasoner_ros.sources.frame import Frame
from ns_reasoner_ros.world.facts import PERSON, Appearance, Entity

_JUMP_BACK_SEC = 1.0
_MAX_OPINIONS = 3
_OPINION_PERIOD_SEC = 2.0


def load_scene_parser(
    inference: InferenceSettings, settings: SceneSettings, camera: str = "camera", run: str = ""
) -> "SceneParser":
    """Slow: it downloads, exports and builds whatever the model folder lacks."""
    vocabulary = load_vocabulary(settings.vocabulary)
    backend = load_backend(inference)
    detector = Detector(backend, DetectorPhrases(inference), vocabulary, settings)
    describer = Describer(backend, AppearancePhrases(inference), vocabulary)
    return SceneParser(backend.device, detector, describer, vocabulary, settings, camera, run)


class SceneParser:
    def __init__(
        self,
        device: Device,
        detector: Detector,
        describer: Describer,
        vocabulary: Vocabulary,
        settings: SceneSettings,
        camera: str = "camera",
        run: str = "",
    ) -> None:
        """`run` starts every id, so that two cameras, or two starts of one, never share an id."""
        self._device, self._detector, self._describer = device, detector, describer
        self._vocabulary, self._settings = vocabulary, settings
        self._labels = frozenset((PERSON, *vocabulary.labels))
        self._camera, self._first_run = camera, run
        self.reset()

    def reset(self) -> None:
        """Forget every frame so far, but keep the models."""
        self._restarts = 0
        self._start(self._first_run)

    def update(self, frame: Frame) -> Scene | None:
        """None for a frame that is slightly out of order. A larger jump back starts a new run."""
        view, previous = View(frame, self._device), self._previous
        if previous and 0 <= previous.stamp - view.stamp < _JUMP_BACK_SEC:
            return None
        if previous and (view.stamp < previous.stamp or view.bounds != previous.bounds):
            self._restarts += 1
            self._start(f"{self._first_run}r{self._restarts}")
        covered = view.is_blank
        appearances = () if covered else self._observe(view)
        self._previous = view
        return self._scene(view, covered, appearances)

    def _start(self, run: str) -> None:
        prefix = f"{run}-" if run else ""
        self._run = run
        self._previous: View | None = None
        self._last_clear: View | None = None
        self._history = History()
        self._camera_motion = CameraMotion()
        self._attention = Attention(self._settings)
        self._persons = PersonTracker(prefix, self._settings.forget_sec)
        self._things = ThingTracker(self._vocabulary, self._history, prefix, self._settings.forget_sec)
        self._fresh_cues: dict[str, dict[str, float]] = {}

    def _observe(self, view: View) -> tuple[Appearance, ...]:
        self._follow(view)
        self._fresh_cues = {}
        if glance := self._attention.choose(view, self._persons.present):
            look = self._detector.detect(view, glance.region, glance.effort)
            self._persons.update(view, look, self._history)
            self._history.note_persons([person.rect for person in self._persons.in_sight])
            self._things.update(view, look, self._persons.in_sight)
            for person in self._persons.in_sight:
                if person.seen_at == view.stamp:
                    self._fresh_cues[person.id] = mouth_cues(person, self._things.known)
        self._things.conclude(view, self._persons.in_sight)
        if glance:
            # The networks take turns, so that no one frame holds up those behind it for long.
            return ()
        self._describe_thing(view)
        return tuple(self._describe_persons(view))

    def _follow(self, view: View) -> None:
        earlier, self._last_clear = self._last_clear, view
        shift = self._camera_motion.update(view.gray, [person.rect for person in self._persons.present])
        if earlier:
            interrupted = (
                earlier is not self._previous or view.stamp - earlier.stamp > self._settings.max_gap_sec
            )
            if interrupted or shift is None:
                self._history.clear()
                self._persons.lose_all()
                self._things.lose_sight(earlier.stamp, turned_away=shift is None)
            self._persons.follow(earlier.gray, view, shift or Shift())
            self._things.follow(earlier.gray, view, shift or Shift())
        self._history.add(view, shift or Shift(), [person.rect for person in self._persons.in_sight])

    def _describe_persons(self, view: View) -> Iterator[Appearance]:
        for person in self._persons.in_sight:
            if view.stamp - person.described_at >= self._settings.appearance_period_sec - 0.04:
                person.described_at = view.stamp
                vector = self._describer.embed(view, person.upper_body)
                if person.has_body:
                    person.cues = self._describer.person_cues(vector)
                    self._fresh_cues.setdefault(person.id, {}).update(person.cues)
                yield Appearance(person.id, view.stamp, SIGLIP.id, vector)

    def _describe_thing(self, view: View) -> None:
        """Only things that take part in something are worth the time, and one a frame."""
        things = [thing for thing in self._things.known if thing.id and thing.in_scene]
        for thing in things:
            if thing.earlier_picture:
                self._compare_openness(thing, thing.earlier_picture, view)
                return
        seats = [seat_of(person, things) for person in self._persons.in_sight]
        due = [
            thing
            for thing in things
            if (
                thing in seats
                or (thing.portable and thing.handler and thing.condition is not Condition.AT_REST)
            )
            and view.stamp - thing.seen_at < self._settings.detect_period_sec
            and thing.naming.opinions < _MAX_OPINIONS
        ]
        if due and view.stamp - max(thing.named_at for thing in things) >= _OPINION_PERIOD_SEC:
            thing = max(due, key=lambda each: each.naming.real / (1 + each.naming.opinions))
            thing.named_at = view.stamp
            thing.naming.hear_opinion(
                self._describer.name_logits(self._describer.embed(view, thing.surroundings))
            )

    def _compare_openness(self, thing: Thing, earlier: View, view: View) -> None:
        thing.earlier_picture = None
        if "opens" in thing.naming.traits:
            for cue, picture, rect in (
                ("was open", earlier, earlier.bounds),
                ("open", view, thing.surroundings),
            ):
                thing.cues[cue] = self._describer.openness(
                    self._describer.embed(picture, rect), thing.naming.label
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
