"""Balanced, decomposed questions from a true world.

Expected answers are worked out here from the labelled times, never by the reasoner that they test.
A question that the labels leave open, by a near tie or a word with a wider sense, is not asked.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import islice, pairwise, permutations

from ns_reasoner_ros.evaluation.cases import Case, Rule
from ns_reasoner_ros.evaluation.deeds import Deed, deeds_of, main_noun, main_verb, noun_covers, verb_covers
from ns_reasoner_ros.perception.vocabulary import with_article
from ns_reasoner_ros.reasoning.inflection import gerund, plain
from ns_reasoner_ros.world.world import World

DISTRACTORS = ("cup", "book", "phone", "box", "bag", "bottle", "towel", "laptop", "shoe", "banana")
"""Objects for questions whose answer is no, where the labels' own give too few."""

_MARGIN_SEC = 0.5
"""Labels are no more exact than this, so nearer times have no order."""

_VESSELS = ("cup", "mug", "glass", "bottle", "can")
_MAX_ACTIVITIES = 40
_MAX_PER_ANSWER = 10
_WHOLES_FIRST = ("choose", "first", "last", "count", "before", "after", "while", "and", "xor")


@dataclass(frozen=True)
class _Activity:
    """A verb and its object, with every time that it was done: none, if it never was."""

    actor: str
    verb: str
    noun: str | None
    deeds: tuple[Deed, ...] = ()

    @property
    def phrase(self) -> str:
        verb = "drink from" if self.verb == "drink" and self.noun in _VESSELS else self.verb
        return f"{verb} the {self.noun}" if self.noun else verb


@dataclass(frozen=True)
class _Draft:
    text: str
    answer: str
    rule: Rule | None = None
    parts: tuple["_Draft", ...] = field(default=(), compare=False)


def generate_cases(truth: World, source: str, name: str, topic: str | None = None) -> list[Case]:
    """Cases about a true world. An id is `name` and a hash of the question, to outlast changed labels."""
    deeds = deeds_of(truth.snapshot())
    done = _done(deeds)
    activities = [*done, *_never_done(done, deeds)]
    writer = _QuestionWriter(deeds)
    candidates: defaultdict[str | None, list[_Draft]] = defaultdict(list)
    for draft in writer.composed(activities):
        candidates[draft.rule].append(draft)
    chosen: dict[str, _Draft] = {}
    for rule in _WHOLES_FIRST:
        for draft in _balanced(rule, candidates[rule], chosen):
            _choose(draft, chosen)
    for activity in activities:
        _choose(writer.interaction(activity), chosen)
    ids = {text: f"{name}-{_hash(text)}" for text in chosen}
    return [
        Case(
            id=ids[draft.text],
            source=source,
            topic=topic,
            type=draft.rule or "exists",
            question=draft.text,
            answer=draft.answer,
            rule=draft.rule if draft.parts else None,
            parts=tuple(ids[part.text] for part in draft.parts),
        )
        for draft in chosen.values()
    ]


def _hash(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:10]


def _choose(draft: _Draft, chosen: dict[str, _Draft]) -> None:
    for part in draft.parts:
        _choose(part, chosen)
    chosen.setdefault(draft.text, draft)


def _balanced(rule: str, drafts: list[_Draft], chosen: dict[str, _Draft]) -> list[_Draft]:
    """As many of one answer as of the other, starting with those already needed as parts."""
    ranked = sorted(drafts, key=lambda draft: (draft.text not in chosen, _hash(draft.text)))
    if rule in ("first", "last", "count"):
        return ranked[: 2 * _MAX_PER_ANSWER]
    answers = ("before", "after") if rule == "choose" else ("yes", "no")
    groups = [[draft for draft in ranked if draft.answer == answer] for answer in answers]
    count = min(_MAX_PER_ANSWER, *map(len, groups))
    return [draft for group in groups for draft in group[:count]]


def _done(deeds: list[Deed]) -> list[_Activity]:
    groups: defaultdict[tuple[str, str, str], list[Deed]] = defaultdict(list)
    for deed in deeds:
        groups[plain(deed.actor.label), main_verb(deed.verb), main_noun(deed.noun or "")].append(deed)
    activities = [_Activity(key[0], same[0].verb, same[0].noun, tuple(same)) for key, same in groups.items()]
    activities.sort(key=lambda activity: _hash(activity.phrase))

    def is_clear(activity: _Activity) -> bool:
        return sum(_might_mean(activity, deed) for deed in deeds) == len(activity.deeds)

    return list(islice(filter(is_clear, activities), _MAX_ACTIVITIES))


def _might_mean(activity: _Activity, deed: Deed) -> bool:
    if not (noun_covers(activity.actor, deed.actor.label) and verb_covers(activity.verb, deed.verb)):
        return False
    things = filter(None, (deed.thing, *deed.others))
    return activity.noun is None or any(noun_covers(activity.noun, thing.label) for thing in things)


def _never_done(done: list[_Activity], deeds: list[Deed]) -> list[_Activity]:
    """Labelled verbs with other objects: first those in the scene, which are harder to rule out."""
    verbs = {(activity.actor, main_verb(activity.verb)): activity.verb for activity in done if activity.noun}
    own = {main_noun(activity.noun): activity.noun for activity in done if activity.noun}
    nouns = {main_noun(noun): noun for noun in DISTRACTORS} | own
    untried = [_Activity(actor, verb, noun) for (actor, _), verb in verbs.items() for noun in nouns.values()]
    untried.sort(key=lambda activity: (activity.noun not in own.values(), _hash(activity.phrase)))
    sure = (activity for activity in untried if not any(_comes_near(activity, deed) for deed in deeds))
    return list(islice(sure, len(done)))


def _comes_near(activity: _Activity, deed: Deed) -> bool:
    """Whether a person could take this deed as a reason not to say no."""
    verbs, noun = (activity.verb, deed.verb), activity.noun or ""
    same_head = activity.verb.split()[0] == deed.verb.split()[0]
    if not (same_head or verb_covers(*verbs) or verb_covers(*verbs[::-1])):
        return False
    names = [thing.label for thing in (deed.thing, *deed.others) if thing]
    return deed.thing is None or any(noun_covers(noun, name) or noun_covers(name, noun) for name in names)


def _yes_no(holds: bool) -> str:
    return "yes" if holds else "no"


class _QuestionWriter:
    """Words each kind of question, and gives its answer and its parts."""

    def __init__(self, deeds: list[Deed]) -> None:
        self._deeds = deeds
        self._labelled_nouns = {deed.noun for deed in deeds}
        self._actors: defaultdict[str, set[str]] = defaultdict(set)
        for deed in deeds:
            self._actors[plain(deed.actor.label)].add(deed.actor.id)

    def composed(self, activities: list[_Activity]) -> Iterator[_Draft]:
        for activity in activities:
            yield from self._count(activity)
            yield from self._first_and_last(activity)
        for one, other in permutations(activities, 2):
            # "Did a person A before B?" speaks of one person.
            if one.actor == other.actor and len({deed.actor.id for deed in one.deeds + other.deeds}) <= 1:
                yield from self._logic(one, other)
                if one.deeds and other.deeds:
                    yield from self._order(one, other)

    def interaction(self, activity: _Activity) -> _Draft:
        parts = [self._with_anything(activity)] if activity.noun else []
        if activity.noun and activity.noun in self._labelled_nouns:
            thing = with_article(activity.noun)
            parts.append(_Draft(f"{'Were' if thing == activity.noun else 'Was'} there {thing}?", "yes"))
        text = f"Did {self._who(activity)} {activity.phrase}?"
        return _Draft(text, _yes_no(bool(activity.deeds)), "interaction", tuple(parts))

    def _who(self, activity: _Activity) -> str:
        is_one_of_several = len(self._actors[activity.actor]) > 1
        return with_article(activity.actor) if is_one_of_several else f"the {activity.actor}"

    def _with_anything(self, activity: _Activity) -> _Draft:
        return _Draft(f"Did {self._who(activity)} {activity.verb} anything?", "yes")

    def _count(self, activity: _Activity) -> Iterator[_Draft]:
        if all(one.overlap_sec(other) <= -_MARGIN_SEC for one, other in pairwise(activity.deeds)):
            text = f"How many times did {self._who(activity)} {activity.phrase}?"
            yield _Draft(text, str(len(activity.deeds)), "count", (self.interaction(activity),))

    def _first_and_last(self, activity: _Activity) -> Iterator[_Draft]:
        if not (activity.noun and activity.deeds) or len(self._actors[activity.actor]) > 1:
            return
        with_any_object = _Activity(activity.actor, activity.verb, None)
        alike = (deed for deed in self._deeds if _might_mean(with_any_object, deed))
        rivals = [deed.start for deed in alike if deed not in activity.deeds]
        asked = f"What did {self._who(activity)} {activity.verb}"
        parts = (self._with_anything(activity), self.interaction(activity))
        if rivals and activity.deeds[0].start <= min(rivals) - _MARGIN_SEC:
            yield _Draft(f"{asked} first?", activity.noun, "first", parts)
        if rivals and activity.deeds[-1].start >= max(rivals) + _MARGIN_SEC:
            yield _Draft(f"{asked} last?", activity.noun, "last", parts)

    def _logic(self, one: _Activity, other: _Activity) -> Iterator[_Draft]:
        did, parts = f"Did {self._who(one)}", (self.interaction(one), self.interaction(other))
        happened = bool(one.deeds) + bool(other.deeds)
        yield _Draft(f"{did} {one.phrase} and {other.phrase}?", _yes_no(happened == 2), "and", parts)
        if len(self._actors[one.actor]) == 1:
            text = f"{did} either {one.phrase} or {other.phrase} but not both?"
            yield _Draft(text, _yes_no(happened == 1), "xor", parts)

    def _order(self, one: _Activity, other: _Activity) -> Iterator[_Draft]:
        parts = (self.interaction(one), self.interaction(other))

        def asking(word: str) -> str:
            return f"Did {self._who(one)} {one.phrase} {word} {gerund(other.phrase)}?"

        leads: dict[Rule, float] = {
            "before": other.deeds[-1].start - one.deeds[0].start,
            "after": one.deeds[-1].start - other.deeds[0].start,
            "while": max(mine.overlap_sec(theirs) for mine in one.deeds for theirs in other.deeds),
        }
        clear = {
            rule: _Draft(asking(rule), _yes_no(lead > 0), rule, parts)
            for rule, lead in leads.items()
            if abs(lead) >= _MARGIN_SEC
        }
        yield from clear.values()
        before, after = clear.get("before"), clear.get("after")
        if before and after and before.answer != after.answer:
            answer = "before" if before.answer == "yes" else "after"
            yield _Draft(asking("before or after"), answer, "choose", (before, after))
