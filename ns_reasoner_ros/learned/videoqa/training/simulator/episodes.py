"""Films a play: irregular frames from a shaking camera become scenes."""

from collections.abc import Iterator, Sequence
from random import Random

from ns_reasoner_ros.learned.videoqa.training.episode import Episode
from ns_reasoner_ros.learned.videoqa.training.simulator.noise import Noise
from ns_reasoner_ros.learned.videoqa.training.simulator.person_tracks import NoisyPerson
from ns_reasoner_ros.learned.videoqa.training.simulator.script import Act, Play, write_play
from ns_reasoner_ros.learned.videoqa.training.simulator.thing_tracks import NoisyThing
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import Condition, PersonTrack, Relation, Scene, ThingTrack
from ns_reasoner_ros.world.facts import PERSON, Box, Entity

_HEIGHT = 360


def simulate(seed: str, duration_sec: float = 25.0, extra_acts: Sequence[Act] = ()) -> Episode:
    random = Random(seed)
    play = write_play(random, duration_sec, extra_acts)
    facts = [fact for actor in play.actors for fact in actor.facts]
    return Episode(list(_film(play, Noise.drawn(random))), facts)


def _film(play: Play, noise: Noise) -> Iterator[Scene]:
    random, frame = noise.random, play.frame
    persons = [NoisyPerson(actor, noise, frame) for actor in play.actors]
    things = [NoisyThing(prop, noise, frame) for prop in play.props]
    labels = frozenset({PERSON, *(prop.label for prop in play.props)})
    now, glance_at, offset = 0.0, 0.0, (0.0, 0.0)
    while now < play.duration_sec:
        if glancing := now >= glance_at - 1e-3:
            glance_at = now + noise.glance_period_sec
        for person in persons:
            person.update(now, glancing=glancing)
        in_sight = [person for person in persons if person.present and not person.is_hidden]
        for thing in things:
            thing.update(now, persons, glancing=glancing)
        offset = (
            0.9 * offset[0] + random.gauss(0, noise.shake),
            0.9 * offset[1] + random.gauss(0, noise.shake),
        )
        yield Scene(
            "simulator",
            "",
            round(now, 3),
            round(_HEIGHT * frame.right),
            _HEIGHT,
            labels,
            # Some of the shake is not measured, and so stays in the boxes.
            offset=(0.8 * offset[0], 0.8 * offset[1]),
            persons=tuple(_person_track(each, frame, offset) for each in persons if each.confidence),
            things=tuple(_thing_tracks(things, frame, offset)),
            changes=tuple(change for thing in things for change in thing.take_changes()),
            relations=tuple(found for each in in_sight for found in _relations_by_rule(each, things)),
        )
        now += noise.frame_period_sec * random.choices((1, 2, 4), (20, 3, 1))[0]


def _box(rect: Rect, frame: Rect, offset: tuple[float, float]) -> Box:
    x, y = offset
    return rect.left / frame.right - x, rect.top - y, rect.right / frame.right - x, rect.bottom - y


def _person_track(person: NoisyPerson, frame: Rect, offset: tuple[float, float]) -> PersonTrack:
    return PersonTrack(
        Entity(person.actor.id, PERSON, confidence=person.confidence),
        _box(person.rect, frame, offset),
        person.present,
        person.since,
        person.has_body,
        tuple(_box(hand, frame, offset) for hand in person.hands),
        person.cues,
        tuple((x / frame.right - offset[0], y - offset[1], in_sight) for x, y, in_sight in person.joints),
        person.is_hidden,
    )


def _thing_tracks(
    things: Sequence[NoisyThing], frame: Rect, offset: tuple[float, float]
) -> Iterator[ThingTrack]:
    for thing in things:
        if thing.condition:
            entity = Entity(thing.prop.id, thing.prop.label, confidence=thing.confidence)
            box = _box(thing.rect if thing.is_portable else thing.rect.clipped(frame), frame, offset)
            yield ThingTrack(
                entity, box, thing.condition, thing.since, thing.prop.traits, thing.witnessed, thing.handler
            )


def _relations_by_rule(person: NoisyPerson, things: Sequence[NoisyThing]) -> Iterator[Relation]:
    """A short form of the scene parser's rules, to compare with. The networks never see these."""
    name = person.actor.id
    for thing in things:
        if thing.condition is Condition.LOOSE and thing.handler == name:
            for predicate in ("holding", "touching"):
                yield Relation(name, predicate, thing.prop.id, thing.witnessed)
        elif thing.condition in (Condition.AT_REST, Condition.HIDDEN) and any(
            hand.gap(thing.rect) == 0 for hand in person.hands
        ):
            yield Relation(name, "touching", thing.prop.id, 0.4)
