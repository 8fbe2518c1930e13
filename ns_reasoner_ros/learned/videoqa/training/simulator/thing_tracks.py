"""A prop as the scene parser reports one: what was done to it is known once the person clears its place."""

from collections import deque
from collections.abc import Sequence

from ns_reasoner_ros.learned.videoqa.training.simulator.noise import Noise, displaced
from ns_reasoner_ros.learned.videoqa.training.simulator.person_tracks import NoisyPerson
from ns_reasoner_ros.learned.videoqa.training.simulator.stage import Deed, Prop
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import Change, Condition

_SETTLE_SEC = 0.3
_SHOWS_LATE = 0.25
"""The share of places that a shadow or a sleeve keeps stirring for some seconds."""
_UNSEEN_SEC = 20.0
_SEEN_IN_HAND = 0.8
_FALSE_CHANGES_A_GLANCE = 0.004
"""While someone covers its place."""


class NoisyThing:
    def __init__(self, prop: Prop, noise: Noise, frame: Rect) -> None:
        self.prop, self._noise, self._frame = prop, noise, frame
        random, home = noise.random, prop.at(0.0)[0]
        self.is_portable = "fixed" not in prop.traits
        is_faint = noise.happens(0.35 if self.is_portable else 0.1)
        self.confidence = random.uniform(0.1, 0.6) if is_faint else random.uniform(0.6, 0.99)
        is_detected = home.share_in(frame) > 0.3 and noise.happens(0.4 if is_faint else 0.95)
        self.condition = Condition.AT_REST if is_detected else None
        """None until it has been noticed."""
        self.rect = displaced(home, noise.error(home))
        self.since = self.witnessed = 0.0
        self.handler = ""
        # What is too small or too like its background goes unnoticed nearly every time.
        self._recall = 0.95 if noise.happens(noise.change_recall) else 0.15
        self._delay_sec = random.uniform(1.0, 4.0) if noise.happens(_SHOWS_LATE) else _SETTLE_SEC
        self._deeds = deque(prop.deeds)
        self._changes: list[Change] = []

    def update(self, now: float, persons: Sequence[NoisyPerson], *, glancing: bool) -> None:
        if not glancing:
            return
        in_sight = [each for each in persons if each.present and not each.is_hidden]
        while self._deeds and self._shows(self._deeds[0], now, in_sight):
            deed = self._deeds.popleft()
            if deed.place.share_in(self._frame) > 0.3 and self._noise.happens(self._recall):
                self._report(deed, now)
        holder = self.prop.at(now)[1]
        if self.condition is Condition.LOOSE:
            self._follow_hand(now, next(each for each in persons if each.actor.id == self.handler))
        elif (
            holder
            and any(it.actor is holder and it.is_posed for it in in_sight)
            and self._noise.happens(0.06)
        ):
            self.confidence = 0.99
            self._become(Condition.LOOSE, max(now - 1.2, self.since), _SEEN_IN_HAND, holder.id)
        elif self.is_portable and self.condition in (Condition.AT_REST, Condition.HIDDEN):
            self._note_cover(now, in_sight)

    def take_changes(self) -> list[Change]:
        changes, self._changes = self._changes, []
        return changes

    def _shows(self, deed: Deed, now: float, persons: Sequence[NoisyPerson]) -> bool:
        """A person's mask is smaller than their box, so a place within the box is sometimes clear."""
        if now < deed.at + self._delay_sec:
            return False
        if any(deed.place.share_in(each.actor.hand(now)) > 0.3 for each in persons):
            return self._noise.happens(0.2)
        return all(deed.place.share_in(each.rect) < 0.5 for each in persons) or self._noise.happens(0.35)

    def _report(self, deed: Deed, now: float) -> None:
        noise, uniform = self._noise, self._noise.random.uniform
        certainty = 0.97 if noise.happens(0.85) else 0.6
        handler = deed.actor if certainty > 0.9 or noise.happens(0.7) else ""
        start, end = deed.start + uniform(-0.3, 0.3), min(deed.at + uniform(0.0, 0.6), now)
        if deed.verb == "take":
            start = deed.at + uniform(-0.4, 0.2)
            end = min(start + uniform(0.1, 1.0), now)
            self._become(Condition.LOOSE if handler else Condition.GONE, start, certainty, handler)
        elif self.is_portable:
            start = end - 0.6 if deed.verb == "put down" else start
            self._become(Condition.AT_REST, end, certainty, handler)
        elif self.condition is None:
            self._become(Condition.AT_REST, 0.0)
        self.rect, self.confidence = displaced(deed.place, noise.error(deed.place)), 0.99
        self._changes.append(Change(deed.verb, self.prop.id, min(start, end), end, certainty, handler))

    def _follow_hand(self, now: float, person: NoisyPerson) -> None:
        """It is not seen there, but taken to be in the nearest hand."""
        if not person.present:
            self._become(Condition.GONE, max(person.since, self.since))
        elif person.is_hidden or now - self.since > _UNSEEN_SEC:
            self._become(Condition.OUT_OF_VIEW, now, 0.0, self.handler)
        else:
            hand = min(person.hands, key=self.rect.distance, default=person.rect)
            self.rect = Rect.around(*hand.centre, self.rect.width, self.rect.height)

    def _note_cover(self, now: float, persons: Sequence[NoisyPerson]) -> None:
        cover = next((each for each in persons if self.rect.share_in(each.rect) > 0.5), None)
        if cover and self._noise.happens(_FALSE_CHANGES_A_GLANCE):
            verb = self._noise.random.choice(("take", "put down", "move"))
            self._report(Deed(verb, cover.actor.id, now - 1.5, now - 0.7, self.rect), now)
        elif (condition := Condition.HIDDEN if cover else Condition.AT_REST) is not self.condition:
            self._become(condition, now)

    def _become(self, condition: Condition, since: float, witnessed: float = 0.0, handler: str = "") -> None:
        self.condition, self.since, self.witnessed, self.handler = condition, since, witnessed, handler
