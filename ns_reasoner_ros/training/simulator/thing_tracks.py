"""A prop as the scene parser reports one: hidden by passers-by, lost in the hand, and explained late."""

from collections.abc import Sequence

from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import Change, Condition
from ns_reasoner_ros.training.simulator.noise import Noise, displaced
from ns_reasoner_ros.training.simulator.person_tracks import NoisyPerson
from ns_reasoner_ros.training.simulator.stage import Prop


class NoisyThing:
    def __init__(self, prop: Prop, noise: Noise, frame: Rect) -> None:
        self.prop, self._noise, self._frame = prop, noise, frame
        random = noise.random
        self.is_portable = "fixed" not in prop.traits
        self.is_faint = noise.happens(0.35)
        self.confidence = random.uniform(0.3, 0.8) if self.is_faint else random.uniform(0.6, 0.98)
        self._recall_at_rest = random.choice((0.0, 0.05, 0.5)) if self.is_faint else 0.9
        self._recall_in_hand = random.uniform(0.1, 0.9)
        self.condition: Condition | None = None
        """None until it has been noticed."""
        self.rect = self._error = Rect(0, 0, 0, 0)
        self.since = self.witnessed = self._seen_at = self._touched_at = self._covered_at = 0.0
        self.handler = ""
        self._is_drifting = False
        self._changes: list[Change] = []
        self._settle_sec = random.uniform(0.4, 2.0)

    def update(self, now: float, persons: Sequence[NoisyPerson], *, detecting: bool) -> None:
        noise, (true, holder, moved_at) = self._noise, self.prop.at(now)
        recall = (
            self._recall_in_hand if holder else self._recall_at_rest * (0.4 if self._covered(persons) else 1)
        )
        is_found = detecting and true.share_in(self._frame) > 0.5 and noise.happens(recall)
        if is_found:
            self._seen_at, self._error = now, noise.error(true, 2.0 if holder else 1.0)
            self._is_drifting = holder is not None and noise.happens(0.2)
        seen = displaced(true, self._error)
        if self.condition is Condition.OUT_OF_VIEW:
            if noise.happens(0.1):
                self._become(Condition.HIDDEN, now)
        elif self.condition is Condition.AT_REST and noise.happens(0.3 * noise.shake):
            self._become(noise.random.choice((Condition.HIDDEN, Condition.OUT_OF_VIEW)), now)
        elif self.condition in (None, Condition.GONE):
            if is_found:
                self.rect = seen
                self._notice(now, has_lain_there=not holder and now - moved_at > 5.0)
        elif self.condition is Condition.LOOSE:
            self.rect = self.rect if self._is_drifting else seen
            self._while_loose(now, persons, holder is not None, moved_at)
        else:
            has_moved = holder is not None or true.iou(self.rect) < 0.2
            self._while_resting(now, persons, seen if is_found else None, has_moved)
        if self._covered(persons):
            self._covered_at = now
        self._note_contact(now, persons)

    def take_changes(self) -> list[Change]:
        changes, self._changes = self._changes, []
        return changes

    def _notice(self, now: float, *, has_lain_there: bool) -> None:
        """A faint thing is reported only after several looks, by when it may be known to rest."""
        if has_lain_there and now > 1.0 and self._noise.happens(0.5):
            self._become(Condition.AT_REST, max(now - 3.0, 0.0))
        else:
            self._become(Condition.LOOSE, now)

    def _while_loose(
        self, now: float, persons: Sequence[NoisyPerson], is_held: bool, moved_at: float
    ) -> None:
        is_covered = self.is_portable and self._covered(persons)
        still_sec = now - max(moved_at, self.since)
        if (
            not is_held
            and self._seen_at >= moved_at
            and still_sec > (self._settle_sec if is_covered else 0.3)
        ):
            was_moved = now - moved_at < 5.0
            mistaken = is_covered and self.is_faint and self._noise.happens(0.3)
            since = moved_at + self._noise.random.uniform(0, 0.8) if was_moved else self.since
            self._become(Condition.AT_REST, min(since, now), self._certainty() * (was_moved or mistaken))
        elif is_held and self.is_faint and still_sec > 2.0 and self._noise.happens(0.01):
            self._become(Condition.AT_REST, now - 2.0)  # Held so still that it seems to rest.
        elif self.rect.share_in(self._frame) < 0.3:
            self._become(Condition.GONE, now)
        elif now - self._seen_at > (3.0 if is_covered else 1.8):
            self._become(Condition.GONE, self._seen_at)

    def _while_resting(
        self, now: float, persons: Sequence[NoisyPerson], found: Rect | None, has_moved: bool
    ) -> None:
        is_covered, is_hidden = self._covered(persons), self.condition is Condition.HIDDEN
        if not is_hidden:
            if has_moved or (is_covered and self._noise.happens(0.3)):
                self._become(Condition.HIDDEN, now)
        elif has_moved and found:
            self.rect = found
            self._become(Condition.LOOSE, self.since, self._certainty())
        elif has_moved and now - max(self._covered_at, self.since) > 0.5 and self._noise.happens(0.4):
            self._become(Condition.GONE, self.since, self._certainty())
        elif not has_moved and is_covered and self.is_faint and self._noise.happens(0.03):
            # It is lost behind the person, or confused with something on them.
            mistake = self._noise.random.choice((Condition.GONE, Condition.LOOSE))
            self._become(mistake, self.since, self.is_portable * self._noise.random.choice((0, 0.25, 0.75)))
        elif not has_moved and not is_covered:
            self._become(Condition.AT_REST, now)

    def _note_contact(self, now: float, persons: Sequence[NoisyPerson]) -> None:
        near = [each for each in persons if self.rect.gap(each.rect) < 0.25 * each.rect.size]
        if near and self.condition is not Condition.GONE:
            nearest = min(near, key=lambda each: self.rect.distance(each.rect))
            self.handler, self._touched_at = nearest.actor.id, now
        elif self.condition is Condition.AT_REST and now - self._touched_at > 1.0:
            self.handler = ""

    def _covered(self, persons: Sequence[NoisyPerson]) -> bool:
        return any(self.rect.share_in(each.rect) > 0.25 for each in persons)

    def _certainty(self) -> float:
        return self._noise.random.choice((0.75, 0.75, 0.25, 0.0) if self.is_faint else (1.0, 1.0, 1.0, 0.75))

    def _become(self, condition: Condition, since: float, witnessed: float = 0.0) -> None:
        if witnessed:
            came = condition is Condition.AT_REST
            start, end = (since - 0.6, since) if came else (since, since + 0.5)
            self._changes.append(
                Change("put down" if came else "take", self.prop.id, start, end, witnessed, self.handler)
            )
        self.condition, self.since, self.witnessed = condition, since, witnessed


class Ghost(NoisyThing):
    """A faint detection on someone's clothes, which follows them for a few seconds."""

    def __init__(self, prop: Prop, noise: Noise, frame: Rect, span: tuple[float, float]) -> None:
        super().__init__(prop, noise, frame)
        self.confidence = noise.random.uniform(0.15, 0.55)
        self._span = span
        self._spot = noise.random.uniform(0.1, 0.9), noise.random.uniform(0.1, 0.95)

    def update(self, now: float, persons: Sequence[NoisyPerson], *, detecting: bool) -> None:
        start, end = self._span
        if persons and start <= now < end and self.condition is not Condition.GONE:
            body, home, (across, down) = persons[0].rect, self.prop.home, self._spot
            x, y = body.left + across * body.width, body.top + down * body.height
            self.rect, self.handler = Rect.around(x, y, home.width, home.height), persons[0].actor.id
            if self.condition is None:
                self._become(Condition.LOOSE, now)
        elif self.condition is Condition.LOOSE:
            self._become(Condition.GONE, max(now - 2.0, self.since))
