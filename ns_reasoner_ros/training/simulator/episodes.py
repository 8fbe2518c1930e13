"""Films a play: irregular frames from a shaking camera become scenes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import Condition, PersonTrack, Relation, Scene, ThingTrack
from ns_reasoner_ros.training.episode import Episode
from ns_reasoner_ros.training.simulator.noise import Noise
from ns_reasoner_ros.training.simulator.person_tracks import NoisyPerson
from ns_reasoner_ros.training.simulator.script import Act, Play, write_play
from ns_reasoner_ros.training.simulator.thing_tracks import Ghost, NoisyThing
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
    for number in range(random.randint(0, 3) if play.actors[0].has_body else 0):
        start, prop = random.uniform(0, play.duration_sec), replace(play.props[-1], id=f"ghost{number}")
        things.append(Ghost(prop, noise, frame, (start, start + random.uniform(2.5, 6.0))))
    labels = frozenset({PERSON, *(prop.label for prop in play.props)})
    now, detect_at, offset = 0.0, 0.0, (0.0, 0.0)
    while now < play.duration_sec:
        if detecting := now >= detect_at:
            detect_at = now + noise.detect_period_sec * random.uniform(0.7, 1.3)
        for person in persons:
            person.update(now, detecting=detecting)
        present = [person for person in persons if person.present]
        for thing in things:
            thing.update(now, present, detecting=detecting)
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
            relations=tuple(found for each in present for found in _relations_by_rule(each, things)),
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
        if thing.condition in (None, Condition.GONE, Condition.OUT_OF_VIEW):
            continue
        in_hand = any(hand.gap(thing.rect) < 0.1 * hand.size for hand in person.hands)
        if in_hand:
            was_disturbed = thing.is_portable and thing.condition is not Condition.AT_REST
            yield Relation(name, "touching", thing.prop.id, 0.85 if was_disturbed else 0.4)
        is_carried = thing.is_portable and thing.condition is Condition.LOOSE and thing.handler == name
        if is_carried and (thing.witnessed > 0.5 or in_hand or thing.rect.share_in(person.rect) > 0.5):
            yield Relation(name, "holding", thing.prop.id, 0.85 if thing.witnessed or in_hand else 0.6)
        if "seat" in thing.prop.traits and person.rect.share_in(thing.rect) > 0.25:
            for posture in ("sitting", "lying"):
                if (probability := person.posture.get(posture, 0.0)) > 0.5:
                    yield Relation(name, f"{posture} on", thing.prop.id, 0.9 * probability)
