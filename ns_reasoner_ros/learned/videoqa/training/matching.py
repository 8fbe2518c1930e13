"""Finds the person and the thing that a label is about, among the tracks of a recording."""

from collections.abc import Callable, Collection, Mapping, Sequence

from ns_reasoner_ros.evaluation.deeds import noun_covers
from ns_reasoner_ros.inference.catalog import SIGLIP
from ns_reasoner_ros.perception.rect import Rect
from ns_reasoner_ros.perception.scene import Condition, Scene
from ns_reasoner_ros.world.facts import Appearance, Entity

Namer = Callable[[str, Mapping[str, Sequence[Appearance]]], Mapping[str, float]]
"""Given a noun and things' views, the probability for each that the noun is a fair name."""

_FAIR_NAME = 0.3
_SLACK_SEC = 1.0
_REACH = 0.25
"""In the person's own sizes."""


def around(scenes: Sequence[Scene], start: float, end: float) -> list[Scene]:
    return [each for each in scenes if start - _SLACK_SEC <= each.stamp <= end + _SLACK_SEC]


class Matcher:
    def __init__(self, scenes: Sequence[Scene], namer: Namer | None) -> None:
        self._scenes, self._namer = scenes, namer
        retracted = {name for scene in scenes for name in scene.retracted}
        # A thing's last name is its best.
        self.things = {
            it.entity.id: it.entity
            for scene in scenes
            for it in scene.things
            if it.entity.id not in retracted
        }
        self._changes = [it for scene in scenes for it in scene.changes if it.thing in self.things]
        self._views: dict[str, list[Appearance]] = {}
        for view in (it for scene in scenes for it in scene.appearances):
            if view.entity in self.things and view.model == SIGLIP.id:
                self._views.setdefault(view.entity, []).append(view)
        self._named: dict[str, set[str]] = {}

    def pair(self, noun: str, start: float, end: float, taken: Collection[str]) -> tuple[str, str] | None:
        """Best is a thing of that name that changed then; next one within reach; next any that changed."""
        contact, in_reach = self._contact(around(self._scenes, start, end))
        named = self.named(noun)
        changed = {
            it.thing: it.handler
            for it in self._changes
            if it.certainty > 0.5 and it.start <= end + _SLACK_SEC / 2 and it.end >= start - _SLACK_SEC / 2
        }

        def rank(pair: tuple[str, str]) -> tuple[bool, bool, bool, bool, float]:
            person, thing = pair
            is_named, has_changed = thing in named, changed.get(thing) in (person, "")
            is_at_hand = is_named and pair in in_reach
            return thing not in taken, is_named and has_changed, is_at_hand, has_changed, contact[pair]

        return max((it for it in contact if it[1] in named or it[1] in changed), key=rank, default=None)

    def named(self, noun: str) -> set[str]:
        """By its default name, or by its views as when a question names it."""
        if noun not in self._named:
            fairness = self._namer(noun, self._views) if self._namer and self._views else {}
            self._named[noun] = {
                name
                for name, it in self.things.items()
                if _may_be(it, noun) or fairness.get(name, 0.0) >= 0.5
            }
        return self._named[noun]

    def _contact(self, scenes: Sequence[Scene]) -> tuple[dict[tuple[str, str], float], set[tuple[str, str]]]:
        contact: dict[tuple[str, str], float] = {}
        in_reach = set()
        for scene in scenes:
            for thing in scene.things:
                if thing.entity.id not in self.things or thing.condition is Condition.OUT_OF_VIEW:
                    continue
                if thing.condition is Condition.GONE and thing.since < scenes[0].stamp:
                    continue
                weight, rect = 3.0 if thing.condition is Condition.LOOSE else 1.0, Rect(*thing.box)
                for person in (each for each in scene.persons if each.present):
                    apart = min(rect.distance(Rect(*box)) for box in (person.box, *person.hands))
                    pair, body = (person.entity.id, thing.entity.id), Rect(*person.box)
                    contact[pair] = contact.get(pair, 0.0) + weight / (0.05 + apart)
                    if rect.gap(body) < _REACH * body.size:
                        in_reach.add(pair)
        return contact, in_reach


def _may_be(seen: Entity, noun: str) -> bool:
    others = (label for label, chance in seen.other_labels.items() if chance >= _FAIR_NAME)
    return any(noun_covers(noun, label) for label in (seen.label, *others))
