"""Furnishes a room or a tabletop at random, and decides what is done in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from ns_reasoner_ros.learned.videoqa.training.simulator.actors import FOREVER, Actor, Pose, Thing
from ns_reasoner_ros.perception.rect import Rect

VERBS = ("take", "put down", "move", "open", "close", "walk", "sit down", "stand up", "lie down")
PREDICATES = ("holding", "touching", "sitting on", "lying on")

Act = Callable[[Actor], None]

_ACTS = {
    "wait": 2,
    "gesture": 2,
    "walk": 1.2,
    "handle": 3.5,
    "touch": 1,
    "push": 0.6,
    "swing": 2.5,
    "sit": 1.8,
}
"""How often each is chosen."""

_PORTABLE = {
    "cup": "drink",
    "bottle": "drink",
    "apple": "food",
    "box": "container opens",
    "book": "opens",
    "bowl": "container",
    "plate": "surface",
    "phone": "",
    "towel": "",
}
# Traits, then width and height in statures.
_FURNITURE = {
    "table": ("fixed surface", 0.7, 0.45),
    "chair": ("fixed seat", 0.32, 0.52),
    "sofa": ("fixed surface seat", 1.1, 0.5),
    "cabinet": ("fixed container opens", 0.45, 0.9),
    "door": ("fixed opens", 0.5, 1.15),
    "lamp": ("fixed", 0.15, 0.8),
}


@dataclass(frozen=True)
class Scenario:
    """Who and what is in the picture, with all that they do."""

    frame: Rect
    actors: list[Actor]
    things: list[Thing]
    duration_sec: float


def random_scenario(random: Random, duration_sec: float, extra_acts: Sequence[Act] = ()) -> Scenario:
    """A random room or tabletop, in which `extra_acts` are mixed in with the usual ones."""
    frame = Rect(0, 0, random.choice((4 / 3, 16 / 9, 16 / 9, 9 / 16)), 1)
    has_body = bool(extra_acts) or random.random() < 0.7
    stature = random.uniform(0.5, 1.6) if has_body else random.uniform(1.5, 3.5)
    floor = random.uniform(0.03, 0.3) + stature
    things = _furniture(random, frame, stature, floor, has_body)
    for label in random.choices(list(_PORTABLE), k=random.randint(1, 8 if has_body else 4)):
        size = random.uniform(0.05, 0.24) * stature
        shape = Rect.around(0, 0, size * random.uniform(0.3, 1.3), size)
        place = _free_place(random, frame, shape, stature, floor, has_body)
        traits = frozenset(_PORTABLE[label].split())
        things.append(Thing(f"thing{len(things)}", label, traits, [(-FOREVER, place)]))

    for thing in things:
        thing.is_open = random.random() < 0.4

    main = _actor("person1", random, frame, stature, floor, has_body)
    actors = [main]
    while main.now < duration_sec:
        if extra_acts and random.random() < 0.4:
            random.choice(extra_acts)(main)
            main.wait()
        else:
            _act(main, things, frame, floor)
    if has_body and not extra_acts and random.random() < 0.15:
        actors.append(bystander := _actor("person2", random, frame, 0.85 * stature, floor - 0.05, True))
        while bystander.now < main.now:
            _act(bystander, [], frame, floor - 0.05)
    for actor in actors:
        actor.finish(main.now + 2.0 if actor is main else main.now)
    return Scenario(frame, actors, things, main.now)


def _furniture(random: Random, frame: Rect, stature: float, floor: float, has_body: bool) -> list[Thing]:
    if not has_body:
        table = Rect(0, random.uniform(0.0, 0.5), frame.right, 1)
        things = [Thing("thing0", "table", frozenset({"fixed", "surface"}), [(-FOREVER, table)])]
        front = Rect.around(random.uniform(0.3, 0.7) * frame.right, random.uniform(0.4, 0.8), 0.5, 0.3)
        drawer = Thing("drawer", "drawer", frozenset({"fixed", "container", "opens"}), [(-FOREVER, front)])
        return things[: random.randint(0, 1)] + [drawer] * random.randint(0, 1)
    things = []
    for label in random.sample(list(_FURNITURE), random.randint(1, 4)):
        traits, width, height = _FURNITURE[label]
        x, bottom = random.uniform(0.1, 0.9) * frame.right, floor - random.uniform(0, 0.15) * stature
        place = Rect.around(x, bottom - height * stature / 2, width * stature, height * stature)
        things.append(Thing(f"thing{len(things)}", label, frozenset(traits.split()), [(-FOREVER, place)]))
    return things


def _free_place(
    random: Random, frame: Rect, shape: Rect, stature: float, floor: float, has_body: bool
) -> Rect:
    y = min(floor - random.uniform(0.05, 0.8) * stature, 0.92) if has_body else random.uniform(0.35, 0.8)
    return Rect.around(random.uniform(0.1, 0.9) * frame.right, y, shape.width, shape.height)


def _actor(name: str, random: Random, frame: Rect, stature: float, floor: float, has_body: bool) -> Actor:
    if has_body:
        x = random.uniform(-0.1, 1.1) * frame.right
        pose = Pose(x, floor, random.uniform(0.26, 0.42) * stature, stature, x, floor - 0.5 * stature)
    else:
        x, y = random.choice(((-0.4, 0.4), (frame.right + 0.4, 0.4), (frame.right / 2, -0.4), (0.6, 1.4)))
        pose = Pose(x, y, 0, 0, x, y)
    return Actor(name, random, stature, has_body, [pose], random.choice((0.0, 0.3, 0.7)))


def _act(actor: Actor, things: Sequence[Thing], frame: Rect, floor: float) -> None:
    random = actor.random
    within_reach = [thing for thing in things if thing.is_resting]
    portable = [thing for thing in within_reach if "fixed" not in thing.traits][:3]  # The rest are clutter.
    seats = [thing for thing in things if "seat" in thing.traits]
    fixtures = [thing for thing in things if {"fixed", "opens"} <= thing.traits]
    kind = random.choices(list(_ACTS), list(_ACTS.values()))[0]
    if kind == "gesture":
        actor.gesture()
    elif kind == "walk" and actor.has_body:
        depth = random.uniform(-0.08, 0.08) * actor.stature
        actor.walk_to(random.uniform(-0.15, 1.15) * frame.right, floor + depth)
    elif kind == "handle" and actor.held:
        actor.put_down(_free_place(random, frame, actor.held.home, actor.stature, floor, actor.has_body))
        actor.wait()
    elif kind == "handle" and portable:
        actor.take(random.choice(portable))
        actor.wait()
    elif kind == "touch" and within_reach and not actor.held:
        actor.touch(random.choice(within_reach))
    elif kind == "push" and portable and not actor.held:
        actor.push(random.choice(portable))
    elif kind == "swing" and fixtures and not actor.held and not actor.seat:
        actor.swing(random.choice(fixtures))
    elif kind == "sit" and actor.seat:
        actor.stand_up()
    elif kind == "sit" and seats:
        seat = random.choice(seats)
        actor.settle_on(seat, "lying" if seat.label == "sofa" and random.random() < 0.5 else "sitting")
    else:
        actor.wait()
