"""What every operation is given: one snapshot, seen through one window."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.reasoning.answer import Weighing
from ns_reasoner_ros.reasoning.budget import Budget
from ns_reasoner_ros.reasoning.calibration import Calibrator, Signs, load_calibration
from ns_reasoner_ros.reasoning.glossary import glossary_of
from ns_reasoner_ros.reasoning.grounding import Grounder
from ns_reasoner_ros.reasoning.values import LIKELY, Floats, Ints, Value, WordMatching
from ns_reasoner_ros.reasoning.window import Window
from ns_reasoner_ros.world.entity_table import LABEL, NOBODY, REAL, Term
from ns_reasoner_ros.world.fact_table import TELLER, Predicate
from ns_reasoner_ros.world.facts import (
    IMPLIED,
    OUT_OF_VIEW,
    PERSON,
    POSTURES,
    PRESENT,
    Entity,
    Fact,
    FactKind,
)
from ns_reasoner_ros.world.maps import LINE, STATION
from ns_reasoner_ros.world.snapshot import Snapshot

_NO_ROWS = np.zeros(0, np.intp)


class GroundedFact(NamedTuple):
    """A fact that the grounder found, with the words that it was asked for."""

    fact: Fact
    verb: str
    noun: str | None
    weighing: Weighing


class Context:
    """A snapshot's facts and entities as arrays, and the state that one question's steps share."""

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
        self.has_cameras = bool(snapshot.coverage.cameras)
        self.perceived = self.has_cameras or snapshot.coverage.searches is not None
        self.miss_rate = self.settings.miss_rate if self.perceived else 0.0
        self.sureness = 1.0
        """A cap on the confidence, which operations lower for what no value can carry: a misread map."""
        self.grounder = grounder
        self.grounded: dict[int, GroundedFact] = {}
        """By row. Their rows follow the snapshot's own in `columns`."""
        self.grounded_rows: dict[tuple[str, str | None], Ints | None] = {}
        """By verb and noun, so that the grounder is asked once. None where it could not tell."""
        self.askers_words: dict[int, str] = {}
        """By entity, the question's word for a thing that was found by its look and not by its label."""
        self._states: dict[tuple[str, bool], Floats] = {}

    def entity(self, number: int) -> Entity:
        entity = self.snapshot.index.by_number[number]
        assert entity is not None
        return entity

    def fact(self, row: int) -> Fact:
        return self.grounded[row].fact if row in self.grounded else self.columns.facts[row]

    def weigh(
        self, calibrator: Calibrator, signs: Signs, *, least: float = 0.0, most: float = 1.0
    ) -> tuple[Floats, Weighing]:
        """The probabilities, for signs that may be arrays, and how the highest came about."""
        p = load_calibration(self.settings.calibration).probability(calibrator, signs).clip(least, most)
        best = int(p.argmax())
        shown = {name: float(np.take(value, best if np.ndim(value) else 0)) for name, value in signs.items()}
        shown = {name: round(value, 3) for name, value in shown.items() if value}
        return p, Weighing(calibrator, shown, float(p.max()))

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

    def called(self, noun: str) -> Floats:
        """For each entity, the probability that its label is `noun` or a kind of it."""
        return self.members(self.glossary.labels(noun))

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

    def rows_of(self, *verbs: str) -> Ints:
        """The same for the predicates that these verbs name."""
        return self.all_rows([number for verb in verbs for number in self.glossary.verb(verb).direct])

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
    def in_view(self) -> Floats:
        """For each entity, the probability that it can be seen at the end of the window."""
        return np.minimum(self.presence(at_end=True), 1 - self.out_of_view(at_end=True))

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
        return self.askers_words.get(number) or self.entity(number).label


def ranges(first: Ints, last: Ints) -> tuple[Ints, Ints]:
    """Every pair (i, j) with first[i] <= j < last[i]."""
    lengths = np.maximum(last - first, 0)
    owners = np.repeat(np.arange(len(first)), lengths)
    return owners, np.arange(len(owners)) + np.repeat(first - (np.cumsum(lengths) - lengths), lengths)
