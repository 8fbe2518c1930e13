"""What truly happens: actors move between key poses, and things rest or are held. Units are image heights."""

from bisect import bisect_right
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.world.facts import Fact, FactKind

FOREVER = 1e9

# Width and height as shares of the standing height.
_SHAPES = {"upright": (0.32, 1.0), "bending": (0.48, 0.72), "sitting": (0.48, 0.7), "lying": (0.9, 0.36)}


class Pose(NamedTuple):
    """Where an actor's box and hand are."""

    x: float
    floor: float
    width: float
    height: float
    hand_x: float
    hand_y: float


class TrueChange(NamedTuple):
    """What changed the pixels of a place. From `at` on, they stay as they are."""

    verb: str
    actor: str
    start: float
    at: float
    place: Rect


@dataclass
class Thing:
    """A thing as it truly is, with where it has been."""

    id: str
    label: str
    traits: frozenset[str]
    places: list[tuple[float, "Rect | Actor"]]
    """From each time on, where it rests or who holds it."""
    changes: list[TrueChange] = field(default_factory=list)
    is_open: bool = False

    @property
    def home(self) -> Rect:
        """Where it last rested."""
        return next(place for _, place in reversed(self.places) if isinstance(place, Rect))

    @property
    def is_resting(self) -> bool:
        return isinstance(self.places[-1][1], Rect)

    def at(self, time: float) -> tuple[Rect, "Actor | None", float]:
        """Its box, its holder, and when it was last taken or put down."""
        since, place = next(entry for entry in reversed(self.places) if entry[0] <= time)
        if isinstance(place, Rect):
            return place, None, since
        hand, home = place.hand(time), self.home
        x, y = hand.centre
        return Rect.around(x, y + 0.2 * home.height, home.width, home.height), place, since


@dataclass
class Actor:
    """A simulated person. Each act adds key poses after the last, and notes the facts that it makes true."""

    id: str
    random: Random
    stature: float
    has_body: bool
    poses: list[Pose]
    arm_share: float = 0.0
    """With no body in view, how much of the arm is boxed with the hand."""
    times: list[float] = field(default_factory=lambda: [0.0])
    postures: list[tuple[float, str]] = field(default_factory=lambda: [(0.0, "upright")])
    facts: list[Fact] = field(default_factory=list)
    held: Thing | None = None
    seat: Thing | None = None
    _held_since: float = 0.0
    _seated_since: float = 0.0

    @property
    def now(self) -> float:
        return self.times[-1]

    @property
    def pose(self) -> Pose:
        return self.poses[-1]

    def pose_at(self, time: float) -> Pose:
        index = bisect_right(self.times, time)
        if index == len(self.times):
            return self.pose
        share = (time - self.times[index - 1]) / (self.times[index] - self.times[index - 1])
        before, after = self.poses[index - 1], self.poses[index]
        return Pose(*(a + (b - a) * share for a, b in zip(before, after, strict=True)))

    def posture_at(self, time: float) -> str:
        return next(posture for since, posture in reversed(self.postures) if since <= time)

    def hand(self, time: float) -> Rect:
        pose = self.pose_at(time)
        return Rect.around(pose.hand_x, pose.hand_y, 0.1 * self.stature, 0.1 * self.stature)

    def body(self, time: float) -> Rect:
        pose, hand = self.pose_at(time), self.hand(time)
        if not self.has_body:
            arm = (pose.x - pose.hand_x, pose.floor - pose.hand_y)  # To where the hand comes in from.
            return hand.joined(hand.moved(*(self.arm_share * length for length in arm)))
        trunk = Rect(pose.x - pose.width / 2, pose.floor - pose.height, pose.x + pose.width / 2, pose.floor)
        return trunk.joined(hand)

    def move(self, seconds: float, **changes: float) -> None:
        self.times.append(self.now + seconds)
        self.poses.append(self.pose._replace(**changes))

    def note(self, kind: FactKind, word: str, thing: Thing | None, start: float) -> None:
        name = f"{self.id}-{len(self.facts)}"
        self.facts.append(Fact(name, kind, self.id, word, thing.id if thing else None, {}, start, self.now))

    def wait(self) -> None:
        sway = self.random.gauss(0, 0.015 * self.stature)
        self.move(self.random.uniform(0.5, 3.0), x=self.pose.x + sway, hand_x=self.pose.hand_x + sway)

    def gesture(self) -> None:
        for _ in range(self.random.randint(1, 3)):
            self._bring_hand_in(self.random.uniform(0.4, 1.2))

    def walk_to(self, x: float, floor: float) -> None:
        self.stand_up()
        start, pose = self.now, self.pose
        across, down = x - pose.x, floor - pose.floor
        distance = (across**2 + 4 * down**2) ** 0.5 / self.stature
        seconds = 0.3 + distance / self.random.uniform(0.2, 0.55)
        self.move(seconds, x=x, floor=floor, hand_x=pose.hand_x + across, hand_y=pose.hand_y + down)
        if self.has_body and distance > 0.25:
            self.note(FactKind.ACTION, "walk", None, start)

    def touch(self, thing: Thing) -> None:
        self._reach(thing.home)
        start = self.now
        self.move(self.random.uniform(0.3, 2.0))
        self.note(FactKind.RELATION, "touching", thing, start)
        self._withdraw()

    def take(self, thing: Thing) -> None:
        self._reach(thing.home)
        start = self.now - 0.3
        self.move(self.random.uniform(0.1, 0.6))
        self.held, self._held_since = thing, self.now
        thing.places.append((self.now, self))
        thing.changes.append(TrueChange("take", self.id, start, self.now, thing.home))
        self.move(0.5, hand_y=self.pose.hand_y - 0.06 * self.stature)
        self.note(FactKind.ACTION, "take", thing, start)
        self._withdraw()

    def put_down(self, place: Rect) -> None:
        self._reach(place)
        start, thing = self.now - 0.6, self.held
        if thing:
            thing.places.append((self.now, place))
            thing.changes.append(TrueChange("put down", self.id, start, self.now, place))
        self._let_go()
        self.move(self.random.uniform(0.1, 0.5))
        self.note(FactKind.ACTION, "put down", thing, start)
        self._withdraw()

    def push(self, thing: Thing) -> None:
        self._reach(thing.home)
        way = self.random.choice((-1, 1)) * self.random.uniform(0.5, 1.5) * thing.home.size
        self._work_on(thing, "move", way)

    def swing(self, thing: Thing) -> None:
        self._reach(thing.home)
        thing.is_open = not thing.is_open
        way = self.random.uniform(-0.2, 0.2) * self.stature
        self._work_on(thing, "open" if thing.is_open else "close", way)

    def settle_on(self, seat: Thing, posture: str) -> None:
        x = seat.home.centre[0] + self.random.uniform(-0.2, 0.2) * seat.home.width
        self.walk_to(x, seat.home.bottom + 0.03 * self.stature)
        start = self.now
        self._adopt(posture, self.random.uniform(0.9, 2.2))
        self.note(FactKind.ACTION, "sit down" if posture == "sitting" else "lie down", None, start)
        self.seat, self._seated_since = seat, self.now - 0.3
        self.wait()
        self.wait()

    def stand_up(self) -> None:
        if self.seat:
            self._leave_seat()
            start = self.now
            self._adopt("upright", self.random.uniform(0.9, 2.2))
            self.note(FactKind.ACTION, "stand up", None, start)

    def finish(self, time: float) -> None:
        self.move(max(time - self.now, 0.1))
        self._let_go()
        self._leave_seat()

    def _work_on(self, thing: Thing, verb: str, way: float) -> None:
        start = self.now
        self.move(self.random.uniform(0.6, 1.8), hand_x=self.pose.hand_x + way)
        if verb == "move":
            thing.places.append((self.now, thing.home.moved(way, 0)))
        thing.changes.append(TrueChange(verb, self.id, start, self.now, thing.home))
        self.note(FactKind.ACTION, verb, thing, start)
        self.note(FactKind.RELATION, "touching", thing, start)
        self._withdraw()

    def _let_go(self) -> None:
        for word in ("holding", "touching") if self.held else ():
            self.note(FactKind.RELATION, word, self.held, self._held_since)
        self.held = None

    def _leave_seat(self) -> None:
        if self.seat:
            self.note(FactKind.RELATION, f"{self.postures[-1][1]} on", self.seat, self._seated_since)
        self.seat = None

    def _adopt(self, posture: str, seconds: float) -> None:
        width, height = (share * self.stature * self.random.uniform(0.88, 1.12) for share in _SHAPES[posture])
        self.postures.append((self.now + seconds / 2, posture))
        self.move(seconds, width=width, height=height, hand_y=self.pose.floor - 0.5 * height)

    def _reach(self, place: Rect) -> None:
        x, y = place.centre
        if self.has_body and abs(x - self.pose.x) > 0.45 * self.stature:
            side = 1 if self.pose.x > x else -1
            self.walk_to(x + side * self.random.uniform(0.1, 0.4) * self.stature, self.pose.floor)
        if self.has_body and not self.seat and self.pose.floor - y < 0.3 * self.stature:
            self._adopt("bending", self.random.uniform(0.5, 1.0))
        self.move(self.random.uniform(0.5, 1.3), hand_x=x, hand_y=y - 0.2 * place.height)

    def _withdraw(self) -> None:
        if self.postures[-1][1] == "bending":
            self._adopt("upright", self.random.uniform(0.5, 1.0))
        self._bring_hand_in(self.random.uniform(0.5, 1.4))

    def _bring_hand_in(self, seconds: float) -> None:
        """A hand with no body goes out of the picture as often as it hovers in it."""
        pose, uniform = self.pose, self.random.uniform
        if self.has_body:
            x, y = pose.x + uniform(-0.6, 0.6) * pose.width, pose.floor - uniform(0.42, 0.85) * pose.height
        elif self.random.random() < 0.55:
            x, y = pose.x, pose.floor
        else:
            x, y = pose.hand_x + uniform(-0.3, 0.3), uniform(0.15, 0.6)
        self.move(seconds, hand_x=x, hand_y=y)
