"""Embeds each person's look about once a second, and passes on what it shows."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from ns_reasoner_ros.inference.catalog import SIGLIP
from ns_reasoner_ros.perception.recognition.describer import Describer, Vector
from ns_reasoner_ros.perception.recognition.sight import Sight
from ns_reasoner_ros.perception.tracking.persons import Person
from ns_reasoner_ros.perception.view import STAMP_TOLERANCE_SEC, View
from ns_reasoner_ros.world.facts import Appearance

_LIMB = 0.15
_CREDIT_SEC = 4.0
"""Embeddings may overdraw the budget by this much, so that other work cannot starve them."""
_CPU_DELAY_SEC = 0.5
"""Tracking goes on for this much video while a crop is embedded. It is fixed so that replays agree."""


@dataclass(frozen=True, eq=False)
class _PendingEmbedding:
    person: Person
    stamp: float
    due_at: float
    embedding: Callable[[], Vector]


class PersonEmbedder:
    """Starts an embedding of each person when one is due, and collects the results."""

    def __init__(self) -> None:
        self._waiting: list[_PendingEmbedding] = []

    def start(self, sight: Sight, view: View, persons: Sequence[Person], period_sec: float) -> None:
        """On a CPU the persons share one embedding a period."""
        persons = [person for person in persons if person.confidence >= 0.5 and person.mask.any()]
        period_sec *= len(persons) if sight.budget.is_limited else 1
        for person in sorted(persons, key=lambda person: person.described_at):
            is_due = view.stamp - person.described_at >= period_sec - STAMP_TOLERANCE_SEC
            if is_due and sight.budget.allows(credit_sec=_CREDIT_SEC):
                can_wait = sight.budget.is_limited and person.described_at > -math.inf
                embedding = sight.describer.start_embedding(view, person.upper_body)
                self._waiting.append(
                    _PendingEmbedding(person, view.stamp, view.stamp + _CPU_DELAY_SEC * can_wait, embedding)
                )
                person.described_at = view.stamp

    def collect(self, describer: Describer, stamp: float) -> Iterator[Appearance]:
        """Pass on what the embeddings that are due show."""
        due = [pending for pending in self._waiting if pending.due_at <= stamp + STAMP_TOLERANCE_SEC]
        for pending in due:
            self._waiting.remove(pending)
            person, vector = pending.person, pending.embedding()
            person.is_a_limb = (limb := describer.limb(vector)) > _LIMB
            if person.has_body:
                person.cues = describer.posture(vector) | describer.gaze(vector)
                person.fresh_cues = person.cues | describer.mouth(vector) | {"limb": limb}
            yield Appearance(person.id, pending.stamp, SIGLIP.id, vector)
