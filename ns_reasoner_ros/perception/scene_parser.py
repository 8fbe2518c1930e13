"""All the pixel work: a frame goes in, and tracks, changes, relations and embeddings come out."""

from collections.abc import Iterator, Sequence
from statistics import median

from threadpoolctl import ThreadpoolController

from ns_reasoner_ros.inference.backend import load_backend
from ns_reasoner_ros.inference.settings import InferenceSettings
from ns_reasoner_ros.perception.recognition.sight import Sight, load_sight
from ns_reasoner_ros.perception.scene import FLOOR, LIGHT, LabelledBox, PersonTrack, Scene, ThingTrack
from ns_reasoner_ros.perception.settings import SceneSettings
from ns_reasoner_ros.perception.sideways import Sideways, UprightHead
from ns_reasoner_ros.perception.tracking.persons import Person
from ns_reasoner_ros.perception.tracking.steadying import Warp
from ns_reasoner_ros.perception.tracking.thing import Thing
from ns_reasoner_ros.perception.tracking.tracker import Tracker
from ns_reasoner_ros.perception.view import View
from ns_reasoner_ros.perception.vocabulary import vocabulary_of
from ns_reasoner_ros.sources.chooser import JUMP_BACK_SEC
from ns_reasoner_ros.sources.frame import Frame
from ns_reasoner_ros.world.facts import PERSON, UNNAMED, Entity

_OTHER_SIZE = 1.15


def load_scene_parser(
    inference: InferenceSettings, settings: SceneSettings, camera: str = "camera", run: str = ""
) -> "SceneParser":
    """A ready scene parser. Slow: it downloads, exports and builds whatever the model folder lacks."""
    vocabulary_of(settings)  # A mistake in it is reported before the long wait.
    return SceneParser(load_sight(load_backend(inference), inference, settings), settings, camera, run)


class SceneParser:
    """Turns one camera's frames into scenes."""

    def __init__(self, sight: Sight, settings: SceneSettings, camera: str = "camera", run: str = "") -> None:
        """`run` starts every id, so that two cameras, or two starts of one, never share an id."""
        self._sight, self.settings = sight, settings
        self.camera, self._first_run = camera, run
        self._upright_head = UprightHead(settings.upright_model)
        self._thread_pools = ThreadpoolController()
        self.reset()

    def reset(self) -> None:
        """Forget every frame so far, but keep the models."""
        self._restarts = 0
        self._start(self._first_run)

    def _start(self, run: str) -> None:
        self._run = run
        self._previous: View | None = None
        self._tracker = Tracker(self._sight, self.settings, f"{run}-" if run else "")
        self._sideways = Sideways(self._upright_head)
        self._sight.budget.reset()

    def set_labels(self, labels: Sequence[str]) -> None:
        """Change `scene.labels`. What is already tracked is named again."""
        settings = self.settings.model_copy(update={"labels": tuple(labels)})
        self._sight = load_sight(self._sight.backend, self._sight.inference, settings)
        self.settings = settings
        self._tracker.adopt(self._sight)

    def update(self, frame: Frame, boxes: Sequence[LabelledBox] | None = None) -> Scene | None:
        """None for a frame that is slightly out of order. A larger jump back starts a new run.

        `boxes` are an external detector's results for this very frame, if it has looked at it.
        """
        view, previous = View(frame, self._sight.backend.device), self._previous
        if previous and 0 <= previous.stamp - view.stamp < JUMP_BACK_SEC:
            return None
        if previous and (view.stamp < previous.stamp or _shape(view) != _shape(previous)):
            self._restarts += 1
            self._start(f"{self._first_run}r{self._restarts}")
        previous, self._previous = self._previous, view
        after_gap = bool(
            previous and (previous.is_blank or view.stamp - previous.stamp > self.settings.max_gap_sec)
        )
        # NumPy's matrices are small here, and its spinning threads would take a core from the networks.
        with self._thread_pools.limit(limits=1, user_api="blas"):
            self._tracker.update(view, boxes, after_gap=after_gap)
            if self.settings.find_up and not view.is_blank:
                self._sideways.update(self._sight.backend, view, self._tracker.persons.in_sight)
        return self._scene(view)

    def finish(self) -> Scene | None:
        """At the end of a recording: its last frame again, with all that was still waited for concluded."""
        if self._previous is None:
            return None
        with self._thread_pools.limit(limits=1, user_api="blas"):
            self._tracker.finish(self._previous.stamp)
        return self._scene(self._previous)

    def _scene(self, view: View) -> Scene:
        height, width = view.frame.image.shape[:2]
        tracker, things = self._tracker, self._tracker.things
        labels = frozenset((PERSON, UNNAMED, FLOOR, LIGHT, *self._sight.vocabulary.labels))
        head = (self.camera, self._run, view.stamp, width, height, labels)
        if view.is_blank:
            return Scene(*head, covered=True, sideways=self._sideways.is_plain, changes=tuple(things.changes))
        bounds, to_frame = view.bounds, tracker.steadier.to_frame
        x, y = tracker.steadier.from_first.then(to_frame).inverse().point(*bounds.centre)
        return Scene(
            *head,
            offset=(round(x / bounds.width - 0.5, 4), round(y / bounds.height - 0.5, 4)),
            persons=tuple(_person_track(person, view, to_frame) for person in tracker.persons.known),
            things=tuple(_thing_tracks(things.reported, view, to_frame)),
            relations=tracker.relations,
            appearances=(*tracker.person_embeddings, *things.take_appearances()),
            changes=tuple(things.changes),
            retracted=tuple(things.retracted),
            sideways=self._sideways.is_plain,
        )


def _shape(view: View) -> tuple[object, int]:
    return view.bounds, view.frame.turns


def _person_track(person: Person, view: View, to_frame: Warp) -> PersonTrack:
    bounds = view.bounds
    joints = person.joints if person.posed_at == view.stamp else ()
    points = ((*to_frame.point(x, y), sight) for x, y, sight in joints)
    return PersonTrack(
        Entity(person.id, PERSON, confidence=round(person.confidence, 2)),
        to_frame.rect(person.rect).as_fractions(bounds),
        person.present,
        person.since,
        person.has_body,
        tuple(to_frame.rect(hand).as_fractions(bounds) for hand in person.hands),
        person.cues_at(view.stamp),
        tuple((x / bounds.width, y / bounds.height, sight) for x, y, sight in points),
        person.is_hidden,
    )


def _thing_tracks(things: Sequence[Thing], view: View, to_frame: Warp) -> Iterator[ThingTrack]:
    """A picture has no scale, so a thing is small or large only beside others of its kind."""
    sizes: dict[str, list[float]] = {}
    for thing in things:
        if thing.home and thing.naming.real >= 0.5:
            sizes.setdefault(thing.naming.label, []).append(thing.home.size)
    for thing in things:
        peers = sizes.get(thing.naming.label)
        ratio = thing.home.size / median(peers) if thing.home and peers else 1.0
        size = "large" if ratio > _OTHER_SIZE else "small" if ratio < 1 / _OTHER_SIZE else "medium"
        yield ThingTrack(
            thing.naming.entity(thing.id, {"color": thing.colour, "size": size}),
            to_frame.rect(thing.rect).as_fractions(view.bounds),
            thing.condition,
            thing.since,
            thing.naming.traits,
            thing.witnessed,
            thing.handler,
            thing.cues,
            thing.present_since,
        )
