"""Turns a scenario into scenes, at irregular times and from a shaking camera."""

from collections.abc import Iterator, Sequence
from random import Random

from ns_reasoner_ros.learned.videoqa.training.examples import Episode
from ns_reasoner_ros.learned.videoqa.training.simulator.scenario import Act, Scenario, random_scenario
from ns_reasoner_ros.learned.videoqa.training.simulator.tracks import Noise, NoisyPerson, NoisyThing
from ns_reasoner_ros.perception.scene import Condition, Relation, Scene
from ns_reasoner_ros.world.facts import PERSON

_HEIGHT = 360


def simulate(seed: str, duration_sec: float = 25.0, extra_acts: Sequence[Act] = ()) -> Episode:
    """The episode that a seed gives, with `extra_acts` mixed in with the usual ones."""
    random = Random(seed)
    scenario = random_scenario(random, duration_sec, extra_acts)
    facts = [fact for actor in scenario.actors for fact in actor.facts]
    return Episode(list(_scenes_of(scenario, Noise.drawn(random))), facts)


def _scenes_of(scenario: Scenario, noise: Noise) -> Iterator[Scene]:
    random, frame = noise.random, scenario.frame
    persons = [NoisyPerson(actor, noise, frame) for actor in scenario.actors]
    things = [NoisyThing(thing, noise, frame) for thing in scenario.things]
    labels = frozenset({PERSON, *(thing.label for thing in scenario.things)})
    now, glance_at, offset = 0.0, 0.0, (0.0, 0.0)
    while now < scenario.duration_sec:
        if glancing := now >= glance_at - 1e-3:
            glance_at = now + noise.glance_period_sec
        for person in persons:
            person.update(now, glancing=glancing)
        in_sight = [person for person in persons if person.present and not person.is_hidden]
        for thing in things:
            thing.update(now, persons, glancing=glancing)
        across, down = (0.9 * shift + random.gauss(0, noise.shake) for shift in offset)
        offset = across, down
        yield Scene(
            "simulator",
            "",
            round(now, 3),
            round(_HEIGHT * frame.right),
            _HEIGHT,
            labels,
            # Some of the shake is not measured, and so stays in the boxes.
            offset=(0.8 * offset[0], 0.8 * offset[1]),
            persons=tuple(person.track(offset) for person in persons if person.confidence),
            things=tuple(thing.track(offset) for thing in things if thing.condition),
            changes=tuple(change for thing in things for change in thing.take_changes()),
            relations=tuple(found for person in in_sight for found in _relations_by_rule(person, things)),
        )
        now += noise.frame_period_sec * random.choices((1, 2, 4), (20, 3, 1))[0]


def _relations_by_rule(person: NoisyPerson, things: Sequence[NoisyThing]) -> Iterator[Relation]:
    """A short form of the scene parser's rules, to compare with. The networks never see these."""
    name = person.actor.id
    for thing in things:
        is_at_hand = any(hand.gap(thing.rect) == 0 for hand in person.hands)
        if thing.condition is Condition.LOOSE and thing.handler == name:
            for predicate in ("holding", "touching"):
                yield Relation(name, predicate, thing.truth.id, thing.witnessed)
        elif thing.condition in (Condition.AT_REST, Condition.HIDDEN) and is_at_hand:
            yield Relation(name, "touching", thing.truth.id, 0.4)
