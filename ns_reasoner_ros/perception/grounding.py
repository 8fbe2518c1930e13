"""Finds any action phrase, when it is asked about, in the stored look of each person.

One picture shows what a person is busy with far better than what they do to it. So a phrase's score
says when and with what, and it is for a calibrator to say how far to believe it.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from ns_reasoner_ros.inference.catalog import SIGLIP
from ns_reasoner_ros.perception.recognition.noun_scores import NounScorer
from ns_reasoner_ros.perception.recognition.phrase_scores import Curve, PhraseScorer, Stream
from ns_reasoner_ros.perception.vocabulary import with_article
from ns_reasoner_ros.world.entity_table import LABEL, Term
from ns_reasoner_ros.world.facts import (
    MAX_VIEWS,
    PERSON,
    POSTURES,
    UNNAMED,
    Appearance,
    Candidate,
    Fact,
    FactKind,
)
from ns_reasoner_ros.world.world import World


@dataclass(frozen=True)
class _Verb:
    by_noun: bool = False
    """Judged by how much the person seems to have the thing; the whole phrase only times it."""
    lasting: bool = False
    edge: int = 0
    """-1 if the thing should be absent before it, 1 if after it."""
    tends: int = 0
    """-1 if it tends to come early in the time spent with the thing, 1 if late."""
    posture: str | None = None


_EVERYDAY_VERBS = {
    **dict.fromkeys(("hold", "carry", "touch", "have", "wear"), _Verb(by_noun=True, lasting=True)),
    **dict.fromkeys(("sit", "sit on", "sit at"), _Verb(lasting=True, posture="sitting")),
    **dict.fromkeys(("lie", "lie on"), _Verb(lasting=True, posture="lying")),
    "take": _Verb(by_noun=True, edge=-1, tends=-1),
    "put down": _Verb(by_noun=True, edge=1, tends=1),
    "open": _Verb(tends=-1),
    "close": _Verb(tends=1),
    **dict.fromkeys(("turn on", "turn off", "eat", "drink", "walk through"), _Verb()),
}
_ANY_OTHER = _Verb(lasting=True)
_POSTURE_CHANGES = ("sit down", "stand up")
_SEEN_ONLY_IN_MOTION = frozenset({"walk", "enter", "leave", "lie down", "fall", "fall on", "move", "stand"})
_CHANGES = frozenset({"take", "put down", "hold", "carry", "open", "close"})
_POSTURE_STATES = frozenset({"sit", "lie", "sit on", "lie on"})
_CUT_OFF = 0.02
_STEADY_OFFSET = 0.08

_USUAL_PEAK = 2.0
"""Scores are given from here, so that a calibrator's bias is that of a middling one."""
_EPISODE_DEPTH = 1.0
"""An episode lasts while the score stays within this of its peak."""
_PLAIN_THING = 0.97
_LEANING = 0.5
_SLACK_SEC = 2.0
_MAX_STEP_SEC = 4.0
_MAX_EPISODES = 20


@dataclass(frozen=True)
class Words:
    """What the grounder needs to know of English."""

    gerund: Callable[[str], str]
    names: Callable[[str], frozenset[str]]
    """A noun's synonyms and kinds, itself included."""


class AppearanceGrounder:
    """Finds when an action phrase was done, from the stored embeddings of each person."""

    def __init__(self, world: World, scorer: PhraseScorer, nouns: NounScorer, words: Words) -> None:
        self._snapshot = world.snapshot()
        self._scorer, self._nouns = scorer, nouns
        self._words = words
        self._names: dict[str, dict[str, float]] = {}
        self._facts: dict[str, dict[str, list[Fact]]] = {}
        self._sought: dict[str, bool] = {}
        self._found: dict[str, float] = {}

    def name(self, noun: str) -> Mapping[str, float]:
        if noun not in self._names:
            self._nouns.keep_only(self._snapshot.appearances)
            told = self._snapshot.told
            views = {
                name: looks
                for name, looks in self._looks(persons=False).items()
                if not (name in told and told[name].label) and not self._is_plainly_another(name, noun)
            }
            self._names[noun] = self._nouns.fairness(noun, self._words.names(noun), views) if views else {}
        return self._names[noun]

    def ground(self, verb: str, noun: str | None) -> Sequence[Candidate] | None:
        """Nothing where the action parser has found the like itself, since its times are better."""
        streams = self._looks(persons=True)
        if not streams or verb in _SEEN_ONLY_IN_MOTION:
            return None
        self._scorer.keep_only(streams)
        known = chain.from_iterable(self._believed(verb).values())
        if any(noun is None or self._fairness(fact.object, noun) >= 0.5 for fact in known):
            return ()
        if verb in _EVERYDAY_VERBS or verb in _POSTURE_CHANGES:
            streams = {
                name: looks for name, looks in streams.items() if self._may_be_missed(name, verb, noun)
            }
            if not streams:
                return ()
        return [
            found
            for looks in streams.values()
            for found in self._find(self._scorer.stream(looks), verb, noun)
        ]

    def can_deny(self, noun: str | None) -> bool:
        """A thing that nothing looks for is easily missed here too."""
        return noun is None or self._is_sought(noun) or any(p >= 0.5 for p in self.name(noun).values())

    def _is_plainly_another(self, entity_id: str, noun: str) -> bool:
        """Its labels have already weighed that noun, with the detector's help, and found against it."""
        entity, fixed = self._snapshot.entity(entity_id), self._nouns.is_fixed
        if not (entity and entity.label in fixed and noun in fixed and self._is_sought(noun)):
            are_fixed = [fixed[name] for name in self._words.names(noun) | {noun} if name in fixed]
            # What was carried is no furniture, whatever a small vocabulary has had to call it.
            is_furniture = entity and fixed.get(entity.label) and entity_id not in self._carried
            return bool(is_furniture and are_fixed and not any(are_fixed))
        # A view of a counter shows the cups on it too, and the drawers under it.
        return fixed[entity.label] or noun not in (entity.label, *entity.other_labels)

    @cached_property
    def _carried(self) -> set[str | None]:
        by_person = (facts for verb in ("take", "put down") for facts in self._believed(verb).values())
        return {fact.object for facts in by_person for fact in facts}

    def _looks(self, *, persons: bool) -> dict[str, Sequence[Appearance]]:
        return {
            name: looks
            for name, looks in self._snapshot.appearances.items()
            if looks
            and looks[0].model == SIGLIP.id
            and (entity := self._snapshot.entity(name))
            and (entity.label == PERSON or len(looks) > MAX_VIEWS) == persons
        }

    def _may_be_missed(self, person: str, verb: str, noun: str | None) -> bool:
        """Changes show all that is done close to a steady camera, but not small things in a wide view."""
        has_posture = any(person in self._believed(state) for state in POSTURES)
        tops = [sighting.box[1] for sighting in self._snapshot.sightings.get(person, ())]
        is_far = has_posture and sum(top > _CUT_OFF for top in tops) > len(tops) / 2
        if verb in _POSTURE_STATES and has_posture:
            return (
                is_far
                and bool(noun)
                and self._is_on_something_unseen(person, _EVERYDAY_VERBS[verb].posture or "")
            )
        if not self._is_sought(UNNAMED):
            return True
        if verb not in _CHANGES:
            return is_far
        return self._has_turned or (is_far and not (noun and self._best_found(noun) >= _PLAIN_THING))

    @cached_property
    def _has_turned(self) -> bool:
        offsets = (
            [viewpoint.offset for viewpoint in path] for path in self._snapshot.viewpoints.values() if path
        )
        return any(np.ptp(path_offsets, axis=0).max() > _STEADY_OFFSET for path_offsets in offsets)

    def _is_on_something_unseen(self, person: str, posture: str) -> bool:
        """A chair is mostly hidden by whoever sits on it."""
        spells, supported = (
            sum(
                min(fact.end or math.inf, self._snapshot.coverage.latest) - (fact.start or 0.0)
                for fact in facts.get(person, ())
            )
            for facts in (self._believed(posture), self._believed(f"{posture} on"))
        )
        return spells > supported + _SLACK_SEC

    def _best_found(self, noun: str) -> float:
        """The probability of the likeliest thing that was given that name."""
        if noun not in self._found:
            members = self._snapshot.index.members
            terms = (Term(LABEL, name) for name in self._words.names(noun) | {noun})
            bests = (float(members[term].probabilities.max(initial=0)) for term in terms if term in members)
            self._found[noun] = max(bests, default=0.0)
        return self._found[noun]

    def _is_sought(self, noun: str) -> bool:
        if noun not in self._sought:
            names, searches = self._words.names(noun) | {noun}, self._snapshot.coverage.searches or ()
            self._sought[noun] = any(names & search.looked_for.labels for search in searches)
        return self._sought[noun]

    def _find(self, stream: Stream, verb: str, noun: str | None) -> Iterator[Candidate]:
        thing = f" {with_article(noun)}" if noun else ""
        timing = self._scorer.score(stream, self._words.gerund(verb) + thing)
        kind = _EVERYDAY_VERBS.get(verb, _ANY_OTHER)
        if noun is None and verb in _POSTURE_CHANGES:
            peak, plainness = _posture_change(stream, downwards=verb == "sit down")
            peak = peak if plainness > 0.5 else int(timing.argmax())
            yield Candidate(
                _fact(stream, verb, peak, peak), "posture", {"bias": 1, "score": 4 * plainness - 2}
            )
            return
        is_having = bool(noun and kind.by_noun)
        evidence = self._scorer.score_having(stream, noun) if noun and is_having else timing
        if kind.posture:
            evidence = evidence + 2.5 * np.minimum(stream.smooth(stream.posture(kind.posture)) - 0.7, 0)
        found = self._best_found(noun) if noun else 0.0
        for first, peak, last in _episodes(stream, evidence):
            is_cut_off = (kind.edge < 0 and first == 0) or (kind.edge > 0 and last == len(evidence) - 1)
            if kind.lasting:
                first += int(np.argmax(evidence[first : peak + 1] >= evidence[peak] - _EPISODE_DEPTH / 2))
            else:
                near = timing[max(first - 2, 0) : last + 3]
                leaning = near + kind.tends * np.linspace(0, _LEANING, len(near))
                first = last = max(first - 2, 0) + int(leaning.argmax())
            signs = {
                "bias": 1.0,
                "score": float(evidence[peak]) - _USUAL_PEAK,
                "thing found": found,
                "cut off": float(is_cut_off),
                "contradicted": float(bool(noun and self._is_contradicted(stream, kind, noun, peak, first))),
            }
            if not is_having:  # Everyone looks a little as if they were taking something.
                signs["rare verb"] = float(kind is _ANY_OTHER or kind.by_noun)
            yield Candidate(_fact(stream, verb, first, last), "having" if is_having else "phrase", signs)

    def _believed(self, verb: str) -> dict[str, list[Fact]]:
        """By subject. Only of the time for which looks are kept, which may be an hour of a month."""
        if verb in self._facts:
            return self._facts[verb]
        columns, since = self._snapshot.columns, self._snapshot.coverage.details_forgotten_until or -math.inf
        rows = (
            columns.by_predicate[number] for key, number in columns.predicates.items() if key.word == verb
        )
        kept = (group[(columns.confidence[group] >= 0.5) & (columns.end[group] >= since)] for group in rows)
        found = self._facts[verb] = {}
        for fact in (columns.facts[row] for group in kept for row in group):
            found.setdefault(fact.subject, []).append(fact)
        return found

    def _fairness(self, entity_id: str | None, noun: str) -> float:
        """The probability that the noun is a fair name for an entity."""
        entity = self._snapshot.entity(entity_id or "")
        labels = {entity.label: entity.confidence, **entity.other_labels} if entity else {}
        names = self._words.names(noun) | {noun}
        by_look = self.name(noun).get(entity_id or "", 0.0)
        return max([by_look, *(fairness for label, fairness in labels.items() if label in names)])

    def _is_contradicted(self, stream: Stream, kind: _Verb, noun: str, peak: int, moment: int) -> bool:
        """By what the tracker saw in their hands."""
        for fact in self._believed("hold").get(stream.first.entity, ()):
            held = self._snapshot.entity(fact.object or "")
            if held is None:
                continue
            start, end = fact.start or 0.0, math.inf if fact.end is None else fact.end
            if self._fairness(held.id, noun) >= 0.5:
                # They had it well before the supposed take, or well after putting it down.
                if kind.edge and start <= stream.times[moment] + kind.edge * _SLACK_SEC <= end:
                    return True
            elif start - _SLACK_SEC <= stream.times[peak] <= end + _SLACK_SEC:
                # A plain bottle in the hand explains why they seem to hold a cup.
                is_plain = min(held.confidence, fact.confidence) >= 0.9
                if is_plain and self._fairness(held.id, noun) < 0.2:
                    return True
        return False


def _episodes(stream: Stream, curve: Curve) -> Iterator[tuple[int, int, int]]:
    """The first, best and last sample of each hill in a curve, highest first."""
    remaining = curve.copy()
    breaks = np.flatnonzero(np.diff(stream.times) > _MAX_STEP_SEC)
    for _ in range(_MAX_EPISODES):
        peak = int(remaining.argmax())
        if remaining[peak] == -np.inf:
            return
        low = np.flatnonzero(curve < curve[peak] - _EPISODE_DEPTH)
        first = int(np.concatenate([low[low < peak], breaks[breaks < peak]]).max(initial=-1)) + 1
        last = int(np.concatenate([low[low > peak] - 1, breaks[breaks >= peak]]).min(initial=len(curve) - 1))
        is_own_hill = bool(np.isfinite(remaining[first : last + 1]).all())
        remaining[first : last + 1] = -np.inf
        if is_own_hill:
            yield first, peak, last


def _posture_change(stream: Stream, *, downwards: bool) -> tuple[int, float]:
    """The sample at which one posture most plainly gives way to another, and how plainly."""
    seated = stream.smooth(stream.posture("sitting") + stream.posture("lying"))
    was, becomes = (1 - seated, seated) if downwards else (seated, 1 - seated)
    changes = np.zeros_like(was)
    for step in range(1, min(len(was), 6)):
        unbroken = stream.times[step:] - stream.times[:-step] < 2 * _MAX_STEP_SEC
        middle = changes[step // 2 : step // 2 + len(unbroken)]
        np.maximum(middle, np.minimum(was[:-step], becomes[step:]) * unbroken, out=middle)
    return int(changes.argmax()), float(changes.max())


def _fact(stream: Stream, verb: str, first: int, last: int) -> Fact:
    person, start = stream.first.entity, max(float(stream.times[first]) - 0.5, 0.0)
    return Fact(
        f"{person}-{verb}-{start:.1f}",
        FactKind.ACTION,
        person,
        verb,
        start=round(start, 3),
        end=round(float(stream.times[last]) + 1.0, 3),
        source="camera",
    )
