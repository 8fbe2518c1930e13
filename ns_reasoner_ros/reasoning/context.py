"""What every operation is given: one snapshot, seen through one window."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.reasoning.answer import SUPPOSED, Cause, Weighing
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.reasoning.calibration import Calibrator, Signs, load_calibration
from ns_reasoner_ros.reasoning.glossary import glossary_of, is_a
from ns_reasoner_ros.reasoning.grounding import Grounder
from ns_reasoner_ros.reasoning.inflection import for_several, is_plural, participle, past, with_article
from ns_reasoner_ros.reasoning.values import LIKELY, Doubt, Floats, Ints, Things, Value, WordMatching
from ns_reasoner_ros.reasoning.window import Window, seconds
from ns_reasoner_ros.reasoning.words import verb_entry
from ns_reasoner_ros.world.coverage import merge_spans
from ns_reasoner_ros.world.entity_table import LABEL, NOBODY, REAL, Term
from ns_reasoner_ros.world.fact_table import TELLER, Predicate
from ns_reasoner_ros.world.facts import (
    IMPLIED,
    OUT_OF_VIEW,
    PERSON,
    POSTURES,
    PRESENT,
    Candidate,
    Entity,
    Fact,
    FactKind,
    Span,
)
from ns_reasoner_ros.world.maps import LINE, STATION
from ns_reasoner_ros.world.snapshot import Snapshot

_NO_ROWS = np.zeros(0, np.intp)

_MISSED_WITHIN_SEC = 3.0
"""How long perception may take to miss a thing whose place has come back into view."""


class Context:
    def __init__(
        self,
        snapshot: Snapshot,
        window: Window,
        budget: Budget,
        grounder: Grounder | None,
        matching: WordMatching = WordMatching.EXACT,
    ) -> None:
        self.matching = matching
        self.loose, self.looser = matching >= WordMatching.LOOSE, matching >= WordMatching.LOOSER
        self.snapshot = snapshot
        self.window = window
        self.budget = budget
        self.settings = window.settings
        self.columns = snapshot.columns
        self.glossary = glossary_of(snapshot.index.terms, tuple(self.columns.predicates))
        self.perceived = bool(snapshot.coverage.cameras) or snapshot.coverage.searches is not None
        self.miss_rate = self.settings.miss_rate if self.perceived else 0.0
        self.has_cameras = bool(snapshot.coverage.cameras)
        self.weighings: list[Weighing] = []
        self.sureness = 1.0
        """A cap on the confidence, which operations lower for what no value can carry: a misread map."""
        self._grounder = grounder
        self._grounded_rows: dict[tuple[str, str | None], Ints | None] = {}
        self._grounded: list[Fact] = []
        self._grounded_as: dict[int, tuple[str, str | None]] = {}
        self._askers_words: dict[int, str] = {}
        self._states: dict[tuple[str, bool], Floats] = {}

    def entity(self, number: int) -> Entity:
        entity = self.snapshot.index.by_number[number]
        assert entity is not None
        return entity

    def fact(self, row: int) -> Fact:
        stored = len(self.snapshot.columns.start)
        return self.columns.facts[row] if row < stored else self._grounded[row - stored]

    def weigh(self, calibrator: Calibrator, signs: Signs, *, least: float = 0.0, most: float = 1.0) -> Floats:
        """Signs may be arrays. How the highest probability came about is noted."""
        p = load_calibration(self.settings.calibration).probability(calibrator, signs).clip(least, most)
        best = int(p.argmax())
        shown = {name: float(np.take(value, best if np.ndim(value) else 0)) for name, value in signs.items()}
        shown = {name: round(value, 3) for name, value in shown.items() if value}
        self.weighings.append(Weighing(calibrator, shown, float(p.max())))
        return p

    def chance_missed(self, value: Value) -> float:
        return max(self.miss_rate, value.missed.probability if value.missed else 0.0)

    def is_from_camera(self, rows: Ints) -> NDArray[np.bool_]:
        """As against told, written down, or found by the grounder."""
        is_camera = np.array([*(name is not None for name in self.columns.camera_names), False])
        return np.asarray(is_camera[self.columns.camera.take(rows)] & self.has_cameras)

    def is_grounded(self, rows: Ints) -> NDArray[np.bool_]:
        return rows >= len(self.snapshot.columns.start)

    def predicates_of(self, words: frozenset[str]) -> list[int]:
        return [number for key, number in self.columns.predicates.items() if key.word in words]

    @cached_property
    def has_persons(self) -> bool:
        return bool(np.minimum(self.members([Term(LABEL, PERSON)]), self.ever_there).max() >= LIKELY)

    @cached_property
    def wideness(self) -> float:
        """The share of persons' time in view with the whole body showing, and so their hands small."""
        there = self.in_window(self.state_rows(PRESENT))
        there = there[self.members([Term(LABEL, PERSON)])[self.columns.subject[there]] > 0]
        posed = self.rows(self.predicates_of(POSTURES))
        posed_sec, there_sec = map(self._seconds_in_window, (posed, there))
        return min(posed_sec / there_sec, 1.0) if there_sec else 0.0

    def _seconds_in_window(self, rows: Ints) -> float:
        starts = np.maximum(self.starts(rows), max(self.window.start, 0.0))
        return float((np.minimum(self.ends(rows), self.window.end) - starts).clip(0).sum())

    def nothing(self) -> Floats:
        return np.zeros(len(self.snapshot.index.by_number))

    def members(self, terms: Iterable[Term]) -> Floats:
        """For each entity, the probability that one of `terms` describes it."""
        p, empty = self.nothing(), True
        for term in terms:
            if found := self.snapshot.index.members.get(term):
                numbers, probabilities = found
                p[numbers], empty = probabilities if empty else np.maximum(p[numbers], probabilities), False
        return p

    @cached_property
    def real(self) -> Floats:
        return self.members([REAL])

    def spread(self, numbers: Ints, p: Floats) -> Floats:
        """For each entity, the highest of the probabilities given for it."""
        spread = self.nothing()
        np.maximum.at(spread, numbers, p)
        spread[NOBODY] = 0
        return spread

    def starts(self, rows: Ints) -> Floats:
        return self.columns.start.take(rows)

    def ends(self, rows: Ints) -> Floats:
        """A fact that is still going holds only as far as its camera watched."""
        ends: Floats = self.columns.end.take(rows)
        (going,) = (ends == np.inf).nonzero()
        if len(going):
            rows = rows[going]
            starts = self.columns.start[rows]
            limits = np.maximum(starts, self._watched_until[self.columns.camera[rows]])
            limits[starts == -np.inf] = np.inf
            ends[going] = limits
        return ends

    @cached_property
    def _watched_until(self) -> Floats:
        """By camera number, and one more for grounded facts."""
        latest = self.window.watched_until
        cameras = [self.snapshot.coverage.cameras.get(name or "") for name in self.columns.cameras]
        limits = [camera.watched_until if camera else latest for camera in (*cameras, None)]
        # Cameras run a little out of step, which must not end the slower one's facts.
        return np.array(
            [latest if limit + self.settings.stale_after_sec >= latest else limit for limit in limits]
        )

    def all_rows(self, predicates: Sequence[int]) -> Ints:
        """The current facts with these predicates, whenever they were."""
        parts = [self.columns.by_predicate[number] for number in predicates]
        return parts[0] if len(parts) == 1 else np.concatenate([_NO_ROWS, *parts])

    def rows(self, predicates: Sequence[int], *, at_end: bool = False) -> Ints:
        return self.in_window(self.all_rows(predicates), at_end=at_end)

    def in_window(self, rows: Ints, *, at_end: bool = False) -> Ints:
        """Those that overlap the window, or that hold at its end."""
        window = self.window
        if not len(rows):
            return rows
        if at_end or window.since is not None:
            # Most facts are long over, and this is the cheapest way to be rid of them.
            rows = rows.compress(self.columns.end.take(rows) >= (window.end if at_end else window.start))
        if at_end:
            ends = self.ends(rows)
            lasting = ends >= window.end if window.ends_with_watching else ends > window.end
            rows = rows[lasting]
            return rows[self.starts(rows) <= window.end]
        if window.since is not None:
            rows = rows[self.ends(rows) >= window.since]
        return rows if window.until is None else rows[self.starts(rows) <= window.until]

    def role_fillers(self, rows: Ints, roles: Iterable[str]) -> tuple[Ints, Ints]:
        """Each entity in one of `roles` in these facts, after its fact's place in `rows`."""
        columns = self.columns
        first = np.searchsorted(columns.role_row, rows, "left")
        last = np.searchsorted(columns.role_row, rows, "right")
        places, entries = ranges(first, last)
        wanted = np.zeros(len(columns.roles), np.bool_)
        wanted[[columns.roles[role] for role in roles if role in columns.roles]] = True
        kept = wanted[columns.role_name[entries]]
        return places[kept], columns.role_entity[entries[kept]]

    def state_rows(self, state: str) -> Ints:
        number = self.columns.predicates.get(Predicate(FactKind.STATE, state))
        return _NO_ROWS if number is None else self.columns.by_predicate[number]

    def _in_state(self, state: str, at_end: bool) -> Floats:
        if (state, at_end) not in self._states:
            rows, p = self.state_rows(state), self.nothing()
            if state == PRESENT:
                p += 1  # An entity with no such fact is always there.
            if len(rows):
                held = self.in_window(rows, at_end=at_end)
                p[self.columns.subject[rows]] = 0
                np.maximum.at(p, self.columns.subject[held], self.columns.confidence[held])
            self._states[state, at_end] = p
        return self._states[state, at_end]

    def presence(self, *, at_end: bool) -> Floats:
        return self._in_state(PRESENT, at_end)

    def out_of_view(self, *, at_end: bool) -> Floats:
        return self._in_state(OUT_OF_VIEW, at_end)

    @cached_property
    def ever_there(self) -> Floats:
        """For each entity, the probability that it was in the scene at some time in the window."""
        there = self.presence(at_end=False)
        return (
            np.maximum(there, self.out_of_view(at_end=False)) if len(self.state_rows(OUT_OF_VIEW)) else there
        )

    @cached_property
    def last_seen(self) -> Floats:
        """For each entity, when it was last in view, up to the end of the window."""
        end, subject = self.window.end, self.columns.subject
        there, unseen = self.state_rows(PRESENT), self.in_window(self.state_rows(OUT_OF_VIEW), at_end=True)
        told = there[self.columns.camera[there] == self.columns.cameras.get(TELLER, -1)].tolist()
        if implied := [row for row in told if IMPLIED in self.fact(row).id]:  # Told of, and not seen.
            there = np.setdiff1d(there, implied)
        times = np.full(len(self.snapshot.index.by_number), end)
        if len(there):
            subjects = subject.take(there)
            times[subjects] = 0
            np.maximum.at(times, subjects, np.minimum(self.ends(there), end) * (self.starts(there) <= end))
        if len(unseen):
            times[subject[unseen]] = np.maximum(self.starts(unseen), 0)
        return times

    def view_doubt(self, things: Things, *, at_end: bool, doers: Things | None = None) -> Doubt | None:
        """Whether something may have happened to them unseen, or with `doers`, have been done by those."""
        spells = self.state_rows(OUT_OF_VIEW)
        if not len(spells):
            return None
        spells = self.in_window(spells, at_end=at_end)
        unseen = np.minimum(things.p[self.columns.subject[spells]], self.columns.confidence[spells])
        for row in spells[unseen >= LIKELY][::-1].tolist():
            name = self.name(int(self.columns.subject[row]))
            if at_end:
                return Doubt(Cause.OUT_OF_VIEW, f"{name} cannot be seen now; turn the camera back")
            if self._may_hide_something(row, doers):
                return Doubt(Cause.OUT_OF_VIEW, f"{self.tell(row)}; ask about another time")
        return None

    def _may_hide_something(self, row: int, doers: Things | None) -> bool:
        self.budget.check()
        start, end = float(self.columns.start[row]), float(self.ends(np.array([row]))[0])
        there = self.state_rows(PRESENT)
        left_at = self.columns.end[there[self.columns.subject[there] == self.columns.subject[row]]]
        if ((left_at >= start) & (left_at <= end + _MISSED_WITHIN_SEC)).any():
            return True
        if end - start < self.settings.min_absence_sec:
            return False
        return doers is None or not self._in_view_throughout(doers, start, end)

    def _in_view_throughout(self, persons: Things, start: float, end: float) -> bool:
        """They may take turns, since a camera may split one human into several persons."""
        there, unseen = (
            rows[persons.p[self.columns.subject[rows]] >= LIKELY]
            for rows in map(self.state_rows, (PRESENT, OUT_OF_VIEW))
        )
        if ((self.starts(unseen) < end) & (self.ends(unseen) > start)).any():
            return False
        slack = self.settings.max_gap_sec / 2
        spans = merge_spans(map(Span, self.starts(there) - slack, self.ends(there) + slack))
        return any(span.start <= start and end <= span.end for span in spans)

    def ground(self, verb: str, noun: str | None) -> Ints | None:
        """Ask the grounder, once, and give the facts that it finds rows of their own."""
        if self._grounder is not None and (verb, noun) not in self._grounded_rows:
            with self.budget.paused():
                candidates = self._grounder.ground(verb, noun)
            facts = self._weighed(candidates or ())
            is_telling = candidates is not None and (
                self._grounder.can_deny(noun) or any(fact.confidence >= LIKELY for fact in facts)
            )
            self._grounded_rows[verb, noun] = self._append(facts, verb, noun) if is_telling else None
        return self._grounded_rows.get((verb, noun))

    def _weighed(self, candidates: Sequence[Candidate]) -> list[Fact]:
        """The likely ones, and each person's best."""
        facts = [
            replace(each.fact, confidence=float(self.weigh(each.calibrator, each.signs)))
            for each in candidates
        ]
        best = {fact.subject: fact for fact in sorted(facts, key=lambda fact: fact.confidence)}
        return [fact for fact in facts if fact.confidence >= LIKELY or fact is best[fact.subject]]

    def looking_like(self, noun: str) -> Floats:
        """For each entity, the probability that `noun` names it, by its stored views alone."""
        p, numbers = self.nothing(), self.snapshot.index.numbers
        if self._grounder is not None:
            with self.budget.paused():
                for name, fairness in self._grounder.name(noun).items():
                    p[numbers[name]] = fairness
        p *= self.real
        for number in np.flatnonzero(p >= LIKELY).tolist():
            if not is_a(self.entity(number).label, noun):
                self._askers_words.setdefault(number, noun)
        return p

    def _append(self, facts: Sequence[Fact], verb: str, noun: str | None) -> Ints:
        old, numbers = self.columns, self.snapshot.index.numbers
        self._grounded += [replace(fact, predicate=f"{verb} {noun}" if noun else verb) for fact in facts]

        def longer(name: str, values: Iterable[float]) -> "np.ndarray":
            column = getattr(old, name)
            return np.concatenate([column, np.array(list(values), column.dtype)])

        self.columns = replace(
            old,
            predicate=longer("predicate", (len(old.predicates) for _ in facts)),
            subject=longer("subject", (numbers.get(fact.subject, NOBODY) for fact in facts)),
            object=longer("object", (NOBODY for _ in facts)),
            camera=longer("camera", (len(old.cameras) for _ in facts)),
            start=longer("start", (-np.inf if fact.start is None else fact.start for fact in facts)),
            end=longer("end", (np.inf if fact.end is None else fact.end for fact in facts)),
            confidence=longer("confidence", (fact.confidence for fact in facts)),
        )
        rows = np.arange(len(old.start), len(self.columns.start))
        self._grounded_as.update(dict.fromkeys(rows.tolist(), (verb, noun)))
        return rows

    def word_for(self, number: int) -> str:
        """An entity in a short answer: the name of a person, a station or a line, otherwise the label."""
        entity = self.entity(number)
        return entity.name if entity.name and entity.label in (PERSON, STATION, LINE) else self.label(number)

    def name(self, number: int) -> str:
        """An entity in a sentence."""
        entity = self.entity(number)
        return entity.name or f"the {self.label(number)}"

    def label(self, number: int) -> str:
        """The question's own word for it, if that is not its label."""
        return self._askers_words.get(number) or self.entity(number).label

    def tell(self, row: int) -> str:
        """A fact as a clause: "the person took the cup at 7.4 s"."""
        fact = self.fact(row)
        subject, obj = (int(column[row]) for column in (self.columns.subject, self.columns.object))
        action = fact.kind is FactKind.ACTION
        predicate, noun = self._grounded_as.get(row, (fact.predicate, None))
        if fact.source == SUPPOSED:
            verb = f"would have {participle(predicate)}" if action else f"would be {predicate}"
        elif fact.confidence < LIKELY:
            verb = f"may have {participle(predicate) if action else f'been {predicate}'}"
        elif action:
            verb = past(predicate)
        else:
            copula = "was" if fact.end is not None else "is" if fact.start is None else "has been"
            many = subject and not self.entity(subject).name and is_plural(self.entity(subject).label)
            verb = f"{for_several(copula) if many else copula} {predicate}"
        what = self.name(obj) if obj else with_article(noun) if noun else ""
        if what and action and " " not in predicate:
            verb = f"{verb} {verb_entry(predicate).preposition}".strip()
        words = [self.name(subject) if subject else "someone", verb, what]
        for role, entity_ids in fact.roles.items():
            numbers = [self.snapshot.index.numbers[each] for each in entity_ids if self.snapshot.entity(each)]
            words += [role, " and ".join(map(self.name, numbers))] if numbers else []
        if fact.start is not None and fact.source != SUPPOSED:
            start = seconds(fact.start)
            span = f"since {start}" if fact.end is None else f"from {start} to {seconds(fact.end)}"
            words.append(f"at {start}" if action else span)
        return " ".join(filter(None, words))


def ranges(first: Ints, last: Ints) -> tuple[Ints, Ints]:
    """Every pair (i, j) with first[i] <= j < last[i]."""
    lengths = np.maximum(last - first, 0)
    owners = np.repeat(np.arange(len(first)), lengths)
    return owners, np.arange(len(owners)) + np.repeat(first - (np.cumsum(lengths) - lengths), lengths)
