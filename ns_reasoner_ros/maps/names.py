"""Which entities are places, and which of them a name means."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import filterfalse

import numpy as np
from numpy.typing import NDArray

from ns_reasoner_ros.reasoning.inflection import plain, singular
from ns_reasoner_ros.world.entity_table import LABEL, NAME, NOBODY, Term
from ns_reasoner_ros.world.fact_table import Predicate
from ns_reasoner_ros.world.facts import FactKind
from ns_reasoner_ros.world.maps import LINE, LINKS, NAMED_ON, STATION
from ns_reasoner_ros.world.snapshot import Snapshot

WELL_READ = 0.8

ARROWS = "arrows"
"""An attribute of a map, which is "yes" if its picture has a one-way line."""

_LOOK_ALIKES = (("rn", "m"), ("vv", "w"), ("l", "i"), ("1", "i"), ("0", "o"))


@lru_cache(maxsize=4096)
def folded(text: str) -> str:
    """The text without case, punctuation or accents."""
    return plain("".join(filterfalse(unicodedata.combining, unicodedata.normalize("NFKD", text))))


def relation_rows(snapshot: Snapshot, *predicates: str) -> NDArray[np.intp]:
    """The rows of the relations with any of these predicates."""
    columns = snapshot.columns
    numbers = (columns.predicates.get(Predicate(FactKind.RELATION, word)) for word in predicates)
    groups = [columns.by_predicate[number] for number in numbers if number is not None]
    return np.concatenate([np.zeros(0, np.intp), *groups])


@lru_cache(maxsize=16)
def _word_tables(terms: frozenset[Term]) -> tuple[dict[str, list[Term]], dict[str, str]]:
    """Terms by their folded values, and keys by their folded selves. A yes or a no goes by its key."""
    by_value, keys = defaultdict(list), {}
    for term in terms:
        is_yes_or_no = term.value in ("yes", "no")
        by_value[folded(term.key if is_yes_or_no else term.value)].append(term)
        if not is_yes_or_no and term.key not in (NAME, LABEL):
            keys[folded(term.key)] = term.key
    return dict(by_value), keys


class Gazetteer:
    """Finds a snapshot's places and lines by name, and gives their names."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.terms, self.keys = _word_tables(snapshot.index.terms)
        columns, rows = snapshot.columns, relation_rows(snapshot, *LINKS)
        in_roles = columns.role_entity[np.isin(columns.role_row, rows)]
        linked = np.concatenate([columns.subject[rows], columns.object[rows], in_roles]).tolist()
        numbers = {*linked, *(self.having(LABEL, STATION) if len(rows) else ())}
        self.places = {number for number in numbers if snapshot.index.by_number[number]}
        """All that was ever connected to anything, and every station."""
        self.lines = self.having(LABEL, LINE) - self.places

    def having(self, key: str | None, value: str) -> set[int]:
        """With no key, under any but the name."""
        members = self._snapshot.index.members
        return {
            number
            for term in self.terms.get(value, ())
            if (folded(term.key) == key if key else term.key != NAME and term.value != "no")
            for number in members[term].numbers[members[term].probabilities >= 0.5].tolist()
        }

    def exactly(self, name: str) -> set[int]:
        """By name, or else by label, or else by id. Places go before other things."""
        name, ids = folded(name), self._snapshot.index.numbers
        by_id = {ids.get(name.replace(" ", gap), NOBODY) for gap in (" ", "_", "-", "")}
        by_id = {number for number in by_id if self._snapshot.index.by_number[number]}
        if name not in self.terms and singular(name) not in self.terms:
            return by_id
        by_label = self.having(LABEL, name) or self.having(LABEL, singular(name))
        options = [self.having(NAME, name), by_label, by_id]
        return next(filter(None, [*(found & self.places for found in options), *options]), set())

    def is_mentioned_in(self, words: Sequence[str]) -> bool:
        phrases = (" ".join(words[start : start + size]) for size in (1, 2, 3) for start in range(len(words)))
        return any(self.exactly(phrase) & self.places or self.line(phrase) for phrase in phrases)

    def line(self, name: str) -> set[int]:
        if not self.lines:
            return set()
        name = folded(name)
        options = [self.having(NAME, form) for form in (name, f"{LINE} {name}")]
        options += [self.having("color", name.replace("grey", "gray")), self.having(NAME, f"{name} {LINE}")]
        return next(filter(None, (found & self.lines for found in options)), set())

    def nearly(self, name: str) -> set[int]:
        """The places whose names are the fewest slips away, if that is few enough."""
        name = folded(name)
        typed, slips = _as_it_looks(name), {}
        for place, known in self._names.items():
            doubtful = self.spelling.get(place, 1.0) < WELL_READ
            two_from = 6 if place in self.spelling else 8
            allowed = (len(name) + 1) // 3 if doubtful else (len(name) >= 4) + (len(name) >= two_from)
            # Room 12 is not a slip for room 13.
            if _digits(name) and _digits(name) != _digits(known):
                continue
            if abs(len(name) - len(known)) <= allowed + 1:
                count = _edits(typed, _as_it_looks(known))
                if count <= allowed:
                    slips[place] = count - doubtful / 2
        return {place for place, count in slips.items() if count == min(slips.values())}

    @cached_property
    def spelling(self) -> dict[int, float]:
        """For each place that was read from a picture, how surely its name was."""
        columns, rows = self._snapshot.columns, relation_rows(self._snapshot, NAMED_ON)
        return dict(zip(columns.subject[rows].tolist(), columns.confidence[rows].tolist(), strict=True))

    @cached_property
    def _names(self) -> dict[int, str]:
        entities = ((place, self._snapshot.index.by_number[place]) for place in self.places)
        return {place: folded(entity.name or entity.label) for place, entity in entities if entity}

    def spoken(self, number: int) -> str:
        """Its name, or a label that it has to itself, or else its id."""
        entity = self._snapshot.index.by_number[number]
        assert entity is not None
        if entity.name or len(self.having(LABEL, folded(entity.label))) == 1:
            return entity.name or entity.label
        return f"unnamed {entity.label}" if number in self.spelling else entity.id


def _digits(name: str) -> str:
    return "".join(filter(str.isdecimal, name))


def _as_it_looks(name: str) -> str:
    for one, other in _LOOK_ALIKES:
        name = name.replace(one, other)
    return name.replace(" ", "")


def _edits(one: str, other: str) -> int:
    """Letters added, dropped, changed or swapped."""
    before = row = list(range(len(other) + 1))
    for i, letter in enumerate(one):
        new = [i + 1]
        for j, theirs in enumerate(other):
            swapped = i and j and (one[i - 1], letter) == (theirs, other[j - 1])
            changed = before[j - 1] + 1 if swapped else row[j] + (letter != theirs)
            new.append(min(new[j] + 1, row[j + 1] + 1, changed))
        before, row = row, new
    return row[-1]
